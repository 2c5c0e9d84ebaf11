"""Judges a driver's outputs against the error bounds of the reference's. This is the default.

A value outside its bounds is a mismatch, and a failed statistic is imprecise. Outputs pass only if
their bounds are tight enough to have caught a wrong answer; otherwise they are inconclusive.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from conformance.judge import statistics
from conformance.judge.difference import Difference, compare, described, within_limits
from conformance.judge.ties import in_expected_order, right_picks
from conformance.judge.tolerance import EXACT, Tolerance
from conformance.judge.verdict import Verdict
from conformance.model import Array, Operand
from conformance.model.chunks import CHUNK, by_chunks, chunks, same_bits
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.precision import HALF

SCALED_ANSWER = 0.75
"""Bounds that accept this multiple of the right value are too wide to show anything."""
FAR_SHARE, FEWEST_FAR = 0.1, 8
"""An output doesn't pass if at least this share and this number of values are over 25% off."""
MOST_QUOTED_VALUES = 8
NOTHING_TO_COMPARE = "it ran, but every value is ignored or unspecified"
TIGHTEN = "To get a verdict, use shorter sums, fewer operations, small integers as data, or float32"
ALLOWS_ANYTHING = f"the bounds are too wide to tell: they allow any result. {TIGHTEN}"


class Limits(NamedTuple):
    """Limits are an output's bounds in its own type, and the tolerance that may widen them."""

    low: Array
    high: Array
    floor: Tolerance | None

    def around(self, values: Array) -> tuple[Array, Array]:
        """Returns each element's least and greatest right value in float64, NaN if unspecified."""
        low, high = self.low.astype(np.float64), self.high.astype(np.float64)
        if self.floor:
            values = values.astype(np.float64)
            with np.errstate(all="ignore"):
                floor = self.floor.atol + self.floor.rtol * abs(values)
                low, high = np.minimum(low, values - floor), np.maximum(high, values + floor)
        return low, high


class ExpectedOutput(NamedTuple):
    """An ExpectedOutput holds what the reference knows of one output."""

    operand: Operand
    values: Array
    bounds: Bounds
    cts: Tolerance
    nondeterminism: Nondeterminism | None

    @property
    def holds_reals(self) -> bool:
        """Says that it holds no indices or counts, which are exact whatever they come from."""
        return self.operand.type.is_float or self.operand.type.is_quantized

    @property
    def compact_limits(self) -> Limits:
        """Wherever arithmetic rounds, the limits are at least as wide as CTS's tolerance."""
        has_floor = self.bounds.is_rounded and self.holds_reals
        return Limits(self.bounds.low, self.bounds.high, self.cts if has_floor else None)

    def limits(self) -> tuple[Array, Array]:
        return self.compact_limits.around(self.values)

    def limits_at(self, positions: Array) -> tuple[Array, Array]:
        low, high, floor = self.compact_limits
        limits = Limits(low.flat[positions], high.flat[positions], floor)
        return limits.around(self.values.flat[positions])

    def in_chunks(self, actual: Array) -> Iterator[tuple["ExpectedOutput", Array]]:
        """Yields a large output a chunk at a time, beside the same elements of `actual`."""
        if self.values.size <= CHUNK:
            yield self, actual
            return
        bounds, freedom = self.bounds, self.nondeterminism
        is_open = isinstance(freedom, Unspecified) and freedom.where
        for values, low, high, where, its_actual in chunks(
            self.values, bounds.low, bounds.high, is_open, actual
        ):
            piece = self._replace(values=values, bounds=replace(bounds, low=low, high=high))
            if isinstance(freedom, Unspecified):
                piece = piece._replace(nondeterminism=freedom._replace(where=where))
            yield piece, its_actual

    @property
    def is_all_unspecified(self) -> bool:
        return all(each.bounds.is_unspecified.all() for each, _ in self.in_chunks(self.values))


class Comparison(NamedTuple):
    """A Comparison is the verdict on all of a case's outputs, with its reasons."""

    verdict: Verdict
    message: str = ""
    differences: tuple[Difference, ...] = ()


def compare_with_bounds(
    expectations: Sequence[ExpectedOutput],
    outputs: Sequence[Array],
    overflows: Sequence[str] = (),
    width: str | None = None,
) -> Comparison:
    """Judges outputs by their bounds. `overflows` says for each what passes float16's range.

    `width` is what `too_wide` says of the bounds, if that is known already.
    """
    with np.errstate(all="ignore"):
        bounds = [expectation.bounds for expectation in expectations]
        outputs = in_expected_order(bounds, lambda i: expectations[i].limits(), outputs)
        differences = tuple(filter(None, map(_difference, expectations, outputs)))
        if differences:
            return Comparison(Verdict.MISMATCH, str(differences[0]), differences)
        for expectation, actual in zip(expectations, outputs, strict=True):
            if finding := _imprecision(expectation, actual):
                shown = compare(expectation.operand.name, expectation.values, actual, EXACT)
                message = f"{expectation.operand.name}: {finding}"
                shown = shown and within_limits(shown, expectation.values, expectation.limits_at)
                return Comparison(Verdict.IMPRECISE, message, (shown,) if shown else ())
        for expectation, actual, overflow in zip(expectations, outputs, overflows, strict=False):
            if overflow and (shown := _overflowed(expectation, actual)) and (worst := shown.worst):
                element = f"{shown.output}{list(worst.index)}"
                gave = f"{element}: expected {worst.expected}, got {worst.actual}"
                message = f"{gave}. {_overflow_message(overflow)}"
                shown = within_limits(shown, expectation.values, expectation.limits_at)
                return Comparison(Verdict.INCONCLUSIVE, message, (shown,))
        note = _non_finite_note(expectations, outputs)
        far_off = filter(None, map(_far_off, expectations, outputs))
        width = too_wide(expectations) if width is None else width
        if reason := width or next(far_off, ""):
            if reason == NOTHING_TO_COMPARE:
                reason = ALLOWS_ANYTHING if any(map(_is_defined, expectations)) else reason
                reason = next(map(_overflow_message, filter(None, overflows)), reason)
            return Comparison(Verdict.INCONCLUSIVE, f"{reason}; {note}" if note else reason)
        return Comparison(Verdict.PASS, note)


def too_wide(expectations: Sequence[ExpectedOutput]) -> str:
    """Says why a result within these bounds would show little, or "" if it would show enough."""
    if any(expectation.bounds.any_shape for expectation in expectations):
        return "a decision lies within rounding error, so any result may be right"
    if all(_is_judged_by_bounds(e) and e.is_all_unspecified for e in expectations):
        return NOTHING_TO_COMPARE
    by_bounds = filter(_is_judged_by_bounds, expectations)
    return next(filter(None, map(_output_too_wide, by_bounds)), "")


def _is_judged_by_bounds(expectation: ExpectedOutput) -> bool:
    """Says whether the bounds' width matters. It doesn't for exact ties, samples or no values."""
    has_true_ties = expectation.bounds.picks and not expectation.bounds.is_rounded
    is_sampled = isinstance(expectation.nondeterminism, Samples)
    return bool(expectation.values.size) and not (has_true_ties or is_sampled)


def _is_defined(expectation: ExpectedOutput) -> bool:
    return expectation.nondeterminism is None and bool(np.isfinite(expectation.values).any())


def _specified(expectation: ExpectedOutput) -> Array:
    """Returns where the operation defines a finite value, however wide its bounds are."""
    nondeterminism = expectation.nondeterminism
    specified: Array = np.isfinite(expectation.values)
    if isinstance(nondeterminism, Unspecified) and not nondeterminism.inherited:
        return specified & ~(expectation.bounds.is_unspecified & nondeterminism.where)
    return specified


def _output_too_wide(expectation: ExpectedOutput) -> str:
    """Checks one output's width alone, so that a large output with tight bounds hides no other."""
    zero, wide, counted = expectation.operand.quantization.zero_point, 0, 0
    counts_zeros = expectation.is_all_unspecified
    for piece, _ in expectation.in_chunks(expectation.values):
        real = piece.values.astype(np.float64) - zero
        with np.errstate(all="ignore"):
            low, high = (end - zero for end in piece.limits())
            scaled, is_positive = SCALED_ANSWER * real, real > 0
            accepts = is_positive & (~(low > scaled) | (high >= 2 * real))
            accepts |= ~is_positive & (~(high < scaled) | (low <= 2 * real))
        counts = _specified(piece) & ((real != 0) | counts_zeros)
        wide += int(np.count_nonzero(accepts & counts))
        counted += int(np.count_nonzero(counts))
    if wide <= counted / 2:
        return ""
    values = f"{wide:,} of {counted:,} values of {expectation.operand.name}"
    return f"the bounds are too wide to tell: {values} could be 25% off. {TIGHTEN}"


def _far_off(expectation: ExpectedOutput, actual: Array) -> str:
    """Describes a part of an output that is far off within wide bounds, if it is large enough."""
    type_ = expectation.operand.type
    if not (_is_judged_by_bounds(expectation) and expectation.holds_reals):
        return ""
    if actual.size < FEWEST_FAR or same_bits(expectation.values, actual):
        return ""
    least = HALF.smallest_normal if type_.is_float else 2  # Flushing and rounding do this much.
    zero, far, counted = expectation.operand.quantization.zero_point, 0, 0
    for piece, its_actual in expectation.in_chunks(actual):
        values = piece.values.astype(np.float64)
        size, error = abs(values - zero), abs(its_actual - values)
        counts = _specified(piece) & (size != 0)
        is_near = error <= np.maximum((1 - SCALED_ANSWER) * size, least)
        far += int(np.count_nonzero(counts & ~is_near))
        counted += int(np.count_nonzero(counts))
    if far < max(FEWEST_FAR, FAR_SHARE * counted):
        return ""
    some = f"{far:,} of {counted:,} values of {expectation.operand.name}"
    return f"the bounds are too wide to tell: {some} are over 25% off, yet within them. {TIGHTEN}"


def _overflowed(expectation: ExpectedOutput, actual: Array) -> Difference | None:
    """Returns the far-off values that fit float16, but that an overflow on the way left open."""
    values, is_open = expectation.values, expectation.bounds.is_unspecified
    if values.shape != actual.shape:
        return None
    spared = ~(is_open & _specified(expectation) & (abs(values) <= HALF.largest))
    name, far = expectation.operand.name, Tolerance(expectation.cts.atol, 1 - SCALED_ANSWER)
    return compare(name, values, actual, far, Unspecified(spared))


def _overflow_message(overflow: str) -> str:
    cause = f"{overflow}, and float16's range ends at 65,504"
    return f"Any value is allowed, because {cause}. Scale the values down, or use float32"


def _difference(expectation: ExpectedOutput, actual: Array) -> Difference | None:
    """Returns how an output passes its limits, or None if a correct driver may give it."""
    name, values, bounds = expectation.operand.name, expectation.values, expectation.bounds
    if bounds.any_shape:
        return None
    if isinstance(expectation.nondeterminism, Samples) or values.shape != actual.shape:
        return compare(name, values, actual, EXACT, expectation.nondeterminism)
    right = (
        right_picks(bounds.picks, actual) if bounds.picks else is_within_limits(expectation, actual)
    )
    return described(name, values, actual, right, expectation.limits_at)


def is_within_limits(expectation: ExpectedOutput, actual: Array) -> Array:
    low, high, floor = expectation.compact_limits
    return by_chunks(bool, partial(_is_within, floor), expectation.values, low, high, actual)


def _is_within(
    floor: Tolerance | None, values: Array, low: Array, high: Array, actual: Array
) -> Array:
    """Marks the elements within their limits. A NaN limit allows anything."""
    right = np.asarray((low <= actual) & (actual <= high))
    if values.dtype == np.int64 or right.all():  # An int64's limits in float64 are rounded.
        return right
    low, high = Limits(low, high, floor).around(values)
    return np.asarray(((low <= actual) & (actual <= high)) | np.isnan(low) | np.isnan(high))


def _imprecision(expectation: ExpectedOutput, actual: Array) -> str:
    """Applies the statistic that suits an output, and returns its finding or ""."""
    bounds, operand = expectation.bounds, expectation.operand
    if not expectation.values.size:
        return ""
    if bounds.dot_errors and operand.type.is_float:
        values, low, high = map(bounds.sample_of, (expectation.values, bounds.low, bounds.high))
        specified = ~Bounds(low, high).is_unspecified
        sample = bounds.sample_of(actual)
        return statistics.lost_precision(values, sample, bounds.dot_errors, specified)
    if bounds.unrounded is not None:
        return statistics.rounding_bias(bounds.unrounded, bounds.sample_of(actual), operand)
    return ""


def _non_finite_note(expectations: Sequence[ExpectedOutput], outputs: Sequence[Array]) -> str:
    """Says what the driver gave where the reference has a NaN or an infinity. It fails nothing."""
    for expectation, actual in zip(expectations, outputs, strict=True):
        values = expectation.values
        is_comparable = values.dtype.kind == "f" and values.shape == actual.shape
        if is_comparable and not (is_finite := np.isfinite(values)).all():
            ours, theirs = (
                ", ".join(map(str, each[~is_finite][:MOST_QUOTED_VALUES]))
                for each in (values, actual)
            )
            return f"where IEEE gives {ours}, which NNAPI leaves open, it gave {theirs}"
    return ""
