"""Defines faults in the ways of moving data that only LiteRT has."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.blocks import BatchToSpace
from conformance.ops.litert.binary import SelectV2
from conformance.ops.litert.indexing import DynamicUpdateSlice, GatherNd, OneHot, ScatterNd
from conformance.ops.litert.shape import Bitcast, BroadcastTo, SplitV, Unpack
from conformance.ops.litert.variables import AssignVariable
from conformance.ops.matrix import BatchMatmul, FullyConnected
from conformance.ops.slicing import Gather, Reverse
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.fault import KernelFault


def _first_row_in_each_batch(op: Any, indices: Array) -> Array:
    return np.broadcast_to(indices[(0,) * len(op.batches)], indices.shape)


def _last_update_wins(op: Any, sums: Array) -> Array:
    result = np.zeros_like(sums)
    result[tuple(np.moveaxis(op.indices.data, -1, 0))] = op.updates.data
    return result


def _wrapped_around(op: Any, _right: Array) -> Array:
    spans = zip(op.start.data.tolist(), op.update.shape, op.input.shape, strict=True)
    places = [(first % whole + np.arange(size)) % whole for first, size, whole in spans]
    result: Array = op.input.data.copy()
    result[np.ix_(*places)] = op.update.data
    return result


def _in_memory_order(op: Any, parts: list[Array]) -> list[Array]:
    ends = np.cumsum([part.size for part in parts])
    return np.split(op.input.data.ravel(), ends[:-1])


FAULTS = (
    KernelFault(
        "select_v2_condition_by_rows",
        "SELECT_V2 lines a condition of rank 1 up with the first axis, as SELECT does.",
        SelectV2,
        effects.misreads_data("condition", lambda _, condition: condition[:, np.newaxis]),
        when=lambda op: op.condition.rank == 1 and op.shapes() == op.condition.shape * 2,
    ),
    KernelFault(
        "uneven_parts_in_memory_order",
        "SPLIT_V and UNPACK cut their input's memory into runs, whatever the axis.",
        (SplitV, Unpack),
        effects.after("compute", _in_memory_order),
        when=lambda op: op.axis > 0,
    ),
    KernelFault(
        "broadcast_to_as_tile",
        "BROADCAST_TO repeats its input's memory, whichever axes are stretched.",
        BroadcastTo,
        effects.gives(lambda op, y: np.resize(op.input.data, y.shape)),
    ),
    KernelFault(
        "bitcast_big_endian",
        "BITCAST to a narrower type puts the most significant part first.",
        Bitcast,
        effects.gives(lambda _, y: y[..., ::-1]),
        when=lambda op: op.output.type.bits < op.main_type.bits,
    ),
    KernelFault(
        "gather_nd_offset_16_bits",
        "GATHER_ND works out an element's offset in 16 bits.",
        GatherNd,
        effects.misreads_data("input", lambda _, x: np.resize(x.flat[: 2**16], x.shape)),
        when=lambda op: op.input.size > 2**16,
    ),
    KernelFault(
        "scatter_overwrites",
        "SCATTER_ND keeps the last of the updates to one position, and doesn't add them.",
        ScatterNd,
        effects.gives(_last_update_wins),
    ),
    KernelFault(
        "cache_update_wraps",
        "DYNAMIC_UPDATE_SLICE wraps around the end, and doesn't clamp its start.",
        DynamicUpdateSlice,
        effects.gives(_wrapped_around),
    ),
    KernelFault(
        "cache_position_in_float16",
        "DYNAMIC_UPDATE_SLICE holds its start in float16, which is inexact past 2,048.",
        DynamicUpdateSlice,
        effects.misreads_data("start", lambda _, start: effects.rounded_to_bits(start, 11)),
        when=lambda op: max(op.input.shape) > 2**11,
    ),
    KernelFault(
        "one_hot_clamps",
        "ONE_HOT marks the nearest position for an index that is out of range.",
        OneHot,
        effects.misreads_data("indices", lambda op, indices: indices.clip(0, op.depth - 1)),
    ),
    KernelFault(
        "assignment_lost",
        "ASSIGN_VARIABLE leaves the variable as it was.",
        AssignVariable,
        effects.gives(lambda op, _: op.variable.data),
    ),
    KernelFault(
        "gather_ignores_batch_dims",
        "GATHER uses the first batch's indices for every batch.",
        Gather,
        effects.misreads_data("indices", _first_row_in_each_batch),
        when=lambda op: op.batches,
    ),
    KernelFault(
        "crops_swapped",
        "BATCH_TO_SPACE_ND cuts from the end what it should cut from the start.",
        BatchToSpace,
        effects.misreads(crops=lambda op: [pair[::-1] for pair in op.crops]),
        when=lambda op: op.crops,
    ),
    KernelFault(
        "reverse_first_axis_only",
        "REVERSE reverses only the first of several axes.",
        Reverse,
        effects.misreads(axis=lambda op: op.axis[:1]),
        when=lambda op: len(op.axis) > 1,
    ),
    KernelFault(
        "shared_heads_use_first_batch",
        "Where BATCH_MATMUL broadcasts its second operand, it reads only the first matrix.",
        BatchMatmul,
        effects.misreads_data("b", lambda _, b: np.resize(b[(0,) * (b.ndim - 2)], b.shape)),
        when=lambda op: op.b.shape[:-2] != op.shapes()[:-2],
    ),
    KernelFault(
        "keep_dims_first_batch_only",
        "A FULLY_CONNECTED that keeps its dimensions gives every batch the first one's result.",
        FullyConnected,
        effects.gives(lambda _, y: effects.wrapped(y, 1)),
        when=lambda op: op.keep_dims and op.input.rank > 2,
    ),
)
