"""What a planted fault is: where it fires, and what it does there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from conformance.model import Array, Graph, Model, Shape
from conformance.ops import OPERATIONS, Op, Tensor
from conformance.ops.definition.slots import Slot
from conformance.targets.protocol import Job, Mode, Outcome
from conformance.targets.simulated.honest import HonestDriver

Kinds: TypeAlias = type[Op] | tuple[type[Op], ...]
Condition: TypeAlias = Callable[[Any], object]
"""Of a bound operation, which is of the fault's kinds."""


class Step(NamedTuple):
    """An operation that is about to run, and its surroundings. `writers` is by operand `id`."""

    op: Any
    shapes: Sequence[Shape]
    driver: HonestDriver
    graphs: Sequence[Graph]
    writers: Mapping[int, Op]

    def run(self) -> list[Array]:
        return list(self.op.evaluate(self.driver, self.shapes))

    def writer(self, tensor: Tensor) -> Any:
        return self.writers.get(id(tensor.operand))

    def follows(self, kinds: Kinds) -> bool:
        return any(isinstance(self.writer(tensor), kinds) for tensor in self.op.input_tensors)

    def is_output(self, tensor: Tensor) -> bool:
        return any(operand is tensor.operand for operand in self.graphs[0].output_operands)


Effect: TypeAlias = Callable[[Step], list[Array]]


class Breakdown(Exception):
    """The driver gives no results."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class Fault:
    """Fires on these kinds of operation, `when` the operation and `where` its step are so."""

    name: str
    description: str
    kinds: Kinds
    effect: Effect
    when: Condition | None = None
    where: Callable[[Step], object] | None = None

    def fires(self, step: Step) -> bool:
        return bool(
            isinstance(step.op, self.kinds)
            and (self.when is None or self.when(step.op))
            and (self.where is None or self.where(step))
        )


@dataclass(frozen=True)
class Oversight:
    """Slots whose rules the driver doesn't check, so that it runs invalid models."""

    name: str
    description: str
    overlooks: Callable[[Slot[Any]], object]


@dataclass(frozen=True)
class Mishandling:
    """The kernels are right, and what surrounds them isn't: memory, modes or repeats.

    It fires on a model with one of these kinds of operation, in this mode or in any.
    """

    name: str
    description: str
    kinds: Kinds
    effect: Callable[[Job, Outcome], Outcome]
    mode: Mode | None = None

    def fires(self, model: Model) -> bool:
        return any(issubclass(OPERATIONS[name], self.kinds) for name in model.operation_names)
