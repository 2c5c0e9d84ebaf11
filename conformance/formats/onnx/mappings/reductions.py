"""Reductions, rankings and normalizations."""

from collections.abc import Collection
from itertools import groupby
from math import prod
from typing import Any

import numpy as np

from conformance.formats.onnx.form import Form
from conformance.formats.onnx.mappings.arranging import flipped, on_image, resized, transposed
from conformance.formats.onnx.mappings.elementwise import converted
from conformance.formats.onnx.mappings.table import maps, maps_each
from conformance.formats.onnx.nodes import SOFTMAX_BY_AXIS
from conformance.formats.onnx.values import FLOAT32, HIGHEST_RANK, Obstacle, Value, integers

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
"""What comes before the reduction, the reduction, and what comes after."""
ON_TRUTHS = {"REDUCE_MAX": "REDUCE_ANY", "REDUCE_MIN": "REDUCE_ALL"}


def reduced(form: Form, name: str, x: Value, axes: Collection[int], keep: bool = True) -> Value:
    sizes = list(enumerate(x.shape))
    shape = [1 if axis in axes else size for axis, size in sizes if keep or axis not in axes]
    if not axes:
        return x
    if x.rank > HIGHEST_RANK:
        runs = [
            (it, prod(size for _, size in run))
            for it, run in groupby(sizes, lambda a: a[0] in axes)
        ]
        x = x.reshaped(*(size for _, size in runs))
        axes = [axis for axis, (is_reduced, _) in enumerate(runs) if is_reduced]
    name = ON_TRUTHS.get(name, name) if x.dtype == bool else name
    return form.op(name, x, axes=sorted(axes), keep_dims=keep).reshaped(*shape)


def _chosen(x: Value, axes: Any, noop_with_empty_axes: int) -> Collection[int]:
    return set(map(x.axis, integers(axes))) or range(0 if noop_with_empty_axes else x.rank)


@maps_each(REDUCTIONS)
def reduction(
    steps: tuple[str | None, str, str | None],
    form: Form,
    x: Value,
    axes: Any = None,
    *,
    keepdims: int,
    noop_with_empty_axes: int = 0,
) -> Value:
    before, name, after = steps
    if before:
        x = form.each("MUL", x, x) if before == SQUARE else form.each(before, x)
    x = reduced(form, name, x, _chosen(x, axes, noop_with_empty_axes), bool(keepdims))
    return form.each(after, x) if after else x


@maps("ReduceLogSumExp")
def log_sum_exp(
    form: Form, x: Value, axes: Any = None, *, keepdims: int, noop_with_empty_axes: int = 0
) -> Value:
    """In float32 and less the greatest term, so that nothing overflows."""
    if not x.is_float:
        raise Obstacle(f"NNAPI has no exponential of {x.dtype}")
    chosen, wide = _chosen(x, axes, noop_with_empty_axes), converted(form, x, FLOAT32)
    greatest = reduced(form, "REDUCE_MAX", wide, chosen)
    terms = form.each("EXP", form.each("SUB", wide, greatest))
    logarithm = form.each("LOG", reduced(form, "REDUCE_SUM", terms, chosen, bool(keepdims)))
    return converted(
        form, form.each("ADD", logarithm, greatest.reshaped(*logarithm.shape)), x.dtype
    )


def _from_the_end(form: Form, indices: Value, size: int) -> Value:
    return form.each("SUB", indices.like(size - 1), indices)


@maps_each({"ArgMax": "ARGMAX", "ArgMin": "ARGMIN"})
def extreme(
    name: str, form: Form, x: Value, axis: int, keepdims: int, select_last_index: int = 0
) -> Value:
    shape = resized(x.shape, x.axis(axis), *[1] * bool(keepdims))
    x, axis = x.along(axis)
    if not select_last_index:
        return form.op(name, x, axis=axis).reshaped(*shape)
    backwards = form.op(name, flipped(form, x, axis), axis=axis)
    return _from_the_end(form, backwards, x.shape[axis]).reshaped(*shape)


@maps("TopK")
def top_k(
    form: Form, x: Value, k: Any, axis: int, largest: int = 1, sorted: int = 1
) -> list[Value]:
    """Of equal elements ONNX puts the earlier first and NNAPI the later, so it runs backwards."""
    axis, (count,) = x.axis(axis), integers(k)
    perm = list(range(x.rank))
    perm[axis], perm[-1] = perm[-1], perm[axis]
    rows = transposed(form, x if largest else form.each("NEG", x), *perm)
    view, last = (
        (rows, x.rank - 1) if x.rank <= HIGHEST_RANK else (rows.reshaped(-1, x.shape[axis]), 1)
    )
    values, indices = form.several("TOPK_V2", [flipped(form, view, last)], 2, None, k=count)
    results = (
        values if largest else form.each("NEG", values),
        _from_the_end(form, indices, x.shape[axis]),
    )
    return [transposed(form, each.reshaped(*rows.shape[:-1], count), *perm) for each in results]


def _slices(form: Form, x: Value, axis: int) -> tuple[Value, int]:
    """What Softmax and its kin work on."""
    axis = x.axis(axis)
    is_last = prod(x.shape[axis + 1 :]) == 1
    if form.version < SOFTMAX_BY_AXIS or (is_last and form.feature_level < 3):
        return x.reshaped(prod(x.shape[:axis]), -1), 1
    return x.along(axis)


@maps_each({"Softmax": "SOFTMAX", "LogSoftmax": "LOG_SOFTMAX"})
def softmax(name: str, form: Form, x: Value, axis: int) -> Value:
    view, axis = _slices(form, x, axis)
    return form.op(name, view, axis=-1 if axis == view.rank - 1 else axis).reshaped(*x.shape)


@maps("Hardmax")
def hardmax(form: Form, x: Value, axis: int) -> Value:
    view, axis = _slices(form, x, axis)
    places = np.arange(view.shape[axis]).reshape(-1, *[1] * (view.rank - axis - 1))
    hits = form.each("EQUAL", extreme("ARGMAX", form, view, axis, 1), Value.of(places))
    return form.numbers(hits, x.dtype).reshaped(*x.shape)


@maps("LpNormalization")
def lp_normalization(form: Form, x: Value, axis: int) -> Value:
    view, axis = x.along(axis)
    return form.op("L2_NORMALIZATION", view, axis=axis).reshaped(*x.shape)


@maps("LRN")
def lrn(form: Form, x: Value, size: int, alpha: float, beta: float, bias: float) -> Value:
    if size % 2 == 0:
        raise Obstacle(f"NNAPI's window has an odd size, not {size}")
    params: dict[str, Any] = {
        "radius": size // 2,
        "alpha": alpha / size,
        "beta": beta,
        "bias": bias,
    }
    return form.op("LOCAL_RESPONSE_NORMALIZATION", x.along(1)[0], axis=1, **params).reshaped(
        *x.shape
    )


def _by_channel(form: Form, parameter: Value, x: Value) -> Value:
    shape = *parameter.shape, *[1] * (x.rank - 1 - parameter.rank)
    return converted(form, parameter, x.dtype).reshaped(*shape)


@maps("BatchNormalization")
def batch_normalization(
    form: Form,
    x: Value,
    *parameters: Value,
    epsilon: float,
    momentum: float = 0,
    spatial: int = 1,
    is_test: int = 1,
) -> Value:
    if form.output_count > 1:
        raise Obstacle("in training it takes its statistics from the batch")
    scale, bias, mean, variance = (_by_channel(form, each, x) for each in parameters)
    factor = form.each("DIV", scale, form.each("SQRT", form.each("ADD", variance, x.like(epsilon))))
    offset = form.each("SUB", bias, form.each("MUL", mean, factor))
    return form.each("ADD", form.each("MUL", x, factor), offset)


@maps("InstanceNormalization")
def instance_normalization(
    form: Form, x: Value, scale: Value, bias: Value, epsilon: float
) -> Value:
    """NNAPI's has one scale and one bias for all channels."""
    image = x if x.rank == 4 else x.reshaped(*x.shape[:2], 1, -1)
    plain = on_image(form, "INSTANCE_NORMALIZATION", image, epsilon=epsilon).reshaped(*x.shape)
    scaled = form.each("MUL", plain, _by_channel(form, scale, x))
    return form.each("ADD", scaled, _by_channel(form, bias, x))


@maps("LayerNormalization")
def layer_normalization(
    form: Form, x: Value, scale: Value, bias: Value | None = None, *, axis: int, epsilon: float
) -> list[Value]:
    axes, wide = range(x.axis(axis), x.rank), converted(form, x, FLOAT32)
    mean = reduced(form, "MEAN", wide, axes)
    deviations = form.each("SUB", wide, mean)
    variance = reduced(form, "MEAN", form.each("MUL", deviations, deviations), axes)
    factor = form.each("RSQRT", form.each("ADD", variance, wide.like(epsilon)))
    y = form.each("MUL", converted(form, form.each("MUL", deviations, factor), x.dtype), scale)
    return [form.each("ADD", y, bias) if bias else y, mean, factor]
