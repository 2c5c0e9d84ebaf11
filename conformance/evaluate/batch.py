"""Puts exercises to one target, and judges all that comes back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.evaluate import follow_ups
from conformance.evaluate.expected import OUT_OF_MEMORY
from conformance.evaluate.preparation import PreparedCase, prepare
from conformance.evaluate.repeats import Conduct
from conformance.evaluate.verdict import (
    ResultWithEvidence,
    is_excused,
    judge_outcome,
    judge_unsent,
    out_of_memory,
    with_verdict,
)
from conformance.judge import Verdict
from conformance.runner.options import DEFAULT_TIMEOUT
from conformance.targets.protocol import (
    Identity,
    Job,
    Mode,
    Outcome,
    Preference,
    Stage,
    Status,
    Target,
)


class Execution(NamedTuple):
    """`outcome` is already a verdict where the case wasn't worth sending."""

    exercise: PreparedCase
    mode: Mode
    target: Identity
    outcome: Outcome | ResultWithEvidence
    follow_up: "Execution | None" = None

    def judged(self) -> ResultWithEvidence:
        try:
            judged = (
                self.outcome if isinstance(self.outcome, ResultWithEvidence) else self._judged()
            )
        except MemoryError:
            judged = out_of_memory(self.exercise.answer.case, self.target)
        return ResultWithEvidence(replace(judged.result, mode=self.mode.value), judged.evidence)

    def _judged(self) -> ResultWithEvidence:
        result, evidence = self._judged_alone()
        if evidence:  # The case as it was written, which replays every execution.
            evidence = evidence._replace(case=self.exercise.answer.case)
        if not self.follow_up:
            return ResultWithEvidence(result, evidence)
        second = self.follow_up.judged()
        if second.result.verdict is Verdict.NOT_RUN:
            return ResultWithEvidence(result, evidence) if result.verdict.fails else second
        if result.verdict is Verdict.UNSUPPORTED and second.result.verdict.fails:
            message = f"{second.result.message}. That is with its results' shapes given"
            return second._replace(result=replace(second.result, message=message))
        if result.verdict.fails and _is_same_failure(ResultWithEvidence(result, evidence), second):
            return second._replace(result=replace(second.result, cts_verdict=result.cts_verdict))
        return ResultWithEvidence(result, evidence)

    def _judged_alone(self) -> ResultWithEvidence:
        exercise, mode, target, outcome, _ = self
        assert isinstance(outcome, Outcome)
        answer = exercise.in_mode(mode)
        judged = judge_outcome(answer, target, outcome)
        if outcome.trespass:
            return with_verdict(judged, answer, outcome, Verdict.UNSAFE, outcome.trespass)
        if outcome.status is Status.COMPUTED and not answer.case.expect_error:
            for fault in Conduct(exercise, mode, outcome, judged.result.verdict).faults():
                shown = replace(outcome, outputs=fault.actual)
                return with_verdict(judged, fault.answer, shown, *fault.judgement)
        verdict = judged.result.verdict
        if outcome.first_try and not verdict.fails and verdict is not Verdict.NOT_RUN:
            message = f"{outcome.first_try}. Alone it gave {verdict}, so suspect what ran before"
            return with_verdict(judged, answer, outcome, Verdict.UNSTABLE, message)
        return judged

    def follow_up_work(self) -> tuple[PreparedCase, Mode] | None:
        """Returns what must be sent next to settle this outcome, which is seldom anything."""
        exercise, mode, target, outcome, _ = self
        if not isinstance(outcome, Outcome) or exercise.answer.case.expect_error:
            return None
        if is_excused(exercise.in_mode(mode).case, target, outcome):
            shaped = follow_ups.with_shapes_given(exercise.answer.case)
            return shaped and (shaped, Mode.SYNC if mode is Mode.DYNAMIC else mode)
        if outcome.status is not Status.COMPUTED:
            return None
        other = Conduct(exercise, mode, outcome, Verdict.PASS).failed_other_inputs()
        return other and (follow_ups.on_its_own(other), mode)


def _is_same_failure(first: ResultWithEvidence, second: ResultWithEvidence) -> bool:
    if not (first.evidence and second.evidence) or first.result.verdict != second.result.verdict:
        return False
    return first.result.verdict is Verdict.ERROR or all(
        a.tobytes() == b.tobytes()
        for a, b in zip(first.evidence.actual, second.evidence.actual, strict=False)
    )


def attempts_as_they_end(
    work: Sequence[tuple[PreparedCase, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None = None,
) -> Iterator[tuple[int, Execution]]:
    """Yields each with its position. Those that need a follow-up come last, as a second batch."""
    waiting = []
    for position, attempt in enumerate(_sent(work, target, timeout, preference)):
        try:
            follow_up = attempt.follow_up_work()
        except MemoryError:
            lost = out_of_memory(attempt.exercise.answer.case, attempt.target)
            follow_up, attempt = None, attempt._replace(outcome=lost)
        if follow_up:
            waiting.append((position, attempt, follow_up))
        else:
            yield position, attempt
    seconds = _sent([follow_up for *_, follow_up in waiting], target, timeout, preference)
    for (position, attempt, _), second in zip(waiting, seconds, strict=True):
        yield position, attempt._replace(follow_up=second)


def run_batch(
    work: Sequence[tuple[PreparedCase, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None = None,
) -> Iterator[Execution]:
    """As one batch, in order."""
    early: dict[int, Execution] = {}
    due = 0
    for position, attempt in attempts_as_they_end(work, target, timeout, preference):
        early[position] = attempt
        while due in early:
            yield early.pop(due)
            due += 1


def _sent(
    work: Sequence[tuple[PreparedCase, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None,
) -> Iterable[Execution]:
    identity = target.identity
    unsent = [
        judge_unsent(each.answer, each.reference, identity, each.obstacle(mode))
        for each, mode in work
    ]
    jobs = [
        replace(exercise.job(mode), preference=preference)
        for (exercise, mode), verdict in zip(work, unsent, strict=True)
        if not verdict
    ]
    outcomes = _outcomes(jobs, target, timeout)
    for (exercise, mode), verdict in zip(work, unsent, strict=True):
        yield Execution(exercise, mode, identity, verdict or next(outcomes))
    next(outcomes, None)  # Lets the target finish the batch.


def _outcomes(jobs: Sequence[Job], target: Target, timeout: float) -> Iterator[Outcome]:
    """Yields an outcome for each job, even where this computer runs out of memory over one."""
    done = 0
    while done < len(jobs):
        try:
            for outcome in target.run(jobs[done:], timeout):
                done += 1
                yield outcome
            return
        except MemoryError:
            done += 1
        yield Outcome(Status.LOST, Stage.BUILD, message=OUT_OF_MEMORY)


def evaluate_cases(
    cases: Sequence[Case],
    target: Target,
    *,
    mode: Mode = Mode.SYNC,
    timeout: float = DEFAULT_TIMEOUT,
    preference: Preference | None = None,
) -> Iterator[ResultWithEvidence]:
    """As one batch. One verdict for each case, in order."""
    work = [(prepare(case, max(timeout, DEFAULT_TIMEOUT)), mode) for case in cases]
    return (attempt.judged() for attempt in run_batch(work, target, timeout, preference))
