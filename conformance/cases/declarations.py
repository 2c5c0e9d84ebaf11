"""From a tensor's keys to an operand, as far as they go without inference."""

import math
import struct

from conformance.cases.mistakes import Problem
from conformance.cases.schema import TemporarySpec
from conformance.cases.spelling import SCALAR_TYPES, TENSOR_TYPES, type_key
from conformance.model import UNQUANTIZED, Operand, OperandType, Quantization

_FLOAT32 = struct.Struct("f")
_LARGEST_FLOAT32 = 3.4028234663852886e38


def declare(name: str, spec: TemporarySpec, value: object) -> Operand:
    """`value` is the tensor's data or expect. A shape that is left out becomes None."""
    type_ = declared_type(spec, value)
    shape = None if spec.shape == "unknown" else spec.shape
    if type_.is_tensor and shape == ():
        raise Problem("a tensor has at least one dimension; a scalar has no shape", "shape")
    return Operand(name, type_, shape if type_.is_tensor else (), _quantization(spec))


def declared_type(
    spec: TemporarySpec, value: object, inferred: OperandType | None = None
) -> OperandType:
    """`float32` and `FLOAT32` each name a tensor or a scalar, and the other keys say which."""
    if spec.type is None and inferred is not None:
        return inferred
    key = type_key(spec.type or "float32")
    tensor, scalar = TENSOR_TYPES.get(key), SCALAR_TYPES.get(key)
    if tensor is None and spec.shape:
        raise Problem(f"{spec.type} is a scalar type, and has no shape", "shape")
    if tensor is None or scalar is None:
        return tensor if tensor is not None else SCALAR_TYPES[key]
    if spec.shape is not None:
        return tensor if spec.shape else scalar
    if inferred is not None:
        return tensor if inferred.is_tensor else scalar
    if value is not None:
        return tensor if isinstance(value, list | dict) else scalar
    return scalar if spec.type and spec.type.isupper() else tensor


def states_quantization(spec: TemporarySpec) -> bool:
    return spec.scale is not None or spec.channel_scales is not None


def _quantization(spec: TemporarySpec) -> Quantization:
    if not (spec.scale or spec.zero_point or spec.channel_scales):
        return UNQUANTIZED
    scales = tuple(map(_single_precision, spec.channel_scales or ()))
    dim = spec.channel_dim if scales and spec.channel_dim else 0
    return Quantization(_single_precision(spec.scale or 0), spec.zero_point or 0, scales, dim)


def _single_precision(value: float) -> float:
    if abs(value) > _LARGEST_FLOAT32:
        return math.copysign(math.inf, value)
    return float(_FLOAT32.unpack(_FLOAT32.pack(value))[0])
