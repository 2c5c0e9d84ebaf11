"""TFLite's tensors as NNAPI's operands, and back."""

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.subgraph import Scales, Tensor
from conformance.model import UNQUANTIZED, Array, Operand, Quantization, Shape
from conformance.ops.definition import types

SIGNED_LEVEL = types.QUANT8_SIGNED.feature_level
TO_UNSIGNED = 128

TYPES = {
    "float32": types.FLOAT32,
    "float16": types.FLOAT16,
    "bool": types.BOOL,
    "int32": types.INT32,
    "int64": types.INT32,
    "uint8": types.QUANT8,
    "int8": types.QUANT8_SIGNED,
    "int16": types.QUANT16_SYMM,
    "uint16": types.QUANT16,
}


def as_operand(tensor: Tensor, shape: Shape, feature_level: int) -> Operand:
    """Without its value. NNAPI has no tensor of rank 0, so that becomes [1]."""
    if tensor.type not in TYPES or tensor.sparsity:
        kind = "sparse" if tensor.sparsity else f"of type {tensor.type}"
        raise FormatError(f"{tensor.name} is {kind}, which NNAPI lacks")
    type_, (scales, zero_points, dimension) = TYPES[tensor.type], tensor.quantization
    quantization = UNQUANTIZED
    if type_.is_quantized and len(scales) > 1:
        if tensor.type != "int8" or any(zero_points):
            raise FormatError(
                f"{tensor.name} has a scale for each channel, but isn't symmetric int8"
            )
        type_, quantization = types.PER_CHANNEL, Quantization(0, 0, scales, dimension)
    elif type_.is_quantized:
        scale, zero_point = (scales[0] or 1.0, zero_points[0]) if scales else (1.0, 0)
        if type_ is types.QUANT8_SIGNED and feature_level < SIGNED_LEVEL:
            type_, zero_point = types.QUANT8, zero_point + TO_UNSIGNED
        quantization = Quantization(scale, zero_point)
    return Operand(tensor.name, type_, shape or (1,), quantization)


def held_by(operand: Operand, value: Array) -> Array:
    """A tensor's value, as its operand stores it."""
    if value.dtype == np.int8 and operand.type is types.QUANT8:
        value = value.view(np.uint8) ^ TO_UNSIGNED
    stored = np.atleast_1d(value).astype(operand.type.dtype)
    if value.dtype == np.int64 and (stored != value).any():
        raise FormatError(f"{operand.name} is int64, and its values don't fit NNAPI's int32")
    return stored


def held_as(tensor: Tensor, stored: Array, shape: Shape) -> Array:
    """The inverse of `held_by`."""
    if tensor.type == "int8" and stored.dtype == np.uint8:
        stored = stored ^ TO_UNSIGNED
    return stored.astype(tensor.dtype).reshape(shape)


def as_tensor(operand: Operand, shape: Shape | None) -> Tensor:
    """`shape` is the real one, where that is known."""
    scale, zero_point, channel_scales, dimension = operand.quantization
    scales = channel_scales or ((scale,) if operand.type.is_quantized else ())
    signature = shape
    if shape is None and operand.shape is not None:
        signature = tuple(size or -1 for size in operand.shape)
    return Tensor(
        operand.name,
        operand.type.dtype.name,
        tuple(map(abs, signature or ())),
        Scales(scales, (zero_point,) * len(scales), dimension),
        operand.value,
        signature,
    )
