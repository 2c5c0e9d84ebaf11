"""Converts one TFLite node, with any subgraphs that it runs, to an NNAPI graph."""

from collections.abc import Mapping, Sequence

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.tflite.builtins import CONTROL_FLOW, NNAPI_NAMES
from conformance.formats.tflite.flatbuffer import DamagedModelError, Node, Subgraph, Tensor
from conformance.formats.tflite.to_model.builder import NodeBuilder, SubgraphBuilder
from conformance.formats.tflite.to_model.rules import RULES, convert_by_table
from conformance.model import Graph, Model, Operand, OperandType, Shape
from conformance.ops import InvalidModelError
from conformance.reference import check_model


def layer_name(node: Node, position: int, tensors: Sequence[Tensor]) -> str:
    """Names a node after its first output and its position, since it has no name of its own."""
    return f"{tensors[node.outputs[0]].name if node.outputs else node.kind} #{position}"


def widen_weights(node: Node, tensors: list[Tensor]) -> bool:
    """Folds a DEQUANTIZE of float16 weights into `tensors`. Returns False for any other node."""
    if node.kind != "DEQUANTIZE" or len(node.given) != 1 or len(node.outputs) != 1:
        return False
    source, output = tensors[node.given[0]], tensors[node.outputs[0]]
    is_widening = (source.type, output.type) == ("float16", "float32")
    if source.value is None or source.sparsity or not is_widening:
        return False
    value = source.value.astype(np.float32)
    tensors[node.outputs[0]] = output._replace(value=value, shape=value.shape)
    return True


class NodeConverter:
    """Converts the nodes of one model, and each subgraph once for each set of input shapes."""

    def __init__(self, subgraphs: Sequence[Subgraph], feature_level: int) -> None:
        self._subgraphs = subgraphs
        self._level = feature_level
        self._graphs: dict[tuple[int, tuple[Shape, ...]], Graph] = {}

    def layer(
        self, node: Node, tensors: Sequence[Tensor], inputs: Mapping[int, Shape]
    ) -> tuple[Graph, list[Shape]]:
        """Returns a valid graph for the node, and the shapes that its outputs have in TFLite.

        Raises a FormatError that says why, if NNAPI can't express the node at this feature level.
        """
        builder = SubgraphBuilder(tensors, self._level)
        _require_supported(node)
        with as_format_error(InvalidModelError, prefix="NNAPI doesn't allow it: "):
            for index, shape in inputs.items():
                builder.add_input(index, shape)
            self._add(builder, node, callers=(0,))
            graph = builder.graph([builder.operand_indexes[index] for index in node.outputs])
            level = check_model(Model(graph), for_nnapi=True).feature_level
        if level > self._level:
            raise FormatError(f"it needs feature level {level}, not {self._level}")
        return graph, [builder.shapes[index] for index in node.outputs]

    def _add(self, builder: SubgraphBuilder, node: Node, callers: tuple[int, ...]) -> None:
        """Adds a node's operations. `callers` lists the subgraphs that lead to the node."""
        try:
            with np.errstate(all="ignore"):
                if node.kind in CONTROL_FLOW:
                    self._control_flow(NodeBuilder(builder, node), callers)
                else:
                    RULES.get(node.kind, convert_by_table)(NodeBuilder(builder, node))
        except (LookupError, ValueError, TypeError, ArithmeticError):
            raise FormatError(f"its tensors aren't those that {node.kind} takes") from None

    def _control_flow(self, node: NodeBuilder, callers: tuple[int, ...]) -> None:
        kind, inputs = node.node.kind, node.every_input()
        options, fields = CONTROL_FLOW[kind]
        start = int(kind == "IF")  # Its condition comes before the subgraphs.
        shapes = tuple(map(node.shape, range(start, len(inputs))))
        graphs = [self._graph(getattr(node.options(options), it), shapes, callers) for it in fields]
        operands = (Operand(graph.name, OperandType.MODEL, (), subgraph=graph) for graph in graphs)
        node.finish(kind, [*inputs[:start], *map(node.graph.operand, operands), *inputs[start:]])

    def _graph(self, number: int, shapes: tuple[Shape, ...], callers: tuple[int, ...]) -> Graph:
        if number in callers or not 0 <= number < len(self._subgraphs):
            raise DamagedModelError(f"subgraph {number} is missing, or runs itself")
        limits.NESTING.check(len(callers), "the nesting of subgraphs")
        if (number, shapes) not in self._graphs:
            self._graphs[number, shapes] = self._converted(number, shapes, callers)
        return self._graphs[number, shapes]

    def _converted(self, number: int, shapes: Sequence[Shape], callers: tuple[int, ...]) -> Graph:
        subgraph = self._subgraphs[number]
        tensors = list(subgraph.tensors)
        builder = SubgraphBuilder(tensors, self._level)
        for index, shape in zip(subgraph.inputs, shapes, strict=True):
            builder.add_input(index, shape)
        for position, node in enumerate(subgraph.nodes):
            layer = f"{layer_name(node, position, tensors)} ({node.custom or node.kind})"
            prefix = f"in its subgraph, {layer}: "
            with as_format_error(FormatError, InvalidModelError, prefix=prefix):
                if not widen_weights(node, tensors):
                    _require_supported(node)
                    self._add(builder, node, (*callers, number))
        outputs: list[int] = []
        for place in map(builder.operand_index, subgraph.outputs):
            operand = builder.operands[place]
            is_result = place not in (*builder.inputs, *outputs) and not operand.is_constant
            copy = f"{operand.name}.{len(builder.operands)}"
            outputs += [place] if is_result else builder.add("CAST", [place], [copy])
        return builder.graph(outputs, f"{subgraph.name or 'subgraph'}_{len(self._graphs)}")


def _require_supported(node: Node) -> None:
    if node.kind == "CUSTOM":
        raise FormatError("NNAPI has no equivalent of a custom operator")
    if node.kind not in NNAPI_NAMES.keys() | RULES.keys() | CONTROL_FLOW.keys():
        raise FormatError(f"NNAPI has no equivalent of {node.kind}")
