"""Bounds what a sum of products loses when a driver quantizes its float activations to 8 bits.

LiteRT's kernels do that for dynamic-range weights, with a scale for each row of activations. They
use one of two grids: symmetric, or fitted to the row's range. A driver may also use a finer grid of
its own, or stay in floats.
"""

from collections.abc import Callable

import numpy as np

from conformance.model import Array
from conformance.ops.framework.arithmetic import asymmetric_step, symmetric_step
from conformance.ops.intervals.interval import Interval

NOISE_LIMIT = 6.5
"""By Hoeffding's inequality, independent errors add up to more once in 700 million sums."""
SCALING_UNITS = 8
"""This is the error of finding a row's step, and of dividing by it."""


def quantizing_error(
    add_products: Callable[[Array, Array], Array], x: Interval, weights: Array, row_length: int
) -> Array:
    """Returns how far each sum can move. `add_products` must only multiply and add.

    No activation moves by over half a step. In a long sum that worst case is too wide to show
    anything, so there the limit is the error on LiteRT's own grids, plus noise for any other grid.
    """
    rows = x.reshape(-1, row_length)

    def total(errors: Array, factors: Array) -> Array:
        return add_products(errors.reshape(x.shape), factors)

    most = np.minimum(symmetric_step(rows.magnitude) / 2, rows.magnitude)
    worst = total(most, abs(weights))
    noise = NOISE_LIMIT * np.sqrt(total(most**2, weights**2))
    if (worst <= noise).all():
        return worst
    on_grids = [
        abs(total(known, weights)) + total(doubt, abs(weights))
        for step in (symmetric_step, asymmetric_step)
        for known, doubt in [_rounding_errors(rows, step(rows.middle), most)]
    ]
    return np.asarray(np.minimum(worst, np.maximum(*on_grids) + noise))


def _rounding_errors(rows: Interval, step: Array, most: Array) -> tuple[Array, Array]:
    """Returns each value's error on a grid, and how far that may be off, as it is near a tie."""
    known = np.nan_to_num(np.rint(rows.middle / step) * step - rows.middle)
    # An uncertain extreme changes the step, which moves the grid in proportion to a value's size.
    drift = rows.radius + 2 * rows.radius.max(1, keepdims=True)
    drift += SCALING_UNITS * rows.precision.unit * rows.magnitude
    is_sure = abs(known) + drift < step / 2
    return known * is_sure, np.where(is_sure, np.minimum(drift, 2 * most), most)
