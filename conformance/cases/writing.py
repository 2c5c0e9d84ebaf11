"""Saves one case in the exact form."""

from itertools import count
from pathlib import Path

import numpy as np

from conformance.cases.case import Case
from conformance.cases.literals import shortest as shortest
from conformance.cases.readable import case_text
from conformance.cases.readable_graph import Detail, Keys
from conformance.model import Array


def write_case(case: Case, path: Path) -> None:
    """Writes one case in the exact form, with its long tensors in .npy files beside it.

    A run calls this for every failure, so it infers nothing and doesn't load the case back.
    """
    numbers = count(1)

    def save(_name: str, values: Array) -> Keys:
        np.save(path.with_name(file := f"tensor_{next(numbers)}.npy"), values)
        return {"file": file}

    path.write_text(case_text(case, case.name, Detail.EXACT, save), encoding="utf-8")
