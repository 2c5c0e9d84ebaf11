"""`check`."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from conformance.cli import options
from conformance.cli.runs import INTERRUPTED
from conformance.cli.terminal import progress_bar
from conformance.errors import UsageError


class PreferenceName(StrEnum):
    LOW_POWER = "low_power"
    FAST_SINGLE_ANSWER = "fast_single_answer"
    SUSTAINED_SPEED = "sustained_speed"


def check(
    model: Annotated[Path, Argument(metavar="MODEL", help="A .tflite or .onnx file.")],
    devices: Annotated[
        list[str],
        Option(
            "--device",
            metavar="SERIAL",
            help="A phone's serial, HOST:PORT, all, simulated[:NAME] or litert[:NAME]. Repeatable.",
        ),
    ],
    accelerators: Annotated[
        list[str] | None,
        Option("--accelerator", metavar="NAME", help="Only this accelerator. Repeatable."),
    ] = None,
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
    preference: Annotated[
        PreferenceName | None, Option(case_sensitive=False, help="What to compile for.")
    ] = None,
    mode: Annotated[
        str, Option("--mode", metavar="MODE", help="How to execute: sync, burst and so on.")
    ] = "sync",
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder.", show_default="a new one in reports/"),
    ] = None,
    seed: options.Seed = 0,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="For every 30 layers of a case, compiling included.")
    ] = 60,
    transport: options.TransportOption = options.Transport.AUTO,
    nnapi_library: options.Library = None,
) -> None:
    """Find the layers of a model that an accelerator gets wrong.

    Exits with 0 if none was shown to be wrong, 1 if one was, 2 on wrong usage or a file that can't
    be read, and 3 if the check is incomplete.
    """
    from conformance.cli.check_summary import print_check
    from conformance.runner.options import RunOptions, modes_named
    from conformance.search.checking import CheckOptions, check_network
    from conformance.targets.protocol import Preference

    if len(modes := modes_named([mode])) > 1:
        raise UsageError("`check` runs in one --mode at a time; name the one that your app uses")
    run_options = RunOptions(
        devices=devices,
        accelerators=accelerators or (),
        modes=modes,
        seed=seed,
        timeout=timeout,
        transport=transport.value,
        nnapi_library=nnapi_library,
    )
    wanted = Preference(preference) if preference else None
    asked = CheckOptions(str(model), run_options, _files(inputs or ()), relaxed, wanted)
    with progress_bar() as progress:
        finished = check_network(asked, out, progress)
    print_check(finished, asked)
    raise Exit(INTERRUPTED if finished.was_interrupted else finished.run.exit_code)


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


COMMANDS: dict[str, Callable[..., None]] = {"check": check}
