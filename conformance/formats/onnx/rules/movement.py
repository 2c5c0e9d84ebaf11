"""Converts the operators that move data or read shapes, with helpers for any rank and type."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np

from conformance import limits
from conformance.formats.onnx.builder import NodeBuilder, ResultType
from conformance.formats.onnx.rules.registry import converts
from conformance.formats.onnx.values import (
    HIGHEST_RANK,
    UnsupportedError,
    Value,
    integers,
    value_of,
)
from conformance.model import Array, Shape
from conformance.ops.moving import resized

NCHW_LEVEL = 3


def suits_older_ops(x: Value) -> bool:
    """Whether NNAPI's older data movement operations take it. They don't take int32."""
    return x.rank <= HIGHEST_RANK and x.dtype not in (np.int32, np.int64)


def check_size(x: Value, shape: Sequence[int]) -> None:
    """Checks a result's size against our limit, before anything that large is built."""
    limits.CASE_BYTES.check(prod(shape) * x.dtype.itemsize, "the size of its result")


def transposed(g: NodeBuilder, x: Value, *perm: int) -> Value:
    if sorted(perm) != list(range(x.rank)):
        raise UnsupportedError(f"{list(perm)} is no order of {x.rank} axes")
    shape = tuple(x.shape[axis] for axis in perm)
    if x.is_constant:
        return replace(x, shape=shape, data=x.data.transpose(perm))
    if suits_older_ops(x) and list(perm) != sorted(perm):
        return g.op("TRANSPOSE", x, perm=list(perm))
    order = [axis for axis in range(x.rank) if x.shape[axis] != 1]
    sizes = x.shape
    for place, axis in enumerate(axis for axis in perm if sizes[axis] != 1):
        if (at := order.index(axis)) != place:  # Bring one axis forward at a time.
            groups = order[:place], order[place:at], [axis], order[at + 1 :]
            x = _swapped(g, x.reshaped(*(prod(sizes[a] for a in group) for group in groups)))
            order.insert(place, order.pop(at))
    return x.reshaped(*shape)


def _swapped(g: NodeBuilder, x: Value) -> Value:
    """Swaps the middle two of four axes."""
    if suits_older_ops(x):
        return g.op("TRANSPOSE", x, perm=[0, 2, 1, 3])
    before, rows, columns, after = x.shape
    cells = np.arange(rows * columns).reshape(rows, columns).T.ravel()
    return take(g, x.reshaped(before, -1, after), 1, cells)


def gathered(g: NodeBuilder, x: Value, axis: int, indices: Value) -> Value:
    shape = resized(x.shape, axis, *indices.shape)
    view, axis = x.view_for_axis(axis)
    if view.rank + indices.rank - 1 > HIGHEST_RANK:
        indices = indices.reshaped(-1)
    return g.op("GATHER", view, indices, axis=axis).reshaped(*shape)


def take(g: NodeBuilder, x: Value, axis: int, cells: Array) -> Value:
    """Picks the cells at these constant indices along an axis."""
    if np.array_equal(cells, np.arange(x.shape[axis])):
        return x
    return gathered(g, x, axis, Value.of(cells))


def sliced(g: NodeBuilder, x: Value, spans: dict[int, range]) -> Value:
    """Keeps the cells that `spans` has for each axis."""
    every = [spans.get(axis, range(size)) for axis, size in enumerate(x.shape)]
    if not all(every):
        return x.like(np.empty(list(map(len, every))))
    begin = [span.start for span in every]
    is_contiguous = all(span.step == 1 for span in every)
    if 0 < x.rank <= HIGHEST_RANK and is_contiguous and g.feature_level >= 3:
        return g.op("SLICE", x, begin=begin, size=list(map(len, every)))
    if x.rank and suits_older_ops(x):
        strides = [span.step if len(span) > 1 else 1 for span in every]
        ends = [it[-1] + (1 if step > 0 else -1) for it, step in zip(every, strides, strict=True)]
        open_ends = sum(1 << axis for axis, end in enumerate(ends) if end < 0)
        return g.op("STRIDED_SLICE", x, begin=begin, end=ends, strides=strides, end_mask=open_ends)
    for axis, span in spans.items():
        x = take(g, x, axis, np.array(span))
    return x


def flipped(g: NodeBuilder, x: Value, axis: int) -> Value:
    return sliced(g, x, {axis: range(x.shape[axis])[::-1]})


def tiled(g: NodeBuilder, x: Value, multiples: Sequence[int]) -> Value:
    if 0 < x.rank <= HIGHEST_RANK:
        return g.op("TILE", x, multiples=list(multiples))
    for axis, multiple in enumerate(multiples):
        if multiple != 1:
            shape = resized(x.shape, axis, x.shape[axis] * multiple)
            x = g.op("TILE", x.as_3d(axis), multiples=[1, multiple, 1]).reshaped(*shape)
    return x


def broadcast_to(g: NodeBuilder, x: Value, shape: Shape) -> Value:
    """Broadcasts a value explicitly, for an operation that doesn't broadcast."""
    check_size(x, shape)
    if x.is_constant:
        return replace(x, shape=shape, data=np.broadcast_to(x.data, shape))
    x = x.reshaped(*(1,) * (len(shape) - x.rank), *x.shape)
    if x.shape == shape:
        return x
    pairs = zip(shape, x.shape, strict=True)
    return tiled(g, x, [whole if part == 1 else 1 for whole, part in pairs])


@converts("Where")
def selected(g: NodeBuilder, condition: Value, a: Value, b: Value) -> Value:
    shape = np.broadcast_shapes(condition.shape, a.shape, b.shape)
    return g.elementwise("SELECT", *(broadcast_to(g, each, shape) for each in (condition, a, b)))


def on_image(g: NodeBuilder, name: str, x: Value, *others: Value, **params: Any) -> Value:
    """Adds an operation on an NCHW image, between transposes if the driver knows only NHWC."""
    if g.feature_level >= NCHW_LEVEL:
        return g.op(name, x, *others, layout="nchw", **params)
    result = g.op(name, transposed(g, x, 0, 2, 3, 1), *others, **params)
    return transposed(g, result, 0, 3, 1, 2)


@converts("Shape")
def shape_of(g: NodeBuilder, x: Value, start: int = 0, end: int | None = None) -> Value:
    return Value.of(np.array(x.shape[start:end], np.int64))


@converts("Size")
def size_of(g: NodeBuilder, x: Value) -> Value:
    return Value.of(np.int64(x.size))


@converts("ConstantOfShape")
def constant_of_shape(g: NodeBuilder, shape: Value, value: Array | None = None) -> Value:
    value = np.zeros(1, np.float32) if value is None else value
    sizes, number = integers(shape), Value.of(value, "its value").nnapi_data().item()
    check_size(Value.of(value), sizes)
    if value.dtype == bool:
        return Value.of(np.full(sizes, number))
    filled = g.op("FILL", into=ResultType(value.dtype), shape=sizes or [1], value=number)
    return filled.reshaped(*sizes)


@converts("Identity")
def identity(g: NodeBuilder, x: Value) -> Value:
    return x


@converts("Dropout")
def dropout(
    g: NodeBuilder,
    x: Value,
    ratio: Any = 0.5,
    training: Value | None = None,
    seed: int = 0,
    is_test: int = 1,
) -> list[Value]:
    is_training = not is_test or (training and value_of(training).item())
    if is_training and (ratio is None or value_of(ratio).item()):
        raise UnsupportedError("in training it drops values at random")
    return [x, Value.of(np.ones(x.shape, bool if g.version >= 10 else x.dtype))]


@converts("Reshape")
def reshape(g: NodeBuilder, x: Value, shape: Any, allowzero: int = 0) -> Value:
    sizes = enumerate(integers(shape))
    return x.reshaped(*(size if size or allowzero else x.shape[axis] for axis, size in sizes))


@converts("Flatten")
def flatten(g: NodeBuilder, x: Value, axis: int) -> Value:
    axis = axis if axis == x.rank else x.axis(axis)
    return x.reshaped(prod(x.shape[:axis]), prod(x.shape[axis:]))


@converts("Squeeze")
def squeeze(g: NodeBuilder, x: Value, axes: Any = None) -> Value:
    chosen = None if axes is None else tuple(integers(axes))
    return x.reshaped(*np.broadcast_to(False, x.shape).squeeze(chosen).shape)


@converts("Unsqueeze")
def unsqueeze(g: NodeBuilder, x: Value, axes: Any) -> Value:
    return x.reshaped(*np.expand_dims(np.broadcast_to(False, x.shape), integers(axes)).shape)


@converts("Transpose")
def transpose(g: NodeBuilder, x: Value, perm: list[int] | None = None) -> Value:
    return transposed(g, x, *(range(x.rank)[::-1] if perm is None else perm))


@converts("Concat")
def concat(g: NodeBuilder, *parts: Value, axis: int = 1) -> Value:
    axis = parts[0].axis(axis)
    if len({resized(part.shape, axis) for part in parts}) > 1:
        raise UnsupportedError(f"its inputs' shapes must be equal but for axis {axis}")
    shape = resized(parts[0].shape, axis, sum(part.shape[axis] for part in parts))
    views = [part.view_for_axis(axis) for part in [each for each in parts if each.size] or parts]
    return g.op("CONCATENATION", *(view for view, _ in views), axis=views[0][1]).reshaped(*shape)


@converts("Split")
def split(
    g: NodeBuilder, x: Value, split: Any = None, axis: int = 0, num_outputs: int = 0
) -> list[Value]:
    axis, count = x.axis(axis), g.output_count
    whole, part = x.shape[axis], -(-x.shape[axis] // count)
    sizes = integers(split) or [*[part] * (count - 1), whole - part * (count - 1)]
    if sum(sizes) != whole or len(sizes) != count or min(sizes) < 0:
        raise UnsupportedError(f"{sizes} doesn't split {whole} cells into {count} parts")
    if len(set(sizes)) == 1 and g.feature_level >= 3:
        view, along = x.view_for_axis(axis)
        parts = g.multi_output_op("SPLIT", count, view, axis=along, splits=count)
        return [each.reshaped(*resized(x.shape, axis, part)) for each in parts]
    edges = pairwise(accumulate(sizes, initial=0))
    return [sliced(g, x, {axis: range(start, stop)}) for start, stop in edges]


@converts("Slice")
def slice_(
    g: NodeBuilder, x: Value, starts: Any, ends: Any, axes: Any = None, steps: Any = None
) -> Value:
    starts, ends = integers(starts), integers(ends)
    axes, steps = integers(axes) or range(len(starts)), integers(steps) or [1] * len(starts)
    spans = {}
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        size = x.shape[x.axis(axis)]
        # Unlike Python, ONNX takes a start before the first cell as that cell when going back.
        spans[x.axis(axis)] = range(size)[max(start, -size) : end : step]
    return sliced(g, x, spans)


@converts("Gather")
def gather(g: NodeBuilder, x: Value, indices: Value, axis: int) -> Value:
    """Wraps negative indices, which NNAPI lacks. At run time that needs feature level 4."""
    axis = x.axis(axis)
    size = x.shape[axis]
    if indices.is_constant:
        wrapped = np.where(indices.data < 0, indices.data + size, indices.data)
        indices = Value.of(wrapped, indices.name)
    elif g.feature_level >= 4 or indices.data is None or indices.data.min() < 0:
        is_negative = g.elementwise("LESS", indices, indices.like(0))
        from_the_end = g.elementwise("ADD", indices, indices.like(size))
        indices = selected(g, is_negative, from_the_end, indices)
    return gathered(g, x, axis, indices)


@converts("Tile")
def tile(g: NodeBuilder, x: Value, repeats: Value) -> Value:
    multiples = integers(repeats)
    if len(multiples) != x.rank:
        raise UnsupportedError(f"it needs {x.rank} repeats, not {len(multiples)}")
    return tiled(g, x, multiples)


@converts("Expand")
def expand(g: NodeBuilder, x: Value, shape: Value) -> Value:
    return broadcast_to(g, x, np.broadcast_shapes(x.shape, integers(shape)))


@converts("Trilu")
def trilu(g: NodeBuilder, x: Value, k: Value | None = None, *, upper: int) -> Value:
    rows, columns = np.indices(x.shape[-2:], sparse=True)
    diagonal = value_of(k).item() if k else 0
    kept = columns - rows >= diagonal if upper else columns - rows <= diagonal
    return selected(g, Value.of(kept), x, x.like(0))


@converts("Pad")
def pad(
    g: NodeBuilder, x: Value, pads: Any, value: Any = None, axes: Any = None, *, mode: str
) -> Value:
    sizes, chosen = integers(pads), list(map(x.axis, integers(axes))) or range(x.rank)
    befores, afters = sizes[: len(chosen)], sizes[len(chosen) :]
    pairs = dict(zip(chosen, zip(befores, afters, strict=True), strict=True))
    if min(sizes, default=0) < 0:
        if mode != "constant":
            raise UnsupportedError(f"ONNX doesn't say how negative pads work in {mode} mode")
        cuts = {a: range(-min(i, 0), x.shape[a] + min(j, 0)) for a, (i, j) in pairs.items()}
        x = sliced(g, x, cuts)
    paddings = [[max(side, 0) for side in pairs.get(axis, (0, 0))] for axis in range(x.rank)]
    check_size(x, [size + sum(pair) for size, pair in zip(x.shape, paddings, strict=True)])
    if mode == "constant":
        return padded(g, x, paddings, 0 if value is None else value_of(value).item())
    if mode not in ("reflect", "edge", "wrap"):
        raise UnsupportedError(f"NNAPI has nothing for mode={mode}")
    fits = all(max(pair) < size for size, pair in zip(x.shape, paddings, strict=True))
    if mode == "reflect" and fits and suits_older_ops(x) and g.feature_level >= 7:
        return g.op("MIRROR_PAD", x, paddings=paddings)
    for axis, pair in enumerate(paddings):
        x = take(g, x, axis, np.pad(np.arange(x.shape[axis]), pair, mode))  # type: ignore[call-overload]
    return x


def padded(g: NodeBuilder, x: Value, paddings: list[list[int]], value: float = 0) -> Value:
    if not np.any(paddings):
        return x
    if value or x.is_8_bit:
        return g.op("PAD_V2", x, paddings=paddings, value=value + 0)
    return g.op("PAD", x, paddings=paddings)


@converts("DepthToSpace")
def depth_to_space(g: NodeBuilder, x: Value, blocksize: int, mode: str = "DCR") -> Value:
    if mode == "CRD":
        x = take(g, x, 1, np.arange(x.shape[1]).reshape(-1, blocksize**2).T.ravel())
    return on_image(g, "DEPTH_TO_SPACE", x, block_size=blocksize)


@converts("SpaceToDepth")
def space_to_depth(g: NodeBuilder, x: Value, blocksize: int, mode: str = "DCR") -> Value:
    x = on_image(g, "SPACE_TO_DEPTH", x, block_size=blocksize)
    if mode == "CRD":
        x = take(g, x, 1, np.arange(x.shape[1]).reshape(blocksize**2, -1).T.ravel())
    return x
