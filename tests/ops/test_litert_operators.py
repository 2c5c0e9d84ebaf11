"""Tests the rules and the open results of what only LiteRT has. The suites test the values."""

import math

import numpy as np
import pytest

from tests.ops.support import case_of, compute, refusal, unspecified

X = np.arange(120.0).reshape(2, 3, 4, 5)
MOST = 2**31 - 1
VOLUME = np.ones((1, 2, 3, 4, 2))


def scalar(value):
    return {"type": "tensor_int32", "shape": [], "data": value}


@pytest.mark.parametrize(
    ("op", "inputs", "params", "message"),
    [
        ("ADD_N", [X], {}, "must be 2 or more, not 1"),
        ("ADD_N", [X, X[0]], {}, "must have shape [2, 3, 4, 5], not [3, 4, 5]"),
        ("FLOOR_MOD", [X, [0.0]], {}, "must hold numbers to divide by, not 0"),
        ("ATAN2", [X, X[0]], {}, "must have shape [2, 3, 4, 5], not [3, 4, 5]"),
        ("SELECT_V2", [[True, False], X, X], {}, "must broadcast with [2, 3, 4, 5], not [2]"),
        ("SPLIT_V", [X], {"sizes": [1, 2], "axis": 3}, "must add up to the axis's size, 5"),
        ("SPLIT_V", [X], {"sizes": [6, -1], "axis": 3}, "must add up to the axis's size, 5"),
        ("SPLIT_V", [X], {"sizes": [-1, -1]}, "must hold sizes and at most one -1"),
        ("BROADCAST_TO", [X], {"shape": [4, 5]}, "must cover [2, 3, 4, 5], not [4, 5]"),
        ("GATHER_ND", [X, [[0, 3]]], {}, "must be from 0 to 2 for dimension 1, not 3"),
        ("GATHER_ND", [X[0, 0], [[0, 0, 0]]], {}, "must have a last dimension of at most 2"),
        ("SCATTER_ND", [[[-1]], [1.0]], {"shape": [3]}, "from 0 to 2 for dimension 0, not -1"),
        ("SCATTER_ND", [[[0]], [1.0, 2.0]], {"shape": [3]}, "must have shape [1], not [2]"),
        ("DYNAMIC_UPDATE_SLICE", [[1.0], [1.0, 2.0], [0]], {}, "must fit inside [1], not [2]"),
        ("DYNAMIC_UPDATE_SLICE", [X, X, [0]], {}, "must have shape [4], not [1]"),
        ("ONE_HOT", [[0], [1.0, 1.0], [0.0]], {"depth": 2}, "must hold one value, not 2"),
        ("RANGE", [scalar(0), scalar(5), scalar(-1)], {}, "must lead from 0 to 5, not -1"),
        ("CONV_3D", [VOLUME, np.ones((1, 1, 1, 3, 1))], {}, "the input's 2 channels, not 3"),
        ("CONV_3D", [VOLUME, np.ones((3, 1, 1, 2, 1))], {}, "the padded input's depth, 2, not 3"),
        ("GATHER", [X, [[0], [1]]], {"batch_dims": 1}, "must give from 0 to 0 dimensions, not 1"),
        ("GATHER", [X, [[0]]], {"axis": 1, "batch_dims": 1}, "must have shape [2, 1], not [1, 1]"),
        ("REVERSE", [X], {"axis": [3, -1]}, "must name each dimension once"),
        ("BATCH_MATMUL", [np.ones((2, 1, 1)), np.ones((3, 1, 1))], {}, "broadcast with [2]"),
        (
            "BATCH_TO_SPACE_ND",
            [X],
            {"block_shape": [1, 2], "crops": [[2, 1], [0, 0]]},
            "must leave some of [3, 8]",
        ),
        (
            "FULLY_CONNECTED",
            [X, np.ones((2, 10)), np.ones(2)],
            {"keep_dims": True},
            "must have shape [2, 3, 4, 10]",
        ),
        (
            "STRIDED_SLICE",
            [X],
            {"begin": [0, 0], "end": [0, 0], "strides": [1, 1], "ellipsis_mask": 3},
            "may have one bit, not 2",
        ),
    ],
)
def test_refusals(op, inputs, params, message):
    assert message in refusal(op, *inputs, **params)


@pytest.mark.parametrize(
    ("op", "inputs", "is_open"),
    [
        ("FLOOR_DIV", [[-MOST - 1, -MOST - 1], [-1, 1]], [True, False]),
        ("SQUARED_DIFFERENCE", [[46340, 46341], [0, 0]], [False, True]),
        ("RIGHT_SHIFT", [[8, 8, 8], [-1, 31, 32]], [True, False, True]),
        ("ATAN2", [[0.0, 0.0, 0.0, 1.0], [-1.0, 0.0, 1.0, -1.0]], [True, True, False, False]),
        ("ADD_N", [[MOST, MOST], [0, 1], [0, -1]], [False, True]),
        ("CUMSUM", [[MOST, 1, -1]], [False, True, True]),
    ],
)
def test_results_that_litert_leaves_open(op, inputs, is_open):
    assert unspecified(op, *inputs) == is_open


def test_an_activation_does_not_hide_an_overflow():
    assert unspecified("ADD", [MOST, 1], [1, 1], activation="relu6") == [True, False]


def test_gelu_has_two_formulas():
    x = np.linspace(-6, 6, 49)
    exact = [each * (1 + math.erf(each / math.sqrt(2))) / 2 for each in x]
    by_tanh = x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
    np.testing.assert_allclose(compute("GELU", x), exact, rtol=1e-6)
    np.testing.assert_allclose(compute("GELU", x, approximate=True), by_tanh, rtol=1e-6)


@pytest.mark.parametrize(
    ("begin", "end", "masks", "expected"),
    [
        ([1], [2], {}, X[1:2]),
        ([0, -1], [2, 0], {"shrink_axis_mask": 2}, X[:, -1]),
        ([1, 0, 2], [2, 0, 4], {"ellipsis_mask": 2}, X[1:2, ..., 2:4]),
        ([0, 0, 1], [0, 0, 3], {"ellipsis_mask": 1, "new_axis_mask": 2}, X[..., None, 1:3]),
        ([1, 0, 1, 2, 3], [2, 0, 2, 3, 4], {"ellipsis_mask": 2}, X[1:2, ..., 1:2, 2:3, 3:4]),
        ([0, -2], [1, 1], {"offset": True}, X[:1, 1:2]),
    ],
)
def test_strided_slice_follows_python(begin, end, masks, expected):
    params = {"begin": begin, "end": end, "strides": [1] * len(begin), **masks}
    np.testing.assert_array_equal(compute("STRIDED_SLICE", X, **params), expected, strict=False)
    assert "NNAPI" in case_of("STRIDED_SLICE", X, **params).nnapi_gap


def test_an_option_at_its_default_leaves_a_case_to_nnapi():
    assert not case_of("GATHER", X, [0], batch_dims=0).nnapi_gap
    assert case_of("GATHER", X, [[0], [1]], axis=1, batch_dims=1).nnapi_gap == (
        "NNAPI's GATHER has no batch_dims"
    )
