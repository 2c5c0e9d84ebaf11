"""Defines `report`, `diff` and `baseline`, the commands that read stored runs."""

from collections import Counter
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
) -> None:
    """List the regressions and fixes between two runs.

    Exits with 0 if nothing regressed, 1 if something did, 2 on wrong usage, and 3 if the runs
    show too little to tell.
    """
    from conformance.results import open_run
    from conformance.results.shards import as_whole

    before, after = open_run(old), open_run(new)
    if after.shard != before.shard:
        before, after = as_whole(before), as_whole(after)
    counts = _print_changes(before, after)
    for run in (before, after):
        for gap in run.conclusion.gaps:
            warn(f"{run.folder} is incomplete. {gap}")
    if not counts["compared"]:
        warn("Incomplete. The runs share no result, so nothing was compared.")
    for folder, count in ((old, counts["old"]), (new, counts["new"])):
        if count:
            warn(f"Not compared: {counted(count, 'result')} that only {folder} has.")
    fixes, others = counted(counts["fix"], "fix", "fixes"), counted(counts["other"], "other change")
    say(f"{counted(counts['regression'], 'regression')}, {fixes}, {others}.")
    may_hide_regressions = before.conclusion.gaps and counts["failure not compared"]
    if after.conclusion.gaps or may_hide_regressions or not counts["compared"]:
        raise Exit(IncompleteError.exit_code)
    raise Exit(bool(counts["regression"]))


def _print_changes(before: "Run", after: "Run") -> Counter[str]:
    """Prints each result that changed, and returns the counts that `diff` sums up."""
    from conformance.cli.summary import result_name
    from conformance.results.diff import are_comparable, change, paired_targets, pairs

    if not paired_targets(before, after):
        names = (", ".join(t.name for t in run.header.targets) for run in (before, after))
        message = "the runs share no target: one has {}, and the other {}".format(*names)
        raise IncompleteError(message)
    counts, found = Counter[str](), []
    for old, new in pairs(before, after):
        if are_comparable(old, new):
            counts["compared"] += 1
        elif new and new.verdict.fails:
            counts["failure not compared"] += 1
        if not (old and new):
            counts["old" if old else "new"] += 1
        elif changed := change(old, new):
            counts[changed.kind] += 1
            found.append(changed)
    for kind, color in (("other", None), ("fix", "green"), ("regression", "red")):
        for _, old, new in (each for each in found if each.kind == kind):
            word = "changed" if kind == "other" else kind
            say(f"{word} {result_name(new, after)}: {old.verdict} -> {new.verdict}", color)
    return counts


def baseline(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file.", show_default="standard output")
    ] = None,
) -> None:
    """Write a baseline that expects each failure of a run."""
    from conformance.report.baseline import baseline_text
    from conformance.results import open_run
    from conformance.results.writer import write_atomically

    run = open_run(folder)
    for gap in run.conclusion.gaps:
        complain(f"The baseline may lack failures, as the run showed too little: {gap}")
    text = baseline_text(run)
    if out is None:
        say(text.rstrip("\n"))
        return
    if out.exists() or not out.parent.is_dir():
        raise UsageError(f"--out {out}: name a new file, in a folder that exists")
    write_atomically(out, [text.encode()])
    say(f"Wrote {out}. Use it with `conformance run --baseline {out}`.")
