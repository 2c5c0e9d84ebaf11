"""Tells different faults in one operation apart."""

from collections.abc import Sequence
from functools import reduce
from math import log2
from operator import and_

from conformance.results.findings.groups import (
    INDEPENDENCE,
    Group,
    Part,
    bits,
    is_slight,
    symptom_bits,
)
from conformance.results.findings.table import Rows

SPLIT_BITS = 8
SPLIT_SHARE = 0.75
"""Apart, the failures must be this much simpler to describe, beyond those bits."""
CLEAR = 0.85
"""Of the cases that meet a condition, the share that fail where it is the whole truth."""
MOST_SPLITS = 4
MOST_TERMS = 3
BEAM = 2


def split(part: Part, depth: int = MOST_SPLITS) -> list[Group]:
    whole = [Group([part])]
    if not depth or _bits(whole) * SPLIT_SHARE < SPLIT_BITS:
        return whole
    table, failures, passes = part
    slight = sum(1 << row for row in table.positions(failures) if is_slight(table.trials[row]))
    best, least = whole, _bits(whole) * SPLIT_SHARE
    rate = failures.bit_count() / (failures | passes).bit_count()
    for first in {slight, core(part, rate)} - {0, failures}:
        rest = split(Part(table, failures & ~first, passes), depth - 1)
        groups = [Group([Part(table, first, passes)]), *rest]
        if (total := _bits(groups) + SPLIT_BITS * (len(groups) - 1)) < least:
            best, least = groups, total
    return best


def peeled(part: Part, pieces: list[Group], clear: Sequence[Group]) -> list[Group]:
    """Splits a part anew, first by the conditions that other operations show clearly."""
    table, failures, passes = part
    if all(piece.precision >= CLEAR for piece in pieces):
        return pieces
    layers = []
    for other in clear:
        rows = reduce(and_, (table.terms.get(term, 0) for term in other.condition))
        failed, passed = (rows & failures).bit_count(), (rows & passes).bit_count()
        rest = failures & ~rows
        if rest and failed > CLEAR * (failed + passed):
            rate = rest.bit_count() / (rest | passes & ~rows).bit_count()
            if -log2(rate) * failed**INDEPENDENCE > SPLIT_BITS:
                layers.append(Group([Part(table, rows & failures, passes)]))
                failures = rest
    return layers + split(Part(table, failures, passes)) if layers else pieces


def _bits(groups: list[Group]) -> float:
    return sum(group.bits + symptom_bits(group.symptoms) for group in groups)


def core(part: Part, rate: float) -> Rows:
    """The failures that a few terms set apart best, where otherwise they'd come at this rate."""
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
    for _ in range(MOST_TERMS if passes else 0):
        spent: dict[Rows, float] = {}
        for _, before, start in beam:
            for rows, cost in costs.items() if start & passes else ():
                if (rows := rows & start) & failures and before + cost < spent.get(rows, 100):
                    spent[rows] = before + cost
        beam = sorted((gain(rows) - cost, cost, rows) for rows, cost in spent.items())[-BEAM:]
        best = max([best, *beam])
    return best[2] & failures
