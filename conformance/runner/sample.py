"""Decides which cases run in every mode. That depends on each case alone, so baselines last."""

import hashlib
from pathlib import Path

from conformance.cases import Case
from conformance.results.records import CASE_FILE

CASES_PER_SAMPLED = 40
"""With one case in so many sampled, the other eight modes add a fifth to a long run."""


def is_sampled(case: Case) -> bool:
    """Whether a case is a worked example or a saved failure, or else its name's hash says so."""
    if case.expect_error or case.nnapi_gap:  # Only NNAPI has modes.
        return False
    file = Path(case.location.file)
    name = case.name + f"/{case.id}".rpartition(f"/{case.name}")[2]
    has_answer = any(each is not None for each in case.expected)
    is_worked = has_answer and not name.endswith("]") and case.tolerance != "cts"
    digest = hashlib.sha256(f"{file.stem}/{name}".encode(errors="replace")).digest()
    return is_worked or file.name == CASE_FILE or int.from_bytes(digest) % CASES_PER_SAMPLED == 0
