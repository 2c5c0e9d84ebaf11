"""Drivers that look at each step before they run it."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from conformance.model import Array, Graph, Model, Shape
from conformance.ops import DYNAMIC, Op
from conformance.ops.control_flow import ControlFlow
from conformance.targets.protocol import Outcome, Stage, Status
from conformance.targets.simulated.arithmetic import Hardware
from conformance.targets.simulated.faults.fault import Breakdown, Fault, Step
from conformance.targets.simulated.honest import HonestDriver

Watcher: TypeAlias = Callable[[Step], None]


class WatchedDriver(HonestDriver):
    """Shows each step to a watcher, and plants the first fault that fires there."""

    def __init__(
        self,
        hardware: Hardware,
        model: Model,
        timeout: float,
        faults: Sequence[Fault],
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

    def _planted(self, fault: Fault, step: Step) -> list[Array]:
        self.math = self.arithmetic_for(step.op)
        try:
            results = fault.effect(step)
        except IndexError as error:  # Wrong arguments can take a kernel past a buffer's end.
            outcome = Outcome(Status.CRASHED, Stage.EXECUTE, message=f"a wild access: {error}")
            raise Breakdown(outcome) from None
        if isinstance(step.op, ControlFlow):
            return results
        # A driver fills the buffers that it is given, however wrong its idea of their shapes.
        return [
            values if DYNAMIC in shape else np.resize(values, shape)
            for values, shape in zip(results, step.shapes, strict=True)
        ]
