"""Measures how far a result is from the expected one, where bounds don't decide."""

import math
from collections.abc import Sequence

import numpy as np

from conformance.model import Array, Model, Operand, OperandType

FAR_IN_FLOAT32, FAR_OTHERWISE = 0.01, 0.25
"""Rounding alone rarely gives a relative error above these."""


def distance(
    model: Model, expected: Sequence[Array], actual: Sequence[Array]
) -> tuple[float, bool]:
    """Returns the worst output's relative error, and whether that is more than rounding gives.

    One step of a quantized value doesn't count toward the latter: where most values are zero, as in
    a heat map, it would be a large share of them.
    """
    outputs = list(zip(model.main.output_operands, expected, actual, strict=False))
    error = max((_relative_error(*each, 0) for each in outputs), default=0)
    excess = max((_relative_error(*each, each[0].type.is_quantized) for each in outputs), default=0)
    return error, excess > (FAR_OTHERWISE if _has_low_precision(model) else FAR_IN_FLOAT32)


def _relative_error(operand: Operand, expected: Array, actual: Array, allowed: int) -> float:
    if expected.shape != actual.shape:
        return math.inf
    is_finite = np.isfinite(expected)
    wanted = expected[is_finite].astype(np.float64)
    with np.errstate(all="ignore"):
        error = np.linalg.norm(np.maximum(abs(actual[is_finite] - wanted) - allowed, 0))
        share = error / np.linalg.norm(wanted - operand.quantization.zero_point) if error else 0
    return math.inf if np.isnan(share) else float(share)


def _has_low_precision(model: Model) -> bool:
    types = {each.type for each in model.main.operands if not each.is_constant}
    return model.relaxed or any(t.is_quantized or t is OperandType.TENSOR_FLOAT16 for t in types)
