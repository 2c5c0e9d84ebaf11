"""Defines the commands `import` and `export`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from conformance.cli import options
from conformance.cli.terminal import complain, say, warn
from conformance.errors import UsageError
from conformance.phrases import counted

if TYPE_CHECKING:
    from conformance.cases import Case
    from conformance.formats.output import WriteResult

MOST_FILES_LISTED = 20


class Format(StrEnum):
    TFLITE = "tflite"
    YAML = "yaml"
    C = "c"


Out = Annotated[Path, Option(metavar="DIR", help="The folder to write to.", show_default=False)]
Force = Annotated[bool, Option("--force", help="Overwrite files that exist.")]


def import_files(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Files, and folders to search.", show_default=False),
    ],
    out: Out,
    per_op: Annotated[
        bool,
        Option("--per-op", help="For a model: a case for each distinct layer, on its real inputs."),
    ] = False,
    for_nnapi: Annotated[
        bool,
        Option("--for-nnapi", help="For a .tflite file: convert it as the NNAPI delegate does."),
    ] = False,
    force: Force = False,
    jobs: options.Jobs = None,
) -> None:
    """Turn AOSP's .mod.py specs, and TFLite and ONNX models, into case files.

    It reads .mod.py, .tflite, .onnx and .prototxt files, and ONNX's test folders.

    A .mod.py spec is a Python program, and this command runs it with your rights: import only
    specs that you trust. Each runs in a child process, with a time limit of 60 seconds that
    CONFORMANCE_MAX_SPEC_SECONDS raises. No other command runs one.
    """
    from conformance.formats.importer import find_sources, import_source
    from conformance.runner import Workers

    sources = find_sources(files)
    _make_folder(out)
    task = partial(import_source, out=out, per_op=per_op, for_nnapi=for_nnapi, force=force)
    with Workers(options.process_count(jobs)) as workers:
        _print_results(workers.map(task, sources, ahead=8), "Imported", out)


def export(
    format_: Annotated[
        Format,
        Option(
            "--format",
            case_sensitive=False,
            help="tflite: a model for each case. yaml: every case expanded, with its data and "
            "answers frozen. c: for each case, an NNAPI program to build with the NDK.",
        ),
    ],
    out: Out,
    paths: options.Paths = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    seed: options.Seed = 0,
    accelerator: Annotated[
        str,
        Option(metavar="NAME", help="For c: where it runs by default.", show_default=False),
    ] = "",
    mode: Annotated[
        str,
        Option(
            "--mode",
            metavar="MODE",
            help="For c: how it executes. By default, sync.",
            show_default=False,
        ),
    ] = "",
    force: Force = False,
) -> None:
    """Write cases as TFLite models, as frozen YAML or as C programs."""
    from conformance.cases import Selection, find_case_files
    from conformance.cases.selection import paths_and_ids
    from conformance.formats.exporter import Exporter
    from conformance.runner import RunOptions, Workers, spool_files

    if format_ is not Format.C and (accelerator or mode):
        raise UsageError("--accelerator and --mode go only with --format c")
    given, ids = paths_and_ids(paths or ())
    files = find_case_files(given)
    selection = Selection(keywords, tuple(ops or ()), tuple(tags or ()), ids)
    # Any mistake shows before a file is written.
    spool_files(files, RunOptions(seed=seed, selection=selection), Workers(1))
    job = Exporter(files, seed, selection, out, force=force)
    if format_ is Format.YAML:
        results = job.frozen_yaml()
    elif format_ is Format.C:
        results = job.each_case(".c", _c_writer(accelerator, mode))
    else:
        from conformance.formats.tflite import model_bytes

        results = job.each_case(".tflite", model_bytes)
    _make_folder(out)
    _print_results(results, "Exported", out)


def _c_writer(accelerator: str, mode: str) -> Callable[["Case"], bytes]:
    from conformance.evaluate import Settings, prepare
    from conformance.formats.c_program import MODES, c_program
    from conformance.graphs.errors import unknown

    name = (mode or "sync").lower()
    if name not in MODES:
        raise UsageError(f"--mode: {unknown('mode', name, MODES)}")

    def content(case: "Case") -> bytes:
        other = prepare(case, Settings()).other
        inputs = other and other.inputs
        return c_program(case, accelerator=accelerator, mode=name, other_inputs=inputs).encode()

    return content


def _make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"--out: can't make the folder {out}: {error.strerror}") from None


def _print_results(results: Iterable["WriteResult"], verb: str, out: Path) -> None:
    """Prints what was written. Exits with 1 if something was left out, and 2 if everything was."""
    written, problems = [], 0
    for result in results:
        for problem in result.problems:
            complain(problem)
        for remark in result.remarks:
            warn(remark)
        problems += len(result.problems)
        written += [result] if result.cases else []
    if len(written) <= MOST_FILES_LISTED:
        for result in written:
            say(f"{result.path}: {counted(result.cases, 'case')}")
    cases = counted(sum(result.cases for result in written), "case")
    done = f"{verb} {cases} to {counted(len(written), 'file')} in {out}."
    left_out = f" See the {counted(problems, 'message')} above for what was left out."
    say(done + left_out * bool(problems) if written else f"{verb} nothing.")
    if problems:
        raise Exit(1 if written else 2)
