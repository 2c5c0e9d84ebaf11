"""Arithmetic as correct hardware does it, which is not as the reference does."""

import numpy as np

from conformance.model import Array, Operand
from conformance.ops import Arithmetic


class Float32(Arithmetic):
    """Every step rounds to float32, and quantized ties round away from zero."""

    def widen(self, floats: Array) -> Array:
        return floats.astype(np.float32, order="C")

    def round(self, steps: Array) -> Array:
        rounded: Array = np.trunc(steps + np.copysign(0.5, steps))
        return rounded


class Relaxed(Float32):
    """Float tensors are held in float16, and sums accumulate in float32."""

    def widen(self, floats: Array) -> Array:
        return super().widen(floats.astype(np.float16))

    def store(self, values: Array, output: Operand) -> Array:
        return super().store(values.astype(np.float16) if output.type.is_float else values, output)
