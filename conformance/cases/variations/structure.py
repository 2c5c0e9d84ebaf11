"""Implements the variations that change a case's layout, activation, storage or wiring."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.cases import edit
from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, slot_operands
from conformance.graphs.params import encode_params
from conformance.model import Array, Operand, Operation, Storage
from conformance.ops import OPERATIONS, Op
from conformance.ops.control_flow import ControlFlow
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import NHWC_TO_NCHW, Slot, TensorSlot
from conformance.ops.framework.types import BOOL, FLOATS, QUANT8S


def activated(case: Case, activation: str) -> Case:
    return edit.without_expected(edit.with_param(case, "activation", activation))


def nchw(case: Case) -> Case:
    """Transposes the images to NCHW, along with what element-wise operations join to them."""
    ops = edit.main_ops(case)
    if any(op.is_nchw for op in ops):
        raise CannotApplyError("the case is NCHW already")
    images = _operands_where(case, lambda _, slot: slot.image)
    pending = [op for op in ops if op.elementwise]
    while joined := [op for op in pending if any(id(each) in images for each in _tensors(op))]:
        images.update((id(each), each) for op in joined for each in _tensors(op))
        pending = [op for op in pending if op not in joined]
    for op in ops:
        for slot, _, operand in slot_operands(op):
            if id(operand) in images and not (slot.image or op.elementwise):
                raise CannotApplyError(f"{op.name} would read {operand.name} in the wrong layout")
    operands = {key: _transposed(operand) for key, operand in images.items()}
    shapes = _operands_where(case, lambda _, slot: slot.name == "output_shape")

    def rearranged(values: Array, old: Operand, _new: Operand) -> Array:
        return values[list(NHWC_TO_NCHW)] if id(old) in shapes else _transposed_values(values, old)

    case = edit.converted(case, operands | shapes, rearranged)
    return edit.with_param(case, "layout", "nchw")


def _tensors(op: Op) -> list[Operand]:
    return [operand for slot, _, operand in slot_operands(op) if isinstance(slot, TensorSlot)]


def _transposed(operand: Operand) -> Operand:
    if operand.shape is None:
        return operand
    shape = (1,) * (4 - len(operand.shape)) + operand.shape
    return operand._replace(shape=tuple(shape[axis] for axis in NHWC_TO_NCHW))


def _transposed_values(values: Array, old: Operand) -> Array:
    if values.ndim != 4 and not old.is_fully_specified and values.size:
        raise CannotApplyError(f"{old.name} needs a full shape, or nested values")
    return values.reshape((1,) * (4 - values.ndim) + values.shape).transpose(NHWC_TO_NCHW).copy()


def constants_as_inputs(case: Case) -> Case:
    """Turns constant tensors into inputs. Parameters stay constant, as drivers need."""
    main = case.model.main
    params = _operands_where(case, lambda _, slot: isinstance(slot, Param))
    moved = [
        index
        for index, operand in enumerate(main.operands)
        if operand.value is not None and id(operand) not in params
    ]
    if not moved:
        raise CannotApplyError("the case has no constant tensor")
    operands = list(main.operands)
    for index in moved:
        operands[index] = operands[index]._replace(
            value=None, storage=Storage.COPY, sparse_block=None
        )
    case = replace(case, inputs=(*case.inputs, *(main.operands[index].value for index in moved)))
    return edit.with_main(case, operands=tuple(operands), inputs=(*main.inputs, *moved))


def shared_constants(case: Case) -> Case:
    operands = {
        id(operand): operand._replace(storage=Storage.SHARED)
        for graph in case.model.graphs
        for operand in graph.operands
        if operand.value is not None and operand.storage is Storage.COPY
    }
    if not operands:
        raise CannotApplyError("the case has no constant that is copied")
    return edit.converted(case, operands, lambda values, _old, _new: values)


def internal_inputs(case: Case) -> Case:
    """Puts an exact copy after each input tensor, so that operations read temporaries."""
    main = case.model.main
    params = _operands_where(case, lambda _, slot: isinstance(slot, Param))
    operands, inputs, copies = list(main.operands), list(main.inputs), []
    for position, (index, value) in enumerate(zip(main.inputs, case.inputs, strict=True)):
        operand = operands[index]
        if value is not None and id(operand) not in params and _copy_op(operand):
            inputs[position] = _add_outer_operand(operands, index)
            copies.append(_copy(operands, inputs[position], index))
    if not copies:
        raise CannotApplyError("the case has no input that an operation can copy")
    case = edit.with_main(case, operations=(*copies, *main.operations))
    return edit.with_main(case, operands=tuple(operands), inputs=tuple(inputs))


def internal_outputs(case: Case) -> Case:
    """Puts an exact copy before each output, so that operations write temporaries."""
    main = case.model.main
    operands, outputs, copies = list(main.operands), list(main.outputs), []
    for position, index in enumerate(main.outputs):
        if position not in case.ignored and _copy_op(operands[index]):
            outputs[position] = _add_outer_operand(operands, index)
            copies.append(_copy(operands, index, outputs[position]))
    if not copies:
        raise CannotApplyError("the case has no output that an operation can copy")
    case = edit.with_main(case, operations=(*main.operations, *copies))
    return edit.with_main(case, operands=tuple(operands), outputs=tuple(outputs))


def variables(case: Case) -> Case:
    """Assigns each input tensor to a variable that held zeros, from which operations read it."""
    main = case.model.main
    params = _operands_where(case, lambda _, slot: isinstance(slot, Param))
    operands, inputs = list(main.operands), list(main.inputs)
    steps: list[Operation] = []
    for position, (index, value) in enumerate(zip(main.inputs, case.inputs, strict=True)):
        operand = operands[index]
        fits = operand.is_fully_specified and operand.type in OPERATIONS["VAR_HANDLE"].types
        if value is not None and id(operand) not in params and fits:
            inputs[position] = given = _add_outer_operand(operands, index)
            zeros, variable, updated = range(len(operands), len(operands) + 3)
            operands += [
                operand._replace(name=f"{operand.name}.initial", value=np.zeros_like(value)),
                operand._replace(name=f"{operand.name}.variable"),
                operand._replace(name=f"{operand.name}.updated"),
            ]
            steps += [
                Operation("VAR_HANDLE", (zeros,), (variable,)),
                Operation("ASSIGN_VARIABLE", (variable, given), (updated,)),
                Operation("READ_VARIABLE", (updated,), (index,)),
            ]
    if not steps:
        raise CannotApplyError("the case has no input that a variable can hold")
    case = edit.with_main(case, operations=(*steps, *main.operations))
    return edit.with_main(case, operands=tuple(operands), inputs=tuple(inputs))


def unknown_shapes(case: Case) -> Case:
    """Declares only the rank of each result, except around IF and WHILE.

    Android gives no driver an IF or WHILE with an unknown shape.
    """
    main = case.model.main
    needed = _operands_where(case, lambda op, _: isinstance(op, ControlFlow))
    operands, changed = list(main.operands), False
    for operation in main.operations:
        for index in operation.outputs:
            operand = operands[index]
            if operand.shape and any(operand.shape) and id(operand) not in needed:
                operands[index], changed = operand._replace(shape=(0,) * len(operand.shape)), True
    if not changed:
        raise CannotApplyError("no result's dimensions are needed")
    return edit.with_main(case, operands=tuple(operands))


def _operands_where(case: Case, test: Callable[[Op, Slot[Any]], bool]) -> dict[int, Operand]:
    """Returns, by `id`, the main graph's operands in the slots that pass the test."""
    ops = edit.main_ops(case)
    return {id(each): each for op in ops for slot, _, each in slot_operands(op) if test(op, slot)}


def _add_outer_operand(operands: list[Operand], index: int) -> int:
    """Adds a copy of an operand that takes over its name, so that reports still use that."""
    operand = operands[index]
    operands.append(operand)
    operands[index] = operand._replace(name=f"{operand.name}.internal")
    return len(operands) - 1


def _copy_op(operand: Operand) -> tuple[str, Mapping[str, object]] | None:
    """Returns the oldest operation that copies this tensor exactly, with its parameters."""
    type_, shape = operand.type, operand.shape
    if not shape:
        return None
    if not operand.is_fully_specified:  # It may be empty.
        whole = {"begin": [0] * len(shape), "size": [-1] * len(shape)}
        return ("SLICE", whole) if type_ in OPERATIONS["SLICE"].types else None
    if type_ in (*FLOATS, *QUANT8S) and len(shape) <= 4:
        return "RESHAPE", {"shape": list(shape)}
    if type_ is BOOL:
        return "LOGICAL_OR", {}
    return ("CAST", {}) if type_ in OPERATIONS["CAST"].types else None


def _copy(operands: list[Operand], source: int, target: int) -> Operation:
    copy_op = _copy_op(operands[source])
    assert copy_op
    name, params = copy_op
    op = OPERATIONS[name]
    roles = {slot.name: [source] for slot in op.input_slots if slot.name not in params}
    return encode_params(op, roles, params, operands, [target])
