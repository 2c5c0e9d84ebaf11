"""Gives operand types short names, and defines the rules that derive them from the main type."""

from collections.abc import Callable
from typing import TypeAlias

from conformance.model import OperandType

FLOAT32 = OperandType.TENSOR_FLOAT32
FLOAT16 = OperandType.TENSOR_FLOAT16
INT32 = OperandType.TENSOR_INT32
BOOL = OperandType.TENSOR_BOOL8
QUANT8 = OperandType.TENSOR_QUANT8_ASYMM
QUANT8_SIGNED = OperandType.TENSOR_QUANT8_ASYMM_SIGNED
QUANT8_SYMM = OperandType.TENSOR_QUANT8_SYMM
PER_CHANNEL = OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL
QUANT16 = OperandType.TENSOR_QUANT16_ASYMM
QUANT16_SYMM = OperandType.TENSOR_QUANT16_SYMM
QUANT4 = OperandType.TENSOR_QUANT4_SYMM
INT64 = OperandType.TENSOR_INT64
INT16 = OperandType.TENSOR_INT16
INT8 = OperandType.TENSOR_INT8
UINT8 = OperandType.TENSOR_UINT8
UINT32 = OperandType.TENSOR_UINT32

FLOATS = (FLOAT32, FLOAT16)
QUANT8S = (QUANT8, QUANT8_SIGNED)
NUMBERS = (*FLOATS, *QUANT8S, INT32)
QUANTIZED = (*QUANT8S, QUANT16_SYMM)
INTEGERS = (INT32, INT64, INT16, INT8, UINT8)
MOVABLE = (*FLOATS, *QUANTIZED, *INTEGERS, BOOL)
"""On LiteRT, these are the types of an operation that only moves values."""
SYMMETRIC_WEIGHTS = (QUANT8_SYMM, PER_CHANNEL, QUANT4)
BIASES = (INT32, INT64)
"""These plain integers have a scale where they are the bias of a quantized operation."""

TypeRule: TypeAlias = Callable[[OperandType], tuple[OperandType, ...]]
"""Maps the operation's main type to the types that an operand may have, the usual one first."""


def same(main: OperandType) -> tuple[OperandType, ...]:
    """Requires the main type. The first input with this rule is the one that sets it."""
    return (main,)


def only(*types: OperandType) -> TypeRule:
    return lambda _main: types


def when_quantized(*types: OperandType) -> TypeRule:
    """Requires one of these types in a quantized operation, and the main type otherwise."""
    return lambda main: types if main.is_quantized else (main,)


def usual_weights(main: OperandType) -> tuple[OperandType, ...]:
    """Requires the main type, except that 16-bit activations have 8-bit weights."""
    return (QUANT8_SYMM if main is QUANT16_SYMM else main,)


def litert_weights(main: OperandType) -> tuple[OperandType, ...]:
    """Allows LiteRT's further types of weights. With float32, they are of *dynamic range*."""
    if main is QUANT8_SIGNED:
        return PER_CHANNEL, QUANT4
    return SYMMETRIC_WEIGHTS if main in (FLOAT32, QUANT16_SYMM) else ()


def dynamic_int8(main: OperandType) -> tuple[OperandType, ...]:
    """Allows dynamic-range weights with one scale."""
    return (QUANT8_SYMM,) if main is FLOAT32 else ()


def usual_bias(main: OperandType) -> tuple[OperandType, ...]:
    return (INT64, INT32) if main is QUANT16_SYMM else when_quantized(INT32)(main)


def float_scalar(main: OperandType) -> tuple[OperandType, ...]:
    return (OperandType.FLOAT16 if main is FLOAT16 else OperandType.FLOAT32,)


def element_scalar(main: OperandType) -> tuple[OperandType, ...]:
    """Requires the scalar type that holds one stored value, or if there is none, a tensor."""
    if main.is_float:
        return float_scalar(main)
    return (OperandType.INT32 if main.is_quantized or main is INT32 else main,)


INDICES = only(INT32, INT64)
any_value = only(*(type_ for type_ in OperandType if type_ is not OperandType.MODEL))
