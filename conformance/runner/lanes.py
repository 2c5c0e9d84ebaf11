"""Keeps several devices busy at once, each at its own pace, while the caller judges."""

import itertools
import pickle
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

T = TypeVar("T")

Batch: TypeAlias = Sequence[Path]
"""Files, each with a pickled list."""

AHEAD = 2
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
        for number in range(AHEAD):
            for lane in lanes:
                lane.inbox.put(shelf.batch(number))
        while running and time.monotonic() < deadline:
            with suppress(queue.Empty):
                message = mail.get(timeout=GLANCE)
                if isinstance(message, BaseException):
                    raise message
                if isinstance(message, _Begun):
                    shelf.note_read(message.number)
                    message.lane.inbox.put(shelf.batch(message.number + AHEAD))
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
