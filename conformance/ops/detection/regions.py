"""Defines the operations that cut regions of interest from a feature map, at one size."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import prod

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan, Reals, Tensor
from conformance.ops.detection.boxes import COORDINATES, EIGHTHS, BoxOp, draw_boxes
from conformance.ops.framework.params import Layout, Pair
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Empty, Input, Output
from conformance.ops.framework.tensor import WHOLE, Region
from conformance.ops.framework.types import FLOATS, INT32, QUANT8S
from conformance.ops.framework.window import interpolate, reduce_spans
from conformance.ops.intervals.coordinates import (
    BLEND_UNITS,
    Coordinates,
    along,
    any_cell,
    interpolated,
    means,
)
from conformance.ops.intervals.interval import DIVISION_UNITS, UNITS_PER_TERM, Interval

EDGE_TOLERANCE = 2**-10
"""A box that ends on the image's edge may pass it by this share, once rounded to float16."""

MOST_SAMPLES = 2**19
"""No more samples than this are held at once."""
BYTES_PER_SAMPLE = 64


class Regions(BoxOp):
    types = (*FLOATS, *QUANT8S)
    independent_axes = (0, 3)

    input = Input(image=True)
    boxes = Input(COORDINATES, rank=2, quantization=EIGHTHS)
    batch_index = Input(INT32, rank=1)
    size = Pair(int, height_first=True)
    stride = Pair(float, default=1, height_first=True)

    def shapes(self) -> Shape:
        count = self.boxes.shape[0]
        self.require_shape("boxes", (count, 4))
        self.require_shape("batch_index", (count,))
        return count, *self.size, self.input.shape[3]

    def cut_input(self, slot: str, tensor: Tensor, region: Region) -> Tensor:
        return (
            tensor.cut(WHOLE, WHOLE, WHOLE, region[3]) if slot == "input" else tensor.cut(region[0])
        )

    def compute(self, math: Arithmetic) -> Array:
        images = math.real(self.input)
        index = self.valid_batch_index(len(images))
        results = np.empty(self.shapes(), images.dtype)
        for result, batch, box in zip(results, index, self.boxes_in_cells(math), strict=True):
            limits.check_time()
            region = images[batch]
            for axis in self.axes(self.size):
                start, end = box[1 - axis :: 2]
                region = self.pool(region, axis, float(start), float(end), math)
            result[...] = region
        return results

    def axes(self, counts: Sequence[int]) -> Sequence[int]:
        """Orders the axes, so that the image stays small between the steps to these counts."""
        _, height, width, depth = self.input.shape
        is_large = counts[0] * width * depth > MOST_SAMPLES
        return (1, 0) if is_large and counts[1] * height < counts[0] * width else (0, 1)

    def boxes_in_cells(self, math: Arithmetic) -> Array:
        boxes = self.valid_boxes("boxes", math)
        _, height, width, _ = self.input.shape
        stride = np.tile(self.stride[::-1], 2)
        edges = np.tile([width, height], 2) * stride
        inside = (boxes >= 0) & (boxes <= edges * (1 + EDGE_TOLERANCE))
        rule = f"must lie in the image, which is {edges[0]:g} wide and {edges[1]:g} high"
        self.require_each(inside, "boxes", rule, boxes)
        return np.asarray(boxes / stride)

    def pool(self, image: Array, axis: int, start: float, end: float, math: Arithmetic) -> Array:
        """Divides a range of one axis into bins, and returns one value for each."""
        raise NotImplementedError

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        boxes = self.valid_boxes("boxes", math.in_floats())
        if not self.batch_index.is_certain or np.isnan(boxes.low).any():
            return math.anything()
        if not len(boxes):
            return math.results[0]
        stride = np.tile(self.stride[::-1], 2)
        is_power_of_two = np.frexp(stride)[0] == 0.5
        scaled = boxes.each_end(lambda end: end / stride)
        corners: Reals = np.where(is_power_of_two, scaled, boxes / stride)
        images = math.real(self.input)
        regions: list[Reals] = [
            self.bound_region(images[image], corners[row].reshape(2, 2).T[::-1], math)
            for row, image in limits.in_time(enumerate(self.batch_index.data))
        ]
        return np.stack(regions)

    def bound_region(self, image: Interval, box: Interval, math: IntervalArithmetic) -> Interval:
        """Bounds one region's bins. `box` holds the start and the end along each axis, in cells."""
        raise NotImplementedError

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        (batches, height, width, _), count = p.at_most(9, 70, 70), p.between(1, 4)
        down, across = p.pick((0.5, 1, 2, 3, 4)), p.pick((0.5, 1, 2, 3, 4))
        p.set(stride={"height": down, "width": across})
        p.need("boxes", count, 4, values=draw_boxes(p, count, height * down, width * across))
        cls.randomize_batch_index(p, count, batches)


class RoiAlign(Regions, name="ROI_ALIGN", code=81, since=3):
    """Divides each box [x1, y1, x2, y2] into `size` bins, and averages bilinear samples of each.

    `stride` is the image's pixels for each cell of the input, and a box must lie in that image.
    With 0 `samples`, a bin has one for each cell that it spans, rounded up. As in Google's runtime,
    a box counts as at least one cell high and wide.
    """

    boxes = Input(COORDINATES, rank=2, quantization=EIGHTHS, empty=Empty.BATCH)
    batch_index = Input(INT32, rank=1, empty=Empty.BATCH)
    samples = Pair(int, default=0, height_first=True, allow_zero=True)
    layout = Layout()
    output = Output(image=True)

    def pool(self, image: Array, axis: int, start: float, end: float, math: Arithmetic) -> Array:
        bins, length = self.size[axis], max(end - start, 1)
        samples = self.samples[axis] or int(np.ceil(length / bins))
        numbers = self.sample_numbers(image, axis, samples)
        places = (start + each * length / (bins * samples) for each in numbers)
        values = (interpolate(image, each, axis) for each in places)
        sums = (math.sum(_by_bin(each, axis, bins), axis + 1) for each in values)
        return np.asarray(reduce(np.add, sums) / samples)

    def sample_numbers(self, image: Reals, axis: int, samples: int) -> Iterator[Array]:
        """Numbers the samples' centres along an axis, and yields some of every bin at a time."""
        bins, across = self.size[axis], image.size // image.shape[axis]
        needed = bins * samples * across * BYTES_PER_SAMPLE
        limits.WORK_BYTES.check(needed, f"the size of {self.name}'s samples")
        step = max(MOST_SAMPLES // (bins * across), 1)
        for first in limits.in_time(range(0, samples, step)):
            in_bin = np.arange(first, min(first + step, samples)) + 0.5
            yield np.add.outer(np.arange(bins) * samples, in_bin).ravel()

    def bound_region(self, image: Interval, box: Interval, math: IntervalArithmetic) -> Interval:
        counts = product(*(self.sample_counts(box[axis], axis) for axis in (0, 1)))
        return reduce(Interval.hull, (self.sampled(image, box, each, math) for each in counts))

    def sample_counts(self, span: Interval, axis: int) -> Sequence[int]:
        if self.samples[axis]:
            return [self.samples[axis]]
        length = np.maximum(span[1] - span[0], 1)
        step = Coordinates(length.low / self.size[axis], length.high / self.size[axis])
        fewest, most = (max(int(np.ceil(end)), 1) for end in step.with_rounding(span.precision))
        return range(fewest, most + 1)

    def sampled(
        self, image: Interval, box: Interval, samples: tuple[int, ...], math: IntervalArithmetic
    ) -> Interval:
        counts = np.multiply(self.size, samples).tolist()
        if prod(counts) * image.shape[2] > 2 * MOST_SAMPLES:
            return self.sampled_by_axis(image, box, samples)
        for axis in self.axes(counts):
            count = counts[axis]
            image = interpolated(image, _places(box[axis], np.arange(count) + 0.5, count), axis)
        by_bin = image.reshape(self.size.height, samples[0], self.size.width, samples[1], -1)
        return means(by_bin, lambda terms: terms.sum((1, 3)), samples[0] * samples[1], math)

    def sampled_by_axis(self, image: Interval, box: Interval, samples: tuple[int, ...]) -> Interval:
        """Bounds the means of too many samples to hold, by averaging one axis after the other.

        The error of a driver's own sums and blends is then counted from each channel's peak.
        """
        peak, precision, terms = image.magnitude.max((0, 1)), image.precision, prod(samples)
        for axis in self.axes(self.size):
            bins, low, high = self.size[axis], 0, 0
            for at in self.sample_numbers(image, axis, samples[axis]):
                some = interpolated(image, _places(box[axis], at, bins * samples[axis]), axis)
                low += _by_bin(some.low, axis, bins).sum(axis + 1)
                high += _by_bin(some.high, axis, bins).sum(axis + 1)
            image = image.step(low / samples[axis], high / samples[axis])
        units = terms * UNITS_PER_TERM + 2 * BLEND_UNITS + DIVISION_UNITS
        error = units * precision.unit * peak + terms * precision.smallest_normal
        return image.widened(error).unspecified(terms * peak > precision.largest)


def _by_bin(samples: Array, axis: int, bins: int) -> Array:
    return samples.reshape(*samples.shape[:axis], bins, -1, *samples.shape[axis + 1 :])


def _places(span: Interval, numbers: Array, count: int) -> Coordinates:
    """Bounds the places of these samples, of `count` that are spread over a span."""
    ends, shares = (span.low, span.high), numbers / count
    places = Coordinates(*(start + shares * max(end - start, 1) for start, end in ends))
    return places.with_rounding(span.precision, max(span.low[1] - span.low[0], 1) / count, count)


class RoiPooling(Regions, name="ROI_POOLING", code=82, since=3):
    """Divides each box [x1, y1, x2, y2] into `size` bins, and takes the greatest cell of each.

    `stride` is the image's pixels for each cell of the input, and a box must lie in that image. As
    in Google's runtime, corners round to the nearest cell, the box holds both, bins widen to whole
    cells, and a bin beyond the input's edge gives zero.
    """

    is_exact = True

    layout = Layout()
    output = Output(image=True, quantization=Like("input"))

    def pool(self, image: Array, axis: int, start: float, end: float, math: Arithmetic) -> Array:
        first, last, bins = int(start + 0.5), int(end + 0.5), self.size[axis]
        needed = bins * image.size // image.shape[axis] * BYTES_PER_SAMPLE
        limits.WORK_BYTES.check(needed, f"the size of {self.name}'s bins")
        edges = first + np.arange(bins + 1) * (last - first + 1) / bins
        edges = edges.clip(max=image.shape[axis])
        starts, stops = np.floor(edges[:-1]).astype(np.intp), np.ceil(edges[1:]).astype(np.intp)
        return reduce_spans(np.maximum, image, starts, stops, axis)

    def bound_region(self, image: Interval, box: Interval, math: IntervalArithmetic) -> Interval:
        """Bounds each bin between the cells that it must hold and those that it may hold."""
        for axis in self.axes(self.size):
            size, edges = image.shape[axis], self.edges(box[axis], self.size[axis])
            starts, stops = edges.cells(np.floor, size), edges.cells(np.ceil, size)
            may = any_cell(image, starts.low[:-1], stops.high[1:], axis)
            must = reduce_spans(np.maximum, image.low, starts.high[:-1], stops.low[1:], axis)
            low = np.where(along(starts.high[:-1] < stops.low[1:], axis, image), must, may.low)
            image = Interval(low, may.high, image.precision)
            may_be_empty = along(starts.high[:-1] == size, axis, image)
            image = image.lift(np.where(may_be_empty, image.hull(0), image))
        return image

    def edges(self, span: Interval, bins: int) -> Coordinates:
        ends = np.floor(span.low + 0.5), np.floor(span.high + 0.5)
        counts = np.arange(bins + 1)
        edges = Coordinates(*(first + counts * (last - first + 1) / bins for first, last in ends))
        step = (ends[0][1] - ends[0][0] + 1) / bins
        return edges.with_rounding(span.precision, np.sign(counts) * step)
