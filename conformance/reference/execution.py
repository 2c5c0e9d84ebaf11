"""Runs a valid model, one operation after the other."""

import math
from collections.abc import Sequence

import numpy as np

from conformance import limits
from conformance.model import Array, Graph, Model, Shape, format_shape, shapes_agree
from conformance.ops import OPERATIONS, Arithmetic, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.reference.inference import initial_tensors, locate, with_inputs
from conformance.reference.parts import Parts
from conformance.reference.schedule import schedule

BYTES_PER_ITERATION = 2**18
"""An iteration counts once more for each time it computes this much, so no loop runs long."""
SHARE_OF_BOUNDS = 4
"""The bounds take about this many times the working memory of a kernel."""


def _steps(graph: Graph) -> dict[int, list[int]]:
    """Maps each operation's position, in running order, to the results to free after it."""
    steps: dict[int, list[int]] = {position: [] for position in schedule(graph)}
    last_use = {}
    for position in steps:
        _, reads, writes, _ = graph.operations[position]
        last_use.update(dict.fromkeys(reads + writes, position))
    results = {index for operation in graph.operations for index in operation.outputs}
    for index in results.difference(graph.outputs):
        steps[last_use[index]].append(index)
    return steps


class Executor:
    """Executes, once, a model that `check_model` has passed.

    A simulated driver hands in its own arithmetic, and overrides `compute`.
    """

    for_nnapi = False
    """Says that NNAPI's own rules bind the shapes and values that are computed, too."""

    def __init__(self, arithmetic: Arithmetic | None = None, timeout: float = math.inf) -> None:
        self.math = arithmetic or Arithmetic()
        self.peak_bytes = 0
        """This is the most memory that results held at one time."""
        self._timeout = timeout
        self.iterations = 0
        """This counts the turns of every WHILE."""
        self.iterations_left = limits.LOOP_ITERATIONS.value
        self.byte_limit = limits.CASE_BYTES.value
        """Results that would hold more than this at one time aren't computed."""
        self._work_limit = limits.WORK_BYTES.value
        self._live_bytes = 0
        self._computed_bytes = 0
        self._plans: dict[Graph, tuple[list[Tensor], dict[int, list[int]]]] = {}
        # The key is the array's `id`, which subgraphs pass on. Holding the array keeps it unique.
        self._nondeterminism: dict[int, tuple[Array, Nondeterminism]] = {}

    def execute(self, model: Model, inputs: Sequence[Array | None]) -> list[Array]:
        """Returns the outputs. Raises InvalidModelError if computed values break a rule."""
        late = f"the host was still computing it after {self._timeout:g} s; see --timeout"
        # Overflow to infinity is an answer like any other.
        with limits.time_limit(self._timeout, late), np.errstate(all="ignore"):
            return self.run(model.main, inputs)

    def nondeterminism_of(self, result: Array) -> Nondeterminism | None:
        """Says how, beyond rounding, a correct driver may differ from a result of `execute`."""
        return self._nondeterminism.get(id(result), (None, None))[1]

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        """Computes an operation's results, in parts if it is large."""
        if parts := Parts(op, shapes):
            return [parts.joined(lambda part: self.compute(part.op, [part.shape])[0])]
        return self.compute(op, shapes)

    def compute(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        return op.evaluate(self, shapes)

    def memory_needed(self, op: Op, elements: int, result_bytes: int) -> int:
        """Estimates the bytes that an operation takes, if it computes so many elements at once."""
        return elements * op.working_bytes // SHARE_OF_BOUNDS + result_bytes

    def decide(self, condition: Array) -> bool:
        return bool(condition.flat[0])

    def count_iteration(self) -> None:
        """Counts one iteration, and refuses an endless loop as NNAPI's loop timeout does."""
        self.iterations += 1
        self.iterations_left -= 1 + self._computed_bytes // BYTES_PER_ITERATION
        self._computed_bytes = 0
        if self.iterations_left < 0:
            subject = "WHILE seems endless: counting a heavy turn as several, it"
            raise InvalidModelError(limits.LOOP_ITERATIONS.refusal(subject))

    def run(self, graph: Graph, inputs: Sequence[Array | None]) -> list[Array]:
        """Runs one graph. IF and WHILE call this for their subgraphs."""
        if graph not in self._plans:
            self._plans[graph] = initial_tensors(graph), _steps(graph)
        declared, steps = self._plans[graph]
        tensors = with_inputs(declared, graph, inputs)
        bytes_before = self._live_bytes
        for position, finished in steps.items():
            name, reads, writes, _ = graph.operations[position]
            try:
                operands = [tensors[i] for i in reads], [declared[i] for i in writes]
                op = OPERATIONS[name](*operands, for_nnapi=self.for_nnapi)
                results = self._results(op)
            except InvalidModelError as error:
                raise locate(error, graph, position) from None
            for index, values in zip(writes, results, strict=True):
                tensors[index] = Tensor(graph.operands[index], values.shape, values)
                self._live_bytes += values.nbytes
                self._computed_bytes += values.nbytes
            self.peak_bytes = max(self.peak_bytes, self._live_bytes)
            for index in finished:
                self._live_bytes -= tensors[index].data.nbytes
                tensors[index] = declared[index]
        self._live_bytes = bytes_before
        return [tensors[index].data for index in graph.outputs]

    def _results(self, op: Op) -> list[Array]:
        limits.check_time()
        try:
            shapes = op.infer()
        except NotKnownYet:  # A subgraph's result may have any rank.
            shapes = []
        outputs = zip(op.results, shapes, strict=False)
        size = sum(abs(output.operand.byte_size(shape)) for (_, output), shape in outputs)
        if (live := self._live_bytes + size) > self.byte_limit:
            subject = f"the size of the tensors at {op.name} ({live:,} bytes)"
            raise limits.LimitError(limits.CASE_BYTES.refusal(subject))
        parts = Parts(op, shapes)
        if (needed := self.memory_needed(op, parts.elements, size)) > self._work_limit:
            limits.WORK_BYTES.check(needed, f"the memory that {op.name} would take")
        results = self.evaluate(op, shapes)
        for (slot, output), values in zip(op.results, results, strict=True):
            if not shapes_agree(declared := output.operand.shape, values.shape):
                rule = f"must have shape {format_shape(values.shape)}"
                op.refuse(slot.name, rule, format_shape(declared))
        self._note_nondeterminism(op, parts, results)
        return results

    def _note_nondeterminism(self, op: Op, parts: Parts, results: list[Array]) -> None:
        nondeterminism = parts.unspecified(results[0]) if parts else op.nondeterminism(results)
        if self._nondeterminism and any(
            id(t.known_data) in self._nondeterminism for t in op.deciding_inputs
        ):
            nondeterminism = dict.fromkeys(range(len(results)), Unspecified(inherited=True))
        for position, kind in nondeterminism.items():
            self._nondeterminism[id(results[position])] = results[position], kind
