"""Defines the reductions, which give one value for all the elements along some axes."""

from collections.abc import Sequence

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan, Reals, Tensor
from conformance.ops.framework.params import INT_SCALAR, Flag, Integers
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import UP_TO_4, Input, Output
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import (
    BOOL,
    FLOATS,
    INT32,
    INT64,
    INTEGERS,
    QUANT8S,
    QUANT16_SYMM,
    QUANTIZED,
)
from conformance.ops.intervals import reductions
from conformance.ops.moving import Exact, other_axes


class Axes(Integers):
    """Holds dimensions of the input, and reads them as 0 or more. Repeating one changes nothing."""

    def check(self, op: Op, tensors: Sequence[Tensor]) -> None:
        super().check(op, tensors)
        getattr(op, self.name)

    def read(self, op: Op, tensors: Sequence[Tensor]) -> tuple[int, ...]:
        axes, rank = super().read(op, tensors), op.operands["input"][0].rank
        op.require(axes, self.name, "must hold at least one element", axes)
        for axis in axes:
            op.require(-rank <= axis < rank, self.name, f"must be from {-rank} to {rank - 1}", axis)
        return tuple(sorted({axis % rank for axis in axes}))

    def draw(self, p: RandomPlan) -> object:
        rank = len(p.shape)
        axes = [p.axis()] if p.chance(0.3) else p.shuffled(range(rank))[: p.between(1, rank)]
        return [axis - rank * p.chance(0.3) for axis in axes + axes[: p.chance(0.15)]]


class Reduction(Op):
    input = Input(nnapi_rank=UP_TO_4)
    axes = Axes()
    keep_dims = Flag()
    output = Output(nnapi_quantization=Like("input"))

    def shapes(self) -> Shape:
        sizes = enumerate(self.input.shape)
        if self.keep_dims:
            return tuple(1 if axis in self.axes else size for axis, size in sizes)
        return self.or_rank_0(tuple(size for axis, size in sizes if axis not in self.axes))

    @property
    def independent_axes(self) -> Sequence[int]:
        kept = other_axes(self.input, *self.axes)
        return kept if self.keep_dims else range(len(kept))

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        cuts = dict(zip(other_axes(tensor, *self.axes), region, strict=False))
        return tensor.cut(
            *region if self.keep_dims else (cuts.get(n, WHOLE) for n in range(tensor.rank))
        )

    def compute(self, math: Arithmetic) -> Array:
        return np.reshape(self.reduce(math), self.shapes())

    def reduce(self, math: Arithmetic) -> Array:
        """Returns the results in order, in any shape."""
        raise NotImplementedError


class Accumulation(Reduction):
    """This is the base of the reductions that compute. An integer that may overflow is open."""

    @property
    def is_exact(self) -> bool:
        return self.main_type.is_integer

    def bound_reals(self, math: IntervalArithmetic) -> Reals:
        return self.reduce(math)

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        return math.results[0] if self.is_exact else self.bound_reals(math).reshape(self.shapes())

    def peak(self, sizes: Array) -> Reals:
        """Returns the greatest size on the way to each result, in any order."""
        return sizes.sum(self.axes)

    def where_unspecified(self, result: Array) -> Array | None:
        if not self.is_exact:
            return None
        peak = np.reshape(self.peak(abs(self.input.data.astype(np.float64))), result.shape)
        return np.asarray(peak >= 2.0 ** (self.main_type.bits - 1))


class Mean(Accumulation, name="MEAN", code=31, since=2):
    """The mean along some axes. Without `keep_dims` they are dropped, down to a shape of [1].

    The mean of plain integers is rounded towards zero.
    """

    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM, INT32, INT64)

    keep_dims = Flag(type=INT_SCALAR)

    def reduce(self, math: Arithmetic) -> Array:
        sums = math.sum(math.real(self.input), self.axes)
        count = self.input.size // sums.size
        return np.asarray(np.sign(sums) * (abs(sums) // count) if self.is_exact else sums / count)

    def bound_reals(self, math: IntervalArithmetic) -> Reals:
        return reductions.mean(math.real(self.input), self.axes)


class ReduceSum(Accumulation, name="REDUCE_SUM", code=80, since=3):
    """The sum along some axes."""

    types = FLOATS
    litert_types = (*QUANTIZED, INT32, INT64)

    output = Output()

    def reduce(self, math: Arithmetic) -> Array:
        return math.sum(math.real(self.input), self.axes)


class ReduceProd(Accumulation, name="REDUCE_PROD", code=79, since=3):
    """The product along some axes."""

    types = FLOATS
    litert_types = (INT32, INT64)
    domains = {"input": (-2, 2)}

    def reduce(self, math: Arithmetic) -> Array:
        x = math.real(self.input)
        # A zero factor decides, even after the others have overflowed.
        return np.where(x.all(self.axes), x.prod(self.axes), 0)

    def bound_reals(self, math: IntervalArithmetic) -> Reals:
        return reductions.product(math.real(self.input), self.axes)

    def peak(self, sizes: Array) -> Reals:
        return np.maximum(sizes, 1).prod(self.axes)


class Extremum(Exact, Reduction):
    types = (*FLOATS, *QUANT8S)
    litert_types = (QUANT16_SYMM, *INTEGERS)

    output = Output(quantization=Like("input"))


class ReduceMax(Extremum, name="REDUCE_MAX", code=77, since=3):
    """The greatest value along some axes."""

    def reduce(self, math: Arithmetic) -> Reals:
        return self.input.data.max(self.axes)


class ReduceMin(Extremum, name="REDUCE_MIN", code=78, since=3):
    """The least value along some axes."""

    def reduce(self, math: Arithmetic) -> Reals:
        return self.input.data.min(self.axes)


class ReduceAll(Exact, Reduction, name="REDUCE_ALL", code=75, since=3):
    """Whether every element along some axes is true."""

    types = (BOOL,)

    def reduce(self, math: Arithmetic) -> Reals:
        return self.input.data.all(self.axes)


class ReduceAny(Exact, Reduction, name="REDUCE_ANY", code=76, since=3):
    """Whether any element along some axes is true."""

    types = (BOOL,)

    def reduce(self, math: Arithmetic) -> Reals:
        return self.input.data.any(self.axes)
