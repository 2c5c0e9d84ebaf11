"""Defines the three LSTMs in floating point."""

from collections.abc import Mapping, Sequence

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Op, RandomPlan
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.ops.framework.params import Choice, Flag, Number
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS
from conformance.ops.recurrent.cell import Roles
from conformance.ops.recurrent.lstm_cell import LstmActivation, LstmCell, gate_slots, optional_slots
from conformance.ops.recurrent.sequences import Bidirectional, Unidirectional


class _OneCell(Op):
    """Holds the slots that LSTM and its unrolled form start with."""

    types = FLOATS

    input = Input(rank=2)
    input_to_input, input_to_forget, input_to_cell, input_to_output = gate_slots(rank=2)
    recurrent_to_input, recurrent_to_forget, recurrent_to_cell, recurrent_to_output = gate_slots(
        rank=2
    )
    cell_to_input, cell_to_forget, cell_to_output = optional_slots(3, rank=1)
    input_bias, forget_bias, cell_bias, output_bias = gate_slots(rank=1)
    projection = OptionalInput(rank=2)
    projection_bias = OptionalInput(rank=1)
    output_state = Input(rank=2)
    cell_state = Input(rank=2)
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
    """Runs LSTM over an input of shape [batches, time, width], or time first if `time_major`."""

    cell = LstmCell
    may_end_before = ("new_output_state",)

    time_major = Flag()
    input_norm, forget_norm, cell_norm, output_norm = optional_slots(4, rank=1)
    output = Output(rank=3)
    new_output_state = Output(rank=2, since=4)
    new_cell_state = Output(rank=2, since=4)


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
    fw_cell_to_input, fw_cell_to_forget, fw_cell_to_output = optional_slots(3, rank=1)
    fw_input_bias, fw_forget_bias, fw_cell_bias, fw_output_bias = gate_slots(rank=1)
    fw_projection = OptionalInput(rank=2)
    fw_projection_bias = OptionalInput(rank=1)

    bw_input_to_input, bw_input_to_forget, bw_input_to_cell, bw_input_to_output = gate_slots(rank=2)
    bw_recurrent_to_input, bw_recurrent_to_forget, bw_recurrent_to_cell, bw_recurrent_to_output = (
        gate_slots(rank=2)
    )
    bw_cell_to_input, bw_cell_to_forget, bw_cell_to_output = optional_slots(3, rank=1)
    bw_input_bias, bw_forget_bias, bw_cell_bias, bw_output_bias = gate_slots(rank=1)
    bw_projection = OptionalInput(rank=2)
    bw_projection_bias = OptionalInput(rank=1)

    fw_output_state = Input(rank=2)
    fw_cell_state = Input(rank=2)
    bw_output_state = Input(rank=2)
    bw_cell_state = Input(rank=2)

    aux_input = OptionalInput(rank=3)
    fw_aux_to_input, fw_aux_to_forget, fw_aux_to_cell, fw_aux_to_output = optional_slots(4, rank=2)
    bw_aux_to_input, bw_aux_to_forget, bw_aux_to_cell, bw_aux_to_output = optional_slots(4, rank=2)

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
