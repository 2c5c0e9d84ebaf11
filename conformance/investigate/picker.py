"""Picks which trials to run. Each costs a compilation, so it prefers those unlike earlier ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from conformance.diagnosis.condition import Condition, Term
from conformance.diagnosis.quantities import USUAL
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Trial

MOST_COMPARED = 40
FOCUS_FACTOR = 8

_Trait = tuple[str, object]


class Picker:
    """Picks trials that haven't run, that no known fault explains, and that meet `needs`."""

    def __init__(self, evidence: Evidence, *, with_graphs: bool) -> None:
        self.needs: tuple[Term, ...] = ()
        """A case that misses one of these terms couldn't show the fault."""
        self._evidence, self._maker, self._with_graphs = evidence, evidence.maker, with_graphs
        self._sent: set[Trial] = set()
        self._seen_inside, self._seen_outside = Counter[_Trait](), Counter[_Trait]()

    def run(self, trials: Iterable[Trial]) -> None:
        new = list(filter(self._is_due, dict.fromkeys(trials)))
        self._sent.update(new)
        self._evidence.run(new)

    def failing(self, condition: Condition) -> list[Trial]:
        """Returns the trials that have failed under a condition, in a random order."""
        done = (each.trial for each, _ in self._evidence.telling() if not each.passed)
        found = [t for t in done if condition.holds(t.uses) and t.is_graph <= self._with_graphs]
        return self._maker.random.sample(found, len(found))

    def among(self, condition: Condition, trials: Iterable[Trial], number: int) -> list[Trial]:
        """Picks trials that meet a condition."""
        able = self._with_needs(condition)
        found = [each for each in trials if able.holds(each.uses) and self._is_due(each)]
        return _least_alike(found, number, self._seen_inside)

    def inside(
        self, condition: Condition, drawn: Sequence[Trial], number: int, attempts: int
    ) -> list[Trial]:
        """Picks trials that meet a condition. Where too few do, it tries to change so many more."""
        able = self._with_needs(condition)
        missed = {each: able.missed(each.uses) for each in drawn if self._is_due(each)}
        found = [trial for trial, terms in missed.items() if terms == []]
        outside = [(len(terms), trial) for trial, terms in reversed(missed.items()) if terms]
        for _, trial in sorted(outside, key=lambda pair: pair[0])[:attempts]:
            if len(found) < number:
                found += filter(None, [self._maker.inside(trial, able)])
        return self.among(condition, found, number)

    def near_misses(
        self,
        condition: Condition,
        term: Term,
        failing: Sequence[Trial],
        drawn: Sequence[Trial],
        number: int,
    ) -> list[Trial]:
        """Picks trials that miss only this term: fresh ones, and failing ones with one change."""
        able = self._with_needs(condition)

        def is_near(trial: Trial) -> bool:
            return able.missed(trial.uses) == [term] and self._is_due(trial)

        near = list(filter(is_near, drawn))
        fresh = _least_alike(near, number - number // 3, self._seen_outside, term.quantity)
        changes = (self._maker.across(each, able, term, is_near) for each in failing[: 2 * number])
        changed = (new for each in changes for _, new in islice(each, 1))
        return [*fresh, *islice(changed, number - len(fresh))]

    def far_outside(self, condition: Condition, drawn: Sequence[Trial], number: int) -> list[Trial]:
        """Picks trials that miss several terms, which would show two wrong terms."""
        far = [t for t in drawn if len(condition.missed(t.uses) or ()) > 1 and self._is_due(t)]
        return _least_alike(far, number, self._seen_outside)

    def disputed(
        self,
        condition: Condition,
        rivals: Sequence[Condition],
        trials: Sequence[Trial],
        number: int,
    ) -> list[Trial]:
        """Picks trials on which rivals disagree with the condition, so that each rival has one."""
        able, picked = self._with_needs(Condition(condition.ops)), list[Trial]()
        holds = {
            t: condition.holds(t.uses) for t in trials if able.holds(t.uses) and self._is_due(t)
        }
        for rival in rivals:
            differing = (
                each for each in (*picked, *holds) if rival.holds(each.uses) != holds[each]
            )
            if (trial := next(differing, None)) and trial not in picked:
                picked.append(trial)
        return picked[:number]

    def _is_due(self, trial: Trial) -> bool:
        return trial not in self._sent and self._evidence.is_open(trial.uses)

    def _with_needs(self, condition: Condition) -> Condition:
        return replace(condition, terms=(*condition.terms, *self.needs))


def _least_alike(
    trials: Sequence[Trial], number: int, seen: Counter[_Trait], focus: str = ""
) -> list[Trial]:
    """Picks the trials whose traits have been `seen` least. The quantity `focus` counts most."""

    def novelty(trial: Trial) -> float:
        return sum(
            weight * (FOCUS_FACTOR if trait[0] == focus else 1) / (1 + seen[trait]) ** 2
            for trait, weight in _traits(trial).items()
        )

    left, picked = list(trials[-MOST_COMPARED:]), list[Trial]()
    while left and len(picked) < number:
        picked.append(best := max(left, key=novelty))
        left.remove(best)
        seen.update(_traits(best).keys())
    return picked


@lru_cache(maxsize=512)
def _traits(trial: Trial) -> dict[_Trait, float]:
    """Returns a trial's operations and plain quantities. A likelier cause weighs more."""
    traits: dict[_Trait, float] = {}
    for use in trial.uses:
        traits["operation", use.op] = 1
        for name, value, cost, _ in use.quantities.values():
            if cost <= USUAL:
                is_large = not isinstance(value, str) and not abs(value) < 4
                traits[name, "large" if is_large else value] = 2 ** (4 - cost)
    return traits
