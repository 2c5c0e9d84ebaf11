"""Case files: their schema, and loading, expanding and writing them."""

from conformance.cases.case import Case
from conformance.cases.files import CaseFile, find_case_files
from conformance.cases.loading import load_cases, load_file
from conformance.cases.mistakes import CaseError, Mistake
from conformance.cases.selection import Selection

__all__ = [
    "Case",
    "CaseError",
    "CaseFile",
    "Mistake",
    "Selection",
    "find_case_files",
    "load_cases",
    "load_file",
]
