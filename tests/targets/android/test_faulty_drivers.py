"""`conformance run` gives each fault in the test library its verdict, on exactly its case."""

import sys

import pytest

from conformance.choices import Mode
from tests.phone.config import SERIAL, Plant
from tests.support import results_in, write_cases

# Each case is named after its operation, which is what a plant goes by.
BINARY = ["ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "PRELU", "POW"]
UNARY = ["RELU", "FLOOR", "TANH", "ABS", "NEG", "SQRT", "EXP", "SIN", "LOG", "RSQRT"]
A, B = "a: {data: [0.5, 1.25, 2.5, 3.75]}", "b: {data: [2, 3, 1, 0.5]}"
CASES = {name: f"op: {name}, inputs: {{{A}, {B}}}" for name in BINARY}
CASES |= {name: f"op: {name}, inputs: {{{A}}}" for name in UNARY}
CASES["LESS"] = f"op: LESS, inputs: {{{A}, {B}}}"
CASES["POW"] = f"op: POW, inputs: {{{A}}}, constants: {{b: {{data: [2], storage: shared}}}}"


@pytest.fixture
def verdicts(start_phone, tmp_path):
    """Of all that didn't pass, by case and mode."""

    def run(names, *arguments, **options):
        entries = "".join(f"- {{name: {name}, {CASES[name]}}}\n" for name in names)
        cases, out = write_cases(tmp_path / "cases.yaml", entries), tmp_path / "run"
        command = ["-m", "conformance", "run", cases, "--device", SERIAL, "--out", out]
        done = start_phone(**options).run(sys.executable, *command, "--jobs", "1", *arguments)
        assert "Traceback" not in done.stderr
        results = results_in(out)
        assert len(results) == len(names) * (arguments.count("--mode") or len(Mode))
        return {
            (result["ops"][0], result["mode"]): result["verdict"]
            for result in results
            if result["verdict"] != "pass"
        }

    return run


def test_faults_that_any_execution_shows(verdicts):
    expected = {
        Plant("overrun", "SUB"): "unsafe",
        Plant("underrun", "MUL"): "unsafe",
        Plant("changes_input", "DIV"): "unsafe",
        Plant("changes_constant", "POW"): "unsafe",
        Plant("unwritten", "MAXIMUM"): "unsafe",
        Plant("unwritten", "LESS"): "unsafe",
        Plant("half_written", "MINIMUM"): "unsafe",
        Plant("stale", "RELU"): "mismatch",
        Plant("keeps_inputs", "FLOOR"): "unstable",
        Plant("keeps_outputs", "TANH"): "unsafe",
        Plant("noise", "ABS"): "unstable",
        Plant("OP_FAILED", "NEG", "Compilation_finish"): "error",
        Plant("OP_FAILED", "SQRT"): "error",
    }
    harmless = Plant("prints", "ADD"), Plant("absurd_durations", "EXP")
    found = verdicts(CASES, "--mode", "sync", plants=(*expected, *harmless))
    assert found == {(plant.operation, "sync"): verdict for plant, verdict in expected.items()}


def test_deaths_fall_on_their_own_cases(verdicts):
    expected = {
        Plant("abort", "FLOOR"): "crash",
        Plant("hang", "ABS"): "timeout",
        Plant("service_dies", "SQRT"): "crash",
        Plant("service_dies_quietly", "SIN", "Compilation_finish"): "crash",
    }
    found = verdicts(UNARY, "--mode", "sync", "--timeout", "2", plants=tuple(expected))
    assert found == {(plant.operation, "sync"): verdict for plant, verdict in expected.items()}


def test_faults_that_one_mode_shows(verdicts):
    plants = (
        Plant("ignores_offset", "ADD"),
        Plant("wrong_shape", "RELU"),
        Plant("oversized_shape", "FLOOR"),
        Plant("accepts_small_buffer", "TANH"),
        Plant("fills_anyway", "ABS"),
        Plant("OP_FAILED", "NEG", mode="dynamic"),
        Plant("OP_FAILED", "NEG", mode="fenced"),
        Plant("stale", "SQRT", mode="fenced"),
    )
    assert verdicts(dict.fromkeys(plant.operation for plant in plants), plants=plants) == {
        ("ADD", "offsets"): "mismatch",
        ("ADD", "pointers"): "mismatch",  # Android packs plain buffers into one pool.
        ("RELU", "dynamic"): "mismatch",
        ("FLOOR", "dynamic"): "mismatch",
        ("TANH", "dynamic"): "error",
        ("ABS", "dynamic"): "unsafe",
        ("NEG", "dynamic"): "unsupported",
        ("NEG", "fenced"): "unsupported",
        ("SQRT", "fenced"): "mismatch",
    }


def test_a_default_run_finds_a_fault_in_any_one_mode(verdicts):
    pairs = list(zip(UNARY, Mode, strict=False))
    plants = tuple(Plant("wrong", name, mode=mode.value) for name, mode in pairs)
    assert verdicts(UNARY, plants=plants) == dict.fromkeys(pairs, "mismatch")


@pytest.mark.parametrize(
    ("api_level", "lacking"),
    [
        (27, "burst fenced reusable cached dynamic"),
        (29, "fenced reusable"),
        (30, "reusable"),
    ],
)
def test_an_older_phone_skips_what_it_lacks(verdicts, api_level, lacking):
    skipped = {("ADD", mode): "skipped" for mode in lacking.split()}
    assert verdicts(["ADD"], api_level=api_level) == skipped
