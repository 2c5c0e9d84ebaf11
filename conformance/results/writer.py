"""Writes a run folder, so that it opens wherever the writing stops."""

import hashlib
import itertools
import re
import shlex
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from io import FileIO
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

import numpy as np
from filelock import FileLock, Timeout
from pydantic_core import to_json

from conformance.cases import Case
from conformance.cases.dump.writer import write_case
from conformance.errors import IncompleteError, UsageError
from conformance.model import Array
from conformance.results.records import FAILURES_FOLDER, HEADER_FILE, RESULTS_FILE, Header, Result

DEFAULT_PARENT = Path("reports")
LONGEST_SLUG = 60
LOCK, DRAFT = ".lock", ".draft"


class Evidence(NamedTuple):
    """What it takes to see and replay a failure."""

    case: Case
    expected: Sequence[Array] = ()
    actual: Sequence[Array] = ()
    limits: Mapping[int, tuple[Array, Array]] = {}
    """By position, the lowest and highest right values, where bounds judged the output."""


class ResultWithEvidence(NamedTuple):
    """A ResultWithEvidence is a result that is yet to be stored. Only a failure has evidence."""

    result: Result
    evidence: Evidence | None = None

    def changed(self, **fields: Any) -> "ResultWithEvidence":
        return ResultWithEvidence(replace(self.result, **fields), self.evidence)


def require_free(folder: Path | None) -> None:
    """A run that was killed before it had its header has left nothing of worth."""
    if folder is None or not folder.exists():
        return
    if not folder.is_dir() or any(path.name not in (LOCK, DRAFT) for path in folder.iterdir()):
        advice = "name a new or an empty folder"
        if (folder / HEADER_FILE).exists():
            advice += ", or go on with that run by --resume"
        raise UsageError(f"--out {folder} already holds something; {advice}")


class RunWriter:
    """With no header, it goes on with the run that the folder holds."""

    def __init__(self, folder: Path | None, header: Header | None) -> None:
        with ExitStack() as stack:
            if header:
                require_free(folder)
            self.folder = make_folder(folder)
            stack.enter_context(_locked(self.folder))
            if header:
                require_free(self.folder)  # Another run may have been quicker.
                self.write_header(header)
            self._stack = stack.pop_all()
        self._results: FileIO | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._stack.close()

    def write_header(self, header: Header) -> None:
        self._replace(HEADER_FILE, [to_json(header, indent=2)])
        (self.folder / RESULTS_FILE).touch()

    def keep(self, results: Iterable[Result]) -> None:
        """Only these, of the results so far. Call it before `add`."""
        self._replace(RESULTS_FILE, map(to_json, results))

    def add(self, result: Result, evidence: Evidence | None) -> Result:
        """Gives the result as it was stored, which names its evidence."""
        try:
            if evidence is not None:
                with suppress(MemoryError):  # The verdict stands without its evidence.
                    result = replace(result, evidence=self._save(result, evidence))
            if self._results is None:
                self._results = self._stack.enter_context(FileIO(self.folder / RESULTS_FILE, "a"))
            line = to_json(result) + b"\n"
            while line:
                line = line[self._results.write(line) :]
        except OSError as error:
            folder = shlex.quote(self.folder.as_posix())
            advice = f"mend that, and go on by `conformance run --resume {folder}`"
            raise IncompleteError(
                f"can't write a result: {error.strerror or error}; {advice}"
            ) from None
        return result

    def _replace(self, name: str, lines: Iterable[bytes]) -> None:
        with (self.folder / DRAFT).open("wb") as draft:
            draft.writelines(line + b"\n" for line in lines)
        (self.folder / DRAFT).replace(self.folder / name)

    def _save(self, result: Result, evidence: Evidence) -> str:
        """Ids and serials aren't valid file names, so the name is a slug and a hash."""
        digest = hashlib.sha256(to_json([result.id, result.target, result.mode])).hexdigest()[:10]
        slug = re.sub(r"[^A-Za-z0-9]+", "_", result.id).strip("_")[-LONGEST_SLUG:]
        relative = f"{FAILURES_FOLDER}/{slug}-{digest}"
        folder = self.folder / relative
        folder.mkdir(parents=True, exist_ok=True)  # A killed run may have begun it.
        write_case(evidence.case, folder / "case.yaml")
        for kind, tensors in (("expected", evidence.expected), ("actual", evidence.actual)):
            for position, tensor in enumerate(tensors):
                np.save(folder / f"{kind}_{position}.npy", tensor)
        for position, limits in evidence.limits.items():
            np.save(folder / f"limits_{position}.npy", np.stack(limits))
        if result.log:
            (folder / "log.txt").write_text(result.log, encoding="utf-8")
        return relative


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Writes a file whole or not at all. An old one stays until the new one is complete."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        try:
            with draft.open("wb") as file:
                file.writelines(parts)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise IncompleteError(f"can't write {path}: {error.strerror}") from None


def make_folder(folder: Path | None) -> Path:
    try:
        folder = folder or _new_folder()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"can't create {error.filename}: {error.strerror}"
        raise UsageError(f"{cause}; name a new or an empty folder with --out") from None
    return folder


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"another run is writing to {folder}; let it end") from None
    except OSError as error:
        raise UsageError(f"can't write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
        (folder / LOCK).unlink(missing_ok=True)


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
