"""Spreads work over processes, and keeps its order."""

import gc
import itertools
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Self, TypeVar

from conformance import limits
from conformance.errors import IncompleteError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

WORTH_PROCESSES_AFTER = 0.4
"""Starting the processes costs about this many seconds, so a shorter run never does."""


class Workers:
    """Workers are a pool of processes, which starts only once the work has proved long enough."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None
        self._spent = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[T], R], items: Iterable[T], *, ahead: int) -> Iterator[R]:
        """Yields the function's results in order. At most `ahead` for each process wait."""
        remaining = iter(items)
        for item in remaining:
            if self._jobs > 1 and self._spent > WORTH_PROCESSES_AFTER:
                yield from self._in_processes(function, itertools.chain([item], remaining), ahead)
                return
            started = time.monotonic()
            result = function(item)
            self._spent += time.monotonic() - started
            yield result

    def _in_processes(
        self, function: Callable[[T], R], items: Iterator[T], ahead: int
    ) -> Iterator[R]:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        context = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(
            self._jobs, context, _serve_parent, gc.get_threshold()[:1]
        )
        futures = map(partial(_submit, self._pool, function), items)
        try:
            waiting = deque(itertools.islice(futures, self._jobs * ahead))
            while waiting:
                result = waiting.popleft().result()
                waiting.extend(itertools.islice(futures, 1))
                yield result
        except BrokenExecutor:
            message = "a worker process died, perhaps for lack of memory; try --jobs 1"
            raise IncompleteError(message) from None


def _submit(pool: "ProcessPoolExecutor", function: Callable[[T], R], item: T) -> "Future[R]":
    """Submits with Ctrl-C blocked, which would end a process that is starting with a traceback."""
    if sys.platform == "win32":
        return pool.submit(function, item)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(function, item)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent(gc_threshold: int) -> None:
    """Sets a worker up to collect garbage as its parent does, ignore Ctrl-C and die with it."""
    import multiprocessing
    import os
    import threading

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    gc.set_threshold(gc_threshold)
    limits.check_settings()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()
