"""Decodes NNAPI's flat list of operands into tensors by role and parameters by name."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from conformance.cases.literals import as_lists, same_operand
from conformance.cases.lowering import encode_params, omitted
from conformance.cases.mistakes import Problem
from conformance.model import Graph, Operand, Operation, Storage
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.definition.params import Choice, EachDimension, Flag, Pair, Param
from conformance.ops.definition.signature import Match, Span
from conformance.ops.definition.slots import Form, Slot
from conformance.ops.definition.window import Padding, PaddingCode

SIDE_ORDER = ("height", "width", "top", "bottom", "left", "right")


class NamedForm(NamedTuple):
    """Holds an operation's tensors by role, in NNAPI's order, and its parameters by name."""

    roles: dict[str, list[int | None]]
    params: dict[str, object]


def named_parameters(
    graph: Graph, operation: Operation, *, defaults: bool = False
) -> dict[str, object]:
    """Returns the constant parameters as a case spells them, or none if no signature fits."""
    params = {}
    for slot, parts, start, stop in spans_of(graph, operation):
        value = _param_value(slot, parts, [graph.operands[i] for i in operation.inputs[start:stop]])
        if value is not None and (defaults or not _is_default(slot, value)):
            params[slot.name] = value
    return params


def named_form(graph: Graph, operation: Operation, kept: Collection[int] = ()) -> NamedForm | None:
    """Returns named arguments that encode to the same operands, or None if there are none.

    The operands in `kept` stay tensors, even where they could be written as parameters.
    """
    if match := _match(graph, operation):
        # If its defaults would allow a shorter signature, the last operand must stay a tensor.
        for keep_last in (False, True):
            form = _decoded(graph, operation, match, kept, keep_last)
            if form and _encodes_back(graph, operation, form):
                return form
    return None


def spans_of(graph: Graph, operation: Operation) -> Sequence[Span]:
    """Returns where each slot lies in the operation's inputs, or nothing if no signature fits."""
    match = _match(graph, operation)
    return match.spans if match else ()


def _match(graph: Graph, operation: Operation) -> Match | None:
    types = tuple(graph.operands[index].type for index in operation.inputs)
    with suppress(InvalidModelError):
        return OPERATIONS[operation.name].signatures.match_inputs(types)
    return None


def _decoded(
    graph: Graph, operation: Operation, match: Match, kept: Collection[int], keep_last: bool
) -> NamedForm | None:
    form = NamedForm({}, {})
    has_roles = not any(slot.variadic for slot, *_ in match.spans)
    for slot, parts, start, stop in match.spans:
        indexes = operation.inputs[start:stop]
        operands = [graph.operands[index] for index in indexes]
        stays = any(i in kept for i in indexes) or (keep_last and stop == len(operation.inputs))
        is_plain = all(each.storage is Storage.COPY for each in operands)
        value = _param_value(slot, parts, operands) if is_plain and not stays else None
        if value is not None:
            if not _is_default(slot, value):
                form.params[slot.name] = value
        elif not (slot.takes_tensor or (has_roles and len(indexes) == 1)):
            return None
        else:
            absent = [omitted("", slot, part.types(match.main_type)[0]) for part in parts]
            form.roles[slot.name] = [
                None if slot.omittable and not stays and same_operand(operand, other) else index
                for index, operand, other in zip(indexes, operands, absent, strict=True)
            ]
    return form


def _encodes_back(graph: Graph, operation: Operation, form: NamedForm) -> bool:
    op = OPERATIONS[operation.name]
    places = {index: n for n, index in enumerate({*operation.inputs, *operation.outputs})}
    operands = [graph.operands[index] for index in places]
    roles = {
        role: [None if index is None else places[index] for index in indexes]
        for role, indexes in form.roles.items()
    }
    try:
        outputs = [places[index] for index in operation.outputs]
        encoded = encode_params(op, roles, form.params, operands, outputs).inputs
    except Problem:
        return False
    return len(encoded) == len(operation.inputs) and all(
        place == places[index] or same_operand(operands[place], graph.operands[index])
        for place, index in zip(encoded, operation.inputs, strict=True)
    )


def _param_value(slot: Slot[Any], parts: Form, operands: Sequence[Operand]) -> object:
    """Returns a parameter's value as a case spells it, or None if it isn't a constant one."""
    values = [
        as_lists(o.value) for o in operands if o.value is not None and o.value.shape == o.shape
    ]
    if not isinstance(slot, Param) or len(values) < len(operands):
        return None
    if isinstance(slot, Padding) and len(values) == 1:
        return PaddingCode(values[0]).name.lower() if values[0] in (1, 2) else None
    if isinstance(slot, Padding | Pair) and len(set(values)) > 1:
        sides = {part.label: value for part, value in zip(parts, values, strict=True)}
        return {side: sides[side] for side in SIDE_ORDER if side in sides}
    if isinstance(slot, Choice) and values[0] in slot.options:
        return slot.options[values[0]].name.lower()
    if isinstance(slot, Flag) and values[0] in (0, 1):
        return bool(values[0])
    return values[0]


def _is_default(slot: Slot[Any], value: Any) -> bool:
    default = getattr(slot, "default", None)
    if isinstance(default, EachDimension):
        return all(each == default.value for each in np.ravel(value))
    if isinstance(default, float) and isinstance(value, float):  # Spelled with the fewest digits.
        return bool(np.float32(value) == np.float32(default))
    return bool(value == default)
