"""A run whose cases are made as it goes."""

import logging
import math
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.evaluate import PreparedCase, Settings, prepare, run_batch
from conformance.fuzz.generator import generate, op_types_of
from conformance.fuzz.support import Menus, SupportTracker, too_new_for
from conformance.judge import Verdict
from conformance.results import ResultWithEvidence, Run
from conformance.runner import Progress, RunOptions, Workers, modes_on, new_header, record_run
from conformance.targets.protocol import Target

_logger = logging.getLogger(__name__)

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
    left_out: Mapping[str, str] = {},
) -> Run:
    """Until each target has had `count` cases, or the minutes are spent. Raises Interrupted."""
    fuzzer = _Fuzzer(targets, options, count or sys.maxsize)
    header = new_header([each.identity for each in targets], options, command="fuzz", cases=count)
    header = replace(header, left_out={**left_out}, is_unfinished=True)
    with Workers(options.jobs) as workers, record_run(out, header, progress) as recorder:
        for judged in fuzzer.verdicts(workers):
            recorder.expected = fuzzer.expected_results(recorder.counts.total() + 1)
            recorder.add(judged)
    return recorder.run


class _Fuzzer:
    def __init__(self, targets: Sequence[Target], options: RunOptions, count: int) -> None:
        self._targets, self._options, self._count = targets, options, count
        self._appetites = [SupportTracker(t.identity, options.selection.ops) for t in targets]
        self._seconds, self._started = 60 * (options.minutes or math.inf), time.monotonic()
        self.cases_done = Counter[str]()
        self._ended = _too_old(targets, options.selection.ops)
        self._has_tried: set[int] = set()

    def expected_results(self, so_far: int) -> int:
        by_time = (time.monotonic() - self._started) / self._seconds
        by_count = self.cases_done.total() / (self._count * len(self._targets))
        return round(so_far / min(max(by_time, by_count, 1e-6), 1))

    def verdicts(self, workers: Workers) -> Iterator[ResultWithEvidence]:
        """Targets take turns, a batch at a time."""
        draw = partial(_drawn, seed=self._options.seed, settings=self._options.settings)
        start = 0
        while start < self._count and len(self._ended) < len(self._targets):
            stop = min(start + min(max(start // 2, SHORTEST_ROUND), LONGEST_ROUND), self._count)
            orders = self._orders(start, stop)
            for order, drawn in zip(
                orders, workers.map(draw, orders, ahead=BATCHES_AHEAD), strict=True
            ):
                for judged in () if order.target in self._ended else self._tried(order, drawn):
                    yield judged
                    if time.monotonic() - self._started > self._seconds:
                        return
            start = stop

    def _orders(self, start: int, stop: int) -> list[_Order]:
        menus = {n: each.menus() for n, each in enumerate(self._appetites) if n not in self._ended}
        return [
            _Order(number, range(first, min(first + BATCH, stop)), menus[number])
            for first in range(start, stop, BATCH)
            for number in menus
        ]

    def _tried(self, order: _Order, drawn: Sequence[PreparedCase]) -> Iterator[ResultWithEvidence]:
        target, named = self._targets[order.target], self._options.modes
        work = [
            (exercise, mode)
            for index, exercise in zip(order.indexes, drawn, strict=True)
            for mode in modes_on(target.identity, named, is_sampled=index % CASES_PER_SAMPLED == 0)
        ]
        seen, first_mode = set(), named[0] if named else Mode.SYNC
        for attempt in run_batch(work, target, self._options.settings):
            judged = attempt.judge()
            seen.add(judged.result.verdict)
            if attempt.mode is first_mode:
                self.cases_done[target.identity.name] += 1
                pairs = op_types_of(attempt.prepared.case.model)
                self._appetites[order.target].note(pairs, judged.result)
            yield judged
        if seen - {Verdict.NOT_RUN, Verdict.SKIPPED}:
            self._has_tried.add(order.target)
        elif Verdict.NOT_RUN in seen or order.target not in self._has_tried:
            self._ended.add(order.target)  # It is lost, or lacks the modes.


def _too_old(targets: Sequence[Target], operations: Sequence[str]) -> set[int]:
    """The numbers of those that can have none of the operations. Raises UsageError if all are."""
    numbers, remarks = set(), []
    for number, target in enumerate(each.identity for each in targets):
        if names := too_new_for(target, operations):
            level = f"feature level {target.feature_level}"
            remarks.append(f"{target.name} has {level}, which is too low for {', '.join(names)}")
            if len(names) == len(operations):
                numbers.add(number)
    if len(numbers) == len(targets):
        raise UsageError("\n".join([*remarks, "`conformance ops NAME` shows what each needs"]))
    for remark in remarks:
        _logger.warning(remark)
    return numbers


def _drawn(order: _Order, seed: int, settings: Settings) -> list[PreparedCase]:
    return [prepare(_case(seed, index, order.menus), settings) for index in order.indexes]


def _case(seed: int, index: int, menus: Menus) -> Case:
    try:
        return generate(seed, index, menus.at(index))
    except UsageError:  # What it has taken so far may make no case.
        return generate(seed, index, menus.whole)
