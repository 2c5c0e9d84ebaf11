"""Sorts one kind of failure into groups: the lone operations first, and then the graphs."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from math import inf, log2

from conformance.results.findings.groups import INDEPENDENCE, Condition, Group, Part
from conformance.results.findings.merging import BROAD, merged
from conformance.results.findings.quantities import PLAIN
from conformance.results.findings.splitting import CLEAR, core, peeled, split
from conformance.results.findings.table import ANY, Rows, Table, table_of_models, tables_of
from conformance.results.findings.trials import Trial

UNEXPLAINED = 2**-12
"""The rate at which graphs are taken to fail for no reason."""
FEWEST_OWN = 3
"""Graphs that must fail alike, where an operation in them fails alone, to count as a fault."""
SHARP = 0.75
ABSORBING_BITS = 3
VAGUE_BITS = 6
"""Against blaming no operation."""


class Inquiry:
    """Trials that can be compared: those of one target, and one mode or each case's first."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self._trials = trials
        self._tables = tables_of(trials)

    def groups(self, failures: Sequence[Trial]) -> list[Group]:
        alone = {trial for trial in failures if not trial.is_graph}
        parts = self._parts(alone, list(self._tables.values()))
        parts = [part._replace(passes=part.passes & part.table.singles) for part in parts]
        groups = _of_lone_operations(parts)
        graphs = {trial for trial in failures if trial.is_graph}
        for group in sorted(groups, key=lambda group: -group.precision):
            rows = zip(group.parts, group.meeting(group.condition), strict=True)
            meeting = {t: None for part, each in rows for t in part.table.members(each)}
            group.followers += [trial for trial in meeting if trial in graphs]
            graphs -= meeting.keys()
        of_graphs = merged(list(self._covering(graphs)))
        of_graphs = [each for each in of_graphs if not _absorb(each, groups)]
        own = [left for each in of_graphs if (left := _without_followers(each, groups))]
        # One fault may reach some of its operations in graphs alone.
        vague = [group for group in own if group.parts[0].table.op == ANY]
        placed = [group for group in own if group not in vague]
        return (merged(groups + placed) if groups and placed else groups + placed) + vague

    def across_operations(self, failures: Sequence[Trial]) -> list[Group]:
        """Where few cases of each operation ran, many failing operations mean none of them."""
        culprits = {self._tables[t.steps[0][0]].family for t in failures if not t.is_graph}
        if len(culprits) < BROAD:
            return self.groups(failures)
        return split(self._parts(set(failures), [table_of_models(self._trials)])[0])

    @cached_property
    def _graphs(self) -> Table:
        return table_of_models(trial for trial in self._trials if trial.is_graph)

    def _parts(self, failures: set[Trial], tables: Sequence[Table]) -> list[Part]:
        ops = {op for trial in failures for op, _ in trial.steps} | {ANY}
        rows = {t: t.where(map(failures.__contains__, t.trials)) for t in tables if t.op in ops}
        return [Part(table, each, table.passes) for table, each in rows.items() if each]

    def _covering(self, failures: set[Trial]) -> Iterator[Group]:
        """Blames the steps that explain the most graphs, again and again."""
        parts = self._parts(failures, [*self._tables.values(), self._graphs] if failures else [])
        suspects = [[part._replace(failures=core(part, UNEXPLAINED))] for part in parts]
        suspects += _sharp_in_several(parts) + [[part] for part in parts]
        suspects += [[use] for part in parts for use in _telling_uses(part)]
        # A suspect's gain mostly falls as graphs are explained, so old ones need no renewing.
        queue = [(-inf, position) for position in range(len(suspects))]
        while failures:
            _, position = heapq.heappop(queue)
            if group := _still_unexplained(suspects[position], failures):
                gain = _gain(group)
                if not queue or -gain <= queue[0][0]:
                    yield group
                    failures = failures.difference(group.members)
                heapq.heappush(queue, (-gain, position))


def _of_lone_operations(parts: Sequence[Part]) -> list[Group]:
    """Two faults blur each other in one operation, but another may show one of them clearly."""
    pieces = [split(part) for part in parts]
    groups = merged([group for each in pieces for group in each])
    by_size = sorted(groups, key=lambda group: -sum(group.counts))
    clear = [group for group in by_size if group.condition and group.precision >= CLEAR]
    again = [peeled(*pair, clear) for pair in zip(parts, pieces, strict=True)]
    return groups if again == pieces else merged([group for each in again for group in each])


def _sharp_in_several(parts: Sequence[Part]) -> list[list[Part]]:
    """For each plain condition, the operations that nearly always fail where it holds."""
    by_condition = defaultdict(list)
    for part in parts:
        for condition, rows in _plain_conditions(part.table) if part.table.op != ANY else ():
            failed, passed = rows & part.failures, rows & part.passes
            if failed.bit_count() > SHARP * (failed | passed).bit_count():
                by_condition[condition].append(part._replace(failures=failed))
    return list(by_condition.values())


def _telling_uses(part: Part) -> Iterator[Part]:
    """Where graphs use an operation several times, the plain sorts of use that all of them have."""
    table, failures, _ = part
    count = len(set(table.members(failures)))
    if count < failures.bit_count():
        for rows in dict.fromkeys(rows & failures for _, rows in _plain_conditions(table)):
            if count <= rows.bit_count() and len(set(table.members(rows))) == count:
                yield part._replace(failures=rows)


def _plain_conditions(table: Table) -> Iterator[tuple[Condition, Rows]]:
    """One term, or two that only graphs meet."""
    plain = {term: rows for term, rows in table.terms.items() if term.cost <= PLAIN}
    for term, rows in plain.items():
        yield frozenset([term]), rows
    wiring = [term for term, rows in plain.items() if not rows & table.singles]
    for a, b in combinations(wiring, 2):
        yield frozenset([a, b]), plain[a] & plain[b]


def _still_unexplained(parts: Sequence[Part], failures: set[Trial]) -> Group | None:
    """With one row for each graph, which may use an operation several times."""
    left, kept = failures.copy(), []
    for table, rows, passes in sorted(parts, key=lambda part: -part.failures.bit_count()):
        own = {table.trials[row]: row for row in table.positions(rows) if table.trials[row] in left}
        left.difference_update(own)
        if own:
            kept.append(Part(table, sum(1 << row for row in own.values()), passes))
    return Group(kept) if kept else None


def _gain(group: Group) -> float:
    is_vague = group.parts[0].table.op == ANY
    explained = -log2(UNEXPLAINED) * sum(group.counts) ** INDEPENDENCE
    return float(explained - group.bits - len(group.parts) - is_vague * VAGUE_BITS)


def _absorb(graphs: Group, alone: list[Group]) -> bool:
    """Lone cases may fit several conditions, of which one fits these graphs too."""
    for position, group in enumerate(alone):
        uses = _uses(graphs.members, group)
        if len(uses.members) == len(graphs.members):
            joined = Group.joining([group, uses])
            if joined.bits <= group.bits + ABSORBING_BITS:
                alone[position] = joined
                return True
    return False


def _uses(graphs: Sequence[Trial], group: Group) -> Group:
    """One use in each graph of an operation of the group, where it has any."""
    failures = set(graphs)
    parts = [Part(t, t.where(map(failures.__contains__, t.trials)), p) for t, _, p in group.parts]
    return _still_unexplained(parts, failures) or Group([])


def _without_followers(graphs: Group, alone: Sequence[Group]) -> Group | None:
    """Graphs go under an operation that fails alone, unless they have a cause of their own."""
    by_size = sorted(alone, key=lambda group: len(group.members))
    culprits = {part.table.op: group for group in by_size for part in group.parts}
    is_clear = len(graphs.members) >= FEWEST_OWN and graphs.precision >= SHARP
    if is_clear and not any(part.table.op in culprits for part in graphs.parts):
        return graphs
    rest = []
    for table, failures, passes in graphs.parts:
        for row in table.positions(failures):
            ops = [table.op, *(op for op, _ in table.trials[row].steps)]
            if culprit := next((culprits[op] for op in ops if op in culprits), None):
                culprit.followers.append(table.trials[row])
            else:
                rest.append(Part(table, 1 << row, passes))
    return Group(rest) if rest else None
