"""Element-wise arithmetic on two tensors that broadcast."""

import numpy as np

from conformance.model import Array, Shape
from conformance.ops.definition.arithmetic import Arithmetic
from conformance.ops.definition.broadcasting import broadcast
from conformance.ops.definition.op import Op
from conformance.ops.definition.params import Activation, FuseCode
from conformance.ops.definition.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.definition.types import FLOATS, INT32, QUANT8, QUANT8S


class FusedBinary(Op):
    types = (*FLOATS, *QUANT8S, INT32)
    late_types = {INT32: 4}
    elementwise = True

    a = Input(rank=UP_TO_4, empty=Empty.ANY)
    b = Input(rank=UP_TO_4, empty=Empty.ANY)
    activation = Activation()
    output = Output()

    @property
    def is_exact(self) -> bool:
        return self.main_type is INT32

    def shapes(self) -> Shape:
        if self.main_type is INT32 and self.activation is not FuseCode.NONE:
            self.refuse("activation", "must be none for int32", self.activation.name.lower())
        return broadcast(self, "b", self.a.shape, self.b.shape)


class Add(FusedBinary, name="ADD", code=0):
    """Adds two tensors."""

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(math.real(self.a) + math.real(self.b))


class Sub(FusedBinary, name="SUB", code=36, since=2):
    """Subtracts the second tensor from the first."""

    late_types = {QUANT8: 3, INT32: 4}

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(math.real(self.a) - math.real(self.b))


class Mul(FusedBinary, name="MUL", code=18):
    """Multiplies two tensors."""

    def lowest_output_scale(self) -> float:
        return float(np.float32(self.a.scale * self.b.scale))

    def compute(self, math: Arithmetic) -> Array:
        return self.activation(math.real(self.a) * math.real(self.b))
