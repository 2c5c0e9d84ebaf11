"""Implements `rank_0` and `rank_5`, which reshape a graph of element-wise operations."""

import numpy as np

from conformance.cases import edit
from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, slot_operands
from conformance.model import Array, Operand, Shape
from conformance.ops.framework.slots import TensorSlot


def rank_0(case: Case) -> Case:
    """Keeps the last element of each tensor."""
    operands = {key: each._replace(shape=()) for key, each in _tensors(case).items()}
    return edit.converted(case, operands, lambda values, *_: np.array(values.flat[-1]))


def rank_5(case: Case) -> Case:
    """Gives each tensor a fifth dimension of size 2. Its second half is the first reversed."""

    def doubled(values: Array, *_: Operand) -> Array:
        return np.stack([values, np.flip(values)]).reshape(_with_rank_5(values.shape))

    operands = {
        key: each._replace(shape=_with_rank_5(each.shape or ()))
        for key, each in _tensors(case).items()
    }
    return edit.converted(case, operands, doubled)


def _with_rank_5(shape: Shape) -> Shape:
    if len(shape) > 4:
        raise CannotApplyError(f"a tensor has rank {len(shape)} already")
    return 2, *[1] * (4 - len(shape)), *shape


def _tensors(case: Case) -> dict[int, Operand]:
    operands = {}
    for op in edit.main_ops(case):
        if not op.elementwise:
            raise CannotApplyError(f"{op.name} isn't element-wise")
        for slot, _, operand in slot_operands(op):
            if isinstance(slot, TensorSlot):
                if not operand.is_fully_specified:
                    raise CannotApplyError(f"{operand.name} needs a full shape")
                operands[id(operand)] = operand
    return operands
