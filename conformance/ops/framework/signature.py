"""Derives an operation's signatures from its slots, and finds the one that a model uses."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from conformance.model import OperandType
from conformance.ops.framework.errors import InvalidModelError, WrongTypeError
from conformance.ops.framework.slots import Form, Inputs, Slot
from conformance.ops.framework.types import FLOAT32, same
from conformance.phrases import one_of

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op


class Span(NamedTuple):
    """A Span says where a slot's operands stand in an operand list."""

    slot: Slot[Any]
    form: Form
    start: int
    stop: int


@dataclass(frozen=True)
class Signature:
    """A Signature is one operand list that an operation accepts: some slots, each in one form."""

    forms: tuple[tuple[Slot[Any], Form], ...]

    @property
    def feature_level(self) -> int:
        return max((slot.since for slot, _ in self.forms), default=1)

    @property
    def fewest(self) -> int:
        return sum(
            slot.fewest if isinstance(slot, Inputs) else len(form) for slot, form in self.forms
        )

    @property
    def is_variadic(self) -> bool:
        return any(slot.variadic for slot, _ in self.forms)

    def fits(self, count: int) -> bool:
        return count == self.fewest or (count > self.fewest and self.is_variadic)

    def spans(self, count: int) -> Iterator[Span]:
        start = 0
        for slot, form in self.forms:
            if isinstance(slot, Inputs):
                form = form * (slot.fewest + count - self.fewest)
            yield Span(slot, form, start, start + len(form))
            start += len(form)


class Match(NamedTuple):
    """A Match is the signature that fits a list of operand types, with what follows from it."""

    spans: tuple[Span, ...]
    main_type: OperandType
    feature_level: int


class Signatures:
    """Holds an operation's signatures and types, or those of them that NNAPI has.

    Matches are cached, as suites repeat a few.
    """

    def __init__(self, op: type[Op], *, for_nnapi: bool = False) -> None:
        self._op = op
        self._for_nnapi = for_nnapi
        self.types = op.types if for_nnapi else op.all_types
        self.match_inputs = lru_cache(maxsize=256)(self._match_inputs)
        self.match_outputs = lru_cache(maxsize=256)(self._match_outputs)

    @cached_property
    def inputs(self) -> list[Signature]:
        """Lists the signatures of the inputs, oldest first."""
        signatures = [
            signature
            for signature in self._combinations(self._op.input_slots)
            if self._op.is_signature({slot.name: len(form) for slot, form in signature.forms})
        ]
        return sorted(signatures, key=lambda signature: signature.feature_level)

    @cached_property
    def outputs(self) -> list[Signature]:
        return list(self._combinations(self._op.output_slots))

    def output_slot(self, index: int, count: int) -> Slot[Any]:
        spans = self._fitting(self.outputs, count, "outputs")[0].spans(count)
        return next(slot for slot, _, _, stop in spans if index < stop)

    def main_types(self, slot: Slot[Any], form: Form) -> Mapping[OperandType, OperandType]:
        """Maps the slot's type to the main type, if this slot is one that can set it."""
        if form and form[0].types is same:
            return {main: main for main in self.types}
        return slot.main_types

    def _combinations(self, slots: Sequence[Slot[Any]]) -> Iterator[Signature]:
        ends = [i for i, slot in enumerate(slots) if slot.name in self._op.may_end_before]
        for end in (*ends, len(slots)):
            options = [slot.forms + ((),) * slot.conditional for slot in slots[:end]]
            for forms in itertools.product(*options):
                given = tuple(pair for pair in zip(slots, forms, strict=False) if pair[1])
                if not self._for_nnapi or all(slot.is_in_nnapi for slot, _ in given):
                    yield Signature(given)

    def _match_inputs(self, types: tuple[OperandType, ...]) -> Match:
        nearest: list[InvalidModelError] = []
        for signature in self._fitting(self.inputs, len(types), "operands"):
            spans = tuple(signature.spans(len(types)))
            main = self._main_type(spans, types)
            mismatches = list(self._mismatches(spans, types, main))
            if not mismatches:
                return Match(spans, main, max(_level(signature, types), self._op.type_level(main)))
            nearest = min(nearest or mismatches, mismatches, key=len)
        raise nearest[0]

    def _match_outputs(self, types: tuple[OperandType, ...], main: OperandType) -> Match:
        signature = self._fitting(self.outputs, len(types), "outputs")[0]
        spans = tuple(signature.spans(len(types)))
        for mismatch in self._mismatches(spans, types, main):
            raise mismatch
        return Match(spans, main, _level(signature, types))

    def _fitting(self, signatures: list[Signature], count: int, noun: str) -> list[Signature]:
        fitting = [signature for signature in signatures if signature.fits(count)]
        if not fitting:
            counts = sorted({(each.fewest, each.is_variadic) for each in signatures})
            allowed = one_of(f"{n} or more" if variadic else n for n, variadic in counts)
            rule = f"the number of {noun} must be {allowed}"
            raise InvalidModelError(f"{self._op.name}: {rule}, not {count}")
        return fitting

    def _main_type(self, spans: Sequence[Span], types: Sequence[OperandType]) -> OperandType:
        for slot, form, start, _ in spans:
            if main_types := self.main_types(slot, form):
                if types[start] not in main_types:
                    raise self._wrong_type(slot, "", list(main_types), types, start)
                return main_types[types[start]]
        return FLOAT32

    def _mismatches(
        self, spans: Sequence[Span], types: Sequence[OperandType], main: OperandType
    ) -> Iterator[InvalidModelError]:
        for slot, form, start, _ in spans:
            for index, part in enumerate(form, start):
                allowed = part.types(main) if self._for_nnapi else part.all_types(main)
                if types[index] not in allowed:
                    yield self._wrong_type(slot, part.label, allowed, types, index)

    def _wrong_type(
        self,
        slot: Slot[Any],
        part: str,
        allowed: Sequence[OperandType],
        types: Sequence[OperandType],
        position: int,
    ) -> InvalidModelError:
        label = f"{slot.name} {part}".strip()
        rule = f"must be of type {one_of(allowed)}, not {types[position]}"
        error = WrongTypeError(f"{self._op.name}: {label} {rule}", slot=slot.name)
        error.position, error.allowed = position, allowed
        return error


def _level(signature: Signature, types: Sequence[OperandType]) -> int:
    return max([signature.feature_level, *(type_.feature_level for type_ in types)])
