"""Checks each of NNAPI's rules that needs no computing, and finds a model's feature level."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance import limits
from conformance.model import Array, Graph, Model
from conformance.ops import InvalidModelError, NotKnownYet
from conformance.reference.inference import as_result as as_result
from conformance.reference.inference import before_computing as before_computing
from conformance.reference.inference import infer_graph, initial_tensors, locate
from conformance.reference.inference import with_inputs as with_inputs
from conformance.reference.operands import check_operand
from conformance.reference.schedule import schedule

RELAXED_LEVEL = 2
UNKNOWN_SHAPES_LEVEL = 3


class Analysis(NamedTuple):
    """Holds the feature level that a model needs, and whether it is free of rounding."""

    feature_level: int
    is_exact: bool


def check_model(model: Model, inputs: Sequence[Array | None] | None = None) -> Analysis:
    """Raises InvalidModelError or LimitError. Rules on computed values wait for the Executor."""
    for operand, value in zip(model.main.input_operands, inputs or (), strict=False):
        if value is not None and not value.size:
            message = f"{operand.name} is empty, and NNAPI takes no empty input to a model"
            raise InvalidModelError(message, operand=operand.name)
    level, is_exact, size = RELAXED_LEVEL if model.relaxed else 1, True, 0
    for graph in model.graphs:
        tensors = initial_tensors(graph, inputs if graph is model.main else None)
        _check_structure(graph)
        for _, op, _ in infer_graph(graph, tensors):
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


def _check_structure(graph: Graph) -> None:
    try:
        for operand in graph.operands:
            check_operand(operand)
        schedule(graph)
    except InvalidModelError as error:
        raise locate(error, graph, None) from None
