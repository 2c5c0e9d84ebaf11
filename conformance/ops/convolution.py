"""Convolutions."""

from functools import cached_property

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops.definition.arithmetic import Arithmetic
from conformance.ops.definition.op import Op
from conformance.ops.definition.params import Activation, HeightWidth, Layout, Pair
from conformance.ops.definition.quantization import ProductOf
from conformance.ops.definition.slots import Empty, Input, Output
from conformance.ops.definition.types import (
    FLOATS,
    INT32,
    PER_CHANNEL,
    QUANT8,
    QUANT8S,
    when_quantized,
)
from conformance.ops.definition.window import Padding, Window

SUMS = ProductOf("input", "filter")


def filter_types(main: OperandType) -> tuple[OperandType, ...]:
    return (main, PER_CHANNEL) if main.is_quantized else (main,)


class Conv2D(Op, name="CONV_2D", code=3):
    """Sweeps filters of shape [depth_out, height, width, depth_in] over a batch of images."""

    types = (*FLOATS, *QUANT8S)
    may_end_before = ("layout", "dilation")

    input = Input(image=True, empty=Empty.BATCH)
    filter = Input(filter_types, rank=4, channel_dim=0)
    bias = Input(when_quantized(INT32), rank=1, quantization=SUMS)
    padding = Padding()
    stride = Pair(int, default=1)
    activation = Activation()
    layout = Layout()
    dilation = Pair(int, default=1, since=3)
    output = Output(image=True)

    @cached_property
    def window(self) -> Window:
        size = HeightWidth(*self.filter.shape[1:3])
        return Window.over(self.input.shape, size, self.stride, self.padding, self.dilation)

    def level_for_arguments(self) -> int:
        product = np.float32(self.input.scale * self.filter.scale)
        return 3 if self.main_type is QUANT8 and self.output.scale <= product else 1

    def shapes(self) -> Shape:
        batches, _, _, depth = self.input.shape
        depth_out, _, _, depth_in = self.filter.shape
        self.require(depth_in == depth, "filter", f"must have the input's depth, {depth}", depth_in)
        self.require_shape("bias", (depth_out,))
        self.window.require_fit(self)
        return batches, *self.window.steps, depth_out

    def compute(self, math: Arithmetic) -> Array:
        image, weights = math.unscaled(self.input), math.unscaled(self.filter)
        sums = np.full(self.shapes(), math.unscaled(self.bias))
        for row, column, outputs, inputs in self.window.taps():
            cells = image[inputs]
            products = math.matmul(cells.reshape(-1, cells.shape[3]), weights[:, row, column].T)
            sums[outputs] += products.reshape(*cells.shape[:3], -1)
        return self.activation(sums * SUMS.scales(self) if self.main_type.is_quantized else sums)
