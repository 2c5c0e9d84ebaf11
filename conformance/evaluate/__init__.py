"""Evaluates cases on a target. Every command that runs a case does it through this package.

`prepare` turns a Case into a PreparedCase, with the reference's results. `run_batch` sends prepared
cases to a target as Jobs, and yields an Execution for each, whose `judge` gives the Result.
"""

from conformance.evaluate.batch import Execution, batched, evaluate_cases, run_batch
from conformance.evaluate.expected import Expected, run_reference
from conformance.evaluate.preparation import (
    PreparedCase,
    Settings,
    evaluate_each_on_reference,
    evaluate_on_reference,
    prepare,
)
from conformance.evaluate.verdict import REFERENCE, judge_outcome, judge_reference

__all__ = [
    "REFERENCE",
    "Execution",
    "Expected",
    "PreparedCase",
    "Settings",
    "batched",
    "evaluate_cases",
    "evaluate_each_on_reference",
    "evaluate_on_reference",
    "judge_outcome",
    "judge_reference",
    "prepare",
    "run_batch",
    "run_reference",
]
