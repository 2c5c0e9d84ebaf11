"""Cuts a large operation into parts, so that its working memory is small beside its tensors."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Op
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.framework.slots import NCHW_TO_NHWC, NHWC_TO_NCHW
from conformance.ops.framework.tensor import WHOLE, Region

LARGE = 2**20
"""An operation with more elements than this in its tensors is cut, if it can be."""
SMALL = 2**16
"""A part of this size fits the processor's cache. Smaller ones would only cost more calls."""
BYTES_PER_ELEMENT = 64
"""Bounds take about this for each element that a part reads. It may take what the tensors do."""
OVERLAP = 1.1
"""Halves may share inputs. Cutting is cheap while both together read at most this much more."""


class Part(NamedTuple):
    """A Part is an operation that gives one region of a larger one's result, in stored order."""

    op: Op
    region: Region
    shape: Shape


class Parts:
    """Parts tile the only result of an operation. There are none if it runs whole."""

    def __init__(self, op: Op, shapes: Sequence[Shape]) -> None:
        self.op, self.shape = op, shapes[0] if len(shapes) == 1 else ()
        self.elements = _elements(op, shapes)
        """This counts the elements that the largest part reads and writes, or else the whole."""
        self._tile: Shape | None = None
        if self.elements > LARGE and self.shape and min(self.shape) > 0 and op.independent_axes:
            self._is_nchw = op.results[0][0].image and op.is_nchw
            self._sizes = self._reordered(self.shape, NCHW_TO_NHWC)
            self._cut()

    def __bool__(self) -> bool:
        return self._tile is not None

    def __iter__(self) -> Iterator[Part]:
        tile = self._tile or ()
        starts = (range(0, size, step) for size, step in zip(self._sizes, tile, strict=True))
        return (self._part(start, tile) for start in limits.in_time(product(*starts)))

    def joined(self, compute: Callable[[Part], Array]) -> Array:
        """Returns the whole result, given a function that computes one part."""
        whole = np.empty(self.shape, self.op.results[0][1].type.dtype)
        for part in self:
            whole[part.region] = compute(part)
        return whole

    def unspecified(self, result: Array) -> dict[int, Unspecified]:
        """Returns what `Op.nondeterminism` would for the whole."""
        where = np.zeros(self.shape, bool)
        for part in self:
            if (found := part.op.where_unspecified(result[part.region])) is None:
                break
            if found.any():
                where[part.region] = found
        return {0: Unspecified(where)} if where.any() else {}

    def _cut(self) -> None:
        """Halves the tile, each time along the axis that leaves the least to read."""
        op, tile = self.op, self._sizes
        tensors = (each.data.nbytes for each in op.input_tensors if not each.omitted)
        total = sum(tensors) + op.results[0][1].operand.byte_size(self.shape)
        most = max(LARGE, total // BYTES_PER_ELEMENT)
        while self.elements > SMALL:
            halves = [
                (*tile[:axis], (tile[axis] + 1) // 2, *tile[axis + 1 :])
                for axis in op.independent_axes
                if tile[axis] > 1
            ]
            if not halves:
                return
            half = min(halves, key=lambda each: self._tile_elements(each) / prod(each))
            elements = self._tile_elements(half)
            is_cheap = elements / prod(half) <= OVERLAP * self.elements / prod(tile)
            if not (is_cheap or most < self.elements > elements * OVERLAP):
                return
            self._tile = tile = half
            self.elements = elements

    def _tile_elements(self, tile: Shape) -> int:
        part = self._part((0,) * len(tile), tile)
        return _elements(part.op, [part.shape])

    def _part(self, starts: Shape, tile: Shape) -> Part:
        region = tuple(
            WHOLE if step == size else slice(start, min(start + step, size))
            for start, step, size in zip(starts, tile, self._sizes, strict=True)
        )
        shape = tuple(
            len(range(size)[each]) for size, each in zip(self._sizes, region, strict=True)
        )
        stored = (self._reordered(each, NHWC_TO_NCHW) for each in (region, shape))
        return Part(self.op.part(region, shape), *stored)

    def _reordered(self, axes: tuple[Any, ...], order: Shape) -> tuple[Any, ...]:
        return tuple(axes[axis] for axis in order) if self._is_nchw else axes


def _elements(op: Op, shapes: Sequence[Shape]) -> int:
    read = sum(each.known_data.size for each in op.input_tensors if each.known_data is not None)
    return read + sum(abs(prod(shape)) for shape in shapes)
