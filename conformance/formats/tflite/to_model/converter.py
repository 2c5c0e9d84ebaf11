"""Converts one TFLite node, with any subgraphs that it runs, to a graph for NNAPI or for LiteRT."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.tflite.builtins import CONTROL_FLOW, NNAPI_NAMES
from conformance.formats.tflite.flatbuffer import DamagedModelError, Node, Subgraph, Tensor
from conformance.formats.tflite.sparsity import fold_densify
from conformance.formats.tflite.to_model import litert_rules, nnapi_rules
from conformance.formats.tflite.to_model.builder import NodeBuilder, SubgraphBuilder
from conformance.formats.tflite.to_model.composites import decomposed
from conformance.graphs.errors import FieldError
from conformance.model import (
    LITERT_ONLY,
    Array,
    Graph,
    Model,
    Operand,
    OperandType,
    Shape,
    TfliteForm,
    Trait,
)
from conformance.ops import InvalidModelError
from conformance.reference import check_model


def layer_name(node: Node, position: int, tensors: Sequence[Tensor]) -> str:
    """Names a node after its first output and its position, since it has no name of its own."""
    return f"{tensors[node.outputs[0]].name if node.outputs else node.kind} #{position}"


def unknown_part(node: Node, tensors: Sequence[Tensor]) -> str:
    """Says what the file has for a node that can't be read, or returns "" if there is nothing."""
    unread = (tensors[index] for index in (*node.given, *node.outputs) if tensors[index].unknown)
    return node.unknown or next((f"{each.name} {each.unknown}" for each in unread), "")


def widen_weights(node: Node, tensors: list[Tensor]) -> bool:
    """Folds a DEQUANTIZE of float16 weights into `tensors`. Returns False for any other node."""
    if node.kind != "DEQUANTIZE" or len(node.given) != 1 or len(node.outputs) != 1:
        return False
    source, output = tensors[node.given[0]], tensors[node.outputs[0]]
    is_widening = (source.type, output.type) == ("float16", "float32")
    if source.value is None or source.sparsity or source.unknown or not is_widening:
        return False
    value = source.value.astype(np.float32)
    tensors[node.outputs[0]] = output._replace(value=value, shape=value.shape)
    return True


class NodeConverter:
    """Converts the nodes of one model, and each subgraph once for each set of input shapes.

    The feature level LITERT_ONLY stands for LiteRT.
    """

    def __init__(self, subgraphs: Sequence[Subgraph], feature_level: int) -> None:
        self._subgraphs = subgraphs
        self._level = feature_level
        self._for_nnapi = feature_level != LITERT_ONLY
        main = subgraphs[0]
        # A subgraph may read what it is passed any number of times.
        reads = Counter(i for node in main.nodes for i in node.given * (1 + bool(node.subgraphs)))
        self._unshared = {index for index in main.inputs if reads[index] == 1}
        self._graphs: dict[tuple[int, tuple[Shape, ...]], Graph] = {}

    def layer(
        self, node: Node, tensors: list[Tensor], inputs: Mapping[int, Array]
    ) -> tuple[Graph, list[Shape]]:
        """Returns a valid graph for the node, and the shapes that its outputs have in TFLite.

        Raises a FormatError that says why, if there is no such graph at this feature level.
        """
        builder = SubgraphBuilder(tensors, self._level)
        builder.unshared = self._unshared
        self._require_supported(node, tensors)
        prefix = "NNAPI doesn't allow it: " if self._for_nnapi else "the reference lacks this use: "
        with as_format_error(InvalidModelError, prefix=prefix):
            for index, value in inputs.items():
                builder.add_input(index, value.shape)
                builder.values[builder.inputs[-1]] = value
            self._add(builder, node, callers=(0,))
            graph = builder.graph([builder.operand_indexes[index] for index in node.outputs])
            level = check_model(Model(graph), for_nnapi=self._for_nnapi).feature_level
        if level > self._level:
            raise FormatError(f"it needs feature level {level}, not {self._level}")
        return graph, [builder.shapes[index] for index in node.outputs]

    def _require_supported(self, node: Node, tensors: Sequence[Tensor]) -> None:
        if unknown := unknown_part(node, tensors):
            raise FormatError(unknown)
        if self._for_nnapi and node.kind not in {*NNAPI_NAMES, *nnapi_rules.RULES, *CONTROL_FLOW}:
            kind = "a custom operator" if node.kind == "CUSTOM" else node.kind
            raise FormatError(f"NNAPI has no equivalent of {kind}")

    def _add(self, builder: SubgraphBuilder, node: Node, callers: tuple[int, ...]) -> None:
        """Adds a node's operations. `callers` lists the subgraphs that lead to the node."""
        try:
            with np.errstate(all="ignore"):
                if node.kind in CONTROL_FLOW:
                    self._control_flow(NodeBuilder(builder, node), callers)
                elif self._for_nnapi:
                    rule = nnapi_rules.RULES.get(node.kind, nnapi_rules.convert_by_table)
                    rule(NodeBuilder(builder, node))
                else:
                    litert_rules.add_node(builder, node)
        except (LookupError, ValueError, TypeError, ArithmeticError, FieldError):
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
        subgraph, origins = decomposed(self._subgraphs, number)
        tensors = list(subgraph.tensors)
        builder = SubgraphBuilder(tensors, self._level)
        fold = widen_weights if self._for_nnapi else fold_densify
        for index, shape in zip(subgraph.inputs, shapes, strict=True):
            builder.add_input(index, shape)
        for (position, _), node in zip(origins, subgraph.nodes, strict=True):
            layer = f"{layer_name(node, position, tensors)} ({node.custom or node.kind})"
            prefix = f"in its subgraph, {layer}: "
            with as_format_error(FormatError, InvalidModelError, prefix=prefix):
                if not fold(node, tensors):
                    self._require_supported(node, tensors)
                    self._add(builder, node, (*callers, number))
        outputs: list[int] = []
        for place in map(builder.operand_index, subgraph.outputs):
            is_given = place in (*builder.inputs, *outputs) or builder.operands[place].is_constant
            outputs.append(_copy(builder, place) if is_given else place)
        return builder.graph(outputs, f"{subgraph.name or 'subgraph'}_{len(self._graphs)}")


def _copy(builder: SubgraphBuilder, place: int) -> int:
    """Copies an operand, since each output of our graphs is the result of an operation."""
    (copy,) = builder.add(
        "CAST", [place], [f"{builder.operands[place].name}.{len(builder.operands)}"]
    )
    form = TfliteForm(traits=(Trait.PASSED_THROUGH,))
    builder.operations[-1] = builder.operations[-1]._replace(tflite=form)
    return copy
