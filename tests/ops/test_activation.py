import math

import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal

SIGNED = "quant8_asymm_signed"


@pytest.mark.parametrize(
    ("op", "function"),
    [
        ("RELU", lambda x: max(x, 0)),
        ("RELU1", lambda x: sorted([-1, x, 1])[1]),
        ("RELU6", lambda x: sorted([0, x, 6])[1]),
        ("LOGISTIC", lambda x: (1 + math.tanh(x / 2)) / 2),
        ("TANH", math.tanh),
        ("ELU", lambda x: x if x > 0 else math.expm1(x)),
        ("HARD_SWISH", lambda x: 0 if x < -3 else x if x > 3 else x * x / 6 + x / 2),
    ],
)
def test_against_a_piecewise_formula(op, function):
    x = [-(2.0**127), -1000, *np.arange(-8, 8, 0.125).tolist(), 1000, 2.0**127]
    np.testing.assert_allclose(compute(op, x), [function(each) for each in x], rtol=1e-7)


def test_elu_with_no_alpha_is_relu_even_where_exp_overflows():
    assert compute("ELU", [-1.0, 1000], alpha=0).tolist() == [0, 1000]


def test_quantized_limits_are_real_values():
    x = quantized([0, 99, 101, 255], 0.25, 100)
    assert compute("RELU", x).tolist() == [100, 100, 101, 255]
    assert compute("RELU1", x).tolist() == [96, 99, 101, 104]
    assert compute("RELU6", x).tolist() == [100, 100, 101, 124]


def test_fixed_output_scales():
    unsigned, signed = quantized([0, 128, 255], 1, 128), quantized([-128, 0, 127], 1, 0, SIGNED)
    for op in ("LOGISTIC", "TANH"):
        assert compute(op, unsigned).tolist() == [0, 128, 255]
        assert compute(op, signed).tolist() == [-128, 0, 127]


@pytest.mark.parametrize(
    ("op", "required"),
    [
        ("RELU6", "2 and zero point 0"),
        ("LOGISTIC", "0.00390625 and zero point 0"),
        ("TANH", "0.0078125 and zero point 128"),
    ],
)
def test_another_output_scale_is_refused(op, required):
    assert refusal(op, quantized([1], 2), outputs=[{"scale": 1}]) == (
        f"{op}: output (y0) must have scale {required}, not scale 1 and zero point 0"
    )


def test_feature_levels():
    byte = quantized([1], 1)
    assert feature_level("LOGISTIC", byte) == feature_level("TANH", [1.0]) == 1
    assert feature_level("TANH", byte) == 3
    assert feature_level("ELU", [1.0]) == feature_level("HARD_SWISH", [1.0]) == 4
