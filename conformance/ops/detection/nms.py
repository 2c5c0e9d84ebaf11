"""Implements non-maximum suppression (NMS), and finds where rounding or a tie can change it.

`hard_nms` keeps boxes as the reference does. The functions on Intervals follow every correct driver
at once, and mark each pick that one of them could make differently as unsure.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance import limits
from conformance.model import Array
from conformance.ops import Bound, Op, RandomPlan
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.bounds import Bounds, Shuffle
from conformance.ops.intervals.interval import Interval

IOU_THRESHOLDS = (0.11, 0.31, 0.53, 0.83)
"""Random cases use these thresholds, which the overlap of boxes on a grid seldom equals."""

IOU_UNITS = 24
"""This error covers three areas, their union and the quotient."""

Decay: TypeAlias = Callable[[Interval], Interval]
"""Maps the overlap with a picked box to the factor for a score."""


def overlaps(box: Array, others: Array) -> Array:
    """Returns the intersection over union. A box with no area overlaps nothing."""
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    intersection = sides.clip(min=0).prod(axis=1)
    areas = (box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(axis=1)
    return np.where(intersection > 0, intersection / (areas - intersection), 0)


def best_first(scores: Array) -> Array:
    """Returns the indexes that sort the last axis, best first. Equal scores keep their order."""
    return np.argsort(-scores, kind="stable")


def hard_nms(boxes: Array, ranking: Array, iou_threshold: float, limit: int | None) -> Array:
    """Goes down a ranking of boxes, and keeps those that overlap no kept one by the threshold."""
    kept: list[int] = []
    limits.check_time()
    while ranking.size and len(kept) != limit:
        limits.check_time()
        best, rest = ranking[0], ranking[1:]
        kept.append(best)
        ranking = rest[overlaps(boxes[best], boxes[rest]) < iou_threshold]
    return np.array(kept, np.intp)


def draw_scores(p: RandomPlan, count: int) -> list[float]:
    """Draws scores that lie far enough apart for rounding to keep their order."""
    return p.shuffled((rank + 1) / (count + 1) for rank in range(count))


class Pick(NamedTuple):
    """A Pick is a kept box. If it isn't sure, any box with a score up to `high` may replace it."""

    row: int
    low: float
    high: float
    is_sure: bool


class Pending(NamedTuple):
    """Holds the rows that a correct driver may still pick, and whether each one surely remains."""

    rows: Array
    is_sure: Array

    @classmethod
    def of(cls, rows: Array) -> "Pending":
        return cls(rows, np.ones(len(rows), bool))

    def where(self, may: Array, must: Array) -> "Pending":
        return Pending(self.rows[may], (self.is_sure & must)[may])

    def at_least(self, values: Interval, threshold: Interval) -> "Pending":
        low, high = values.low[self.rows], values.high[self.rows]
        return self.where(~(high < threshold.low), low >= threshold.high)

    def best(self, scores: Interval, limit: int | None) -> "Pending":
        if limit is None:
            return self
        low, high = scores.low[self.rows], scores.high[self.rows]
        better = len(low) - np.searchsorted(np.sort(low), high, "right")
        no_worse = len(low) - np.searchsorted(np.sort(high), low, "left")
        return self.where(better < limit, no_worse <= limit)


def overlap_range(boxes: Interval, row: int, others: Array) -> Interval:
    """Bounds the intersection over union, which is open where the union can vanish or overflow."""
    precision, rows = boxes.precision, np.append(row, others)

    def areas(lesser: Array, greater: Array) -> tuple[Array, Array]:
        lesser, greater = lesser[rows, :2], greater[rows, 2:]
        own = (greater - lesser).clip(min=0).prod(axis=1)
        sides = np.minimum(greater[0], greater[1:]) - np.maximum(lesser[0], lesser[1:])
        return sides.clip(min=0).prod(axis=1), own[0] + own[1:]

    least, least_sum = areas(boxes.high, boxes.low)
    most, most_sum = areas(boxes.low, boxes.high)
    least, most = precision.outward(least, most)
    is_known = (least_sum - most > precision.smallest_normal) & (most_sum <= precision.largest)
    low = np.where(is_known, least / (most_sum - least), 0)
    high = np.where(is_known, np.minimum(most / (least_sum - most), 1), 1)
    return boxes.step(low, high, relative=IOU_UNITS)


def stepped(iou: Interval, threshold: Interval, beyond: Interval) -> Interval:
    """Bounds a factor that is 1 below the threshold, and `beyond` from there on."""
    low = np.where(iou.high < threshold.low, 1, beyond.low)
    return Interval(low, np.where(iou.low < threshold.high, 1, beyond.high), iou.precision)


def soft_picks(
    boxes: Interval, scores: Interval, pending: Pending, decay: Decay, floor: Interval
) -> Iterator[Pick]:
    """Yields soft NMS's picks, best first, up to an unsure one. Boxes far apart may tie."""
    scores = scores.each_end(np.copy)
    while pending.rows.size:
        limits.check_time()
        place = scores.high[pending.rows].argmax()
        best, is_sure = pending.rows[place], pending.is_sure[place]
        pending = pending.where(pending.rows != best, pending.is_sure)
        low, high, rest = scores.low[best], scores.high[best], pending.rows
        factors = decay(overlap_range(boxes, best, rest))
        is_rival = ~(scores.high[rest] < low)
        is_harmless = ((factors.low == 1) | (low == high == 0)) & (low >= floor.high)
        is_sure &= low <= high and not (is_rival & ~is_harmless).any()
        yield Pick(best, low, np.nan_to_num(high, nan=np.inf), bool(is_sure))
        if not is_sure:
            return
        lowered = scores[rest] * factors
        scores.low[rest], scores.high[rest] = lowered.low, lowered.high
        pending = pending.at_least(scores, floor)


def hard_picks(
    boxes: Interval, scores: Interval, pending: Pending, threshold: Interval
) -> Iterator[Pick]:
    """Yields picks as `soft_picks` does, but drops each box that overlaps one by the threshold."""
    while pending.rows.size:
        limits.check_time()
        place = scores.high[pending.rows].argmax()
        best, is_sure = pending.rows[place], pending.is_sure[place]
        pending = pending.where(pending.rows != best, pending.is_sure)
        low, high = scores.low[best], scores.high[best]
        iou = overlap_range(boxes, best, pending.rows)
        is_apart = iou.high < threshold.low
        is_sure &= low <= high and (is_apart | (scores.high[pending.rows] < low)).all()
        yield Pick(best, low, np.nan_to_num(high, nan=np.inf), bool(is_sure))
        if not is_sure:
            return
        pending = pending.where(iou.low < threshold.high, is_apart)


def leading(picks: Iterable[Pick], limit: int | None) -> list[Pick]:
    """Returns the first `limit` picks, marked unsure where the next one could displace them."""
    kept: list[Pick] = []
    for pick in picks:
        if len(kept) == limit:
            return [each._replace(is_sure=each.is_sure and each.low > pick.high) for each in kept]
        kept.append(pick)
    return kept


def are_sure(picks: Iterable[Pick], limit: int | None = None) -> bool:
    """Says whether every correct driver has the same picks as its best."""
    return all(pick.is_sure for pick in leading(sorted(picks, key=lambda p: -p.high), limit))


def in_any_order(op: Op, outputs: Sequence[Interval | Array], groups: Array) -> list[Bound]:
    """Returns the first outputs' bounds, where rows of one group may change places."""
    shuffle = Shuffle(groups) if np.unique(groups).size < groups.size else None
    bounds: list[Bound] = []
    for (_, output), values in zip(op.results, outputs, strict=False):
        if isinstance(values, Interval):
            is_rounded = values.radius > output.scale / 2**16
            slack = is_rounded * output.scale
            ends = [values.low - slack, values.high + slack]
        else:
            ends = [values, values]
        low, high = (REFERENCE.store(end, output.operand) for end in ends)
        bounds.append(Bounds(low, high, shuffle=shuffle))
    return bounds
