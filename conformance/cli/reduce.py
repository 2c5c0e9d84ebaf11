"""`reduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from conformance.choices import Transport
from conformance.cli import options
from conformance.cli.terminal import say
from conformance.errors import UsageError
from conformance.phrases import counted

if TYPE_CHECKING:
    from conformance.cases import Case
    from conformance.reduce.findings import Subject
    from conformance.results import Result, Run
    from conformance.targets.protocol import Target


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
) -> None:
    """Shrink failures to the smallest cases that still fail, each as YAML and as a C program.

    Exits with 0 if each was reduced, 1 if one didn't fail again, and 3 if the phone was lost.
    """
    from conformance.reduce import findings
    from conformance.report.html import write_report
    from conformance.results import open_run, require_free
    from conformance.runner import RunOptions

    run = open_run(folder)
    require_free(out)
    subjects = findings.of_case(run, case_id) if case_id else findings.of_findings(run)
    if not subjects:
        say(f"Nothing failed in {folder}, so there is nothing to reduce.")
        return
    typed = {
        "devices": devices or findings.devices_of(subjects, run),
        "accelerators": accelerators,
        "nnapi_library": nnapi_library,
        "timeout": timeout,
        "transport": transport,
    }
    if not typed["devices"]:
        raise UsageError(f"{folder} ran on the host alone; name a target with --device")
    run_options = RunOptions.of(run, **{k: v for k, v in typed.items() if v is not None})
    try:
        with run_options.open_targets() as targets:
            missed = reduce_all(run, subjects, targets, run_options.timeout, out)
    finally:
        if out is None:
            write_report(run)
    raise Exit(int(missed > 0))


def reduce_all(
    run: "Run",
    subjects: Sequence["Subject"],
    targets: Sequence["Target"],
    timeout: float,
    out: Path | None = None,
) -> int:
    """Tells of each as it goes, and gives the number that failed again on no target."""
    from conformance.reduce.findings import paired
    from conformance.results.records import REDUCED_FOLDER

    reduced: dict[int, bool] = {}
    folder = out or run.folder / REDUCED_FOLDER
    for subject, target in paired(subjects, run, targets):
        if not reduced.get(id(subject)):
            say(f"Reducing {subject.title}" + f" on {target.identity.name}" * (len(targets) > 1))
            tries = (_reduce_one(run, each, target, timeout, folder) for each in subject.failures)
            reduced[id(subject)] = any(tries)
    for subject in (each for each in subjects if id(each) not in reduced):
        where = subject.failures[0].target
        say(f"Left out, as it failed on {where}: {subject.title}", "yellow")
    return list(reduced.values()).count(False)


def _reduce_one(run: "Run", failure: "Result", target: "Target", timeout: float, out: Path) -> bool:
    """Whether it failed again."""
    from conformance.choices import Mode
    from conformance.evaluate import Settings
    from conformance.reduce import reduce_into
    from conformance.runner import RunOptions

    case = run.saved_case(failure)
    try:
        reduction, paths = reduce_into(
            out,
            Path(failure.evidence).name,
            case,
            target,
            verdict=failure.verdict,
            mode=Mode(failure.mode),
            settings=Settings(timeout, RunOptions.of(run).preference),
        )
    except KeyboardInterrupt:
        say(f"Interrupted. The smallest cases so far are in {out.absolute()}", "yellow")
        raise
    result = reduction.judged.result
    if not reduction.reproduced:
        now = f"{result.verdict}" + f" ({result.message})" * bool(result.message)
        say(
            f"  {failure.id} does not reproduce: it gave {failure.verdict}, and now {now}", "yellow"
        )
        return False
    batches = counted(reduction.batches, "batch", "batches")
    change = f"From {_extent(case)} to {_extent(reduction.case)}, in {batches}"
    say(f"  {'An invalid model stays as it is' if case.expect_error else change}")
    say(f"  {result.verdict}: {result.message}")
    for path in paths:
        say(f"  {path.absolute()}")
    return True


def _extent(case: "Case") -> str:
    operations = sum(len(graph.operations) for graph in case.model.graphs)
    constants = (each.value for each in case.model.main.operands if each.type.is_tensor)
    values = sum(each.size for each in (*case.inputs, *constants) if each is not None)
    return f"{counted(operations, 'operation')} and {counted(values, 'value')}"
