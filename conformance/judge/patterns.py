"""Finds what the wrong elements of one output have in common, where that can't be chance."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from conformance.model import Array

FEWEST_WRONG = 4
FEWEST_VALUES = 3
"""With fewer different expected values, any error is an offset, a factor and a constant."""
CHANCE = 1e-4
"""A pattern is named where random errors would show it no more often than this."""
WIDEST_LIMITS = 0.25
"""An error is well beyond its limits if their width is at most this share of it."""
NEARLY_ALL = 0.9
SLIGHT_SHARE = 2**-7
SLIGHT_STEPS = 2


class ValuePattern(StrEnum):
    """Names the ways in which the wrong values may relate to the right ones."""

    NAN = "NaN"
    TRANSPOSED = "transposed"
    MISPLACED = "the right values in the wrong places"
    ZEROS = "zeros"
    STUCK = "one value throughout"
    WRAPPED = "wrapped instead of saturated"
    UNCLAMPED = "not clamped"
    OFFSET = "a constant offset"
    FACTOR = "a constant factor"
    SLIGHT = "small errors, as from rounding"


class Part(StrEnum):
    """Names the parts of an output to which its errors may be confined."""

    LAST = "last"  # At most the last half of an axis.
    LATER = "later"  # All of an axis but its start.
    TAIL = "tail"  # At most the last half of all the elements.
    BORDER = "border"  # The rim of an axis and the next.


class Region(NamedTuple):
    """A Region holds every wrong element. What its axis means depends on the layout."""

    part: Part
    axis: int
    is_sure: bool
    """Says that this can't be chance. A small output may have nothing but border."""


def value_pattern(
    expected: Array,
    actual: Array,
    low: Array,
    high: Array,
    wrong: Array,
    *,
    quoted: int,
    is_sample: bool = False,
) -> str:
    """Returns the `ValuePattern` that best describes the elements marked `wrong`, or "".

    `quoted` is the flat position of the element that the message shows. The pattern is true of it.
    """
    with np.errstate(all="ignore"):
        return next(_value_patterns(expected, actual, low, high, wrong, quoted, is_sample), "")


def _value_patterns(
    expected: Array,
    actual: Array,
    low: Array,
    high: Array,
    wrong: Array,
    quoted: int,
    is_sample: bool,
) -> Iterator[str]:
    """Yields the patterns that fit, the most specific first."""
    wanted, got = expected[wrong].astype(np.float64), actual[wrong].astype(np.float64)
    if np.isnan(got).all():
        yield ValuePattern.NAN
    if expected.dtype.kind == "b":
        return
    errors = got - wanted
    if expected.dtype.kind != "f" and expected.itemsize <= 2:  # Quantized values count steps.
        is_slight = abs(errors).max() <= SLIGHT_STEPS
        looks_slight = np.ptp(expected.astype(np.int64)) > 8 * SLIGHT_STEPS
    else:
        largest = abs(expected[np.isfinite(expected)].astype(np.float64)).max(initial=0)
        is_slight = abs(errors).max() <= SLIGHT_SHARE * largest
        is_slight &= _is_near(got, wanted).mean() >= 0.5
        looks_slight = _is_near(np.float64(actual.flat[quoted]), np.float64(expected.flat[quoted]))
    if wanted.size >= FEWEST_WRONG:
        is_varied = np.unique(wanted[:4096]).size >= FEWEST_VALUES
        if is_varied and (got == got[0]).all():
            yield ValuePattern.STUCK if got[0] else ValuePattern.ZEROS
        if is_varied and not is_slight and not is_sample:
            yield from _rearrangement(actual, low, high)
        if not is_slight:
            yield from _clamping(expected, wanted, got)
        if is_varied:
            yield from _linear(got, low[wrong], high[wrong], actual.dtype, wrong.mean())
    if is_slight and looks_slight:
        yield ValuePattern.SLIGHT


def _is_near(got: Any, wanted: Any) -> Any:
    return abs(got - wanted) <= 4 * SLIGHT_SHARE * abs(wanted)


def _linear(
    got: Array, low: Array, high: Array, dtype: np.dtype[np.generic], wrong_share: float
) -> Iterator[str]:
    """Yields OFFSET or FACTOR if a single one brings every wrong element within its limits."""
    if not np.isfinite(got).all():
        return
    least_offsets, greatest_offsets = got - high, got - low
    if dtype.kind != "f":  # A saturated value shows only that the offset is at least so large.
        bottom, top = _integer_range(dtype)
        least_offsets[got == bottom], greatest_offsets[got == top] = -np.inf, np.inf
        is_inside = (got != bottom) & (got != top)
        got, low, high = got[is_inside], low[is_inside], high[is_inside]
    if got.size < FEWEST_WRONG:
        return
    width, error = high - low + (dtype.kind != "f"), abs(got - (low + high) / 2)
    agreement = float(np.median(width / error))  # How often two errors agree by chance.
    # With slight noise, only the largest errors pass the limits, so they look alike.
    if agreement > WIDEST_LIMITS and wrong_share < NEARLY_ALL:
        return
    if not _is_beyond_chance(min(agreement, 0.5), got.size - 1):
        return
    if _overlap(least_offsets, greatest_offsets):
        yield ValuePattern.OFFSET
    starts, ends = np.sort([low / got, high / got], axis=0)
    # No factor makes something of values that may all be zero.
    if dtype.kind == "f" and _overlap(starts, ends) and not starts.max() <= 0 <= ends.min():
        yield ValuePattern.FACTOR


def _overlap(starts: Array, ends: Array) -> bool:
    """Says whether some number lies in all of these ranges."""
    return bool(starts.max() <= ends.min())


def _integer_range(dtype: Any) -> tuple[int, int]:
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def _is_beyond_chance(chance: float, times: int) -> bool:
    return chance**times <= CHANCE


def _rearrangement(actual: Array, low: Array, high: Array) -> Iterator[str]:
    """Yields TRANSPOSED or MISPLACED if the output holds the right values in another order."""

    def fits(values: Array, low: Array, high: Array) -> bool:
        return bool(((values >= low) & (values <= high)).all())

    if not fits(*(np.sort(each, axis=None) for each in (actual, low, high))):
        return
    axes = range(actual.ndim)
    swaps = [[{a: b, b: a}.get(i, i) for i in axes] for a, b in combinations(axes[-4:], 2)]
    for order in swaps + [[0, 3, 1, 2], [0, 2, 3, 1]] * (actual.ndim == 4):
        if fits(actual.ravel(), low.transpose(order).ravel(), high.transpose(order).ravel()):
            yield ValuePattern.TRANSPOSED
    yield ValuePattern.MISPLACED


def _clamping(expected: Array, wanted: Array, got: Array) -> Iterator[str]:
    """Yields UNCLAMPED or WRAPPED if only the least and greatest expected values are wrong."""
    least, greatest = expected.min(), expected.max()
    if least == greatest:
        return
    is_beyond = ((wanted == least) & (got < least)) | ((wanted == greatest) & (got > greatest))
    is_extreme = (expected == least) | (expected == greatest)
    if is_beyond.all() and _is_beyond_chance(is_extreme.mean() / 2, wanted.size):
        yield ValuePattern.UNCLAMPED
    if expected.dtype.kind in "iu":
        ends = _integer_range(expected.dtype)
        is_telling = _is_beyond_chance(np.isin(expected, ends).mean(), wanted.size)
        crosses_over = abs(got - wanted).max() > (ends[1] - ends[0]) / 2
        if is_telling and crosses_over and np.isin(wanted, ends).all() and np.ptp(got):
            yield ValuePattern.WRAPPED


def regions(wrong: Array) -> tuple[Region, ...]:
    """Returns the regions that hold every element of a mask."""
    count = int(np.count_nonzero(wrong))
    shares = list(_enclosing(wrong))
    slabs = [s for part, _, s in shares if part in (Part.LAST, Part.LATER) and wrong.ndim > 1]

    def is_sure(part: Part, share: float) -> bool:
        if part is Part.TAIL and share > min(slabs, default=2) / 2:
            return False  # The second of two batches is a tail too, but that says less.
        # Elements go wrong together, so the errors must also fill a good part of their region.
        return _is_beyond_chance(share, count) and count >= share * wrong.size / 8

    return tuple(Region(part, axis, is_sure(part, share)) for part, axis, share in shares)


def _enclosing(wrong: Array) -> Iterator[tuple[Part, int, float]]:
    """Yields the part and axis of each region that holds the mask, and its share of the output."""
    if 2 * (start := int(wrong.argmax())) >= wrong.size:
        yield Part.TAIL, 0, 1 - start / wrong.size
    for axis, length in enumerate(wrong.shape):
        start = int(_projected(wrong, axis).argmax())
        if start and not axis:
            yield Part.LATER, axis, 1 - start / length
        if 2 * start >= length and axis:
            yield Part.LAST, axis, 1 - start / length
    for axis in (1, 2) if wrong.ndim == 4 else ():
        image = _projected(wrong, axis, axis + 1)
        height, width = image.shape
        down, across = (np.minimum(np.arange(n), np.arange(n)[::-1]) for n in image.shape)
        innermost = np.broadcast_to(across, image.shape).max(1, where=image, initial=-1)
        rim = 1 + int(np.minimum(down, innermost).max())
        if rim == 1 or min(height, width) > 2 * rim:
            inner = max(height - 2 * rim, 0) * max(width - 2 * rim, 0)
            yield Part.BORDER, axis, 1 - inner / image.size


def _projected(mask: Array, *axes: int) -> Array:
    """Collapses a mask to these axes, marking each place where it has any element."""
    return np.asarray(mask.any(axis=tuple(set(range(mask.ndim)) - set(axes))))
