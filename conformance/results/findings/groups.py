"""Failures that may have one cause, and the simplest condition that all of them meet.

Simplest means shortest, in bits: those of the terms, and those that it then takes to say which of
the cases that meet them failed. A condition that only failures meet leaves nothing to say.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from math import log2
from operator import and_
from typing import NamedTuple, Self, TypeAlias

from conformance.judge import Verdict
from conformance.judge.patterns import Values
from conformance.results.findings.patterns import shared_pattern
from conformance.results.findings.quantities import PLAIN
from conformance.results.findings.table import Rows, Table
from conformance.results.findings.terms import Term, one_of_term
from conformance.results.findings.trials import Trial

Condition: TypeAlias = frozenset[Term]

MOST_TERMS = 4
BEAM = 4
INDEPENDENCE = 0.7
"""Cases come from matrices and resemble each other, so n failures count as n to this power."""
MOST_ALTERNATIVES = 4
SPARED = 0.08
"""Passes for each failure that need no explaining: no fault shows in every case."""
DOUBLING = 50
"""Terms of this cost must halve what is left to say, so that many cases justify no small gain."""
SYMPTOM_WEIGHT = 0.5
BREAKDOWNS = (Verdict.CRASH, Verdict.TIMEOUT, Verdict.ERROR)


def bits(failed: int, passed: float) -> float:
    """What it takes to tell these failures from these passes."""
    passed -= SPARED * failed
    if not failed or passed <= 0:
        return 0
    total = failed + passed
    exact = failed * log2(total / failed) + passed * log2(total / passed)
    return float(exact * failed ** (INDEPENDENCE - 1))


def is_slight(trial: Trial) -> bool:
    result = trial.result
    patterns = [difference.pattern for difference in result.differences]
    return result.verdict is Verdict.IMPRECISE or Values.SLIGHT in patterns


class Part(NamedTuple):
    """A group's failures in one table, and the passes that they must be told from."""

    table: Table
    failures: Rows
    passes: Rows


class _Candidate(NamedTuple):
    bits: float
    terms: tuple[Term, ...]
    passes: tuple[Rows, ...]


class Group:
    def __init__(self, parts: Iterable[Part]) -> None:
        merged: dict[Table, Part] = {}
        for table, failures, passes in parts:
            _, earlier, others = merged.get(table, (table, 0, 0))
            merged[table] = Part(table, failures | earlier, passes | others)
        self.parts = list(merged.values())
        self.counts = [part.failures.bit_count() for part in self.parts]
        self.followers: list[Trial] = []
        """Failures that go with these, but have no say in the condition."""

    @classmethod
    def joining(cls, groups: Sequence[Self]) -> Self:
        joined = cls(part for group in groups for part in group.parts)
        joined.followers = [trial for group in groups for trial in group.followers]
        return joined

    @cached_property
    def members(self) -> list[Trial]:
        return list({t: None for part in self.parts for t in part.table.members(part.failures)})

    @cached_property
    def families(self) -> set[str]:
        return {part.table.family for part in self.parts}

    @cached_property
    def kin(self) -> set[str]:
        return {family for part in self.parts for family in part.table.kin}

    @cached_property
    def pattern(self) -> str:
        """Two hangs are as alike as two wrong borders."""
        verdict = self.members[0].result.verdict
        return verdict if verdict in BREAKDOWNS else shared_pattern(self.members)

    @cached_property
    def symptoms(self) -> Counter[bool]:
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
        """The share of failures under the condition, and less where they are few."""
        rows = zip(self.parts, self.meeting(self.condition), strict=True)
        passed = sum((part.passes & each).bit_count() for part, each in rows)
        return sum(self.counts) / (sum(self.counts) + passed + 1)

    @property
    def mostly_fails(self) -> bool:
        """Under no condition."""
        return sum(self.counts) > sum(part.passes.bit_count() for part in self.parts)

    def meeting(self, condition: Condition) -> list[Rows]:
        """The rows of each part. The condition is one of `shared` terms."""
        return [
            reduce(and_, (self.shared[term][position] for term in condition), part.table.everything)
            for position, part in enumerate(self.parts)
        ]

    def bits_under(self, condition: Condition) -> float:
        """Those of the condition itself aside."""
        rows = zip(self.meeting(condition), self.parts, strict=True)
        spent = sum(term.cost for term in condition)
        return self._bits_beside((each & part.passes for each, part in rows), spent)

    def _bits_beside(self, passes: Iterable[Rows], spent: float = 0) -> float:
        return sum(map(bits, self.counts, map(int.bit_count, passes))) * (1 + spent / DOUBLING)

    @cached_property
    def _best(self) -> _Candidate:
        passes = tuple(part.passes for part in self.parts)
        cheapest: dict[tuple[Rows, ...], Term] = {}
        for term, rows in sorted(self.shared.items()):
            cheapest.setdefault(tuple(map(and_, rows, passes)), term)
        cheapest.pop(passes, None)
        best = _Candidate(self._bits_beside(passes), (), passes)
        beam = [best]
        for _ in range(MOST_TERMS):
            found: dict[tuple[Rows, ...], _Candidate] = {}
            for start in beam:
                spent = sum(term.cost for term in start.terms)
                for rows, term in cheapest.items():
                    if spent + term.cost >= best.bits:
                        break
                    left = tuple(map(and_, rows, start.passes))
                    total = spent + term.cost + self._bits_beside(left, spent + term.cost)
                    if left != start.passes and (left not in found or total < found[left].bits):
                        found[left] = _Candidate(total, (*start.terms, term), left)
            beam = sorted(found.values())[:BEAM]
            best = min([best, *beam])
        return best

    def _alternatives(self) -> Iterator[tuple[Term, tuple[Rows, ...]]]:
        """Terms that list a few values, such as "activation = relu1 or relu6"."""
        tables = [part.table for part in self.parts if part.table.terms]
        for quantity in tables[0].choices if tables else ():
            each = [part.table.choices.get(quantity, {}) for part in self.parts]
            values = self._covering(each)
            if len(values) > 1 and quantity.cost <= PLAIN:
                rows = tuple(reduce(int.__or__, (e.get(v, 0) for v in values)) for e in each)
                yield one_of_term(quantity, values), rows

    def _covering(self, choices: list[dict[str, Rows]]) -> list[str]:
        """The fewest values of which every failure has one, or none if that takes many."""
        left = [part.failures for part in self.parts]
        values: list[str] = []
        while any(left):
            counts = Counter[str]()
            for options, rows in zip(choices, left, strict=True):
                counts.update({v: (each & rows).bit_count() for v, each in options.items()})
            if not counts.total() or len(values) == MOST_ALTERNATIVES:
                return []
            values.append(value := counts.most_common(1)[0][0])
            left = [rows & ~e.get(value, 0) for e, rows in zip(choices, left, strict=True)]
        return values


def symptom_bits(symptoms: Mapping[bool, int]) -> float:
    """One fault tends to give slight errors or gross ones, not both."""
    fewer, more = sorted((symptoms.get(True, 0), symptoms.get(False, 0)))
    return SYMPTOM_WEIGHT * bits(more, fewer)
