"""Bounds the image coordinates that a driver computes with rounding, and the values found there."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from conformance.model import Array
from conformance.ops.framework.window import interpolate, reduce_spans
from conformance.ops.intervals.arithmetic import IntervalArithmetic
from conformance.ops.intervals.interval import Interval
from conformance.ops.intervals.precision import Precision

COORDINATE_UNITS = 6
"""This error covers a ratio, its product with an index, and an offset."""
BLEND_UNITS = 6
"""This error covers the weighted sum of two cells, in units of the greater."""


class Coordinates(NamedTuple):
    """Holds the least and the greatest value of each coordinate along one axis, in cells."""

    low: Array
    high: Array

    def with_rounding(self, precision: Precision, *steps: Any) -> Coordinates:
        """Adds rounding error, except where a coordinate and all its `steps` are exact."""
        is_exact = self.low == self.high
        for step in (self.low, *steps):
            is_exact = is_exact & np.equal(*precision.outward(np.asarray(step), np.asarray(step)))
        error = ~is_exact * COORDINATE_UNITS * precision.unit * (abs(self.high) + 0.5)
        return Coordinates(self.low - error, self.high + error)

    def cells(self, to_whole: Callable[[Array], Array], last: int) -> Coordinates:
        return Coordinates(*(to_whole(end).clip(0, last).astype(np.intp) for end in self))


def any_cell(image: Interval, starts: Array, stops: Array, axis: int) -> Interval:
    """Bounds the value of any one cell from each start to its stop."""
    low = reduce_spans(np.minimum, image.low, starts, stops, axis)
    return Interval(low, reduce_spans(np.maximum, image.high, starts, stops, axis), image.precision)


def along(values: Array, axis: int, image: Interval) -> Array:
    """Shapes one value for each cell of an axis, so that they broadcast over the image."""
    return values.reshape((-1,) + (1,) * (image.ndim - axis - 1))


def interpolated(image: Interval, places: Coordinates, axis: int) -> Interval:
    """Bounds linear interpolation, whose extremes lie at a range's ends or on a cell inside it."""
    last = image.shape[axis] - 1
    at_low, at_high = (
        image.each_end(partial(interpolate, positions=end, axis=axis)) for end in places
    )
    values = at_low.hull(at_high)
    below, above = places.cells(np.floor, last)
    if (crosses := above > below).any():
        passed = values.hull(any_cell(image, np.minimum(below + 1, last), above + 1, axis))
        values = image.lift(np.where(along(crosses, axis, image), passed, values))
    # A neighbor with a weight of zero still passes on its NaN.
    magnitude = reduce_spans(
        np.maximum, image.magnitude, below, (above + 2).clip(0, last + 1), axis
    )
    is_blend = along((places.low != below) | (places.high != below), axis, image)
    return values.widened(is_blend * magnitude * BLEND_UNITS * image.precision.unit)


def means(
    terms: Interval, add_up: Callable[[Array], Array], counts: Any, math: IntervalArithmetic
) -> Interval:
    """Bounds means whose terms are added in any order, and divided before or after that."""
    values = math.products(lambda a, b: add_up(a) * b, terms, math.lift(1 / counts))
    return values.unspecified(add_up(terms.magnitude) > math.precision.largest)
