"""The default judge: a driver's outputs against the bounds of the reference's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.judge import statistics
from conformance.judge.difference import Difference, compare, outside
from conformance.judge.ties import in_expected_order, right_picks
from conformance.judge.tolerance import EXACT, Tolerance
from conformance.judge.verdict import Verdict
from conformance.model import Array, Operand
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.precision import HALF

SCALED_ANSWER = 0.75
FAR_SHARE, FEWEST_FAR = 0.1, 8
"""With this share and this number of its values over 25% off, an output in bounds is no pass."""
MOST_QUOTED_VALUES = 8
NOTHING_TO_COMPARE = "it ran, but every value is ignored or unspecified"
TIGHTEN = "To get a verdict, use shorter sums, fewer operations, small integers as data, or float32"


class ExpectedOutput(NamedTuple):
    """What the reference knows of one output."""

    operand: Operand
    values: Array
    bounds: Bounds
    cts: Tolerance
    nondeterminism: Nondeterminism | None

    def limits(self) -> tuple[Array, Array]:
        """In float64, with CTS's tolerance as their floor. Both are NaN where unspecified."""
        values = self.values.astype(np.float64)
        low, high = self.bounds.low.astype(np.float64), self.bounds.high.astype(np.float64)
        # Indices and counts are exact, whatever they were computed from.
        if self.bounds.is_rounded and (
            self.operand.type.is_float or self.operand.type.is_quantized
        ):
            floor = self.cts.atol + self.cts.rtol * abs(values)
            low, high = np.minimum(low, values - floor), np.maximum(high, values + floor)
        return low, high


class Comparison(NamedTuple):
    verdict: Verdict
    message: str = ""
    differences: tuple[Difference, ...] = ()


def compare_with_bounds(
    expectations: Sequence[ExpectedOutput], outputs: Sequence[Array], overflows: Sequence[str] = ()
) -> Comparison:
    """Judges outputs by their bounds. `overflows` says for each what passes float16's range."""
    with np.errstate(all="ignore"):
        limits = [expectation.limits() for expectation in expectations]
        bounds = [expectation.bounds for expectation in expectations]
        outputs = in_expected_order(bounds, limits, outputs)
        differences = tuple(filter(None, map(_difference, expectations, limits, outputs)))
        if differences:
            return Comparison(Verdict.MISMATCH, str(differences[0]), differences)
        for expectation, actual in zip(expectations, outputs, strict=True):
            if finding := _imprecision(expectation, actual):
                shown = compare(expectation.operand.name, expectation.values, actual, EXACT)
                message = f"{expectation.operand.name}: {finding}"
                return Comparison(Verdict.IMPRECISE, message, (shown,) if shown else ())
        for expectation, actual, overflow in zip(expectations, outputs, overflows, strict=False):
            if overflow and (shown := _overflowed(expectation, actual)) and (worst := shown.worst):
                element = f"{shown.output}{list(worst.index)}"
                gave = f"{element}: expected {worst.expected}, got {worst.actual}"
                return Comparison(Verdict.INCONCLUSIVE, f"{gave}. {_excuse(overflow)}", (shown,))
        far_off = filter(None, map(_far_off, expectations, outputs))
        if reason := too_wide(expectations) or next(far_off, ""):
            if reason == NOTHING_TO_COMPARE:
                reason = next(map(_excuse, filter(None, overflows)), reason)
            return Comparison(Verdict.INCONCLUSIVE, reason + _probed(expectations, outputs))
        return Comparison(Verdict.PASS, _probed(expectations, outputs).removeprefix("; "))


def too_wide(expectations: Sequence[ExpectedOutput]) -> str:
    """Why a result inside these bounds would show little, or nothing if it shows enough."""
    if any(expectation.bounds.any_shape for expectation in expectations):
        return "a decision lies within rounding error, so any result may be right"
    by_bounds = [each for each in expectations if _is_judged_by_bounds(each)]
    if len(by_bounds) == len(expectations) and all(
        each.bounds.is_unspecified.all() for each in by_bounds
    ):
        return NOTHING_TO_COMPARE
    return next(filter(None, map(_too_wide, by_bounds)), "")


def _is_judged_by_bounds(expectation: ExpectedOutput) -> bool:
    has_true_ties = expectation.bounds.picks and not expectation.bounds.is_rounded
    is_sampled = isinstance(expectation.nondeterminism, Samples)
    return bool(expectation.values.size) and not (has_true_ties or is_sampled)


def _specified(expectation: ExpectedOutput) -> Array:
    """Returns where the operation defines a finite value, however wide its bounds are."""
    nondeterminism = expectation.nondeterminism
    is_free = (
        isinstance(nondeterminism, Unspecified)
        and not nondeterminism.inherited
        and nondeterminism.where
    )
    return np.asarray(
        np.isfinite(expectation.values) & ~(expectation.bounds.is_unspecified & is_free)
    )


def _too_wide(expectation: ExpectedOutput) -> str:
    """Each output is judged on its own, so that a large and tight one hides no other."""
    zero = expectation.operand.quantization.zero_point
    real = expectation.values.astype(np.float64) - zero
    with np.errstate(all="ignore"):
        low, high = (end - zero for end in expectation.limits())
        scaled = SCALED_ANSWER * real
        accepts = ~np.where(real > 0, low > scaled, high < scaled)
        accepts |= np.where(real > 0, high >= 2 * real, low <= 2 * real)
    counts = _specified(expectation) & ((real != 0) | expectation.bounds.is_unspecified.all())
    wide, counted = int((accepts & counts).sum()), int(counts.sum())
    if wide <= counted / 2:
        return ""
    values = f"{wide:,} of {counted:,} values of {expectation.operand.name}"
    return f"the bounds are too wide to tell: {values} could be 25% off. {TIGHTEN}"


def _far_off(expectation: ExpectedOutput, actual: Array) -> str:
    """Finds a part of an output that is far off inside wide bounds, while the rest is tight."""
    type_ = expectation.operand.type
    if not (_is_judged_by_bounds(expectation) and (type_.is_float or type_.is_quantized)):
        return ""
    values = expectation.values.astype(np.float64)
    size, error = abs(values - expectation.operand.quantization.zero_point), abs(actual - values)
    least = HALF.smallest_normal if type_.is_float else 2  # Flushing and rounding do this much.
    counts = _specified(expectation) & (size != 0)
    far = int((counts & ~(error <= np.maximum((1 - SCALED_ANSWER) * size, least))).sum())
    if far < max(FEWEST_FAR, FAR_SHARE * counts.sum()):
        return ""
    some = f"{far:,} of {counts.sum():,} values of {expectation.operand.name}"
    return f"the bounds are too wide to tell: {some} are over 25% off, yet within them. {TIGHTEN}"


def _overflowed(expectation: ExpectedOutput, actual: Array) -> Difference | None:
    """Returns the values that float16 could hold, and that an overflow on the way has spoilt."""
    values, is_open = expectation.values, expectation.bounds.is_unspecified
    if values.shape != actual.shape:
        return None
    spared = ~(is_open & _specified(expectation) & (abs(values) <= HALF.largest))
    name, far = expectation.operand.name, Tolerance(expectation.cts.atol, 1 - SCALED_ANSWER)
    return compare(name, values, actual, far, Unspecified(spared))


def _excuse(overflow: str) -> str:
    cause = f"{overflow}, and float16's range ends at 65,504"
    return f"Any value is allowed, because {cause}. Scale the values down, or use float32"


def _difference(
    expectation: ExpectedOutput, limits: tuple[Array, Array], actual: Array
) -> Difference | None:
    name, values, bounds = expectation.operand.name, expectation.values, expectation.bounds
    if bounds.any_shape:
        return None
    if isinstance(expectation.nondeterminism, Samples) or values.shape != actual.shape:
        return compare(name, values, actual, EXACT, expectation.nondeterminism)
    if bounds.picks:
        return outside(name, values, actual, *limits, right=right_picks(bounds.picks, actual))
    return outside(name, values, actual, *limits)


def _imprecision(expectation: ExpectedOutput, actual: Array) -> str:
    bounds, values = expectation.bounds, expectation.values
    if not values.size:
        return ""
    if bounds.dot_errors and expectation.operand.type.is_float:
        return statistics.lost_precision(values, actual, bounds.dot_errors, ~bounds.is_unspecified)
    if bounds.unrounded is not None:
        return statistics.rounding_bias(bounds.unrounded, actual, expectation.operand)
    return ""


def _probed(expectations: Sequence[ExpectedOutput], outputs: Sequence[Array]) -> str:
    """What the driver gave where the reference has a NaN or an infinity. It fails nothing."""
    for expectation, actual in zip(expectations, outputs, strict=True):
        values = expectation.values
        if values.shape == actual.shape and not (is_finite := np.isfinite(values)).all():
            ours, theirs = (
                ", ".join(map(str, each[~is_finite][:MOST_QUOTED_VALUES]))
                for each in (values, actual)
            )
            return f"; where IEEE gives {ours}, which NNAPI leaves open, it gave {theirs}"
    return ""
