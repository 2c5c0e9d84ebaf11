"""Checks each rule that needs no computing, and finds what a model needs of NNAPI."""

import math
import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance import limits
from conformance.model import LITERT_ONLY, Array, Graph, Model, Operand, OperandType, format_shape
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet
from conformance.ops.framework.types import BIASES, PER_CHANNEL, QUANT4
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
    """Holds the feature level that a model needs, and whether it is free of rounding.

    If NNAPI can't express the model, `nnapi_gap` says why, and the level is LITERT_ONLY.
    """

    feature_level: int
    is_exact: bool
    nnapi_gap: str = ""


def check_model(
    model: Model, inputs: Sequence[Array | None] | None = None, *, for_nnapi: bool = False
) -> Analysis:
    """Raises InvalidModelError or LimitError. Rules on computed values wait for the Executor.

    With `for_nnapi`, a model that NNAPI can't express is invalid too.
    """
    try:
        return _analysis(model, inputs, for_nnapi=True)
    except InvalidModelError as error:
        if for_nnapi:
            raise
        refusal = f"on NNAPI, {error}"
    is_exact = _analysis(model, inputs, for_nnapi=False).is_exact
    return Analysis(LITERT_ONLY, is_exact, _unknown_to_nnapi(model) or _lacking(model) or refusal)


def check_invalid_model(model: Model, inputs: Sequence[Array | None] | None) -> Analysis:
    """Analyses a model that NNAPI must refuse. It may prove invalid only when it is computed."""
    if unknown := _unknown_to_nnapi(model):
        return Analysis(LITERT_ONLY, is_exact=False, nnapi_gap=unknown)
    try:
        return check_model(model, inputs, for_nnapi=True)
    except InvalidModelError:
        return Analysis(feature_level=1, is_exact=False)


def _unknown_to_nnapi(model: Model) -> str:
    """Names what NNAPI has no code for, so that it couldn't even be asked to refuse the model."""
    operands = [operand for graph in model.graphs for operand in graph.operands]
    unknown = [name for name in model.operation_names if OPERATIONS[name].code is None]
    unknown += [f"type {each.type}" for each in operands if each.type.feature_level == LITERT_ONLY]
    unknown += ["scales by block" for each in operands if each.quantization.block_size]
    unknown += ["sparse constants" for each in operands if each.sparse_block is not None]
    unknown += [
        "tensors of rank 0" for each in operands if each.type.is_tensor and each.shape == ()
    ]
    return f"NNAPI has no {unknown[0]}" if unknown else ""


def _lacking(model: Model) -> str:
    """Names a main type or a slot of a valid model that NNAPI's form of its operation lacks."""
    for graph in model.graphs:
        for operation in graph.operations:
            op = OPERATIONS[operation.name]
            types = tuple(graph.operands[index].type for index in operation.inputs)
            spans, main, _ = op.signatures.match_inputs(types)
            if op.type_level(main) == LITERT_ONLY:
                return f"NNAPI has no {op.name} of {main}"
            if slots := [slot.name for slot, *_ in spans if not slot.is_in_nnapi]:
                return f"NNAPI's {op.name} has no {' or '.join(slots)}"
    return ""


def _analysis(model: Model, inputs: Sequence[Array | None] | None, *, for_nnapi: bool) -> Analysis:
    for operand, value in zip(model.main.input_operands, inputs or (), strict=False):
        if value is not None and not value.size:
            message = f"{operand.name} is empty, and NNAPI takes no empty input to a model"
            raise InvalidModelError(message, operand=operand.name)
    if for_nnapi and (unknown := _unknown_to_nnapi(model)):
        raise InvalidModelError(unknown)
    level, is_exact, size = RELAXED_LEVEL if model.relaxed else 1, True, 0
    for graph in model.graphs:
        tensors = initial_tensors(graph, inputs if graph is model.main else None)
        _check_structure(graph)
        for _, op, _ in infer_graph(graph, tensors, for_nnapi=for_nnapi):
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
    if (block := operand.sparse_block) is not None:
        shape = () if operand.value is None else operand.value.shape
        if not 0 < len(block) == len(shape) or any(map(operator.mod, shape, block)):
            rule = f"is sparse, and must have blocks that divide {format_shape(operand.shape)}"
            raise operand_error(operand, rule, format_shape(block))


def _has_many_scales(operand: Operand) -> bool:
    has_list = bool(operand.quantization.channel_scales)
    return operand.type is PER_CHANNEL or (operand.type is QUANT4 and has_list)


def _check_scale(operand: Operand) -> None:
    type_, (scale, zero_point, *_) = operand.type, operand.quantization
    if type_.is_quantized and not _has_many_scales(operand):
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have a positive scale", f"{scale:.8g}")
    elif type_ in BIASES:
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
    _, _, scales, dim, block_size = operand.quantization
    if not _has_many_scales(operand):
        if scales:
            raise operand_error(operand, "must have no channel_scales", len(scales))
        return
    shape = operand.shape or ()
    if dim >= len(shape) or not shape[dim]:
        rule = f"must have a channel_dim that is a known dimension of {format_shape(operand.shape)}"
        raise operand_error(operand, rule, dim)
    if block_size and (dim or shape[-1] % block_size):
        rule = f"must have channel_dim 0, and a block_size that divides {shape[-1]}"
        raise operand_error(operand, rule, f"{dim} and {block_size}")
    count = math.prod(shape) // block_size if block_size else shape[dim]
    if len(scales) != count:
        raise operand_error(operand, f"must have {count} channel_scales", len(scales))
    for scale in scales:
        if not 0 < scale < math.inf:
            raise operand_error(operand, "must have positive channel_scales", f"{scale:.8g}")
