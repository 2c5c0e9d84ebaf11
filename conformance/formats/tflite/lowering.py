"""Gives a node its NNAPI form for a feature level."""

from collections.abc import Mapping, Sequence

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.tflite.decoding import Damaged
from conformance.formats.tflite.drafts import GraphDraft, NodeDraft
from conformance.formats.tflite.lowerings import LOWERINGS, by_table
from conformance.formats.tflite.mapping import CONTROL_FLOW, NNAPI_NAMES
from conformance.formats.tflite.subgraph import Node, Subgraph, Tensor
from conformance.model import Graph, Model, Operand, OperandType, Shape
from conformance.ops import InvalidModelError
from conformance.reference import check_model


def label(node: Node, position: int, tensors: Sequence[Tensor]) -> str:
    """A node has no name of its own."""
    return f"{tensors[node.outputs[0]].name if node.outputs else node.kind} #{position}"


def widen_weights(node: Node, tensors: list[Tensor]) -> bool:
    """Whether this node only turns float16 weights into float32, which is then done."""
    if node.kind != "DEQUANTIZE" or len(node.given) != 1 or len(node.outputs) != 1:
        return False
    source, output = tensors[node.given[0]], tensors[node.outputs[0]]
    if (
        source.value is None
        or source.sparsity
        or (source.type, output.type) != ("float16", "float32")
    ):
        return False
    value = source.value.astype(np.float32)
    tensors[node.outputs[0]] = output._replace(value=value, shape=value.shape)
    return True


class Lowering:
    def __init__(self, subgraphs: Sequence[Subgraph], feature_level: int) -> None:
        self._subgraphs = subgraphs
        self._level = feature_level
        self._open = [0]
        self._done: dict[tuple[int, tuple[Shape, ...]], Graph] = {}

    def layer(
        self, node: Node, tensors: Sequence[Tensor], inputs: Mapping[int, Shape]
    ) -> tuple[Graph, list[Shape]]:
        """A valid graph, and the outputs' shapes in TFLite. A FormatError is the obstacle."""
        draft = GraphDraft(tensors, self._level)
        _require_form(node)
        try:
            for index, shape in inputs.items():
                draft.feed(index, shape)
            self._add(draft, node)
            graph = draft.graph([draft.places[index] for index in node.outputs])
            level = check_model(Model(graph)).feature_level
        except InvalidModelError as error:
            raise FormatError(f"NNAPI doesn't allow it: {error}") from None
        if level > self._level:
            raise FormatError(f"it needs feature level {level}, not {self._level}")
        return graph, [draft.shapes[index] for index in node.outputs]

    def _add(self, draft: GraphDraft, node: Node) -> None:
        lower = self._control_flow if node.kind in CONTROL_FLOW else LOWERINGS.get(node.kind)
        try:
            with np.errstate(all="ignore"):
                (lower or by_table)(NodeDraft(draft, node))
        except (LookupError, ValueError, TypeError, ArithmeticError):
            raise FormatError(f"its tensors aren't those that {node.kind} takes") from None

    def _control_flow(self, node: NodeDraft) -> None:
        kind, positions = node.node.kind, range(len(node.node.inputs))
        options, fields = CONTROL_FLOW[kind]
        inputs, shapes = list(map(node.input, positions)), tuple(map(node.shape, positions))
        start = int(kind == "IF")  # Its condition comes before the subgraphs.
        graphs = [
            self._graph(getattr(node.options(options), field), shapes[start:]) for field in fields
        ]
        operands = (Operand(graph.name, OperandType.MODEL, (), subgraph=graph) for graph in graphs)
        node.finish(kind, [*inputs[:start], *map(node.graph.operand, operands), *inputs[start:]])

    def _graph(self, number: int, shapes: tuple[Shape, ...]) -> Graph:
        if number in self._open or not 0 <= number < len(self._subgraphs):
            raise Damaged(f"subgraph {number} is missing, or runs itself")
        limits.NESTING.check(len(self._open), "the nesting of subgraphs")
        if (number, shapes) not in self._done:
            self._open.append(number)
            try:
                self._done[number, shapes] = self._lowered(self._subgraphs[number], shapes)
            finally:
                self._open.pop()
        return self._done[number, shapes]

    def _lowered(self, subgraph: Subgraph, shapes: Sequence[Shape]) -> Graph:
        tensors = list(subgraph.tensors)
        draft = GraphDraft(tensors, self._level)
        for index, shape in zip(subgraph.inputs, shapes, strict=True):
            draft.feed(index, shape)
        for position, node in enumerate(subgraph.nodes):
            try:
                if not widen_weights(node, tensors):
                    _require_form(node)
                    self._add(draft, node)
            except (FormatError, InvalidModelError) as error:
                where = f"{label(node, position, tensors)} ({node.custom or node.kind})"
                raise FormatError(f"in its subgraph, {where}: {error}") from None
        outputs: list[int] = []
        for place in map(draft.place, subgraph.outputs):
            operand = draft.operands[place]
            is_result = place not in (*draft.inputs, *outputs) and not operand.is_constant
            copy = f"{operand.name}.{len(draft.operands)}"
            outputs += [place] if is_result else draft.add("CAST", [place], [copy])
        return draft.graph(outputs, f"{subgraph.name or 'subgraph'}_{len(self._done)}")


def _require_form(node: Node) -> None:
    if node.kind == "CUSTOM":
        raise FormatError("NNAPI has no form for a custom operator")
    if node.kind not in NNAPI_NAMES.keys() | LOWERINGS.keys() | CONTROL_FLOW.keys():
        raise FormatError(f"NNAPI has no form for {node.kind}")
