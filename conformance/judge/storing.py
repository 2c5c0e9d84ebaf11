"""From the real numbers that an operation may compute to the values that it may store."""

from dataclasses import replace

import numpy as np

from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.model import Array, Operand
from conformance.ops.bounding.bounds import Bounds, whole_range
from conformance.ops.bounding.interval import Interval
from conformance.ops.bounding.precision import HALF, SINGLE, Precision

OWN_ERROR = 2**-40
"""A quantized result needs no rounding where only our own arithmetic parts it from a step.

It is relative, because a driver that fuses can tell the tiniest result from zero.
"""


def stored_bounds(real: Interval, output: Operand, working: Precision, *, is_exact: bool) -> Bounds:
    """Whatever must be rounded gets CTS's tolerance at the least, inside a graph as at its end.

    A result that needs no rounding stays certain, so that a loop can count.
    """
    if output.type.is_float:
        return _floats(real, output, working, is_exact=is_exact)
    low, high, unrounded = real.low, real.high, None
    if output.type.is_quantized:
        scales, zero_point = output.quantization.scales(real.ndim), output.quantization.zero_point
        low, high = low / scales, high / scales
        is_whole = np.maximum(high - low, abs(low - np.rint(low))) <= OWN_ERROR * abs(low)
        low, high = low + zero_point, high + zero_point
        unrounded = (low + high) / 2 if np.all(high - low < 0.01) else None
        slack = ~is_whole * (not is_exact)
        low, high = np.rint(low) - slack, np.rint(high) + slack
    least, most = output.type.integer_range
    low = np.nan_to_num(low, nan=least).clip(least, most).astype(output.type.dtype)
    high = np.nan_to_num(high, nan=most).clip(least, most).astype(output.type.dtype)
    return Bounds(low, high, unrounded=unrounded)


def _floats(real: Interval, output: Operand, working: Precision, *, is_exact: bool) -> Bounds:
    low, high = real.low, real.high
    if not is_exact:
        atol, rtol = CTS_FLOAT16 if working is HALF else CTS_FLOAT32
        floor = (low != high) * (atol + rtol * abs(real.middle))
        low, high = np.minimum(low, real.middle - floor), np.maximum(high, real.middle + floor)
    precision = HALF if output.type.dtype == np.float16 else SINGLE
    low, high = precision.outward(low, high)
    return Bounds(low.astype(output.type.dtype), high.astype(output.type.dtype))


def with_unspecified(bounds: Bounds, where: Array | bool) -> Bounds:
    ends = zip(whole_range(bounds.low), (bounds.low, bounds.high), strict=True)
    low, high = (np.where(where, free, end).astype(end.dtype) for free, end in ends)
    return replace(bounds, low=low, high=high)
