"""Defines the command `check`."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options
from conformance.cli.terminal import say
from conformance.errors import UsageError


def check(
    model: Annotated[Path, Argument(metavar="MODEL", help="A .tflite or .onnx file.")],
    devices: Annotated[list[str], options.DEVICE],
    accelerators: options.Accelerators = None,
    inputs: Annotated[
        list[str] | None,
        Option(
            "--input",
            metavar="[NAME=]PATH",
            help="A .npy file for one input, a .npz file of several, or a folder of samples. "
            "Repeatable.",
            show_default="random",
        ),
    ] = None,
    signatures: Annotated[
        list[str] | None,
        Option(
            "--signature",
            metavar="NAME",
            help="Check only this signature of a .tflite file. Repeatable.",
            show_default="all",
        ),
    ] = None,
    states: Annotated[
        list[str] | None,
        Option(
            "--state",
            metavar="OUTPUT=INPUT",
            help="Pass an output to an input of the next call, or none. Repeatable.",
            show_default="by their names and shapes",
        ),
    ] = None,
    relaxed: Annotated[
        bool, Option("--relaxed", help="Let float32 be computed in float16, as allow_fp16 does.")
    ] = False,
    preference: options.Preference = None,
    mode: Annotated[
        str, Option("--mode", metavar="MODE", help="How to execute: sync, burst and so on.")
    ] = "sync",
    explain: options.Explain = True,
    explain_minutes: options.ExplainMinutes = None,
    reduce: options.Reduce = True,
    out: options.Out = None,
    seed: options.Seed = 0,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="For every 30 layers of a case, compiling included.")
    ] = 60,
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
) -> None:
    """Find the layers of a model that an accelerator gets wrong.

    Exits with 0 if none was shown to be wrong, 1 if one was, 2 on wrong usage or a file that can't
    be read, and 3 if the check is incomplete.
    """
    from conformance.check import ModelFile, check_model_file
    from conformance.cli.check_output import print_check, write_wrong_node
    from conformance.cli.summary import explaining, print_conclusion, print_findings, run_progress
    from conformance.investigate.explainer import Explainer
    from conformance.results import require_free
    from conformance.runner import RunOptions

    run_options = RunOptions(**options.for_run(locals() | {"modes": [mode]}))
    if len(run_options.modes) > 1:
        raise UsageError("`check` runs in one --mode at a time; name the one that your app uses")
    require_free(out)
    model_file = ModelFile(
        model, inputs or (), seed, relaxed=relaxed, signatures=signatures or (), states=states or ()
    )
    with run_options.open_targets() as targets:
        started = time.monotonic()
        with run_progress() as progress:
            checked = check_model_file(model_file, targets, run_options, out, progress)
        print_check(checked, model_file.describe_inputs())
        run = checked.run
        code = INTERRUPTED if checked.was_interrupted else run.exit_code
        seconds, faults = run_options.explain_seconds(time.monotonic() - started), []
        for search in checked.searches if seconds and code != INTERRUPTED else ():
            if (first := search.first_fault) and first.last in search.graph.own_nodes:
                write_wrong_node(search, run)
            elif first:
                faults.append((search.result(first), search.runner.timeout(first)))
        if faults:
            results, timeouts = zip(*faults, strict=True)
            explainer = Explainer(run, run_options.settings._replace(timeout=max(timeouts)))
            with explaining(run, rewrites_report=True):
                explainer.explain_each(targets, seconds, results)
            print_findings(run, only_explained=True)
    print_conclusion(run)
    say(f"Report: {run.report.absolute()}")
    raise Exit(code)
