"""Reads YAML case files into Cases, expands their variations, and writes Cases back as YAML."""

from conformance.cases.case import Case
from conformance.cases.errors import CaseError, Mistake
from conformance.cases.ids import CaseFile
from conformance.cases.load.loader import find_case_files, load_cases, load_file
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
