"""Defines operand types, shapes and quantization."""

from enum import IntEnum
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

HIGHEST_RANK = 32
"""This limit is ours, not NNAPI's: numpy stops at 64 dimensions, and kernels add some."""
LITERT_ONLY = 99
"""This stands for the feature level of whatever NNAPI lacks. It is above every real level."""


class OperandType(IntEnum):
    """Lists the types, each with its number, its numpy type and its feature level (1 to 8).

    The numbers below 100 are NNAPI's OperandCodes. A 4-bit value is held unpacked, in a byte.
    """

    dtype: np.dtype[Any]
    bits: int
    feature_level: int
    is_tensor: bool
    is_quantized: bool
    is_float: bool

    FLOAT32 = 0, "<f4", 1
    INT32 = 1, "<i4", 1
    UINT32 = 2, "<u4", 1
    TENSOR_FLOAT32 = 3, "<f4", 1
    TENSOR_INT32 = 4, "<i4", 1
    TENSOR_QUANT8_ASYMM = 5, "u1", 1
    BOOL = 6, "?", 3
    TENSOR_QUANT16_SYMM = 7, "<i2", 3
    TENSOR_FLOAT16 = 8, "<f2", 3
    TENSOR_BOOL8 = 9, "?", 3
    FLOAT16 = 10, "<f2", 3
    TENSOR_QUANT8_SYMM_PER_CHANNEL = 11, "i1", 3
    TENSOR_QUANT16_ASYMM = 12, "<u2", 3
    TENSOR_QUANT8_SYMM = 13, "i1", 3
    TENSOR_QUANT8_ASYMM_SIGNED = 14, "i1", 4
    MODEL = 15, "V0", 4
    TENSOR_INT64 = 100, "<i8", LITERT_ONLY
    TENSOR_QUANT4_SYMM = 101, "i1", LITERT_ONLY, 4
    TENSOR_INT8 = 102, "i1", LITERT_ONLY
    TENSOR_UINT8 = 103, "u1", LITERT_ONLY
    TENSOR_INT16 = 104, "<i2", LITERT_ONLY
    TENSOR_UINT32 = 105, "<u4", LITERT_ONLY

    def __new__(cls, code: int, *_: object) -> Self:
        member = int.__new__(cls, code)
        member._value_ = code
        return member

    def __init__(self, _code: int, dtype: str = "", feature_level: int = 0, bits: int = 0) -> None:
        self.dtype = np.dtype(dtype)
        self.bits = bits or 8 * self.dtype.itemsize
        self.feature_level = feature_level
        self.is_tensor = self.name.startswith("TENSOR_")
        self.is_quantized = "QUANT" in self.name
        self.is_float = self.dtype.kind == "f"
        self._spelling = self.name
        if self.is_tensor:
            self._spelling = self.name.removeprefix("TENSOR_").replace("BOOL8", "BOOL").lower()

    def __str__(self) -> str:
        """Spells it as case files do: `float32` for a tensor, `FLOAT32` for a scalar."""
        return self._spelling

    @property
    def is_integer(self) -> bool:
        """Says that it holds plain integers, which stand for themselves."""
        return self.dtype.kind in "iu" and not self.is_quantized

    @property
    def integer_range(self) -> tuple[int, int]:
        least = -(1 << self.bits - 1) if self.dtype.kind == "i" else 0
        return least, least + (1 << self.bits) - 1


class Quantization(NamedTuple):
    """Defines real = (stored - zero_point) * scale. Scales are float32 values, as NNAPI's are.

    With a `block_size`, the last dimension is cut into blocks, and `channel_scales` has a scale for
    each block of each row, in the order of the data.
    """

    scale: float = 0.0
    zero_point: int = 0
    channel_scales: tuple[float, ...] = ()
    channel_dim: int = 0
    block_size: int = 0

    def __str__(self) -> str:
        if self.block_size:
            return f"{len(self.channel_scales)} scales for blocks of {self.block_size}"
        if self.channel_scales:
            return f"{len(self.channel_scales)} scales along dimension {self.channel_dim}"
        return f"scale {self.scale:.8g} and zero point {self.zero_point}"

    def scales(self, shape: Shape) -> float | Array:
        """Returns the scale of every element, shaped to broadcast over a tensor of this shape."""
        if not self.channel_scales:
            return self.scale
        if self.block_size:
            return np.repeat(self.channel_scales, self.block_size).reshape(shape)
        return np.reshape(self.channel_scales, (-1,) + (1,) * (len(shape) - self.channel_dim - 1))


UNQUANTIZED = Quantization()


def format_shape(shape: Shape | None) -> str:
    return "unknown" if shape is None else str(list(shape))


def shapes_agree(declared: Shape | None, actual: Shape) -> bool:
    """Says whether a real shape fits a declared one, in which 0 and None mean unknown."""
    if declared is None or declared == actual:
        return True
    return len(declared) == len(actual) and all(
        stated in (0, size) for stated, size in zip(declared, actual, strict=True)
    )
