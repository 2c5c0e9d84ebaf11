"""Reads a .tflite file as a network of layers, or as cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.network import Network, whole_graph
from conformance.formats.tflite.flatbuffer import Subgraph, read_subgraphs
from conformance.formats.tflite.to_model.trace import FOLDED, Step, Trace
from conformance.formats.tflite.worker import Worker
from conformance.limits import LimitError
from conformance.model import Array, Graph, Operand
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.definition.types import INT32

ANY_LEVEL = max(op.since for op in OPERATIONS.values()) + 1


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Converts each node as TFLite's NNAPI delegate does. Inputs that aren't given are random."""
    return _trace(path, inputs, feature_level, seed)[0]


def read_cases(path: Path, *, per_op: bool = False) -> Iterator[Case | FormatError]:
    """Returns the model as one case, or a case for each distinct layer if `per_op` is set.

    With `per_op`, a layer that NNAPI can't express is an error in place of its case.
    """
    network, steps, main = _trace(path, {}, ANY_LEVEL, seed=0)
    steps = [step for step in steps if step.layer.obstacle != FOLDED]
    if per_op:
        return _layer_cases(network, steps)
    if problems := [layer.problem for _, layer in steps if not layer.graph]:
        raise FormatError("\n".join(problems))
    inputs = [main.tensors[index].name for index in main.inputs]
    graph = whole_graph([layer.graph for _, layer in steps if layer.graph], inputs, network.outputs)
    try:
        return iter([network.case(path.stem, graph)])
    except (InvalidModelError, LimitError) as error:
        raise FormatError(f"NNAPI doesn't allow the model as a whole: {error}") from None


def _trace(
    path: Path, inputs: Mapping[str, Array], level: int, seed: int
) -> tuple[Network, list[Step], Subgraph]:
    try:
        subgraphs = read_subgraphs(path)
        trace = Trace(subgraphs, inputs, level, seed)
        with Worker() as worker:
            steps = list(trace.steps(worker))
    except LimitError as error:
        raise FormatError(str(error)) from None
    main = subgraphs[0]
    outputs = [main.tensors[index].name for index in main.outputs]
    layers = [step.layer for step in steps]
    return Network(layers, outputs, trace.values, assumed=trace.assumed), steps, main


def _layer_cases(network: Network, steps: Sequence[Step]) -> Iterator[Case | FormatError]:
    seen = set()
    for position, layer in steps:
        if not layer.graph:
            yield FormatError(layer.problem)
        elif (key := _layer_key(layer.graph)) not in seen:
            seen.add(key)
            case = network.case(f"{position:03}_{layer.kind.lower()}", layer.graph)
            yield replace(case, description=f"The layer {layer.name}")


def _layer_key(graph: Graph) -> object:
    """Returns a key that is equal for layers that differ only in their names and weights."""

    def key(operand: Operand) -> object:
        is_index = operand.type is INT32 and not any(operand.quantization)
        is_parameter = operand.value is not None and (is_index or operand.value.size == 1)
        value = operand.value.tobytes() if is_parameter and operand.value is not None else None
        return operand._replace(name="", value=None), operand.is_constant, value

    return graph.operations, tuple(map(key, graph.operands))
