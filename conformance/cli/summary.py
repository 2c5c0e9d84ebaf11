"""The few lines that end a run."""

from itertools import islice

from conformance.cli.terminal import say
from conformance.judge import Verdict
from conformance.results import Result, Run

MOST_FAILURES = 20
MOST_NOT_RUN = 5


def print_summary(run: Run) -> None:
    for notice in run.notices:
        say(notice, "yellow")
    totals = [count for tally in run.tallies.values() for count in tally.verdicts.items()]
    failed = sum(count for verdict, count in totals if verdict.fails)
    if failed:
        _print_some(run, list(islice(run.failures(), MOST_FAILURES)), failed, "red")
    if not_run := sum(count for verdict, count in totals if verdict is Verdict.NOT_RUN):
        results = (result for result in run.results() if result.verdict is Verdict.NOT_RUN)
        _print_some(run, list(islice(results, MOST_NOT_RUN)), not_run, "yellow")
    for name, tally in run.tallies.items():
        counts = ", ".join(f"{tally.verdicts[v]} {v}" for v in Verdict if tally.verdicts[v])
        is_clean = tally.verdicts.keys() == {Verdict.PASS}
        say(f"{name}: {counts or 'no results'}", "green" if is_clean else None)
    for gap in run.gaps:
        say(f"Incomplete. {gap}", "yellow")
    say(f"Report: {run.report.absolute()}")


def _print_some(run: Run, results: list[Result], total: int, color: str) -> None:
    for result in results:
        where = f" on {result.target}" if len(run.tallies) > 1 else ""
        say(f"{result.verdict} {result.id}{where}", color)
        say(f"    {result.message}")
    if total > len(results):
        say(f"... and {total - len(results)} more, in the report.")
