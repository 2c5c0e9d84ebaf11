"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from conformance import choices

Paths = Annotated[
    list[Path] | None,
    Argument(
        metavar="PATH",
        help="Case files and folders. With none, the bundled suites.",
        show_default=False,
    ),
]
Keywords = Annotated[
    str,
    Option(
        "-k",
        metavar="EXPRESSION",
        help="Only cases whose id matches, as in -k 'conv and not quant8'.",
        show_default=False,
    ),
]
Ops = Annotated[
    list[str] | None,
    Option("--op", metavar="NAME", help="Only cases that use this operation. Repeatable."),
]
Tags = Annotated[
    list[str] | None, Option("--tag", metavar="TAG", help="Only cases with this tag. Repeatable.")
]
DEVICE = Option(
    "--device",
    metavar="SERIAL",
    help="A phone's serial, HOST:PORT, all, simulated[:NAME] or litert[:NAME]. Repeatable.",
)
Accelerators = Annotated[
    list[str] | None,
    Option("--accelerator", metavar="NAME", help="Only this accelerator. Repeatable."),
]
Modes = Annotated[
    list[str] | None,
    Option(
        "--mode",
        metavar="MODE",
        help="sync, async, burst, fenced, reusable, cached, offsets, pointers, dynamic or all. "
        "Repeatable.",
        show_default="every case in sync, and a sample in the others",
    ),
]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="A new or empty folder.", show_default="a new one in reports/"),
]
Preference = Annotated[
    choices.Preference | None, Option(case_sensitive=False, help="What to compile for.")
]
Seed = Annotated[int, Option(metavar="N", help="Changes all random data.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="Processes on the host.", show_default="all cores")
]
Junit = Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML here.")]
TRANSPORT = Option(
    "--transport",
    case_sensitive=False,
    help="server uses the adb program, direct needs none, and auto prefers the program.",
)
TransportOption = Annotated[choices.Transport, TRANSPORT]
Library = Annotated[
    str | None,
    Option(
        "--nnapi-library",
        metavar="PATH_ON_PHONE",
        help="A vendor's support library, in place of Android's libneuralnetworks.so.",
    ),
]


def process_count(jobs: int | None) -> int:
    return jobs or min(os.cpu_count() or 1, 61)  # Windows allows a pool no more.
