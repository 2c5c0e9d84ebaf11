"""Reduces a failure on the target, and keeps the reducer from drifting to another fault."""

import math
from collections.abc import Sequence
from functools import lru_cache

from conformance.cases import Case
from conformance.choices import DEFAULT_TIMEOUT
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.kinds import FailureKind
from conformance.evaluate import run_reference
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Experiment, Trial
from conformance.judge import Verdict
from conformance.reduce.reducer import Failure, Reducer, Stage
from conformance.results import Result

MOST_GAINS = {FailureKind.CRASH: 5, FailureKind.HANG: 3}
"""Each step of a reduction costs one crash or hang, so there are at most this many."""
MOST_DATA_ROUNDS = 3
REDUCING_WEIGHT = 0.25
"""A reduction's cases are much alike, and tiny ones hide many errors. A fresh case weighs 1."""


class Reduction:
    """A Reduction's `best` is the smallest case so far that fails as the seed does."""

    def __init__(self, evidence: Evidence, seed: Experiment) -> None:
        self._evidence = evidence
        self._failures = {seed.trial.case: seed}
        self._within: Condition | None = None
        start = Failure(seed.trial.case, seed.result.differences)
        self._reducer = Reducer(start, self._test, is_costly=evidence.kind.is_fatal)

    @property
    def best(self) -> Experiment:
        return self._failures[self._reducer.best.case]

    def reduce(self, stages: Sequence[Stage], within: Condition | None = None) -> None:
        """Shrinks the case. With a condition, it changes only values, and keeps to that."""
        self._within, most = within, MOST_GAINS.get(self._evidence.kind, math.inf)
        if within:
            self._reducer.reduce(stages, most / 5, MOST_DATA_ROUNDS)
        else:
            self._reducer.shorten()
            self._reducer.reduce(stages, most)

    def _test(self, cases: Sequence[Case], *, until_failure: bool) -> list[Failure | None]:
        results: dict[int, Failure | None] = {}
        best = self.best

        def is_alike(experiment: Experiment) -> bool:
            return self._evidence.fails(experiment) and _signature(experiment.result) == _signature(
                best.result
            )

        trials = {
            n: t
            for n, case in enumerate(cases)
            if (t := Trial.of(case, best.trial.mode)) and self._may_send(t, best.trial)
        }
        weight = 0 if self._within else REDUCING_WEIGHT
        if until_failure:
            done = self._evidence.run_until(list(trials.values()), weight, is_alike)
        else:
            done = self._evidence.run(trials.values(), weight)
        for position, experiment in zip(trials, done, strict=False):
            if is_alike(experiment):
                self._failures[experiment.trial.case] = experiment
                results[position] = Failure(experiment.trial.case, experiment.result.differences)
        end = max(results) + 1 if until_failure and results else len(cases)
        return [results.get(position) for position in range(end)]

    def _may_send(self, trial: Trial, best: Trial) -> bool:
        if not self._evidence.is_open(trial.uses):
            return False
        return not self._within or (
            self._within.may_hold(trial.uses)
            and _is_decidable(trial.case) >= _is_decidable(best.case)
        )


def _signature(result: Result) -> tuple[object, ...]:
    """Returns what two failures of one kind must share to count as the same."""
    has_wrong_shape = any(each.worst is None for each in result.differences)
    return has_wrong_shape, result.stage


@lru_cache(maxsize=8)
def _is_decidable(case: Case) -> bool:
    """Whether the right answer would pass. With the LOG of 0, it would be inconclusive."""
    expected = run_reference(case, DEFAULT_TIMEOUT)
    return expected.compare(expected.outcome.outputs).ours.verdict is Verdict.PASS
