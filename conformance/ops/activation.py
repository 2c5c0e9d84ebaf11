"""Defines the activation functions that stand alone, not fused into another operation."""

from typing import Any, ClassVar

import numpy as np

from conformance.model import Array
from conformance.ops import Arithmetic, IntervalArithmetic, Reals
from conformance.ops.framework.params import FuseCode, Number
from conformance.ops.framework.quantization import Like, fixed
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import FLOATS, QUANT8, QUANT8_SIGNED, QUANT8S, QUANT16_SYMM
from conformance.ops.recurrent.fixed_point import SIGMOID_ERROR, TANH_ERROR
from conformance.ops.unary import Unary

ZERO_TO_ONE = fixed(
    {QUANT8: (1 / 256, 0), QUANT8_SIGNED: (1 / 256, -128), QUANT16_SYMM: (2**-15, 0)}
)
MINUS_ONE_TO_ONE = fixed(
    {QUANT8: (1 / 128, 128), QUANT8_SIGNED: (1 / 128, 0), QUANT16_SYMM: (2**-15, 0)}
)


class Clamp(Unary):
    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    monotone = True
    function: ClassVar[FuseCode]

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    output = Output(nnapi_quantization=Like("input"))

    @property
    def is_exact(self) -> bool:
        # Zero is the only limit that is sure to fall on a quantized step.
        is_on_a_step = not self.main_type.is_quantized or self.function is FuseCode.RELU
        return is_on_a_step and self.has_one_scale(self.input, self.output)

    def compute(self, math: Arithmetic) -> Array:
        return self.function(math.real(self.input))


class Relu(Clamp, name="RELU", code=19):
    """Replaces negative values with 0."""

    function = FuseCode.RELU


class Relu1(Clamp, name="RELU1", code=20):
    """Clamps to the range from -1 to 1."""

    function = FuseCode.RELU1


class Relu6(Clamp, name="RELU6", code=21):
    """Clamps to the range from 0 to 6."""

    function = FuseCode.RELU6


class Squashing(Unary):
    """This is the base of the S-shaped functions, which 16-bit kernels compute in fixed point."""

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM,)
    error_in_16_bits: ClassVar[float]

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)

    def bound_results(self, math: IntervalArithmetic) -> Reals:
        bound: Any = self.compute(math)
        return bound.widened(self.error_in_16_bits) if self.main_type is QUANT16_SYMM else bound


class Logistic(Squashing, name="LOGISTIC", code=14):
    """The sigmoid, 1 / (1 + exp(-x))."""

    error_in_16_bits = SIGMOID_ERROR

    output = Output(quantization=ZERO_TO_ONE)

    def compute(self, math: Arithmetic) -> Array:
        return math.sigmoid(math.real(self.input))


class Tanh(Squashing, name="TANH", code=28):
    """The hyperbolic tangent."""

    late_types = {QUANT8: 3}
    error_in_16_bits = TANH_ERROR

    output = Output(quantization=MINUS_ONE_TO_ONE)

    def compute(self, math: Arithmetic) -> Array:
        return math.tanh(math.real(self.input))


class Elu(Unary, name="ELU", code=98, since=4):
    """The exponential linear unit, max(0, x) + min(0, alpha * (exp(x) - 1))."""

    types = FLOATS
    litert_types = (QUANT8_SIGNED,)

    input = Input(empty=Empty.ANY)
    alpha = Number(1)

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        # Only one side of zero adds anything, and the exponential may overflow on the other.
        side = np.minimum(0, x) if self.alpha >= 0 else np.maximum(0, x)
        return np.maximum(0, x) + self.alpha * (math.exp(side) - 1)


class HardSwish(Unary, name="HARD_SWISH", code=99, since=4):
    """MobileNetV3's activation, x * relu6(x + 3) / 6."""

    types = (*FLOATS, *QUANT8S)

    input = Input(empty=Empty.ANY)

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        return x * (FuseCode.RELU6(x + 3) / 6)
