"""The honest forms: correct drivers, which no case may blame."""

from collections.abc import Sequence

import numpy as np

from conformance.model import Array, Model, OperandType, Shape
from conformance.ops import Op
from conformance.reference import Executor
from conformance.targets.simulated import algorithms, numerics
from conformance.targets.simulated.arithmetic import Half, Hardware, HardwareArithmetic

HONEST_FORMS = {
    "float32": Hardware("Computes in float32, and holds relaxed tensors in float16."),
    "sequential": Hardware(
        "Sums in order, never relaxes, and rounds quantized results twice.",
        order=numerics.sequential,
        rounding=numerics.twice,
        half=Half.NOTHING,
    ),
    "winograd": Hardware(
        "Convolves by Winograd's method, sums backwards, and approximates exp and tanh.",
        order=numerics.backwards,
        rounding=numerics.ties_up,
        approximates=True,
        winograd=True,
    ),
    "float16": Hardware(
        "Computes and sums in order in float16 where it may, and breaks ties the other way.",
        order=numerics.sequential,
        rounding=numerics.ties_to_zero,
        half=Half.EVERYTHING,
        other_ties=True,
    ),
    "flushing": Hardware(
        "Sums in lanes, in float16 where it may, flushes subnormals, and approximates.",
        order=numerics.in_lanes,
        half=Half.EVERYTHING,
        flushes=True,
        approximates=True,
    ),
    "fused": Hardware(
        "Keeps intermediates unrounded, though saturated, and sums pairwise.",
        order=numerics.pairwise,
        rounding=np.rint,
        fuses=True,
    ),
}


class HonestDriver(Executor):
    """One execution of a model on one kind of hardware."""

    def __init__(self, hardware: Hardware, model: Model, timeout: float) -> None:
        super().__init__(timeout=timeout)
        self.hardware = hardware
        self.model = model
        self._unrounded: dict[int, tuple[Array, Array]] = {}

    def arithmetic_for(self, op: Op) -> HardwareArithmetic:
        tensors = (tensor for each in op.bound.values() for tensor in each)
        half = self.model.relaxed or any(t.type is OperandType.TENSOR_FLOAT16 for t in tensors)
        return HardwareArithmetic(self.hardware, half, self._unrounded)

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        self.math = self.arithmetic_for(op)
        if self.hardware.winograd:
            algorithms.use_winograd(op)
        if self.hardware.other_ties:
            algorithms.break_ties_the_other_way(op)
        return super().evaluate(op, shapes)
