"""Checks how a graph is wired, and finds the order in which its operations run."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from conformance.model import Graph, Operation
from conformance.ops import InvalidModelError


def run_order(operations: Sequence[Operation]) -> list[int]:
    """Sorts operations topologically, as written where possible, without those a cycle blocks."""
    writers = {output: i for i, operation in enumerate(operations) for output in operation.outputs}
    if all(writers.get(i, -1) < n for n, each in enumerate(operations) for i in each.inputs):
        return list(range(len(operations)))
    waiting_for = [{writers[i] for i in each.inputs if i in writers} for each in operations]
    readers = defaultdict(list)
    for reader, needed in enumerate(waiting_for):
        for writer in needed:
            readers[writer].append(reader)
    ready = [i for i, needed in enumerate(waiting_for) if not needed]
    order = []
    while ready:
        order.append(writer := heapq.heappop(ready))
        for reader in readers[writer]:
            waiting_for[reader].remove(writer)
            if not waiting_for[reader]:
                heapq.heappush(ready, reader)
    return order


def full_order(operations: Sequence[Operation]) -> list[int]:
    """Returns `run_order`, followed by the operations of an invalid graph that can never run."""
    order = run_order(operations)
    if len(order) == len(operations):
        return order
    return order + sorted(set(range(len(operations))) - set(order))


def schedule(graph: Graph) -> list[int]:
    """Returns a graph's `run_order`, or raises InvalidModelError if it is wired wrongly."""
    _check_writers(graph)
    order = run_order(graph.operations)
    if len(order) < len(graph.operations):
        stuck = full_order(graph.operations)[len(order)]
        name = graph.operations[stuck].name
        error = InvalidModelError(f"{name} can never run: its inputs come from a cycle")
        error.operation = stuck
        raise error
    if not graph.operations or not graph.outputs:
        raise InvalidModelError("a graph needs at least one operation and one output")
    return order


def _check_writers(graph: Graph) -> None:
    def refuse(index: int, rule: str, writer: int | None = None) -> InvalidModelError:
        name = graph.operands[index].name
        error = InvalidModelError(f"{name} {rule}", operand=name)
        error.operation = writer
        return error

    inputs = set(graph.inputs)
    given = inputs | {i for i, operand in enumerate(graph.operands) if operand.is_constant}
    for index in graph.outputs:
        if index in given:
            raise refuse(index, "is an input or a constant, so it can't be an output too")
    written = set()
    for position, operation in enumerate(graph.operations):
        for index in operation.outputs:
            if index in given:
                rule = f"is an input or a constant, so {operation.name} can't write it"
                raise refuse(index, rule, position)
            if index in written:
                raise refuse(index, "is written twice; give each result its own name", position)
            written.add(index)
    for index, operand in enumerate(graph.operands):
        if index in inputs and operand.is_constant:
            raise refuse(index, "is a constant, so it can't be an input too")
        if index not in given and index not in written:
            raise refuse(index, "is never written; name it in an operation's outputs")
