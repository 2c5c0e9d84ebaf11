"""Defines the command `reduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from conformance.choices import Transport
from conformance.cli import options
from conformance.cli.terminal import say
from conformance.errors import UsageError


def reduce(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run folder with failures.")],
    case_id: Annotated[
        str | None,
        Argument(metavar="[ID]", help="A case that failed.", show_default="one of each finding"),
    ] = None,
    devices: Annotated[
        list[str] | None,
        Option("--device", metavar="TARGET", help="Where to try.", show_default="the run's own"),
    ] = None,
    accelerators: options.Accelerators = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder.", show_default="RUN/reduced"),
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="For each case.", show_default="the run's own")
    ] = None,
    transport: Annotated[Transport | None, options.TRANSPORT] = None,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
) -> None:
    """Shrink failures to the smallest cases that still fail, each as YAML and as a C program.

    Exits with 0 if each was reduced, 1 if one didn't fail again, and 3 if the phone was lost.
    """
    from conformance.cli.summary import print_conclusion, reduce_failures
    from conformance.reduce.findings import devices_of, groups_of_case, groups_of_findings
    from conformance.results import open_run, require_free
    from conformance.runner import RunOptions

    given, run = options.for_run(locals()), open_run(folder)
    require_free(out)
    groups = groups_of_case(run, case_id) if case_id else groups_of_findings(run)
    if not groups:
        say(f"Nothing failed in {folder}, so there is nothing to reduce.")
        print_conclusion(run)  # It may have shown too little.
        raise Exit(run.exit_code)
    if not given.setdefault("devices", devices_of(groups, run)):
        raise UsageError(f"{folder} ran on the host alone; name a target with --device")
    run_options = RunOptions.of(run, **given)
    with run_options.open_targets() as targets:
        code = reduce_failures(run, groups, targets, run_options.timeout, out)
    raise Exit(code)
