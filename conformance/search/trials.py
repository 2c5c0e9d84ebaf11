"""Tries planted faults on cases, and spends nothing where a fault can't show."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from conformance.cases import Case
from conformance.ops import OPERATIONS
from conformance.runner import RunOptions, verdicts
from conformance.runner.answers import Answer, answer
from conformance.runner.planning import Task
from conformance.runner.suite import read_cases
from conformance.runner.trying import try_cases
from conformance.search.coverage import Feature, exercised
from conformance.targets.protocol import Job, Mode, Outcome, Status
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import Fault, Mishandling, Oversight, Step

HONEST = SimulatedTarget()
MISHANDLINGS = [fault for fault in FAULTS.values() if isinstance(fault, Mishandling)]


@dataclass
class Findings:
    """`caught` has the id of the first case that catches each fault."""

    caught: dict[str, str] = field(default_factory=dict)
    exercised: set[Feature] = field(default_factory=set)


def try_batch(work: tuple[Sequence[Task], frozenset[str]], options: RunOptions) -> Findings:
    """`work` is the cases, and the faults that are still wanted."""
    batch, wanted = work
    findings = Findings()
    for case in read_cases(task.entry for task in batch):
        overridden = replace(case, tolerance=options.tolerance or case.tolerance)
        trial = _Trial(overridden, wanted.difference(findings.caught), options.timeout)
        findings.caught |= dict.fromkeys(filter(trial.catches, trial.firing), case.id)
        if trial.honest.status is Status.COMPUTED:
            findings.exercised |= trial.exercised
    return findings


def caught_by(case: Case, wanted: frozenset[str], timeout: float) -> list[str]:
    trial = _Trial(case, wanted, timeout)
    return sorted(filter(trial.catches, trial.firing))


@cache
def _faults_of(operation: str) -> list[Fault]:
    kind = OPERATIONS[operation]
    return [f for f in FAULTS.values() if isinstance(f, Fault) and issubclass(kind, f.kinds)]


class _Trial:
    """A faulty driver is the honest one until it fires, so one honest run tells which will."""

    def __init__(self, case: Case, wanted: frozenset[str], timeout: float) -> None:
        self._case = case
        self._wanted = wanted
        self._timeout = timeout
        self._job = Job(case.model, case.inputs, outputs=())
        self.exercised: set[Feature] = set()
        self.firing: set[str] = set()
        self.honest = HONEST.run_one(self._job, timeout, self._watch)
        if self.honest.status is Status.FAILED:
            self.firing.update(name for name in wanted if isinstance(FAULTS[name], Oversight))
        else:
            self.firing.update(
                f.name for f in MISHANDLINGS if f.name in wanted and f.fires(case.model)
            )

    def _watch(self, step: Step) -> None:
        self.exercised.update(exercised(step.op))
        faults = _faults_of(step.op.name)
        self.firing.update(f.name for f in faults if f.name in self._wanted and f.fires(step))

    def catches(self, fault: str) -> bool:
        if isinstance(planted := FAULTS[fault], Mishandling):
            mode = planted.mode or Mode.SYNC
            (judged,) = try_cases([self._case], SimulatedTarget(fault), mode=mode)
            return judged.result.verdict.fails and self._is_fair
        outcome = SimulatedTarget(fault).run_one(self._job, self._timeout)
        return not _are_alike(outcome, self.honest) and self._is_fair and self._fails(outcome)

    @cached_property
    def _answer(self) -> Answer:
        return answer(self._case, self._timeout)

    @cached_property
    def _is_fair(self) -> bool:
        """A case that fails every driver tells none apart."""
        reference = verdicts.judge_reference(self._answer).result
        return not (reference.verdict.fails or self._fails(self.honest))

    def _fails(self, outcome: Outcome) -> bool:
        return verdicts.judge_outcome(self._answer, HONEST.identity, outcome).result.verdict.fails


def _are_alike(a: Outcome, b: Outcome) -> bool:
    return (a.status, a.stage) == (b.status, b.stage) and all(
        x.shape == y.shape and x.tobytes() == y.tobytes()
        for x, y in zip(a.outputs, b.outputs, strict=True)
    )
