"""Computes as correct hardware may, with orders, precisions and roundings of its own."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

import numpy as np

from conformance.model import Array, Operand
from conformance.ops import Arithmetic, Tensor
from conformance.ops.framework.slots import NCHW_TO_NHWC

Order: TypeAlias = Callable[[Array], Array]
"""An Order sums along the first axis, and rounds each step to the terms' type."""
Rounding: TypeAlias = Callable[[Array], Array]

LANES = 8
MAX_PRODUCTS = 2**19
"""Past this many terms, a matrix product adds them in chunks, like a dot-product instruction."""
EXP_DEGREE = 6


def sequential(terms: Array) -> Array:
    return np.asarray(np.add.accumulate(terms)[-1])


def backwards(terms: Array) -> Array:
    return sequential(terms[::-1])


def pairwise(terms: Array) -> Array:
    while len(terms) > 1:
        pairs = _chunks(terms, 2)
        terms = pairs[:, 0] + pairs[:, 1]
    return np.asarray(terms[0])


def in_lanes(terms: Array) -> Array:
    return pairwise(sequential(_chunks(terms, LANES)) if len(terms) > LANES else terms)


def _chunks(terms: Array, length: int) -> Array:
    """Cuts the first axis into chunks of this length, and pads the last with zeros."""
    filler = np.zeros((-len(terms) % length, *terms.shape[1:]), terms.dtype)
    return np.concatenate([terms, filler]).reshape(-1, length, *terms.shape[1:])


def matmul(left: Array, right: Array, order: Order) -> Array:
    """Multiplies matrices of one rank, at least 2, summing in this order."""
    columns, rows = np.moveaxis(left, -1, 0), np.moveaxis(right, -2, 0)
    chunk = min(math.ceil(left.size * right.shape[-1] / MAX_PRODUCTS), len(rows))
    if chunk == 1:
        return order(columns[..., np.newaxis] * rows[..., np.newaxis, :])
    columns, rows = (_chunks(each.astype(np.float32), chunk) for each in (columns, rows))
    return order((np.moveaxis(columns, 1, -1) @ np.moveaxis(rows, 1, -2)).astype(left.dtype))


def ties_away(steps: Array) -> Array:
    return np.asarray(np.trunc(steps + np.copysign(0.5, steps)))


def ties_up(steps: Array) -> Array:
    return np.asarray(np.floor(steps + 0.5))


def ties_to_zero(steps: Array) -> Array:
    return np.asarray(np.copysign(np.ceil(abs(steps) - 0.5), steps))


def rounded_twice(steps: Array) -> Array:
    """Rounds as a rounding multiply and then a rounding shift by one bit do, the worst case."""
    return ties_away(ties_up(steps * 2) / 2)


def polynomial_exp(x: Array, degree: int = EXP_DEGREE) -> Array:
    """Approximates exp as a power of two times a Taylor series in float32."""
    reduced = np.clip(x.astype(np.float64), -750, 750)
    powers = np.nan_to_num(np.rint(reduced / math.log(2)))
    rest = (reduced - powers * math.log(2)).astype(np.float32)
    series = np.ones_like(rest)
    for term in range(degree, 0, -1):
        series = 1 + series * rest / term
    return np.asarray(np.ldexp(series.astype(np.float64), powers.astype(np.int32)), x.dtype)


def polynomial_erf(x: Array) -> Array:
    """Approximates erf by Abramowitz and Stegun's formula 7.1.26, which is within 1.5e-7."""
    size = abs(x.astype(np.float64))
    t = 1 / (1 + 0.3275911 * size)
    series = np.polyval([1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592, 0], t)
    return np.asarray(np.copysign(1 - series * np.exp(-size * size), x), x.dtype)


def flushed(floats: Array) -> Array:
    """Replaces subnormal numbers by zero."""
    return np.where(abs(floats) < np.finfo(floats.dtype).smallest_normal, 0, floats)


class Half(Enum):
    """Says what a driver does in float16, where a model has that type or is relaxed."""

    NOTHING = auto()
    STORAGE = auto()
    EVERYTHING = auto()


@dataclass(frozen=True)
class Hardware:
    """A Hardware holds one correct driver's choices. Without an `order`, it sums as numpy does."""

    description: str
    order: Order | None = None
    rounding: Rounding = ties_away
    half: Half = Half.STORAGE
    flushes: bool = False
    approximates: bool = False
    winograd: bool = False
    fuses: bool = False
    other_ties: bool = False
    activation_step: Callable[[Array], Array] | None = None
    """Gives the scale to which it quantizes each row that dynamic-range weights multiply."""
    short_multipliers: bool = False
    tables: bool = False


@dataclass
class HardwareArithmetic(Arithmetic):
    """Does one operation's arithmetic. Integers reach it in float64, and are summed exactly."""

    hardware: Hardware
    may_use_half: bool
    unrounded: dict[int, tuple[Array, Array]] = field(default_factory=dict)
    """Maps an operand's `id` to its stored value, and the unrounded one that fusion keeps."""

    def _as_stored(self, floats: Array) -> Array:
        if self.may_use_half and self.hardware.half is not Half.NOTHING:
            floats = floats.astype(np.float16)
        elif floats.dtype == np.float64:
            floats = floats.astype(np.float32)
        return flushed(floats) if self.hardware.flushes else floats

    def widen(self, floats: Array) -> Array:
        is_half = self.may_use_half and self.hardware.half is Half.EVERYTHING
        return self._as_stored(floats).astype(np.float16 if is_half else np.float32, order="C")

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
        held = self._as_stored(values) if is_real and output.type.is_float else values
        stored = super().store(held, output)
        if self.hardware.fuses and is_real and output.type.is_float:
            self.unrounded[id(output)] = stored, values.astype(np.float32)
        elif self.hardware.fuses and is_real and output.type.is_quantized:
            low, high = np.subtract(output.type.integer_range, output.quantization.zero_point)
            steps = values / output.quantization.scales(values.shape)
            self.unrounded[id(output)] = stored, steps.clip(low, high).astype(np.float32)
        return stored

    def round(self, steps: Array) -> Array:
        return self.hardware.rounding(steps)

    def activations(self, floats: Array, row_length: int) -> Array:
        if not (self.hardware.activation_step and floats.size):
            return floats
        rows = floats.reshape(-1, row_length).astype(np.float32)
        step = self.hardware.activation_step(rows)
        steps = np.rint if self.hardware.rounding is rounded_twice else self.round
        quantized = np.nan_to_num(steps(rows / step)) * step
        return np.asarray(quantized, floats.dtype).reshape(floats.shape)

    def _order(self, terms: Array) -> Order | None:
        return self.hardware.order if terms.size and terms.dtype.char in "ef" else None

    def matmul(self, left: Array, right: Array) -> Array:
        order = self._order(left)
        if not order or right.ndim < 2:
            return super().matmul(left, right)
        if right.ndim == 2:
            product = matmul(left.reshape(-1, len(right)), right, order)
            return product.reshape(*left.shape[:-1], -1)
        batches = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        left, right = (np.broadcast_to(it, (*batches, *it.shape[-2:])) for it in (left, right))
        return matmul(left, right, order)

    def sum(self, terms: Array, axis: int | tuple[int, ...], *, keepdims: bool = False) -> Array:
        order = self._order(terms)
        if not order:
            return super().sum(terms, axis, keepdims=keepdims)
        axes = axis if isinstance(axis, tuple) else (axis,)
        terms = np.moveaxis(terms, axes, range(len(axes)))
        sums = order(terms.reshape(-1, *terms.shape[len(axes) :]))
        return np.expand_dims(sums, axes) if keepdims else sums

    def exp(self, x: Array) -> Array:
        return polynomial_exp(x) if self.hardware.approximates else super().exp(x)

    def erf(self, x: Array) -> Array:
        return polynomial_erf(x) if self.hardware.approximates else super().erf(x)

    def tanh(self, x: Array) -> Array:
        if not self.hardware.approximates:
            return super().tanh(x)
        return np.asarray(1 - 2 / (self.exp(2 * x) + 1))
