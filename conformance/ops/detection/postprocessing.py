"""Turns anchors and their scores into a fixed number of detections. Class 0 is the background."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan
from conformance.ops.detection import nms
from conformance.ops.detection.boxes import BoxOp, moved
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.ops.framework.params import Flag, Integer, Number
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import FLOATS, INT32
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.interval import Interval
from conformance.ops.random.plan import UNIT


def spread(values: Array, is_used: Array) -> Array:
    """Puts each row in the next place that is used, and zero in the others."""
    places = np.zeros(is_used.shape + values.shape[1:], values.dtype)
    places[is_used] = values
    return places


class DetectionPostprocessing(BoxOp, name="DETECTION_POSTPROCESSING", code=47, since=3):
    """Moves anchors [y, x, height, width] by deltas, and gives the best boxes [y1, x1, y2, x2].

    `regular_nms` suppresses each class alone. Otherwise a box competes by its best score, and
    yields its `max_classes_per_detection` best classes. The outputs have room for `max_detections`
    either way, as documented, and what follows `count` is unspecified.
    """

    types = FLOATS
    domains = {"deltas": UNIT, "anchors": (1, 6)}

    scores = Input(rank=3)
    deltas = Input(rank=3)
    anchors = Input(rank=2)
    scale_y = Number(1, positive=True)
    scale_x = Number(1, positive=True)
    scale_height = Number(1, positive=True)
    scale_width = Number(1, positive=True)
    regular_nms = Flag()
    max_detections = Integer(minimum=1)
    max_classes_per_detection = Integer(1)
    max_detections_per_class = Integer(100)
    score_threshold = Number(0)
    iou_threshold = Number(0.5)
    background_in_labels = Flag()
    output_scores = Output()
    output_boxes = Output()
    output_classes = Output(INT32)
    count = Output(INT32)

    def shapes(self) -> list[Shape]:
        limit = "max_detections_per_class" if self.regular_nms else "max_classes_per_detection"
        self.require(getattr(self, limit) >= 1, limit, "must be at least 1", getattr(self, limit))
        batches, anchors, _ = self.scores.shape
        self.require_shape("deltas", (batches, anchors, max(4, self.deltas.shape[2])))
        self.require_shape("anchors", (anchors, 4))
        room = self.max_detections
        return [(batches, room), (batches, room, 4), (batches, room), (batches,)]

    def candidates(self, math: Arithmetic) -> tuple[Any, Any]:
        """Returns each image's boxes, and their scores without the background's."""
        anchors = REFERENCE.real(self.anchors)
        self.require_each(np.isfinite(anchors), "anchors", "must be finite", anchors)
        self.require_each(anchors[:, 2:] >= 0, "anchors", "must have no negative size", anchors)
        scales = self.scale_y, self.scale_x, self.scale_height, self.scale_width
        anchors, deltas = math.real(self.anchors), math.real(self.deltas)[..., :4] / scales
        return moved(anchors[:, :2], anchors[:, 2:], deltas, math), math.real(self.scores)[..., 1:]

    def compute(self, math: Arithmetic) -> list[Array]:
        boxes, scores = self.candidates(math)
        images, rows, classes, counts = self.detect(boxes, scores)
        is_used = np.arange(self.max_detections) < counts[:, np.newaxis]
        found = scores[images, rows, classes], boxes[images, rows], self.labels(classes)
        return [*(spread(each, is_used) for each in found), counts]

    def labels(self, classes: Array) -> Array:
        return classes + self.background_in_labels

    def detect(self, all_boxes: Array, all_scores: Array) -> tuple[Array, Array, Array, Array]:
        """Returns the image, the row and the class of each result, and each image's count."""
        detect = self.detect_by_class if self.regular_nms else self.detect_by_box
        found = [np.empty((3, 0), np.intp)]
        for image, (boxes, scores) in enumerate(zip(all_boxes, all_scores, strict=True)):
            if scores.size:
                rows, classes = detect(boxes, scores)
                best = nms.best_first(scores[rows, classes])[: self.max_detections]
                found.append(np.stack([np.full_like(best, image), rows[best], classes[best]]))
        images, rows, classes = np.hstack(found)
        return images, rows, classes, np.bincount(images, minlength=len(all_boxes))

    def detect_by_class(self, boxes: Array, scores: Array) -> tuple[Array, Array]:
        kept = [self.survivors(boxes, each, self.max_detections_per_class) for each in scores.T]
        return np.concatenate(kept), np.arange(len(kept)).repeat(list(map(len, kept)))

    def detect_by_box(self, boxes: Array, scores: Array) -> tuple[Array, Array]:
        rows = self.survivors(boxes, scores.max(axis=1), self.max_detections)
        classes = nms.best_first(scores[rows])[:, : self.max_classes_per_detection]
        return rows.repeat(classes.shape[1]), classes.ravel()

    def survivors(self, boxes: Array, scores: Array, limit: int) -> Array:
        ranking = nms.best_first(scores)
        ranking = ranking[scores[ranking] >= self.score_threshold]
        return nms.hard_nms(boxes, ranking, self.iou_threshold, limit)

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        boxes, scores = self.candidates(math)
        picks = (self.possible_picks(boxes[image], scores[image]) for image in range(len(boxes)))
        if scores.size and not all(nms.are_sure(each, self.max_detections) for each in picks):
            return math.anything(any_shape=True)
        images, rows, classes, counts = self.detect(*self.candidates(REFERENCE))
        is_used = np.arange(self.max_detections) < counts[:, np.newaxis]
        best_scores, best_boxes = (
            each.each_end(lambda end: spread(end, is_used))
            for each in (scores[images, rows, classes], boxes[images, rows])
        )
        starts_group = np.ones_like(is_used)
        starts_group[:, 1:] = ~is_used[:, 1:] | (best_scores.high[:, 1:] < best_scores.low[:, :-1])
        outputs = best_scores, best_boxes, spread(self.labels(classes), is_used)
        groups = starts_group.cumsum().reshape(is_used.shape)
        return [*nms.in_any_order(self, outputs, groups), Bounds.exactly(math.results[3])]

    def possible_picks(self, boxes: Interval, scores: Interval) -> Iterator[nms.Pick]:
        if self.regular_nms:
            limit = min(self.max_detections_per_class, self.max_detections)
            for class_ in limits.in_time(range(scores.shape[1])):
                yield from self.possible_survivors(boxes, scores[:, class_], limit)
            return
        for box in self.possible_survivors(boxes, scores.max(axis=1), self.max_detections):
            low, high = scores.low[box.row], scores.high[box.row]
            classes = (box._replace(low=low[i], high=high[i]) for i in nms.best_first(high))
            limit = self.max_classes_per_detection
            yield from nms.leading(classes, limit) if box.is_sure else [box]

    def possible_survivors(self, boxes: Interval, scores: Interval, limit: int) -> list[nms.Pick]:
        pending = nms.Pending.of(np.arange(len(scores)))
        pending = pending.at_least(scores, scores.lift(self.score_threshold))
        picks = nms.hard_picks(boxes, scores, pending, boxes.lift(self.iou_threshold))
        return nms.leading(picks, limit)

    def nondeterminism(self, results: Sequence[Array]) -> Mapping[int, Nondeterminism]:
        scores, _, _, counts = results
        unused = np.arange(scores.shape[1]) >= counts[:, np.newaxis]
        if not unused.any():
            return {}  # Even an empty mark would spread to everything computed from the outputs.
        return dict(enumerate(map(Unspecified, (unused, unused[..., np.newaxis], unused))))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        batches, anchors, classes = p.between(1, 2), p.size(10), p.between(2, 4)
        p.need("scores", batches, anchors, classes, values=nms.draw_scores(p, anchors * classes))
        p.need("deltas", batches, anchors, p.pick((4, 4, 6)))
        p.need("anchors", anchors, 4)
        p.set(**{f"scale_{name}": p.pick((1, 2, 5, 10)) for name in ("y", "x", "height", "width")})
        p.set(max_classes_per_detection=p.pick((1, 1, 2)), max_detections_per_class=p.small())
        p.set(score_threshold=p.pick((0, 0.31, 0.62)), iou_threshold=p.pick(nms.IOU_THRESHOLDS))
