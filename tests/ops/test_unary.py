import math

import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal, unspecified


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize(
    ("op", "function", "lowest"),
    [
        ("ABS", abs, -9),
        ("NEG", lambda x: -x, -9),
        ("FLOOR", math.floor, -9),
        ("EXP", math.exp, -9),
        ("SIN", math.sin, -9),
        ("LOG", math.log, 0.01),
        ("SQRT", math.sqrt, 0),
        ("RSQRT", lambda x: x**-0.5, 0.01),
    ],
)
def test_results_are_correctly_rounded(op, function, lowest, dtype):
    x = np.linspace(lowest, 9, 101, dtype=dtype)
    assert compute(op, x).tolist() == dtype([function(each) for each in x.tolist()]).tolist()


def test_quantized_rsqrt():
    x = quantized([11, 14, 74], 0.25, 10)
    assert compute("RSQRT", x, outputs=[{"scale": 1 / 128}]).tolist() == [255, 128, 32]


def test_results_outside_the_domain_are_unspecified():
    assert unspecified("LOG", [-1.0, 0, 1]) == [True, True, False]
    assert unspecified("SQRT", [-1.0, 0, 1]) == [True, False, False]
    assert unspecified("RSQRT", [-1.0, 0, 1]) == [True, True, False]
    x = quantized([9, 10, 11], 1, 10)
    assert unspecified("RSQRT", x, outputs=[{"scale": 1}]) == [True, True, False]


@pytest.mark.parametrize("op", ["ABS", "NEG"])
def test_the_least_int32_has_no_opposite(op):
    assert unspecified(op, [-(2**31), 1 - 2**31]) == [True, False]


def test_refusals():
    assert refusal("EXP", [1]) == (
        "EXP: input must be of type float32, float16, quant8_asymm_signed or quant16_symm, "
        "not int32"
    )
    assert refusal("FLOOR", np.ones((1,) * 5)) == (
        "FLOOR: input (x0) must have rank 1, 2, 3 or 4, not [1, 1, 1, 1, 1]"
    )


def test_feature_levels():
    assert feature_level("FLOOR", [1.0]) == 1
    assert feature_level("NEG", [1]) == feature_level("ABS", [1.0]) == 3
    assert feature_level("ABS", [1]) == 4
    assert feature_level("RSQRT", [1.0]) == 3
    assert feature_level("RSQRT", quantized([1], 1), outputs=[{"scale": 1}]) == 7
