"""Shows a Diff as lines for a terminal, as Markdown and as JSON."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic_core import to_json

from conformance.choices import Mode
from conformance.diff import Change, ChangeGroup, ChangeKind, Diff
from conformance.phrases import counted
from conformance.report.markdown import code_span
from conformance.results import Run

MOST_GROUPS = 15
"""Only so many regressions of a kind are shown, unless all are asked for."""
MOST_HARMLESS_GROUPS = 5
MOST_VANISHED = 5
"""So many of a file's cases are named. Any other group shows one."""


class Line(NamedTuple):
    text: str
    color: str | None = None


def diff_lines(diff: Diff, *, show_all: bool) -> Iterator[Line]:
    """Yields the headline, and then each kind of change, the regressions first."""
    yield Line(diff.headline, ("green", "red", None, "yellow")[diff.exit_code])
    yield from (Line(each, "yellow") for each in diff.gaps)
    for kind, groups, more in _sections(diff, show_all=show_all):
        yield Line(f"\n{diff.heading(kind)}:")
        for group in groups:
            color = "red" if kind.is_regression else "green" if kind is ChangeKind.FIXED else None
            yield Line(f"  {_title(group, diff)}", color)
            for number, change in enumerate(_shown(group, show_all=show_all)):
                yield Line(f"    {_case(change)}: {_verdicts(change)}")
                if group.message and not number:
                    yield Line(f"      {group.message}")
            if reduced := _reduced(group):
                yield Line(f"    reduced to {(diff.new.folder / reduced).absolute()}")
        if more:
            yield Line(f"  ... and {more:,} more; --all lists every one.")
    yield Line("")
    yield from (Line(each, "yellow") for each in diff.notes)
    yield Line(f"Compared {counted(diff.compared, 'result')}{_renamed(diff)}.")


def diff_markdown(diff: Diff, *, show_all: bool) -> str:
    old, new = (code_span(_label(run) or run.folder) for run in (diff.old, diff.new))
    blocks = [f"# {diff.headline.rstrip('.')}"]
    blocks.append(f"From {old} to {new}, with {counted(diff.compared, 'result')} compared.")
    blocks += (f"> {code_span(each)}" for each in (*diff.gaps, *diff.notes))
    for kind, groups, more in _sections(diff, show_all=show_all):
        lines = []
        for group in groups:
            lines.append(f"- {code_span(_title(group, diff))}")
            for number, change in enumerate(_shown(group, show_all=show_all)):
                gave = f", {code_span(group.message)}" * bool(group.message and not number)
                lines.append(f"  - {code_span(_case(change))}: {_verdicts(change)}{gave}")
            if reduced := _reduced(group):
                lines.append(f"  - Reduced case, in the run folder: {code_span(reduced)}")
        lines += [f"- And {more:,} more."] * bool(more)
        blocks += f"## {diff.heading(kind)}", "\n".join(lines)
    return "\n\n".join(blocks)


def diff_json(diff: Diff) -> str:
    """Returns every change, in the form that docs/ci.md describes."""
    content = {
        "headline": diff.headline,
        "exit_code": diff.exit_code,
        "old": {"folder": str(diff.old.folder), "label": _label(diff.old)},
        "new": {"folder": str(diff.new.folder), "label": _label(diff.new)},
        "targets": [{"old": old, "new": new} for new, old in diff.targets.items()],
        "compared": diff.compared,
        "counts": {kind: diff.count(kind) for kind in ChangeKind},
        "changes": [_group_json(group) for group in diff.groups],
        "gaps": diff.gaps,
        "notes": diff.notes,
    }
    return to_json(content, indent=2, ensure_ascii=True).decode()


def _group_json(group: ChangeGroup) -> dict[str, object]:
    return {
        "kind": group.kind,
        "regression": group.kind.is_regression,
        "target": group.target,
        "sentence": group.sentence,
        "confirmed": bool(group.finding and group.finding.confirmed),
        "cases": group.cases,
        "case": group.changes[0].id,
        "mode": group.changes[0].mode,
        "message": group.message,
        "reduced": _reduced(group),
        "results": [
            {"id": c.id, "mode": c.mode, "old": c.old, "new": c.new} for c in group.changes
        ],
    }


def _sections(
    diff: Diff, *, show_all: bool
) -> Iterator[tuple[ChangeKind, Sequence[ChangeGroup], int]]:
    """Yields each kind with the groups to show, and the number of those that are left out."""
    for kind in filter(diff.of_kind, ChangeKind):
        groups = diff.of_kind(kind)
        is_urgent = kind.is_regression or kind is ChangeKind.VANISHED
        shown = groups if show_all else groups[: MOST_GROUPS if is_urgent else MOST_HARMLESS_GROUPS]
        yield kind, shown, len(groups) - len(shown)


def _shown(group: ChangeGroup, *, show_all: bool) -> Sequence[Change]:
    if show_all:
        return group.changes
    return group.changes[: min(group.cases, MOST_VANISHED if group.kind == "vanished" else 1)]


def _title(group: ChangeGroup, diff: Diff) -> str:
    has_several = len(diff.new.header.targets) > 1 and group.target in diff.new.tallies
    return f"{group.target}: " * has_several + group.title


def _case(change: Change) -> str:
    return change.id + f" in {change.mode} mode" * (change.mode != Mode.SYNC)


def _verdicts(change: Change) -> str:
    return f"{change.old or 'absent'} -> {change.new or 'absent'}"


def _reduced(group: ChangeGroup) -> str | None:
    """Returns the reduced case of a regression, below the new run's folder."""
    return group.finding.reduced if group.finding and group.kind.is_regression else None


def _label(run: Run) -> str:
    return str(run.header.options.get("label") or "")


def _renamed(diff: Diff) -> str:
    pairs = [f"{old} with {new}" for new, old in diff.targets.items() if old != new]
    return f", pairing {', '.join(pairs)}" if pairs else ""
