"""The `conformance` command. Each subcommand imports what it needs, so that start-up is short."""

import gc
import io
import os
import signal
import sys

from conformance.errors import ConformanceError

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
INTERRUPTED = 130
GC_THRESHOLD = 50_000
"""Importing and loading make many small objects, and few cycles."""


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

    try:
        app(prog_name="conformance")
    except ConformanceError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        complain(f"{error.filename or 'error'}: {error.strerror or error}")
        sys.exit(3)
    finally:
        gc.freeze()  # Or Python searches every module for garbage on its way out.
