"""Guesses conditions from a run's results alone, for the failures that no experiment explains."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.learner import learn, learn_of_case
from conformance.diagnosis.siblings import (
    FEWEST_FAMILIES,
    are_related,
    family,
    is_general,
    may_share,
)
from conformance.diagnosis.slim import SlimResult, observations_of

MOST_GUESSES = 100
"""After so many conditions, failures are only sorted by operation. This bounds a report's time."""
MOST_GENERAL_GUESSES = 3
MOST_SUSPECTS = 5
"""Of a graph's operations, only those that fail most often are suspected."""


def guess_groups(
    failures: Sequence[SlimResult], passes: Sequence[SlimResult]
) -> Iterator[tuple[Condition, list[SlimResult]]]:
    """Divides failures of one kind into groups, each with a condition that its members meet."""
    left = sorted(failures, key=lambda each: each.order[1:])
    passes_of: dict[str, list[SlimResult]] = defaultdict(list)
    for result in passes:
        for op in result.ops:
            passes_of[op].append(result)
    guesses = 0
    while left:
        seed, guesses = left[0], guesses + 1
        condition = _general(left, passes) if guesses <= MOST_GENERAL_GUESSES else None
        if not condition and guesses <= MOST_GUESSES:
            condition = _widened(_narrow(left, passes_of), left, passes_of)
        condition = condition or Condition(seed.ops[:1])
        members = [each for each in left if each is seed or is_member(each, condition)]
        yield condition, members
        taken = set(members)
        left = [each for each in left if each not in taken]


def is_member(result: SlimResult, condition: Condition) -> bool:
    return any(map(condition.covers, result.ops)) and condition.may_hold(result.uses)


def _general(left: Sequence[SlimResult], passes: Sequence[SlimResult]) -> Condition | None:
    """Returns a condition on any operation that takes the first failure, if one fits."""
    if len({family(op) for each in left for op in each.ops}) < FEWEST_FAMILIES:
        return None
    observations = observations_of([*left, *passes])
    condition = learn(observations, left[0].uses[-1], ()).condition
    votes = Counter[str]()
    for uses, failed, _ in observations:
        for use in uses:
            votes[use.op] += condition.holds([use]) * (1 if failed else -1)
    failing, passing = ([op for op, n in votes.items() if n * sign > 0] for sign in (1, -1))
    has_several = len({each.id for each in left}) >= FEWEST_FAMILIES
    return condition if has_several and is_general(failing, passing) else None


def _narrow(left: Sequence[SlimResult], passes_of: dict[str, list[SlimResult]]) -> Condition:
    """Returns a condition on one operation that takes the first failure."""
    seed, counts = left[0], Counter(op for each in left for op in each.ops)
    by_rate = sorted(seed.ops, key=lambda op: len(passes_of[op]) / counts[op])
    ops = by_rate[:MOST_SUSPECTS]
    alike = [each for each in left if not set(ops).isdisjoint(each.ops)]
    results = dict.fromkeys([*alike, *(each for op in ops for each in passes_of[op])])
    evidence = [each for each in results if seed.is_graph or not each.is_graph]
    suspects = [use for use in seed.uses if use.op in ops] or seed.uses
    return learn_of_case(observations_of(evidence), suspects[-MOST_SUSPECTS:])[1].condition


def _widened(
    condition: Condition, left: Sequence[SlimResult], passes_of: dict[str, list[SlimResult]]
) -> Condition:
    """Adds the operations that mostly fail under the same terms, where that can't be chance."""
    anywhere, alone = replace(condition, ops=()), defaultdict(list)
    for failure in left:
        if not failure.is_graph and failure.ops:
            alone[failure.ops[0]].append(failure)
    ops = set(condition.ops)
    for op in (each for each in alone if each not in ops and may_share(each, condition)):
        failures = [anywhere.holds(each.uses) for each in alone[op][:MOST_GUESSES]]
        lone = (each for each in passes_of[op][:MOST_GUESSES] if not each.is_graph)
        passes = [anywhere.holds(each.uses) for each in lone] if any(failures) else []
        is_exact = all(failures) and len(failures) > 1 and not all(passes)
        if sum(failures) > sum(passes) and (is_exact or are_related(op, condition.ops[0])):
            ops.add(op)
    return replace(condition, ops=tuple(sorted(ops)))
