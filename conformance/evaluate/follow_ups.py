"""Makes the follow-up case for a first outcome that alone could put the blame in the wrong place.

NNAPI lets a driver fail on results of unknown shape, so after such a failure the same model is sent
with the shapes given. A repeat with other inputs may go wrong through those inputs or through being
a repeat, so those inputs are then sent to a fresh compilation.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from conformance.cases import Case
from conformance.evaluate.expected import Expected, run_reference
from conformance.evaluate.preparation import PreparedCase
from conformance.evaluate.verdict import has_open_results, judge_reference
from conformance.model import Array, Graph, Operand, Shape
from conformance.ops import Op
from conformance.reference import Executor
from conformance.runner.options import DEFAULT_TIMEOUT


def on_its_own(answered: Expected) -> PreparedCase:
    """Returns a case that is executed with its own inputs only."""
    return PreparedCase(answered, judge_reference(answered).result, None)


def with_shapes_given(case: Case) -> PreparedCase | None:
    """Returns the case with the shape of every result declared, where NNAPI can express that.

    It can't where a result is empty, changes its shape in a loop, or may rightly have another.
    """
    recorder = _ShapeRecorder()
    recorder.execute(case.model, case.inputs)
    graphs: dict[Graph, Graph] = {}
    for graph in case.model.graphs:
        operands = (recorder.declared(operand, graphs) for operand in graph.operands)
        graphs[graph] = replace(graph, operands=tuple(operands))
    case = replace(case, model=replace(case.model, main=graphs[case.model.main]))
    if has_open_results(case.model):
        return None
    bounded = run_reference(replace(case, tolerance="bounds"), DEFAULT_TIMEOUT)
    return on_its_own(bounded._replace(case=case)) if bounded.has_certain_shapes else None


class _ShapeRecorder(Executor):
    """Executes a model, and notes every shape that each operand takes."""

    def __init__(self) -> None:
        super().__init__()
        self._shapes: dict[int, set[Shape]] = defaultdict(set)  # By the operand's `id`.

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        results = super().evaluate(op, shapes)
        for tensor in op.input_tensors:
            if tensor.known_data is not None:
                self._shapes[id(tensor.operand)].add(tensor.known_data.shape)
        for (_, tensor), values in zip(op.results, results, strict=True):
            self._shapes[id(tensor.operand)].add(values.shape)
        return results

    def declared(self, operand: Operand, subgraphs: dict[Graph, Graph]) -> Operand:
        """Returns the operand with its shape, if it had only one, and with its new subgraph."""
        if operand.subgraph:
            return operand._replace(subgraph=subgraphs[operand.subgraph])
        shapes = self._shapes[id(operand)]
        is_open = len(shapes) == 1 and not operand.is_fully_specified
        return operand._replace(shape=min(shapes)) if is_open else operand
