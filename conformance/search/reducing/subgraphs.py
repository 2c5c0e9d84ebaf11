"""Moves inside IF and WHILE."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from conformance.model import Array, Graph, Operation
from conformance.search.reducing.pruning import bypassed, bypasses, pruned
from conformance.search.reducing.specimen import Move, Specimen

T = TypeVar("T")


def simpler_subgraphs(specimen: Specimen) -> Iterator[Move]:
    graph = specimen.graph
    for operation in graph.operations:
        for subgraph in _subgraphs(graph, operation).values():
            arguments = [*map(specimen.value, operation.inputs[-len(subgraph.inputs) :])]
            yield Move(None, partial(_inlined, subgraph, arguments))
    for changed in _simpler(graph):
        yield Move(None, partial(replace, graph=changed))


def _subgraphs(graph: Graph, operation: Operation) -> dict[int, Graph]:
    return {i: subgraph for i in operation.inputs if (subgraph := graph.operands[i].subgraph)}


def _inlined(subgraph: Graph, arguments: Sequence[Array | None], outer: Specimen) -> Specimen:
    return Specimen(subgraph, dict(zip(subgraph.inputs, arguments, strict=False)), outer.relaxed)


def _simpler(graph: Graph) -> Iterator[Graph]:
    """With an operation less in a subgraph at any depth, or a value less passed through one."""
    for operation in graph.operations:
        for index, subgraph in _subgraphs(graph, operation).items():
            shorter = (bypassed(subgraph, *pair) for pair in bypasses(subgraph))
            for changed in (*shorter, *_simpler(subgraph)):
                yield _naming(graph, {index: pruned(changed)})
        if subgraphs := _subgraphs(graph, operation):
            for position in range(len(next(iter(subgraphs.values())).inputs)):
                yield _without_value(graph, operation, position)


def _without_value(graph: Graph, operation: Operation, position: int) -> Graph:
    """The argument at this position, and the result at the same."""
    subgraphs = _subgraphs(graph, operation)
    first_argument = len(operation.inputs) - len(next(iter(subgraphs.values())).inputs)
    condition = operation.inputs[0]  # Only WHILE's is a subgraph.
    for index, subgraph in subgraphs.items():
        outputs = subgraph.outputs if index == condition else _but(subgraph.outputs, position)
        inputs = _but(subgraph.inputs, position)
        subgraphs[index] = pruned(replace(subgraph, inputs=inputs, outputs=outputs))
    inputs = _but(operation.inputs, first_argument + position)
    shorter = Operation(operation.name, inputs, _but(operation.outputs, position))
    lost = operation.outputs[position : position + 1]
    return replace(
        _naming(graph, subgraphs),
        operations=tuple(shorter if each is operation else each for each in graph.operations),
        outputs=tuple(index for index in graph.outputs if index not in lost),
    )


def _naming(graph: Graph, subgraphs: dict[int, Graph]) -> Graph:
    operands = list(graph.operands)
    for index, subgraph in subgraphs.items():
        operands[index] = operands[index]._replace(subgraph=subgraph)
    return replace(graph, operands=tuple(operands))


def _but(items: tuple[T, ...], position: int) -> tuple[T, ...]:
    return items[:position] + items[position + 1 :]
