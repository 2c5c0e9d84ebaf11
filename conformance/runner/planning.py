"""Which case runs in which modes on which target, in what order, and in what batches."""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.ops import OPERATIONS
from conformance.runner.suite import Entry
from conformance.targets.protocol import Identity, Kind, Mode

BATCH_JOBS = 200
FIRST_TURN_JOBS, MOST_JOBS = 25, 1000
BATCH_BYTES = 16 * 2**20
SMALLEST_SAMPLE = 32
CASES_PER_SAMPLED = 40
"""So the other eight modes add a fifth to a long run."""


class Task(NamedTuple):
    """`modes` has those that are due on each target of the run."""

    entry: Entry
    modes: tuple[tuple[Mode, ...], ...] = ()


def interleaved(entries: Iterable[Entry]) -> list[Entry]:
    """Smoke first, and then operations take turns, so that a run cut short has seen them all."""
    spread = _taking_turns(entries, lambda entry: entry.location)
    mixed = _taking_turns(spread, lambda e: e.ops if len(e.ops) == 1 else e.location.file)
    return sorted(mixed, key=lambda entry: not entry.is_smoke)


def sample(entries: Sequence[Entry]) -> set[str]:
    """The ids of a valid case for each operation and type, oldest operations first.

    Those are the ones that every driver has, so even a small sample has cases that it takes.
    """
    valid = [entry for entry in interleaved(entries) if not entry.expect_error]
    valid.sort(key=lambda entry: (len(entry.ops), [OPERATIONS[name].code for name in entry.ops]))
    varied = _taking_turns(valid, lambda e: (e.ops if len(e.ops) == 1 else (), e.type))
    size = max(SMALLEST_SAMPLE, len(entries) // CASES_PER_SAMPLED)
    return {entry.id for entry in varied[:size]}


def modes_on(target: Identity, named: Sequence[Mode], *, is_sampled: bool) -> tuple[Mode, ...]:
    if named and target.kind is not Kind.REFERENCE:
        return tuple(dict.fromkeys(named))
    has_modes = target.kind not in (Kind.REFERENCE, Kind.LITERT)
    return tuple(Mode) if has_modes and is_sampled else (Mode.SYNC,)


def batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    return _cut(tasks, itertools.repeat(BATCH_JOBS))


def growing_batches(tasks: Iterable[Task], *, takes_turns: bool) -> Iterator[list[Task]]:
    """For a device. Each costs it a few round trips, and the host the memory for all of it.

    The first are small, so that it starts soon, and so does each accelerator that takes turns.
    """
    first = FIRST_TURN_JOBS if takes_turns else BATCH_JOBS
    sizes = itertools.accumulate(
        itertools.count(), lambda n, _: min(2 * n, MOST_JOBS), initial=first
    )
    return _cut(tasks, sizes)


def _cut(tasks: Iterable[Task], sizes: Iterator[int]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    jobs, size, most = 0, 0, next(sizes)
    for task in tasks:
        count = max(map(len, task.modes), default=1)
        if batch and (jobs + count > most or size + count * task.entry.size > BATCH_BYTES):
            yield batch
            batch, jobs, size, most = [], 0, 0, next(sizes)
        batch.append(task)
        jobs, size = jobs + count, size + count * task.entry.size
    if batch:
        yield batch


def _taking_turns(entries: Iterable[Entry], group: Callable[[Entry], Hashable]) -> list[Entry]:
    """The first of each group, then the second of each, and so on."""
    seen = Counter[Hashable]()

    def turn(entry: Entry) -> int:
        seen[group(entry)] += 1
        return seen[group(entry)]

    return sorted(entries, key=turn)
