"""Moves that many forms need, for any rank and type."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from conformance import limits
from conformance.formats.onnx.form import Form
from conformance.formats.onnx.values import HIGHEST_RANK, Obstacle, Value
from conformance.model import Array, Shape

NCHW_LEVEL = 3


def is_ordinary(x: Value) -> bool:
    """Whether NNAPI's older moves take it. They take no int32."""
    return x.rank <= HIGHEST_RANK and x.dtype not in (np.int32, np.int64)


def resized(shape: Shape, axis: int, *sizes: int) -> Shape:
    return *shape[:axis], *sizes, *shape[axis + 1 :]


def check_size(x: Value, shape: Sequence[int]) -> None:
    """Before building something as large as a result."""
    limits.CASE_BYTES.check(prod(shape) * x.dtype.itemsize, "the size of its result")


def transposed(form: Form, x: Value, *perm: int) -> Value:
    if sorted(perm) != list(range(x.rank)):
        raise Obstacle(f"{list(perm)} is no order of {x.rank} axes")
    shape = tuple(x.shape[axis] for axis in perm)
    if x.is_constant:
        return replace(x, shape=shape, data=x.data.transpose(perm))
    if is_ordinary(x) and list(perm) != sorted(perm):
        return form.op("TRANSPOSE", x, perm=list(perm))
    order = [axis for axis in range(x.rank) if x.shape[axis] != 1]
    sizes = x.shape
    for place, axis in enumerate(axis for axis in perm if sizes[axis] != 1):
        if (at := order.index(axis)) != place:  # Bring one axis forward at a time.
            groups = order[:place], order[place:at], [axis], order[at + 1 :]
            x = _swapped(form, x.reshaped(*(prod(sizes[a] for a in group) for group in groups)))
            order.insert(place, order.pop(at))
    return x.reshaped(*shape)


def _swapped(form: Form, x: Value) -> Value:
    """The middle two of four axes change places."""
    if is_ordinary(x):
        return form.op("TRANSPOSE", x, perm=[0, 2, 1, 3])
    before, rows, columns, after = x.shape
    cells = np.arange(rows * columns).reshape(rows, columns).T.ravel()
    return picked(form, x.reshaped(before, -1, after), 1, cells)


def gathered(form: Form, x: Value, axis: int, indices: Value) -> Value:
    shape = resized(x.shape, axis, *indices.shape)
    view, axis = x.along(axis)
    if view.rank + indices.rank - 1 > HIGHEST_RANK:
        indices = indices.reshaped(-1)
    return form.op("GATHER", view, indices, axis=axis).reshaped(*shape)


def picked(form: Form, x: Value, axis: int, cells: Array) -> Value:
    if np.array_equal(cells, np.arange(x.shape[axis])):
        return x
    return gathered(form, x, axis, Value.of(cells))


def sliced(form: Form, x: Value, spans: dict[int, range]) -> Value:
    """`spans` has the cells to keep, by axis."""
    every = [spans.get(axis, range(size)) for axis, size in enumerate(x.shape)]
    if not all(every):
        return x.like(np.empty(list(map(len, every))))
    begin = [span.start for span in every]
    if (
        0 < x.rank <= HIGHEST_RANK
        and all(span.step == 1 for span in every)
        and form.feature_level >= 3
    ):
        return form.op("SLICE", x, begin=begin, size=list(map(len, every)))
    if x.rank and is_ordinary(x):
        strides = [span.step if len(span) > 1 else 1 for span in every]
        ends = [
            span[-1] + (1 if step > 0 else -1) for span, step in zip(every, strides, strict=True)
        ]
        open_ends = sum(1 << axis for axis, end in enumerate(ends) if end < 0)
        return form.op(
            "STRIDED_SLICE", x, begin=begin, end=ends, strides=strides, end_mask=open_ends
        )
    for axis, span in spans.items():
        x = picked(form, x, axis, np.array(span))
    return x


def flipped(form: Form, x: Value, axis: int) -> Value:
    return sliced(form, x, {axis: range(x.shape[axis])[::-1]})


def tiled(form: Form, x: Value, multiples: Sequence[int]) -> Value:
    if 0 < x.rank <= HIGHEST_RANK:
        return form.op("TILE", x, multiples=list(multiples))
    for axis, multiple in enumerate(multiples):
        if multiple != 1:
            shape = resized(x.shape, axis, x.shape[axis] * multiple)
            x = form.op("TILE", x.around(axis), multiples=[1, multiple, 1]).reshaped(*shape)
    return x


def spread(form: Form, x: Value, shape: Shape) -> Value:
    """Broadcasts it, for an operation that doesn't."""
    check_size(x, shape)
    if x.is_constant:
        return replace(x, shape=shape, data=np.broadcast_to(x.data, shape))
    x = x.reshaped(*(1,) * (len(shape) - x.rank), *x.shape)
    if x.shape == shape:
        return x
    pairs = zip(shape, x.shape, strict=True)
    return tiled(form, x, [whole if part == 1 else 1 for whole, part in pairs])


def selected(form: Form, condition: Value, a: Value, b: Value) -> Value:
    shape = np.broadcast_shapes(condition.shape, a.shape, b.shape)
    return form.each("SELECT", *(spread(form, each, shape) for each in (condition, a, b)))


def on_image(form: Form, name: str, x: Value, *others: Value, **params: Any) -> Value:
    """An operation on an NCHW image. Early drivers know only NHWC."""
    if form.feature_level >= NCHW_LEVEL:
        return form.op(name, x, *others, layout="nchw", **params)
    result = form.op(name, transposed(form, x, 0, 2, 3, 1), *others, **params)
    return transposed(form, result, 0, 3, 1, 2)
