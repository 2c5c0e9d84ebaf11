"""Sorts failures of one kind into groups that may each have one cause.

analysis.py defines the terms. Lone operations come first, because each shows which operation is at
fault. Their failures are split where an operation seems to have several faults, and merged where
several operations seem to share one. A failing graph that meets the condition of such a group is
filed under it. The other graphs are explained greedily, by the uses that account for the most of
them.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from math import inf, log2

from conformance.diagnosis import regroup
from conformance.diagnosis.groups import INDEPENDENCE, Condition, Group, Part
from conformance.diagnosis.observations import Observation
from conformance.diagnosis.quantities import PLAIN
from conformance.diagnosis.table import ANY_OPERATION, Rows, Table, table_of_models, tables_of

BACKGROUND_RATE = 2**-12
"""Graphs are assumed to fail at this rate for no reason."""
MIN_GRAPHS = 3
"""This many graphs must fail alike to be a separate fault, if an operation in them fails alone."""
MOSTLY_FAILS = 0.75
MAX_ABSORB_BITS = 3
ANY_OPERATION_BITS = 6
"""An explanation that names no operation costs this much more."""


class FailureClusterer:
    """Groups failures among comparable observations: those of one target, in like modes."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations
        self._tables = tables_of(observations)

    def groups(self, failures: Sequence[Observation]) -> list[Group]:
        """Returns groups that hold each of these failures exactly once."""
        alone = {each for each in failures if not each.is_graph}
        parts = self._parts(alone, list(self._tables.values()))
        parts = [part._replace(passes=part.passes & part.table.lone_rows) for part in parts]
        groups = _of_lone_operations(parts)
        graphs = {each for each in failures if each.is_graph}
        for group in sorted(groups, key=lambda group: -group.precision):
            rows = group.meeting(group.condition)
            meeting = {o: None for part, each in rows for o in part.table.members(each)}
            group.explained_graphs += [each for each in meeting if each in graphs]
            graphs -= meeting.keys()
        of_graphs = regroup.merged(list(self._explain_graphs(graphs)))
        of_graphs = [each for each in of_graphs if not _absorb(each, groups)]
        own = [left for each in of_graphs if (left := _with_own_cause(each, groups))]
        # One fault may reach some of its operations in graphs alone.
        unplaced = [group for group in own if group.parts[0].table.op == ANY_OPERATION]
        placed = [group for group in own if group not in unplaced]
        groups = regroup.merged(groups + placed) if groups and placed else groups + placed
        return groups + unplaced

    def across_operations(self, failures: Sequence[Observation]) -> list[Group]:
        """Groups as `groups` does, but blames no operation if many fail, as in a broken mode."""
        failing = {self._tables[o.op].family for o in failures if not o.is_graph}
        if len(failing) < regroup.MANY_FAMILIES:
            return self.groups(failures)
        return regroup.split(self._parts(set(failures), [table_of_models(self._observations)])[0])

    @cached_property
    def _graphs(self) -> Table:
        return table_of_models(each for each in self._observations if each.is_graph)

    def _parts(self, failures: set[Observation], tables: Sequence[Table]) -> list[Part]:
        ops = {op for each in failures for op, _ in each.uses} | {ANY_OPERATION}
        rows = {t: t.rows_of(failures) for t in tables if t.op in ops}
        return [Part(table, each, table.passes) for table, each in rows.items() if each]

    def _explain_graphs(self, failures: set[Observation]) -> Iterator[Group]:
        """Yields the group that explains the most remaining graphs, until none is left."""
        parts = self._parts(failures, [*self._tables.values(), self._graphs] if failures else [])
        narrowed = (p._replace(failures=regroup.most_separable(p, BACKGROUND_RATE)) for p in parts)
        hypotheses = [[part] for part in narrowed]
        hypotheses += _failing_under_one_condition(parts) + [[part] for part in parts]
        hypotheses += [[use] for part in parts for use in _common_uses(part)]
        # A gain mostly falls as graphs are explained, so only the best one is computed again.
        queue = [(-inf, position) for position in range(len(hypotheses))]
        while failures:
            _, position = heapq.heappop(queue)
            if group := _still_unexplained(hypotheses[position], failures):
                gain = _gain(group)
                if not queue or -gain <= queue[0][0]:
                    yield group
                    failures = failures.difference(group.members)
                heapq.heappush(queue, (-gain, position))


def _of_lone_operations(parts: Sequence[Part]) -> list[Group]:
    """Splits and merges twice, as a fault that is clear in one operation helps to split another."""
    pieces = [regroup.split(part) for part in parts]
    groups = regroup.merged([group for each in pieces for group in each])
    by_size = sorted(groups, key=lambda group: -sum(group.counts))
    clear = [g for g in by_size if g.condition and g.precision >= regroup.CLEAR_PRECISION]
    again = [regroup.split_off(*pair, clear) for pair in zip(parts, pieces, strict=True)]
    if again == pieces:
        return groups
    return regroup.merged([group for each in again for group in each])


def _failing_under_one_condition(parts: Sequence[Part]) -> list[list[Part]]:
    """Returns, for each plain condition, the operations that mostly fail where it holds."""
    by_condition = defaultdict(list)
    for part in (each for each in parts if each.table.op != ANY_OPERATION):
        for condition, rows in _plain_conditions(part.table):
            failed, passed = rows & part.failures, rows & part.passes
            if failed.bit_count() > MOSTLY_FAILS * (failed | passed).bit_count():
                by_condition[condition].append(part._replace(failures=failed))
    return list(by_condition.values())


def _common_uses(part: Part) -> Iterator[Part]:
    """Where graphs use an operation several times, yields the kinds of use that they all have."""
    table, failures, _ = part
    count = len(set(table.members(failures)))
    if count < failures.bit_count():
        for rows in dict.fromkeys(rows & failures for _, rows in _plain_conditions(table)):
            if count <= rows.bit_count() and len(set(table.members(rows))) == count:
                yield part._replace(failures=rows)


def _plain_conditions(table: Table) -> Iterator[tuple[Condition, Rows]]:
    """Yields each cheap term, and each pair of cheap terms that only graphs meet."""
    plain = {term: rows for term, rows in table.terms.items() if term.cost <= PLAIN}
    for term, rows in plain.items():
        yield frozenset([term]), rows
    wiring = [term for term, rows in plain.items() if not rows & table.lone_rows]
    for a, b in combinations(wiring, 2):
        yield frozenset([a, b]), plain[a] & plain[b]


def _still_unexplained(parts: Sequence[Part], failures: set[Observation]) -> Group | None:
    """Returns a group of those `failures` that the parts hold, with one row for each graph."""
    left, kept = failures.copy(), []
    for table, rows, passes in sorted(parts, key=lambda part: -part.failures.bit_count()):
        row_of = dict(zip(table.members(rows), table.positions(rows), strict=True))
        own = {graph: row for graph, row in row_of.items() if graph in left}
        left.difference_update(own)
        if own:
            kept.append(Part(table, sum(1 << row for row in own.values()), passes))
    return Group(kept) if kept else None


def _gain(group: Group) -> float:
    """Returns the bits that are saved by explaining these graphs as one group."""
    is_unplaced = group.parts[0].table.op == ANY_OPERATION
    explained = -log2(BACKGROUND_RATE) * sum(group.counts) ** INDEPENDENCE
    return float(explained - group.bits - len(group.parts) - is_unplaced * ANY_OPERATION_BITS)


def _absorb(graphs: Group, alone: list[Group]) -> bool:
    """Adds the graphs to a group of lone operations if one condition fits both, and says if so."""
    for position, group in enumerate(alone):
        uses = _uses(graphs.members, group)
        if len(uses.members) == len(graphs.members):
            joined = Group.joining([group, uses])
            if joined.bits <= group.bits + MAX_ABSORB_BITS:
                alone[position] = joined
                return True
    return False


def _uses(graphs: Sequence[Observation], group: Group) -> Group:
    """Returns one use of the group's operations in each graph that has any."""
    failures = set(graphs)
    parts = [Part(t, t.rows_of(failures), p) for t, _, p in group.parts]
    return _still_unexplained(parts, failures) or Group([])


def _with_own_cause(graphs: Group, alone: Sequence[Group]) -> Group | None:
    """Files graphs under an operation in them that fails alone, and returns those that remain."""
    by_size = sorted(alone, key=lambda group: len(group.members))
    failing = {part.table.op: group for group in by_size for part in group.parts}
    is_clear = len(graphs.members) >= MIN_GRAPHS and graphs.precision >= MOSTLY_FAILS
    if is_clear and not any(part.table.op in failing for part in graphs.parts):
        return graphs
    rest = []
    for table, failures, passes in graphs.parts:
        for row in table.positions(failures):
            ops = [table.op, *(op for op, _ in table.observations[row].uses)]
            if owner := next((failing[op] for op in ops if op in failing), None):
                owner.explained_graphs.append(table.observations[row])
            else:
                rest.append(Part(table, 1 << row, passes))
    return Group(rest) if rest else None
