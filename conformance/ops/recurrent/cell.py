"""Provides what every recurrent cell has: tensors by role, and states that pass between steps."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.dynamic_range import quantizing_error

Sources: TypeAlias = Mapping[str, Array]
"""Holds what weights multiply, by the word that starts their names: input, aux or recurrent."""

MOST_WEIGHTS = 2**18
"""A larger layer is computed some units at a time, as the bounds copy the weights many times."""
WORKING_BYTES = 48
"""So an operation with a Cell takes only this much for each element of its tensors."""


class Roles(dict[str, Tensor]):
    """Holds one cell's tensors that have a value, by their slots' names less the prefix."""

    def __init__(self, op: Op, prefix: str = "") -> None:
        self.op = op
        self.prefix = prefix
        for slot in op.input_slots:
            is_ours = isinstance(slot, TensorSlot) and slot.name.startswith(prefix)
            if is_ours and (tensor := getattr(op, slot.name)) is not None:
                self[slot.name.removeprefix(prefix)] = tensor

    def parameter(self, name: str, default: object = None) -> Any:
        """Returns a parameter, which both directions share, or the default if the op lacks it."""
        return getattr(self.op, name, default)

    def require_shape(self, role: str, *shape: int) -> None:
        if role in self:
            self.op.require_shape(self.prefix + role, shape)

    def require_with(self, role: str, leader: str) -> None:
        if leader in self and role not in self:
            rule = f"must have a value where {self.prefix}{leader} has one"
            self.op.refuse(self.prefix + role, rule, "be omitted")

    def forbid_without(self, role: str, leader: str) -> None:
        if role in self and leader not in self:
            rule = f"must be omitted where {self.prefix}{leader} is"
            self.op.refuse(self.prefix + role, rule, "have a value")

    def require_all_or_none(self, leader: str, *others: str) -> None:
        for role in others:
            self.require_with(role, leader)
            self.forbid_without(role, leader)


class Cell:
    """A Cell is one time step of a layer. A subclass gives its rules and its formula."""

    state_roles: ClassVar[Sequence[str]]
    """Names the states. The first one is the step's output too."""

    def __init__(self, roles: Roles, math: Arithmetic) -> None:
        self.roles = roles
        self.math = math
        self.values = {role: self.real(role) for role in roles}
        self.states = [self.values[role] for role in self.state_roles]

    @staticmethod
    def check(roles: Roles, batches: int, widths: Mapping[str, int]) -> list[Shape]:
        """Checks the rules against each source's width, and returns the states' shapes."""
        raise NotImplementedError

    @staticmethod
    def randomize(p: RandomPlan, prefix: str, batches: int, widths: Mapping[str, int]) -> None:
        """Requests random tensors that `check` would pass."""
        raise NotImplementedError

    def step(self, sources: Sources) -> Array:
        """Advances the states, and returns the output."""
        raise NotImplementedError

    def real(self, role: str) -> Array:
        read = self.math.dequantized if self._is_dynamic_range(role) else self.math.real
        return read(self.roles[role])

    def weighted(self, sources: Sources, bias: Reals = 0) -> Reals:
        """Adds up the weighted sources as one sum, since a driver may mix their terms."""
        dynamic = [role for role in sources if self._is_dynamic_range(role)]
        parts = {
            role: self.math.activations(sources[role], sources[role].shape[1]) for role in dynamic
        }
        row: Any = np.concatenate(list({**sources, **parts}.values()), axis=1)
        tables = [self.values[role] for role in sources]
        units, step = len(tables[0]), max(MOST_WEIGHTS // row.shape[1], 1)
        sums: Any
        if units <= step:
            sums = self._products(row, tables, bias)
        else:
            cuts = [np.s_[at : at + step] for at in range(0, units, step)]
            biases: Any = np.full(units, bias) if np.isscalar(bias) else bias
            some = [self._products(row, [t[cut] for t in tables], biases[..., cut]) for cut in cuts]
            sums = np.concatenate(some, axis=1)
        if not isinstance(self.math, IntervalArithmetic):
            return sums
        for role in dynamic:
            x: Any = sources[role]
            its_weights = REFERENCE.real(self.roles[role]).T
            sums = sums.widened(quantizing_error(np.matmul, x, its_weights, x.shape[1]))
        return sums

    def _products(self, row: Any, tables: list[Array], bias: Reals) -> Reals:
        limits.check_time()
        weights: Any = np.concatenate(tables, axis=1).T
        if isinstance(self.math, IntervalArithmetic):
            return self.math.products(np.matmul, row, weights, row.lift(bias))
        return self.math.matmul(row, weights) + bias

    def _is_dynamic_range(self, role: str) -> bool:
        return self.roles.op.main_type.is_float and self.roles[role].type.is_quantized

    def unroll(self, sequences: Sources, *, backward: bool = False) -> Array:
        """Steps through time-major sequences. Each output stands at its input's time."""
        direction = -1 if backward else 1
        outputs = [
            self.step({name: steps[time] for name, steps in sequences.items()})
            for time in limits.in_time(range(len(sequences["input"]))[::direction])
        ]
        return np.stack(outputs[::direction])
