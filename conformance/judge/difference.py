"""Compares one output with what was expected, and keeps what a reader needs to see."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.judge.patterns import Region, ValuePattern, regions, value_pattern
from conformance.judge.tolerance import EXACT, Tolerance, sampling_tolerance
from conformance.model import Array, Shape, format_shape
from conformance.model.chunks import CHUNK, by_chunks, chunks, same_bits, sample_positions
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified

SHOWN_ELEMENTS = 48
"""A tensor this small is shown whole. Of a larger one, the worst elements are."""
LARGEST_WHOLE = 2**20

LimitsAt: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""Gives the least and the greatest right values at some flat positions, in float64."""


class Element(NamedTuple):
    """An Element is one value of an output, as reports show it.

    Its numbers are text, in the fewest digits that tell them apart, because JSON has no NaN.
    """

    index: Shape  # type: ignore[assignment]  # It hides the method of tuples.
    expected: str
    actual: str
    allowed: str
    wrong: bool


@dataclass(frozen=True)
class Difference:
    """A Difference says how one output is wrong. It has no `worst` if the shape is wrong.

    If even the worst element isn't wrong, `wrong` counts those that differ within their limits.
    """

    output: str
    expected_shape: Shape
    actual_shape: Shape
    wrong: int = 0
    worst: Element | None = None
    elements: tuple[Element, ...] = ()
    pattern: str = ""
    """Says how the wrong values relate to the right ones, such as "a constant offset"."""
    regions: tuple[Region, ...] = ()

    def __str__(self) -> str:
        if self.worst is None:
            shapes = map(format_shape, (self.expected_shape, self.actual_shape))
            return "{}: expected shape {}, got {}".format(self.output, *shapes)
        worst, total = self.worst, int(np.prod(self.expected_shape))
        return (
            f"{self.output}{list(worst.index) or ''}: expected {worst.expected}, got {worst.actual}"
            f" ({self.wrong:,} of {total:,} wrong)"
        )


def errors(expected: Array, actual: Array) -> Array:
    """Returns actual - expected in float64. It is 0 only where they are equal, even for int64."""
    if expected.dtype == actual.dtype == np.int64:
        (upper, lower), (its_upper, its_lower) = (np.divmod(e, 2**32) for e in (expected, actual))
        return np.asarray((its_upper - upper) * 2.0**32 + (its_lower - lower))
    return np.asarray(actual - expected.astype(np.float64))


def compare(
    output: str,
    expected: Array,
    actual: Array,
    tolerance: Tolerance,
    nondeterminism: Nondeterminism | None = None,
) -> Difference | None:
    """Returns how an output differs beyond a fixed tolerance, or None if it doesn't."""
    if expected.shape != actual.shape:
        is_transposed = sorted(expected.shape) == sorted(actual.shape)
        pattern = ValuePattern.TRANSPOSED if is_transposed else ""
        return Difference(output, expected.shape, actual.shape, pattern=pattern)
    if isinstance(nondeterminism, Samples):
        return _compare_frequencies(output, nondeterminism.probabilities, actual)
    if _is_same(expected, actual):
        return None
    is_free = False if nondeterminism is None else nondeterminism.where
    right = by_chunks(bool, partial(_is_within, tolerance), expected, actual, is_free)

    def limits_at(positions: Array) -> tuple[Array, Array]:
        wanted = expected.flat[positions].astype(np.float64)
        allowed = _allowance(tolerance, wanted)
        return wanted - allowed, wanted + allowed

    return described(output, expected, actual, right, limits_at)


def is_within_tolerance(expected: Array, actual: Array, tolerance: Tolerance) -> bool:
    """Says whether `compare` would find no difference, which is quicker than describing one."""
    return expected.shape == actual.shape and all(
        _is_within(tolerance, *pieces).all() for pieces in chunks(expected, actual, False)
    )


def _is_same(expected: Array, actual: Array) -> bool:
    return expected.dtype == actual.dtype and same_bits(expected, actual)


def _is_within(tolerance: Tolerance, expected: Array, actual: Array, is_free: Array) -> Array:
    with np.errstate(invalid="ignore"):
        right = abs(errors(expected, actual)) <= _allowance(tolerance, expected.astype(np.float64))
    if right.all():
        return np.asarray(right)
    return np.asarray(
        right | (actual == expected) | (np.isnan(actual) & np.isnan(expected)) | is_free
    )


def _allowance(tolerance: Tolerance, wanted: Array) -> Array:
    """Returns the error that is allowed. Nothing is near an infinity or a NaN."""
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(wanted), tolerance.atol + tolerance.rtol * abs(wanted), 0)


def described(
    output: str, expected: Array, actual: Array, right: Array, limits_at: LimitsAt
) -> Difference | None:
    """Describes the elements that `right` doesn't mark, or returns None if there are none."""
    if right.all():
        return None
    wrong = np.logical_not(right).reshape(expected.shape)
    worst_first = _worst(actual, wrong, limits_at)
    shown = np.arange(wrong.size) if wrong.size <= SHOWN_ELEMENTS else worst_first
    elements = {
        position: Element(
            index=tuple(map(int, np.unravel_index(position, expected.shape))),
            expected=str(expected.flat[position]),
            actual=str(actual.flat[position]),
            allowed=allowed_error(float(expected.flat[position]), float(low), float(high)),
            wrong=bool(wrong.flat[position]),
        )
        for position, low, high in zip(shown, *limits_at(shown), strict=True)
    }
    return Difference(
        output,
        expected.shape,
        actual.shape,
        int(np.count_nonzero(wrong)),
        elements[worst_first[0]],
        tuple(elements.values()),
        _pattern(expected, actual, wrong, limits_at, worst_first),
        regions(wrong),
    )


def _worst(actual: Array, wrong: Array, limits_at: LimitsAt) -> Array:
    """Returns the positions of the wrong elements that lie farthest outside, the worst first."""
    worst, marks = np.empty(0, np.intp), wrong.ravel()
    for start in range(0, wrong.size, CHUNK):
        positions = np.append(worst, start + np.flatnonzero(marks[start : start + CHUNK]))
        values, (low, high) = actual.flat[positions], limits_at(positions)
        with np.errstate(invalid="ignore"):
            excess = np.nan_to_num(np.maximum(low - values, values - high), nan=np.inf)
        if excess.size > SHOWN_ELEMENTS:  # Sorting them all would take longest.
            is_near_top = excess >= np.partition(excess, -SHOWN_ELEMENTS)[-SHOWN_ELEMENTS]
            positions, excess = positions[is_near_top], excess[is_near_top]
        worst = positions[np.argsort(-excess, kind="stable")[:SHOWN_ELEMENTS]]
    return worst


def _pattern(
    expected: Array, actual: Array, wrong: Array, limits_at: LimitsAt, worst: Array
) -> str:
    """Finds the values' pattern. In a large tensor, it looks at a sample and the worst elements."""
    if wrong.size <= LARGEST_WHOLE:
        limits = (each.reshape(wrong.shape) for each in limits_at(np.arange(wrong.size)))
        return value_pattern(*np.atleast_1d(expected, actual, *limits, wrong), quoted=worst[0])
    positions = np.append(worst, sample_positions(wrong.size, 4 * wrong.size // LARGEST_WHOLE))
    values = expected.flat[positions], actual.flat[positions], *limits_at(positions)
    return value_pattern(*values, wrong.flat[positions], quoted=0, is_sample=True)


def within_limits(difference: Difference, expected: Array, limits_at: LimitsAt) -> Difference:
    """Restates a difference whose elements are all within these limits, so that none is wrong."""

    def restated(element: Element) -> Element:
        position = np.array([np.ravel_multi_index(element.index or (0,), expected.shape or (1,))])
        ends = (float(each[0]) for each in (expected.flat[position], *limits_at(position)))
        return element._replace(allowed=allowed_error(*ends), wrong=False)

    worst = difference.worst and restated(difference.worst)
    return replace(difference, worst=worst, elements=tuple(map(restated, difference.elements)))


def allowed_error(expected: float, low: float, high: float) -> str:
    """Writes the limits as distances from the expected value, which need fewer digits."""
    if not np.isfinite(high - low):
        return "any"
    distances = expected - low, high - expected
    below, above = (f"{d:.0f}" if d % 1 == 0 and d < 1e6 else f"{d:.2g}" for d in distances)
    return f"±{above}" if below == above else f"-{below} to +{above}"


def _compare_frequencies(output: str, probabilities: Array, samples: Array) -> Difference | None:
    """Compares how often each class was drawn. A last column counts samples of no class at all."""
    (rows, classes), count = probabilities.shape, samples.shape[1]
    columns = np.where((samples >= 0) & (samples < classes), samples, classes)
    cells = columns + np.arange(rows)[:, np.newaxis] * (classes + 1)
    frequencies = np.bincount(cells.ravel(), minlength=rows * (classes + 1)) / count
    expected = np.pad(probabilities, [(0, 0), (0, 1)])
    name, actual = f"class frequencies of {output}", frequencies.reshape(expected.shape)
    if actual[:, -1].any():
        return compare(name, expected, actual, EXACT, Unspecified(np.arange(classes + 1) < classes))
    return compare(name, expected, actual, sampling_tolerance(count))
