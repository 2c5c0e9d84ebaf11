"""Defines the correct drivers, which differ only as correct hardware may. No case may fail them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from conformance.model import Array, Model, OperandType, Shape
from conformance.ops import Arithmetic, Op, Tensor
from conformance.ops.convolution import Conv2D
from conformance.ops.framework.arithmetic import asymmetric_step, symmetric_step
from conformance.ops.framework.window import Window
from conformance.ops.litert.shape import Bitcast
from conformance.ops.ranking import ArgExtreme, TopK
from conformance.reference import Executor
from conformance.targets.simulated import arithmetic, sixteen_bits
from conformance.targets.simulated.arithmetic import Half, Hardware, HardwareArithmetic

CORRECT_DRIVERS = {
    "float32": Hardware("Computes in float32, and holds relaxed tensors in float16."),
    "sequential": Hardware(
        "Sums in order, never relaxes, and rounds quantized results twice.",
        activation_step=symmetric_step,
        short_multipliers=True,
        order=arithmetic.sequential,
        rounding=arithmetic.rounded_twice,
        half=Half.NOTHING,
    ),
    "winograd": Hardware(
        "Convolves by Winograd's method, sums backwards, and approximates exp and tanh.",
        order=arithmetic.backwards,
        rounding=arithmetic.ties_up,
        approximates=True,
        winograd=True,
        activation_step=asymmetric_step,
        tables=True,
    ),
    "float16": Hardware(
        "Computes and sums in order in float16 where it may, and breaks ties the other way.",
        order=arithmetic.sequential,
        rounding=arithmetic.ties_to_zero,
        half=Half.EVERYTHING,
        other_ties=True,
    ),
    "flushing": Hardware(
        "Sums in lanes, in float16 where it may, flushes subnormals, and approximates.",
        order=arithmetic.in_lanes,
        half=Half.EVERYTHING,
        flushes=True,
        activation_step=symmetric_step,
        approximates=True,
    ),
    "fused": Hardware(
        "Keeps intermediates unrounded, though saturated, and sums pairwise.",
        order=arithmetic.pairwise,
        rounding=np.rint,
        fuses=True,
    ),
}


class CorrectDriver(Executor):
    """Executes a model once with the reference's kernels, but with this hardware's arithmetic."""

    def __init__(self, hardware: Hardware, model: Model, timeout: float) -> None:
        super().__init__(timeout=timeout)
        self.hardware = hardware
        self.model = model
        self._unrounded: dict[int, tuple[Array, Array]] = {}

    def arithmetic_for(self, op: Op) -> HardwareArithmetic:
        tensors = (tensor for each in op.operands.values() for tensor in each)
        has_half = any(t.type is OperandType.TENSOR_FLOAT16 for t in tensors)
        half = self.model.relaxed or (has_half and not isinstance(op, Bitcast))
        return HardwareArithmetic(self.hardware, half, self._unrounded)

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        if self.hardware.fuses and len(self.model.main.operations) + len(self.model.graphs) > 2:
            return self.compute(op, shapes)  # Later operations read the whole unrounded result.
        return super().evaluate(op, shapes)

    def compute(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        self.math = self.arithmetic_for(op)
        if self.hardware.winograd:
            _use_winograd(op)
        if self.hardware.short_multipliers:
            sixteen_bits.use_short_multipliers(op)
        if self.hardware.tables:
            sixteen_bits.use_tables(op)
        if self.hardware.other_ties:
            _break_ties_the_other_way(op)
        return super().compute(op, shapes)


# The matrices of Lavin and Gray's Winograd convolution F(2x2, 3x3).
INPUT_TRANSFORM = np.array([[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]], np.float32)
FILTER_TRANSFORM = np.array([[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]], np.float32) / 2
OUTPUT_TRANSFORM = np.array([[1, 1, 1, 0], [0, 1, -1, -1]], np.float32)


def _use_winograd(op: Op) -> None:
    """Makes a float 3x3 convolution of stride 1 use Winograd's method."""
    if not (isinstance(op, Conv2D) and op.main_type.is_float):
        return
    if all((sweep.filter, sweep.stride, sweep.dilation) == (3, 1, 1) for sweep in op.window):
        vars(op)["sums"] = partial(_winograd_sums, op.window)


def _winograd_sums(window: Window, image: Array, filter: Array, math: Arithmetic) -> Array:
    def transformed(matrix: Array, tiles: Array) -> Array:
        return np.asarray(matrix @ tiles @ matrix.T)

    pads = [(sweep.before, sweep.after + sweep.steps % 2) for sweep in window]
    padded = np.pad(image, [(0, 0), *pads, (0, 0)])
    tiles = sliding_window_view(padded, (4, 4), (1, 2))[:, ::2, ::2]
    batches, rows, columns, depth = tiles.shape[:4]
    products = math.matmul(
        transformed(INPUT_TRANSFORM, tiles).reshape(-1, depth, 16).transpose(2, 0, 1),
        transformed(FILTER_TRANSFORM, filter.transpose(0, 3, 1, 2)).reshape(-1, depth, 16).T,
    )
    products = products.transpose(1, 2, 0).reshape(batches, rows, columns, -1, 4, 4)
    sums = transformed(OUTPUT_TRANSFORM, products).transpose(0, 1, 4, 2, 5, 3)
    height, width = window.steps
    return sums.reshape(batches, 2 * rows, 2 * columns, -1)[:, :height, :width]


def _break_ties_the_other_way(op: Op) -> None:
    """Makes ARGMAX, ARGMIN and TOPK_V2 rank their input from its other end."""
    if isinstance(op, ArgExtreme | TopK):
        axis = op.axis if isinstance(op, ArgExtreme) else -1
        flipped = Tensor.holding(op.input.operand, np.flip(op.input.data, axis))
        compute = partial(_counted_from, op.input.shape[axis] - 1, op.compute)
        vars(op).update(input=flipped, compute=compute)


def _counted_from(
    last: int, compute: Callable[[Arithmetic], Array | list[Array]], math: Arithmetic
) -> list[Array]:
    results = compute(math)
    *values, indices = results if isinstance(results, list) else [results]
    return [*values, last - indices]
