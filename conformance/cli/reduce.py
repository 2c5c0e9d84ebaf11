"""Defines the command `reduce`."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from conformance.choices import Transport
from conformance.cli import options
from conformance.cli.terminal import say, warn
from conformance.errors import IncompleteError, UsageError

if TYPE_CHECKING:
    from conformance.results import Result, Run
    from conformance.targets.protocol import Identity, Target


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
    explain_minutes: Annotated[
        float | None, Option(metavar="M", help="Stop after this long.", show_default="no limit")
    ] = None,
    transport: Annotated[Transport | None, options.TRANSPORT] = None,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
) -> None:
    """Find each failure's condition, and shrink it to a small case file and a program.

    It goes on where the run's own experiments stopped. Exits with 0 if each failure was reduced, 1
    if one didn't fail again, and 3 if the phone was lost or the time ran out.
    """
    from conformance.cli.reduce_output import ReducePrinter
    from conformance.cli.summary import explaining, print_conclusion
    from conformance.investigate.explainer import Explainer
    from conformance.results import open_run, require_free
    from conformance.runner import RunOptions

    given, run = options.for_run(locals()), open_run(folder)
    require_free(out)
    failures = _failures(run, case_id)
    if not failures:
        say(f"Nothing failed in {folder}, so there is nothing to reduce.")
        print_conclusion(run)  # It may have shown too little.
        raise Exit(run.exit_code)
    failed = [target for target in run.header.targets if target.name in failures]
    on_devices = (target.device for target in failed if target.kind != "reference")
    if not given.setdefault("devices", list(dict.fromkeys(on_devices))):
        raise UsageError(f"{folder} ran on the host alone; name a target with --device")
    run_options, printer = RunOptions.of(run, **given), ReducePrinter(run)
    explainer = Explainer(run, run_options.settings, out, printer.print_investigation)
    deadline = time.monotonic() + 60 * (math.inf if explain_minutes is None else explain_minutes)
    with run_options.open_targets() as targets, explaining(run, rewrites_report=not out):
        for name, target in _pairs(failed, targets):
            first, seconds = [failures[name]] * bool(case_id), deadline - time.monotonic()
            if not explainer.explain(name, target, seconds, first, and_the_rest=not case_id):
                raise IncompleteError("the time for experiments is up; run `reduce` again to go on")
    printer.print_earlier()
    raise Exit(int(printer.has_missed))


def _failures(run: "Run", case_id: str | None) -> dict[str, "Result"]:
    """Returns each target's first failure, of any case or of the one with this id or folder."""
    found: dict[str, Result] = {}
    for failure in run.failures():
        if case_id in (None, failure.id, Path(failure.evidence).name):
            found.setdefault(failure.target, failure)
    if case_id and not found:
        advice = "copy an id from its report, or leave it out to reduce a case of each finding"
        raise UsageError(f"no case called {case_id} failed in {run.folder}; {advice}")
    return found


def _pairs(
    failed: Sequence["Identity"], targets: Sequence["Target"]
) -> Iterator[tuple[str, "Target"]]:
    """Pairs the name of each target that failed with the open targets to try its failures on.

    That is the target itself, or else the same accelerator of another phone. If none has either, as
    with a driver's next build, it is every target.
    """

    def likeness(old: "Identity", new: "Identity") -> int:
        return (old.name == new.name) + (old.accelerator == new.accelerator)

    best = max(likeness(old, target.identity) for old in failed for target in targets)
    for old in failed:
        chosen = [target for target in targets if likeness(old, target.identity) == best]
        if not chosen:
            warn(f"Left out, as it failed on {old.name}: each of that target's findings")
        yield from ((old.name, target) for target in chosen)
