"""What loading would infer of a graph's operands, so that a written case can leave it out."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from enum import Flag, auto

from conformance.limits import LimitError
from conformance.model import UNQUANTIZED, Array, Graph, OperandType, Operation, Shape
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.ops.definition.slots import TensorSlot
from conformance.reference.schedule import full_order
from conformance.reference.validation import as_result, before_computing, with_inputs


class Fact(Flag):
    NONE = 0
    TYPE = auto()
    SHAPE = auto()
    QUANTIZATION = auto()


class Inferable:
    """`named` tells which operations are in the named form, as only those fill in a bias."""

    def __init__(
        self, graph: Graph, inputs: Sequence[Array | None] | None, named: Sequence[object]
    ) -> None:
        self.facts: dict[int, Fact] = defaultdict(lambda: Fact.NONE)
        self._graph = graph
        self._tensors = list(map(before_computing, graph.operands))
        self._read: set[int] = set()
        with suppress(InvalidModelError, LimitError):
            if inputs is not None:
                self._tensors = with_inputs(self._tensors, graph, inputs)
            for position in full_order(graph.operations):
                self._follow(graph.operations[position], is_named=bool(named[position]))

    def real_shape(self, index: int) -> Shape | None:
        return self._tensors[index].known_shape

    def _follow(self, operation: Operation, *, is_named: bool) -> None:
        name, reads, writes = operation
        kind, inputs = OPERATIONS[name], [self._tensors[index] for index in reads]
        op, results = kind(inputs), [self._graph.operands[index] for index in writes]
        if is_named:
            self._note_biases(op, reads)
        self._read.update(reads + writes)
        for position, (index, result) in enumerate(zip(writes, results, strict=True)):
            usual, _ = op.usual_output(position, len(writes), None)
            _, required = op.usual_output(position, len(writes), result.type)
            # Where no tensor sets the main type, as in FILL, the result's declaration does.
            if usual is result.type and any(each.type is op.main_type for each in inputs):
                self.facts[index] |= Fact.TYPE
            if (required or UNQUANTIZED) == result.quantization:
                self.facts[index] |= Fact.QUANTIZATION
        untold = [each._replace(shape=None) if each.type.is_tensor else each for each in results]
        with suppress(NotKnownYet):
            shapes = kind(inputs, list(map(Tensor, untold))).infer()
            for index, result, shape in zip(writes, results, shapes, strict=True):
                self._tensors[index] = as_result(result, shape)
                if result.shape == tuple(max(size, 0) for size in shape):
                    self.facts[index] |= Fact.SHAPE

    def _note_biases(self, op: Op, reads: Sequence[int]) -> None:
        slots = [slot for slot in op.given_inputs for _ in op.bound[slot.name]]
        for slot, index in zip(slots, reads, strict=True):
            operand = self._graph.operands[index]
            is_bias = isinstance(slot, TensorSlot) and operand.type is OperandType.TENSOR_INT32
            if is_bias and index not in self._read:
                assert isinstance(slot, TensorSlot)
                if slot.required_quantization(op, operand.type) == operand.quantization:
                    self.facts[index] |= Fact.QUANTIZATION
