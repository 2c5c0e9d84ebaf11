"""The few lines that end a run."""

import shlex
from collections.abc import Iterator
from itertools import islice

from conformance.cli.terminal import say
from conformance.diagnosis import findings_of
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Result, Run
from conformance.results.conclusion import Ending, Tally

MOST_FINDINGS = 15
MOST_LISTED = 5
COLORS = {0: "green", 1: "red", 3: "yellow"}
"""By the exit code."""


def print_summary(run: Run) -> None:
    print_outcome(run)
    say(f"Report: {run.report.absolute()}")


def print_outcome(run: Run) -> None:
    for notice in run.notices:
        say(notice, "yellow")
    tallies = run.tallies.values()
    _print_findings(run)
    if not_run := sum(tally.verdicts[Verdict.NOT_RUN] for tally in tallies):
        lost = (each for each in run.results() if each.verdict is Verdict.NOT_RUN)
        _print_some((f"not_run {result_name(r, run)}\n    {r.message}" for r in lost), not_run)
    if any(tally.verdicts[Verdict.INCONCLUSIVE] for tally in tallies):
        _print_inconclusive(run)
    if mended := sum(tally.mended for tally in tallies):
        passed = (each for each in run.results() if each.known and not each.verdict.fails)
        _print_some(
            (f"{result_name(r, run)} now passes, against `{r.known}`" for r in passed), mended
        )
    for name, tally in run.tallies.items():
        is_clean = tally.verdicts.keys() == {Verdict.PASS}
        say(f"{name}: {_counts(tally)}", "green" if is_clean else None)
    print_conclusion(run)
    if run.is_resumable:
        say(f"To go on: conformance run --resume {shlex.quote(run.folder.as_posix())}")


def print_conclusion(run: Run) -> None:
    """Prints how the run ended, after what it failed to show."""
    ending, _, gaps = run.conclusion
    for gap in gaps:
        say("Incomplete. " * (ending is Ending.INCOMPLETE) + gap, "yellow")
    say(f"{ending.headline}.", COLORS[ending.exit_code])


def result_name(result: Result, run: Run) -> str:
    mode = "" if result.mode == "sync" else f" in {result.mode} mode"
    return result.id + mode + (f" on {result.target}" if len(run.header.targets) > 1 else "")


def _print_findings(run: Run) -> None:
    found = [each for each in findings_of(run) if not each.known]
    for finding in found[:MOST_FINDINGS]:
        where = f"{finding.target}: " if len(run.tallies) > 1 else ""
        pattern = f" ({finding.pattern})" if finding.pattern else ""
        mode = "" if finding.mode == "sync" else f" in {finding.mode} mode"
        say(f"{where}{finding.title}{pattern}", "red")
        say(f"  {finding.verdict} {finding.case}{mode}")
        say(f"    {finding.message}")
    if len(found) > MOST_FINDINGS:
        say(f"... and {counted(len(found) - MOST_FINDINGS, 'more finding')}, in the report.")


def _print_inconclusive(run: Run) -> None:
    """Prints the overflows, or else the results that left a whole target undecided."""
    undecided = {n for n, ending in run.conclusion.targets.items() if ending is Ending.INCONCLUSIVE}
    results = list(run.overflows()) or [
        r for r in run.results() if r.verdict is Verdict.INCONCLUSIVE and r.target in undecided
    ]
    lines = (f"inconclusive {result_name(r, run)}\n    {r.message}" for r in results)
    _print_some(lines, len(results))


def _print_some(lines: Iterator[str], total: int) -> None:
    for line in islice(lines, MOST_LISTED):
        say(line, "yellow")
    if total > MOST_LISTED:
        say(f"... and {total - MOST_LISTED:,} more, in the report.")


def _counts(tally: Tally) -> str:
    counts = ", ".join(f"{tally.verdicts[v]} {v}" for v in Verdict if tally.verdicts[v])
    known = f" ({counted(tally.known, 'known failure')})" if tally.known else ""
    return (counts or "no results") + known
