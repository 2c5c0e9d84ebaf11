"""Turns a graph's declared tensors into operands, and infers what the declarations leave out."""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np

from conformance.cases.load.data import DataSource
from conformance.cases.syntax.schema import (
    SCALAR_TYPES,
    TENSOR_TYPES,
    ConstantSpec,
    InputSpec,
    OutputSpec,
    TemporarySpec,
    parse_type,
)
from conformance.graphs.errors import FieldError, KeyPath
from conformance.graphs.params import Roles
from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Operation, Quantization
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.intervals.precision import SINGLE
from conformance.reference.inference import declared_tensor, infer_outputs, inferred_tensor

MAIN = ""
"""This is the main graph's name, which no subgraph can have."""

MOST_UNNAMED_OUTPUTS = 1000

_UNDECLARED = OutputSpec.model_construct()


class TensorTable:
    """Holds a graph's operands while it is built, with what is declared and known of each."""

    def __init__(self, graph: str, source: DataSource, *, expect_error: bool) -> None:
        self._graph = graph
        self._source = source
        self._specs: dict[int, TemporarySpec] = {}
        self.expect_error = expect_error
        self.operands: list[Operand] = []
        self.indexes: dict[str, int] = {}
        self.paths: dict[str, KeyPath] = {}
        self.known: dict[int, Tensor] = {}
        self.input_values: list[Array | None] = []

    def add(self, operand: Operand) -> int:
        self.indexes[operand.name] = len(self.operands)
        self.operands.append(operand)
        return len(self.operands) - 1

    def add_undeclared(self, name: str) -> int:
        return self.add(Operand(name, OperandType.TENSOR_FLOAT32, None))

    def spec(self, index: int) -> TemporarySpec:
        return self._specs.get(index, _UNDECLARED)

    def tensors(self, indexes: Iterable[int]) -> list[Tensor]:
        def tensor(operand: Operand, known: Tensor | None) -> Tensor:
            if known is None:
                return declared_tensor(operand)
            return Tensor(operand, known.known_shape, known.known_data, omitted=known.omitted)

        return [tensor(self.operands[index], self.known.get(index)) for index in indexes]

    def declare(self, name: str, spec: TemporarySpec, path: KeyPath) -> None:
        """Adds a tensor that the file declares at `path`, and makes its data."""
        if name in self.indexes:
            if self.expect_error and isinstance(spec, OutputSpec):
                return  # NNAPI's C API can list one operand as both an input and an output.
            section = self.paths[name][-2]
            raise FieldError(f"{name} is already declared under {section}", at_key=True)
        if isinstance(spec.channel_scales, dict):
            spec = spec.model_copy(update={"channel_scales": self._channel_scales(name, spec)})
        index = self.add_undeclared(name)
        self._specs[index], self.paths[name] = spec, path
        value = spec.expect if isinstance(spec, OutputSpec) else getattr(spec, "data", None)
        self.operands[index] = _declared_operand(name, spec, value)
        if isinstance(spec, ConstantSpec) or (isinstance(spec, InputSpec) and self._graph == MAIN):
            self._give_value(index, spec)
        elif self._graph != MAIN and (value is not None or getattr(spec, "omitted", False)):
            raise FieldError("a subgraph's inputs and outputs take their values from its caller")

    def is_fully_declared(self, index: int) -> bool:
        spec, type_ = self.spec(index), self.operands[index].type
        return (
            spec.type is not None
            and spec.shape is not None
            and (_states_quantization(spec) or not type_.is_quantized)
        )

    def add_unnamed_outputs(self, operation: Operation) -> tuple[int, ...]:
        """Adds the usual outputs of an operation for which the case names none."""
        op, count = OPERATIONS[operation.name], 1
        with suppress(InvalidModelError, NotKnownYet):
            count = min(
                op(self.tensors(operation.inputs)).usual_output_count(), MOST_UNNAMED_OUTPUTS
            )
        names = [slot.name for slot in op.output_slots][:count]
        if op.output_slots[-1].variadic:
            names = [f"output_{number}" for number in range(count)]
        return tuple(self.add_undeclared(f"{n}_out" if n in self.indexes else n) for n in names)

    def infer_operation(self, operation: Operation, roles: Roles) -> None:
        """Fills in the types, scales and shapes that a case leaves out of one operation.

        Only inputs in `roles` get a scale, so the exact form keeps its inputs as they are written.
        """
        kind, inputs, outputs = OPERATIONS[operation.name], operation.inputs, operation.outputs
        op = partial(kind, for_nnapi=self.expect_error and kind.code is not None)
        self._fill_in_input_scales(op(self.tensors(inputs)), roles)
        untyped = op(self.tensors(inputs))
        if untyped.is_dynamic_range:
            self._narrow_random_weights(inputs)
        for position, index in enumerate(outputs):
            if not isinstance(self.spec(index), InputSpec):
                self.operands[index] = self._typed_output(index, untyped, position, len(outputs))
        with suppress(NotKnownYet):
            inferred = infer_outputs(op(self.tensors(inputs), self.tensors(outputs)))
            for index, (operand, shape) in zip(outputs, inferred, strict=True):
                if self.spec(index).shape is None:
                    self.operands[index] = operand
                self.known[index] = inferred_tensor(self.operands[index], shape)

    def copy_first_input_type(self, operation: Operation) -> None:
        """Types an invalid operation's outputs like its first input, to add no second mistake."""
        inputs = (self.operands[index] for index in operation.inputs)
        first = next((operand for operand in inputs if operand.type.is_tensor), None)
        for index in operation.outputs:
            operand, spec = self.operands[index], self.spec(index)
            if first is None or isinstance(spec, InputSpec):
                continue
            if spec.type is None and operand.type is OperandType.TENSOR_FLOAT32:
                operand = operand._replace(type=first.type)
            if operand.type is first.type and spec.scale is None and not any(operand.quantization):
                operand = operand._replace(quantization=first.quantization)
            self.operands[index] = operand

    def _channel_scales(self, name: str, spec: TemporarySpec) -> list[float]:
        """Makes the scales that are given as data, one for each channel or block of the shape."""
        shape, dim = spec.shape if isinstance(spec.shape, tuple) else (), spec.channel_dim or 0
        count = None
        if dim < len(shape):
            count = (math.prod(shape) // spec.block_size if spec.block_size else shape[dim],)
        operand = Operand(name, OperandType.TENSOR_FLOAT32, count)
        try:
            scope = f"{self._graph} channel_scales"
            scales = self._source.data(spec.channel_scales, operand, scope, any_size=True)
        except FieldError as error:
            error.path = ("channel_scales", *error.path)
            raise
        return list(scales.ravel().tolist())

    def _give_value(self, index: int, spec: InputSpec) -> None:
        operand = self.operands[index]
        if spec.omitted and spec.data is not None:
            raise FieldError("an omitted operand has no `data`", "data", at_key=True)
        value = None if spec.omitted else self._data(operand, spec)
        if value is not None and spec.shape is None and operand.type.is_tensor:
            operand = operand._replace(shape=value.shape)
        if isinstance(spec, ConstantSpec):
            name, type_, shape, quantization = operand[:4]
            operand = Operand(name, type_, shape, quantization, value, spec.storage, spec.omitted)
            if spec.sparse:
                block = (1,) * len(shape or ()) if spec.sparse is True else spec.sparse
                operand = operand._replace(sparse_block=block)
        else:
            self.input_values.append(value)
            self.known[index] = Tensor.holding(operand, value)
        self.operands[index] = operand

    def _data(self, operand: Operand, spec: InputSpec) -> Array:
        if spec.data is None and not operand.is_fully_specified:
            raise FieldError(f"{operand.name} needs `data`, or a full `shape` for random data")
        any_size = self.expect_error and isinstance(spec, ConstantSpec)
        try:
            return self._source.data(spec.data, operand, self._graph, any_size=any_size)
        except FieldError as error:
            error.path = ("data", *error.path)
            raise

    def _fill_in_input_scales(self, op: Op, roles: Roles) -> None:
        """Gives each input without a scale the one that a rule fixes, as for a bias."""
        for slot in op.given_inputs:
            for index in roles.get(slot.name, ()):
                if index is None or not isinstance(slot, TensorSlot):
                    continue
                operand, spec = self.operands[index], self.spec(index)
                is_open = not (_states_quantization(spec) or any(operand.quantization))
                if is_open and isinstance(spec, InputSpec):
                    required = slot.required_quantization(op, operand.type)
                    if required is not None:
                        self.operands[index] = operand._replace(quantization=required)

    def _narrow_random_weights(self, indexes: tuple[int, ...]) -> None:
        """Keeps -128, which LiteRT doesn't allow there, out of weights that have no `data`."""
        for index, tensor in zip(indexes, self.tensors(indexes), strict=True):
            spec, data = self.spec(index), tensor.known_data
            is_random = isinstance(spec, InputSpec) and spec.data is None and data is not None
            if is_random and tensor.type.is_quantized:
                np.maximum(tensor.data, -127, out=tensor.data)

    def _typed_output(self, index: int, op: Op, position: int, count: int) -> Operand:
        operand, spec = self.operands[index], self.spec(index)
        usual_type, _ = op.usual_output(position, count, None)
        type_ = _declared_type(spec, None, usual_type)
        _, required = op.usual_output(position, count, type_)
        quantization = operand.quantization
        if required is not None and not _states_quantization(spec):
            zero_point = required.zero_point if spec.zero_point is None else spec.zero_point
            quantization = required._replace(zero_point=zero_point)
        elif type_.is_quantized and not _states_quantization(spec):
            message = f"{op.name}: {operand.name} is {type_}, and its scale can't be inferred"
            mend = (
                f"declare it under `outputs` or `temporaries`, as `{operand.name}: {{scale: 0.5}}`"
            )
            raise FieldError(f"{message}; {mend}", "outputs")
        shape = (
            (operand.shape if spec.shape == () else operand.shape or None)
            if type_.is_tensor
            else ()
        )
        return Operand(operand.name, type_, shape, quantization)


def _declared_operand(name: str, spec: TemporarySpec, value: object) -> Operand:
    """Makes an operand from a tensor's keys alone. `value` is its `data` or its `expect`."""
    type_ = _declared_type(spec, value)
    shape = None if spec.shape == "unknown" else spec.shape
    return Operand(name, type_, shape if type_.is_tensor else (), _quantization(spec))


def _declared_type(
    spec: TemporarySpec, value: object, inferred: OperandType | None = None
) -> OperandType:
    """Returns a tensor's type. Its other keys say whether `float32` is a tensor or a scalar."""
    if spec.type is None and inferred is not None:
        return inferred
    key = parse_type(spec.type or "float32")
    tensor, scalar = TENSOR_TYPES.get(key), SCALAR_TYPES.get(key)
    if tensor is None and spec.shape:
        raise FieldError(f"{spec.type} is a scalar type, and has no shape", "shape")
    if tensor is None or scalar is None:
        return tensor if tensor is not None else SCALAR_TYPES[key]
    if spec.shape == () and inferred is not None and inferred.is_tensor:
        return tensor
    if spec.shape is not None:
        return tensor if spec.shape else scalar
    if inferred is not None:
        return tensor if inferred.is_tensor else scalar
    if value is not None:
        return tensor if isinstance(value, list | dict) else scalar
    return scalar if spec.type and spec.type.isupper() else tensor


def _states_quantization(spec: TemporarySpec) -> bool:
    return spec.scale is not None or spec.channel_scales is not None


def _quantization(spec: TemporarySpec) -> Quantization:
    if spec.block_size and not spec.channel_scales:
        raise FieldError("`block_size` needs `channel_scales`, one for each block", "block_size")
    if not (spec.scale or spec.zero_point or spec.channel_scales):
        return UNQUANTIZED
    assert not isinstance(spec.channel_scales, dict), "`declare` has made a list of them"
    scales = tuple(map(_single_precision, spec.channel_scales or ()))
    dim = spec.channel_dim if scales and spec.channel_dim else 0
    if block_size := spec.block_size or 0:  # LiteRT stores the scales of blocks in float16.
        with np.errstate(over="ignore"):
            scales = tuple(np.array(scales, np.float16).tolist())
    scale = _single_precision(spec.scale or 0)
    return Quantization(scale, spec.zero_point or 0, scales, dim, block_size)


def _single_precision(value: float) -> float:
    is_too_large = abs(value) > SINGLE.largest
    return math.copysign(math.inf, value) if is_too_large else float(np.float32(value))
