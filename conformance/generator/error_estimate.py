"""Estimates how wide a result's error bounds will be, as deriving them would double a case's cost.

A tensor's `error` is the radius of its bounds divided by a typical element. The judge calls a case
inconclusive from 0.25 on, so the generator stays below MAX_ERROR.
"""

import math
from collections.abc import Sequence

import numpy as np

from conformance.generator.builder import Value
from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.ops import Op
from conformance.ops.framework.types import FLOAT16
from conformance.ops.intervals.interval import UNITS_PER_TERM
from conformance.ops.intervals.precision import HALF, SINGLE

MAX_ERROR = 0.16
GAIN = 1.5
"""An inexact operation multiplies its inputs' error by this, and by the root of a sum's length."""
HEADROOM = 4
"""A sum's terms may be this much larger than the greatest result."""
QUANTIZING_ERROR, QUANTIZED_TERMS = 1 / 127, 60
"""Quantized activations are this far off a typical one, which adds up over only so many terms."""


def amplified_error(error: float, terms: int) -> float:
    return error * GAIN * math.sqrt(terms)


def max_terms(error: float, *, is_half: bool) -> int:
    """Returns how many terms a sum may have, leaving some error for the operations after it."""
    most = 12 if is_half else 2**31
    if not error:
        return most
    return max(1, min(most, int((MAX_ERROR / 3 / amplified_error(error, 1)) ** 2)))


def set_errors(
    op: Op, inputs: Sequence[Value], outputs: Sequence[Value], terms: int, *, relaxed: bool
) -> None:
    """Sets the `error` of each output of an operation whose longest sum has this many terms."""
    inherited = max(value.error for value in inputs)
    for value in outputs:
        value.error = inherited
        if not op.is_exact:
            own = _rounding_error(value, terms, relaxed=relaxed)
            if op.is_dynamic_range:
                own += amplified_error(QUANTIZING_ERROR, min(terms, QUANTIZED_TERMS))
            value.error = amplified_error(inherited, terms) + own


def _rounding_error(value: Value, terms: int, *, relaxed: bool) -> float:
    """Returns the error that the value's own operation adds, apart from what it inherits."""
    if not (value.size and (value.type.is_float or value.type.is_quantized)):
        return 0
    sizes = abs(np.subtract(value.data, value.zero_point, dtype=np.float64)).ravel()
    sizes = sizes[sizes > 0]
    if not sizes.size:
        return 0
    typical = float(np.partition(sizes, sizes.size // 2)[sizes.size // 2])
    if value.type.is_quantized:
        return 1 / typical
    is_half = relaxed or value.type is FLOAT16
    (atol, rtol), precision = (CTS_FLOAT16, HALF) if is_half else (CTS_FLOAT32, SINGLE)
    if sizes.max() * HEADROOM > precision.largest:
        return math.inf
    return atol / typical + rtol + UNITS_PER_TERM * precision.unit * terms * math.sqrt(terms)
