"""Decides which cases run in every mode. That depends on each case alone, so baselines last."""

import hashlib
from pathlib import Path

from conformance.cases import Case
from conformance.results.records import CASE_FILE

SMALL_BYTES = 4096
CASES_PER_SAMPLED = 80


def is_sampled(case: Case) -> bool:
    """Whether a case is small and unlabelled, or a saved failure, or its name's hash says so.

    The first kind keeps a run of a few cases from missing every fault of the other modes.
    """
    if case.expect_error or case.nnapi_gap:  # Only NNAPI has modes.
        return False
    file = Path(case.location.file)
    name = case.name + f"/{case.id}".rpartition(f"/{case.name}")[2]
    is_plain = not name.endswith("]") and case.tolerance != "cts" and case.byte_size <= SMALL_BYTES
    digest = hashlib.sha256(f"{file.stem}/{name}".encode(errors="replace")).digest()
    return is_plain or file.name == CASE_FILE or int.from_bytes(digest) % CASES_PER_SAMPLED == 0
