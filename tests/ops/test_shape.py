import itertools

import numpy as np
import pytest

from conformance import CaseError
from tests.ops.support import compute, feature_level, quantized, refusal

X = np.arange(24.0).reshape(2, 1, 3, 4)


def scalar(type, value):
    return {"type": type, "data": value}


@pytest.mark.parametrize(
    ("op", "params", "shape"),
    [
        ("RESHAPE", {"shape": [4, -1, 2]}, (4, 3, 2)),
        ("RESHAPE", {"shape": [24, -1]}, (24, 1)),
        ("SQUEEZE", {}, (2, 3, 4)),
        ("SQUEEZE", {"axes": [1, -3]}, (2, 3, 4)),
        ("EXPAND_DIMS", {"axis": -1}, (2, 1, 3, 4, 1)),
        ("EXPAND_DIMS", {"axis": -5}, (1, 2, 1, 3, 4)),
    ],
)
def test_only_the_shape_changes(op, params, shape):
    result = compute(op, X, **params)
    assert result.shape == shape
    assert result.ravel().tolist() == list(range(24))


@pytest.mark.parametrize("params", [{}, {"axes": [0, 1]}])
def test_squeezing_every_dimension_leaves_one(params):
    assert compute("SQUEEZE", [[7.0]], **params).tolist() == [7]


@pytest.mark.parametrize("perm", list(itertools.permutations(range(3))))
def test_transpose_takes_dimension_i_from_perm_i(perm):
    x = X[:, 0]
    result = compute("TRANSPOSE", x, perm=perm)
    for index in np.ndindex(x.shape):
        assert result[tuple(index[axis] for axis in perm)] == x[index]


def test_transpose_reverses_by_default():
    np.testing.assert_array_equal(compute("TRANSPOSE", X), np.einsum("abcd->dcba", X))


def test_rank_is_a_scalar():
    result = compute("RANK", X > 3)
    assert (result.shape, result.dtype, result) == ((), np.int32, 4)


@pytest.mark.parametrize(
    ("type", "value", "dtype"),
    [("FLOAT32", -1.5, np.float32), ("FLOAT16", 0.5, np.float16), ("INT32", 2**31 - 1, np.int32)],
)
def test_fill_takes_its_type_from_the_value(type, value, dtype):
    result = compute("FILL", [1, 2], scalar(type, value))
    assert (result.dtype, result.tolist()) == (dtype, [[value, value]])


def test_fill_may_be_empty():
    assert compute("FILL", [2, 0], value=1).shape == (2, 0)


@pytest.mark.parametrize("shape", [[2**31 - 1] * 3, [0] + [2**31 - 1] * 3, [1] * 33])
def test_a_result_past_a_limit_is_refused(shape):
    with pytest.raises(CaseError, match="limit"):
        compute("FILL", shape, value=1)


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("RESHAPE", {"shape": [5, -1]}, "shape must fit the input's 24 elements, not [5, -1]"),
        ("RESHAPE", {"shape": [12]}, "shape must fit the input's 24 elements, not [12]"),
        ("RESHAPE", {"shape": [-1, -1]}, "shape must hold positive sizes and at most one -1"),
        ("RESHAPE", {"shape": [0, -1]}, "shape must hold positive sizes and at most one -1"),
        ("RESHAPE", {"shape": [-4, -6]}, "shape must hold positive sizes and at most one -1"),
        ("SQUEEZE", {"axes": [4]}, "axes must be from -4 to 3, not 4"),
        ("SQUEEZE", {"axes": [2]}, "axes must name dimensions of size 1, not dimension 2, of size"),
        ("EXPAND_DIMS", {"axis": 5}, "axis must be from -5 to 4, not 5"),
        ("TRANSPOSE", {"perm": [0, 1, 2, -1]}, "perm must be an order of [0, 1, 2, 3], not [0, 1"),
        ("TRANSPOSE", {"perm": [1, 0]}, "perm must be an order of [0, 1, 2, 3], not [1, 0]"),
    ],
)
def test_refusals(op, params, message):
    assert refusal(op, X, **params).startswith(f"{op}: {message}")


def test_fill_refusals():
    message = "FILL: shape (x0) must hold sizes of at least 0, not [2, -1]"
    assert refusal("FILL", [2, -1], value=1) == message
    message = refusal("FILL", [2], scalar("BOOL", True))
    assert message.startswith("FILL: value must be of type FLOAT32, FLOAT16, INT32, int64")
    assert message.endswith("not BOOL")
    message = "FILL: output must be of type int32, not float32"
    assert refusal("FILL", [2], scalar("INT32", 1), outputs=[{"type": "float32"}]) == message


def test_a_move_keeps_its_scale():
    message = refusal("SQUEEZE", quantized(X, 0.5, 3), outputs=[{"scale": 1}])
    assert "must have scale 0.5 and zero point 3, not scale 1" in message


def test_feature_levels():
    assert feature_level("RESHAPE", X, shape=[-1]) == 1
    assert feature_level("RESHAPE", X.astype(int), shape=[-1]) == 6
    assert feature_level("SQUEEZE", X) == feature_level("TRANSPOSE", X) == 2
    assert feature_level("EXPAND_DIMS", X, axis=0) == 3
    assert feature_level("RANK", X) == feature_level("FILL", [1], value=0) == 4
