"""Validates the selected cases once and keeps them on disk, so that they take little memory.

The cache keeps each file's spool for the next run that selects the same cases from it.
"""

import gzip
import hashlib
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, TypeVar

from conformance.cache import LARGEST_ENTRY, Cache, file_digest, open_cache
from conformance.cases import Case, CaseError, CaseFile, Mistake, Selection, load_file
from conformance.cases.case import Location, content_digest
from conformance.cases.load.loader import ListedCase, duplicate_ids, list_file
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.read_ahead import in_groups
from conformance.results import Result
from conformance.results.outlines import outline_line
from conformance.results.records import BASELINE_SAYS
from conformance.runner.options import RunOptions
from conformance.runner.sample import is_sampled
from conformance.runner.workers import Workers
from conformance.runtimes.litert import litert_gap
from conformance.targets.protocol import Identity

FILES_AHEAD = 64  # Files differ widely in size, and what comes back for each is small.
LARGEST_CACHED = LARGEST_ENTRY // 2
"""A case with more bytes of tensors would seldom fit an entry, and a copy of it costs memory."""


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
    """These say why each runtime can't express the case, if it can't. A run leaves LiteRT's out."""
    spool: str = ""
    offset: int = 0
    digest: bytes = b""
    """The digest of the whole spooled case, unless that is too large to be cached."""

    @classmethod
    def of(cls, case: Case, spool: str = "", offset: int = 0, digest: bytes = b"") -> Self:
        is_smoke = "smoke" in map(str.lower, case.tags)
        ops, type_ = tuple(case.model.operation_names), sys.intern(case.type_name)
        facts = ops, type_, is_smoke, is_sampled(case), case.expect_error, case.byte_size
        gaps = sys.intern(case.nnapi_gap), "" if spool else sys.intern(litert_gap(case))
        return cls(case.id, case.location, *facts, *gaps, spool, offset, digest)

    def skipped(self, target: Identity, mode: Mode, rule: str) -> Result:
        """Returns the result that the case has where this line of a baseline skips it."""
        verdict, message = Verdict.SKIPPED, BASELINE_SAYS + rule
        key = self.id, target.name, mode.value
        return Result(*key, verdict, verdict, self.ops, self.type, message=message)


_Ref = TypeVar("_Ref", CaseRef, ListedCase)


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


def list_files(files: Sequence[CaseFile], selection: Selection, workers: Workers) -> list[str]:
    """Returns the ids of the selected cases without building them, or raises CaseError."""
    by_file = workers.map(partial(list_file, selection=selection), files, ahead=FILES_AHEAD)
    items = [item for listed in by_file for item in listed]
    cases = [item for item in items if not isinstance(item, Mistake)]
    mistakes = [item for item in items if isinstance(item, Mistake)]
    return [case.id for case in _meant(cases, mistakes, selection)]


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
    if not (path and options.selection.takes_file(file) and (cache := open_cache())):
        return _spool(load_file(file, options.seed, options.selection), path)
    asked = file, file.path.absolute(), options.seed, options.selection
    sources = {file.path: file_digest(file.path)}
    key = cache.key(b"spool", sources[file.path], ascii(asked).encode())
    if restored := _restored(cache, key, path):
        return restored

    def note_source(source: Path) -> None:
        if source not in sources:
            sources[source] = file_digest(source)

    spooled = _spool(load_file(file, options.seed, options.selection, note_source), path)
    if not spooled.mistakes and Path(path).stat().st_size < LARGEST_ENTRY and _unchanged(sources):
        contents = Path(path).read_bytes(), Path(f"{path}.gz").read_bytes()
        cache.put(key, pickle.dumps((sources, spooled, contents), pickle.HIGHEST_PROTOCOL))
    return spooled


def _restored(cache: Cache, key: str, path: str) -> _SpooledFile | None:
    """Writes a cached spool at this path, unless a file that it was made from has changed."""
    if not (entry := cache.get(key)):
        return None
    sources, spooled, (cases, outlines) = pickle.loads(entry)
    if not _unchanged(sources):
        return None
    Path(path).write_bytes(cases)
    Path(f"{path}.gz").write_bytes(outlines)
    return _SpooledFile([ref._replace(spool=path) for ref in spooled.refs], [], spooled.digest)


def _unchanged(digests: Mapping[Path, bytes]) -> bool:
    return all(digest and file_digest(path) == digest for path, digest in digests.items())


def _spool(items: Iterable[Case | Mistake], path: str) -> _SpooledFile:
    refs: list[CaseRef] = []
    mistakes, digest = list[Mistake](), hashlib.sha256()
    with ExitStack() as stack:
        spool = stack.enter_context(Path(path).open("wb")) if path else None
        outlines = stack.enter_context(gzip.open(f"{path}.gz", "wb", 6)) if path else None
        for group in in_groups(items):
            mistakes += (item for item in group if isinstance(item, Mistake))
            cases = [item for item in group if isinstance(item, Case)]
            places = [_append(case, spool) if spool else () for case in cases]
            refs += (CaseRef.of(case, *place) for case, place in zip(cases, places, strict=True))
            if outlines:
                outlines.write(b"".join(map(outline_line, cases)))
                digest.update(b"".join(map(content_digest, cases)))
    return _SpooledFile(refs, mistakes, digest.digest() if refs else b"")


def _append(case: Case, spool: BinaryIO) -> tuple[str, int, bytes]:
    """Spools a case, and returns the last three fields of its CaseRef."""
    offset = spool.tell()
    if case.byte_size > LARGEST_CACHED:
        pickle.dump(case, spool, pickle.HIGHEST_PROTOCOL)
        return spool.name, offset, b""
    spool.write(pickled := pickle.dumps(case, pickle.HIGHEST_PROTOCOL))
    return spool.name, offset, hashlib.sha256(pickled).digest()


def _joined(files: Iterable[_SpooledFile], selection: Selection) -> Spooled:
    refs, mistakes, digest = [], [], hashlib.sha256()
    for file in files:
        refs += file.refs
        mistakes += file.mistakes
        digest.update(file.digest)
    return Spooled(_meant(refs, mistakes, selection), digest.hexdigest())


def _meant(refs: list[_Ref], mistakes: list[Mistake], selection: Selection) -> list[_Ref]:
    """Returns the cases that the selection means, or raises an error if there is a mistake."""
    mistakes += duplicate_ids((ref.id, ref.location) for ref in refs)
    if mistakes:
        raise CaseError(mistakes)
    meant = selection.best_fits({ref.id: ref.location.file for ref in refs})
    if not (refs := [ref for ref in refs if ref.id in meant]):
        raise UsageError("no case is selected; check the paths, and -k, --op and --tag")
    return refs
