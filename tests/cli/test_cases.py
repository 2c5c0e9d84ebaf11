"""Tests `validate`, `list`, `inspect` and `ops`."""

import pytest

from conformance import cases, load_cases
from conformance.cases import Selection
from conformance.cli.ops_output import describe_operation
from conformance.ops import OPERATIONS
from tests.support import ROOT, conformance, write_cases

CHAIN = """
    - name: chain
      inputs: {x: {shape: [2, 3]}}
      constants: {none: {type: INT32, data: 0}}
      operations:
        - {op: ADD, operands: [x, x, none], outputs: [a]}
        - {op: ADD, operands: [a, a, none], outputs: [b]}
        - {op: MUL, operands: [b, b, none], outputs: [c]}
        - {op: MUL, operands: [c, x, none], outputs: [d]}
      variations: [float16]
"""


@pytest.mark.slow
def test_validate_and_list(tmp_path):
    path = write_cases(tmp_path / "t.yaml", CHAIN)
    assert conformance("validate", path)[:2] == (0, "2 cases are valid.\n")
    assert conformance("list", path).stdout == "t/chain\nt/chain[float16]\n"
    assert conformance("validate", write_cases(path, "- {name: a}")).code == 2


FOR_ONE_RUNTIME = """
    - {name: both, op: ABS, inputs: {x: {shape: [2]}}}
    - {name: long, op: NEG, inputs: {x: {type: int64, shape: [2]}}, variations: [rank_5]}
    - {name: high, op: RELU, inputs: {x: {shape: [1, 1, 1, 1, 2]}}}
    - {name: refused, op: RELU, inputs: {x: {shape: [1, 1, 1, 1, 2]}}, expect_error: true}
"""


def test_validate_says_which_runtimes_take_the_cases(tmp_path):
    ran = conformance("validate", write_cases(tmp_path / "t.yaml", FOR_ONE_RUNTIME))
    assert ran.stdout.splitlines() == [
        "5 cases are valid.",
        "NNAPI takes 2, and skips:",
        "  t/long and 1 more: NNAPI has no type int64",
        "  t/high: on NNAPI, RELU: input (x) must have rank 1, 2, 3 or 4, not [1, 1, 1, 1, 2]",
        "LiteRT takes 4, and skips:",
        "  t/refused: NNAPI must refuse this model, but its rules don't bind LiteRT",
    ]


@pytest.mark.parametrize(
    ("device", "line"),
    [
        (
            "simulated",
            "skipped 3 cases that NNAPI can't express (NNAPI has no type int64; on NNAPI",
        ),
        ("simulated:litert", "skipped 1 case that LiteRT can't express (NNAPI must refuse"),
    ],
)
def test_what_a_runtime_cannot_express_gets_one_line(tmp_path, device, line):
    path = write_cases(tmp_path / "t.yaml", FOR_ONE_RUNTIME)
    ran = conformance("run", path, "--device", device, "--out", tmp_path / "out")
    assert (ran.code, ran.stdout.count("express")) == (0, 1)
    assert f"{device} {line}" in ran.stdout


def test_inspect_shows_bytes_lifetimes_and_the_peak(tmp_path):
    text = conformance("inspect", "chain", write_cases(tmp_path / "t.yaml", CHAIN)).stdout
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert "x input float32 [2, 3] 24 0 3 no" in rows
    assert "none constant INT32 scalar 4 0 3 no" in rows
    assert "b temporary float32 [2, 3] 24 1 2 no" in rows
    assert "d output float32 [2, 3] 24 3 3 yes" in rows
    # Of four results, two are alive at once, because each is freed after its last use.
    assert rows[-1] == "peak memory: 76 bytes (28 given, 48 computed)"


def test_ops_lists_all_of_nnapi():
    assert {op.code for op in OPERATIONS.values()} == {*range(106), None}
    assert [line.split()[0] for line in conformance("ops").stdout.splitlines()] == sorted(
        OPERATIONS
    )


def test_ops_describes_one():
    text = conformance("ops", "sub").stdout
    assert "SUB (code 36, feature level 2)" in text
    assert "quant8_asymm (3)" in text
    assert "none, relu, relu1 or relu6; default none" in text
    assert conformance("ops", "subb").code == 2


@pytest.mark.parametrize("name", sorted(OPERATIONS))
def test_each_example_is_a_case_file_with_an_answer(tmp_path, name):
    path = tmp_path / "example.yaml"
    path.write_text("\n".join(describe_operation(OPERATIONS[name])).partition("Example:")[2])
    (case,) = load_cases(path)
    assert name in case.model.operation_names
    assert any(expected is not None for expected in case.expected)


def test_the_docs_table_is_current():
    assert (ROOT / "docs" / "operations.md").read_text() == conformance("ops", "--markdown").stdout


def test_help_starts_without_numpy():
    done = conformance("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("typer" in done.text, "numpy" in done.text) == (True, False)


def test_list_gives_the_ids_that_loading_does():
    paths = [ROOT / "suites/control_flow/if.yaml", ROOT / "suites/blocks/channel_shuffle.yaml"]
    selection = Selection("float16", ("SUB", "CHANNEL_SHUFFLE"))
    ids = [case.id for case in cases.load_cases(paths, selection=selection)]
    flags = "-k", "float16", "--op", "SUB", "--op", "CHANNEL_SHUFFLE"
    assert conformance("list", *paths, *flags).stdout.splitlines() == ids
    assert {each.partition("/")[0] for each in ids} == {"if", "channel_shuffle"}
