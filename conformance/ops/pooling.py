"""Defines the pools, which give one value for each window and channel."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.params import Activation, Layout, Pair
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output
from conformance.ops.framework.tensor import Region
from conformance.ops.framework.types import FLOATS, QUANT8S, QUANT16_SYMM
from conformance.ops.framework.window import Padding, Window, randomize_window
from conformance.ops.intervals.coordinates import means


class Pool(Op):
    types: ClassVar[Sequence[OperandType]] = (*FLOATS, *QUANT8S)
    litert_types: ClassVar[Sequence[OperandType]] = (QUANT16_SYMM,)
    may_end_before = ("layout",)
    independent_axes = (0, 1, 2, 3)

    input = Input(image=True, empty=Empty.BATCH)
    padding = Padding()
    stride = Pair(int, default=1)
    filter = Pair(int)
    activation = Activation()
    layout = Layout()
    output = Output(image=True, quantization=Like("input"))

    @cached_property
    def window(self) -> Window:
        if self.region:
            return self.whole.window.part(self.region)[0]
        return Window.over(self.input.shape, self.filter, self.stride, self.padding)

    def shapes(self) -> Shape:
        self.window.require_fit(self)
        for sweep in self.window:
            # A window that holds nothing but padding has no value.
            widest = max(sweep.before, sweep.after)
            rule = f"must be less than the filter's {sweep.filter}"
            self.require(widest < sweep.filter, "padding", rule, widest)
        batches, _, _, depth = self.input.shape
        return batches, *self.window.steps, depth

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        return tensor.cut(region[0], *self.window.part(region)[1], region[3])

    def mean(self, terms: Any, math: Arithmetic) -> Reals:
        add_up, counts = partial(self.window.reduce, np.add), self.window.cell_counts()
        if isinstance(math, IntervalArithmetic):
            return means(terms, add_up, counts, math)
        return add_up(terms) / counts

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(filter=randomize_window(p)._asdict())


class AveragePool2D(Pool, name="AVERAGE_POOL_2D", code=1):
    """The mean of each window. Padding isn't counted."""

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(self.mean(math.real(self.input), math))


class L2Pool2D(Pool, name="L2_POOL_2D", code=12):
    """The root of the mean square of each window. Padding isn't counted."""

    types = FLOATS
    litert_types = ()

    def compute(self, math: Arithmetic) -> Array:
        # A bound on the mean square may reach below zero.
        return self.activation(np.sqrt(np.maximum(self.mean(math.real(self.input) ** 2, math), 0)))


class MaxPool2D(Pool, name="MAX_POOL_2D", code=17):
    """The greatest value in each window."""

    monotone = True

    @property
    def is_exact(self) -> bool:
        # A quantized activation's limits are rounded.
        return not (self.main_type.is_quantized and self.activation)

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(self.window.reduce(np.maximum, math.real(self.input)))
