"""Defines a Group of failures, and finds the simplest condition that all of them meet.

Simplest means shortest, in bits: the cost of the terms, plus the cost of saying which of the cases
that meet them failed. The second part is zero for a condition that only failures meet.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from math import log2
from operator import and_
from typing import NamedTuple, Self, TypeAlias

from conformance.diagnosis.observations import Observation
from conformance.diagnosis.patterns import shared_pattern
from conformance.diagnosis.quantities import PLAIN
from conformance.diagnosis.table import Rows, Table
from conformance.diagnosis.terms import Term, one_of_term
from conformance.judge import Verdict
from conformance.judge.patterns import ValuePattern

Condition: TypeAlias = frozenset[Term]

MAX_TERMS = 4
BEAM = 4
INDEPENDENCE = 0.7
"""Cases come from matrices and resemble each other, so n failures count as n to this power."""
MAX_ALTERNATIVES = 4
FREE_PASSES = 0.08
"""This many passes for each failure cost nothing, because no fault shows in every case."""
DOUBLING_COST = 50
"""Terms of this cost must halve the remaining bits, so that a large run justifies no small gain."""
SYMPTOM_WEIGHT = 0.5
WITHOUT_OUTPUTS = (Verdict.CRASH, Verdict.TIMEOUT, Verdict.ERROR)


def bits(failed: int, passed: float) -> float:
    """Returns the cost of saying which of these cases failed and which passed."""
    passed -= FREE_PASSES * failed
    if not failed or passed <= 0:
        return 0
    total = failed + passed
    exact = failed * log2(total / failed) + passed * log2(total / passed)
    return float(exact * failed ** (INDEPENDENCE - 1))


def is_slight(observation: Observation) -> bool:
    """Whether a failure's values are only slightly wrong."""
    result = observation.result
    patterns = [difference.pattern for difference in result.differences]
    return result.verdict is Verdict.IMPRECISE or ValuePattern.SLIGHT in patterns


class Part(NamedTuple):
    """A Part is a group's failures in one table, and the passes that they must be told from."""

    table: Table
    failures: Rows
    passes: Rows


class _ScoredCondition(NamedTuple):
    bits: float
    terms: tuple[Term, ...]
    passes: tuple[Rows, ...]


class Group:
    """A Group is a set of failures that may have one cause, with a Part for each operation."""

    def __init__(self, parts: Iterable[Part]) -> None:
        merged: dict[Table, Part] = {}
        for table, failures, passes in parts:
            _, earlier, others = merged.get(table, (table, 0, 0))
            merged[table] = Part(table, failures | earlier, passes | others)
        self.parts = list(merged.values())
        self.counts = [part.failures.bit_count() for part in self.parts]
        self.explained_graphs: list[Observation] = []
        """These failing graphs are filed under the group, but have no say in its condition."""

    @classmethod
    def joining(cls, groups: Sequence[Self]) -> Self:
        joined = cls(part for group in groups for part in group.parts)
        joined.explained_graphs = [each for group in groups for each in group.explained_graphs]
        return joined

    @cached_property
    def members(self) -> list[Observation]:
        return list({o: None for part in self.parts for o in part.table.members(part.failures)})

    @cached_property
    def families(self) -> set[str]:
        return {part.table.family for part in self.parts}

    @cached_property
    def related_families(self) -> set[str]:
        return {family for part in self.parts for family in part.table.related_families}

    @cached_property
    def pattern(self) -> str:
        """What the errors look like. For a crash, a timeout or an error, it is the verdict."""
        verdict = self.members[0].result.verdict
        return verdict if verdict in WITHOUT_OUTPUTS else shared_pattern(self.members)

    @cached_property
    def symptoms(self) -> Counter[bool]:
        """The numbers of slight (True) and gross (False) failures."""
        return Counter(map(is_slight, self.members))

    @cached_property
    def shared(self) -> dict[Term, tuple[Rows, ...]]:
        """The terms that hold of every failure, with their rows in each part."""
        found = dict(self._alternatives())
        for term in self.parts[0].table.terms:
            each = []
            for table, failures, _ in self.parts:
                if (rows := table.terms.get(term, 0)) & failures != failures:
                    break
                each.append(rows)
            else:
                found[term] = tuple(each)
        return found

    @property
    def condition(self) -> Condition:
        return frozenset(self._best.terms)

    @property
    def bits(self) -> float:
        return self._best.bits

    @property
    def precision(self) -> float:
        """The share of the cases under the condition that fail, discounted where they are few."""
        rows = self.meeting(self.condition)
        passed = sum((part.passes & each).bit_count() for part, each in rows)
        return sum(self.counts) / (sum(self.counts) + passed + 1)

    @property
    def mostly_fails(self) -> bool:
        """Whether the operations fail more often than they pass, regardless of any condition."""
        return sum(self.counts) > sum(part.passes.bit_count() for part in self.parts)

    def meeting(self, condition: Condition) -> Iterator[tuple[Part, Rows]]:
        """Yields each part with its rows that meet a condition, which is made of `shared` terms."""
        for position, part in enumerate(self.parts):
            each_term = (self.shared[term][position] for term in condition)
            yield part, reduce(and_, each_term, part.table.everything)

    def bits_under(self, condition: Condition) -> float:
        """Returns the group's bits under a condition, without the cost of the condition's terms."""
        passes = (rows & part.passes for part, rows in self.meeting(condition))
        return self._bits_against(passes, sum(term.cost for term in condition))

    def _bits_against(self, passes: Iterable[Rows], spent: float = 0) -> float:
        return sum(map(bits, self.counts, map(int.bit_count, passes))) * (1 + spent / DOUBLING_COST)

    @cached_property
    def _best(self) -> _ScoredCondition:
        """The condition with the fewest bits that a beam search finds."""
        passes = tuple(part.passes for part in self.parts)
        cheapest: dict[tuple[Rows, ...], Term] = {}
        for term, rows in sorted(self.shared.items()):
            cheapest.setdefault(tuple(map(and_, rows, passes)), term)
        cheapest.pop(passes, None)
        best = _ScoredCondition(self._bits_against(passes), (), passes)
        beam = [best]
        for _ in range(MAX_TERMS):
            found: dict[tuple[Rows, ...], _ScoredCondition] = {}
            for start in beam:
                spent = sum(term.cost for term in start.terms)
                for rows, term in cheapest.items():
                    if spent + term.cost >= best.bits:
                        break
                    left = tuple(map(and_, rows, start.passes))
                    total = spent + term.cost + self._bits_against(left, spent + term.cost)
                    if left != start.passes and (left not in found or total < found[left].bits):
                        found[left] = _ScoredCondition(total, (*start.terms, term), left)
            beam = sorted(found.values())[:BEAM]
            best = min([best, *beam])
        return best

    def _alternatives(self) -> Iterator[tuple[Term, tuple[Rows, ...]]]:
        """Yields terms that list a few values, such as "activation = relu1 or relu6"."""
        tables = [part.table for part in self.parts if part.table.terms]
        for quantity in tables[0].choices if tables else ():
            each = [part.table.choices.get(quantity, {}) for part in self.parts]
            values = self._covering_values(each)
            if len(values) > 1 and quantity.cost <= PLAIN:
                rows = tuple(reduce(int.__or__, (e.get(v, 0) for v in values)) for e in each)
                yield one_of_term(quantity, values), rows

    def _covering_values(self, choices: list[dict[str, Rows]]) -> list[str]:
        """Returns the fewest values of which every failure has one, or none if it takes many."""
        left = [part.failures for part in self.parts]
        values: list[str] = []
        while any(left):
            counts = Counter[str]()
            for options, rows in zip(choices, left, strict=True):
                counts.update({v: (each & rows).bit_count() for v, each in options.items()})
            if not counts.total() or len(values) == MAX_ALTERNATIVES:
                return []
            values.append(value := counts.most_common(1)[0][0])
            left = [rows & ~e.get(value, 0) for e, rows in zip(choices, left, strict=True)]
        return values


def symptom_bits(symptoms: Mapping[bool, int]) -> float:
    """Returns the cost of mixing slight and gross errors, which one fault seldom does."""
    fewer, more = sorted((symptoms.get(True, 0), symptoms.get(False, 0)))
    return SYMPTOM_WEIGHT * bits(more, fewer)
