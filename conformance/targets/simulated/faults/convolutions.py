"""Faults of convolutions, and of the windows that pools share with them."""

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
from conformance.ops.definition.window import PaddingCode, Sweep, Window
from conformance.ops.pooling import Pool
from conformance.targets.simulated.faults.conditions import (
    has_tail,
    is_quantized,
)
from conformance.targets.simulated.faults.effects import (
    after,
    before,
    gives,
    holding,
    misreads,
    without_tail,
    wrapped,
    zeroed,
)
from conformance.targets.simulated.faults.fault import Effect, Fault


def _moved(sweep: Sweep, **changes: int) -> Sweep:
    """The output keeps its size."""
    new = sweep._replace(**changes)
    needed = (sweep.steps - 1) * new.stride + new.reach
    return new._replace(after=needed - new.before - new.size)


def sweeps(change: Callable[[Sweep, Sweep], Sweep]) -> Effect:
    """From each axis's sweep, and the other's."""
    return misreads(window=lambda op: Window(*map(change, op.window, op.window[::-1])))


def _padded_as_if(op: Any, sizes: tuple[int, ...]) -> Window:
    pairs = zip(op.window, sizes, strict=True)
    return Window(*(_moved(s, before=s._replace(size=n).padded_same().before) for s, n in pairs))


def _bias_where_weighted(op: Any, sums: Array) -> Array:
    is_reached = np.zeros(sums.shape[:3], bool)
    for *_, outputs in op.window.taps():
        is_reached[outputs] = True
    return zeroed(sums, ~is_reached)


def _by_multiplier_first(op: Any, results: Array) -> Array:
    by_channel = results.reshape(*results.shape[:3], -1, op.multiplier)
    return by_channel.swapaxes(3, 4).reshape(results.shape)


FAULTS = (
    Fault(
        "padding_mirrored",
        "Uneven padding has its larger half on the wrong side.",
        (Conv2D, Pool),
        sweeps(lambda s, _: s._replace(before=s.after, after=s.before)),
        when=lambda op: any(s.before != s.after for s in op.window),
    ),
    Fault(
        "same_padding_as_nhwc",
        "Under NCHW, SAME padding is worked out from the channels and the height.",
        (Conv2D, DepthwiseConv2D, Pool),
        misreads(window=lambda op: _padded_as_if(op, op.bound["input"][0].shape[1:3])),
        when=lambda op: op.is_nchw and op.padding is PaddingCode.SAME,
    ),
    Fault(
        "transposed_conv_pads_from_input",
        "SAME padding is worked out from the input's size, not the output's.",
        TransposeConv2D,
        misreads(window=lambda op: _padded_as_if(op, op.input.shape[1:3])),
        when=lambda op: op.padding is PaddingCode.SAME,
    ),
    Fault(
        "transposed_conv_gaps_lack_bias",
        "Where the stride exceeds the filter, the cells between get no bias.",
        TransposeConv2D,
        before("finish", _bias_where_weighted),
        when=lambda op: any(s.stride > s.filter for s in op.window),
    ),
    Fault(
        "wide_padding_clamped",
        "Padding that is as wide as the filter is cut to less than that.",
        (Conv2D, DepthwiseConv2D, GroupedConv2D),
        sweeps(lambda s, _: _moved(s, before=min(s.before, s.reach - 1))),
        when=lambda op: any(s.before >= s.reach for s in op.window),
    ),
    Fault(
        "same_padding_ignores_dilation",
        "SAME padding is worked out from the undilated filter.",
        (Conv2D, DepthwiseConv2D),
        sweeps(lambda s, _: _moved(s, before=s._replace(dilation=1).padded_same().before)),
        when=lambda op: op.padding is PaddingCode.SAME and op.dilation != (1, 1),
    ),
    Fault(
        "strides_swapped",
        "A convolution takes the height's stride for the width's.",
        Convolution,
        sweeps(lambda s, other: _moved(s, stride=other.stride)),
        when=lambda op: op.stride.height != op.stride.width,
    ),
    Fault(
        "dilations_swapped",
        "A convolution takes the height's dilation for the width's.",
        (Conv2D, DepthwiseConv2D),
        sweeps(lambda s, other: _moved(s, dilation=other.dilation)),
        when=lambda op: op.dilation.height != op.dilation.width,
    ),
    Fault(
        "pointwise_conv_ignores_stride",
        "The fast path for 1x1 filters takes the stride to be 1.",
        Conv2D,
        sweeps(lambda s, _: _moved(s, stride=1)),
        when=lambda op: op.filter_size == (1, 1) and op.stride != (1, 1),
    ),
    Fault(
        "depthwise_stride_2_shifted",
        "The quantized 3x3 kernel for stride 2 starts a cell late where it should pad.",
        DepthwiseConv2D,
        sweeps(lambda s, _: _moved(s, before=0)),
        when=lambda op: is_quantized(op) and (op.stride, op.filter_size) == ((2, 2), (3, 3)),
    ),
    Fault(
        "depthwise_7x7_loses_taps",
        "A quantized depthwise filter is cut to 5 rows.",
        DepthwiseConv2D,
        after("factors", lambda _, both: (both[0], zeroed(both[1], np.s_[:, 5:]))),
        when=lambda op: is_quantized(op) and min(op.filter_size) >= 7,
    ),
    Fault(
        "depthwise_multiplier_order",
        "With a multiplier above 2, the output's channels are in the wrong order.",
        DepthwiseConv2D,
        gives(_by_multiplier_first),
        when=lambda op: op.multiplier > 2,
    ),
    Fault(
        "grouped_conv_repeats_bias",
        "Every group after the second takes an earlier group's bias.",
        GroupedConv2D,
        misreads(
            bias=lambda op: holding(op.bias, wrapped(op.bias.data, 2 * op.bias.size // op.groups))
        ),
        when=lambda op: op.groups > 2,
    ),
    Fault(
        "conv_channel_tail_dropped",
        "Input channels past the last multiple of 4 are left out of the sums.",
        Conv2D,
        after("factors", lambda _, both: (without_tail(both[0], 4), both[1])),
        when=lambda op: has_tail(op.input.shape[3], 4),
    ),
    Fault(
        "conv_tile_edge_unwritten",
        "The 3x3 kernel works in tiles of 16 columns, and skips a last tile of 1.",
        Conv2D,
        gives(lambda _, y: without_tail(y, 16, axis=2)),
        when=lambda op: (
            op.filter_size == (3, 3) and op.window.columns.steps % 16 == 1 < op.window.columns.steps
        ),
    ),
)
