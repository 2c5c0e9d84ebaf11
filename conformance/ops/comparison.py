"""Defines element-wise comparisons. Quantized tensors are compared by their real values."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from conformance.model import Array, OperandType
from conformance.ops import Arithmetic, Bound, IntervalArithmetic
from conformance.ops.binary import Binary
from conformance.ops.framework.slots import Output
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INT16,
    INT32,
    INT64,
    QUANT8S,
    QUANT16_SYMM,
    UINT8,
)
from conformance.ops.intervals.bounds import Bounds

RESCALING_STEPS = 1 / 256
"""Fixed-point kernels bring two scales to one with 8 bits to spare, and see nothing finer."""


class Comparison(Binary):
    types = (*FLOATS, *QUANT8S, INT32, BOOL)
    litert_types: ClassVar[Sequence[OperandType]] = (INT64,)
    is_exact = True
    relation: ClassVar[np.ufunc]

    output = Output(BOOL)

    def compute(self, math: Arithmetic) -> Array:
        return np.asarray(self.relation(math.real(self.a), math.real(self.b)))

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        if self.main_type is INT64 and self.a.is_certain and self.b.is_certain:
            return math.results[0]
        a, b = math.real(self.a), math.real(self.b)
        low, high = a.low - b.high, a.high - b.low
        if self.a.scale != self.b.scale:
            blur = RESCALING_STEPS * max(self.a.scale, self.b.scale)
            low, high = low - blur * (low != 0), high + blur * (high != 0)
        # Find each sign that a - b may have. The negations allow all where an end is NaN.
        signs = {-1: ~(low >= 0), 0: ~((low > 0) | (high < 0)), 1: ~(high <= 0)}
        can_be_true, can_be_false = (
            np.any([where for sign, where in signs.items() if self.relation(sign, 0) == truth], 0)
            for truth in (True, False)
        )
        return Bounds(np.asarray(~can_be_false), np.asarray(can_be_true))


class Equal(Comparison, name="EQUAL", code=48, since=3):
    """Where a == b. Each quantized tensor may have its own scale."""

    litert_types = (QUANT16_SYMM, INT64, INT16, UINT8)
    relation = np.equal


class NotEqual(Comparison, name="NOT_EQUAL", code=68, since=3):
    """Where a != b. Each quantized tensor may have its own scale."""

    litert_types = (QUANT16_SYMM, INT64)
    relation = np.not_equal


class Less(Comparison, name="LESS", code=58, since=3):
    """Where a < b. False is less than true, and each quantized tensor may have its own scale."""

    litert_types = (INT64, INT16)
    relation = np.less


class LessEqual(Comparison, name="LESS_EQUAL", code=59, since=3):
    """Where a <= b. False is less than true, and each quantized tensor may have its own scale."""

    relation = np.less_equal


class Greater(Comparison, name="GREATER", code=53, since=3):
    """Where a > b. False is less than true, and each quantized tensor may have its own scale."""

    relation = np.greater


class GreaterEqual(Comparison, name="GREATER_EQUAL", code=54, since=3):
    """Where a >= b. False is less than true, and each quantized tensor may have its own scale."""

    litert_types = (INT64, INT16)
    relation = np.greater_equal
