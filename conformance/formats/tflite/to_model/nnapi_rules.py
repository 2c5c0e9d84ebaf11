"""Converts one node to NNAPI's operations, where the table of builtins doesn't do that alone.

Most rules write the operations that TFLite's NNAPI delegate writes.
"""

import math
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import NNAPI_NAMES, STATES_FIRST
from conformance.formats.tflite.operands import to_operand_data
from conformance.formats.tflite.to_model.builder import NodeBuilder
from conformance.model import Quantization, Shape
from conformance.ops import OPERATIONS
from conformance.ops.framework import types
from conformance.ops.moving import resized

Rule = Callable[[NodeBuilder], None]

RULES: dict[str, Rule] = {}
"""The rule for each builtin, by its name. Any other builtin is converted by the table."""


def converts(*kinds: str) -> Callable[[Rule], None]:
    return lambda function: RULES.update(dict.fromkeys(kinds, function))


def convert_by_table(node: NodeBuilder) -> None:
    name = NNAPI_NAMES[node.node.kind]
    node.finish(name, *node.arguments(name), after=STATES_FIRST.get(name, 0))


def _refuse_if(condition: object, feature: str) -> None:
    if condition:
        raise FormatError(f"NNAPI has no equivalent with {feature}")


def _reshaped(node: NodeBuilder, source: int, shape: Shape) -> int:
    return node.step("RESHAPE", [source], {"shape": list(shape)})


def _finish_as(node: NodeBuilder, source: int, shape: Shape) -> None:
    node.finish("RESHAPE", [source], {"shape": list(shape) or [1]})


def _axis(axis: int, rank: int) -> int:
    return range(rank)[axis]


def _quantization_covering(node: NodeBuilder, low: float, high: float) -> Quantization | None:
    """Returns the quantization for an intermediate result that lies in this range."""
    if not node.output.type.is_quantized:
        return None
    scale = float(np.float32((high - low) / 255))
    return Quantization(scale, node.output.type.integer_range[0] + round(-low / scale))


def _real_range(node: NodeBuilder, place: int) -> tuple[float, float]:
    operand = node.operand(place)
    if not operand.type.is_quantized:
        return -math.inf, math.inf
    (low, high), (scale, zero_point, *_) = operand.type.integer_range, operand.quantization
    return (low - zero_point) * scale, (high - zero_point) * scale


def _is_rescaled(node: NodeBuilder) -> bool:
    return node.operand(node.input(0)).quantization != node.output.quantization


@converts("CONV_2D")
def _convolution(node: NodeBuilder) -> None:
    roles, params = node.arguments("CONV_2D")
    groups = node.shape(0)[3] // node.shape(1)[3]
    if groups <= 1:
        return node.finish("CONV_2D", roles, params)
    _refuse_if({*params.pop("dilation").values()} != {1}, "both groups and dilation")
    return node.finish("GROUPED_CONV_2D", roles, params | {"groups": groups})


@converts("DEPTHWISE_CONV_2D")
def _depthwise(node: NodeBuilder) -> None:
    """Takes the multiplier from the shapes, as LiteRT does. Some files state a wrong one."""
    roles, params = node.arguments("DEPTHWISE_CONV_2D")
    params["multiplier"] = node.shape(1)[3] // node.shape(0)[3]
    node.finish("DEPTHWISE_CONV_2D", roles, params)


@converts("FULLY_CONNECTED")
def _fully_connected(node: NodeBuilder) -> None:
    options, (units, length) = node.options("FullyConnected"), node.shape(1)
    _refuse_if(options.weightsFormat, "shuffled weights")
    name, (roles, params) = "FULLY_CONNECTED", node.arguments("FULLY_CONNECTED")
    source, rows = node.input(0), math.prod(node.shape(0)) // length
    weights = node.operand(roles["weights"])
    if weights.type is types.PER_CHANNEL:  # Only convolutions take those.
        filter = node.value(1).reshape(units, 1, 1, length)
        node.graph.operands[roles["weights"]] = weights._replace(shape=filter.shape, value=filter)
        name, roles["filter"] = "CONV_2D", roles.pop("weights")
        roles["input"] = _reshaped(node, source, (rows, 1, 1, length))
    elif len(node.shape(0)) == 1:
        roles["input"] = _reshaped(node, source, (rows, length))
    shape = (*node.shape(0)[:-1], units) if options.keepNumDims else (rows, units)
    if name == "FULLY_CONNECTED" and shape == (rows, units):
        return node.finish(name, roles, params)
    sums = node.step(name, roles, params, quantization=node.output.quantization)
    return _finish_as(node, sums, shape)


@converts("DIV")
def _divide(node: NodeBuilder) -> None:
    _refuse_if(node.output.type is types.INT32, "a quotient that is rounded toward zero")
    convert_by_table(node)


@converts("FLOOR_DIV")
def _floor_divide(node: NodeBuilder) -> None:
    if node.output.type is types.INT32:
        return node.finish("DIV", node.every_input())
    return node.finish("FLOOR", [node.step("DIV", node.every_input())])


@converts("SQUARE")
def _square(node: NodeBuilder) -> None:
    node.finish("MUL", [node.input(0)] * 2)


@converts("SQUARED_DIFFERENCE")
def _squared_difference(node: NodeBuilder) -> None:
    quantization = None
    if node.output.type.is_quantized:
        low, high = node.output.type.integer_range
        scale, zero_point, *_ = node.output.quantization
        step = float(np.float32(math.sqrt((high - zero_point) * scale) / 127))
        quantization = Quantization(step, low + 128)
    node.finish("MUL", [node.step("SUB", node.every_input(), quantization=quantization)] * 2)


@converts("COS")
def _cosine(node: NodeBuilder) -> None:
    node.finish("SIN", [node.step("SUB", [node.scalar(math.pi / 2), node.input(0)])])


@converts("LEAKY_RELU")
def _leaky_relu(node: NodeBuilder) -> None:
    node.finish("PRELU", [node.input(0), node.scalar(node.options("LeakyRelu").alpha)])


@converts("HARD_SWISH")
def _hard_swish(node: NodeBuilder) -> None:
    """Writes x / 2 + x / 2 * relu1(x / 3) at the feature levels that lack HARD_SWISH."""
    if node.level >= OPERATIONS["HARD_SWISH"].since:
        return convert_by_table(node)
    x = node.input(0)
    low, high = _real_range(node, x)
    least, most = max(low / 3, -1), min(high / 3, 1)

    def product(a: int, b: int, low: float, high: float, activation: str = "none") -> int:
        quantization = _quantization_covering(node, low, high)
        return node.step("MUL", [a, b], {"activation": activation}, quantization=quantization)

    gate = product(x, node.scalar(1 / 3), least, most, "relu1")
    half = product(x, node.scalar(1 / 2), low / 2, high / 2)
    return node.finish("ADD", [half, product(gate, half, 0, max(least * low, most * high) / 2)])


@converts("RELU", "RELU6", "RELU_N1_TO_1")
def _clamp(node: NodeBuilder) -> None:
    if not _is_rescaled(node):
        return convert_by_table(node)
    activation = NNAPI_NAMES[node.node.kind].lower()
    return node.finish("ADD", [node.input(0), node.scalar(0)], {"activation": activation})


@converts("MEAN")
def _mean(node: NodeBuilder) -> None:
    if not _is_rescaled(node):
        return convert_by_table(node)
    return node.finish("ADD", [node.step("MEAN", *node.arguments("MEAN")), node.scalar(0)])


@converts("QUANTIZE")
def _quantize(node: NodeBuilder) -> None:
    source = node.input(0)
    if node.operand(source).type.is_quantized:
        source = node.step("DEQUANTIZE", [source])
    node.finish("QUANTIZE", [source])


@converts("DEQUANTIZE")
def _dequantize(node: NodeBuilder) -> None:
    node.finish("CAST" if node.tensor(0).type == "float16" else "DEQUANTIZE", [node.input(0)])


@converts("CAST")
def _cast(node: NodeBuilder) -> None:
    source, target = node.tensor(0).type, node.graph.tensors[node.node.outputs[0]].type
    wraps = target == "uint8" or "int8" in (source, target)
    _refuse_if(wraps and source != target, f"TFLite's conversion from {source} to {target}")
    convert_by_table(node)


@converts("L2_NORMALIZATION")
def _normalize(node: NodeBuilder) -> None:
    _refuse_if(node.options("L2Norm").fusedActivationFunction, "an activation")
    convert_by_table(node)


@converts("SELECT_V2")
def _select(node: NodeBuilder) -> None:
    node.finish("SELECT", node.every_input())


@converts("PADV2", "PAD")
def _pad(node: NodeBuilder) -> None:
    source, params = node.input(0), {"paddings": node.value(1).tolist()}
    if not node.has(2):
        return node.finish("PAD", [source], params)
    value = to_operand_data(node.operand(source), node.value(2)).item()
    return node.finish("PAD_V2", [source], params | {"value": value})


@converts("BATCH_TO_SPACE_ND")
def _batch_to_space(node: NodeBuilder) -> None:
    if not node.value(2).any():
        return convert_by_table(node)
    whole = node.step("BATCH_TO_SPACE_ND", *node.arguments("BATCH_TO_SPACE_ND"))
    begin, cut = np.pad(node.value(2), [(1, 1), (0, 0)]).T
    size = np.subtract(node.operand(whole).shape or (), begin + cut)
    return node.finish("SLICE", [whole], {"begin": begin.tolist(), "size": size.tolist()})


@converts("RESHAPE")
def _reshape(node: NodeBuilder) -> None:
    is_given = node.has(1) and len(node.shape(1)) == 1 and node.tensor(1).type == "int32"
    if is_given and node.shape(1) != (0,):
        return _finish_as(node, node.input(0), node.value(1).tolist())
    listed = node.options("Reshape").newShape
    # Old converters wrote [0] for a scalar.
    shape = () if listed is None or list(listed) == [0] else tuple(map(int, listed))
    return _finish_as(node, node.input(0), shape)


@converts("SQUEEZE")
def _squeeze(node: NodeBuilder) -> None:
    axes = node.options("Squeeze").squeezeDims
    params = {} if axes is None or not len(axes) else {"axes": list(map(int, axes))}
    node.finish("SQUEEZE", [node.input(0)], params)


@converts("EXPAND_DIMS")
def _expand(node: NodeBuilder) -> None:
    if node.shape(0):
        return convert_by_table(node)
    return _finish_as(node, node.input(0), ())


@converts("STRIDED_SLICE")
def _strided_slice(node: NodeBuilder) -> None:
    options, shape = node.options("StridedSlice"), node.shape(0)
    _refuse_if(options.ellipsisMask or options.newAxisMask, "an ellipsis or a new axis")
    _refuse_if(options.offset, "ends that are offsets")
    roles, params = node.arguments("STRIDED_SLICE")
    begin, end, strides = params["begin"], params["end"], params["strides"]
    for axis, size in enumerate(shape):
        if axis == len(begin):  # The last dimensions may be left out.
            begin.append(0), end.append(size), strides.append(1)
        elif options.shrinkAxisMask >> axis & 1:  # TFLite then ignores the end.
            begin[axis] = 0 if options.beginMask >> axis & 1 else _axis(begin[axis], size)
            end[axis], strides[axis] = begin[axis] + 1, 1
            params["end_mask"] &= ~(1 << axis)
    node.finish("STRIDED_SLICE", roles, params)


@converts("GATHER")
def _gather(node: NodeBuilder) -> None:
    options, shape = node.options("Gather"), node.shape(0)
    _refuse_if(options.batchDims, "batch dimensions")
    if node.shape(1):
        return convert_by_table(node)
    picked = node.step("GATHER", *node.arguments("GATHER"))
    return _finish_as(node, picked, resized(shape, _axis(options.axis, len(shape))))


@converts("CONCATENATION")
def _concatenate(node: NodeBuilder) -> None:
    options = node.options("Concatenation")
    _refuse_if(options.fusedActivationFunction, "an activation")
    axis = _axis(options.axis, len(node.shape(0)) or 1)
    node.finish("CONCATENATION", node.every_input(), {"axis": axis})


@converts("PACK")
def _pack(node: NodeBuilder) -> None:
    shape, parts = node.shape(0), node.every_input()
    axis = _axis(node.options("Pack").axis, len(shape) + 1)
    if not shape:
        return node.finish("CONCATENATION", parts)
    if node.level >= OPERATIONS["PACK"].since:
        return node.finish("PACK", parts, {"axis": axis})
    _refuse_if(axis == len(shape), f"a new last axis at feature level {node.level}")
    quantization = node.output.quantization
    joined = node.step("CONCATENATION", parts, {"axis": axis}, quantization=quantization)
    return _finish_as(node, joined, (*shape[:axis], len(parts), *shape[axis:]))


@converts("UNPACK")
def _unpack(node: NodeBuilder) -> None:
    shape, count = node.shape(0), len(node.node.outputs)
    axis = _axis(node.options("Unpack").axis, len(shape))
    if axis < len(shape) - 1:
        merged = (*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :])
        source = _reshaped(node, node.input(0), merged)
        return node.finish("SPLIT", [source], {"axis": axis, "splits": count})
    names = [f"{node.fresh_name()}.{part}" for part in range(count)]
    parts = node.graph.add("SPLIT", [node.input(0)], names, {"axis": axis, "splits": count})
    for part, output in zip(parts, node.node.outputs, strict=True):
        node.finish("RESHAPE", [part], {"shape": list(shape[:-1]) or [1]}, writes=[output])
    return None


@converts("SPLIT_V")
def _split_by_sizes(node: NodeBuilder) -> None:
    shape, sizes = node.shape(0), node.value(1).tolist()
    axis = _axis(node.value(2).item(), len(shape))
    sizes = [shape[axis] - sum(sizes) - 1 if size == -1 else size for size in sizes]
    for output, size, end in zip(node.node.outputs, sizes, accumulate(sizes), strict=True):
        begin = resized((0,) * len(shape), axis, end - size)
        params = {"begin": list(begin), "size": list(resized(shape, axis, size))}
        node.finish("SLICE", [node.input(0)], params, writes=[output])


@converts("LSTM")
def _lstm(node: NodeBuilder) -> None:
    _refuse_if(node.options("LSTM").kernelType, "the basic kernel's joined weights")
    convert_by_table(node)
