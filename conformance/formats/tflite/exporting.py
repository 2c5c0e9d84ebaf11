"""A model as a .tflite file."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance import ops
from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.tflite.differences import require_same_definition
from conformance.formats.tflite.encoding import encoded
from conformance.formats.tflite.mapping import BUILTINS, CONTROL_FLOW
from conformance.formats.tflite.operands import as_tensor
from conformance.formats.tflite.rewrites import REWRITES
from conformance.formats.tflite.schema import table
from conformance.formats.tflite.subgraph import OMITTED, Node, Subgraph, Tensor
from conformance.formats.tflite.translation import Translation
from conformance.model import Array, Graph, Model
from conformance.ops import OPERATIONS, NotKnownYet, Op
from conformance.ops.definition.params import Param
from conformance.reference.schedule import schedule
from conformance.reference.validation import as_result, before_computing, with_inputs

MOST_SUBGRAPHS = 1000
EXPORTED = {*BUILTINS, *CONTROL_FLOW, "CHANNEL_SHUFFLE", "GROUPED_CONV_2D"}


class Exported(NamedTuple):
    """`inputs` has the position among the model's of each of the file's inputs.

    The others are omitted, unread, or `parameters` whose values the file holds.
    """

    content: bytes
    inputs: Sequence[int]
    parameters: Sequence[int]


def model_bytes(case: Case) -> bytes:
    """Raises FormatError where TFLite has no faithful form."""
    if case.expect_error:
        raise FormatError("it is a model that NNAPI must refuse, which means nothing in TFLite")
    return exported(case.model, case.inputs).content


def exported(model: Model, inputs: Sequence[Array | None]) -> Exported:
    """Of a valid model, with the shapes that these inputs give."""
    if lacking := [name for name in model.operation_names if name not in EXPORTED]:
        raise FormatError(f"TFLite has no builtin that is defined as {', '.join(lacking)} is")
    writer = _Writer()
    main = writer.subgraph(model.main, inputs)
    read = {index for node in main.nodes for index in node.given}
    taken = [place for place, index in enumerate(model.main.inputs) if index in read]
    main = main._replace(inputs=tuple(model.main.inputs[place] for place in taken))
    parameters = [
        place for place, index in enumerate(model.main.inputs) if index in writer.parameters
    ]
    content = encoded([each.pruned() for each in (main, *writer.subgraphs)])
    return Exported(content, taken, parameters)


class _Writer:
    def __init__(self) -> None:
        self.subgraphs: list[Subgraph] = []
        """Those after the main one."""
        self.parameters: set[int] = set()
        """The main graph's operands that operations read as parameters."""

    def subgraph(self, graph: Graph, inputs: Sequence[Array | None] | None = None) -> Subgraph:
        known = list(map(before_computing, graph.operands))
        known = known if inputs is None else with_inputs(known, graph, inputs)
        tensors = list(map(_tensor, known))
        nodes: list[Node] = []
        for position in schedule(graph).order:
            name, reads, writes = operation = graph.operations[position]
            op = OPERATIONS[name]([known[i] for i in reads], [known[i] for i in writes])
            with suppress(NotKnownYet):
                for index, shape in zip(writes, op.infer(), strict=True):
                    known[index] = as_result(graph.operands[index], shape)
                    tensors[index] = _tensor(known[index])
            translation = Translation(op, operation, tensors)
            if inputs is not None:
                slots = (slot for slot in op.given_inputs if isinstance(slot, Param))
                self.parameters.update(*(translation.roles[slot.name] for slot in slots))
            try:
                nodes += self._nodes(op, translation)
            except FormatError as error:
                raise FormatError(f"{name}: {error}") from None
            except NotKnownYet:
                reason = "its TFLite form needs a parameter or a shape that only running tells"
                raise FormatError(f"{name}: {reason}") from None
        return Subgraph(graph.name, tensors, nodes, graph.inputs, graph.outputs)

    def _nodes(self, op: Op, translation: Translation) -> list[Node]:
        if op.name in CONTROL_FLOW:
            return [self._control_flow(translation)]
        require_same_definition(op)
        for rewrite in REWRITES.get(op.name, ()):
            rewrite(translation)
        return translation.nodes()

    def _control_flow(self, t: Translation) -> Node:
        inputs, outputs = t.roles["inputs"], t.roles["outputs"]
        if OMITTED in inputs:
            raise FormatError("TFLite passes no omitted operand to a subgraph")
        if t.name == "IF":
            numbers = self._number(t.op.then_graph), self._number(t.op.else_graph)
            inputs = [t["condition"], *inputs]
        else:  # In TFLite, a loop and its body give back all that they take.
            numbers = self._number(t.op.condition), self._number(t.op.body, is_body=True)
            outputs = outputs + [t.new(t.tensors[index]) for index in inputs[len(outputs) :]]
        kind, fields = CONTROL_FLOW[t.name]
        options = table(f"{kind}Options", **dict(zip(fields, numbers, strict=True)))
        return Node(t.name, (*inputs,), (*outputs,), options)

    def _number(self, graph: Graph, *, is_body: bool = False) -> int:
        """Each use gets a copy, as a subgraph in LiteRT holds the state of its one caller."""
        if len(self.subgraphs) >= MOST_SUBGRAPHS:
            raise FormatError(f"it would take over {MOST_SUBGRAPHS:,} subgraphs")
        subgraph = self.subgraph(graph)
        unchanged = subgraph.inputs[len(subgraph.outputs) :] if is_body else ()
        self.subgraphs.append(subgraph._replace(outputs=subgraph.outputs + unchanged))
        return len(self.subgraphs)


def _tensor(known: ops.Tensor) -> Tensor:
    return as_tensor(known.operand, known.known_shape)
