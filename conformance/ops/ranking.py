"""Defines ARGMAX, ARGMIN and TOPK_V2. They rank stored values, which rank as the real ones do."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np

from conformance import limits
from conformance.model import Array, OperandType, Shape
from conformance.model.chunks import CHUNK
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, Op, RandomPlan
from conformance.ops.framework.params import Axis, Integer
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import (
    INDICES,
    INT16,
    INT32,
    INT64,
    INTEGERS,
    NUMBERS,
    QUANT16_SYMM,
    only,
)
from conformance.ops.intervals.bounds import Bounds, Picks


def index_ranges(low: Array, high: Array) -> Array:
    """Pairs the least and greatest index that can take each place, the best score's first."""
    order = np.argsort(-high)
    starts_tie = np.ones(order.shape, bool)
    starts_tie[..., 1:] = -np.sort(-low)[..., :-1] > np.take_along_axis(high, order, -1)[..., 1:]
    starts, ties = np.flatnonzero(starts_tie), starts_tie.cumsum().reshape(order.shape) - 1
    ends = [end.reduceat(order.ravel(), starts)[ties] for end in (np.minimum, np.maximum)]
    return np.stack(ends, -1)


def _by_rows(function: Callable[..., Array], *scores: Array) -> Array:
    """Applies a function to a few rows at a time, since sorting takes many times their size."""
    *leading, length = scores[0].shape
    tables, step = [each.reshape(-1, length) for each in scores], max(CHUNK // length, 1)
    starts = limits.in_time(range(0, len(tables[0]), step))
    found = [function(*(each[at : at + step] for each in tables)).copy() for at in starts]
    return np.concatenate(found).reshape(*leading, *found[0].shape[1:])


class Ranking(Op):
    types = NUMBERS
    litert_types: ClassVar[Sequence[OperandType]] = INTEGERS
    is_exact = True

    input = Input()

    @property
    def ranked_axis(self) -> int:
        return -1

    @property
    def working_bytes(self) -> int:
        """Counts the scores, and the rows that are sorted at one time."""
        at_once = max(self.input.shape[self.ranked_axis], CHUNK)
        return 24 + 72 * at_once // max(self.input.data.size, at_once)

    def picks(self, count: int, sign: int = 1) -> Picks:
        """Returns the right choices of the best `count`. An unspecified element frees its row."""
        ends = [self.input.data] if self.input.is_certain else [e.data for e in self.input.ends()]
        if self.main_type is INT64:  # Float64 can't tell all of them apart, but it can their ranks.
            ends = list(np.searchsorted(np.unique(ends), ends))
        exact = np.result_type(ends[0], np.float32)
        ends = [np.moveaxis(end, self.ranked_axis, -1).astype(exact, "C") for end in ends[::sign]]
        is_open = (np.isnan(ends[0]) | np.isnan(ends[-1])).any(-1, keepdims=True)
        for end in ends:
            end *= sign
        low, high = ends[0], ends[-1]
        if is_open.any():
            low, high = np.where(is_open, -np.inf, low), np.where(is_open, np.inf, high)
        wanted = (_by_rows(lambda rows: -np.sort(-rows)[:, :count], end) for end in (low, high))
        return Picks(low, high, *(each.astype(np.float64) for each in wanted))

    def index_bounds(self, picks: Picks, like: Array) -> Bounds:
        rivals = (picks.high >= picks.wanted_low[..., :1]).sum(-1)
        # Where rounding lets most elements win, a right pick shows nothing.
        if not self.input.is_certain and np.median(rivals) > max(picks.low.shape[-1] / 2, 1):
            return Bounds.anything(like)
        places = picks.wanted_low.shape[-1]
        ranges = _by_rows(lambda *ends: index_ranges(*ends)[:, :places], picks.low, picks.high)
        low, high = (ranges[..., end].reshape(like.shape).astype(like.dtype) for end in (0, 1))
        return Bounds(low, high, picks)


class ArgExtreme(Ranking):
    sign: ClassVar[int]

    axis = Axis()
    output = Output(INT32, litert_types=INDICES)

    @property
    def ranked_axis(self) -> int:
        return self.axis

    def shapes(self) -> Shape:
        shape = self.input.shape
        return self.or_rank_0(shape[: self.axis] + shape[self.axis + 1 :])

    def bound_results(self, math: IntervalArithmetic) -> Bound:
        return self.index_bounds(self.picks(1, self.sign), math.results[0])


class ArgMax(ArgExtreme, name="ARGMAX", code=39, since=3):
    """The index of the greatest element along an axis.

    The documentation is silent on ties. The reference gives the first index.
    """

    sign = 1

    def compute(self, math: Arithmetic) -> Array:
        return np.reshape(self.input.data.argmax(self.axis), self.shapes())


class ArgMin(ArgExtreme, name="ARGMIN", code=40, since=3):
    """The index of the least element along an axis.

    The documentation is silent on ties. The reference gives the first index.
    """

    sign = -1

    def compute(self, math: Arithmetic) -> Array:
        return np.reshape(self.input.data.argmin(self.axis), self.shapes())


class TopK(Ranking, name="TOPK_V2", code=90, since=3):
    """The k greatest elements along the last axis and their indices, the greatest first.

    Of equal elements, the one with the larger index comes first, unlike in TensorFlow.
    """

    litert_types = (QUANT16_SYMM, *INTEGERS)

    k = Integer(1, minimum=1)
    values = Output(quantization=Like("input"))
    indices = Output(INT32, litert_types=only(INT16))

    def shapes(self) -> list[Shape]:
        *rows, length = self.input.shape
        rule = f"must be at most the input's last dimension, {length}"
        self.require(self.k <= length, "k", rule, self.k)
        fits = length <= self.indices.type.integer_range[1] + 1
        self.require(fits, "indices", f"must be able to count to {length}", self.indices.type)
        return [(*rows, self.k)] * 2

    def compute(self, math: Arithmetic) -> list[Array]:
        best = np.s_[:, : -self.k - 1 : -1]
        indices = _by_rows(lambda rows: rows.argsort(kind="stable")[best], self.input.data)
        return [np.take_along_axis(self.input.data, indices, -1), indices]

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        picks, (values, indices) = self.picks(self.k), math.results
        ends = picks.wanted_low.astype(values.dtype), picks.wanted_high.astype(values.dtype)
        if self.main_type is INT64:
            low, high = (np.sort(end.data)[..., ::-1][..., : self.k] for end in self.input.ends())
            ends = low, high
        return [Bounds(*ends), self.index_bounds(picks, indices)]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.set(k=p.biased_to_ends(1, p.shape[-1]))
