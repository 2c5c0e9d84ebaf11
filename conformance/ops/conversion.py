"""Defines the operations that convert one element type to another."""

import numpy as np

from conformance.model import Array, OperandType, Quantization
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Reals
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INT32,
    PER_CHANNEL,
    QUANT8,
    QUANT8_SIGNED,
    QUANT8_SYMM,
    QUANT8S,
    QUANT16,
    QUANT16_SYMM,
    only,
)
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.unary import Unary, overflows_int32

CONVERTIBLE = (*FLOATS, INT32, QUANT8)
ONLY_COPIED = (BOOL, QUANT8_SIGNED, QUANT8_SYMM, QUANT16, QUANT16_SYMM)


def cast_targets(main: OperandType) -> tuple[OperandType, ...]:
    others = CONVERTIBLE if main in CONVERTIBLE else ()
    return main, *(type_ for type_ in others if type_ is not main)


class Cast(Unary, name="CAST", code=45, since=3):
    """Converts stored values to the output's type, whatever the scales and zero points.

    Float32, float16, int32 and quant8_asymm convert to one another, and the other types only to
    themselves. The documentation doesn't say how. As CTS demands, fractions are dropped and
    quant8_asymm saturates. The integer for a NaN, or for a float beyond int32, is unspecified.
    """

    types = (*CONVERTIBLE, *ONLY_COPIED)
    late_types = dict.fromkeys(ONLY_COPIED, 4)

    output = Output(cast_targets)

    @property
    def is_exact(self) -> bool:
        target = self.output.type
        return not target.is_float or np.can_cast(self.main_type.dtype, target.dtype)

    def usual_output(
        self, index: int, count: int, declared: OperandType | None
    ) -> tuple[OperandType, Quantization | None]:
        """Lets a case leave out a scale that the operation ignores."""
        if declared is None or declared is self.main_type:
            return self.main_type, self.input.quantization if self.main_type.is_quantized else None
        return declared, Quantization(1.0) if declared.is_quantized else None

    def compute(self, math: Arithmetic) -> Array:
        target = self.output.type
        if target is self.main_type or target.is_float:
            return self.input.data
        return self.truncated(np.nan_to_num(self.input.data.astype(np.float64)))

    def truncated(self, numbers: Array) -> Array:
        return np.asarray(numbers.clip(*self.output.type.integer_range), self.output.type.dtype)

    def undefined(self, numbers: Array) -> Array:
        return overflows_int32(numbers) if self.output.type is INT32 else np.isnan(numbers)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        least, most = self.input.ends()
        if self.output.type is self.main_type:
            return Bounds(least.data, most.data)
        low, high = least.data.astype(np.float64), most.data.astype(np.float64)
        if self.output.type.is_float:
            return math.between(low, high)
        is_open = self.undefined(low) | self.undefined(high)
        low, high = np.where(is_open, -np.inf, low), np.where(is_open, np.inf, high)
        return Bounds(self.truncated(low), self.truncated(high))

    def where_unspecified(self, result: Array) -> Array | None:
        if not self.main_type.is_float or self.output.type.is_float:
            return None
        return self.undefined(self.input.data.astype(np.float64))


class Quantize(Unary, name="QUANTIZE", code=72, since=3):
    """round(x / scale) + zero_point, clamped to the output's type. NaN is unspecified.

    The documentation doesn't say which way halves round. The reference rounds them to even.
    """

    types = FLOATS

    input = Input(empty=Empty.ANY)
    output = Output(only(*QUANT8S))

    def compute(self, math: Arithmetic) -> Array:
        return np.asarray(np.nan_to_num(math.real(self.input)))

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        return math.real(self.input)

    def where_unspecified(self, result: Array) -> Array | None:
        return np.asarray(np.isnan(self.input.data))


class Dequantize(Unary, name="DEQUANTIZE", code=6):
    """The numbers that a quantized tensor stands for: (x - zero_point) * scale."""

    types = (*QUANT8S, QUANT8_SYMM, PER_CHANNEL)

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    output = Output(only(*FLOATS))

    def compute(self, math: Arithmetic) -> Array:
        return math.real(self.input)
