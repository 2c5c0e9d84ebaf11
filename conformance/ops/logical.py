"""Defines the element-wise operations on booleans."""

from typing import cast

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Tensor
from conformance.ops.binary import Binary
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.tensor import Region
from conformance.ops.framework.types import BOOL, INT64, MOVABLE, NUMBERS
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.interval import Interval
from conformance.ops.unary import Unary


class Logical(Op):
    types = (BOOL,)
    is_exact = True


class LogicalAnd(Logical, Binary, name="LOGICAL_AND", code=61, since=3):
    """Where both tensors are true."""

    monotone = True

    def compute(self, math: Arithmetic) -> Array:
        return self.a.data & self.b.data


class LogicalOr(Logical, Binary, name="LOGICAL_OR", code=63, since=3):
    """Where at least one of two tensors is true."""

    monotone = True

    def compute(self, math: Arithmetic) -> Array:
        return self.a.data | self.b.data


class LogicalNot(Logical, Unary, name="LOGICAL_NOT", code=62, since=3):
    """Where the input is false."""

    def compute(self, math: Arithmetic) -> Array:
        return ~self.input.data

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        low, high = self.input.ends()
        return Bounds(~high.data, ~low.data)


class Select(Op, name="SELECT", code=84, since=3):
    """Takes a where the condition is true, and b elsewhere.

    Nothing is broadcast, but LiteRT also takes one condition for all, or one for each index of the
    first dimension. Each quantized tensor may have its own scale.
    """

    types = NUMBERS
    litert_types = MOVABLE
    elementwise = True

    condition = Input(BOOL)
    a = Input()
    b = Input()
    output = Output()

    @property
    def is_exact(self) -> bool:
        return self.has_one_scale(self.a, self.b, self.output)

    def shapes(self) -> Shape:
        is_for_rows = not self.for_nnapi and self.condition.shape in ((), self.a.shape[:1])
        shape = self.a.shape if is_for_rows else self.condition.shape
        self.require_shape("a", shape)
        self.require_shape("b", shape)
        return shape

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        return tensor.cut(*region[: tensor.rank])

    def mask(self, condition: Tensor) -> Array:
        return condition.data.reshape(condition.shape + (1,) * (self.a.rank - condition.rank))

    def compute(self, math: Arithmetic) -> Array:
        return np.where(self.mask(self.condition), math.real(self.a), math.real(self.b))

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        if self.main_type in (INT64, BOOL) and self.condition.is_certain:
            sides = zip(self.a.ends(), self.b.ends(), strict=True)
            low, high = (np.where(self.mask(self.condition), a.data, b.data) for a, b in sides)
            return Bounds(low, high)
        if self.main_type is BOOL:
            return math.results[0]
        a, b = math.real(self.a), math.real(self.b)
        one, other = (np.where(self.mask(end), a, b) for end in self.condition.ends())
        return cast(Interval, one).hull(other)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        if p.beyond_nnapi(0.15):
            p.need("condition", *p.shape[: p.between(0, 1)])
