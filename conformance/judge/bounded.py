"""The default judge: a driver's outputs against the bounds of the reference's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.judge import statistics
from conformance.judge.comparison import Difference, compare, outside
from conformance.judge.ties import in_expected_order, right_picks
from conformance.judge.tolerance import EXACT, Tolerance
from conformance.judge.verdict import Verdict
from conformance.model import Array, Operand
from conformance.ops.bounding.bounds import Bounds
from conformance.ops.definition.latitude import Latitude, Samples, Unspecified

SCALED_ANSWER = 0.75
MOST_QUOTED_VALUES = 8
NOTHING_TO_COMPARE = "it ran, but every value is ignored or unspecified"


class Expectation(NamedTuple):
    """What the reference knows of one output."""

    operand: Operand
    values: Array
    bounds: Bounds
    cts: Tolerance
    latitude: Latitude | None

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


class Judgement(NamedTuple):
    verdict: Verdict
    message: str = ""
    differences: tuple[Difference, ...] = ()


def judge_bounded(expectations: Sequence[Expectation], outputs: Sequence[Array]) -> Judgement:
    with np.errstate(all="ignore"):
        limits = [expectation.limits() for expectation in expectations]
        bounds = [expectation.bounds for expectation in expectations]
        outputs = in_expected_order(bounds, limits, outputs)
        differences = tuple(filter(None, map(_difference, expectations, limits, outputs)))
        if differences:
            return Judgement(Verdict.MISMATCH, str(differences[0]), differences)
        for expectation, actual in zip(expectations, outputs, strict=True):
            if finding := _imprecision(expectation, actual):
                shown = compare(expectation.operand.name, expectation.values, actual, EXACT)
                message = f"{expectation.operand.name}: {finding}"
                return Judgement(Verdict.IMPRECISE, message, (shown,) if shown else ())
        if reason := too_wide(expectations):
            return Judgement(Verdict.INCONCLUSIVE, reason + _probed(expectations, outputs))
        return Judgement(Verdict.PASS, _probed(expectations, outputs).removeprefix("; "))


def too_wide(expectations: Sequence[Expectation]) -> str:
    """Why a result inside these bounds would show little, or nothing if it shows enough."""
    if any(expectation.bounds.any_shape for expectation in expectations):
        return "a decision lies within rounding error, so any result may be right"
    wide = counted = 0
    has_content = False
    for expectation in expectations:
        values, bounds, latitude = expectation.values, expectation.bounds, expectation.latitude
        has_true_ties = bounds.picks and not bounds.is_rounded
        if isinstance(latitude, Samples) or has_true_ties or not values.size:
            has_content = True
            continue
        has_content |= not bounds.is_unspecified.all()
        zero = expectation.operand.quantization.zero_point
        real = values.astype(np.float64) - zero
        with np.errstate(all="ignore"):
            low, high = (end - zero for end in expectation.limits())
            scaled = SCALED_ANSWER * real
            accepts = ~np.where(real > 0, low > scaled, high < scaled)
            accepts |= np.where(real > 0, high >= 2 * real, low <= 2 * real)
        is_excused = isinstance(latitude, Unspecified) and not latitude.inherited and latitude.where
        counts = (real != 0) & np.isfinite(real) & ~(bounds.is_unspecified & is_excused)
        wide, counted = wide + int((accepts & counts).sum()), counted + int(counts.sum())
    if not has_content:
        return NOTHING_TO_COMPARE
    if wide > counted / 2:
        return f"the bounds are too wide to tell: {wide:,} of {counted:,} values could be 25% off"
    return ""


def _difference(
    expectation: Expectation, limits: tuple[Array, Array], actual: Array
) -> Difference | None:
    name, values, bounds = expectation.operand.name, expectation.values, expectation.bounds
    if bounds.any_shape:
        return None
    if isinstance(expectation.latitude, Samples) or values.shape != actual.shape:
        return compare(name, values, actual, EXACT, expectation.latitude)
    if bounds.picks:
        return outside(name, values, actual, *limits, right=right_picks(bounds.picks, actual))
    return outside(name, values, actual, *limits)


def _imprecision(expectation: Expectation, actual: Array) -> str:
    bounds, values = expectation.bounds, expectation.values
    if not values.size:
        return ""
    if bounds.dot_errors and expectation.operand.type.is_float:
        return statistics.lost_precision(values, actual, bounds.dot_errors, ~bounds.is_unspecified)
    if bounds.unrounded is not None:
        return statistics.rounding_bias(bounds.unrounded, actual, expectation.operand)
    return ""


def _probed(expectations: Sequence[Expectation], outputs: Sequence[Array]) -> str:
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
