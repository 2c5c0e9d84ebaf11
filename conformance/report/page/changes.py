"""Gives the viewer what `conformance diff` says of each run and the one before it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from conformance.diff import ChangeGroup, ChangeKind, Diff, diff_runs
from conformance.results import Run

FIXES = ChangeKind.FIXED, ChangeKind.PARTLY_FIXED

Key: TypeAlias = tuple[int, str, str, str]
"""A Key identifies a result by its run's number, its target, its id and its mode."""


class Changes:
    """Changes number the groups of all comparisons, and know the group of each changed result."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._diffs = dict(enumerate(itertools.starmap(diff_runs, itertools.pairwise(runs)), 1))
        self._groups = [(n, group) for n, diff in self._diffs.items() for group in diff.groups]
        self.of_new: dict[Key, tuple[int, str | None]] = {}
        """The group and the old verdict of each result that changed."""
        self.of_old: dict[Key, int] = {}
        """The group of each result that the next run lacks."""
        for position, (run, group) in enumerate(self._groups):
            for _, target, case_id, mode, old, new in group.changes:
                if new:
                    self.of_new[run, target, case_id, mode] = position, old
                else:
                    old_target = self._diffs[run].targets.get(target, target)
                    self.of_old[run - 1, old_target, case_id, mode] = position

    def headings(self, run: int, target: str) -> list[str]:
        """Returns what changed on one target, in words such as "2 new faults"."""
        if not (diff := self._diffs.get(run)):
            return []
        groups = [each for each in diff.groups if each.target == target]
        slowdowns = [each for each in diff.slowdowns if each.target == target]
        own = replace(diff, groups=groups, slowdowns=slowdowns)
        headings = [own.heading(kind) for kind in ChangeKind if own.of_kind(kind)]
        return headings + [own.slowdowns_heading] * bool(slowdowns)

    def summary(self) -> dict[str, object]:
        return {
            "diffs": [self._diff(run, diff) for run, diff in self._diffs.items()],
            "groups": [_group(number, each) for number, (_, each) in enumerate(self._groups)],
        }

    def _diff(self, run: int, diff: Diff) -> dict[str, object]:
        def section(kind: ChangeKind) -> dict[str, object]:
            groups = enumerate(self._groups)
            numbers = [number for number, (n, each) in groups if (n, each.kind) == (run, kind)]
            return {"heading": diff.heading(kind), "groups": numbers}

        kinds = list(filter(diff.of_kind, ChangeKind))
        slowdowns = [each._asdict() | {"sentence": str(each)} for each in diff.slowdowns]
        return {
            "run": run,
            "headline": diff.headline,
            "exit_code": diff.exit_code,
            "compared": diff.compared,
            "gaps": diff.gaps,
            "notes": diff.notes,
            "sections": [
                *(section(kind) for kind in kinds if kind.is_regression),
                *[{"heading": diff.slowdowns_heading, "slowdowns": slowdowns}] * bool(slowdowns),
                *(section(kind) for kind in kinds if not kind.is_regression),
            ],
        }


def _group(number: int, group: ChangeGroup) -> dict[str, object]:
    kind = group.kind
    outcome = "regression" if kind.is_regression else "fix" if kind in FIXES else None
    words = {"title": group.title, "message": group.message}
    return group.changes[0]._asdict() | words | {"number": number, "kind": kind, "outcome": outcome}
