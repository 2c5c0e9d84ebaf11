"""Narrows down a condition's thresholds, with trials between the nearest pass and failure."""

from collections.abc import Iterator, Sequence
from itertools import islice

from conformance.diagnosis.condition import Condition, Term, Test
from conformance.diagnosis.learner import Observation, gap
from conformance.diagnosis.terms import midway
from conformance.investigate.experiments import Trial
from conformance.investigate.trials import TrialMaker

CLOSE_ENOUGH = 0.25
"""Bisection ends once the real numbers on the two sides of a threshold differ by this share."""


def bisections(
    condition: Condition,
    observations: Sequence[Observation],
    failing: Sequence[Trial],
    maker: TrialMaker,
) -> Iterator[Trial]:
    """Yields failing trials that are changed to lie in the gap of a threshold."""
    by_size = sorted(failing, key=lambda trial: trial.case.byte_size)
    bases = by_size[len(by_size) // 3 :][:2]  # The smallest hide an error too easily.
    for term in (each for each in condition.terms if each.is_threshold):
        passing, least_failing = gap(observations, condition, term)
        if passing is not None:
            yield from _in_gap(condition.without(term), term, passing, least_failing, bases, maker)


def _in_gap(
    rest: Condition,
    term: Term,
    passing: float,
    failing: float,
    bases: Sequence[Trial],
    maker: TrialMaker,
) -> Iterator[Trial]:
    """Yields trials on both sides of the threshold itself, and in the middle of the gap."""
    (low, high), taken = sorted([passing, failing]), set[object]()

    def is_new(trial: Trial) -> bool:
        use = rest.nearest(trial.uses)
        value = use.value(term.quantity) if use and rest.holds([use]) else None
        if not isinstance(value, int | float) or value in taken or not low < value < high:
            return False
        taken.add(value)
        return True

    goals = [midway(low, high)]
    if isinstance(failing, int):
        goals = [term.number, term.number + (1 if term.test is Test.ABOVE else -1), round(goals[0])]
    elif not (term.number and failing) or high - low < CLOSE_ENOUGH * abs(failing):
        return
    for goal in (each for each in dict.fromkeys(goals) if low < each < high):
        found = (new for base in bases for _, new in maker.across(base, rest, term, is_new, goal))
        yield from islice(found, 1)
