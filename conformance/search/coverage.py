"""What there is to exercise in each operation, and what one use of it does exercise."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from conformance.ops import OPERATIONS, Op, Tensor
from conformance.ops.definition.params import Axis, Choice, EachDimension, Flag, Param
from conformance.ops.definition.signature import Signature, Signatures
from conformance.ops.definition.slots import Slot
from conformance.ops.definition.window import Padding, PaddingCode, Pads
from conformance.phrases import counted

Layout: TypeAlias = tuple[tuple[str, int], ...]
"""A signature, as each slot's name and number of operands. Variadic slots are left out."""


class Feature(NamedTuple):
    """With no `detail`, it is the operation itself."""

    operation: str
    detail: str = ""


def exercised(op: Op) -> Iterator[Feature]:
    yield Feature(op.name)
    yield Feature(op.name, f"type {op.main_type}")
    sides: tuple[Sequence[Slot[Any]], ...] = op.input_slots, op.output_slots
    for slots, names in zip(sides, _names(op.signatures), strict=True):
        given = (slot.name for slot in slots if op.has(slot.name) and not slot.variadic)
        if name := names.get(tuple((name, len(op.bound[name])) for name in given)):
            yield Feature(op.name, name)
    for slot in op.input_slots:
        yield from (Feature(op.name, f"{slot.name} {state}") for state in _states(op, slot))


def gaps(seen: AbstractSet[Feature]) -> list[Feature]:
    """An operation that is never used stands for all that is in it."""
    missing = []
    for name, kind in sorted(OPERATIONS.items()):
        features = _features(kind) if Feature(name) in seen else [Feature(name)]
        missing += [feature for feature in features if feature not in seen]
    return missing


def _features(kind: type[Op]) -> list[Feature]:
    details = [f"type {main}" for main in kind.types]
    details += [name for names in _names(kind.signatures) for name in names.values()]
    details += [f"{slot.name} {state}" for slot in kind.input_slots for state in _all_states(slot)]
    return [Feature(kind.name, detail) for detail in details]


@cache
def _names(signatures: Signatures) -> tuple[dict[Layout, str], dict[Layout, str]]:
    return _named(signatures.inputs, "operand"), _named(signatures.outputs, "output")


def _named(signatures: Sequence[Signature], noun: str) -> dict[Layout, str]:
    """By their length. Where that is alike, by the slots that tell them apart too."""
    names = {}
    for signature in signatures if len(signatures) > 1 else ():
        rivals = [set(_layout(each)) for each in signatures if each.fewest == signature.fewest]
        own = [part[0] for part in _layout(signature) if part not in set.intersection(*rivals)]
        name = f"signature of {counted(signature.fewest, noun)}"
        names[_layout(signature)] = f"{name} ({', '.join(own)})" if own else name
    return names


def _layout(signature: Signature) -> Layout:
    return tuple((slot.name, len(form)) for slot, form in signature.forms if not slot.variadic)


def _all_states(slot: Slot[Any]) -> Iterable[str]:
    if slot.omittable and not slot.variadic:
        yield from ("given", "omitted")
    if isinstance(slot, Padding):
        yield from (*(code.name.lower() for code in PaddingCode), "explicit")
    elif isinstance(slot, Choice):
        yield from slot.codes
    elif isinstance(slot, Flag):
        yield from ("true", "false")
    elif isinstance(slot, Param) and slot.default is not None:
        yield f"other than {slot.default_text}"
    if isinstance(slot, Axis) and slot.negative:
        yield "negative"


def _states(op: Op, slot: Slot[Any]) -> Iterator[str]:
    tensors = [tensor for tensor in op.bound.get(slot.name, ()) if not tensor.omitted]
    if slot.omittable and not slot.variadic:
        yield "given" if tensors else "omitted"
    if isinstance(slot, Padding | Choice):
        value = getattr(op, slot.name)
        yield "explicit" if isinstance(value, Pads) else value.name.lower()
    elif isinstance(slot, Flag):
        yield str(getattr(op, slot.name)).lower()
    elif isinstance(slot, Param) and tensors and _leaves_default(op, slot, tensors):
        yield f"other than {slot.default_text}"
    if isinstance(slot, Axis) and tensors and tensors[0].data < 0:
        yield "negative"


def _leaves_default(op: Op, slot: Param[Any], tensors: Sequence[Tensor]) -> bool:
    if slot.default is None:
        return False
    if isinstance(slot, Axis):  # The last axis is the same one under either of its numbers.
        return bool(getattr(op, slot.name) != slot.read(op, ()))
    default = slot.default.value if isinstance(slot.default, EachDimension) else slot.default
    return any((t.data != np.asarray(default, t.type.dtype)).any() for t in tensors)
