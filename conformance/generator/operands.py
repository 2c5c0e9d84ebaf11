"""Makes the input operands of one random operation: first their shapes, and then their data.

The *lead* is the operation's main input, from which the other shapes follow. A *parent* is a tensor
of the graph that serves as the lead. New tensors start empty, so that no data are drawn for shapes
that the operation's rules then refuse.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance.generator.builder import RandomGraphBuilder, Value
from conformance.generator.error_estimate import max_terms
from conformance.generator.tensor_data import (
    per_block_quantization,
    per_channel_quantization,
    quantization_for,
    similar_quantization,
)
from conformance.graphs.params import omitted
from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Quantization
from conformance.ops import Op
from conformance.ops.framework.params import Param
from conformance.ops.framework.quantization import ProductOf
from conformance.ops.framework.slots import NHWC_TO_NCHW, Slot, TensorSlot
from conformance.ops.framework.types import (
    BIASES,
    BOOL,
    FLOAT16,
    FLOATS,
    INDICES,
    INT32,
    INT64,
    PER_CHANNEL,
    QUANT4,
    QUANT8_SIGNED,
    QUANT8_SYMM,
)
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.random.plan import RandomPlan, TensorRequest
from conformance.runtimes.litert_differences import ONE_SCALE, WEIGHTS

LIKE_THE_LEAD = (*ONE_SCALE, "ASSIGN_VARIABLE")
"""On LiteRT, every input of these operations gets the lead's quantization."""
REUSE_CHANCE = 0.5
"""The chance that an input is a tensor of the graph, where one fits, and not a new one."""
LEAD_REUSE_CHANCE = 0.2
NO_BIAS_CHANCE = 0.15
SPARSE_CHANCE = 0.1
SPARSE_TYPES = (*FLOATS, QUANT8_SIGNED, QUANT8_SYMM, PER_CHANNEL)
DEFAULT_BIAS_SCALE = 2**-14
"""A bias has this scale where no rule gives it one."""
LARGEST_BIAS = {INT32: 2**30, INT64: 2**40}
"""A bias below this leaves its accumulator, of 32 or 48 bits, room for the sum."""


class EmptyTensor(NamedTuple):
    """An EmptyTensor is a new input that has a type and a shape, but no data yet."""

    value: Value
    slot: TensorSlot[Any]
    need: TensorRequest


class InputOperands:
    """Lists the inputs that a plan asks for. With no `parent`, the lead is the first new tensor."""

    def __init__(self, builder: RandomGraphBuilder, plan: RandomPlan, parent: Value | None) -> None:
        self._builder = builder
        self._plan = plan
        self.empty_tensors: list[EmptyTensor] = []
        self.lead = parent
        if parent:
            plan.require(self._is_in_domain(parent, plan.lead))
        elif plan.lead:
            slot = getattr(plan.op, plan.lead)
            self.lead = self._tensor(slot, TensorRequest(plan.shape), plan.lead)
        slots = (getattr(plan.op, name) for name in plan.forms)
        self.inputs = [value for slot in slots for value in self._values(slot)]

    def _values(self, slot: Slot[Any]) -> Iterator[Value]:
        plan = self._plan
        form = plan.forms[slot.name]
        if isinstance(slot, Param) and plan[slot.name] is not None:
            for part, number in zip(form, slot.encode(plan[slot.name]), strict=True):
                type_, name = part.types(plan.main)[0], f"{slot.name}.{part.label}".rstrip(".")
                if part.litert_types is INDICES and not plan.for_nnapi:
                    type_ = plan.type_of(part)
                yield Value.constant(Operand(name, type_, None), np.array(number, type_.dtype))
        elif slot.is_omittable_on_litert and plan.beyond_nnapi(NO_BIAS_CHANCE):
            yield Value(omitted(slot.name, slot, form[0].types(plan.main)[0]), None)
        elif isinstance(slot, TensorSlot) and (slot.name in plan.needs or not slot.omittable):
            if self.lead and slot.name == plan.lead:
                yield self.lead
            elif slot.name not in plan.needs:
                plan.need(slot.name, *plan.shape)
            for number, need in enumerate(plan.needs[slot.name], 1):
                yield self._tensor(slot, need, slot.name + f"_{number}" * slot.variadic)
        else:
            yield Value(omitted(slot.name, slot, form[0].types(plan.main)[0]), None)

    def _tensor(self, slot: TensorSlot[Any], need: TensorRequest, name: str) -> Value:
        plan, shape = self._plan, need.shape
        plan.require(0 < prod(shape) <= self._builder.settings.max_elements)
        type_ = plan.type_of(slot.part)
        plan.require(shape or type_ is not PER_CHANNEL)
        if plan.is_nchw(slot):
            shape = tuple(shape[axis] for axis in NHWC_TO_NCHW)
        if self.lead and need.values is None and not need.fan_in and plan.chance(REUSE_CHANCE):
            known = [value for value in self._builder.readable if value is not self.lead]
            known += [self.lead] * plan.chance(LEAD_REUSE_CHANCE)
            matching = (value for value in known if (value.type, value.shape) == (type_, shape))
            if fitting := [value for value in matching if self._is_in_domain(value, slot.name)]:
                return plan.pick(fitting)
        new = Value(Operand(name, type_, shape), shape)
        self.empty_tensors.append(EmptyTensor(new, slot, need))
        return new

    def _is_in_domain(self, value: Value, slot: str) -> bool:
        if slot not in self._plan.domains:
            return True
        low, high = self._plan.domains[slot]
        return value.known_data is not None and low <= value.extent[0] <= value.extent[1] <= high


@dataclass
class TensorFiller:
    """Gives empty tensors data and a quantization, in order, as a rule may read earlier ones."""

    builder: RandomGraphBuilder
    plan: RandomPlan
    op: Op
    lead: Value | None
    terms: int = 1
    """The number of terms in the longest sum so far, not counting weights of zero."""

    def fill(self, tensor: EmptyTensor, *, is_input: bool) -> None:
        plan, settings, (value, slot, _) = self.plan, self.builder.settings, tensor
        reals = self._reals(tensor)
        if settings.relaxed and value.type.is_float and plan.chance(0.8):
            reals = reals.astype(np.float16)  # Then no driver has to round them.
        planned = plan.quantizations.get(slot.name)
        quantization = planned or slot.required_quantization(self.op, value.type) or UNQUANTIZED
        if value.type.is_quantized and not quantization.scale:
            quantization = self._free_quantization(value.type, slot, reals)
        elif self._is_bias(tensor):
            rule = slot.quantization
            step = rule.scales(self.op) if isinstance(rule, ProductOf) else quantization.scale
            reals = np.rint(reals / np.where(step, step, DEFAULT_BIAS_SCALE))
            plan.require(abs(reals).max() < LARGEST_BIAS[value.type])
        elif value.type.is_integer and value.type is not INT32 and tensor.need.values is None:
            reals = settings.data.as_integers(
                reals, value.type, is_free=slot.name not in plan.domains
            )
        operand = value.operand._replace(quantization=quantization)
        stored = REFERENCE.store(np.asarray(reals), operand)
        if not plan.for_nnapi and tensor.need.fan_in and stored.dtype == np.int8:
            stored = stored.clip(-127)  # LiteRT's weights are never -128.
        value.set_data(operand, stored)
        input_share = 0.4 if self._is_peer(slot) else settings.input_share
        is_constant = self.builder.depth or not (is_input or plan.chance(input_share))
        if is_constant or value.type is QUANT4:
            value.operand = operand._replace(value=value.data)
            if tensor.need.fan_in and self.op.is_dot_product and plan.beyond_nnapi(SPARSE_CHANCE):
                self._prune(value)

    def _prune(self, value: Value) -> None:
        """Makes constant weights sparse, in single values or in blocks along their rows."""
        width = self.plan.pick([n for n in (1, 4, 16) if value.shape[-1] % n == 0])
        is_kept = self.builder.settings.data.booleans((value.size // width, 1))
        data = np.where(is_kept, value.data.reshape(-1, width), value.zero_point)
        data, block = data.reshape(value.shape), (*[1] * (value.rank - 1), width)
        if not value.zero_point and value.type in SPARSE_TYPES:
            value.set_data(value.operand._replace(value=data, sparse_block=block), data)

    def _is_bias(self, tensor: EmptyTensor) -> bool:
        value, _, need = tensor
        return value.type in BIASES and self.plan.main.is_quantized and need.values is None

    def _is_peer(self, slot: TensorSlot[Any]) -> bool:
        """Whether the slot holds data as the lead does, rather than weights."""
        return self.op.elementwise or slot.variadic

    def _reals(self, tensor: EmptyTensor) -> Array:
        plan, lead, (value, slot, need) = self.plan, self.lead, tensor
        settings, data = self.builder.settings, self.builder.settings.data
        if need.values is not None:
            reals = np.resize(np.array(need.values, np.float64), need.shape)
            return reals.transpose(NHWC_TO_NCHW).copy() if plan.is_nchw(slot) else reals
        if value.type is BOOL:
            return data.booleans(value.shape)
        is_half = FLOAT16 in (plan.main, value.type) or (settings.relaxed and value.type.is_float)
        if need.fan_in and plan.main is not INT32:
            terms = min(need.fan_in, max_terms(lead.error if lead else 0, is_half=is_half))
            self.terms = max(self.terms, terms)
            return data.weights(value.shape, need.fan_in, terms)
        type_ = plan.main if self._is_bias(tensor) else value.type
        magnitude = data.magnitude(type_, is_half=is_half)
        is_like_lead = not self._is_peer(slot) or plan.chance(0.7)
        if lead and lead is not value and lead.type is type_ and is_like_lead:
            magnitude = max(map(abs, lead.extent)) or magnitude
        reals = data.up_to(magnitude, value.shape, plan.domains.get(slot.name))
        is_free = slot.name not in plan.domains and (type_.is_float or type_.is_integer)
        if is_free and self._isolates_outliers and plan.chance(settings.boundary_share):
            return data.with_boundary_values(reals, 11 if is_half else 30 if type_ is INT32 else 63)
        return reals

    @property
    def _isolates_outliers(self) -> bool:
        """Whether one extreme input value leaves the bounds of the other results as they are."""
        return self.op.elementwise or self.op.monotone

    def _free_quantization(
        self, type_: OperandType, slot: TensorSlot[Any], reals: Array
    ) -> Quantization:
        plan, lead = self.plan, self.lead
        may_have_many = type_ is PER_CHANNEL or (type_ is QUANT4 and plan.chance(0.8))
        if may_have_many and self.op.takes_blocks and reals.ndim == 2 and plan.beyond_nnapi(0.5):
            return per_block_quantization(plan, type_, reals)
        if may_have_many and reals.ndim:
            dim = plan.channel_dims.get(slot.name, slot.channel_dim)
            dim = plan.between(0, reals.ndim - 1) if dim is None else dim
            return per_channel_quantization(plan, type_, reals, dim)
        is_weights = self.op.name in WEIGHTS and slot.name != plan.lead
        if not plan.for_nnapi and type_ is QUANT8_SIGNED and is_weights:
            return quantization_for(plan, QUANT8_SYMM, reals)  # LiteRT's have no zero point.
        if not plan.for_nnapi and lead and lead.scale and self.op.name in LIKE_THE_LEAD:
            return lead.quantization
        may_share = self._is_peer(slot) and slot.name not in plan.domains
        if may_share and lead and lead.type is type_ and lead.scale and plan.chance(0.4):
            return similar_quantization(plan, type_, lead.quantization)
        return quantization_for(plan, type_, reals)
