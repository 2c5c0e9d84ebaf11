"""The arithmetic that kernels compute with, and what else they are handed."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np

from conformance.model import Array, Graph, Operand
from conformance.ops.definition.tensor import Tensor

Reals: TypeAlias = Array | Any
"""An array, or the Interval that stands in for one while a kernel derives its own bound."""


class Arithmetic:
    """The reference's: float64, exact where quantized, rounded once for each operation.

    Kernels take every step on which correct hardware may differ from here, so that a simulated
    driver can swap it.
    """

    def widen(self, floats: Array) -> Array:
        return floats.astype(np.float64, order="C")

    def unscaled(self, tensor: Tensor) -> Array:
        """Floats as they are; integers less their zero point, in float64, where sums are exact."""
        if tensor.type.is_float:
            return self.widen(tensor.data)
        steps: Array = np.subtract(tensor.data, tensor.zero_point, dtype=np.float64, order="C")
        return steps

    def real(self, tensor: Tensor) -> Array:
        """The numbers that a tensor stands for. Plain integers stay integers, in 64 bits."""
        if tensor.type.is_float:
            return self.widen(tensor.data)
        if tensor.type.is_quantized:
            return self.unscaled(tensor) * tensor.quantization.scales(tensor.rank)
        return tensor.data.astype(np.int64)

    def store(self, values: Array, output: Operand) -> Array:
        """Round real numbers to the output's type. Integers are stored values already."""
        if output.type.is_quantized and values.dtype.kind == "f":
            quantization = output.quantization
            values = self.round(values / quantization.scales(values.ndim))
            values += quantization.zero_point
            np.clip(values, *output.type.integer_range, out=values)
        return values.astype(output.type.dtype, copy=False)

    def round(self, steps: Array) -> Array:
        rounded: Array = np.rint(steps)
        return rounded

    def matmul(self, left: Array, right: Array) -> Array:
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

    def sigmoid(self, x: Array) -> Array:
        return np.asarray(1 / (1 + self.exp(-x)))


class Context(Protocol):
    """The executor, as an operation sees it."""

    @property
    def math(self) -> Arithmetic: ...

    def run(self, graph: Graph, inputs: Sequence[Array | None]) -> list[Array]: ...

    def decide(self, condition: Array) -> bool: ...

    def count_iteration(self) -> None:
        """Raises once loops have run for too long."""
