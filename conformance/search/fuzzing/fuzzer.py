"""A run whose cases are made as it goes."""

import math
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.results import Run, RunWriter, write_report
from conformance.runner import Interrupted, Progress, RunOptions, Workers
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.planning import modes_on
from conformance.runner.running import new_header
from conformance.runner.trying import attempts
from conformance.runner.verdicts import Judged
from conformance.search.fuzzing.appetite import Appetite, Menus
from conformance.search.generating import generate, pairs_of
from conformance.targets.protocol import Mode, Target

BATCH = 50
SHORTEST_ROUND, LONGEST_ROUND = 100, 2000
"""What is learnt counts from the next round on, so the number of processes changes no case."""
CASES_PER_SAMPLED = 25
"""This often, a case runs in every mode. An odd number keeps that apart from the probes."""
BATCHES_AHEAD = 2


class _Order(NamedTuple):
    """One batch, for the target of this number."""

    target: int
    indexes: range
    menus: Menus


def fuzz(
    targets: Sequence[Target],
    options: RunOptions,
    count: int | None,
    out: Path | None,
    progress: Progress | None = None,
) -> Run:
    """Until each target has had `count` cases, or the minutes are spent. Raises Interrupted."""
    fuzzer = _Fuzzer(targets, options, count or sys.maxsize)
    header = new_header([target.identity for target in targets], options)
    header = replace(header, options=header.options | {"command": "fuzz", "cases": count})
    done, ids, is_interrupted = Counter(dict.fromkeys(fuzzer.names, 0)), set(), False
    header = replace(header, cases=count or SHORTEST_ROUND)
    with RunWriter(out, header) as writer, Workers(options.jobs) as workers:
        try:
            for result, evidence in fuzzer.verdicts(workers):
                done[result.target] += 1
                if done[result.target] == header.cases:  # A killed run must read as incomplete.
                    writer.write_header(header := replace(header, cases=2 * header.cases))
                writer.add(result, evidence)
                ids.add(result.id)
                if progress:
                    progress(result, fuzzer.expected_results(done.total()))
        except KeyboardInterrupt:
            is_interrupted = True
        header = replace(header, cases=len(ids), results=dict(done))
        writer.write_header(header)
    run = Run(writer.folder, header)
    write_report(run)
    if is_interrupted:
        raise Interrupted(run)
    return run


class _Fuzzer:
    def __init__(self, targets: Sequence[Target], options: RunOptions, count: int) -> None:
        self.names = [target.identity.name for target in targets]
        self._targets, self._options, self._count = targets, options, count
        self._appetites = [Appetite(t.identity, options.selection.ops) for t in targets]
        self._seconds, self._started = 60 * (options.minutes or math.inf), time.monotonic()
        self._cases_done = 0
        self._lost: set[int] = set()

    def expected_results(self, so_far: int) -> int:
        by_time = (time.monotonic() - self._started) / self._seconds
        by_count = self._cases_done / (self._count * len(self._targets))
        return round(so_far / min(max(by_time, by_count, 1e-6), 1))

    def verdicts(self, workers: Workers) -> Iterator[Judged]:
        """Targets take turns, a batch at a time."""
        draw = partial(_drawn, seed=self._options.seed, timeout=self._options.reference_timeout)
        start = 0
        while start < self._count and len(self._lost) < len(self._targets):
            stop = min(start + min(max(start // 2, SHORTEST_ROUND), LONGEST_ROUND), self._count)
            orders = self._orders(start, stop)
            for order, drawn in zip(
                orders, workers.map(draw, orders, ahead=BATCHES_AHEAD), strict=True
            ):
                for judged in () if order.target in self._lost else self._tried(order, drawn):
                    yield judged
                    if time.monotonic() - self._started > self._seconds:
                        return
            start = stop

    def _orders(self, start: int, stop: int) -> list[_Order]:
        menus = [appetite.menus() for appetite in self._appetites]
        return [
            _Order(number, range(first, min(first + BATCH, stop)), menus[number])
            for first in range(start, stop, BATCH)
            for number in range(len(menus))
            if number not in self._lost
        ]

    def _tried(self, order: _Order, drawn: Sequence[Exercise]) -> Iterator[Judged]:
        target, named = self._targets[order.target], self._options.modes
        work = [
            (exercise, mode)
            for index, exercise in zip(order.indexes, drawn, strict=True)
            for mode in modes_on(target.identity, named, is_sampled=index % CASES_PER_SAMPLED == 0)
        ]
        is_lost, first_mode = True, named[0] if named else Mode.SYNC
        for attempt in attempts(work, target, self._options.timeout):
            judged = attempt.judged()
            is_lost &= judged.result.verdict in (Verdict.NOT_RUN, Verdict.SKIPPED)
            if attempt.mode is first_mode:
                self._cases_done += 1
                pairs = pairs_of(attempt.exercise.answer.case.model)
                self._appetites[order.target].note(pairs, judged.result)
            yield judged
        if is_lost:
            self._lost.add(order.target)


def _drawn(order: _Order, seed: int, timeout: float) -> list[Exercise]:
    return [prepare(_case(seed, index, order.menus), timeout) for index in order.indexes]


def _case(seed: int, index: int, menus: Menus) -> Case:
    try:
        return generate(seed, index, menus.at(index))
    except UsageError:  # What it has taken so far may make no case.
        return generate(seed, index, menus.whole)
