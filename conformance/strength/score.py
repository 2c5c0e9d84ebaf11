"""Measures how strong a set of cases is: the planted faults it catches, and what it leaves out."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case, find_case_files
from conformance.choices import Mode
from conformance.evaluate import evaluate_cases, verdict
from conformance.evaluate.expected import Expected, run_reference
from conformance.ops import OPERATIONS
from conformance.runner import RunOptions, Task, Workers, read_cases, spool_files, task_batches
from conformance.strength.coverage import CoveragePoint, exercised, gaps
from conformance.targets.protocol import Job, Outcome, Status
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import (
    ExecutionFault,
    KernelFault,
    Step,
    ValidationFault,
)

BATCHES_AHEAD = 2
CORRECT_DRIVER = SimulatedTarget()
VALIDATION_FAULTS = {name for name, fault in FAULTS.items() if isinstance(fault, ValidationFault)}
EXECUTION_FAULTS = [fault for fault in FAULTS.values() if isinstance(fault, ExecutionFault)]


class Strength(NamedTuple):
    """Holds a measured strength. `caught` maps each fault to the first case that catches it."""

    cases: int
    caught: dict[str, str]
    missed: list[str]
    gaps: list[CoveragePoint]


def measure_strength(
    paths: Sequence[Path | str],
    options: RunOptions,
    progress: Callable[[int, int], None] | None = None,
) -> Strength:
    """Tries every fault on the cases. `progress` gets the number of cases done, and of all."""
    first: dict[str, str] = {}
    exercised: set[CoveragePoint] = set()
    done = 0
    files = find_case_files(paths)
    with (
        tempfile.TemporaryDirectory(prefix="conformance-") as spool,
        Workers(options.jobs) as workers,
    ):
        suite = spool_files(files, options, workers, Path(spool))
        planned = list(task_batches(map(Task, suite.refs)))
        # A batch skips only what an earlier one has caught, so the order of work changes nothing.
        work = ((batch, frozenset(FAULTS.keys() - first.keys())) for batch in planned)
        scores = workers.map(partial(score_batch, options=options), work, ahead=BATCHES_AHEAD)
        for batch, score in zip(planned, scores, strict=True):
            first = score.caught | first
            exercised |= score.exercised
            done += len(batch)
            if progress:
                progress(done, len(suite.refs))
    caught = {name: first[name] for name in FAULTS if name in first}
    missed = [name for name in FAULTS if name not in first]
    return Strength(len(suite.refs), caught, missed, gaps(exercised))


@dataclass
class BatchScore:
    """A BatchScore holds the first case to catch each fault in one batch, and what it covers."""

    caught: dict[str, str] = field(default_factory=dict)
    exercised: set[CoveragePoint] = field(default_factory=set)


def score_batch(work: tuple[Sequence[Task], frozenset[str]], options: RunOptions) -> BatchScore:
    """Scores one batch. `work` is its cases, and the faults that are still uncaught."""
    batch, wanted = work
    score = BatchScore()
    for case in read_cases(task.ref for task in batch):
        overridden = options.settings.with_tolerance(case)
        probe = FaultProbe(overridden, wanted.difference(score.caught), options.timeout)
        score.caught |= dict.fromkeys(probe.caught(), case.id)
        if probe.correct.status is Status.COMPUTED:
            score.exercised |= probe.exercised
    return score


@cache
def kernel_faults_of(operation: str) -> list[KernelFault]:
    kind = OPERATIONS[operation]
    return [f for f in FAULTS.values() if isinstance(f, KernelFault) and issubclass(kind, f.kinds)]


class FaultProbe:
    """Finds which of the `wanted` faults one case catches.

    A faulty driver behaves like the correct one until its fault fires. One correct run therefore
    shows which faults can fire, and only those are then run.
    """

    def __init__(self, case: Case, wanted: frozenset[str], timeout: float) -> None:
        self._case = case
        self._wanted = wanted
        self._timeout = timeout
        self._job = Job(case.model, case.inputs, outputs=())
        self.exercised: set[CoveragePoint] = set()
        self._firing: set[str] = set()
        self.correct = CORRECT_DRIVER.run_one(self._job, timeout, self._watch)
        if self.correct.status is Status.FAILED:
            self._firing |= wanted & VALIDATION_FAULTS
        else:
            self._firing |= wanted & {f.name for f in EXECUTION_FAULTS if f.fires(case.model)}

    def _watch(self, step: Step) -> None:
        self.exercised.update(exercised(step.op))
        faults = kernel_faults_of(step.op.name)
        self._firing.update(f.name for f in faults if f.name in self._wanted and f.fires(step))

    def caught(self) -> list[str]:
        """Returns the wanted faults that the case fails on."""
        return sorted(filter(self._catches, self._firing))

    def _catches(self, fault: str) -> bool:
        if isinstance(planted := FAULTS[fault], ExecutionFault):
            mode = planted.mode or Mode.SYNC
            (judged,) = evaluate_cases([self._case], SimulatedTarget(fault), mode=mode)
            return judged.result.verdict.fails and self._is_fair
        outcome = SimulatedTarget(fault).run_one(self._job, self._timeout)
        return not same_outcome(outcome, self.correct) and self._is_fair and self._fails(outcome)

    @cached_property
    def _answer(self) -> Expected:
        return run_reference(self._case, self._timeout)

    @cached_property
    def _is_fair(self) -> bool:
        """Whether the reference and the correct driver pass, or else a failure shows nothing."""
        reference = verdict.judge_reference(self._answer).result
        return not (reference.verdict.fails or self._fails(self.correct))

    def _fails(self, outcome: Outcome) -> bool:
        judged = verdict.judge_outcome(self._answer, CORRECT_DRIVER.identity, outcome)
        return judged.result.verdict.fails


def same_outcome(a: Outcome, b: Outcome) -> bool:
    return (a.status, a.stage) == (b.status, b.stage) and all(
        x.shape == y.shape and x.tobytes() == y.tobytes()
        for x, y in zip(a.outputs, b.outputs, strict=True)
    )
