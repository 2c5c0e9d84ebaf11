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


class Step(NamedTuple):
    """A Step is an operation that is about to run, with its surroundings.

    `shapes` are its outputs', `graphs` leads from the main graph to its own, and `writers` maps the
    `id` of each operand computed so far to the operation that wrote it.
    """

    op: Any
    shapes: Sequence[Shape]
    driver: CorrectDriver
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
    """Shows each step to an optional watcher, and applies the first fault that fires there."""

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
        if fault := next((each for each in self._faults if each.fires(step)), None):
            results = self._planted(fault, step)
        else:
            results = super().evaluate(op, shapes)
        self._writers.update({id(output.operand): op for _, output in op.results})
        return results

    def _planted(self, fault: KernelFault, step: Step) -> list[Array]:
        self.math = self.arithmetic_for(step.op)
        try:
            results = fault.effect(step)
        except IndexError as error:  # Wrong arguments can take a kernel past a buffer's end.
            outcome = Outcome(Status.CRASHED, Stage.EXECUTE, message=f"a wild access: {error}")
            raise DriverFailure(outcome) from None
        if isinstance(step.op, ControlFlow):
            return results
        # A driver fills the buffers that it is given, however wrong its idea of their shapes.
        return [
            values if DYNAMIC in shape else np.resize(values, shape)
            for values, shape in zip(results, step.shapes, strict=True)
        ]
