"""Converts between an operation's named arguments and NNAPI's flat list of operands.

Case files and GraphBuilder give tensors by role, such as `filter`, and parameters by name, such as
`stride`. NNAPI takes both as operands, in the order of one of the operation's signatures.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from conformance.cases.literals import stored
from conformance.cases.mistakes import Problem, quoted, unknown
from conformance.model import UNQUANTIZED, Operand, OperandType, Operation, Quantization
from conformance.ops import Op
from conformance.ops.definition.params import EachDimension, Param, SpellingError
from conformance.ops.definition.signature import Signature
from conformance.ops.definition.slots import Form, Inputs, Slot, TensorSlot
from conformance.ops.definition.types import FLOAT32
from conformance.phrases import counted, one_of

Roles: TypeAlias = Mapping[str, Sequence[int | None]]
"""Maps each slot's name to the indexes of its operands. None is an omitted operand."""


def encode_params(
    op: type[Op],
    roles: Roles,
    params: Mapping[str, object],
    operands: list[Operand],
    outputs: Sequence[int],
) -> Operation:
    """Returns the operation in NNAPI's form, and appends its parameters to `operands`."""
    encoded = {name: encode_param(op, name, value) for name, value in params.items()}
    return Operation(op.name, Lowering(op, roles, encoded, operands, outputs).inputs(), (*outputs,))


def roles_in_order(
    op: type[Op], arguments: Sequence[int | None], params: Mapping[str, object]
) -> Roles:
    """Assigns positional tensors to the slots that aren't given under `params`."""
    slots = [slot for slot in op.input_slots if slot.takes_tensor and slot.name not in params]
    spare = len(arguments) - len(slots)
    if spare > 0 and not any(slot.variadic for slot in slots):
        names = ", ".join(slot.name for slot in slots)
        message = f"{op.name} takes {counted(len(slots), 'tensor')} ({names}), not {len(arguments)}"
        raise Problem(f"{message}; parameters go under `params`", "inputs")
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
        raise Problem(unknown(f"{op.name} input", role, names), "inputs", role, at_key=True)
    return {role: [index] for role, index in arguments.items()}


def encode_param(op: type[Op], name: str, value: object) -> list[Any]:
    """Returns the values of the operands that one named parameter becomes."""
    params = {slot.name: slot for slot in op.input_slots if isinstance(slot, Param)}
    if not params:
        raise Problem(f"{op.name} has no parameters", at_key=True)
    if name not in params:
        raise Problem(unknown(f"{op.name} parameter", name, params), at_key=True)
    try:
        return params[name].encode(value)
    except SpellingError:
        raise Problem(f"{name} must be {params[name].spelling}, not {quoted(value)}") from None


class Lowering:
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
            raise Problem(f"{name} is given both as an input and as a parameter", "params", name)
        fitting = [each for each in self._op.signatures.inputs if self._expresses(each)]
        if not fitting:
            given = ", ".join([*self._params] or [*self._roles])
            raise Problem(f"no signature of {self._op.name} takes {given} together", "params")
        for signature in fitting:
            if not self._missing(signature):
                main = self._main_type(signature)
                return tuple(i for pair in signature.forms for i in self._fill(*pair, main))
        options = dict.fromkeys(" and ".join(self._missing(each)) for each in fitting)
        raise Problem(f"{self._op.name} needs {one_of(options)}")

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
            raise Problem(f"{self._op.name} needs {slot.name}, as its input's rank is unknown")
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
        if self._output is not None and self._output.type in self._op.types:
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
                data = stored(np.array(value, np.float64), type_)
            except Problem as error:
                raise Problem(f"{slot.name}: {error}", "params", slot.name) from None
            label = f"{name}.{part.label}" if part.label else name
            constants.append(self._add(Operand(label, type_, data.shape, value=data)))
        return constants

    def _add(self, operand: Operand) -> int:
        self._operands.append(operand)
        return len(self._operands) - 1


def omitted(name: str, slot: Slot[Any], type_: OperandType) -> Operand:
    """Returns the operand that stands for a slot's omitted value."""
    rank = slot.ranks[0] if isinstance(slot, TensorSlot) and slot.ranks else int(type_.is_tensor)
    # NNAPI checks the scale even of an operand that has no value.
    quantization = Quantization(1.0) if type_.is_quantized else UNQUANTIZED
    return Operand(name, type_, (0,) * rank, quantization, omitted=True)
