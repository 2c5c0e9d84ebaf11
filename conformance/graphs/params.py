"""Converts between an operation's named arguments and NNAPI's flat list of operands.

Case files and GraphBuilder give tensors by role, such as `filter`, and parameters by name, such as
`stride`. NNAPI takes both as operands, in the order of one of the operation's signatures.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from conformance.graphs.errors import FieldError, quoted, unknown
from conformance.graphs.values import as_lists, checked_cast, exact_numbers, same_operand
from conformance.model import (
    UNQUANTIZED,
    Graph,
    Operand,
    OperandType,
    Operation,
    Quantization,
    Storage,
)
from conformance.ops import OPERATIONS, InvalidModelError, Op
from conformance.ops.framework.params import Choice, EachDimension, Flag, Pair, Param, SpellingError
from conformance.ops.framework.signature import Match, Signature, Span
from conformance.ops.framework.slots import Form, Inputs, Slot, TensorSlot
from conformance.ops.framework.types import FLOAT32
from conformance.ops.framework.window import Padding, PaddingCode
from conformance.phrases import counted, one_of

Roles: TypeAlias = Mapping[str, Sequence[int | None]]
"""Maps each slot's name to the indexes of its operands. None is an omitted operand."""

SIDE_ORDER = ("height", "width", "top", "bottom", "left", "right")
"""Cases spell the parts of a pair or a padding in this order."""


def encode_params(
    op: type[Op],
    roles: Roles,
    params: Mapping[str, object],
    operands: list[Operand],
    outputs: Sequence[int],
) -> Operation:
    """Returns the operation in NNAPI's form, and appends its parameters to `operands`."""
    encoded = {name: encode_param(op, name, value) for name, value in params.items()}
    inputs = OperandEncoder(op, roles, encoded, operands, outputs).inputs()
    return Operation(op.name, inputs, tuple(outputs))


def roles_in_order(
    op: type[Op], arguments: Sequence[int | None], params: Mapping[str, object]
) -> Roles:
    """Assigns positional tensors to the slots that aren't given under `params`."""
    slots = [slot for slot in op.input_slots if slot.takes_tensor and slot.name not in params]
    spare = len(arguments) - len(slots)
    if spare > 0 and not any(slot.variadic for slot in slots):
        names = ", ".join(slot.name for slot in slots)
        message = f"{op.name} takes {counted(len(slots), 'tensor')} ({names}), not {len(arguments)}"
        raise FieldError(f"{message}; parameters go under `params`", "inputs")
    roles, start = {}, 0
    for slot in slots:
        stop = start + (max(0, 1 + spare) if slot.variadic else 1)
        if arguments[start:stop]:
            roles[slot.name] = arguments[start:stop]
        start = stop
    return roles


def roles_by_name(op: type[Op], arguments: Mapping[str, int | None]) -> Roles:
    names = [slot.name for slot in op.input_slots if not slot.variadic]
    for role in arguments.keys() - names:
        raise FieldError(unknown(f"{op.name} input", role, names), "inputs", role, at_key=True)
    return {role: [index] for role, index in arguments.items()}


def encode_param(op: type[Op], name: str, value: object) -> list[Any]:
    """Returns the values of the operands that one named parameter becomes."""
    params = {slot.name: slot for slot in op.input_slots if isinstance(slot, Param)}
    if not params:
        raise FieldError(f"{op.name} has no parameters", at_key=True)
    if name not in params:
        raise FieldError(unknown(f"{op.name} parameter", name, params), at_key=True)
    try:
        return params[name].encode(value)
    except SpellingError:
        raise FieldError(f"{name} must be {params[name].spelling}, not {quoted(value)}") from None


class OperandEncoder:
    """Builds an operation's input list, and appends the constants that it needs to `operands`."""

    def __init__(
        self,
        op: type[Op],
        roles: Roles,
        params: Mapping[str, list[Any]],
        operands: list[Operand],
        outputs: Sequence[int],
    ) -> None:
        self._op = op
        self._roles = roles
        self._params = params
        self._operands = operands
        self._output = operands[outputs[0]] if outputs else None

    def inputs(self) -> tuple[int, ...]:
        """Returns the input indexes, in the oldest signature that expresses the arguments."""
        for name in self._roles.keys() & self._params.keys():
            raise FieldError(f"{name} is given both as an input and as a parameter", "params", name)
        fitting = [each for each in self._op.signatures.inputs if self._expresses(each)]
        if not fitting:
            given = ", ".join([*self._params] or [*self._roles])
            raise FieldError(f"no signature of {self._op.name} takes {given} together", "params")
        for signature in fitting:
            if not self._missing(signature):
                main = self._main_type(signature)
                return tuple(i for pair in signature.forms for i in self._fill(*pair, main))
        example = f"`conformance ops {self._op.name}` shows an example"
        options = dict.fromkeys(" and ".join(self._missing(each)) for each in fitting)
        raise FieldError(f"{self._op.name} needs {one_of(options)}; {example}")

    def _values(self, slot: Slot[Any]) -> list[Any] | None:
        if slot.name in self._params:
            return self._params[slot.name]
        if slot.name not in self._roles and isinstance(slot, Param) and slot.default is not None:
            return slot.encode(self._default(slot))
        return None

    def _default(self, slot: Param[Any]) -> object:
        if not isinstance(slot.default, EachDimension):
            return slot.default
        first = self._roles.get(self._op.input_slots[0].name, [None])[0]
        shape = None if first is None else self._operands[first].shape
        if not shape:
            raise FieldError(f"{self._op.name} needs {slot.name}, as its input's rank is unknown")
        return [slot.default.value] * len(shape)

    def _expresses(self, signature: Signature) -> bool:
        forms = dict(signature.forms)
        for slot in self._op.input_slots:
            indexes, values = self._roles.get(slot.name, ()), self._values(slot)
            if slot in forms:
                count = len(indexes or values or forms[slot])
                if count != len(forms[slot]) and not slot.variadic:
                    return False
            elif any(index is not None for index in indexes) or (
                isinstance(slot, Param)
                and slot.name in self._params
                and (slot.default is None or values != slot.encode(slot.default))
            ):
                return False
        return True

    def _missing(self, signature: Signature) -> list[str]:
        return [
            slot.name
            for slot, _ in signature.forms
            if slot.name not in self._roles
            and self._values(slot) is None
            and (slot.fewest if isinstance(slot, Inputs) else not slot.omittable)
        ]

    def _main_type(self, signature: Signature) -> OperandType:
        for slot, form in signature.forms:
            index = self._roles.get(slot.name, [None])[0]
            if index is not None and (main_types := self._op.signatures.main_types(slot, form)):
                return main_types.get(self._operands[index].type, self._op.types[0])
        if self._output is not None and self._output.type in self._op.all_types:
            return self._output.type
        return next(iter(self._op.types), FLOAT32)

    def _fill(self, slot: Slot[Any], form: Form, main: OperandType) -> list[int]:
        name = f"{self._output.name if self._output else 'output'}.{slot.name}"
        values = self._values(slot)
        if values is None:
            indexes = self._roles.get(slot.name, [] if slot.variadic else [None])
            type_ = form[0].types(main)[0]
            return [self._add(omitted(name, slot, type_)) if i is None else i for i in indexes]
        constants = []
        for part, value in zip(form, values, strict=True):
            type_ = part.types(main)[0]
            try:
                data = checked_cast(exact_numbers(value, type_), type_)
            except FieldError as error:
                raise FieldError(f"{slot.name}: {error}", "params", slot.name) from None
            label = f"{name}.{part.label}" if part.label else name
            constants.append(self._add(Operand(label, type_, data.shape, value=data)))
        return constants

    def _add(self, operand: Operand) -> int:
        self._operands.append(operand)
        return len(self._operands) - 1


def omitted(name: str, slot: Slot[Any], type_: OperandType) -> Operand:
    """Returns the operand that stands for a slot's omitted value."""
    ranks = slot.nnapi_ranks if isinstance(slot, TensorSlot) else ()
    rank = ranks[0] if ranks else int(type_.is_tensor)
    # NNAPI checks the scale even of an operand that has no value.
    quantization = Quantization(1.0) if type_.is_quantized else UNQUANTIZED
    return Operand(name, type_, (0,) * rank, quantization, omitted=True)


class NamedArguments(NamedTuple):
    """Holds an operation's tensors by role, in NNAPI's order, and its parameters by name."""

    roles: dict[str, list[int | None]]
    params: dict[str, object]


def named_parameters(
    graph: Graph, operation: Operation, *, defaults: bool = False
) -> dict[str, object]:
    """Returns the constant parameters as a case spells them, or none if no signature fits."""
    params = {}
    for slot, form, start, stop in spans_of(graph, operation):
        value = _param_value(slot, form, [graph.operands[i] for i in operation.inputs[start:stop]])
        if value is not None and (defaults or not _is_default(slot, value)):
            params[slot.name] = value
    return params


def decode_params(
    graph: Graph, operation: Operation, kept: Collection[int] = ()
) -> NamedArguments | None:
    """Returns named arguments that encode to the same operands, or None if there are none.

    The operands in `kept` stay tensors, even where they could be written as parameters.
    """
    if match := _match(graph, operation):
        # If its defaults would allow a shorter signature, the last operand must stay a tensor.
        for keep_last in (False, True):
            named = _decoded(graph, operation, match, kept, keep_last)
            if named and _encodes_back(graph, operation, named):
                return named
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
) -> NamedArguments | None:
    named = NamedArguments({}, {})
    has_roles = not any(slot.variadic for slot, *_ in match.spans)
    for slot, form, start, stop in match.spans:
        indexes = operation.inputs[start:stop]
        operands = [graph.operands[index] for index in indexes]
        stays = any(i in kept for i in indexes) or (keep_last and stop == len(operation.inputs))
        is_plain = all(each.storage is Storage.COPY for each in operands)
        value = _param_value(slot, form, operands) if is_plain and not stays else None
        if value is not None:
            if not _is_default(slot, value):
                named.params[slot.name] = value
        elif not (slot.takes_tensor or (has_roles and len(indexes) == 1)):
            return None
        else:
            absent = [omitted("", slot, part.types(match.main_type)[0]) for part in form]
            named.roles[slot.name] = [
                None if slot.omittable and not stays and same_operand(operand, other) else index
                for index, operand, other in zip(indexes, operands, absent, strict=True)
            ]
    return named


def _encodes_back(graph: Graph, operation: Operation, named: NamedArguments) -> bool:
    op = OPERATIONS[operation.name]
    places = {index: n for n, index in enumerate({*operation.inputs, *operation.outputs})}
    operands = [graph.operands[index] for index in places]
    roles = {
        role: [None if index is None else places[index] for index in indexes]
        for role, indexes in named.roles.items()
    }
    try:
        outputs = [places[index] for index in operation.outputs]
        encoded = encode_params(op, roles, named.params, operands, outputs).inputs
    except FieldError:
        return False
    return len(encoded) == len(operation.inputs) and all(
        place == places[index] or same_operand(operands[place], graph.operands[index])
        for place, index in zip(encoded, operation.inputs, strict=True)
    )


def _param_value(slot: Slot[Any], form: Form, operands: Sequence[Operand]) -> object:
    """Returns a parameter's value as a case spells it, or None if it isn't a constant one."""
    if not isinstance(slot, Param):
        return None
    values = [
        as_lists(o.value) for o in operands if o.value is not None and o.value.shape == o.shape
    ]
    if len(values) < len(operands):
        return None
    if isinstance(slot, Padding) and len(values) == 1:
        return PaddingCode(values[0]).name.lower() if values[0] in (1, 2) else None
    if isinstance(slot, Padding | Pair) and len(set(values)) > 1:
        sides = {part.label: value for part, value in zip(form, values, strict=True)}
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
