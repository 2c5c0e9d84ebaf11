"""Implements `quant8`, `quant8_signed` and `quant16`, with scales from the real values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from conformance.cases import edit
from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, slot_operands
from conformance.cases.variations.retype import retyped
from conformance.model import Array, Operand, OperandType, Quantization, Shape
from conformance.ops import Arithmetic, Op, Tensor
from conformance.ops.framework.params import Activation
from conformance.ops.framework.quantization import ProductOf
from conformance.ops.framework.slots import Inputs, TensorSlot
from conformance.ops.framework.types import BIASES, BOOL, QUANT8, QUANT8_SIGNED, QUANT8S
from conformance.ops.moving import Element
from conformance.ops.recurrent.lstm import UnidirectionalLstm
from conformance.reference import Executor

Ranges: TypeAlias = Mapping[int, tuple[float, float]]
BiasScales: TypeAlias = dict[int, tuple[Array | float, Array | float]]
"""Maps a bias's `id` to the real value of one of its steps, before and after a change."""
HEADROOM = 0.25
"""A range reaches this share past an activation's limit, so that a dropped activation shows."""
MOST_CELL_GROWTH = 14
_ranges_by_case: WeakKeyDictionary[Case, Ranges] = WeakKeyDictionary()


def quantized(case: Case, target: OperandType) -> Case:
    """Quantizes a float case, or changes the sign of one that is quantized already."""
    ops = [op for _, _, op in edit.op_instances(case.model)]
    if target in QUANT8S and any(_is_quantized_otherwise(op, target) for op in ops):
        return _with_other_sign(case, ops, target)
    operands, ranges = retyped(case.model, target), _calibrated_ranges(case)
    groups = _quantization_groups(ops)
    weights = {id(op.input_tensors[1].operand) for op in ops if op.is_dot_product}
    for key, operand in operands.items():
        if operand.type.is_quantized:
            group = groups.get(key, [key])
            lows, highs = zip(*(ranges[member] for member in group), strict=True)
            is_narrow = not weights.isdisjoint(group)
            low, high = min(lows), max(highs)
            if is_narrow and case.nnapi_gap and operand.type is QUANT8_SIGNED:
                low, high = min(low, -high), max(-low, high)  # LiteRT's have no zero point.
            quantization = _covering(low, high, operand.type, is_narrow=is_narrow)
            operands[key] = operand._replace(quantization=quantization)
    return with_rules_applied(case, operands, groups)


def _is_quantized_otherwise(op: Op, target: OperandType) -> bool:
    """Says if it uses the other 8-bit type. A fixed type, as of a lookup's hits, is ignored."""
    return any(
        operand.type in QUANT8S
        and operand.type is not target
        and (operand.type is op.main_type or target in part.types(op.main_type))
        for _, part, operand in slot_operands(op)
    )


def _with_other_sign(case: Case, ops: list[Op], target: OperandType) -> Case:
    """Swaps signed and unsigned 8-bit types, and keeps the real numbers and float tensors."""
    shift = -128 if target is not QUANT8 else 128
    operands = {}
    for op in ops:
        for slot, _, operand in slot_operands(op):
            if operand.type in QUANT8S and operand.type is not target:
                old = operand.quantization
                new = old._replace(zero_point=old.zero_point + shift)
                operands[id(operand)] = operand._replace(type=target, quantization=new)
            elif isinstance(slot, Element) and op.main_type in set(QUANT8S) - {target}:
                operands[id(operand)] = operand

    def shifted(data: Array, _old: Operand, new: Operand) -> Array:
        return np.asarray(data.astype(np.int64) + shift).astype(new.type.dtype)

    return edit.converted(edit.without_expected(case), operands, shifted)


def _covering(low: float, high: float, type_: OperandType, *, is_narrow: bool) -> Quantization:
    """Quantizes a range. A narrow one omits the lowest stored value, as converters' weights do."""
    least, most = type_.integer_range
    least += is_narrow
    if "ASYMM" not in type_.name:
        return Quantization(float(np.float32((max(-low, high) or 1) / most)))
    scale = float(np.float32((high - low) / (most - least)) or np.float32(1 / (most - least)))
    return Quantization(scale, min(most, least + round(-low / scale)))


def _shared_quantization(op: Op) -> Iterator[tuple[Operand, Operand]]:
    """Yields the rules' pairs, and those that keep comparisons and concatenations exact."""
    yield from op.shared_quantization()
    slot, output = op.input_slots[0], op.results[0][1]
    if isinstance(slot, Inputs):
        yield from ((tensor.operand, output.operand) for tensor in op.operands[slot.name])
    elif op.elementwise and output.type is BOOL:
        yield op.input_tensors[0].operand, op.input_tensors[-1].operand


def _quantization_groups(ops: list[Op]) -> dict[int, list[int]]:
    """Maps each operand's `id` to those of all the operands that must share its quantization."""
    groups: dict[int, list[int]] = {}
    for op in ops:
        for pair in _shared_quantization(op):
            first, second = (groups.setdefault(id(each), [id(each)]) for each in pair)
            if first is not second:
                first += second
                groups.update(dict.fromkeys(second, first))
    return groups


def with_rules_applied(
    case: Case, operands: dict[int, Operand], groups: dict[int, list[int]]
) -> Case:
    """Overrules the measured ranges wherever an operation fixes a scale, and converts the data."""
    bias_scales: BiasScales = {}

    def impose(old: Operand, quantization: Quantization) -> None:
        operands.setdefault(id(old), old)
        for key in groups.get(id(old), [id(old)]):
            if key in operands:
                operands[key] = operands[key]._replace(quantization=quantization)

    for graph, operation, before in edit.op_instances(case.model):
        op = edit.op_instance([operands.get(id(old), old) for old in graph.operands], operation)
        pairs = zip(slot_operands(before), slot_operands(op), strict=True)
        for (slot, _, old), (_, _, new) in pairs:
            if not isinstance(slot, TensorSlot):
                continue
            required = slot.required_quantization(op, new.type)
            if required is not None and required != new.quantization:
                impose(old, required)
            if new.type in BIASES and isinstance(rule := slot.quantization, ProductOf):
                old_step = 1 if old.type.is_float else old.quantization.scale or rule.scales(before)
                bias_scales[id(old)] = old_step, rule.scales(op)
                if id(before.operands[rule.weights][0].operand) in operands:
                    operands.setdefault(id(old), old)
            elif new.type in BIASES and old.type.is_float and required and required.scale:
                bias_scales[id(old)] = 1, required.scale
        (_, old_output), (_, output) = before.results[0], op.results[0]
        if output.type.is_quantized and output.scale <= (lowest := op.lowest_output_scale()):
            impose(old_output.operand, output.quantization._replace(scale=2 * lowest))

    return _requantized(case, operands, bias_scales)


def _requantized(case: Case, operands: dict[int, Operand], bias_scales: BiasScales) -> Case:
    elements = {
        id(operand): op.results[0][1].operand
        for _, _, op in edit.op_instances(case.model)
        for slot, _, operand in slot_operands(op)
        if isinstance(slot, Element)
    }

    def requantized(data: Array, old: Operand, new: Operand) -> Array:
        math = Arithmetic()
        real = math.real(Tensor.holding(old, data))
        if id(old) in elements:
            stored = math.store(real.reshape(1), operands[id(elements[id(old)])])
            return stored.reshape(()).astype(new.type.dtype)
        if id(old) in bias_scales:
            old_step, new_step = bias_scales[id(old)]
            steps = np.rint(real * old_step / new_step)
            return math.store(np.clip(steps, *new.type.integer_range), new)
        return math.store(real, new)

    return edit.converted(edit.without_expected(case), operands, requantized)


def _calibrated_ranges(case: Case) -> Ranges:
    """Runs the case, and returns each float operand's range by its `id`, widened to hold zero."""
    if case not in _ranges_by_case:
        recorder = _RangeRecorder()
        recorder.execute(case.model, case.inputs)
        _ranges_by_case[case] = recorder.ranges
    return _ranges_by_case[case]


class _RangeRecorder(Executor):
    """Executes a model, and notes the range of each float operand on the way."""

    def __init__(self) -> None:
        super().__init__()
        self.ranges: dict[int, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        results = super().evaluate(op, shapes)
        for tensor in op.input_tensors:
            if tensor.type.is_tensor and tensor.known_data is not None:
                self._note(tensor.operand, tensor.data)
        for (_, output), values in zip(op.results, results, strict=True):
            self._note(output.operand, values)
        for slot in op.input_slots:
            if isinstance(slot, Activation) and op.has(slot.name) and results[0].size:
                limits = getattr(op, slot.name)(np.array([-np.inf, np.inf]))
                ends = np.array([results[0].min(), results[0].max()], np.float64)
                reach = HEADROOM * abs(ends).max() * np.array([-1, 1])
                self._note(op.results[0][1].operand, ends + reach * (ends == limits))
        if isinstance(op, UnidirectionalLstm):  # Each step can add 1 to the cell state.
            steps = min(op.input.shape[0 if op.time_major else 1], MOST_CELL_GROWTH)
            self._note(op.cell_state.operand, abs(op.cell_state.data) + steps)
        return results

    def _note(self, operand: Operand, values: Array) -> None:
        if operand.type.is_float:
            low, high = self.ranges[id(operand)]
            extremes = float(values.min(initial=low)), float(values.max(initial=high))
            if not np.isfinite(extremes).all():
                raise CannotApplyError(f"{operand.name} isn't finite")
            self.ranges[id(operand)] = extremes
