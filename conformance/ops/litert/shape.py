"""Defines LiteRT's operations that cut, stretch, reinterpret or make a tensor."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from conformance.model import Array, OperandType, Shape, format_shape
from conformance.ops import DYNAMIC, Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Tensor
from conformance.ops.framework.broadcasting import broadcast
from conformance.ops.framework.params import Axis, Integers
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output, Outputs
from conformance.ops.framework.types import (
    FLOAT16,
    FLOAT32,
    FLOATS,
    INDICES,
    INT8,
    INT16,
    INT32,
    INT64,
    MOVABLE,
    UINT8,
    UINT32,
)
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.litert.base import ExactOnIntegers
from conformance.ops.moving import Exact, resized

THE_REST = -1
BIT_PATTERNS = (FLOAT32, FLOAT16, INT32, UINT32, INT64, INT16, INT8, UINT8)


class SplitV(Exact, name="SPLIT_V"):
    """Cuts a tensor along an axis into parts of these sizes. One may be -1, for what remains."""

    types = MOVABLE

    input = Input()
    sizes = Integers()
    axis = Axis(0)
    outputs = Outputs(quantization=Like("input"))

    @property
    def splits(self) -> int:
        return self.operands["sizes"][0].size

    def usual_output_count(self) -> int:
        return self.splits

    def lengths(self) -> list[int]:
        whole = self.input.shape[self.axis]
        is_valid = min(self.sizes) >= THE_REST and self.sizes.count(THE_REST) <= 1
        self.require(is_valid, "sizes", "must hold sizes and at most one -1", self.sizes)
        rest = whole - sum(size for size in self.sizes if size != THE_REST)
        adds_up = rest >= 0 if THE_REST in self.sizes else rest == 0
        self.require(adds_up, "sizes", f"must add up to the axis's size, {whole}", self.sizes)
        return [rest if size == THE_REST else size for size in self.sizes]

    def shapes(self) -> list[Shape]:
        return [resized(self.input.shape, self.axis, length) for length in self.lengths()]

    def compute(self, math: Arithmetic) -> list[Array]:
        return np.split(self.input.data, np.cumsum(self.lengths())[:-1], self.axis)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        whole = p.shape[p["axis"]]
        cuts = {p.biased_to_ends(1, whole - 1) for _ in range(p.size(12) * (whole > 1))}
        sizes = np.diff([0, *sorted(cuts), whole]).tolist()
        if p.chance(0.3):
            sizes[p.between(0, len(sizes) - 1)] = THE_REST
        p.set(sizes=sizes)


class Unpack(Exact, name="UNPACK"):
    """Cuts a tensor into one output for each position along an axis, which the outputs lack."""

    types = MOVABLE

    input = Input()
    axis = Axis(0)
    outputs = Outputs(quantization=Like("input"))

    @property
    def count(self) -> int:
        return self.input.shape[self.axis]

    def usual_output_count(self) -> int:
        return self.count

    def shapes(self) -> list[Shape]:
        return [resized(self.input.shape, self.axis)] * self.count

    def compute(self, math: Arithmetic) -> list[Array]:
        return list(map(np.asarray, np.moveaxis(self.input.data, self.axis, 0)))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        if p.shape[p["axis"]] > 17:
            p.resize(p["axis"], p.size(17))


class BroadcastTo(Exact, name="BROADCAST_TO"):
    """Stretches a tensor to a shape, as an element-wise operation would."""

    types = (*MOVABLE, UINT32)

    input = Input(rank_0=True)
    shape = Integers()
    output = Output(quantization=Like("input"))

    def shapes(self) -> Shape:
        shape = tuple(self.shape)
        self.require(min(shape) > 0, "shape", "must hold positive sizes", self.shape)
        fits = broadcast(self, "shape", self.input.shape, shape) == shape
        self.require(fits, "shape", f"must cover {format_shape(self.input.shape)}", self.shape)
        return shape

    def compute(self, math: Arithmetic) -> Array:
        return np.broadcast_to(self.input.data, self.shape).copy()

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        for axis in range(len(p.shape) * (p.given is None)):
            p.resize(axis, p.pick((1, p.shape[axis])))
        leading = [p.small() for _ in range(p.pick((0, 0, 1, 2)))]
        p.set(shape=[*leading, *(p.size(20) if size == 1 else size for size in p.shape)])


def _bitcast_targets(main: OperandType) -> tuple[OperandType, ...]:
    return main, *(type_ for type_ in BIT_PATTERNS if type_ is not main)


class Bitcast(Op, name="BITCAST"):
    """Reads the input's bytes as the output's type, with the least significant byte first.

    A narrower type adds a last dimension, and a wider one takes it away. Bits that make a NaN are
    unspecified.
    """

    types = BIT_PATTERNS
    is_exact = True
    working_bytes = 0

    input = Input(rank_0=True)
    output = Output(_bitcast_targets)

    def shapes(self) -> Shape:
        shape, old, new = self.input.shape, self.main_type.bits, self.output.type.bits
        if old >= new:
            return shape if old == new else (*shape, old // new)
        rule = f"must have a last dimension of {new // old}"
        self.require(shape[-1:] == (new // old,), "input", rule, format_shape(shape))
        return shape[:-1]

    def compute(self, math: Arithmetic) -> Array:
        return self.input.data.ravel().view(self.output.type.dtype).reshape(self.shapes())

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        """Leaves the result open unless the input is certain, down to the sign of each zero."""
        is_computed = any(tensor is self.input for tensor in math.computed)
        may_lose_sign = self.main_type.is_float and is_computed and not self.input.data.all()
        if may_lose_sign or not self.input.is_certain:
            return math.anything()[0]
        return Bounds.exactly(math.results[0])

    def where_unspecified(self, result: Array) -> Array:
        return np.asarray(np.isnan(result))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        if p.given is None and p.chance(0.5):
            p.resize(-1, p.pick((2, 2, 4, 4, 8)))


class FromShape(Exact):
    """This is the base of the operations that read nothing of their input but its shape."""

    input = Input(rank_0=True, empty=Empty.ANY)

    @property
    def deciding_inputs(self) -> Sequence[Tensor]:
        return []

    def bound_results(self, math: IntervalArithmetic) -> Bounds:
        return Bounds.exactly(math.results[0])


class ShapeOf(FromShape, name="SHAPE"):
    """Lists a tensor's dimensions."""

    types = MOVABLE

    output = Output(INDICES)

    def shapes(self) -> Shape:
        return (self.input.rank,)

    def compute(self, math: Arithmetic) -> Array:
        return np.array(self.input.shape, np.int64)


class ZerosLike(FromShape, name="ZEROS_LIKE"):
    """Makes a tensor of zeros, with the input's shape and type."""

    types = (*FLOATS, INT32, INT64)

    output = Output()

    def shapes(self) -> Shape:
        return self.input.shape

    def compute(self, math: Arithmetic) -> Array:
        return np.zeros_like(self.input.data)


class Range(ExactOnIntegers, name="RANGE"):
    """Counts from `start` in steps of `delta`, up to but not including `limit`."""

    types = (FLOAT32, INT32, INT64)

    start = Input(rank=0)
    limit = Input(rank=0)
    delta = Input(rank=0)
    output = Output()

    def shapes(self) -> Shape:
        if any(tensor.known_data is None for tensor in self.input_tensors):
            return (DYNAMIC,)
        start, limit, delta = (tensor.data.item() for tensor in self.input_tensors)
        for slot, value in (("start", start), ("limit", limit), ("delta", delta)):
            self.require(np.isfinite(value), slot, "must be finite", value)
        leads_there = delta != 0 and (limit - start) * delta >= 0
        self.require(leads_there, "delta", f"must lead from {start} to {limit}", delta)
        return (-((start - limit) // delta) if self.is_exact else ceil((limit - start) / delta),)

    def compute(self, math: Arithmetic) -> Array:
        start, delta = math.real(self.start), math.real(self.delta)
        return np.asarray(start + np.arange(*self.shapes()) * delta)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        """Allows for adding `delta` again and again, and for any length that rounding may give."""
        if not all(tensor.is_certain for tensor in self.input_tensors):
            return math.anything(any_shape=True)[0]
        if self.is_exact:
            return math.results[0]
        start, limit, delta = (math.real(tensor) for tensor in self.input_tensors)
        steps, count = (limit - start) / delta, math.results[0].size
        is_whole = start.low + count * delta.low == limit.low  # Then the CPU's quotient is exact.
        if not (is_whole or np.ceil(steps.low) == np.ceil(steps.high)):
            return math.anything(any_shape=True)[0]
        terms = math.lift(np.where(np.arange(count), delta.low, start.low))
        sums: Bound = terms.summed(np.cumsum)
        return sums

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        unit = p.pick((1, 0.25, 0.375)) if p.main.is_float else 1
        start, delta = p.between(-99, 99), p.small() * p.pick((1, 1, -1))
        limit = start + delta * p.size() - np.sign(delta) * p.between(0, abs(delta) - 1)
        for slot, value in (("start", start), ("limit", limit), ("delta", delta)):
            p.need(slot, values=[value * unit])
