"""`check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from conformance.choices import Transport
from conformance.cli import INTERRUPTED, options
from conformance.cli.terminal import complain, progress_bar
from conformance.errors import DeviceError, UsageError

if TYPE_CHECKING:
    from conformance.check import Check
    from conformance.targets.protocol import Target


def check(
    model: Annotated[Path, Argument(metavar="MODEL", help="A .tflite or .onnx file.")],
    devices: Annotated[list[str], options.DEVICE],
    accelerators: options.Accelerators = None,
    inputs: Annotated[
        list[str] | None,
        Option(
            "--input",
            metavar="NAME=FILE.npy",
            help="The values of one of the model's inputs. Repeatable.",
            show_default="random",
        ),
    ] = None,
    relaxed: Annotated[
        bool, Option("--relaxed", help="Let float32 be computed in float16, as allow_fp16 does.")
    ] = False,
    preference: options.Preference = None,
    mode: Annotated[
        str, Option("--mode", metavar="MODE", help="How to execute: sync, burst and so on.")
    ] = "sync",
    reduce: Annotated[bool, Option(help="Shrink the first wrong layer's case.")] = True,
    out: options.Out = None,
    seed: options.Seed = 0,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="For every 30 layers of a case, compiling included.")
    ] = 60,
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
) -> None:
    """Find the layers of a model that an accelerator gets wrong.

    Exits with 0 if none was shown to be wrong, 1 if one was, 2 on wrong usage or a file that can't
    be read, and 3 if the check is incomplete.
    """
    from conformance.check import CheckOptions, ModelFile, check_network
    from conformance.cli.check_output import print_ending, print_layers
    from conformance.results import require_free
    from conformance.runner import RunOptions, modes_named

    if len(modes := modes_named([mode])) > 1:
        raise UsageError("`check` runs in one --mode at a time; name the one that your app uses")
    run_options = RunOptions(
        devices=devices,
        accelerators=accelerators or (),
        modes=modes,
        preference=preference,
        seed=seed,
        timeout=timeout,
        transport=transport,
        nnapi_library=nnapi_library,
    )
    asked = CheckOptions(run_options, relaxed)
    require_free(out)
    files = _files(inputs or ())
    loaded = ModelFile(model, files, seed)
    with run_options.open_targets() as targets:
        with progress_bar() as progress:
            checked = check_network(loaded, targets, asked, out, progress)
        print_layers(checked, files)
        code = INTERRUPTED if checked.was_interrupted else checked.run.exit_code
        if reduce and not checked.was_interrupted:
            code = max(code, _reduce_first_faults(checked, targets))
    print_ending(checked.run)
    raise Exit(code)


def _reduce_first_faults(checked: "Check", targets: Sequence["Target"]) -> int:
    """Gives an exit code, which is 0 unless the work was cut off."""
    from conformance.cli.reduce import reduce_all
    from conformance.reduce.findings import Subject
    from conformance.report.html import write_report

    code = 0
    examinations = [checked.examinations[target.identity.name] for target in targets]
    for target, examination in zip(targets, examinations, strict=True):
        if first := examination.first:
            where = f" on {target.identity.name}" * (len(targets) > 1)
            subject = Subject(f"the first wrong layer{where}", [examination.result(first)])
            try:
                reduce_all(checked.run, [subject], [target], examination.trials.timeout(first))
            except KeyboardInterrupt:
                return INTERRUPTED
            except DeviceError as error:
                complain(str(error))
                code = error.exit_code
            finally:
                write_report(checked.run)
    return code


def _files(inputs: Sequence[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for text in inputs:
        name, _, file = text.partition("=")
        if not (name and file):
            raise UsageError(f"--input takes NAME=FILE.npy, as in image=cat.npy, not {text!r}")
        if name in files:
            raise UsageError(f"--input gives {name} twice")
        files[name] = file
    return files
