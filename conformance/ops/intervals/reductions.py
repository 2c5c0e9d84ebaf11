"""Bounds means, variances, products and softmaxes, for which drivers use different formulas."""

from functools import partial

import numpy as np

from conformance.model import Array, Shape
from conformance.ops.intervals.interval import (
    EXP_UNITS,
    EXP_UNITS_PER_ARGUMENT,
    UNITS_PER_TERM,
    Interval,
)

UNITS_PER_GAP = EXP_UNITS_PER_ARGUMENT + 2 * UNITS_PER_TERM
"""A softmax weight gains this error for each 1 below the maximum, as two more steps round."""


def mean(x: Interval, axes: Shape) -> Interval:
    """Bounds a mean, whether the sum is divided or each term is."""
    add_up = partial(np.sum, axis=axes, keepdims=True)
    total = x.summed(add_up)
    count = x.size // total.size
    hull: Interval = (total / count).hull((x * (1 / count)).summed(add_up))
    return hull


def variance(x: Interval, axes: Shape) -> Interval:
    """Bounds a variance, whether it comes from the deviations or as E[x^2] - E[x]^2."""
    middle = x.lift(x.middle)  # An input's own uncertainty cancels in that formula too.
    one_pass = mean(middle**2, axes) - mean(middle, axes) ** 2
    return mean((x - mean(x, axes)) ** 2, axes).widened(one_pass.radius)


def product(x: Interval, axes: Shape) -> Interval:
    """Bounds a product in any order, in which great factors may overflow and small ones vanish."""
    sizes, precision = abs(x), x.precision
    is_power_of_two = (x.low == x.high) & (np.frexp(sizes.high)[0] == 0.5)
    roundings = np.maximum((~is_power_of_two).sum(axes) - 1, 0)
    growth = (1 + UNITS_PER_TERM * precision.unit) ** roundings
    least, most = sizes.low.prod(axes) / growth, sizes.high.prod(axes) * growth
    peak = np.maximum(sizes.high, 1).prod(axes) * growth
    can_vanish = np.minimum(sizes.low, 1).prod(axes) / growth < precision.smallest_normal
    least = np.where(can_vanish, 0, least)
    most = np.where(can_vanish & (most > 0), most + precision.smallest_normal * peak, most)
    has_any_sign = ((x.low < 0) & (x.high > 0)).any(axes)
    is_negative = (x.low < 0).sum(axes) % 2 == 1
    low = np.where(has_any_sign | is_negative, -most, least)
    high = np.where(has_any_sign | ~is_negative, most, -least)
    return x.step(low, high).unspecified(~(peak <= precision.largest))


def log_shares(logits: Interval, axis: int) -> tuple[Array, Array, Array]:
    """Returns the two ends of a softmax's logarithm, and each weight's error in units.

    The ends include the denominator's error. A logit is in its own denominator too, so each end
    takes the opposite ends of the other logits only.
    """
    add_up = partial(np.sum, axis=axis, keepdims=True)
    unit, smallest = logits.precision.unit, logits.precision.smallest_normal
    top = logits.high.max(axis, keepdims=True)
    low, high = logits.low - top, logits.high - top
    units = EXP_UNITS - UNITS_PER_GAP * low
    least, most = np.exp(low), np.exp(high)
    errors = np.exp(high + units * unit) - most + np.minimum(most, smallest) * (least < smallest)
    # Adding a positive term never loses more than the term, so classes far behind cost nothing.
    per_term = UNITS_PER_TERM * unit
    rounding = np.minimum(per_term * add_up(most), most * (1 + per_term * most.shape[axis]))
    error = add_up(errors + rounding)
    most_others = add_up(most) - most + error
    least_others = np.maximum(add_up(least) - least - error, 0)
    return (
        low - np.logaddexp(low, np.log(most_others)),
        high - np.logaddexp(high, np.log(least_others)),
        units,
    )
