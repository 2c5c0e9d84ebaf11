"""Declares the options that several commands share, and turns them into a run's options."""

import os
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from conformance import choices


class ToleranceName(StrEnum):
    BOUNDS = "bounds"
    CTS = "cts"


Paths = Annotated[
    list[Path] | None,
    Argument(
        metavar="PATH|ID",
        help="Case files and folders, or with none the bundled suites. Ids select among them.",
    ),
]
Keywords = Annotated[
    str,
    Option(
        "-k",
        metavar="EXPRESSION",
        help="Only cases whose id matches, as in -k 'conv and not quant8'.",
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
    help="A phone's serial, HOST:PORT, all, local, simulated[:NAME] or litert[:NAME]. Repeatable.",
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
Tolerance = Annotated[
    ToleranceName | None, Option(case_sensitive=False, help="Overrides each case's own tolerance.")
]
TIMEOUT = Option(metavar="SECONDS", help="For each case, compiling included.", show_default="60")
LABEL = Option(metavar="TEXT", help="Part of the run's identity, such as a driver's build.")
Seed = Annotated[int, Option(metavar="N", help="Changes all random data.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="Processes on the host.", show_default="all cores")
]
Explain = Annotated[
    bool, Option(help="Find each failure's condition by experiment, and reduce its case.")
]
Reduce = Annotated[bool, Option(help="--no-reduce is the same as --no-explain.")]
ExplainMinutes = Annotated[
    float | None,
    Option(
        metavar="M",
        help="The most time for those experiments.",
        show_default="as long as the cases took, and at least 2",
    ),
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
        metavar="PATH_ON_DEVICE",
        help="A vendor's support library, in place of Android's libneuralnetworks.so.",
    ),
]
LiteRt = Annotated[
    list[str] | None,
    Option(
        "--litert",
        metavar="PATH",
        help="LiteRT's libraries to run on the device: an AAR, an APK, a wheel, a folder or a .so "
        "file on this computer. Repeatable.",
    ),
]
Delegates = Annotated[
    list[str] | None,
    Option("--delegate", metavar="LIB.so", help="A vendor's LiteRT delegate plugin. Repeatable."),
]
DelegateOptions = Annotated[
    list[str] | None,
    Option(
        "--delegate-option", metavar="KEY=VALUE", help="For the plugins and the NPU. Repeatable."
    ),
]


def process_count(jobs: int | None) -> int:
    return jobs or min(os.cpu_count() or 1, 61)  # Windows allows a pool no more.


def for_run(arguments: dict[str, Any]) -> dict[str, Any]:
    """Returns the keywords for RunOptions among a command's arguments, which are its `locals()`.

    An argument counts if it was given, and is named as a field of RunOptions or is a selection.
    """
    from conformance.cases.selection import Selection, paths_and_ids
    from conformance.runner import RunOptions, modes_named

    given = {name: value for name, value in arguments.items() if value is not None}
    keywords, ops, tags = given.get("keywords", ""), given.get("ops", ()), given.get("tags", ())
    paths, ids = paths_and_ids(given.pop("paths", ()))
    if paths:
        given["paths"] = paths
    if keywords or ops or tags or ids:
        given["selection"] = Selection(keywords, tuple(ops), tuple(tags), ids)
    if "jobs" in arguments:
        given["jobs"] = process_count(arguments["jobs"])
    for name in given.keys() & {"tolerance", "baseline", "only_failed"}:
        given[name] = str(given[name])
    if not given.get("reduce", True):
        given["explain"] = False
    if "modes" in given:
        given["modes"] = modes_named(given["modes"])
    return {field.name: given[field.name] for field in fields(RunOptions) if field.name in given}
