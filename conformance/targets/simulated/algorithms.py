"""Other right ways to an operation's results. Each changes one bound operation."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from conformance.model import Array
from conformance.ops import Arithmetic, Op, Tensor
from conformance.ops.convolution import Conv2D
from conformance.ops.definition.window import Window
from conformance.ops.ranking import ArgExtreme, TopK

# Lavin and Gray's F(2x2, 3x3).
INPUT_TRANSFORM = np.array([[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]], np.float32)
FILTER_TRANSFORM = np.array([[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]], np.float32) / 2
OUTPUT_TRANSFORM = np.array([[1, 1, 1, 0], [0, 1, -1, -1]], np.float32)


def use_winograd(op: Op) -> None:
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


def break_ties_the_other_way(op: Op) -> None:
    """By ranking the input from its other end."""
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
