"""The temporary folder in which a run's cases wait. The next run removes that of a killed one."""

import hashlib
import marshal
import pickle
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import BinaryIO, NamedTuple

from conformance.cases import Case, CaseError, CaseFile, Mistake, Selection, load_file
from conformance.cases.case import Location
from conformance.cases.load.loader import duplicate_ids
from conformance.errors import UsageError
from conformance.locks import try_lock
from conformance.model import Array
from conformance.runner.workers import Workers

_PREFIX = "conformance-spool-"


@contextmanager
def spool_folder() -> Iterator[Path]:
    """Its lock comes first, so a folder whose lock is free belongs to no living run."""
    parent = Path(tempfile.gettempdir())
    for old in parent.glob(_PREFIX + "[0-9a-f]" * 16):
        if held := try_lock(_lock_of(old)):
            _remove(old, held)
    folder = parent / (_PREFIX + secrets.token_hex(8))
    held = try_lock(_lock_of(folder))
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _remove(folder, held)


def _lock_of(folder: Path) -> Path:
    return folder.with_suffix(".lock")


def _remove(folder: Path, held: Connection | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if held:
        held.close()
    with suppress(OSError):
        _lock_of(folder).unlink()


FILES_AHEAD = 64  # Files differ widely in size, and what comes back for each is small.
SMOKE = "smoke"


class CaseRef(NamedTuple):
    """What planning needs of a case, and where the rest of it is. `size` is its tensors' bytes."""

    id: str
    location: Location
    ops: tuple[str, ...]
    type: str
    is_smoke: bool
    expect_error: bool
    size: int
    spool: str = ""
    offset: int = 0

    @classmethod
    def of(cls, case: Case, spool: str = "", offset: int = 0) -> "CaseRef":
        is_smoke = SMOKE in map(str.lower, case.tags)
        ops, type_ = tuple(case.model.operation_names), sys.intern(case.type_name)
        facts = ops, type_, is_smoke, case.expect_error, case.byte_size
        return cls(case.id, case.location, *facts, spool, offset)


class Suite(NamedTuple):
    """`digest` changes with anything in the cases that could change a verdict."""

    entries: list[CaseRef]
    digest: str


class _Loaded(NamedTuple):
    entries: list[CaseRef]
    mistakes: list[Mistake]
    digest: bytes


def case_ids(
    files: Sequence[CaseFile], seed: int, selection: Selection, workers: Workers
) -> list[str]:
    """Raises CaseError with every mistake."""
    return [entry.id for entry in spool_files(files, seed, selection, workers, None).entries]


def spool_files(
    files: Sequence[CaseFile],
    seed: int,
    selection: Selection,
    workers: Workers,
    folder: Path | None,
) -> Suite:
    load = partial(_load, seed=seed, selection=selection, folder=folder)
    return _checked(workers.map(load, enumerate(files), ahead=FILES_AHEAD))


def spool_cases(cases: Iterable[Case], folder: Path) -> Suite:
    return _checked([_spool(cases, str(folder / "cases"))])


def read_cases(entries: Iterable[CaseRef]) -> Iterator[Case]:
    for entry in entries:
        with Path(entry.spool).open("rb") as spool:
            spool.seek(entry.offset)
            case = pickle.load(spool)
        yield case


def _load(
    numbered: tuple[int, CaseFile], seed: int, selection: Selection, folder: Path | None
) -> _Loaded:
    number, file = numbered
    return _spool(load_file(file, seed, selection), str(folder / str(number)) if folder else "")


def _spool(items: Iterable[Case | Mistake], path: str) -> _Loaded:
    entries, mistakes, digest = [], [], hashlib.sha256()
    with ExitStack() as stack:
        spool: BinaryIO | None = stack.enter_context(Path(path).open("wb")) if path else None
        for item in items:
            if isinstance(item, Mistake):
                mistakes.append(item)
                continue
            entries.append(CaseRef.of(item, path, spool.tell() if spool else 0))
            if spool and not mistakes:
                pickle.dump(item, spool, pickle.HIGHEST_PROTOCOL)
                digest.update(content_digest(item))
    return _Loaded(entries, mistakes, digest.digest() if entries else b"")


def content_digest(case: Case) -> bytes:
    """Version 2 of marshal is the last in which equal values give equal bytes."""

    def plain(values: Array | None) -> object:
        return None if values is None else (values.shape, values.tobytes())

    graphs = [
        (
            [
                (int(o.type), o.shape, *o.quantization, plain(o.value), o.storage.value, o.omitted)
                for o in graph.operands
            ],
            [*map(tuple, graph.operations), graph.inputs, graph.outputs],
        )
        for graph in case.model.graphs
    ]
    data = [*map(plain, case.inputs), *map(plain, case.expected), sorted(case.ignored)]
    rules = case.id, case.model.relaxed, case.expect_error, str(case.tolerance)
    return hashlib.sha256(marshal.dumps((rules, graphs, data), 2)).digest()


def _checked(parts: Iterable[_Loaded]) -> Suite:
    entries, mistakes, digest = [], [], hashlib.sha256()
    for part in parts:
        entries += part.entries
        mistakes += part.mistakes
        digest.update(part.digest)
    mistakes += duplicate_ids((entry.id, entry.location) for entry in entries)
    if mistakes:
        raise CaseError(mistakes)
    if not entries:
        raise UsageError("no case is selected; check the paths, and -k, --op and --tag")
    return Suite(entries, digest.hexdigest())
