"""Defines the quantized LSTM cell three ways: rounded once, in fixed point, and as bounds."""

from typing import Any

import numpy as np

from conformance.model import Array, Quantization
from conformance.ops import Reals
from conformance.ops.intervals.interval import Interval
from conformance.ops.recurrent import fixed_point
from conformance.ops.recurrent.cell import Sources
from conformance.ops.recurrent.lstm_cell import NORM_EPSILON, LstmCell

GATE_SCALE = 2**-12
RESCALING_STEPS = 0.75
"""This is the error of a fixed-point multiplier and its shift, each of which rounds."""


class QuantizedCell(LstmCell):
    """Computes on the real numbers, and rounds nothing."""

    @property
    def hidden(self) -> Quantization:
        """Returns the quantization of the hidden state, which the projection reads."""
        return Quantization(*map(self.roles.parameter, ("hidden_scale", "hidden_zero_point")))

    def real(self, role: str) -> Array:
        values = super().real(role)
        return values * self.bias_scale(role) if role.endswith("_bias") else values

    def bias_scale(self, role: str) -> float:
        if role == "projection_bias":
            return self.hidden.scale * self.roles["projection"].scale
        norm = self.roles.get(role.replace("_bias", "_norm"))
        if norm is None:
            return self.roles[role].scale
        return norm.scale / (1 << fixed_point.NORMALIZED_BITS)

    def gate_scale(self, gate: str) -> float:
        return float(self.roles.parameter(f"{gate}_gate_scale", GATE_SCALE))

    def terms(self, gate: str, sources: Sources, cell: Array, bias: Reals) -> list[Any]:
        """Gives the parts of a gate's sums that fixed-point kernels rescale one by one."""
        terms = [self.weighted({f"{name}_to_{gate}": source}) for name, source in sources.items()]
        if f"cell_to_{gate}" in self.roles:
            terms.append(cell * self.values[f"cell_to_{gate}"])
        return [terms[0] + bias, *terms[1:]]


class FixedPointCell(QuantizedCell):
    one = fixed_point.ALMOST_ONE

    def in_16_bits(self, values: Array, scale: float) -> Array:
        steps: Array = np.clip(self.math.round(values / scale), -(2**15), 2**15 - 1)
        return steps * scale

    def gate(self, gate: str, sources: Sources, cell: Array) -> Array:
        return self.in_16_bits(super().gate(gate, sources, cell), GATE_SCALE)

    def sums(self, gate: str, sources: Sources, cell: Array, bias: Reals) -> Array:
        total = np.zeros_like(cell)
        for term in self.terms(gate, sources, cell, bias):
            total = self.in_16_bits(total + term, self.gate_scale(gate))
        return total

    def normalize(self, gate: str, sums: Array) -> Array:
        return fixed_point.normalize(np.rint(sums / self.gate_scale(gate)))

    def sigmoid(self, x: Array) -> Array:
        return fixed_point.sigmoid(x)

    def activate(self, x: Array) -> Array:
        return fixed_point.tanh(x)

    def as_cell_state(self, cell: Array) -> Array:
        return super().as_cell_state(self.in_16_bits(cell, self.roles["cell_state"].scale))

    def project(self, hidden: Array) -> Array:
        scale, zero_point, *_ = self.hidden
        stored: Array = np.clip(self.math.round(hidden / scale) + zero_point, -128, 127)
        if "projection" not in self.roles:
            return stored.astype(np.int8)
        return super().project((stored - zero_point) * scale)


def _maybe_saturated(x: Any, scale: float) -> Any:
    return x.hull(np.clip(x, -(2**15) * scale, (2**15 - 1) * scale))


class BoundingCell(QuantizedCell):
    """Runs on Intervals. A driver may take each of the fixed-point steps, or leave it out."""

    unrounded_cell_state: Interval

    def gate(self, gate: str, sources: Sources, cell: Array) -> Reals:
        sums: Any = super().gate(gate, sources, cell)
        if norm := self.roles.get(f"{gate}_norm"):
            sums = sums.widened(norm.scale / 2 + RESCALING_STEPS * GATE_SCALE)
        elif self.gate_scale(gate) != GATE_SCALE:
            sums = sums.widened(RESCALING_STEPS * GATE_SCALE)
        return _maybe_saturated(sums, GATE_SCALE)

    def sums(self, gate: str, sources: Sources, cell: Array, bias: Reals) -> Reals:
        scale = self.gate_scale(gate)
        total: Reals = 0
        for term in self.terms(gate, sources, cell, bias):
            term = _maybe_saturated(term.widened(RESCALING_STEPS * scale), scale)
            total = _maybe_saturated(total + term, scale)
        return total

    def normalize(self, gate: str, sums: Any) -> Reals:
        """Bounds a normalization whose mean has 10 fraction bits, and whose variance has none.

        As E[x^2] - E[x]^2, the variance takes on the errors of both terms: that of 1 / units, which
        has 20 fraction bits, and that of the mean.
        """
        step, fraction = self.gate_scale(gate), 2.0**-fixed_point.NORMALIZED_BITS
        mean: Any = self.mean(sums)
        centered = sums - mean
        variance: Any = self.mean(centered**2)
        squares = (sums.magnitude**2).sum(axis=1, keepdims=True)
        cancellation = squares * fraction**2 + 2 * mean.magnitude * step * fraction
        whole = np.maximum(variance.widened(step**2 + cancellation), step**2)
        deviation: Any = np.sqrt(whole.hull(variance + NORM_EPSILON))
        return (centered.widened(step * fraction) / deviation).widened(fraction)

    def sigmoid(self, x: Any) -> Reals:
        return x.lift(self.math.sigmoid(x)).widened(fixed_point.SIGMOID_ERROR)

    def activate(self, x: Any) -> Reals:
        return x.lift(self.math.tanh(x)).widened(fixed_point.TANH_ERROR)

    def as_cell_state(self, cell: Any) -> Reals:
        """Allows one step of error, like the output, as its two products may be rounded apart."""
        scale = self.roles["cell_state"].scale
        cell = super().as_cell_state(_maybe_saturated(cell, scale))
        self.unrounded_cell_state = cell
        return self.unrounded_cell_state.widened(scale)

    def project(self, hidden: Any) -> Reals:
        if "projection" not in self.roles:
            return hidden
        scale, zero_point, *_ = self.hidden
        steps = (hidden / scale).widened(RESCALING_STEPS - 0.5).each_end(np.rint)
        stored = np.clip(steps, -128 - zero_point, 127 - zero_point)
        return super().project(hidden.hull(stored * scale))
