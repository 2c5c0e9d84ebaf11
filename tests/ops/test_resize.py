import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ops.support import compute, feature_level, quantized, refusal

sides = st.integers(1, 13)
grids = st.sampled_from([{}, {"align_corners": True}, {"half_pixel_centers": True}])
IMAGE = np.random.default_rng(0).normal(size=(2, 6, 10, 2)).astype(np.float32)


def positions(old, new, align_corners=False, half_pixel_centers=False):
    step = Fraction(old - 1, max(new - 1, 1)) if align_corners else Fraction(old, new)
    offset = Fraction(half_pixel_centers, 2)
    return [(cell + offset) * step - offset for cell in range(new)]


@given(sides, sides, grids)
def test_bilinear_interpolates_along_each_axis(height, width, grid):
    def resized(line, new):
        return np.interp(np.array(positions(len(line), new, **grid), float), range(len(line)), line)

    expected = np.apply_along_axis(
        resized, 2, np.apply_along_axis(resized, 1, IMAGE, height), width
    )
    actual = compute("RESIZE_BILINEAR", IMAGE, size={"height": height, "width": width}, **grid)
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@given(sides, sides, grids)
def test_nearest_neighbor_picks_as_exact_fractions_do(height, width, grid):
    rows, columns = (
        [math.floor(at + Fraction(bool(grid), 2)) for at in positions(old, new, **grid)]
        for old, new in ((6, height), (10, width))
    )
    size = {"height": height, "width": width}
    actual = compute("RESIZE_NEAREST_NEIGHBOR", IMAGE, size=size, **grid)
    np.testing.assert_array_equal(actual, IMAGE[:, rows][:, :, columns])


def test_a_scale_multiplies_in_float32_and_rounds_down():
    assert compute("RESIZE_BILINEAR", IMAGE, scale=0.7).shape == (2, 4, 7, 2)


def test_an_infinite_cell_makes_no_nan():
    image = {"shape": [1, 1, 2, 1], "data": [1, "inf"]}
    result = compute("RESIZE_BILINEAR", image, size={"height": 1, "width": 4})
    assert result.ravel().tolist() == [1, np.inf, np.inf, np.inf]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({}, "needs size or scale"),
        ({"size": 2, "scale": 2}, "takes size, scale together"),
        ({"size": 0}, "size width must be positive, not 0"),
        ({"scale": 0.125}, "scale must give a height from 1 to 2147483647, not 0.75"),
        ({"scale": 1e38}, "scale must give a height from 1 to 2147483647, not 6e+38"),
        (
            {"size": 2, "align_corners": True, "half_pixel_centers": True},
            "align_corners must be false with half_pixel_centers, not true",
        ),
    ],
)
def test_refusals(params, message):
    assert message in refusal("RESIZE_BILINEAR", IMAGE, **params)


def test_feature_levels():
    assert feature_level("RESIZE_BILINEAR", IMAGE, size=2) == 1
    assert feature_level("RESIZE_BILINEAR", IMAGE, scale=2) == 3
    assert feature_level("RESIZE_BILINEAR", quantized([[[[1]]]], 1), size=2) == 3
    assert feature_level("RESIZE_BILINEAR", IMAGE, size=2, align_corners=True) == 4
    assert feature_level("RESIZE_NEAREST_NEIGHBOR", IMAGE, size=2) == 3
    assert feature_level("RESIZE_NEAREST_NEIGHBOR", IMAGE, size=2, half_pixel_centers=True) == 4
