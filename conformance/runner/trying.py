"""Puts exercises to one target, and judges all that comes back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.judge import Verdict
from conformance.runner import follow_ups, verdicts
from conformance.runner.answers import OUT_OF_MEMORY
from conformance.runner.conduct import Conduct
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.options import DEFAULT_TIMEOUT
from conformance.runner.verdicts import Judged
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


class Attempt(NamedTuple):
    """`outcome` is already a verdict where the case wasn't worth sending."""

    exercise: Exercise
    mode: Mode
    target: Identity
    outcome: Outcome | Judged
    follow_up: "Attempt | None" = None

    def judged(self) -> Judged:
        try:
            judged = self.outcome if isinstance(self.outcome, Judged) else self._judged()
        except MemoryError:
            judged = verdicts.out_of_memory(self.exercise.answer.case, self.target)
        return Judged(replace(judged.result, mode=self.mode.value), judged.evidence)

    def _judged(self) -> Judged:
        result, evidence = self._judged_alone()
        if evidence:  # The case as it was written, which replays every execution.
            evidence = evidence._replace(case=self.exercise.answer.case)
        if not self.follow_up:
            return Judged(result, evidence)
        second = self.follow_up.judged()
        if second.result.verdict is Verdict.NOT_RUN:
            return Judged(result, evidence) if result.verdict.fails else second
        if result.verdict is Verdict.UNSUPPORTED and second.result.verdict.fails:
            message = f"{second.result.message}. That is with its results' shapes given"
            return second._replace(result=replace(second.result, message=message))
        if result.verdict.fails and _is_same_failure(Judged(result, evidence), second):
            return second._replace(result=replace(second.result, cts_verdict=result.cts_verdict))
        return Judged(result, evidence)

    def _judged_alone(self) -> Judged:
        exercise, mode, target, outcome, _ = self
        assert isinstance(outcome, Outcome)
        answer = exercise.in_mode(mode)
        judged = verdicts.judge_outcome(answer, target, outcome)
        if outcome.trespass:
            return verdicts.overruled(judged, answer, outcome, Verdict.UNSAFE, outcome.trespass)
        if outcome.status is Status.COMPUTED and not answer.case.expect_error:
            for fault in Conduct(exercise, mode, outcome, judged.result.verdict).faults():
                shown = replace(outcome, outputs=fault.actual)
                return verdicts.overruled(judged, fault.answer, shown, *fault.judgement)
        verdict = judged.result.verdict
        if outcome.first_try and not verdict.fails and verdict is not Verdict.NOT_RUN:
            message = f"{outcome.first_try}. Alone it gave {verdict}, so suspect what ran before"
            return verdicts.overruled(judged, answer, outcome, Verdict.UNSTABLE, message)
        return judged

    def follow_up_work(self) -> tuple[Exercise, Mode] | None:
        """Returns what must be sent next to settle this outcome, which is seldom anything."""
        exercise, mode, target, outcome, _ = self
        if not isinstance(outcome, Outcome) or exercise.answer.case.expect_error:
            return None
        if verdicts.is_excused(exercise.in_mode(mode).case, target, outcome):
            shaped = follow_ups.with_shapes_given(exercise.answer.case)
            return shaped and (shaped, Mode.SYNC if mode is Mode.DYNAMIC else mode)
        if outcome.status is not Status.COMPUTED:
            return None
        other = Conduct(exercise, mode, outcome, Verdict.PASS).failed_other_inputs()
        return other and (follow_ups.on_its_own(other), mode)


def _is_same_failure(first: Judged, second: Judged) -> bool:
    if not (first.evidence and second.evidence) or first.result.verdict != second.result.verdict:
        return False
    return first.result.verdict is Verdict.ERROR or all(
        a.tobytes() == b.tobytes()
        for a, b in zip(first.evidence.actual, second.evidence.actual, strict=False)
    )


def attempts_as_they_end(
    work: Sequence[tuple[Exercise, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None = None,
) -> Iterator[tuple[int, Attempt]]:
    """Yields each with its position. Those that need a follow-up come last, as a second batch."""
    waiting = []
    for position, attempt in enumerate(_sent(work, target, timeout, preference)):
        try:
            follow_up = attempt.follow_up_work()
        except MemoryError:
            lost = verdicts.out_of_memory(attempt.exercise.answer.case, attempt.target)
            follow_up, attempt = None, attempt._replace(outcome=lost)
        if follow_up:
            waiting.append((position, attempt, follow_up))
        else:
            yield position, attempt
    seconds = _sent([follow_up for *_, follow_up in waiting], target, timeout, preference)
    for (position, attempt, _), second in zip(waiting, seconds, strict=True):
        yield position, attempt._replace(follow_up=second)


def attempts(
    work: Sequence[tuple[Exercise, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None = None,
) -> Iterator[Attempt]:
    """As one batch, in order."""
    early: dict[int, Attempt] = {}
    due = 0
    for position, attempt in attempts_as_they_end(work, target, timeout, preference):
        early[position] = attempt
        while due in early:
            yield early.pop(due)
            due += 1


def _sent(
    work: Sequence[tuple[Exercise, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None,
) -> Iterable[Attempt]:
    identity = target.identity
    unsent = [
        verdicts.judge_unsent(each.answer, each.reference, identity, each.obstacle(mode))
        for each, mode in work
    ]
    jobs = [
        replace(exercise.job(mode), preference=preference)
        for (exercise, mode), verdict in zip(work, unsent, strict=True)
        if not verdict
    ]
    outcomes = _outcomes(jobs, target, timeout)
    for (exercise, mode), verdict in zip(work, unsent, strict=True):
        yield Attempt(exercise, mode, identity, verdict or next(outcomes))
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


def try_cases(
    cases: Sequence[Case],
    target: Target,
    *,
    mode: Mode = Mode.SYNC,
    timeout: float = DEFAULT_TIMEOUT,
    preference: Preference | None = None,
) -> Iterator[Judged]:
    """As one batch. One verdict for each case, in order."""
    work = [(prepare(case, max(timeout, DEFAULT_TIMEOUT)), mode) for case in cases]
    return (attempt.judged() for attempt in attempts(work, target, timeout, preference))
