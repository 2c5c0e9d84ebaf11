"""Defines the operations that move blocks of cells between dimensions.

Each kernel splits dimensions in two, transposes, and merges them again.
"""

from collections.abc import Sequence
from itertools import chain
from math import prod
from operator import mul, sub
from typing import ClassVar

import numpy as np

from conformance.model import LITERT_ONLY, Array, Shape, format_shape
from conformance.ops import Arithmetic, RandomPlan
from conformance.ops.framework.params import Axis, HeightWidth, Integer, Integers, Layout
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.moving import Move, resized
from conformance.ops.padding import Paddings, level_for_zero_padding


class ImageMove(Move):
    may_end_before: ClassVar[Sequence[str]] = ("layout",)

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
    """This is the base of the moves between batches and space.

    On LiteRT an image may lack its width, and then so do the block and the margins.
    """

    input = Input(image=True, rank=(3, 4), nnapi_rank=(4,))
    block_shape = Integers()

    @property
    def block(self) -> Shape:
        self.require_shape("block_shape", (self.input.rank - 2,))
        sizes = self.block_shape
        self.require(min(sizes) >= 1, "block_shape", "must be at least 1", sizes)
        return tuple(sizes)

    @property
    def batches_to_space(self) -> list[int]:
        """Returns the permutation from [*block, batch, *cells, depth] to an image's order."""
        sides = len(self.block)
        pairs = [axis for side in range(sides) for axis in (sides + 1 + side, side)]
        return [sides, *pairs, 2 * sides + 1]

    @staticmethod
    def randomize_block(p: RandomPlan) -> list[int]:
        if p.given is None and p.beyond_nnapi(0.15):
            p.shape = p.any_shape(3)
        lacks_width = not p.for_nnapi and len(p.given or p.shape) == 3
        if lacks_width:
            p.set(layout="nhwc")
        block = [p.small() for _ in range(2 - lacks_width)]
        p.set(block_shape=block)
        return block


class BatchToSpace(BatchBlocks, name="BATCH_TO_SPACE_ND", code=29, since=2):
    """Interleaves the batches, read as [row, column, batch], into blocks of [height, width].

    `crops` is [[top, bottom], [left, right]], the cells that are then cut off.
    """

    may_end_before = ("layout", "crops")

    layout = Layout()
    crops = Paddings(since=LITERT_ONLY)

    def shapes(self) -> Shape:
        batches, *cells, depth = self.input.shape
        rule = "must have a product that divides the batches"
        batches = self.quotient("block_shape", batches, prod(self.block), rule)
        sides = tuple(map(mul, cells, self.block))
        if self.has("crops"):
            BatchToSpace.crops.around(self, sides)
            whole, sides = sides, tuple(map(sub, sides, map(sum, self.crops)))
            rule = f"must leave some of {format_shape(whole)}"
            self.require(min(sides) > 0, "crops", rule, self.crops)
        return batches, *sides, depth

    def compute(self, math: Arithmetic) -> Array:
        _, *cells, depth = self.input.shape
        blocks = self.input.data.reshape(*self.block, -1, *cells, depth)
        image = blocks.transpose(self.batches_to_space)
        image = image.reshape(-1, *map(mul, cells, self.block), depth)
        return image[:, *(slice(before, -after or None) for before, after in self.crops or ())]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        block = cls.randomize_block(p)
        p.multiple(0, prod(block))
        if p.has("crops"):
            p.set(crops=[[p.between(0, side), p.between(0, side - 1)] for side in block])


class SpaceToBatch(BatchBlocks, name="SPACE_TO_BATCH_ND", code=33, since=2):
    """Pads with zeros, and deals blocks of [height, width] out to batches [row, column, batch].

    `paddings` is [[top, bottom], [left, right]]. A quantized zero is the zero point.
    """

    paddings = Paddings(default=[[0, 0], [0, 0]])
    layout = Layout()

    def level_for_arguments(self) -> int:
        return level_for_zero_padding(self.input)

    def shapes(self) -> Shape:
        (batches, *sides, depth), block = self.input.shape, self.block
        padded = SpaceToBatch.paddings.around(self, tuple(sides))
        cells = (
            self.quotient("block_shape", size, side, f"must divide the padded {name}")
            for size, side, name in zip(padded, block, HeightWidth._fields, strict=False)
        )
        return batches * prod(block), *cells, depth

    def compute(self, math: Arithmetic) -> Array:
        _, *cells, depth = self.shapes()
        paddings = [(0, 0), *self.paddings, (0, 0)]
        padded = np.pad(self.input.data, paddings, constant_values=self.input.zero_point)
        blocks = padded.reshape(-1, *chain(*zip(cells, self.block, strict=True)), depth)
        return blocks.transpose(np.argsort(self.batches_to_space)).reshape(-1, *cells, depth)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        block, paddings = cls.randomize_block(p), []
        for size, side in zip(p.shape[1:-1], block, strict=True):
            total = -size % side + side * p.between(0, 1)
            before = p.between(0, total)
            paddings.append([before, total - before])
        p.set(paddings=paddings)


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
