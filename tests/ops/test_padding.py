import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ops.support import compute, feature_level, quantized, refusal

X = np.arange(1.0, 13).reshape(3, 4)
ONE_EACH = [[1, 1], [1, 1]]
paddings = st.tuples(*[st.tuples(st.integers(0, 2), st.integers(0, 2))] * 2)


@given(paddings)
@pytest.mark.parametrize(
    ("op", "x", "params", "border"),
    [
        ("PAD", X, {}, 0),
        ("PAD", quantized(X, 0.5, 77), {}, 77),
        ("PAD_V2", X, {"value": -2.5}, -2.5),
        ("PAD_V2", quantized(X, 0.5, 77), {"value": 200}, 200),
    ],
)
def test_the_input_lies_inside_a_border(op, x, params, border, paddings):
    (top, bottom), (left, right) = paddings
    expected = np.full((top + 3 + bottom, left + 4 + right), border, float)
    expected[top : top + 3, left : left + 4] = X
    np.testing.assert_array_equal(compute(op, x, paddings=paddings, **params), expected)


def mirrored(size, before, after, skip):
    inside = list(range(size))
    return inside[skip:][:before][::-1] + inside + inside[::-1][skip:][:after]


@given(paddings)
@pytest.mark.parametrize(("mode", "skip"), [("reflect", 1), ("symmetric", 0)])
def test_mirror_pad_mirrors_each_dimension(mode, skip, paddings):
    rows, columns = mirrored(3, *paddings[0], skip), mirrored(4, *paddings[1], skip)
    result = compute("MIRROR_PAD", X, paddings=paddings, mode=mode)
    np.testing.assert_array_equal(result, X[rows][:, columns])


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("PAD", {"paddings": [1, 1]}, "paddings must have rank 2, not [2]"),
        ("PAD", {"paddings": [[1, 1]]}, "paddings must have shape [2, 2], not [1, 2]"),
        (
            "PAD",
            {"paddings": [[0, 0], [2, -1]]},
            "paddings must be at least 0, not [[0, 0], [2, -1]]",
        ),
        (
            "PAD_V2",
            {"paddings": ONE_EACH, "value": 256},
            "value must be a stored integer from 0 to 255, not 256",
        ),
        (
            "MIRROR_PAD",
            {"paddings": [[0, 3], [0, 0]]},
            "paddings must be at most 2 in dimension 0 in reflect mode, not 3",
        ),
        (
            "MIRROR_PAD",
            {"paddings": [[3, 3], [5, 0]], "mode": "symmetric"},
            "paddings must be at most 4 in dimension 1 in symmetric mode, not 5",
        ),
    ],
)
def test_refusals(op, params, message):
    assert refusal(op, quantized(X, 1), **params) == f"{op}: {message}"


def test_feature_levels():
    assert feature_level("PAD", quantized(X, 1, 0), ONE_EACH) == 2
    assert feature_level("PAD", quantized(X, 1, 9), ONE_EACH) == 3
    assert feature_level("PAD_V2", X, ONE_EACH, value=1) == 3
    assert feature_level("MIRROR_PAD", X, ONE_EACH) == 7
