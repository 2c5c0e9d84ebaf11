"""Provides the base classes and slots of the operations that only move values."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import Op, RandomPlan, Tensor
from conformance.ops.framework.params import Param, number
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import UP_TO_4, Input, Output, Part
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INT64,
    MOVABLE,
    NUMBERS,
    QUANT8S,
    element_scalar,
    same,
)


class Element(Param[float]):
    """Holds one stored value of the main type. A case may give it as an operand too."""

    takes_tensor = True
    spelling = "a number"

    def __init__(self, sets_main_type: Sequence[OperandType] = ()) -> None:
        super().__init__((Part(element_scalar, litert_types=same),))
        self.main_types = {element_scalar(main)[0]: main for main in sets_main_type}
        self.main_types |= {main: main for main in sets_main_type}

    def encode(self, value: object) -> list[Any]:
        return [value if isinstance(value, int) and abs(value) <= 2**63 else number(value)]

    def decode(self, op: Op, values: list[float]) -> float:
        values = list(np.ravel(values[0]).tolist())
        op.require(len(values) == 1, self.name, "must be one value", len(values))
        if op.main_type.is_quantized:
            low, high = op.main_type.integer_range
            rule = f"must be a stored integer from {low} to {high}"
            op.require(low <= values[0] <= high, self.name, rule, values[0])
        return values[0]

    def draw(self, p: RandomPlan) -> object:
        if p.main is BOOL:
            return p.chance(0.7)
        if p.main is INT64:
            return p.between(-99, 99) * p.pick((1, 2**32 + 1, 2**55 + 1))
        if p.main.dtype.itemsize <= 2 and not p.main.is_float:
            return p.biased_to_ends(*p.main.integer_range)
        return p.between(-99, 99) / (8 if p.main.is_float else 1)


def resized(shape: Shape, axis: int, *sizes: int) -> Shape:
    """Returns the shape with these sizes in the place of one dimension."""
    return *shape[:axis], *sizes, *shape[axis + 1 :]


def other_axes(tensor: Tensor, *axes: int) -> list[int]:
    return [axis for axis in range(tensor.rank) if axis not in axes]


class Exact(Op):
    """This is the base of the operations that round nothing."""

    monotone = True
    working_bytes = 0  # It computes in its tensors' own type.

    @property
    def is_exact(self) -> bool:
        return True

    def require_indices(self, slot: str, indices: Array, size: int) -> None:
        for index in (indices.min(), indices.max()):
            self.require(0 <= index < size, slot, f"must be from 0 to {size - 1}", index)


class Move(Exact):
    """Rearranges one tensor. These types and ranks are those of NNAPI's older operations."""

    types: ClassVar[Sequence[OperandType]] = (*FLOATS, *QUANT8S)
    litert_types = MOVABLE

    input = Input(nnapi_rank=UP_TO_4)
    output = Output(quantization=Like("input"))


class MoveAny(Move):
    """Rearranges one tensor, as the later operations do: they also take int32, and any rank."""

    types = NUMBERS

    input = Input()
