"""Defines the two quantized LSTMs."""

from collections.abc import Sequence
from math import inf, isclose

import numpy as np

from conformance.model import Array, OperandType, Quantization, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.params import Integer, Number
from conformance.ops.framework.quantization import Like, ProductOf, QuantizationRule, fixed
from conformance.ops.framework.slots import BIAS_SCALE_TOLERANCE, Input, OptionalInput, Output
from conformance.ops.framework.types import INT32, QUANT8, QUANT8_SIGNED, QUANT8_SYMM, QUANT16_SYMM
from conformance.ops.recurrent.cell import WORKING_BYTES, Roles
from conformance.ops.recurrent.lstm_cell import GATES, LstmCell, gate_slots, optional_slots
from conformance.ops.recurrent.quantized_cells import (
    GATE_SCALE,
    BoundingCell,
    FixedPointCell,
    QuantizedCell,
)

# Each key is the operation's main type, not the operand's. Each pair is a scale and a zero point.
UNIT_RANGE = fixed({QUANT8: (2**-7, 128)})
CELL_RANGE = fixed({QUANT8: (2**-11, 0)})


def _shared_weights(count: int) -> list[Input]:
    return [Input(rank=2, quantization=Like("input_to_input")) for _ in range(count)]


def _unit_range_bias(op: Op) -> Quantization:
    """Returns a bias's quantization, whose scale is the weights' times that of UNIT_RANGE."""
    return Quantization(op.operands["input_to_input"][0].scale * 2**-7)


class Quantized16BitLstm(Op, name="QUANTIZED_16BIT_LSTM", code=73, since=3):
    """One step of a plain LSTM with tanh, in 8 bits but for its 16-bit cell state.

    CTS overrules the documentation: the row [input, output_state] multiplies the weights
    [recurrent_to_*, input_to_*], in that crossed order.
    """

    types = (QUANT8,)

    input = Input(rank=2, quantization=UNIT_RANGE)
    input_to_input = Input(rank=2)
    input_to_forget, input_to_cell, input_to_output = _shared_weights(3)
    recurrent_to_input, recurrent_to_forget, recurrent_to_cell, recurrent_to_output = (
        _shared_weights(4)
    )
    input_bias, forget_bias, cell_bias, output_bias = (
        Input(INT32, rank=1, quantization=_unit_range_bias) for _ in GATES
    )
    cell_state = Input(QUANT16_SYMM, rank=2, quantization=CELL_RANGE)
    output_state = Input(rank=2, quantization=UNIT_RANGE)
    new_cell_state = Output(QUANT16_SYMM, rank=2, quantization=CELL_RANGE)
    output = Output(rank=2, quantization=UNIT_RANGE)

    def shapes(self) -> list[Shape]:
        batches, width = self.input.shape
        roles = Roles(self)  # The tensors that have a value, by their slots' names.
        output, cell_state = LstmCell.check(roles, batches, {"input": width})
        return [cell_state, output]

    def _step(self, cell: QuantizedCell) -> Array:
        """Steps the cell in the crossed order, and returns its output.

        The recurrent weights get the start of the row [input, output_state], so the cell is given
        that as its output state, and the rest as its input.
        """
        row = np.concatenate([cell.values["input"], cell.values["output_state"]], axis=1)
        units = self.output_state.shape[1]
        cell.states = [row[:, :units], cell.values["cell_state"]]
        return cell.step({"input": row[:, units:]})

    def compute(self, math: Arithmetic) -> list[Array]:
        cell = QuantizedCell(Roles(self), math)
        output = self._step(cell)
        _, cell_state = cell.states
        return [cell_state, output]

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        cell = BoundingCell(Roles(self), math)
        output = self._step(cell)
        return [cell.unrounded_cell_state, output]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        LstmCell.randomize(p, prefix="", batches=p.shape[0], widths={"input": p.shape[1]})


class OptionalClip(Number):
    """Holds a clipping limit. If omitted it reads as 0, which means no clipping."""

    omittable = True

    def __init__(self) -> None:
        super().__init__(0, minimum=0)

    def read(self, op: Op, tensors: Sequence[Tensor]) -> float:
        return super().read(op, [tensor for tensor in tensors if not tensor.omitted])


def _gate_bias(gate: str) -> QuantizationRule:
    """Returns the rule for the quantization of a gate's bias, which normalization leaves free."""

    def rule(op: Op) -> Quantization | None:
        roles, weights = Roles(op), f"input_to_{gate}"
        is_plain = weights in roles and "forget_norm" not in roles
        return ProductOf("input", weights)(op) if is_plain else None

    return rule


class QuantizedLstm(Op, name="QUANTIZED_LSTM", code=95, since=4):
    """One step of LSTM with tanh, in 8-bit and 16-bit integers.

    CTS demands fixed-point steps that the documentation leaves out. A gate's sums are rounded to
    its `*_gate_scale`, normalized ones to 2^-10, and what enters a 16-bit sigmoid or tanh to 2^-12.
    It also overrules the documentation: with normalization, a gate's bias has 1/1024 of the scale
    of its `*_norm`, whatever it declares; `projection_bias` may declare none; and without a
    projection, the output holds the hidden state's integers, whatever its own scale.
    """

    types = (QUANT8_SIGNED,)
    working_bytes = WORKING_BYTES

    input = Input(rank=2)
    input_to_input, input_to_forget, input_to_cell, input_to_output = gate_slots(
        QUANT8_SYMM, rank=2
    )
    recurrent_to_input, recurrent_to_forget, recurrent_to_cell, recurrent_to_output = gate_slots(
        QUANT8_SYMM, rank=2
    )
    cell_to_input, cell_to_forget, cell_to_output = optional_slots(3, QUANT16_SYMM, rank=1)
    input_bias = OptionalInput(INT32, rank=1, quantization=_gate_bias("input"))
    forget_bias = Input(INT32, rank=1, quantization=_gate_bias("forget"))
    cell_bias = Input(INT32, rank=1, quantization=_gate_bias("cell"))
    output_bias = Input(INT32, rank=1, quantization=_gate_bias("output"))
    projection = OptionalInput(QUANT8_SYMM, rank=2)
    projection_bias = OptionalInput(INT32, rank=1)
    output_state = Input(rank=2)
    cell_state = Input(QUANT16_SYMM, rank=2)
    input_norm, forget_norm, cell_norm, output_norm = optional_slots(4, QUANT16_SYMM, rank=1)
    cell_clip = OptionalClip()
    projection_clip = OptionalClip()
    input_gate_scale = Number(GATE_SCALE)
    forget_gate_scale = Number(GATE_SCALE)
    cell_gate_scale = Number(GATE_SCALE)
    output_gate_scale = Number(GATE_SCALE)
    hidden_zero_point = Integer(0)
    hidden_scale = Number(2**-7)
    new_output_state = Output(rank=2)
    new_cell_state = Output(QUANT16_SYMM, rank=2)
    output = Output(rank=2)

    def usual_output(
        self, index: int, count: int, declared: OperandType | None
    ) -> tuple[OperandType, Quantization | None]:
        """Gives a new state the old one's scale. No rule says so, but nothing else makes sense."""
        type_, _ = super().usual_output(index, count, declared)
        return type_, (self.cell_state if index == 1 else self.output_state).quantization

    def shapes(self) -> list[Shape]:
        roles, (batches, width) = Roles(self), self.input.shape
        output, cell = LstmCell.check(roles, batches, {"input": width})
        gate_scales = [f"{gate}_gate_scale" for gate in GATES if f"input_to_{gate}" in roles]
        for name in (*gate_scales, "hidden_scale"):
            scale = getattr(self, name)
            self.require(0 < scale < inf, name, "must be positive and finite", scale)
        zero = self.hidden_zero_point
        self.require(-128 <= zero <= 127, "hidden_zero_point", "must be from -128 to 127", zero)
        if self.projection and self.projection_bias and (scale := self.projection_bias.scale):
            product = self.hidden_scale * self.projection.scale
            agrees = isclose(scale, product, rel_tol=BIAS_SCALE_TOLERANCE)
            rule = f"must have scale {product:.8g}"
            self.require(agrees, "projection_bias", rule, f"{scale:.8g}")
        return [output, cell, output]

    def compute(self, math: Arithmetic) -> list[Array]:
        cell = FixedPointCell(Roles(self), math)
        output = cell.step({"input": math.real(self.input)})
        return [*cell.states, output]

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        cell = BoundingCell(Roles(self), math)
        output = cell.step({"input": math.real(self.input)})
        state, output = (
            self._in_scale_of(each, output) for each in (self.new_output_state, self.output)
        )
        return [state, cell.unrounded_cell_state, output]

    def _in_scale_of(self, result: Tensor, output: Array) -> Reals:
        """Converts the cell's output to the real numbers that a result tensor will stand for.

        Without a projection, the result stores the hidden state's integers under its own scale.
        """
        if self.projection is not None:
            return output
        stored = output / self.hidden_scale + self.hidden_zero_point
        return (stored - result.zero_point) * result.scale

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        LstmCell.randomize(p, prefix="", batches=p.shape[0], widths={"input": p.shape[1]})
        randomize_scales(p)


def randomize_scales(p: RandomPlan) -> None:
    """Draws the scales of an 8-bit cell's states and gates."""
    # One scale is no power of two, so that rescaling takes more than a shift.
    hidden = Quantization(p.pick((2**-7, 2**-8, 7 / 1024)), p.pick((0, 0, -9, 20)))
    p.set(hidden_scale=hidden.scale, hidden_zero_point=hidden.zero_point)
    # The documentation gives the gates' scales a meaning only before normalization.
    scales = (GATE_SCALE, 2**-10) if "forget_norm" in p.needs else (GATE_SCALE,)
    p.set(**{f"{gate}_gate_scale": p.pick(scales) for gate in GATES})
    p.quantizations["cell_state"] = Quantization(2.0 ** -p.between(9, 14))
    p.quantizations["output_state"] = Quantization(2**-6, 5) if "projection" in p.needs else hidden
