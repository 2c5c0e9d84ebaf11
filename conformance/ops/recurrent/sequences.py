"""Unrolls a cell over time, in one direction or in both."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Op, RandomPlan, Tensor
from conformance.ops.framework.params import Flag
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS
from conformance.ops.recurrent.cell import WORKING_BYTES, Cell, Roles


class _Unrolled(Op):
    types = FLOATS
    working_bytes = WORKING_BYTES
    cell: ClassVar[type[Cell]]

    input = Input(rank=3)
    time_major: Flag

    @property
    def batches(self) -> int:
        return self.input.shape[1 if self.time_major else 0]

    @property
    def returns_states(self) -> bool:
        return self.has(self.output_slots[-1].name)

    def swap_unless_time_major(self, sequence: Array) -> Array:
        return sequence if self.time_major else sequence.swapaxes(0, 1)

    @staticmethod
    def randomize_batches(p: RandomPlan) -> int:
        """Draws the batches and the steps. Steps are mostly few, as each widens the bounds."""
        time, batches = (0, 1) if p["time_major"] else (1, 0)
        if p.given is None:
            p.resize(time, p.small() if p.chance(0.85) else p.pick((8, 17, 33)))
        p.require(p.shape[time] <= 33)
        return p.shape[batches]


class Unidirectional(_Unrolled):
    def shapes(self) -> list[Shape]:
        states = self.cell.check(Roles(self), self.batches, {"input": self.input.shape[2]})
        return [(*self.input.shape[:2], states[0][1]), *(states if self.returns_states else ())]

    def new_cell(self, math: Arithmetic) -> Cell:
        return self.cell(Roles(self), math)

    def compute(self, math: Arithmetic) -> list[Array]:
        cell = self.new_cell(math)
        outputs = cell.unroll({"input": self.swap_unless_time_major(math.real(self.input))})
        return [self.swap_unless_time_major(outputs), *(cell.states if self.returns_states else ())]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        cls.cell.randomize(p, "", cls.randomize_batches(p), {"input": p.shape[2]})


class Bidirectional(_Unrolled):
    """Runs two cells, whose slots start with `fw_` and `bw_`."""

    aux_weights: ClassVar[Sequence[str]]
    """Names a forward and a backward slot that have values only if the cells are cross-linked."""

    aux_input: OptionalInput
    merge_outputs: Flag

    output = Output(rank=3)
    bw_output = Output(rank=3, conditional=True)

    @property
    def is_parallel_linked(self) -> bool:
        return self.aux_input is not None and getattr(self, self.aux_weights[0]) is None

    def sources(self, prefix: str) -> dict[str, Tensor]:
        if self.aux_input is None:
            return {"input": self.input}
        if self.is_parallel_linked:
            return {"input": self.input if prefix == "fw_" else self.aux_input}
        return {"input": self.input, "aux": self.aux_input}

    def usual_output_count(self) -> int:
        return 1 if self.merge_outputs else 2

    def level_for_arguments(self) -> int:
        return 4 if self.is_parallel_linked else 1

    def shapes(self) -> list[Shape]:
        roles = Roles(self)
        roles.require_all_or_none(*self.aux_weights)
        roles.forbid_without(self.aux_weights[0], "aux_input")
        steps = self.input.shape[:2]
        if self.aux_input is not None:
            self.require_shape("aux_input", (*steps, self.aux_input.shape[2]))
        forward, backward = self._state_shapes("fw_"), self._state_shapes("bw_")
        widths = [forward[0][1], backward[0][1]]
        outputs = [(*steps, width) for width in ([sum(widths)] if self.merge_outputs else widths)]
        return [*outputs, *(forward + backward if self.returns_states else ())]

    def compute(self, math: Arithmetic) -> list[Array]:
        outputs, states = [], []
        for prefix in ("fw_", "bw_"):
            cell = self.cell(Roles(self, prefix), math)
            sequences = {
                name: self.swap_unless_time_major(math.real(tensor))
                for name, tensor in self.sources(prefix).items()
            }
            unrolled = cell.unroll(sequences, backward=prefix == "bw_")
            outputs.append(self.swap_unless_time_major(unrolled))
            states += cell.states
        if self.merge_outputs:
            outputs = [np.concatenate(outputs, axis=2)]
        return outputs + states if self.returns_states else outputs

    def _state_shapes(self, prefix: str) -> list[Shape]:
        widths = {name: tensor.shape[2] for name, tensor in self.sources(prefix).items()}
        return self.cell.check(Roles(self, prefix), self.batches, widths)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        batches, linking = cls.randomize_batches(p), p.pick(("", "cross", "parallel"))
        widths = {"input": p.shape[2]}
        if linking == "cross":
            widths["aux"] = p.pick((p.shape[2], p.size(12)))
        if linking:
            p.need("aux_input", *p.shape[:2], widths.get("aux", p.shape[2]))
        for prefix in ("fw_", "bw_"):
            cls.cell.randomize(p, prefix, batches, widths)
