"""Defines the convolutions: plain, depthwise, grouped and transposed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from conformance.model import LITERT_ONLY, Array, OperandType, Shape, format_shape
from conformance.ops import Arithmetic, RandomPlan, Reals, Tensor
from conformance.ops.framework.params import (
    Activation,
    HeightWidth,
    Integer,
    Integers,
    Layout,
    Pair,
)
from conformance.ops.framework.quantization import ProductOf
from conformance.ops.framework.slots import NCHW_TO_NHWC, NHWC_TO_NCHW, Bias, Empty, Input, Output
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import (
    PER_CHANNEL,
    QUANT8S,
    litert_weights,
    usual_bias,
    usual_weights,
)
from conformance.ops.framework.window import UNDILATED, Padding, Pads, Window, randomize_window
from conformance.ops.matrix import WeightedSums


def filter_types(main: OperandType) -> tuple[OperandType, ...]:
    return (main, PER_CHANNEL) if main in QUANT8S else usual_weights(main)


class Convolution(WeightedSums):
    products = ProductOf("input", "filter")

    input = Input(image=True, empty=Empty.BATCH)
    filter = Input(filter_types, litert_types=litert_weights, rank=4, channel_dim=0)
    bias = Bias(usual_bias, rank=1, quantization=products)
    output = Output(image=True)

    padding: ClassVar[Padding]
    stride: ClassVar[Pair[int]]
    is_transposed = False

    @property
    def filter_size(self) -> HeightWidth[int]:
        return HeightWidth(*self.filter.shape[1:3])

    @cached_property
    def window(self) -> Window:
        if self.region:
            return self.whole.window.part(self.region, is_transposed=self.is_transposed)[0]
        return self.whole_window()

    def whole_window(self) -> Window:
        dilation = getattr(self, "dilation", UNDILATED)
        return Window.over(self.input.shape, self.filter_size, self.stride, self.padding, dilation)

    @property
    def spreads_error_over(self) -> tuple[int, ...]:
        return (1, 2) if self.stride == (1, 1) and self.filter_size != (1, 1) else ()

    def shapes(self) -> Shape:
        raise NotImplementedError

    @property
    def has_independent_channels(self) -> bool:
        return True

    @property
    def independent_axes(self) -> Sequence[int]:
        sides = () if self.is_dynamic_range else (1, 2)  # Its activations have a scale per image.
        return 0, *sides, *(3,) * self.has_independent_channels

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        if slot != "input":
            return tensor.cut(region[3])
        return tensor.cut(region[0], *self.window.part(region, is_transposed=self.is_transposed)[1])

    def require_input_depth(self) -> None:
        depth, depth_in = self.input.shape[3], self.filter.shape[3]
        self.require(depth_in == depth, "filter", f"must have the input's depth, {depth}", depth_in)

    def swept_shape(self, depth_out: int) -> Shape:
        self.require_shape("bias", (depth_out,))
        self.window.require_fit(self)
        return self.input.shape[0], *self.window.steps, depth_out

    def sums(self, image: Array, filter: Array, math: Arithmetic) -> Array:
        sums = np.zeros(self.shapes(), image.dtype)
        for row, column, outputs, inputs in self.window.taps():
            sums[outputs] += self.weigh(image[inputs], filter[:, row, column], math)
        return sums

    def weigh(self, cells: Array, weights: Array, math: Arithmetic) -> Array:
        """Returns what one filter cell adds to each output channel, from the cells under it."""
        products = math.matmul(cells.reshape(-1, cells.shape[3]), weights.T)
        return products.reshape(*cells.shape[:3], -1)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        cls.randomize_filter(p, p.size(), p.shape[3])

    @staticmethod
    def randomize_filter(p: RandomPlan, depth_out: int, depth_in: int) -> None:
        height, width = randomize_window(p)
        p.need("filter", depth_out, height, width, depth_in, fan_in=height * width * depth_in)
        p.need("bias", depth_out)


class Conv2D(Convolution, name="CONV_2D", code=3):
    """Sweeps filters of shape [depth_out, height, width, depth_in] over a batch of images."""

    may_end_before = ("layout", "dilation")

    padding = Padding()
    stride = Pair(int, default=1)
    activation = Activation()
    layout = Layout()
    dilation = Pair(int, default=1, since=3)

    def shapes(self) -> Shape:
        self.require_input_depth()
        return self.swept_shape(self.filter.shape[0])


class DepthwiseConv2D(Convolution, name="DEPTHWISE_CONV_2D", code=4):
    """Sweeps `multiplier` filters over each channel, all held as [1, height, width, depth_out]."""

    may_end_before = ("layout", "dilation")

    input = Input(image=True)
    filter = Input(filter_types, litert_types=litert_weights, rank=4, channel_dim=3)
    padding = Padding()
    stride = Pair(int, default=1)
    multiplier = Integer(1, minimum=1)
    activation = Activation()
    layout = Layout()
    dilation = Pair(int, default=1, since=3)

    def shapes(self) -> Shape:
        depth_out = self.input.shape[3] * self.multiplier
        rule = f"must have the input's depth times the multiplier, {depth_out}"
        self.require(self.filter.shape[3] == depth_out, "filter", rule, self.filter.shape[3])
        self.require_shape("filter", (1, *self.filter_size, depth_out))
        return self.swept_shape(depth_out)

    @property
    def has_independent_channels(self) -> bool:
        return self.multiplier == 1

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        if slot == "input":
            tensor = super().cut_input(slot, tensor, region)
        return tensor.cut(*(WHOLE,) * (tensor.rank - 1), region[3])

    def weigh(self, cells: Array, weights: Array, math: Arithmetic) -> Reals:
        if self.multiplier > 1:
            cells = cells.repeat(self.multiplier, axis=3)
        return cells * weights

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        (height, width), multiplier = randomize_window(p), p.small()
        p.set(multiplier=multiplier)
        p.need("filter", 1, height, width, p.shape[3] * multiplier, fan_in=height * width)
        p.need("bias", p.shape[3] * multiplier)


class GroupedConv2D(Convolution, name="GROUPED_CONV_2D", code=55, since=3):
    """Divides the channels and the filters into `groups`, and convolves each group alone."""

    may_end_before = ("dilation",)
    has_independent_channels = False

    input = Input(image=True)
    padding = Padding()
    stride = Pair(int, default=1)
    groups = Integer(1, minimum=1)
    activation = Activation()
    layout = Layout()
    dilation = Pair(int, default=1, since=LITERT_ONLY)

    def shapes(self) -> Shape:
        depth_out, _, _, depth_group = self.filter.shape
        depth = self.groups * depth_group
        rule = f"must have the filter's depth times the groups, {depth}"
        self.require(self.input.shape[3] == depth, "input", rule, self.input.shape[3])
        self.quotient("groups", depth_out, self.groups, "must divide the number of filters")
        return self.swept_shape(depth_out)

    def weigh(self, cells: Array, weights: Array, math: Arithmetic) -> Array:
        depth_group = weights.shape[1]
        products = math.matmul(
            cells.reshape(-1, self.groups, depth_group).swapaxes(0, 1),
            weights.reshape(self.groups, -1, depth_group).swapaxes(1, 2),
        )
        return products.swapaxes(0, 1).reshape(*cells.shape[:3], -1)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        cls.randomize_filter(p, p["groups"] * p.small(), p.multiple(3, p["groups"]))


class TransposeConv2D(Convolution, name="TRANSPOSE_CONV_2D", code=91, since=3):
    """CONV_2D run backwards: each input cell adds a copy of the filters to the output.

    Explicit padding is cut from the output. `same` and `valid` need the `output_shape`, in the
    order of the layout, from which CONV_2D would come to the input's height and width.
    """

    is_transposed = True

    output_shape = Integers(conditional=True)
    padding = Padding()
    stride = Pair(int, default=1)
    activation = Activation()
    layout = Layout()

    @classmethod
    def is_signature(cls, operand_counts: Mapping[str, int]) -> bool:
        return ("output_shape" in operand_counts) == (operand_counts["padding"] == 1)

    def whole_window(self) -> Window:
        """Returns the window of the CONV_2D that leads from the output back to the input."""
        return Window.over(self.shapes(), self.filter_size, self.stride, self.padding)

    def shapes(self) -> Shape:
        self.require_input_depth()
        depth_out = self.filter.shape[0]
        self.require_shape("bias", (depth_out,))
        size = self.cut_size(self.padding) if isinstance(self.padding, Pads) else self.given_size()
        return self.input.shape[0], *size, depth_out

    def cut_size(self, pads: Pads) -> Shape:
        size = []
        cuts = {"height": pads.top + pads.bottom, "width": pads.left + pads.right}
        for axis, (side, cut) in enumerate(cuts.items()):
            full = (self.input.shape[axis + 1] - 1) * self.stride[axis] + self.filter_size[axis]
            rule = f"must sum to less than the unpadded output's {side}, {full}"
            self.require(cut < full, "padding", rule, cut)
            size.append(full - cut)
        return tuple(size)

    def given_size(self) -> Shape:
        given = self.output_shape
        self.require(len(given) == 4, "output_shape", "must have 4 elements", given)
        shape = tuple(given[axis] for axis in NCHW_TO_NHWC) if self.is_nchw else tuple(given)
        batches, depth_out = self.input.shape[0], self.filter.shape[0]
        rule = f"must have {batches} batches and a depth of {depth_out}"
        self.require((shape[0], shape[3]) == (batches, depth_out), "output_shape", rule, given)
        steps = Window.over(shape, self.filter_size, self.stride, self.padding).steps
        sides = self.input.shape[1:3]
        rule = f"must convolve to the input's height and width, {format_shape(sides)}"
        self.require(steps == sides, "output_shape", rule, format_shape(steps))
        return shape[1:3]

    def sums(self, image: Array, filter: Array, math: Arithmetic) -> Array:
        sums = np.zeros(self.shapes(), image.dtype)
        for row, column, inputs, outputs in self.window.taps():
            sums[outputs] += self.weigh(image[inputs], filter[:, row, column], math)
        return sums

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        super().randomize(p)
        depth_out, *filter_size, _ = p.needs["filter"][0].shape
        stride = HeightWidth(p.small(), p.small())
        shape = [p.shape[0], 0, 0, depth_out]
        for axis, step, reach in zip((1, 2), stride, filter_size, strict=True):
            least = (p.shape[axis] - 1) * step + (1 if p["padding"] == "same" else reach)
            has_spare_cells = p["padding"] == "same" or p.chance(0.2)
            shape[axis] = least + has_spare_cells * p.biased_to_ends(0, step - 1)
        in_layout = [shape[axis] for axis in NHWC_TO_NCHW] if p.is_nchw(cls.input) else shape
        p.set(stride=stride._asdict(), output_shape=in_layout)
