"""Defines Tensor, an operand together with what is known so far of its shape and values."""

import math

from conformance.model import Array, Operand, Shape
from conformance.ops.framework.errors import NotKnownYet

DYNAMIC = -1
"""Stands in an inferred shape for a dimension that only the kernel can tell."""


class Tensor:
    """A Tensor is an operand as an operation sees it. Its shape is the real one: 0 means empty.

    Reading a shape or data that isn't known yet raises NotKnownYet, which defers the rule.
    """

    def __init__(
        self,
        operand: Operand,
        shape: Shape | None = None,
        data: Array | None = None,
        *,
        omitted: bool = False,
        limits: tuple[Array, Array] | None = None,
    ) -> None:
        self.operand = operand
        self.type = operand.type
        self.quantization = operand.quantization
        self.known_shape = shape
        self.known_data = data
        self.omitted = omitted
        self.limits = limits

    @classmethod
    def holding(cls, operand: Operand, data: Array | None) -> "Tensor":
        return cls(operand, omitted=True) if data is None else cls(operand, data.shape, data)

    @property
    def shape(self) -> Shape:
        if self.known_shape is None:
            raise NotKnownYet
        return self.known_shape

    @property
    def data(self) -> Array:
        """Returns the stored values. Kernels never write to them."""
        if self.known_data is None:
            raise NotKnownYet
        return self.known_data

    @property
    def rank(self) -> int:
        if self.known_shape is None and self.operand.shape is not None:
            return len(self.operand.shape)
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def scale(self) -> float:
        return self.quantization.scale

    @property
    def zero_point(self) -> int:
        return self.quantization.zero_point

    @property
    def is_certain(self) -> bool:
        """Says whether every correct driver holds exactly `data`, not a range of `limits`."""
        return self.limits is None

    def ends(self) -> tuple["Tensor", "Tensor"]:
        """Returns it with the least and the greatest values that a correct driver may hold."""
        if self.limits is None:
            return self, self
        low, high = self.limits
        return Tensor.holding(self.operand, low), Tensor.holding(self.operand, high)

    def transposed(self, order: Shape) -> "Tensor":
        shape, data = self.known_shape, self.known_data
        return Tensor(
            self.operand,
            None if shape is None else tuple(shape[axis] for axis in order),
            None if data is None else data.transpose(order),
            limits=self.limits
            and (self.limits[0].transpose(order), self.limits[1].transpose(order)),
        )
