"""Spreads work over processes, and keeps its order."""

import gc
import itertools
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Self, TypeVar

from conformance import limits
from conformance.errors import ConformanceError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

WORTH_PROCESSES_AFTER = 0.4
"""Seconds. Starting them costs about this much, so a short run never does."""


class WorkerError(ConformanceError):
    exit_code = 3


class Workers:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None
        self._spent = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[T], R], items: Iterable[T], *, ahead: int) -> Iterator[R]:
        """At most `ahead` results for each process wait in memory."""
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
            raise WorkerError(message) from None


def _submit(pool: "ProcessPoolExecutor", function: Callable[[T], R], item: T) -> "Future[R]":
    """This may start a process, which Ctrl-C would end with a traceback while it imports."""
    if sys.platform == "win32":
        return pool.submit(function, item)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(function, item)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent(gc_threshold: int) -> None:
    """Collect garbage as the parent does, leave Ctrl-C to it, and don't outlive it."""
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
