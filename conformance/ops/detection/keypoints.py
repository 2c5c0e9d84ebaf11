"""Keypoints: the peaks of heatmaps."""

import numpy as np

from conformance.model import Array, Shape, format_shape
from conformance.ops.definition.arithmetic import Arithmetic
from conformance.ops.definition.op import Op
from conformance.ops.definition.params import Layout
from conformance.ops.definition.slots import Input, Output
from conformance.ops.definition.types import FLOATS, QUANT8S
from conformance.ops.detection.boxes import COORDINATES, EIGHTHS, valid_boxes

LONGEST_STEP = 1.5
"""How many cells a peak may lie from the greatest cell, along either axis."""

FLATNESS = 1e-5
"""A determinant below this, in absolute and relative terms together, counts as zero."""


def quadratic_peak(near: Array) -> tuple[Array, Array]:
    """The height of the peak, and the step (x, y) to it, from 3x3 cells in the first two axes."""
    (top_left, top, top_right), (left, center, right), (bottom_left, bottom, bottom_right) = near
    dx, dy = (right - left) / 2, (bottom - top) / 2
    dxx, dyy = left - 2 * center + right, top - 2 * center + bottom
    dxy = (top_left - top_right - bottom_left + bottom_right) / 4

    determinant = dxx * dyy - dxy**2
    has_peak = np.isfinite(determinant) & (abs(determinant) >= FLATNESS * (1 + dxx * dyy))
    step = np.where(has_peak, np.stack([dxy * dy - dyy * dx, dxy * dx - dxx * dy]) / determinant, 0)
    x, y = step / np.maximum(1, abs(step).max(axis=0) / LONGEST_STEP)
    rise = dx * x + dy * y + (dxx * x**2 + 2 * dxy * x * y + dyy * y**2) / 2
    return np.where(has_peak, center + rise, center), np.stack([x, y], axis=-1)


class HeatmapMaxKeypoint(Op, name="HEATMAP_MAX_KEYPOINT", code=56, since=3):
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
        heatmaps, boxes = math.real(self.heatmaps), valid_boxes(self, "boxes", math)
        count, size, _, keypoints = heatmaps.shape
        y, x = np.divmod(heatmaps.reshape(count, -1, keypoints).argmax(axis=1), size)
        mirrored = np.pad(heatmaps, [(0, 0), (1, 1), (1, 1), (0, 0)], "reflect")
        down, across, box, keypoint = np.indices((3, 3, count, keypoints), sparse=True)
        scores, step = quadratic_peak(mirrored[box, y + down, x + across, keypoint])
        share = (np.stack([x, y], axis=-1) + 0.5 + step) / size
        low, high = boxes[:, np.newaxis, :2], boxes[:, np.newaxis, 2:]
        return [scores, low + share * (high - low)]
