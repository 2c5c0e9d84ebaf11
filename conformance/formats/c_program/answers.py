"""What a correct driver may give for a case, or why no program could tell."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.judge import Tolerance, compare, cts_tolerances
from conformance.judge.bounded import NOTHING_TO_COMPARE, Expectation, too_wide
from conformance.judge.bounding import BoundingExecutor
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.bounding.bounds import Bounds
from conformance.ops.definition.latitude import Latitude, Samples, Unspecified
from conformance.reference import Executor, check_model

ALL_OPEN = "every value is ignored or unspecified, so no program could judge them"


class Allowed(NamedTuple):
    """Of one compared output. NaN limits allow anything. `bounds` tell of ties and statistics."""

    position: int
    operand: Operand
    expected: Array
    low: Array
    high: Array
    samples: Samples | None
    bounds: Bounds | None


class Answers(NamedTuple):
    """`doubt` says why outputs that are all allowed would still show little."""

    outputs: Sequence[Array]
    allowed: Sequence[Allowed]
    doubt: str
    has_certain_shapes: bool


def require_invalid(case: Case) -> None:
    try:
        check_model(case.model, case.inputs)
        Executor().execute(case.model, case.inputs)
    except InvalidModelError:
        return
    raise FormatError("it says expect_error, but the reference finds the model valid")


def answers_for(case: Case) -> Answers:
    executor = BoundingExecutor(case.model, math.inf)
    try:
        outputs = executor.execute(case.model, case.inputs)
    except InvalidModelError as error:
        raise FormatError(f"it fails on the reference, so mend the case: {error}") from None
    has_certain_shapes = not any(executor.bounds(each).any_shape for each in outputs)
    if case.tolerance == "bounds" and not has_certain_shapes:
        raise FormatError("a decision lies within rounding error, so any result may be right")
    parts = case.model.main.output_operands, outputs, cts_tolerances(case.model, case.name)
    expectations = {
        position: Expectation(
            operand, values, executor.bounds(values), cts, executor.latitude(values)
        )
        for position, (operand, values, cts) in enumerate(zip(*parts, strict=True))
        if position not in case.ignored
    }
    with np.errstate(all="ignore"):
        allowed = [_allowed(case, *each) for each in expectations.items()]
        if case.tolerance == "bounds":
            doubt = too_wide(list(expectations.values()))
        else:
            latitudes = [each.latitude for each in expectations.values()]
            is_inherited = any(getattr(each, "inherited", False) for each in latitudes)
            doubt = "some values were computed from unspecified ones" if is_inherited else ""
    is_open = all(
        each.low.size and np.isnan(each.low).all() and not each.samples for each in allowed
    )
    if is_open or doubt == NOTHING_TO_COMPARE:
        raise FormatError(ALL_OPEN)
    return Answers(outputs, allowed, doubt, has_certain_shapes)


def allowed_on_other_inputs(case: Case, inputs: Sequence[Array | None]) -> Sequence[Allowed]:
    """A case's own tolerance was made for other data: it may widen the bounds, but no more."""
    other = replace(case, inputs=tuple(inputs), expected=(None,) * len(case.expected))
    bounded = answers_for(replace(other, tolerance="bounds")).allowed
    if case.tolerance == "bounds":
        return bounded
    return [
        each._replace(low=np.minimum(each.low, own.low), high=np.maximum(each.high, own.high))
        for each, own in zip(bounded, answers_for(other).allowed, strict=True)
    ]


def _allowed(case: Case, position: int, expectation: Expectation) -> Allowed:
    operand, computed, bounds, cts, latitude = expectation
    samples = latitude if isinstance(latitude, Samples) else None
    tolerance = case.tolerance if isinstance(case.tolerance, Tolerance) else cts
    expected = case.expected[position]
    if expected is None or samples:
        expected = computed
    elif expected.ndim <= 1 and expected.size == computed.size:
        expected = expected.reshape(computed.shape)
    if not samples and (wrong := compare(operand.name, expected, computed, tolerance, latitude)):
        raise FormatError(f"it fails on the reference, so mend the case: {wrong}")
    if case.tolerance == "bounds":
        return Allowed(position, operand, computed, *expectation.limits(), samples, bounds)
    return Allowed(
        position, operand, expected, *_near(expected, tolerance, latitude), samples, None
    )


def _near(expected: Array, tolerance: Tolerance, latitude: Latitude | None) -> tuple[Array, Array]:
    """Nothing is near an infinity or a NaN. The program takes a NaN for a NaN by itself."""
    wanted = expected.astype(np.float64)
    allowed = np.where(np.isfinite(wanted), tolerance.atol + tolerance.rtol * abs(wanted), 0)
    is_open = isinstance(latitude, Unspecified) and latitude.where
    low, high = (
        np.where(
            is_open, np.nan, np.where(np.isnan(wanted), -sign * np.inf, wanted + sign * allowed)
        )
        for sign in (-1, 1)
    )
    return low, high
