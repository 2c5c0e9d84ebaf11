import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal

WITH_TIES = np.random.default_rng(0).integers(-3, 4, (3, 4, 20))


@pytest.mark.parametrize("axis", range(-3, 3))
@pytest.mark.parametrize(("op", "extreme"), [("ARGMAX", max), ("ARGMIN", min)])
def test_the_first_extreme_is_found(op, extreme, axis):
    expected = np.apply_along_axis(lambda row: list(row).index(extreme(row)), axis, WITH_TIES)
    assert compute(op, WITH_TIES, axis=axis).tolist() == expected.tolist()


def test_a_vector_gives_a_shape_of_one():
    assert compute("ARGMAX", [1.0, 5, 2], axis=0).tolist() == [1]


@pytest.mark.parametrize("k", [1, 7, 20])
def test_top_k_puts_the_larger_index_first(k):
    values, indices = compute("TOPK_V2", WITH_TIES, k=k)
    for row in np.ndindex(3, 4):
        expected = sorted(zip(WITH_TIES[row], range(20), strict=True), reverse=True)[:k]
        assert list(zip(values[row], indices[row], strict=True)) == expected


def test_top_k_of_the_least_stored_values():
    assert compute("TOPK_V2", [-(2**31), 0], k=2)[0].tolist() == [0, -(2**31)]
    assert compute("TOPK_V2", quantized([0, 200, 1], 0.5, 9), k=2)[0].tolist() == [200, 1]


def test_refusals():
    assert refusal("ARGMIN", [1], axis=-2) == "ARGMIN: axis must be from -1 to 0, not -2"
    assert refusal("TOPK_V2", [1], k=0) == "TOPK_V2: k must be at least 1, not 0"
    assert refusal("TOPK_V2", [1, 2], k=3) == (
        "TOPK_V2: k must be at most the input's last dimension, 2, not 3"
    )


def test_feature_levels():
    assert feature_level("ARGMAX", [1], axis=0) == 3
    assert feature_level("TOPK_V2", quantized([1], 1, type="quant8_asymm_signed")) == 4
