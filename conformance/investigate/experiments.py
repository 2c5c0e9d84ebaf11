"""Runs experiments, which are cases that a target is asked about but that give no results."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.cases import Case
from conformance.choices import DEFAULT_TIMEOUT, Mode
from conformance.diagnosis.kinds import FailureKind, kind_of
from conformance.diagnosis.uses import Use, uses_in
from conformance.errors import DeviceError
from conformance.evaluate import (
    Execution,
    Expected,
    PreparedCase,
    Settings,
    batched,
    prepare,
    run_batch,
)
from conformance.judge import Verdict, statistics
from conformance.limits import LimitError, time_limit
from conformance.ops import InvalidModelError
from conformance.ops.intervals.bounds import Bounds
from conformance.reference import Executor
from conformance.results import Result
from conformance.results.features import features_of
from conformance.targets.protocol import Outcome, Status, Target

BATCH_BYTES = 16 * 2**20
MOST_ITERATIONS = 1100
"""A changed loop is often endless, which takes long to find out."""
MOST_LOST = 3
"""A target that gives no answer to so many experiments in a row is taken to be lost."""
FREE_START_SECONDS, START_FACTOR = 0.05, 4
"""Where a batch takes this long to start, its cases should take so many times as long."""
LEAST_HANG_SECONDS, HANG_FACTOR = 5, 10
"""Any experiment may hang, so it gets this long, or so many times the slowest answer's time."""


class OutOfTimeError(Exception):
    """Raised when the time for experiments is up."""


@dataclass(eq=False)
class Trial:
    """A Trial is a case that could be run in one mode, with the uses that conditions are about."""

    case: Case
    mode: Mode
    uses: Sequence[Use]
    origin: int = 0
    """Is the same for a random case and all that are made from it, and 0 for the run's case."""
    result_bytes: int = 0
    """The most that its results hold at one time, which the case may not declare."""

    @classmethod
    def of(
        cls,
        case: Case,
        mode: Mode,
        origin: int = 0,
        *,
        is_made: bool = True,
        most_bytes: int = sys.maxsize,
    ) -> "Trial | None":
        """Returns None if the case is invalid once computed, or `is_made` by us and loops long.

        So it does if its results would take more than `most_bytes`.
        """
        executor = Executor(None, DEFAULT_TIMEOUT)
        executor.byte_limit = min(executor.byte_limit, most_bytes)
        executor.for_nnapi = not case.nnapi_gap
        if is_made:
            executor.iterations_left = min(executor.iterations_left, MOST_ITERATIONS)
        try:
            outputs = executor.execute(case.model, case.inputs)
        except (InvalidModelError, LimitError):
            return None
        features = features_of(case, outputs, executor.iterations)
        uses = uses_in(features, case.model.operation_names, mode.value)
        return cls(case, mode, uses, origin, executor.peak_bytes)

    @property
    def is_graph(self) -> bool:
        return self.uses[0].is_in_graph


class Experiment(NamedTuple):
    """An Experiment is a trial that was run, with what it gave."""

    trial: Trial
    result: Result
    compilations: int
    variety: int
    """How much the right outputs can show: 2 if they vary, 1 for a lone value, and else 0."""
    has_statistics: bool
    """Whether it has enough results to show lost precision or biased rounding."""

    @property
    def kind(self) -> FailureKind | None:
        return kind_of(self.result)

    @property
    def passed(self) -> bool:
        return self.result.verdict is Verdict.PASS


Ask: TypeAlias = Callable[[Sequence[Trial]], list[Experiment]]
"""An Ask function has trials run, and returns an Experiment for each."""


class Experiments:
    """Runs trials on one target in batches, until `deadline` on the monotonic clock."""

    def __init__(self, target: Target, settings: Settings, deadline: float) -> None:
        self.target, self.deadline = target, deadline
        self.settings = settings._replace(tolerance=None, timed=0)
        self._slowest, self._lost = 0.0, 0
        self._start_seconds: list[float] = []
        self._case_seconds: list[float] = []

    @property
    def good_batch(self) -> float:
        """The number of trials for which starting a batch is a small part of the time."""
        start = min(self._start_seconds, default=0)
        if start < FREE_START_SECONDS or not self._case_seconds:
            return 0
        return START_FACTOR * start / max(fmean(self._case_seconds), 1e-3)

    def run(self, trials: Sequence[Trial]) -> list[Experiment]:
        """Raises OutOfTimeError at the deadline, and DeviceError if the target is lost."""
        settings = self.settings
        if self._slowest:
            seconds = max(LEAST_HANG_SECONDS, HANG_FACTOR * self._slowest)
            settings = settings._replace(timeout=min(seconds, settings.timeout))
        done: list[Experiment] = []
        prepared: dict[Case, PreparedCase] = {}
        for batch in batched(trials, lambda trial: (1, trial.case.byte_size), BATCH_BYTES):
            self.check_time()
            cases = dict.fromkeys(trial.case for trial in batch)
            prepared = {case: prepared[case] for case in cases if case in prepared}  # As in reruns.
            with time_limit(self.deadline - time.monotonic(), "the time for experiments is up"):
                prepared |= {c: prepare(c, self.settings) for c in cases if c not in prepared}
            self.check_time()
            done += self._run_batch(batch, prepared, settings)
        return done

    def _run_batch(
        self, batch: Sequence[Trial], prepared: Mapping[Case, PreparedCase], settings: Settings
    ) -> Iterator[Experiment]:
        work = [(prepared[trial.case], trial.mode) for trial in batch]
        times, before = self._start_seconds, time.monotonic()
        for trial, execution in zip(batch, run_batch(work, self.target, settings), strict=True):
            if isinstance(execution.outcome, Outcome):
                is_death = execution.outcome.status in (Status.CRASHED, Status.TIMED_OUT)
                times += [] if is_death else [time.monotonic() - before]
                times, before = self._case_seconds, time.monotonic()
            yield self._judged(trial, execution)
            self.check_time()

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTimeError

    def _judged(self, trial: Trial, execution: Execution) -> Experiment:
        if isinstance(outcome := execution.outcome, Outcome):
            self._lost = self._lost + 1 if outcome.status is Status.LOST else 0
            if self._lost >= MOST_LOST or (self._lost and self.target.gone):
                name = self.target.identity.name
                raise DeviceError(f"{name} stopped answering: {outcome.message}")
            if times := outcome.times:
                seconds = ((times.compile or 0) + (times.execute or 0)) / 1000
                self._slowest = max(self._slowest, seconds)
        result, evidence = execution.judge()
        if evidence and evidence.case is not trial.case:  # Only a follow-up showed the failure.
            trial = Trial.of(evidence.case, Mode(result.mode), trial.origin) or trial
        expected = execution.prepared.expected
        compilations = isinstance(outcome, Outcome) + bool(execution.follow_up)
        return Experiment(
            trial, result, compilations, _variety(expected), _has_statistics(expected)
        )


def _variety(expected: Expected) -> int:
    outputs = [each for each in expected.outcome.outputs if each.size]
    if any((each != each.flat[0]).any() for each in outputs):
        return 2
    return int(any(each.size == 1 for each in outputs))


def _has_statistics(expected: Expected) -> bool:
    with np.errstate(all="ignore"):
        for output in expected.bounded_outputs() if expected.bounds else ():
            bounds = output.bounds
            if not output.values.size:
                continue
            if bounds.dot_errors and output.operand.type.is_float:
                values, low, high = map(bounds.sample_of, (output.values, bounds.low, bounds.high))
                specified = ~Bounds(low, high).is_unspecified
                return bool(statistics.usable_sums(values, bounds.dot_errors, specified).any())
            if bounds.unrounded is not None:
                return any(statistics.usable_roundings(bounds.unrounded, output.operand))
    return any(each.size >= statistics.FEWEST_SUMS for each in expected.outcome.outputs)
