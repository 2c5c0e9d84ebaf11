"""Converts between TFLite's tensors and our operands, with their data."""

import math

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import (
    DamagedModelError,
    LackingTypeError,
    Scales,
    Tensor,
)
from conformance.formats.tflite.sparsity import densified
from conformance.model import (
    LITERT_ONLY,
    UNQUANTIZED,
    Array,
    Operand,
    OperandType,
    Quantization,
    Shape,
)
from conformance.ops.framework import types

SIGNED_LEVEL = types.QUANT8_SIGNED.feature_level
TO_UNSIGNED = 128

PLAIN_TYPES = {
    each.dtype.name: each for each in OperandType if each.is_tensor and not each.is_quantized
}
QUANTIZED_TYPES = {
    "uint8": types.QUANT8,
    "int8": types.QUANT8_SIGNED,
    "int16": types.QUANT16_SYMM,
    "uint16": types.QUANT16,
    "int4": types.QUANT4,
}
NNAPI_TYPES = {
    name: each
    for name, each in (PLAIN_TYPES | QUANTIZED_TYPES).items()
    if each.feature_level < LITERT_ONLY
} | {"int64": types.INT32}


def to_operand(tensor: Tensor, shape: Shape, feature_level: int) -> Operand:
    """Returns the operand for a tensor, without its value.

    For NNAPI, rank 0 becomes [1], int64 becomes int32, a byte with no scale gets the scale 1, and
    int8 becomes uint8 at a feature level that lacks it.
    """
    scales, zero_points, dimension, block_size = tensor.quantization
    if feature_level == LITERT_ONLY:
        type_ = (PLAIN_TYPES | QUANTIZED_TYPES if any(scales) else PLAIN_TYPES).get(tensor.type)
    elif tensor.sparsity or block_size:
        kind = "is sparse" if tensor.sparsity else "has scales by block"
        raise FormatError(f"{tensor.name} {kind}, which NNAPI lacks")
    else:
        type_, shape = NNAPI_TYPES.get(tensor.type), shape or (1,)
    if type_ is None:
        raise LackingTypeError(tensor)
    quantization = UNQUANTIZED
    if type_.is_quantized and (len(scales) > 1 or block_size):
        if tensor.type not in ("int8", "int4") or any(zero_points):
            raise FormatError(
                f"{tensor.name} has a scale for each channel, but isn't symmetric int8"
            )
        type_ = types.PER_CHANNEL if tensor.type == "int8" else type_
        quantization = Quantization(0, 0, scales, dimension, block_size)
    elif type_.is_quantized:
        scale, zero_point = (scales[0] or 1.0, zero_points[0]) if scales else (1.0, 0)
        if type_ is types.QUANT8_SIGNED and feature_level < SIGNED_LEVEL:
            type_, zero_point = types.QUANT8, zero_point + TO_UNSIGNED
        quantization = Quantization(scale, zero_point)
    return Operand(tensor.name, type_, shape, quantization)


def to_constant(tensor: Tensor, value: Array, feature_level: int) -> Operand:
    """Returns the operand for a tensor that holds this value, as the file stores it."""
    operand, block = to_operand(tensor, tensor.shape, feature_level), None
    if tensor.sparsity:
        value, block = densified(tensor)
    elif tensor.type == "int4":
        value = _unpacked(tensor, value)
    return operand._replace(value=to_operand_data(operand, value), sparse_block=block)


def to_operand_data(operand: Operand, value: Array) -> Array:
    """Converts a tensor's value to the type and rank of its operand."""
    if value.dtype == np.int8 and operand.type is types.QUANT8:
        value = value.view(np.uint8) ^ TO_UNSIGNED
    stored = np.array(value, operand.type.dtype, ndmin=int(operand.shape != ()))
    if value.dtype == np.int64 and (stored != value).any():
        raise FormatError(f"{operand.name} is int64, and its values don't fit NNAPI's int32")
    return stored


def as_stored(tensor: Tensor, value: Array, feature_level: int) -> Array:
    """Returns a tensor's value as a graph would read it, or unchanged if no graph can."""
    try:
        return to_operand_data(to_operand(tensor, value.shape, feature_level), value)
    except FormatError:
        return value


def to_tflite_data(tensor: Tensor, stored: Array, shape: Shape) -> Array:
    """Converts an operand's value to the type and shape of its tensor."""
    if tensor.type == "int8" and stored.dtype == np.uint8:
        stored = stored ^ TO_UNSIGNED
    return stored.astype(tensor.dtype).reshape(shape)


def to_tensor(operand: Operand, shape: Shape | None) -> Tensor:
    """Returns the dense tensor for an operand. `shape` is the inferred one, where that is known."""
    scale, zero_point, channel_scales, dimension, block_size = operand.quantization
    scales = channel_scales or ((scale,) if operand.type.is_quantized else ())
    type_, value, signature = operand.type.dtype.name, operand.value, shape
    if shape is None and operand.shape is not None:
        signature = tuple(size or -1 for size in operand.shape)
    if operand.type is types.QUANT4:
        if value is None and not operand.omitted:
            raise FormatError(f"{operand.name} is int4, which LiteRT takes only as a constant")
        type_, value = "int4", None if value is None else _packed(value)
    if block_size and np.array(scales, np.float16).tolist() != list(scales):
        raise FormatError(f"the scales of {operand.name} are by block, so must be float16 values")
    return Tensor(
        operand.name,
        type_,
        tuple(map(abs, signature or ())),
        Scales(scales, (zero_point,) * len(scales), dimension, block_size),
        value,
        signature,
    )


def _packed(values: Array) -> Array:
    """Puts two 4-bit values in each byte, with the first in the low half."""
    halves = np.pad(values.ravel().view(np.uint8) & 0xF, (0, values.size % 2))
    return np.asarray(halves[::2] | halves[1::2] << 4)


def _unpacked(tensor: Tensor, packed: Array) -> Array:
    size = math.prod(tensor.shape)
    if packed.size != (size + 1) // 2:
        raise DamagedModelError(f"{tensor.name} has {size} int4 values in {packed.size} bytes")
    halves = np.stack([packed << 4, packed], axis=-1).view(np.int8) >> 4
    return np.asarray(halves.ravel()[:size].reshape(tensor.shape))
