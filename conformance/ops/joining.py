"""Defines the operations that join tensors, or cut one into equal parts."""

from collections.abc import Sequence

import numpy as np

from conformance.model import LITERT_ONLY, Array, Shape, format_shape
from conformance.ops import Arithmetic, Op, RandomPlan, Tensor
from conformance.ops.framework.params import Activation, Axis, FuseCode, Integer, Integers
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Inputs, Output, Outputs
from conformance.ops.framework.types import FLOATS, MOVABLE, NUMBERS, QUANT8S
from conformance.ops.moving import Exact, MoveAny, other_axes, resized


def _with_shape(tensor: Tensor) -> str:
    return f"{tensor.operand.name} {format_shape(tensor.shape)}"


class Concatenation(Op, name="CONCATENATION", code=2):
    """Joins tensors along an axis. Quantized ones are converted to the output's scale.

    The documentation gives the axis no range. Android's runtime refuses a negative one, which
    only LiteRT takes.
    """

    types = (*FLOATS, *QUANT8S)
    litert_types = MOVABLE
    monotone = True
    may_end_before = ("activation",)

    inputs = Inputs(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    axis = Axis(0, of="inputs", negative=False)
    activation = Activation(since=LITERT_ONLY)
    output = Output()

    @property
    def is_exact(self) -> bool:
        rounds_limits = self.main_type.is_quantized and self.activation is not FuseCode.NONE
        return self.has_one_scale(*self.inputs, self.output) and not rounds_limits

    def level_for_arguments(self) -> int:
        return 1 if self.is_exact and all(tensor.size for tensor in self.inputs) else 3

    def shapes(self) -> Shape:
        first, axis = self.inputs[0], self.axis
        others = resized(first.shape, axis)
        for tensor in self.inputs:
            if tensor.rank != first.rank or resized(tensor.shape, axis) != others:
                rule = f"must be shaped like {_with_shape(first)} except in dimension {axis}"
                self.refuse("inputs", rule, _with_shape(tensor))
        return resized(first.shape, axis, sum(tensor.shape[axis] for tensor in self.inputs))

    @property
    def independent_axes(self) -> Sequence[int]:
        return other_axes(self.inputs[0], self.axis)

    @property
    def working_bytes(self) -> int:
        return 0 if self.is_exact else super().working_bytes

    def compute(self, math: Arithmetic) -> Array:
        if self.is_exact:
            parts = [tensor.data for tensor in self.inputs]
        else:
            parts = [math.real(tensor) for tensor in self.inputs]
        return self.activation(np.concatenate(parts, self.axis))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        axis = 0 if 0 in p.shape else p["axis"]
        p.set(axis=axis)
        axis %= len(p.shape)
        for _ in range(p.pick((1, 1, 2, p.size(20) - 1))):
            p.need("inputs", *resized(p.shape, axis, p.pick((p.shape[axis] or 1, p.size()))))


class Pack(Exact, name="PACK", code=103, since=6):
    """Stacks tensors of one shape along a new axis."""

    types = NUMBERS
    litert_types = MOVABLE

    axis = Axis(0, of="inputs", negative=False, extra=1)
    inputs = Inputs(quantization=Like("inputs"), rank_0=True)
    output = Output(quantization=Like("inputs"))

    def shapes(self) -> Shape:
        first = self.inputs[0]
        for tensor in self.inputs:
            if tensor.shape != first.shape:
                rule = f"must be shaped like {_with_shape(first)}"
                self.refuse("inputs", rule, _with_shape(tensor))
        return *first.shape[: self.axis], len(self.inputs), *first.shape[self.axis :]

    def compute(self, math: Arithmetic) -> Array:
        return np.stack([tensor.data for tensor in self.inputs], self.axis)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        for _ in range(p.size(12) - 1):
            p.need("inputs", *p.shape)


class Split(Exact, name="SPLIT", code=87, since=3):
    """Cuts a tensor into equal parts along an axis, one for each output."""

    types = NUMBERS
    litert_types = MOVABLE

    input = Input()
    axis = Axis(0)
    splits = Integer(minimum=1)
    outputs = Outputs(quantization=Like("input"))

    def usual_output_count(self) -> int:
        return self.splits

    def shapes(self) -> list[Shape]:
        size, count = self.input.shape[self.axis], len(self.outputs)
        part = self.quotient("splits", size, self.splits, "must divide the axis's size")
        rule = f"must be the number of outputs, {count}"
        self.require(self.splits == count, "splits", rule, self.splits)
        return [resized(self.input.shape, self.axis, part)] * count

    def compute(self, math: Arithmetic) -> list[Array]:
        return np.split(self.input.data, self.splits, self.axis)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(splits=p.size(12))
        p.multiple(p["axis"], p["splits"])


class Tile(MoveAny, name="TILE", code=89, since=3):
    """Repeats a whole tensor `multiples[i]` times along each dimension i."""

    multiples = Integers()

    def shapes(self) -> Shape:
        self.require_shape("multiples", (self.input.rank,))
        self.require(min(self.multiples) >= 0, "multiples", "must be at least 0", self.multiples)
        pairs = zip(self.input.shape, self.multiples, strict=True)
        return tuple(size * multiple for size, multiple in pairs)

    def compute(self, math: Arithmetic) -> Array:
        return np.tile(self.input.data, self.multiples)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(multiples=[p.small() for _ in p.shape])
