"""Reads and writes the `TfliteForm` of a node: its version, and the traits of its spelling.

No trait changes what a node computes, but a back end may take one spelling and not another. A trait
is written only while it still fits the operation, which a user or the reducer may have changed.
"""

import struct
from collections.abc import Callable, Collection, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.tflite.builtins import BUILTINS, WEIGHTS
from conformance.formats.tflite.flatbuffer import (
    OMITTED,
    Node,
    Tensor,
    add_tensor,
    make_table,
    type_code,
)
from conformance.model import Array, TfliteForm, Trait
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Axis, Integer, Integers, Pair, Param

MEDIAPIPE = "Convolution2DTransposeBias"
MEDIAPIPE_OPTIONS = struct.Struct("<3i")
"""This custom operator's options are its padding, counted from 1, and its two strides."""


class Call(NamedTuple):
    """A Call is a node with its subgraph's tensors, and the name of its row in `BUILTINS`."""

    node: Node
    name: str
    tensors: list[Tensor]

    def option(self, field: str) -> Any:
        return getattr(self.node.options, field, None)

    def with_option(self, field: str, value: object) -> Node:
        """Sets an option, if the builtin has it."""
        if not hasattr(self.node.options, field):
            return self.node
        setattr(options := copy(self.node.options), field, value)
        return self.node._replace(options=options)

    def input(self, position: int) -> Tensor | None:
        index = (*self.node.inputs[position:], OMITTED)[0]
        return None if index == OMITTED else self.tensors[index]

    def parameters(self, kind: type, *, but: type | tuple[type, ...] = ()) -> dict[int, Array]:
        """Returns, by position, the constant inputs that are parameters of this kind."""
        op, found = OPERATIONS[self.name], {}
        for position, role in enumerate(BUILTINS[self.name].inputs):
            slot, tensor = getattr(op, role, None), self.input(position)
            is_wanted = isinstance(slot, kind) and not isinstance(slot, but)
            if is_wanted and tensor and tensor.value is not None:
                found[position] = tensor.value
        return found

    @property
    def lists(self) -> dict[int, Array]:
        return self.parameters(Integers)

    @property
    def scalars(self) -> dict[int, Array]:
        return self.parameters(Param, but=(Integers, Pair))

    @property
    def indices(self) -> dict[int, Array]:
        """The parameters that may be int64: the lists, or else the whole numbers."""
        return self.lists or self.parameters(Integer)

    def with_values(self, values: dict[int, Array]) -> Node:
        inputs = list(self.node.inputs)
        for position, value in values.items():
            changes: Any = {"type": value.dtype.name, "shape": value.shape, "signature": None}
            tensor = self.tensors[inputs[position]]._replace(value=value, **changes)
            inputs[position] = add_tensor(self.tensors, tensor)
        return self.node._replace(inputs=tuple(inputs))

    @property
    def bias_position(self) -> int | None:
        return BUILTINS[self.name].inputs.index("bias") if self.name in WEIGHTS else None

    @property
    def bias(self) -> Tensor | None:
        return None if self.bias_position is None else self.input(self.bias_position)


def _with_negative_axis(c: Call) -> Node:
    slot = getattr(OPERATIONS[c.name], "axis", None)
    if not isinstance(slot, Axis) or c.option("axis") is None:
        return c.node
    signature = c.tensors[c.node.inputs[0]].signature
    rank = 0 if signature is None else len(signature) + slot.extra
    return c.with_option("axis", c.option("axis") - rank)


def _with_shape_in_options(c: Call) -> Node:
    return c.with_option("newShape", c.lists[1].tolist()) if 1 in c.lists else c.node


def _without_shape_tensor(c: Call) -> Node:
    if c.node.kind != "RESHAPE" or 1 not in c.lists:
        return c.node
    return _with_shape_in_options(c)._replace(inputs=c.node.inputs[:1])


def _with_bias_type(c: Call) -> Node:
    is_integer = c.bias and c.bias.type in ("int32", "int64")
    return (
        c.with_option("quantizedBiasType", type_code(c.bias)) if c.bias and is_integer else c.node
    )


def _with_cast_types(c: Call) -> Node:
    if c.node.kind != "CAST":
        return c.node
    source, result = (type_code(c.tensors[i]) for i in (*c.node.inputs, *c.node.outputs))
    return c.node._replace(options=make_table("CastOptions", inDataType=source, outDataType=result))


def _lacks_pot_scale(c: Call) -> bool:
    """LiteRT takes this option to be off in a node with no options, though its default is on."""
    is_int16_sum = c.node.kind in ("ADD", "SUB") and c.tensors[c.node.outputs[0]].type == "int16"
    return c.option("potScaleInt16") is False or (is_int16_sum and not c.node.options)


def _without_bias(c: Call) -> Node:
    if not c.bias or c.bias.value is None or c.bias.value.any():
        return c.node
    return c.node._replace(inputs=(*c.node.inputs[: c.bias_position], OMITTED))


def _without_trailing_omissions(c: Call) -> Node:
    inputs = c.node.inputs
    while inputs[-1] == OMITTED:
        inputs = inputs[:-1]
    return c.node._replace(inputs=inputs)


def _as_mediapipe(c: Call) -> Node:
    if c.node.kind != "TRANSPOSE_CONV" or not c.bias or c.option("fusedActivationFunction"):
        return c.node
    _, filter, source, bias = c.node.inputs
    options = c.option("padding") + 1, c.option("strideW"), c.option("strideH")
    custom = Node("CUSTOM", (source, filter, bias), c.node.outputs, custom=MEDIAPIPE)
    custom = custom._replace(custom_options=MEDIAPIPE_OPTIONS.pack(*options))
    return c.node if from_mediapipe(custom, c.tensors.copy()) is None else custom


def from_mediapipe(node: Node, tensors: list[Tensor]) -> Node | None:
    """Returns the TRANSPOSE_CONV that a node stands for, if it is MediaPipe's custom form of it.

    The two agree only where nothing is cut from the output, so nothing else is converted.
    """
    is_whole = len(node.given) == 3 and len(node.custom_options) == MEDIAPIPE_OPTIONS.size
    if node.custom != MEDIAPIPE or not is_whole or len(node.outputs) != 1:
        return None
    padding, width, height = MEDIAPIPE_OPTIONS.unpack(node.custom_options)
    source, filter, bias, output = (tensors[index] for index in (*node.given, *node.outputs))
    is_float = {each.type for each in (source, filter, bias, output)} == {"float32"}
    if not is_float or len(source.shape) != 4 or filter.shape[1:3] != (height, width):
        return None
    shape = np.array(output.shape, np.int32)
    if output.shape[1:3] != (source.shape[1] * height, source.shape[2] * width):
        return None
    size = add_tensor(tensors, Tensor("output_shape", "int32", shape.shape, value=shape))
    options = make_table("TransposeConvOptions", padding=padding - 1, strideW=width, strideH=height)
    inputs = size, node.given[1], node.given[0], node.given[2]
    return Node("TRANSPOSE_CONV", inputs, node.outputs, options)


class Spelling(NamedTuple):
    """A Spelling finds one trait in a file's node, and gives it to an exported one."""

    is_in: Callable[[Call], object]
    write: Callable[[Call], Node] = lambda c: c.node


SPELLINGS = {
    Trait.INT64_PARAMETERS: Spelling(
        lambda c: any(each.dtype == np.int64 for each in c.indices.values()),
        lambda c: c.with_values({at: it.astype(np.int64) for at, it in c.indices.items()}),
    ),
    Trait.SCALAR_FOR_LIST: Spelling(
        lambda c: any(not each.ndim for each in c.lists.values()),
        lambda c: c.with_values({at: it.reshape(()) for at, it in c.lists.items() if it.size == 1}),
    ),
    Trait.LIST_FOR_SCALAR: Spelling(
        lambda c: any(each.ndim for each in c.scalars.values()),
        lambda c: c.with_values({at: it.reshape(1) for at, it in c.scalars.items()}),
    ),
    Trait.NEGATIVE_AXIS: Spelling(lambda c: (c.option("axis") or 0) < 0, _with_negative_axis),
    Trait.SHAPE_IN_OPTIONS: Spelling(
        lambda c: c.option("newShape") is not None and c.input(1), _with_shape_in_options
    ),
    Trait.NO_SHAPE_TENSOR: Spelling(
        lambda c: c.node.kind == "RESHAPE" and not c.input(1), _without_shape_tensor
    ),
    Trait.NO_POT_SCALE_INT16: Spelling(
        _lacks_pot_scale,
        lambda c: c.with_option("potScaleInt16", False),
    ),
    Trait.ASYMMETRIC_QUANTIZE_INPUTS: Spelling(
        lambda c: c.option("asymmetricQuantizeInputs"),
        lambda c: c.with_option("asymmetricQuantizeInputs", True),
    ),
    Trait.BIAS_TYPE_STATED: Spelling(lambda c: c.option("quantizedBiasType"), _with_bias_type),
    Trait.CAST_TYPES_STATED: Spelling(
        lambda c: c.option("inDataType") is not None, _with_cast_types
    ),
    Trait.NO_BIAS: Spelling(lambda c: c.name in WEIGHTS and not c.bias, _without_bias),
    Trait.NO_TRAILING_OMISSIONS: Spelling(
        lambda c: c.node.kind != "RESHAPE" and len(c.node.inputs) < len(BUILTINS[c.name].inputs),
        _without_trailing_omissions,
    ),
    Trait.DENSIFIED: Spelling(
        lambda c: c.name == "FULLY_CONNECTED" and (weights := c.input(1)) and weights.is_densified
    ),
    Trait.MEDIAPIPE_OPERATOR: Spelling(lambda _: False, _as_mediapipe),
}
"""Traits are written in this order. The exporter itself writes DENSIFIED and PASSED_THROUGH."""


def form_of(node: Node, name: str, tensors: list[Tensor]) -> TfliteForm:
    """Returns what an operation must remember of a node to be exported as that node."""
    call = Call(node, name, tensors)
    traits = tuple(trait for trait, spelling in SPELLINGS.items() if spelling.is_in(call))
    return TfliteForm(0 if node.version == least_version(node, tensors) else node.version, traits)


def in_form(node: Node, name: str, traits: Collection[Trait], tensors: list[Tensor]) -> Node:
    """Gives an exported node these traits. New constants are appended to `tensors`."""
    bias = Call(node, name, tensors).bias
    if bias and (bias.type, tensors[node.outputs[0]].type) == ("int32", "int16"):
        traits = {*traits, Trait.BIAS_TYPE_STATED}  # Otherwise LiteRT reads the bias as int64.
    for trait, spelling in SPELLINGS.items():
        if trait in traits:
            node = spelling.write(Call(node, name, tensors))
    return node


def _has_channel_scales_for_floats(c: Call) -> bool:
    source, weights = (c.tensors[index] for index in c.node.inputs[:2])
    return source.type == "float32" and len(weights.quantization.scales) > 1


def _has_groups(c: Call) -> bool:
    source, filter = (c.tensors[index].shape for index in c.node.inputs[:2])
    return source[3:] != filter[3:] and bool(source)


def _option(*fields: str) -> Callable[[Call], object]:
    return lambda c: any(map(c.option, fields))


ASYMMETRIC, BIAS_TYPE = _option("asymmetricQuantizeInputs"), _option("quantizedBiasType")
VERSIONS: Sequence[tuple[str, int, Callable[[Call], object]]] = [
    ("BROADCAST_TO", 2, lambda _: True),
    ("CONV_2D", 5, _has_channel_scales_for_floats),
    ("CONV_2D", 6, _has_groups),
    ("CONV_2D", 8, BIAS_TYPE),
    ("DEPTHWISE_CONV_2D", 2, lambda c: {c.option(f"dilation{s}Factor") for s in "WH"} != {1}),
    ("DEPTHWISE_CONV_2D", 6, _has_channel_scales_for_floats),
    ("DEQUANTIZE", 5, lambda c: len(c.tensors[c.node.inputs[0]].quantization.scales) > 1),
    ("FULLY_CONNECTED", 5, _option("keepNumDims")),
    ("FULLY_CONNECTED", 8, lambda c: (w := c.input(1)) and w.sparsity and not w.is_densified),
    ("FULLY_CONNECTED", 9, ASYMMETRIC),
    ("FULLY_CONNECTED", 11, BIAS_TYPE),
    ("FULLY_CONNECTED", 12, _has_channel_scales_for_floats),
    ("GATHER", 5, _option("batchDims")),
    ("RESIZE_BILINEAR", 3, _option("halfPixelCenters")),
    ("RESIZE_NEAREST_NEIGHBOR", 3, _option("halfPixelCenters", "alignCorners")),
    ("STRIDED_SLICE", 6, _option("ellipsisMask", "newAxisMask")),
    ("STRIDED_SLICE", 8, _option("offset")),
    ("TRANSPOSE_CONV", 3, lambda c: c.input(3)),
    ("TRANSPOSE_CONV", 4, _option("fusedActivationFunction")),
    ("TRANSPOSE_CONV", 5, BIAS_TYPE),
]
"""The versions that brought an option or an input, from TFLite's `op_version.cc`.

An older LiteRT would ignore such an option and be blamed, but it refuses a version that it lacks.
The versions that only brought a type are left out, since a kernel refuses a type by itself.
"""


def least_version(node: Node, tensors: list[Tensor]) -> int:
    """Returns the first version of a builtin that has all that this node uses."""
    call = Call(node, "", tensors)
    return max(
        (v for kind, v, applies in VERSIONS if kind == node.kind and applies(call)), default=1
    )
