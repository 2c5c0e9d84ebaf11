"""Defines a Diff, which is the whole comparison of two runs, with its headline and exit code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from conformance.diff.changes import NOT_TESTED, Change, ChangeKind, changes
from conformance.diff.groups import ChangeGroup, group_changes
from conformance.diff.pairing import Pairing
from conformance.errors import IncompleteError
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Run
from conformance.results.conclusion import Ending
from conformance.results.shards import as_whole
from conformance.results.slowdowns import Slowdown, SpeedComparison, compare_speed

_UNTESTED = (None, *NOT_TESTED)
_NO_TIMES = "The runs have no times of the same cases, so --max-slowdown has nothing to judge."
_NOT_TIMED = "Without --time, each case was timed once, so only a large slowdown would show."
_COUNTED_FAULTS = {
    ChangeKind.NEW_FAULT: ("new fault", "new faults"),
    ChangeKind.WIDER_FAULT: ("fault has spread", "faults have spread"),
    ChangeKind.FIXED: ("fixed", "fixed"),
    ChangeKind.PARTLY_FIXED: ("partly fixed", "partly fixed"),
}
_COUNTED_CASES = {
    ChangeKind.NEW_CASE_FAILS: ("new case fails", "new cases fail"),
    ChangeKind.LOST_SUPPORT: ("case no longer accelerated", "cases no longer accelerated"),
    ChangeKind.FAILURE_DECLINED: ("failing case now declined", "failing cases now declined"),
    ChangeKind.GAINED_SUPPORT: ("case newly accelerated", "cases newly accelerated"),
    ChangeKind.KNOWN_FAULT: ("more case with a known fault", "more cases with a known fault"),
    ChangeKind.OTHER: ("other change", "other changes"),
    ChangeKind.VANISHED: ("case vanished", "cases vanished"),
    ChangeKind.ADDED: ("case added", "cases added"),
}


@dataclass(frozen=True)
class Diff:
    """A Diff says what changed from the run `old` to the run `new`."""

    old: Run
    new: Run
    targets: Mapping[str, str]
    """The name of the old target that each new one was compared with, by the new one's name."""
    groups: Sequence[ChangeGroup]
    compared: int
    """The number of results that both runs tested."""
    gaps: Sequence[str]
    """Why the runs can't be compared in full, in sentences. There are some exactly at exit 3."""
    notes: Sequence[str]
    """What else was left out, in sentences."""
    slowdowns: Sequence[Slowdown]
    max_slowdown: float | None
    """A slowdown by more than this factor is a regression. Without it, none is."""

    @property
    def changes(self) -> Iterator[Change]:
        return (change for group in self.groups for change in group.changes)

    @property
    def has_regressed(self) -> bool:
        is_slow = any(map(self.is_too_slow, self.slowdowns))
        return is_slow or any(group.kind.is_regression for group in self.groups)

    def is_too_slow(self, slowdown: Slowdown) -> bool:
        return self.max_slowdown is not None and slowdown.factor > self.max_slowdown

    @property
    def exit_code(self) -> int:
        return IncompleteError.exit_code if self.gaps else int(self.has_regressed)

    def of_kind(self, kind: ChangeKind) -> list[ChangeGroup]:
        return [group for group in self.groups if group.kind is kind]

    def count(self, kind: ChangeKind) -> int:
        """Counts faults, or for the kinds that aren't about a whole fault, cases."""
        groups = self.of_kind(kind)
        ids = {change.id for group in groups for change in group.changes}
        return len(groups if kind in _COUNTED_FAULTS else ids)

    def heading(self, kind: ChangeKind) -> str:
        """Returns words such as "2 new faults"."""
        return counted(self.count(kind), *(_COUNTED_FAULTS | _COUNTED_CASES)[kind])

    @property
    def slowdowns_heading(self) -> str:
        """Words such as "3 slowdowns (1 over 2 times)"."""
        heading = counted(len(self.slowdowns), "slowdown")
        over = sum(map(self.is_too_slow, self.slowdowns))
        if self.max_slowdown is None or over == len(self.slowdowns):
            return heading
        return f"{heading} ({over or 'none'} over {self.max_slowdown:g} times)"

    @property
    def headline(self) -> str:
        """One line, such as "2 new faults, 1 fixed, 40 cases no longer accelerated."."""
        kinds = dict.fromkeys([*_COUNTED_FAULTS, *ChangeKind])
        headings = [self.heading(kind) for kind in kinds if self.of_kind(kind)]
        counts = ", ".join(headings + [self.slowdowns_heading] * bool(self.slowdowns))
        if self.has_regressed:
            return f"{counts}."
        if not self.compared:
            return "Nothing was compared."
        verdict = "No regression" + " in what could be compared" * bool(self.gaps)
        return f"{verdict}: {counts or 'no verdict changed'}."


def diff_runs(
    old: Run,
    new: Run,
    chosen_pairs: Mapping[str, str] | None = None,
    max_slowdown: float | None = None,
) -> Diff:
    """Compares two runs. `chosen_pairs` names the old target for some new ones."""
    if old.shard != new.shard:
        old, new = as_whole(old), as_whole(new)
    pairing = Pairing(old, new, chosen_pairs or {})
    found = list(changes(pairing))
    lost = [each for each in found if each.kind is ChangeKind.LOST_SUPPORT]
    compared = sum(each.new in _UNTESTED for each in lost) + sum(
        before.verdict not in NOT_TESTED and after.verdict not in NOT_TESTED
        for before, after in pairing.pairs()
    )
    has_lost_all = bool(lost) and new.conclusion.ending is Ending.NOTHING_EXECUTED
    gaps = [] if has_lost_all else _gaps_of(new)
    notes = _gaps_of(old)
    if any(c.kind.is_regression and c.old in _UNTESTED for c in found):
        gaps, notes = gaps + notes, []  # Those cases may have failed in the old run too.
        if old.shard and old.header.ids_digest != new.header.ids_digest:
            gaps.append("Cases may have moved between the shards. Merge each run's by `report`.")
    if compared:
        notes += _left_out(pairing)
    else:
        found, gaps = [], [*gaps, _why_nothing_is_shared(pairing)]
    targets = {name: before.name for name, before in pairing.targets.items()}
    groups, speed = group_changes(pairing, found), compare_speed(old, new, pairing.pairs())
    diff = Diff(old, new, targets, groups, compared, gaps, notes, speed.slowdowns, max_slowdown)
    return _with_remarks_on_speed(diff, speed) if compared else diff


def _with_remarks_on_speed(diff: Diff, speed: SpeedComparison) -> Diff:
    """Adds what wasn't compared for speed. It is a gap where it could hide the only regression."""
    left_out = speed.not_compared
    if diff.max_slowdown is not None:
        left_out = left_out or [_NO_TIMES] * (not speed.compared)
        if left_out and not diff.has_regressed:
            return replace(diff, gaps=[*diff.gaps, *left_out])
        left_out = left_out or [_NOT_TIMED] * (not diff.new.header.options.get("time"))
    return replace(diff, notes=[*diff.notes, *left_out])


def _gaps_of(run: Run) -> list[str]:
    return [f"{run.folder} is incomplete. {gap}" for gap in run.conclusion.gaps]


def _left_out(pairing: Pairing) -> Iterator[str]:
    runtimes = {each.name: each.runtime for each in pairing.new.header.targets}
    crossing = {name for name, old in pairing.targets.items() if old.runtime is not runtimes[name]}
    pairs = (each for each in pairing.pairs() if each[1].target in crossing) if crossing else ()
    if ids := {new.id for old, new in pairs if Verdict.SKIPPED in (old.verdict, new.verdict)}:
        yield f"Not compared: {counted(len(ids), 'case')} that one of the two runtimes skips."
    for target in pairing.unpaired_old_targets:
        if not pairing.is_gone(target):
            yield f"Not compared: only {pairing.old.folder} has {target.name}."
    for target in pairing.new.header.targets:
        if target.name not in pairing.targets:
            yield f"Not compared: only {pairing.new.folder} has {target.name}."


def _why_nothing_is_shared(pairing: Pairing) -> str:
    if pairing.targets:
        return "The runs share no result. Run the same cases both times."
    names = (", ".join(t.name for t in run.header.targets) for run in (pairing.old, pairing.new))
    problem = "The runs share no target: one has {}, and the other {}.".format(*names)
    return f"{problem} Say which to compare by --pair OLD=NEW."
