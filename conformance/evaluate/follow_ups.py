"""Settles, by a follow-up case, the two outcomes that alone could put the blame in the wrong place.

A runtime may allow a driver to fail on results of unknown shape, so after such a failure the same
model is sent with the shapes given. A repeat with other inputs may go wrong through those inputs or
through being a repeat, so those inputs are then sent to a fresh compilation.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from conformance.cases import Case
from conformance.choices import Mode
from conformance.evaluate.expected import Expected, run_reference
from conformance.evaluate.preparation import PreparedCase
from conformance.evaluate.repeats import RepeatChecker
from conformance.evaluate.verdict import excuse, judge_reference
from conformance.judge import Verdict
from conformance.model import Array, Graph, Operand, Shape
from conformance.ops import Op
from conformance.reference import Executor
from conformance.results import ResultWithEvidence
from conformance.targets.protocol import Identity, Outcome, Status


def due(
    prepared: PreparedCase, mode: Mode, target: Identity, outcome: Outcome
) -> tuple[PreparedCase, Mode] | None:
    """Returns the follow-up that an outcome needs, with its mode. Few outcomes need one."""
    if prepared.case.expect_error:
        return None
    if outcome.status is Status.COMPUTED:
        checker = RepeatChecker(prepared, mode, outcome)
        if not checker.is_doubtful_on_other_inputs():
            return None
        if prepared.expected.compare(outcome.outputs).ours.verdict.fails:
            return None
        failure = checker.failure_on_other_inputs()
        return failure and (_without_other_inputs(failure.expected), mode)
    if not excuse(prepared.in_mode(mode).case.model, target, outcome):
        return None
    case = _with_shapes_given(prepared.case)
    bounded = run_reference(replace(case, tolerance="bounds"), prepared.timeout)
    if excuse(case.model, target, outcome) or not bounded.has_certain_shapes:
        return None  # A result is empty, changes its shape in a loop, or may rightly have another.
    mode = Mode.SYNC if mode is Mode.DYNAMIC else mode
    return _without_other_inputs(bounded._replace(case=case)), mode


def settle(first: ResultWithEvidence, follow_up: ResultWithEvidence) -> ResultWithEvidence:
    """Returns a case's result, given its first one and that of its follow-up."""
    before, after = first.result.verdict, follow_up.result.verdict
    if before is Verdict.UNSUPPORTED and after.fails:
        message = f"{follow_up.result.message}. That is with its results' shapes given"
        return follow_up.changed(message=message)
    if after is Verdict.NOT_RUN and not before.fails:
        return follow_up
    if first.evidence and follow_up.evidence and before is after:
        outputs = zip(first.evidence.actual, follow_up.evidence.actual, strict=False)
        if all(a.tobytes() == b.tobytes() for a, b in outputs):
            return follow_up.changed(cts_verdict=first.result.cts_verdict)
    return first


def _without_other_inputs(expected: Expected) -> PreparedCase:
    return PreparedCase(expected, judge_reference(expected).result)


def _with_shapes_given(case: Case) -> Case:
    recorder = _ShapeRecorder()
    recorder.execute(case.model, case.inputs)
    graphs: dict[Graph, Graph] = {}
    for graph in case.model.graphs:
        operands = (recorder.declared(operand, graphs) for operand in graph.operands)
        graphs[graph] = replace(graph, operands=tuple(operands))
    return replace(case, model=replace(case.model, main=graphs[case.model.main]))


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
