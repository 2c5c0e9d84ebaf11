"""Runs many cases: plans them, spreads them over processes and phones, and records the results."""

from conformance.runner.options import WITHOUT_LIBRARIES, RunOptions, modes_named
from conformance.runner.plan import Task, modes_on, task_batches
from conformance.runner.recorder import Interrupted, Progress, Recorder, new_header, record_run
from conformance.runner.run import run_cases
from conformance.runner.spool import CaseRef, list_files, read_cases, spool_cases, spool_files
from conformance.runner.workers import Workers

__all__ = [
    "WITHOUT_LIBRARIES",
    "CaseRef",
    "Interrupted",
    "Progress",
    "Recorder",
    "RunOptions",
    "Task",
    "Workers",
    "list_files",
    "modes_named",
    "modes_on",
    "new_header",
    "read_cases",
    "record_run",
    "run_cases",
    "spool_cases",
    "spool_files",
    "task_batches",
]
