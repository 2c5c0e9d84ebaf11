"""Defines element-wise arithmetic on two tensors that broadcast."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Reals
from conformance.ops.framework.broadcasting import broadcast, randomize_broadcast
from conformance.ops.framework.params import Activation, FuseCode
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import (
    FLOATS,
    INT16,
    INT32,
    INT64,
    INTEGERS,
    NUMBERS,
    QUANT8,
    QUANT8S,
    QUANT16_SYMM,
    QUANTIZED,
    UINT32,
    usual_weights,
)
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.random.plan import POSITIVE
from conformance.ops.unary import MayOverflow, PartialFunction, overflows


class Binary(Op):
    elementwise = True

    a = Input()
    b = Input()
    output = Output()

    def shapes(self) -> Shape:
        return broadcast(self, "b", self.a.shape, self.b.shape)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        randomize_broadcast(p, "a", "b")


class FusedBinary(Binary, MayOverflow):
    types: ClassVar[Sequence[OperandType]] = NUMBERS
    litert_types: ClassVar[Sequence[OperandType]] = (QUANT16_SYMM, INT64, INT16)
    late_types = {INT32: 4}

    a = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    b = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    activation = Activation()

    @property
    def is_exact(self) -> bool:
        return self.main_type.is_integer

    def check_nnapi(self) -> None:
        if self.main_type is INT32 and self.activation is not FuseCode.NONE:
            self.refuse("activation", "must be none for int32", self.activation.name.lower())

    def combine(self, a: Array, b: Array) -> Reals:
        """Returns the result before the activation."""
        raise NotImplementedError

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(self.combine(math.real(self.a), math.real(self.b)))

    def where_unspecified(self, result: Array) -> Array | None:
        if not self.is_exact:
            return None
        wide = object if self.main_type is INT64 else np.int64
        a, b = (tensor.data.astype(wide) for tensor in (self.a, self.b))
        return overflows(self.combine(a, b), self.main_type)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        if p.main.is_integer and not p.beyond_nnapi(0.3):
            p.set(activation="none")


class Add(FusedBinary, name="ADD", code=0):
    """Adds two tensors. An integer result that overflows is unspecified."""

    def combine(self, a: Array, b: Array) -> Reals:
        return a + b


class Sub(FusedBinary, name="SUB", code=36, since=2):
    """Subtracts the second tensor from the first. An integer that overflows is unspecified."""

    litert_types = (QUANT16_SYMM, INT64)
    late_types = {QUANT8: 3, INT32: 4}

    def combine(self, a: Array, b: Array) -> Reals:
        return a - b


class Mul(FusedBinary, name="MUL", code=18):
    """Multiplies two tensors. An integer result that overflows is unspecified."""

    litert_types = (*FusedBinary.litert_types, UINT32)

    def lowest_output_scale(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.float32(self.a.scale * self.b.scale))

    def combine(self, a: Array, b: Array) -> Reals:
        return a * b


class Div(FusedBinary, name="DIV", code=30, since=2):
    """Divides the first tensor by the second. An int32 quotient is rounded down: -5 / 2 is -3.

    Division by zero is unspecified, and so is an int32 result that overflows.
    """

    types = (*FLOATS, INT32)
    litert_types = QUANTIZED

    def combine(self, a: Array, b: Array) -> Reals:
        return a // b if self.main_type is INT32 else a / b

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        if self.main_type is not INT32:
            return super().bound_results(math)
        a, b = math.real(self.a), math.real(self.b)
        corners = np.array([x // y for x in (a.low, a.high) for y in (b.low, b.high)])
        is_open = overflows(corners, INT32).any(0) | (b.low * b.high <= 0)
        ends = map(self.activation, (corners.min(0), corners.max(0)))
        return math.between(*ends).unspecified(is_open)

    def where_unspecified(self, result: Array) -> Array:
        by_zero = np.asarray(self.b.data == self.b.zero_point)
        too_large = super().where_unspecified(result)
        return by_zero if too_large is None else by_zero | too_large

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        least = 1 if p.main is INT32 else 0.25
        p.domains["b"] = p.pick(((least, 9), (-9, -least), (least, np.inf)))


class Extreme(Binary):
    types = NUMBERS
    litert_types = (QUANT16_SYMM, *INTEGERS)
    monotone = True

    @property
    def is_exact(self) -> bool:
        return self.has_one_scale(self.a, self.b, self.output)


class Maximum(Extreme, name="MAXIMUM", code=65, since=3):
    """The greater of two tensors' elements. Each quantized tensor may have its own scale."""

    def compute(self, math: Arithmetic) -> Reals:
        return np.maximum(math.real(self.a), math.real(self.b))


class Minimum(Extreme, name="MINIMUM", code=66, since=3):
    """The lesser of two tensors' elements. Each quantized tensor may have its own scale."""

    def compute(self, math: Arithmetic) -> Reals:
        return np.minimum(math.real(self.a), math.real(self.b))


class Pow(PartialFunction, name="POW", code=70, since=3):
    """Raises a base to an exponent.

    The documentation is silent on the edges. As in C, anything to the power of 0 is 1, and a
    negative base takes whole exponents. A result that isn't a finite real number is unspecified.
    So is an int32 that overflows, and an int32 exponent can't be negative.
    """

    types = FLOATS
    litert_types = (INT32,)
    elementwise = True

    base = Input()
    exponent = Input()
    output = Output()

    def shapes(self) -> Shape:
        return broadcast(self, "exponent", self.base.shape, self.exponent.shape)

    @property
    def is_exact(self) -> bool:
        return self.main_type is INT32

    def compute(self, math: Arithmetic) -> Array:
        if self.is_exact:
            least = self.exponent.data.min()
            self.require(least >= 0, "exponent", "must be at least 0 in int32", least)
        return math.real(self.base) ** math.real(self.exponent)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        if not self.is_exact:
            return self.compute(math)
        if (self.exponent.ends()[0].data < 0).any():  # A correct driver may then refuse it.
            return Bounds.anything(math.results[0], any_shape=True)
        return math.results[0]

    def where_unspecified(self, result: Array) -> Array | None:
        if self.is_exact:
            return overflows(self.base.data.astype(np.float64) ** self.exponent.data, INT32)
        return super().where_unspecified(result)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        randomize_broadcast(p, "base", "exponent")
        p.domains |= {"base": POSITIVE, "exponent": (-2, 3)}
        if p.main is INT32:
            p.domains |= {"base": (-9, 9), "exponent": (0, 9)}
        elif p.lead == "base" and p.chance(0.3):
            shape = p.needs.pop("exponent")[0].shape
            p.need("exponent", *shape, values=[p.between(-2, 4) for _ in range(7)])
            del p.domains["base"]


class Prelu(Op, name="PRELU", code=71, since=3):
    """Multiplies the input's negative elements by alpha. Either tensor may be broadcast."""

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    elementwise = True

    input = Input()
    alpha = Input(usual_weights)
    output = Output()

    def shapes(self) -> Shape:
        return broadcast(self, "alpha", self.input.shape, self.alpha.shape)

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        return np.maximum(x, 0) + math.real(self.alpha) * np.minimum(x, 0)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        randomize_broadcast(p, "input", "alpha")
        p.require(p.lead == "input" or p.main is not QUANT16_SYMM)
        p.domains["alpha"] = p.pick(((0, 1), (-2, 2)))
