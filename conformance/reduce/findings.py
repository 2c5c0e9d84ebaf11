"""From a run folder's failures to those that reductions start from, and to their targets."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from conformance.diagnosis import findings_of
from conformance.errors import UsageError
from conformance.results import Result, Run
from conformance.targets.protocol import Identity, Kind, Target

MOST_STARTS = 3
"""Where a finding's smallest case doesn't fail again, the next is tried."""


class Subject(NamedTuple):
    """A finding, or one case. Of its `failures`, the first that comes again is reduced."""

    title: str
    failures: Sequence[Result]


def of_findings(run: Run) -> list[Subject]:
    failures = {(each.target, each.id, each.mode): each for each in run.failures()}
    return [
        Subject(each.title, [failures[each.target, *key] for key in each.members[:MOST_STARTS]])
        for each in findings_of(run)
    ]


def of_case(run: Run, case_id: str) -> list[Subject]:
    """One for each target on which it failed. The name of a failure's folder serves as an id."""
    by_target: dict[str, list[Result]] = {}
    for failure in run.failures():
        if case_id in (failure.id, Path(failure.evidence).name):
            by_target.setdefault(failure.target, []).append(failure)
    if not by_target:
        advice = "copy an id from its report, or leave it out to reduce a case of each finding"
        raise UsageError(f"no case called {case_id} failed in {run.folder}; {advice}")
    return [Subject(case_id, failures[:MOST_STARTS]) for failures in by_target.values()]


def devices_of(subjects: Sequence[Subject], run: Run) -> list[str]:
    """Only those on which something failed need be there."""
    failed = {subject.failures[0].target for subject in subjects}
    targets = (t for t in run.header.targets if t.name in failed and t.kind is not Kind.REFERENCE)
    return list(dict.fromkeys(target.device for target in targets))


def paired(
    subjects: Sequence[Subject], run: Run, targets: Sequence[Target]
) -> list[tuple[Subject, Target]]:
    """Each with the target that it failed on, or else the same accelerator of another phone.

    Where there is neither, as with a driver's next build, each is tried on every target.
    """
    identities = {each.name: each for each in run.header.targets}

    def likeness(old: Identity, new: Identity) -> int:
        return (old.name == new.name) + (old.accelerator == new.accelerator)

    scored = [
        (likeness(identities[subject.failures[0].target], target.identity), subject, target)
        for subject in subjects
        for target in targets
    ]
    best = max((score for score, _, _ in scored), default=0)
    return [(subject, target) for score, subject, target in scored if score == best]
