"""Defines the three kinds of planted fault, and the driver that applies those in kernels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from conformance.choices import Mode
from conformance.model import Array, Graph, Model, Shape
from conformance.ops import DYNAMIC, OPERATIONS, Op, Tensor
from conformance.ops.control_flow import ControlFlow
from conformance.ops.framework.slots import Slot
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Job, Outcome, Status
from conformance.targets.simulated.arithmetic import Hardware
from conformance.targets.simulated.correct import CorrectDriver

Kinds: TypeAlias = type[Op] | tuple[type[Op], ...]
Condition: TypeAlias = Callable[[Any], object]
"""A Condition tests one use of an operation, which is of one of the fault's kinds."""
Misreading: TypeAlias = Mapping[str, Callable[[Any], object]]
"""A Misreading maps an operation's slots or methods to functions that give their wrong values."""


class Step(NamedTuple):
    """A Step is an operation that is about to run, with its surroundings.

    `shapes` are its outputs', `graphs` leads from the main graph to its own, and `writers` maps the
    `id` of each operand computed so far to the operation that wrote it.

    Where several faults fire, each one's effect changes the step and calls `run`, which passes it
    on to the `later_effects`.
    """

    op: Any
    shapes: Sequence[Shape]
    driver: CorrectDriver
    graphs: Sequence[Graph]
    writers: Mapping[int, Op]
    later_effects: Sequence["Effect"] = ()
    misreadings: Sequence[Misreading] = ()
    """Are applied just before the kernel runs, because a later effect may replace `op`."""

    def run(self) -> list[Array]:
        """Returns the results, under the effects that have not had their turn yet."""
        if self.later_effects:
            effect, *later = self.later_effects
            return self._in_buffers(effect(self._replace(later_effects=later)))
        for slots in self.misreadings:
            vars(self.op).update({name: read(self.op) for name, read in slots.items()})
        return list(self.op.evaluate(self.driver, self.shapes))

    def _in_buffers(self, results: list[Array]) -> list[Array]:
        """Fills the buffers as a driver does, however wrong its idea of their shapes."""
        if isinstance(self.op, ControlFlow):
            return results
        return [
            values if DYNAMIC in shape else np.resize(values, shape)
            for values, shape in zip(results, self.shapes, strict=True)
        ]

    def writer(self, tensor: Tensor) -> Any:
        return self.writers.get(id(tensor.operand))

    def follows(self, kinds: Kinds) -> bool:
        return any(isinstance(self.writer(tensor), kinds) for tensor in self.op.input_tensors)

    def is_output(self, tensor: Tensor) -> bool:
        return any(operand is tensor.operand for operand in self.graphs[0].output_operands)


Effect: TypeAlias = Callable[[Step], list[Array]]


class DriverFailure(Exception):
    """An effect raises this to end the job with an outcome that has no results."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class KernelFault:
    """Has its `effect` on these kinds of operation, if `when(op)` and `where(step)` both hold."""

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
class ValidationFault:
    """Leaves the rules of some slots unchecked, so that the driver runs invalid models."""

    name: str
    description: str
    overlooks: Callable[[Slot[Any]], object]


@dataclass(frozen=True)
class ExecutionFault:
    """Changes a whole job's outcome, as a fault in memory, in a mode or in repeats would.

    It fires on a model with one of these kinds of operation, in `mode` or, with none, in any.
    """

    name: str
    description: str
    kinds: Kinds
    effect: Callable[[Job, Outcome], Outcome]
    mode: Mode | None = None

    def fires(self, model: Model) -> bool:
        return any(issubclass(OPERATIONS[name], self.kinds) for name in model.operation_names)


Watcher: TypeAlias = Callable[[Step], None]


class WatchedDriver(CorrectDriver):
    """Shows each step to an optional watcher, and applies every fault that fires there."""

    def __init__(
        self,
        hardware: Hardware,
        model: Model,
        timeout: float,
        faults: Sequence[KernelFault],
        watch: Watcher | None,
    ) -> None:
        super().__init__(hardware, model, timeout)
        self._faults = faults
        self._watch = watch
        self._graphs: list[Graph] = []
        self._writers: dict[int, Op] = {}

    def run(self, graph: Graph, inputs: Sequence[Array | None]) -> list[Array]:
        outer_writers, self._writers = self._writers, {}
        self._graphs.append(graph)
        results = super().run(graph, inputs)
        self._graphs.pop()
        self._writers = outer_writers
        return results

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        step = Step(op, shapes, self, self._graphs, self._writers)
        if self._watch:
            self._watch(step)
        if effects := [each.effect for each in self._faults if each.fires(step)]:
            results = self._planted(step._replace(later_effects=effects))
        else:
            results = super().evaluate(op, shapes)
        self._writers.update({id(output.operand): op for _, output in op.results})
        return results

    def _planted(self, step: Step) -> list[Array]:
        self.math = self.arithmetic_for(step.op)
        try:
            return step.run()
        except IndexError as error:  # Wrong arguments can take a kernel past a buffer's end.
            outcome = Outcome(Status.CRASHED, Stage.EXECUTE, message=f"a wild access: {error}")
            raise DriverFailure(outcome) from None
