"""Where the greatest or least elements are. Stored values rank as the real ones do."""

import numpy as np

from conformance.model import Array, Shape
from conformance.ops.definition.arithmetic import Arithmetic
from conformance.ops.definition.op import Op
from conformance.ops.definition.params import Axis, Integer
from conformance.ops.definition.quantization import Like
from conformance.ops.definition.slots import Input, Output
from conformance.ops.definition.types import FLOATS, INT32, QUANT8S


class Ranking(Op):
    types = (*FLOATS, *QUANT8S, INT32)

    input = Input()

    @property
    def is_exact(self) -> bool:
        return True


class ArgExtreme(Ranking):
    axis = Axis()
    output = Output(INT32)

    def shapes(self) -> Shape:
        shape = self.input.shape
        return shape[: self.axis] + shape[self.axis + 1 :] or (1,)


class ArgMax(ArgExtreme, name="ARGMAX", code=39, since=3):
    """The index of the greatest element along an axis.

    The documentation is silent on ties. The reference gives the first index.
    """

    def compute(self, math: Arithmetic) -> Array:
        return np.atleast_1d(self.input.data.argmax(self.axis))


class ArgMin(ArgExtreme, name="ARGMIN", code=40, since=3):
    """The index of the least element along an axis.

    The documentation is silent on ties. The reference gives the first index.
    """

    def compute(self, math: Arithmetic) -> Array:
        return np.atleast_1d(self.input.data.argmin(self.axis))


class TopK(Ranking, name="TOPK_V2", code=90, since=3):
    """The k greatest elements along the last axis and their indices, the greatest first.

    Of equal elements, the one with the larger index comes first, unlike in TensorFlow.
    """

    k = Integer(1, minimum=1)
    values = Output(quantization=Like("input"))
    indices = Output(INT32)

    def shapes(self) -> list[Shape]:
        *rows, length = self.input.shape
        rule = f"must be at most the input's last dimension, {length}"
        self.require(self.k <= length, "k", rule, self.k)
        return [(*rows, self.k)] * 2

    def compute(self, math: Arithmetic) -> list[Array]:
        descending = self.input.data.argsort(kind="stable")[..., ::-1]
        indices = descending[..., : self.k]
        return [np.take_along_axis(self.input.data, indices, -1), indices]
