import numpy as np
import pytest

from conformance.targets.simulated import arithmetic

ORDERS = arithmetic.sequential, arithmetic.backwards, arithmetic.pairwise, arithmetic.in_lanes


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 17, 2), (70, 301, 70)])
def test_every_order_multiplies_small_integers_exactly(order, shape):
    random = np.random.default_rng(0)
    left, right = (np.float32(random.integers(-4, 5, (2, *s))) for s in (shape[:2], shape[1:]))
    np.testing.assert_array_equal(arithmetic.matmul(left, right, order), left @ right)


@pytest.mark.parametrize(
    ("rounding", "expected"),
    [
        (arithmetic.ties_away, [-3, 3, 2]),
        (arithmetic.ties_up, [-2, 3, 2]),
        (arithmetic.ties_to_zero, [-2, 2, 2]),
        (arithmetic.rounded_twice, [-3, 3, 3]),
    ],
)
def test_roundings(rounding, expected):
    assert rounding(np.array([-2.5, 2.5, 2.3])).tolist() == expected


def test_the_approximated_exp_is_within_the_tolerance_of_cts():
    x = np.linspace(-80, 80, 100_001, dtype=np.float32)
    np.testing.assert_allclose(arithmetic.polynomial_exp(x), np.exp(np.float64(x)), rtol=5 * 2**-23)
