"""Finds the condition of one failure by experiment: it guesses, tests the guess, and guesses again.

The *evidence* is every case that failed like the seed, or that passed and could have shown such a
failure. From it, the learner gives the simplest *hypothesis*. A *round* then tests that with fresh
cases: some *inside* it, and for each term some *near misses*, which meet every other term. It also
bisects thresholds, and runs the cases on which rival conditions disagree.

A condition is *confirmed* when a round leaves it as it was, random cases fail inside it, and each
of its terms has so many near misses that passed that chance can't explain them.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.diagnosis.condition import Condition, Term, Test
from conformance.diagnosis.kinds import FailureKind
from conformance.diagnosis.learner import Observation, learn, learn_of_case
from conformance.diagnosis.quantities import OF_VALUES
from conformance.diagnosis.siblings import family, is_about_parameter
from conformance.investigate.bisection import bisections
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Trial
from conformance.investigate.picker import Picker
from conformance.ops import OPERATIONS

MOST_ROUNDS, ROUNDS_FOR_LEADS = 8, 3
DRAWN_PER_ROUND = 80
FEWEST_INSIDE = {FailureKind.CRASH: 2, FailureKind.HANG: 1}
INSIDE, NEAR_MISSES = 10, 6
"""A round runs so many cases inside the condition, unless each is a crash, and for each term."""
CHANCE = 0.03
"""A term stands if, without it, its near misses would all have passed at most this often."""
FEWEST_ORIGINS = 4
LEAST_RATE, LEAST_RATE_OF_NO_TERMS, LEAST_RATE_TO_SETTLE = 0.2, 0.5, 0.1
"""A condition under which fewer of the random cases fail says too little to be confirmed."""
OFTEN, USUALLY, NEARLY_ALWAYS = 0.3, 0.75, 0.85
"""A term that only lets an error show is left unsaid if such a share of random cases meet it."""
CLEAR_RATE, FEWEST_IF_UNCLEAR = 0.8, 30
"""Where fewer random cases fail, a second fault may be at work, so more of them must be run."""


class ConditionSearch:
    """Refines the condition of the failure that `seed` shows. `condition` is the best so far.

    `leads` are the seed with one setting changed, after which it passed. Where nearly all random
    cases fail, for several faults together, only cases like those can tell the faults apart.
    """

    condition: Condition

    def __init__(self, evidence: Evidence, seed: Trial, leads: Sequence[Trial] = ()) -> None:
        self.evidence, self.seed, self._leads = evidence, seed, leads
        self.picker = Picker(evidence, with_graphs=seed.is_graph)
        self.use, self._hypothesis = learn_of_case(self._observations(), seed.uses)
        self.ops = self._hypothesis.condition.ops
        self.strangers: Sequence[str] = ()
        """These stand for all operations, once the condition is of any."""
        self._number = FEWEST_INSIDE.get(evidence.kind, INSIDE)
        self._tested: list[Condition] = []
        self._drawn: list[Trial] = []
        self._draw()
        self._state()

    def relearn(self) -> None:
        if self.seed.is_graph and len(self.ops) == 1:
            self.use, self._hypothesis = learn_of_case(self._observations(), self.seed.uses)
            self.ops = self._hypothesis.condition.ops
        else:
            self._hypothesis = learn(self._observations(), self.use, self.ops)
        self._state()

    def refine(self, rounds: int = MOST_ROUNDS) -> bool:
        """Tests and relearns until a round confirms the condition, and returns whether one did."""
        is_confirmed = False
        for _ in range(rounds):
            self._tested.append(self.condition)
            tested, failing = self.condition, self.picker.failing(self.condition)
            between = list(bisections(tested, self._observations(), failing, self.evidence.maker))
            if is_confirmed and not between:
                break
            self.picker.run(between if is_confirmed else [*self._tests(), *between])
            self.relearn()
            is_confirmed = _form(self.condition) == _form(tested) and self._is_supported()
        return is_confirmed

    def settle(self) -> bool:
        """Goes back to the simplest tested condition that every failure meets, if there is one.

        This is for a search that confirmed nothing. Where a fault shows only now and then, later
        guesses add terms to explain which cases hid it. Returns whether that one is confirmed.
        """
        failures = [each.uses for each in self._observations() if each.failed]
        own = [uses for uses in failures if self.condition.nearest(uses)]
        fitting = [c for c in self._tested if c.ops == self.ops and all(map(c.holds, own))]
        if not (fitting := [each for each in fitting if each.clause]):
            return False
        self.condition = min(fitting, key=lambda each: len(each.terms))
        return self._is_supported(LEAST_RATE_TO_SETTLE)

    def _observations(self) -> list[Observation]:
        return self.evidence.observations(with_graphs=self.seed.is_graph)

    def _draw(self) -> None:
        ops, maker = self.ops or self.strangers, self.evidence.maker
        number = -(-DRAWN_PER_ROUND // len(ops))
        self._drawn += (trial for op in ops for trial in maker.draw(op, self.seed, number))
        del self._drawn[: -3 * DRAWN_PER_ROUND]

    def _state(self) -> None:
        """Sets the condition, without the terms that only say what a case needs to show a fault."""
        learned = self._hypothesis.condition
        needs = [term for term in learned.terms if self._is_only_needed_to_show(term)]
        terms = [term for term in learned.terms if term not in needs]
        terms.sort(key=lambda term: not is_about_parameter(term, self.use.op))
        if self.evidence.is_statistical and isinstance(size := self.use.value("output size"), int):
            needs.append(Term("output size", Test.ABOVE, size))
        self.condition, self.picker.needs = replace(learned, terms=tuple(terms)), tuple(needs)

    def _is_only_needed_to_show(self, term: Term) -> bool:
        """Whether a term rules out degenerate shapes, or values too small for the error to show.

        "output size > 1" is of the first kind. The second kind stands beside the true trigger.
        """
        others = [t for t in self._hypothesis.condition.without(term).terms if not t.is_type]
        is_least = term.test is Test.ABOVE and 0 <= term.number <= (type(term.number) is int)
        is_least = (is_least or "size ≠" in term.quantity) and not is_about_parameter(
            term, self.use.op
        )
        op = self.use.op
        if _is_about_scale(term, op) and not all(_is_about_scale(t, op) for t in others):
            share = OFTEN
        elif is_least:
            share = USUALLY if others else NEARLY_ALWAYS
        else:
            return False
        rest, alone = self._hypothesis.condition.without(term), Condition(self.ops, (term,))
        trials = [each for each in self._drawn if rest.holds(each.uses)]
        trials = trials if len(trials) >= FEWEST_ORIGINS else self._drawn
        return sum(alone.holds(each.uses) for each in trials) >= share * len(trials) > 0

    def _is_supported(self, least_rate: float = LEAST_RATE) -> bool:
        """Whether random cases fail inside the condition, and near misses bear out each term.

        Where the failures all stem from a case or two, they share much by chance. One of a term's
        near misses must then stem from those cases too.
        """
        condition, telling = self.condition, [each for each, _ in self.evidence.telling()]
        rounds = len(self._tested)
        inside = [each for each in telling if condition.holds(each.trial.uses)]
        fresh = [not each.passed for each in inside if each.trial.origin]
        if not fresh and len(inside) >= 3 * self._number:  # No random case could meet it.
            fresh = [not each.passed for each in inside]
        least_rate = least_rate if condition.terms else LEAST_RATE_OF_NO_TERMS
        if sum(fresh) < max(1, least_rate * len(fresh)):
            return False
        is_unclear = sum(fresh) < CLEAR_RATE * len(fresh) and not self.evidence.kind.is_fatal
        if is_unclear and len(fresh) < FEWEST_IF_UNCLEAR and rounds <= MOST_ROUNDS // 2:
            return False
        if not condition.clause and _failing_share(self._observations(), condition) < least_rate:
            return False  # The run's own cases count too.
        if self._leads and not condition.clause and rounds < ROUNDS_FOR_LEADS:
            return False
        needed = max(2, math.log(CHANCE) / math.log(1 - sum(fresh) / (len(fresh) + 1)))
        origins = {each.origin for each in self.picker.failing(condition)}
        for term in condition.terms:
            near = [e for e in telling if e.passed and condition.missed(e.trial.uses) == [term]]
            is_controlled = any(each.trial.origin in origins for each in near)
            if len(near) < needed or not (is_controlled or len(origins) >= FEWEST_ORIGINS):
                return False
        return True

    def _tests(self) -> Iterator[Trial]:
        """Yields the trials of one round."""
        condition, picker, maker = self.condition, self.picker, self.evidence.maker
        number = self._number
        fresh, failing = self._drawn.copy(), picker.failing(condition)
        self._draw()
        mutants = maker.mutants(failing[:4], 6)
        attempts = number if self.seed.is_graph else 2 * number + 4  # A graph is slow to change.
        yield from (inside := picker.inside(condition, fresh, number, attempts))
        yield from picker.among(condition, mutants, max(number - len(inside), number // 4))
        for term in condition.terms:
            yield from picker.near_misses(condition, term, failing, fresh, NEAR_MISSES)
            for variant in _with_related_writers(condition, term):
                yield from picker.among(variant, fresh, 1)
        yield from picker.far_outside(condition, fresh, NEAR_MISSES // 2)
        learned, _, rivals, other_faults = self._hypothesis
        yield from picker.disputed(learned, rivals, [*fresh, *mutants], number // 2 + 1)
        for other in other_faults:
            outside = [each for each in (*fresh, *mutants) if not condition.holds(each.uses)]
            yield from picker.among(other, outside, number // 3)
        if not condition.clause and self._leads:
            yield from maker.mutants(self._leads, -(-2 * number // len(self._leads)))


def _failing_share(observations: Sequence[Observation], condition: Condition) -> float:
    inside = [each for each in observations if condition.holds(each.uses)]
    return sum(o.weight * o.failed for o in inside) / sum(o.weight for o in inside)


def _with_related_writers(condition: Condition, term: Term) -> Iterator[Condition]:
    """Yields the condition with each sibling in place of the writers that a term names."""
    families = {family(str(each)) for each in term.options if term.quantity == "follows"}
    for op in (op for op in OPERATIONS if family(op) in families and op not in term.options):
        terms = *condition.without(term).terms, replace(term, options=(op,))
        yield replace(condition, terms=terms)


def _is_about_scale(term: Term, op: str) -> bool:
    """Whether a term limits a tensor's values, or sets an upper limit on a real parameter."""
    is_upper_limit = term.test is Test.BELOW and type(term.number) is float and term.number > 0
    return (is_upper_limit and is_about_parameter(term, op)) or term.quantity.startswith(OF_VALUES)


def _form(condition: Condition) -> object:
    """Returns what stays the same while a condition's thresholds are being narrowed down."""
    terms = (replace(term, number=0) if term.is_threshold else term for term in condition.terms)
    return condition.ops, Counter(terms)
