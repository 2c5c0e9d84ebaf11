"""The quantized variations. Scales come from the range that each tensor really takes."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from conformance.cases.case import Case
from conformance.cases.variations.numbers import retyped
from conformance.cases.variations.rewriting import (
    CannotApplyError,
    answered_by_reference,
    bind,
    bound_operations,
    converted,
    places,
)
from conformance.model import Array, Model, Operand, OperandType, Quantization, Shape
from conformance.ops import Arithmetic, Op, Tensor
from conformance.ops.definition.quantization import ProductOf
from conformance.ops.definition.slots import TensorSlot
from conformance.ops.definition.types import INT32, PER_CHANNEL, QUANT8, QUANT8S
from conformance.reference import Executor


class _Calibration(Executor):
    """Notes the least and greatest value of each operand, by its `id`. Zero is always in range."""

    def __init__(self) -> None:
        super().__init__()
        self.ranges: dict[int, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        results = super().evaluate(op, shapes)
        tensors = list(op.input_tensors)
        tensors += map(Tensor.holding, (output.operand for _, output in op.results), results)
        for tensor in tensors:
            if tensor.type.is_float and tensor.known_data is not None:
                if not np.isfinite(tensor.data).all():
                    raise CannotApplyError(f"{tensor.operand.name} isn't finite")
                low, high = self.ranges[id(tensor.operand)]
                extremes = tensor.data.min(initial=low), tensor.data.max(initial=high)
                self.ranges[id(tensor.operand)] = float(extremes[0]), float(extremes[1])
        return results


def quantized(case: Case, target: OperandType) -> Case:
    operands = retyped(case.model, target)
    calibration = _Calibration()
    calibration.execute(case.model, case.inputs)
    groups = _tied_groups(case.model)
    for key, operand in operands.items():
        if operand.type.is_quantized:
            lows, highs = zip(*(calibration.ranges[k] for k in groups.get(key, [key])), strict=True)
            quantization = _covering(min(lows), max(highs), operand.type)
            operands[key] = operand._replace(quantization=quantization)
    return _with_rules_applied(case, operands, groups)


def per_channel(case: Case) -> Case:
    """A float case becomes quant8 first."""
    if not any(op.main_type in QUANT8S for _, _, op in bound_operations(case.model)):
        case = quantized(case, QUANT8)
    inputs = dict(zip(map(id, case.model.main.input_operands), case.inputs, strict=True))
    operands = {}
    for _, _, op in bound_operations(case.model):
        for slot, part, operand in places(op):
            data = inputs.get(id(operand), operand.value)
            dim = slot.channel_dim if isinstance(slot, TensorSlot) else None
            if dim is None or data is None or PER_CHANNEL not in part.types(op.main_type):
                continue
            real = np.moveaxis(Arithmetic().real(Tensor.holding(operand, data)), dim, 0)
            peaks = abs(real).reshape(len(real), -1).max(axis=1)
            scales = (np.where(peaks, peaks, peaks.max() or 1) / 127).astype(np.float32).tolist()
            quantization = Quantization(channel_scales=tuple(scales), channel_dim=dim)
            operands[id(operand)] = operand._replace(type=PER_CHANNEL, quantization=quantization)
    if not operands:
        raise CannotApplyError("no operation has weights that can be quantized by channel")
    return _with_rules_applied(case, operands, {})


def _covering(low: float, high: float, type_: OperandType) -> Quantization:
    least, most = type_.integer_range
    if "ASYMM" not in type_.name:
        return Quantization(float(np.float32((max(-low, high) or 1) / most)))
    scale = float(np.float32(((high - low) or 1) / (most - least)))
    return Quantization(scale, min(most, least + round(-low / scale)))


def _tied_groups(model: Model) -> dict[int, list[int]]:
    """For each operand's `id`, those of all that must share its quantization."""
    groups: dict[int, list[int]] = {}
    for _, _, op in bound_operations(model):
        for pair in op.ties():
            first, second = (groups.setdefault(id(each), [id(each)]) for each in pair)
            if first is not second:
                first += second
                groups.update(dict.fromkeys(second, first))
    return groups


def _with_rules_applied(
    case: Case, operands: dict[int, Operand], groups: dict[int, list[int]]
) -> Case:
    """Overrule the ranges wherever an operation fixes a scale, and convert the data."""
    bias_scales: dict[int, Array] = {}

    def impose(old: Operand, quantization: Quantization) -> None:
        operands.setdefault(id(old), old)
        for key in groups.get(id(old), [id(old)]):
            if key in operands:
                operands[key] = operands[key]._replace(quantization=quantization)

    for graph, operation, before in bound_operations(case.model):
        op = bind([operands.get(id(old), old) for old in graph.operands], operation)
        for (slot, _, old), (_, _, new) in zip(places(before), places(op), strict=True):
            if not isinstance(slot, TensorSlot):
                continue
            required = slot.required_quantization(op, new.type)
            if required is not None and required != new.quantization:
                impose(old, required)
            if (
                new.type is INT32
                and id(old) in operands
                and isinstance(slot.quantization, ProductOf)
            ):
                bias_scales[id(old)] = slot.quantization.scales(op)
        (_, old_output), (_, output) = before.results[0], op.results[0]
        if output.type.is_quantized and output.scale <= (lowest := op.lowest_output_scale()):
            impose(old_output.operand, output.quantization._replace(scale=2 * lowest))

    def requantized(data: Array, old: Operand, new: Operand) -> Array:
        math = Arithmetic()
        real = math.real(Tensor.holding(old, data))
        if id(old) in bias_scales:
            steps = np.rint(real * (old.quantization.scale or 1) / bias_scales[id(old)])
            return math.store(np.clip(steps, *INT32.integer_range), new)
        return math.store(real, new)

    return converted(answered_by_reference(case), operands, requantized)
