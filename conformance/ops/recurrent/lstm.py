"""Defines the three LSTMs in floating point, one of which LiteRT also has in int8."""

from collections.abc import Mapping, Sequence

import numpy as np

from conformance.model import LITERT_ONLY, Array, Quantization, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.ops.framework.params import Choice, Flag, Integer, Number
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS, QUANT8_SIGNED, dynamic_int8
from conformance.ops.recurrent.cell import WORKING_BYTES, Cell, Roles
from conformance.ops.recurrent.int8_sequence import (
    IN_8_BITS,
    IN_16_BITS,
    IN_32_BITS,
    BoundingSequenceCell,
    FixedPointSequenceCell,
    bias_scale,
    cell_state_scale,
)
from conformance.ops.recurrent.lstm_cell import (
    GATES,
    LstmActivation,
    LstmCell,
    gate_slots,
    optional_slots,
    optional_weights,
)
from conformance.ops.recurrent.quantized_cells import GATE_SCALE
from conformance.ops.recurrent.quantized_lstm import randomize_scales
from conformance.ops.recurrent.sequences import Bidirectional, Unidirectional


class _OneCell(Op):
    """Holds the slots that LSTM and its unrolled form start with."""

    types = FLOATS
    working_bytes = WORKING_BYTES

    input = Input(rank=2)
    input_to_input, input_to_forget, input_to_cell, input_to_output = gate_slots(IN_8_BITS, rank=2)
    recurrent_to_input, recurrent_to_forget, recurrent_to_cell, recurrent_to_output = gate_slots(
        IN_8_BITS, rank=2
    )
    cell_to_input, cell_to_forget, cell_to_output = optional_weights(3, IN_16_BITS, rank=1)
    input_bias = OptionalInput(IN_32_BITS, rank=1, nnapi_quantization=bias_scale("input_bias"))
    forget_bias = Input(IN_32_BITS, rank=1, nnapi_quantization=bias_scale("forget_bias"))
    cell_bias = Input(IN_32_BITS, rank=1, nnapi_quantization=bias_scale("cell_bias"))
    output_bias = Input(IN_32_BITS, rank=1, nnapi_quantization=bias_scale("output_bias"))
    projection = OptionalInput(IN_8_BITS, rank=2, litert_types=dynamic_int8)
    projection_bias = OptionalInput(
        IN_32_BITS, rank=1, nnapi_quantization=bias_scale("projection_bias")
    )
    output_state = Input(rank=2)
    cell_state = Input(IN_16_BITS, rank=2, quantization=cell_state_scale)
    activation = Choice(LstmActivation, "tanh")
    cell_clip = Number(0, minimum=0)
    projection_clip = Number(0, minimum=0)


class Lstm(_OneCell, name="LSTM", code=16):
    """One step of a long short-term memory cell.

    Its parts are optional, each as a whole. Without the input gate's tensors, that gate is one
    minus the forget gate (CIFG). `cell_to_*` are peepholes. `*_norm` normalize each gate's sums
    over the units, before the bias; the documentation names no epsilon, so it is 1e-8. A clip of 0
    is none, and `projection_clip` needs a `projection` to have any effect. The `scratch` output may
    hold anything.
    """

    may_end_before = ("input_norm",)

    input_norm, forget_norm, cell_norm, output_norm = optional_slots(4, rank=1, since=3)
    scratch = Output(rank=2)
    new_output_state = Output(rank=2)
    new_cell_state = Output(rank=2)
    output = Output(rank=2)

    def nondeterminism(self, _results: Sequence[Array]) -> Mapping[int, Nondeterminism]:
        return {0: Unspecified()}

    @property
    def scratch_shape(self) -> Shape:
        batches, units = self.cell_state.shape
        return batches, units * (3 if self.input_to_input is None else 4)

    def shapes(self) -> list[Shape]:
        batches, width = self.input.shape
        output, cell = LstmCell.check(Roles(self), batches, {"input": width})
        return [self.scratch_shape, output, cell, output]

    def compute(self, math: Arithmetic) -> list[Array]:
        cell = LstmCell(Roles(self), math)
        output = cell.step({"input": math.real(self.input)})
        return [np.zeros(self.scratch_shape), *cell.states, output]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        LstmCell.randomize(p, "", p.shape[0], {"input": p.shape[1]})


class UnidirectionalLstm(
    Unidirectional, _OneCell, name="UNIDIRECTIONAL_SEQUENCE_LSTM", code=92, since=3
):
    """Runs LSTM over an input of shape [batches, time, width], or time first if `time_major`.

    In int8, which only LiteRT has, each step is QUANTIZED_LSTM's. The cell state's scale is a power
    of two. The gates' scales count only with normalization. A `hidden_scale` of 0 stands for the
    output state's quantization, or with a projection, for 1/128.
    """

    litert_types = (QUANT8_SIGNED,)
    cell = LstmCell
    may_end_before = ("input_gate_scale", "new_output_state")

    time_major = Flag()
    input_norm, forget_norm, cell_norm, output_norm = optional_slots(4, IN_16_BITS, rank=1)
    input_gate_scale, forget_gate_scale, cell_gate_scale, output_gate_scale = (
        Number(GATE_SCALE, positive=True, finite=True, since=LITERT_ONLY) for _ in GATES
    )
    hidden_zero_point = Integer(0, since=LITERT_ONLY)
    hidden_scale = Number(0, minimum=0, finite=True, since=LITERT_ONLY)
    output = Output(rank=3, quantization=Like("output_state"))
    new_output_state = Output(rank=2, since=4, quantization=Like("output_state"))
    new_cell_state = Output(IN_16_BITS, rank=2, since=4, quantization=Like("cell_state"))

    @property
    def gate_scales(self) -> dict[str, float]:
        is_plain = self.forget_norm is None
        return {g: GATE_SCALE if is_plain else getattr(self, f"{g}_gate_scale") for g in GATES}

    @property
    def hidden(self) -> Quantization:
        if self.hidden_scale:
            return Quantization(self.hidden_scale, self.hidden_zero_point)
        return Quantization(2**-7) if self.projection else self.output_state.quantization

    def shapes(self) -> list[Shape]:
        if self.main_type.is_quantized:
            is_tanh, zero = self.activation is LstmActivation.TANH, self.hidden_zero_point
            self.require(
                is_tanh, "activation", "must be tanh in int8", self.activation.name.lower()
            )
            self.require(-128 <= zero <= 127, "hidden_zero_point", "must be from -128 to 127", zero)
        elif self.has("hidden_scale"):
            self.refuse("input", "must be quantized for the gates to have scales", self.main_type)
        return super().shapes()

    def new_cell(self, math: Arithmetic) -> Cell:
        if not self.main_type.is_quantized:
            return super().new_cell(math)
        is_bound = isinstance(math, IntervalArithmetic)
        return (BoundingSequenceCell if is_bound else FixedPointSequenceCell)(Roles(self), math)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.require(p.main.is_quantized or not p.has("hidden_scale"))
        super().randomize(p)
        if p.main.is_quantized:
            p.set(activation="tanh")
            randomize_scales(p)


class BidirectionalLstm(Bidirectional, name="BIDIRECTIONAL_SEQUENCE_LSTM", code=42, since=3):
    """Runs one LSTM cell forward in time and another backward, each with its own optional parts.

    With auxiliary weights, both cells read `aux_input` beside `input` (cross-linking). Without
    them, the backward cell reads it in place of `input` (parallel linking, feature level 4). CTS
    overrules the documentation: the backward weights are then as wide as `aux_input`, which always
    follows `time_major`. `merge_outputs` joins the backward output to the forward one, and leaves
    out `bw_output`.
    """

    cell = LstmCell
    aux_weights = ("fw_aux_to_forget", "bw_aux_to_forget")
    may_end_before = ("new_fw_output_state",)

    fw_input_to_input, fw_input_to_forget, fw_input_to_cell, fw_input_to_output = gate_slots(rank=2)
    fw_recurrent_to_input, fw_recurrent_to_forget, fw_recurrent_to_cell, fw_recurrent_to_output = (
        gate_slots(rank=2)
    )
    fw_cell_to_input, fw_cell_to_forget, fw_cell_to_output = optional_weights(3, rank=1)
    fw_input_bias, fw_forget_bias, fw_cell_bias, fw_output_bias = gate_slots(rank=1)
    fw_projection = OptionalInput(rank=2, litert_types=dynamic_int8)
    fw_projection_bias = OptionalInput(rank=1)

    bw_input_to_input, bw_input_to_forget, bw_input_to_cell, bw_input_to_output = gate_slots(rank=2)
    bw_recurrent_to_input, bw_recurrent_to_forget, bw_recurrent_to_cell, bw_recurrent_to_output = (
        gate_slots(rank=2)
    )
    bw_cell_to_input, bw_cell_to_forget, bw_cell_to_output = optional_weights(3, rank=1)
    bw_input_bias, bw_forget_bias, bw_cell_bias, bw_output_bias = gate_slots(rank=1)
    bw_projection = OptionalInput(rank=2, litert_types=dynamic_int8)
    bw_projection_bias = OptionalInput(rank=1)

    fw_output_state = Input(rank=2)
    fw_cell_state = Input(rank=2)
    bw_output_state = Input(rank=2)
    bw_cell_state = Input(rank=2)

    aux_input = OptionalInput(rank=3)
    fw_aux_to_input, fw_aux_to_forget, fw_aux_to_cell, fw_aux_to_output = optional_weights(
        4, rank=2
    )
    bw_aux_to_input, bw_aux_to_forget, bw_aux_to_cell, bw_aux_to_output = optional_weights(
        4, rank=2
    )

    activation = Choice(LstmActivation, "tanh")
    cell_clip = Number(0, minimum=0)
    projection_clip = Number(0, minimum=0)
    merge_outputs = Flag()
    time_major = Flag()

    fw_input_norm, fw_forget_norm, fw_cell_norm, fw_output_norm = optional_slots(4, rank=1)
    bw_input_norm, bw_forget_norm, bw_cell_norm, bw_output_norm = optional_slots(4, rank=1)

    new_fw_output_state = Output(rank=2, since=4)
    new_fw_cell_state = Output(rank=2, since=4)
    new_bw_output_state = Output(rank=2, since=4)
    new_bw_cell_state = Output(rank=2, since=4)
