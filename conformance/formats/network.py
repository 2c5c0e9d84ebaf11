"""Describes a user's model as a list of layers, whatever format it came in."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.model import (
    Array,
    Graph,
    Model,
    Operand,
    OperandType,
    Operation,
    Shape,
    format_shape,
)


class Layer(NamedTuple):
    """One node of a model, with the model's own name for it and for its kind, such as Conv.

    `graph` computes it in NNAPI, with inputs and outputs named as in `Network.values`. If NNAPI
    can't, `unsupported_reason` says why. `not_delegated_reason` says why an app's runtime would
    keep the layer on the CPU although NNAPI can express it.
    """

    name: str
    kind: str
    graph: Graph | None
    unsupported_reason: str = ""
    not_delegated_reason: str = ""
    is_reached: bool = True
    """Whether its inputs could be computed. If not, NNAPI may or may not support it."""

    @property
    def problem(self) -> str:
        """A message that names a layer without a graph and gives the reason."""
        return f"{self.name} ({self.kind}): {self.unsupported_reason}"


@dataclass(frozen=True)
class Network:
    """A model's layers in execution order, and the values that their graphs read and write.

    A layer has no graph if it depends on a value that nothing on the host can compute.
    """

    layers: Sequence[Layer]
    outputs: Sequence[str]
    values: Mapping[str, Array]
    assumed: Mapping[str, Shape] = field(default_factory=dict, kw_only=True)
    """The shapes of random inputs that have open dimensions besides the batch."""

    def case(self, name: str, graph: Graph, *, relaxed: bool = False) -> Case:
        """Returns a case that runs one layer's graph, or several joined, on their real inputs."""
        inputs = [self.values[operand.name] for operand in graph.input_operands]
        return case_of(name, Model(graph, relaxed), inputs)

    def described(self, case: Case, description: str = "") -> Case:
        """Gives an imported case its description, followed by the shapes that were assumed."""
        shapes = ", ".join(f"{name} {format_shape(shape)}" for name, shape in self.assumed.items())
        warning = shapes and f"The model leaves input sizes open. This case assumes {shapes}."
        return replace(case, description=f"{description} {warning}".strip())


def distinct_layers(layers: Iterable[tuple[int, Layer]]) -> Iterator[tuple[int, Layer]]:
    """Passes on numbered layers, except those that differ from an earlier one only in weights."""

    def traits(operand: Operand) -> object:
        value = operand.value
        is_index = operand.type is OperandType.TENSOR_INT32 and not any(operand.quantization)
        parameter = value is not None and (is_index or value.size == 1) and value.tobytes()
        return operand._replace(name="", value=None), operand.is_constant, parameter

    seen = set()
    for index, layer in layers:
        key = (layer.graph.operations, *map(traits, layer.graph.operands)) if layer.graph else index
        if key not in seen:
            seen.add(key)
            yield index, layer


def whole_graph(graphs: Sequence[Graph], inputs: Sequence[str], outputs: Sequence[str]) -> Graph:
    """Joins all layers, with the model's inputs and outputs in order. Other inputs come last."""
    graph = join_graphs(graphs, outputs)
    reads = {graph.operands[index].name: index for index in graph.inputs}
    writes = {graph.operands[index].name: index for index in graph.outputs}
    return replace(
        graph,
        inputs=tuple(reads[name] for name in dict.fromkeys([*inputs, *reads]) if name in reads),
        outputs=tuple(writes[name] for name in dict.fromkeys(outputs) if name in writes),
    )


def join_graphs(graphs: Sequence[Graph], kept: Collection[str] = ()) -> Graph:
    """Connects graphs by their operands' names. The outputs are `kept` and any unread results."""
    operands: list[Operand] = []
    operations: list[Operation] = []
    shared: dict[str, int] = {}

    def placed(graph: Graph) -> Iterator[int]:
        ends = {*graph.inputs, *graph.outputs}
        for index, operand in enumerate(graph.operands):
            place = shared.setdefault(operand.name, len(operands)) if index in ends else None
            if place in (None, len(operands)):
                operands.append(operand)
            yield len(operands) - 1 if place is None else place

    for graph in graphs:
        moved = list(placed(graph)).__getitem__
        operations += [
            Operation(name, tuple(map(moved, inputs)), tuple(map(moved, outputs)))
            for name, inputs, outputs in graph.operations
        ]
    read = dict.fromkeys(operand.name for graph in graphs for operand in graph.input_operands)
    written = dict.fromkeys(operand.name for graph in graphs for operand in graph.output_operands)
    inputs = tuple(shared[name] for name in read if name not in written)
    outputs = tuple(shared[name] for name in written if name in kept or name not in read)
    return Graph("main", tuple(operands), tuple(operations), inputs, outputs)
