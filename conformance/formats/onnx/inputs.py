"""Checks the values that the user gives for a model's inputs, and generates the others."""

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, ValueInfoProto, helper

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.onnx.nodes import integer_attribute, reads, type_message
from conformance.formats.onnx.values import Origin, Value
from conformance.graphs.errors import unknown
from conformance.model import Array, Shape, format_shape
from conformance.ops.random.rng import stream_key, unit_uniform

POSITIVE = {
    *(("Log", 0), ("Sqrt", 0), ("Pow", 0), ("Reciprocal", 0), ("ReduceLogSum", 0)),
    *(("Div", 1), ("Mod", 1), ("BatchNormalization", 4)),
}
"""These operators need values above zero in the input at this position."""
RESHAPING = ("Cast", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze")


def open_inputs(graph: GraphProto) -> list[ValueInfoProto]:
    """Returns the inputs that need a value. Old models also list their weights as inputs."""
    constants = {each.name for each in graph.initializer}
    found = [each for each in graph.input if each.name not in constants]
    for each in (*found, *graph.output):
        if each.type.WhichOneof("value") not in ("tensor_type", None):
            users = [it.op_type for it in graph.node if each.name in (*reads(it), *it.output)]
            subject = f"{each.name} ({', '.join(dict.fromkeys(users))})"
            raise FormatError(f"{subject} isn't a tensor, and NNAPI has no sequences or optionals")
    return found


def input_values(graph: GraphProto, given: Mapping[str, Array], seed: int) -> dict[str, Value]:
    declared = {each.name: each for each in graph.input}
    sizes: dict[str, int] = {}
    values = {}
    for name, data in given.items():
        if name not in declared:
            raise FormatError(unknown("input", name, [each.name for each in open_inputs(graph)]))
        values[name] = Value.of(_checked(declared[name], data), name, Origin.GIVEN)
        sizes |= _named_sizes(declared[name], data.shape)
    missing = [each for each in open_inputs(graph) if each.name not in given]
    return values | _random_values(graph, missing, sizes, values, seed)


def assumed_shapes(
    graph: GraphProto, given: Collection[str], values: Mapping[str, Value]
) -> dict[str, Shape]:
    """Returns the shapes of random inputs in which an open dimension after the first became 1."""
    return {
        each.name: shape
        for each in open_inputs(graph)
        if each.name not in given and (shape := values[each.name].shape)
        for dimension, size in zip((dimensions_of(each) or [])[1:], shape[1:], strict=True)
        if isinstance(dimension, str) and size == 1
    }


def random_results(
    graph: GraphProto,
    names: Collection[str],
    known: Mapping[str, Value],
    seed: int,
    like: Value | None,
) -> dict[str, Value]:
    """Returns random values for the tensors whose shape is declared. Others are `like` that one."""
    sizes: dict[str, int] = {}
    for each in (*graph.input, *graph.value_info):
        if each.name in known:
            sizes |= _named_sizes(each, known[each.name].shape)
    declared = [
        each
        for each in graph.value_info
        if each.name in names
        and each.type.tensor_type.elem_type in helper.get_all_tensor_dtypes()
        and dimensions_of(each) is not None
    ]
    if like:
        undeclared = sorted({*names} - {each.name for each in declared})
        declared += [helper.make_value_info(name, type_message(like)) for name in undeclared]
    return _random_values(graph, declared, sizes, known, seed)


def _random_values(
    graph: GraphProto,
    missing: Sequence[ValueInfoProto],
    sizes: Mapping[str, int],
    known: Mapping[str, Value],
    seed: int,
) -> dict[str, Value]:
    values = {}
    shapes = {each.name: _shape(each, sizes) for each in missing}
    every_shape = {each.name: tuple(each.dims) for each in graph.initializer} | shapes
    every_shape |= {name: value.shape for name, value in known.items()}
    total = sum(prod(shapes[each.name]) * dtype_of(each).itemsize for each in missing)
    limits.CASE_BYTES.check(total, "the size of the model's inputs")
    for each in missing:
        name, dtype, shape = each.name, dtype_of(each), shapes[each.name]
        low, high = random_range(graph, name, dtype, every_shape)
        numbers = low + (high - low) * unit_uniform(stream_key(name, seed), np.arange(prod(shape)))
        numbers = np.floor(numbers) if dtype.kind in "iub" else numbers
        values[name] = Value.of(numbers.astype(dtype).reshape(shape), name, Origin.VARIABLE)
    return values


def dtype_of(declared: ValueInfoProto) -> np.dtype[Any]:
    code = declared.type.tensor_type.elem_type
    if code not in helper.get_all_tensor_dtypes():
        raise FormatError(f"the input {declared.name} has no type that ONNX knows")
    return helper.tensor_dtype_to_np_dtype(code)


def dimensions_of(declared: ValueInfoProto) -> list[int | str] | None:
    """Returns the declared dimensions. An open one is its name, or ? if it has none."""
    if not declared.type.tensor_type.HasField("shape"):
        return None
    return [
        each.dim_value
        if each.HasField("dim_value") and each.dim_value >= 0
        else each.dim_param or "?"
        for each in declared.type.tensor_type.shape.dim
    ]


def _named_sizes(declared: ValueInfoProto, shape: Shape) -> dict[str, int]:
    """Returns the size that this shape gives each named dimension, such as "batch"."""
    pairs = zip(dimensions_of(declared) or (), shape, strict=False)
    return {name: size for name, size in pairs if isinstance(name, str) and name != "?"}


def _checked(declared: ValueInfoProto, data: Array) -> Array:
    """Returns given data, after checking it against its declaration."""
    dtype, dimensions = dtype_of(declared), dimensions_of(declared)
    pairs = zip(dimensions or (), data.shape, strict=False)
    fits = dimensions is None or (
        len(dimensions) == data.ndim and all(isinstance(d, str) or d == size for d, size in pairs)
    )
    if not fits or data.dtype.name != dtype.name:
        shape = "of any shape" if dimensions is None else f"[{', '.join(map(str, dimensions))}]"
        actual = f"{data.dtype.name} {format_shape(data.shape)}"
        raise FormatError(f"the input {declared.name} must be {dtype} {shape}, not {actual}")
    return data.astype(dtype, copy=False)


def _shape(declared: ValueInfoProto, sizes: Mapping[str, int]) -> Shape:
    if (dimensions := dimensions_of(declared)) is None:
        raise FormatError(f"the input {declared.name} has no declared shape; supply its data")
    return tuple(sizes.get(each, 1) if isinstance(each, str) else each for each in dimensions)


def _readers(graph: GraphProto, name: str) -> list[tuple[NodeProto, int]]:
    return [(node, at) for node in graph.node for at, it in enumerate(node.input) if it == name]


def random_range(
    graph: GraphProto, name: str, dtype: np.dtype[Any], shapes: Mapping[str, Shape]
) -> tuple[float, float]:
    """Returns the range for a random input. Integers may be indices, so most are 0 or 1."""
    readers = _readers(graph, name)
    is_integer = dtype.kind in "iub"
    if any((node.op_type, position) in POSITIVE for node, position in readers):
        return (1, 10) if is_integer else (0.25, 2)
    if dtype in (np.uint8, np.int8):
        return np.iinfo(dtype).min, np.iinfo(dtype).max + 1
    for node in graph.node:  # An index is still one after these.
        if node.op_type in RESHAPING and (node, 0) in readers:
            readers += _readers(graph, node.output[0])
    lengths = []
    for node in (node for node, position in readers if (node.op_type, position) == ("Gather", 1)):
        axis = integer_attribute(node, "axis", 0)
        lengths.append((shapes.get(node.input[0], ())[axis:] or (1,))[0])
    return (0, min(lengths, default=2)) if is_integer else (-1, 1)
