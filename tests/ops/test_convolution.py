import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ops.support import compute, feature_level, quantized, refusal

small = st.integers(1, 3)
pairs = st.fixed_dictionaries({"height": small, "width": small})
pads = st.fixed_dictionaries(dict.fromkeys(["top", "bottom", "left", "right"], st.integers(0, 4)))
IMAGE, FILTER, BIAS = np.ones((1, 4, 4, 2)), np.ones((3, 2, 2, 2)), np.ones(3)


def convolve_by_the_formula(image, filter, bias, padding, stride, dilation):
    sides = [(padding["top"], padding["bottom"]), (padding["left"], padding["right"])]
    padded = np.pad(image, [(0, 0), *sides, (0, 0)])
    rows, columns = (
        range(0, size - (taps - 1) * dilation[side], stride[side])
        for size, taps, side in zip(
            padded.shape[1:3], filter.shape[1:3], ("height", "width"), strict=True
        )
    )
    result = np.zeros((len(image), len(rows), len(columns), len(filter))) + bias
    for (i, top), (j, left) in itertools.product(enumerate(rows), enumerate(columns)):
        for di, dj in np.ndindex(filter.shape[1:3]):
            cell = padded[:, top + di * dilation["height"], left + dj * dilation["width"]]
            result[:, i, j] += cell @ filter[:, di, dj].T
    return result


@given(pairs, pads, pairs, pairs)
def test_conv_2d_follows_the_formula(size, padding, stride, dilation):
    rng = np.random.default_rng(0)
    image = rng.integers(-9, 9, (2, 7, 8, 3)).astype(float)
    filter = rng.integers(-9, 9, (4, size["height"], size["width"], 3)).astype(float)
    bias = np.arange(4.0)
    params = {"padding": padding, "stride": stride, "dilation": dilation}
    expected = convolve_by_the_formula(image, filter, bias, **params)
    np.testing.assert_array_equal(compute("CONV_2D", image, filter, bias, **params), expected)


def test_same_padding_puts_the_odd_cell_at_the_end():
    row, filter = np.reshape([1.0, 2, 3], (1, 1, 3, 1)), np.reshape([1.0, 10], (1, 1, 2, 1))
    assert compute("CONV_2D", row, filter, [0.0], padding="same").ravel().tolist() == [21, 32, 3]


def test_huge_padding_takes_no_memory():
    one = np.ones((1, 1, 1, 1))
    result = compute("CONV_2D", one, one, [2.0], padding=10**9, stride=10**9)
    assert result[0, :, :, 0].tolist() == [[2, 2, 2], [2, 3, 2], [2, 2, 2]]


LAYOUT_ADVICE = (
    "; the filter is [output channels, height, width, input channels], "
    "and an image is [batches, height, width, channels] unless `layout` is nchw"
)


@pytest.mark.parametrize(
    ("inputs", "params", "message"),
    [
        (
            (IMAGE[0], FILTER, BIAS),
            {},
            "input (x0) must have rank 4, not [4, 4, 2]" + LAYOUT_ADVICE,
        ),
        (
            (IMAGE, FILTER[..., :1], BIAS),
            {},
            "filter (x1) must have the input's depth, 2, not 1" + LAYOUT_ADVICE,
        ),
        ((IMAGE, FILTER, BIAS[:2]), {}, "bias (x2) must have shape [3], not [2]" + LAYOUT_ADVICE),
        ((IMAGE, FILTER, BIAS), {"stride": 0}, "stride width must be positive, not 0"),
        ((IMAGE, FILTER, BIAS), {"padding": -1}, "padding must be at least 0, not -1"),
        (
            (IMAGE, FILTER, BIAS),
            {"dilation": 4},
            "filter (x1) must span at most the padded input's height, 4, not 5",
        ),
    ],
)
def test_conv_2d_refuses(inputs, params, message):
    assert refusal("CONV_2D", *inputs, **params) == f"CONV_2D: {message}"


def test_a_wrong_bias_scale_is_refused():
    inputs = quantized(IMAGE, 0.5), quantized(FILTER, 0.5), quantized(BIAS, 0.5, type="int32")
    assert "bias (x2) must have scale 0.25" in refusal("CONV_2D", *inputs, outputs=[{"scale": 1}])


def test_conv_2d_feature_levels():
    assert feature_level("CONV_2D", IMAGE, FILTER, BIAS, dilation=1, layout="nhwc") == 1
    assert feature_level("CONV_2D", IMAGE, FILTER, BIAS, dilation=2) == 3
    inputs = quantized(IMAGE, 0.5), quantized(FILTER, 0.5), [1, 2, 3]
    assert feature_level("CONV_2D", *inputs, outputs=[{"scale": 0.5}]) == 1
    assert feature_level("CONV_2D", *inputs, outputs=[{"scale": 0.25}]) == 3


def integers(*shape):
    return np.random.default_rng(shape).integers(-9, 9, shape).astype(float)


@given(small, pads, pairs, pairs)
def test_depthwise_is_conv_2d_with_one_channel_in_each_filter(
    multiplier, padding, stride, dilation
):
    depth = 3 * multiplier
    image, filter, bias = integers(2, 7, 8, 3), integers(1, 3, 2, depth), integers(depth)
    full = filter.swapaxes(0, 3) * np.eye(3).repeat(multiplier, axis=0)[:, None, None]
    params = {"padding": padding, "stride": stride, "dilation": dilation}
    actual = compute("DEPTHWISE_CONV_2D", image, filter, bias, multiplier=multiplier, **params)
    np.testing.assert_array_equal(actual, convolve_by_the_formula(image, full, bias, **params))


@given(st.sampled_from([1, 2, 3, 6]), pads, pairs)
def test_grouped_is_conv_2d_on_each_group(groups, padding, stride):
    image, filter, bias = integers(2, 5, 4, 6), integers(12, 3, 2, 6 // groups), integers(12)
    parts = np.split(image, groups, axis=3), np.split(filter, groups), np.split(bias, groups)
    expected = [
        convolve_by_the_formula(*part, padding, stride, {"height": 1, "width": 1})
        for part in zip(*parts, strict=True)
    ]
    params = {"groups": groups, "padding": padding, "stride": stride}
    actual = compute("GROUPED_CONV_2D", image, filter, bias, **params)
    np.testing.assert_array_equal(actual, np.concatenate(expected, axis=3))


@given(st.sampled_from(["same", "valid"]), pairs, pairs)
def test_transpose_is_the_adjoint_of_conv_2d(padding, size, stride):
    x, filter = integers(2, 7, 8, 3), integers(4, size["height"], size["width"], 3)
    params = {"padding": padding, "stride": stride}
    forward = compute("CONV_2D", x, filter, np.zeros(4), **params)
    y = integers(*forward.shape)
    backward = compute(
        "TRANSPOSE_CONV_2D", y, filter.swapaxes(0, 3), np.zeros(3), output_shape=x.shape, **params
    )
    assert np.vdot(forward, y) == np.vdot(x, backward)


@given(pads, pairs)
def test_transpose_cuts_explicit_padding_from_the_output(padding, stride):
    inputs = integers(1, 8, 8, 2), FILTER, BIAS
    full = compute("TRANSPOSE_CONV_2D", *inputs, padding=0, stride=stride)
    rows = slice(padding["top"], full.shape[1] - padding["bottom"])
    columns = slice(padding["left"], full.shape[2] - padding["right"])
    cut = compute("TRANSPOSE_CONV_2D", *inputs, padding=padding, stride=stride)
    np.testing.assert_array_equal(cut, full[:, rows, columns])


@pytest.mark.parametrize(
    ("op", "filter", "params", "message"),
    [
        (
            "DEPTHWISE",
            (1, 2, 2, 3),
            {},
            "must have the input's depth times the multiplier, 2, not 3",
        ),
        ("DEPTHWISE", (3, 2, 2, 2), {}, "must have shape [1, 2, 2, 2], not [3, 2, 2, 2]"),
        ("DEPTHWISE", (1, 2, 2, 2), {"multiplier": 0}, "multiplier must be at least 1, not 0"),
        ("DEPTHWISE", (1, 2, 2, 2), {}, "bias (x2) must have shape [2], not [3]"),
        ("GROUPED", (3, 2, 2, 2), {"groups": 0}, "groups must be at least 1, not 0"),
        ("GROUPED", (3, 2, 2, 2), {"groups": 2}, "the filter's depth times the groups, 4, not 2"),
        ("GROUPED", (3, 2, 2, 1), {"groups": 2}, "must divide the number of filters, 3, not 2"),
        ("TRANSPOSE", (3, 2, 2, 1), {"padding": 0}, "must have the input's depth, 2, not 1"),
        ("TRANSPOSE", (3, 2, 2, 2), {"padding": 3}, "the unpadded output's height, 5, not 6"),
        ("TRANSPOSE", (3, 2, 2, 2), {"padding": "same"}, "needs output_shape"),
        ("TRANSPOSE", (3, 2, 2, 2), {"output_shape": [5, 5]}, "must have 4 elements, not [5, 5]"),
        ("TRANSPOSE", (3, 2, 2, 2), {"output_shape": [2, 5, 5, 3]}, "1 batches and a depth of 3"),
        ("TRANSPOSE", (3, 2, 2, 2), {"output_shape": [1, 5, 6, 3]}, "width, [4, 4], not [4, 5]"),
    ],
)
def test_the_other_convolutions_refuse(op, filter, params, message):
    assert message in refusal(f"{op}_CONV_2D", IMAGE, np.ones(filter), BIAS, **params)


def test_the_other_convolutions_feature_levels():
    depthwise = IMAGE, FILTER[:1], BIAS[:2]
    assert feature_level("DEPTHWISE_CONV_2D", *depthwise) == 1
    assert feature_level("DEPTHWISE_CONV_2D", *depthwise, dilation=2) == 3
    assert feature_level("GROUPED_CONV_2D", IMAGE, FILTER, BIAS) == 3
    assert feature_level("TRANSPOSE_CONV_2D", IMAGE, FILTER, BIAS, padding=0) == 3
