"""The operand list that a sketch asks for. New tensors start blank: a type and a shape."""

from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance.cases.lowering import omitted
from conformance.model import Operand
from conformance.ops.definition.params import Param
from conformance.ops.definition.sketch import Need, Sketch
from conformance.ops.definition.slots import NHWC_TO_NCHW, Slot, TensorSlot
from conformance.search.generating.bench import Bench, Value

REUSE = 0.5
"""How often a tensor of the graph is taken, where one fits."""
LEAD_TWICE = 0.2


class Blank(NamedTuple):
    value: Value
    slot: TensorSlot[Any]
    need: Need


class Operands:
    """`parent` is the lead, where the graph has it already. Otherwise that is the first blank."""

    def __init__(self, bench: Bench, s: Sketch, parent: Value | None) -> None:
        self._bench = bench
        self._s = s
        self.blanks: list[Blank] = []
        self.lead = parent
        if parent:
            s.insist(self._is_in_domain(parent, s.lead))
        elif s.lead:
            self.lead = self._tensor(getattr(s.op, s.lead), Need(s.shape), s.lead)
        self.inputs = [value for name in s.forms for value in self._values(getattr(s.op, name))]

    def _values(self, slot: Slot[Any]) -> Iterator[Value]:
        s = self._s
        form = s.forms[slot.name]
        if isinstance(slot, Param) and s[slot.name] is not None:
            for part, number in zip(form, slot.encode(s[slot.name]), strict=True):
                type_, name = part.types(s.main)[0], f"{slot.name}.{part.label}".rstrip(".")
                yield Value.constant(Operand(name, type_, None), np.array(number, type_.dtype))
        elif isinstance(slot, TensorSlot) and (slot.name in s.needs or not slot.omittable):
            if self.lead and slot.name == s.lead:
                yield self.lead
            elif slot.name not in s.needs:
                s.need(slot.name, *s.shape)
            for number, need in enumerate(s.needs[slot.name], 1):
                yield self._tensor(slot, need, slot.name + f"_{number}" * slot.variadic)
        else:
            yield Value(omitted(slot.name, slot, form[0].types(s.main)[0]), None)

    def _tensor(self, slot: TensorSlot[Any], need: Need, name: str) -> Value:
        s, shape = self._s, need.shape
        s.insist(0 < prod(shape) <= self._bench.style.most_elements)
        type_ = s.pick(slot.types(s.main))
        if s.is_nchw(slot):
            shape = tuple(shape[axis] for axis in NHWC_TO_NCHW)
        if self.lead and need.values is None and not need.fan_in and s.chance(REUSE):
            known = [value for value in self._bench.usable if value is not self.lead]
            known += [self.lead] * s.chance(LEAD_TWICE)
            alike = (value for value in known if (value.type, value.shape) == (type_, shape))
            if fitting := [value for value in alike if self._is_in_domain(value, slot.name)]:
                return s.pick(fitting)
        self.blanks.append(Blank(Value(Operand(name, type_, shape), shape), slot, need))
        return self.blanks[-1].value

    def _is_in_domain(self, value: Value, slot: str) -> bool:
        if slot not in self._s.domains:
            return True
        low, high = self._s.domains[slot]
        return value.known_data is not None and low <= value.extent[0] <= value.extent[1] <= high
