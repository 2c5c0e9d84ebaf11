"""Writes and reads run folders, and decides from their results how a run ended."""

from conformance.results.evidence import Evidence
from conformance.results.reader import Run, open_run
from conformance.results.records import Header, Result, Symptom
from conformance.results.writer import ResultWithEvidence, RunWriter, require_free

__all__ = [
    "Evidence",
    "Header",
    "Result",
    "ResultWithEvidence",
    "Run",
    "RunWriter",
    "Symptom",
    "open_run",
    "require_free",
]
