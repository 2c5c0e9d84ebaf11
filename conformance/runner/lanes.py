"""Keeps several devices busy at once, each at its own pace, while the caller judges."""

import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

BACKLOG = 64
"""Items that the lanes may make before the caller takes them."""
GLANCE = 0.1
"""Seconds between looks at the clock. Windows delivers Ctrl-C only then."""


class SharedBatches:
    """Each is made once, just ahead of the fastest lane, and waits on disk for the slowest."""

    def __init__(self, files: Iterator[Path], lanes: int) -> None:
        self._files = files
        self._lanes = lanes
        self._maker = ThreadPoolExecutor(1)
        self._made: list[Future[Path | None]] = []
        self._readers: dict[Path, int] = {}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Any]:
        number = 0
        while path := self._file(number):
            yield self._read(path)
            number += 1

    def close(self) -> None:
        self._maker.shutdown(cancel_futures=True)

    def _file(self, number: int) -> Path | None:
        with self._lock:
            while len(self._made) <= number + 1:
                self._made.append(self._maker.submit(next, self._files, None))
        return self._made[number].result()

    def _read(self, path: Path) -> Any:
        with path.open("rb") as file:
            batch = pickle.load(file)
        with self._lock:
            self._readers[path] = self._readers.get(path, 0) + 1
            if self._readers[path] == self._lanes:
                path.unlink()
        return batch


def side_by_side(lanes: Sequence[Callable[[], Iterable[T]]], deadline: float) -> Iterator[T]:
    """The lanes' items as they come, until the deadline. An error in one is raised here.

    A lane that waits for a hung phone can't be stopped, so it is left behind.
    """
    mail: queue.Queue[tuple[T] | BaseException | None] = queue.Queue(BACKLOG)
    is_over = threading.Event()

    def post(message: tuple[T] | BaseException | None) -> bool:
        while not is_over.is_set():
            with suppress(queue.Full):
                mail.put(message, timeout=GLANCE)
                return True
        return False

    def drive(lane: Callable[[], Iterable[T]]) -> None:
        try:
            all(post((item,)) for item in lane())
            post(None)
        except BaseException as error:
            post(error)

    threads = [threading.Thread(target=drive, args=[lane], daemon=True) for lane in lanes]
    for thread in threads:
        thread.start()
    running = len(threads)
    try:
        while running and time.monotonic() < deadline:
            try:
                message = mail.get(timeout=GLANCE)
            except queue.Empty:
                continue
            if isinstance(message, BaseException):
                raise message
            running -= message is None
            yield from message or ()
    finally:
        is_over.set()
        for thread in threads:
            thread.join(2 * GLANCE)
