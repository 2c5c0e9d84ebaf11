"""Defines the operations that pick elements by their position."""

from collections.abc import Iterator
from itertools import islice
from math import prod

import numpy as np

from conformance import limits
from conformance.model import LITERT_ONLY, Array, Shape
from conformance.ops import Arithmetic, RandomPlan
from conformance.ops.framework.params import Axis, EachDimension, Flag, Integer, Integers
from conformance.ops.framework.slots import Empty, Input
from conformance.ops.framework.types import INT16, INT32, INT64, only
from conformance.ops.moving import Move, MoveAny, resized

TO_THE_END = -1


def _has_bit(mask: int, axis: int) -> bool:
    return bool(mask >> axis & 1)


class Slice(MoveAny, name="SLICE", code=86, since=3):
    """Takes `size[i]` elements from `begin[i]` in each dimension. A size of -1 takes the rest."""

    input = Input(empty=Empty.ANY)
    begin = Integers()
    size = Integers()

    def shapes(self) -> Shape:
        for slot in ("begin", "size"):
            self.require_shape(slot, (self.input.rank,))
        return tuple(map(self._length, range(self.input.rank)))

    def _length(self, axis: int) -> int:
        whole, begin, size = self.input.shape[axis], self.begin[axis], self.size[axis]
        rule = f"must be from 0 to {whole} in dimension {axis}"
        self.require(0 <= begin <= whole, "begin", rule, begin)
        rest = whole - begin
        rule = f"must be from -1 to {rest} in dimension {axis}"
        self.require(TO_THE_END <= size <= rest, "size", rule, size)
        return int(rest if size == TO_THE_END else size)

    def compute(self, math: Arithmetic) -> Array:
        spans = zip(self.begin, self.shapes(), strict=True)
        return self.input.data[tuple(slice(begin, begin + size) for begin, size in spans)]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        begin = [p.pick((0, p.between(0, max(size - 1, 0)))) for size in p.shape]
        rests = [size - start for size, start in zip(p.shape, begin, strict=True)]
        size = [p.pick((TO_THE_END, rest, p.between(min(rest, 1), rest))) for rest in rests]
        p.set(begin=begin, size=[0, *size[1:]] if p.chance(0.15) else size)


class StridedSlice(Move, name="STRIDED_SLICE", code=35, since=2):
    """Takes `begin[i]:end[i]:strides[i]` in each dimension, as Python does.

    Bit i of `begin_mask` or `end_mask` leaves that side open. Bit i of `shrink_axis_mask` takes the
    element at `begin[i]` and removes the dimension. On NNAPI, its slice must hold just that one.

    The rest is CTS's, where the documentation is silent: a negative index counts from the end, one
    out of range is clamped, and a removed dimension needs a positive stride.

    LiteRT also takes fewer entries than dimensions. Bit i of `ellipsis_mask` or `new_axis_mask`
    makes entry i Python's `...` or `None`. With `offset`, each end counts from its beginning.
    """

    may_end_before = ("ellipsis_mask",)

    begin = Integers()
    end = Integers()
    strides = Integers(EachDimension(1))
    begin_mask = Integer(0)
    end_mask = Integer(0)
    shrink_axis_mask = Integer(0)
    ellipsis_mask = Integer(0, since=LITERT_ONLY)
    new_axis_mask = Integer(0, since=LITERT_ONLY)
    offset = Flag(since=LITERT_ONLY)

    def check_nnapi(self) -> None:
        self._require_entries(self.input.rank)
        for axis, size in enumerate(self.input.shape):
            if _has_bit(self.shrink_axis_mask, axis) and self.strides[axis] > 0:
                length = len(self._positions(axis, size))
                rule = f"needs a slice of 1 element in dimension {axis}"
                self.require(length == 1, "shrink_axis_mask", rule, length)

    def _require_entries(self, count: int) -> None:
        for slot in ("begin", "end", "strides"):
            self.require_shape(slot, (count,))
        self.require(all(self.strides), "strides", "must be non-zero", self.strides)

    def _positions(self, entry: int, size: int) -> range:
        begin = None if _has_bit(self.begin_mask, entry) else self.begin[entry]
        stride = self.strides[entry]
        end = self.end[entry] + self.offset * range(size)[begin::stride].start
        return range(size)[begin : None if _has_bit(self.end_mask, entry) else end : stride]

    def _selections(self) -> Iterator[range | int | None]:
        """Yields each dimension's positions, or its one if it is removed. None is a new axis."""
        entries = range(len(self.begin))
        self._require_entries(len(entries))
        ellipses = [i for i in entries if _has_bit(self.ellipsis_mask, i)]
        self.require(len(ellipses) < 2, "ellipsis_mask", "may have one bit", len(ellipses))
        taking = [i for i in entries if not _has_bit(self.ellipsis_mask | self.new_axis_mask, i)]
        rule = f"must name at most {self.input.rank} dimensions"
        self.require(len(taking) <= self.input.rank, "begin", rule, len(taking))
        sizes = iter(self.input.shape)
        for entry in entries:
            if entry in ellipses:
                yield from map(range, islice(sizes, self.input.rank - len(taking)))
            else:
                yield self._selection(entry, next(sizes)) if entry in taking else None
        yield from map(range, sizes)

    def _selection(self, entry: int, size: int) -> range | int:
        positions = self._positions(entry, size)
        if not _has_bit(self.shrink_axis_mask, entry):
            return positions
        rule = f"in dimension {entry}, which is removed"
        self.require(positions.step > 0, "strides", f"must be positive {rule}", positions.step)
        self.require(
            positions.start < size, "begin", f"must be below {size} {rule}", self.begin[entry]
        )
        return positions.start

    def shapes(self) -> Shape:
        kept = (each for each in self._selections() if not isinstance(each, int))
        return self.or_rank_0(tuple(1 if each is None else len(each) for each in kept))

    def compute(self, math: Arithmetic) -> Array:
        taken = (np.array(it, ndmin=1) for it in self._selections() if it is not None)
        return np.reshape(self.input.data[np.ix_(*taken)], self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        entries: list[tuple[int, int, int, str]] = []
        p.set(offset=p.beyond_nnapi(0.2))
        for size in p.shape:
            first, last = sorted((p.biased_to_ends(0, size - 1), p.biased_to_ends(0, size - 1)))
            forward = first - size * p.chance(0.3), last + 1 + 2 * p.chance(0.1), p.small()
            backward = last - size * p.chance(0.3), first - 1 - size, -p.small()
            mask = p.pick(("begin_mask", "end_mask", "shrink_axis_mask", "", "", ""))
            if mask == "shrink_axis_mask":
                entries.append((first, 0 if p.beyond_nnapi(0.3) else first + 1, 1, mask))
            elif p["offset"]:
                entries.append((first, last - first + 1, p.small(), mask))
            else:
                entries.append((*p.pick((forward, forward, backward)), mask))
        if p.has("ellipsis_mask"):
            first, last = sorted(p.between(0, len(entries)) for _ in range(2))
            if p.chance(0.5):
                entries[first:last] = [(0, 0, 1, "ellipsis_mask")]
            elif p.chance(0.5):
                del entries[max(last, 1) :]
            for _ in range(p.pick((0, 0, 1, 2))):
                entries.insert(p.between(0, len(entries)), (0, 0, 1, "new_axis_mask"))
        begin, end, strides, masks = map(list, zip(*entries, strict=True))
        p.set(begin=begin, end=end, strides=strides)
        for name in (slot.name for slot in cls.input_slots if slot.name.endswith("_mask")):
            p.set(**{name: sum(1 << i for i, mask in enumerate(masks) if mask == name)})


class Gather(MoveAny, name="GATHER", code=51, since=3):
    """Picks slices along an axis. The dimensions of `indices` take that axis's place.

    The first `batch_dims` dimensions are shared: each batch of the input has its own indices. A
    negative number of them counts from the end of the indices' dimensions.
    """

    may_end_before = ("batch_dims",)

    axis = Axis(0)
    indices = Input(INT32, litert_types=only(INT64, INT16), rank_0=True)
    batch_dims = Integer(0, since=LITERT_ONLY)

    @property
    def batches(self) -> Shape:
        count = self.batch_dims + self.indices.rank * (self.batch_dims < 0)
        most = min(self.axis, self.indices.rank)
        rule = f"must give from 0 to {most} dimensions"
        self.require(0 <= count <= most, "batch_dims", rule, count)
        self.require_shape("indices", self.input.shape[:count] + self.indices.shape[count:])
        return self.input.shape[:count]

    def shapes(self) -> Shape:
        return resized(self.input.shape, self.axis, *self.indices.shape[len(self.batches) :])

    def compute(self, math: Arithmetic) -> Array:
        self.require_indices("indices", self.indices.data, self.input.shape[self.axis])
        axis = self.axis - len(self.batches)
        parts = [
            self.input.data[batch].take(self.indices.data[batch], axis)
            for batch in limits.in_time(np.ndindex(self.batches))
        ]
        return np.reshape(parts, self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        shape, last = [p.size(12) for _ in range(p.pick((1, 1, 2, 3)))], p.shape[p["axis"]] - 1
        if p.beyond_nnapi(0.15) and not p.has("batch_dims"):
            shape = []
        if p.has("batch_dims"):
            count = p.biased_to_ends(0, p["axis"] % len(p.shape))
            p.set(batch_dims=-len(shape) if count and p.chance(0.2) else count)
            shape = [*p.shape[:count], *shape]
        p.need("indices", *shape, values=[p.biased_to_ends(0, last) for _ in range(prod(shape))])


class Reverse(MoveAny, name="REVERSE", code=105, since=7):
    """Reverses the dimensions that `axis` lists. NNAPI takes just one, which isn't negative."""

    input = Input(rank=tuple(range(1, 9)))
    axis = Integers()

    def check_nnapi(self) -> None:
        self.require_shape("axis", (1,))
        axis, rank = self.axis[0], self.input.rank
        self.require(0 <= axis < rank, "axis", f"must be from 0 to {rank - 1}", axis)

    def shapes(self) -> Shape:
        rank = self.input.rank
        for axis in self.axis:
            self.require(-rank <= axis < rank, "axis", f"must be from {-rank} to {rank - 1}", axis)
        is_distinct = len({axis % rank for axis in self.axis}) == len(self.axis)
        self.require(is_distinct, "axis", "must name each dimension once", self.axis)
        return self.input.shape

    def compute(self, math: Arithmetic) -> Array:
        return np.flip(self.input.data, self.axis)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        rank = len(p.shape)
        p.set(axis=[p.between(0, rank - 1)])
        if p.beyond_nnapi(0.4):
            axes = p.shuffled(range(rank))[: p.between(1, rank)]
            p.set(axis=[axis - rank * p.chance(0.4) for axis in axes])
