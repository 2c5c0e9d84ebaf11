"""Computes what a default run of the bundled suites gives on every planted fault, cheaply.

A faulty driver behaves like the correct one until it fires, so a fault is run only on the cases
where it does. A fault in a kernel is executed once, and that result stands for each of the case's
modes. All faults together then cost about as much as two runs.
diagnosis.py uses it for the scores of findings in docs/benchmarks.md.
"""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from conformance.cases import Case, find_case_files
from conformance.choices import Mode
from conformance.evaluate import Settings, judge_outcome, prepare, run_batch, run_reference
from conformance.judge import Verdict, difference
from conformance.ops import Op
from conformance.results import Result
from conformance.runner import (
    RunOptions,
    Task,
    Workers,
    modes_on,
    read_cases,
    sample,
    spool_files,
    task_batches,
)
from conformance.strength.score import (
    EXECUTION_FAULTS,
    VALIDATION_FAULTS,
    kernel_faults_of,
    same_outcome,
)
from conformance.targets.protocol import Outcome
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import Step

Key: TypeAlias = tuple[str, str]
"""A case's id, and a mode."""

TIMEOUT = 60
EVERYWHERE = {fault.name for fault in EXECUTION_FAULTS if fault.kinds is Op and not fault.mode}
THINNED = 8
"""A fault that fires on every case costs a whole run, so it gets one case in so many."""

driver = cache(SimulatedTarget)


@dataclass
class PlantedRuns:
    """Holds every fault's results. `fired` is where a fault fires, even if the case passes."""

    correct: dict[Key, Result] = field(default_factory=dict)
    fired: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))
    failures: dict[str, dict[Key, Result]] = field(default_factory=lambda: defaultdict(dict))

    def results(self, faults: Sequence[str]) -> list[Result]:
        """Returns a run with these faults. Where several fail a case, the first one counts."""
        results = dict(self.correct)
        for name in reversed(faults):
            results |= self.failures[name]
        is_thinned = not EVERYWHERE.isdisjoint(faults)
        return [each for each in results.values() if not is_thinned or _is_kept(each.id)]

    def add(self, case: Case, modes: Sequence[Mode]) -> None:
        expected = run_reference(case, TIMEOUT)
        job, firing = expected.job(), set(VALIDATION_FAULTS if case.expect_error else ())

        def watch(step: Step) -> None:
            firing.update(
                fault.name for fault in kernel_faults_of(step.op.name) if fault.fires(step)
            )

        def judged(outcome: Outcome) -> Result:
            return judge_outcome(expected, driver().identity, outcome).result

        correct = driver().run_one(job, TIMEOUT, None if case.expect_error else watch)
        self.correct[case.id, Mode.SYNC] = judged(correct)
        for name, result in _around_kernels(case, modes):
            if name:
                self._note(name, result)
            else:
                self.correct[result.id, result.mode] = result
        run = [mode for mode in modes if self.correct[case.id, mode].verdict is not Verdict.SKIPPED]
        for name in firing:
            outcome = driver(name).run_one(job, TIMEOUT)
            is_correct = same_outcome(outcome, correct)
            result = self.correct[case.id, Mode.SYNC] if is_correct else judged(outcome)
            for mode in run if result.verdict.fails or not case.expect_error else ():
                self._note(name, replace(result, mode=mode.value))

    def update(self, other: "PlantedRuns") -> None:
        self.correct |= other.correct
        for name in FAULTS:
            self.fired[name] |= other.fired[name]
            self.failures[name] |= other.failures[name]

    def _note(self, fault: str, result: Result) -> None:
        self.fired[fault].add((result.id, result.mode))
        if result.verdict.fails:
            self.failures[fault][result.id, result.mode] = result


def planted_runs(jobs: int) -> PlantedRuns:
    runs = PlantedRuns()
    with tempfile.TemporaryDirectory() as spool, Workers(jobs) as workers:
        refs = spool_files(find_case_files([]), RunOptions(), workers, Path(spool)).refs
        sampled, target = sample(refs), driver().identity
        tasks = [Task(e, (modes_on(target, (), is_sampled=e.id in sampled),)) for e in refs]
        for part in workers.map(_of_batch, task_batches(tasks), ahead=4):
            runs.update(part)
    return runs


def _of_batch(batch: Sequence[Task]) -> PlantedRuns:
    difference.SHOWN_ELEMENTS = 0  # Only the report reads them, and they cost more than the rest.
    runs = PlantedRuns()
    for task, case in zip(batch, read_cases(task.ref for task in batch), strict=True):
        runs.add(case, task.modes[0])
    return runs


def _around_kernels(case: Case, modes: Sequence[Mode]) -> Iterator[tuple[str, Result]]:
    """Yields the results that need repeats or another mode, each with its fault's name or ""."""
    work = {"": [mode for mode in modes if mode is not Mode.SYNC]}
    for fault in () if case.expect_error else EXECUTION_FAULTS:
        if fault.fires(case.model) and (fault.name not in EVERYWHERE or _is_kept(case.id)):
            work[fault.name] = [mode for mode in modes if fault.mode in (None, mode)]
    if any(work.values()):
        prepared = prepare(case, Settings())
        for name, its_modes in work.items():
            target = driver(name) if name else driver()
            batch = [(prepared, mode) for mode in its_modes]
            for execution in run_batch(batch, target, Settings(TIMEOUT)):
                yield name, execution.judge().result


def _is_kept(case_id: str) -> bool:
    return zlib.crc32(case_id.encode()) % THINNED == 0
