"""Implements the variations that change only how weights are stored."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conformance.cases import edit
from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, slot_operands
from conformance.cases.variations.quantize import quantized, with_rules_applied
from conformance.model import Array, Operand, OperandType, Quantization
from conformance.ops import Op, Tensor
from conformance.ops.convolution import Convolution
from conformance.ops.framework.slots import Part, TensorSlot
from conformance.ops.framework.types import PER_CHANNEL, QUANT4, QUANT8, QUANT8_SIGNED, QUANT8_SYMM
from conformance.ops.intervals.arithmetic import REFERENCE

BLOCK_SIZE = 32
"""This is the smallest block that XNNPACK takes."""


class _Weights(NamedTuple):
    """Holds one tensor of weights, with its place and its real values."""

    op: Op
    part: Part
    channel_dim: int | None
    operand: Operand
    real: Array


def dynamic_range(case: Case) -> Case:
    """Gives float32 layers int8 weights with one scale. The activations stay floats."""
    chosen = [each for each in _weights(case, QUANT8_SYMM) if each.operand.type.is_float]
    changed = {id(each.operand): _fitted(each, QUANT8_SYMM) for each in chosen}
    return _applied(case, changed, "no float32 operation has weights")


def per_channel(case: Case) -> Case:
    """Gives weights one scale for each channel. A plain float case becomes 8-bit first.

    A case that NNAPI can express stays so, unless none of its weights would then change.
    """
    if not _is_quantized(case):
        ops = (op for _, _, op in edit.op_instances(case.model))
        is_for_nnapi = any(isinstance(op, Convolution) for op in ops)
        case = quantized(case, QUANT8 if is_for_nnapi else QUANT8_SIGNED)
    chosen = [
        each
        for each in _weights(case, PER_CHANNEL)
        if each.operand.type.is_quantized and each.channel_dim is not None
    ]
    in_nnapi = [each for each in chosen if PER_CHANNEL in each.part.types(each.op.main_type)]
    chosen = chosen if case.nnapi_gap else in_nnapi or chosen
    changed = {id(each.operand): _fitted(each, PER_CHANNEL, by_channel=True) for each in chosen}
    return _applied(case, changed, "no operation has weights that can be quantized by channel")


def per_block(case: Case) -> Case:
    """Gives dynamic-range weights a scale for each block. A float case gets such weights first."""
    if not _is_quantized(case):
        case = dynamic_range(case)
    changed = {
        id(each.operand): _fitted(each, PER_CHANNEL, block_size=BLOCK_SIZE)
        for each in _weights(case, PER_CHANNEL)
        if each.op.takes_blocks and each.real.shape[-1] % BLOCK_SIZE == 0
    }
    lack = f"no float32 FULLY_CONNECTED has rows whose length is a multiple of {BLOCK_SIZE}"
    return _applied(case, changed, lack)


def int4(case: Case) -> Case:
    """Narrows quantized weights to 4 bits. A float case gets dynamic-range weights first."""
    if not _is_quantized(case):
        case = dynamic_range(case)
    changed = {
        id(each.operand): _fitted(each, QUANT4, by_channel=bool(scales), block_size=block_size)
        for each in _weights(case, QUANT4)
        for _, _, scales, _, block_size in [each.operand.quantization]
        if each.operand.type.is_quantized
    }
    return _applied(case, changed, "no operation takes 4-bit weights with its type")


def sparse(case: Case) -> Case:
    """Prunes the smaller half of constant weights, in the blocks that LiteRT's kernels use.

    Int8 weights are first made symmetric, as what a sparse tensor leaves out is a stored 0.
    """
    asymmetric = (each for each in _weights(case, QUANT8_SIGNED) if each.op.is_dot_product)
    if changed := {id(each.operand): _fitted(each, QUANT8_SIGNED) for each in asymmetric}:
        case, changed = with_rules_applied(case, changed, {}), {}
    for _, _, op in edit.op_instances(case.model):
        weights = op.input_tensors[1].operand if op.is_dot_product else None
        if weights and weights.value is not None and not weights.quantization.zero_point:
            *rows, length = weights.value.shape
            width = 16 if weights.type.is_quantized else 4
            block = *[1] * len(rows), 1 if length % width else width
            changed[id(weights)] = weights._replace(sparse_block=block)
    if not changed:
        raise CannotApplyError("no operation has constant weights with a zero point of 0")

    def pruned(values: Array, _old: Operand, new: Operand) -> Array:
        assert new.sparse_block
        blocks = values.reshape(-1, new.sparse_block[-1]).copy()
        sizes = abs(blocks.astype(np.float64)).sum(axis=1)
        blocks[sizes.argsort(kind="stable")[: len(blocks) // 2]] = 0
        return blocks.reshape(values.shape)

    return edit.converted(edit.without_expected(case), changed, pruned)


def _is_quantized(case: Case) -> bool:
    ops = (op for _, _, op in edit.op_instances(case.model))
    return any(op.main_type.is_quantized or op.is_dynamic_range for op in ops)


def _weights(case: Case, type_: OperandType) -> Iterator[_Weights]:
    """Yields the constants and inputs that could have this type beside their operation's own."""
    inputs = dict(zip(map(id, case.model.main.input_operands), case.inputs, strict=True))
    for _, _, op in edit.op_instances(case.model):
        for slot, part, operand in slot_operands(op):
            data = inputs.get(id(operand), operand.value)
            is_allowed = type_ in part.all_types(op.main_type) and slot.name != op.lead
            if is_allowed and data is not None and isinstance(slot, TensorSlot):
                real = REFERENCE.real(Tensor.holding(operand, data))
                yield _Weights(op, part, slot.channel_dim, operand, real)


def _fitted(
    weights: _Weights, type_: OperandType, *, by_channel: bool = False, block_size: int = 0
) -> Operand:
    """Returns the weights in a symmetric type, with scales that just hold their values."""
    old = weights.operand.quantization
    dim = old.channel_dim if old.channel_scales else weights.channel_dim or 0
    groups = np.moveaxis(abs(weights.real), dim, 0)
    count = groups.size // block_size if block_size else len(groups) if by_channel else 1
    peaks = groups.reshape(count, -1).max(axis=1)
    steps = np.where(peaks, peaks, peaks.max() or 1) / type_.integer_range[1]
    scales = tuple(steps.astype(np.float16 if block_size else np.float32).tolist())
    quantization = Quantization(scales[0])
    if by_channel or block_size:
        quantization = Quantization(0.0, 0, scales, dim, block_size)
    return weights.operand._replace(type=type_, quantization=quantization)


def _applied(case: Case, changed: dict[int, Operand], lack: str) -> Case:
    if not changed:
        raise CannotApplyError(lack)
    return with_rules_applied(case, changed, {})
