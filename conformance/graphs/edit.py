"""Rewires a graph, and removes what its outputs don't need."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from conformance.model import Graph, Operation


def reads(graph: Graph) -> list[int]:
    return list(dict.fromkeys(index for each in graph.operations for index in each.inputs))


def writes(graph: Graph) -> list[int]:
    return [index for each in graph.operations for index in each.outputs]


def producers_of(graph: Graph, operands: Iterable[int]) -> list[Operation]:
    """Returns all operations that these operands depend on, in the graph's order."""
    writers = {index: each for each in graph.operations for index in each.outputs}
    needed, waiting = set(), list(operands)
    while waiting:
        if (writer := writers.get(waiting.pop())) and writer not in needed:
            needed.add(writer)
            waiting += writer.inputs
    return [each for each in graph.operations if each in needed]


def pruned(graph: Graph) -> Graph:
    """Returns the graph without unused operations and operands, renumbered. Every input stays."""
    operations = tuple(producers_of(graph, graph.outputs))
    touched = (index for each in operations for index in each.inputs + each.outputs)
    kept = sorted({*graph.inputs, *graph.outputs, *touched})
    return with_only(replace(graph, operations=operations), kept)


def with_only(graph: Graph, kept: Sequence[int]) -> Graph:
    """Returns the graph with just these operands, renumbered. Nothing may use the others."""
    numbers = {index: position for position, index in enumerate(kept)}

    def renumbered(indexes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(numbers[index] for index in indexes)

    return Graph(
        graph.name,
        tuple(graph.operands[index] for index in kept),
        tuple(
            each._replace(inputs=renumbered(each.inputs), outputs=renumbered(each.outputs))
            for each in graph.operations
        ),
        renumbered(graph.inputs),
        renumbered(graph.outputs),
    )


def bypassed(graph: Graph, sources: Mapping[int, int]) -> Graph:
    """Returns the graph without the writers of these results, whose readers get their sources."""

    def origin(index: int) -> int:
        while index in sources:
            index = sources[index]
        return index

    def rewired(indexes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(origin, indexes))

    operations = tuple(
        each._replace(inputs=rewired(each.inputs))
        for each in graph.operations
        if sources.keys().isdisjoint(each.outputs)
    )
    return replace(graph, operations=operations, outputs=rewired(graph.outputs))


def bypasses(graph: Graph) -> list[tuple[int, int]]:
    """Pairs the result of each one-output operation with its first input of the same type."""
    operands, found = graph.operands, []
    for _, inputs, (result, *more), _ in graph.operations:
        alike = [index for index in inputs if operands[index].type is operands[result].type]
        if alike and not more:
            found.append((result, alike[0]))
    return found
