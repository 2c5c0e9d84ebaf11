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
    """Returns the worst output's relative error, and whether that is more than rounding gives."""
    error = max(map(_relative_error, model.main.output_operands, expected, actual), default=0)
    return error, error > (FAR_OTHERWISE if _has_low_precision(model) else FAR_IN_FLOAT32)


def _relative_error(operand: Operand, expected: Array, actual: Array) -> float:
    if expected.shape != actual.shape:
        return math.inf
    is_finite = np.isfinite(expected)
    wanted = expected[is_finite].astype(np.float64)
    with np.errstate(all="ignore"):
        error = np.linalg.norm(actual[is_finite] - wanted)
        share = error / np.linalg.norm(wanted - operand.quantization.zero_point) if error else 0
    return math.inf if np.isnan(share) else float(share)


def _has_low_precision(model: Model) -> bool:
    types = {each.type for each in model.main.operands if not each.is_constant}
    return model.relaxed or any(t.is_quantized or t is OperandType.TENSOR_FLOAT16 for t in types)
