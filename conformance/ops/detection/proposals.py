"""Moves boxes [x1, y1, x2, y2] by deltas [dx, dy, dw, dh], and clips them to their image."""

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import DYNAMIC, Arithmetic, Bound, IntervalArithmetic, RandomPlan, Reals
from conformance.ops.detection import nms
from conformance.ops.detection.boxes import COORDINATES, EIGHTHS, BoxOp, draw_boxes, moved
from conformance.ops.framework.params import Integer, Layout, Number, Pair
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output
from conformance.ops.framework.types import (
    FLOATS,
    INT32,
    QUANT8S,
    QUANT16,
    QUANT16_SYMM,
    when_quantized,
)
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.intervals.interval import Interval
from conformance.ops.random.plan import UNIT


def valid_image_sizes(op: BoxOp, math: Arithmetic) -> Reals:
    sizes = REFERENCE.real(op.operands["image_sizes"][0])
    op.require_each(sizes >= 0, "image_sizes", "must be at least 0", sizes)
    return math.real(op.operands["image_sizes"][0])


def refined(boxes: Reals, deltas: Reals, image_sizes: Reals, math: Arithmetic) -> Reals:
    """Moves and clips boxes. A size is [height, width], and all but last dimensions broadcast."""
    low, high = boxes[..., :2], boxes[..., 2:]
    boxes = moved((low + high) / 2, high - low, deltas, math)
    return np.minimum(np.maximum(boxes, 0), image_sizes[..., [1, 0, 1, 0]])


class AxisAlignedBboxTransform(BoxOp, name="AXIS_ALIGNED_BBOX_TRANSFORM", code=41, since=3):
    """Moves each box by the deltas [dx, dy, dw, dh] of each class, and clips it to its image."""

    types = (*FLOATS, QUANT16)
    domains = {"deltas": UNIT, "image_sizes": (16, 48)}

    boxes = Input(rank=2, quantization=EIGHTHS, empty=Empty.BATCH)
    deltas = Input(when_quantized(*QUANT8S), rank=2, empty=Empty.BATCH)
    batch_index = Input(INT32, rank=1, empty=Empty.BATCH)
    image_sizes = Input(rank=2, quantization=EIGHTHS)
    output = Output(quantization=EIGHTHS)

    def shapes(self) -> Shape:
        count, columns = self.boxes.shape[0], self.deltas.shape[1]
        self.require_shape("boxes", (count, 4))
        self.require(columns % 4 == 0, "deltas", "must have 4 columns for each class", columns)
        self.require_shape("deltas", (count, columns))
        self.require_shape("batch_index", (count,))
        self.require_shape("image_sizes", (self.image_sizes.shape[0], 2))
        return count, columns

    def compute(self, math: Arithmetic) -> Reals:
        boxes, sizes = self.valid_boxes("boxes", math), valid_image_sizes(self, math)
        sizes = sizes[self.valid_batch_index(len(sizes))]
        deltas = math.real(self.deltas).reshape(len(boxes), self.deltas.shape[1] // 4, 4)
        by_class = refined(boxes[:, np.newaxis], deltas, sizes[:, np.newaxis], math)
        return by_class.reshape(self.deltas.shape)

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        return self.compute(math) if self.batch_index.is_certain else math.anything()

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        count, batches = p.size(20), p.small()
        p.need("boxes", count, 4, values=draw_boxes(p, count))
        p.need("deltas", count, 4 * p.small())
        p.need("image_sizes", batches, 2)
        cls.randomize_batch_index(p, count, batches)


class GenerateProposals(BoxOp, name="GENERATE_PROPOSALS", code=52, since=3):
    """Lays the anchors on every cell, moves them by their deltas, and keeps the best by hard NMS.

    `stride` is the image's pixels for each cell, and a limit of 0 or less is none. `pre_nms_limit`
    applies before `min_size`. As in CTS, an image's results are in order of score, quantized image
    sizes are quant16_asymm, and float16 takes FLOAT16 scalars.
    """

    types = (*FLOATS, *QUANT8S)
    domains = {"deltas": (-0.5, 0.5), "image_sizes": (16, 48)}

    scores = Input(image=True)
    deltas = Input(image=True)
    anchors = Input(when_quantized(QUANT16_SYMM), rank=2, quantization=EIGHTHS)
    image_sizes = Input(COORDINATES, rank=2, quantization=EIGHTHS)
    stride = Pair(float, default=1, height_first=True)
    pre_nms_limit = Integer(-1)
    post_nms_limit = Integer(-1)
    iou_threshold = Number(0.5)
    min_size = Number(0)
    layout = Layout()
    output_scores = Output(quantization=Like("scores"))
    output_boxes = Output(COORDINATES, quantization=EIGHTHS)
    output_batch_index = Output(INT32)

    def shapes(self) -> list[Shape]:
        batches, height, width, anchors = self.scores.shape
        self.require_shape("deltas", (batches, height, width, anchors * 4))
        self.require_shape("anchors", (anchors, 4))
        self.require_shape("image_sizes", (batches, 2))
        return [(DYNAMIC,), (DYNAMIC, 4), (DYNAMIC,)]

    def candidates(self, math: Arithmetic) -> tuple[Reals, Reals]:
        """Returns each image's boxes, and their scores."""
        batches, height, width, _ = self.scores.shape
        y, x = np.indices((height, width)).reshape(2, -1, 1)
        shifts = np.stack([x * self.stride.width, y * self.stride.height] * 2, axis=-1)
        anchors = (self.valid_boxes("anchors", math) + shifts).reshape(-1, 4)
        deltas = math.real(self.deltas).reshape(batches, -1, 4)
        boxes = refined(anchors, deltas, valid_image_sizes(self, math)[:, np.newaxis], math)
        return boxes, math.real(self.scores).reshape(batches, -1)

    def compute(self, math: Arithmetic) -> list[Array]:
        boxes, scores = self.candidates(math)
        index, rows = self.kept(boxes, scores)
        return [scores[index, rows], boxes[index, rows], index]

    def kept(self, boxes: Array, scores: Array) -> tuple[Array, Array]:
        """Returns the image and the row of each result."""
        kept = list(map(self.survivors, boxes, scores))
        return np.arange(len(kept)).repeat(list(map(len, kept))), np.concatenate(kept)

    @property
    def nms_limits(self) -> list[int | None]:
        return [n if n > 0 else None for n in (self.pre_nms_limit, self.post_nms_limit)]

    def survivors(self, boxes: Array, scores: Array) -> Array:
        before, after = self.nms_limits
        ranking = nms.best_first(scores)[:before]
        is_large = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) >= self.min_size
        return nms.hard_nms(boxes, ranking[is_large[ranking]], self.iou_threshold, after)

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        boxes, scores = self.candidates(math.in_floats())
        if not all(self.is_decided(boxes[image], scores[image]) for image in range(len(boxes))):
            return math.anything(any_shape=True)
        index, rows = self.kept(*self.candidates(REFERENCE))
        return nms.in_any_order(self, [scores[index, rows], boxes[index, rows], index], index)

    def is_decided(self, boxes: Interval, scores: Interval) -> bool:
        before, after = self.nms_limits
        sides = np.maximum((boxes[:, 2:] - boxes[:, :2]).min(axis=1), 0)
        pending = nms.Pending.of(np.arange(len(scores))).best(scores, before)
        pending = pending.at_least(sides, boxes.lift(self.min_size))
        picks = nms.hard_picks(boxes, scores, pending, boxes.lift(self.iou_threshold))
        return not np.isnan(scores.low).any() and nms.are_sure(nms.leading(picks, after))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        batches, height, width, anchors = (p.between(1, most) for most in (2, 3, 3, 2))
        scores = nms.draw_scores(p, height * width * anchors)
        p.need("scores", batches, height, width, anchors, values=scores)
        p.need("deltas", batches, height, width, 4 * anchors)
        p.need("anchors", anchors, 4, values=[p.between(0, 5) + 6 * (i // 2 % 2) for i in range(8)])
        p.need("image_sizes", batches, 2)
        p.set(pre_nms_limit=p.between(-1, 9), post_nms_limit=p.between(-1, 5))
        p.set(iou_threshold=p.pick(nms.IOU_THRESHOLDS), min_size=p.pick((0, 1.1, 4.3)))
