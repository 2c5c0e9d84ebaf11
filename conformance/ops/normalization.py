"""Defines the normalizations, which scale each element by a measure of those around it."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from conformance.model import LITERT_ONLY, Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan, Reals
from conformance.ops.activation import MINUS_ONE_TO_ONE, ZERO_TO_ONE
from conformance.ops.framework.params import Activation, Axis, Integer, Layout, Number
from conformance.ops.framework.quantization import fixed
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import FLOATS, QUANT8, QUANT8_SIGNED, QUANT8S, QUANT16_SYMM
from conformance.ops.intervals import reductions
from conformance.ops.intervals.interval import DIVISION_UNITS, LOG_UNITS, UNITS_PER_TERM, Interval
from conformance.ops.moving import other_axes
from conformance.ops.unary import PartialFunction

TABLE_ERROR = 2**-13
"""A 16-bit softmax may read its weights, and one over their sum, from tables this accurate."""


class Normalization(PartialFunction):
    input = Input(nnapi_rank=UP_TO_4)
    axis: ClassVar[Axis]
    output = Output()

    def shapes(self) -> Shape:
        return self.input.shape

    @property
    def independent_axes(self) -> Sequence[int]:
        return other_axes(self.input, self.axis)


def logits(x: Array, beta: float, axis: int) -> Reals:
    """Returns the logits, shifted so that the greatest is 0 and no exponential overflows."""
    return (x - x.max(axis, keepdims=True)) * beta


class Softmax(Normalization, name="SOFTMAX", code=25):
    """Turns each slice along an axis into probabilities, in proportion to exp(beta * x)."""

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    may_end_before = ("axis",)

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    beta = Number(1, positive=True, finite=True)
    axis = Axis(-1, since=3)
    output = Output(quantization=ZERO_TO_ONE)

    def level_for_arguments(self) -> int:
        return 1 if self.input.rank in (2, 4) else 3

    def compute(self, math: Arithmetic) -> Reals:
        weights = math.exp(logits(math.real(self.input), self.beta, self.axis))
        return weights / math.sum(weights, self.axis, keepdims=True)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        x: Interval = math.real(self.input) * self.beta
        low, high, units = reductions.log_shares(x, self.axis)
        error = (units + DIVISION_UNITS) * math.precision.unit
        shares = x.step(np.exp(low - error), np.exp(high + error))
        if self.main_type is not QUANT16_SYMM:
            return shares
        # The greatest weight is 1, so the greatest share is one over the sum of the weights.
        weight_error = TABLE_ERROR * shares.high.max(self.axis, keepdims=True)
        sum_error = x.shape[self.axis] * weight_error
        return shares.widened(weight_error + shares.high * (sum_error + TABLE_ERROR))


class LogSoftmax(Normalization, name="LOG_SOFTMAX", code=64, since=3):
    """The logarithm of SOFTMAX: beta * x - log(sum(exp(beta * x))) along an axis."""

    types = FLOATS
    litert_types = QUANT8S

    input = Input()
    beta = Number(1, positive=True, finite=True)
    axis = Axis(-1)
    output = Output(quantization=fixed({QUANT8: (1 / 16, 255), QUANT8_SIGNED: (1 / 16, 127)}))

    def compute(self, math: Arithmetic) -> Reals:
        x = logits(math.real(self.input), self.beta, self.axis)
        return x - np.log(math.sum(math.exp(x), self.axis, keepdims=True))

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        x: Interval = math.real(self.input) * self.beta
        low, high, units = reductions.log_shares(x, self.axis)
        # A driver may add the maximum to the logarithm before it takes off either.
        units = units + LOG_UNITS + UNITS_PER_TERM * x.magnitude.max(self.axis, keepdims=True)
        return x.step(low, high, relative=LOG_UNITS, absolute=units)


class L2Normalization(Normalization, name="L2_NORMALIZATION", code=11):
    """Divides each slice along an axis by its Euclidean length.

    A slice of zeros stays zero. That needs feature level 4, before which it was undefined.
    """

    types = (*FLOATS, *QUANT8S)
    late_types = {QUANT8: 3}
    may_end_before = ("axis", "activation")

    axis = Axis(-1, since=3)
    activation = Activation(since=LITERT_ONLY)
    output = Output(quantization=MINUS_ONE_TO_ONE)

    def level_for_arguments(self) -> int:
        data = self.input.known_data
        if data is not None and (data == self.input.zero_point).all(self.axis).any():
            return 4
        return 1 if self.input.rank == 4 else 3

    def compute(self, math: Arithmetic) -> Reals:
        x = math.unscaled(self.input)  # The scale cancels out.
        lengths = np.sqrt(math.sum(x**2, self.axis, keepdims=True))
        low, high = (end.data == self.input.zero_point for end in self.input.ends())
        return self.activation(x / np.where((low & high).all(self.axis, keepdims=True), 1, lengths))


def neighborhood_sums(terms: Array, radius: int) -> Array:
    """Sums the terms within `radius` of each place on the last axis.

    A window is put together from runs of 1, 2, 4... terms, so a wide one takes few passes.
    Differences of running totals would take fewer, but lose small terms after a large one.
    """
    depth = terms.shape[-1]
    radius = min(radius, depth - 1)
    width = 2 * radius + 1
    runs = np.pad(terms, [(0, 0)] * (terms.ndim - 1) + [(radius, radius)])
    sums, start = np.zeros_like(terms), 0
    for length in (1 << bit for bit in range(width.bit_length())):
        if width & length:
            sums += runs[..., start : start + depth]
            start += length
        runs = runs[..., :-length] + runs[..., length:]
    return sums


class LocalResponseNormalization(Normalization, name="LOCAL_RESPONSE_NORMALIZATION", code=13):
    """x / (bias + alpha * s) ** beta, where s sums the squares within `radius` along an axis.

    Unlike Caffe's and ONNX's, alpha isn't divided by the window's size. A result that isn't a
    finite real number is unspecified.
    """

    types = FLOATS
    may_end_before = ("axis",)

    radius = Integer(5, minimum=0)
    bias = Number(1, finite=True)
    alpha = Number(1, finite=True)
    beta = Number(0.5, finite=True)
    axis = Axis(-1, since=3)

    def level_for_arguments(self) -> int:
        return 1 if self.input.rank == 4 else 3

    def shapes(self) -> Shape:
        self.require(self.bias != 0, "bias", "must be positive or negative", 0)
        return super().shapes()

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input).swapaxes(self.axis, -1)
        return self.normalized(x, neighborhood_sums(x**2, self.radius))

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        x = math.real(self.input).swapaxes(self.axis, -1)
        return self.normalized(x, (x**2).summed(partial(neighborhood_sums, radius=self.radius)))

    def normalized(self, x: Reals, sums: Reals) -> Reals:
        return np.swapaxes(x / (self.bias + self.alpha * sums) ** self.beta, self.axis, -1)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(radius=p.size(40) - 1, bias=p.pick((0.5, 1, 2, 9)))
        p.set(alpha=p.pick((1e-4, 0.1, 1, 4)), beta=p.pick((0.25, 0.5, 0.75, 1)))


class InstanceNormalization(Normalization, name="INSTANCE_NORMALIZATION", code=57, since=3):
    """(x - mean) * gamma / sqrt(variance + epsilon) + beta, over each channel of each image.

    With an epsilon of 0, the result for a constant channel is unspecified.
    """

    types = FLOATS
    independent_axes = (0, 3)

    input = Input(image=True)
    gamma = Number(1, finite=True)
    beta = Number(0, finite=True)
    epsilon = Number(1e-3, minimum=0, finite=True)
    layout = Layout()
    output = Output(image=True)

    def compute(self, math: Arithmetic) -> Reals:
        _, height, width, _ = self.input.shape

        def mean(values: Array) -> Array:
            return math.sum(values, (1, 2), keepdims=True) / (height * width)

        x = math.real(self.input)
        deviations = x - mean(x)
        variances = mean(deviations**2)
        return deviations * self.gamma / np.sqrt(variances + self.epsilon) + self.beta

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        x = math.real(self.input)
        mean = reductions.mean(x, (1, 2))
        scale = self.gamma / np.sqrt(reductions.variance(x, (1, 2)) + self.epsilon)
        # As x * scale + (beta - mean * scale), it rounds three terms that may cancel.
        terms = (x.magnitude + 2 * mean.magnitude) * scale.magnitude + abs(self.beta)
        result = (x - mean) * scale + self.beta
        return result.step(result.low, result.high, absolute=UNITS_PER_TERM * terms)
