"""Defines more faults of NNAPI's operations, for scoring the diagnosis.

They are kept apart from the planted ones, so that the diagnosis can be scored on faults that it was
not developed with. Tuning the diagnosis on them would spoil that score.
"""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.activation import HardSwish, Logistic
from conformance.ops.binary import Div, Mul, Prelu, Sub
from conformance.ops.blocks import ChannelShuffle, SpaceToBatch, SpaceToDepth
from conformance.ops.comparison import GreaterEqual, LessEqual
from conformance.ops.convolution import Conv2D, DepthwiseConv2D, GroupedConv2D, TransposeConv2D
from conformance.ops.detection.regions import RoiPooling
from conformance.ops.framework.params import FuseCode, HeightWidth
from conformance.ops.framework.types import FLOAT16, PER_CHANNEL, QUANT8, QUANT8_SIGNED
from conformance.ops.joining import Split
from conformance.ops.matrix import BatchMatmul, FullyConnected
from conformance.ops.normalization import InstanceNormalization, LocalResponseNormalization
from conformance.ops.padding import Pad
from conformance.ops.pooling import AveragePool2D, MaxPool2D
from conformance.ops.ranking import TopK
from conformance.ops.recurrent.lstm import Lstm, UnidirectionalLstm
from conformance.ops.recurrent.svdf import Svdf
from conformance.ops.reduction import Mean, ReduceMin
from conformance.ops.resize import ResizeBilinear, ResizeNearestNeighbor
from conformance.ops.slicing import Gather
from conformance.ops.unary import Log
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import has_tail, is_quantized
from conformance.targets.simulated.faults.fault import KernelFault, Step

HALF_EPSILON = 2.0**-10


def _undilated(op: Any) -> Any:
    """Returns the window with its taps side by side, but with the same output size."""
    sweeps = (s._replace(dilation=1, after=s.after - s.reach + s.filter) for s in op.window)
    return type(op.window)(*sweeps)


def _with_columns_first(op: Any, image: Array) -> Array:
    blocks = image.reshape(*image.shape[:3], op.block_size, op.block_size, -1)
    return blocks.swapaxes(3, 4).reshape(image.shape)


def _is_padded_unevenly(op: Any) -> bool:
    return any(before != after for before, after in op.paddings)


def _with_steeper_gate(op: Any, _right: Array) -> Array:
    x = (op.input.data.astype(np.float64) - op.input.zero_point) * op.input.scale
    return np.asarray(x * (0.2 * x + 0.5).clip(0, 1))


def _shuffles_unevenly(op: Any) -> bool:
    size = op.input.shape[op.axis]
    return bool(1 < op.groups < size and op.groups**2 != size)


def _has_spatial_slopes(op: Any) -> bool:
    return bool(op.input.rank == 4 and op.alpha.rank >= 3 and op.alpha.shape[-3] > 1)


def _follows_padding(step: Step) -> bool:
    pad = step.writer(step.op.input)
    return isinstance(pad, Pad) and bool(np.any(pad.paddings[1:3]))


FAULTS = (
    KernelFault(
        "depthwise_dilation_lost_with_multiplier",
        "The depthwise kernel for a multiplier above 1 has no dilation.",
        DepthwiseConv2D,
        effects.misreads(window=_undilated),
        when=lambda op: op.multiplier > 1 and any(s.reach > s.filter for s in op.window),
    ),
    KernelFault(
        "transposed_conv_flips_even_filter",
        "A transposed convolution's filter of even width is applied from right to left.",
        TransposeConv2D,
        effects.after("factors", lambda _, both: (both[0], both[1][:, :, ::-1])),
        when=lambda op: op.filter_size.width % 2 == 0,
    ),
    KernelFault(
        "conv_output_tail_lacks_bias",
        "In a quantized CONV_2D, output channels past the last multiple of 8 get no bias.",
        Conv2D,
        effects.misreads_data("bias", lambda _, bias: effects.without_tail(bias, 8)),
        when=lambda op: is_quantized(op) and has_tail(op.filter.shape[0], 8),
    ),
    KernelFault(
        "dense_bias_input_ignored",
        "With constant weights, a bias that isn't constant is packed beside them, as zeros.",
        FullyConnected,
        effects.misreads_data("bias", lambda _, bias: np.zeros_like(bias)),
        when=lambda op: op.weights.operand.is_constant and not op.bias.operand.is_constant,
    ),
    KernelFault(
        "matmul_odd_depth_dropped",
        "A float16 product with a transposed second operand adds pairs, and drops an odd term.",
        BatchMatmul,
        effects.misreads_data("b", lambda _, b: effects.without_tail(b, 2)),
        when=lambda op: op.main_type is FLOAT16 and op.transpose_b and has_tail(op.b.shape[-1], 2),
    ),
    KernelFault(
        "nchw_average_pool_relu6_as_relu",
        "Under NCHW, an average pool's fused RELU6 has no upper limit.",
        AveragePool2D,
        effects.assumes(activation=FuseCode.RELU),
        when=lambda op: op.is_nchw and op.activation is FuseCode.RELU6,
    ),
    KernelFault(
        "nearest_half_pixel_not_rounded",
        "With half_pixel_centers, the cell before the position is copied, not the nearest.",
        ResizeNearestNeighbor,
        effects.assumes(cell_at=lambda positions: positions.astype(np.intp)),
        when=lambda op: op.half_pixel_centers,
    ),
    KernelFault(
        "space_to_depth_columns_first",
        "With at most 3 channels, a block's cells are gathered column by column.",
        SpaceToDepth,
        effects.gives(_with_columns_first),
        when=lambda op: op.block_size > 1 and op.input.shape[3] <= 3,
    ),
    KernelFault(
        "nchw_space_to_batch_pads_mirrored",
        "Under NCHW, the padding before and the padding after change places.",
        SpaceToBatch,
        effects.misreads(paddings=lambda op: [pair[::-1] for pair in op.paddings]),
        when=lambda op: op.is_nchw and _is_padded_unevenly(op),
    ),
    KernelFault(
        "shuffle_inverted_off_last_axis",
        "On any axis but the last, the number of groups is taken for their size.",
        ChannelShuffle,
        effects.misreads(groups=lambda op: op.input.shape[op.axis] // op.groups),
        when=lambda op: op.axis != op.input.rank - 1 and _shuffles_unevenly(op),
    ),
    KernelFault(
        "prelu_slopes_of_first_row",
        "Slopes that vary with an image's height are all read from the first row.",
        Prelu,
        effects.misreads_data("alpha", lambda _, alpha: effects.wrapped(alpha, 1, axis=-3)),
        when=_has_spatial_slopes,
    ),
    KernelFault(
        "sub_shares_zero_point",
        "Unsigned quantized SUB takes the first operand's zero point off both.",
        Sub,
        effects.misreads(b=lambda op: effects.quantized_as(op.b, zero_point=op.a.zero_point)),
        when=lambda op: op.main_type is QUANT8 and op.a.zero_point != op.b.zero_point,
    ),
    KernelFault(
        "constant_dividend_goes_second",
        "A constant is always bound as the second operand, so a constant dividend is the divisor.",
        Div,
        effects.misreads(a=lambda op: op.b, b=lambda op: op.a),
        when=lambda op: (
            op.main_type.is_float and op.a.operand.is_constant and not op.b.operand.is_constant
        ),
    ),
    KernelFault(
        "hard_swish_table_slope",
        "The table for a signed quantized HARD_SWISH is built with a slope of 1/5, not 1/6.",
        HardSwish,
        effects.gives(_with_steeper_gate),
        when=lambda op: op.main_type is QUANT8_SIGNED,
    ),
    KernelFault(
        "log_guards_with_epsilon",
        "To avoid the logarithm of zero, a float16 input is raised to float16's epsilon.",
        Log,
        effects.misreads_data("input", lambda _, x: x.clip(HALF_EPSILON)),
        when=lambda op: op.main_type is FLOAT16 and (op.input.data < HALF_EPSILON).any(),
    ),
    KernelFault(
        "broadcast_comparison_is_strict",
        "Where the shapes differ, LESS_EQUAL and GREATER_EQUAL are false for equal integers.",
        (LessEqual, GreaterEqual),
        effects.gives(lambda op, y: y & (op.a.data != op.b.data)),
        when=lambda op: op.main_type.is_integer and op.a.shape != op.b.shape,
    ),
    KernelFault(
        "lrn_radius_capped",
        "The window reaches at most 7 elements to each side.",
        LocalResponseNormalization,
        effects.assumes(radius=7),
        when=lambda op: op.radius > 7 and op.input.shape[op.axis] > 8,
    ),
    KernelFault(
        "instance_norm_loses_gamma_sign",
        "Gamma is folded in under the square root, and loses its sign.",
        InstanceNormalization,
        effects.misreads(gamma=lambda op: -op.gamma),
        when=lambda op: op.gamma < 0,
    ),
    KernelFault(
        "reduce_min_compares_unsigned",
        "Over several axes, signed bytes are compared as unsigned ones.",
        ReduceMin,
        effects.gives(
            lambda op, y: op.input.data.view(np.uint8).min(op.axes).view(np.int8).reshape(y.shape)
        ),
        when=lambda op: op.main_type is QUANT8_SIGNED and len(op.axes) > 1,
    ),
    KernelFault(
        "lstm_norm_lost_with_projection",
        "The kernel with a projection doesn't normalize the forget gate.",
        (Lstm, UnidirectionalLstm),
        effects.assumes(forget_norm=None),
        when=lambda op: op.projection and op.forget_norm,
    ),
    KernelFault(
        "roi_pooling_has_one_stride",
        "ROI_POOLING has one scale for both sides of a box, and takes the larger stride for it.",
        RoiPooling,
        effects.misreads(stride=lambda op: HeightWidth(max(op.stride), max(op.stride))),
        when=lambda op: op.stride.height != op.stride.width,
    ),
    KernelFault(
        "logistic_then_mul_as_swish",
        "LOGISTIC followed by MUL is fused as x * sigmoid(x), whatever the other factor is.",
        Mul,
        lambda step: effects.assumes(b=step.writer(step.op.a).input)(step),
        where=lambda step: (
            isinstance(gate := step.writer(step.op.a), Logistic)
            and gate.input.operand is not step.op.b.operand
            and step.op.a.shape == step.op.b.shape
        ),
    ),
    KernelFault(
        "grouped_per_channel_stride_fails",
        "A grouped convolution with per-channel weights and a stride doesn't compile.",
        GroupedConv2D,
        effects.fails_to_compile,
        when=lambda op: op.filter.type is PER_CHANNEL and op.stride != (1, 1),
    ),
    KernelFault(
        "bilinear_shrinking_fails",
        "A bilinear resize to less than half the height or width doesn't compile.",
        ResizeBilinear,
        effects.fails_to_compile,
        when=lambda op: any(2 * op.shapes()[axis] < op.input.shape[axis] for axis in (1, 2)),
    ),
    KernelFault(
        "gather_matrix_of_indices_fails",
        "Indices of rank 2 or more compile only along the first axis.",
        Gather,
        effects.fails_to_compile,
        when=lambda op: op.indices.rank > 1 and op.axis > 0,
    ),
    KernelFault(
        "pad_then_max_pool_fails",
        "A PAD of the height or width is folded into a max pool, which then doesn't compile.",
        MaxPool2D,
        effects.fails_to_compile,
        where=_follows_padding,
    ),
    KernelFault(
        "mean_over_batches_crashes",
        "A quantized MEAN across the batches of a tensor of rank 4 kills the driver.",
        Mean,
        effects.crashes,
        when=lambda op: is_quantized(op) and op.input.rank == 4 and 0 in op.axes,
    ),
    KernelFault(
        "topk_of_whole_row_crashes",
        "With k as large as the row, the heap is read past its end.",
        TopK,
        effects.crashes,
        when=lambda op: op.k == op.input.shape[-1] > 1,
    ),
    KernelFault(
        "split_into_many_crashes",
        "The table of outputs has 4 entries, and a fifth part kills the driver.",
        Split,
        effects.crashes,
        when=lambda op: op.splits > 4,
    ),
    KernelFault(
        "svdf_batches_deadlock",
        "With a rank above 1, several batches wait for one another for ever.",
        Svdf,
        effects.hangs,
        when=lambda op: op.rank > 1 and op.input.shape[0] > 1,
    ),
)
