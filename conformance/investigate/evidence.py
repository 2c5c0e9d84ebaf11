"""Collects the experiments that bear on one failure, and decides what each of them shows."""

from collections.abc import Callable, Iterable, Sequence

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.kinds import FailureKind
from conformance.diagnosis.learner import Observation
from conformance.diagnosis.uses import Use
from conformance.investigate.experiments import Ask, Experiment, Trial
from conformance.investigate.trials import TrialMaker
from conformance.judge import Verdict

BATCH_SIZES = {FailureKind.CRASH: (1, 1), FailureKind.HANG: (1, 0)}
USUAL_BATCH_SIZES = 6, 6
"""In a search for one failure, the first batch has so many trials, and each next so many more."""
STATISTICAL_SHARE = 1 / 3
EXACT_WEIGHT = 2
"""An error, a crash or a hang can't hide in a case's data, so its evidence weighs more."""


class Evidence:
    """Runs trials for one kind of failure, and keeps the experiments that bear on it."""

    def __init__(
        self,
        ask: Ask,
        maker: TrialMaker,
        kind: FailureKind,
        known: Sequence[Condition],
    ) -> None:
        self.maker, self.kind = maker, kind
        self.weighed: list[tuple[Experiment, float]] = []
        self.of_run: list[Observation] = []
        self._ask, self._known = ask, known

    def is_open(self, uses: Sequence[Use]) -> bool:
        """Whether no known fault explains what a case with these uses gives."""
        return not any(condition.holds(uses) for condition in self._known)

    def run(self, trials: Iterable[Trial], weight: float = 1) -> list[Experiment]:
        done = self._ask(list(trials))
        for experiment in done:
            self.maker.note(experiment)
            self.add(experiment, weight)
        if self.kind is not FailureKind.HANG:  # A sibling's own hang would use up the time.
            hung = {use.op for e in done if e.kind is FailureKind.HANG for use in e.trial.uses}
            answered = (use.op for each, _ in self.weighed for use in each.trial.uses)
            self.maker.avoided |= hung.difference(answered) if hung else set()
        return done

    def run_until(
        self, trials: Sequence[Trial], weight: float, is_wanted: Callable[[Experiment], bool]
    ) -> list[Experiment]:
        """Runs trials in batches that grow, until one has a wanted experiment."""
        done: list[Experiment] = []
        size, growth = BATCH_SIZES.get(self.kind, USUAL_BATCH_SIZES)
        while len(done) < len(trials) and not any(map(is_wanted, done)):
            done += self.run(trials[len(done) :][:size], weight)
            size += growth
        return done

    def add(self, experiment: Experiment, weight: float) -> None:
        if weight and (self.fails(experiment) or experiment.passed):
            self.weighed.append((experiment, weight))

    def fails(self, experiment: Experiment) -> bool:
        return experiment.kind is self.kind

    @property
    def is_statistical(self) -> bool:
        """Whether the fault takes many results to show, as biased rounding does."""
        verdicts = [each.result.verdict for each, _ in self.weighed if self.fails(each)]
        return verdicts.count(Verdict.IMPRECISE) > STATISTICAL_SHARE * len(verdicts)

    def telling(self) -> list[tuple[Experiment, float]]:
        """Returns the weighed experiments, but for passes that couldn't have shown the error."""
        needs_many, variety = self.is_statistical, 0
        if self.kind.may_hide:
            variety = min((max(1, e.variety) for e, _ in self.weighed if self.fails(e)), default=2)
        return [
            (each, weight)
            for each, weight in self.weighed
            if not each.passed or (each.variety >= variety and each.has_statistics >= needs_many)
        ]

    def observations(self, *, with_graphs: bool) -> list[Observation]:
        own = [Observation(e.trial.uses, not e.passed, weight) for e, weight in self.telling()]
        of_run = [each for each in self.of_run if each.failed or not self.is_statistical]
        factor = 1 if self.kind.may_hide else EXACT_WEIGHT
        return [
            each._replace(weight=each.weight * factor)
            for each in (*own, *of_run)
            if with_graphs or not each.uses[0].is_in_graph
        ]

    def tally(
        self, accepts: Callable[[Sequence[Use]], bool], least_weight: float = 0
    ) -> tuple[int, int]:
        """Counts the telling experiments that `accepts` takes: those that failed, and all."""
        taken = [
            e for e, weight in self.telling() if weight >= least_weight and accepts(e.trial.uses)
        ]
        return sum(map(self.fails, taken)), len(taken)
