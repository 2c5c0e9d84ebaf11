"""Defines the operations that add cells around a tensor."""

from enum import IntEnum

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, RandomPlan, Tensor
from conformance.ops.framework.params import Choice, Integers
from conformance.ops.framework.slots import Input
from conformance.ops.framework.types import NUMBERS
from conformance.ops.moving import Element, Exact, Move


class Paddings(Integers):
    """Holds, for each dimension, how many cells go before it and how many after."""

    def __init__(self, default: list[list[int]] | None = None, since: int = 1) -> None:
        super().__init__(default, rank=2, since=since)

    def around(self, op: Exact, shape: Shape) -> Shape:
        """Checks the paddings, and returns the padded shape."""
        op.require_shape(self.name, (len(shape), 2))
        pairs = getattr(op, self.name)
        op.require(np.min(pairs) >= 0, self.name, "must be at least 0", pairs)
        return tuple(size + sum(pair) for size, pair in zip(shape, pairs, strict=True))

    def draw(self, p: RandomPlan) -> object:
        return [[p.pick((0, 0, 1, p.small())) for _ in range(2)] for _ in p.shape]


def level_for_zero_padding(tensor: Tensor) -> int:
    """Returns the feature level: before level 3, padding wasn't promised to be the zero point."""
    return 3 if tensor.zero_point else 1


class Padder(Move):
    paddings = Paddings()

    def shapes(self) -> Shape:
        return Padder.paddings.around(self, self.input.shape)


class Pad(Padder, name="PAD", code=32, since=2):
    """Adds zeros before and after each dimension. A quantized zero is the zero point."""

    def level_for_arguments(self) -> int:
        return level_for_zero_padding(self.input)

    def compute(self, math: Arithmetic) -> Array:
        return np.pad(self.input.data, self.paddings, constant_values=self.input.zero_point)


class PadV2(Padder, name="PAD_V2", code=69, since=3):
    """Adds a value before and after each dimension. Where quantized, it is a stored integer."""

    value = Element()

    def compute(self, math: Arithmetic) -> Array:
        return np.pad(self.input.data, self.paddings, constant_values=self.value)


class Mirror(IntEnum):
    REFLECT = 0
    SYMMETRIC = 1


class MirrorPad(Padder, name="MIRROR_PAD", code=104, since=7):
    """Adds a mirror image at each border. Only `symmetric` repeats the border cell."""

    types = NUMBERS

    input = Input()
    mode = Choice(Mirror, "reflect")

    def shapes(self) -> Shape:
        padded = super().shapes()
        for axis, (size, pair) in enumerate(zip(self.input.shape, self.paddings, strict=True)):
            most = size - 1 if self.mode is Mirror.REFLECT else size
            rule = f"must be at most {most} in dimension {axis} in {self.mode.name.lower()} mode"
            self.require(max(pair) <= most, "paddings", rule, max(pair))
        return padded

    def compute(self, math: Arithmetic) -> Array:
        if self.mode is Mirror.REFLECT:
            return np.pad(self.input.data, self.paddings, "reflect")
        return np.pad(self.input.data, self.paddings, "symmetric")

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        limits = [min(size - (p["mode"] == "reflect"), 9) for size in p.shape]
        p.set(paddings=[[p.biased_to_ends(0, most), p.biased_to_ends(0, most)] for most in limits])
