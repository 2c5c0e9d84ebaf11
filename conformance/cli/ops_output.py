"""Writes the text of `ops` and the docs' table of operations, from the operations' classes."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

from conformance import resources
from conformance.cli.terminal import columns
from conformance.model import LITERT_ONLY, OperandType
from conformance.ops import OPERATIONS, Op
from conformance.ops.framework.params import Param
from conformance.ops.framework.signature import Signature
from conformance.ops.framework.slots import Slot, Subgraph, TensorSlot
from conformance.ops.framework.types import FLOAT32, any_value
from conformance.phrases import one_of
from conformance.runtimes.litert import NOT_IN_LITERT

MARKDOWN_PREFACE = """\
# Operations

Written by `conformance ops --markdown`. `conformance ops NAME` gives an operation's operands,
signatures and an example.

The level is the NNAPI feature level that added the operation. A type that came later has its own
in brackets. Levels 1 to 5 are Android API 27 to 31. A parameter's default follows its `=`, and one
that only LiteRT has is in italics. A case is skipped on a runtime that lacks something in it.

| Operation | Runtimes | Types | Further types on LiteRT | Inputs | Parameters |
|---|---|---|---|---|---|"""


def _sorted() -> list[type[Op]]:
    return [OPERATIONS[name] for name in sorted(OPERATIONS)]


def list_operations() -> Iterator[str]:
    return columns([(op.name, _runtimes(op), _summary(op)) for op in _sorted()])


def markdown_table() -> Iterator[str]:
    yield MARKDOWN_PREFACE
    for op in _sorted():
        tensors = [_marked(slot) for slot in op.input_slots if not isinstance(slot, Param)]
        params = [_with_default(slot) for slot in op.input_slots if isinstance(slot, Param)]
        cells = (
            op.name,
            _runtimes(op),
            _types(op),
            _litert_types(op),
            ", ".join(tensors),
            ", ".join(params),
        )
        yield f"| {' | '.join(cells)} |"


def describe_operation(op: type[Op]) -> Iterator[str]:
    origin = _level(op.since) if op.code is None else f"code {op.code}, feature level {op.since}"
    yield f"{op.name} ({origin})\n"
    yield inspect.cleandoc(op.__doc__ or "")
    yield f"\nTypes, as T: {_types(op)}"
    if further := _litert_types(op):
        yield f"On LiteRT also: {further}"
    yield f"Runtimes: {_runtimes(op)}"
    sections: dict[str, Sequence[Slot[Any]]] = {
        "Inputs": [slot for slot in op.input_slots if not isinstance(slot, Param)],
        "Parameters": [slot for slot in op.input_slots if isinstance(slot, Param)],
        "Outputs": op.output_slots,
    }
    for title, slots in sections.items():
        if slots:
            yield f"\n{title}:"
            yield from columns(
                [(_marked(slot), _describe_slot(op, slot)) for slot in slots], indent=2
            )
    yield "\nSignatures, as operand lists:"
    levels = [(_level(max(op.since, s.feature_level)), _operands(s)) for s in op.signatures.inputs]
    yield from columns(levels, indent=2)
    yield from _example(op)


def _level(level: int) -> str:
    return "LiteRT only" if level == LITERT_ONLY else f"level {level}"


def _runtimes(op: type[Op]) -> str:
    if op.code is None:
        return "LiteRT only"
    return f"NNAPI level {op.since}" + (" only" if op.name in NOT_IN_LITERT else ", LiteRT")


def _litert_types(op: type[Op]) -> str:
    return ", ".join(str(type_) for type_ in op.all_types if type_ not in op.types)


def _summary(op: type[Op]) -> str:
    return " ".join(inspect.cleandoc(op.__doc__ or "").split("\n\n")[0].split())


def _types(op: type[Op]) -> str:
    def with_level(type_: OperandType) -> str:
        level = op.type_level(type_)
        return f"{type_} ({level})" if level > op.since else str(type_)

    return ", ".join(map(with_level, op.types)) or "any"


def _marked(slot: Slot[Any]) -> str:
    """Returns a slot's name, with ... if it repeats and ? if it is optional."""
    return slot.name + ("..." if slot.variadic else "?" if slot.omittable else "")


def _with_default(param: Param[Any]) -> str:
    text = _marked(param) if param.default is None else f"{param.name}={param.default_text}"
    return text if param.is_in_nnapi else f"*{text}*"


def _describe_slot(op: type[Op], slot: Slot[Any]) -> str:
    facts = []
    if isinstance(slot, Param):
        facts.append(slot.help)
    elif isinstance(slot, Subgraph):
        facts.append("a subgraph")
    elif isinstance(slot, TensorSlot):
        facts.append(_slot_types(op, slot))
        if further := _further_slot_types(op, slot):
            facts.append(f"on LiteRT also {one_of(further)}")
        if slot.image:
            facts.append("an image in `layout`")
        elif slot.nnapi_ranks:
            facts.append(
                f"rank {one_of(slot.nnapi_ranks)}" + " on NNAPI" * (slot.nnapi_ranks != slot.ranks)
            )
    if slot.omittable:
        facts.append("optional")
    elif slot.is_omittable_on_litert:
        facts.append("on LiteRT it may be omitted")
    if slot.since > op.since:
        facts.append(f"from level {slot.since}" if slot.is_in_nnapi else "LiteRT only")
    return "; ".join(facts)


def _slot_types(op: type[Op], slot: TensorSlot[Any]) -> str:
    if slot.types is any_value:
        return "any type"
    mains = op.all_types or [FLOAT32]
    if len(allowed := {slot.types(main) for main in mains}) == 1:
        return one_of(allowed.pop())
    mains_by_text: dict[str, list[OperandType]] = {}
    for main in mains:
        text = one_of("T" if type_ is main else type_ for type_ in slot.types(main))
        mains_by_text.setdefault(text, []).append(main)
    usual, *others = mains_by_text
    return " ".join(
        [usual, *(f"({text} if T is {one_of(mains_by_text[text])})" for text in others)]
    )


def _further_slot_types(op: type[Op], slot: TensorSlot[Any]) -> list[OperandType]:
    pairs = ((main, type_) for main in op.all_types for type_ in slot.part.litert_types(main))
    return list(dict.fromkeys(type_ for main, type_ in pairs if type_ not in slot.types(main)))


def _operands(signature: Signature) -> str:
    return ", ".join(
        f"{slot.name}.{part.label}" if part.label else _marked(slot)
        for slot, form in signature.forms
        for part in form
    )


def _example(op: type[Op]) -> Iterator[str]:
    """Yields the case called `worked` in the operation's bundled suite."""
    for path in resources.SUITES.glob(f"*/{op.name.lower()}.yaml"):
        _, start, rest = path.read_text(encoding="utf-8").partition("  - name: worked\n")
        yield "\nExample:\n\ncases:\n" + start + rest.split("\n  - name:")[0].rstrip()
