"""Evaluates cases on a target. Every command that runs a case does it through this package.

`prepare` turns a Case into a PreparedCase, with the reference's results. `run_batch` sends prepared
cases to a target as Jobs, and yields an Execution for each, whose `judge` gives the Result.
"""

from conformance.evaluate.batch import Execution, batched, evaluate_cases, run_batch
from conformance.evaluate.preparation import PreparedCase, Settings, evaluate_on_reference, prepare

__all__ = [
    "Execution",
    "PreparedCase",
    "Settings",
    "batched",
    "evaluate_cases",
    "evaluate_on_reference",
    "prepare",
    "run_batch",
]
