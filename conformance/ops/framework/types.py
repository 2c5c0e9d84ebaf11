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


def float_scalar(main: OperandType) -> tuple[OperandType, ...]:
    return (OperandType.FLOAT16 if main is FLOAT16 else OperandType.FLOAT32,)


def element_scalar(main: OperandType) -> tuple[OperandType, ...]:
    """Requires the scalar type that holds one stored value of the main type."""
    return float_scalar(main) if main.is_float else (OperandType.INT32,)


any_value = only(*(type_ for type_ in OperandType if type_ is not OperandType.MODEL))
