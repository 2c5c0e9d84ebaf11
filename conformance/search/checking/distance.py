"""How far a result lies from the reference's. It steers the search, and decides no verdict."""

import math
from typing import NamedTuple

import numpy as np

from conformance.model import Array, Model, Operand, OperandType
from conformance.runner.trying import Attempt
from conformance.targets.protocol import Outcome

FAR_IN_FLOAT32, FAR_OTHERWISE = 0.01, 0.25


class Distance(NamedTuple):
    """`share` is the worst output's error, over its norm. Rounding alone rarely takes it far."""

    share: float = 0.0
    is_far: bool = False


def distance(attempt: Attempt) -> Distance:
    if not isinstance(attempt.outcome, Outcome):
        return Distance()
    answer = attempt.exercise.answer
    model = answer.case.model
    operands = model.main.output_operands
    share = max(map(_share, operands, answer.outcome.outputs, attempt.outcome.outputs), default=0)
    return Distance(share, share > (FAR_OTHERWISE if _is_coarse(model) else FAR_IN_FLOAT32))


def _share(operand: Operand, right: Array, actual: Array) -> float:
    if right.shape != actual.shape:
        return math.inf
    is_finite = np.isfinite(right)
    wanted = right[is_finite].astype(np.float64)
    with np.errstate(all="ignore"):
        error = np.linalg.norm(actual[is_finite] - wanted)
        share = error / np.linalg.norm(wanted - operand.quantization.zero_point) if error else 0
    return math.inf if np.isnan(share) else float(share)


def _is_coarse(model: Model) -> bool:
    types = {each.type for each in model.main.operands if not each.is_constant}
    return model.relaxed or any(t.is_quantized or t is OperandType.TENSOR_FLOAT16 for t in types)
