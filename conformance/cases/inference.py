"""Fills in the types, scales and shapes that a case leaves out, one operation at a time."""

from contextlib import suppress

from conformance.cases.declarations import declared_type, states_quantization
from conformance.cases.lowering import Roles
from conformance.cases.mistakes import Problem
from conformance.cases.schema import InputSpec
from conformance.cases.tensor_table import TensorTable
from conformance.model import Operand, OperandType, Operation
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet, Op
from conformance.ops.definition.slots import TensorSlot
from conformance.reference.validation import as_result

MOST_UNNAMED_OUTPUTS = 1000


def is_fully_declared(table: TensorTable, index: int) -> bool:
    spec, type_ = table.spec(index), table.operands[index].type
    return (
        spec.type is not None
        and spec.shape is not None
        and (states_quantization(spec) or not type_.is_quantized)
    )


def add_unnamed_outputs(table: TensorTable, operation: Operation) -> tuple[int, ...]:
    op, count = OPERATIONS[operation.name], 1
    with suppress(InvalidModelError, NotKnownYet):
        count = min(op(table.tensors(operation.inputs)).usual_output_count(), MOST_UNNAMED_OUTPUTS)
    names = [slot.name for slot in op.output_slots][:count]
    if op.output_slots[-1].variadic:
        names = [f"output_{number}" for number in range(count)]
    return tuple(table.add_undeclared(f"{n}_out" if n in table.indexes else n) for n in names)


def infer(table: TensorTable, operation: Operation, roles: Roles | None) -> None:
    """The exact form, which has no roles, gets nothing filled in among its inputs."""
    try:
        _infer(table, operation, roles or {})
    except InvalidModelError:
        if not table.expect_error:
            raise
        _imitate_first_input(table, operation)


def _infer(table: TensorTable, operation: Operation, roles: Roles) -> None:
    op, (_, inputs, outputs) = OPERATIONS[operation.name], operation
    _fill_in_input_scales(table, op(table.tensors(inputs)), roles)
    without_outputs = op(table.tensors(inputs))
    for position, index in enumerate(outputs):
        if not isinstance(table.spec(index), InputSpec):
            table.operands[index] = _typed(table, index, without_outputs, position, len(outputs))
    with suppress(NotKnownYet):
        shapes = op(table.tensors(inputs), table.tensors(outputs)).infer()
        for index, shape in zip(outputs, shapes, strict=True):
            operand = table.operands[index]
            if table.spec(index).shape is None and operand.shape is None:
                table.operands[index] = operand._replace(shape=tuple(max(n, 0) for n in shape))
            table.known[index] = as_result(table.operands[index], shape)


def _fill_in_input_scales(table: TensorTable, op: Op, roles: Roles) -> None:
    """Such as a bias's."""
    for slot in op.given_inputs:
        for index in roles.get(slot.name, ()):
            if index is None or not isinstance(slot, TensorSlot):
                continue
            operand, spec = table.operands[index], table.spec(index)
            is_open = not (states_quantization(spec) or any(operand.quantization))
            if is_open and isinstance(spec, InputSpec):
                required = slot.required_quantization(op, operand.type)
                if required is not None:
                    table.operands[index] = operand._replace(quantization=required)


def _typed(table: TensorTable, index: int, op: Op, position: int, count: int) -> Operand:
    operand, spec = table.operands[index], table.spec(index)
    usual_type, _ = op.usual_output(position, count, None)
    type_ = declared_type(spec, None, usual_type)
    _, required = op.usual_output(position, count, type_)
    quantization = operand.quantization
    if required is not None and not states_quantization(spec):
        zero_point = required.zero_point if spec.zero_point is None else spec.zero_point
        quantization = required._replace(zero_point=zero_point)
    elif type_.is_quantized and not states_quantization(spec):
        message = f"{op.name}: {operand.name} is {type_}, and its scale can't be inferred"
        raise Problem(f"{message}; declare it under `outputs` or `temporaries`", "outputs")
    shape = (operand.shape or None) if type_.is_tensor else ()
    return Operand(operand.name, type_, shape, quantization)


def _imitate_first_input(table: TensorTable, operation: Operation) -> None:
    """An invalid operation has no results to infer. These at least add no second mistake."""
    inputs = (table.operands[index] for index in operation.inputs)
    first = next((operand for operand in inputs if operand.type.is_tensor), None)
    for index in operation.outputs:
        operand, spec = table.operands[index], table.spec(index)
        if first is None or isinstance(spec, InputSpec):
            continue
        if spec.type is None and operand.type is OperandType.TENSOR_FLOAT32:
            operand = operand._replace(type=first.type)
        if operand.type is first.type and spec.scale is None and not any(operand.quantization):
            operand = operand._replace(quantization=first.quantization)
        table.operands[index] = operand
