"""Defines `Value`, an ONNX tensor during conversion, and how NNAPI stores it."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from math import prod
from typing import Any, Self

import numpy as np

from conformance.formats.errors import FormatError
from conformance.model import Array, OperandType, Quantization, Shape

HIGHEST_RANK = 4
"""Most of NNAPI's operations take no higher rank."""

TYPES = {
    "float32": OperandType.TENSOR_FLOAT32,
    "float16": OperandType.TENSOR_FLOAT16,
    "int32": OperandType.TENSOR_INT32,
    "int64": OperandType.TENSOR_INT32,
    "bool": OperandType.TENSOR_BOOL8,
    "uint8": OperandType.TENSOR_QUANT8_ASYMM,
    "int8": OperandType.TENSOR_QUANT8_ASYMM_SIGNED,
}
FLOAT32, INT32 = np.dtype(np.float32), np.dtype(np.int32)
PLAIN = Quantization(1.0)
"""The quantization of 8-bit integers that stand for themselves."""


class UnsupportedError(FormatError):
    """NNAPI can't express a node. The message says why."""


class Origin(Enum):
    CONSTANT = auto()
    GIVEN = auto()
    """The user supplied this input, so a rule may use its value as a parameter."""
    VARIABLE = auto()


@dataclass(frozen=True, eq=False)
class Value:
    """A Value is a tensor with ONNX's shape and type.

    A result inside a layer has its operand's `index`, and every other value has `data`. A copy with
    another shape or quantization is a view, which adds an operation only once it is read.
    """

    name: str
    shape: Shape
    dtype: np.dtype[Any]
    origin: Origin
    data: Any = None
    quantization: Quantization | None = None
    index: int | None = None

    @classmethod
    def of(cls, data: Any, name: str = "", origin: Origin = Origin.CONSTANT) -> Self:
        if data is None or isinstance(data, list | dict):  # ONNX's optionals, sequences and maps.
            return cls(name, (), np.dtype(object), origin, data)
        array = np.asarray(data)
        return cls(name, array.shape, array.dtype, origin, array)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_constant(self) -> bool:
        return self.origin is Origin.CONSTANT

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    @property
    def is_8_bit(self) -> bool:
        return self.dtype in (np.uint8, np.int8)

    @property
    def type(self) -> OperandType:
        if self.quantization and self.quantization.channel_scales:
            return OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL
        return type_of(self.dtype)

    def reshaped(self, *shape: int) -> Self:
        """Returns a view of this shape, in which one size may be -1."""
        shape = np.broadcast_to(False, self.shape).reshape(shape).shape
        data = None if self.data is None else self.data.reshape(shape)
        return replace(self, shape=shape, data=data)

    def axis(self, axis: int) -> int:
        """Checks an axis, and returns it counted from 0."""
        if not -self.rank <= axis < self.rank:
            raise UnsupportedError(f"a tensor of rank {self.rank} has no axis {axis}")
        return axis % self.rank

    def as_3d(self, axis: int) -> Self:
        """Returns a view of rank 3, with this axis in the middle."""
        return self.reshaped(prod(self.shape[:axis]), self.shape[axis], -1)

    def view_for_axis(self, axis: int) -> tuple[Self, int]:
        """Returns a view of a rank that NNAPI takes, and the axis's position in it."""
        axis = self.axis(axis)
        return (self, axis) if self.rank <= HIGHEST_RANK else (self.as_3d(axis), 1)

    def like(self, data: Any) -> "Value":
        """Returns a constant of the same type."""
        return Value.of(np.asarray(data).astype(self.dtype))

    def nnapi_data(self) -> Array:
        """Returns the data in the type and shape that NNAPI stores it in."""
        data: Array = self.data
        if self.dtype == np.int64:
            low, high = self.type.integer_range
            for extreme in (data.min(initial=0), data.max(initial=0)):
                if not low <= extreme <= high:
                    name = self.name or "a constant"
                    raise UnsupportedError(f"{name} holds {extreme}, beyond int32")
        return np.asarray(data, self.type.dtype).reshape(nnapi_shape(self.shape))

    def stored(self) -> Array:
        """Returns the data as `Network.values` holds it: as NNAPI stores it, if NNAPI can."""
        if not isinstance(self.data, np.ndarray):  # A sequence or an optional goes into a box.
            box = np.empty((), object)
            box[()] = self.data
            return box
        try:
            return self.nnapi_data()
        except UnsupportedError:
            return self.data

    def restored(self, stored: Array) -> "Value":
        """Returns this tensor with other data, which is in the form that `stored` gives."""
        if not isinstance(self.data, np.ndarray):
            return Value.of(stored.item(), self.name, self.origin)
        data = stored.astype(self.dtype, copy=False)
        is_same_size = data.size == self.size
        return Value.of(data.reshape(self.shape) if is_same_size else data, self.name, self.origin)


def type_of(dtype: np.dtype[Any]) -> OperandType:
    if dtype.name not in TYPES:
        kind = "strings, sequences or optionals" if dtype.kind in "OSU" else f"{dtype} tensors"
        raise UnsupportedError(f"NNAPI has no {kind}")
    return TYPES[dtype.name]


def nnapi_shape(shape: Shape) -> Shape:
    """Returns [1] for a scalar, and merges the first dimensions of a rank above 4."""
    if len(shape) > HIGHEST_RANK:
        return prod(shape[: 1 - HIGHEST_RANK]), *shape[1 - HIGHEST_RANK :]
    return shape or (1,)


def value_of(parameter: Any) -> Array:
    """Returns the value of an attribute, or of the input that replaced it in a later opset."""
    if not isinstance(parameter, Value):
        return np.asarray(parameter)
    if parameter.origin is Origin.VARIABLE:
        name = parameter.name or "a parameter"
        raise UnsupportedError(f"{name} must be a constant, or an input whose value is supplied")
    return np.asarray(parameter.data)


def integers(parameter: Any) -> list[int]:
    """Returns a parameter as a list of integers, which is empty if it is omitted."""
    return [] if parameter is None else list(map(int, value_of(parameter).flat))
