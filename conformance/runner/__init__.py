"""Runs cases on the reference and on targets."""

from conformance.runner.options import RunOptions
from conformance.runner.running import Interrupted, Progress, run_cases
from conformance.runner.suite import case_ids
from conformance.runner.workers import Workers

__all__ = ["Interrupted", "Progress", "RunOptions", "Workers", "case_ids", "run_cases"]
