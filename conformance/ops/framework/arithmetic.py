"""Defines the arithmetic that kernels compute with, and the executor's interface to them."""

import math
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np

from conformance.model import Array, Graph, Operand
from conformance.ops.framework.tensor import Tensor

Reals: TypeAlias = Array | Any
"""This is an array, or the Interval that replaces it while a kernel derives its error bound."""


def symmetric_step(rows: Array) -> Array:
    """Returns the scale with which each row's greatest size is 127."""
    return np.asarray(abs(rows).max(1, keepdims=True) / 127)


def asymmetric_step(rows: Array) -> Array:
    """Returns the scale with which each row's range, widened to hold zero, is 255 steps."""
    low, high = (end(rows, 1, keepdims=True, initial=0) for end in (np.min, np.max))
    return np.asarray((high - low) / 255)


class Arithmetic:
    """Computes as the reference does: in float64, rounded once for each operation.

    Kernels call it for every step on which correct hardware may differ, so that a simulated driver
    can replace it with its own.
    """

    def widen(self, floats: Array) -> Array:
        return floats.astype(np.float64, order="C")

    def unscaled(self, tensor: Tensor) -> Array:
        """Returns floats as they are, and integers less their zero point, in exact float64."""
        if tensor.type.is_float:
            return self.widen(tensor.data)
        steps: Array = np.subtract(tensor.data, tensor.zero_point, dtype=np.float64, order="C")
        return steps

    def real(self, tensor: Tensor) -> Array:
        """Returns the numbers that a tensor stands for. Plain integers become int64."""
        if tensor.type.is_float:
            return self.widen(tensor.data)
        if tensor.type.is_quantized:
            return self.unscaled(tensor) * tensor.quantization.scales(tensor.shape)
        return tensor.data.astype(np.int64)

    def store(self, values: Array, output: Operand) -> Array:
        """Rounds real numbers to the output's type. Integers are stored values already."""
        if output.type.is_quantized and values.dtype.kind == "f":
            quantization = output.quantization
            values = np.asarray(self.round(values / quantization.scales(values.shape)))
            values += quantization.zero_point
            values.clip(*output.type.integer_range, out=values)
        return values.astype(output.type.dtype, copy=False)

    def round(self, steps: Array) -> Array:
        rounded: Array = np.rint(steps)
        return rounded

    def activations(self, floats: Array, row_length: int) -> Array:
        """Returns what dynamic-range weights multiply. A driver may quantize each row of it."""
        return floats

    def dequantized(self, weights: Tensor) -> Array:
        """Returns the weights of a float operation as floats, even if they are quantized."""
        reals = self.real(weights)
        return self.widen(reals) if weights.type.is_quantized else reals

    def matmul(self, left: Array, right: Array) -> Array:
        if left.dtype == right.dtype == np.int64:  # BLAS is far faster, but takes only floats.
            a, b = left.astype(np.float64), right.astype(np.float64)
            if abs(a).max(initial=0) * abs(b).max(initial=0) * a.shape[-1] < 2**52:  # It is exact.
                return np.asarray(a @ b, np.int64)
        product: Array = left @ right
        return product

    def sum(self, terms: Array, axis: int | tuple[int, ...], *, keepdims: bool = False) -> Array:
        return np.asarray(terms.sum(axis, keepdims=keepdims))

    def exp(self, x: Array) -> Array:
        result: Array = np.exp(x)
        return result

    def tanh(self, x: Array) -> Array:
        result: Array = np.tanh(x)
        return result

    def erf(self, x: Array) -> Array:
        return np.asarray(np.frompyfunc(math.erf, 1, 1)(x), x.dtype)

    def sigmoid(self, x: Array) -> Array:
        return np.asarray(1 / (1 + self.exp(-x)))


class Context(Protocol):
    """A Context is the executor as an operation sees it. IF and WHILE need more than `math`."""

    @property
    def math(self) -> Arithmetic: ...

    def run(self, graph: Graph, inputs: Sequence[Array | None]) -> list[Array]: ...

    def decide(self, condition: Array) -> bool: ...

    def count_iteration(self) -> None:
        """Counts one iteration of a loop, and raises once loops have run for too long."""
