"""Tests the bounds of element-wise operations, reductions, normalizations and rankings."""

import numpy as np
import pytest

from conformance.evaluate.expected import run_reference
from conformance.judge.bounds import compare_with_bounds
from tests.ops.support import case_of, compute, load, quantized, tensor

HALF, SINGLE = np.float16, np.float32
RANDOM = np.random.default_rng(0).uniform(-1, 1, (2, 3, 4, 5))


def verdict(case, *outputs):
    expectations = run_reference(case, 60).bounded_outputs()
    pairs = zip(outputs, expectations, strict=True)
    actual = [np.asarray(output, each.values.dtype) for output, each in pairs]
    return compare_with_bounds(expectations, actual).verdict


def ends(case):
    (bounds,) = run_reference(case, 60).bounds
    return bounds.low.tolist(), bounds.high.tolist()


def chain(inputs, *steps, **keys):
    """Each step is an operation, its inputs, its output and its parameters."""
    operations = [
        {"op": op, "inputs": names.split(), "outputs": results.split(), "params": params}
        for op, names, results, params in steps
    ]
    declared = {name: tensor(value) for name, value in inputs.items()}
    (case,) = load(inputs=declared, operations=operations, **keys)
    return case


@pytest.mark.parametrize(
    ("op", "arity", "params"),
    [
        *((op, 1, {}) for op in ("ABS", "FLOOR", "RELU1", "ELU", "HARD_SWISH", "L2_NORMALIZATION")),
        *((op, 2, {}) for op in ("PRELU", "MINIMUM", "LESS", "GREATER_EQUAL")),
        *((op, 1, {"axes": [1, 3]}) for op in ("MEAN", "REDUCE_SUM", "REDUCE_MAX")),
        *((op, 1, {"axis": 1}) for op in ("ARGMAX", "ARGMIN")),
        *((op, 1, {"axis": 2, "beta": 1.5}) for op in ("SOFTMAX", "LOG_SOFTMAX")),
        ("ELU", 1, {"alpha": -2}),
        ("REDUCE_PROD", 1, {"axes": [1]}),
        ("LOCAL_RESPONSE_NORMALIZATION", 1, {"radius": 1}),
        ("INSTANCE_NORMALIZATION", 1, {"gamma": -2}),
    ],
)
def test_a_bound_holds_whatever_an_earlier_operation_may_give(op, arity, params):
    inputs = {"x": (RANDOM * 8).round() / 4 + 0.0001, "other": (RANDOM[::-1] * 8).round() / 4}
    inputs = {name: values.astype(HALF) for name, values in list(inputs.items())[:arity]}
    inputs["gain"], others = HALF([1.001]), list(inputs.values())[1:]
    first = ("MUL", "x gain", "y", {})
    low, high = ends(chain({"x": inputs["x"], "gain": inputs["gain"]}, first))
    case = chain(inputs, first, (op, "y other" if others else "y", "z", params))
    for seed in range(8):
        y = np.where(np.random.default_rng(seed).random(RANDOM.shape) < 0.5, low, high)
        result = compute(op, y.astype(HALF), *others, **params)
        assert verdict(case, result) == "pass"
    assert verdict(case, np.roll(result, 1)) == "mismatch"


def test_only_a_comparison_within_rounding_error_is_open_and_what_it_decides():
    inputs = {"a": [1.0, 1.0001, 2.0], "b": [1.5, 1.0, 1.0]}
    greater = ("GREATER", "a b", "c", {})
    assert ends(chain(inputs, greater)) == ([False, True, True],) * 2
    assert ends(chain(inputs, greater, relaxed=True)) == ([False, False, True], [False, True, True])
    negated = chain(inputs, greater, ("LOGICAL_NOT", "c", "d", {}), relaxed=True)
    assert ends(negated) == ([True, False, False], [True, True, False])
    inputs |= {"yes": [7.0] * 3, "no": [3.0] * 3}
    selected = chain(inputs, greater, ("SELECT", "c yes no", "d", {}), relaxed=True)
    assert ends(selected) == ([3, 3, 7], [3, 7, 7])


def test_different_scales_blur_near_ties_but_not_exact_ones():
    case = case_of("EQUAL", quantized([1, 2, 3], 1), quantized([1, 1, 1], 1.001))
    assert ends(case) == ([False] * 3, [True, False, False])
    case = case_of("EQUAL", quantized([1, 2], 1), quantized([2, 3], 0.5))
    assert ends(case) == ([True, False],) * 2


def test_a_cast_takes_both_sides_of_a_step_and_anything_past_the_range():
    cast = ("CAST", "x", "y", {})
    case = chain({"x": [2.9999, -1.5, 1e5]}, cast, outputs={"y": {"type": "int32"}}, relaxed=True)
    assert ends(case) == ([2, -1, -(2**31)], [3, -1, 2**31 - 1])


def test_an_integer_that_may_overflow_stays_open_downstream():
    steps = ("ADD", "a a", "b", {}), ("ABS", "b", "c", {}), ("DIV", "c d", "e", {})
    low, high = ends(chain({"a": [2**30, -7], "d": [1, -4]}, *steps))
    assert (low, high) == ([-(2**31), -4], [2**31 - 1, -4])


def test_every_tied_index_is_right_and_none_between():
    case = case_of("ARGMIN", [1, 5, 1, 2], axis=0)
    verdicts = [verdict(case, [index]) for index in range(4)]
    assert verdicts == ["pass", "mismatch", "pass", "mismatch"]
    steps = ("ARGMAX", "x", "i", {"axis": 1}), ("NEG", "i", "j", {})
    assert ends(chain({"x": [[1, 5, 5, 2], [9, 0, 0, 0]]}, *steps)) == ([-2, 0], [-1, 0])


def test_top_k_takes_ties_in_any_order_but_none_twice():
    case = case_of("TOPK_V2", [4, 9, 4, 1, 4], k=3)
    assert verdict(case, [9, 4, 4], [1, 0, 4]) == "pass"
    assert verdict(case, [9, 4, 4], [1, 2, 2]) == "mismatch"
    assert verdict(case, [9, 4, 1], [1, 0, 2]) == "mismatch"


def test_a_pick_among_scores_that_rounding_levels_shows_nothing():
    case = chain({"x": [1.0001, 1.0002, 1.0003]}, ("ARGMAX", "x", "i", {"axis": 0}), relaxed=True)
    assert verdict(case, [0]) == "inconclusive"


def test_softmax_may_scale_before_it_shifts():
    x = (RANDOM + 30).astype(HALF)
    scaled = x * HALF(0.7)
    weights = np.exp(scaled - scaled.max(-1, keepdims=True))
    case = case_of("SOFTMAX", x, beta=0.7)
    assert verdict(case, weights / weights.sum(-1, keepdims=True)) == "pass"
    assert verdict(case, compute("SOFTMAX", x)) == "mismatch"


def test_classes_far_behind_leave_a_float16_softmax_tight():
    x = np.where(np.arange(1001) % 100 == 0, 0, -50).astype(HALF)
    case, right = case_of("SOFTMAX", x), compute("SOFTMAX", x)
    assert (verdict(case, right), verdict(case, right * 1.1)) == ("pass", "mismatch")


def test_variance_may_come_from_the_mean_square_but_is_not_the_samples():
    x = (RANDOM + 30).astype(SINGLE)
    mean = x.mean((1, 2), keepdims=True)
    variance = (x * x).mean((1, 2), keepdims=True) - mean * mean
    case = case_of("INSTANCE_NORMALIZATION", x, epsilon=0)
    assert verdict(case, (x - mean) / np.sqrt(variance)) == "pass"
    assert verdict(case, (x - mean) / np.sqrt(variance * 12 / 11)) == "mismatch"


def test_a_mean_may_divide_each_term():
    x = np.full(3000, 7, SINGLE)
    case = case_of("MEAN", x, axes=[0])
    assert verdict(case, np.cumsum(x / SINGLE(3000))[-1:]) == "pass"
    assert verdict(case, [7.01]) == "mismatch"


def test_a_product_may_overflow_or_vanish_on_the_way():
    rows = HALF([[512, 512, 1 / 64], [2**-10, 2**-10, 1024], [2, -4, 0.5]])
    low, high = ends(case_of("REDUCE_PROD", rows, axes=[1]))
    assert np.isnan(low[0])
    assert low[1] == 0
    assert (low[2], high[2]) == (-4, -4)
