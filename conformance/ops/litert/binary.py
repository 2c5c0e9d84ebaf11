"""Defines LiteRT's element-wise operations on several tensors."""

from functools import reduce
from typing import ClassVar

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Reals
from conformance.ops.binary import Binary
from conformance.ops.framework.broadcasting import broadcast, randomize_broadcast
from conformance.ops.framework.params import Activation
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Inputs, Output
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INT8,
    INT16,
    INT32,
    INT64,
    MOVABLE,
    QUANT8_SIGNED,
    UINT8,
    UINT32,
)
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.litert.base import ExactOnIntegers, sizes
from conformance.ops.moving import Exact


class SquaredDifference(ExactOnIntegers, Binary, name="SQUARED_DIFFERENCE"):
    """The square of a - b. An int32 result that overflows is unspecified."""

    types = (*FLOATS, QUANT8_SIGNED, INT32)

    def compute(self, math: Arithmetic) -> Reals:
        return (math.real(self.a) - math.real(self.b)) ** 2

    def integer_peak(self) -> Array:
        return np.asarray((self.a.data.astype(np.float64) - self.b.data) ** 2)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        if p.main is INT32:
            p.domains |= dict.fromkeys("ab", p.pick(((-9, 9), (-23_000, 23_000))))


class Division(ExactOnIntegers, Binary):
    """This is the base of the divisions, in which LiteRT refuses a divisor of zero."""

    def divide(self, a: Array, b: Array) -> Reals:
        raise NotImplementedError

    def compute(self, math: Arithmetic) -> Reals:
        self.require(self.b.data.all(), "b", "must hold numbers to divide by", 0)
        return self.divide(math.real(self.a), math.real(self.b))

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        low, high = (end.data for end in self.b.ends())
        if not ((low > 0) | (high < 0)).all():  # A correct driver may hold a zero, and refuse it.
            return Bounds.anything(math.results[0], any_shape=True)
        return super().bound_results(math)

    def where_unspecified(self, result: Array) -> Array | None:
        if not self.is_exact:
            return None
        return np.asarray((self.a.data == self.main_type.integer_range[0]) & (self.b.data == -1))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        least = 0.25 if p.main.is_float else 1
        p.domains["b"] = p.pick(((least, 9), (-9, -least), (least, 100)))
        if p.main.is_float and p.given is None:  # Larger quotients leave no digit of a remainder.
            p.domains["a"] = p.pick(((-20, 20), (0, 50)))


class FloorDiv(Division, name="FLOOR_DIV"):
    """Divides a by b, and rounds the quotient down: -5 / 2 is -3."""

    types = (*FLOATS, INT32, INT16, INT8)

    def divide(self, a: Array, b: Array) -> Reals:
        return a // b if self.is_exact else np.floor(a / b)


class FloorMod(Division, name="FLOOR_MOD"):
    """The remainder of FLOOR_DIV, which has the sign of b."""

    types = (*FLOATS, INT32, INT64, INT16, INT8)

    def divide(self, a: Array, b: Array) -> Reals:
        return a % b

    def bound_reals(self, math: IntervalArithmetic) -> Reals:
        """Bounds the formula that GPUs use, which holds the exact remainder too."""
        a, b = math.real(self.a), math.real(self.b)
        return a - np.floor(a / b) * b


class TruncateDiv(Division, name="TRUNCATE_DIV"):
    """Divides integers, and rounds the quotient toward zero: -5 / 2 is -2.

    This is LiteRT's DIV on int32. NNAPI's rounds down, as FLOOR_DIV does.
    """

    types = (INT32,)

    activation = Activation()

    def divide(self, a: Array, b: Array) -> Reals:
        return self.activation(abs(a) // abs(b) * np.sign(a) * np.sign(b))


class Atan2(Op, name="ATAN2"):
    """The angle of the point (x, y), from -pi to pi. Nothing is broadcast.

    It is unspecified at the origin and along the negative x axis, where a zero's sign decides.
    """

    types = FLOATS
    elementwise = True

    y = Input()
    x = Input()
    output = Output()

    def shapes(self) -> Shape:
        self.require_shape("x", self.y.shape)
        return self.y.shape

    def compute(self, math: Arithmetic) -> Reals:
        return np.arctan2(math.real(self.y), math.real(self.x))

    def where_unspecified(self, result: Array) -> Array:
        return np.asarray((self.y.data == 0) & (self.x.data <= 0))


class Bitwise(ExactOnIntegers, Binary):
    types = (INT32, UINT32, INT16, INT8, UINT8)
    function: ClassVar[np.ufunc]

    def compute(self, math: Arithmetic) -> Array:
        return np.asarray(self.function(self.a.data, self.b.data))


class BitwiseXor(Bitwise, name="BITWISE_XOR"):
    """The bits that are set in just one of two integers."""

    function = np.bitwise_xor


class RightShift(Bitwise, name="RIGHT_SHIFT"):
    """Shifts a right by b bits, and keeps its sign.

    As in TensorFlow, a shift that is negative, or no less than the type's width, is unspecified.
    """

    function = np.right_shift

    def where_unspecified(self, result: Array) -> Array:
        return np.asarray((self.b.data < 0) | (self.b.data >= self.main_type.bits))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        p.domains["b"] = (0, p.pick((3, p.main.bits - 1)))


class AddN(ExactOnIntegers, name="ADD_N"):
    """Adds two or more tensors of one shape.

    An int32 result is unspecified if some order of adding may overflow.
    """

    types = (*FLOATS, INT32)
    elementwise = True

    inputs = Inputs()
    output = Output()

    def shapes(self) -> Shape:
        self.require(len(self.inputs) > 1, "inputs", "must be 2 or more", len(self.inputs))
        self.require_shape("inputs", self.inputs[0].shape)
        return self.inputs[0].shape

    def compute(self, math: Arithmetic) -> Array:
        return math.sum(np.stack([math.real(tensor) for tensor in self.inputs]), 0)

    def integer_peak(self) -> Array:
        return np.asarray(reduce(np.add, map(sizes, self.inputs)))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        for _ in range(p.pick((1, 2, 3, p.size(17)))):
            p.need("inputs", *p.shape)


class SelectV2(Exact, name="SELECT_V2"):
    """Takes a where the condition is true, and b elsewhere. All three are broadcast."""

    types = MOVABLE
    elementwise = True

    condition = Input(BOOL)
    a = Input()
    b = Input(quantization=Like("a"))
    output = Output(quantization=Like("a"))

    def shapes(self) -> Shape:
        values = broadcast(self, "b", self.a.shape, self.b.shape)
        return broadcast(self, "condition", values, self.condition.shape)

    def compute(self, math: Arithmetic) -> Array:
        return np.where(self.condition.data, self.a.data, self.b.data)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        lows, highs = (
            [np.where(condition.data, a.data, b.data) for condition in self.condition.ends()]
            for a, b in zip(self.a.ends(), self.b.ends(), strict=True)
        )
        return Bounds(np.asarray(np.minimum(*lows)), np.asarray(np.maximum(*highs)))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        randomize_broadcast(p, "a", "b")
        (other,) = p.needs["b" if p.lead == "a" else "a"]
        whole = np.broadcast_shapes(p.shape, other.shape)
        if whole and p.chance(0.6):
            whole = tuple(p.pick((1, size)) for size in whole[p.between(0, len(whole) - 1) :])
        p.need("condition", *whole)
