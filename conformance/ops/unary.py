"""Defines the element-wise functions of one tensor."""

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, Reals
from conformance.ops.framework.slots import UP_TO_4, Input, Output
from conformance.ops.framework.types import FLOATS, INT32, QUANT8S
from conformance.ops.intervals.interval import Interval
from conformance.ops.random.plan import POSITIVE


def overflows_int32(values: Array) -> Array:
    least, most = INT32.integer_range
    return ~((least <= values) & (values <= most))


class MayOverflow(Op):
    """Leaves an int32 overflow unspecified, as NNAPI doesn't say if it wraps or saturates."""

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        bound = super().bound_results(math)
        if self.main_type is INT32 and isinstance(bound, Interval):
            return bound.unspecified(overflows_int32(bound.low) | overflows_int32(bound.high))
        return bound


class PartialFunction(Op):
    """Gives IEEE's infinity or NaN outside its domain, where NNAPI leaves it unspecified."""

    def where_unspecified(self, result: Array) -> Array | None:
        return ~np.isfinite(result)


class Unary(Op):
    elementwise = True

    input = Input()
    output = Output()

    def shapes(self) -> Shape:
        return self.input.shape


class SignChange(Unary, MayOverflow):
    types = (*FLOATS, INT32)
    is_exact = True

    def where_unspecified(self, result: Array) -> Array | None:
        return result == INT32.integer_range[0] if self.main_type is INT32 else None


class Abs(SignChange, name="ABS", code=38, since=3):
    """The absolute value. That of the least int32 is unspecified."""

    late_types = {INT32: 4}

    def compute(self, math: Arithmetic) -> Array:
        return abs(math.real(self.input))


class Neg(SignChange, name="NEG", code=67, since=3):
    """The negated value. That of the least int32 is unspecified."""

    def compute(self, math: Arithmetic) -> Array:
        return -math.real(self.input)


class Floor(Unary, name="FLOOR", code=8):
    """The greatest whole number that isn't above the input."""

    types = FLOATS
    monotone = True
    is_exact = True

    input = Input(nnapi_rank=UP_TO_4)

    def compute(self, math: Arithmetic) -> Reals:
        return np.floor(math.real(self.input))


class Exp(Unary, name="EXP", code=49, since=3):
    """The exponential, e to the power of the input."""

    types = FLOATS

    def compute(self, math: Arithmetic) -> Array:
        return math.exp(math.real(self.input))


class Log(Unary, PartialFunction, name="LOG", code=60, since=3):
    """The natural logarithm. It is unspecified unless the input is positive."""

    types = FLOATS
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        return np.log(math.real(self.input))


class Sin(Unary, name="SIN", code=85, since=3):
    """The sine of an angle in radians."""

    types = FLOATS

    def compute(self, math: Arithmetic) -> Reals:
        return np.sin(math.real(self.input))


class Sqrt(Unary, PartialFunction, name="SQRT", code=88, since=3):
    """The square root. It is unspecified where the input is negative."""

    types = FLOATS
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        return np.sqrt(math.real(self.input))


class Rsqrt(Unary, name="RSQRT", code=83, since=3):
    """One over the square root. It is unspecified unless the input is positive."""

    types = (*FLOATS, *QUANT8S)
    late_types = dict.fromkeys(QUANT8S, 7)
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        # No quantized value stands for NaN, so negative inputs saturate as zero does.
        return 1 / np.sqrt(np.clip(x, 0, None) if self.main_type.is_quantized else x)

    def where_unspecified(self, result: Array) -> Array | None:
        return self.input.data <= self.input.zero_point
