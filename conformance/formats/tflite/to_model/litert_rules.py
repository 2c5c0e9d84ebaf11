"""Converts one node to one operation, with the file's own types, for LiteRT.

Whatever the table of builtins doesn't carry over goes into the operation's `TfliteForm`. The
operation is then exported again, and is refused unless that gives the same node.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import (
    BUILTINS,
    GATES,
    LITERT_NAMES,
    RECURRENT,
    STATES_FIRST,
    WEIGHTS,
)
from conformance.formats.tflite.flatbuffer import Node
from conformance.formats.tflite.forms import form_of, from_mediapipe
from conformance.formats.tflite.from_model.exporter import exported_nodes
from conformance.formats.tflite.to_model.builder import Inputs, NodeBuilder, SubgraphBuilder
from conformance.formats.tflite.to_model.comparison import differences
from conformance.formats.tflite.to_model.inputs import initial_state
from conformance.graphs.builder import DeclaredOutput
from conformance.graphs.edit import with_only
from conformance.model import Graph, OperandType, Shape, TfliteForm, Trait
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.framework import types
from conformance.ops.framework.params import Axis, Integers, Param
from conformance.ops.moving import Element

WEIGHTED = {BUILTINS[name].kind for name in WEIGHTS.keys() & BUILTINS.keys()}
WEIGHTED |= {"BATCH_MATMUL", "EMBEDDING_LOOKUP", *RECURRENT}
"""These builtins may have int8 weights beside activations of another type."""


class LiteRtNodeBuilder(NodeBuilder):
    """Adds the one operation for a node to a graph."""

    def input(self, position: int) -> int:
        tensor, graph = self.tensor(position), self.graph
        if tensor.is_variable and self.node.inputs[position] not in graph.operand_indexes:
            operand = graph.declared(self.node.inputs[position], tensor.shape)
            return graph.operand(operand._replace(value=initial_state(tensor)))
        place = graph.operand_index(self.node.inputs[position])
        operand = self.operand(place)
        is_own_type = self.output.type is types.QUANT8_SIGNED and self.node.kind not in RECURRENT
        is_weights = self.node.kind in WEIGHTED and position and self._may_retype(position)
        if is_weights and operand.type is types.QUANT8_SIGNED and not is_own_type:
            graph.operands[place] = operand._replace(type=types.QUANT8_SYMM)
        return place

    def computed_parameter(self, slot: Param[Any], position: int) -> int | None:
        if self.tensor(position).value is not None:
            return None
        place = self.input(position)
        if isinstance(slot, Integers | Element):
            return place
        operand = self.operand(place)
        if operand.shape or operand.type is not types.INT32 or not self._may_retype(position):
            return None
        self.graph.operands[place] = operand._replace(type=OperandType.INT32)
        return place

    def _may_retype(self, position: int) -> bool:
        is_constant = self.tensor(position).value is not None
        return is_constant or self.node.inputs[position] in self.graph.unshared

    def finish(
        self,
        name: str,
        inputs: Inputs,
        params: Mapping[str, object] | None = None,
        *,
        writes: Sequence[int] | None = None,
        after: int = 0,
    ) -> None:
        spare = [DeclaredOutput(f"{self.fresh_name()}.{each}") for each in range(after)]
        operands = [self.graph.declared(index) for index in self.node.outputs]
        wanted = [DeclaredOutput(each.name, each.type, each.quantization) for each in operands]
        tensors = [self.graph.tensors[index] for index in self.node.outputs]
        # A file also writes an unknown rank as [], so rank 0 is only tried.
        scalars = [
            each if tensor.shape else each._replace(shape=())
            for each, tensor in zip(wanted, tensors, strict=True)
        ]
        results: tuple[int, ...] = ()
        with self._known_values():
            if scalars != wanted:
                with suppress(InvalidModelError):
                    results = self.graph.add(name, inputs, spare + scalars, params)
            results = results or self.graph.add(name, inputs, spare + wanted, params)
        for index, tensor, place in zip(self.node.outputs, tensors, results[after:], strict=True):
            shape = self.operand(place).shape
            if (shape is None or 0 in shape) and tensor.shape and tensor.signature == tensor.shape:
                shape = tensor.shape
            if shape is None or 0 in shape:
                raise FormatError("its result is empty, or its shape is known only at run time")
            self.graph.operands[place] = self.operand(place)._replace(shape=shape)
            self.graph.operand_indexes[index], self.graph.shapes[index] = place, shape

    @contextmanager
    def _known_values(self) -> Iterator[None]:
        """Lets shapes be inferred from the inputs' values, such as a RESHAPE's computed shape."""
        operands = self.graph.operands
        for place, value in self.graph.values.items():
            operands[place] = operands[place]._replace(value=value)
        try:
            yield
        finally:
            for place in self.graph.values:
                operands[place] = operands[place]._replace(value=None)


def add_node(graph: SubgraphBuilder, node: Node) -> None:
    """Adds a node's operation, or raises FormatError if it wouldn't be exported as that node."""
    builtin = from_mediapipe(node, graph.tensors) or node
    if builtin.kind not in LITERT_NAMES:
        raise FormatError(f"the reference lacks {'custom operators' if node.custom else node.kind}")
    builder = LiteRtNodeBuilder(graph, builtin)
    name = LITERT_NAMES[builtin.kind]
    RULES.get(builtin.kind, _convert_by_table)(builder, name)
    form = form_of(builtin, name, graph.tensors)
    if builtin is not node:
        form = TfliteForm(node.version, (Trait.MEDIAPIPE_OPERATOR,))
    operation = graph.operations[-1] = graph.operations[-1]._replace(tflite=form)
    inputs = tuple(i for i in dict.fromkeys(operation.inputs) if not graph.operands[i].is_constant)
    outputs = tuple(graph.operand_indexes[index] for index in node.outputs)
    whole = Graph("main", tuple(graph.operands), (operation,), inputs, outputs)
    alone = with_only(whole, sorted({*operation.inputs, *operation.outputs}))
    values = [graph.values[place] for place in inputs] if graph.values else None
    for lost in differences(node, graph.tensors, exported_nodes(alone, values)):
        raise FormatError(f"a case can't keep its {lost}")


Rule = Callable[[NodeBuilder, str], None]

RULES: dict[str, Rule] = {}
"""The rule for each builtin that the table doesn't cover alone. It gets the table's operation."""


def converts(*kinds: str) -> Callable[[Rule], None]:
    return lambda function: RULES.update(dict.fromkeys(kinds, function))


def _arguments(node: NodeBuilder, name: str) -> tuple[Inputs, dict[str, Any]]:
    """Returns the table's arguments, with an axis in the options counted from the front."""
    op = OPERATIONS[name]
    roles, params = node.arguments(name)
    if "axis" in BUILTINS[name].fields and isinstance(slot := getattr(op, "axis", None), Axis):
        params["axis"] = range(len(node.shape(0)) + slot.extra)[params["axis"]]
    is_variadic = any(slot.variadic for slot in op.input_slots)
    return node.every_input() if is_variadic else roles, params


def _convert_by_table(node: NodeBuilder, name: str) -> None:
    node.finish(name, *_arguments(node, name), after=STATES_FIRST.get(name, 0))


@converts("CONV_2D")
def _convolution(node: NodeBuilder, name: str) -> None:
    roles, params = node.arguments(name)
    if (groups := node.shape(0)[3] // node.shape(1)[3]) > 1:
        name, params["groups"] = "GROUPED_CONV_2D", groups
    node.finish(name, roles, params)


@converts("DEPTHWISE_CONV_2D")
def _depthwise(node: NodeBuilder, name: str) -> None:
    roles, params = node.arguments(name)
    node.finish(name, roles, params | {"multiplier": node.shape(1)[3] // node.shape(0)[3]})


@converts("DIV")
def _divide(node: NodeBuilder, name: str) -> None:
    _convert_by_table(node, "TRUNCATE_DIV" if node.output.type is types.INT32 else name)


@converts("RESHAPE")
def _reshape(node: NodeBuilder, name: str) -> None:
    if node.has(1) and node.tensor(1).value is None:
        return _convert_by_table(node, name)
    listed = node.value(1) if node.has(1) else node.options("Reshape").newShape
    shape: Shape = () if listed is None else tuple(map(int, np.ravel(listed)))
    return node.finish(name, [node.input(0)], {"shape": list(shape) or [1]})


@converts("UNIDIRECTIONAL_SEQUENCE_LSTM")
def _sequence_lstm(node: NodeBuilder, name: str) -> None:
    """Reads the int8 LSTM's scales from its intermediate tensors."""
    roles, params = node.arguments(name)
    if node.output.type is types.QUANT8_SIGNED:
        *gates, hidden = (node.graph.tensors[i].quantization for i in node.node.intermediates)
        scaled = (pair for pair in zip(GATES, gates, strict=True) if any(pair[1].scales))
        params |= {f"{gate}_gate_scale": each.scales[0] for gate, each in scaled}
        params |= {"hidden_scale": hidden.scales[0], "hidden_zero_point": hidden.zero_points[0]}
    node.finish(name, roles, params)
