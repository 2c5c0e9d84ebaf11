"""Defines the operations that change a tensor's dimensions."""

from collections.abc import Sequence
from math import prod

import numpy as np

from conformance.model import LITERT_ONLY, Array, OperandType, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, RandomPlan, Tensor
from conformance.ops.framework.params import Axis, Integers
from conformance.ops.framework.slots import UP_TO_4, Empty, Input, Output
from conformance.ops.framework.types import BOOL, FLOATS, INT32, INTEGERS, NUMBERS, only
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.moving import Element, Exact, Move, MoveAny

INFERRED = -1


class Reshape(Move, name="RESHAPE", code=22):
    """Gives the same values another shape. One size may be -1, for whatever remains.

    A result of shape [1] may be declared with rank 0.
    """

    types = NUMBERS
    late_types = {INT32: 6}

    input = Input(nnapi_rank=UP_TO_4, rank_0=True)
    shape = Integers()

    def shapes(self) -> Shape:
        sizes = [size for size in self.shape if size != INFERRED]
        open_sizes = len(self.shape) - len(sizes)
        is_valid = self.shape and open_sizes <= 1 and all(size > 0 for size in sizes)
        self.require(is_valid, "shape", "must hold positive sizes and at most one -1", self.shape)
        rest, left_over = divmod(self.input.size, prod(sizes))
        rule = f"must fit the input's {self.input.size} elements"
        self.require(not left_over and (open_sizes or rest == 1), "shape", rule, self.shape)
        shape = tuple(rest if size == INFERRED else size for size in self.shape)
        return self.or_rank_0(()) if shape == (1,) else shape

    def compute(self, math: Arithmetic) -> Array:
        return self.input.data.reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        sizes = [prod(p.shape)]
        for _ in range(p.between(0, 3)):
            divisor = p.divisor(sizes[0])
            sizes = p.shuffled([sizes[0] // divisor, divisor, *sizes[1:]])
        if p.chance(0.4):
            sizes[p.between(0, len(sizes) - 1)] = INFERRED
        p.set(shape=sizes)


class Squeeze(Move, name="SQUEEZE", code=34, since=2):
    """Removes the listed dimensions of size 1, or all of them. Removing every one leaves [1].

    The documentation is silent on negative axes. They count from the end, as in TensorFlow.
    """

    axes = Integers(omittable=True)

    def shapes(self) -> Shape:
        shape, rank = self.input.shape, self.input.rank
        if self.axes is None:
            return self.or_rank_0(tuple(size for size in shape if size != 1))
        for axis in self.axes:
            self.require(-rank <= axis < rank, "axes", f"must be from {-rank} to {rank - 1}", axis)
            actual = f"dimension {axis}, of size {shape[axis]}"
            self.require(shape[axis] == 1, "axes", "must name dimensions of size 1", actual)
        removed = {axis % rank for axis in self.axes}
        return self.or_rank_0(tuple(n for axis, n in enumerate(shape) if axis not in removed))

    def compute(self, math: Arithmetic) -> Array:
        return self.input.data.reshape(self.shapes())

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        rank = len(p.shape)
        p.resize(p.between(0, rank - 1), 1)
        ones = p.shuffled(axis - rank * p.chance(0.3) for axis in range(rank) if p.shape[axis] == 1)
        p.set(axes=ones[: p.between(0, len(ones))] or None)


class ExpandDims(MoveAny, name="EXPAND_DIMS", code=50, since=3):
    """Inserts a dimension of size 1, which becomes the output's dimension `axis`."""

    input = Input(rank_0=True)
    axis = Axis(extra=1)

    def shapes(self) -> Shape:
        return *self.input.shape[: self.axis], 1, *self.input.shape[self.axis :]

    def compute(self, math: Arithmetic) -> Array:
        return self.input.data.reshape(self.shapes())


class Transpose(Move, name="TRANSPOSE", code=37, since=2):
    """The output's dimension i is the input's `perm[i]`. With no `perm`, they are reversed.

    On LiteRT, a negative entry counts from the end.
    """

    input = Input(nnapi_rank=UP_TO_4, empty=Empty.ANY)
    perm = Integers(omittable=True)

    def level_for_arguments(self) -> int:
        return 1 if self.input.size else 3

    def shapes(self) -> Shape:
        if self.perm is None:
            return self.input.shape[::-1]
        axes = list(range(self.input.rank))
        perm = [axis + len(axes) * (axis < 0 and not self.for_nnapi) for axis in self.perm]
        self.require(sorted(perm) == axes, "perm", f"must be an order of {axes}", self.perm)
        return tuple(self.input.shape[axis] for axis in self.perm)

    def compute(self, math: Arithmetic) -> Array:
        return self.input.data.transpose(self.perm)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(perm=p.shuffled(range(len(p.shape))) if p.chance(0.85) else None)
        if p["perm"] and p.beyond_nnapi(0.15):
            p.set(perm=[axis - len(p.shape) * p.chance(0.5) for axis in p["perm"]])


class Rank(Exact, name="RANK", code=101, since=4):
    """Counts a tensor's dimensions."""

    types = tuple(t for t in OperandType if t.is_tensor and t.feature_level < LITERT_ONLY)
    litert_types = INTEGERS

    input = Input(rank_0=True)
    output = Output(OperandType.INT32, litert_types=only(INT32), rank_0=True)

    @property
    def deciding_inputs(self) -> Sequence[Tensor]:
        return []

    def shapes(self) -> Shape:
        return ()

    def compute(self, math: Arithmetic) -> Array:
        return np.array(self.input.rank)

    def bound_results(self, math: IntervalArithmetic) -> Bounds:
        return Bounds.exactly(math.results[0])


class Fill(Exact, name="FILL", code=100, since=4):
    """Makes a tensor that holds one value everywhere.

    The value's type sets the output's. Under `params`, the value takes the output's type.
    """

    types = (*FLOATS, INT32)
    litert_types = (*INTEGERS, BOOL)

    shape = Integers()
    value = Element(sets_main_type=(*types, *litert_types))
    output = Output()

    def shapes(self) -> Shape:
        is_valid = self.shape and min(self.shape) >= 0
        self.require(is_valid, "shape", "must hold sizes of at least 0", self.shape)
        return self.or_rank_0(()) if self.shape == [1] else tuple(self.shape)

    def compute(self, math: Arithmetic) -> Array:
        return np.full(self.shapes(), self.value, self.main_type.dtype)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(shape=list(p.any_shape(p.between(1, 5))))
