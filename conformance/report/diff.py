"""Shows a Diff as lines for a terminal, as Markdown and as JSON."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic_core import to_json

from conformance.choices import Mode
from conformance.diff import Change, ChangeGroup, ChangeKind, Diff
from conformance.phrases import counted
from conformance.report.markdown import code_span
from conformance.results import Run
from conformance.results.slowdowns import Slowdown

MOST_GROUPS = 15
"""Only so many regressions of a kind are shown, unless all are asked for."""
MOST_HARMLESS_GROUPS = 5
MOST_VANISHED = 5
"""So many of a file's cases are named. Any other group shows one."""


class Line(NamedTuple):
    text: str
    color: str | None = None


class _Entry(NamedTuple):
    """An _Entry is one cause, with its cases. `message` is what the first of them gave."""

    title: str
    color: str | None
    changes: Sequence[Change] = ()
    message: str = ""
    reduced: str | None = None


class _Section(NamedTuple):
    """A _Section has the entries of one kind of change, and the number that are left out."""

    heading: str
    entries: Sequence[_Entry]
    more: int


def diff_lines(diff: Diff, *, show_all: bool) -> Iterator[Line]:
    """Yields the headline, and then each kind of change, the regressions first."""
    yield Line(diff.headline, ("green", "red", None, "yellow")[diff.exit_code])
    yield from (Line(each, "yellow") for each in diff.gaps)
    for heading, entries, more in _sections(diff, show_all=show_all):
        yield Line(f"\n{heading}:")
        for entry in entries:
            yield Line(f"  {entry.title}", entry.color)
            for number, change in enumerate(entry.changes):
                yield Line(f"    {_case(change)}: {_verdicts(change)}")
                if entry.message and not number:
                    yield Line(f"      {entry.message}")
            if entry.reduced:
                yield Line(f"    reduced to {(diff.new.folder / entry.reduced).absolute()}")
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
    for heading, entries, more in _sections(diff, show_all=show_all):
        lines = []
        for entry in entries:
            lines.append(f"- {code_span(entry.title)}")
            for number, change in enumerate(entry.changes):
                gave = f", {code_span(entry.message)}" * bool(entry.message and not number)
                lines.append(f"  - {code_span(_case(change))}: {_verdicts(change)}{gave}")
            if entry.reduced:
                lines.append(f"  - Reduced case, in the run folder: {code_span(entry.reduced)}")
        lines += [f"- And {more:,} more."] * bool(more)
        blocks += f"## {heading}", "\n".join(lines)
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
        "slowdowns": [_slowdown_json(each, diff) for each in diff.slowdowns],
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


def _slowdown_json(slowdown: Slowdown, diff: Diff) -> dict[str, object]:
    facts = slowdown._asdict()
    facts["case"] = facts.pop("example")
    return {"regression": diff.is_too_slow(slowdown), "sentence": str(slowdown), **facts}


def _sections(diff: Diff, *, show_all: bool) -> Iterator[_Section]:
    """Yields the regressions, the slowdowns, and then the harmless changes."""

    def section(heading: str, entries: Sequence[_Entry], most: int) -> _Section:
        shown = entries if show_all else entries[:most]
        return _Section(heading, shown, len(entries) - len(shown))

    def of_kind(kind: ChangeKind) -> _Section:
        entries = [_entry(group, diff, show_all=show_all) for group in diff.of_kind(kind)]
        is_urgent = kind.is_regression or kind is ChangeKind.VANISHED
        most = MOST_GROUPS if is_urgent else MOST_HARMLESS_GROUPS
        return section(diff.heading(kind), entries, most)

    kinds = list(filter(diff.of_kind, ChangeKind))
    yield from (of_kind(kind) for kind in kinds if kind.is_regression)
    if slowdowns := [_slowdown_entry(each, diff) for each in diff.slowdowns]:
        yield section(diff.slowdowns_heading, slowdowns, MOST_GROUPS)
    yield from (of_kind(kind) for kind in kinds if not kind.is_regression)


def _entry(group: ChangeGroup, diff: Diff, *, show_all: bool) -> _Entry:
    kind = group.kind
    color = "red" if kind.is_regression else "green" if kind is ChangeKind.FIXED else None
    most = min(group.cases, MOST_VANISHED if kind is ChangeKind.VANISHED else 1)
    changes = group.changes if show_all else group.changes[:most]
    title = _on_target(group.title, group.target, diff)
    return _Entry(title, color, changes, group.message, _reduced(group))


def _slowdown_entry(slowdown: Slowdown, diff: Diff) -> _Entry:
    color = "red" if diff.is_too_slow(slowdown) else "yellow"
    return _Entry(_on_target(str(slowdown), slowdown.target, diff), color)


def _on_target(title: str, target: str, diff: Diff) -> str:
    """Names the target too, where the run has several."""
    has_several = len(diff.new.header.targets) > 1 and target in diff.new.tallies
    return f"{target}: " * has_several + title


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
