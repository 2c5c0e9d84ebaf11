"""Defines Tensor, an operand together with what is known so far of its shape and values."""

import math
from collections.abc import Callable
from operator import itemgetter
from typing import TypeAlias

from conformance.model import Array, Operand, Shape
from conformance.ops.framework.errors import NotKnownYet

DYNAMIC = -1
"""Stands in an inferred shape for a dimension that only the kernel can tell."""

Region: TypeAlias = tuple[slice, ...]
"""A Region is a box within a tensor. It is WHOLE along an axis that isn't cut."""
WHOLE = slice(None)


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

    def reshaped(self, *shape: int) -> "Tensor":
        return self._viewed(self.operand, lambda values: values.reshape(shape))

    def cut(self, *region: slice) -> "Tensor":
        """Returns a region along the first axes, with its own scales. Blocks must stay whole."""
        operand, (_, _, scales, dimension, block_size) = self.operand, self.quantization
        if block_size and region:
            per_row, rows = len(scales) // self.shape[0], range(self.shape[0])[region[0]]
            scales = scales[rows.start * per_row : rows.stop * per_row]
        elif dimension < len(region):
            scales = scales[region[dimension]]
        operand = operand._replace(quantization=self.quantization._replace(channel_scales=scales))
        return self._viewed(operand, itemgetter((*region, ...)))

    def cut_as_broadcast(self, region: Region) -> "Tensor":
        """Returns the elements that broadcast to a region."""
        aligned = zip(self.shape, region[len(region) - self.rank :], strict=True)
        return self.cut(*(each if size > 1 else WHOLE for size, each in aligned))

    def _viewed(self, operand: Operand, view: Callable[[Array], Array]) -> "Tensor":
        data, limits = view(self.data), self.limits
        limits = limits and (view(limits[0]), view(limits[1]))
        return Tensor(operand, data.shape, data, limits=limits)
