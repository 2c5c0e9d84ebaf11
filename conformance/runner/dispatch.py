"""Takes a run's tasks to the reference and the targets, in the quickest way that each allows.

The reference and simulated drivers run whole in worker processes. For other devices, the workers
prepare the cases, a thread for each device sends them, and the caller's thread judges the outcomes.
"""

import itertools
import math
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from conformance import limits
from conformance.evaluate import Execution, batched, evaluate_each_on_reference, run_batch
from conformance.investigate.hangs import HangGuard
from conformance.model.chunks import same_bits
from conformance.read_ahead import read_ahead
from conformance.results import ResultWithEvidence
from conformance.runner.options import RunOptions
from conformance.runner.plan import BATCH_BYTES, Task, task_batches
from conformance.runner.prepared import Preparer
from conformance.runner.spool import read_cases
from conformance.runner.workers import Workers
from conformance.targets.protocol import Kind

T = TypeVar("T")
Files: TypeAlias = Sequence[Path]
"""One batch waits on disk as Files, each with a pickled part of it."""

BATCHES_AHEAD = 2
"""Each process and each device gets so many batches before their results are needed."""
DEVICE_BATCH_JOBS = 200, 400, 800, 1000
"""A batch costs a few round trips, and the host's memory. Small first ones start a device soon."""
FIRST_TURN_JOBS = 25, 50, 100
"""Where a phone's accelerators take turns, even smaller batches come first, so that each starts."""
MOST_QUEUED_BYTES = 2**22
"""A device waits until outputs of this size are judged, or they would pile up in memory."""
GRACE_SECONDS = 1
"""A case that is under way when the minutes are spent may take this much longer."""
POLL_SECONDS = 0.1
"""The clock is read this often while the devices work. Windows delivers Ctrl-C only then."""


def dispatch(
    tasks: Iterable[Task],
    guards: Sequence[HangGuard],
    options: RunOptions,
    workers: Workers,
    spool: Path,
) -> Generator[ResultWithEvidence, None, None]:
    """Yields results as they come, until the run's minutes are spent."""
    deadline = time.time() + 60 * (options.minutes or math.inf)
    targets = [guard.target for guard in guards]
    if all(target.identity.kind is Kind.SIMULATED for target in targets):
        work = partial(_on_host, options=options, deadline=deadline)
        for judged in workers.map(work, task_batches(tasks), ahead=BATCHES_AHEAD):
            yield from judged
            if time.time() > deadline:
                break
        return
    devices = dict.fromkeys(target.identity.device for target in targets)
    sizes = FIRST_TURN_JOBS * (len(targets) > len(devices)) + DEVICE_BATCH_JOBS
    prepared = _prepare_to_disk(task_batches(tasks, sizes), options, workers, spool, deadline)
    works = [partial(_send, guards, device, Preparer(options.settings)) for device in devices]
    with closing(_run_on_devices(prepared, works, deadline)) as executions:
        yield from map(Execution.judge, executions)


def _on_host(
    batch: Sequence[Task], options: RunOptions, deadline: float
) -> list[ResultWithEvidence]:
    settings = options.settings
    with options.open_targets() as targets, _until(deadline):
        if not targets:
            cases = list(read_cases(task.ref for task in batch))
            return list(evaluate_each_on_reference(_before(deadline, cases), settings))
        work = zip(batch, Preparer(settings).prepare(batch), strict=True)
        executions = itertools.chain.from_iterable(
            run_batch([(prepared, mode)], target, settings)
            for task, prepared in _before(deadline, work)
            for target, modes in zip(targets, task.modes, strict=True)
            for mode in modes  # One at a time, so that only its outputs are held.
        )
        judged: list[ResultWithEvidence] = []
        for new in map(Execution.judge, read_ahead(executions)):
            judged.append(_sharing(new, judged))
            del new  # Its outputs may be a large copy.
        return judged


def _before(deadline: float, items: Iterable[T]) -> Iterator[T]:
    """Yields the first item, and takes the others for as long as the deadline hasn't passed."""
    for item in items:
        yield item
        if time.time() > deadline:
            return


def _sharing(new: ResultWithEvidence, earlier: Sequence[ResultWithEvidence]) -> ResultWithEvidence:
    """Lets a failure hold the last one's outputs if they are the same, as in most modes."""
    ours, theirs = new.evidence, earlier[-1].evidence if earlier else None
    if not (ours and theirs and ours.case is theirs.case):
        return new
    pairs = zip(ours.actual, theirs.actual, strict=False)
    if len(ours.actual) == len(theirs.actual) and all(same_bits(a, b) for a, b in pairs):
        return new._replace(evidence=ours._replace(actual=theirs.actual))
    return new


def _until(deadline: float) -> AbstractContextManager[None]:
    """Stops the reference's work on a case that is still going on soon after the deadline."""
    message = "the host was still computing it when the run's time was up; see --minutes"
    return limits.time_limit(deadline + GRACE_SECONDS - time.time(), message)


def _send(
    guards: Sequence[HangGuard], device: str, preparer: Preparer, files: Files
) -> Iterator[Execution]:
    """Runs a batch on each target of one device. After the last, an empty one runs the rest."""
    prepared = [each for path in files for each in preparer.load(path)]
    for number, guard in enumerate(guards):
        if guard.target.identity.device == device:
            work = [(task, case, mode) for task, case in prepared for mode in task.modes[number]]
            # A case that is too large for one batch goes one mode at a time.
            for some in batched(work, lambda each: (1, each[0].ref.size), BATCH_BYTES):
                yield from guard.run([(case, mode) for _, case, mode in some])
            if not prepared:
                yield from guard.finish()


def _prepare_to_disk(
    batches: Iterable[list[Task]],
    options: RunOptions,
    workers: Workers,
    spool: Path,
    deadline: float,
) -> Iterator[Files]:
    """Prepares each batch in parts, so that the workers share it."""
    split, again = itertools.tee(list(task_batches(batch)) for batch in batches)
    save = partial(_save_prepared, options=options, spool=spool, deadline=deadline)
    files = workers.map(save, enumerate(itertools.chain.from_iterable(again)), ahead=BATCHES_AHEAD)
    return (list(itertools.islice(files, len(parts))) for parts in split)


def _save_prepared(
    numbered: tuple[int, list[Task]], options: RunOptions, spool: Path, deadline: float
) -> Path:
    number, batch = numbered
    path = spool / f"prepared-{number}"
    with _until(deadline):
        Preparer(options.settings).save(batch, path)
    return path


@dataclass
class _BatchBegun:
    """A device has loaded the batch of this number, and can be given another."""

    thread: "_DeviceThread"
    number: int


_Message: TypeAlias = Execution | _BatchBegun | threading.Semaphore | BaseException | None
"""A device's thread posts these: a Semaphore for which it waits, and None when it has ended."""
_Work: TypeAlias = Callable[[Files], Iterator[Execution]]


def _run_on_devices(
    batches: Iterator[Files], works: Sequence[_Work], deadline: float
) -> Generator[Execution, None, None]:
    """Runs every batch on every device, each at its own pace, until the deadline.

    A batch is made once, while the devices are busy, and waits on disk for the slowest of them. An
    error in a device's thread is raised here.
    """
    messages = queue.SimpleQueue[_Message]()
    cache = _BatchCache(batches, len(works))
    threads = [_DeviceThread(work, messages.put) for work in works]
    running = len(threads)
    try:
        for number, thread in itertools.product(range(BATCHES_AHEAD), threads):
            thread.inbox.put(cache.batch(number))
        while running and time.time() < deadline:
            with suppress(queue.Empty):
                match message := messages.get(timeout=POLL_SECONDS):
                    case Execution():
                        yield message
                    case _BatchBegun(thread, number):
                        cache.note_read(number)
                        thread.inbox.put(cache.batch(number + BATCHES_AHEAD))
                    case threading.Semaphore():
                        message.release()
                    case BaseException():
                        raise message
                    case None:
                        running -= 1
        late = [messages.get() for _ in range(messages.qsize())]  # What was done in time counts.
        yield from (each for each in late if isinstance(each, Execution))
    finally:
        for thread in threads:
            thread.stop()


class _BatchCache:
    """Makes each batch when it is first needed, and removes it once every device has read it."""

    def __init__(self, batches: Iterator[Files], readers: int) -> None:
        self._batches, self._readers = batches, readers
        self._made: list[Files] = []
        self._reads = Counter[int]()

    def batch(self, number: int) -> Files:
        """Returns a batch's files, or none past the last batch."""
        while len(self._made) <= number:
            self._made.append(next(self._batches, ()))
        return self._made[number]

    def note_read(self, number: int) -> None:
        self._reads[number] += 1
        if self._reads[number] == self._readers:
            for path in self._made[number]:
                path.unlink()


class _DeviceThread:
    """Runs the batches of its inbox on one device, until it gets an empty one."""

    def __init__(self, work: _Work, post: Callable[[_Message], None]) -> None:
        self.inbox = queue.SimpleQueue[Files]()
        self._work, self._post = work, post
        self._is_stopped = False
        self._judged = threading.Semaphore(0)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Ends the thread. One that waits for a hung phone ends only when that phone is closed."""
        self._is_stopped = True
        self.inbox.put(())
        self._judged.release()
        self._thread.join(2 * POLL_SECONDS)

    def _run(self) -> None:
        try:
            number = 0
            while (files := self.inbox.get()) and not self._is_stopped:
                self._run_batch(number, files)
                number += 1
            self._post_each(self._work([]))
            self._post(None)
        except BaseException as error:
            self._post(error)

    def _run_batch(self, number: int, files: Files) -> None:
        executions = self._work(files)
        # Making the next batch any sooner would slow this one's way to an idle device.
        self._post_next(executions, _BatchBegun(self, number))
        self._post_each(executions)

    def _post_each(self, executions: Iterator[Execution]) -> None:
        while not self._is_stopped and self._post_next(executions):
            pass

    def _post_next(self, executions: Iterator[Execution], *before: _Message) -> bool:
        """Posts the next execution after these messages, and returns whether there was one."""
        execution = next(executions, None)
        for message in filter(None, (*before, execution)):
            self._post(message)
        outputs = execution.prepared.expected.outcome.outputs if execution else ()
        if sum(each.nbytes for each in outputs) > MOST_QUEUED_BYTES:
            self._post(self._judged)
            self._judged.acquire()
        return execution is not None
