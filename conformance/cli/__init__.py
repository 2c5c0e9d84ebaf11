"""The `conformance` command. Each subcommand imports what it needs, so that start-up is short."""

import gc
import io
import os
import sys

from conformance.errors import ConformanceError

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    # Work is spread over processes, each of which then sums in the same order.
    for variable in BLAS_THREAD_VARIABLES:
        os.environ.setdefault(variable, "1")
    gc.set_threshold(50_000)  # Loading makes many small objects, and few cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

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
