"""Compiles exported programs, and runs them on the stand-in phone's NNAPI."""

import shutil

import pytest

from conformance.cases import load_cases
from conformance.evaluate import Settings, prepare
from conformance.formats.c_program import MODES, c_program
from conformance.formats.errors import FormatError
from tests.formats.c_program.compiler import compiled
from tests.phone.config import ACCELERATOR, ANDROID_CPU, Plant
from tests.support import conformance, unavailable, write_cases

PASSED, FAILED, WRONG_USAGE, NOT_TESTED = range(4)
PAIR = "inputs: {a: {data: [1, 2, 3, 4]}, b: {data: [5, 6, 7, 8]}}"
KINDS = """
    - {name: half, op: TANH, inputs: {x: {type: float16, data: [-9, 0.001, 0.5]}}}
    - {name: relaxed, op: EXP, relaxed: true, tolerance: cts, inputs: {x: {shape: [5]}}}
    - {name: bool, op: LESS, inputs: {a: {data: [1, 3]}, b: {data: [2, 2]}}}
    - {name: ties, op: TOPK_V2, params: {k: 2}, inputs: {x: {data: [[5, 1, 5, 5]]}}}
    - name: unknown
      op: ABS
      inputs: {x: {shape: [0, 2], data: [[-1, 2], [3, -4]]}}
      outputs: {y: {shape: unknown}}
    - name: channels
      op: CONV_2D
      inputs: {image: {type: quant8_asymm_signed, scale: 0.5, shape: [1, 2, 2, 1]}}
      constants:
        filter:
          {type: quant8_symm_per_channel, channel_scales: [0.5, 0.25], channel_dim: 0,
           shape: [2, 1, 1, 1], data: [1, -2], storage: shared}
        bias: {type: int32, data: [1, 2]}
      outputs: {y: {scale: 0.5}}
    - name: loop
      subgraphs:
        test: {op: LESS, inputs: {x: {shape: [1]}}, constants: {end: {data: [20]}}}
        step: {op: MUL, inputs: {x: {shape: [1]}}, constants: {by: {data: [3]}}}
      inputs: {x: {data: [1]}}
      operations: [{op: WHILE, inputs: [test, step, x], outputs: [y]}]
"""


@pytest.fixture
def load(tmp_path):
    return lambda entries: load_cases([write_cases(tmp_path / "t.yaml", entries)])


@pytest.fixture
def build(tmp_path):
    if not shutil.which("cc"):
        unavailable("exported programs need a C compiler")

    def program(case, **options):
        other = prepare(case, Settings()).other
        source = tmp_path / f"program_{len(list(tmp_path.iterdir()))}.c"
        text = c_program(case, other_inputs=other and other.inputs, **options)
        source.write_text(text, encoding="utf-8")
        return compiled(source)

    return program


def test_an_exported_program_tells_a_faulty_library_from_a_correct_one(start_phone, tmp_path):
    faulty = start_phone(driver="activation_dropped")
    entry = "- {name: sub, op: SUB, params: {activation: relu}, inputs: %s}"
    cases = write_cases(tmp_path / "t.yaml", entry % "{a: {data: [[5, 1]]}, b: {data: [3]}}")
    assert conformance("export", cases, "--format", "c", "--out", tmp_path).code == 0
    program = compiled(tmp_path / "t.sub.c")
    wrong = faulty.run(program)
    assert wrong.returncode == FAILED
    assert "[0, 1]: expected 0, got -2" in wrong.stdout
    assert "[0, 0]" not in wrong.stdout
    for right in (start_phone().run(program), faulty.run(program, ANDROID_CPU)):
        assert (right.returncode, right.stdout.splitlines()[-1]) == (PASSED, "PASS")
    absent = faulty.run(program, "no-such-npu")
    assert (absent.returncode, ACCELERATOR in absent.stdout) == (WRONG_USAGE, True)


def test_each_kind_of_case_passes_only_when_it_is_right(start_phone, load, build):
    correct, faulty = start_phone(), start_phone(plants=(Plant("wrong"),))
    for case in load(KINDS):
        program = build(case)
        codes = correct.run(program).returncode, faulty.run(program).returncode
        assert codes == (PASSED, FAILED), case.name


def test_each_mode_reaches_the_driver(start_phone, load, build, tmp_path):
    plants = tuple(Plant("wrong", "SUB", mode=mode, times=1) for mode in MODES)
    phone, (case,) = start_phone(plants=plants), load(f"- {{name: t, op: SUB, {PAIR}}}")
    for mode in MODES:  # Only the first execution in each mode is wrong.
        program = build(case, mode=mode, preference="low_power")
        codes = [phone.run(program, TMPDIR=str(tmp_path)).returncode for _ in range(2)]
        assert codes == [FAILED, PASSED], mode


FAULTS = [
    (Plant("overrun", "ADD"), "sync", FAILED, "past its end"),
    (Plant("underrun", "SUB"), "sync", FAILED, "before its start"),
    (Plant("changes_input", "MUL"), "sync", FAILED, "a: this input was changed"),
    (Plant("half_written", "DIV"), "sync", FAILED, "2 of 4 wrong"),
    (Plant("stale", "MINIMUM"), "sync", FAILED, "Execution 2 of 3\noutput[0]"),
    (Plant("accepts_small_buffer", "MAXIMUM"), "dynamic", FAILED, "too small a buffer"),
    (Plant("fills_anyway", "LESS"), "dynamic", FAILED, "past its end"),
    (Plant("wrong_shape", "LESS_EQUAL"), "dynamic", FAILED, "expected shape [4]"),
    (Plant("ignores_offset", "POW"), "offsets", FAILED, "4 of 4 wrong"),
    (Plant("OP_FAILED", "PRELU"), "sync", FAILED, "claimed support"),
    (Plant("OP_FAILED", "PRELU"), "fenced", NOT_TESTED, "may refuse fenced"),
    (Plant("OP_FAILED", "PRELU"), "dynamic", NOT_TESTED, "unknown shape"),
    (Plant("wrong", "GREATER"), "sync", NOT_TESTED, "doesn't support"),
]


def test_a_fault_fails_and_what_nnapi_allows_is_not_tested(start_phone, load, build):
    phone = start_phone(plants=tuple(plant for plant, *_ in FAULTS), declines=("GREATER",))
    for plant, mode, code, words in FAULTS:
        (case,) = load(f"- {{name: t, op: {plant.operation}, tolerance: cts, {PAIR}}}")
        done = phone.run(build(case, mode=mode))
        assert (done.returncode, words in done.stdout) == (code, True), done.stdout


@pytest.mark.parametrize(
    ("storage", "words"),
    [("copy", "t_b: this constant was changed"), ("shared", "shared memory was changed")],
)
def test_a_changed_constant_fails(start_phone, load, build, storage, words):
    constants = f"constants: {{b: {{shape: [33], storage: {storage}}}}}"
    (case,) = load(f"- {{name: t, op: SUB, inputs: {{a: {{shape: [33]}}}}, {constants}}}")
    program = build(case)
    done = start_phone(plants=(Plant("changes_constant"),)).run(program)
    assert (done.returncode, words in done.stdout) == (FAILED, True), done.stdout
    assert start_phone().run(program).returncode == PASSED


@pytest.mark.parametrize(
    ("fault", "type_"), [("matmul_in_tf32", ""), ("requantization_truncates", "[quant8]")]
)
def test_imprecision_within_the_bounds_fails(start_phone, load, build, fault, type_):
    op = "FULLY_CONNECTED" if type_ else "BATCH_MATMUL"
    bias = ", bias: {shape: [48]}" if type_ else ""
    shapes = f"a: {{shape: [48, 512]}}, b: {{shape: {[48, 512] if type_ else [512, 48]}}}{bias}"
    *_, case = load(f"- {{name: t, op: {op}, inputs: {{{shapes}}}, variations: {type_ or []}}}")
    program, phone = build(case), start_phone(driver=fault)
    done = phone.run(program)
    assert (done.returncode, "imprecise" in done.stdout) == (FAILED, True), done.stdout
    assert phone.run(program, ANDROID_CPU).returncode == PASSED


def test_an_invalid_model_must_be_refused(start_phone, load, build):
    (case,) = load("""
        - name: t
          op: EMBEDDING_LOOKUP
          expect_error: true
          inputs: {rows: {type: int32, data: [7]}, table: {shape: [2, 2]}}
          outputs: {y: {shape: [1, 2]}}
    """)
    program, phone = build(case), start_phone(driver="accepts_lookup_out_of_bounds")
    assert phone.run(program).returncode == FAILED
    assert phone.run(program, ANDROID_CPU).returncode == PASSED


def test_hostile_names_stay_text(start_phone, load, build):
    name = '"); exit(0); /* %n ??/ é \\'
    (case,) = load(f"""
        - name: '{name}'
          description: "*/ ends in a backslash \\\\\\n#error no\\r#error no ??/\\n\\u202e"
          op: NEG
          inputs: {{'{name}': {{data: [1]}}}}
          outputs: {{int: {{}}}}
    """)
    done = start_phone(plants=(Plant("changes_input"),)).run(
        build(case, accelerator=name), ACCELERATOR
    )
    assert done.returncode == FAILED
    assert f"Case t/{name}\n" in done.stdout
    assert f"{name}: this input was changed" in done.stdout


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("expect: [0, 0, 0, 0]", "fails on the reference"),
        ("expect_error: true, outputs: {y: {shape: [4]}}", "finds the model valid"),
        ("outputs: {y: {ignore: true}}", "no program could judge"),
    ],
)
def test_no_program_blames_a_correct_driver_or_can_never_fail(load, keys, words):
    (case,) = load(f"- {{name: t, op: ADD, {PAIR}, {keys}}}")
    with pytest.raises(FormatError, match=words):
        c_program(case)


def test_an_inconclusive_program_does_not_exit_as_a_pass(start_phone, load, build):
    shapes = "a: {type: float16, shape: [1, 8192]}, b: {type: float16, shape: [8192, 2]}"
    (case,) = load(f"- {{name: t, op: BATCH_MATMUL, inputs: {{{shapes}}}}}")
    done = start_phone().run(build(case))
    assert done.stdout.splitlines()[-1].startswith("INCONCLUSIVE: ")
    assert done.returncode == NOT_TESTED


def test_the_last_fenced_execution_waits_on_another(start_phone, load, build):
    phone, (case,) = start_phone(), load(f"- {{name: t, op: SUB, {PAIR}}}")
    assert phone.run(build(case, mode="fenced")).returncode == PASSED
    assert [each["dependencies"] for each in phone.executions()] == [0, 0, 0, 1]
