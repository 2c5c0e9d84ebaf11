"""Operators that move values, or read only shapes."""

from math import prod
from typing import Any

import numpy as np

from conformance.formats.onnx.form import Form, Into
from conformance.formats.onnx.mappings.arranging import (
    check_size,
    gathered,
    is_ordinary,
    on_image,
    picked,
    resized,
    selected,
    sliced,
    spread,
    tiled,
    transposed,
)
from conformance.formats.onnx.mappings.table import maps
from conformance.formats.onnx.values import Obstacle, Value, fixed, integers
from conformance.model import Array


@maps("Shape")
def shape_of(form: Form, x: Value, start: int = 0, end: int | None = None) -> Value:
    return Value.of(np.array(x.shape[start:end], np.int64))


@maps("Size")
def size_of(form: Form, x: Value) -> Value:
    return Value.of(np.int64(x.size))


@maps("ConstantOfShape")
def constant_of_shape(form: Form, shape: Value, value: Array | None = None) -> Value:
    value = np.zeros(1, np.float32) if value is None else value
    sizes, number = integers(shape), Value.of(value, "its value").held().item()
    check_size(Value.of(value), sizes)
    if value.dtype == bool:
        return Value.of(np.full(sizes, number))
    return form.op("FILL", into=Into(value.dtype), shape=sizes or [1], value=number).reshaped(
        *sizes
    )


@maps("Identity")
def identity(form: Form, x: Value) -> Value:
    return x


@maps("Dropout")
def dropout(
    form: Form,
    x: Value,
    ratio: Any = 0.5,
    training: Value | None = None,
    seed: int = 0,
    is_test: int = 1,
) -> list[Value]:
    is_training = not is_test or (training and fixed(training).item())
    if is_training and (ratio is None or fixed(ratio).item()):
        raise Obstacle("in training it drops values at random")
    return [x, Value.of(np.ones(x.shape, bool if form.version >= 10 else x.dtype))]


@maps("Reshape")
def reshape(form: Form, x: Value, shape: Any, allowzero: int = 0) -> Value:
    sizes = enumerate(integers(shape))
    return x.reshaped(*(size if size or allowzero else x.shape[axis] for axis, size in sizes))


@maps("Flatten")
def flatten(form: Form, x: Value, axis: int) -> Value:
    axis = axis if axis == x.rank else x.axis(axis)
    return x.reshaped(prod(x.shape[:axis]), prod(x.shape[axis:]))


@maps("Squeeze")
def squeeze(form: Form, x: Value, axes: Any = None) -> Value:
    chosen = None if axes is None else tuple(integers(axes))
    return x.reshaped(*np.broadcast_to(False, x.shape).squeeze(chosen).shape)


@maps("Unsqueeze")
def unsqueeze(form: Form, x: Value, axes: Any) -> Value:
    return x.reshaped(*np.expand_dims(np.broadcast_to(False, x.shape), integers(axes)).shape)


@maps("Transpose")
def transpose(form: Form, x: Value, perm: list[int] | None = None) -> Value:
    return transposed(form, x, *(range(x.rank)[::-1] if perm is None else perm))


@maps("Concat")
def concat(form: Form, *parts: Value, axis: int = 1) -> Value:
    axis = parts[0].axis(axis)
    if len({resized(part.shape, axis) for part in parts}) > 1:
        raise Obstacle(f"its inputs' shapes must be equal but for axis {axis}")
    shape = resized(parts[0].shape, axis, sum(part.shape[axis] for part in parts))
    views = [part.along(axis) for part in [each for each in parts if each.size] or parts]
    return form.op("CONCATENATION", *(view for view, _ in views), axis=views[0][1]).reshaped(*shape)


@maps("Split")
def split(
    form: Form, x: Value, split: Any = None, axis: int = 0, num_outputs: int = 0
) -> list[Value]:
    axis, count = x.axis(axis), form.output_count
    whole, part = x.shape[axis], -(-x.shape[axis] // count)
    sizes = integers(split) or [*[part] * (count - 1), whole - part * (count - 1)]
    if sum(sizes) != whole or len(sizes) != count or min(sizes) < 0:
        raise Obstacle(f"{sizes} doesn't split {whole} cells into {count} parts")
    if len(set(sizes)) == 1 and form.feature_level >= 3:
        view, along = x.along(axis)
        parts = form.several("SPLIT", [view], count, None, axis=along, splits=count)
        return [each.reshaped(*resized(x.shape, axis, part)) for each in parts]
    stops = np.cumsum(sizes).tolist()
    return [
        sliced(form, x, {axis: range(stop - size, stop)})
        for size, stop in zip(sizes, stops, strict=True)
    ]


@maps("Slice")
def slice_(
    form: Form, x: Value, starts: Any, ends: Any, axes: Any = None, steps: Any = None
) -> Value:
    count = len(integers(starts))
    chosen, strides = integers(axes) or range(count), integers(steps) or [1] * count
    spans = {}
    for axis, start, end, step in zip(
        chosen, integers(starts), integers(ends), strides, strict=True
    ):
        size = x.shape[x.axis(axis)]
        # Unlike Python, ONNX takes a start before the first cell as that cell when going back.
        spans[x.axis(axis)] = range(size)[max(start, -size) : end : step]
    return sliced(form, x, spans)


@maps("Gather")
def gather(form: Form, x: Value, indices: Value, axis: int) -> Value:
    """NNAPI has no negative indices, and before feature level 4 no way to mend them."""
    axis = x.axis(axis)
    size = x.shape[axis]
    if indices.is_constant:
        indices = Value.of(
            np.where(indices.data < 0, indices.data + size, indices.data), indices.name
        )
    elif form.feature_level >= 4 or indices.data is None or indices.data.min() < 0:
        is_negative = form.each("LESS", indices, indices.like(0))
        indices = selected(
            form, is_negative, form.each("ADD", indices, indices.like(size)), indices
        )
    return gathered(form, x, axis, indices)


@maps("Tile")
def tile(form: Form, x: Value, repeats: Value) -> Value:
    multiples = integers(repeats)
    if len(multiples) != x.rank:
        raise Obstacle(f"it needs {x.rank} repeats, not {len(multiples)}")
    return tiled(form, x, multiples)


@maps("Expand")
def expand(form: Form, x: Value, shape: Value) -> Value:
    return spread(form, x, np.broadcast_shapes(x.shape, integers(shape)))


@maps("Trilu")
def trilu(form: Form, x: Value, k: Value | None = None, *, upper: int) -> Value:
    rows, columns = np.indices(x.shape[-2:], sparse=True)
    diagonal = fixed(k).item() if k else 0
    kept = columns - rows >= diagonal if upper else columns - rows <= diagonal
    return selected(form, Value.of(kept), x, x.like(0))


@maps("Pad")
def pad(
    form: Form, x: Value, pads: Any, value: Any = None, axes: Any = None, *, mode: str
) -> Value:
    sizes, chosen = integers(pads), list(map(x.axis, integers(axes))) or range(x.rank)
    pairs = dict(
        zip(chosen, zip(sizes[: len(chosen)], sizes[len(chosen) :], strict=True), strict=True)
    )
    if min(sizes, default=0) < 0:
        if mode != "constant":
            raise Obstacle(f"ONNX doesn't say how negative pads work in {mode} mode")
        cuts = {a: range(-min(i, 0), x.shape[a] + min(j, 0)) for a, (i, j) in pairs.items()}
        x = sliced(form, x, cuts)
    paddings = [[max(side, 0) for side in pairs.get(axis, (0, 0))] for axis in range(x.rank)]
    check_size(x, [size + sum(pair) for size, pair in zip(x.shape, paddings, strict=True)])
    if mode == "constant":
        return padded(form, x, paddings, 0 if value is None else fixed(value).item())
    if mode not in ("reflect", "edge", "wrap"):
        raise Obstacle(f"NNAPI has nothing for mode={mode}")
    fits = all(max(pair) < size for size, pair in zip(x.shape, paddings, strict=True))
    if mode == "reflect" and fits and is_ordinary(x) and form.feature_level >= 7:
        return form.op("MIRROR_PAD", x, paddings=paddings)
    for axis, pair in enumerate(paddings):
        x = picked(form, x, axis, np.pad(np.arange(x.shape[axis]), pair, mode))  # type: ignore[call-overload]
    return x


def padded(form: Form, x: Value, paddings: list[list[int]], value: float = 0) -> Value:
    if not np.any(paddings):
        return x
    if value or x.is_8_bit:
        return form.op("PAD_V2", x, paddings=paddings, value=value + 0)
    return form.op("PAD", x, paddings=paddings)


@maps("DepthToSpace")
def depth_to_space(form: Form, x: Value, blocksize: int, mode: str = "DCR") -> Value:
    if mode == "CRD":
        x = picked(form, x, 1, np.arange(x.shape[1]).reshape(-1, blocksize**2).T.ravel())
    return on_image(form, "DEPTH_TO_SPACE", x, block_size=blocksize)


@maps("SpaceToDepth")
def space_to_depth(form: Form, x: Value, blocksize: int, mode: str = "DCR") -> Value:
    x = on_image(form, "SPACE_TO_DEPTH", x, block_size=blocksize)
    if mode == "CRD":
        x = picked(form, x, 1, np.arange(x.shape[1]).reshape(blocksize**2, -1).T.ravel())
    return x
