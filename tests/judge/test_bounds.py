"""The default judge: it takes what correct drivers give, and nothing else."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_outcome
from conformance.judge.bounds import ExpectedOutput, compare_with_bounds
from conformance.judge.tolerance import CTS_INTEGER
from conformance.model import Operand, OperandType, Quantization
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.precision import HALF, SINGLE
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Kind, Outcome, Status
from tests.ops.support import load, quantized

NPU = Identity("phone/npu", Kind.ACCELERATOR, "phone", runtime_level=8)


class Judge:
    """For one case. Calling it with a driver's outputs gives the result."""

    def __init__(self, **keys):
        *_, self.case = load(**keys)
        self.answer = run_reference(self.case, timeout=60)
        self.right = self.answer.outcome.outputs[0]

    def __call__(self, *outputs):
        arrays = map(np.asarray, outputs, (each.dtype for each in self.answer.outcome.outputs))
        return judge_outcome(
            self.answer, NPU, Outcome(Status.COMPUTED, Stage.EXECUTE, [*arrays])
        ).result

    def verdicts(self, *outputs):
        result = self(*outputs)
        return result.verdict, result.cts_verdict


def dense(rows, length, units, data=None, **keys):
    tensor = {} if data is None else {"data": data}
    inputs = {
        "x": {"shape": [rows, length], **tensor},
        "weights": {"shape": [units, length], **tensor},
        "bias": {"shape": [units], "data": {"fill": 0}},
    }
    return Judge(op="FULLY_CONNECTED", inputs=inputs, **keys)


def summed_in_order(x, weights, dtype):
    products = x.astype(dtype)[:, np.newaxis] * weights.astype(dtype)
    return np.cumsum(products, axis=2, dtype=dtype)[..., -1]


def chain(*operations, inputs, **keys):
    """Each operation is `OP inputs... output`."""
    steps = [
        {"op": op, "inputs": names[:-1], "outputs": names[-1:]}
        for op, *names in map(str.split, operations)
    ]
    return Judge(inputs=inputs, operations=steps, **keys)


@pytest.mark.parametrize(("precision", "dtype"), [(HALF, np.float16), (SINGLE, np.float32)])
@given(value=st.floats(-6e4, 6e4))
def test_rounding_outward_gives_the_neighbours_in_that_precision(precision, dtype, value):
    low, high = precision.outward(np.array([value]), np.array([value]))
    assert low <= value <= high
    assert dtype(low) == low <= dtype(value) <= high == dtype(high)
    if abs(value) >= precision.smallest_normal:
        assert high <= np.nextafter(dtype(low), dtype(np.inf))


def test_a_long_correct_sum_passes_where_cts_rejects_it():
    judge = dense(4, 4608, 50)
    in_order = summed_in_order(*judge.case.inputs[:2], np.float32)
    assert judge.verdicts(in_order) == ("pass", "mismatch")
    assert judge(judge.right * 1.05).verdict == "mismatch"


def test_an_index_that_is_off_by_one_fails_where_cts_accepts_it():
    judge = Judge(op="ARGMAX", inputs={"x": {"data": [1, 5, 2, 5]}}, params={"axis": 0})
    assert judge.verdicts([2]) == ("mismatch", "pass")
    assert [judge([index]).verdict for index in (1, 3, 4, -1)] == ["pass"] * 2 + ["mismatch"] * 2


def test_tied_top_k_indices_may_swap_but_not_repeat():
    judge = Judge(op="TOPK_V2", inputs={"x": {"data": [7, 1, 7]}}, params={"k": 2})
    verdicts = [judge([7, 7], indices).verdict for indices in ([0, 2], [2, 0], [2, 2], [2, 1])]
    assert verdicts == ["pass", "pass", "mismatch", "mismatch"]


def test_a_move_is_exact():
    judge = Judge(op="RESHAPE", inputs={"x": quantized([5, 0], 1)}, params={"shape": [2]})
    assert judge.verdicts([6, 0]) == ("mismatch", "pass")
    floats = Judge(op="RESHAPE", inputs={"x": {"data": [1, 0]}}, params={"shape": [2]})
    assert floats([1, -0.0]).verdict == "pass"
    assert floats([1 + 2**-23, 0]).verdict == floats([1, np.nan]).verdict == "mismatch"


def test_zeros_for_a_flat_softmax_are_no_pass():
    inputs = {"x": {"type": "float16", "shape": [1, 1001], "data": {"uniform": [0, 0.1]}}}
    judge = Judge(op="SOFTMAX", inputs=inputs)
    assert judge.verdicts(judge.right * 0) == ("inconclusive", "pass")
    assert judge(judge.right).verdict == "inconclusive"


def test_bounds_that_are_wide_only_away_from_zero_give_no_pass():
    """As a deep classifier's are, where either class could win."""
    scores = Operand("scores", OperandType.TENSOR_QUANT8_ASYMM, (2,), Quantization(1 / 256))
    right, low, high, even = np.array([[250, 6], [5, 5], [251, 251], [128, 128]], np.uint8)
    expectation = ExpectedOutput(
        scores, right, Bounds(low, high, is_rounded=True), CTS_INTEGER, None
    )
    assert compare_with_bounds([expectation], [even]).verdict == "inconclusive"


def test_bounds_that_allow_anything_are_called_too_wide():
    judge = Judge(op="L2_NORMALIZATION", relaxed=True, inputs={"x": {"shape": [1, 4000]}})
    assert judge(judge.right).message.startswith("the bounds are too wide to tell: they allow any")


def test_a_long_float16_sum_is_tight_on_small_integers_only():
    wide, tight = (
        dense(2, 600, 8, data, variations=["float16"]) for data in (None, {"integers": [-1, 1]})
    )
    assert wide(wide.right).verdict == "inconclusive"
    assert [tight(tight.right + error).verdict for error in (0, 1)] == ["pass", "mismatch"]


def test_float16_inputs_in_a_float32_sum_are_imprecise():
    judge = dense(40, 576, 40)
    x, weights = (each.astype(np.float16).astype(float) for each in judge.case.inputs[:2])
    result = judge(x @ weights.T)
    assert result.verdict == "imprecise"
    assert result.message == "output: about 11 significant bits: looks like float16"


def test_flushing_a_few_tiny_products_is_no_loss_of_precision():
    judge = dense(200, 1, 200, relaxed=True)
    is_subnormal = abs(judge.right) < HALF.smallest_normal
    assert is_subnormal.any()
    assert judge(np.where(is_subnormal, 0, judge.right)).verdict == "pass"


def test_relaxed_allows_float16_s_precision_and_its_range():
    judge = dense(40, 9, 40, relaxed=True)
    assert judge(summed_in_order(*judge.case.inputs[:2], np.float16)).verdict == "pass"
    inputs = {"a": {"data": [300, 2, 1e-6]}, "b": {"data": [300, 3, 1]}}
    product = Judge(op="MUL", inputs=inputs, relaxed=True)
    assert product([np.inf, 6, 0]).verdict != "mismatch"
    assert product([90000, 7, 0]).verdict == "mismatch"


def test_an_unspecified_bias_leaves_the_other_sums_judged():
    inputs = {"x": {"shape": [4, 9]}, "weights": {"shape": [2, 9]}, "bias": {"data": ["NaN", 0]}}
    judge = Judge(op="FULLY_CONNECTED", inputs=inputs)
    assert [judge(judge.right + error).verdict for error in (0, 1)] == ["pass", "mismatch"]


def test_a_constant_fill_is_not_judged_by_statistics():
    judge = dense(40, 576, 40, {"fill": 0.1})
    assert judge(summed_in_order(*judge.case.inputs[:2], np.float32)).verdict == "pass"


@pytest.mark.parametrize(
    ("rounding", "verdict"),
    [
        (np.rint, "pass"),
        (lambda x: np.floor(x + 0.5), "pass"),
        (lambda x: np.sign(x) * np.floor(np.rint(abs(x) * 2) / 2 + 0.5), "pass"),
        (np.floor, "imprecise"),
        (np.trunc, "imprecise"),
    ],
)
def test_truncation_is_imprecise_and_every_rounding_is_right(rounding, verdict):
    inputs = {"x": {"shape": [3000], "data": {"uniform": [-100, 100]}}}
    outputs = {"y": {"type": "quant8_asymm_signed", "scale": 1}}
    judge = Judge(op="QUANTIZE", inputs=inputs, outputs=outputs)
    assert judge.verdicts(rounding(judge.case.inputs[0])) == (verdict, "pass")


def test_double_rounding_of_clustered_fractions_is_no_bias():
    fractions = [0.26, 0.3, 0.38, 0.4, 0.6, 0.64, 0.8, 0.9, 0.27, 0.39]
    x = np.add.outer(np.arange(1, 101), fractions).ravel()
    outputs = {"y": {"type": "quant8_asymm", "scale": 1}}
    judge = Judge(op="QUANTIZE", inputs={"x": {"data": x}}, outputs=outputs)
    assert judge(np.floor(np.rint(x * 2) / 2 + 0.5)).verdict == "pass"


def test_like_fractions_are_not_taken_for_bias():
    inputs = {"x": {"shape": [3000], "data": {"range": [0.4, 100]}}}
    outputs = {"y": {"type": "quant8_asymm", "scale": 1}}
    judge = Judge(op="QUANTIZE", inputs=inputs, outputs=outputs)
    assert judge(judge.right).verdict == "pass"


def test_both_sides_of_a_step_are_right_only_near_it():
    inputs = {"a": {"data": [21, 15]}, "b": {"data": [0.7, 0.7]}}
    judge = chain("DIV a b q", "FLOOR q y", inputs=inputs)
    verdicts = [judge(y).verdict for y in ([29, 21], [30, 21], [30, 22])]
    assert verdicts == ["pass", "pass", "mismatch"]


def test_a_quantized_intermediate_may_be_rounded_or_not():
    inputs = {"a": quantized([15], 0.1), "b": quantized([0], 1), "c": quantized([40], 1)}
    keys = {"temporaries": {"t": {"scale": 1}}, "outputs": {"y": {"scale": 50}}}
    judge = chain("ADD a b t", "MUL t c y", inputs=inputs, **keys)
    assert {judge([y]).verdict for y in (1, 2)} <= {"pass", "inconclusive"}
    assert judge([5]).verdict == "mismatch"


def test_a_branch_that_rounding_decides_is_inconclusive():
    def branching(limit):
        one = {"x": {"shape": [1]}}
        return chain(
            "EXP x e",
            "LESS e limit c",
            "IF c negate keep x y",
            inputs={"x": {"data": [1]}, "limit": {"data": [limit]}},
            subgraphs={
                "negate": {"op": "NEG", "inputs": one},
                "keep": {"op": "ABS", "inputs": one},
            },
        )

    assert [branching(np.e)([y]).verdict for y in (1, -1)] == ["inconclusive"] * 2
    assert [branching(3)([y]).verdict for y in (1, -1)] == ["mismatch", "pass"]


def test_a_nan_probe_reports_and_fails_nothing():
    judge = Judge(op="ADD", inputs={"a": {"data": ["NaN", "Infinity", 1]}, "b": {"data": [1]}})
    result = judge([0, 65504, 2])
    assert result.verdict == "pass"
    assert result.message.endswith("nan, inf, which NNAPI leaves open, it gave 0.0, 65504.0")
    assert judge([0, 0, np.nan]).verdict == "mismatch"


@pytest.mark.parametrize("op", ["CONV_2D", "TRANSPOSE_CONV_2D"])
def test_an_empty_result_is_certain_though_the_weights_may_be_rounded(op):
    inputs = {"x": {"shape": [2, 3, 3, 2]}, "w": {"shape": [4, 1, 1, 2]}, "b": {"shape": [4]}}
    no_batch = {"begin": [1, 0, 0, 0], "end": [1, 3, 3, 2]}
    operations = [
        {"op": "STRIDED_SLICE", "inputs": ["x"], "params": no_batch, "outputs": ["none"]},
        {"op": op, "inputs": ["none", "w", "b"], "params": {"padding": 0}, "outputs": ["y"]},
    ]
    judge = Judge(inputs=inputs, operations=operations, relaxed=True)
    assert judge(np.zeros((0, 3, 3, 4))).verdict == "pass"
    assert judge(np.zeros((1, 3, 3, 4))).verdict == "mismatch"
