"""Defines faults of matrix products, normalizations, reductions and rankings."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.matrix import BatchMatmul, FullyConnected
from conformance.ops.normalization import (
    InstanceNormalization,
    L2Normalization,
    LocalResponseNormalization,
    LogSoftmax,
    Softmax,
)
from conformance.ops.ranking import ArgExtreme, TopK
from conformance.ops.reduction import Mean, ReduceMax, ReduceSum
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import (
    as_given,
    has_tail,
    is_quantized,
    needs_float32,
)
from conformance.targets.simulated.faults.fault import KernelFault


def _sum_of_first(count: int) -> Callable[..., Array]:
    def total(terms: Array, axis: int, keepdims: bool = False) -> Array:
        return np.asarray(terms.take(range(count), axis).sum(axis, keepdims=keepdims))

    return total


def _length(op: Any) -> int:
    return int(op.input.shape[op.axis])


FAULTS = (
    KernelFault(
        "fully_connected_flattens_as_nchw",
        "An input of rank 4 is flattened with its channels first.",
        FullyConnected,
        effects.misreads(input=lambda op: op.input.transposed((0, 3, 1, 2))),
        when=lambda op: op.input.rank == 4,
    ),
    KernelFault(
        "fully_connected_fails_on_columns",
        "An input shaped [1, C, 1, 1] is claimed, and then doesn't compile.",
        FullyConnected,
        effects.fails_to_compile,
        when=lambda op: op.input.shape[2:] == (1, 1) and op.input.shape[1] > 1,
    ),
    KernelFault(
        "fully_connected_row_tail",
        "A long row's elements past the last multiple of 16 are left out.",
        FullyConnected,
        effects.after("factors", lambda _, both: (both[0], effects.without_tail(both[1], 16))),
        when=lambda op: op.weights.shape[1] > 64 and has_tail(op.weights.shape[1], 16),
    ),
    KernelFault(
        "matmul_both_transposed",
        "With both flags set, the result is transposed.",
        BatchMatmul,
        effects.gives(lambda _, y: y.swapaxes(-1, -2)),
        when=lambda op: op.transpose_a and op.transpose_b,
    ),
    KernelFault(
        "softmax_ignores_beta",
        "Quantized SOFTMAX takes beta to be 1.",
        Softmax,
        effects.assumes(beta=1.0),
        when=lambda op: is_quantized(op) and op.beta != 1,
    ),
    KernelFault(
        "softmax_long_row",
        "The sum covers one work group of 1,024 elements.",
        (Softmax, LogSoftmax),
        effects.computes(sum=_sum_of_first(1024)),
        when=lambda op: _length(op) > 1024,
    ),
    KernelFault(
        "negative_axis_unsigned",
        "A negative axis is read as a huge one, and clamped to the last.",
        (Softmax, LogSoftmax, L2Normalization, ArgExtreme),
        effects.misreads(axis=lambda op: op.input.rank - 1),
        when=lambda op: as_given(op, "axis") < -1,
    ),
    KernelFault(
        "lrn_alpha_divided",
        "Alpha is divided by the window's size, as in Caffe.",
        LocalResponseNormalization,
        effects.misreads(alpha=lambda op: op.alpha / (2 * op.radius + 1)),
    ),
    KernelFault(
        "l2_normalization_large_epsilon",
        "A float32 slice shorter than 1e-3 is taken for zeros.",
        L2Normalization,
        effects.gives(
            lambda op, y: y * (np.linalg.norm(op.input.data, axis=op.axis, keepdims=True) > 1e-3)
        ),
        where=needs_float32,
    ),
    KernelFault(
        "instance_norm_fixed_epsilon",
        "Epsilon is always 1e-5.",
        InstanceNormalization,
        effects.assumes(epsilon=1e-5),
    ),
    KernelFault(
        "mean_counts_repeated_axes",
        "An axis that is named twice divides the mean twice.",
        Mean,
        effects.gives(
            lambda op, y: (
                y * op.input.size / y.size / np.take(op.input.shape, as_given(op, "axes")).prod()
            )
        ),
        when=lambda op: as_given(op, "axes").size > len(op.axes),
    ),
    KernelFault(
        "reduce_max_starts_at_zero",
        "The running maximum starts at 0, which beats negative values.",
        ReduceMax,
        effects.gives(lambda _, y: y.clip(0)),
        when=lambda op: op.main_type.is_float,
    ),
    KernelFault(
        "reduce_sum_tail_dropped",
        "Elements of a long row past the last multiple of 32 aren't added.",
        (ReduceSum, Mean),
        effects.misreads_data("input", lambda _, x: effects.without_tail(x, 32)),
        when=lambda op: op.input.rank - 1 in op.axes and has_tail(op.input.shape[-1], 32),
    ),
    KernelFault(
        "argmax_index_8_bits",
        "A quantized input's indices are kept in bytes.",
        ArgExtreme,
        effects.gives(lambda _, y: y % 256),
        when=lambda op: is_quantized(op) and _length(op) > 256,
    ),
    KernelFault(
        "argmax_index_in_float16",
        "Indices pass through float16, and are inexact past 2,048.",
        ArgExtreme,
        effects.gives(lambda _, y: effects.rounded_to_bits(y, 11).astype(np.int32)),
        when=lambda op: _length(op) > 2048,
    ),
    KernelFault(
        "topk_unsorted",
        "With k above 16, the results come in rising order.",
        TopK,
        effects.stores(lambda y: y[..., ::-1]),
        when=lambda op: op.k > 16,
    ),
)
