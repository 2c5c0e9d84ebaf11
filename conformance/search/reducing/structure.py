"""Moves that leave fewer operations."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from conformance.model import Operation
from conformance.ops import InvalidModelError
from conformance.reference.schedule import run_order
from conformance.search.reducing.pruning import ancestry, bypassed, bypasses, reads, writes
from conformance.search.reducing.specimen import Move, Specimen


def few_operations(specimen: Specimen) -> Iterator[Move]:
    """Most faults need one operation, or one and its neighbour."""
    operations = specimen.graph.operations
    writers = {index: each for each in operations for index in each.outputs}
    for operation in operations:
        yield _keeping(specimen, [operation])
        for writer in dict.fromkeys(filter(None, map(writers.get, operation.inputs))):
            yield _keeping(specimen, [writer, operation])


def fewer_operations(specimen: Specimen) -> Iterator[Move]:
    graph = specimen.graph
    order = [graph.operations[position] for position in run_order(graph.operations)]
    length = 3
    while length < len(order):
        starts = {*range(0, len(order) - length, length // 3), len(order) - length}
        yield from (_keeping(specimen, order[start:][:length]) for start in sorted(starts))
        length += length // 2
    for operation in order:
        yield _keeping(specimen, ancestry(graph, operation.outputs))
        yield Move(operation.outputs[0], partial(without, operation.outputs))
    for result, source in bypasses(graph):
        yield Move(result, partial(_bypassing, result, source))
    for index in set(graph.outputs).intersection(reads(graph)):
        yield Move(("output", index), partial(_hiding, index))


def _keeping(specimen: Specimen, kept: Collection[Operation]) -> Move:
    dropped = {each.outputs[0] for each in specimen.graph.operations if each not in kept}
    return Move(None, partial(without, dropped))


def without(results: Collection[int], specimen: Specimen) -> Specimen:
    """What the remaining operations read of these becomes an input, with the reference's values."""
    operations = specimen.graph.operations
    cut = _with_outputs(
        specimen.edited(operations=tuple(o for o in operations if o.outputs[0] not in results))
    )
    fed = {index: cut.values[index] for index in cut.leaves if index in writes(specimen.graph)}
    shapes = {index: values.shape for index, values in fed.items() if values is not None}
    return cut.declaring({i: cut.graph.operands[i]._replace(shape=shapes[i]) for i in shapes})


def _bypassing(result: int, source: int, specimen: Specimen) -> Specimen:
    return _with_outputs(replace(specimen, graph=bypassed(specimen.graph, result, source)))


def _hiding(index: int, specimen: Specimen) -> Specimen:
    outputs = tuple(each for each in specimen.graph.outputs if each != index)
    return _with_outputs(specimen.edited(outputs=outputs))


def _with_outputs(specimen: Specimen) -> Specimen:
    """Those that are still written, and every result that nothing reads any more."""
    written, read = writes(specimen.graph), set(reads(specimen.graph))
    if not written:
        raise InvalidModelError("no operation is left")
    kept = [index for index in specimen.graph.outputs if index in written]
    outputs = dict.fromkeys([*kept, *(index for index in written if index not in read)])
    return specimen.edited(outputs=tuple(outputs))
