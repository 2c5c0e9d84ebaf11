"""What the detection operations share. A box is two corners, the lesser one first."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.arithmetic import Arithmetic, Reals
from conformance.ops.definition.op import Op
from conformance.ops.definition.quantization import fixed
from conformance.ops.definition.sketch import Sketch
from conformance.ops.definition.types import QUANT8S, QUANT16, when_quantized

COORDINATES = when_quantized(QUANT16)
EIGHTHS = fixed(dict.fromkeys((*QUANT8S, QUANT16), (0.125, 0)))
"""Quantized coordinates count eighths of a pixel.

Beside signed tensors the documentation asks for a zero point of -128, which quant16_asymm can't
have. CTS uses 0.
"""

IOU_THRESHOLDS = (0.11, 0.31, 0.53, 0.83)
"""For random cases. Boxes on a grid seldom overlap by just so much."""

LARGEST_GROWTH = 700
"""Its exponential is still finite, so that a box with no size keeps none."""


def require_each(op: Op, holds: Array, slot: str, rule: str, values: Array) -> None:
    """Name the first row of `values` that breaks a rule anywhere."""
    if not holds.all():
        op.refuse(slot, rule, values[np.argwhere(~holds)[0, 0]].tolist())


def valid_boxes(op: Op, slot: str, math: Arithmetic) -> Any:
    """A slot's boxes, one in each row."""
    boxes = REFERENCE.real(getattr(op, slot)).reshape(-1, 4)
    require_each(op, np.isfinite(boxes), slot, "must be finite", boxes)
    in_order = boxes[:, :2] <= boxes[:, 2:]
    require_each(op, in_order, slot, "must have x1 <= x2 and y1 <= y2", boxes)
    return math.real(getattr(op, slot)).reshape(-1, 4)


def valid_batch_index(op: Op, batches: int | None = None) -> Array:
    """The image that each box belongs to, from the slot `batch_index`."""
    index = op.bound["batch_index"][0].data
    require_each(op, index >= 0, "batch_index", "must be at least 0", index)
    if batches is not None:
        require_each(op, index < batches, "batch_index", f"must be less than {batches}", index)
    runs = np.sort(index[np.diff(index, prepend=-1) != 0])
    if (split := runs[1:][np.diff(runs) == 0]).size:
        op.refuse("batch_index", "must keep each batch together", f"split batch {split[0]}")
    return index


def moved(centers: Reals, sizes: Reals, deltas: Reals, math: Arithmetic) -> Reals:
    """Two deltas shift a box by so many times its size, and two are the logarithm of its growth."""
    centers = centers + deltas[..., :2] * sizes
    sizes = sizes * math.exp(np.minimum(deltas[..., 2:], LARGEST_GROWTH))
    return np.concatenate([centers - sizes / 2, centers + sizes / 2], axis=-1)


def overlaps(box: Array, others: Array) -> Array:
    """Intersection over union. A box with no area overlaps nothing."""
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    intersection = sides.clip(min=0).prod(axis=1)
    areas = (box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(axis=1)
    return np.where(intersection > 0, intersection / (areas - intersection), 0)


def best_first(scores: Array) -> Array:
    """Indexes along the last axis. Equal scores keep their order."""
    return np.argsort(-scores, kind="stable")


def hard_nms(boxes: Array, ranking: Array, iou_threshold: float, limit: int | None) -> Array:
    """Go down a ranking of boxes, and keep those that overlap no kept one by the threshold."""
    kept: list[int] = []
    while ranking.size and len(kept) != limit:
        best, rest = ranking[0], ranking[1:]
        kept.append(best)
        ranking = rest[overlaps(boxes[best], boxes[rest]) < iou_threshold]
    return np.array(kept, np.intp)


def draw_boxes(s: Sketch, count: int, height: float = 32, width: float = 32) -> list[float]:
    """Inside an image of that size, on whole pixels or on eighths."""
    grid, corners = s.pick((1, 8)), []
    for _ in range(count):
        (x1, x2), (y1, y2) = (
            sorted((s.between(0, int(side * grid)), s.edgy(0, int(side * grid))))
            for side in (width, height)
        )
        corners += [x1 / grid, y1 / grid, x2 / grid, y2 / grid]
    return corners


def draw_scores(s: Sketch, count: int) -> list[float]:
    """Far enough apart that rounding leaves their order."""
    return s.shuffled((rank + 1) / (count + 1) for rank in range(count))


def sketch_batch_index(s: Sketch, count: int, batches: int) -> None:
    s.need("batch_index", count, values=sorted(s.between(0, batches - 1) for _ in range(count)))
