"""Puts exercises to one target, and judges all that comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.judge import Verdict
from conformance.runner import verdicts
from conformance.runner.conduct import Conduct
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.options import DEFAULT_TIMEOUT
from conformance.runner.verdicts import Judged
from conformance.targets.protocol import Identity, Mode, Outcome, Preference, Status, Target


class Attempt(NamedTuple):
    """`outcome` is already a verdict where the case wasn't worth sending."""

    exercise: Exercise
    mode: Mode
    target: Identity
    outcome: Outcome | Judged

    def judged(self) -> Judged:
        result, evidence = self.outcome if isinstance(self.outcome, Judged) else self._judged()
        if evidence:  # The case as it was written, which replays every execution.
            evidence = evidence._replace(case=self.exercise.answer.case)
        return Judged(replace(result, mode=self.mode.value), evidence)

    def _judged(self) -> Judged:
        exercise, mode, target, outcome = self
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


def attempts(
    work: Sequence[tuple[Exercise, Mode]],
    target: Target,
    timeout: float,
    preference: Preference | None = None,
) -> Iterator[Attempt]:
    """As one batch, in order."""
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
    outcomes = target.run(jobs, timeout) if jobs else iter(())
    for (exercise, mode), verdict in zip(work, unsent, strict=True):
        yield Attempt(exercise, mode, identity, verdict or next(outcomes))
    next(outcomes, None)  # Lets the target finish the batch.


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
