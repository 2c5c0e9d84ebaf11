"""A cheap guess at how wide a result's bounds are. Deriving them would double a case's cost.

Noise is the bounds' radius as a share of a typical element. A case is too wide from 0.25 on.
"""

import math
from collections.abc import Sequence

import numpy as np

from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.ops.bounding.interval import UNITS_PER_TERM
from conformance.ops.bounding.precision import HALF, SINGLE
from conformance.ops.definition.types import FLOAT16
from conformance.search.generating.bench import Value

MOST_NOISE = 0.16
GAIN = 1.5
"""Of an operation that rounds, for each root of the number of terms in its sums."""
HEADROOM = 4
"""A sum's terms may be this much larger than the greatest result."""


def amplified(noise: float, terms: int) -> float:
    return noise * GAIN * math.sqrt(terms)


def most_terms(noise: float, *, is_half: bool) -> int:
    """How many a sum may have, with room left for what follows."""
    most = 12 if is_half else 2**31
    return max(1, min(most, int((MOST_NOISE / 3 / amplified(noise, 1)) ** 2))) if noise else most


def estimate(
    inputs: Sequence[Value], outputs: Sequence[Value], terms: int, *, is_exact: bool, relaxed: bool
) -> None:
    """Set each output's noise."""
    inherited = max(value.noise for value in inputs)
    for value in outputs:
        value.noise = inherited
        if not is_exact:
            value.noise = amplified(inherited, terms) + _rounding(value, terms, relaxed=relaxed)


def _rounding(value: Value, terms: int, *, relaxed: bool) -> float:
    """What its own operation adds."""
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
