"""What a default run of the bundled suites gives on each planted fault, for the cost of about two.

A faulty driver is the honest one until it fires, so a fault runs only on the cases where it does.
One in a kernel is executed once, and that result stands for each of the case's modes.
"""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from conformance.cases import Case, Selection, find_case_files
from conformance.judge import Verdict, comparison
from conformance.ops import OPERATIONS, Op
from conformance.results import Result
from conformance.runner import Workers
from conformance.runner.answers import answer
from conformance.runner.exercises import prepare
from conformance.runner.planning import Task, batches, modes_on, sample
from conformance.runner.suite import read_cases, spool_files
from conformance.runner.trying import attempts
from conformance.runner.verdicts import judge_outcome
from conformance.targets.protocol import Mode, Outcome
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import Fault, Mishandling, Oversight, Step

Key: TypeAlias = tuple[str, str]
"""A case's id, and a mode."""

TIMEOUT = 60
OVERSIGHTS = [name for name, fault in FAULTS.items() if isinstance(fault, Oversight)]
MISHANDLINGS = [fault for fault in FAULTS.values() if isinstance(fault, Mishandling)]
EVERYWHERE = {fault.name for fault in MISHANDLINGS if fault.kinds is Op and not fault.mode}
THINNED = 8
"""A fault that fires on every case costs a whole run, so it gets one case in so many."""

driver = cache(SimulatedTarget)


@dataclass
class PlantedRuns:
    """`fired` is where each fault's own condition holds, whether or not the case then fails."""

    honest: dict[Key, Result] = field(default_factory=dict)
    fired: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))
    failures: dict[str, dict[Key, Result]] = field(default_factory=lambda: defaultdict(dict))

    def results(self, faults: Sequence[str]) -> list[Result]:
        """Where several faults fail one case, the first's result stands."""
        results = dict(self.honest)
        for name in reversed(faults):
            results |= self.failures[name]
        is_thinned = not EVERYWHERE.isdisjoint(faults)
        return [each for each in results.values() if not is_thinned or _is_kept(each.id)]

    def add(self, case: Case, modes: Sequence[Mode]) -> None:
        answered = answer(case, TIMEOUT)
        job, firing = answered.job(), set(OVERSIGHTS if case.expect_error else ())

        def watch(step: Step) -> None:
            firing.update(fault.name for fault in _faults_of(step.op.name) if fault.fires(step))

        def judged(outcome: Outcome) -> Result:
            return judge_outcome(answered, driver().identity, outcome).result

        honest = driver().run_one(job, TIMEOUT, None if case.expect_error else watch)
        self.honest[case.id, Mode.SYNC] = judged(honest)
        for name, result in _around_kernels(case, modes):
            if name:
                self._note(name, result)
            else:
                self.honest[result.id, result.mode] = result
        run = [mode for mode in modes if self.honest[case.id, mode].verdict is not Verdict.SKIPPED]
        for name in firing:
            outcome = driver(name).run_one(job, TIMEOUT)
            is_honest = _content(outcome) == _content(honest)
            result = self.honest[case.id, Mode.SYNC] if is_honest else judged(outcome)
            for mode in run if result.verdict.fails or not case.expect_error else ():
                self._note(name, replace(result, mode=mode.value))

    def update(self, other: "PlantedRuns") -> None:
        self.honest |= other.honest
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
        entries = spool_files(find_case_files([]), 0, Selection(), workers, Path(spool)).entries
        sampled, target = sample(entries), driver().identity
        tasks = [Task(e, (modes_on(target, (), is_sampled=e.id in sampled),)) for e in entries]
        for part in workers.map(_of_batch, batches(tasks), ahead=4):
            runs.update(part)
    return runs


def _of_batch(batch: Sequence[Task]) -> PlantedRuns:
    comparison.SHOWN_ELEMENTS = 0  # Only the report reads them, and they cost more than the rest.
    runs = PlantedRuns()
    for task, case in zip(batch, read_cases(task.entry for task in batch), strict=True):
        runs.add(case, task.modes[0])
    return runs


def _around_kernels(case: Case, modes: Sequence[Mode]) -> Iterator[tuple[str, Result]]:
    """The results that take repeats or another mode. The honest driver's have no fault's name."""
    work = {"": [mode for mode in modes if mode is not Mode.SYNC]}
    for fault in () if case.expect_error else MISHANDLINGS:
        if fault.fires(case.model) and (fault.name not in EVERYWHERE or _is_kept(case.id)):
            work[fault.name] = [mode for mode in modes if fault.mode in (None, mode)]
    if any(work.values()):
        exercise = prepare(case, TIMEOUT)
        for name, its_modes in work.items():
            target = driver(name) if name else driver()
            for attempt in attempts([(exercise, mode) for mode in its_modes], target, TIMEOUT):
                yield name, attempt.judged().result


@cache
def _faults_of(operation: str) -> list[Fault]:
    kind = OPERATIONS[operation]
    return [f for f in FAULTS.values() if isinstance(f, Fault) and issubclass(kind, f.kinds)]


def _content(outcome: Outcome) -> object:
    return outcome.status, [(each.shape, each.tobytes()) for each in outcome.outputs]


def _is_kept(case_id: str) -> bool:
    return zlib.crc32(case_id.encode()) % THINNED == 0
