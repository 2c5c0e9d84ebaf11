"""Proposes edits that leave fewer operations, in the main graph and inside IF and WHILE."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from conformance.graphs.edit import bypassed, bypasses, producers_of, pruned, reads, writes
from conformance.model import Array, Graph, Operation
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit
from conformance.reference.schedule import run_order


def isolated_operations(candidate: Candidate) -> Iterator[Edit]:
    """Yields edits that keep one operation or two neighbours, as most faults need no more."""
    operations = () if candidate.is_long else candidate.graph.operations
    writers = {index: each for each in operations for index in each.outputs}
    for operation in operations:
        yield _keeping(candidate, [operation])
        for writer in dict.fromkeys(filter(None, map(writers.get, operation.inputs))):
            yield _keeping(candidate, [writer, operation])


def fewer_operations(candidate: Candidate) -> Iterator[Edit]:
    """Yields edits that keep a run of operations, or that remove or bypass a single one."""
    if candidate.is_long:
        return
    graph = candidate.graph
    order = [graph.operations[position] for position in run_order(graph.operations)]
    length = 3
    while length < len(order):
        starts = {*range(0, len(order) - length, length // 3), len(order) - length}
        yield from (_keeping(candidate, order[start:][:length]) for start in sorted(starts))
        length += length // 2
    for operation in order:
        yield _keeping(candidate, producers_of(graph, operation.outputs))
        yield Edit(operation.outputs[0], partial(without_operations, operation.outputs))
    for result, source in bypasses(graph):
        yield Edit(result, partial(_bypassing, result, source))
    for index in set(graph.outputs).intersection(reads(graph)):
        yield Edit(("output", index), partial(without_output, index))


def _keeping(candidate: Candidate, kept: Collection[Operation]) -> Edit:
    dropped = {each.outputs[0] for each in candidate.graph.operations if each not in kept}
    return Edit(None, partial(without_operations, dropped))


def without_operations(results: Collection[int], candidate: Candidate) -> Candidate:
    """Removes the writers of these results, which become inputs with the reference's values."""
    kept = tuple(each for each in candidate.graph.operations if each.outputs[0] not in results)
    cut = with_outputs(candidate.with_graph(operations=kept))
    fed = {i: cut.values[i] for i in set(cut.leaves).intersection(writes(candidate.graph))}
    return cut.with_shapes({i: values.shape for i, values in fed.items() if values is not None})


def _bypassing(result: int, source: int, candidate: Candidate) -> Candidate:
    return with_outputs(replace(candidate, graph=bypassed(candidate.graph, {result: source})))


def without_output(index: int, candidate: Candidate) -> Candidate:
    """Turns an output that is read again into a temporary."""
    outputs = tuple(each for each in candidate.graph.outputs if each != index)
    return with_outputs(candidate.with_graph(outputs=outputs))


def with_outputs(candidate: Candidate) -> Candidate:
    """Keeps the outputs that are still written, and adds each result that nothing reads now."""
    written, read = writes(candidate.graph), set(reads(candidate.graph))
    if not written:
        raise InvalidModelError("no operation is left")
    kept = filter(set(written).__contains__, candidate.graph.outputs)
    outputs = dict.fromkeys([*kept, *(index for index in written if index not in read)])
    return candidate.with_graph(outputs=tuple(outputs))


def simpler_subgraphs(candidate: Candidate) -> Iterator[Edit]:
    """Yields edits that make a subgraph the whole model, or that shorten one in place."""
    graph = candidate.graph
    for operation in graph.operations:
        for subgraph in _subgraphs(graph, operation).values():
            arguments = [*map(candidate.value, operation.inputs[-len(subgraph.inputs) :])]
            yield Edit(None, partial(_as_main_graph, subgraph, arguments))
    for changed in _simpler_graphs(graph):
        yield Edit(None, partial(replace, graph=changed))


def _subgraphs(graph: Graph, operation: Operation) -> dict[int, Graph]:
    return {i: subgraph for i in operation.inputs if (subgraph := graph.operands[i].subgraph)}


def _as_main_graph(
    subgraph: Graph, arguments: Sequence[Array | None], outer: Candidate
) -> Candidate:
    return Candidate(subgraph, dict(zip(subgraph.inputs, arguments, strict=False)), outer.relaxed)


def _simpler_graphs(graph: Graph) -> Iterator[Graph]:
    """Yields the graph with one operation or one argument less in a subgraph, at any depth."""
    for operation in graph.operations:
        subgraphs = _subgraphs(graph, operation)
        for index, subgraph in subgraphs.items():
            shorter = (bypassed(subgraph, dict([pair])) for pair in bypasses(subgraph))
            for changed in (*shorter, *_simpler_graphs(subgraph)):
                yield _with_subgraphs(graph, {index: pruned(changed)})
        for position in range(_argument_count(subgraphs)):
            yield _without_value(graph, operation, position)


def _argument_count(subgraphs: dict[int, Graph]) -> int:
    return next((len(each.inputs) for each in subgraphs.values()), 0)


def _without_value(graph: Graph, operation: Operation, position: int) -> Graph:
    """Removes the argument at this position of an IF or WHILE, and the matching result."""
    subgraphs = _subgraphs(graph, operation)
    first_argument = len(operation.inputs) - _argument_count(subgraphs)
    condition = operation.inputs[0]  # For WHILE this is a subgraph, whose output must stay.
    for index, subgraph in subgraphs.items():
        outputs = subgraph.outputs if index == condition else _without(subgraph.outputs, position)
        inputs = _without(subgraph.inputs, position)
        subgraphs[index] = pruned(replace(subgraph, inputs=inputs, outputs=outputs))
    inputs = _without(operation.inputs, first_argument + position)
    shorter = operation._replace(inputs=inputs, outputs=_without(operation.outputs, position))
    lost = operation.outputs[position : position + 1]
    return replace(
        _with_subgraphs(graph, subgraphs),
        operations=tuple(shorter if each is operation else each for each in graph.operations),
        outputs=tuple(index for index in graph.outputs if index not in lost),
    )


def _with_subgraphs(graph: Graph, subgraphs: dict[int, Graph]) -> Graph:
    operands = list(graph.operands)
    for index, subgraph in subgraphs.items():
        operands[index] = operands[index]._replace(subgraph=subgraph)
    return replace(graph, operands=tuple(operands))


def _without(items: tuple[int, ...], position: int) -> tuple[int, ...]:
    return items[:position] + items[position + 1 :]
