"""Slides windows over images for convolutions, pools and resizes, and defines their padding."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops.framework.params import INT_SCALAR, HeightWidth, Param, fields, whole
from conformance.ops.framework.slots import Part
from conformance.ops.framework.tensor import WHOLE, Region

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op
    from conformance.ops.random.plan import RandomPlan

UNDILATED = HeightWidth(1, 1)
LONGEST_CALL = 2**26
"""One call of numpy's, which nothing can stop, combines about this many cells at most."""


class PaddingCode(IntEnum):
    SAME = 1
    VALID = 2


class Pads(NamedTuple):
    left: int
    right: int
    top: int
    bottom: int


class Padding(Param[PaddingCode | Pads]):
    """Holds NNAPI's implicit padding as one operand, or its explicit padding as four."""

    spelling = "same, valid, one number or {top, bottom, left, right}"

    def __init__(self) -> None:
        explicit = tuple(Part(INT_SCALAR, side) for side in Pads._fields)
        super().__init__((Part(INT_SCALAR),), explicit, default="valid")

    def encode(self, value: object) -> list[Any]:
        if isinstance(value, str) and value.upper() in PaddingCode.__members__:
            return [PaddingCode[value.upper()].value]
        return [whole(side) for side in fields(value, Pads._fields)]

    def decode(self, op: Op, values: list[int]) -> PaddingCode | Pads:
        if len(values) == 1:
            op.require(values[0] in (1, 2), self.name, "must be same (1) or valid (2)", values[0])
            return PaddingCode(values[0])
        op.require(min(values) >= 0, self.name, "must be at least 0", min(values))
        return Pads(*values)


def randomize_window(p: RandomPlan) -> HeightWidth[int]:
    """Draws a padding, and returns a filter size: square, oblong, large or the whole image."""
    square, oblong = [p.pick((1, 2, 3, 3, 3, 5, 7))] * 2, [p.between(1, 5), p.between(1, 5)]
    large, whole_image = [p.between(5, 24), p.between(5, 24)], [min(n, 33) for n in p.shape[1:3]]
    size = p.pick([square] * 5 + [oblong] * 3 + [large, whole_image])
    for axis, reach in enumerate(size, 1):
        if reach > p.shape[axis] and p.chance(0.8):
            if p.given is None:
                p.resize(axis, reach + p.between(0, 2))
            size[axis - 1] = min(reach, p.shape[axis])
    height, width = size
    if len(p.forms["padding"]) == 1:
        p.set(padding=p.pick(("same", "valid")))
    else:
        beyond = 2 * p.chance(0.05)
        sides = zip(Pads._fields, (width, width, height, height), strict=True)
        p.set(padding={side: p.between(0, min(reach - 1, 3) + beyond) for side, reach in sides})
    return HeightWidth(height, width)


def reduce_spans(ufunc: np.ufunc, cells: Array, starts: Array, stops: Array, axis: int) -> Array:
    """Combines the cells from each start to its stop. A span that starts at the end gives zero."""
    # reduceat wants every stop to be an index, so one spare cell follows the last.
    cells = np.concatenate([cells, np.zeros_like(cells.take([0], axis))], axis)
    edges = np.stack([starts, stops], axis=1)
    work = int((stops - starts).sum()) * (cells.size // cells.shape[axis])
    batches = np.array_split(edges, min(max(work // LONGEST_CALL, 1), len(edges) or 1))
    spans = [
        ufunc.reduceat(cells, each.ravel(), axis).take(np.arange(0, each.size, 2), axis)
        for each in limits.in_time(batches)
    ]
    return np.concatenate(spans, axis) if len(spans) > 1 else spans[0]


def interpolate(cells: Array, positions: Array, axis: int) -> Array:
    """Interpolates linearly along one axis. Beyond either end, the last cell's value holds."""
    positions = positions.clip(0, cells.shape[axis] - 1)
    below, above = (cells.take(to(positions).astype(np.intp), axis) for to in (np.floor, np.ceil))
    fraction = (positions % 1).reshape((-1,) + (1,) * (cells.ndim - axis - 1))
    # A weight of zero would turn an infinite cell into NaN.
    return np.where(fraction == 0, below, (1 - fraction) * below + fraction * above)


class Sweep(NamedTuple):
    """A Sweep is a window's travel along one axis, with the padding `before` and `after`."""

    size: int
    filter: int
    stride: int
    dilation: int
    before: int = 0
    after: int = 0

    @property
    def reach(self) -> int:
        return (self.filter - 1) * self.dilation + 1

    @property
    def padded_size(self) -> int:
        return self.before + self.size + self.after

    @property
    def steps(self) -> int:
        return (self.padded_size - self.reach) // self.stride + 1

    def padded_same(self) -> Sweep:
        steps = -(-self.size // self.stride)
        total = max(0, (steps - 1) * self.stride + self.reach - self.size)
        return self._replace(before=total // 2, after=(total + 1) // 2)

    def taps(self) -> Iterator[tuple[int, slice, slice]]:
        """Yields each filter cell, the steps at which it lies on the input, and the cells there."""
        for tap in limits.in_time(range(self.filter)):
            offset = tap * self.dilation - self.before
            first = max(0, -(offset // self.stride))
            last = min(self.steps - 1, (self.size - 1 - offset) // self.stride)
            if first <= last:
                start, stop = first * self.stride + offset, last * self.stride + offset + 1
                yield tap, slice(first, last + 1), slice(start, stop, self.stride)

    def over_steps(self, steps: slice) -> tuple[Sweep, slice]:
        """Returns the sweep of only some steps, and the cells that it passes over."""
        if steps == WHOLE:
            return self, WHOLE
        start = steps.start * self.stride - self.before
        length = (steps.stop - steps.start - 1) * self.stride + self.reach
        first, stop = (min(max(each, 0), self.size) for each in (start, start + length))
        before = min(max(first - start, 0), length)
        after = length - before - (stop - first)
        return self._replace(size=stop - first, before=before, after=after), slice(first, stop)

    def over_cells(self, cells: slice) -> tuple[Sweep, slice]:
        """Returns the sweep over only some cells, and the steps that touch them."""
        if cells == WHOLE:
            return self, WHOLE
        first = max(0, (cells.start + self.before - self.reach) // self.stride + 1)
        stop = max(first, min(self.steps, (cells.stop - 1 + self.before) // self.stride + 1))
        size, before = cells.stop - cells.start, cells.start + self.before - first * self.stride
        after = (stop - first - 1) * self.stride + self.reach - before - size
        return self._replace(size=size, before=before, after=after), slice(first, stop)

    def bounds(self) -> tuple[Array, Array]:
        """Returns where each undilated window starts and stops on the input."""
        starts = np.arange(self.steps) * self.stride - self.before
        return np.maximum(starts, 0), np.minimum(starts + self.filter, self.size)


class Window(NamedTuple):
    """A Window is a filter's travel over an image's rows and columns. It stores no padding."""

    rows: Sweep
    columns: Sweep

    @classmethod
    def over(
        cls,
        image: Shape,
        filter: HeightWidth[int],
        stride: HeightWidth[int],
        padding: PaddingCode | Pads,
        dilation: HeightWidth[int] = UNDILATED,
    ) -> Window:
        rows = Sweep(image[1], filter.height, stride.height, dilation.height)
        columns = Sweep(image[2], filter.width, stride.width, dilation.width)
        if isinstance(padding, Pads):
            return cls(
                rows._replace(before=padding.top, after=padding.bottom),
                columns._replace(before=padding.left, after=padding.right),
            )
        if padding is PaddingCode.SAME:
            return cls(rows.padded_same(), columns.padded_same())
        return cls(rows, columns)

    @property
    def steps(self) -> tuple[int, int]:
        return self.rows.steps, self.columns.steps

    def part(self, region: Region, *, is_transposed: bool = False) -> tuple[Window, Region]:
        """Returns the window for a region of the result, and the rows and columns that it reads."""
        cut = Sweep.over_cells if is_transposed else Sweep.over_steps
        sweeps, read = zip(*map(cut, self, region[1:3]), strict=True)
        return Window(*sweeps), read

    def require_fit(self, op: Op) -> None:
        for side, sweep in zip(HeightWidth._fields, self, strict=True):
            if sweep.reach > sweep.padded_size:
                rule = f"must span at most the padded input's {side}, {sweep.padded_size}"
                op.refuse("filter", rule, sweep.reach)

    def taps(self) -> Iterator[tuple[int, int, Region, Region]]:
        """Yields each filter cell's row and column, the outputs that it feeds, and its inputs."""
        batches = slice(None)
        columns = list(self.columns.taps())
        for row, rows_out, rows_in in self.rows.taps():
            for column, columns_out, columns_in in limits.in_time(columns):
                yield row, column, (batches, rows_out, columns_out), (batches, rows_in, columns_in)

    def reduce(self, ufunc: np.ufunc, image: Array) -> Array:
        """Combines the cells of each window, one axis after the other. Padding takes no part."""
        for axis, sweep in enumerate(self, 1):
            image = reduce_spans(ufunc, image, *sweep.bounds(), axis)
        return image

    def cell_counts(self) -> Array:
        """Counts the input cells under each window, shaped to divide an NHWC result."""
        heights, widths = (stops - starts for starts, stops in map(Sweep.bounds, self))
        return np.outer(heights, widths)[..., np.newaxis]
