"""Defines the command `fuzz`."""

from typing import Annotated

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options

DEFAULT_CASES = 2000


def fuzz(
    devices: Annotated[list[str], options.DEVICE],
    accelerators: options.Accelerators = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same cases.")] = 0,
    cases: Annotated[
        int | None,
        Option(metavar="N", min=1, help="For each accelerator.", show_default=f"{DEFAULT_CASES}"),
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="M", help="Search for this long. Experiments follow.")
    ] = None,
    ops: Annotated[
        list[str] | None,
        Option("--op", metavar="NAME", help="Every case uses this operation. Repeatable."),
    ] = None,
    modes: options.Modes = None,
    out: options.Out = None,
    explain: options.Explain = True,
    explain_minutes: options.ExplainMinutes = None,
    reduce: options.Reduce = True,
    timeout: Annotated[float, options.TIMEOUT] = 60,
    jobs: options.Jobs = None,
    label: Annotated[str, options.LABEL] = "",
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
) -> None:
    """Search for faults with random operations and graphs, and reduce what is found.

    Exits with 0 if nothing failed, 1 if a case did, 2 on wrong usage, and 3 if the phone was lost.
    """
    from conformance.cli.summary import print_summary, run_progress
    from conformance.fuzz import fuzz as search
    from conformance.results import require_free
    from conformance.runner import Interrupted, RunOptions

    run_options = RunOptions(**options.for_run(locals()))
    require_free(out)
    count = cases or (None if minutes else DEFAULT_CASES)
    left_out: dict[str, str] = {}
    with run_options.open_targets(left_out) as targets:
        try:
            with run_progress() as progress:
                run = search(targets, run_options, count, out, progress, left_out)
        except Interrupted as interruption:
            run, code = interruption.run, INTERRUPTED
        else:
            code = run.exit_code
    print_summary(run)
    raise Exit(code)
