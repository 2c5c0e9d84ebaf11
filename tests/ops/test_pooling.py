import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ops.support import compute, quantized, refusal

small = st.integers(1, 4)
pairs = st.fixed_dictionaries({"height": small, "width": small})
IMAGE = np.random.default_rng(0).normal(size=(2, 5, 7, 3)).astype(np.float32)
POOLS = {
    "MAX_POOL_2D": np.max,
    "AVERAGE_POOL_2D": np.mean,
    "L2_POOL_2D": lambda cells, axis: np.sqrt(np.mean(cells**2, axis)),
}


def same_windows(size, filter, stride):
    steps = -(-size // stride)
    before = max(0, (steps - 1) * stride + filter - size) // 2
    return [slice(max(0, i * stride - before), i * stride - before + filter) for i in range(steps)]


@pytest.mark.parametrize("op", POOLS)
@given(filter=pairs, stride=pairs)
def test_a_pool_combines_the_cells_of_each_window(op, filter, stride):
    rows = same_windows(5, filter["height"], stride["height"])
    columns = same_windows(7, filter["width"], stride["width"])
    expected = [[POOLS[op](IMAGE[:, r, c], axis=(1, 2)) for c in columns] for r in rows]
    actual = compute(op, IMAGE, padding="same", filter=filter, stride=stride)
    np.testing.assert_allclose(actual, np.transpose(expected, (2, 0, 1, 3)), atol=1e-6)


def test_a_huge_filter_takes_no_memory():
    result = compute("MAX_POOL_2D", IMAGE, padding="same", filter=10**9, stride=10)
    np.testing.assert_array_equal(result, IMAGE.max(axis=(1, 2), keepdims=True))


def test_a_window_of_nothing_but_padding_is_refused():
    message = refusal("AVERAGE_POOL_2D", IMAGE, padding=2, filter=2)
    assert message == "AVERAGE_POOL_2D: padding must be less than the filter's 2, not 2"


def test_a_quantized_pool_keeps_its_scale():
    image = quantized(np.ones((1, 2, 2, 1)), 0.5)
    message = refusal("MAX_POOL_2D", image, filter=2, outputs=[{"scale": 0.25}])
    assert "must have scale 0.5 and zero point 0, not scale 0.25" in message


def test_l2_pool_takes_only_floats():
    message = refusal("L2_POOL_2D", quantized(np.ones((1, 2, 2, 1)), 0.5), filter=2)
    assert message == "L2_POOL_2D: input must be of type float32 or float16, not quant8_asymm"
