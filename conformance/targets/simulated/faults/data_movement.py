"""Defines faults of the operations that only move data."""

from typing import Any

import numpy as np

from conformance.model import Array, OperandType
from conformance.ops import Tensor
from conformance.ops.blocks import DepthToSpace
from conformance.ops.hashing import LshProjection
from conformance.ops.joining import Concatenation, Pack, Split, Tile
from conformance.ops.lookup import HashtableLookup
from conformance.ops.padding import Mirror, MirrorPad, Pad, PadV2
from conformance.ops.sampling import RandomMultinomial
from conformance.ops.shape import Transpose
from conformance.ops.slicing import Gather, Slice, StridedSlice
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.fault import KernelFault


def _with_channels_first(op: Any, image: Array) -> Array:
    blocks = image.reshape(*image.shape[:3], -1, op.block_size**2)
    return blocks.swapaxes(3, 4).reshape(image.shape)


def _zeros(tensor: Tensor) -> Tensor:
    return effects.holding(tensor, np.zeros(tensor.shape))


FAULTS = (
    KernelFault(
        "strided_slice_shrink_forgets_reversal",
        "With a shrink mask beside a negative stride, the results come in the wrong order.",
        StridedSlice,
        effects.gives(lambda _, y: np.flip(y)),
        when=lambda op: op.shrink_axis_mask and min(op.strides) < 0,
    ),
    KernelFault(
        "strided_slice_mask_with_reversal",
        "Under a begin mask, a negative stride starts at the first element.",
        StridedSlice,
        effects.gives(lambda _, y: np.roll(y, 1)),
        when=lambda op: any(s < 0 and op.begin_mask >> i & 1 for i, s in enumerate(op.strides)),
    ),
    KernelFault(
        "slice_ignores_batch_offset",
        "On tensors of rank 4, SLICE starts at the first batch.",
        Slice,
        effects.misreads_data("input", lambda op, x: np.roll(x, op.begin[0], 0)),
        when=lambda op: op.input.rank == 4 and op.begin[0],
    ),
    KernelFault(
        "gather_index_16_bits",
        "Indices are held in 16 bits.",
        Gather,
        effects.misreads_data("indices", lambda _, indices: indices % 2**16),
        when=lambda op: op.input.shape[op.axis] > 2**16,
    ),
    KernelFault(
        "transpose_inverts_permutation",
        "At rank 4, a permutation that moves the batches is applied backwards.",
        Transpose,
        effects.misreads(perm=lambda op: np.argsort(op.perm).tolist()),
        when=lambda op: op.input.rank == 4 and op.perm and op.perm[0],
    ),
    KernelFault(
        "pad_value_ignored",
        "PAD_V2 pads float16 tensors with zeros.",
        PadV2,
        effects.assumes(value=0),
        when=lambda op: op.main_type is OperandType.TENSOR_FLOAT16,
    ),
    KernelFault(
        "pad_channels_at_the_end",
        "All padding of the channels goes after them.",
        Pad,
        effects.misreads(paddings=lambda op: [*op.paddings[:3], [0, sum(op.paddings[3])]]),
        when=lambda op: op.input.rank == 4 and op.paddings[3][0],
    ),
    KernelFault(
        "mirror_pad_always_symmetric",
        "The border cell is repeated in both modes.",
        MirrorPad,
        effects.assumes(mode=Mirror.SYMMETRIC),
    ),
    KernelFault(
        "depth_to_space_channel_order",
        "With blocks above 2, channels are read in ONNX's CRD order.",
        DepthToSpace,
        effects.misreads_data("input", _with_channels_first),
        when=lambda op: op.block_size > 2,
    ),
    KernelFault(
        "concatenation_of_many",
        "Inputs after the eighth are taken for zeros.",
        (Concatenation, Pack),
        effects.misreads(inputs=lambda op: [*op.inputs[:8], *map(_zeros, op.inputs[8:])]),
        when=lambda op: len(op.inputs) > 8,
    ),
    KernelFault(
        "split_unaligned_channels",
        "Each part of a split of the channels starts at a multiple of 4.",
        Split,
        effects.after(
            "compute",
            lambda op, parts: [
                op.input.data[..., i * p.shape[3] // 4 * 4 :][..., : p.shape[3]]
                for i, p in enumerate(parts)
            ],
        ),
        when=lambda op: op.axis == 3 == op.input.rank - 1,
    ),
    KernelFault(
        "tile_repeats_elements",
        "Along the last of 4 or more axes, each element is repeated, not the whole row.",
        Tile,
        effects.gives(lambda op, y: y[..., : op.input.shape[-1]].repeat(op.multiples[-1], -1)),
        when=lambda op: op.input.rank >= 4,
    ),
    KernelFault(
        "hashtable_miss_takes_neighbor",
        "A lookup that misses gives the next key's row, not zeros.",
        HashtableLookup,
        effects.gives(
            lambda op, _: op.values.data.take(
                op.keys.data.searchsorted(op.lookups.data), 0, mode="clip"
            )
        ),
    ),
    KernelFault(
        "lsh_ignores_weights",
        "LSH_PROJECTION's weights are accepted and ignored.",
        LshProjection,
        effects.assumes(weights=None),
        when=lambda op: op.weights,
    ),
    KernelFault(
        "multinomial_reuses_first_row",
        "Every batch is drawn with the first one's probabilities.",
        RandomMultinomial,
        effects.gives(lambda _, y: effects.wrapped(y, 1)),
        when=lambda op: op.input.shape[0] > 1,
    ),
)
