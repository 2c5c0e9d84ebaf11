import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal, unspecified

X = np.random.default_rng(0).integers(-12, 12, (2, 3, 4, 11)) / 4
LRN = "LOCAL_RESPONSE_NORMALIZATION"


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=2e-7, atol=1e-12)


@pytest.mark.parametrize("axis", range(-4, 4))
def test_along_each_axis(axis):
    logarithms = 1.5 * X - np.logaddexp.reduce(1.5 * X, axis, keepdims=True)
    assert_close(compute("LOG_SOFTMAX", X, beta=1.5, axis=axis), logarithms)
    assert_close(compute("SOFTMAX", X, beta=1.5, axis=axis), np.exp(logarithms))
    x = X + 0.125
    lengths = np.linalg.norm(x, axis=axis, keepdims=True)
    assert_close(compute("L2_NORMALIZATION", x, axis=axis), x / lengths)


def test_large_logits_do_not_overflow():
    assert compute("SOFTMAX", [3e38, -3e38, 3e38]).tolist() == [0.5, 0, 0.5]
    assert compute("LOG_SOFTMAX", [5000.0, 0]).tolist() == [0, -5000]


def test_quantized_results_of_one_saturate():
    assert compute("SOFTMAX", quantized([[255, 0], [7, 7]], 1)).tolist() == [[255, 0], [128, 128]]
    rows = quantized([[13, 10], [7, 10], [10, 10]], 0.3, 10)
    assert compute("L2_NORMALIZATION", rows).tolist() == [[255, 128], [0, 128], [128, 128]]


@pytest.mark.parametrize("axis", [1, 3])
@pytest.mark.parametrize("radius", [*range(8), 10, 2**31 - 1])
def test_local_response_against_a_loop(radius, axis):
    def normalized(row):
        windows = (row[max(i - radius, 0) : i + radius + 1] for i in range(len(row)))
        return row / [(2 + 0.25 * window @ window) ** 0.75 for window in windows]

    actual = compute(LRN, X, radius=radius, bias=2, alpha=0.25, beta=0.75, axis=axis)
    assert_close(actual, np.apply_along_axis(normalized, axis, X))


def test_a_large_element_does_not_disturb_distant_windows():
    assert compute(LRN, [1e30, 0, 0, 2, 2], radius=1, beta=0.5)[3:].tolist() == (
        np.float32([2 / 3, 2 / 3]).tolist()
    )


def test_instance_normalization_sets_each_channels_mean_and_deviation():
    result = compute("INSTANCE_NORMALIZATION", X + 1000, gamma=3, beta=-2, epsilon=0)
    np.testing.assert_allclose(result.mean((1, 2)), -2, rtol=1e-6)
    np.testing.assert_allclose(result.std((1, 2)), 3, rtol=1e-6)


def test_results_with_no_real_value_are_unspecified():
    assert unspecified(LRN, [1.0, 2, 3], radius=0, bias=-4) == [True, True, False]
    assert unspecified("INSTANCE_NORMALIZATION", [[[[1.0]]]], epsilon=0) == [[[[True]]]]


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("SOFTMAX", {"beta": 0}, "beta must be positive, not 0.0"),
        ("SOFTMAX", {"axis": 4}, "axis must be from -4 to 3, not 4"),
        ("LOG_SOFTMAX", {"beta": -1}, "beta must be positive, not -1.0"),
        (LRN, {"radius": -1}, "radius must be at least 0, not -1"),
        (LRN, {"bias": 0}, "bias must be positive or negative, not 0"),
        ("INSTANCE_NORMALIZATION", {"epsilon": -1}, "epsilon must be at least 0, not -1.0"),
    ],
)
def test_refusals(op, params, message):
    assert refusal(op, X, **params) == f"{op}: {message}"


def test_an_infinite_parameter_is_refused():
    roles = {"input": X, "beta": {"type": "FLOAT32", "data": "inf"}}
    assert refusal("SOFTMAX", roles=roles) == "SOFTMAX: beta must be finite, not inf"


def test_feature_levels():
    for op in ("SOFTMAX", "L2_NORMALIZATION", LRN):
        assert feature_level(op, X) == 1
        assert feature_level(op, X[0]) == feature_level(op, X, axis=1) == 3
    assert feature_level("SOFTMAX", X[0, 0]) == 1
    assert feature_level("L2_NORMALIZATION", X[0, 0]) == 3
    assert feature_level("L2_NORMALIZATION", quantized([[[[1]]]], 1)) == 3
    assert feature_level("L2_NORMALIZATION", 0 * X) == 4
