"""Writes a model as a .tflite file."""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import BUILTINS, CONTROL_FLOW
from conformance.formats.tflite.flatbuffer import (
    OMITTED,
    Node,
    Subgraph,
    TfliteFile,
    add_tensor,
    make_table,
)
from conformance.formats.tflite.forms import least_version
from conformance.formats.tflite.from_model.builder import BuiltinBuilder
from conformance.formats.tflite.from_model.rules import REWRITES
from conformance.formats.tflite.operands import to_tensor
from conformance.formats.tflite.sparsity import sparse
from conformance.formats.tflite.writing import file_of
from conformance.model import Array, Graph, Model, Operand, Operation, Trait
from conformance.ops import NotKnownYet, Op
from conformance.ops.framework.params import Param
from conformance.reference.inference import infer_graph, initial_tensors
from conformance.runtimes.litert_differences import difference

MOST_SUBGRAPHS = 1000
EXPORTED = {*BUILTINS, *CONTROL_FLOW, "CHANNEL_SHUFFLE", "GROUPED_CONV_2D"}
DENSIFIED_TYPES = ("float32", "float16", "int8")
SPARSE_KERNELS = (
    ("float32", "float32", (1, 1)),
    ("float32", "float32", (1, 4)),
    ("float32", "int8", (1, 16)),
    ("int8", "int8", (1, 16)),
)
"""FULLY_CONNECTED reads sparse weights itself with these types of input and weights, and blocks."""


class ExportedModel(NamedTuple):
    """An ExportedModel is a .tflite file, with a list of the model's inputs that it takes.

    `inputs` has the position in the model of each input of the file. The model's other inputs are
    omitted, unread, or `parameters`, whose values are written into the file.
    """

    file: TfliteFile
    inputs: Sequence[int]
    parameters: Sequence[int]


def model_bytes(case: Case) -> bytes:
    """Returns a case's model as a .tflite file. Raises FormatError if TFLite can't express it."""
    if case.expect_error:
        raise FormatError("it is a model that NNAPI must refuse, which means nothing in TFLite")
    return export_model(case.model, case.inputs).file.content


def export_model(model: Model, inputs: Sequence[Array | None]) -> ExportedModel:
    """Converts a valid model, with the shapes and parameters that these inputs give it."""
    if lacking := [name for name in model.operation_names if name not in EXPORTED]:
        raise FormatError(f"TFLite has no builtin with the same definition as {', '.join(lacking)}")
    writer = _SubgraphWriter()
    main = writer.subgraph(model.main, inputs)
    read = {index for node in main.nodes for index in node.given}
    taken = [at for at, index in enumerate(model.main.inputs) if index in read]
    parameters = [at for at, index in enumerate(model.main.inputs) if index in writer.parameters]
    main = main._replace(inputs=tuple(model.main.inputs[at] for at in taken))
    file = file_of([main, *writer.subgraphs])
    return ExportedModel(file, taken, parameters)


def exported_nodes(graph: Graph, inputs: Sequence[Array | None] | None) -> Subgraph:
    """Converts a graph that runs no other, with its variables and sparse constants as ours."""
    return _SubgraphWriter().subgraph(graph, inputs)


def _passed_through(graph: Graph, operation: Operation) -> dict[int, int]:
    """Maps a subgraph's output to its source, if the operation is a copy that only NNAPI needs."""
    if operation.name != "CAST" or Trait.PASSED_THROUGH not in operation.tflite.traits:
        return {}
    (source,), (result,) = operation.inputs, operation.outputs
    is_copy = graph.operands[source][1:4] == graph.operands[result][1:4]
    is_read = any(result in each.inputs for each in graph.operations)
    return {result: source} if is_copy and not is_read else {}


def _with_sparse(node: Node, operands: Sequence[Operand], b: BuiltinBuilder) -> Node:
    """Writes a node's sparse constants. All but the weights of a sparse kernel are densified."""
    places = {}
    for position, index in enumerate(node.inputs):
        operand = operands[index] if 0 <= index < len(operands) else None
        if operand and operand.value is not None and (block := operand.sparse_block):
            tensor = b.tensors[index]
            if tensor.type not in DENSIFIED_TYPES:
                raise FormatError(f"TFLite has no sparse {tensor.type}")
            has_kernel = (node.kind, position) == ("FULLY_CONNECTED", 1) and (
                (b.tensors[node.inputs[0]].type, tensor.type, block) in SPARSE_KERNELS
            )
            is_densified = not has_kernel or Trait.DENSIFIED in b.form.traits
            stored = sparse(tensor, operand.value, block)._replace(is_densified=is_densified)
            places[index] = add_tensor(b.tensors, stored)
    return node.renumbered(places)


class _SubgraphWriter:
    def __init__(self) -> None:
        self.subgraphs: list[Subgraph] = []
        """The subgraphs that IF and WHILE run. In the file they follow the main one."""
        self.parameters: set[int] = set()
        """The main graph's operands that operations read as parameters."""

    def subgraph(self, graph: Graph, inputs: Sequence[Array | None] | None = None) -> Subgraph:
        known = initial_tensors(graph, inputs)
        tensors = [to_tensor(each.operand, each.known_shape) for each in known]
        nodes: list[Node] = []
        used = {*graph.outputs, *(index for each in graph.operations for index in each.inputs)}
        outputs = graph.outputs
        for position, op, _ in infer_graph(graph, known):
            operation = graph.operations[position]
            if inputs is None and (copied := _passed_through(graph, operation)):
                outputs = tuple(copied.get(index, index) for index in outputs)
                continue
            for index in operation.outputs:
                tensors[index] = to_tensor(known[index].operand, known[index].known_shape)
            builder = BuiltinBuilder(op, operation, tensors, used)
            if inputs is not None:
                slots = (slot for slot in op.given_inputs if isinstance(slot, Param))
                self.parameters.update(*(builder.roles[slot.name] for slot in slots))
            try:
                nodes += self._nodes(op, builder, graph.operands)
            except FormatError as error:
                raise FormatError(f"{op.name}: {error}") from None
            except NotKnownYet:
                reason = "TFLite needs a parameter or a shape that is known only at run time"
                raise FormatError(f"{op.name}: {reason}") from None
        return Subgraph(graph.name, tensors, nodes, graph.inputs, outputs)

    def _nodes(self, op: Op, builder: BuiltinBuilder, operands: Sequence[Operand]) -> list[Node]:
        if op.name in CONTROL_FLOW:
            return [_with_sparse(self._control_flow(builder), operands, builder)]
        if why := difference(op):
            raise FormatError(why)
        for rewrite in REWRITES.get(op.name, ()):
            rewrite(builder)
        earlier, (own,), later = (
            [_with_sparse(node, operands, builder) for node in nodes]
            for nodes in (builder.earlier, [builder.node()], builder.later)
        )
        version = builder.form.version or least_version(own, builder.tensors)
        return [*earlier, own._replace(version=version), *later]

    def _control_flow(self, b: BuiltinBuilder) -> Node:
        inputs, outputs = b.roles["inputs"], b.roles["outputs"]
        if OMITTED in inputs:
            raise FormatError("TFLite passes no omitted operand to a subgraph")
        if b.name == "IF":
            numbers = self._number(b.op.then_graph), self._number(b.op.else_graph)
            inputs = [b["condition"], *inputs]
        else:  # In TFLite, a loop and its body have an output for each of their inputs.
            numbers = self._number(b.op.condition), self._number(b.op.body, is_body=True)
            outputs = outputs + [b.new(b.tensors[index]) for index in inputs[len(outputs) :]]
        kind, fields = CONTROL_FLOW[b.name]
        options = make_table(f"{kind}Options", **dict(zip(fields, numbers, strict=True)))
        return Node(b.name, (*inputs,), (*outputs,), options)

    def _number(self, graph: Graph, *, is_body: bool = False) -> int:
        """Adds a subgraph and returns its index.

        Each use gets a copy, because a subgraph in LiteRT holds the state of its one caller.
        """
        if len(self.subgraphs) >= MOST_SUBGRAPHS:
            raise FormatError(f"it would take over {MOST_SUBGRAPHS:,} subgraphs")
        subgraph = self.subgraph(graph)
        unchanged = subgraph.inputs[len(subgraph.outputs) :] if is_body else ()
        self.subgraphs.append(subgraph._replace(outputs=subgraph.outputs + unchanged))
        return len(self.subgraphs)
