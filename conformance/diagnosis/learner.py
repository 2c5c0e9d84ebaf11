"""Finds the simplest condition that sets failing cases apart from passing ones.

An *observation* is a case that passed or failed, with a weight. The *seed* is one failing use, and
only terms that are true of it are considered, so the result describes the seed's fault. A *rule* is
a few such terms. Its *bits* are the cost of its terms, plus the cost of saying which of the cases
that meet it failed. The rule with the fewest bits wins.

These invariants hold:

- No failure is ever written off as noise. It either meets the rule, or is put down to another
  fault, whose own rule is then paid for too. So one failure refutes a term.
- A pass inside a rule costs little, since a case may meet a fault's condition and still hide it.
- A threshold is a power of two if that fits, and else the roundest number in the gap between the
  nearest failure and the nearest pass.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.diagnosis.condition import Condition, Term, Test
from conformance.diagnosis.siblings import lacks_operand
from conformance.diagnosis.terms import Column, is_round, roundest_between, terms_true_of
from conformance.diagnosis.uses import Use
from conformance.model import Array

MOST_TERMS = 4
BEAM_WIDTH = 5
MOST_FAULTS = 4
"""The failures of one set of observations are put down to at most this many faults."""
FAULT_BITS = 10
"""This is the cost of supposing one more fault."""
STRAY_BITS = 4
"""This is the cost of a failure that lacks the suspected operation."""
ENTROPY_SHARE, BITS_PER_PASS = 0.5, 0.35
BITS_PER_FAILURE_OUTSIDE = 1.5, 0.6
"""To find a rule for only one of several faults, each of these costs is tried."""
RIVAL_BITS, MOST_RIVALS = 8, 16
"""A rule is a rival if it costs at most so much more than the best."""

_Rule: TypeAlias = tuple[int, ...]
"""A _Rule holds the positions of its terms in a _Search."""


class Observation(NamedTuple):
    """An Observation is a case that failed or passed. A low `weight` means that it shows little."""

    uses: Sequence[Use]
    failed: bool
    weight: float = 1


class Hypothesis(NamedTuple):
    """A Hypothesis is the best condition for the seed, and what else the observations allow."""

    condition: Condition
    bits: float
    rivals: Sequence[Condition] = ()
    """These fit nearly as well, so a case on which one disagrees with the best is worth running."""
    other_faults: Sequence[Condition] = ()
    """These take the failures that don't meet the condition."""


def learn(observations: Sequence[Observation], seed: Use, ops: tuple[str, ...]) -> Hypothesis:
    """Returns the best condition on these operations, where no `ops` means any."""
    table = _Table(observations, Condition(ops))
    return _Search(table, seed, np.ones(len(table.cases), bool)).best(MOST_FAULTS)


def learn_of_case(
    observations: Sequence[Observation], uses: Sequence[Use]
) -> tuple[Use, Hypothesis]:
    """Returns the operation of a failing case that is most likely at fault, with its condition."""

    def bits(guess: tuple[Use, Hypothesis]) -> float:
        use, hypothesis = guess
        without = (o for o in observations if o.failed and all(u.op != use.op for u in o.uses))
        return hypothesis.bits + STRAY_BITS * sum(each.weight for each in without)

    # At a tie the last wins: a reader's terms can name its writer, but not the other way round.
    return min(((use, learn(observations, use, (use.op,))) for use in reversed(uses)), key=bits)


def gap(
    observations: Sequence[Observation], condition: Condition, term: Term
) -> tuple[float | None, float]:
    """Returns the values on each side of a threshold: the nearest pass's, if any, and failure's."""
    sign = 1 if term.test is Test.ABOVE else -1
    rest = condition.without(term)
    values = [
        (sign * value, observation.failed)
        for observation in observations
        for use in observation.uses
        if isinstance(value := use.value(term.quantity), int | float) and rest.holds([use])
    ]
    failing = min(value for value, failed in values if failed and value > sign * term.number)
    passing = [value for value, failed in values if not failed and value < failing]
    return sign * max(passing) if passing else None, sign * failing


class _Table:
    """A _Table has a row for each use of the operations, and a column for each quantity."""

    def __init__(self, observations: Sequence[Observation], scope: Condition) -> None:
        self.ops = scope.ops
        own = ([use for use in each.uses if scope.covers(use.op)] for each in observations)
        self.cases = [
            o._replace(uses=uses) for o, uses in zip(observations, own, strict=True) if uses
        ]
        self.uses = [use for case in self.cases for use in case.uses]
        counts = [len(case.uses) for case in self.cases]
        self._starts = np.cumsum([0, *counts[:-1]])
        self.case_of_row = np.repeat(np.arange(len(counts)), counts)
        self.failed = np.array([case.failed for case in self.cases], bool)
        self.weights = np.array([case.weight for case in self.cases], np.float32)

    @cached_property
    def columns(self) -> list[Column]:
        columns: dict[str, Column] = {}
        for row, use in enumerate(self.uses):
            for name, quantity in use.quantities.items():
                if name not in columns:
                    columns[name] = Column(quantity, [None] * len(self.uses))
                columns[name].values[row] = quantity.value
        return list(columns.values())

    def by_case(self, rows: Array) -> Array:
        """Marks the cases that have any of these rows, along the last axis."""
        if len(self.cases) == len(self.uses):
            return rows
        return np.asarray(np.logical_or.reduceat(rows, self._starts, axis=-1))


class _Search:
    """Searches the rules that are true of one seed, on the cases that are marked `is_open`."""

    def __init__(self, table: _Table, seed: Use, is_open: Array) -> None:
        self._table, self._is_open = table, is_open
        self._fails = table.weights * (table.failed & is_open)
        self._passes = table.weights * (~table.failed & is_open)
        fails, passes = self._fails[table.case_of_row], self._passes[table.case_of_row]
        found = [
            each
            for column in table.columns
            if not lacks_operand(seed.op, column.quantity.name)
            for each in terms_true_of(seed.value(column.quantity.name), column, fails, passes)
        ]
        found.sort(key=lambda each: each[0])
        self._costs = np.array([cost for cost, _, _ in found])
        self._terms = [term for _, term, _ in found]
        self._holds = np.array([rows for *_, rows in found], bool).reshape(-1, len(table.uses))
        # Of the terms that select the same rows, the search needs only the cheapest.
        firsts = {rows.tobytes(): n for n, rows in reversed(list(enumerate(self._holds)))}
        self._distinct = np.array(sorted(firsts.values()), int)

    def best(self, most_faults: int) -> Hypothesis:
        """Returns the best of one rule for all failures, and a narrower one with other faults."""
        bits, rule = self._beam(math.inf)
        others: Sequence[Condition] = ()
        costs = (
            BITS_PER_FAILURE_OUTSIDE if most_faults == MOST_FAULTS else BITS_PER_FAILURE_OUTSIDE[:1]
        )
        narrower = {
            self._beam(each)[1] for each in costs if most_faults > 1 and bits > 2 * FAULT_BITS
        }
        for narrow in sorted(narrower):
            inside = self._cases(narrow)
            own = self._costs[list(narrow)].sum() + self._fit(inside) + FAULT_BITS
            left = np.flatnonzero(self._is_open & ~inside & self._table.failed)
            if left.size and own < bits:
                seed = self._table.cases[left[-1]].uses[-1]
                other = _Search(self._table, seed, self._is_open & ~inside).best(most_faults - 1)
                if own + other.bits < bits:
                    bits, rule, others = (
                        own + other.bits,
                        narrow,
                        (other.condition, *other.other_faults),
                    )
        self._fails = self._fails * self._cases(rule)
        rivals = list(self._rivals(rule)) if most_faults == MOST_FAULTS else []
        return Hypothesis(self._condition(rule), float(bits), rivals, others)

    def _rows(self, rule: _Rule) -> Array:
        return np.asarray(self._holds[list(rule)].all(axis=0))

    def _cases(self, rule: _Rule) -> Array:
        return self._table.by_case(self._rows(rule))

    def _fit(self, inside: Array) -> Array:
        """Returns the bits that tell the failures from the passes among the marked cases."""
        fails, passes = inside @ self._fails, inside @ self._passes
        return np.asarray(
            ENTROPY_SHARE * _entropy(fails, passes) + BITS_PER_PASS * np.minimum(fails, passes)
        )

    def _bits(self, inside: Array, outside_bits: float) -> Array:
        """Scores sets of cases, given what a failure outside them costs."""
        outside = ~inside @ self._fails
        return np.asarray(self._fit(inside) + np.where(outside > 0, outside_bits, 0) * outside)

    def _extended(self, rule: _Rule, terms: Array, outside_bits: float) -> Array:
        """Returns the bits of a rule with each of these terms added."""
        inside = self._table.by_case(self._holds[terms] & self._rows(rule))
        costs = self._costs[list(rule)].sum() + self._costs[terms]
        return np.asarray(costs + self._bits(inside, outside_bits))

    def _beam(self, outside_bits: float) -> tuple[float, _Rule]:
        best: tuple[float, _Rule] = float(self._bits(self._cases(()), outside_bits)), ()
        beam, terms = [best], self._distinct
        if outside_bits == math.inf:
            terms = terms[np.isfinite(self._extended((), terms, math.inf))]
        for _ in range(MOST_TERMS):
            longer: dict[bytes, tuple[float, _Rule]] = {}
            for _, rule in beam:
                bits = self._extended(rule, terms, outside_bits)
                for position in np.argsort(bits, kind="stable")[: 2 * BEAM_WIDTH]:
                    new = float(bits[position]), tuple(sorted({*rule, int(terms[position])}))
                    key = self._rows(new[1]).tobytes()
                    longer[key] = min(new, longer.get(key, new))
            beam = sorted(longer.values())[:BEAM_WIDTH]
            best = min([best, *beam])
            beam = [each for each in beam if self._costs[list(each[1])].sum() < best[0]]
        return best

    def _rivals(self, rule: _Rule) -> Iterator[Condition]:
        """Yields the best rules that have another term in place of one, or one term more."""
        limit = self._costs[list(rule)].sum() + self._fit(self._cases(rule)) + RIVAL_BITS
        own = self._fit(self._cases(rule))
        gains = own - self._fit(self._table.by_case(self._holds & self._rows(rule)))
        bits = self._extended(rule, np.arange(len(self._terms)), math.inf)
        found = [(bits[n], (*rule, int(n))) for n in np.flatnonzero((bits < limit) & (gains > 1))]
        found = sorted(found)[: MOST_RIVALS // 2]
        for dropped in rule:
            rest = tuple(each for each in rule if each != dropped)
            bits = self._extended(rest, np.arange(len(self._terms)), math.inf)
            found += [(bits[n], (*rest, int(n))) for n in np.flatnonzero(bits < limit)]
        rivals = [other for _, other in sorted(found) if set(other) != set(rule)]
        return map(self._condition, rivals[:MOST_RIVALS])

    def _condition(self, rule: _Rule) -> Condition:
        """Returns a rule as a condition, with each threshold moved to a round number."""
        # The term that sets the most passes apart says the most, so it goes first.
        order = sorted(rule, key=lambda each: (self._cases((each,)) @ self._passes, each))
        condition = Condition(self._table.ops, tuple(self._terms[each] for each in order))
        cases = [
            case for case, is_open in zip(self._table.cases, self._is_open, strict=True) if is_open
        ]
        for position, term in enumerate(condition.terms):
            is_tight = term.is_threshold and not is_round(term.number)
            if is_tight and any(c.failed and condition.holds(c.uses) for c in cases):
                passing, failing = gap(cases, condition, term)
                terms = list(condition.terms)
                terms[position] = replace(
                    term, number=roundest_between(passing, failing, term.test)
                )
                condition = replace(condition, terms=tuple(terms))
        return condition


def _entropy(fails: Array, passes: Array) -> Array:
    """Returns the bits that say which of so many cases failed."""
    total = fails + passes
    return np.asarray(sum(n * np.log2((total + 1e-9) / (n + 1e-9)) for n in (fails, passes)))
