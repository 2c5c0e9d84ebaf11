"""Defines the command `run`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options
from conformance.cli.terminal import say
from conformance.errors import UsageError

NOT_TAKEN_OVER = {"modes": (), "shard": None, "label": "", "baseline": None}
"""`--only-failed` resets these options, and takes all others from the earlier run."""


def run(
    paths: options.Paths = None,
    devices: Annotated[list[str] | None, options.DEVICE] = None,
    accelerators: options.Accelerators = None,
    out: options.Out = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Run on the host only, even with --device.")
    ] = False,
    modes: options.Modes = None,
    preference: options.Preference = None,
    tolerance: options.Tolerance = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Changes all random data.", show_default="0")
    ] = None,
    timeout: Annotated[float | None, options.TIMEOUT] = None,
    time: Annotated[
        int | None, Option(metavar="N", help="Warm each case up, and time N more executions.")
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="M", help="Stop after this long, and report what was run.")
    ] = None,
    explain: options.Explain = True,
    explain_minutes: options.ExplainMinutes = None,
    jobs: options.Jobs = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Only the Ith of N equal parts, from 1.")
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Known failures and skips.")
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="RUN", help="Finish this run, with its own options.")
    ] = None,
    only_failed: Annotated[
        Path | None, Option(metavar="RUN", help="Run again what failed in this run.")
    ] = None,
    label: Annotated[str | None, options.LABEL] = None,
    junit: options.Junit = None,
    transport: Annotated[Transport | None, options.TRANSPORT] = None,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
) -> None:
    """Run cases on the reference, and with --device on each accelerator of a phone.

    Exits with 0 if nothing failed, 1 if a case did, 2 on wrong usage or a mistake in a case file,
    and 3 if the run is incomplete or showed nothing.
    """
    from conformance.cli.summary import print_conclusion, print_summary, run_progress
    from conformance.report.junit import write_junit
    from conformance.results import open_run
    from conformance.runner import WITHOUT_LIBRARIES, Interrupted, RunOptions, run_cases

    given = options.for_run(locals())
    given |= {"minutes": minutes, "explain_minutes": explain_minutes}  # Those never carry over.
    if shard is not None:
        given["shard"] = _shard(shard)
    if dry_run:
        given |= {"devices": (), "accelerators": (), "time": None} | WITHOUT_LIBRARIES
    if resume and (only_failed or (out and out.resolve() != resume.resolve())):
        raise UsageError("--resume goes on in the run's own folder, without --out or --only-failed")
    earlier = open_run(folder) if (folder := resume or only_failed) else None
    if only_failed:
        given = NOT_TAKEN_OVER | given
    run_options = RunOptions.of(earlier, **given) if earlier else RunOptions(**given)
    if earlier and only_failed and not any(earlier.failures()):
        say(f"Nothing failed in {earlier.folder}, so there is nothing to run.")
        print_conclusion(earlier)  # It ends as that run did, which may have shown too little.
        if junit:
            write_junit([earlier], junit)
        raise Exit(earlier.exit_code)
    try:
        with run_progress() as progress:
            finished = run_cases(run_options, earlier if resume else out, progress, junit=junit)
        code = finished.exit_code
    except Interrupted as interruption:
        finished, code = interruption.run, INTERRUPTED
    print_summary(finished)
    raise Exit(code)


def _shard(text: str) -> tuple[int, int]:
    try:
        index, count = map(int, text.split("/"))
    except ValueError:
        raise UsageError(f"--shard takes I/N, as in --shard 1/4, not {text!r}") from None
    return index, count
