"""The operands that a sketch asks for: first only their types and shapes, then their data."""

from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance.cases.lowering import omitted
from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Quantization
from conformance.ops import Op
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.params import Param
from conformance.ops.definition.quantization import ProductOf
from conformance.ops.definition.sketch import Need, Sketch
from conformance.ops.definition.slots import NHWC_TO_NCHW, Slot, TensorSlot
from conformance.ops.definition.types import BOOL, FLOAT16, INT32, PER_CHANNEL
from conformance.search.generating import noise, numbers, scales
from conformance.search.generating.bench import Bench, Value

REUSE = 0.5
"""How often a tensor of the graph is taken, where one fits."""
BIAS_STEPS = 2**-14
"""For a bias whose scale no rule gives."""


class _Blank(NamedTuple):
    value: Value
    slot: TensorSlot[Any]
    need: Need


class Operands:
    """`inputs` is the operation's list. Blanks have no data or quantization until `fill`."""

    def __init__(self, bench: Bench, s: Sketch, parent: Value | None) -> None:
        self._bench = bench
        self._s = s
        self._lead = parent
        self._blanks: list[_Blank] = []
        self.terms = 1
        """In the longest sum, leaving out weights of zero."""
        if parent:
            s.insist(s.lead and self._is_in_domain(parent, s.lead))
        self.inputs = [value for name in s.forms for value in self._values(getattr(s.op, name))]

    def _values(self, slot: Slot[Any]) -> Iterator[Value]:
        s = self._s
        form = s.forms[slot.name]
        if isinstance(slot, Param) and s[slot.name] is not None:
            for part, number in zip(form, slot.encode(s[slot.name]), strict=True):
                type_, name = part.types(s.main)[0], f"{slot.name}.{part.label}".rstrip(".")
                data = np.array(number, type_.dtype)
                yield Value(Operand(name, type_, data.shape, value=data), data.shape, data)
        elif isinstance(slot, TensorSlot) and (slot.name in s.needs or not slot.omittable):
            needs = s.needs.get(slot.name, [])
            if slot.name == s.lead:
                self._lead = self._lead or self._tensor(
                    slot, Need(s.shape), slot.name, is_lead=True
                )
                yield self._lead
            elif not needs:
                needs = [Need(s.shape)]
            for number, need in enumerate(needs, 1):
                yield self._tensor(slot, need, slot.name + f"_{number}" * slot.variadic)
        else:
            yield Value(omitted(slot.name, slot, form[0].types(s.main)[0]), None)

    def _tensor(
        self, slot: TensorSlot[Any], need: Need, name: str, *, is_lead: bool = False
    ) -> Value:
        s, shape = self._s, need.shape
        s.insist(0 < prod(shape) <= self._bench.style.most_elements)
        type_ = s.pick(slot.types(s.main))
        if s.is_nchw(slot):
            shape = tuple(shape[axis] for axis in NHWC_TO_NCHW)
        is_free = need.values is None and not need.fan_in and not is_lead and type_ is not INT32
        if (is_free or (s.main is INT32 is type_ and s.op.elementwise)) and s.chance(REUSE):
            fitting = [
                value
                for value in (*self._bench.usable, self._lead)
                if value and (value.type, value.known_shape) == (type_, shape)
                if (value.known_data is None and not s.domains)
                or self._is_in_domain(value, slot.name)
            ]
            if fitting and (fitting[0] is not self._lead or s.chance(0.3)):
                return s.pick(fitting)
        blank = _Blank(Value(Operand(name, type_, shape), shape), slot, need)
        self._blanks.insert(0 if is_lead else len(self._blanks), blank)
        return blank.value

    def _is_in_domain(self, value: Value, slot: str) -> bool:
        domain = self._s.domains.get(slot)
        if value.known_data is None:
            return False
        return not domain or domain[0] <= value.extent[0] <= value.extent[1] <= domain[1]

    def fill(self, op: Op) -> None:
        """The lead goes first, and each rule of quantization looks back to earlier slots."""
        s, style = self._s, self._bench.style
        for value, slot, need in self._blanks:
            reals = self._reals(value, slot, need)
            if style.relaxed and value.type.is_float and s.chance(0.8):
                reals = reals.astype(np.float16)  # Then no driver has to round them.
            value.hold(*self._stored(op, value.operand, slot, reals))
            is_first = value is self._blanks[0].value and value is (self._lead or value)
            share = 0.4 if s.op.elementwise or slot.variadic else style.input_share
            if self._bench.depth or not (is_first or s.chance(share)):
                value.operand = value.operand._replace(value=value.data)

    def _reals(self, value: Value, slot: TensorSlot[Any], need: Need) -> Array:
        s, lead = self._s, self._lead
        if need.values is not None:
            reals = np.resize(np.array(need.values, np.float64), need.shape)
            return reals.transpose(NHWC_TO_NCHW).copy() if s.is_nchw(slot) else reals
        if value.type is BOOL:
            return numbers.truths(s, value.shape)
        is_half = s.main is FLOAT16 or value.type is FLOAT16
        is_half |= self._bench.style.relaxed and value.type.is_float
        if need.fan_in and s.main is not INT32:
            affordable = noise.affordable_terms(lead.noise if lead else 0, is_half=is_half)
            terms = min(need.fan_in, affordable)
            self.terms = max(self.terms, terms)
            return numbers.weights(s, value.shape, need.fan_in, terms)
        is_bias = value.type is INT32 and s.main.is_quantized
        magnitude = 0.0
        if lead and lead is not value and (is_bias or not s.op.elementwise or s.chance(0.7)):
            magnitude = max(map(abs, lead.extent))
            magnitude = magnitude if is_bias or value.type is lead.type else 0
        magnitude = magnitude or numbers.any_magnitude(
            s, s.main if is_bias else value.type, is_half=is_half
        )
        return numbers.numbers(
            s, value.shape, *numbers.span(s, magnitude, s.domains.get(slot.name))
        )

    def _stored(
        self, op: Op, operand: Operand, slot: TensorSlot[Any], reals: Array
    ) -> tuple[Operand, Array]:
        s, type_ = self._s, operand.type
        required = s.quantizations.get(slot.name) or slot.required_quantization(op, type_)
        if type_.is_quantized:
            operand = operand._replace(
                quantization=self._quantization(type_, slot, reals, required)
            )
        elif type_ is INT32:
            operand = operand._replace(quantization=required or UNQUANTIZED)
            if isinstance(slot.quantization, ProductOf) and required:
                reals = reals / slot.quantization.scales(op)
            elif slot.name.endswith("bias"):
                reals = reals / (required.scale if required else BIAS_STEPS)
            s.insist(abs(reals).max() < (2**30 if required else 2**31))
            reals = np.rint(reals)
        return operand, REFERENCE.store(reals, operand)

    def _quantization(
        self, type_: OperandType, slot: TensorSlot[Any], reals: Array, required: Quantization | None
    ) -> Quantization:
        s, lead = self._s, self._lead
        if required and required.scale:
            return required
        if type_ is PER_CHANNEL:
            dim = s.between(0, reals.ndim - 1) if slot.channel_dim is None else slot.channel_dim
            return scales.by_channel(s, type_, reals, dim)
        is_peer = lead and lead.type is type_ and lead.scale and (s.op.elementwise or slot.variadic)
        if lead and is_peer and slot.name not in s.domains and s.chance(0.4):
            return lead.quantization
        return scales.covering(s, type_, reals)
