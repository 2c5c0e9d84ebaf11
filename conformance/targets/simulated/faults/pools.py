"""Faults of pools and of resizing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.definition.params import FuseCode
from conformance.ops.definition.types import QUANT8_SIGNED
from conformance.ops.pooling import AveragePool2D, L2Pool2D, MaxPool2D
from conformance.ops.resize import Resize, ResizeBilinear
from conformance.targets.simulated.faults.conditions import (
    is_quantized,
    needs_float32,
)
from conformance.targets.simulated.faults.effects import (
    after,
    assumes,
    before,
    gives,
    misreads,
    runs_on,
    wrapped,
)
from conformance.targets.simulated.faults.fault import Fault


def _counting_padding(op: Any, means: Array) -> Array:
    return np.asarray(means * op.window.cell_counts() / np.prod(op.filter))


def _summed_in_16_bits(op: Any, means: Array) -> Array:
    counts, scale, zero_point = op.window.cell_counts(), op.input.scale, op.input.zero_point
    sums = np.rint((means / scale + zero_point) * counts)
    kept = sums.astype(np.int64).astype(np.int16 if op.main_type is QUANT8_SIGNED else np.uint16)
    return np.asarray((kept / counts - zero_point) * scale)


def _with_zero_padding(op: Any, greatest: Array) -> Array:
    is_padded = op.window.cell_counts() < np.prod(op.filter)
    return np.where(is_padded, greatest.clip(0), greatest)


def _is_padded(op: Any) -> bool:
    return any(sweep.before or sweep.after for sweep in op.window)


def _with_sides_swapped(op: Any) -> Callable[[int], Array]:
    right = op.positions
    return lambda axis: right(3 - axis).clip(max=op.input.shape[axis] - 1)


FAULTS = (
    Fault(
        "average_pool_counts_padding",
        "The mean is divided by the whole window, padding included.",
        AveragePool2D,
        before("activation", _counting_padding),
        when=_is_padded,
    ),
    Fault(
        "average_pool_overflows",
        "A quantized window is summed in 16 bits.",
        AveragePool2D,
        before("activation", _summed_in_16_bits),
        when=lambda op: is_quantized(op) and np.prod(op.filter) > 256,
    ),
    Fault(
        "average_pool_truncates",
        "A quantized mean is rounded down.",
        AveragePool2D,
        runs_on(rounding=lambda steps: np.floor(steps + 1e-6)),
        when=is_quantized,
    ),
    Fault(
        "max_pool_pads_with_zero",
        "Padding counts as 0, which beats negative values.",
        MaxPool2D,
        before("activation", _with_zero_padding),
        when=_is_padded,
    ),
    Fault(
        "l2_pool_ignores_activation",
        "L2_POOL_2D has no fused activation.",
        L2Pool2D,
        assumes(activation=FuseCode.NONE),
        when=lambda op: op.activation,
    ),
    Fault(
        "global_pool_assumed",
        "A window as high as the input is taken to be as wide too.",
        (AveragePool2D, MaxPool2D),
        gives(lambda _, y: wrapped(y, 1, axis=2)),
        when=lambda op: op.filter.height == op.input.shape[1] > 1 and op.window.columns.steps > 1,
    ),
    Fault(
        "resize_swaps_sides",
        "The new height is taken for the new width.",
        Resize,
        misreads(positions=_with_sides_swapped),
        when=lambda op: op.shapes()[1] != op.shapes()[2],
    ),
    Fault(
        "resize_ignores_align_corners",
        "align_corners is accepted and ignored.",
        Resize,
        assumes(align_corners=False),
        when=lambda op: op.align_corners,
    ),
    Fault(
        "resize_half_pixel_only_up",
        "half_pixel_centers is ignored when an image shrinks.",
        ResizeBilinear,
        assumes(half_pixel_centers=False),
        when=lambda op: op.half_pixel_centers and op.shapes()[2] < op.input.shape[2],
    ),
    Fault(
        "resize_coarse_weights",
        "Interpolation has a texture unit's 8 fractional bits.",
        ResizeBilinear,
        after("positions", lambda _, positions: np.rint(positions * 256) / 256),
        where=needs_float32,
    ),
)
