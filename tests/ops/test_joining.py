import numpy as np
import pytest

from tests.ops.support import case_of, compute, feature_level, quantized, refusal

X = np.arange(48.0).reshape(2, 4, 6)


@pytest.mark.parametrize("axis", range(3))
def test_concatenation_undoes_split(axis):
    parts = compute("SPLIT", X, axis=axis - 3, splits=2)
    np.testing.assert_array_equal(parts[0], X.take(range(X.shape[axis] // 2), axis))
    np.testing.assert_array_equal(compute("CONCATENATION", *parts, axis=axis), X)


def test_concatenation_converts_to_the_output_scale_and_saturates():
    parts = quantized([0, 100, 103, 255], 2, 100), quantized([7, 9], 0.25, 0)
    result = compute("CONCATENATION", *parts, outputs=[{"scale": 1, "zero_point": 10}])
    assert result.tolist() == [0, 10, 16, 255, 12, 12]


@pytest.mark.parametrize(("scale", "is_exact", "level"), [(0.5, True, 1), (1, False, 3)])
def test_concatenation_is_a_copy_only_at_one_scale(scale, is_exact, level):
    case = case_of(
        "CONCATENATION", quantized(X, 0.5), quantized(X, scale), outputs=[{"scale": 0.5}]
    )
    assert (case.is_exact, case.feature_level) == (is_exact, level)


@pytest.mark.parametrize("axis", range(4))
def test_the_new_axis_of_pack_picks_the_input(axis):
    packed = compute("PACK", X, -X, X + 1, axis=axis)
    for index, part in enumerate([X, -X, X + 1]):
        np.testing.assert_array_equal(packed.take(index, axis), part)


def test_tile_wraps_every_index():
    tiled = compute("TILE", X, multiples=[3, 1, 2])
    assert tiled.shape == (6, 4, 12)
    assert all(tiled[i, j, k] == X[i % 2, j, k % 6] for i, j, k in np.ndindex(tiled.shape))


def test_tiling_no_times_is_empty():
    assert compute("TILE", X, multiples=[1, 0, 2]).shape == (2, 0, 12)


@pytest.mark.parametrize(
    ("op", "inputs", "params", "message"),
    [
        (
            "CONCATENATION",
            (X, X[:, :3]),
            {},
            "inputs must be shaped like x0 [2, 4, 6] except in dimension 0, not x1 [2, 3, 6]",
        ),
        (
            "CONCATENATION",
            (X, X[..., 0]),
            {"axis": 2},
            "inputs must be shaped like x0 [2, 4, 6] except in dimension 2, not x1 [2, 4]",
        ),
        ("CONCATENATION", (X, X), {"axis": -1}, "axis must be from 0 to 2, not -1"),
        ("PACK", (X, X[0]), {}, "inputs must be shaped like x0 [2, 4, 6], not x1 [4, 6]"),
        ("PACK", (X, X), {"axis": 4}, "axis must be from -4 to 3, not 4"),
        (
            "PACK",
            (quantized(X, 1), quantized(X, 2)),
            {},
            "inputs must have scale 1 and zero point 0, not scale 2 and zero point 0",
        ),
        ("SPLIT", (X,), {"splits": 0}, "splits must be at least 1, not 0"),
        ("SPLIT", (X,), {"splits": 3}, "splits must divide the axis's size, 2, not 3"),
        (
            "SPLIT",
            (X,),
            {"splits": 2, "outputs": [{}]},
            "splits must be the number of outputs, 1, not 2",
        ),
        ("TILE", (X,), {"multiples": [1] * 4}, "multiples must have shape [3], not [4]"),
        ("TILE", (X,), {"multiples": [1, -1, 1]}, "multiples must be at least 0, not [1, -1, 1]"),
    ],
)
def test_refusals(op, inputs, params, message):
    assert refusal(op, *inputs, **params) == f"{op}: {message}"


def test_feature_levels():
    assert feature_level("CONCATENATION", X, X) == 1
    assert feature_level("SPLIT", X, splits=2) == feature_level("TILE", X, [1, 1, 1]) == 3
    assert feature_level("PACK", X, X) == 6
