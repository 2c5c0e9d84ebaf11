"""Defines LiteRT's operations that read or write elements at computed positions."""

from math import prod

import numpy as np

from conformance.model import Array, Shape, format_shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Tensor
from conformance.ops.framework.params import Axis, Integer, Integers
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INDICES,
    INT8,
    INT16,
    INT32,
    INT64,
    MOVABLE,
    UINT8,
    only,
)
from conformance.ops.litert.base import ExactOnIntegers, sizes
from conformance.ops.moving import Exact

PLAIN = (*FLOATS, INT32, INT64, INT8, UINT8, BOOL)


def _slice_shape(op: Op, indices: Tensor, whole: Shape) -> Shape:
    """Returns the shape of the part of `whole` that one row of the indices names."""
    depth = indices.shape[-1]
    rule = f"must have a last dimension of at most {len(whole)}"
    op.require(depth <= len(whole), "indices", rule, format_shape(indices.shape))
    return whole[depth:]


def _positions(op: Op, indices: Tensor, whole: Shape) -> tuple[Array, ...]:
    """Checks the indices, and returns them as numpy takes them: an array for each dimension."""
    positions = tuple(np.moveaxis(indices.data, -1, 0))
    for axis, (column, size) in enumerate(zip(positions, whole, strict=False)):
        for index in (column.min(), column.max()):
            rule = f"must be from 0 to {size - 1} for dimension {axis}"
            op.require(0 <= index < size, "indices", rule, index)
    return positions


def _need_indices(p: RandomPlan, rows: Shape, indexed: Shape) -> None:
    values = [p.biased_to_ends(0, size - 1) for _ in range(prod(rows)) for size in indexed]
    p.need("indices", *rows, len(indexed), values=values)


class GatherNd(Exact, name="GATHER_ND"):
    """Picks slices. Each row of `indices` gives a position in the input's first dimensions."""

    types = MOVABLE

    input = Input()
    indices = Input(only(INT32, INT64, INT16))
    output = Output(quantization=Like("input"))

    def shapes(self) -> Shape:
        return *self.indices.shape[:-1], *_slice_shape(self, self.indices, self.input.shape)

    def compute(self, math: Arithmetic) -> Array:
        return np.asarray(self.input.data[_positions(self, self.indices, self.input.shape)])

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        rows = tuple(p.size(12) for _ in range(p.pick((0, 1, 1, 1, 2, 3))))
        _need_indices(p, rows, p.shape[: p.between(1, len(p.shape))])


class ScatterNd(ExactOnIntegers, name="SCATTER_ND"):
    """Adds slices to a tensor of zeros, each at the position in its row of `indices`.

    Slices with the same position are summed, and booleans are joined by OR.
    """

    types = PLAIN

    indices = Input(INT32)
    updates = Input(rank_0=True)
    shape = Integers()
    output = Output()

    def shapes(self) -> Shape:
        self.require(min(self.shape) > 0, "shape", "must hold positive sizes", self.shape)
        each = _slice_shape(self, self.indices, tuple(self.shape))
        self.require_shape("updates", (*self.indices.shape[:-1], *each))
        return tuple(self.shape)

    def scattered(self, updates: Array) -> Array:
        sums = np.zeros(self.shape, updates.dtype)
        np.add.at(sums, _positions(self, self.indices, sums.shape), updates)
        return sums

    def compute(self, math: Arithmetic) -> Array:
        return self.scattered(math.real(self.updates))

    def bound_reals(self, math: IntervalArithmetic) -> Bound:
        if not self.indices.is_certain:
            return math.anything()[0]
        sums: Bound = math.real(self.updates).summed(self.scattered)
        return sums

    def integer_peak(self) -> Array | None:
        if self.main_type is BOOL:
            return None
        is_sum = self.scattered(np.ones(self.updates.shape)) > 1
        return np.asarray(is_sum * self.scattered(sizes(self.updates)))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        split = p.between(1, min(len(p.shape), 2))
        indexed = tuple(p.size(20) for _ in range(p.pick((1, 1, 2, 3))))
        _need_indices(p, p.shape[:split], indexed)
        p.set(shape=[*indexed, *p.shape[split:]])


class DynamicUpdateSlice(Exact, name="DYNAMIC_UPDATE_SLICE"):
    """Copies the input with `update` written over it, from `start[i]` in each dimension i.

    A start is clamped, so that the whole update fits. Language models fill their caches so.
    """

    types = MOVABLE

    input = Input()
    update = Input(quantization=Like("input"))
    start = Input(INDICES, rank=1)
    output = Output(quantization=Like("input"))

    def shapes(self) -> Shape:
        whole, part = self.input.shape, self.update.shape
        fits = len(part) == len(whole) and all(np.less_equal(part, whole))
        self.require(fits, "update", f"must fit inside {format_shape(whole)}", format_shape(part))
        self.require_shape("start", (len(whole),))
        return whole

    def place(self) -> tuple[slice, ...]:
        first = np.clip(self.start.data, 0, np.subtract(self.input.shape, self.update.shape))
        return tuple(map(slice, first, first + self.update.shape))

    def compute(self, math: Arithmetic) -> Array:
        result = self.input.data.copy()
        result[self.place()] = self.update.data
        return result

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        part = [p.pick((size, size, 1, p.between(1, size))) for size in p.shape]
        beyond = 3 * p.chance(0.2)
        rooms = np.subtract(p.shape, part).tolist()
        p.need("update", *part)
        p.need("start", len(part), values=[p.biased_to_ends(-beyond, it + beyond) for it in rooms])


class OneHot(Exact, name="ONE_HOT"):
    """Inserts an axis of `depth` values, which are `on_value` at each index and else `off_value`.

    An index that is negative, or not below `depth`, gives `off_value` throughout.
    """

    types = PLAIN

    indices = Input(INDICES, rank_0=True)
    depth = Integer(minimum=1)
    on_value = Input(rank=(0, 1))
    off_value = Input(rank=(0, 1))
    axis = Axis(-1, of="indices", extra=1)
    output = Output()

    def shapes(self) -> Shape:
        for slot, value in (("on_value", self.on_value), ("off_value", self.off_value)):
            self.require(value.size == 1, slot, "must hold one value", value.size)
        return *self.indices.shape[: self.axis], self.depth, *self.indices.shape[self.axis :]

    def compute(self, math: Arithmetic) -> Array:
        is_on = np.moveaxis(np.equal.outer(self.indices.data, np.arange(self.depth)), -1, self.axis)
        return np.where(is_on, self.on_value.data, self.off_value.data)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        shape, depth, beyond = p.any_shape(p.between(1, 3)), p.size(70), p.chance(0.3)
        count = min(prod(shape), 97)
        values = [p.biased_to_ends(-beyond, depth - 1 + beyond) for _ in range(count)]
        p.need("indices", *shape, values=values)
        p.set(depth=depth, axis=p.between(-1, len(shape)))
        on, off = p.pick(((1, 0), (1, 0), (0, 1), (p.between(2, 99), 0 if p.main is BOOL else 1)))
        p.need("on_value", values=[on])
        p.need("off_value", values=[off])
