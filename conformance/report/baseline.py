"""Writes the baseline that expects each failure of a run, and brings an old one up to date."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from conformance.cases import find_case_files
from conformance.choices import Mode
from conformance.diagnosis import findings_of
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.results import Result, Run
from conformance.results.baseline import (
    ACCELERATED,
    BOM,
    FAILURE_WORDS,
    OLD_HEADING,
    Baseline,
    Rule,
    comment_of,
    parse_baseline,
)
from conformance.targets.protocol import Identity, Kind

HEADING = (
    "# A baseline, for `conformance run --baseline`. Each line is a verdict, `fail`, `skip` or",
    "# `accelerated`, optionally with @MODE, and the end of a case's id, in which * is anything.",
)
_NEEDS_NO_QUOTES = re.compile(r"[^\s\"#*]+")
_FINDING_TITLE = re.compile(r"# .*: [\d,]+ of [\d,]+")

Lines: TypeAlias = list[str]


class Update(NamedTuple):
    """An Update is a baseline's new text, with the lines that were changed or need a look."""

    text: str
    dropped: Sequence[str]
    added: Sequence[str]
    idle: Sequence[str]
    """The patterns and the lines of unstable cases that stay, although all their cases passed."""


def baseline_text(run: Run, *, demands_acceleration: bool = False) -> str:
    """Returns a baseline with a line for each failure of the run, grouped by finding."""
    start = [f"{line}\n" for line in HEADING]
    return updated(start, "", run, demands_acceleration=demands_acceleration).text


def updated(lines: Sequence[str], path: str, run: Run, *, demands_acceleration: bool) -> Update:
    """Returns a baseline without what the run shows to be fixed, and with its new failures.

    Comments, patterns and all that the run didn't test stay as they were written.
    """
    bom = BOM * "".join(lines[:1]).startswith(BOM)
    end = "\r\n" if "".join(lines[:1]).endswith("\r\n") else "\n"
    texts = [line.removeprefix(BOM).rstrip("\r\n") for line in lines]
    if not (run.shard or run.conclusion.gaps or _is_narrowed(run)):  # It has seen today's sample.
        texts = [dict(zip(OLD_HEADING, HEADING, strict=True)).get(each, each) for each in texts]
    stale, idle = _stale_rules(_baseline_for(run, texts, path), run)
    texts = _without(texts, {rule.number for rule in stale})
    added: Lines = []
    for target in run.header.targets:
        baseline = _baseline_for(run, texts, path)
        new = list(_new_lines(baseline, run, target, demands_acceleration=demands_acceleration))
        texts = _inserted(texts, new, baseline, f"[{_quoted(_section_name(target, run))}]")
        added += (each for each in new if each and not each.startswith("#"))
    text = bom + "".join(each + end for each in texts)
    return Update(text, [rule.line for rule in stale], added, [rule.source for rule in idle])


def _is_narrowed(run: Run) -> bool:
    options = run.header.options
    selection = options.get("selection") or {}
    return any((*selection.values(), options.get("modes"), options.get("only_failed")))


def _baseline_for(run: Run, lines: Sequence[str], path: str) -> Baseline:
    """Returns a baseline that matches the run's ids as it would in that run."""
    baseline, files = parse_baseline(lines, path), []
    with suppress(UsageError):  # The case files need not be here any more.
        files = find_case_files(run.header.options.get("paths", ()))
    baseline.anchor({each.id for each in run.results()}, files=files if _is_narrowed(run) else ())
    baseline.locate(files)
    return baseline


def _stale_rules(baseline: Baseline, run: Run) -> tuple[list[Rule], list[Rule]]:
    """Returns the rules to drop, and those to keep although they expect what didn't happen."""
    targets = {each.name: each for each in run.header.targets}
    verdicts: dict[Rule, set[Verdict]] = defaultdict(set)
    for result in run.results():
        for rule in baseline.matching(result.id, targets[result.target], result.mode):
            # A mode that a driver lacks says nothing about a line that is for every mode.
            if rule.mode or result.mode == Mode.SYNC or result.verdict.fails:
                verdicts[rule].add(result.verdict)
    stale: list[Rule] = []
    idle: list[Rule] = []
    for rule in (r for r in baseline.rules if r.word in (*FAILURE_WORDS, Verdict.UNSUPPORTED)):
        seen = verdicts[rule]
        is_decided = bool(seen) and all(each.fails or each is Verdict.PASS for each in seen)
        if is_decided and not any(map(rule.expects, seen)):
            is_sure = rule.pattern.is_literal and rule.word != Verdict.UNSTABLE
            (stale if is_sure else idle).append(rule)
    return stale, idle


def _without(lines: Lines, numbers: Collection[int]) -> Lines:
    """Drops these lines but for their comments, and the title of a finding that has none left."""
    kept: Lines = []
    for number, line in enumerate(lines, 1):
        if number not in numbers:
            kept.append(line)
        elif comment := comment_of(line):
            kept.append(f"{comment} (no longer seen)")
        elif kept and _FINDING_TITLE.fullmatch(kept[-1]) and not "".join(lines[number:][:1]):
            del kept[-2 if kept[-2:-1] == [""] else -1 :]
    return kept


def _new_lines(
    baseline: Baseline, run: Run, target: Identity, *, demands_acceleration: bool
) -> Iterator[str]:
    """Yields the lines that a target's results lack, in groups that each start with a blank one."""
    verdicts: dict[str, dict[str, Verdict]] = defaultdict(dict)
    unknown: set[tuple[str, str]] = set()
    declined: dict[str, dict[str, Verdict]] = defaultdict(dict)
    accelerated = set()
    for result in (each for each in run.results() if each.target == target.name):
        marked = baseline.marked(result, target, run.header)
        if result.verdict.fails or result.verdict is Verdict.PASS:
            verdicts[result.id][result.mode] = result.verdict
        if result.verdict.fails and not marked.known:
            unknown.add((result.id, result.mode))
        if marked.demanded and target.kind is not Kind.ANDROID_CPU:
            declined[result.id][result.mode] = Verdict.UNSUPPORTED
        if demands_acceleration and _lacks_demand(baseline, result, target):
            accelerated.add(f"{ACCELERATED} {_quoted(result.id)}")
    for finding in (each for each in findings_of(run) if each.target == target.name):
        members = unknown.intersection(finding.members)
        rules = {_line(case_id, mode, verdicts[case_id]) for case_id, mode in members}
        yield from _group(f"# {' '.join(finding.title.split())}", rules)
    rules = {_line(case_id, mode, its) for case_id, its in declined.items() for mode in its}
    yield from _group("# These cases are no longer accelerated.", rules)
    yield from _group("# These cases must stay accelerated.", accelerated)


def _lacks_demand(baseline: Baseline, result: Result, target: Identity) -> bool:
    """Whether an accelerator took the case and didn't fail, and no line demands that yet."""
    is_taken = result.executed and not result.verdict.fails and result.mode == Mode.SYNC
    rules = baseline.matching(result.id, target, result.mode)
    is_accelerator = target.kind not in (Kind.REFERENCE, Kind.ANDROID_CPU)
    return is_taken and is_accelerator and all(each.word != ACCELERATED for each in rules)


def _line(case_id: str, mode: str, by_mode: dict[str, Verdict]) -> str:
    is_for_all = len({*by_mode.values()}) == 1 and Mode.SYNC in by_mode
    return f"{by_mode[mode]}{'' if is_for_all else f'@{mode}'} {_quoted(case_id)}"


def _group(title: str, rules: Collection[str]) -> Lines:
    return ["", title, *sorted(rules)] if rules else []


def _inserted(lines: Lines, new: Lines, baseline: Baseline, heading: str) -> Lines:
    """Puts new lines at the end of the section with this heading, which is added if need be."""
    starts = [section.number - 1 for section in baseline.sections]
    for start, stop in reversed([*pairwise([*starts, len(lines)])]):
        if lines[start].lower().split(" #")[0].strip() == heading.lower():
            # The comments just above the next heading are about that.
            while stop < len(lines) and lines[stop - 1].lstrip().startswith("#"):
                stop -= 1
            while not lines[stop - 1].strip():
                stop -= 1
            return [*lines[:stop], *new[stop == start + 1 :], *lines[stop:]]
    return [*lines, *[""] * bool("".join(lines[-1:])), heading, *new[1:]] if new else lines


def _section_name(target: Identity, run: Run) -> str:
    """Prefers the accelerator's name if it is unique, since that fits every phone of its kind."""
    namesakes = [each for each in run.header.targets if each.accelerator == target.accelerator]
    is_on_a_phone = target.name != target.device and bool(target.accelerator)
    return target.accelerator if is_on_a_phone and len(namesakes) == 1 else target.name


def _quoted(text: str) -> str:
    is_plain = _NEEDS_NO_QUOTES.fullmatch(text) and text.isprintable()
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
