"""Runs cases on the reference and on targets."""

from conformance.runner.options import RunOptions
from conformance.runner.run import Interrupted, Progress, run_cases
from conformance.runner.spool import case_ids
from conformance.runner.workers import Workers

__all__ = ["Interrupted", "Progress", "RunOptions", "Workers", "case_ids", "run_cases"]
