"""Defines LiteRT's running sum, and its convolution in three dimensions."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.params import (
    INT_SCALAR,
    Activation,
    Axis,
    Choice,
    Flag,
    Param,
    fields,
    whole,
)
from conformance.ops.framework.slots import Input, OptionalInput, Output, Part
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import FLOATS, INT32, INT64
from conformance.ops.framework.window import PaddingCode, Sweep
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.litert.base import ExactOnIntegers, sizes
from conformance.ops.moving import other_axes


class Cumsum(ExactOnIntegers, name="CUMSUM"):
    """The sum of the elements so far along an axis.

    With `exclusive` each leaves out its own element, and with `reverse` they start from the end.
    An integer result is unspecified if some order of adding may overflow.
    """

    types = (*FLOATS, INT32, INT64)

    input = Input()
    axis = Axis(0)
    exclusive = Flag()
    reverse = Flag()
    output = Output()

    def shapes(self) -> Shape:
        return self.input.shape

    @property
    def independent_axes(self) -> Sequence[int]:
        return other_axes(self.input, self.axis)

    def running_sums(self, x: Array) -> Array:
        direction = -1 if self.reverse else 1
        terms = np.moveaxis(x, self.axis, 0)[::direction]
        if self.exclusive:
            terms = np.concatenate([np.zeros_like(terms[:1]), terms[:-1]])
        return np.moveaxis(np.add.accumulate(terms)[::direction], 0, self.axis)

    def compute(self, math: Arithmetic) -> Array:
        return self.running_sums(math.real(self.input))

    def bound_reals(self, math: IntervalArithmetic) -> Reals:
        return math.real(self.input).summed(self.running_sums)

    def integer_peak(self) -> Array:
        return self.running_sums(sizes(self.input))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        if p.main.is_float and p.shape[p["axis"]] > 33:  # A long sum in float16 says little.
            p.resize(p["axis"], p.size(33))


class Sides(NamedTuple):
    depth: int
    height: int
    width: int


class Triple(Param[Sides]):
    """A Triple is a positive depth, height and width, which are 1 by default."""

    spelling = "one number or {depth, height, width}"

    def __init__(self) -> None:
        super().__init__(tuple(Part(INT_SCALAR, side) for side in Sides._fields), default=1)

    def encode(self, value: object) -> list[Any]:
        return [whole(side) for side in fields(value, Sides._fields)]

    def decode(self, op: Op, values: list[int]) -> Sides:
        for side, value in zip(Sides._fields, values, strict=True):
            op.require(value > 0, self.name, f"{side} must be positive", value)
        return Sides(*values)

    def draw(self, p: RandomPlan) -> object:
        return 1 if p.chance(0.4) else {side: p.pick((1, 1, 2, 3)) for side in Sides._fields}


class Conv3D(Op, name="CONV_3D"):
    """Sweeps filters over a batch of volumes, of shape [batches, depth, height, width, channels].

    The filter's shape is [depth, height, width, channels_in, channels_out].
    """

    types = FLOATS
    is_dot_product = True
    independent_axes = (0, 1, 2, 3, 4)

    input = Input(rank=5)
    filter = Input(rank=5)
    bias = OptionalInput(rank=1)
    padding = Choice(PaddingCode, "valid")
    stride = Triple()
    dilation = Triple()
    activation = Activation()
    output = Output()

    @cached_property
    def sweeps(self) -> list[Sweep]:
        if self.region:
            return [sweep for sweep, _ in map(Sweep.over_steps, self.whole.sweeps, self.region[1:])]
        sweeps = map(Sweep, self.input.shape[1:4], self.filter.shape, self.stride, self.dilation)
        return [it.padded_same() if self.padding is PaddingCode.SAME else it for it in sweeps]

    def shapes(self) -> Shape:
        channels, (*_, channels_in, channels_out) = self.input.shape[4], self.filter.shape
        rule = f"must take the input's {channels} channels"
        self.require(channels_in == channels, "filter", rule, channels_in)
        self.require_shape("bias", (channels_out,))
        for side, sweep in zip(Sides._fields, self.sweeps, strict=True):
            rule = f"must span at most the padded input's {side}, {sweep.padded_size}"
            self.require(sweep.reach <= sweep.padded_size, "filter", rule, sweep.reach)
        return self.input.shape[0], *(sweep.steps for sweep in self.sweeps), channels_out

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        if slot != "input":
            return tensor.cut(*(WHOLE,) * (tensor.rank - 1), region[4])
        cells = (cells for _, cells in map(Sweep.over_steps, self.sweeps, region[1:]))
        return tensor.cut(region[0], *cells)

    def sums(self, volume: Array, filter: Array, math: Arithmetic) -> Array:
        sums = np.zeros(self.shapes(), volume.dtype)
        for taps in limits.in_time(product(*(sweep.taps() for sweep in self.sweeps))):
            cell, outputs, inputs = zip(*taps, strict=True)
            sums[:, *outputs] += math.matmul(volume[:, *inputs], filter[cell])
        return sums

    def compute(self, math: Arithmetic) -> Array:
        sums = self.sums(math.real(self.input), math.real(self.filter), math)
        return self.activation(sums + math.real(self.bias) if self.bias else sums)

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        factors = math.real(self.input), math.real(self.filter)
        bias = math.real(self.bias) if self.bias else None
        sums: Reals = math.products(partial(self.sums, math=REFERENCE), *factors, bias)
        return self.activation(sums)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        filter = [min(p.pick((1, 2, 3, 3, 4)), side) for side in p.shape[1:4]] + [p.shape[4]]
        channels_out = p.size(33)
        p.need("filter", *filter, channels_out, fan_in=prod(filter))
        if p.chance(0.7):
            p.need("bias", channels_out)
