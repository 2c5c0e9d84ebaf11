"""Defines faults of the operations on images: convolutions, pools and resizing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.convolution import (
    Conv2D,
    Convolution,
    DepthwiseConv2D,
    GroupedConv2D,
    TransposeConv2D,
)
from conformance.ops.framework.params import FuseCode
from conformance.ops.framework.types import QUANT8_SIGNED
from conformance.ops.framework.window import PaddingCode, Sweep, Window
from conformance.ops.pooling import AveragePool2D, L2Pool2D, MaxPool2D, Pool
from conformance.ops.resize import Resize, ResizeBilinear
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import has_tail, is_quantized, needs_float32
from conformance.targets.simulated.faults.fault import Effect, KernelFault


def _moved(sweep: Sweep, **changes: int) -> Sweep:
    """Returns the sweep with these changes, but with the same output size."""
    new = sweep._replace(**changes)
    needed = (sweep.steps - 1) * new.stride + new.reach
    return new._replace(after=needed - new.before - new.size)


def _sweeps(change: Callable[[Sweep, Sweep], Sweep]) -> Effect:
    """Changes each axis's sweep. `change` takes that sweep and the other axis's."""
    return effects.misreads(window=lambda op: Window(*map(change, op.window, op.window[::-1])))


def _padded_as_if(op: Any, sizes: tuple[int, ...]) -> Window:
    pairs = zip(op.window, sizes, strict=True)
    return Window(*(_moved(s, before=s._replace(size=n).padded_same().before) for s, n in pairs))


def _bias_where_weighted(op: Any, sums: Array) -> Array:
    is_reached = np.zeros(sums.shape[:3], bool)
    for *_, outputs in op.window.taps():
        is_reached[outputs] = True
    return effects.zeroed(sums, ~is_reached)


def _by_multiplier_first(op: Any, results: Array) -> Array:
    by_channel = results.reshape(*results.shape[:3], -1, op.multiplier)
    return by_channel.swapaxes(3, 4).reshape(results.shape)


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
    KernelFault(
        "padding_mirrored",
        "Uneven padding has its larger half on the wrong side.",
        (Conv2D, Pool),
        _sweeps(lambda s, _: s._replace(before=s.after, after=s.before)),
        when=lambda op: any(s.before != s.after for s in op.window),
    ),
    KernelFault(
        "same_padding_as_nhwc",
        "Under NCHW, SAME padding is worked out from the channels and the height.",
        (Conv2D, DepthwiseConv2D, Pool),
        effects.misreads(window=lambda op: _padded_as_if(op, op.operands["input"][0].shape[1:3])),
        when=lambda op: op.is_nchw and op.padding is PaddingCode.SAME,
    ),
    KernelFault(
        "transposed_conv_pads_from_input",
        "SAME padding is worked out from the input's size, not the output's.",
        TransposeConv2D,
        effects.misreads(window=lambda op: _padded_as_if(op, op.input.shape[1:3])),
        when=lambda op: op.padding is PaddingCode.SAME,
    ),
    KernelFault(
        "transposed_conv_gaps_lack_bias",
        "Where the stride exceeds the filter, the cells between get no bias.",
        TransposeConv2D,
        effects.before("finish", _bias_where_weighted),
        when=lambda op: any(s.stride > s.filter for s in op.window),
    ),
    KernelFault(
        "wide_padding_clamped",
        "Padding that is as wide as the filter is cut to less than that.",
        (Conv2D, DepthwiseConv2D, GroupedConv2D),
        _sweeps(lambda s, _: _moved(s, before=min(s.before, s.reach - 1))),
        when=lambda op: any(s.before >= s.reach for s in op.window),
    ),
    KernelFault(
        "same_padding_ignores_dilation",
        "SAME padding is worked out from the undilated filter.",
        (Conv2D, DepthwiseConv2D),
        _sweeps(lambda s, _: _moved(s, before=s._replace(dilation=1).padded_same().before)),
        when=lambda op: op.padding is PaddingCode.SAME and op.dilation != (1, 1),
    ),
    KernelFault(
        "strides_swapped",
        "A convolution takes the height's stride for the width's.",
        Convolution,
        _sweeps(lambda s, other: _moved(s, stride=other.stride)),
        when=lambda op: op.stride.height != op.stride.width,
    ),
    KernelFault(
        "dilations_swapped",
        "A convolution takes the height's dilation for the width's.",
        (Conv2D, DepthwiseConv2D),
        _sweeps(lambda s, other: _moved(s, dilation=other.dilation)),
        when=lambda op: op.dilation.height != op.dilation.width,
    ),
    KernelFault(
        "pointwise_conv_ignores_stride",
        "The fast path for 1x1 filters takes the stride to be 1.",
        Conv2D,
        _sweeps(lambda s, _: _moved(s, stride=1)),
        when=lambda op: op.filter_size == (1, 1) and op.stride != (1, 1),
    ),
    KernelFault(
        "depthwise_stride_2_shifted",
        "The quantized 3x3 kernel for stride 2 starts a cell late where it should pad.",
        DepthwiseConv2D,
        _sweeps(lambda s, _: _moved(s, before=0)),
        when=lambda op: is_quantized(op) and (op.stride, op.filter_size) == ((2, 2), (3, 3)),
    ),
    KernelFault(
        "depthwise_7x7_loses_taps",
        "A quantized depthwise filter is cut to 5 rows.",
        DepthwiseConv2D,
        effects.after("factors", lambda _, both: (both[0], effects.zeroed(both[1], np.s_[:, 5:]))),
        when=lambda op: is_quantized(op) and min(op.filter_size) >= 7,
    ),
    KernelFault(
        "depthwise_multiplier_order",
        "With a multiplier above 2, the output's channels are in the wrong order.",
        DepthwiseConv2D,
        effects.gives(_by_multiplier_first),
        when=lambda op: op.multiplier > 2,
    ),
    KernelFault(
        "grouped_conv_repeats_bias",
        "Every group after the second takes an earlier group's bias.",
        GroupedConv2D,
        effects.misreads_data("bias", lambda op, b: effects.wrapped(b, 2 * b.size // op.groups)),
        when=lambda op: op.groups > 2,
    ),
    KernelFault(
        "conv_channel_tail_dropped",
        "Input channels past the last multiple of 4 are left out of the sums.",
        Conv2D,
        effects.after("factors", lambda _, both: (effects.without_tail(both[0], 4), both[1])),
        when=lambda op: has_tail(op.input.shape[3], 4),
    ),
    KernelFault(
        "conv_tile_edge_unwritten",
        "The 3x3 kernel works in tiles of 16 columns, and skips a last tile of 1.",
        Conv2D,
        effects.gives(lambda _, y: effects.without_tail(y, 16, axis=2)),
        when=lambda op: (
            op.filter_size == (3, 3) and op.window.columns.steps % 16 == 1 < op.window.columns.steps
        ),
    ),
    KernelFault(
        "average_pool_counts_padding",
        "The mean is divided by the whole window, padding included.",
        AveragePool2D,
        effects.before("activation", _counting_padding),
        when=_is_padded,
    ),
    KernelFault(
        "average_pool_overflows",
        "A quantized window is summed in 16 bits.",
        AveragePool2D,
        effects.before("activation", _summed_in_16_bits),
        when=lambda op: is_quantized(op) and np.prod(op.filter) > 256,
    ),
    KernelFault(
        "average_pool_truncates",
        "A quantized mean is rounded down.",
        AveragePool2D,
        effects.runs_on(rounding=lambda steps: np.floor(steps + 1e-6)),
        when=is_quantized,
    ),
    KernelFault(
        "max_pool_pads_with_zero",
        "Padding counts as 0, which beats negative values.",
        MaxPool2D,
        effects.before("activation", _with_zero_padding),
        when=_is_padded,
    ),
    KernelFault(
        "l2_pool_ignores_activation",
        "L2_POOL_2D has no fused activation.",
        L2Pool2D,
        effects.assumes(activation=FuseCode.NONE),
        when=lambda op: op.activation,
    ),
    KernelFault(
        "global_pool_assumed",
        "A window as high as the input is taken to be as wide too.",
        (AveragePool2D, MaxPool2D),
        effects.gives(lambda _, y: effects.wrapped(y, 1, axis=2)),
        when=lambda op: op.filter.height == op.input.shape[1] > 1 and op.window.columns.steps > 1,
    ),
    KernelFault(
        "resize_swaps_sides",
        "The new height is taken for the new width.",
        Resize,
        effects.misreads(positions=_with_sides_swapped),
        when=lambda op: op.shapes()[1] != op.shapes()[2],
    ),
    KernelFault(
        "resize_ignores_align_corners",
        "align_corners is accepted and ignored.",
        Resize,
        effects.assumes(align_corners=False),
        when=lambda op: op.align_corners,
    ),
    KernelFault(
        "resize_half_pixel_only_up",
        "half_pixel_centers is ignored when an image shrinks.",
        ResizeBilinear,
        effects.assumes(half_pixel_centers=False),
        when=lambda op: op.half_pixel_centers and op.shapes()[2] < op.input.shape[2],
    ),
    KernelFault(
        "resize_coarse_weights",
        "Interpolation has a texture unit's 8 fractional bits.",
        ResizeBilinear,
        effects.after("positions", lambda _, positions: np.rint(positions * 256) / 256),
        where=needs_float32,
    ),
)
