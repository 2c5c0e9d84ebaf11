import itertools
import math
import statistics

import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal

NUMBERS = np.random.default_rng(0).choice([-2, -0.5, 1, 1.5, 3], (2, 3, 4))


@pytest.mark.parametrize("axes", [[0], [-1], [2, 0], [1, -2, 1], [0, 1, 2]])
@pytest.mark.parametrize(
    ("op", "function", "x"),
    [
        ("MEAN", statistics.fmean, NUMBERS),
        ("REDUCE_SUM", sum, NUMBERS),
        ("REDUCE_PROD", math.prod, NUMBERS),
        ("REDUCE_MAX", max, NUMBERS),
        ("REDUCE_MIN", min, NUMBERS),
        ("REDUCE_ALL", all, NUMBERS > -1),
        ("REDUCE_ANY", any, NUMBERS > 2),
    ],
)
def test_against_grouping_by_index(op, function, x, axes):
    def group(index):
        return [0 if {axis, axis - 3} & set(axes) else i for axis, i in enumerate(index)]

    groups = itertools.groupby(sorted(np.ndindex(x.shape), key=group), group)
    expected = [function([x[index] for index in members]) for _, members in groups]
    np.testing.assert_allclose(compute(op, x, axes=axes).ravel(), expected, rtol=1e-7)


@pytest.mark.parametrize(
    ("axes", "keep_dims", "shape"),
    [([1], False, (2, 4)), ([1], True, (2, 1, 4)), ([0, 1, 2], False, (1,))],
)
@pytest.mark.parametrize("op", ["MEAN", "REDUCE_MAX"])
def test_shapes(op, axes, keep_dims, shape):
    assert compute(op, NUMBERS, axes=axes, keep_dims=keep_dims).shape == shape


def test_mean_keeps_dimensions_for_any_positive_number():
    ranks = [compute("MEAN", NUMBERS, axes=[0], keep_dims=flag).ndim for flag in (-1, 0, 7)]
    assert ranks == [2, 2, 3]


def test_quantized_mean_rounds_to_nearest():
    x = quantized([[1, 1, 2], [254, 255, 255]], 0.3, 100)
    assert compute("MEAN", x, axes=[1]).tolist() == [1, 255]


def test_a_zero_factor_outweighs_overflow():
    assert compute("REDUCE_PROD", [1e38] * 20 + [0], axes=[0]).tolist() == [0]


def test_refusals():
    assert refusal("MEAN", NUMBERS, axes=[0, 3]) == "MEAN: axes must be from -3 to 2, not 3"
    assert refusal("MEAN", NUMBERS, axes=[[0]]) == "MEAN: axes must have rank 1, not [1, 1]"
    assert refusal("REDUCE_MIN", quantized([1], 2), axes=[0], outputs=[{"scale": 1}]) == (
        "REDUCE_MIN: output (y0) must have scale 2 and zero point 0, not scale 1 and zero point 0"
    )


def test_feature_levels():
    assert feature_level("MEAN", quantized([1], 1), axes=[0], keep_dims=True) == 2
    assert feature_level("REDUCE_SUM", [1.0], axes=[0]) == 3
