"""Defines LiteRT's element-wise functions of one tensor, with its activations."""

from math import pi, sqrt

import numpy as np

from conformance.model import Array
from conformance.ops import Arithmetic, RandomPlan, Reals
from conformance.ops.framework.params import Flag, Number
from conformance.ops.framework.types import FLOATS, INT32, QUANT8S, QUANTIZED
from conformance.ops.unary import Tabulated, Unary

GELU_CUBIC = 0.044715
GELU_SATURATES = 10
"""Beyond this, GELU's gate is 0 or 1 in any precision, and the cube may overflow float16."""


class Cos(Unary, name="COS"):
    """The cosine of an angle in radians."""

    types = FLOATS

    def compute(self, math: Arithmetic) -> Reals:
        return np.cos(math.real(self.input))


class Square(Unary, name="SQUARE"):
    """The input times itself."""

    types = FLOATS

    def compute(self, math: Arithmetic) -> Array:
        return math.real(self.input) ** 2


class Steps(Unary):
    """This is the base of the functions whose results are whole numbers."""

    types = FLOATS
    monotone = True
    is_exact = True


class Ceil(Steps, name="CEIL"):
    """The least whole number that isn't below the input."""

    def compute(self, math: Arithmetic) -> Reals:
        return np.ceil(math.real(self.input))


class Round(Steps, name="ROUND"):
    """The nearest whole number. As in TensorFlow, a half goes to the even one."""

    def compute(self, math: Arithmetic) -> Reals:
        return np.rint(math.real(self.input))


class Sign(Unary, name="SIGN"):
    """-1 where the input is negative, 1 where it is positive, and 0 where it is zero."""

    types = (*FLOATS, INT32)
    monotone = True
    is_exact = True

    def compute(self, math: Arithmetic) -> Reals:
        return np.sign(math.real(self.input))


class Relu0To1(Unary, name="RELU_0_TO_1"):
    """Clamps to the range from 0 to 1. A quantized result may have its own scale."""

    types = (*FLOATS, *QUANT8S)
    monotone = True

    @property
    def is_exact(self) -> bool:
        return self.main_type.is_float

    def compute(self, math: Arithmetic) -> Array:
        return np.clip(math.real(self.input), 0, 1)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        if p.given is None:
            p.domains["input"] = p.pick(((-1, 2), (-0.25, 1.25), (-4, 4)))


class LeakyRelu(Unary, name="LEAKY_RELU"):
    """Multiplies the negative elements by alpha."""

    types = (*FLOATS, *QUANTIZED)

    alpha = Number(0.2, finite=True)

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        return np.maximum(x, 0) + self.alpha * np.minimum(x, 0)


class Gelu(Tabulated, name="GELU"):
    """The Gaussian error linear unit, x * (1 + erf(x / sqrt(2))) / 2.

    With `approximate`, tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)) takes the place of erf.
    """

    types = (*FLOATS, *QUANTIZED)

    approximate = Flag()

    def compute(self, math: Arithmetic) -> Reals:
        x = math.real(self.input)
        near = np.clip(x, -GELU_SATURATES, GELU_SATURATES)
        if self.approximate:
            curve = math.tanh(sqrt(2 / pi) * (near + GELU_CUBIC * near**2 * near))
        else:
            curve = math.erf(near * sqrt(0.5))
        return x * ((1 + curve) * 0.5)
