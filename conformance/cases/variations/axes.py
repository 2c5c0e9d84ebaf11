"""Implements `every_axis`, which repeats a computation with its axis at each other position."""

from typing import NamedTuple

import numpy as np

from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, converted, main_ops, slot_operands, with_param
from conformance.model import Array, Operand, Shape
from conformance.ops import NotKnownYet, Op
from conformance.ops.framework.params import Axis, Integers, Param
from conformance.ops.reduction import Axes


class _Axis(NamedTuple):
    """Describes an operation's axis parameter. Of several axes, the first one is moved."""

    name: str
    written: list[int]
    rank: int
    tensors: list[Operand]


def axis_choices(case: Case) -> list[int]:
    """Returns every value of the axis except the one that the case itself sends."""
    op, axis = _find(case)
    slot = getattr(type(op), axis.name)
    takes_negative = slot.negative if isinstance(slot, Axis) else isinstance(slot, Axes)
    values = [*range(axis.rank), *range(-axis.rank if takes_negative else 0, 0)]
    return [value for value in values if value != axis.written[0] or not op.has(slot.name)]


def with_axis(case: Case, value: int) -> Case:
    """Returns the case with its tensors transposed, so that the axis has this value."""
    op, (name, written, rank, tensors) = _find(case)

    def order(width: int) -> list[int]:
        """Returns the permutation for a tensor with `width` dimensions in the axis's place."""
        others, start, target = list(range(rank + width - 1)), written[0] % rank, value % rank
        block = others[start : start + width]
        del others[start : start + width]
        return others[:target] + block + others[target:]

    def moved(shape: Shape) -> Shape:
        return tuple(shape[i] for i in order(len(shape) - rank + 1))

    def transposed(values: Array, old: Operand, _new: Operand) -> Array:
        if values.ndim != len(old.shape or ()):
            raise CannotApplyError(f"{old.name} needs a full shape, or nested values")
        return np.ascontiguousarray(values.transpose(order(values.ndim - rank + 1)))

    operands = {
        id(each): each._replace(shape=moved(each.shape))
        for each in tensors
        if each.shape and len(each.shape) >= rank
    }
    axes = [order(1).index(each % rank) - rank * (value < 0) for each in written]
    case = converted(case, operands, transposed)
    is_scalar = isinstance(getattr(type(op), name), Axis)
    return with_param(case, name, axes[0] if is_scalar else axes, sent=True)


def _find(case: Case) -> tuple[Op, _Axis]:
    """Returns the case's only operation and its axis, or raises CannotApplyError."""
    if len(case.model.main.operations) != 1:
        raise CannotApplyError("the case must have just one operation")
    (op,) = main_ops(case)
    slot = next((each for each in op.input_slots if _names_axes(each)), None)
    if not isinstance(slot, Param):
        raise CannotApplyError(f"{op.name} has no axis")
    source, extra = (slot.of, slot.extra) if isinstance(slot, Axis) else ("input", 0)
    tensors = [each for s, _, each in slot_operands(op) if s.name == source or s in op.output_slots]
    if any(each.shape is None for each in tensors):
        raise CannotApplyError("every tensor's rank must be told")
    try:
        written = op.operands[slot.name][0].data if op.has(slot.name) else slot.default
    except NotKnownYet:
        raise CannotApplyError(f"{slot.name} must be a constant with a value") from None
    rank = op.operands[source][0].rank + extra
    return op, _Axis(slot.name, np.ravel(np.asarray(written)).tolist(), rank, tensors)


def _names_axes(slot: object) -> bool:
    return isinstance(slot, Axis) or (isinstance(slot, Integers) and slot.name in ("axis", "axes"))
