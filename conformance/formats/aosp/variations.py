"""What each converter does to a model. The arithmetic gives the very numbers that CTS holds."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.formats.aosp import converters
from conformance.formats.aosp.converters import ACTIVATIONS, TYPE_WORDS, Converter
from conformance.formats.aosp.language import Step
from conformance.formats.aosp.operands import (
    Int32Scalar,
    Operand,
    Parameter,
    Role,
    Shorthand,
    Type,
)
from conformance.formats.aosp.running import SpecError
from conformance.formats.aosp.sketch import Sketch, Tensor
from conformance.model import Array, OperandType, Quantization
from conformance.ops.definition.params import FuseCode
from conformance.ops.definition.slots import NCHW_TO_NHWC, NHWC_TO_NCHW

ADDABLE_TYPES = {"TENSOR_FLOAT32", *TYPE_WORDS.values()} - {"TENSOR_INT32"}
HIGHEST_ADDABLE_RANK = 4


def operand_type(type_: Type) -> OperandType:
    name = {"SUBGRAPH": "MODEL"}.get(type_.type, type_.type)
    if name not in OperandType.__members__:
        raise ValueError(f"NNAPI has no type {name}")
    return OperandType[name]


class Varier:
    """For one case. `is_shared` tells where added constants go."""

    def __init__(self, *, is_shared: bool) -> None:
        self._is_shared = is_shared
        self._retyped: dict[tuple[Converter, Sketch], Sketch] = {}

    def varied(self, sketch: Sketch, converter: Converter) -> Sketch | None:
        """None where the variation has nothing to work on, and so gives no case."""
        match converter:
            case converters.RelaxedModeConverter():
                return replace(sketch, is_relaxed=converter.is_relaxed)
            case converters.DataTypeConverter():
                return self._with_types(sketch, converter)
            case converters.AllTensorsAsInputsConverter():
                return _with_constants_as_inputs(sketch)
            case converters.AllInputsAsInternalCoverter():
                return self._with_copies(sketch, Role.INPUT)
            case converters.AllOutputsAsInternalCoverter():
                return self._with_copies(sketch, Role.OUTPUT)
        change = _CHANGES.get(type(converter))
        if change is None:
            return sketch
        return _changed(sketch, converter, converter.targets, lambda t, _: change(t, converter))

    def _with_types(self, sketch: Sketch, converter: converters.DataTypeConverter) -> Sketch:
        def change(tensor: Tensor, target: Any) -> Tensor:
            if tensor.subgraph:
                return tensor._replace(subgraph=self._with_types(tensor.subgraph, target))
            return _converted(tensor, Type(target[0], tensor.type.dimensions, *target[1:]))

        if (converter, sketch) not in self._retyped:  # A subgraph that is named twice stays one.
            targets = converter.targets or _floats(sketch, converter)
            self._retyped[converter, sketch] = _changed(sketch, converter, targets, change)
        return self._retyped[converter, sketch]

    def _with_copies(self, sketch: Sketch, role: Role) -> Sketch | None:
        """Each such tensor becomes a temporary, which an ADD of zero joins to a new one."""
        tensors, added = dict(sketch.tensors), []
        for operand, tensor in sketch.tensors.items():
            if tensor.role is not role or not _is_addable(operand, tensor):
                continue
            outer = Operand(f"{operand}_new", tensor.type)
            outer.is_ignored = operand.is_ignored
            zero = Parameter("zero", tensor.type._replace(dimensions=[1], extraParams=None))
            activation = Int32Scalar("activation", 0)
            zero.is_shared = activation.is_shared = self._is_shared
            tensors[operand], tensors[outer] = Tensor(Role.INTERNAL, tensor.type), tensor
            tensors[zero] = Tensor(Role.CONSTANT, zero.type).holding(zero.type.zeroPoint)
            tensors[activation] = Tensor(Role.CONSTANT, activation.type).holding(0)
            source, result = (outer, operand) if role is Role.INPUT else (operand, outer)
            added.append(Step("ADD", [source, zero, activation], [result], 0))
        if len(sketch.steps) != 1 or not added:
            return None
        steps = [*added, *sketch.steps] if role is Role.INPUT else [*sketch.steps, *added]
        return replace(sketch, tensors=tensors, steps=steps)


def _changed(
    sketch: Sketch,
    converter: Converter,
    targets: Mapping[Operand, Any],
    change: Callable[[Tensor, Any], Tensor],
) -> Sketch:
    tensors = dict(sketch.tensors)
    for operand, target in targets.items():
        try:
            if operand not in tensors:
                raise ValueError("it is no operand of the model")
            tensors[operand] = change(tensors[operand], target)
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            message = f"the variation {converter.label} can't change {operand}: {error}"
            raise SpecError(message, converter.line) from None
    return replace(sketch, tensors=tensors)


def _floats(sketch: Sketch, converter: converters.DataTypeConverter) -> dict[Operand, Any]:
    """The targets of a conversion that names none."""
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
    return {key: new[t.type.type] for key, t in sketch.tensors.items() if t.type.type in new}


def _converted(tensor: Tensor, new: Type) -> Tensor:
    """In float32, which decides the values that lie near a tie."""
    new = new._replace(scale=float(new.scale), zeroPoint=int(new.zeroPoint))
    if (stored := tensor.array) is None:
        return tensor._replace(type=new)
    old = tensor.type
    real = (stored.astype(np.float32) - old.zeroPoint) * (old.scale or 1) * _channel_scales(old)
    return tensor._replace(type=new).holding(_stored(real.astype(np.float32), new))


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
    return quantization.scales(len(type_.dimensions))


def _rearranged(tensor: Tensor, order: Any, kept: Any) -> Tensor:
    shape = [tensor.type.dimensions[order[place]] for place in kept]
    moved = tensor._replace(type=tensor.type._replace(dimensions=shape))
    if (values := tensor.array) is None:
        return moved
    index = tuple(slice(None) if place in kept else 0 for place in range(len(order)))
    return moved.holding(values.transpose(order)[index])


def _in_layout(tensor: Tensor, converter: converters.DataLayoutConverter) -> Tensor:
    is_nchw, rank = converter.layout == "nchw", len(tensor.type.dimensions)
    order = NHWC_TO_NCHW if is_nchw else NCHW_TO_NHWC
    if rank == len(order):
        return _rearranged(tensor, order, range(rank))
    if rank == 1 and tensor.values is not None and tensor.values.size == len(order):
        return tensor.holding(tensor.values[list(order)])
    if tensor.type.type != "BOOL":
        raise ValueError("it is no image, no image's shape and no layout")
    return tensor.holding(is_nchw)


def _on_axis(tensor: Tensor, converter: converters.AxisConverter) -> Tensor:
    if tensor.type.type == "INT32":
        return tensor.holding(converter.axis)
    if len(tensor.type.dimensions) != len(converter.order):
        raise ValueError(f"it is no axis, and its rank isn't {len(converter.order)}")
    return _rearranged(tensor, converter.order, converter.kept)


def _activated(tensor: Tensor, converter: converters.ActivationConverter) -> Tensor:
    code = FuseCode(ACTIVATIONS.index(converter.activation))
    if tensor.type.type == "INT32":
        return tensor.holding(code)
    if tensor.role is not Role.OUTPUT:
        raise ValueError("it is neither an activation nor an output")
    low, high = _stored(code(np.array([-np.inf, np.inf])), tensor.type)
    return tensor if tensor.values is None else tensor.holding(tensor.values.clip(low, high))


_CHANGES: dict[type, Callable[[Tensor, Any], Tensor]] = {
    converters.DataLayoutConverter: _in_layout,
    converters.AxisConverter: _on_axis,
    converters.ActivationConverter: _activated,
}


def _with_constants_as_inputs(sketch: Sketch) -> Sketch | None:
    inputs = {
        operand: tensor._replace(role=Role.INPUT)
        for operand, tensor in sketch.tensors.items()
        if tensor.role is Role.CONSTANT and not isinstance(operand, Shorthand)
        if tensor.type.type.startswith("TENSOR_") and tensor.values is not None
    }
    if len(sketch.steps) != 1 or not inputs:
        return None
    return replace(sketch, tensors={**sketch.tensors, **inputs})


def _is_addable(operand: Operand, tensor: Tensor) -> bool:
    if operand.is_ignored:
        has_values = 0 not in tensor.type.dimensions
    else:
        has_values = tensor.values is not None and tensor.values.size > 0
    fits = tensor.type.type in ADDABLE_TYPES and len(tensor.type.dimensions) <= HIGHEST_ADDABLE_RANK
    return fits and has_values and operand.may_be_internal
