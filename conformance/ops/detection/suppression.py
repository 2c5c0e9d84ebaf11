"""From scored boxes to detections, by non-maximum suppression (NMS). Class 0 is the background."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import islice

import numpy as np

from conformance.model import Array, Shape
from conformance.ops.definition.arithmetic import Arithmetic
from conformance.ops.definition.latitude import Latitude, Unspecified
from conformance.ops.definition.op import Op
from conformance.ops.definition.params import Choice, Flag, Integer, Number
from conformance.ops.definition.quantization import Like
from conformance.ops.definition.slots import Empty, Input, Output
from conformance.ops.definition.tensor import DYNAMIC
from conformance.ops.definition.types import FLOATS, INT32, QUANT8S
from conformance.ops.detection.boxes import (
    COORDINATES,
    EIGHTHS,
    best_first,
    hard_nms,
    moved,
    overlaps,
    require_each,
    valid_batch_index,
    valid_boxes,
)


class NmsKernel(IntEnum):
    HARD = 0
    LINEAR = 1
    GAUSSIAN = 2


class BoxWithNmsLimit(Op, name="BOX_WITH_NMS_LIMIT", code=44, since=3):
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
        scores, index = math.real(self.scores).copy(), valid_batch_index(self)
        boxes = valid_boxes(self, "boxes", math).reshape(*scores.shape, 4)
        limit = self.max_detections if self.max_detections >= 0 else None
        detections: list[tuple[int, int]] = []
        for rows in np.split(np.arange(len(index)), np.flatnonzero(np.diff(index)) + 1):
            picks = [
                (row, class_)
                for class_ in range(1, scores.shape[1])
                for row in islice(self.pick(rows, boxes[:, class_], scores[:, class_], math), limit)
            ]
            picks = sorted(picks, key=lambda pick: -scores[pick])[:limit]
            detections += sorted(picks, key=lambda pick: (pick[1], -scores[pick]))
        rows, classes = np.array(detections, np.intp).reshape(-1, 2).T
        return [scores[rows, classes], boxes[rows, classes], classes, index[rows]]

    def pick(self, rows: Array, boxes: Array, scores: Array, math: Arithmetic) -> Iterator[int]:
        """One image's picks for one class. This lowers `scores` in place."""
        pending = rows[scores[rows] >= self.score_threshold]
        while pending.size:
            best = pending[scores[pending].argmax()]
            yield best
            pending = pending[pending != best]
            scores[pending] *= self.decay(overlaps(boxes[best], boxes[pending]), math)
            pending = pending[scores[pending] >= self.nms_score_threshold]

    def decay(self, iou: Array, math: Arithmetic) -> Array:
        if self.kernel is NmsKernel.GAUSSIAN:
            return math.exp(-(iou**2) / self.sigma)
        return np.where(iou < self.iou_threshold, 1, 1 - iou if self.kernel else 0)


class DetectionPostprocessing(Op, name="DETECTION_POSTPROCESSING", code=47, since=3):
    """Moves anchors [y, x, height, width] by deltas, and gives the best boxes [y1, x1, y2, x2].

    `regular_nms` suppresses each class alone. Otherwise a box competes by its best score, and
    yields its `max_classes_per_detection` best classes. The outputs have room for `max_detections`
    either way, as documented, and what follows `count` is unspecified.
    """

    types = FLOATS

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

    def compute(self, math: Arithmetic) -> list[Array]:
        anchors = math.real(self.anchors)
        require_each(self, np.isfinite(anchors), "anchors", "must be finite", anchors)
        require_each(self, anchors[:, 2:] >= 0, "anchors", "must have no negative size", anchors)
        scales = self.scale_y, self.scale_x, self.scale_height, self.scale_width
        deltas = math.real(self.deltas)[..., :4] / scales
        all_boxes = moved(anchors[:, :2], anchors[:, 2:], deltas, math)
        all_scores = math.real(self.scores)[..., 1:]

        results: list[Array] = list(map(np.zeros, self.shapes(), (float, float, int, int)))
        best_scores, best_boxes, labels, counts = results
        detect = self.detect_by_class if self.regular_nms else self.detect_by_box
        for batch, (boxes, scores) in enumerate(zip(all_boxes, all_scores, strict=True)):
            if scores.size:
                rows, classes = detect(boxes, scores)
                best = best_first(scores[rows, classes])[: self.max_detections]
                rows, classes = rows[best], classes[best]
                counts[batch] = count = len(rows)
                best_scores[batch, :count] = scores[rows, classes]
                best_boxes[batch, :count] = boxes[rows]
                labels[batch, :count] = classes + self.background_in_labels
        return results

    def detect_by_class(self, boxes: Array, scores: Array) -> tuple[Array, Array]:
        kept = [self.survivors(boxes, each, self.max_detections_per_class) for each in scores.T]
        return np.concatenate(kept), np.arange(len(kept)).repeat(list(map(len, kept)))

    def detect_by_box(self, boxes: Array, scores: Array) -> tuple[Array, Array]:
        rows = self.survivors(boxes, scores.max(axis=1), self.max_detections)
        classes = best_first(scores[rows])[:, : self.max_classes_per_detection]
        return rows.repeat(classes.shape[1]), classes.ravel()

    def survivors(self, boxes: Array, scores: Array, limit: int) -> Array:
        ranking = best_first(scores)
        ranking = ranking[scores[ranking] >= self.score_threshold]
        return hard_nms(boxes, ranking, self.iou_threshold, limit)

    def latitudes(self, results: Sequence[Array]) -> Mapping[int, Latitude]:
        scores, _, _, counts = results
        unused = np.arange(scores.shape[1]) >= counts[:, np.newaxis]
        if not unused.any():  # A latitude would leave all that is computed from these unspecified.
            return {}
        return dict(enumerate(map(Unspecified, (unused, unused[..., np.newaxis], unused))))
