"""Provides what the detection operations share. A box is two corners, the lesser one first."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.framework.arithmetic import Arithmetic, Reals
from conformance.ops.framework.op import Op
from conformance.ops.framework.quantization import fixed
from conformance.ops.framework.types import QUANT8S, QUANT16, when_quantized
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.random.plan import RandomPlan

COORDINATES = when_quantized(QUANT16)
EIGHTHS = fixed(dict.fromkeys((*QUANT8S, QUANT16), (0.125, 0)))
"""Quantized coordinates count eighths of a pixel.

Beside signed tensors the documentation asks for a zero point of -128, which quant16_asymm can't
have. CTS uses 0.
"""

IOU_THRESHOLDS = (0.11, 0.31, 0.53, 0.83)
"""Random cases use these thresholds, which the overlap of boxes on a grid seldom equals."""

LARGEST_GROWTH = 700
"""This limit keeps the exponential finite, so that a box with no size still has none."""


def require_each(op: Op, holds: Array, slot: str, rule: str, values: Array) -> None:
    """Refuses the first row of `values` that breaks a rule anywhere."""
    if not holds.all():
        op.refuse(slot, rule, values[np.argwhere(~holds)[0, 0]].tolist())


def valid_boxes(op: Op, slot: str, math: Arithmetic) -> Any:
    """Checks a slot's boxes, and returns them, one in each row."""
    boxes = REFERENCE.real(getattr(op, slot)).reshape(-1, 4)
    require_each(op, np.isfinite(boxes), slot, "must be finite", boxes)
    in_order = boxes[:, :2] <= boxes[:, 2:]
    require_each(op, in_order, slot, "must have x1 <= x2 and y1 <= y2", boxes)
    return math.real(getattr(op, slot)).reshape(-1, 4)


def valid_batch_index(op: Op, batches: int | None = None) -> Array:
    """Checks the slot `batch_index`, and returns the image that each box belongs to."""
    index = op.operands["batch_index"][0].data
    require_each(op, index >= 0, "batch_index", "must be at least 0", index)
    if batches is not None:
        require_each(op, index < batches, "batch_index", f"must be less than {batches}", index)
    runs = np.sort(index[np.diff(index, prepend=-1) != 0])
    if (split := runs[1:][np.diff(runs) == 0]).size:
        op.refuse("batch_index", "must keep each batch together", f"split batch {split[0]}")
    return index


def moved(centers: Reals, sizes: Reals, deltas: Reals, math: Arithmetic) -> Reals:
    """Moves boxes: two deltas shift by multiples of the size, and two are the log of its growth."""
    centers = centers + deltas[..., :2] * sizes
    sizes = sizes * math.exp(np.minimum(deltas[..., 2:], LARGEST_GROWTH))
    return np.concatenate([centers - sizes / 2, centers + sizes / 2], axis=-1)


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
    while ranking.size and len(kept) != limit:
        best, rest = ranking[0], ranking[1:]
        kept.append(best)
        ranking = rest[overlaps(boxes[best], boxes[rest]) < iou_threshold]
    return np.array(kept, np.intp)


def draw_boxes(p: RandomPlan, count: int, height: float = 32, width: float = 32) -> list[float]:
    """Draws random boxes inside an image of this size, on whole pixels or on eighths."""
    grid, corners = p.pick((1, 8)), []
    for _ in range(count):
        (x1, x2), (y1, y2) = (
            sorted((p.between(0, int(side * grid)), p.biased_to_ends(0, int(side * grid))))
            for side in (width, height)
        )
        corners += [x1 / grid, y1 / grid, x2 / grid, y2 / grid]
    return corners


def draw_scores(p: RandomPlan, count: int) -> list[float]:
    """Draws scores that lie far enough apart for rounding to keep their order."""
    return p.shuffled((rank + 1) / (count + 1) for rank in range(count))


def randomize_batch_index(p: RandomPlan, count: int, batches: int) -> None:
    p.need("batch_index", count, values=sorted(p.between(0, batches - 1) for _ in range(count)))
