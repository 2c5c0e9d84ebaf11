"""`run`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options
from conformance.cli.terminal import progress_bar, say
from conformance.errors import UsageError

if TYPE_CHECKING:
    from conformance.results import Run

NOT_TAKEN_OVER = {"modes": (), "shard": None, "label": "", "baseline": None}
"""By a run of earlier failures."""


class ToleranceName(StrEnum):
    BOUNDS = "bounds"
    CTS = "cts"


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
    tolerance: Annotated[
        ToleranceName | None, Option(case_sensitive=False, help="Overrides the cases' own.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Changes all random data.", show_default="0")
    ] = None,
    timeout: Annotated[
        float | None,
        Option(metavar="SECONDS", help="For each case, compiling included.", show_default="60"),
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="M", help="Stop after this long, and report what was run.")
    ] = None,
    jobs: options.Jobs = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Only the Ith of N equal parts, from 1.")
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Known failures and skips.")
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="RUN", help="Go on with this run, by its own options.")
    ] = None,
    only_failed: Annotated[
        Path | None, Option(metavar="RUN", help="A new run of what failed in this one.")
    ] = None,
    label: Annotated[
        str | None,
        Option(metavar="TEXT", help="Part of the run's identity: a driver's build, say."),
    ] = None,
    junit: options.Junit = None,
    transport: Annotated[Transport | None, options.TRANSPORT] = None,
    nnapi_library: options.Library = None,
) -> None:
    """Run cases on the reference, and with --device on each accelerator of a phone.

    Exits with 0 if nothing failed, 1 if a case did, 2 on wrong usage or a mistake in a case file,
    and 3 if the run is incomplete or showed nothing.
    """
    from conformance.cases import Selection
    from conformance.results import open_run
    from conformance.runner import modes_named

    selection = Selection(keywords, tuple(ops or ()), tuple(tags or ()))
    typed = {
        "paths": [*map(str, paths)] if paths else None,
        "devices": devices or None,
        "accelerators": accelerators or None,
        "selection": None if selection == Selection() else selection,
        "modes": modes_named(modes or ()) or None,
        "preference": preference,
        "tolerance": tolerance and tolerance.value,
        "seed": seed,
        "timeout": timeout,
        "shard": None if shard is None else _shard(shard),
        "baseline": baseline and str(baseline),
        "label": label,
        "transport": transport,
        "nnapi_library": nnapi_library,
    }
    given: dict[str, Any] = {key: value for key, value in typed.items() if value is not None}
    given |= {"jobs": options.process_count(jobs), "minutes": minutes}
    if dry_run:
        given |= {"devices": (), "accelerators": (), "nnapi_library": None}
    if resume and (only_failed or (out and out.resolve() != resume.resolve())):
        raise UsageError("--resume goes on in the run's own folder, without --out or --only-failed")
    earlier = open_run(folder) if (folder := resume or only_failed) else None
    if earlier and only_failed:
        if not any(earlier.failures()):
            raise Exit(_nothing_to_retry(earlier, junit))
        given = NOT_TAKEN_OVER | given | {"only_failed": str(only_failed)}
    raise Exit(_finish(earlier, given, earlier if resume else out, junit))


def _nothing_to_retry(earlier: "Run", junit: Path | None) -> int:
    """Ends as the earlier run did: one that showed too little doesn't become a success."""
    from conformance.cli.summary import print_conclusion
    from conformance.report.junit import write_junit

    say(f"Nothing failed in {earlier.folder}, so there is nothing to run.")
    print_conclusion(earlier)
    if junit:
        write_junit([earlier], junit)
    return earlier.exit_code


def _shard(text: str) -> tuple[int, int]:
    try:
        index, count = map(int, text.split("/"))
    except ValueError:
        raise UsageError(f"--shard takes I/N, as in --shard 1/4, not {text!r}") from None
    return index, count


def _finish(
    earlier: "Run | None", given: dict[str, Any], out: "Path | Run | None", junit: Path | None
) -> int:
    from conformance.cli.summary import print_summary
    from conformance.runner import Interrupted, RunOptions, run_cases

    run_options = RunOptions.of(earlier, **given) if earlier else RunOptions(**given)
    try:
        with progress_bar() as progress:
            finished = run_cases(run_options, out, progress, junit=junit)
        code = finished.exit_code
    except Interrupted as interruption:
        finished, code = interruption.run, INTERRUPTED
    print_summary(finished)
    return code
