"""A .tflite file as layers, or as cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network, joined
from conformance.formats.tflite.decoding import read_subgraphs
from conformance.formats.tflite.subgraph import Subgraph
from conformance.formats.tflite.tracing import FOLDED, Step, Trace
from conformance.formats.tflite.worker import Worker
from conformance.limits import LimitError
from conformance.model import Array, Graph, Operand
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.definition.types import INT32

ANY_LEVEL = max(op.since for op in OPERATIONS.values()) + 1


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Lowered as TFLite's NNAPI delegate does. The inputs that aren't given are random."""
    return _traced(path, inputs, feature_level, seed)[0]


def read_cases(path: Path, *, per_op: bool = False) -> Iterator[Case | FormatError]:
    """The model as one case, or a case for each distinct layer and an error for each left out."""
    network, steps, main = _traced(path, {}, ANY_LEVEL, seed=0)
    steps = [step for step in steps if step.layer.obstacle != FOLDED]
    if per_op:
        return _layer_cases(network, steps)
    if obstacles := [_obstacle(layer) for _, layer in steps if not layer.graph]:
        raise FormatError("\n".join(obstacles))
    graph = _whole([layer.graph for _, layer in steps if layer.graph], main)
    try:
        return iter([network.case(path.stem, graph)])
    except (InvalidModelError, LimitError) as error:
        raise FormatError(f"NNAPI doesn't allow the model as a whole: {error}") from None


def _traced(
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


def _obstacle(layer: Layer) -> str:
    return f"{layer.name} ({layer.kind}): {layer.obstacle}"


def _whole(graphs: Sequence[Graph], main: Subgraph) -> Graph:
    """With the model's own inputs and outputs, in its order. States follow the inputs."""
    inputs, outputs = ([main.tensors[i].name for i in ends] for ends in (main.inputs, main.outputs))
    graph = joined(graphs, outputs)
    reads = {graph.operands[index].name: index for index in graph.inputs}
    writes = {graph.operands[index].name: index for index in graph.outputs}
    return replace(
        graph,
        inputs=tuple(reads[name] for name in dict.fromkeys([*inputs, *reads]) if name in reads),
        outputs=tuple(writes[name] for name in dict.fromkeys(outputs) if name in writes),
    )


def _layer_cases(network: Network, steps: Sequence[Step]) -> Iterator[Case | FormatError]:
    seen = set()
    for position, layer in steps:
        if not layer.graph:
            yield FormatError(_obstacle(layer))
        elif (outline := _outline(layer.graph)) not in seen:
            seen.add(outline)
            case = network.case(f"{position:03}_{layer.kind.lower()}", layer.graph)
            yield replace(case, description=f"The layer {layer.name}")


def _outline(graph: Graph) -> object:
    """Equal for layers that differ only in their names and their weights."""

    def outline(operand: Operand) -> object:
        is_index = operand.type is INT32 and not any(operand.quantization)
        is_parameter = operand.value is not None and (is_index or operand.value.size == 1)
        value = operand.value.tobytes() if is_parameter and operand.value is not None else None
        return operand._replace(name="", value=None), operand.is_constant, value

    return graph.operations, tuple(map(outline, graph.operands))
