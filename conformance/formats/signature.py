"""Describes the ways in which an app can call a model, whatever format it came in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.model import Array


class Port(NamedTuple):
    """A Port is an input or an output. An app knows it by its `name`, and the graph as `tensor`.

    An open dimension is a name, or "?" if it has none. Without `dimensions`, any shape will do.
    """

    name: str
    tensor: str
    dtype: np.dtype[Any]
    dimensions: tuple[int | str, ...] | None
    scale: float = 0
    zero_point: int = 0
    usable: tuple[float, float] | None = None
    """The values that its readers allow, such as the rows of a table, without the upper end."""

    @property
    def declaration(self) -> str:
        """Its type and shape, as in "float32 [batch, 3]"."""
        if self.dimensions is None:
            return f"{self.dtype.name} of any shape"
        return f"{self.dtype.name} [{', '.join(map(str, self.dimensions))}]"

    @property
    def has_open_size(self) -> bool:
        """Whether a dimension other than the batch is open."""
        dimensions = self.dimensions or ()
        return any(isinstance(each, str) for each in dimensions[len(dimensions) > 1 :])

    def takes_shape(self, shape: Sequence[int]) -> bool:
        if self.dimensions is None:
            return True
        pairs = zip(self.dimensions, shape, strict=False)
        fits = all(isinstance(declared, str) or declared == size for declared, size in pairs)
        return fits and len(self.dimensions) == len(shape)

    def takes(self, value: Array) -> bool:
        return value.dtype == self.dtype and self.takes_shape(value.shape)


class Signature(NamedTuple):
    """A Signature is one entry point of a model. It `is_stateful` if a call leaves state inside."""

    name: str
    inputs: Sequence[Port]
    outputs: Sequence[Port]
    is_stateful: bool = False
    has_variables: bool = False
    """Whether it assigns LiteRT's variables, as opposed to a recurrent node's own state."""
    subgraph: int = 0
    """The index of the subgraph that it runs in a TFLite model."""
