"""Reads a .tflite file as a network of layers, or as cases."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network, distinct_layers, whole_graph
from conformance.formats.tflite.flatbuffer import Subgraph, read_subgraphs
from conformance.formats.tflite.to_model.trace import FOLDED, Trace
from conformance.limits import LimitError
from conformance.litert_process.client import Worker
from conformance.model import Array
from conformance.ops import OPERATIONS, InvalidModelError

ANY_LEVEL = max(op.since for op in OPERATIONS.values()) + 1


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Converts each node as TFLite's NNAPI delegate does. Inputs that aren't given are random."""
    return _trace(path, inputs, feature_level, seed)[0]


def read_cases(path: Path, *, per_op: bool = False) -> Iterator[Case | FormatError]:
    """Returns the model as one case, or a case for each distinct layer if `per_op` is set.

    An error follows for each layer, output or subgraph of the model that the cases leave out.
    """
    network, layers, subgraphs = _trace(path, {}, ANY_LEVEL, seed=0)
    layers = {at: layer for at, layer in layers.items() if layer.unsupported_reason != FOLDED}
    cases = _layer_cases(network, layers) if per_op else _whole(path, network, layers, subgraphs[0])
    return chain(cases, _unused_subgraphs(subgraphs))


def _trace(
    path: Path, inputs: Mapping[str, Array], level: int, seed: int
) -> tuple[Network, dict[int, Layer], list[Subgraph]]:
    try:
        subgraphs = read_subgraphs(path)
        trace = Trace(subgraphs, inputs, level, seed)
        with Worker() as worker:
            layers = dict(trace.layers(worker))
    except LimitError as error:
        raise FormatError(str(error)) from None
    outputs = [subgraphs[0].tensors[index].name for index in subgraphs[0].outputs]
    return (
        Network([*layers.values()], outputs, trace.values, assumed=trace.assumed),
        layers,
        subgraphs,
    )


def _whole(
    path: Path, network: Network, layers: Mapping[int, Layer], main: Subgraph
) -> list[Case | FormatError]:
    if problems := [layer.problem for layer in layers.values() if not layer.graph]:
        raise FormatError("\n".join(problems))
    inputs = [main.tensors[index].name for index in main.inputs]
    graph = whole_graph([it.graph for it in layers.values() if it.graph], inputs, network.outputs)
    try:
        case = network.described(network.case(path.stem, graph))
    except (InvalidModelError, LimitError) as error:
        raise FormatError(f"NNAPI doesn't allow the model as a whole: {error}") from None
    lost = sorted({*network.outputs} - {operand.name for operand in graph.output_operands})
    return [case, *(FormatError(f"the output {it} is left out: no node writes it") for it in lost)]


def _layer_cases(network: Network, layers: Mapping[int, Layer]) -> Iterator[Case | FormatError]:
    for position, layer in distinct_layers(layers.items()):
        if layer.graph:
            case = network.case(f"{position:03}_{layer.kind.lower()}", layer.graph)
            yield network.described(case, f"The layer {layer.name}.")
        else:
            yield FormatError(layer.problem)


def _unused_subgraphs(subgraphs: Sequence[Subgraph]) -> Iterator[FormatError]:
    """Yields an error for each subgraph that no node runs, such as a second signature."""
    tables = (vars(node.options) for each in subgraphs for node in each.nodes if node.options)
    used = {table[field] for table in tables for field in table if field.endswith("SubgraphIndex")}
    for index, each in enumerate(subgraphs):
        if index and index not in used:
            yield FormatError(f"subgraph {index} ({each.name}) is left out: only the first imports")
