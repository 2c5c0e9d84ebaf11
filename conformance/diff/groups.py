"""Joins the changes that have one cause, and words a sentence for each such group."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from conformance.cases.ids import file_part
from conformance.choices import Mode
from conformance.diagnosis import Finding, diagnose, findings_of
from conformance.diagnosis.explanation import read_explanations
from conformance.diagnosis.finding import frequency, subject_of
from conformance.diagnosis.guesses import guess_groups
from conformance.diagnosis.slim import slim_results
from conformance.diff.changes import NOT_TESTED, Change, ChangeKind
from conformance.diff.pairing import Pairing
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Result

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class ChangeGroup:
    """A ChangeGroup holds changes of one kind, on one target, that share a cause."""

    kind: ChangeKind
    target: str
    sentence: str
    changes: tuple[Change, ...]
    """The first of these is the one to show."""
    message: str = ""
    """What that first case gave."""
    finding: Finding | None = None
    """The fault, if the group is about one. That of a fix is the old run's."""

    @property
    def cases(self) -> int:
        return len({each.id for each in self.changes})

    @property
    def title(self) -> str:
        is_guess = bool(self.finding and self.finding.is_guess)
        return f"{self.sentence}{' (unconfirmed)' * is_guess}: {counted(self.cases, 'case')}"


def group_changes(pairing: Pairing, changes: Iterable[Change]) -> list[ChangeGroup]:
    """Returns groups in the order of their kinds, the largest first. Each change is in one."""
    groups: list[ChangeGroup] = []
    for (kind, target), alike in _by(changes, lambda each: (each.kind, each.target)).items():
        groups += _GROUPERS.get(kind, _by_file)(pairing, target, alike)
    order = list(ChangeKind).index
    return sorted(groups, key=lambda g: (order(g.kind), -g.cases, g.target, g.sentence))


def _by(changes: Iterable[Change], key: Callable[[Change], K]) -> dict[K, list[Change]]:
    found = defaultdict(list)
    for change in changes:
        found[key(change)].append(change)
    return found


def _keyed(changes: Iterable[Change]) -> dict[tuple[str, str], Change]:
    return {(each.id, each.mode): each for each in changes}


def _on(pairing: Pairing, target: str) -> Iterator[Result]:
    return (each for each in pairing.new.results() if each.target == target)


def _of_finding(kind: ChangeKind, finding: Finding, changes: Sequence[Change]) -> ChangeGroup:
    first = changes[0]
    message = finding.message if (first.id, first.mode) == (finding.case, finding.mode) else ""
    members = tuple(each._replace(kind=kind) for each in changes)
    return ChangeGroup(kind, first.target, finding.sentence, members, message, finding)


def _faults(pairing: Pairing, target: str, changes: Sequence[Change]) -> Iterator[ChangeGroup]:
    """Tells the old faults that have spread from the new ones."""
    left, run, old = _keyed(changes), pairing.new, pairing.shared_sentences(target)
    found = [each for each in findings_of(run) if each.target == target]
    for finding in (each for each in found if each.sentence in old):
        if members := [left.pop(key) for key in finding.members if key in left]:
            yield _of_finding(ChangeKind.WIDER_FAULT, finding, members)
    found = [each for each in found if left.keys() & each.members]
    if any(key not in left for finding in found for key in finding.members):
        # Old failures would blur the conditions of the new ones.
        results = (r for r in _on(pairing, target) if not r.verdict.fails or (r.id, r.mode) in left)
        found = diagnose(results, read_explanations(run.folder))
    for finding in found:
        yield _of_finding(ChangeKind.NEW_FAULT, finding, [left[key] for key in finding.members])


def _by_finding(pairing: Pairing, target: str, changes: Sequence[Change]) -> Iterator[ChangeGroup]:
    new = _keyed(changes)
    for finding in (each for each in findings_of(pairing.new) if each.target == target):
        if members := [new[key] for key in finding.members if key in new]:
            yield _of_finding(members[0].kind, finding, members)


def _by_old_finding(
    pairing: Pairing, target: str, changes: Sequence[Change]
) -> Iterator[ChangeGroup]:
    """A fault is fixed only if each of its cases that the new run tested now passes."""
    new, before = _keyed(changes), pairing.targets[target]
    tested = (each for each in _on(pairing, target) if each.verdict not in NOT_TESTED)
    unfixed = {(each.id, each.mode) for each in tested if each.verdict is not Verdict.PASS}
    sentences = pairing.shared_sentences(target)
    for finding in (each for each in findings_of(pairing.old) if each.target == before.name):
        keys = [(pairing.new_id(case_id), mode) for case_id, mode in finding.members]
        if members := [new[key] for key in keys if key in new]:
            kind = members[0].kind
            lasts = finding.sentence in sentences or not unfixed.isdisjoint(keys)
            kind = ChangeKind.PARTLY_FIXED if kind is ChangeKind.FIXED and lasts else kind
            yield replace(_of_finding(kind, finding, members), message="")


def _by_support(pairing: Pairing, target: str, changes: Sequence[Change]) -> Iterator[ChangeGroup]:
    """Finds the conditions of a change of support, as the diagnosis guesses those of failures."""
    kind, changed = changes[0].kind, _keyed(changes)
    if target not in pairing.targets:
        yield ChangeGroup(kind, target, f"{target} is gone", tuple(changes))
        return
    is_lost, messages = kind is ChangeKind.LOST_SUPPORT, {}

    def observed() -> Iterator[Result]:
        for result in _on(pairing, target):
            if (key := (result.id, result.mode)) in changed:
                messages[key] = result.message
                yield replace(result, verdict=Verdict.MISMATCH, expect_error=False, known="")
            elif result.executed or (not is_lost and result.verdict is Verdict.UNSUPPORTED):
                yield replace(result, verdict=Verdict.PASS)

    results = slim_results(observed())[target, False]
    failures, passes = ([r for r in results if bool(r.failure) is side] for side in (True, False))
    for condition, found in guess_groups(failures, passes):
        subject = subject_of(condition.ops) + f", {condition.types}," * bool(condition.types)
        verb = "are" if condition.ops[1:] else "is"
        unchanged = sum(any(map(condition.covers, each.ops)) for each in passes)
        when = condition.clause or frequency(condition, len(found), unchanged) * bool(unchanged)
        words = subject, verb, "no longer" if is_lost else "now", "accelerated", when
        keys = [(each.id, each.mode) for each in sorted(found, key=lambda each: each.order)]
        members = tuple(changed[key] for key in keys)
        yield ChangeGroup(kind, target, " ".join(words).strip(), members, messages[keys[0]])


def _by_verdicts(_: Pairing, target: str, changes: Sequence[Change]) -> Iterator[ChangeGroup]:
    for (old, new), alike in _by(changes, lambda each: (each.old, each.new)).items():
        yield ChangeGroup(alike[0].kind, target, f"from {old} to {new}", _sorted(alike))


def _by_file(_: Pairing, target: str, changes: Sequence[Change]) -> Iterator[ChangeGroup]:
    for file, alike in _by(changes, lambda each: file_part(each.id)).items():
        yield ChangeGroup(alike[0].kind, target, file or "cases of no file", _sorted(alike))


def _sorted(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(sorted(changes, key=lambda each: (each.mode != Mode.SYNC, each.id, each.mode)))


_GROUPERS = {
    ChangeKind.NEW_FAULT: _faults,
    ChangeKind.NEW_CASE_FAILS: _by_finding,
    ChangeKind.LOST_SUPPORT: _by_support,
    ChangeKind.FIXED: _by_old_finding,
    ChangeKind.FAILURE_DECLINED: _by_old_finding,
    ChangeKind.GAINED_SUPPORT: _by_support,
    ChangeKind.KNOWN_FAULT: _by_finding,
    ChangeKind.OTHER: _by_verdicts,
}
