"""Proposes edits that shorten a long graph by whole runs of operations.

Trying a graph costs in proportion to its length, so the number of edits must not grow with that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from conformance.graphs.edit import bypassed, bypasses
from conformance.reduce.candidate import Candidate, Edit
from conformance.reduce.passes.structure import with_outputs, without_operations
from conformance.reference.schedule import run_order

LONGEST_UNCUT = 24
"""A graph of more operations is first shortened by these steps."""

Step: TypeAlias = Callable[[Candidate], Iterator[Edit]]


def keeping_one_run(share: int, candidate: Candidate) -> Iterator[Edit]:
    order = _results_in_order(candidate)
    for run in _runs(order, share):
        yield Edit(None, partial(without_operations, set(order).difference(run)))


def removing_one_run(share: int, candidate: Candidate) -> Iterator[Edit]:
    """Yields edits for faults that need operations far apart. Bypassing keeps those connected."""
    for run in _runs(_results_in_order(candidate), share):
        yield Edit(None, partial(without_operations, set(run)))
        yield Edit(None, partial(_bypassing, set(run)))


def trimming_the_ends(candidate: Candidate) -> Iterator[Edit]:
    """Yields edits that find the length which a fault needs, one binary digit at a time."""
    order = _results_in_order(candidate)
    for length in (1 << bit for bit in range((len(order) // 8).bit_length())):
        for run in (order[:length], order[-length:]):
            yield Edit(None, partial(without_operations, set(run)))


STEPS: Sequence[Step] = (
    *(partial(keeping_one_run, share) for share in (16, 8, 4, 2)),
    *(partial(removing_one_run, share) for share in (2, 4, 8)),
    trimming_the_ends,
)
"""The shortest runs come first, since each failure may cost a crash or a hang."""


def _results_in_order(candidate: Candidate) -> list[int]:
    operations = candidate.graph.operations
    return [operations[position].outputs[0] for position in run_order(operations)]


def _runs(order: Sequence[int], share: int) -> Iterator[Sequence[int]]:
    """Yields runs of one `share`th of the operations. They overlap by half, to part no pair."""
    length = -(-len(order) // share)
    last = len(order) - length
    return (order[start : start + length] for start in (*range(0, last, -(-length // 2)), last))


def _bypassing(results: set[int], candidate: Candidate) -> Candidate:
    graph, operands = candidate.graph, candidate.graph.operands
    sources = {
        result: source
        for result, source in bypasses(graph)
        if result in results and operands[result].shape == operands[source].shape
    }
    return with_outputs(replace(candidate, graph=bypassed(graph, sources)))
