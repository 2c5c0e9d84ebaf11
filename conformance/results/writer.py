"""Writes a run folder, so that it opens wherever the writing stops."""

import gzip
import shlex
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic_core import to_json

from conformance.cases import Case
from conformance.errors import IncompleteError, UsageError
from conformance.results.evidence import Evidence, EvidenceStore
from conformance.results.outlines import outline_line
from conformance.results.records import (
    FORMAT_VERSION,
    HEADER_FILE,
    OUTLINES_FILE,
    RESULTS_FILE,
    Header,
    Result,
)

DEFAULT_PARENT = Path("reports")
LOCK = ".lock"
LEFTOVERS = LOCK, f"{HEADER_FILE}.draft"
"""A run that is killed before it has a header leaves only these, so its folder is still free."""


class ResultWithEvidence(NamedTuple):
    """A ResultWithEvidence is a result that is yet to be stored. Only a failure has evidence."""

    result: Result
    evidence: Evidence | None = None

    def changed(self, **fields: Any) -> "ResultWithEvidence":
        result = object.__new__(Result)  # `replace` would take a tenth of the time of judging.
        vars(result).update(vars(self.result), **fields)
        return ResultWithEvidence(result, self.evidence)


def require_free(folder: Path | None) -> None:
    """Raises a UsageError unless `--out` names a new or an empty folder."""
    if folder is None or not folder.exists():
        return
    if not folder.is_dir() or any(path.name not in LEFTOVERS for path in folder.iterdir()):
        advice = "name a new or an empty folder"
        if (folder / HEADER_FILE).exists():
            advice += ", or go on with that run by --resume"
        raise UsageError(f"--out {folder} already holds something; {advice}")


class RunWriter(ExitStack):
    """A RunWriter locks a run folder and adds to it. Without a header, it resumes the run there."""

    def __init__(self, folder: Path | None, header: Header | None) -> None:
        super().__init__()
        if header:
            require_free(folder)
        self.folder = make_folder(folder)
        lock = FileLock(self.folder / LOCK, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"another run is writing to {self.folder}; let it end") from None
        except OSError as error:
            raise UsageError(f"can't write to {self.folder}: {error.strerror}") from None
        with ExitStack() as stack:
            stack.callback((self.folder / LOCK).unlink, missing_ok=True)
            stack.callback(lock.release)
            if header:
                require_free(self.folder)  # Another run may have been quicker.
                self.write_header(header)
            self.evidence = EvidenceStore(self.folder)
            self.push(stack.pop_all())

    def write_header(self, header: Header) -> None:
        header = replace(header, format_version=FORMAT_VERSION)  # An older run may be added to.
        write_atomically(self.folder / HEADER_FILE, [to_json(header, indent=2), b"\n"])
        (self.folder / RESULTS_FILE).touch()

    def write_outlines(self, packed: Iterable[bytes]) -> None:
        """Stores the outlines of all the run's cases, given as parts of a gzip file."""
        write_atomically(self.folder / OUTLINES_FILE, packed)

    def add_outlines(self, cases: Iterable[Case]) -> None:
        """Stores the outlines of some cases that are made as the run goes."""
        packed = gzip.compress(b"".join(map(outline_line, cases)), 6)
        # A full disk shows at the next result, with advice.
        with suppress(OSError), (self.folder / OUTLINES_FILE).open("ab") as file:
            file.write(packed)

    def keep(self, results: Iterable[Result]) -> None:
        """Replaces the stored results with these."""
        write_atomically(self.folder / RESULTS_FILE, (to_json(each) + b"\n" for each in results))

    def add(self, result: Result, evidence: Evidence | None) -> Result:
        """Stores a result with its evidence, and returns it with the name of that folder."""
        try:
            if evidence is not None:
                with suppress(MemoryError):  # The verdict stands without its evidence.
                    result = replace(result, evidence=self.evidence.save(result, evidence))
            with (self.folder / RESULTS_FILE).open("ab") as file:
                file.write(to_json(result) + b"\n")
        except OSError as error:
            folder = shlex.quote(self.folder.as_posix())
            advice = f"make room; a `run` then goes on by `conformance run --resume {folder}`"
            raise IncompleteError(
                f"can't write a result: {error.strerror or error}; {advice}"
            ) from None
        return result


def write_atomically(path: Path, parts: Iterable[bytes]) -> None:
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


def _new_folder() -> Path:
    """Makes a folder under reports/ that is named after the time, and that no other run has."""
    DEFAULT_PARENT.mkdir(exist_ok=True)
    stamp, attempt = time.strftime("%Y-%m-%d_%H-%M-%S"), 1
    while True:
        folder = DEFAULT_PARENT / (stamp if attempt == 1 else f"{stamp}_{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        attempt += 1
