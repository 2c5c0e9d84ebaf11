"""Writes the text that `inspect` shows: a case's operations, tensors and memory."""

from collections.abc import Iterator, Sequence

from conformance.cases import Case
from conformance.cli.terminal import columns
from conformance.errors import ConformanceError
from conformance.model import Array, Graph, format_shape
from conformance.reference.inspection import Inspection, Lifetime, given_bytes, steps
from conformance.runtimes.litert import litert_gap

HEADINGS = ("tensor", "role", "type", "shape", "bytes", "first use", "last use", "output")


def describe_case(case: Case) -> Iterator[str]:
    inspection, refusal = Inspection(), ""
    try:
        case.check()
        inspection.execute(case.model, case.inputs)
    except ConformanceError as error:
        refusal = str(error)
    yield f"{case.id}  ({case.location})"
    yield from _describe_graph(case.model.main, inspection, case.inputs)
    for graph in case.model.graphs[:-1]:
        yield f"\nsubgraph {graph.name}"
        yield from _describe_graph(graph, inspection, ())
    if refusal:
        yield f"\nThe reference refuses it: {refusal}"
        return
    given, results = given_bytes(case.model, case.inputs), inspection.peak_bytes
    yield f"\n{case.nnapi_gap}" if case.nnapi_gap else f"\nfeature level: {case.feature_level}"
    if gap := litert_gap(case):
        yield gap
    yield f"peak memory: {given + results} bytes ({given} given, {results} computed)"


def _describe_graph(
    graph: Graph, inspection: Inspection, inputs: Sequence[Array | None]
) -> Iterator[str]:
    def names(indexes: Sequence[int]) -> str:
        return ", ".join(graph.operands[index].name for index in indexes)

    yield ""
    for step, (name, reads, writes, _) in enumerate(steps(graph)):
        yield f"  {step}: {names(writes)} = {name}({names(reads)})"
    yield ""
    yield from columns([HEADINGS, *map(_row, inspection.lifetimes(graph, inputs))], indent=2)


def _row(life: Lifetime) -> list[str]:
    numbers = (
        "-" if n is None else str(n) for n in (life.byte_size, life.first_use, life.last_use)
    )
    shape = "scalar" if not life.operand.type.is_tensor else format_shape(life.shape)
    is_output = "yes" if life.role == "output" else "no"
    return [life.operand.name, life.role, str(life.operand.type), shape, *numbers, is_output]
