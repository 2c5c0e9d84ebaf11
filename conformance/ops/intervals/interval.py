"""Defines Interval, which acts as a numpy array, so that a kernel gives its own error bound.

Each step holds whatever a correct driver's step could give: the exact result for any inputs in
range, give or take that function's error, rounded either way. NaN stands for "unspecified". Errors
are counted in units: one unit is the relative error of one rounding to the nearest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from conformance.model import Array, Shape
from conformance.ops.intervals.precision import HALF, Precision

# These errors follow Vulkan's limits for a GPU, where it sets any. One ULP is two units.
DIVISION_UNITS = 5
ROOT_UNITS = 6
EXP_UNITS, EXP_UNITS_PER_ARGUMENT = 6, 4
LOG_UNITS = 6
SIN_UNITS = 8
ATAN_UNITS, HALF_ATAN_UNITS = 8192, 10
TANH_UNITS = 6
"""This is the error of tanh, erf and the sigmoid. It is absolute, as they use exp or tables."""
UNITS_PER_TERM = 2
"""Each addition in a sum may be truncated."""


class Interval(NDArrayOperatorsMixin):
    """An Interval holds the low and the high end of each element, in one precision."""

    def __init__(self, low: Array, high: Array, precision: Precision) -> None:
        self.low, self.high, self.precision = low, high, precision

    @property
    def is_point(self) -> bool:
        """Says that both ends are one array, as those of a certain input are. That saves work."""
        return self.low is self.high

    @property
    def magnitude(self) -> Array:
        return np.asarray(abs(self.low) if self.is_point else np.maximum(-self.low, self.high))

    @property
    def middle(self) -> Array:
        return self.low if self.is_point else np.asarray((self.low + self.high) / 2)

    @property
    def radius(self) -> Array:
        return np.asarray((self.high - self.low) / 2)

    def lift(self, other: Any) -> Interval:
        """Makes an Interval of a plain number, which a driver rounds to this precision too."""
        return other if isinstance(other, Interval) else self.step(other, other)

    def step(self, low: Any, high: Any, *, relative: Any = 0, absolute: Any = 0) -> Interval:
        """Returns one step's result: these ends, widened by errors in units, and rounded out."""
        if np.any(relative) or np.any(absolute):
            unit = self.precision.unit
            low = low - (abs(low) * relative + absolute) * unit
            high = high + (abs(high) * relative + absolute) * unit
        return Interval(*self.precision.outward(np.asarray(low), np.asarray(high)), self.precision)

    def widened(self, error: Any) -> Interval:
        return self.step(self.low - error, self.high + error)

    def hull(self, other: Any) -> Interval:
        """Returns the narrowest Interval that holds both."""
        other = self.lift(other)
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return Interval(low, high, self.precision)

    def unspecified(self, where: Array) -> Interval:
        return self.each_end(lambda end: np.where(where, np.nan, end))

    def each_end(self, function: Callable[[Array], Array]) -> Interval:
        """Applies a function that rounds nothing and never decreases, such as a transpose."""
        return Interval(function(self.low), function(self.high), self.precision)

    def summed(self, add_up: Callable[[Array], Array]) -> Interval:
        """Applies a function that only adds elements, with the error of any order of adding."""
        magnitude = add_up(self.magnitude)
        terms = add_up((self.magnitude != 0).astype(np.float64))
        error = UNITS_PER_TERM * np.maximum(terms - 1, 0) * self.precision.unit * magnitude
        if is_exact_sum(magnitude, self.head.grain, self.precision).any():
            error = np.where(is_exact_sum(magnitude, self.grain, self.precision), 0, error)
        total = self.each_end(add_up).widened(error)
        return total.unspecified(magnitude > self.precision.largest)

    @property
    def head(self) -> Interval:
        """Returns the first few elements, whose grain is at least that of all."""
        return self.each_end(lambda end: end.flat[:64])

    @property
    def grain(self) -> float:
        """Returns the greatest power of two up to 1 that divides all values, or 0 if uncertain."""
        if not np.array_equal(self.low, self.high):
            return 0.0
        fractions, exponents = np.frexp(self.low[self.low != 0])
        digits = (fractions * 2.0**53).astype(np.int64)
        return float(np.ldexp(digits & -digits, exponents - 53).min(initial=1))

    # The rest imitates an array.

    @property
    def shape(self) -> Shape:
        return self.low.shape

    @property
    def ndim(self) -> int:
        return self.low.ndim

    @property
    def size(self) -> int:
        return self.low.size

    @property
    def T(self) -> Interval:
        return self.each_end(np.transpose)

    def __len__(self) -> int:
        return len(self.low)

    def __getitem__(self, index: Any) -> Interval:
        return self.each_end(lambda end: end[index])

    def __getattr__(self, name: str) -> Callable[..., Interval]:
        if name not in MONOTONE_METHODS:
            raise AttributeError(name)
        return lambda *args, **keys: self.each_end(lambda end: getattr(end, name)(*args, **keys))

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("an Interval is no array; this operation needs its own `bound_results`")

    def __array_function__(
        self, function: Any, _types: object, args: Iterable[Any], keys: Mapping[str, Any]
    ) -> Any:
        if function not in MONOTONE_FUNCTIONS:
            return NotImplemented
        ends = (function(*_end(list(args), side), **keys) for side in ("low", "high"))
        return self.step(*ends)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keys: Any) -> Any:
        if method == "reduceat" and ufunc is np.add:
            return self.summed(lambda end: ufunc.reduceat(end, *inputs[1:], **keys))
        if method == "reduceat" and ufunc is np.maximum:
            return self.each_end(lambda end: ufunc.reduceat(end, *inputs[1:], **keys))
        if method != "__call__" or ufunc not in RULES:
            return NotImplemented
        if ufunc is np.power and np.isscalar(inputs[1]) and inputs[1] == 2:
            return abs(self) * abs(self)
        return RULES[ufunc](*map(self.lift, inputs))


def is_exact_sum(magnitude: Array, grain: float, precision: Precision) -> Array:
    """Says where sums are such small multiples of `grain` that no order of adding rounds."""
    return np.asarray((magnitude <= grain / precision.unit) & (grain >= precision.smallest_normal))


def _end(argument: Any, side: str) -> Any:
    """Returns an argument with each Interval in it replaced by its "low" or "high" end."""
    if isinstance(argument, list):
        return [_end(item, side) for item in argument]
    return getattr(argument, side) if isinstance(argument, Interval) else argument


def _corners(ufunc: np.ufunc, a: Interval, b: Interval) -> tuple[Array, Array]:
    values = [ufunc(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return reduce(np.minimum, values), reduce(np.maximum, values)


def _divide(a: Interval, b: Interval) -> Interval:
    quotient = a.step(*_corners(np.divide, a, b), relative=DIVISION_UNITS)
    return quotient.unspecified((b.low <= 0) & (b.high >= 0))


def _absolute(x: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(x.low, -x.high), 0), x.magnitude, x.precision)


def _exp(x: Interval) -> Interval:
    # Far enough down, a relative error would reach below zero.
    units = np.minimum(EXP_UNITS + EXP_UNITS_PER_ARGUMENT * x.magnitude, 1 / x.precision.unit)
    return x.step(np.exp(x.low), np.exp(x.high), relative=units)


def _power(base: Interval, exponent: Interval) -> Interval:
    """Bounds it as exp(exponent * log(base)). A negative base needs a certain, whole exponent."""
    size = abs(base)
    low, high = _corners(np.power, size, exponent)
    logarithms = np.where(size.low > 0, np.maximum(-np.log(size.low), np.log(size.high)), 0)
    units = exponent.magnitude * (LOG_UNITS + (LOG_UNITS + EXP_UNITS_PER_ARGUMENT) * logarithms)
    power = base.step(low, high, relative=EXP_UNITS + units)
    is_whole = (exponent.low == exponent.high) & (exponent.low % 1 == 0)
    is_odd = is_whole & (exponent.low % 2 == 1)
    low = np.where(is_odd & (base.low < 0), -power.high, power.low)
    high = np.where(is_odd & (base.high < 0), -power.low, power.high)
    return Interval(low, high, base.precision).unspecified((base.low < 0) & ~is_whole)


def _sinusoid(ufunc: np.ufunc, x: Interval) -> Interval:
    """Bounds it by its slope, at most 1. Reducing a large angle loses as much as rounding it."""
    low, high = ufunc(x.middle) - x.radius, ufunc(x.middle) + x.radius
    return x.step(low, high, absolute=SIN_UNITS + UNITS_PER_TERM * x.magnitude)


def _angle(y: Interval, x: Interval) -> Interval:
    """Bounds it by the corners of its box, unless that meets the jump along the negative x axis."""
    units = HALF_ATAN_UNITS if x.precision is HALF else ATAN_UNITS
    angle = x.step(*_corners(np.arctan2, y, x), relative=units)
    return angle.unspecified((x.low <= 0) & (y.low <= 0) & (y.high >= 0))


def _of_each_end(ufunc: np.ufunc, **error: float) -> Callable[..., Interval]:
    def rule(*xs: Interval) -> Interval:
        return xs[0].step(ufunc(*(x.low for x in xs)), ufunc(*(x.high for x in xs)), **error)

    return rule


RULES: dict[np.ufunc, Callable[..., Interval]] = {
    np.add: _of_each_end(np.add),
    np.subtract: lambda a, b: a.step(a.low - b.high, a.high - b.low),
    np.multiply: lambda a, b: a.step(*_corners(np.multiply, a, b)),
    np.divide: _divide,
    np.power: _power,
    np.negative: lambda x: Interval(-x.high, -x.low, x.precision),
    np.absolute: _absolute,
    np.maximum: _of_each_end(np.maximum),
    np.minimum: _of_each_end(np.minimum),
    np.floor: _of_each_end(np.floor),
    np.sqrt: _of_each_end(np.sqrt, relative=ROOT_UNITS),
    np.log: _of_each_end(np.log, relative=LOG_UNITS, absolute=LOG_UNITS),
    np.tanh: _of_each_end(np.tanh, absolute=TANH_UNITS),
    np.exp: _exp,
    np.sin: partial(_sinusoid, np.sin),
    np.cos: partial(_sinusoid, np.cos),
    np.arctan2: _angle,
}
MONOTONE_METHODS = {"reshape", "swapaxes", "transpose", "take", "repeat", "max", "min"}
MONOTONE_FUNCTIONS = {
    np.clip,
    np.concatenate,
    np.dstack,
    np.moveaxis,
    np.pad,
    np.reshape,
    np.stack,
    np.swapaxes,
    np.where,
    np.zeros_like,
}
