import operator

import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal

RELATIONS = {
    "EQUAL": operator.eq,
    "NOT_EQUAL": operator.ne,
    "LESS": operator.lt,
    "LESS_EQUAL": operator.le,
    "GREATER": operator.gt,
    "GREATER_EQUAL": operator.ge,
}


@pytest.mark.parametrize("op", RELATIONS)
@pytest.mark.parametrize(
    "values", [[-1.5, -0.0, 0.0, 2.0], [-(2**31), 2**24, 2**24 + 1, 2**31 - 1], [False, True]]
)
def test_every_pair_compares_as_in_python(op, values):
    expected = [[RELATIONS[op](a, b) for b in values] for a in values]
    assert compute(op, np.c_[values], values).tolist() == expected


@pytest.mark.parametrize("op", RELATIONS)
def test_quantized_tensors_compare_by_their_real_values(op):
    a, b = quantized([101, 102, 103], 0.5, 100), quantized([4], 0.25)
    assert compute(op, a, b).tolist() == [RELATIONS[op](real, 1) for real in (0.5, 1, 1.5)]


def test_refusals():
    assert refusal("LESS", [1, 2], [1, 2, 3]) == "LESS: b (x1) must broadcast with [2], not [3]"
    assert refusal("EQUAL", [1], [1], outputs=[{"type": "int32"}]) == (
        "EQUAL: output must be of type bool, not int32"
    )


def test_feature_levels():
    signed = quantized([1], 1, type="quant8_asymm_signed")
    assert feature_level("LESS", [1], [1]) == 3
    assert feature_level("LESS", signed, signed) == 4
