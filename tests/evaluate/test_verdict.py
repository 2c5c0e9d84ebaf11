"""Who gets the blame for each thing that can happen to a case."""

from dataclasses import replace

import numpy as np
import pytest

from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_outcome, judge_reference, judge_unsent
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Kind, Outcome, Status, Times
from tests.ops.support import load
from tests.support import NNAPI_ERRORS

NPU = Identity("phone/npu", Kind.ACCELERATOR, "phone", runtime_level=3)
INVALID = {"expect_error": True, "outputs": {"y": {"shape": [5]}}}


def answered(type="float32", **keys):
    inputs = {"a": {"type": type, "data": [1, 2]}, "b": {"type": type, "data": [10]}}
    (case,) = load(op="ADD", inputs=inputs, **keys)
    return run_reference(case, timeout=60)


def on_npu(status, stage, keys=None, **outcome):
    return judge_outcome(answered(**keys or {}), NPU, Outcome(status, stage, **outcome)).result


@pytest.mark.parametrize(
    ("status", "stage", "valid", "invalid"),
    [
        (Status.FAILED, Stage.BUILD, "not_run", "pass"),
        (Status.DECLINED, Stage.SUPPORT, "unsupported", "pass"),
        (Status.FAILED, Stage.COMPILE, "error", "pass"),
        (Status.FAILED, Stage.EXECUTE, "error", "pass"),
        (Status.CRASHED, Stage.BUILD, "crash", "not_run"),
        (Status.CRASHED, Stage.EXECUTE, "crash", "crash"),
        (Status.TIMED_OUT, Stage.COMPILE, "timeout", "timeout"),
        (Status.UNAVAILABLE, Stage.BUILD, "skipped", "skipped"),
        (Status.LOST, Stage.EXECUTE, "not_run", "not_run"),
    ],
)
def test_outcomes(status, stage, valid, invalid):
    assert on_npu(status, stage).verdict == valid
    result = on_npu(status, stage, INVALID)
    assert (result.verdict, result.executed) == (invalid, False)
    assert result.refused_at == (stage if invalid == "pass" else None)


def test_an_accepted_invalid_model_is_an_error():
    assert on_npu(Status.COMPUTED, Stage.EXECUTE, INVALID).verdict == "error"
    unreadable = {"error": NNAPI_ERRORS["OUTPUT_INSUFFICIENT_SIZE"], "times": Times(1, 1)}
    assert on_npu(Status.FAILED, Stage.EXECUTE, INVALID, **unreadable).verdict == "error"
    assert judge_reference(answered(expect_error=True)).result.verdict == "error"


@pytest.mark.parametrize(("last", "verdict"), [(0, "skipped"), (7, "error")])
def test_android_8_may_have_refused_an_invalid_model_after_writing_a_part(last, verdict):
    outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, [np.float32([7, last])])
    old = replace(NPU, runtime_level=1)
    assert judge_outcome(answered(**INVALID), old, outcome).result.verdict == verdict


def test_an_answer_of_which_nothing_is_compared_is_no_pass():
    keys, outputs = {"outputs": {"y": {"ignore": True}}}, [np.float32([0, 0])]
    assert on_npu(Status.COMPUTED, Stage.EXECUTE, keys, outputs=outputs).verdict == "inconclusive"


def test_running_out_of_memory_is_no_refusal():
    assert (
        on_npu(Status.FAILED, Stage.EXECUTE, INVALID, error=NNAPI_ERRORS["OUT_OF_MEMORY"]).verdict
        == "not_run"
    )


def root_then_negation(**keys):
    operations = [
        {"op": "SQRT", "inputs": ["x"], "outputs": ["root"]},
        {"op": "NEG", "inputs": ["root"], "outputs": ["y"]},
        {"op": "ABS", "inputs": ["x"], "outputs": ["other"]},
    ]
    (case,) = load(inputs={"x": {"data": [-1, 4]}}, operations=operations, **keys)
    return run_reference(case, timeout=60)


@pytest.mark.parametrize(
    ("tolerance", "verdict"), [("bounds", "mismatch"), ("cts", "inconclusive")]
)
def test_one_unspecified_element_does_not_excuse_the_rest(tolerance, verdict):
    outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, np.float32([[0, 100], [1, 4]]))
    result = judge_outcome(root_then_negation(tolerance=tolerance), NPU, outcome).result
    assert result.verdict == verdict


@pytest.mark.parametrize(("expect", "verdict"), [(["NaN", -2], "pass"), ([0, -2], "mismatch")])
def test_expect_is_checked_where_the_reference_has_no_number(expect, verdict):
    checked = root_then_negation(outputs={"y": {"expect": expect}, "other": {}})
    assert judge_reference(checked).result.verdict == verdict


def test_no_driver_is_blamed_for_control_flow_on_unknown_sizes():
    (case,) = load(
        inputs={"c": {"type": "bool", "data": [True]}, "x": {"data": [1]}},
        subgraphs={"any": {"op": "ABS", "inputs": {"x": {"shape": [0]}}}},
        operations=[{"op": "IF", "inputs": ["c", "any", "any", "x"], "outputs": ["y"]}],
    )
    outcome = Outcome(Status.FAILED, Stage.COMPILE, error=NNAPI_ERRORS["BAD_DATA"])
    assert judge_outcome(run_reference(case, 60), NPU, outcome).result.verdict == "unsupported"


def test_a_driver_may_fail_on_unknown_shapes():
    keys = {"outputs": {"y": {"shape": [0]}}}
    assert (
        on_npu(Status.FAILED, Stage.EXECUTE, keys, error=NNAPI_ERRORS["OP_FAILED"]).verdict
        == "unsupported"
    )
    assert on_npu(Status.FAILED, Stage.EXECUTE, error=NNAPI_ERRORS["OP_FAILED"]).verdict == "error"


def test_a_case_s_own_tolerance_stands_beside_cts_s():
    outputs = [np.float32([11, 12.05])]
    result = on_npu(Status.COMPUTED, Stage.EXECUTE, {"tolerance": {"atol": 0.1}}, outputs=outputs)
    assert (result.verdict, result.cts_verdict) == ("pass", "mismatch")


def test_expect_is_exact_for_an_exact_operation_unless_the_case_says_cts():
    keys = {"type": "int32", "expect": [11, 13]}
    assert judge_reference(answered(**keys)).result.verdict == "mismatch"
    assert judge_reference(answered(**keys, tolerance="cts")).result.verdict == "pass"


def test_an_older_phone_skips_a_newer_model():
    newer = answered("int32")
    reference = judge_reference(newer).result
    assert judge_unsent(newer.case, reference, NPU).result.verdict == "skipped"
    assert judge_unsent(newer.case, reference, replace(NPU, runtime_level=4)) is None


@pytest.mark.parametrize("value", [0, -1, 127, -128])
def test_an_output_that_is_never_written_cannot_pass(value):
    cases = load(
        op="ADD",
        inputs={"a": {"data": [0]}, "b": {"data": [value]}},
        variations=["quant8", "quant8_signed", "int32"],
    )
    for answered_case in (run_reference(case, timeout=60) for case in cases):
        ((size, poison),), (right,) = answered_case.job().outputs, answered_case.outcome.outputs
        untouched = np.frombuffer(bytes([poison]) * size, right.dtype)
        outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, [untouched])
        assert judge_outcome(answered_case, NPU, outcome).result.verdict == "mismatch"
