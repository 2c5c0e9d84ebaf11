"""Compares one output with what was expected, and keeps what a reader needs to see."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from conformance.judge.patterns import Region, ValuePattern, regions, value_pattern
from conformance.judge.tolerance import EXACT, Tolerance, sampling_tolerance
from conformance.model import Array, Shape, format_shape
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified

SHOWN_ELEMENTS = 48
"""A tensor this small is shown whole. Of a larger one, the worst elements are."""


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
    wanted = expected.astype(np.float64)
    # Nothing is near an infinity or a NaN: only the same one is right.
    with np.errstate(invalid="ignore"):
        allowed = np.where(np.isfinite(wanted), tolerance.atol + tolerance.rtol * abs(wanted), 0)
        right = (abs(errors(expected, actual)) <= allowed) | (actual == expected)
    right |= np.isnan(actual) & np.isnan(wanted)
    if nondeterminism is not None:
        right |= nondeterminism.where
    return compare_with_limits(
        output, expected, actual, wanted - allowed, wanted + allowed, right=right
    )


def compare_with_limits(
    output: str,
    expected: Array,
    actual: Array,
    low: Array,
    high: Array,
    *,
    right: Array | None = None,
) -> Difference | None:
    """Returns how an output passes its elements' limits, or None if it doesn't.

    A NaN limit allows anything. If `right` is given, it decides which elements are right.
    """
    if right is None:
        right = ((actual >= low) & (actual <= high)) | np.isnan(low) | np.isnan(high)
    if right.all():
        return None
    with np.errstate(invalid="ignore"):
        excess = np.maximum(low - actual, actual - high).ravel()
    is_right = np.ravel(right)

    def element(position: int) -> Element:
        return Element(
            index=tuple(map(int, np.unravel_index(position, expected.shape))),
            expected=str(expected.flat[position]),
            actual=str(actual.flat[position]),
            allowed=allowed_error(*(float(each.flat[position]) for each in (expected, low, high))),
            wrong=not is_right[position],
        )

    wrong = np.flatnonzero(~is_right)
    worst_first = wrong[np.argsort(-np.nan_to_num(excess[wrong], nan=np.inf), kind="stable")]
    shown = range(right.size) if right.size <= SHOWN_ELEMENTS else worst_first[:SHOWN_ELEMENTS]
    elements = tuple(map(element, shown))
    mask = ~is_right.reshape(expected.shape)
    return Difference(
        output,
        expected.shape,
        actual.shape,
        wrong.size,
        element(worst_first[0]),
        elements,
        value_pattern(*np.atleast_1d(expected, actual, low, high, mask), quoted=worst_first[0]),
        regions(mask),
    )


def within_limits(difference: Difference, expected: Array, low: Array, high: Array) -> Difference:
    """Restates a difference whose elements are all within these limits, so that none is wrong."""

    def restated(element: Element) -> Element:
        ends = (float(each[element.index]) for each in (expected, low, high))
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
