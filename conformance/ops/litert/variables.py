"""Defines LiteRT's variables, which hold a model's state, such as a stream's last frames.

A graph stays free of side effects. Its *variable* is an ordinary tensor that holds what LiteRT's
resource holds at that point, and an assignment gives a new one. So these operations only copy, and
`formats/tflite/variables.py` turns each chain of them into one resource.
"""

from collections.abc import Iterator, Sequence

from conformance.model import Array, Operand, OperandType, Quantization, Shape
from conformance.ops import Arithmetic, Tensor
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import MOVABLE
from conformance.ops.moving import Exact


class Copy(Exact):
    """This is the base of the operations that give their last input unchanged."""

    types = MOVABLE
    elementwise = True

    def shapes(self) -> Shape:
        return self.input_tensors[-1].shape

    def compute(self, math: Arithmetic) -> Array:
        return self.input_tensors[-1].data


class VarHandle(Copy, name="VAR_HANDLE"):
    """Makes a variable that holds `initial`. LiteRT sets a constant one through CALL_ONCE."""

    initial = Input()
    variable = Output(quantization=Like("initial"))


class ReadVariable(Copy, name="READ_VARIABLE"):
    """Copies the stored values out of a variable, whatever scale the output declares."""

    variable = Input()
    output = Output()

    def usual_output(
        self, index: int, count: int, declared: OperandType | None
    ) -> tuple[OperandType, Quantization | None]:
        quantization = self.variable.quantization if self.main_type.is_quantized else None
        return self.main_type if declared is None else declared, quantization

    def shared_quantization(self) -> Iterator[tuple[Operand, Operand]]:
        yield self.variable.operand, self.output.operand


class AssignVariable(Copy, name="ASSIGN_VARIABLE"):
    """Stores a value in a variable. Whatever is to read that value takes `updated`."""

    variable = Input()
    value = Input()
    updated = Output(quantization=Like("value"))

    @property
    def deciding_inputs(self) -> Sequence[Tensor]:
        return [self.value]

    def shared_quantization(self) -> Iterator[tuple[Operand, Operand]]:
        """Ties the value's scale to the variable's, as XNNPACK does. A file may differ."""
        yield from super().shared_quantization()
        yield self.variable.operand, self.value.operand

    def shapes(self) -> Shape:
        self.require_shape("value", self.variable.shape)
        return self.value.shape
