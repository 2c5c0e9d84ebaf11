"""Defines the LSTM cell's slots, rules and formulas, for every operation that runs it."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import RandomPlan, Reals
from conformance.ops.framework.params import FuseCode
from conformance.ops.framework.slots import Input, OptionalInput
from conformance.ops.framework.types import TypeRule, dynamic_int8, only, same
from conformance.ops.intervals.interval import UNITS_PER_TERM, Interval
from conformance.ops.random.plan import UNIT
from conformance.ops.recurrent.cell import Cell, Roles, Sources

GATES = ("input", "forget", "cell", "output")

# The documentation names none. This is TensorFlow Lite's, and makes equal sums normalize to 0.
NORM_EPSILON = 1e-8


class LstmActivation(IntEnum):
    NONE = 0
    RELU = 1
    RELU6 = 3
    TANH = 4
    SIGMOID = 6


def gate_slots(
    type: OperandType | TypeRule = same, *, rank: int
) -> tuple[OptionalInput, Input, Input, Input]:
    """Returns a slot for each gate. The input gate's is omitted if coupled to the forget gate."""
    more = dynamic_int8 if rank == 2 else only()
    forget, cell, output = (Input(type, rank=rank, litert_types=more) for _ in range(3))
    return OptionalInput(type, rank=rank, litert_types=more), forget, cell, output


def optional_slots(
    count: int, type: OperandType | TypeRule = same, *, rank: int, since: int = 1
) -> list[OptionalInput]:
    return [OptionalInput(type, rank=rank, since=since) for _ in range(count)]


def optional_weights(
    count: int, type: OperandType | TypeRule = same, *, rank: int = 2
) -> list[OptionalInput]:
    return [OptionalInput(type, rank=rank, litert_types=dynamic_int8) for _ in range(count)]


def _check_optional_parts(roles: Roles) -> None:
    roles.require_all_or_none("input_to_input", "recurrent_to_input", "input_bias")
    for of_input_gate, *others in (
        ("cell_to_input", "cell_to_forget", "cell_to_output"),
        ("input_norm", "forget_norm", "cell_norm", "output_norm"),
        ("aux_to_input", "aux_to_forget", "aux_to_cell", "aux_to_output"),
    ):
        roles.require_all_or_none(*others)
        roles.forbid_without(of_input_gate, "input_to_input")
        if "input_to_input" in roles:
            roles.require_all_or_none(others[0], of_input_gate)
    roles.forbid_without("projection_bias", "projection")


def clip(values: Array, limit: float) -> Array:
    """Clips values to plus or minus the limit, unless that is 0."""
    return np.clip(values, -limit, limit) if limit else values


class LstmCell(Cell):
    """Computes one LSTM step. A fixed-point cell overrides the small methods, to round in them."""

    state_roles = ("output_state", "cell_state")
    one = 1.0

    @staticmethod
    def check(roles: Roles, batches: int, widths: Mapping[str, int]) -> list[Shape]:
        _check_optional_parts(roles)
        units = roles["input_to_forget"].shape[0]
        output_size = roles["projection"].shape[0] if "projection" in roles else units
        roles.require_shape("projection", output_size, units)
        roles.require_shape("projection_bias", output_size)
        for gate in GATES:
            for source, width in {**widths, "recurrent": output_size}.items():
                roles.require_shape(f"{source}_to_{gate}", units, width)
            for role in (f"cell_to_{gate}", f"{gate}_bias", f"{gate}_norm"):
                roles.require_shape(role, units)
        roles.require_shape("output_state", batches, output_size)
        roles.require_shape("cell_state", batches, units)
        return [(batches, output_size), (batches, units)]

    @staticmethod
    def randomize(p: RandomPlan, prefix: str, batches: int, widths: Mapping[str, int]) -> None:
        def is_wanted(role: str) -> bool:
            """Decides if an optional tensor is given, mostly alike for both directions."""
            slot = prefix + role
            is_present = p.flag(role) != p.chance(0.05)
            return p.has(slot) and (is_present or not getattr(p.op, slot).omittable)

        units, projects = p.size(18), is_wanted("projection")
        output_size = p.size(18) if projects else units
        has_peepholes = is_wanted("cell_to_forget")
        normalizes = units > 2 and is_wanted("forget_norm")
        for gate in GATES if is_wanted("input_to_input") else GATES[1:]:
            for source, width in {**widths, "recurrent": output_size}.items():
                p.need(f"{prefix}{source}_to_{gate}", units, width, fan_in=width)
            p.need(f"{prefix}{gate}_bias", units)
            if has_peepholes and gate != "cell":
                p.need(f"{prefix}cell_to_{gate}", units, fan_in=1)
            if normalizes:
                p.need(f"{prefix}{gate}_norm", units, fan_in=1)
        if projects:
            p.need(f"{prefix}projection", output_size, units, fan_in=units)
            if is_wanted("projection_bias"):
                p.need(f"{prefix}projection_bias", output_size)
        p.need(f"{prefix}output_state", batches, output_size)
        p.need(f"{prefix}cell_state", batches, units)
        p.domains |= dict.fromkeys(p.needs, UNIT)

    def step(self, sources: Sources) -> Array:
        output, cell = self.states
        sources = {**sources, "recurrent": output}
        forget_gate = self.sigmoid(self.gate("forget", sources, cell))
        if "input_to_input" in self.roles:
            input_gate = self.sigmoid(self.gate("input", sources, cell))
        else:
            input_gate = self.one - forget_gate
        candidate = self.activate(self.gate("cell", sources, cell))
        cell = self.as_cell_state(forget_gate * cell + input_gate * candidate)
        output_gate = self.sigmoid(self.gate("output", sources, cell))
        output = self.project(output_gate * self.activate(cell))
        self.states = [output, cell]
        return output

    def gate(self, gate: str, sources: Sources, cell: Array) -> Reals:
        """Returns what the gate's activation function is applied to."""
        bias = self.values[f"{gate}_bias"]
        if f"{gate}_norm" not in self.roles:
            return self.sums(gate, sources, cell, bias)
        normalized = self.normalize(gate, self.sums(gate, sources, cell, 0))
        return normalized * self.values[f"{gate}_norm"] + bias

    def sums(self, gate: str, sources: Sources, cell: Array, bias: Reals) -> Reals:
        if f"cell_to_{gate}" in self.roles:
            bias = bias + cell * self.values[f"cell_to_{gate}"]
        return self.weighted({f"{name}_to_{gate}": each for name, each in sources.items()}, bias)

    def mean(self, rows: Reals) -> Reals:
        return self.math.sum(rows, axis=1, keepdims=True) / rows.shape[1]

    def normalize(self, _gate: str, sums: Array) -> Reals:
        mean = self.mean(sums)
        variance = self.mean((sums - mean) ** 2)
        if isinstance(variance, Interval) and isinstance(mean, Interval):
            # As E[x^2] - E[x]^2, it loses more, the further the mean is from zero.
            units = 3 * UNITS_PER_TERM * sums.shape[1]
            variance = variance.widened(units * mean.precision.unit * mean.magnitude**2)
        return (sums - mean) / np.sqrt(variance + NORM_EPSILON)

    def sigmoid(self, x: Array) -> Array:
        return self.math.sigmoid(x)

    def activate(self, x: Array) -> Array:
        match self.roles.parameter("activation", LstmActivation.TANH):
            case LstmActivation.TANH:
                return self.math.tanh(x)
            case LstmActivation.SIGMOID:
                return self.math.sigmoid(x)
            case other:
                return FuseCode(other)(x)

    def as_cell_state(self, cell: Array) -> Array:
        return clip(cell, self.roles.parameter("cell_clip", 0))

    def project(self, hidden: Array) -> Array:
        if "projection" not in self.roles:
            return hidden
        projected = self.weighted({"projection": hidden}, self.values.get("projection_bias", 0))
        return clip(projected, self.roles.parameter("projection_clip"))
