"""Defines HEATMAP_MAX_KEYPOINT, which finds the peaks of heatmaps."""

from typing import Any

import numpy as np

from conformance.model import Array, Shape, format_shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan, Reals
from conformance.ops.detection.boxes import COORDINATES, EIGHTHS, BoxOp, draw_boxes
from conformance.ops.framework.params import Layout
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import FLOATS, QUANT8S
from conformance.ops.intervals.interval import Interval

LONGEST_STEP = 1.5
"""A peak may lie this many cells from the greatest cell, along either axis."""

FLATNESS = 1e-5
"""A determinant below this, in absolute and relative terms together, counts as zero."""


def quadratic_peak(near: Reals) -> tuple[Any, Any, Any]:
    """Fits a quadratic to 3x3 cells, and returns its peak's height and the step (x, y) to it.

    The cells are in the first two axes. Both results count only where the third, the curvature to
    spare, is at least zero.
    """
    (top_left, top, top_right), (left, center, right), (bottom_left, bottom, bottom_right) = near
    dx, dy = (right - left) * 0.5, (bottom - top) * 0.5
    dxx, dyy = left - 2 * center + right, top - 2 * center + bottom
    dxy = (top_left - top_right - bottom_left + bottom_right) * 0.25

    determinant = dxx * dyy - dxy**2
    step = np.stack([dxy * dy - dyy * dx, dxy * dx - dxx * dy]) / determinant
    x, y = step / np.maximum(1, abs(step).max(axis=0) / LONGEST_STEP)
    rise = dx * x + dy * y + (dxx * x**2 + 2 * dxy * x * y + dyy * y**2) * 0.5
    return center + rise, np.stack([x, y]), abs(determinant) - FLATNESS * (1 + dxx * dyy)


class HeatmapMaxKeypoint(BoxOp, name="HEATMAP_MAX_KEYPOINT", code=56, since=3):
    """Finds each heatmap's peak between its cells, and gives its score and its place [x, y].

    The peak is that of the quadratic through the greatest cell and its neighbors. As in Google's
    runtime, a heatmap is mirrored at its edges, the peak lies at most 1.5 cells away, and the cell
    itself stands where the quadratic is flat.
    """

    types = (*FLOATS, *QUANT8S)

    heatmaps = Input(image=True)
    boxes = Input(COORDINATES, rank=2, quantization=EIGHTHS)
    layout = Layout()
    scores = Output()
    keypoints = Output(COORDINATES, quantization=EIGHTHS)

    def shapes(self) -> list[Shape]:
        count, height, width, keypoints = self.heatmaps.shape
        rule = "must be square, and at least 2 cells wide"
        self.require(height == width >= 2, "heatmaps", rule, format_shape((height, width)))
        self.require_shape("boxes", (count, 4))
        return [(count, keypoints), (count, keypoints, 2)]

    def compute(self, math: Arithmetic) -> list[Array]:
        cell, near = self.around_greatest(math)
        scores, step, curvature = quadratic_peak(near)
        has_peak = np.isfinite(curvature) & (curvature >= 0)
        scores, step = np.where(has_peak, scores, near[1, 1]), np.where(has_peak, step, 0)
        return [scores, self.in_boxes(cell + step, math)]

    def around_greatest(self, math: Arithmetic) -> tuple[Array, Reals]:
        """Returns each heatmap's greatest cell (x, y), and the 3x3 cells around it."""
        count, size, _, keypoints = self.heatmaps.shape
        y, x = np.divmod(self.heatmaps.data.reshape(count, -1, keypoints).argmax(axis=1), size)
        mirrored = np.pad(np.arange(size), 1, "reflect")
        down, across, box, keypoint = np.indices((3, 3, count, keypoints), sparse=True)
        near = math.real(self.heatmaps)[box, mirrored[y + down], mirrored[x + across], keypoint]
        return np.stack([x, y]), near

    def in_boxes(self, cells: Reals, math: Arithmetic) -> Reals:
        share = (cells.transpose(1, 2, 0) + 0.5) / self.heatmaps.shape[1]
        boxes = self.valid_boxes("boxes", math)[:, np.newaxis]
        return boxes[..., :2] + share * (boxes[..., 2:] - boxes[..., :2])

    def bound_results(self, math: IntervalArithmetic) -> list[Bound]:
        """Leaves a keypoint unspecified if another cell may be its heatmap's greatest."""
        math = math.in_floats()
        cell, near = self.around_greatest(math)
        scores, step, curvature = quadratic_peak(near)
        heatmaps, center = math.real(self.heatmaps), near[1, 1]
        rivals = ~(heatmaps.high < center.low[:, np.newaxis, np.newaxis])
        is_tied = rivals.sum(axis=(1, 2)) > 1

        def either(peak: Interval, flat: Interval) -> Interval:
            curved: Reals = np.where(curvature.low >= 0, peak, peak.hull(flat))
            return peak.lift(np.where(curvature.high < 0, flat, curved)).unspecified(is_tied)

        return [either(scores, center), self.in_boxes(cell + either(step, math.lift(0)), math)]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        count, side, keypoints = p.small(), p.between(2, 6), p.small()
        peaks = p.shuffled(cell / 4 for cell in range(side * side * keypoints))
        p.need("heatmaps", count, side, side, keypoints, values=[*peaks, -1])
        p.need("boxes", count, 4, values=draw_boxes(p, count))
