"""Validates and executes models: the oracle for every verdict."""

from conformance.reference.execution import Executor
from conformance.reference.validation import Analysis, check_model

__all__ = ["Analysis", "Executor", "check_model"]
