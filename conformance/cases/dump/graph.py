"""Turns one graph into the keys of a case file, without what loading would infer anyway."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Flag, IntEnum, auto
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from conformance.cases.case import Case
from conformance.cases.naming import Names, tensor_name
from conformance.graphs.params import NamedArguments, decode_params, spans_of
from conformance.graphs.values import as_lists, shortest
from conformance.limits import LimitError
from conformance.model import (
    UNQUANTIZED,
    Array,
    Graph,
    Operand,
    OperandType,
    Operation,
    Shape,
    Storage,
)
from conformance.ops import OPERATIONS, InvalidModelError, Op
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.framework.types import BIASES
from conformance.reference.inference import declared_shape, infer_graph, initial_tensors

Keys = dict[str, Any]
LongTensor = Callable[[str, Array], object]
"""Takes the name and the values of a long tensor, and returns what to write in their place."""

LONGEST_INLINE, LONGEST_EXACT_INLINE = 64, 256
"""A tensor with more values than this goes into a .npy file."""
LONGEST_UNIFORM_LIST = 8
DEEPEST_NESTING = 2
MOST_TENSORS_WITHOUT_ROLES = 4


class Detail(IntEnum):
    """Says how much is spelled out.

    BRIEF omits what loading infers. DECLARED states each result's type and shape. EXACT also lists
    NNAPI's operands in the place of named parameters, and keeps their names.
    """

    BRIEF = 0
    DECLARED = 1
    EXACT = 2


class Field(Flag):
    """Names the parts of an operand's declaration that loading may infer."""

    NONE = 0
    TYPE = auto()
    SHAPE = auto()
    QUANTIZATION = auto()


class Style(NamedTuple):
    """Holds the choices that all the graphs of one written case share."""

    detail: Detail
    long_tensor: LongTensor
    subgraph_names: Mapping[Graph, str]


class InferredFields:
    """Finds the fields of each operand that loading would infer, and the shapes it would know.

    `named` tells which operations have named arguments, as only those get a bias's scale filled in.
    """

    def __init__(
        self, graph: Graph, inputs: Sequence[Array | None] | None, named: Sequence[object]
    ) -> None:
        self.fields: dict[int, Field] = defaultdict(lambda: Field.NONE)
        self.tensors = initial_tensors(graph)
        self._graph, self._named = graph, named
        self._read: set[int] = set()
        with suppress(InvalidModelError, LimitError):
            self.tensors = initial_tensors(graph, inputs)
            try:
                for position, _, shapes in infer_graph(graph, self.tensors, check=False):
                    self._note_operation(position, shapes)
            except InvalidModelError as error:  # Its outputs' types may still be inferred.
                self._note_operation(error.operation or 0, None)

    def _note_operation(self, number: int, shapes: Sequence[Shape] | None) -> None:
        name, reads, writes, _ = self._graph.operations[number]
        inputs = [self.tensors[index] for index in reads]
        op, results = OPERATIONS[name](inputs), [self._graph.operands[index] for index in writes]
        if self._named[number]:
            self._note_biases(op, reads)
        self._read.update(reads + writes)
        for position, (index, result) in enumerate(zip(writes, results, strict=True)):
            usual, _ = op.usual_output(position, len(writes), None)
            _, required = op.usual_output(position, len(writes), result.type)
            # Where no tensor sets the main type, as in FILL, the result's declaration does.
            if usual is result.type and any(each.type is op.main_type for each in inputs):
                self.fields[index] |= Field.TYPE
            if (required or UNQUANTIZED) == result.quantization:
                self.fields[index] |= Field.QUANTIZATION
            if shapes and result.shape == declared_shape(shapes[position]):
                self.fields[index] |= Field.SHAPE

    def _note_biases(self, op: Op, reads: Sequence[int]) -> None:
        slots = [slot for slot in op.given_inputs for _ in op.operands[slot.name]]
        for slot, index in zip(slots, reads, strict=True):
            operand = self._graph.operands[index]
            if index in self._read or not isinstance(slot, TensorSlot):
                continue
            is_bias = operand.type in BIASES
            if is_bias and slot.required_quantization(op, operand.type) == operand.quantization:
                self.fields[index] |= Field.QUANTIZATION


class GraphKeys:
    """Builds the `inputs`, `constants`, `temporaries`, `operations` and `outputs` of a graph."""

    def __init__(self, case: Case, graph: Graph, style: Style) -> None:
        self._case, self._graph, self._style = case, graph, style
        self._is_main = graph is case.model.main
        self._is_exact = style.detail is Detail.EXACT
        self._reads = Counter(index for each in graph.operations for index in each.inputs)
        self._named = self._named_arguments()
        self._names = self._operand_names()

    @cached_property
    def _inferred(self) -> InferredFields:
        inputs = self._case.inputs if self._is_main else None
        return InferredFields(self._graph, inputs, self._named)

    def keys(self) -> Keys:
        graph, operands = self._graph, self._graph.operands
        given = dict(zip(graph.inputs, self._case.inputs, strict=True)) if self._is_main else {}
        ends = {*graph.inputs, *graph.outputs}
        inner = [i for i in self._names if i not in ends and not operands[i].subgraph]
        constants = [index for index in inner if operands[index].is_constant]
        written = {index for operation in graph.operations for index in operation.outputs}
        temporaries = {
            self._names[i]: keys
            for i in inner
            if not operands[i].is_constant and ((keys := self._declaration(i)) or i not in written)
        }
        keys = {
            "inputs": {
                self._names[i]: self._input_keys(i, given[i]) if given else self._declaration(i)
                for i in graph.inputs
            },
            "constants": {
                self._names[i]: self._input_keys(i, operands[i].value) for i in constants
            },
            "temporaries": temporaries,
            "operations": list(map(self._operation, graph.operations, self._named)),
            "outputs": {self._names[i]: self._output(n, i) for n, i in enumerate(graph.outputs)},
        }
        keys = self._shortened(keys) if self._style.detail is Detail.BRIEF else keys
        if not any(keys.get("outputs", {}).values()):
            keys["outputs"] = list(keys.get("outputs", ()))
        return non_empty(keys) | {key: keys[key] for key in keys.keys() & {"expect"}}

    def _named_arguments(self) -> list[NamedArguments | None]:
        """Returns each operation's named arguments, or None where its operands must be listed."""
        graph = self._graph
        if self._is_exact:
            return [None] * len(graph.operations)
        kept = {i for i, n in self._reads.items() if n > 1 and graph.operands[i].type.is_tensor}
        kept.update(graph.inputs, graph.outputs, *(each.outputs for each in graph.operations))
        return [decode_params(graph, operation, kept) for operation in graph.operations]

    def _operand_names(self) -> dict[int, str]:
        """Returns a unique name for each operand that the text shows, by index."""
        operands, names = self._graph.operands, Names()
        if self._is_exact:  # Results and reports know a tensor by the name that it had.
            wanted = {index: operand.name or "tensor" for index, operand in enumerate(operands)}
        else:
            wanted = {index: tensor_name(name) for index, name in self._shown_names().items()}
        for name in self._style.subgraph_names.values():
            names.unique(name)
        return {
            index: self._style.subgraph_names[subgraph]
            if (subgraph := operands[index].subgraph)
            else names.unique(name)
            for index, name in wanted.items()
        }

    def _shown_names(self) -> dict[int, str]:
        """Names the operands that aren't written as `params`, in the order of their first use."""
        graph = self._graph
        wanted = {index: graph.operands[index].name for index in graph.inputs + graph.outputs}
        for operation, named in zip(graph.operations, self._named, strict=True):
            shown = chain(*named.roles.values()) if named else operation.inputs
            labels = self._parameter_names(operation)
            for index in (*shown, *operation.outputs):
                if index is not None:
                    wanted.setdefault(index, labels.get(index, graph.operands[index].name))
        for index, operand in enumerate(graph.operands):
            if index not in self._reads:
                wanted.setdefault(index, operand.name)
        return wanted

    def _parameter_names(self, operation: Operation) -> dict[int, str]:
        return {
            index: f"{slot.name}_{part.label}".rstrip("_")
            for slot, form, start, stop in spans_of(self._graph, operation)
            for part, index in zip(form, operation.inputs[start:stop], strict=True)
            if isinstance(slot, Param) and self._reads[index] == 1
            if self._graph.operands[index].is_constant
        }

    def _operation(self, operation: Operation, named: NamedArguments | None) -> Keys:
        keys: Keys = {"op": operation.name}
        if named is None:
            keys["operands"] = [self._names[index] for index in operation.inputs]
        else:
            inputs = self._arguments(operation, named)
            keys |= non_empty({"inputs": inputs, "params": named.params})
        keys["outputs"] = [self._names[index] for index in operation.outputs]
        version, traits = operation.tflite
        form = non_empty({"version": version, "traits": list(map(str, traits))})
        return keys | non_empty({"tflite": form})

    def _arguments(self, operation: Operation, named: NamedArguments) -> object:
        """Lists the tensors in order if they are few and none is skipped, or else by role."""
        slots = OPERATIONS[operation.name].input_slots
        roles = {
            role: [self._names[index] for index in indexes if index is not None]
            for role, indexes in named.roles.items()
            if indexes != [None]
        }
        in_order = [s.name for s in slots if s.takes_tensor and s.name not in named.params]
        is_plain = (
            list(roles) == in_order[: len(roles)] and len(roles) <= MOST_TENSORS_WITHOUT_ROLES
        )
        if is_plain or any(slot.variadic for slot in slots):
            return [name for names in roles.values() for name in names]
        return {role: names[0] for role, names in roles.items()}

    def _shortened(self, keys: Keys) -> Keys:
        """Writes a single operation in the short form, with `op`, where that means the same."""
        first, *others = keys["operations"] or [{}]
        tensors, outputs = [*keys["inputs"], *keys["constants"]], keys["outputs"]
        arguments = first.get("inputs", [])
        by_name = arguments == dict(zip(tensors, tensors, strict=True))
        if others or first.keys() & {"operands", "tflite"} or keys["temporaries"] or not outputs:
            return keys
        if first.get("outputs") != list(outputs) or not (by_name or arguments == tensors):
            return keys
        short = {"op": first["op"], "by_name": by_name, "inputs": keys["inputs"]}
        short |= {"constants": keys["constants"], "params": first.get("params")}
        output, *more = outputs.values()
        is_implied = len(OPERATIONS[first["op"]].output_slots) == 1 and not more
        return short | (
            output if is_implied and output.keys() <= {"expect"} else {"outputs": outputs}
        )

    def _declaration(self, index: int) -> Keys:
        operand, is_brief = self._graph.operands[index], self._style.detail is Detail.BRIEF
        inferred = self._inferred.fields[index] if is_brief else Field.NONE
        keys: Keys = {}
        if Field.TYPE not in inferred:
            # With no dimensions, `float32` would mean the scalar type.
            keys["type"] = operand.type.name.lower() if _has_rank_0(operand) else str(operand.type)
        if operand.type.is_tensor and Field.SHAPE not in inferred:
            keys["shape"] = "unknown" if operand.shape is None else list(operand.shape)
        return keys if Field.QUANTIZATION in inferred else keys | _quantization(operand)

    def _input_keys(self, index: int, value: Array | None) -> Keys:
        operand, keys = self._graph.operands[index], self._declaration(index)
        if operand.type is OperandType.TENSOR_FLOAT32 and not (
            self._is_exact or _has_rank_0(operand)
        ):
            keys.pop("type", None)
        if value is None:
            return keys | {"omitted": True}
        is_declared = value.shape == operand.shape
        keys["data"] = self._values(index, value, is_shape_known=is_declared)
        is_nested = isinstance(keys["data"], list) and value.ndim <= DEEPEST_NESTING
        if is_declared and is_nested and not self._is_exact:
            keys.pop("shape", None)
        if operand.sparse_block is not None:
            keys["sparse"] = list(operand.sparse_block)
        is_shared = operand.value is not None and operand.storage is Storage.SHARED
        return keys | {"storage": "shared"} if is_shared else keys

    def _output(self, position: int, index: int) -> Keys:
        keys = self._declaration(index)
        if self._is_main and position in self._case.ignored:
            keys["ignore"] = True
        if self._is_main and (value := self._case.expected[position]) is not None:
            may_infer = not (self._is_exact or self._case.expect_error)
            is_known = may_infer and self._inferred.tensors[index].known_shape == value.shape
            keys["expect"] = self._values(index, value, is_shape_known=is_known)
        return keys

    def _values(self, index: int, value: Array, *, is_shape_known: bool) -> object:
        if is_shape_known and value.size > LONGEST_UNIFORM_LIST:
            first = value.flat[:1]
            if value.flat[-1] == first[0] and value.tobytes() == first.tobytes() * value.size:
                return {"fill": as_lists(first)[0]}
        if is_shape_known and (value.ndim > DEEPEST_NESTING or not value.size):
            inline = value.ravel()
        else:
            inline = value
        longest = LONGEST_EXACT_INLINE if self._is_exact else LONGEST_INLINE
        if value.size > longest or 0 in inline.shape[:-1]:
            return self._style.long_tensor(self._names[index], value)
        return as_lists(inline)


def _has_rank_0(operand: Operand) -> bool:
    return operand.type.is_tensor and operand.shape == ()


def _quantization(operand: Operand) -> Keys:
    scale, zero_point, channel_scales, channel_dim, block_size = operand.quantization
    keys = non_empty({"scale": shortest(scale), "zero_point": zero_point, "block_size": block_size})
    if channel_scales:
        return keys | {"channel_scales": shortest(channel_scales), "channel_dim": channel_dim}
    return {"scale": 0} | keys if operand.type.is_quantized else keys


def non_empty(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}
