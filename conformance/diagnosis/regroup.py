"""Splits a group that holds several faults, and merges groups that share one.

Either is done only where it saves bits. A *family* is the operations of one module of ops/, such as
the pools, which a driver is likely to implement with shared code.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from math import log2
from operator import and_

from conformance.diagnosis.groups import (
    INDEPENDENCE,
    Condition,
    Group,
    Part,
    bits,
    is_slight,
    symptom_bits,
)
from conformance.diagnosis.table import Rows

SPLIT_BITS = 8
SPLIT_SHARE = 0.75
"""A split must bring the bits below this share, although each new group adds SPLIT_BITS."""
CLEAR_PRECISION = 0.85
"""A condition is taken for the whole cause where this share of the cases that meet it fail."""
MAX_SPLITS = 4
MAX_TERMS = 3
BEAM = 2

SAME_FAMILY_BITS = 8
"""A merge gains this much for each further operation of one family."""
OTHER_FAMILY_BITS = 4.5
"""A merge pays this for each of its first few families: more than a shared type would save."""
MANY_FAMILIES = 4
"""A fault that spans this many families is taken to lie in code that all operations use."""
MANY_FAMILIES_BITS = 6
PATTERN_BITS = 5
ACCIDENT_SHARE = 0.3
"""This share of what a group's own condition explains may be an accident of its cases."""
NEIGHBOURS = 3
FEW_GROUPS = 12


def split(part: Part, depth: int = MAX_SPLITS) -> list[Group]:
    """Returns one group of an operation's failures, or several where they are simpler apart."""
    whole = [Group([part])]
    if not depth or _bits(whole) * SPLIT_SHARE < SPLIT_BITS:
        return whole
    table, failures, passes = part
    slight = table.rows_of(set(filter(is_slight, table.members(failures)))) & failures
    best, least = whole, _bits(whole) * SPLIT_SHARE
    rate = failures.bit_count() / (failures | passes).bit_count()
    for first in {slight, most_separable(part, rate)} - {0, failures}:
        rest = split(Part(table, failures & ~first, passes), depth - 1)
        groups = [Group([Part(table, first, passes)]), *rest]
        if (total := _bits(groups) + SPLIT_BITS * (len(groups) - 1)) < least:
            best, least = groups, total
    return best


def split_off(part: Part, pieces: list[Group], clear: Sequence[Group]) -> list[Group]:
    """Splits a part again, starting with the conditions that other operations show clearly."""
    table, failures, passes = part
    if all(piece.precision >= CLEAR_PRECISION for piece in pieces):
        return pieces
    separated = []
    for other in clear:
        rows = reduce(and_, (table.terms.get(term, 0) for term in other.condition))
        failed, passed = (rows & failures).bit_count(), (rows & passes).bit_count()
        rest = failures & ~rows
        if rest and failed > CLEAR_PRECISION * (failed + passed):
            rate = rest.bit_count() / (rest | passes & ~rows).bit_count()
            if -log2(rate) * failed**INDEPENDENCE > SPLIT_BITS:
                separated.append(Group([Part(table, rows & failures, passes)]))
                failures = rest
    return separated + split(Part(table, failures, passes)) if separated else pieces


def _bits(groups: list[Group]) -> float:
    return sum(group.bits + symptom_bits(group.symptoms) for group in groups)


def most_separable(part: Part, rate: float) -> Rows:
    """Returns the failures that a few terms set apart best from a background of this `rate`."""
    table, failures, passes = part

    def gain(rows: Rows) -> float:
        failed, passed = (rows & failures).bit_count(), (rows & passes).bit_count()
        if not failed or failed <= rate * (failed + passed):
            return 0
        by_chance = -failed * log2(rate) - passed * log2(1 - rate)
        return float(by_chance * failed ** (INDEPENDENCE - 1)) - bits(failed, passed)

    universe = failures | passes
    costs: dict[Rows, float] = {}
    for term, rows in table.terms.items():
        if rows & failures and term.cost < costs.get(rows := rows & universe, 100):
            costs[rows] = term.cost
    best = (gain(universe), 0.0, universe)
    beam = [best]
    for _ in range(MAX_TERMS if passes else 0):
        spent: dict[Rows, float] = {}
        for _, before, start in beam:
            for rows, cost in costs.items() if start & passes else ():
                if (rows := rows & start) & failures and before + cost < spent.get(rows, 100):
                    spent[rows] = before + cost
        beam = sorted((gain(rows) - cost, cost, rows) for rows, cost in spent.items())[-BEAM:]
        best = max([best, *beam])
    return best[2] & failures


def merged(groups: Sequence[Group]) -> list[Group]:
    """Joins groups for as long as one condition describes several in fewer bits."""
    groups = list(groups)
    conditions: dict[Condition, None] = {}
    paired: set[tuple[Group, Group]] = set()
    while len(groups) > 1:
        conditions.update(dict.fromkeys(_conditions(groups, paired)))
        proposals = [_best_union(condition, groups) for condition in conditions]
        free, joined = dict.fromkeys(groups), []
        for saving, members in sorted(proposals, key=lambda proposal: -proposal[0]):
            if saving > 0 and len(members) > 1 and all(each in free for each in members):
                joined.append(Group.joining(members))
                free = {each: None for each in free if each not in members}
        if not joined:
            break
        groups = [*joined, *free]
    return groups


def _conditions(groups: Sequence[Group], paired: set[tuple[Group, Group]]) -> Iterator[Condition]:
    """Yields conditions that groups may share, as a small group's own is often one of many."""
    for group in groups:
        for size in range(len(group.condition) + 1):
            yield from map(frozenset, combinations(sorted(group.condition), size))
    ordered = sorted(groups, key=lambda group: min(group.families))
    for position, group in enumerate(ordered):
        reach = FEW_GROUPS if len(groups) <= FEW_GROUPS else NEIGHBOURS
        for other in ordered[position + 1 :][:reach]:
            if (group, other) not in paired and group.condition != other.condition:
                paired.add((group, other))
                yield Group.joining([group, other]).condition
    yield Group.joining(groups).condition


def _best_union(condition: Condition, groups: Sequence[Group]) -> tuple[float, list[Group]]:
    """Returns the bits saved by the best merge under a condition, and the groups in that merge."""
    savings = {
        group: _saving(group, condition) for group in groups if condition <= group.shared.keys()
    }
    ranked = sorted(savings, key=lambda group: -savings[group])
    families = sorted({family for group in ranked for family in group.related_families})
    options = [
        [group for group in ranked if family in group.related_families] for family in families
    ]
    if not condition and sum(len(group.parts) for group in ranked) <= FEW_GROUPS:
        # That a few unrelated operations each fail now and then is no sign of one cause.
        ranked = [group for group in ranked if group.mostly_fails]
    best: tuple[float, list[Group]] = 0, []
    for first, *others in filter(None, [*options, ranked]):
        union = _Union(first, savings[first] - sum(term.cost for term in condition))
        for group in others:
            if union.take(group, savings[group], condition) and union.saving > best[0]:
                best = union.saving, union.members.copy()
    return best


def _saving(group: Group, condition: Condition) -> float:
    under = group.bits_under(condition)
    return group.bits - under + ACCIDENT_SHARE * max(0, under - group.bits)


class _Union:
    """A _Union is a merge that grows one group at a time, with the bits that it saves so far."""

    def __init__(self, first: Group, saving: float) -> None:
        self.members = [first]
        self.saving = saving
        self._families, self._related_families = set(first.families), set(first.related_families)
        self._symptoms = first.symptoms.copy()
        self._tables = {part.table for part in first.parts}

    def take(self, group: Group, saving: float, condition: Condition) -> bool:
        """Adds a group if it fits. The first families may join at a loss, as more may follow."""
        tables = {part.table for part in group.parts}
        if tables & self._tables and not group.members[0].is_graph:
            return False  # `split` has separated these on purpose.
        together = symptom_bits(self._symptoms + group.symptoms)
        saving -= max(0, together - symptom_bits(self._symptoms) - symptom_bits(group.symptoms))
        pattern = self.members[0].pattern
        if pattern and group.pattern:
            saving += PATTERN_BITS if group.pattern == pattern else -PATTERN_BITS
        prior = _prior(self._families | group.families)
        prior -= _prior(self._families) + _prior(group.families)
        if self._related_families & group.related_families:
            prior = max(prior, 0) + SAME_FAMILY_BITS * (1 if condition else 0.25)
        if saving + max(prior, 0) <= 0:
            return False
        self.members.append(group)
        self.saving += saving + prior
        self._families |= group.families
        self._related_families |= group.related_families
        self._symptoms += group.symptoms
        self._tables |= tables
        return True


def _prior(families: set[str]) -> float:
    """Returns the bits for (positive) or against one fault spanning these families."""
    first, further = min(len(families), MANY_FAMILIES), max(0, len(families) - MANY_FAMILIES)
    return MANY_FAMILIES_BITS * further - OTHER_FAMILY_BITS * (first - 1)
