"""A model's graphs, with each operand named by its role. The model may be invalid."""

from collections.abc import Sequence

import numpy as np

from conformance.graphs.params import named_parameters, spans_of
from conformance.model import Graph, Model, Operation, format_shape
from conformance.ops import OPERATIONS

MOST_OPERATIONS = 300
MOST_QUOTED_VALUES = 16
IMAGE_AXES = {
    "nhwc": ("batch", "height", "width", "channel"),
    "nchw": ("batch", "channel", "height", "width"),
}


def graphs_of(model: Model) -> list[dict[str, object]]:
    """The main one first."""
    return [_graph(graph) for graph in reversed(model.graphs)]


def axis_names(graph: Graph, output: int) -> Sequence[str]:
    """Where an operation says that this output is an image."""
    for operation in graph.operations:
        kind = OPERATIONS.get(operation.name)
        if kind and kind.output_slots[0].image and graph.outputs[output] in operation.outputs[:1]:
            return IMAGE_AXES.get(str(named_parameters(graph, operation).get("layout", "nhwc")), ())
    return ()


def _graph(graph: Graph) -> dict[str, object]:
    operations, used = [], {*graph.inputs, *graph.outputs}
    for operation in graph.operations[:MOST_OPERATIONS]:
        inputs, params = _arguments(graph, operation)
        used.update(operation.outputs, (index for _, index in inputs))
        operations.append(
            {"op": operation.name, "inputs": inputs, "params": params, "outputs": operation.outputs}
        )
    return {
        "name": graph.name,
        "operations": operations,
        "left_out": len(graph.operations) - len(operations),
        "tensors": {index: _tensor(graph, index) for index in sorted(used)},
    }


def _arguments(
    graph: Graph, operation: Operation
) -> tuple[list[tuple[str, int]], list[tuple[str, str]]]:
    """Its tensors by role, and its parameters by name. With no signature, they go by position."""
    params = named_parameters(graph, operation, defaults=True)
    roles = [slot.name for slot, form, _, _ in spans_of(graph, operation) for _ in form]
    roles = roles or [f"operand {position}" for position in range(len(operation.inputs))]
    inputs = [pair for pair in zip(roles, operation.inputs, strict=True) if pair[0] not in params]
    return inputs, [(name, _spelled(value)) for name, value in params.items()]


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{side} {size}" for side, size in value.items())
    return str(value).replace("'", "").lower()


def _tensor(graph: Graph, index: int) -> dict[str, object]:
    operand = graph.operands[index]
    roles = {
        "subgraph": operand.subgraph,
        "omitted": operand.omitted,
        "constant": operand.is_constant,
        "input": index in graph.inputs,
        "output": index in graph.outputs,
    }
    value = operand.value
    is_quoted = value is not None and value.size <= MOST_QUOTED_VALUES
    is_quantized = operand.type.is_quantized or operand.quantization.scale
    return {
        "name": operand.subgraph.name if operand.subgraph else operand.name,
        "role": next((role for role, holds in roles.items() if holds), "temporary"),
        "type": str(operand.type),
        "shape": format_shape(operand.shape) if operand.type.is_tensor else "",
        "quantization": str(operand.quantization) if is_quantized else "",
        "value": _spelled(np.asarray(value).astype(str).tolist()) if is_quoted else "",
    }
