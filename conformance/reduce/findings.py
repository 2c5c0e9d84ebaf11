"""Reduces the failures of a run folder: picks the cases and their targets, and writes repros."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case
from conformance.choices import Mode
from conformance.diagnosis import findings_of
from conformance.errors import UsageError
from conformance.evaluate import Settings
from conformance.phrases import counted
from conformance.reduce.reducer import Reduction, reduce_case
from conformance.reduce.repro import write_repro
from conformance.results import Result, Run
from conformance.runner import RunOptions
from conformance.targets.protocol import Kind, Target

MOST_TRIED = 3
"""If a group's smallest case doesn't fail again, the next is tried, up to this many."""


class FailureGroup(NamedTuple):
    """A FailureGroup has one finding's or case's failures. The first to recur is reduced."""

    title: str
    failures: Sequence[Result]

    @property
    def target(self) -> str:
        return self.failures[0].target


def groups_of_findings(run: Run) -> list[FailureGroup]:
    failures = {(each.target, each.id, each.mode): each for each in run.failures()}
    return [
        FailureGroup(each.title, [failures[each.target, *key] for key in each.members[:MOST_TRIED]])
        for each in findings_of(run)
    ]


def groups_of_case(run: Run, case_id: str) -> list[FailureGroup]:
    """Returns a group for each target that failed a case, given by its id or its folder's name."""
    by_target: dict[str, list[Result]] = {}
    for failure in run.failures():
        if case_id in (failure.id, Path(failure.evidence).name):
            by_target.setdefault(failure.target, []).append(failure)
    if not by_target:
        advice = "copy an id from its report, or leave it out to reduce a case of each finding"
        raise UsageError(f"no case called {case_id} failed in {run.folder}; {advice}")
    return [FailureGroup(case_id, failures[:MOST_TRIED]) for failures in by_target.values()]


def devices_of(groups: Sequence[FailureGroup], run: Run) -> list[str]:
    """Returns the devices on which these groups failed. The run's others need not be attached."""
    failed = {group.target for group in groups}
    targets = (t for t in run.header.targets if t.name in failed and t.kind is not Kind.REFERENCE)
    return list(dict.fromkeys(target.device for target in targets))


@dataclass
class RunReducer:
    """A RunReducer writes a run's reduced failures to `out`, and reports by `say` and `warn`."""

    run: Run
    out: Path
    timeout: float
    say: Callable[[str], None]
    warn: Callable[[str], None]

    def reduce(self, groups: Sequence[FailureGroup], targets: Sequence[Target]) -> bool:
        """Reduces a case of each group, and returns False if some group didn't fail again.

        A group is tried on the target that it failed on, or else on the same accelerator of another
        phone. If no group has either, as with a driver's next build, each is tried on every target.
        """
        identities = {each.name: each for each in self.run.header.targets}

        def likeness(group: FailureGroup, target: Target) -> int:
            old, new = identities[group.target], target.identity
            return (old.name == new.name) + (old.accelerator == new.accelerator)

        best = max((likeness(group, target) for group in groups for target in targets), default=0)
        has_missed = False
        for group in groups:
            if chosen := [target for target in targets if likeness(group, target) == best]:
                has_missed |= not self._reduce_group(group, chosen, names_target=len(targets) > 1)
            else:
                self.warn(f"Left out, as it failed on {group.target}: {group.title}")
        return not has_missed

    def _reduce_group(
        self, group: FailureGroup, targets: Sequence[Target], *, names_target: bool
    ) -> bool:
        for target in targets:
            self.say(f"Reducing {group.title}" + f" on {target.identity.name}" * names_target)
            if any(self._reduce_failure(failure, target) for failure in group.failures):
                return True
        return False

    def _reduce_failure(self, failure: Result, target: Target) -> bool:
        """Returns whether it failed again. However the search ends, the best case is written."""
        case, mode, steps = self.run.saved_case(failure), Mode(failure.mode), list[Reduction]()
        settings = Settings(self.timeout, RunOptions.of(self.run).preference)
        try:
            reduction = reduce_case(case, target, failure.verdict, mode, settings, steps.append)
        except KeyboardInterrupt:
            self.warn(f"Interrupted. The smallest cases so far are in {self.out.absolute()}")
            raise
        finally:
            paths = write_repro(steps[-1], self.out, Path(failure.evidence).name) if steps else []
        result = reduction.judged.result
        if not reduction.reproduced:
            now = f"{result.verdict}" + f" ({result.message})" * bool(result.message)
            self.warn(
                f"  {failure.id} does not reproduce: it gave {failure.verdict}, and now {now}"
            )
            return False
        batches = counted(reduction.batches, "batch", "batches")
        change = f"From {_size(case)} to {_size(reduction.case)}, in {batches}"
        self.say(f"  {'An invalid model stays as it is' if case.expect_error else change}")
        self.say(f"  {result.verdict}: {result.message}")
        for path in paths:
            self.say(f"  {path.absolute()}")
        return True


def _size(case: Case) -> str:
    operations = sum(len(graph.operations) for graph in case.model.graphs)
    constants = (each.value for each in case.model.main.operands if each.type.is_tensor)
    values = sum(each.size for each in (*case.inputs, *constants) if each is not None)
    return f"{counted(operations, 'operation')} and {counted(values, 'value')}"
