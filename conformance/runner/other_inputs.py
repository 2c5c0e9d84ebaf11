"""Valid inputs with another answer than a case's own, on which a stale answer shows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.reference import Executor
from conformance.runner.answers import Answer


class OtherInputs(NamedTuple):
    inputs: tuple[Array | None, ...]
    outputs: Sequence[Array]


def other_inputs(answer: Answer, timeout: float) -> OtherInputs | None:
    """Both changes keep values in their range, and the reference vouches for the result."""
    case, own = answer.case, answer.outcome.outputs
    if "WHILE" in case.model.operation_names:  # Its loop could outlast NNAPI's limit.
        return None
    operands = case.model.main.input_operands
    tensors = [each for each in operands if each.type.is_tensor]
    numbers = [each for each in tensors if each.type.is_float or each.type.is_quantized]
    changed = set(map(id, numbers or tensors))  # Beside numbers, integers are indices or shapes.
    for change in _CHANGES if changed else ():
        inputs = tuple(
            change(values, operand) if values is not None and id(operand) in changed else values
            for values, operand in zip(case.inputs, operands, strict=True)
        )
        try:
            outputs = Executor(None, timeout).execute(case.model, inputs)
        except (InvalidModelError, LimitError):
            continue
        has_same_shapes = [each.shape for each in outputs] == [each.shape for each in own]
        if has_same_shapes and not all(_is_near(outputs[i], own[i]) for i in answer.compared):
            return OtherInputs(inputs, outputs)
    return None


def _is_near(a: Array, b: Array) -> bool:
    """As the sums of the same numbers in two orders are."""
    if a.dtype.kind != "f":
        return a.tobytes() == b.tobytes()
    with np.errstate(all="ignore"):
        return not (abs(a - b) > abs(b) / 16).any()


def _rolled(values: Array, _operand: Operand) -> Array:
    flat = values.ravel()
    return np.concatenate([flat[-1:], flat[:-1]]).reshape(values.shape)


def _shrunk(values: Array, operand: Operand) -> Array:
    """Not by half, which would put round values exactly on round thresholds."""
    if values.dtype.kind == "b":
        return ~values
    zero = operand.quantization.zero_point
    return np.asarray(zero + (values.astype(np.float64) - zero) * 11 / 16).astype(values.dtype)


_CHANGES: Sequence[Callable[[Array, Operand], Array]] = _rolled, _shrunk
