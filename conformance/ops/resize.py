"""Defines the operations that resize images."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Tensor
from conformance.ops.framework.params import Flag, HeightWidth, Layout, Pair
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import FLOATS, QUANT8, QUANT8S, QUANT16_SYMM
from conformance.ops.framework.window import interpolate
from conformance.ops.intervals.coordinates import Coordinates, any_cell, interpolated
from conformance.ops.intervals.interval import Interval

LARGEST_SIZE = 2**31 - 1


class Resize(Op):
    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    independent_axes = (0, 1, 2, 3)

    input = Input(image=True, empty=Empty.BATCH)
    size = Pair(int, conditional=True)
    scale = Pair(float, conditional=True, since=3)
    layout = Layout()
    align_corners = Flag(since=4)
    half_pixel_centers = Flag(since=4)
    output = Output(image=True, quantization=Like("input"))

    @classmethod
    def is_signature(cls, operand_counts: Mapping[str, int]) -> bool:
        return ("size" in operand_counts) != ("scale" in operand_counts)

    def shapes(self) -> Shape:
        if self.align_corners and self.half_pixel_centers:
            self.refuse("align_corners", "must be false with half_pixel_centers", "true")
        batches, height, width, depth = self.input.shape
        if self.has("size"):
            return batches, *self.size, depth
        return batches, *map(self.scaled, HeightWidth._fields, (height, width), self.scale), depth

    def scaled(self, side: str, size: int, scale: float) -> int:
        # Drivers multiply in float32, where 10 * 0.7 is 7. The exact product is a hair below.
        new_size = int(np.float32(min(size * scale, 2 * LARGEST_SIZE)))
        rule = f"must give a {side} from 1 to {LARGEST_SIZE}"
        self.require(1 <= new_size <= LARGEST_SIZE, "scale", rule, f"{size * scale:g}")
        return new_size

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        return tensor.cut(region[0], WHOLE, WHOLE, region[3])

    def cells(self, axis: int) -> Array:
        """Numbers the output's cells along an axis."""
        cells = range(self.whole.shapes()[axis])[self.region[axis] if self.region else WHOLE]
        return np.arange(cells.start, cells.stop, dtype=np.float64)

    def positions(self, axis: int) -> Array:
        """Finds each output cell's place on the input. Dividing last keeps whole numbers exact."""
        old, new = self.input.shape[axis], self.whole.shapes()[axis]
        cells: NDArray[np.float64] = self.cells(axis)
        if self.half_pixel_centers:
            return (cells + 0.5) * old / new - 0.5
        if self.align_corners and new > 1:
            return cells * (old - 1) / (new - 1)
        return cells * old / new

    def places(self, axis: int, math: IntervalArithmetic) -> Coordinates:
        """Bounds the positions as a driver may compute them."""
        shapes = self.input.shape, self.whole.shapes()
        old, new = (shape[axis] - self.align_corners for shape in shapes)
        positions, offset = self.positions(axis), self.half_pixel_centers / 2
        cells = self.cells(axis) + offset
        steps = old / max(new, 1), cells, cells * old, positions + offset
        return Coordinates(positions, positions).with_rounding(math.in_floats().precision, *steps)

    @property
    def axes(self) -> list[int]:
        """Orders the axes, least growth first, so that the image between the steps stays small."""
        return sorted((1, 2), key=lambda axis: self.shapes()[axis] / self.input.shape[axis])

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        sides = zip(HeightWidth._fields, p.shape[1:3], strict=True)
        size = {side: p.pick((p.size(), p.size(), n, 2 * n, 2 * n - 1)) for side, n in sides}
        p.set(size=size)


class ResizeBilinear(Resize, name="RESIZE_BILINEAR", code=23):
    """Resizes images to a `size` or by a `scale`, interpolating between the four nearest cells."""

    late_types = {QUANT8: 3}
    may_end_before = ("layout", "align_corners", "half_pixel_centers")

    def compute(self, math: Arithmetic) -> Array:
        image = math.real(self.input)
        for axis in self.axes:
            image = interpolate(image, self.positions(axis), axis)
        return image

    def bound_results(self, math: IntervalArithmetic) -> Interval:
        image: Interval = math.real(self.input)
        for axis in self.axes:
            image = interpolated(image, self.places(axis, math), axis)
        return image


class ResizeNearestNeighbor(Resize, name="RESIZE_NEAREST_NEIGHBOR", code=94, since=3):
    """Resizes images to a `size` or by a `scale`, copying one cell for each result.

    The documentation doesn't say which. As in Google's runtime, it is the nearest with
    `align_corners` or `half_pixel_centers`, the later one on a tie, and otherwise the one at or
    before the position.
    """

    may_end_before = ("align_corners", "half_pixel_centers")
    is_exact = True

    def cell_at(self, positions: Array) -> Array:
        rounding = 0.5 if self.align_corners or self.half_pixel_centers else 0
        return (positions + rounding).astype(np.intp)

    def compute(self, math: Arithmetic) -> Array:
        rows, columns = (self.cell_at(self.positions(axis)) for axis in (1, 2))
        return self.input.data[:, rows[:, np.newaxis], columns]

    def bound_results(self, math: IntervalArithmetic) -> Interval:
        image: Interval = math.real(self.input)
        for axis in self.axes:
            first, last = self.places(axis, math).cells(self.cell_at, image.shape[axis] - 1)
            image = any_cell(image, first, last + 1, axis)
        return image
