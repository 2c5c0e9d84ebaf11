"""Starts the `conformance` command, and turns its errors into messages and exit codes.

Each subcommand imports what it needs only when it runs, so that start-up is quick.
"""

import gc
import io
import itertools
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conformance.errors import NO_MEMORY, ConformanceError

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
INTERRUPTED = 130
GC_THRESHOLD = 50_000
"""Garbage is collected rarely, as importing and loading make many objects and few cycles."""


def main() -> None:
    # Work is spread over processes, each of which then sums in the same order.
    for variable in BLAS_THREAD_VARIABLES:
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Finding them reads every package.
    gc.set_threshold(GC_THRESHOLD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As CI cancels a job: like Ctrl-C.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    try:
        _run()
    except KeyboardInterrupt:  # Before any command has begun.
        sys.exit(INTERRUPTED)


def _run() -> None:
    from conformance.cli.app import app
    from conformance.cli.terminal import complain

    junit = _junit_file(sys.argv[1:])
    if junit and junit.suffix.lower() in (".yaml", ".yml"):  # As after `--junit $UNSET cases.yaml`.
        complain(f"--junit {junit} would overwrite a case file; name an XML file")
        sys.exit(2)
    try:
        if junit and junit.is_file() and not junit.is_symlink():
            junit.unlink()  # However this command ends, an earlier one's result must not stay.
        app(prog_name="conformance")
    except SystemExit as ending:
        if usage_error := getattr(ending.__context__, "format_message", None):  # Typer's own.
            _write_error(usage_error(), junit)
        raise
    except ConformanceError as error:
        message, code = str(error), error.exit_code
    except OSError as error:
        message, code = f"{error.filename or 'error'}: {error.strerror or error}", 3
    except MemoryError:
        message, code = NO_MEMORY, 3
    finally:
        gc.freeze()  # Or Python searches every module for garbage on its way out.
    complain(message)
    _write_error(message, junit)
    sys.exit(code)


def _junit_file(arguments: Sequence[str]) -> Path | None:
    """Returns the value of `--junit`, which is needed even where the arguments don't parse."""
    if arguments[:1] not in (["run"], ["report"]) or {"-h", "--help"} & {*arguments}:
        return None
    paths = [value for flag, value in itertools.pairwise(arguments) if flag == "--junit"]
    paths += [each.partition("=")[2] for each in arguments if each.startswith("--junit=")]
    return Path(paths[-1]) if paths else None


def _write_error(message: str, junit: Path | None) -> None:
    if junit:
        from conformance.report.junit import write_junit_error

        with suppress(ConformanceError):  # The first error is the one to tell.
            write_junit_error(message, junit)
