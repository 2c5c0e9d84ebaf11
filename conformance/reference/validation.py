"""Checks each of NNAPI's rules that needs no computing, and finds a model's feature level."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance import limits
from conformance.model import Array, Graph, Model, Operand, OperandType, format_shape
from conformance.ops import InvalidModelError, NotKnownYet
from conformance.reference.inference import infer_graph, initial_tensors, locate, operand_error
from conformance.reference.schedule import schedule

RELAXED_LEVEL = 2
UNKNOWN_SHAPES_LEVEL = 3
ASYMMETRIC = (
    OperandType.TENSOR_QUANT8_ASYMM,
    OperandType.TENSOR_QUANT8_ASYMM_SIGNED,
    OperandType.TENSOR_QUANT16_ASYMM,
)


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
            _check_operand(operand)
        schedule(graph)
    except InvalidModelError as error:
        raise locate(error, graph, None) from None


def _check_operand(operand: Operand) -> None:
    """Checks an operand's quantization, and that a constant's data fit its shape."""
    if operand.type.is_quantized or any(operand.quantization):
        _check_scale(operand)
        _check_channels(operand)
    if operand.value is not None and operand.value.shape != operand.shape:
        rule = f"is a constant, and must have the shape of its data, {list(operand.value.shape)}"
        raise operand_error(operand, rule, format_shape(operand.shape))
    if operand.value is not None and not operand.value.size:
        raise operand_error(operand, "is a constant, and must hold a value", "be empty")


def _check_scale(operand: Operand) -> None:
    type_, (scale, zero_point, _, _) = operand.type, operand.quantization
    if type_.is_quantized and type_ is not OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL:
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have a positive scale", f"{scale:.8g}")
    elif type_ is OperandType.TENSOR_INT32:
        if not 0 <= scale < math.inf:
            raise operand_error(operand, "must have a scale of at least 0", f"{scale:.8g}")
    elif scale:
        raise operand_error(operand, "must have no scale", f"{scale:.8g}")
    if type_ in ASYMMETRIC:
        low, high = type_.integer_range
        if not low <= zero_point <= high:
            raise operand_error(operand, f"must have a zero point from {low} to {high}", zero_point)
    elif zero_point:
        raise operand_error(operand, "must have a zero point of 0", zero_point)


def _check_channels(operand: Operand) -> None:
    scales, dim = operand.quantization.channel_scales, operand.quantization.channel_dim
    if operand.type is not OperandType.TENSOR_QUANT8_SYMM_PER_CHANNEL:
        if scales:
            raise operand_error(operand, "must have no channel_scales", len(scales))
        return
    shape = operand.shape or ()
    if dim >= len(shape) or not shape[dim]:
        rule = f"must have a channel_dim that is a known dimension of {format_shape(operand.shape)}"
        raise operand_error(operand, rule, dim)
    if len(scales) != shape[dim]:
        raise operand_error(operand, f"must have {shape[dim]} channel_scales", len(scales))
    for scale in scales:
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have positive channel_scales", f"{scale:.8g}")
