import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ops.support import compute, feature_level, refusal

X = np.arange(20.0).reshape(4, 5)
WHOLE = {"begin": [0, 0], "end": [4, 5], "strides": [1, 1]}
indices = st.integers(-7, 7) | st.sampled_from([-(2**31), 2**31 - 1])


def walk(size, begin, end, stride, open_begin, open_end):
    """The indices of one dimension, a step at a time."""
    low, high = (0, size) if stride > 0 else (-1, size - 1)
    first, last = (low, high) if stride > 0 else (high, low)
    begin, end = (min(max(i + size * (i < 0), low), high) for i in (begin, end))
    position, end = first if open_begin else begin, last if open_end else end
    while (end - position) * stride > 0:
        yield position
        position += stride


@settings(max_examples=100)
@given(indices, indices, indices.filter(bool), st.booleans(), st.booleans())
def test_strided_slice_walks_from_begin_to_end(begin, end, stride, open_begin, open_end):
    masks = {"begin_mask": 2 * open_begin, "end_mask": 2 * open_end}
    result = compute("STRIDED_SLICE", X, [1, begin], [3, end], [1, stride], **masks)
    columns = list(walk(5, begin, end, stride, open_begin, open_end))
    assert result.tolist() == [[X[row, column] for column in columns] for row in (1, 2)]


@pytest.mark.parametrize(("mask", "expected"), [(0, [[13]]), (2, [13]), (3, [13])])
def test_shrinking_stops_at_rank_1(mask, expected):
    result = compute("STRIDED_SLICE", X, [2, 3], [3, 4], [1, 1], shrink_axis_mask=mask)
    assert result.tolist() == expected


def test_slice_takes_sizes_and_may_be_empty():
    assert compute("SLICE", X, begin=[1, 3], size=[2, -1]).tolist() == [[8, 9], [13, 14]]
    assert compute("SLICE", X, begin=[4, 1], size=[-1, 2]).shape == (0, 2)


def test_gather_puts_the_indices_in_the_place_of_the_axis():
    x, picks = X.reshape(2, 5, 2), np.array([[4, 0, 4], [1, 2, 3]])
    result = compute("GATHER", x, picks, axis=-2)
    assert result.shape == (2, 2, 3, 2)
    assert all(result[a, i, j, b] == x[a, picks[i, j], b] for a, i, j, b in np.ndindex(2, 2, 3, 2))


def test_reverse_turns_one_dimension():
    np.testing.assert_array_equal(compute("REVERSE", X, axis=0), X[[3, 2, 1, 0]])
    np.testing.assert_array_equal(compute("REVERSE", X, [1]), X[:, [4, 3, 2, 1, 0]])


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("SLICE", {"begin": [0], "size": [1, 1]}, "begin must have shape [2], not [1]"),
        ("SLICE", {"begin": [0, -1], "size": [1, 1]}, "begin must be from 0 to 5 in dimension 1"),
        ("SLICE", {"begin": [1, 0], "size": [4, 1]}, "size must be from -1 to 3 in dimension 0"),
        ("SLICE", {"begin": [0, 0], "size": [-2, 1]}, "size must be from -1 to 4 in dimension 0"),
        ("STRIDED_SLICE", WHOLE | {"end": [1]}, "end must have shape [2], not [1]"),
        ("STRIDED_SLICE", WHOLE | {"strides": [1, 0]}, "strides must be non-zero, not [1, 0]"),
        (
            "STRIDED_SLICE",
            WHOLE | {"shrink_axis_mask": 2},
            "shrink_axis_mask needs a slice of 1 element in dimension 1, not 5",
        ),
        (
            "STRIDED_SLICE",
            {"begin": [1, 0], "end": [0, 5], "strides": [-1, 1], "shrink_axis_mask": 1},
            "strides must be positive in dimension 0, which is removed, not -1",
        ),
        ("REVERSE", {"axis": -1}, "axis must be from 0 to 1, not -1"),
        ("REVERSE", {"axis": [0, 1]}, "axis must have shape [1], not [2]"),
    ],
)
def test_refusals(op, params, message):
    assert refusal(op, X, **params).startswith(f"{op}: {message}")


@pytest.mark.parametrize("index", [-1, 4])
def test_gather_wraps_no_index(index):
    message = f"GATHER: indices (x1) must be from 0 to 3, not {index}"
    assert refusal("GATHER", X, [0, index]) == message


def test_feature_levels():
    assert feature_level("STRIDED_SLICE", X, **WHOLE) == 2
    assert feature_level("SLICE", X, [0, 0], [1, 1]) == feature_level("GATHER", X, [0]) == 3
    assert feature_level("REVERSE", X, axis=0) == 7
