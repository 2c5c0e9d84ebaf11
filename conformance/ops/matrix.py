"""Defines the matrix products, and the base class that convolutions share with them."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import prod
from typing import Any, ClassVar

import numpy as np

from conformance.model import LITERT_ONLY, Array, OperandType, Shape, format_shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.broadcasting import broadcast
from conformance.ops.framework.params import Activation, Flag
from conformance.ops.framework.quantization import ProductOf
from conformance.ops.framework.slots import Bias, Empty, Input, Output
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import (
    FLOAT32,
    FLOATS,
    INT32,
    INT64,
    QUANT8,
    QUANT8_SIGNED,
    QUANT8_SYMM,
    QUANT8S,
    QUANT16_SYMM,
    SYMMETRIC_WEIGHTS,
    litert_weights,
    usual_bias,
    usual_weights,
)
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.interval import Interval
from conformance.ops.unary import MayOverflow, overflows

MULTIPLIER_ERROR = 2**-15
"""A 16-bit kernel may rescale its wide sums by a multiplier that has only 15 bits."""


class WeightedSums(Op):
    """This is the base of layers that compute activation(sums of inputs times weights + bias).

    On LiteRT, a float32 layer may have quantized weights, which are then of *dynamic range*.
    """

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    is_dot_product = True
    products: ClassVar[ProductOf]

    # Each subclass puts these slots where its operand list has them.
    input: ClassVar[Input]
    bias: ClassVar[Input]
    activation: ClassVar[Activation]
    output: ClassVar[Output]

    def level_for_arguments(self) -> int:
        is_fine = self.main_type is QUANT8 and self.output.scale <= self.products(self).scale
        return 3 if is_fine else 1

    @property
    def spreads_error_over(self) -> tuple[int, ...]:
        """Returns the output's axes along which a fast algorithm may mix sums."""
        return ()

    @property
    def row_length(self) -> int:
        """Returns how many activations share a scale, where a driver quantizes them."""
        return prod(self.input.shape[1:])

    def sums(self, input: Array, weights: Array, math: Arithmetic) -> Array:
        """Returns the weighted sums of unscaled values as a new array, with channels last."""
        raise NotImplementedError

    def factors(self, math: Arithmetic) -> tuple[Any, Any]:
        input, weights = math.unscaled(self.input), getattr(self, self.products.weights)
        if self.is_dynamic_range:
            return math.activations(input, self.row_length), math.dequantized(weights)
        return input, math.unscaled(weights)

    def compute(self, math: Arithmetic) -> Reals:
        sums = self.sums(*self.factors(math), math)
        if not self.bias.omitted:
            sums += math.unscaled(self.bias)
        return self.finish(sums)

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        input, weights = self.factors(math)
        sums, spread = partial(self.sums, math=REFERENCE), self.spreads_error_over
        bias = None if self.bias.omitted else math.unscaled(self.bias)
        if self.is_dynamic_range:
            length = self.row_length
            total = math.dynamic_products(sums, input, weights, length, bias, spread_over=spread)
        else:
            total = math.products(sums, input, weights, bias, spread_over=spread)
        if self.main_type is QUANT16_SYMM:
            total = _rescaled_in_16_bits(total, accumulator=self.bias.type)
        return self.finish(total)

    def greatest_sums(self, math: IntervalArithmetic) -> Array:
        """Returns the greatest sum of sizes along the axes over which error spreads."""
        input, weights = self.factors(math)
        sums = self.sums(input.magnitude, weights.magnitude, REFERENCE)
        if not self.bias.omitted:
            sums += math.unscaled(self.bias).magnitude
        return np.asarray(sums.max(self.spreads_error_over, keepdims=True))

    def finish(self, sums: Reals) -> Reals:
        if self.main_type.is_quantized:
            sums *= self.products.scales(self)
        return self.activation(sums)


def _rescaled_in_16_bits(sums: Interval, accumulator: OperandType) -> Interval:
    """Allows for a short multiplier. LiteRT's accumulator has the bias's type, and may overflow."""
    is_open = overflows(sums.magnitude, accumulator)
    return sums.widened(MULTIPLIER_ERROR * sums.magnitude).unspecified(is_open)


class FullyConnected(WeightedSums, name="FULLY_CONNECTED", code=9):
    """Cuts the input into rows, and multiplies each by weights of shape [units, row length].

    With `keep_dims`, the rows are the input's last dimension, and the result keeps the others.
    """

    products = ProductOf("input", "weights")
    may_end_before = ("keep_dims",)

    input = Input(nnapi_rank=(2, 3, 4), empty=Empty.BATCH)
    weights = Input(usual_weights, litert_types=litert_weights, rank=2, channel_dim=0)
    bias = Bias(usual_bias, rank=1, quantization=products)
    activation = Activation()
    keep_dims = Flag(since=LITERT_ONLY)
    output = Output()

    @property
    def takes_blocks(self) -> bool:
        return self.is_dynamic_range

    @property
    def row_length(self) -> int:
        return self.weights.shape[1]

    def shapes(self) -> Shape:
        units, length = self.weights.shape
        self.require_shape("bias", (units,))
        if self.keep_dims:
            self.require_shape("input", (*self.input.shape[:-1], length))
            return *self.input.shape[:-1], units
        rows, left_over = divmod(self.input.size, length)
        rule = f"must hold a multiple of {length} elements, the weights' width"
        self.require(not left_over, "input", rule, self.input.size)
        return rows, units

    @property
    def independent_axes(self) -> Sequence[int]:
        return range(len(self.shapes()))

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        if slot != "input":
            return tensor.cut(region[-1])
        return tensor.reshaped(*self.shapes()[:-1], self.row_length).cut(*region[:-1])

    def sums(self, input: Array, weights: Array, math: Arithmetic) -> Array:
        return math.matmul(input.reshape(-1, weights.shape[1]), weights.T).reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        units, row = p.size(), prod(p.shape[1:])
        length = p.pick((p.shape[-1], p.shape[-1], row, p.divisor(row)))
        length = p.shape[-1] if p["keep_dims"] else length
        p.need("weights", units, length, fan_in=length)
        p.need("bias", units)


def _matrix_weights(main: OperandType) -> tuple[OperandType, ...]:
    return (QUANT8_SYMM,) if main is QUANT16_SYMM else SYMMETRIC_WEIGHTS * (main is FLOAT32)


class BatchMatmul(MayOverflow, name="BATCH_MATMUL", code=102, since=6):
    """Multiplies the matrices in the last two dimensions, each transposed first if its flag is set.

    The other dimensions broadcast on LiteRT, and must be equal on NNAPI. The flags are documented
    as optional, but Google's runtime needs both, so a named case always sends them. An int32 sum
    that overflows is unspecified.
    """

    types = (*FLOATS, QUANT8_SIGNED, INT32)
    litert_types = (QUANT16_SYMM,)
    is_dot_product = True

    a = Input(rank=(2, 3, 4, 5), nnapi_rank=(2, 3, 4))
    b = Input(litert_types=_matrix_weights, rank=(2, 3, 4, 5), nnapi_rank=(2, 3, 4))
    transpose_a = Flag(conditional=True)
    transpose_b = Flag(conditional=True)
    output = Output()

    @classmethod
    def is_signature(cls, operand_counts: Mapping[str, int]) -> bool:
        return "transpose_a" in operand_counts or "transpose_b" not in operand_counts

    @property
    def is_exact(self) -> bool:
        return self.main_type is INT32

    def check_nnapi(self) -> None:
        batches, b_batches = self.a.shape[:-2], self.b.shape[:-2]
        rule = f"must have a's batch dimensions, {format_shape(batches)}"
        self.require(b_batches == batches, "b", rule, format_shape(b_batches))

    def shapes(self) -> Shape:
        batches = broadcast(self, "b", self.a.shape[:-2], self.b.shape[:-2])
        rows, length = self.a.shape[-2:][:: -1 if self.transpose_a else 1]
        b_length, columns = self.b.shape[-2:][:: -1 if self.transpose_b else 1]
        rule = f"must have {length} {'columns' if self.transpose_b else 'rows'} to match a"
        self.require(b_length == length, "b", rule, b_length)
        if self.b.quantization.channel_scales:
            dim, actual = self.b.rank - 1 - self.transpose_b, self.b.quantization.channel_dim
            self.require(actual == dim, "b", f"must have channel_dim {dim}", actual)
        return *batches, rows, columns

    @property
    def independent_axes(self) -> Sequence[int]:
        return range(len(self.shapes()))

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        *batches, rows, columns = region
        if slot == "a":
            matrix = (WHOLE, rows) if self.transpose_a else (rows, WHOLE)
        else:
            matrix = (columns, WHOLE) if self.transpose_b else (WHOLE, columns)
        return tensor.cut_as_broadcast((*batches, *matrix))

    def compute(self, math: Arithmetic) -> Array:
        if self.is_dynamic_range:
            a = self.as_rows(math.real(self.a))
            a = self.as_rows(math.activations(a, a.shape[-1]))
            return self.product(a, math.dequantized(self.b), math)
        read = math.real if self.main_type is INT32 else math.unscaled
        sums = self.product(read(self.a), read(self.b), math)
        return sums * (self.a.scale * self.b.scale) if self.main_type.is_quantized else sums

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        if self.is_dynamic_range:
            a: Any = self.as_rows(math.real(self.a))
            b = math.dequantized(self.b)
            b = b.swapaxes(-1, -2) if self.transpose_b else b
            return math.dynamic_products(np.matmul, a, b, a.shape[-1])
        bound: Any = super().bound_results(math)
        return _rescaled_in_16_bits(bound, INT64) if self.main_type is QUANT16_SYMM else bound

    def as_rows(self, a: Reals) -> Reals:
        return a.swapaxes(-1, -2) if self.transpose_a else a

    def product(self, a: Array, b: Array, math: Arithmetic) -> Array:
        return math.matmul(self.as_rows(a), b.swapaxes(-1, -2) if self.transpose_b else b)

    def where_unspecified(self, result: Array) -> Array | None:
        if self.main_type is not INT32:
            return None
        a, b = (tensor.data.astype(np.float64) for tensor in (self.a, self.b))
        return overflows(self.product(a, b, REFERENCE), INT32)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.require(p.has("transpose_b"))
        length = p.shape[-2 if p["transpose_a"] else -1]
        matrix = (length, p.size())[:: -1 if p["transpose_b"] else 1]
        batches = list(p.shape[:-2])
        if p.beyond_nnapi(0.5):
            batches = [p.small() if size == 1 else p.pick((1, size)) for size in batches]
            batches = [p.small(), *batches][p.between(0, len(batches) + 1) :]
        p.need("b", *batches, *matrix, fan_in=length)
        p.channel_dims["b"] = len(batches) + (not p["transpose_b"])
