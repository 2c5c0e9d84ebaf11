"""`fuzz`."""

from typing import Annotated

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options
from conformance.cli.reduce import reduce_all
from conformance.cli.terminal import complain, progress_bar
from conformance.errors import DeviceError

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
        float | None, Option(metavar="M", help="Search for this long. Reducing follows.")
    ] = None,
    ops: Annotated[
        list[str] | None,
        Option("--op", metavar="NAME", help="Every case uses this operation. Repeatable."),
    ] = None,
    modes: options.Modes = None,
    out: options.Out = None,
    reduce: Annotated[bool, Option(help="Reduce one case of each finding.")] = True,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="For each case, compiling included.")
    ] = 60,
    jobs: options.Jobs = None,
    label: Annotated[str, Option(metavar="TEXT", help="A driver's build, say.")] = "",
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
) -> None:
    """Search for faults with random operations and graphs, and reduce what is found.

    Exits with 0 if nothing failed, 1 if a case did, 2 on wrong usage, and 3 if the phone was lost.
    """
    from conformance.cases import Selection
    from conformance.cli.summary import print_summary
    from conformance.fuzz import fuzz as search
    from conformance.reduce.findings import of_findings
    from conformance.report.html import write_report
    from conformance.results import require_free
    from conformance.runner import Interrupted, RunOptions, modes_named

    run_options = RunOptions(
        devices=devices,
        accelerators=accelerators or (),
        selection=Selection(ops=tuple(ops or ())),
        modes=modes_named(modes or ()),
        seed=seed,
        timeout=timeout,
        minutes=minutes,
        jobs=options.process_count(jobs),
        label=label,
        transport=transport,
        nnapi_library=nnapi_library,
    )
    require_free(out)
    count = cases or (None if minutes else DEFAULT_CASES)
    left_out: dict[str, str] = {}
    with run_options.open_targets(left_out) as targets:
        try:
            with progress_bar() as progress:
                run = search(targets, run_options, count, out, progress, left_out)
        except Interrupted as interruption:
            print_summary(interruption.run)
            raise Exit(INTERRUPTED) from None
        code, subjects = run.exit_code, of_findings(run) if reduce else []
        try:
            reduce_all(run, subjects, targets, timeout)
        except KeyboardInterrupt:
            code = INTERRUPTED
        except DeviceError as error:
            complain(str(error))
            code = error.exit_code
    if subjects:
        write_report(run)
    print_summary(run)
    raise Exit(code)
