"""The selected cases, validated once and spooled to disk, so that memory doesn't grow with them."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case, CaseError, CaseFile, Mistake, Selection, load_file
from conformance.cases.loading import duplicate_ids
from conformance.cases.mistakes import Location
from conformance.errors import UsageError
from conformance.runner.workers import Workers

BATCH_CASES = 200
BATCH_BYTES = 16 * 2**20
FILES_AHEAD = 64  # Files differ widely in size, and what comes back for each is small.


class Chunk(NamedTuple):
    """Consecutive cases in one spool file. `size` is the bytes of their tensors."""

    path: Path
    offset: int
    length: int
    size: int

    def cases(self) -> list[Case]:
        with self.path.open("rb") as spool:
            spool.seek(self.offset)
            cases: list[Case] = pickle.load(spool)
        return cases


class _Loaded(NamedTuple):
    ids: list[tuple[str, Location]]
    chunks: list[Chunk]
    mistakes: list[Mistake]


class Suite(NamedTuple):
    size: int
    batches: list[list[Chunk]]


def case_ids(
    files: Sequence[CaseFile], seed: int, selection: Selection, workers: Workers
) -> list[str]:
    """Raises CaseError with every mistake."""
    loaded = _load_all(files, seed, selection, workers, None)
    return [case_id for case_id, _ in loaded.ids]


def spool_files(
    files: Sequence[CaseFile], seed: int, selection: Selection, workers: Workers, folder: Path
) -> Suite:
    return _suite(_load_all(files, seed, selection, workers, folder))


def spool_cases(cases: Iterable[Case], folder: Path) -> Suite:
    return _suite(_checked([_spool(cases, folder / "cases")]))


def _load_all(
    files: Sequence[CaseFile],
    seed: int,
    selection: Selection,
    workers: Workers,
    folder: Path | None,
) -> _Loaded:
    load = partial(_load, seed=seed, selection=selection, folder=folder)
    return _checked(workers.map(load, enumerate(files), ahead=FILES_AHEAD))


def _load(
    numbered: tuple[int, CaseFile], seed: int, selection: Selection, folder: Path | None
) -> _Loaded:
    number, file = numbered
    return _spool(load_file(file, seed, selection), folder / str(number) if folder else None)


def _spool(items: Iterable[Case | Mistake], path: Path | None) -> _Loaded:
    loaded = _Loaded([], [], [])
    waiting: list[Case] = []
    size = 0

    def flush() -> None:
        if path and waiting and not loaded.mistakes:
            with path.open("ab") as spool:
                loaded.chunks.append(Chunk(path, spool.tell(), len(waiting), size))
                pickle.dump(waiting, spool, pickle.HIGHEST_PROTOCOL)
        waiting.clear()

    for item in items:
        if isinstance(item, Mistake):
            loaded.mistakes.append(item)
            continue
        loaded.ids.append((item.id, item.location))
        waiting.append(item)
        size += item.byte_size
        if len(waiting) >= BATCH_CASES or size >= BATCH_BYTES:
            flush()
            size = 0
    flush()
    return loaded


def _checked(parts: Iterable[_Loaded]) -> _Loaded:
    whole = _Loaded([], [], [])
    for ids, chunks, mistakes in parts:
        whole.ids.extend(ids)
        whole.chunks.extend(chunks)
        whole.mistakes.extend(mistakes)
    whole.mistakes.extend(duplicate_ids(whole.ids))
    if whole.mistakes:
        raise CaseError(whole.mistakes)
    if not whole.ids:
        raise UsageError("no case is selected; check the paths, and -k, --op and --tag")
    return whole


def _suite(loaded: _Loaded) -> Suite:
    return Suite(len(loaded.ids), list(_batches(loaded.chunks)))


def _batches(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    """Small files share a batch, because each batch costs a phone a few round trips."""
    batch: list[Chunk] = []
    cases = size = 0
    for chunk in chunks:
        if batch and (cases + chunk.length > BATCH_CASES or size + chunk.size > BATCH_BYTES):
            yield batch
            batch, cases, size = [], 0, 0
        batch.append(chunk)
        cases, size = cases + chunk.length, size + chunk.size
    yield batch
