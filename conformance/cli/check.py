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
    max_error: Annotated[
        str | None,
        Option(
            "--max-error",
            metavar="ERROR",
            help="The most that any output's value may be off, such as 0.01. With %, a limit on "
            "each output's relative error.",
        ),
    ] = None,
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
    """Decide whether a model is right on an accelerator, and if not, why.

    Exits with 0 if it is right, 1 for a driver's fault or too low a precision, 2 on wrong usage or
    a file that can't be read, and 3 if some part could not be checked.
    """
    from conformance.check import MaxError, ModelFile, check_model_file
    from conformance.cli.check_output import (
        print_check,
        print_explained,
        print_verdicts,
        write_wrong_node,
    )
    from conformance.cli.summary import explaining, run_progress
    from conformance.investigate.explainer import Explainer
    from conformance.results import require_free
    from conformance.runner import RunOptions

    run_options = RunOptions(**options.for_run(locals() | {"modes": [mode]}))
    if len(run_options.modes) > 1:
        raise UsageError("`check` runs in one --mode at a time; name the one that your app uses")
    limit = MaxError() if max_error is None else MaxError.parse(max_error)
    require_free(out)
    model_file = ModelFile(
        model, inputs or (), seed, relaxed=relaxed, signatures=signatures or (), states=states or ()
    )
    with run_options.open_targets() as targets:
        started = time.monotonic()
        with run_progress() as progress:
            checked = check_model_file(model_file, targets, run_options, out, progress, limit)
        run, faults, was_interrupted = checked
        print_check(run, model_file.describe_inputs())
        seconds = 0 if was_interrupted else run_options.explain_seconds(time.monotonic() - started)
        for fault in faults if seconds else ():
            write_wrong_node(fault, run)
        try:
            if seconds and (cases := [fault for fault in faults if not fault.own_node]):
                timeout = max(fault.timeout for fault in cases)
                explainer = Explainer(run, run_options.settings._replace(timeout=timeout))
                failing = [
                    it for it in targets if it.identity.name in {f.result.target for f in cases}
                ]
                with explaining(run, rewrites_report=True):
                    explainer.explain_each(failing, seconds, [fault.result for fault in cases])
                print_explained(run)
        finally:
            say(f"Report: {run.report.absolute()}")
            print_verdicts(run)
    raise Exit(INTERRUPTED if was_interrupted else run.exit_code)
