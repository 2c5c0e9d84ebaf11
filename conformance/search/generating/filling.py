"""Gives blank tensors their data and their quantization."""

from typing import Any

import numpy as np

from conformance.model import UNQUANTIZED, Array, OperandType, Quantization
from conformance.ops import Op
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.quantization import ProductOf
from conformance.ops.definition.sketch import Sketch
from conformance.ops.definition.slots import NHWC_TO_NCHW, TensorSlot
from conformance.ops.definition.types import BOOL, FLOAT16, INT32, PER_CHANNEL
from conformance.search.generating import noise, scales
from conformance.search.generating.bench import Bench, Value
from conformance.search.generating.operands import Blank

BIAS_STEP = 2**-14
"""For a bias whose scale no rule gives."""
LARGEST_BIAS = 2**30
"""It leaves an int32 accumulator room for the sum."""


class Filler:
    """Blanks are filled in order: the lead first, and then as rules of quantization look back."""

    def __init__(self, bench: Bench, s: Sketch, op: Op, lead: Value | None) -> None:
        self._bench = bench
        self._s = s
        self._op = op
        self._lead = lead
        self.terms = 1
        """In the longest sum so far, leaving out weights of zero."""

    def fill(self, blank: Blank, *, is_input: bool) -> None:
        s, style, (value, slot, _) = self._s, self._bench.style, blank
        reals = self._reals(blank)
        if style.relaxed and value.type.is_float and s.chance(0.8):
            reals = reals.astype(np.float16)  # Then no driver has to round them.
        required = s.quantizations.get(slot.name) or slot.required_quantization(
            self._op, value.type
        )
        quantization = required or UNQUANTIZED
        if value.type.is_quantized and not quantization.scale:
            quantization = self._free_quantization(value.type, slot, reals)
        elif self._is_bias(blank):
            rule = slot.quantization
            step = rule.scales(self._op) if isinstance(rule, ProductOf) else quantization.scale
            reals = np.rint(reals / np.where(step, step, BIAS_STEP))
            s.insist(abs(reals).max() < LARGEST_BIAS)
        operand = value.operand._replace(quantization=quantization)
        value.hold(operand, REFERENCE.store(reals, operand))
        input_share = 0.4 if self._is_peer(slot) else style.input_share
        if self._bench.depth or not (is_input or s.chance(input_share)):
            value.operand = operand._replace(value=value.data)

    def _is_bias(self, blank: Blank) -> bool:
        return blank.value.type is INT32 and self._s.main.is_quantized and blank.need.values is None

    def _is_peer(self, slot: TensorSlot[Any]) -> bool:
        """Whether it holds data as the lead does, and not weights."""
        return self._op.elementwise or slot.variadic

    def _reals(self, blank: Blank) -> Array:
        s, lead, (value, slot, need) = self._s, self._lead, blank
        numbers = self._bench.style.numbers
        if need.values is not None:
            reals = np.resize(np.array(need.values, np.float64), need.shape)
            return reals.transpose(NHWC_TO_NCHW).copy() if s.is_nchw(slot) else reals
        if value.type is BOOL:
            return numbers.truths(value.shape)
        is_half = FLOAT16 in (s.main, value.type) or (
            self._bench.style.relaxed and value.type.is_float
        )
        if need.fan_in and s.main is not INT32:
            terms = min(need.fan_in, noise.most_terms(lead.noise if lead else 0, is_half=is_half))
            self.terms = max(self.terms, terms)
            return numbers.weights(value.shape, need.fan_in, terms)
        type_ = s.main if self._is_bias(blank) else value.type
        magnitude = numbers.magnitude(type_, is_half=is_half)
        is_like_lead = not self._is_peer(slot) or s.chance(0.7)
        if lead and lead is not value and lead.type is type_ and is_like_lead:
            magnitude = max(map(abs, lead.extent)) or magnitude
        reals = numbers.up_to(magnitude, value.shape, s.domains.get(slot.name))
        is_free = slot.name not in s.domains and (type_.is_float or type_ is INT32)
        if is_free and self._is_local and s.chance(self._bench.style.landmark_share):
            return numbers.with_landmarks(reals, 11 if is_half else 30 if type_ is INT32 else 63)
        return reals

    @property
    def _is_local(self) -> bool:
        """Whether one far value leaves the other results' bounds as they are."""
        return self._op.elementwise or self._op.monotone

    def _free_quantization(
        self, type_: OperandType, slot: TensorSlot[Any], reals: Array
    ) -> Quantization:
        s, lead = self._s, self._lead
        if type_ is PER_CHANNEL:
            dim = s.between(0, reals.ndim - 1) if slot.channel_dim is None else slot.channel_dim
            return scales.by_channel(s, type_, reals, dim)
        may_share = self._is_peer(slot) and slot.name not in s.domains
        if may_share and lead and lead.scale and s.chance(0.4):
            return scales.akin(s, type_, lead.quantization)
        return scales.covering(s, type_, reals)
