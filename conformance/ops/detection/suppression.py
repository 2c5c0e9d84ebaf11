"""Turns scored boxes into detections by non-maximum suppression (NMS). Class 0 is background."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import Any

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import DYNAMIC, Arithmetic, Bound, IntervalArithmetic, RandomPlan, Reals
from conformance.ops.detection import nms
from conformance.ops.detection.boxes import COORDINATES, EIGHTHS, BoxOp, draw_boxes
from conformance.ops.framework.params import Choice, Integer, Number
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output
from conformance.ops.framework.types import FLOATS, INT32, QUANT8S
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.interval import Interval


class NmsKernel(IntEnum):
    HARD = 0
    LINEAR = 1
    GAUSSIAN = 2


class BoxWithNmsLimit(BoxOp, name="BOX_WITH_NMS_LIMIT", code=44, since=3):
    """Picks boxes by score for each image and class. A pick lowers the scores of those it overlaps.

    A negative `max_detections` is no limit. As in CTS, class 0 is the background and is left out,
    an image's results are in order of class and then of score, and float16 takes FLOAT16 scalars.
    """

    types = (*FLOATS, *QUANT8S)

    scores = Input(rank=2, empty=Empty.BATCH)
    boxes = Input(COORDINATES, rank=2, quantization=EIGHTHS, empty=Empty.BATCH)
    batch_index = Input(INT32, rank=1, empty=Empty.BATCH)
    score_threshold = Number(0)
    max_detections = Integer(-1)
    kernel = Choice(NmsKernel, "hard")
    iou_threshold = Number(0.5)
    sigma = Number(0.5)
    nms_score_threshold = Number(0.001)
    output_scores = Output(quantization=Like("scores"))
    output_boxes = Output(COORDINATES, quantization=EIGHTHS)
    output_classes = Output(INT32)
    output_batch_index = Output(INT32)

    def shapes(self) -> list[Shape]:
        if self.kernel is NmsKernel.GAUSSIAN:
            self.require(self.sigma > 0, "sigma", "must be positive", self.sigma)
        count, classes = self.scores.shape
        self.require_shape("boxes", (count, classes * 4))
        self.require_shape("batch_index", (count,))
        return [(DYNAMIC,), (DYNAMIC, 4), (DYNAMIC,), (DYNAMIC,)]

    def compute(self, math: Arithmetic) -> list[Array]:
        scores, boxes = math.real(self.scores).copy(), self.boxes_by_class(math)
        rows, classes = self.detect(boxes, scores, math)
        return [scores[rows, classes], boxes[rows, classes], classes, self.batch_index.data[rows]]

    def boxes_by_class(self, math: Arithmetic) -> Any:
        return self.valid_boxes("boxes", math).reshape(*self.scores.shape, 4)

    def rows_by_image(self) -> list[Array]:
        index = self.valid_batch_index()
        return np.split(np.arange(len(index)), np.flatnonzero(np.diff(index)) + 1)

    @property
    def limit(self) -> int | None:
        return self.max_detections if self.max_detections >= 0 else None

    def detect(self, boxes: Array, scores: Array, math: Arithmetic) -> Array:
        """Returns the results' rows and their classes. This lowers `scores` in place."""
        limit = self.limit
        detections: list[tuple[int, int]] = []
        for rows in self.rows_by_image():
            picks = [
                (row, class_)
                for class_ in limits.in_time(range(1, scores.shape[1]))
                for row in islice(self.pick(rows, boxes[:, class_], scores[:, class_], math), limit)
            ]
            picks = sorted(picks, key=lambda pick: -scores[pick])[:limit]
            detections += sorted(picks, key=lambda pick: (pick[1], -scores[pick]))
        return np.array(detections, np.intp).reshape(-1, 2).T

    def pick(self, rows: Array, boxes: Array, scores: Array, math: Arithmetic) -> Iterator[int]:
        """Yields one image's picks for one class. This lowers `scores` in place."""
        pending = rows[scores[rows] >= self.score_threshold]
        while pending.size:
            limits.check_time()
            best = pending[scores[pending].argmax()]
            yield best
            pending = pending[pending != best]
            scores[pending] *= self.decay(nms.overlaps(boxes[best], boxes[pending]), math)
            pending = pending[scores[pending] >= self.nms_score_threshold]

    def decay(self, iou: Array, math: Arithmetic) -> Array:
        if self.kernel is NmsKernel.GAUSSIAN:
            return math.exp(-(iou**2) / self.sigma)
        return np.where(iou < self.iou_threshold, 1, 1 - iou if self.kernel else 0)

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        if not self.batch_index.is_certain:
            return math.anything(any_shape=True)
        scores, boxes = math.in_floats().real(self.scores), self.boxes_by_class(math.in_floats())
        lowered = scores.each_end(np.copy)
        for rows in self.rows_by_image():
            picks = []
            for class_ in limits.in_time(range(1, scores.shape[1])):
                for pick in self.possible_picks(rows, boxes[:, class_], scores[:, class_]):
                    lowered.low[pick.row, class_] = pick.low
                    lowered.high[pick.row, class_] = pick.high
                    picks.append(pick)
            if not nms.are_sure(picks, self.limit):
                return math.anything(any_shape=True)
        exact = self.boxes_by_class(REFERENCE), REFERENCE.real(self.scores).copy()
        rows, classes = self.detect(*exact, REFERENCE)
        index = self.batch_index.data[rows]
        outputs = lowered[rows, classes], boxes[rows, classes], classes, index
        return nms.in_any_order(self, outputs, index)

    def possible_picks(self, rows: Array, boxes: Interval, scores: Interval) -> list[nms.Pick]:
        pending = nms.Pending.of(rows).at_least(scores, scores.lift(self.score_threshold))
        floor = scores.lift(self.nms_score_threshold)
        picks = nms.soft_picks(boxes, scores, pending, self.decay_range, floor)
        return nms.leading(picks, self.limit)

    def decay_range(self, iou: Interval) -> Interval:
        if self.kernel is NmsKernel.GAUSSIAN:
            factors: Reals = np.where(iou.high == 0, 1, np.exp(-(iou**2) / self.sigma))
            return iou.lift(factors)
        beyond = iou.lift(1 - iou if self.kernel else 0)
        return nms.stepped(iou, iou.lift(self.iou_threshold), beyond)

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        count, classes = p.size(8), p.between(2, 4)
        p.need("scores", count, classes, values=nms.draw_scores(p, count * classes))
        p.need("boxes", count, 4 * classes, values=draw_boxes(p, count * classes))
        cls.randomize_batch_index(p, count, p.small())
        p.set(score_threshold=p.pick((0, 0.13, 0.41, 1.5)))
        p.set(max_detections=p.pick((-1, -1, 1, 2, 5)))
        p.set(iou_threshold=p.pick(nms.IOU_THRESHOLDS), sigma=p.pick((0.3, 0.5, 1)))
        p.set(nms_score_threshold=p.pick((0.01, 0.11)))
