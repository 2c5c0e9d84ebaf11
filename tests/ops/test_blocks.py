import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal

IMAGE = np.arange(144.0).reshape(2, 6, 6, 2)


@pytest.mark.parametrize("block", [1, 2, 3])
def test_space_to_depth_and_back(block):
    image = IMAGE.reshape(1, 6, 12, 2)
    cells = [image[:, row::block, column::block] for row, column in np.ndindex(block, block)]
    deep = np.concatenate(cells, axis=3)
    np.testing.assert_array_equal(compute("SPACE_TO_DEPTH", image, block_size=block), deep)
    np.testing.assert_array_equal(compute("DEPTH_TO_SPACE", deep, block_size=block), image)


@pytest.mark.parametrize("block", [(1, 1), (2, 3), (6, 2)])
def test_space_to_batch_and_back(block):
    cells = [IMAGE[:, row :: block[0], column :: block[1]] for row, column in np.ndindex(block)]
    batches = np.concatenate(cells)
    np.testing.assert_array_equal(compute("SPACE_TO_BATCH_ND", IMAGE, block_shape=block), batches)
    np.testing.assert_array_equal(compute("BATCH_TO_SPACE_ND", batches, block_shape=block), IMAGE)


def test_space_to_batch_pads_with_the_zero_point():
    cell = quantized([[[[5]]]], 0.5, 9)
    result = compute("SPACE_TO_BATCH_ND", cell, block_shape=[2, 2], paddings=[[1, 0], [0, 1]])
    assert result.ravel().tolist() == [9, 9, 5, 9]


@pytest.mark.parametrize("groups", [1, 2, 3, 6])
def test_channel_shuffle_follows_the_formula(groups):
    result, size = compute("CHANNEL_SHUFFLE", IMAGE, groups=groups, axis=1), 6 // groups
    for g, k in np.ndindex(groups, size):
        np.testing.assert_array_equal(result[:, k * groups + g], IMAGE[:, g * size + k])


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("DEPTH_TO_SPACE", {"block_size": 0}, "block_size must be at least 1, not 0"),
        ("DEPTH_TO_SPACE", {"block_size": 2}, "block_size squared must divide the depth, 2, not 4"),
        ("SPACE_TO_DEPTH", {"block_size": 4}, "block_size must divide the height, 6, not 4"),
        (
            "SPACE_TO_DEPTH",
            {"block_size": 3, "layout": "nchw"},
            "block_size must divide the width, 2, not 3",
        ),
        ("BATCH_TO_SPACE_ND", {"block_shape": [2]}, "block_shape must have shape [2], not [1]"),
        (
            "BATCH_TO_SPACE_ND",
            {"block_shape": [-1, -2]},
            "block_shape must be at least 1, not [-1, -2]",
        ),
        (
            "BATCH_TO_SPACE_ND",
            {"block_shape": [2, 2]},
            "block_shape must have a product that divides the batches, 2, not 4",
        ),
        (
            "SPACE_TO_BATCH_ND",
            {"block_shape": [2, 2], "paddings": [[0, 0], [0, 1]]},
            "block_shape must divide the padded width, 7, not 2",
        ),
        (
            "SPACE_TO_BATCH_ND",
            {"block_shape": [2, 2], "paddings": [[0, 0], [-1, 1]]},
            "paddings must be at least 0, not [[0, 0], [-1, 1]]",
        ),
        ("CHANNEL_SHUFFLE", {"groups": 3}, "groups must divide the axis's size, 2, not 3"),
    ],
)
def test_refusals(op, params, message):
    assert refusal(op, IMAGE, **params) == f"{op}: {message}"


def test_feature_levels():
    assert feature_level("SPACE_TO_DEPTH", IMAGE, block_size=2) == 1
    assert feature_level("DEPTH_TO_SPACE", IMAGE, block_size=1, layout="nchw") == 3
    assert feature_level("BATCH_TO_SPACE_ND", IMAGE, [1, 2]) == 2
    assert feature_level("SPACE_TO_BATCH_ND", quantized(IMAGE, 1, 0), [1, 2]) == 2
    assert feature_level("SPACE_TO_BATCH_ND", quantized(IMAGE, 1, 9), [1, 2]) == 3
    assert feature_level("CHANNEL_SHUFFLE", IMAGE, groups=2) == 3
