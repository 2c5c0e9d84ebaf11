"""Lists the types, signatures and settings of each operation, and which of them a use covers."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from conformance.ops import OPERATIONS, Op, Tensor
from conformance.ops.framework.params import Axis, Choice, EachDimension, Flag, Param
from conformance.ops.framework.signature import Signature, Signatures
from conformance.ops.framework.slots import Slot
from conformance.ops.framework.window import Padding, PaddingCode, Pads
from conformance.phrases import counted

SignatureKey: TypeAlias = tuple[tuple[str, int], ...]
"""A SignatureKey is each slot's name and number of operands, without the variadic slots."""


class CoveragePoint(NamedTuple):
    """A CoveragePoint is a type, signature or setting, or with no `detail` the operation itself."""

    operation: str
    detail: str = ""


def points_of(op: Op) -> Iterator[CoveragePoint]:
    """Yields the points that one use of an operation covers."""
    yield CoveragePoint(op.name)
    yield CoveragePoint(op.name, f"type {op.main_type}")
    sides: tuple[Sequence[Slot[Any]], ...] = op.input_slots, op.output_slots
    for slots, names in zip(sides, _signature_names(op.nnapi_signatures), strict=True):
        given = (slot.name for slot in slots if op.has(slot.name) and not slot.variadic)
        if name := names.get(tuple((name, len(op.operands[name])) for name in given)):
            yield CoveragePoint(op.name, name)
    for slot in op.input_slots:
        yield from (CoveragePoint(op.name, f"{slot.name} {state}") for state in _states(op, slot))


def gaps(seen: AbstractSet[CoveragePoint], *, on_litert: bool = False) -> list[CoveragePoint]:
    """Returns the points that were not seen. An unused operation is listed without details.

    What NNAPI lacks is asked for only `on_litert`.
    """
    missing = []
    for name, kind in sorted(OPERATIONS.items()):
        if kind.code is None and not on_litert:
            continue
        is_used = CoveragePoint(name) in seen
        points = _all_points(kind, on_litert) if is_used else [CoveragePoint(name)]
        missing += [point for point in points if point not in seen]
    return missing


def _all_points(kind: type[Op], on_litert: bool) -> list[CoveragePoint]:
    details = [f"type {main}" for main in (kind.all_types if on_litert else kind.types)]
    details += [
        name for names in _signature_names(kind.nnapi_signatures) for name in names.values()
    ]
    slots = [slot for slot in kind.input_slots if slot.is_in_nnapi or on_litert]
    details += [f"{slot.name} {state}" for slot in slots for state in _all_states(slot)]
    return [CoveragePoint(kind.name, detail) for detail in details]


@cache
def _signature_names(
    signatures: Signatures,
) -> tuple[dict[SignatureKey, str], dict[SignatureKey, str]]:
    return _name_each(signatures.inputs, "operand"), _name_each(signatures.outputs, "output")


def _name_each(signatures: Sequence[Signature], noun: str) -> dict[SignatureKey, str]:
    """Names signatures by their length, and where that is equal by the slots that differ too."""
    names = {}
    for signature in signatures if len(signatures) > 1 else ():
        same_length = [set(_key(each)) for each in signatures if each.fewest == signature.fewest]
        own = [part[0] for part in _key(signature) if part not in set.intersection(*same_length)]
        name = f"signature of {counted(signature.fewest, noun)}"
        names[_key(signature)] = f"{name} ({', '.join(own)})" if own else name
    return names


def _key(signature: Signature) -> SignatureKey:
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
    tensors = [tensor for tensor in op.operands.get(slot.name, ()) if not tensor.omitted]
    if slot.omittable and not slot.variadic:
        yield "given" if tensors else "omitted"
    if isinstance(slot, Padding | Choice):
        value = getattr(op, slot.name)
        yield "explicit" if isinstance(value, Pads) else value.name.lower()
    elif isinstance(slot, Flag):
        yield str(getattr(op, slot.name)).lower()
    elif isinstance(slot, Param) and tensors and _differs_from_default(op, slot, tensors):
        yield f"other than {slot.default_text}"
    if isinstance(slot, Axis) and tensors and tensors[0].data < 0:
        yield "negative"


def _differs_from_default(op: Op, slot: Param[Any], tensors: Sequence[Tensor]) -> bool:
    if slot.default is None:
        return False
    if isinstance(slot, Axis):  # The last axis is the same one under either of its numbers.
        return bool(getattr(op, slot.name) != slot.read(op, ()))
    default = slot.default.value if isinstance(slot.default, EachDimension) else slot.default
    return any((t.data != np.asarray(default, t.type.dtype)).any() for t in tensors)
