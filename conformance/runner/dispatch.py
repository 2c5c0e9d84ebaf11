"""Takes planned tasks to the reference and the targets, by the quickest way that each allows."""

import itertools
import math
import pickle
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from conformance.cases import Case
from conformance.evaluate.batch import Execution, attempts_as_they_end
from conformance.evaluate.expected import run_reference
from conformance.evaluate.preparation import PreparedCase, prepare
from conformance.evaluate.verdict import ResultWithEvidence, judge_reference
from conformance.runner.options import RunOptions
from conformance.runner.plan import Task, batches, growing_batches
from conformance.runner.spool import read_cases
from conformance.runner.workers import Workers
from conformance.targets.protocol import Kind, Target

T = TypeVar("T")

Batch: TypeAlias = Sequence[Path]
"""Files, each with a pickled list."""

BATCHES_AHEAD = 2
"""Batches that a lane is given beyond the one whose items the caller is taking."""
GLANCE = 0.1
"""Seconds between looks at the clock. Windows delivers Ctrl-C only then."""


def side_by_side(
    batches: Iterator[Batch], works: Sequence[Callable[[list[Any]], Iterable[T]]], deadline: float
) -> Generator[T, None, None]:
    """What each work makes of every batch, as it comes, until the deadline.

    A batch is made once, in the caller's thread, while the devices are busy. It waits on disk for
    the slowest lane. An error in a lane is raised here.
    """
    mail: queue.SimpleQueue[tuple[T] | _Begun | BaseException | None] = queue.SimpleQueue()
    shelf, lanes = _Shelf(batches, len(works)), [_Lane(work, mail.put) for work in works]
    running = len(lanes)
    try:
        for number in range(BATCHES_AHEAD):
            for lane in lanes:
                lane.inbox.put(shelf.batch(number))
        while running and time.monotonic() < deadline:
            with suppress(queue.Empty):
                message = mail.get(timeout=GLANCE)
                if isinstance(message, BaseException):
                    raise message
                if isinstance(message, _Begun):
                    shelf.note_read(message.number)
                    message.lane.inbox.put(shelf.batch(message.number + BATCHES_AHEAD))
                elif message:
                    yield message[0]
                running -= message is None
        for _ in range(mail.qsize()):  # What the devices did in time counts.
            if isinstance(late := mail.get(), tuple):
                yield late[0]
    finally:
        for lane in lanes:
            lane.stop()


class _Shelf:
    def __init__(self, batches: Iterator[Batch], readers: int) -> None:
        self._batches, self._readers = batches, readers
        self._made: list[Batch] = []
        self._reads = Counter[int]()

    def batch(self, number: int) -> Batch:
        """Empty past the last."""
        while len(self._made) <= number:
            self._made.append(next(self._batches, ()))
        return self._made[number]

    def note_read(self, number: int) -> None:
        self._reads[number] += 1
        if self._reads[number] == self._readers:
            for path in self._made[number]:
                path.unlink()


class _Lane(Generic[T]):
    def __init__(
        self, work: Callable[[list[Any]], Iterable[T]], post: Callable[[Any], None]
    ) -> None:
        self.inbox: queue.SimpleQueue[Batch] = queue.SimpleQueue()
        self._work, self._post = work, post
        self._is_stopped = False
        self._thread = threading.Thread(target=self._drive, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """One that waits for a hung phone is left behind, and ends when that is closed."""
        self._is_stopped = True
        self.inbox.put(())
        self._thread.join(2 * GLANCE)

    def _drive(self) -> None:
        try:
            number = 0
            while (batch := self.inbox.get()) and not self._is_stopped:
                self._run(number, batch)
                number += 1
            self._post(None)
        except BaseException as error:
            self._post(error)

    def _run(self, number: int, batch: Batch) -> None:
        items = iter(self._work([each for path in batch for each in _load(path)]))
        # Making a batch any sooner would slow this one's way to an idle device.
        first = list(itertools.islice(items, 1))
        self._post(_Begun(self, number))
        for item in itertools.chain(first, items):
            self._post((item,))
            if self._is_stopped:
                break


@dataclass
class _Begun:
    lane: _Lane[Any]
    number: int


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


Prepared: TypeAlias = list[tuple[Task, PreparedCase]]

AHEAD = 2
"""Batches that each process may finish before they are needed."""


@contextmanager
def targets_of(
    options: RunOptions, left_out: dict[str, str] | None = None
) -> Iterator[Sequence[Target]]:
    if not options.devices:
        yield ()
        return
    from conformance.targets.open import open_targets  # A host-only run needs none of it.

    with open_targets(
        options.devices, options.accelerators, options.transport, options.nnapi_library, left_out
    ) as targets:
        yield targets


def dispatch(
    tasks: Iterable[Task],
    targets: Sequence[Target],
    options: RunOptions,
    workers: Workers,
    spool: Path,
) -> Generator[ResultWithEvidence, None, None]:
    """Verdicts as they come, until the run's minutes are spent."""
    seconds = 60 * (options.minutes or math.inf)
    if all(target.identity.kind is Kind.SIMULATED for target in targets):
        deadline = time.time() + seconds
        work = partial(_on_host, options=options, deadline=deadline)
        for judged in workers.map(work, batches(tasks), ahead=AHEAD):
            yield from judged
            if time.time() > deadline:
                break
        return

    devices = dict.fromkeys(target.identity.device for target in targets)
    planned = growing_batches(tasks, takes_turns=len(targets) > len(devices))
    prepared = _prepared(planned, options, workers, spool)
    works = [partial(_on_device, device, targets, options) for device in devices]
    with closing(side_by_side(prepared, works, time.monotonic() + seconds)) as made:
        yield from map(Execution.judged, made)


def _cases(batch: Sequence[Task], options: RunOptions) -> Iterator[Case]:
    for case in read_cases(task.entry for task in batch):
        yield replace(case, tolerance=options.tolerance) if options.tolerance else case


def _on_host(
    batch: Sequence[Task], options: RunOptions, deadline: float
) -> list[ResultWithEvidence]:
    """What needs no phone runs whole in a worker."""
    judged: list[ResultWithEvidence] = []
    timeout = options.reference_timeout
    with targets_of(options) as targets:
        for task, case in zip(batch, _cases(batch, options), strict=True):
            if judged and time.time() > deadline:
                break
            if not targets:
                judged.append(judge_reference(run_reference(case, timeout, for_target=False)))
                continue
            prepared = [(task, prepare(case, timeout))]
            for number, target in enumerate(targets):
                judged += map(Execution.judged, _attempts(prepared, number, target, options))
    return judged


def _prepared(
    planned: Iterable[list[Task]], options: RunOptions, workers: Workers, spool: Path
) -> Iterator[list[Path]]:
    """The workers share each batch, in parts."""
    split, again = itertools.tee(list(batches(batch)) for batch in planned)
    save = partial(_save_prepared, options=options, spool=spool)
    files = workers.map(save, enumerate(itertools.chain.from_iterable(again)), ahead=AHEAD)
    return (list(itertools.islice(files, len(parts))) for parts in split)


def _save_prepared(numbered: tuple[int, list[Task]], options: RunOptions, spool: Path) -> Path:
    number, batch = numbered
    exercises = (prepare(case, options.reference_timeout) for case in _cases(batch, options))
    path = spool / f"prepared-{number}"
    with path.open("wb") as file:
        pickle.dump(list(zip(batch, exercises, strict=True)), file, pickle.HIGHEST_PROTOCOL)
    return path


def _on_device(
    device: str, targets: Sequence[Target], options: RunOptions, prepared: Prepared
) -> Iterator[Execution]:
    """A phone's accelerators take turns, a batch at a time."""
    for number, target in enumerate(targets):
        if target.identity.device == device:
            yield from _attempts(prepared, number, target, options)


def _attempts(
    prepared: Prepared, number: int, target: Target, options: RunOptions
) -> Iterator[Execution]:
    work = [(exercise, mode) for task, exercise in prepared for mode in task.modes[number]]
    ended = attempts_as_they_end(work, target, options.timeout, options.preference)
    return (attempt for _, attempt in ended)
