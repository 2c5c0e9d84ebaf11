"""Writes the baseline that expects each failure of a run."""

import json
import re
from collections import defaultdict

from conformance.diagnosis import findings_of
from conformance.judge import Verdict
from conformance.results import Run
from conformance.targets.protocol import Identity

_NEEDS_NO_QUOTES = re.compile(r"[^\s\"#*]+")
_HEADING = """\
# Known failures, for `conformance run --baseline`. Each line is a verdict, `fail` or `skip`,
# optionally with @MODE, and the end of a case's id, in which * stands for anything.
"""


def baseline_text(run: Run) -> str:
    """Returns a baseline with a line for each failure of the run, grouped by finding."""
    verdicts: dict[tuple[str, str], dict[str, Verdict]] = defaultdict(dict)
    for result in run.results():
        if result.verdict.fails or result.verdict is Verdict.PASS:
            verdicts[result.target, result.id][result.mode] = result.verdict
    lines, found = [_HEADING], findings_of(run)
    for target in run.header.targets:
        lines.append(f"[{_quoted(_section_name(target, run))}]")
        for finding in (each for each in found if each.target == target.name):
            rules = set()
            for case_id, mode in finding.members:
                by_mode = verdicts[target.name, case_id]
                suffix = f"@{mode}" if len({*by_mode.values()}) > 1 or "sync" not in by_mode else ""
                rules.add(f"{by_mode[mode]}{suffix} {_quoted(case_id)}")
            lines += [f"# {' '.join(finding.title.split())}", *sorted(rules), ""]
    return "\n".join(lines).rstrip() + "\n"


def _section_name(target: Identity, run: Run) -> str:
    """Prefers the accelerator's name if it is unique, since that fits every phone of its kind."""
    namesakes = [each for each in run.header.targets if each.accelerator == target.accelerator]
    is_on_a_phone = target.name != target.device and bool(target.accelerator)
    return target.accelerator if is_on_a_phone and len(namesakes) == 1 else target.name


def _quoted(text: str) -> str:
    is_plain = _NEEDS_NO_QUOTES.fullmatch(text) and text.isprintable()
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
