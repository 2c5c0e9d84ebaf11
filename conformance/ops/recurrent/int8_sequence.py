"""Provides the types, the usual scales and the cells of LiteRT's sequence LSTM in int8."""

import math
from typing import Any

import numpy as np

from conformance.model import Array, OperandType, Quantization
from conformance.ops import Op, Reals
from conformance.ops.framework.quantization import QuantizationRule
from conformance.ops.framework.types import QUANT8_SYMM, QUANT16_SYMM, when_quantized
from conformance.ops.recurrent.cell import Roles, Sources
from conformance.ops.recurrent.fixed_point import NORMALIZED_BITS
from conformance.ops.recurrent.quantized_cells import (
    RESCALING_STEPS,
    BoundingCell,
    FixedPointCell,
    QuantizedCell,
)

IN_8_BITS = when_quantized(QUANT8_SYMM)
IN_16_BITS = when_quantized(QUANT16_SYMM)
IN_32_BITS = when_quantized(OperandType.TENSOR_INT32)
USUAL_CELL_SCALE, FINEST_CELL_SCALE = 2**-11, 2**-15


def cell_state_scale(op: Op) -> Quantization:
    """Requires a power of two, and returns the first one from the declared scale on."""
    scale = op.operands["cell_state"][0].scale
    if not 0 < scale < math.inf:
        return Quantization(USUAL_CELL_SCALE)
    return Quantization(2.0 ** math.ceil(math.log2(max(scale, FINEST_CELL_SCALE))))


def bias_scale(role: str) -> QuantizationRule:
    """Returns the rule for a bias's scale. The kernel takes that, whatever the bias declares."""
    return lambda op: Quantization(float(np.float32(_bias_scale(Roles(op), role))))


def _bias_scale(roles: Roles, role: str) -> float:
    def scale(name: str) -> float:
        return roles[name].scale if name in roles else 0

    part = role.removesuffix("_bias")
    if part == "projection":
        return float(roles.parameter("hidden").scale) * scale("projection")
    if f"{part}_norm" in roles:
        return scale(f"{part}_norm") / (1 << NORMALIZED_BITS)
    return scale("input") * scale(f"input_to_{part}")


class _SequenceCell(QuantizedCell):
    """Takes its scales from the sequence operation, which fills in what a case leaves out."""

    @property
    def hidden(self) -> Quantization:
        hidden: Quantization = self.roles.parameter("hidden")
        return hidden

    def bias_scale(self, role: str) -> float:
        return _bias_scale(self.roles, role)

    def gate_scale(self, gate: str) -> float:
        return float(self.roles.parameter("gate_scales")[gate])

    def as_real(self, stored: Reals) -> Reals:
        tensor = self.roles["output_state"]
        return (stored - tensor.zero_point) * tensor.scale

    def in_steps(self, output: Reals) -> Reals:
        """Returns a step's output in stored units. With no projection, those are the hidden's."""
        state = self.roles["output_state"].quantization
        scale, zero_point, *_ = state if "projection" in self.roles else self.hidden
        return output / scale + zero_point


class FixedPointSequenceCell(_SequenceCell, FixedPointCell):
    """Gives each step's output as the integers that are stored, and that the next step reads."""

    def step(self, sources: Sources) -> Array:
        stored = super().step(sources)
        if "projection" in self.roles:
            stored = np.clip(self.math.round(self.in_steps(stored)), -128, 127).astype(np.int8)
        self.states[0] = self.as_real(stored.astype(np.float64))
        return stored


class BoundingSequenceCell(_SequenceCell, BoundingCell):
    """Bounds each step's output. The next step may read it rounded, or as it is."""

    def step(self, sources: Sources) -> Any:
        steps: Any = np.clip(self.in_steps(super().step(sources)), -128, 127)
        stored = np.clip(steps.widened(RESCALING_STEPS - 0.5).each_end(np.rint), -128, 127)
        self.states[0] = self.as_real(steps.hull(stored))
        return self.as_real(steps)
