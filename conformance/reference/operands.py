"""Checks the rules that hold for an operand wherever it is used."""

import math

from conformance.model import Operand, OperandType, format_shape
from conformance.reference.inference import operand_error

ASYMMETRIC = (
    OperandType.TENSOR_QUANT8_ASYMM,
    OperandType.TENSOR_QUANT8_ASYMM_SIGNED,
    OperandType.TENSOR_QUANT16_ASYMM,
)


def check_operand(operand: Operand) -> None:
    """Checks an operand's quantization, and that a constant's data fit its shape."""
    if operand.type.is_quantized or any(operand.quantization):
        _check_scale(operand)
        _check_channels(operand)
    if operand.value is not None and operand.value.shape != operand.shape:
        rule = f"is a constant, and must have the shape of its data, {list(operand.value.shape)}"
        raise operand_error(operand, rule, format_shape(operand.shape))
    if operand.value is not None and not operand.value.size:
        raise operand_error(operand, "is a constant, and must hold a value", "be empty")


def _check_scale(operand: Operand) -> None:
    type_, (scale, zero_point, _, _) = operand.type, operand.quantization
    if type_.is_quantized and type_ is not OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL:
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have a positive scale", f"{scale:.8g}")
    elif type_ is OperandType.TENSOR_INT32:
        if not 0 <= scale < math.inf:
            raise operand_error(operand, "must have a scale of at least 0", f"{scale:.8g}")
    elif scale:
        raise operand_error(operand, "must have no scale", f"{scale:.8g}")
    if type_ in ASYMMETRIC:
        low, high = type_.integer_range
        if not low <= zero_point <= high:
            raise operand_error(operand, f"must have a zero point from {low} to {high}", zero_point)
    elif zero_point:
        raise operand_error(operand, "must have a zero point of 0", zero_point)


def _check_channels(operand: Operand) -> None:
    scales, dim = operand.quantization.channel_scales, operand.quantization.channel_dim
    if operand.type is not OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL:
        if scales:
            raise operand_error(operand, "must have no channel_scales", len(scales))
        return
    shape = operand.shape or ()
    if dim >= len(shape) or not shape[dim]:
        rule = f"must have a channel_dim that is a known dimension of {format_shape(operand.shape)}"
        raise operand_error(operand, rule, dim)
    if len(scales) != shape[dim]:
        raise operand_error(operand, f"must have {shape[dim]} channel_scales", len(scales))
    for scale in scales:
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have positive channel_scales", f"{scale:.8g}")
