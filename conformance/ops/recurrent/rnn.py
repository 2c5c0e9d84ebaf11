"""Defines the basic recurrent cell, and the three operations that run it."""

from collections.abc import Mapping
from typing import Any

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Op, RandomPlan
from conformance.ops.framework.params import INT_SCALAR, Activation, Flag, FuseCode
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS, dynamic_int8
from conformance.ops.recurrent.cell import WORKING_BYTES, Cell, Roles, Sources
from conformance.ops.recurrent.sequences import Bidirectional, Unidirectional


class RnnCell(Cell):
    state_roles = ("state",)

    @staticmethod
    def check(roles: Roles, batches: int, widths: Mapping[str, int]) -> list[Shape]:
        units = roles["input_weights"].shape[0]
        for source, width in {**widths, "recurrent": units}.items():
            roles.require_shape(f"{source}_weights", units, width)
        roles.require_shape("bias", units)
        roles.require_shape("state", batches, units)
        return [(batches, units)]

    @staticmethod
    def randomize(p: RandomPlan, prefix: str, batches: int, widths: Mapping[str, int]) -> None:
        units = p.size(35)
        for source, width in {**widths, "recurrent": units}.items():
            p.need(f"{prefix}{source}_weights", units, width, fan_in=width)
        p.need(f"{prefix}bias", units)
        p.need(f"{prefix}state", batches, units)

    def step(self, sources: Sources) -> Array:
        activation: FuseCode = self.roles.parameter("activation")
        sources = {**sources, "recurrent": self.states[0]}
        by_role = {f"{name}_weights": source for name, source in sources.items()}
        self.states = [activation(self.weighted(by_role, self.values["bias"]))]
        return self.states[0]


class ZeroOrOne(Flag):
    def decode(self, op: Op, values: list[Any]) -> bool:
        op.require(values[0] in (0, 1), self.name, "must be 0 or 1", values[0])
        return bool(values[0])


def _cell_slots() -> tuple[Input, ...]:
    weights = (Input(rank=2, litert_types=dynamic_int8) for _ in range(2))
    return *weights, Input(rank=1), Input(rank=2)


class Rnn(Op, name="RNN", code=24):
    """One step of activation(input @ input_weights.T + state @ recurrent_weights.T + bias).

    The result is both the new state and the output.
    """

    types = FLOATS
    working_bytes = WORKING_BYTES

    input = Input(rank=2)
    input_weights, recurrent_weights, bias, state = _cell_slots()
    activation = Activation()
    new_state = Output(rank=2)
    output = Output(rank=2)

    def shapes(self) -> list[Shape]:
        batches, width = self.input.shape
        return RnnCell.check(Roles(self), batches, {"input": width}) * 2

    def compute(self, math: Arithmetic) -> list[Array]:
        return [RnnCell(Roles(self), math).step({"input": math.real(self.input)})] * 2

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        RnnCell.randomize(p, "", p.shape[0], {"input": p.shape[1]})


class UnidirectionalRnn(Unidirectional, name="UNIDIRECTIONAL_SEQUENCE_RNN", code=93, since=3):
    """Runs RNN over an input of shape [batches, time, width], or time first if `time_major`."""

    cell = RnnCell
    may_end_before = ("new_state",)

    input_weights, recurrent_weights, bias, state = _cell_slots()
    activation = Activation()
    time_major = ZeroOrOne(type=INT_SCALAR)
    output = Output(rank=3)
    new_state = Output(rank=2, since=4)


class BidirectionalRnn(Bidirectional, name="BIDIRECTIONAL_SEQUENCE_RNN", code=43, since=3):
    """Runs one RNN cell forward in time and another backward.

    With auxiliary weights, both cells read `aux_input` beside `input` (cross-linking). Without
    them, the backward cell reads it in place of `input`, whatever its width (parallel linking,
    feature level 4). `merge_outputs` joins the backward output to the forward one, and leaves out
    `bw_output`.
    """

    cell = RnnCell
    aux_weights = ("fw_aux_weights", "bw_aux_weights")
    may_end_before = ("new_fw_state",)

    fw_input_weights, fw_recurrent_weights, fw_bias, fw_state = _cell_slots()
    bw_input_weights, bw_recurrent_weights, bw_bias, bw_state = _cell_slots()
    aux_input = OptionalInput(rank=3)
    fw_aux_weights = OptionalInput(rank=2, litert_types=dynamic_int8)
    bw_aux_weights = OptionalInput(rank=2, litert_types=dynamic_int8)
    activation = Activation()
    time_major = Flag()
    merge_outputs = Flag()
    new_fw_state = Output(rank=2, since=4)
    new_bw_state = Output(rank=2, since=4)
