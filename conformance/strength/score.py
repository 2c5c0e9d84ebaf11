"""Measures how strong a set of cases is: the planted faults it catches, and what it leaves out."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from conformance.cases import Case, find_case_files
from conformance.choices import Mode
from conformance.evaluate import (
    Expected,
    Settings,
    evaluate_cases,
    judge_outcome,
    judge_reference,
    run_reference,
)
from conformance.ops import OPERATIONS
from conformance.runner import (
    CaseRef,
    RunOptions,
    Task,
    Workers,
    read_cases,
    spool_files,
    task_batches,
)
from conformance.strength.coverage import CoveragePoint, gaps, points_of
from conformance.targets.protocol import Job, Outcome, Status
from conformance.targets.simulated import ALL_FAULTS, FAULTS, LITERT_FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import (
    ExecutionFault,
    KernelFault,
    Step,
    ValidationFault,
)
from conformance.targets.simulated.target import ON_LITERT

BATCHES_AHEAD = 2
CORRECT_DRIVER, CORRECT_LITERT = SimulatedTarget(), SimulatedTarget(ON_LITERT)
VALIDATION_FAULTS = {name for name, fault in FAULTS.items() if isinstance(fault, ValidationFault)}
EXECUTION_FAULTS = [fault for fault in FAULTS.values() if isinstance(fault, ExecutionFault)]


class Strength(NamedTuple):
    """A Strength is a set of cases' score. `caught` maps each fault to the first to catch it.

    What only LiteRT has, with the faults in it, counts if any of the cases needs LiteRT.
    """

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
    covered: set[CoveragePoint] = set()
    done, on_litert = 0, False
    files = find_case_files(paths)
    with TemporaryDirectory(prefix="conformance-") as spool, Workers(options.jobs) as workers:
        refs = spool_files(files, options, workers, Path(spool)).refs
        batches = [[task.ref for task in batch] for batch in task_batches(map(Task, refs))]
        # A batch skips only what an earlier one has caught, so the order of work changes nothing.
        work = ((batch, ALL_FAULTS.keys() - first.keys()) for batch in batches)
        scores = workers.map(partial(_score, settings=options.settings), work, ahead=BATCHES_AHEAD)
        for batch, (caught, points, needs_litert) in zip(batches, scores, strict=True):
            first = caught | first
            covered |= points
            on_litert |= needs_litert
            done += len(batch)
            if progress:
                progress(done, len(refs))
    faults = ALL_FAULTS if on_litert else FAULTS
    caught = {name: first[name] for name in faults if name in first}
    missed = [name for name in faults if name not in first]
    return Strength(done, caught, missed, gaps(covered, on_litert=on_litert))


def _score(
    work: tuple[Sequence[CaseRef], set[str]], settings: Settings
) -> tuple[dict[str, str], set[CoveragePoint], bool]:
    """Returns the first case of a batch to catch each wanted fault, and what the batch covers.

    The third value says whether any of its cases needs LiteRT.
    """
    (refs, wanted), needs_litert = work, False
    caught: dict[str, str] = {}
    covered: set[CoveragePoint] = set()
    for case in map(settings.with_tolerance, read_cases(refs)):
        probe = FaultProbe(case, wanted - caught.keys(), settings.timeout)
        caught |= dict.fromkeys(probe.caught(), case.id)
        needs_litert |= bool(case.nnapi_gap)
        if probe.correct.status is Status.COMPUTED:
            covered |= probe.covered
    return caught, covered, needs_litert


@cache
def kernel_faults_of(operation: str, *, on_litert: bool = False) -> list[KernelFault]:
    kind, faults = OPERATIONS[operation], (LITERT_FAULTS if on_litert else FAULTS).values()
    return [f for f in faults if isinstance(f, KernelFault) and issubclass(kind, f.kinds)]


class FaultProbe:
    """A FaultProbe finds which of the `wanted` faults one case catches.

    A faulty driver behaves like the correct one until its fault fires. One correct run therefore
    shows which faults can fire, and only those are then run. A case that NNAPI can't express is
    tried on LiteRT's faults, and any other on NNAPI's.
    """

    def __init__(self, case: Case, wanted: set[str], timeout: float) -> None:
        self._on_litert = bool(case.nnapi_gap)
        self._driver = CORRECT_LITERT if self._on_litert else CORRECT_DRIVER
        wanted = wanted & (LITERT_FAULTS if self._on_litert else FAULTS).keys()
        self._case, self._wanted, self._timeout = case, wanted, timeout
        self._job = Job(case.model, case.inputs, outputs=())
        self.covered: set[CoveragePoint] = set()
        self._firing: set[str] = set()
        self.correct = self._driver.run_one(self._job, timeout, self._watch)
        if self.correct.status is Status.FAILED:
            self._firing |= wanted & VALIDATION_FAULTS
        else:
            self._firing |= wanted & {f.name for f in EXECUTION_FAULTS if f.fires(case.model)}

    def _watch(self, step: Step) -> None:
        self.covered.update(points_of(step.op))
        faults = kernel_faults_of(step.op.name, on_litert=self._on_litert)
        self._firing.update(f.name for f in faults if f.name in self._wanted and f.fires(step))

    def caught(self) -> list[str]:
        """Returns the wanted faults that the case fails on."""
        return sorted(filter(self._catches, self._firing))

    def _catches(self, fault: str) -> bool:
        if isinstance(planted := ALL_FAULTS[fault], ExecutionFault):
            mode = planted.mode or Mode.SYNC
            (judged,) = evaluate_cases([self._case], SimulatedTarget(fault), mode=mode)
            return judged.result.verdict.fails and self._is_fair
        outcome = SimulatedTarget(fault).run_one(self._job, self._timeout)
        return not same_outcome(outcome, self.correct) and self._is_fair and self._fails(outcome)

    @cached_property
    def _expected(self) -> Expected:
        return run_reference(self._case, self._timeout)

    @cached_property
    def _is_fair(self) -> bool:
        """Whether the reference and the correct driver pass, or else a failure shows nothing."""
        reference = judge_reference(self._expected).result
        return not (reference.verdict.fails or self._fails(self.correct))

    def _fails(self, outcome: Outcome) -> bool:
        judged = judge_outcome(self._expected, self._driver.identity, outcome)
        return judged.result.verdict.fails


def same_outcome(a: Outcome, b: Outcome) -> bool:
    return (a.status, a.stage) == (b.status, b.stage) and all(
        x.shape == y.shape and x.tobytes() == y.tobytes()
        for x, y in zip(a.outputs, b.outputs, strict=True)
    )
