"""Takes planned tasks to the reference and the targets, by the quickest way that each allows."""

import itertools
import math
import pickle
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from conformance.cases import Case
from conformance.runner.answers import answer
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.options import RunOptions
from conformance.runner.planning import Task, batches, growing_batches
from conformance.runner.suite import read_cases
from conformance.runner.trying import Attempt, attempts_as_they_end
from conformance.runner.verdicts import Judged, judge_reference
from conformance.runner.workers import Workers
from conformance.targets.protocol import Kind, Target

Prepared: TypeAlias = list[tuple[Task, Exercise]]

AHEAD = 2
"""Batches that each process may finish before they are needed."""


@contextmanager
def targets_of(
    options: RunOptions, left_out: dict[str, str] | None = None
) -> Iterator[Sequence[Target]]:
    if not options.devices:
        yield ()
        return
    from conformance.runner.devices import open_targets  # A host-only run needs none of it.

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
) -> Generator[Judged, None, None]:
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
    from conformance.runner.lanes import side_by_side

    devices = dict.fromkeys(target.identity.device for target in targets)
    planned = growing_batches(tasks, takes_turns=len(targets) > len(devices))
    prepared = _prepared(planned, options, workers, spool)
    works = [partial(_on_device, device, targets, options) for device in devices]
    with closing(side_by_side(prepared, works, time.monotonic() + seconds)) as made:
        yield from map(Attempt.judged, made)


def _cases(batch: Sequence[Task], options: RunOptions) -> Iterator[Case]:
    for case in read_cases(task.entry for task in batch):
        yield replace(case, tolerance=options.tolerance) if options.tolerance else case


def _on_host(batch: Sequence[Task], options: RunOptions, deadline: float) -> list[Judged]:
    """What needs no phone runs whole in a worker."""
    judged: list[Judged] = []
    timeout = options.reference_timeout
    with targets_of(options) as targets:
        for task, case in zip(batch, _cases(batch, options), strict=True):
            if judged and time.time() > deadline:
                break
            if not targets:
                judged.append(judge_reference(answer(case, timeout, for_target=False)))
                continue
            prepared = [(task, prepare(case, timeout))]
            for number, target in enumerate(targets):
                judged += map(Attempt.judged, _attempts(prepared, number, target, options))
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
) -> Iterator[Attempt]:
    """A phone's accelerators take turns, a batch at a time."""
    for number, target in enumerate(targets):
        if target.identity.device == device:
            yield from _attempts(prepared, number, target, options)


def _attempts(
    prepared: Prepared, number: int, target: Target, options: RunOptions
) -> Iterator[Attempt]:
    work = [(exercise, mode) for task, exercise in prepared for mode in task.modes[number]]
    ended = attempts_as_they_end(work, target, options.timeout, options.preference)
    return (attempt for _, attempt in ended)
