"""Writes a run folder, so that it opens wherever the writing stops."""

import hashlib
import itertools
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

import numpy as np
from pydantic_core import to_json

from conformance.cases import Case
from conformance.cases.writing import write_case
from conformance.errors import UsageError
from conformance.model import Array
from conformance.results.records import FAILURES_FOLDER, HEADER_FILE, RESULTS_FILE, Header, Result

DEFAULT_PARENT = Path("reports")
LONGEST_SLUG = 60


class Evidence(NamedTuple):
    """What it takes to see and replay a failure."""

    case: Case
    expected: Sequence[Array] = ()
    actual: Sequence[Array] = ()
    limits: Mapping[int, tuple[Array, Array]] = {}
    """By position, the lowest and highest right values, where bounds judged the output."""


def require_free(folder: Path | None) -> None:
    if folder is not None and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise _taken(folder)


def _taken(folder: Path) -> UsageError:
    return UsageError(f"--out {folder} already holds something; name a new or an empty folder")


class RunWriter:
    def __init__(self, folder: Path | None, header: Header) -> None:
        require_free(folder)
        try:
            self.folder = folder or _new_folder()
            self.folder.mkdir(parents=True, exist_ok=True)
            # Exclusive, so that of two runs that were given one folder, one is refused.
            self._results = (self.folder / RESULTS_FILE).open("xb")
        except OSError as error:
            cause = f"can't create {error.filename}: {error.strerror}"
            raise UsageError(f"{cause}; name a new or an empty folder with --out") from None
        draft = self.folder / f"{HEADER_FILE}.draft"
        draft.write_bytes(to_json(header, indent=2) + b"\n")
        draft.replace(self.folder / HEADER_FILE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._results.close()

    def add(self, result: Result, evidence: Evidence | None) -> None:
        if evidence is not None:
            result = replace(result, evidence=self._save(result, evidence))
        self._results.write(to_json(result) + b"\n")
        self._results.flush()

    def _save(self, result: Result, evidence: Evidence) -> str:
        """Ids and serials aren't valid file names, so the name is a slug and a hash."""
        digest = hashlib.sha256(to_json([result.id, result.target, result.mode])).hexdigest()[:10]
        slug = re.sub(r"[^A-Za-z0-9]+", "_", result.id).strip("_")[-LONGEST_SLUG:]
        relative = f"{FAILURES_FOLDER}/{slug}-{digest}"
        folder = self.folder / relative
        folder.mkdir(parents=True)
        write_case(evidence.case, folder / "case.yaml")
        for kind, tensors in (("expected", evidence.expected), ("actual", evidence.actual)):
            for position, tensor in enumerate(tensors):
                np.save(folder / f"{kind}_{position}.npy", tensor)
        for position, limits in evidence.limits.items():
            np.save(folder / f"limits_{position}.npy", np.stack(limits))
        if result.log:
            (folder / "log.txt").write_text(result.log, encoding="utf-8")
        return relative


def _new_folder() -> Path:
    DEFAULT_PARENT.mkdir(exist_ok=True)
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    for attempt in itertools.count(1):
        folder = DEFAULT_PARENT / (stamp if attempt == 1 else f"{stamp}_{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder
    raise AssertionError("unreachable")
