"""Provides the base class that several of LiteRT's operations share."""

import numpy as np

from conformance.model import Array
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, Tensor


def sizes(tensor: Tensor) -> Array:
    """Returns a tensor's absolute values in float64, which no integer overflows."""
    return np.asarray(abs(tensor.data.astype(np.float64)))


class ExactOnIntegers(Op):
    """This is the base of arithmetic that rounds real numbers, but not plain integers.

    LiteRT doesn't say whether an integer that overflows wraps, so such a result is unspecified.
    """

    @property
    def is_exact(self) -> bool:
        return not (self.main_type.is_float or self.main_type.is_quantized)

    def integer_peak(self) -> Array | None:
        """Returns the greatest size on the way to each integer result, if that can overflow."""
        return None

    def bound_reals(self, math: IntervalArithmetic) -> Bound:
        """Bounds the results for a float or a quantized type."""
        return self.compute(math)

    def compute(self, math: Arithmetic) -> Array:
        raise NotImplementedError

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        return math.results[0] if self.is_exact else self.bound_reals(math)

    def where_unspecified(self, result: Array) -> Array | None:
        peak = self.integer_peak() if self.is_exact else None
        return None if peak is None else peak >= float(self.main_type.integer_range[1] + 1)
