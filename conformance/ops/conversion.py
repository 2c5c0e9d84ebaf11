"""Defines the operations that convert one element type to another."""

from collections.abc import Sequence

import numpy as np

from conformance.model import Array, OperandType, Quantization
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Reals, Tensor
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import (
    BOOL,
    FLOAT16,
    FLOATS,
    INT32,
    INT64,
    INTEGERS,
    PER_CHANNEL,
    QUANT4,
    QUANT8,
    QUANT8_SIGNED,
    QUANT8_SYMM,
    QUANT8S,
    QUANT16,
    QUANT16_SYMM,
    QUANTIZED,
    UINT32,
    only,
)
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.unary import Unary, overflows

CONVERTIBLE = (*FLOATS, INT32, QUANT8)
ONLY_COPIED = (BOOL, QUANT8_SIGNED, QUANT8_SYMM, QUANT16, QUANT16_SYMM)
LITERT_CONVERTIBLE = (*CONVERTIBLE, *INTEGERS, UINT32, BOOL)


def litert_cast_targets(main: OperandType) -> tuple[OperandType, ...]:
    return LITERT_CONVERTIBLE if main in LITERT_CONVERTIBLE else ()


def cast_targets(main: OperandType) -> tuple[OperandType, ...]:
    others = CONVERTIBLE if main in CONVERTIBLE else ()
    return main, *(type_ for type_ in others if type_ is not main)


def _widened(tensor: Tensor) -> Array:
    return tensor.data.astype(np.float64 if tensor.type.is_float else np.int64)


class Cast(Unary, name="CAST", code=45, since=3):
    """Converts stored values to the output's type, whatever the scales and zero points.

    Float32, float16, int32 and quant8_asymm convert to one another, and the other types only to
    themselves. The documentation doesn't say how. As CTS demands, fractions are dropped and
    quant8_asymm saturates. The integer for a NaN, or for a float beyond int32, is unspecified.

    LiteRT also converts bool and the other plain integers. All but zero is true, and a number that
    doesn't fit its new integer type is unspecified.
    """

    types = (*CONVERTIBLE, *ONLY_COPIED)
    litert_types = LITERT_CONVERTIBLE
    late_types = dict.fromkeys(ONLY_COPIED, 4)

    output = Output(cast_targets, litert_types=litert_cast_targets)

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
        if target is self.main_type or target.is_float or target is BOOL:
            return self.input.data
        return self.truncated(np.nan_to_num(_widened(self.input)))

    def truncated(self, numbers: Array) -> Array:
        return np.asarray(numbers.clip(*self.output.type.integer_range), self.output.type.dtype)

    def undefined(self, numbers: Array) -> Array:
        target = self.output.type
        if target is INT64 and numbers.dtype.kind == "f":  # Its greatest value is no float.
            return np.asarray(~(abs(numbers) < 2**63))
        return overflows(numbers, target) if target.is_integer else np.isnan(numbers)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        least, most = self.input.ends()
        if self.output.type is self.main_type:
            return Bounds(least.data, most.data)
        low, high = _widened(least), _widened(most)
        if self.output.type.is_float:
            return math.between(low, high)
        if self.output.type is BOOL:
            return Bounds(np.asarray((low > 0) | (high < 0)), np.asarray((low != 0) | (high != 0)))
        is_open = self.undefined(low) | self.undefined(high)
        ends = zip(self.output.type.integer_range, (low, high), strict=True)
        low, high = (np.where(is_open, limit, self.truncated(end)) for limit, end in ends)
        return Bounds(low, high)

    def where_unspecified(self, result: Array) -> Array | None:
        if self.output.type in (self.main_type, BOOL) or self.output.type.is_float:
            return None
        return self.undefined(_widened(self.input))


class Quantize(Unary, name="QUANTIZE", code=72, since=3):
    """round(x / scale) + zero_point, clamped to the output's type. NaN is unspecified.

    The documentation doesn't say which way halves round. The reference rounds them to even. On
    LiteRT, the input may be quantized too.
    """

    types = FLOATS
    litert_types = QUANTIZED

    input = Input(empty=Empty.ANY)
    output = Output(only(*QUANT8S), litert_types=only(QUANT16_SYMM))

    def compute(self, math: Arithmetic) -> Array:
        return np.asarray(np.nan_to_num(math.real(self.input)))

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        return math.real(self.input)

    def where_unspecified(self, result: Array) -> Array | None:
        return np.asarray(np.isnan(self.input.data))


class Dequantize(Unary, name="DEQUANTIZE", code=6):
    """The numbers that a quantized tensor stands for: (x - zero_point) * scale.

    LiteRT also widens float16 weights with it.
    """

    types = (*QUANT8S, QUANT8_SYMM, PER_CHANNEL)
    litert_types = (QUANT16_SYMM, QUANT4, FLOAT16)
    takes_blocks = True

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    output = Output(only(*FLOATS))

    @property
    def is_exact(self) -> bool:
        return self.main_type is FLOAT16

    def compute(self, math: Arithmetic) -> Array:
        return math.real(self.input)

    @property
    def independent_axes(self) -> Sequence[int]:
        if self.input.quantization.block_size:
            return range(min(self.input.rank - 1, 1))
        return super().independent_axes
