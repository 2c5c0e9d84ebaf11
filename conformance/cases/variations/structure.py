"""The variations that keep a case's numbers, and change its layout, activation or storage."""

from dataclasses import replace

from conformance.cases.case import Case
from conformance.cases.variations.rewriting import (
    CannotApplyError,
    answered_by_reference,
    bind,
    converted,
    parameter_ids,
    places,
    with_main,
    with_param,
)
from conformance.model import Array, Operand, Storage
from conformance.ops import Op
from conformance.ops.definition.slots import NHWC_TO_NCHW, TensorSlot


def activated(case: Case, activation: str) -> Case:
    return answered_by_reference(with_param(case, "activation", activation))


def nchw(case: Case) -> Case:
    """Images are transposed, and so is whatever element-wise operations join to them."""
    main = case.model.main
    ops = [bind(main.operands, operation) for operation in main.operations]
    if any(op.is_nchw for op in ops):
        raise CannotApplyError("the case is NCHW already")
    images = {id(each): each for op in ops for slot, _, each in places(op) if slot.image}
    pending = [op for op in ops if op.elementwise]
    while joined := [op for op in pending if any(id(each) in images for each in _tensors(op))]:
        images.update((id(each), each) for op in joined for each in _tensors(op))
        pending = [op for op in pending if op not in joined]
    for op in ops:
        for slot, _, operand in places(op):
            if id(operand) in images and not (slot.image or op.elementwise):
                raise CannotApplyError(f"{op.name} would read {operand.name} in the wrong layout")
    operands = {key: _transposed(operand) for key, operand in images.items()}
    shapes = {
        id(each): each for op in ops for slot, _, each in places(op) if slot.name == "output_shape"
    }

    def rearranged(values: Array, old: Operand, _new: Operand) -> Array:
        return values[list(NHWC_TO_NCHW)] if id(old) in shapes else _transposed_values(values, old)

    case = converted(case, operands | shapes, rearranged)
    return with_param(case, "layout", "nchw")


def _tensors(op: Op) -> list[Operand]:
    return [operand for slot, _, operand in places(op) if isinstance(slot, TensorSlot)]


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
    """Tensors become inputs. Parameters stay constant, as drivers need them to be."""
    main = case.model.main
    params = parameter_ids(main)
    moved = [
        index
        for index, operand in enumerate(main.operands)
        if operand.value is not None and id(operand) not in params
    ]
    if not moved:
        raise CannotApplyError("the case has no constant tensor")
    operands = list(main.operands)
    for index in moved:
        operands[index] = operands[index]._replace(value=None, storage=Storage.COPY)
    case = replace(case, inputs=(*case.inputs, *(main.operands[index].value for index in moved)))
    return with_main(case, operands=tuple(operands), inputs=(*main.inputs, *moved))


def shared_constants(case: Case) -> Case:
    operands = {
        id(operand): operand._replace(storage=Storage.SHARED)
        for graph in case.model.graphs
        for operand in graph.operands
        if operand.value is not None and operand.storage is Storage.COPY
    }
    if not operands:
        raise CannotApplyError("the case has no constant that is copied")
    return converted(case, operands, lambda values, _old, _new: values)
