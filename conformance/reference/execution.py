"""Runs a valid model, one operation after the other."""

import math
import time
from collections.abc import Sequence

import numpy as np

from conformance import limits
from conformance.model import Array, Graph, Model, Operand, Shape, format_shape, shapes_agree
from conformance.ops import OPERATIONS, Arithmetic, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.ops.definition.latitude import Latitude, Unspecified
from conformance.reference.schedule import Schedule, schedule
from conformance.reference.validation import initial_tensors, located


class LoopError(InvalidModelError):
    """Loops ran for too long. NNAPI refuses that too, by its loop timeout."""


class Executor:
    """One execution of a model that `check_model` has passed.

    A simulated driver hands in its own arithmetic, and overrides `evaluate`.
    """

    def __init__(self, arithmetic: Arithmetic | None = None, timeout: float = math.inf) -> None:
        self.math = arithmetic or Arithmetic()
        self._timeout = timeout
        self._deadline = math.inf
        self._iterations_left = limits.LOOP_ITERATIONS.value
        self._byte_limit = limits.CASE_BYTES.value
        self._live_bytes = 0
        self.peak_bytes = 0
        """The most that results held at one time."""
        self._schedules: dict[Graph, Schedule] = {}
        # By the array's `id`, which subgraphs pass on. Holding the array keeps that unique.
        self._latitudes: dict[int, tuple[Array, Latitude]] = {}

    def execute(self, model: Model, inputs: Sequence[Array | None]) -> list[Array]:
        """Raises InvalidModelError for a rule that only computed values break."""
        self._deadline = time.monotonic() + self._timeout
        with np.errstate(all="ignore"):  # Overflow to infinity is an answer like any other.
            return self.run(model.main, inputs)

    def latitude(self, result: Array) -> Latitude | None:
        """How a correct implementation may differ from a result of `execute`, rounding aside."""
        return self._latitudes.get(id(result), (None, None))[1]

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        return op.evaluate(self, shapes)

    def count_iteration(self) -> None:
        self._iterations_left -= 1
        if self._iterations_left < 0:
            raise LoopError(limits.LOOP_ITERATIONS.refusal("WHILE seems endless: it"))

    def run(self, graph: Graph, inputs: Sequence[Array | None]) -> list[Array]:
        if time.monotonic() > self._deadline:
            raise LoopError(f"the model was still running after {self._timeout:g} s; see --timeout")
        if graph not in self._schedules:
            self._schedules[graph] = schedule(graph)
        order, last_use = self._schedules[graph]
        tensors = initial_tensors(graph, inputs)
        bytes_before = self._live_bytes
        freeable: dict[int, int] = {}
        for step, position in enumerate(order):
            name, reads, writes = graph.operations[position]
            with located(graph, position):
                op = OPERATIONS[name]([tensors[i] for i in reads], [tensors[i] for i in writes])
                results = self._results(op, [graph.operands[i] for i in writes])
            for index, values in zip(writes, results, strict=True):
                tensors[index] = Tensor(graph.operands[index], values.shape, values)
                self._live_bytes += values.nbytes
                if index not in graph.outputs:
                    freeable[index] = values.nbytes
            self.peak_bytes = max(self.peak_bytes, self._live_bytes)
            for index in reads + writes:
                if index in freeable and last_use[index] == step:
                    tensors[index] = Tensor(graph.operands[index])
                    self._live_bytes -= freeable.pop(index)
        self._live_bytes = bytes_before
        return [tensors[index].data for index in graph.outputs]

    def _results(self, op: Op, outputs: list[Operand]) -> list[Array]:
        try:
            shapes = op.infer()
        except NotKnownYet:  # A subgraph's result may have any rank.
            shapes = []
        needed = self._live_bytes + sum(map(abs, map(Operand.byte_size, outputs, shapes)))
        if needed > self._byte_limit:
            limits.CASE_BYTES.check(needed, f"the size of the tensors at {op.name}")
        results = self.evaluate(op, shapes)
        for operand, values in zip(outputs, results, strict=True):
            if not shapes_agree(operand.shape, values.shape):
                rule = f"must have shape {format_shape(values.shape)}"
                message = f"{op.name}: {operand.name} {rule}, not {format_shape(operand.shape)}"
                raise InvalidModelError(message)
        self._note_latitudes(op, results)
        return results

    def _note_latitudes(self, op: Op, results: list[Array]) -> None:
        latitudes = op.latitudes(results)
        if self._latitudes and any(id(t.known_data) in self._latitudes for t in op.deciding_inputs):
            latitudes = dict.fromkeys(range(len(results)), Unspecified())
        for position, latitude in latitudes.items():
            self._latitudes[id(results[position])] = results[position], latitude
