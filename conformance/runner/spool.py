"""Validates the selected cases once and keeps them on disk, so that they take little memory."""

import gzip
import hashlib
import pickle
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from conformance.cases import Case, CaseError, CaseFile, Mistake, Selection, load_file
from conformance.cases.case import Location, content_digest
from conformance.cases.load.loader import duplicate_ids
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.results import Result
from conformance.results.outlines import outline_line
from conformance.results.records import BASELINE_SAYS
from conformance.runner.options import RunOptions
from conformance.runner.sample import is_sampled
from conformance.runner.workers import Workers
from conformance.runtimes.litert import litert_gap
from conformance.targets.protocol import Identity

FILES_AHEAD = 64  # Files differ widely in size, and what comes back for each is small.


class CaseRef(NamedTuple):
    """A CaseRef holds what planning needs of a case, and says where the rest of it is spooled."""

    id: str
    location: Location
    ops: tuple[str, ...]
    type: str
    is_smoke: bool
    is_sampled: bool
    expect_error: bool
    size: int
    nnapi_gap: str
    litert_gap: str
    """These say why each runtime can't express the case, if it can't."""
    spool: str = ""
    offset: int = 0

    @classmethod
    def of(cls, case: Case, spool: str = "", offset: int = 0) -> Self:
        is_smoke = "smoke" in map(str.lower, case.tags)
        ops, type_ = tuple(case.model.operation_names), sys.intern(case.type_name)
        facts = ops, type_, is_smoke, is_sampled(case), case.expect_error, case.byte_size
        gaps = sys.intern(case.nnapi_gap), sys.intern(litert_gap(case))
        return cls(case.id, case.location, *facts, *gaps, spool, offset)

    def skipped(self, target: Identity, mode: Mode, rule: str) -> Result:
        """Returns the result that the case has where this line of a baseline skips it."""
        verdict, message = Verdict.SKIPPED, BASELINE_SAYS + rule
        key = self.id, target.name, mode.value
        return Result(*key, verdict, verdict, self.ops, self.type, message=message)


class Spooled(NamedTuple):
    """Spooled cases, with a digest that changes with anything that could change a verdict."""

    refs: list[CaseRef]
    digest: str


class _SpooledFile(NamedTuple):
    refs: list[CaseRef]
    mistakes: list[Mistake]
    digest: bytes


def spool_files(
    files: Sequence[CaseFile], options: RunOptions, workers: Workers, folder: Path | None = None
) -> Spooled:
    """Loads the selected cases, or raises CaseError. With no folder, it keeps only their refs."""
    load = partial(_spool_file, options=options, folder=folder)
    return _joined(workers.map(load, enumerate(files), ahead=FILES_AHEAD), options.selection)


def spool_cases(cases: Iterable[Case], folder: Path) -> Spooled:
    return _joined([_spool(cases, str(folder / "cases"))], Selection())


def read_cases(refs: Iterable[CaseRef]) -> Iterator[Case]:
    for ref in refs:
        with Path(ref.spool).open("rb") as spool:
            spool.seek(ref.offset)
            case = pickle.load(spool)
        yield case


def read_outlines(refs: Iterable[CaseRef]) -> Iterator[bytes]:
    """Yields the outlines of the spooled cases, as parts that make one gzip file."""
    return (Path(f"{spool}.gz").read_bytes() for spool in dict.fromkeys(ref.spool for ref in refs))


def _spool_file(
    numbered: tuple[int, CaseFile], options: RunOptions, folder: Path | None
) -> _SpooledFile:
    number, file = numbered
    path = str(folder / str(number)) if folder else ""
    return _spool(load_file(file, options.seed, options.selection), path)


def _spool(items: Iterable[Case | Mistake], path: str) -> _SpooledFile:
    refs, mistakes, digest = [], [], hashlib.sha256()
    with ExitStack() as stack:
        spool: BinaryIO | None = stack.enter_context(Path(path).open("wb")) if path else None
        outlines = stack.enter_context(gzip.open(f"{path}.gz", "wb", 6)) if path else None
        for item in items:
            if isinstance(item, Mistake):
                mistakes.append(item)
                continue
            refs.append(CaseRef.of(item, path, spool.tell() if spool else 0))
            if spool and outlines and not mistakes:
                pickle.dump(item, spool, pickle.HIGHEST_PROTOCOL)
                outlines.write(outline_line(item))
                digest.update(content_digest(item))
    return _SpooledFile(refs, mistakes, digest.digest() if refs else b"")


def _joined(files: Iterable[_SpooledFile], selection: Selection) -> Spooled:
    refs, mistakes, digest = [], [], hashlib.sha256()
    for file in files:
        refs += file.refs
        mistakes += file.mistakes
        digest.update(file.digest)
    mistakes += duplicate_ids((ref.id, ref.location) for ref in refs)
    if mistakes:
        raise CaseError(mistakes)
    meant = selection.best_fits({ref.id: ref.location.file for ref in refs})
    if not (refs := [ref for ref in refs if ref.id in meant]):
        raise UsageError("no case is selected; check the paths, and -k, --op and --tag")
    return Spooled(refs, digest.hexdigest())
