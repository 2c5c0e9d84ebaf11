"""Tests LiteRT's reference kernels and XNNPACK as devices."""

from dataclasses import replace

import numpy as np
import pytest

from conformance.choices import Mode
from conformance.evaluate import Settings
from conformance.evaluate.expected import run_reference
from conformance.targets.litert_host import open_litert
from conformance.targets.protocol import Repeat, Status
from tests.support import conformance, results_in, write_cases
from tests.targets.litert_host.support import cases_of, results_on, verdicts

pytestmark = pytest.mark.xdist_group("litert")

ADD = """
- {name: add, op: ADD, inputs: {a: {data: [1, 2]}, b: {data: [10, 20]}}}
"""
INVALID = """
- name: bad
  op: ABS
  inputs: {x: {type: bool, shape: [2]}}
  outputs: {y: {type: bool, shape: [2]}}
  expect_error: true
"""


@pytest.fixture(scope="module")
def reference():
    with open_litert("reference", "litert:reference") as target:
        yield target


@pytest.fixture(scope="module")
def xnnpack():
    with open_litert("xnnpack", "litert:xnnpack") as target:
        yield target


def test_svdf_gives_its_new_state_when_it_starts_from_constant_zeros(reference, tmp_path):
    cases = cases_of(
        tmp_path,
        """
        - name: svdf
          op: SVDF
          by_name: true
          inputs: {input: {data: [[2]]}}
          constants:
            feature_weights: {data: [[3]]}
            time_weights: {data: [[1, 5]]}
            state: {data: [[0, 0]]}
        """,
    )
    assert verdicts(results_on(reference, cases)) == {"svdf": "pass"}


def test_a_node_left_to_the_cpu_is_no_pass_for_xnnpack(reference, xnnpack, tmp_path):
    cases = cases_of(
        tmp_path,
        """
        - {name: taken, op: ABS, inputs: {x: {shape: [2, 3]}}}
        - {name: left, op: L2_NORMALIZATION, inputs: {x: {shape: [2, 3]}}}
        - name: left_between
          inputs: {x: {shape: [2, 3]}}
          operations:
            - {op: NEG, inputs: [x], outputs: [a]}
            - {op: L2_NORMALIZATION, inputs: [a], outputs: [b]}
            - {op: ABS, inputs: [b], outputs: [y]}
        - name: left_beside
          inputs: {x: {shape: [2, 3]}}
          operations:
            - {op: NEG, inputs: [x], outputs: [y]}
            - {op: L2_NORMALIZATION, inputs: [x], outputs: [z]}
        """,
    )
    assert set(verdicts(results_on(reference, cases)).values()) == {"pass"}
    taken, *left = results_on(xnnpack, cases).values()
    assert taken.verdict == "pass"
    assert [(result.verdict, result.message) for result in left] == [
        ("unsupported", "XNNPACK left L2_NORMALIZATION to the CPU")
    ] * 3


def test_what_tflite_lacks_is_skipped_and_what_litert_refuses_is_unsupported(reference, tmp_path):
    cases = cases_of(
        tmp_path,
        """
        - {name: alpha, op: ELU, inputs: {x: {shape: [4]}}, params: {alpha: 2}}
        - {name: builtin, op: INSTANCE_NORMALIZATION, inputs: {x: {shape: [1, 2, 2, 1]}}}
        - {name: at_prepare, op: L2_NORMALIZATION, inputs: {x: {type: float16, shape: [4]}}}
        - {name: at_invoke, op: EXP, inputs: {x: {type: float16, shape: [4]}}}
        - name: prepared_late
          inputs: {x: {type: float16, shape: [4]}, pads: {type: int32, data: [[1, 0]]}}
          operations:
            - {op: MIRROR_PAD, inputs: [x, pads], outputs: [padded]}
            - {op: L2_NORMALIZATION, inputs: [padded], outputs: [y]}
        """,
    )
    results = results_on(reference, cases)
    assert list(verdicts(results).values()) == ["skipped"] * 2 + ["unsupported"] * 3
    assert results["alpha"].message == "ELU: TFLite's has no alpha"
    assert "LiteRT has no INSTANCE_NORMALIZATION" in results["builtin"].message
    assert "(L2_NORMALIZATION) failed to prepare" in results["at_prepare"].message
    assert "not supported by Exp. Node" in results["at_invoke"].message


def test_a_fault_of_litert_s_own_is_a_mismatch(reference, xnnpack, tmp_path):
    """Its reference kernel overflows an int32 before it clamps."""
    cases = cases_of(
        tmp_path,
        """
        - name: far
          op: QUANTIZE
          inputs: {x: {data: [3e9]}}
          outputs: {y: {type: quant8_asymm, scale: 0.5, zero_point: 10}}
        """,
    )
    assert verdicts(results_on(reference, cases)) == {"far": "mismatch"}
    assert verdicts(results_on(xnnpack, cases)) == {"far": "pass"}


def test_refusing_the_root_of_a_negative_number_is_no_failure(reference, tmp_path):
    entry = """
    - name: root
      op: RSQRT
      inputs: {x: {type: quant8_asymm_signed, scale: 0.5, data: [-4, 8]}}
      outputs: {y: {type: quant8_asymm_signed, scale: 0.01}}
    """
    result = results_on(reference, cases_of(tmp_path, entry))["root"]
    assert "only defined for positive values" in result.message
    assert result.verdict == "inconclusive"


def test_an_abort_is_a_crash_and_the_next_case_runs(reference, tmp_path):
    """Its quantized comparisons assert that a scale is below 1."""
    entry = """
- name: equal
  op: EQUAL
  inputs: {a: &byte {type: quant8_asymm, scale: 1, data: [0]}, b: *byte}
"""
    results = results_on(reference, cases_of(tmp_path, entry + ADD))
    assert verdicts(results) == {"equal": "crash", "add": "pass"}
    assert "SIGABRT" in results["equal"].message


def test_a_process_that_the_system_kills_is_no_fault_of_the_back_end(reference, tmp_path):
    cases = cases_of(tmp_path, ADD + ADD.replace("add", "next"))
    results_on(reference, cases)
    reference._worker._process.kill()
    assert verdicts(results_on(reference, cases)) == {"add": "not_run", "next": "pass"}


def test_a_hang_is_a_timeout_and_the_next_case_runs(reference, tmp_path):
    slow, quick = cases_of(
        tmp_path,
        """
        - name: slow
          op: CONV_2D
          tolerance: cts
          inputs: {x: {shape: [1, 64, 64, 64]}}
          constants: {filter: {shape: [256, 5, 5, 64]}, bias: {shape: [256]}}
        - {name: quick, op: ABS, inputs: {x: {shape: [2]}}}
        """,
    )
    assert results_on(reference, [slow], settings=Settings(0.05))["slow"].verdict == "timeout"
    assert results_on(reference, [quick])["quick"].verdict == "pass"


def test_each_repeat_is_answered_on_its_own_inputs(xnnpack, tmp_path):
    (case,) = cases_of(tmp_path, ADD)
    job = run_reference(case, 60).job()
    repeats = [Repeat([a, a], job.outputs) for a in np.float32([[3, 4], [5, 6]])]
    (outcome,) = xnnpack.run([replace(job, repeats=repeats)], 60)
    assert outcome.status is Status.COMPUTED
    runs = [outcome, *outcome.repeats]
    assert [run.outputs[0].tolist() for run in runs] == [[11, 22], [6, 8], [10, 12]]


def test_modes_and_invalid_models_are_skipped(reference, tmp_path):
    cases = cases_of(tmp_path, ADD + INVALID)
    assert verdicts(results_on(reference, cases)) == {"add": "pass", "bad": "skipped"}
    burst = results_on(reference, cases[:1], mode=Mode.BURST)["add"]
    assert (burst.verdict, burst.message) == ("skipped", "LiteRT has no burst mode")


@pytest.mark.slow
def test_the_command_labels_litert_and_names_its_back_ends(tmp_path):
    cases, out = write_cases(tmp_path / "cases.yaml", ADD), tmp_path / "run"
    done = conformance("run", cases, "--device", "litert", "--jobs", 1, "--out", out)
    assert done.code == 0
    assert "says nothing about any phone" in done.text
    assert [(each["target"], each["verdict"]) for each in results_in(out)] == [("litert", "pass")]
    done = conformance("run", cases, "--device", "litert:npu", "--jobs", 1, cwd=tmp_path)
    assert done.code == 2
    assert "litert:xnnpack" in done.text


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "cases.yaml", "--device", "litert", "--jobs", 1],
        ["export", "cases.yaml", "--format", "tflite"],
        ["import", "model.tflite", "--jobs", 1],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_missing_extra_gives_the_command_that_installs_it(arguments, tmp_path):
    write_cases(tmp_path / "cases.yaml", ADD)
    (tmp_path / "model.tflite").touch()
    (tmp_path / "ai_edge_litert.py").write_text("raise ModuleNotFoundError(name=__name__)")
    done = conformance(*arguments, "--out", "out", cwd=tmp_path)
    assert done.code == 2
    assert 'pip install ".[litert]"' in done.text


def test_an_empty_result_whose_shape_is_computed_is_no_error(reference, tmp_path):
    entry = """
    - name: none
      op: STRIDED_SLICE
      inputs: {x: {data: [1]}, strides: {type: int32, data: [1]}}
      params: {begin: [0], end: [0]}
    """
    assert not results_on(reference, cases_of(tmp_path, entry))["none"].verdict.fails
