"""Shows a run in the terminal: its progress, its findings, and its ending."""

import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from itertools import islice

from typer import Exit

from conformance.cases.gtest import gtest_lines
from conformance.cli import INTERRUPTED
from conformance.cli.terminal import complain, progress_bar, say, warn
from conformance.diagnosis import Finding, findings_of
from conformance.interrupts import interrupts_deferred
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.report.html import write_report
from conformance.results import Result, Run
from conformance.results.conclusion import Ending, Tally
from conformance.results.records import BASELINE_SAYS
from conformance.runner import Progress
from conformance.runtimes.litert import LITERT

SECONDS_BETWEEN_LINES = 60
MOST_FINDINGS = 15
MOST_LISTED = 5
MOST_REASONS = 2
COLOR_OF_EXIT_CODE = {0: "green", 1: "red", 3: "yellow"}


@contextmanager
def run_progress() -> Iterator[Progress]:
    """Yields a function that shows progress: as a bar, or in a log as a line now and then."""
    done, failed, started, printed = 0, 0, 0.0, 0.0

    def advance(result: Result, total: int) -> None:
        nonlocal done, failed, started, printed
        now = time.monotonic()
        if not done:
            started = printed = now
        done, failed = done + 1, failed + result.verdict.fails
        if update:
            label = f"Running, {failed:,} failed" if failed else "Running"
            update(completed=done, total=total, description=label)
        elif now - printed >= SECONDS_BETWEEN_LINES:
            printed, left = now, timedelta(seconds=round((now - started) / done * (total - done)))
            complain(f"{done:,} of {total:,} done, {failed:,} failed; about {left} left")

    with progress_bar("Loading") if sys.stderr.isatty() else nullcontext() as update:
        yield advance


@contextmanager
def explaining(run: Run, *, rewrites_report: bool) -> Iterator[None]:
    """Brings the report up to date after experiments, however they end."""
    try:
        yield
    except KeyboardInterrupt:
        warn("Interrupted. The smallest cases so far are written.")
        raise Exit(INTERRUPTED) from None
    finally:
        if rewrites_report:
            with interrupts_deferred():
                write_report(run)


def print_summary(run: Run) -> None:
    print_outcome(run)
    say(f"Report: {run.report.absolute()}")


def print_outcome(run: Run) -> None:
    """Prints a run's findings, its counts for each target, and how it ended."""
    for notice in run.notices:
        warn(notice)
    tallies = run.tallies.values()
    print_findings(run)
    if not_run := sum(tally.verdicts[Verdict.NOT_RUN] for tally in tallies):
        lost = (each for each in run.results() if each.verdict is Verdict.NOT_RUN)
        _print_some((f"not_run {result_name(r, run)}\n    {r.message}" for r in lost), not_run)
    if any(tally.verdicts[Verdict.INCONCLUSIVE] for tally in tallies):
        _print_inconclusive(run)
    if now_passing := sum(tally.now_passing for tally in tallies):
        passed = (each for each in run.results() if each.known and not each.verdict.fails)
        _print_some(
            (f"{result_name(r, run)} now passes, against `{r.known}`" for r in passed), now_passing
        )
    _print_inexpressible(run)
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
        warn("Incomplete. " * (ending is Ending.INCOMPLETE) + gap)
    say(f"{ending.headline}.", COLOR_OF_EXIT_CODE[ending.exit_code])


def result_name(result: Result, run: Run) -> str:
    mode = "" if result.mode == "sync" else f" in {result.mode} mode"
    return result.id + mode + (f" on {result.target}" if len(run.header.targets) > 1 else "")


def print_findings(run: Run) -> None:
    found = [f for f in findings_of(run) if not f.known]
    for finding in found[:MOST_FINDINGS]:
        where = f"{finding.target}: " if len(run.tallies) > 1 else ""
        pattern = f" ({finding.pattern})" if finding.pattern else ""
        mode = "" if finding.mode == "sync" else f" in {finding.mode} mode"
        say(f"{where}{finding.title}{pattern}", "red")
        say(f"  {finding.verdict} {finding.case}{mode}")
        say(f"    {finding.message}")
        for line in gtest_lines(finding.gtest_filters):
            say(f"    {line}")
        print_repro(finding, run)
    if len(found) > MOST_FINDINGS:
        say(f"... and {counted(len(found) - MOST_FINDINGS, 'more finding')}, in the report.")


def print_repro(finding: Finding, run: Run) -> None:
    if finding.explanation and finding.reduced:
        say(f"  reduced to {(run.folder / finding.reduced).absolute()}")
        if finding.passing_twin:
            say(f"    It passes with {finding.explanation.difference}")


def _print_inconclusive(run: Run) -> None:
    """Prints the overflows, or else the results that left a whole target undecided."""
    undecided = {n for n, ending in run.conclusion.targets.items() if ending is Ending.INCONCLUSIVE}
    results = list(run.overflows()) or [
        r for r in run.results() if r.verdict is Verdict.INCONCLUSIVE and r.target in undecided
    ]
    lines = (f"inconclusive {result_name(r, run)}\n    {r.message}" for r in results)
    _print_some(lines, len(results))


def _print_inexpressible(run: Run) -> None:
    """Prints one line for each target whose runtime can't express some of the cases."""
    for target in run.header.targets:
        if not run.tallies[target.name].verdicts[Verdict.SKIPPED]:
            continue
        runtime = target.runtime
        reasons = {
            each.id: each.message
            for each in run.results()
            if (each.target, each.verdict) == (target.name, Verdict.SKIPPED)
            and each.mode in runtime.modes
            and (each.cts_verdict is None or runtime is LITERT)
            and not each.message.startswith(BASELINE_SAYS)
        }
        if commonest := Counter(reasons.values()).most_common():
            why = "; ".join(reason for reason, _ in commonest[:MOST_REASONS])
            if len(commonest) > MOST_REASONS:
                why += f"; and {counted(len(commonest) - MOST_REASONS, 'other reason')}"
            cases = counted(len(reasons), "case")
            say(f"{target.name} skipped {cases} that {runtime.name} can't express ({why}).")


def _print_some(lines: Iterator[str], total: int) -> None:
    for line in islice(lines, MOST_LISTED):
        warn(line)
    if total > MOST_LISTED:
        say(f"... and {total - MOST_LISTED:,} more, in the report.")


def _counts(tally: Tally) -> str:
    counts = ", ".join(f"{tally.verdicts[v]} {v}" for v in Verdict if tally.verdicts[v])
    known = f" ({counted(tally.known, 'known failure')})" if tally.known else ""
    return (counts or "no results") + known
