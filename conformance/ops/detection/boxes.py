"""Provides what the detection operations share. A box is two corners, the lesser one first."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops import Arithmetic, Op, RandomPlan, Reals
from conformance.ops.framework.quantization import fixed
from conformance.ops.framework.types import QUANT8S, QUANT16, when_quantized
from conformance.ops.intervals.arithmetic import REFERENCE

COORDINATES = when_quantized(QUANT16)
EIGHTHS = fixed(dict.fromkeys((*QUANT8S, QUANT16), (0.125, 0)))
"""Quantized coordinates count eighths of a pixel.

Beside signed tensors the documentation asks for a zero point of -128, which quant16_asymm can't
have. CTS uses 0.
"""


LARGEST_GROWTH = 700
"""This limit keeps the exponential finite, so that a box with no size still has none."""


class BoxOp(Op):
    """This is the base of the operations on boxes. It checks the values that they are given."""

    def require_each(self, holds: Array, slot: str, rule: str, values: Array) -> None:
        """Refuses the first row of `values` that breaks a rule anywhere."""
        if not holds.all():
            self.refuse(slot, rule, values[np.argwhere(~holds)[0, 0]].tolist())

    def valid_boxes(self, slot: str, math: Arithmetic) -> Any:
        """Checks a slot's boxes, and returns them, one in each row."""
        boxes = REFERENCE.real(getattr(self, slot)).reshape(-1, 4)
        self.require_each(np.isfinite(boxes), slot, "must be finite", boxes)
        in_order = boxes[:, :2] <= boxes[:, 2:]
        self.require_each(in_order, slot, "must have x1 <= x2 and y1 <= y2", boxes)
        return math.real(getattr(self, slot)).reshape(-1, 4)

    def valid_batch_index(self, batches: int | None = None) -> Array:
        """Checks the slot `batch_index`, and returns the image that each box belongs to."""
        index = self.operands["batch_index"][0].data
        self.require_each(index >= 0, "batch_index", "must be at least 0", index)
        if batches is not None:
            self.require_each(index < batches, "batch_index", f"must be less than {batches}", index)
        runs = np.sort(index[np.diff(index, prepend=-1) != 0])
        if (split := runs[1:][np.diff(runs) == 0]).size:
            self.refuse("batch_index", "must keep each batch together", f"split batch {split[0]}")
        return index

    @staticmethod
    def randomize_batch_index(p: RandomPlan, count: int, batches: int) -> None:
        p.need("batch_index", count, values=sorted(p.between(0, batches - 1) for _ in range(count)))


def moved(centers: Reals, sizes: Reals, deltas: Reals, math: Arithmetic) -> Reals:
    """Moves boxes: two deltas shift by multiples of the size, and two are the log of its growth."""
    centers = centers + deltas[..., :2] * sizes
    sizes = sizes * math.exp(np.minimum(deltas[..., 2:], LARGEST_GROWTH))
    return np.concatenate([centers - sizes / 2, centers + sizes / 2], axis=-1)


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
