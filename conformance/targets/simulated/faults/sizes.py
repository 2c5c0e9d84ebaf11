"""Defines faults that a tensor's size or rank sets off."""

from collections.abc import Callable
from functools import partial

from conformance.model import Array
from conformance.ops import Op, Tensor
from conformance.ops.binary import Binary, Extreme, FusedBinary
from conformance.ops.blocks import DepthToSpace
from conformance.ops.comparison import Comparison
from conformance.ops.convolution import Convolution
from conformance.ops.joining import Concatenation
from conformance.ops.logical import Select
from conformance.ops.matrix import WeightedSums
from conformance.ops.normalization import InstanceNormalization, Softmax
from conformance.ops.pooling import Pool
from conformance.ops.reduction import Reduction
from conformance.ops.resize import Resize
from conformance.ops.unary import Unary
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import (
    has_tail,
    is_quantized,
    output_shape,
    output_size,
)
from conformance.targets.simulated.faults.fault import Effect, KernelFault


def _is_empty(tensor: Tensor) -> bool:
    return tensor.known_data is not None and not tensor.size


def _flat(change: Callable[[Array], Array]) -> Effect:
    return effects.stores(lambda y: change(y.ravel()).reshape(y.shape))


FAULTS = (
    KernelFault(
        "batches_after_4_repeat",
        "Batches after the fourth get the results of earlier ones.",
        (Convolution, Pool),
        effects.stores(partial(effects.wrapped, period=4)),
        when=lambda op: op.input.shape[0] > 4,
    ),
    KernelFault(
        "odd_batch_unwritten",
        "Batches run in pairs, and the last of an odd number is skipped.",
        (Resize, InstanceNormalization, DepthToSpace),
        effects.stores(partial(effects.without_tail, lanes=2, axis=0)),
        when=lambda op: has_tail(op.input.shape[0], 2),
    ),
    KernelFault(
        "vector_tail_unwritten",
        "In a tensor of over 128 elements, those past the last multiple of 16 are skipped.",
        (Unary, Binary),
        _flat(partial(effects.without_tail, lanes=16)),
        where=lambda step: output_size(step) > 128 and has_tail(output_size(step), 16),
    ),
    KernelFault(
        "pool_channel_tail_unwritten",
        "Quantized channels past the last multiple of 16 are skipped.",
        Pool,
        effects.gives(lambda _, y: effects.without_tail(y, 16)),
        when=lambda op: is_quantized(op) and has_tail(op.input.shape[3], 16),
    ),
    KernelFault(
        "many_channels_reuse_bias",
        "The bias table holds 256 entries.",
        WeightedSums,
        effects.misreads_data("bias", lambda _, bias: effects.wrapped(bias, 256)),
        when=lambda op: not op.bias.omitted and op.bias.size > 256,
    ),
    KernelFault(
        "element_index_16_bits",
        "Elements are counted in 16 bits.",
        (Unary, Binary),
        _flat(partial(effects.wrapped, period=2**16)),
        where=lambda step: output_size(step) > 2**16,
    ),
    KernelFault(
        "wider_than_a_texture",
        "An image over 4,096 cells wide is claimed, and then doesn't compile.",
        (Convolution, Pool, Resize),
        effects.fails_to_compile,
        when=lambda op: op.input.shape[2] > 4096,
    ),
    KernelFault(
        "large_tensor_hangs",
        "A result of over 2^18 elements never arrives.",
        Op,
        effects.hangs,
        where=lambda step: output_size(step) > 2**18,
    ),
    KernelFault(
        "single_element_crashes",
        "A reduction or softmax of one element divides by zero work groups.",
        (Reduction, Softmax),
        effects.crashes,
        when=lambda op: op.input.size == 1,
    ),
    KernelFault(
        "empty_input_crashes",
        "A tensor with no elements kills the driver.",
        (Concatenation, FusedBinary, WeightedSums),
        effects.crashes,
        when=lambda op: any(map(_is_empty, op.input_tensors)),
    ),
    KernelFault(
        "rank_5_loses_a_dimension",
        "Above rank 4, only the first slice is computed.",
        (Extreme, Comparison, Select),
        effects.stores(partial(effects.wrapped, period=1)),
        where=lambda step: len(output_shape(step)) > 4,
    ),
)
