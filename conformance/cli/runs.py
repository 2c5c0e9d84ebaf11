"""`run` and `report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from conformance.cli import options
from conformance.cli.terminal import progress_bar

INTERRUPTED = 130


class ToleranceName(StrEnum):
    BOUNDS = "bounds"
    CTS = "cts"


class Mode(StrEnum):
    SYNC = "sync"


def run(
    paths: options.Paths = None,
    devices: Annotated[
        list[str] | None,
        Option(
            "--device",
            metavar="SERIAL",
            help="A phone's serial, HOST:PORT, all, or simulated[:NAME]. Repeatable.",
        ),
    ] = None,
    accelerators: Annotated[
        list[str] | None,
        Option("--accelerator", metavar="NAME", help="Only this accelerator. Repeatable."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder.", show_default="a new one in reports/"),
    ] = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Run on the host only, even with --device.")
    ] = False,
    _modes: Annotated[
        list[Mode] | None,
        Option(
            "--mode", metavar="MODE", case_sensitive=False, help="How models are executed: sync."
        ),
    ] = None,
    tolerance: Annotated[
        ToleranceName | None, Option(case_sensitive=False, help="Overrides the cases' own.")
    ] = None,
    seed: options.Seed = 0,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="For each case, compiling included.")
    ] = 60,
    jobs: options.Jobs = None,
    transport: options.TransportOption = options.Transport.AUTO,
    nnapi_library: options.Library = None,
) -> None:
    """Run cases on the reference, and with --device on each accelerator of a phone.

    Exits with 0 if nothing failed, 1 if a case did, 2 on wrong usage or a mistake in a case file,
    and 3 if the run is incomplete.
    """
    from conformance.cases import Selection
    from conformance.cli.summary import print_summary
    from conformance.runner import Interrupted, RunOptions, run_cases

    run_options = RunOptions(
        devices=() if dry_run else devices or (),
        accelerators=() if dry_run else accelerators or (),
        selection=Selection(keywords, tuple(ops or ()), tuple(tags or ())),
        tolerance=None if tolerance is None else tolerance.value,
        seed=seed,
        timeout=timeout,
        jobs=options.process_count(jobs),
        transport=transport,
        nnapi_library=None if dry_run else nnapi_library,
    )
    try:
        with progress_bar() as progress:
            finished = run_cases(paths or (), out, run_options, progress)
    except Interrupted as interruption:
        print_summary(interruption.run)
        raise Exit(INTERRUPTED) from None
    print_summary(finished)
    raise Exit(finished.exit_code)


def report(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run's folder.", show_default=False)],
    open_it: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
) -> None:
    """Rebuild a run's HTML report, and print its summary."""
    import webbrowser

    from conformance.cli.summary import print_summary
    from conformance.results import open_run, write_report

    stored = open_run(folder)
    write_report(stored)
    print_summary(stored)
    if open_it:
        webbrowser.open(stored.report.resolve().as_uri())
