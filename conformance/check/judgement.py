"""Judges a segment's outputs: by their bounds, and within those by the yardstick."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.check.distance import holds_reals
from conformance.check.yardstick import GROSS, Grade, Nearness, grade_outputs
from conformance.evaluate import Expected, judge_outcome, run_reference
from conformance.judge import Tolerance, Verdict
from conformance.judge.bounds_executor import BoundsExecutor
from conformance.model import Array
from conformance.ops.intervals.bounds import Bounds
from conformance.results import Result, ResultWithEvidence
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Outcome, Status

WIDE_BOUNDS = "its bounds are too wide to tell"
OVERFLOW = "any result is allowed, because its values or sums pass float16's range"


class Judgement(NamedTuple):
    """A Judgement is a result that is yet to be stored, with the grade of its worst output."""

    judged: ResultWithEvidence
    grade: Grade = Grade()
    is_by_yardstick: bool = False
    """Whether it fails although it is within its bounds."""

    @property
    def result(self) -> Result:
        return self.judged.result

    @property
    def fails(self) -> bool:
        return self.result.verdict.fails


def judge_segment(
    case: Case, actual: Sequence[Array], target: Identity, unrounded: Collection[str] = ()
) -> Judgement | None:
    """Judges outputs, or returns None if the reference can't compute the case.

    The driver may have read the inputs in `unrounded` as they were before it rounded them.
    """
    expected = run_reference(case, math.inf)
    if expected.outcome.status is not Status.COMPUTED:
        return None
    if unrounded:
        executor = _UnroundedInputs(case, unrounded)
        outputs = executor.execute(case.model, case.inputs)
        bounds, overflows = map(executor.bounds, outputs), map(executor.overflow, outputs)
        expected = expected._replace(bounds=list(bounds), overflows=list(overflows))
    outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, actual)
    return with_yardstick(judge_outcome(expected, target, outcome), expected, target, outcome)


def with_yardstick(
    judged: ResultWithEvidence, expected: Expected, target: Identity, outcome: Outcome
) -> Judgement:
    """Fails outputs that are far from the reference's, and passes undecided ones that are near."""
    verdict = judged.result.verdict
    if outcome.status is not Status.COMPUTED:
        return Judgement(judged)
    is_open = verdict in (Verdict.PASS, Verdict.INCONCLUSIVE) and expected.has_certain_shapes
    grade = grade_outputs(expected, outcome.outputs, is_final=not is_open)
    if is_open and grade.nearness is Nearness.FAR:
        failed = judge_outcome(_held_to(grade, expected), target, outcome)
        message = f"it is within its bounds, but its result {grade}"
        return Judgement(failed.changed(message=message, mode=judged.result.mode), grade, True)
    if not (is_open and verdict is Verdict.INCONCLUSIVE and grade.name):
        return Judgement(judged, grade)
    if not grade.nearness and max(grade.distance.relative, grade.band.relative) < GROSS:
        message = f"{WIDE_BOUNDS}, but it is as near as correct implementations get"
        return Judgement(judged.changed(verdict=Verdict.PASS, message=message), grade)
    message = OVERFLOW if any(expected.overflows) else f"{WIDE_BOUNDS}, and its result {grade}"
    return Judgement(judged.changed(message=message), grade)


def _held_to(grade: Grade, expected: Expected) -> Expected:
    """Gives a case a tolerance between the band and a far output, so that a replay fails."""
    operands = expected.case.model.main.output_operands
    position = [each.name for each in operands].index(grade.name)
    largest, allowed = grade.distance.largest, grade.band.largest
    if math.isinf(largest):
        atol = allowed + GROSS * float(abs(np.nan_to_num(expected.outcome.outputs[position])).max())
    else:
        atol = (largest + allowed) / 2 if allowed < largest else largest / 2
    tolerance = Tolerance(atol / (operands[position].quantization.scale or 1), 0)
    others = frozenset(range(len(operands))) - {position}
    return expected._replace(case=replace(expected.case, tolerance=tolerance, ignored=others))


class _UnroundedInputs(BoundsExecutor):
    """Derives bounds for inputs that are known only to within a step of their type."""

    def __init__(self, case: Case, names: Collection[str]) -> None:
        super().__init__(case.model, math.inf)
        for operand, values in zip(case.model.main.input_operands, case.inputs, strict=True):
            if values is not None and operand.name in names and holds_reals(operand):
                self._bounds[id(values)] = self._rounded(_within_a_step(values))


def _within_a_step(values: Array) -> Bounds:
    if values.dtype.kind == "f":
        low, high = (np.nextafter(values, values.dtype.type(end)) for end in (-np.inf, np.inf))
    else:
        ends = np.iinfo(values.dtype)
        low, high = values - (values > ends.min), values + (values < ends.max)
    return Bounds(low, high, is_rounded=True)
