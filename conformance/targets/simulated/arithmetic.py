"""Arithmetic as correct hardware does it, which is not as the reference does."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from conformance.model import Array, Operand
from conformance.ops import Arithmetic, Tensor
from conformance.ops.definition.slots import NCHW_TO_NHWC
from conformance.targets.simulated import numerics
from conformance.targets.simulated.numerics import Order, Rounding


class Half(Enum):
    """What a driver does in float16, where a model has that type or is relaxed."""

    NOTHING = auto()
    STORAGE = auto()
    EVERYTHING = auto()


@dataclass(frozen=True)
class Hardware:
    """One correct driver's choices. Without an `order`, it sums as numpy does."""

    description: str
    order: Order | None = None
    rounding: Rounding = numerics.ties_away
    half: Half = Half.STORAGE
    flushes: bool = False
    approximates: bool = False
    winograd: bool = False
    fuses: bool = False
    other_ties: bool = False


@dataclass
class HardwareArithmetic(Arithmetic):
    """For one operation. Integers reach it in float64, and are summed exactly."""

    hardware: Hardware
    may_use_half: bool
    unrounded: dict[int, tuple[Array, Array]] = field(default_factory=dict)
    """By the operand's `id`: a result as it was stored, and as a driver that fuses keeps it."""

    def _held(self, floats: Array) -> Array:
        if self.may_use_half and self.hardware.half is not Half.NOTHING:
            floats = floats.astype(np.float16)
        elif floats.dtype == np.float64:
            floats = floats.astype(np.float32)
        return numerics.flushed(floats) if self.hardware.flushes else floats

    def widen(self, floats: Array) -> Array:
        is_half = self.may_use_half and self.hardware.half is Half.EVERYTHING
        return self._held(floats).astype(np.float16 if is_half else np.float32, order="C")

    def unscaled(self, tensor: Tensor) -> Array:
        if id(tensor.operand) not in self.unrounded:
            return super().unscaled(tensor)
        stored, kept = self.unrounded[id(tensor.operand)]
        # The only view that a slot makes is of an NCHW image.
        kept = kept if tensor.data is stored else kept.transpose(NCHW_TO_NHWC)
        return kept.astype(np.float32 if tensor.type.is_float else np.float64, order="C")

    def store(self, values: Array, output: Operand) -> Array:
        is_real = values.dtype.kind == "f"
        if is_real and output.type.is_quantized:
            values = values.astype(np.float64, copy=False)
        held = self._held(values) if is_real and output.type.is_float else values
        stored = super().store(held, output)
        if self.hardware.fuses and is_real and output.type.is_float:
            self.unrounded[id(output)] = stored, values.astype(np.float32)
        elif self.hardware.fuses and is_real and output.type.is_quantized:
            low, high = np.subtract(output.type.integer_range, output.quantization.zero_point)
            steps = values / output.quantization.scales(values.ndim)
            self.unrounded[id(output)] = stored, steps.clip(low, high).astype(np.float32)
        return stored

    def round(self, steps: Array) -> Array:
        return self.hardware.rounding(steps)

    def _order(self, terms: Array) -> Order | None:
        return self.hardware.order if terms.size and terms.dtype.char in "ef" else None

    def matmul(self, left: Array, right: Array) -> Array:
        order = self._order(left)
        if not order or right.ndim < 2:
            return super().matmul(left, right)
        if right.ndim == 2:
            product = numerics.matmul(left.reshape(-1, len(right)), right, order)
            return product.reshape(*left.shape[:-1], -1)
        return numerics.matmul(left, right, order)

    def sum(self, terms: Array, axis: int | tuple[int, ...], *, keepdims: bool = False) -> Array:
        order = self._order(terms)
        if not order:
            return super().sum(terms, axis, keepdims=keepdims)
        axes = axis if isinstance(axis, tuple) else (axis,)
        terms = np.moveaxis(terms, axes, range(len(axes)))
        sums = order(terms.reshape(-1, *terms.shape[len(axes) :]))
        return np.expand_dims(sums, axes) if keepdims else sums

    def exp(self, x: Array) -> Array:
        return numerics.polynomial_exp(x) if self.hardware.approximates else super().exp(x)

    def tanh(self, x: Array) -> Array:
        if not self.hardware.approximates:
            return super().tanh(x)
        return np.asarray(1 - 2 / (self.exp(2 * x) + 1))
