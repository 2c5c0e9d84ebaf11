"""Converts reductions, rankings and normalizations."""

from collections.abc import Collection
from itertools import groupby
from math import prod
from typing import Any

import numpy as np

from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.nodes import SOFTMAX_BY_AXIS
from conformance.formats.onnx.rules.elementwise import converted
from conformance.formats.onnx.rules.movement import flipped, on_image, transposed
from conformance.formats.onnx.rules.registry import converts, converts_each
from conformance.formats.onnx.values import FLOAT32, HIGHEST_RANK, UnsupportedError, Value, integers
from conformance.ops.moving import resized

SQUARE = "MUL"
REDUCTIONS = {
    "ReduceL1": ("ABS", "REDUCE_SUM", None),
    "ReduceL2": (SQUARE, "REDUCE_SUM", "SQRT"),
    "ReduceLogSum": (None, "REDUCE_SUM", "LOG"),
    "ReduceMax": (None, "REDUCE_MAX", None),
    "ReduceMean": (None, "MEAN", None),
    "ReduceMin": (None, "REDUCE_MIN", None),
    "ReduceProd": (None, "REDUCE_PROD", None),
    "ReduceSum": (None, "REDUCE_SUM", None),
    "ReduceSumSquare": (SQUARE, "REDUCE_SUM", None),
}
"""For each operator: the operation before the reduction, the reduction, and the one after."""
ON_BOOLS = {"REDUCE_MAX": "REDUCE_ANY", "REDUCE_MIN": "REDUCE_ALL"}


def reduced(g: NodeBuilder, name: str, x: Value, axes: Collection[int], keep: bool = True) -> Value:
    sizes = list(enumerate(x.shape))
    shape = [1 if axis in axes else size for axis, size in sizes if keep or axis not in axes]
    if not axes:
        return x
    if x.rank > HIGHEST_RANK:
        groups = groupby(sizes, lambda pair: pair[0] in axes)
        runs = [(is_reduced, prod(size for _, size in run)) for is_reduced, run in groups]
        x = x.reshaped(*(size for _, size in runs))
        axes = [axis for axis, (is_reduced, _) in enumerate(runs) if is_reduced]
    name = ON_BOOLS.get(name, name) if x.dtype == bool else name
    return g.op(name, x, axes=sorted(axes), keep_dims=keep).reshaped(*shape)


def _chosen(x: Value, axes: Any, noop_with_empty_axes: int) -> Collection[int]:
    return set(map(x.axis, integers(axes))) or range(0 if noop_with_empty_axes else x.rank)


@converts_each(REDUCTIONS)
def reduction(
    steps: tuple[str | None, str, str | None],
    g: NodeBuilder,
    x: Value,
    axes: Any = None,
    *,
    keepdims: int,
    noop_with_empty_axes: int = 0,
) -> Value:
    before, name, after = steps
    if before:
        x = g.elementwise("MUL", x, x) if before == SQUARE else g.elementwise(before, x)
    x = reduced(g, name, x, _chosen(x, axes, noop_with_empty_axes), bool(keepdims))
    return g.elementwise(after, x) if after else x


@converts("ReduceLogSumExp")
def log_sum_exp(
    g: NodeBuilder, x: Value, axes: Any = None, *, keepdims: int, noop_with_empty_axes: int = 0
) -> Value:
    """Works in float32 and subtracts the greatest term first, so that nothing overflows."""
    if not x.is_float:
        raise UnsupportedError(f"NNAPI has no exponential of {x.dtype}")
    chosen, wide = _chosen(x, axes, noop_with_empty_axes), converted(g, x, FLOAT32)
    greatest = reduced(g, "REDUCE_MAX", wide, chosen)
    terms = g.elementwise("EXP", g.elementwise("SUB", wide, greatest))
    logarithm = g.elementwise("LOG", reduced(g, "REDUCE_SUM", terms, chosen, bool(keepdims)))
    y = g.elementwise("ADD", logarithm, greatest.reshaped(*logarithm.shape))
    return converted(g, y, x.dtype)


def _from_the_end(g: NodeBuilder, indices: Value, size: int) -> Value:
    return g.elementwise("SUB", indices.like(size - 1), indices)


@converts_each({"ArgMax": "ARGMAX", "ArgMin": "ARGMIN"})
def arg_extreme(
    name: str, g: NodeBuilder, x: Value, axis: int, keepdims: int, select_last_index: int = 0
) -> Value:
    shape = resized(x.shape, x.axis(axis), *[1] * bool(keepdims))
    x, axis = x.view_for_axis(axis)
    if not select_last_index:
        return g.op(name, x, axis=axis).reshaped(*shape)
    backwards = g.op(name, flipped(g, x, axis), axis=axis)
    return _from_the_end(g, backwards, x.shape[axis]).reshaped(*shape)


@converts("TopK")
def top_k(
    g: NodeBuilder, x: Value, k: Any, axis: int, largest: int = 1, sorted: int = 1
) -> list[Value]:
    """Reverses each row, since among equals ONNX puts the earlier first and NNAPI the later."""
    axis, (count,) = x.axis(axis), integers(k)
    perm = list(range(x.rank))
    perm[axis], perm[-1] = perm[-1], perm[axis]
    rows = transposed(g, x if largest else g.elementwise("NEG", x), *perm)
    view = rows if x.rank <= HIGHEST_RANK else rows.reshaped(-1, x.shape[axis])
    values, indices = g.multi_output_op("TOPK_V2", 2, flipped(g, view, view.rank - 1), k=count)
    values = values if largest else g.elementwise("NEG", values)
    results = values, _from_the_end(g, indices, x.shape[axis])
    return [transposed(g, each.reshaped(*rows.shape[:-1], count), *perm) for each in results]


def _slices(g: NodeBuilder, x: Value, axis: int) -> tuple[Value, int]:
    """Returns the view and the axis that Softmax, LogSoftmax and Hardmax work along."""
    axis = x.axis(axis)
    is_last = prod(x.shape[axis + 1 :]) == 1
    if g.version < SOFTMAX_BY_AXIS or (is_last and g.feature_level < 3):
        return x.reshaped(prod(x.shape[:axis]), -1), 1
    return x.view_for_axis(axis)


@converts_each({"Softmax": "SOFTMAX", "LogSoftmax": "LOG_SOFTMAX"})
def softmax(name: str, g: NodeBuilder, x: Value, axis: int) -> Value:
    view, axis = _slices(g, x, axis)
    return g.op(name, view, axis=-1 if axis == view.rank - 1 else axis).reshaped(*x.shape)


@converts("Hardmax")
def hardmax(g: NodeBuilder, x: Value, axis: int) -> Value:
    view, axis = _slices(g, x, axis)
    places = np.arange(view.shape[axis]).reshape(-1, *[1] * (view.rank - axis - 1))
    hits = g.elementwise("EQUAL", arg_extreme("ARGMAX", g, view, axis, 1), Value.of(places))
    return g.from_bool(hits, x.dtype).reshaped(*x.shape)


@converts("LpNormalization")
def lp_normalization(g: NodeBuilder, x: Value, axis: int) -> Value:
    view, axis = x.view_for_axis(axis)
    return g.op("L2_NORMALIZATION", view, axis=axis).reshaped(*x.shape)


@converts("LRN")
def lrn(g: NodeBuilder, x: Value, size: int, alpha: float, beta: float, bias: float) -> Value:
    if size % 2 == 0:
        raise UnsupportedError(f"NNAPI's window has an odd size, not {size}")
    name, (view, _) = "LOCAL_RESPONSE_NORMALIZATION", x.view_for_axis(1)
    y = g.op(name, view, axis=1, radius=size // 2, alpha=alpha / size, beta=beta, bias=bias)
    return y.reshaped(*x.shape)


def _by_channel(g: NodeBuilder, parameter: Value, x: Value) -> Value:
    shape = *parameter.shape, *[1] * (x.rank - 1 - parameter.rank)
    return converted(g, parameter, x.dtype).reshaped(*shape)


@converts("BatchNormalization")
def batch_normalization(
    g: NodeBuilder,
    x: Value,
    *parameters: Value,
    epsilon: float,
    momentum: float = 0,
    spatial: int = 1,
    is_test: int = 1,
) -> Value:
    if g.output_count > 1:
        raise UnsupportedError("in training it takes its statistics from the batch")
    scale, bias, mean, variance = (_by_channel(g, each, x) for each in parameters)
    deviation = g.elementwise("SQRT", g.elementwise("ADD", variance, x.like(epsilon)))
    factor = g.elementwise("DIV", scale, deviation)
    offset = g.elementwise("SUB", bias, g.elementwise("MUL", mean, factor))
    return g.elementwise("ADD", g.elementwise("MUL", x, factor), offset)


@converts("InstanceNormalization")
def instance_normalization(
    g: NodeBuilder, x: Value, scale: Value, bias: Value, epsilon: float
) -> Value:
    """Scales and shifts separately, since NNAPI has one scale and bias for all channels."""
    image = x if x.rank == 4 else x.reshaped(*x.shape[:2], 1, -1)
    plain = on_image(g, "INSTANCE_NORMALIZATION", image, epsilon=epsilon).reshaped(*x.shape)
    scaled = g.elementwise("MUL", plain, _by_channel(g, scale, x))
    return g.elementwise("ADD", scaled, _by_channel(g, bias, x))


@converts("LayerNormalization")
def layer_normalization(
    g: NodeBuilder, x: Value, scale: Value, bias: Value | None = None, *, axis: int, epsilon: float
) -> list[Value]:
    axes, wide = range(x.axis(axis), x.rank), converted(g, x, FLOAT32)
    mean = reduced(g, "MEAN", wide, axes)
    deviations = g.elementwise("SUB", wide, mean)
    variance = reduced(g, "MEAN", g.elementwise("MUL", deviations, deviations), axes)
    factor = g.elementwise("RSQRT", g.elementwise("ADD", variance, wide.like(epsilon)))
    y = g.elementwise("MUL", converted(g, g.elementwise("MUL", deviations, factor), x.dtype), scale)
    return [g.elementwise("ADD", y, bias) if bias else y, mean, factor]
