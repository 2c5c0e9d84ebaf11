"""Defines the operations that pick elements by their position."""

from math import prod

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, RandomPlan
from conformance.ops.framework.params import Axis, EachDimension, Integer, Integers
from conformance.ops.framework.slots import Empty, Input
from conformance.ops.framework.types import INT32
from conformance.ops.moving import Move, MoveAny, resized

TO_THE_END = -1


def _has_bit(mask: int, axis: int) -> bool:
    return bool(mask >> axis & 1)


class Slice(MoveAny, name="SLICE", code=86, since=3):
    """Takes `size[i]` elements from `begin[i]` in each dimension. A size of -1 takes the rest."""

    input = Input(empty=Empty.ANY)
    begin = Integers()
    size = Integers()

    def shapes(self) -> Shape:
        for slot in ("begin", "size"):
            self.require_shape(slot, (self.input.rank,))
        return tuple(map(self._length, range(self.input.rank)))

    def _length(self, axis: int) -> int:
        whole, begin, size = self.input.shape[axis], self.begin[axis], self.size[axis]
        rule = f"must be from 0 to {whole} in dimension {axis}"
        self.require(0 <= begin <= whole, "begin", rule, begin)
        rest = whole - begin
        rule = f"must be from -1 to {rest} in dimension {axis}"
        self.require(TO_THE_END <= size <= rest, "size", rule, size)
        return int(rest if size == TO_THE_END else size)

    def compute(self, math: Arithmetic) -> Array:
        spans = zip(self.begin, self.shapes(), strict=True)
        return self.input.data[tuple(slice(begin, begin + size) for begin, size in spans)]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        begin = [p.pick((0, p.between(0, max(size - 1, 0)))) for size in p.shape]
        rests = [size - start for size, start in zip(p.shape, begin, strict=True)]
        size = [p.pick((TO_THE_END, rest, p.between(min(rest, 1), rest))) for rest in rests]
        p.set(begin=begin, size=[0, *size[1:]] if p.chance(0.15) else size)


class StridedSlice(Move, name="STRIDED_SLICE", code=35, since=2):
    """Takes `begin[i]:end[i]:strides[i]` in each dimension, as Python does.

    Bit i of `begin_mask` or `end_mask` leaves that side open. Bit i of `shrink_axis_mask` removes
    the dimension, whose slice must hold one element.

    The rest is CTS's, where the documentation is silent: a negative index counts from the end, one
    out of range is clamped, and a removed dimension needs a positive stride.
    """

    begin = Integers()
    end = Integers()
    strides = Integers(EachDimension(1))
    begin_mask = Integer(0)
    end_mask = Integer(0)
    shrink_axis_mask = Integer(0)

    def _slice(self, axis: int) -> slice:
        begin = None if _has_bit(self.begin_mask, axis) else self.begin[axis]
        end = None if _has_bit(self.end_mask, axis) else self.end[axis]
        return slice(begin, end, self.strides[axis])

    def shapes(self) -> Shape:
        for slot in ("begin", "end", "strides"):
            self.require_shape(slot, (self.input.rank,))
        self.require(all(self.strides), "strides", "must be non-zero", self.strides)
        shape = []
        for axis, size in enumerate(self.input.shape):
            length = len(range(size)[self._slice(axis)])
            if not _has_bit(self.shrink_axis_mask, axis):
                shape.append(length)
            elif self.strides[axis] < 0:
                rule = f"must be positive in dimension {axis}, which is removed"
                self.refuse("strides", rule, self.strides[axis])
            elif length != 1:
                rule = f"needs a slice of 1 element in dimension {axis}"
                self.refuse("shrink_axis_mask", rule, length)
        return tuple(shape) or (1,)

    def compute(self, math: Arithmetic) -> Array:
        slices = tuple(map(self._slice, range(self.input.rank)))
        return self.input.data[slices].reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        spans, masks = [], dict.fromkeys(("begin_mask", "end_mask", "shrink_axis_mask"), 0)
        for axis, size in enumerate(p.shape):
            first, last = sorted((p.biased_to_ends(0, size - 1), p.biased_to_ends(0, size - 1)))
            forward = first - size * p.chance(0.3), last + 1 + 2 * p.chance(0.1), p.small()
            backward = last - size * p.chance(0.3), first - 1 - size, -p.small()
            mask = p.pick((*masks, "", "", ""))
            if mask:
                masks[mask] |= 1 << axis
            is_removed = mask == "shrink_axis_mask"
            spans.append(
                (first, first + 1, 1) if is_removed else p.pick((forward, forward, backward))
            )
        begin, end, strides = map(list, zip(*spans, strict=True))
        p.set(begin=begin, end=end, strides=strides, **masks)


class Gather(MoveAny, name="GATHER", code=51, since=3):
    """Picks slices along an axis. The dimensions of `indices` take that axis's place."""

    axis = Axis(0)
    indices = Input(INT32)

    def shapes(self) -> Shape:
        return resized(self.input.shape, self.axis, *self.indices.shape)

    def compute(self, math: Arithmetic) -> Array:
        self.require_indices("indices", self.indices.data, self.input.shape[self.axis])
        return self.input.data.take(self.indices.data, self.axis)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        shape, last = [p.size(12) for _ in range(p.pick((1, 1, 2, 3)))], p.shape[p["axis"]] - 1
        p.need("indices", *shape, values=[p.biased_to_ends(0, last) for _ in range(prod(shape))])


class Reverse(MoveAny, name="REVERSE", code=105, since=7):
    """Reverses one dimension. NNAPI takes `axis` as a tensor of shape [1]."""

    input = Input(rank=tuple(range(1, 9)))
    axis = Integers()

    def shapes(self) -> Shape:
        self.require_shape("axis", (1,))
        axis, rank = self.axis[0], self.input.rank
        self.require(0 <= axis < rank, "axis", f"must be from 0 to {rank - 1}", axis)
        return self.input.shape

    def compute(self, math: Arithmetic) -> Array:
        return np.flip(self.input.data, self.axis[0])

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(axis=[p.between(0, len(p.shape) - 1)])
