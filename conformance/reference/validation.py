"""Everything that can be checked and inferred without computing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance import limits
from conformance.model import Array, Graph, Model, Operand, Shape
from conformance.ops import DYNAMIC, OPERATIONS, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.reference.operands import check_argument, check_operand
from conformance.reference.schedule import schedule

RELAXED_LEVEL = 2
UNKNOWN_SHAPES_LEVEL = 3


class Analysis(NamedTuple):
    """`is_exact` says that no operation of the model rounds."""

    feature_level: int
    is_exact: bool


def check_model(model: Model, inputs: Sequence[Array | None] | None = None) -> Analysis:
    """Raise InvalidModelError or LimitError. Rules that wait for a computed value stay open."""
    for operand, value in zip(model.main.input_operands, inputs or (), strict=False):
        if value is not None and not value.size:
            message = f"{operand.name} is empty, and NNAPI takes no empty input to a model"
            raise InvalidModelError(message, operand=operand.name)
    level, is_exact, size = RELAXED_LEVEL if model.relaxed else 1, True, 0
    for graph in model.graphs:
        tensors = list(map(before_computing, graph.operands))
        if graph is model.main and inputs is not None:
            tensors = with_inputs(tensors, graph, inputs)
        for op in _checked_operations(graph, tensors):
            level = max(level, op.signature_level)
            with suppress(NotKnownYet):
                level = max(level, op.level_for_arguments())
            try:
                is_exact = is_exact and op.is_exact
            except NotKnownYet:
                is_exact = False
        level = max(level, *(operand.type.feature_level for operand in graph.operands))
        if not all(operand.is_fully_specified for operand in graph.output_operands):
            level = max(level, UNKNOWN_SHAPES_LEVEL)
        size += sum(t.operand.byte_size(t.known_shape or t.operand.shape or ()) for t in tensors)
    limits.CASE_BYTES.check(size, "the size of the case's tensors")
    return Analysis(level, is_exact)


def before_computing(operand: Operand) -> Tensor:
    """What the declaration alone tells of an operand."""
    if operand.value is not None:
        return Tensor(operand, operand.value.shape, operand.value)
    shape = operand.shape if operand.is_fully_specified else None
    return Tensor(operand, shape, omitted=operand.omitted)


def as_result(operand: Operand, inferred: Shape | None) -> Tensor:
    if inferred is None or DYNAMIC in inferred:
        return before_computing(operand)
    return Tensor(operand, inferred)


def with_inputs(
    declared: list[Tensor], graph: Graph, inputs: Sequence[Array | None]
) -> list[Tensor]:
    tensors = declared.copy()
    for index, value in zip(graph.inputs, inputs, strict=True):
        if value is not None:
            check_argument(graph.operands[index], value)
        tensors[index] = Tensor.holding(graph.operands[index], value)
    return tensors


def locate(error: InvalidModelError, graph: Graph, operation: int | None) -> InvalidModelError:
    """Note where it arose, unless a subgraph has done so."""
    if error.graph is None:
        error.graph = graph.name
        error.operation = operation if error.operation is None else error.operation
    return error


def _checked_operations(graph: Graph, tensors: list[Tensor]) -> Iterator[Op]:
    """In running order, noting each result's shape in `tensors`."""
    position = None
    try:
        for operand in graph.operands:
            check_operand(operand)
        for position in schedule(graph).order:
            name, inputs, outputs = graph.operations[position]
            op = OPERATIONS[name]([tensors[i] for i in inputs], [tensors[i] for i in outputs])
            op.check_quantization()
            with suppress(NotKnownYet):
                for index, shape in zip(outputs, op.infer(), strict=True):
                    tensors[index] = as_result(graph.operands[index], shape)
            yield op
    except InvalidModelError as error:
        raise locate(error, graph, position) from None
