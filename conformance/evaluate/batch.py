"""Sends prepared cases to one target as a batch, and judges what comes back."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeVar

from conformance.cases import Case
from conformance.cases.gtest import gtest_filters
from conformance.choices import Mode
from conformance.errors import NO_MEMORY
from conformance.evaluate import follow_ups, verdict
from conformance.evaluate.expected import OUT_OF_HOST_MEMORY
from conformance.evaluate.preparation import PreparedCase, Settings, prepare
from conformance.evaluate.repeats import RepeatChecker
from conformance.judge import Verdict
from conformance.judge.bounds import Comparison
from conformance.limits import LimitError
from conformance.results import ResultWithEvidence, Symptom
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.protocol import Identity, Job, Kind, Outcome, Status, Target

T = TypeVar("T")
Work: TypeAlias = Sequence[tuple[PreparedCase, Mode]]


class Execution(NamedTuple):
    """An Execution is what became of one case in one mode, before it is judged.

    Judging is a step of its own, so that the thread that drives a phone need not wait for it. The
    `outcome` of a case that wasn't sent is already a result.
    """

    prepared: PreparedCase
    mode: Mode
    target: Identity
    outcome: Outcome | ResultWithEvidence
    follow_up: "Execution | None" = None

    def judge(self) -> ResultWithEvidence:
        try:
            judged = (
                self._judge(self.outcome) if isinstance(self.outcome, Outcome) else self.outcome
            )
        except MemoryError:
            judged = verdict.not_run(self.prepared.case, self.target, NO_MEMORY)
        except LimitError as error:
            judged = verdict.not_run(self.prepared.case, self.target, str(error))
        if self.follow_up:
            judged = follow_ups.settle(judged, self.follow_up.judge())
        if judged.result.verdict.fails and self.target.runtime is NNAPI:
            service = self.target.accelerator * (self.target.kind is Kind.ACCELERATOR)
            filters = gtest_filters(self.prepared.case, self.mode, service)
            judged = judged.changed(gtest_filters=filters)
        return judged.changed(mode=self.mode.value)

    def _judge(self, outcome: Outcome) -> ResultWithEvidence:
        """Judges the first outputs, and then what would overrule them, the gravest first."""
        expected = self.prepared.in_mode(self.mode)
        result, evidence = verdict.judge_outcome(expected, self.target, outcome)
        first, failure = result.verdict, None
        if outcome.status is Status.COMPUTED and not expected.case.expect_error:
            checker = RepeatChecker(self.prepared, self.mode, outcome)
            failure = next(checker.failures(first, self.target.runtime), None)
        if outcome.memory_violation:
            found = Comparison(Verdict.UNSAFE, outcome.memory_violation, result.differences)
            result, evidence = verdict.with_verdict(
                result, expected, outcome, found, Symptom.MEMORY
            )
            result = replace(result, stray_writes=outcome.stray_writes)
        elif failure:
            shown = replace(outcome, outputs=failure.actual)
            result, evidence = verdict.with_verdict(
                result, failure.expected, shown, failure.comparison, failure.symptom
            )
            result, other = replace(result, turn=failure.turn), self.prepared.other
            if evidence and failure.symptom is not Symptom.SMALL_BUFFER:
                inputs = other.inputs if other else ()
                evidence = evidence._replace(answers=checker.answers, other_inputs=inputs)
        elif outcome.first_try and not first.fails and first is not Verdict.NOT_RUN:
            message = f"{outcome.first_try}. Alone it gave {first}"
            message += ", so suspect a race, or what ran before"
            found = Comparison(Verdict.UNSTABLE, message, result.differences)
            result, evidence = verdict.with_verdict(result, expected, outcome, found, Symptom.DIED)
        # The evidence has the case as it was written, which replays every execution.
        return ResultWithEvidence(result, evidence and evidence._replace(case=self.prepared.case))


def evaluate_cases(
    cases: Sequence[Case], target: Target, mode: Mode = Mode.SYNC, settings: Settings | None = None
) -> Iterator[ResultWithEvidence]:
    """Prepares cases, runs them as one batch, and yields their results in order."""
    settings = settings or Settings()
    work = [(prepare(case, settings), mode) for case in cases]
    return map(Execution.judge, run_batch(work, target, settings))


def run_batch(work: Work, target: Target, settings: Settings) -> Iterator[Execution]:
    """Runs the work on a target, and yields an Execution for each piece of it, in order."""
    early: dict[int, Execution] = {}
    due = 0
    for position, execution in run_batch_unordered(work, target, settings):
        early[position] = execution
        while due in early:
            yield early.pop(due)
            due += 1


def run_batch_unordered(
    work: Work, target: Target, settings: Settings
) -> Generator[tuple[int, Execution], None, None]:
    """Yields each Execution with its position. The few that need a follow-up come last."""
    waiting = []
    for position, execution in enumerate(_send(work, target, settings)):
        prepared, mode, identity, outcome, _ = execution
        try:
            due = isinstance(outcome, Outcome) and follow_ups.due(prepared, mode, identity, outcome)
        except MemoryError:
            due, execution = None, execution._replace(outcome=OUT_OF_HOST_MEMORY)
        except LimitError as error:
            lost = replace(OUT_OF_HOST_MEMORY, message=str(error))
            due, execution = None, execution._replace(outcome=lost)
        if due:
            waiting.append((position, execution, due))
        else:
            yield position, execution
    follow_up_executions = _send([due for *_, due in waiting], target, settings)
    for (position, execution, _), follow_up in zip(waiting, follow_up_executions, strict=True):
        yield position, execution._replace(follow_up=follow_up)


def _send(work: Work, target: Target, settings: Settings) -> Iterator[Execution]:
    identity = target.identity
    unsent = [verdict.judge_unsent(p.case, p.reference, identity, mode) for p, mode in work]
    jobs = [
        prepared.job(mode, settings.preference, settings.timed)
        for (prepared, mode), result in zip(work, unsent, strict=True)
        if not result
    ]
    outcomes = _outcomes(jobs, target, settings.timeout)
    for (prepared, mode), result in zip(work, unsent, strict=True):
        yield Execution(prepared, mode, identity, result or next(outcomes))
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
        yield OUT_OF_HOST_MEMORY


def batched(
    items: Iterable[T],
    size_of: Callable[[T], tuple[int, int]],
    most_bytes: int,
    most_jobs: Iterable[int] = (),
) -> Iterator[list[T]]:
    """Cuts items into batches. `size_of` gives an item's number of jobs and their bytes.

    `most_jobs` has the limits of the first batches, and its last holds for all later ones. An item
    that passes a limit by itself is a batch of its own.
    """
    limits = iter(most_jobs)
    batch: list[T] = []
    jobs, size, limit = 0, 0, next(limits, math.inf)
    for item in items:
        its_jobs, its_size = size_of(item)
        if batch and (jobs + its_jobs > limit or size + its_size > most_bytes):
            yield batch
            batch, jobs, size, limit = [], 0, 0, next(limits, limit)
        batch.append(item)
        jobs, size = jobs + its_jobs, size + its_size
    if batch:
        yield batch
