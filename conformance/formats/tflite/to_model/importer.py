"""Reads a .tflite file as a network of layers, or as cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from conformance.cases import Case
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Network
from conformance.formats.tflite.flatbuffer import Subgraph, read_subgraphs
from conformance.formats.tflite.to_model.trace import FOLDED, Trace
from conformance.limits import LimitError
from conformance.model import Array
from conformance.ops import OPERATIONS, InvalidModelError

ANY_LEVEL = max(op.since for op in OPERATIONS.values() if op.code is not None) + 1


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Converts each node as TFLite's NNAPI delegate does. Inputs that aren't given are random."""
    with as_format_error(LimitError):
        return Trace(read_subgraphs(path), inputs, feature_level, seed).network()


def read_cases(path: Path, *, per_op: bool = False) -> Iterator[Case | FormatError]:
    """Returns the model as one case, or a case for each distinct layer if `per_op` is set.

    An error follows for each layer, output or subgraph of the model that the cases leave out.
    """
    with as_format_error(LimitError):
        subgraphs = read_subgraphs(path)
        network = Trace(subgraphs, {}, ANY_LEVEL, seed=0).network()
    layers = [layer for layer in network.layers if layer.unsupported_reason != FOLDED]
    network = replace(network, layers=layers)
    cases = _layer_cases(network) if per_op else _whole(path.stem, network)
    return chain(cases, _unused_subgraphs(subgraphs))


def _whole(name: str, network: Network) -> list[Case | FormatError]:
    if problems := [layer.problem for layer in network.layers if not layer.graph]:
        raise FormatError("\n".join(problems))
    graph, prefix = network.whole_graph(), "NNAPI doesn't allow the model as a whole: "
    with as_format_error(InvalidModelError, LimitError, prefix=prefix):
        case = network.described(network.case(name, graph))
    lost = sorted({*network.outputs} - {operand.name for operand in graph.output_operands})
    return [case, *(FormatError(f"the output {it} is left out: no node writes it") for it in lost)]


def _layer_cases(network: Network) -> Iterator[Case | FormatError]:
    for layer in network.distinct_layers():
        if layer.graph:
            case = network.case(f"{layer.position:03}_{layer.kind.lower()}", layer.graph)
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
