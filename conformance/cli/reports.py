"""Defines `report`, `diff` and `baseline`, the commands that read stored runs."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from conformance.cli import options
from conformance.cli.terminal import complain, say, warn
from conformance.errors import IncompleteError, UsageError
from conformance.phrases import counted

if TYPE_CHECKING:
    from conformance.results import Run

UNMERGED = (
    "These shards are of different runs. Shards merge only where their cases have the same "
    "content, and their seed, modes, tolerance, label and build are the same."
)


def report(
    folders: Annotated[
        list[Path],
        Argument(metavar="RUN...", help="Runs' folders, oldest first."),
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="A new or empty folder, for several runs.",
            show_default="a new one in reports/",
        ),
    ] = None,
    as_markdown: Annotated[
        bool, Option("--markdown", help="Only print the findings, as Markdown.")
    ] = False,
    junit: options.Junit = None,
    open_it: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
) -> None:
    """Rebuild a run's HTML report. Several runs stand side by side, and shards of one run merge.

    Exits with 3 if a run is incomplete or showed nothing, and otherwise with 0.
    """
    import tempfile
    import webbrowser

    from conformance.cli.summary import print_outcome
    from conformance.interrupts import interrupts_deferred
    from conformance.report.html import joined_runs, publish
    from conformance.report.junit import write_junit
    from conformance.report.markdown import markdown
    from conformance.results import open_run

    stored = list(map(open_run, folders))
    with tempfile.TemporaryDirectory(prefix="conformance-") as scratch, interrupts_deferred():
        if as_markdown:
            runs = joined_runs(stored, Path(scratch))
            say(markdown(runs).rstrip("\n"))
        else:
            runs, page = publish(stored, out)
            for run in runs:
                if len(runs) > 1:
                    say(f"\n{run.folder}:", "cyan")
                print_outcome(run)
            say(f"Report: {page.absolute()}")
            if open_it:
                webbrowser.open(page.resolve().as_uri())
        if junit:
            write_junit(runs, junit)
        if sum(bool(run.header.missing_shards) for run in runs) > 1:
            complain(UNMERGED)
        raise Exit(IncompleteError.exit_code if any(run.conclusion.gaps for run in runs) else 0)


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="The earlier run.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The later run.")],
    show_all: Annotated[bool, Option("--all", help="List every result that changed.")] = False,
    as_markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every change.")] = False,
    max_slowdown: Annotated[
        str | None,
        Option(metavar="FACTOR", help="Fail on a slowdown of over this: 1.5, or the same as 50%."),
    ] = None,
    pairs: Annotated[
        list[str] | None,
        Option("--pair", metavar="OLD=NEW", help="Compare these two targets. Repeatable."),
    ] = None,
) -> None:
    """Say what got worse and what got better between two runs.

    Exits with 0 if nothing regressed, 1 if something did, 2 on wrong usage, and 3 if the runs
    show too little to tell.
    """
    from conformance.diff import diff_runs
    from conformance.report.diff import diff_json, diff_lines, diff_markdown
    from conformance.results import open_run

    if as_markdown and as_json:
        raise UsageError("give --markdown or --json, not both")
    factor = None if max_slowdown is None else _slowdown_factor(max_slowdown)
    found = diff_runs(open_run(old), open_run(new), dict(map(_new_and_old, pairs or ())), factor)
    if as_json or as_markdown:
        say(diff_json(found) if as_json else diff_markdown(found, show_all=show_all))
    else:
        for line in diff_lines(found, show_all=show_all):
            say(*line)
    raise Exit(found.exit_code)


def _slowdown_factor(text: str) -> float:
    if match := re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*([x%]?)", text.strip().lower()):
        factor = 1 + float(match[1]) / 100 if match[2] == "%" else float(match[1])
        if factor >= 1:
            return factor
    advice = "write a factor of at least 1, such as 1.5, or a percentage, such as 50%"
    raise UsageError(f"--max-slowdown {text!r}: {advice}")


def _new_and_old(pair: str) -> tuple[str, str]:
    old, _, new = pair.partition("=")
    if not (old and new):
        raise UsageError(f"--pair takes OLD=NEW, as in --pair qti-dsp=npu, not {pair!r}")
    return new, old


def baseline(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file.", show_default="standard output")
    ] = None,
    update: Annotated[
        Path | None,
        Option(metavar="FILE", help="Drop what is fixed from this baseline, and add what is new."),
    ] = None,
    accelerated: Annotated[
        bool, Option("--accelerated", help="Also demand that accelerated cases stay so.")
    ] = False,
) -> None:
    """Write a baseline that expects each failure of a run, or bring one up to date."""
    from conformance.report.baseline import baseline_text
    from conformance.results import open_run
    from conformance.results.writer import write_atomically

    if out and update:
        raise UsageError("give --out for a new baseline, or --update for an old one, not both")
    run = open_run(folder)
    for gap in run.conclusion.gaps:
        complain(f"The baseline may lack failures, as the run showed too little: {gap}")
    if update:
        _update_baseline(update, run, accelerated=accelerated)
        return
    text = baseline_text(run, demands_acceleration=accelerated)
    if out is None:
        say(text.rstrip("\n"))
        return
    if out.exists() or not out.parent.is_dir():
        advice = "name a new file in a folder that exists, or use --update to change this one"
        raise UsageError(f"--out {out}: {advice}")
    write_atomically(out, [text.encode()])
    say(f"Wrote {out}. Use it with `conformance run --baseline {out}`.")


def _update_baseline(path: Path, run: "Run", *, accelerated: bool) -> None:
    from conformance.report.baseline import updated
    from conformance.results.baseline import read_lines
    from conformance.results.writer import write_atomically

    update = updated(read_lines(path), str(path), run, demands_acceleration=accelerated)
    mode = path.stat().st_mode
    write_atomically(path.resolve(), [update.text.encode()])  # A link stays one.
    path.chmod(mode)
    dropped, added = counted(len(update.dropped), "line"), len(update.added)
    say(f"Updated {path}: dropped {dropped}, and added {added:,}.")
    for line in update.idle:
        warn(f"Kept, although this run didn't need it: {line}")
