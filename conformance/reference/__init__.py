"""Validates and executes models. A target's results are judged against the ones computed here."""

from conformance.reference.execution import Executor
from conformance.reference.validation import Analysis, check_invalid_model, check_model

__all__ = ["Analysis", "Executor", "check_invalid_model", "check_model"]
