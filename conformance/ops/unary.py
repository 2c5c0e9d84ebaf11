"""Defines the element-wise functions of one tensor."""

from typing import Any

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, Reals, Tensor
from conformance.ops.framework.slots import UP_TO_4, Input, Output
from conformance.ops.framework.types import (
    FLOATS,
    INT8,
    INT16,
    INT32,
    INT64,
    QUANT8_SIGNED,
    QUANT8S,
    QUANT16_SYMM,
)
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.interval import Interval
from conformance.ops.random.plan import POSITIVE

TABLE_SPACING = 128
"""A 16-bit table has an entry for every so many stored inputs."""


def overflows(values: Array, type_: OperandType) -> Array:
    least, most = type_.integer_range
    return np.asarray(np.logical_not((least <= values) & (values <= most)))


class MayOverflow(Op):
    """Leaves an integer overflow unspecified, as no runtime says if it wraps or saturates."""

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        bound = super().bound_results(math)
        if (main := self.main_type).is_integer and isinstance(bound, Interval):
            return bound.unspecified(overflows(bound.low, main) | overflows(bound.high, main))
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


class Tabulated(Unary):
    """This is the base of the functions that a 16-bit kernel may interpolate from a table."""

    def bound_function(self, math: IntervalArithmetic) -> Reals:
        """Bounds the function apart from any table."""
        return self.compute(math)

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        bound: Any = self.bound_function(math)
        if self.main_type is not QUANT16_SYMM:
            return bound
        least, most = np.multiply(QUANT16_SYMM.integer_range, self.output.scale)
        saturated = bound.each_end(lambda end: end.clip(least, most))  # As a table's entries are.
        return saturated.widened(self._table_error())

    def _table_error(self) -> Array:
        """Returns, for each element, how far a straight line between two entries may stray.

        An entry is rounded, and may be moved to share the error of the segment beside it. It may
        also stand up to one stored input off, as LiteRT spaces its 513 entries over 65,535 steps.
        """
        least, most = QUANT16_SYMM.integer_range
        stored = np.arange(least, most + 2)
        every = self.with_inputs(
            [Tensor.holding(self.input.operand, stored), *self.input_tensors[1:]]
        )
        steps = np.nan_to_num(np.divide(every.compute(REFERENCE), self.output.scale))
        steps = steps.clip(least, most)
        lines = np.interp(stored, stored[::TABLE_SPACING], steps[::TABLE_SPACING])
        errors = abs(lines - steps)[:-1].reshape(-1, TABLE_SPACING).max(axis=1)
        errors += np.maximum(errors, np.pad(errors[1:], (0, 1))) / 2 + 1
        errors += abs(np.diff(steps)).reshape(-1, TABLE_SPACING).max(axis=1)
        first, last = ((end.data.astype(int) - least) // TABLE_SPACING for end in self.input.ends())
        near = np.where(last - first > 1, errors.max(), np.maximum(errors[first], errors[last]))
        return np.asarray(near * self.output.scale)


class SignChange(Unary, MayOverflow):
    types = (*FLOATS, INT32)

    @property
    def is_exact(self) -> bool:
        return not self.main_type.is_quantized

    def where_unspecified(self, result: Array) -> Array | None:
        main = self.main_type
        return np.asarray(result == main.integer_range[0]) if main.is_integer else None


class Abs(SignChange, name="ABS", code=38, since=3):
    """The absolute value. That of the least integer is unspecified."""

    litert_types = (QUANT8_SIGNED, QUANT16_SYMM, INT16)
    late_types = {INT32: 4}

    def compute(self, math: Arithmetic) -> Array:
        return abs(math.real(self.input))


class Neg(SignChange, name="NEG", code=67, since=3):
    """The negated value. That of the least integer is unspecified."""

    litert_types = (INT64, INT16, INT8)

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


class Exp(Tabulated, name="EXP", code=49, since=3):
    """The exponential, e to the power of the input."""

    types = FLOATS
    litert_types = (QUANT8_SIGNED, QUANT16_SYMM)

    def compute(self, math: Arithmetic) -> Array:
        return math.exp(math.real(self.input))


class Log(Tabulated, name="LOG", code=60, since=3):
    """The natural logarithm. It is unspecified unless the input is positive."""

    types = FLOATS
    litert_types = (QUANT8_SIGNED, QUANT16_SYMM)
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        return np.log(math.real(self.input))

    def where_unspecified(self, result: Array) -> Array:
        return np.asarray(~np.isfinite(result) | (self.input.data <= self.input.zero_point))


class Sin(Unary, name="SIN", code=85, since=3):
    """The sine of an angle in radians."""

    types = FLOATS

    def compute(self, math: Arithmetic) -> Reals:
        return np.sin(math.real(self.input))


class Sqrt(Tabulated, name="SQRT", code=88, since=3):
    """The square root. It is unspecified where the input is negative."""

    types = FLOATS
    litert_types = (QUANT8_SIGNED, QUANT16_SYMM)
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        return np.sqrt(math.real(self.input))

    def where_unspecified(self, result: Array) -> Array:
        return np.asarray(~np.isfinite(result) | (self.input.data < self.input.zero_point))


class Rsqrt(Tabulated, name="RSQRT", code=83, since=3):
    """One over the square root. It is unspecified unless the input is positive."""

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    late_types = dict.fromkeys(QUANT8S, 7)
    domains = {"input": POSITIVE}

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        # No quantized value stands for NaN, so negative inputs saturate as zero does.
        return 1 / np.sqrt(np.clip(x, 0, None) if self.main_type.is_quantized else x)

    def where_unspecified(self, result: Array) -> Array | None:
        return self.input.data <= self.input.zero_point
