"""Defines faults of scales, zero points, accumulators and rounding."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops import Tensor
from conformance.ops.binary import Add, Extreme, FusedBinary, Mul
from conformance.ops.blocks import SpaceToBatch
from conformance.ops.comparison import Comparison
from conformance.ops.conversion import Quantize
from conformance.ops.convolution import Convolution, DepthwiseConv2D
from conformance.ops.framework.types import PER_CHANNEL, QUANT8_SIGNED
from conformance.ops.joining import Concatenation
from conformance.ops.logical import Select
from conformance.ops.matrix import FullyConnected, WeightedSums
from conformance.ops.padding import Pad
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import is_quantized
from conformance.targets.simulated.faults.fault import KernelFault


def _wrapping(op: Any, real: Array) -> Array:
    """Returns the result as if its integers were stored without clamping."""
    return np.asarray(np.rint(real / op.output.scale) + op.output.zero_point).astype(np.int64)


def _multiplier(op: Any) -> float:
    return float(np.max(op.products.scales(op)) / op.output.scale)


def _scaled_by_first_channel(op: Any, sums: Array) -> Array:
    scales = op.products.scales(op)
    return np.asarray(sums * scales[0] / scales)


def _with_q15_multiplier(op: Any, sums: Array) -> Array:
    multipliers = op.products.scales(op) / op.output.scale
    return np.asarray(sums * np.rint(multipliers * 2**15) / 2**15 / multipliers)


def _like(tensor: Tensor, other: Tensor) -> Tensor:
    return effects.quantized_as(tensor, **other.quantization._asdict())


FAULTS = (
    KernelFault(
        "requantization_wraps",
        "ADD, SUB and MUL wrap where they should saturate.",
        FusedBinary,
        effects.gives(_wrapping),
        when=is_quantized,
    ),
    KernelFault(
        "requantization_truncates",
        "Sums of products are shifted down with no rounding.",
        WeightedSums,
        effects.runs_on(rounding=np.floor),
        when=is_quantized,
    ),
    KernelFault(
        "mul_rounds_toward_zero",
        "A quantized product is divided as C divides, with no rounding.",
        Mul,
        effects.runs_on(rounding=np.trunc),
        when=is_quantized,
    ),
    KernelFault(
        "quantize_truncates",
        "QUANTIZE drops the fraction.",
        Quantize,
        effects.runs_on(rounding=np.trunc),
    ),
    KernelFault(
        "accumulator_16_bits",
        "FULLY_CONNECTED's sums saturate at 16 bits.",
        FullyConnected,
        effects.after("sums", lambda _, sums: sums.clip(-(2**15), 2**15 - 1)),
        when=is_quantized,
    ),
    KernelFault(
        "accumulator_24_bits",
        "A convolution's sums wrap at 24 bits.",
        Convolution,
        effects.before("finish", lambda _, sums: (sums + 2**23) % 2**24 - 2**23),
        when=is_quantized,
    ),
    KernelFault(
        "bias_16_bits",
        "A depthwise bias is held in 16 bits.",
        DepthwiseConv2D,
        effects.misreads_data("bias", lambda _, bias: bias.astype(np.int16)),
        when=is_quantized,
    ),
    KernelFault(
        "multiplier_above_1_clamped",
        "The output multiplier can only shift right, so it stops at 1.",
        WeightedSums,
        effects.before("finish", lambda op, sums: sums / _multiplier(op)),
        when=lambda op: is_quantized(op) and _multiplier(op) > 1,
    ),
    KernelFault(
        "multiplier_in_q15",
        "The output multiplier has 15 fractional bits and no shift, so a small one is coarse.",
        WeightedSums,
        effects.before("finish", _with_q15_multiplier),
        when=is_quantized,
    ),
    KernelFault(
        "per_channel_wrong_dimension",
        "Depthwise scales are read along dimension 0, so all channels get the first.",
        DepthwiseConv2D,
        effects.before("finish", _scaled_by_first_channel),
        when=lambda op: op.filter.type is PER_CHANNEL,
    ),
    KernelFault(
        "signed_weights_assumed_symmetric",
        "Signed weights are taken to have a zero point of 0.",
        FullyConnected,
        effects.misreads(weights=lambda op: effects.quantized_as(op.weights, zero_point=0)),
        when=lambda op: op.main_type is QUANT8_SIGNED and op.weights.zero_point,
    ),
    KernelFault(
        "pad_ignores_zero_point",
        "Quantized padding is the byte 0.",
        (Pad, SpaceToBatch),
        effects.misreads(input=lambda op: effects.quantized_as(op.input, zero_point=0)),
        when=lambda op: op.input.zero_point,
    ),
    KernelFault(
        "add_loses_finer_operand",
        "ADD shifts away a second operand whose scale is over 256 times finer.",
        Add,
        effects.misreads(b=lambda op: effects.quantized_as(op.b, scale=0.0)),
        when=lambda op: is_quantized(op) and op.a.scale > 256 * op.b.scale,
    ),
    KernelFault(
        "concatenation_skips_rescaling",
        "Inputs with the output's scale are copied, whatever their zero points.",
        Concatenation,
        effects.misreads(
            inputs=lambda op: [
                _like(t, op.output) if t.scale == op.output.scale else t for t in op.inputs
            ]
        ),
        when=is_quantized,
    ),
    KernelFault(
        "comparison_ignores_scales",
        "Stored values are compared, not the numbers that they stand for.",
        (Comparison, Extreme),
        effects.misreads(b=lambda op: _like(op.b, op.a)),
        when=lambda op: is_quantized(op) and op.a.quantization != op.b.quantization,
    ),
    KernelFault(
        "select_skips_rescaling",
        "SELECT's second choice is taken to have the output's scale.",
        Select,
        effects.misreads(b=lambda op: _like(op.b, op.output)),
        when=is_quantized,
    ),
)
