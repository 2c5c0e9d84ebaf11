"""Defines the operations that move blocks of cells between dimensions.

Each kernel splits dimensions in two, transposes, and merges them again.
"""

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, RandomPlan
from conformance.ops.framework.params import Axis, HeightWidth, Integer, Integers, Layout
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.moving import Move, resized
from conformance.ops.padding import Paddings, level_for_zero_padding


class ImageMove(Move):
    may_end_before = ("layout",)

    input = Input(image=True)
    output = Output(image=True, quantization=Like("input"))


class DepthBlocks(ImageMove):
    block_size = Integer(minimum=1)
    layout = Layout()


class DepthToSpace(DepthBlocks, name="DEPTH_TO_SPACE", code=5):
    """Spreads each cell's channels, read as [row, column, channel], over a square of cells."""

    def shapes(self) -> Shape:
        (batches, height, width, depth), block = self.input.shape, self.block_size
        depth = self.quotient("block_size", depth, block**2, "squared must divide the depth")
        return batches, height * block, width * block, depth

    def compute(self, math: Arithmetic) -> Array:
        (batches, height, width, _), block = self.input.shape, self.block_size
        blocks = self.input.data.reshape(batches, height, width, block, block, -1)
        return blocks.swapaxes(2, 3).reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.multiple(3, p["block_size"] ** 2)


class SpaceToDepth(DepthBlocks, name="SPACE_TO_DEPTH", code=26):
    """Gathers each square of cells into one cell's channels, as [row, column, channel]."""

    def shapes(self) -> Shape:
        (batches, height, width, depth), block = self.input.shape, self.block_size
        height = self.quotient("block_size", height, block, "must divide the height")
        width = self.quotient("block_size", width, block, "must divide the width")
        return batches, height, width, depth * block**2

    def compute(self, math: Arithmetic) -> Array:
        batches, height, width, depth = self.shapes()
        blocks = self.input.data.reshape(
            batches, height, self.block_size, width, self.block_size, -1
        )
        return blocks.swapaxes(2, 3).reshape(batches, height, width, depth)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        for axis in (1, 2):
            p.multiple(axis, p["block_size"])


class BatchBlocks(ImageMove):
    block_shape = Integers()

    @property
    def block(self) -> HeightWidth[int]:
        self.require_shape("block_shape", (2,))
        sizes = self.block_shape
        self.require(min(sizes) >= 1, "block_shape", "must be at least 1", sizes)
        return HeightWidth(*sizes)


class BatchToSpace(BatchBlocks, name="BATCH_TO_SPACE_ND", code=29, since=2):
    """Interleaves the batches, read as [row, column, batch], into blocks of [height, width]."""

    layout = Layout()

    def shapes(self) -> Shape:
        (batches, height, width, depth), (rows, columns) = self.input.shape, self.block
        rule = "must have a product that divides the batches"
        batches = self.quotient("block_shape", batches, rows * columns, rule)
        return batches, height * rows, width * columns, depth

    def compute(self, math: Arithmetic) -> Array:
        blocks = self.input.data.reshape(*self.block, -1, *self.input.shape[1:])
        return blocks.transpose(2, 3, 0, 4, 1, 5).reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        rows, columns = p.small(), p.small()
        p.set(block_shape=[rows, columns])
        p.multiple(0, rows * columns)


class SpaceToBatch(BatchBlocks, name="SPACE_TO_BATCH_ND", code=33, since=2):
    """Pads with zeros, and deals blocks of [height, width] out to batches [row, column, batch].

    `paddings` is [[top, bottom], [left, right]]. A quantized zero is the zero point.
    """

    paddings = Paddings(default=[[0, 0], [0, 0]])
    layout = Layout()

    def level_for_arguments(self) -> int:
        return level_for_zero_padding(self.input)

    def shapes(self) -> Shape:
        (batches, height, width, depth), (rows, columns) = self.input.shape, self.block
        height, width = SpaceToBatch.paddings.around(self, (height, width))
        height = self.quotient("block_shape", height, rows, "must divide the padded height")
        width = self.quotient("block_shape", width, columns, "must divide the padded width")
        return batches * rows * columns, height, width, depth

    def compute(self, math: Arithmetic) -> Array:
        (_, height, width, depth), (rows, columns) = self.shapes(), self.block
        paddings = [(0, 0), *self.paddings, (0, 0)]
        padded = np.pad(self.input.data, paddings, constant_values=self.input.zero_point)
        blocks = padded.reshape(-1, height, rows, width, columns, depth)
        return blocks.transpose(2, 4, 0, 1, 3, 5).reshape(-1, height, width, depth)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        block, paddings = [p.small(), p.small()], []
        for size, side in zip(p.shape[1:3], block, strict=True):
            total = -size % side + side * p.between(0, 1)
            before = p.between(0, total)
            paddings.append([before, total - before])
        p.set(block_shape=block, paddings=paddings)


class ChannelShuffle(Move, name="CHANNEL_SHUFFLE", code=46, since=3):
    """Cuts an axis into groups, and takes one channel from each group in turn."""

    groups = Integer(minimum=1)
    axis = Axis(-1)

    def shapes(self) -> Shape:
        size = self.input.shape[self.axis]
        self.quotient("groups", size, self.groups, "must divide the axis's size")
        return self.input.shape

    def compute(self, math: Arithmetic) -> Array:
        grouped = self.input.data.reshape(resized(self.input.shape, self.axis, self.groups, -1))
        return grouped.swapaxes(self.axis, self.axis + 1).reshape(self.input.shape)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.multiple(p["axis"], p["groups"])
