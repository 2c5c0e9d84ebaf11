"""Carries out `conformance fuzz`: a run whose cases are generated as it goes.

Cases come in rounds. What a target has taken shapes its cases only from the next round on, so the
number of processes changes no case.
"""

import logging
import math
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.evaluate import PreparedCase, Settings, prepare
from conformance.fuzz.support import Configs, SupportTracker
from conformance.generator import GeneratorConfig, generate, op_types_of
from conformance.investigate.hangs import HangGuard
from conformance.judge import Verdict
from conformance.results import ResultWithEvidence, Run, RunWriter
from conformance.runner import Progress, RunOptions, Workers, modes_on, new_header, record_run
from conformance.targets.protocol import Target

_logger = logging.getLogger(__name__)

BATCH = 50
SHORTEST_ROUND, LONGEST_ROUND = 100, 2000
CASES_PER_SAMPLED = 25
"""One case in this many runs in every mode. The number is odd, so that not all are probes."""
BATCHES_AHEAD = 2


class _Batch(NamedTuple):
    """A _Batch says which cases to generate for the target at this position."""

    target: int
    indexes: range
    configs: Configs


def fuzz(
    targets: Sequence[Target],
    options: RunOptions,
    count: int | None,
    out: Path | None,
    progress: Progress | None = None,
    left_out: Mapping[str, str] = {},
) -> Run:
    """Runs `count` cases on each target, or until the time is up. Ctrl-C raises Interrupted."""
    fuzzer = _Fuzzer(targets, options, count or sys.maxsize)
    header = new_header([each.identity for each in targets], options, command="fuzz", cases=count)
    header = replace(header, left_out={**left_out}, is_unfinished=True)
    with Workers(options.jobs) as workers, record_run(out, header, progress) as recorder:
        guards = [recorder.guard(target, options) for target in targets]
        for judged in fuzzer.results(workers, guards, recorder.writer):
            recorder.expected = fuzzer.expected_results(recorder.counts.total() + 1)
            recorder.add(judged)
        recorder.explain(targets, options)
    return recorder.run


class _Fuzzer:
    """Generates batches for the targets in turn, and drops a target that can run none."""

    def __init__(self, targets: Sequence[Target], options: RunOptions, count: int) -> None:
        self._targets, self._options, self._count = targets, options, count
        self._support = [SupportTracker(t.identity, options.selection.ops) for t in targets]
        self._seconds, self._started = 60 * (options.minutes or math.inf), time.monotonic()
        self._cases_done = 0
        self._ended = _too_old(targets, options.selection.ops)
        self._has_run: set[int] = set()

    def expected_results(self, so_far: int) -> int:
        """Estimates the final number of results, from the share of time or cases used."""
        by_time = (time.monotonic() - self._started) / self._seconds
        by_count = self._cases_done / (self._count * len(self._targets))
        return round(so_far / min(max(by_time, by_count, 1e-6), 1))

    def results(
        self, workers: Workers, guards: Sequence[HangGuard], writer: RunWriter
    ) -> Iterator[ResultWithEvidence]:
        held_back = (execution.judge() for guard in guards for execution in guard.finish())
        for judged in chain(self._rounds(workers, guards, writer), held_back):
            yield judged
            if self._is_time_up:
                return

    @property
    def _is_time_up(self) -> bool:
        return time.monotonic() - self._started > self._seconds

    def _rounds(
        self, workers: Workers, guards: Sequence[HangGuard], writer: RunWriter
    ) -> Iterator[ResultWithEvidence]:
        make = partial(_prepared_cases, seed=self._options.seed, settings=self._options.settings)
        start = 0
        while start < self._count and len(self._ended) < len(guards) and not self._is_time_up:
            stop = min(start + min(max(start // 2, SHORTEST_ROUND), LONGEST_ROUND), self._count)
            batches = self._round(start, stop)
            made = workers.map(make, batches, ahead=BATCHES_AHEAD)
            for batch, cases in zip(batches, made, strict=True):
                if batch.target not in self._ended and not self._is_time_up:
                    writer.add_outlines(each.case for each in cases)
                    yield from self._run(batch, cases, guards[batch.target])
            start = stop

    def _round(self, start: int, stop: int) -> list[_Batch]:
        configs = {
            n: each.configs() for n, each in enumerate(self._support) if n not in self._ended
        }
        return [
            _Batch(number, range(first, min(first + BATCH, stop)), configs[number])
            for first in range(start, stop, BATCH)
            for number in configs
        ]

    def _run(
        self, batch: _Batch, cases: Sequence[PreparedCase], guard: HangGuard
    ) -> Iterator[ResultWithEvidence]:
        target, named = self._targets[batch.target], self._options.modes
        work = [
            (case, mode)
            for index, case in zip(batch.indexes, cases, strict=True)
            for mode in modes_on(target.identity, named, is_sampled=index % CASES_PER_SAMPLED == 0)
        ]
        seen, first_mode = set(), named[0] if named else Mode.SYNC
        for execution in guard.run(work):
            judged = execution.judge()
            seen.add(judged.result.verdict)
            if execution.mode is first_mode:
                self._cases_done += 1
                op_types = op_types_of(execution.prepared.case.model)
                self._support[batch.target].add(op_types, judged.result)
            yield judged
        if seen - {Verdict.NOT_RUN, Verdict.SKIPPED}:
            self._has_run.add(batch.target)
        elif Verdict.NOT_RUN in seen or batch.target not in self._has_run:
            self._ended.add(batch.target)  # It is lost, or lacks the modes.


def _too_old(targets: Sequence[Target], operations: Sequence[str]) -> set[int]:
    """Returns the positions of the targets that lack every operation, and raises if all do."""
    numbers, remarks = set(), []
    for number, target in enumerate(each.identity for each in targets):
        config = GeneratorConfig((), target.feature_level)
        offered = {name for name, _ in config.offered}
        if names := [name for name in operations if name not in offered]:
            remarks.append(f"{target.name}: {config.lack_of(names)}")
            if len(names) == len(operations):
                numbers.add(number)
    if len(numbers) == len(targets):
        raise UsageError("\n".join([*remarks, "`conformance ops NAME` shows what each needs"]))
    for remark in remarks:
        _logger.warning(remark)
    return numbers


def _prepared_cases(batch: _Batch, seed: int, settings: Settings) -> list[PreparedCase]:
    return [prepare(_case(seed, index, batch.configs), settings) for index in batch.indexes]


def _case(seed: int, index: int, configs: Configs) -> Case:
    try:
        return generate(seed, index, configs.at(index))
    except UsageError:  # No case can be made of only what the target has taken so far.
        return generate(seed, index, configs.full)
