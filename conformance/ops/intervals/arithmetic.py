"""Defines the arithmetic that `Op.bound_results` is given, which runs kernels on intervals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from conformance.model import Array
from conformance.ops.framework.arithmetic import Arithmetic
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.framework.tensor import Tensor
from conformance.ops.framework.types import INT64, same
from conformance.ops.intervals.bounds import Bounds, DotErrors
from conformance.ops.intervals.dynamic_range import quantizing_error
from conformance.ops.intervals.interval import TANH_UNITS, UNITS_PER_TERM, Interval, is_exact_sum
from conformance.ops.intervals.precision import HALF, INTEGER, SINGLE, Precision

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op

Bound: TypeAlias = Interval | Bounds | Array
"""A Bound is the error bound of one output. An Interval holds real numbers, NHWC for an image, like
a kernel's result. Bounds are final. A plain array is right only if every input is certain.
"""

REFERENCE = Arithmetic()

# Winograd's method and FFTs spread the error of large sums to small ones nearby. Drivers keep to
# small tiles in float16, because larger ones are useless there.
SPREAD_UNITS, HALF_SPREAD_UNITS = 128, 8
RANDOM_HEAD = 4096
"""The first so many values decide whether a tensor looks random."""


class IntervalArithmetic(Arithmetic):
    """Computes with Intervals where Arithmetic computes with arrays.

    `results` are the reference's outputs, and `computed` the inputs that another operation gave.
    """

    def __init__(
        self, precision: Precision, results: Sequence[Array], computed: Sequence[Tensor] = ()
    ) -> None:
        self.computed = computed
        self.precision = precision
        self.results = results
        self.dot_errors: DotErrors | None = None
        self.greatest_sums: Array | float = 0.0
        """Holds, for a part of an operation, the sums elsewhere whose error may spread into it."""

    def in_floats(self) -> IntervalArithmetic:
        """Returns the arithmetic for coordinates, which is float32 in a quantized operation."""
        return IntervalArithmetic(SINGLE, self.results) if self.precision is INTEGER else self

    def lift(self, numbers: Any) -> Interval:
        """Returns the narrowest Interval of this precision that holds the numbers."""
        return self.between(numbers, numbers)

    def between(self, low: Any, high: Any) -> Interval:
        least = np.asarray(low, np.float64)
        most = least if high is low else np.asarray(high, np.float64)
        return Interval(*self.precision.outward(least, most), self.precision)

    def _read(self, read: Callable[[Tensor], Array], tensor: Tensor) -> Interval:
        return (
            self.lift(read(tensor))
            if tensor.is_certain
            else self.between(*map(read, tensor.ends()))
        )

    def unscaled(self, tensor: Tensor) -> Any:
        return self._read(REFERENCE.unscaled, tensor)

    def real(self, tensor: Tensor) -> Any:
        reals = self._read(REFERENCE.real, tensor)
        return reals.unspecified(reals.magnitude >= 2**53) if tensor.type is INT64 else reals

    def dequantized(self, weights: Tensor) -> Any:
        """Leaves a stored -128 open: LiteRT's weights stop at -127, and its kernels rely on it."""
        reals = self.real(weights)
        return reals.unspecified(weights.data == -128) if weights.type.is_quantized else reals

    def matmul(self, left: Any, right: Any) -> Any:
        return self.products(np.matmul, left, right)

    def sum(self, terms: Any, axis: int | tuple[int, ...], *, keepdims: bool = False) -> Any:
        return terms.summed(lambda end: np.asarray(end.sum(axis, keepdims=keepdims)))

    def sigmoid(self, x: Any) -> Any:
        return x.step(REFERENCE.sigmoid(x.low), REFERENCE.sigmoid(x.high), absolute=TANH_UNITS)

    def erf(self, x: Any) -> Any:
        return x.step(REFERENCE.erf(x.low), REFERENCE.erf(x.high), absolute=TANH_UNITS)

    def products(
        self,
        add_products: Callable[[Array, Array], Array],
        a: Interval,
        b: Interval,
        bias: Interval | None = None,
        *,
        spread_over: tuple[int, ...] = (),
    ) -> Interval:
        """Bounds sums of products in any order. `add_products` must only multiply and add.

        As in Arm's TOSA, the unit of error comes from running it on the absolute values.
        """
        bias = self.lift(0) if bias is None else bias
        middle = add_products(a.middle, b.middle) + bias.middle
        sizes = a.magnitude, b.magnitude
        magnitude = add_products(*sizes) + bias.magnitude
        error = bias.radius
        if any(not each.is_point and each.radius.any() for each in (a, b)):
            error = magnitude - add_products(abs(a.middle), abs(b.middle)) - abs(bias.middle)
        if not self.precision.smallest_normal:
            return a.step(middle - error, middle + error)
        terms = _count_terms(add_products, *sizes) + np.sign(bias.magnitude)
        units = magnitude * self.precision.unit
        flushed = terms * self.precision.smallest_normal
        if looks_random(a.middle) and looks_random(b.middle):
            # A sum that flushing alone could take near the statistic's limit says nothing.
            is_informative = error + flushed <= 2 * (1 + np.sqrt(terms)) * units
            self.dot_errors = DotErrors(is_informative * units, int(np.nan_to_num(terms).max()))
        rounding = terms * UNITS_PER_TERM * units + flushed
        if is_exact_sum(magnitude, a.head.grain * b.head.grain, self.precision).any():
            grain = min(a.grain * b.grain, bias.grain)
            rounding = np.where(is_exact_sum(magnitude, grain, self.precision), 0, rounding)
        error = error + rounding
        if spread_over:
            spread = HALF_SPREAD_UNITS if self.precision is HALF else SPREAD_UNITS
            greatest = np.maximum(magnitude.max(spread_over, keepdims=True), self.greatest_sums)
            error = error + spread * greatest * self.precision.unit
        sums = a.step(middle - error, middle + error)
        return sums.unspecified(magnitude > self.precision.largest)

    def dynamic_products(
        self,
        add_products: Callable[[Array, Array], Array],
        x: Interval,
        weights: Interval,
        row_length: int,
        bias: Interval | None = None,
        *,
        spread_over: tuple[int, ...] = (),
    ) -> Interval:
        """Bounds sums of products with dynamic-range weights, before which x may be quantized."""
        sums = self.products(add_products, x, weights, bias, spread_over=spread_over)
        self.dot_errors = None  # Quantizing loses more bits than that statistic allows.
        return sums.widened(quantizing_error(add_products, x, weights.middle, row_length))

    def at_ends(self, op: Op) -> list[Bound]:
        """Bounds an exact, monotone kernel by running it on its inputs' low and high ends."""
        if all(tensor.is_certain for tensor in op.input_tensors):
            return list(map(Bounds.exactly, self.results))
        for slot in op.given_inputs:
            is_data = isinstance(slot, TensorSlot) and slot.types is same
            if not is_data and not all(tensor.is_certain for tensor in op.operands[slot.name]):
                return self.anything()
        sides = zip(*(tensor.ends() for tensor in op.input_tensors), strict=True)
        ends = (op.with_inputs(side).stored_results(REFERENCE) for side in sides)
        return list(map(Bounds, *ends))

    def anything(self, *, any_shape: bool = False) -> list[Bound]:
        """Returns bounds that accept any value in every output."""
        return [Bounds.anything(result, any_shape=any_shape) for result in self.results]


def _count_terms(add_products: Callable[[Array, Array], Array], a: Array, b: Array) -> Array:
    """Counts each sum's products that aren't zero. Float32 is quicker, where it counts exactly."""
    dtype = np.float32 if max(a.size, b.size) <= 2**24 else np.float64
    return add_products((a != 0).astype(dtype), (b != 0).astype(dtype)).astype(np.float64)


def looks_random(values: Array) -> bool:
    """Says whether values vary with no mean or trend, so that rounding errors act as noise."""
    flat = values.flat[:RANDOM_HEAD]
    power, chance = flat @ flat, 4 / np.sqrt(flat.size)
    return bool(
        np.unique(flat).size > flat.size / 4 > 1
        and abs(flat.sum()) < chance * np.sqrt(power * flat.size)
        and abs(flat[1:] @ flat[:-1]) < chance * power
    )
