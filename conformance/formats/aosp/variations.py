"""Joins a spec's model with its data as a SpecGraph, and makes that graph's variations.

A *converter* is AOSP's word for a variation. Each one makes a changed copy, with arithmetic that
gives exactly CTS's numbers. As in AOSP's generator, whose cases we must match, those that make
operands inputs or internal skip any model of several operations. A spec's mistake is a SpecError.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.formats.aosp import converters, language
from conformance.formats.aosp.converters import ACTIVATIONS, TYPE_WORDS, Converter
from conformance.formats.aosp.language import SpecOperation
from conformance.formats.aosp.operands import (
    Int32Scalar,
    Operand,
    Parameter,
    Role,
    Type,
    TypedConstant,
)
from conformance.formats.errors import FormatError
from conformance.model import Array, OperandType, Quantization
from conformance.ops.framework.params import FuseCode
from conformance.ops.framework.slots import NCHW_TO_NHWC, NHWC_TO_NCHW

ADDABLE_TYPES = {"TENSOR_FLOAT32", *TYPE_WORDS.values()} - {"TENSOR_INT32"}
HIGHEST_ADDABLE_RANK = 4


class SpecError(FormatError):
    """A spec has a mistake, at this line of its file if that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Tensor(NamedTuple):
    """A Tensor holds an operand's role, type and data. `values` is flat and float64, or None."""

    role: Role
    type: Type
    values: Array | None = None
    subgraph: "SpecGraph | None" = None

    @property
    def array(self) -> Array | None:
        """The values in the tensor's shape, or None if there are none."""
        shape = self.type.dimensions
        if self.values is None or not self.values.size or 0 in shape:
            return None
        if self.values.size != math.prod(shape):
            raise ValueError(f"shape {list(shape)} doesn't take {self.values.size} values")
        return self.values.reshape(shape)

    def with_values(self, values: Any) -> "Tensor":
        return self._replace(values=np.ravel(values).astype(np.float64))


@dataclass(frozen=True, eq=False)
class SpecGraph:
    """A SpecGraph is a spec's model with one example's data. Variations make changed copies."""

    name: str
    tensors: Mapping[Operand, Tensor]
    operations: Sequence[SpecOperation]
    is_relaxed: bool

    def with_role(self, role: Role) -> dict[Operand, Tensor]:
        return {operand: tensor for operand, tensor in self.tensors.items() if tensor.role is role}


def graph_with_data(model: language.Model, feed: Sequence[Mapping[Operand, Any]]) -> SpecGraph:
    """Joins a model and its data. `feed[0]` has the inputs' values and `feed[-1]` the outputs'."""
    graph = _without_data(model, {}, 0)
    tensors = dict(graph.tensors)
    for operand, tensor in tensors.items():
        given = feed[0] if tensor.role is Role.INPUT else feed[-1]
        if tensor.role in (Role.INPUT, Role.OUTPUT) and not operand.is_ignored:
            if operand not in given:
                raise ValueError(f"the example gives no value for {operand}")
            tensors[operand] = tensor._replace(values=_numbers(operand, given[operand]))
    return replace(graph, tensors=tensors)


def _without_data(
    model: language.Model, done: dict[language.Model, SpecGraph], depth: int
) -> SpecGraph:
    limits.NESTING.check(depth, "the nesting of subgraphs")

    def tensor(operand: Operand) -> Tensor:
        role, type_, value = operand.role, operand.type, operand.value
        if isinstance(value, language.Model):
            return Tensor(role, type_, subgraph=_without_data(value, done, depth + 1))
        return Tensor(role, type_, _numbers(operand, value) if role is Role.CONSTANT else None)

    if model not in done:
        tensors = {operand: tensor(operand) for operand in model.operands}
        done[model] = SpecGraph(str(model.name or ""), tensors, model.operations, model.is_relaxed)
    return done[model]


def _numbers(operand: Operand, value: Any) -> Array | None:
    try:
        return None if value is None else np.array(value, np.float64).ravel()
    except (TypeError, ValueError, OverflowError) as error:
        raise SpecError(f"{operand} must hold numbers: {error}", operand.line) from None


def operand_type(type_: Type) -> OperandType:
    name = {"SUBGRAPH": "MODEL"}.get(type_.type, type_.type)
    if name not in OperandType.__members__:
        raise ValueError(f"NNAPI has no type {name}")
    return OperandType[name]


class Variations:
    """Applies the variations of one case. `is_shared` puts added constants in shared memory."""

    def __init__(self, *, is_shared: bool) -> None:
        self._is_shared = is_shared
        self._retyped: dict[tuple[Converter, SpecGraph], SpecGraph] = {}

    def apply(self, graph: SpecGraph, converter: Converter) -> SpecGraph | None:
        """Returns the changed graph, or None if the variation doesn't apply and gives no case."""
        match converter:
            case converters.RelaxedModeConverter():
                return replace(graph, is_relaxed=converter.is_relaxed)
            case converters.DataTypeConverter():
                return self._with_types(graph, converter)
            case converters.AllTensorsAsInputsConverter():
                return _with_constants_as_inputs(graph)
            case converters.AllInputsAsInternalCoverter():  # "Coverter" is AOSP's spelling.
                return self._wrapped_in_adds(graph, Role.INPUT)
            case converters.AllOutputsAsInternalCoverter():
                return self._wrapped_in_adds(graph, Role.OUTPUT)
            case converters.DataLayoutConverter():
                return _changed(graph, converter, lambda tensor, _: _in_layout(tensor, converter))
            case converters.AxisConverter():
                return _changed(graph, converter, lambda tensor, _: _on_axis(tensor, converter))
            case converters.ActivationConverter():
                return _changed(graph, converter, lambda tensor, _: _activated(tensor, converter))
        return graph

    def _with_types(self, graph: SpecGraph, converter: converters.DataTypeConverter) -> SpecGraph:
        def change(tensor: Tensor, new: Any) -> Tensor:
            """`new` is a type's name and its quantization, or for a subgraph a converter."""
            if tensor.subgraph:
                return tensor._replace(subgraph=self._with_types(tensor.subgraph, new))
            return _converted(tensor, Type(new[0], tensor.type.dimensions, *new[1:]))

        if (converter, graph) not in self._retyped:  # A subgraph that is named twice stays one.
            new_types = converter.targets or _floats(graph, converter)
            self._retyped[converter, graph] = _changed(graph, converter, change, new_types)
        return self._retyped[converter, graph]

    def _wrapped_in_adds(self, graph: SpecGraph, role: Role) -> SpecGraph | None:
        """Makes each input or output a temporary, joined to a new one by an ADD of zero."""
        tensors, added = dict(graph.tensors), []
        for operand, tensor in graph.with_role(role).items():
            if not _is_addable(operand, tensor):
                continue
            outer = Operand(f"{operand}_new", tensor.type)
            outer.is_ignored = operand.is_ignored
            zero = Parameter("zero", tensor.type._replace(dimensions=[1], extraParams=None))
            activation = Int32Scalar("activation", 0)
            zero.is_shared = activation.is_shared = self._is_shared
            tensors[operand], tensors[outer] = Tensor(Role.INTERNAL, tensor.type), tensor
            tensors[zero] = Tensor(Role.CONSTANT, zero.type).with_values(zero.type.zeroPoint)
            tensors[activation] = Tensor(Role.CONSTANT, activation.type).with_values(0)
            source, result = (outer, operand) if role is Role.INPUT else (operand, outer)
            added.append(SpecOperation("ADD", [source, zero, activation], [result], 0))
        if len(graph.operations) != 1 or not added:
            return None
        first, last = (added, graph.operations) if role is Role.INPUT else (graph.operations, added)
        return replace(graph, tensors=tensors, operations=[*first, *last])


def _changed(
    graph: SpecGraph,
    converter: Converter,
    change: Callable[[Tensor, Any], Tensor],
    new_types: Mapping[Operand, Any] | None = None,
) -> SpecGraph:
    """Changes each operand in `new_types`, or by default each that the converter names."""
    tensors = dict(graph.tensors)
    for operand, new_type in (new_types or converter.targets).items():
        try:
            if operand not in tensors:
                raise ValueError("it is no operand of the model")
            tensors[operand] = change(tensors[operand], new_type)
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            message = f"the variation {converter.label} can't change {operand}: {error}"
            raise SpecError(message, converter.line) from None
    return replace(graph, tensors=tensors)


def _floats(graph: SpecGraph, converter: converters.DataTypeConverter) -> dict[Operand, Any]:
    """Returns the float operands, which a type conversion changes if it names no others."""
    if not converter.word:
        return {}
    tensor_type = TYPE_WORDS[converter.word]
    new: dict[str, Any] = {"SUBGRAPH": converter, "TENSOR_FLOAT32": [tensor_type]}
    if "QUANT" not in tensor_type:
        new["FLOAT32"] = [tensor_type.removeprefix("TENSOR_")]
    elif converter.scale is None or converter.zero_point is None:
        raise SpecError(f"{converter.word} needs a scale and a zeroPoint", converter.line)
    else:
        new["TENSOR_FLOAT32"] += [converter.scale, converter.zero_point]
    return {key: new[t.type.type] for key, t in graph.tensors.items() if t.type.type in new}


def _converted(tensor: Tensor, new: Type) -> Tensor:
    """Converts a tensor to a new type. It works in float32, as that decides values near a tie."""
    new = new._replace(scale=float(new.scale), zeroPoint=int(new.zeroPoint))
    if (stored := tensor.array) is None:
        return tensor._replace(type=new)
    old = tensor.type
    real = (stored.astype(np.float32) - old.zeroPoint) * (old.scale or 1) * _channel_scales(old)
    return tensor._replace(type=new).with_values(_stored(real.astype(np.float32), new))


def _stored(real: Array, type_: Type) -> Array:
    kind = operand_type(type_)
    values: Array = real / (type_.scale or 1) / _channel_scales(type_) + type_.zeroPoint
    if kind.is_quantized or kind is OperandType.UINT32:
        low, high = kind.integer_range
        values = values.clip(-high if type_.extraParams else low, high)
    return values if kind.is_float else values.round()


def _channel_scales(type_: Type) -> float | Array:
    if not (channels := type_.extraParams):
        return 1
    quantization = Quantization(0, 0, tuple(channels.scales), channels.channelDim)
    return quantization.scales(tuple(type_.dimensions))


def _rearranged(tensor: Tensor, order: Sequence[int], kept: Sequence[int]) -> Tensor:
    """Transposes a tensor by `order`, then takes the first slice along each axis not in `kept`."""
    shape = [tensor.type.dimensions[order[place]] for place in kept]
    moved = tensor._replace(type=tensor.type._replace(dimensions=shape))
    if (values := tensor.array) is None:
        return moved
    index = tuple(slice(None) if place in kept else 0 for place in range(len(order)))
    return moved.with_values(values.transpose(order)[index])


def _in_layout(tensor: Tensor, converter: converters.DataLayoutConverter) -> Tensor:
    is_nchw, rank = converter.layout == "nchw", len(tensor.type.dimensions)
    order = NHWC_TO_NCHW if is_nchw else NCHW_TO_NHWC
    if rank == len(order):
        return _rearranged(tensor, order, range(rank))
    if rank == 1 and tensor.values is not None and tensor.values.size == len(order):
        return tensor.with_values(tensor.values[list(order)])
    if tensor.type.type != "BOOL":
        raise ValueError("it is no image, no image's shape and no layout")
    return tensor.with_values(is_nchw)


def _on_axis(tensor: Tensor, converter: converters.AxisConverter) -> Tensor:
    if tensor.type.type == "INT32":
        return tensor.with_values(converter.axis)
    if len(tensor.type.dimensions) != len(converter.order):
        raise ValueError(f"it is no axis, and its rank isn't {len(converter.order)}")
    return _rearranged(tensor, converter.order, converter.kept)


def _activated(tensor: Tensor, converter: converters.ActivationConverter) -> Tensor:
    code = FuseCode(ACTIVATIONS.index(converter.activation))
    if tensor.type.type == "INT32":
        return tensor.with_values(code)
    if tensor.role is not Role.OUTPUT:
        raise ValueError("it is neither an activation nor an output")
    low, high = _stored(code(np.array([-np.inf, np.inf])), tensor.type)
    return tensor if tensor.values is None else tensor.with_values(tensor.values.clip(low, high))


def _with_constants_as_inputs(graph: SpecGraph) -> SpecGraph | None:
    inputs = {
        operand: tensor._replace(role=Role.INPUT)
        for operand, tensor in graph.with_role(Role.CONSTANT).items()
        if not isinstance(operand, TypedConstant)
        if tensor.type.type.startswith("TENSOR_") and tensor.values is not None
    }
    if len(graph.operations) != 1 or not inputs:
        return None
    return replace(graph, tensors={**graph.tensors, **inputs})


def _is_addable(operand: Operand, tensor: Tensor) -> bool:
    if operand.is_ignored:
        has_values = 0 not in tensor.type.dimensions
    else:
        has_values = tensor.values is not None and tensor.values.size > 0
    fits = tensor.type.type in ADDABLE_TYPES and len(tensor.type.dimensions) <= HIGHEST_ADDABLE_RANK
    return fits and has_values and operand.may_be_internal
