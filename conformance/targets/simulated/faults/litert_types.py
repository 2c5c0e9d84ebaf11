"""Defines faults in the types that only LiteRT has: int16, int64, dynamic range and the rest."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.model import Array, OperandType
from conformance.ops import Op, Tensor
from conformance.ops.activation import Clamp, Tanh
from conformance.ops.binary import Add, FusedBinary, Mul, Sub
from conformance.ops.comparison import Comparison
from conformance.ops.conversion import Cast, Quantize
from conformance.ops.framework.arithmetic import symmetric_step
from conformance.ops.framework.types import BOOL, INT32, INT64, QUANT4, QUANT16_SYMM
from conformance.ops.matrix import FullyConnected, WeightedSums
from conformance.ops.moving import Move
from conformance.ops.normalization import Softmax
from conformance.ops.pooling import AveragePool2D
from conformance.ops.recurrent.lstm import UnidirectionalLstm
from conformance.ops.reduction import Mean
from conformance.ops.unary import Tabulated
from conformance.targets.simulated import sixteen_bits
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import is_quantized
from conformance.targets.simulated.faults.fault import Effect, KernelFault, Step


def _is_int16(op: Op) -> bool:
    return op.main_type is QUANT16_SYMM


def _is_int64(op: Op) -> bool:
    return op.main_type is INT64


def _is_dynamic(op: Op) -> bool:
    return op.is_dynamic_range


def _of_type(type_: OperandType) -> Callable[[Step, Tensor], bool]:
    return lambda _step, tensor: tensor.type is type_ and not tensor.omitted


def _with_short_cut(take: Callable[[Op], None]) -> Effect:
    def effect(step: Step) -> list[Array]:
        take(step.op)
        return step.run()

    return effect


def _quantizing(step_of: Callable[[Array], Array], most: int = 127) -> Effect:
    """Quantizes each row of activations symmetrically, with the step that a function gives it."""

    def activations(floats: Array, row_length: int) -> Array:
        rows = floats.reshape(-1, row_length)
        step = step_of(rows)
        steps = np.nan_to_num(np.rint(rows / step)).clip(-most, most)
        return np.asarray(steps * step, floats.dtype).reshape(floats.shape)

    return effects.computes(activations=activations)


def _with_scales(change: Callable[[Array], Array]) -> Effect:
    """Changes the weights' scales, which come as one row for each unit."""

    def weights(op: Any) -> Tensor:
        scales = np.reshape(op.weights.quantization.channel_scales, (op.weights.shape[0], -1))
        changed = np.broadcast_to(change(scales), scales.shape)
        return effects.quantized_as(op.weights, channel_scales=tuple(changed.ravel().tolist()))

    return effects.misreads(weights=weights)


def _with_nibbles_swapped(values: Array) -> Array:
    pairs = np.resize(values, (-(-values.size // 2), 2))
    return pairs[:, ::-1].ravel()[: values.size].reshape(values.shape)


def _with_blocks_transposed(op: Any, values: Array) -> Array:
    height, width = op.weights.operand.sparse_block
    blocks = values.reshape(-1, height, values.shape[1] // width, width).swapaxes(1, 2)
    return blocks.swapaxes(2, 3).reshape(blocks.shape).swapaxes(1, 2).reshape(values.shape)


def _without_empty_rows(_op: Any, values: Array) -> Array:
    return values[np.argsort(~values.any(axis=1), kind="stable")]


FAULTS = (
    KernelFault(
        "int16_accumulator_32_bits",
        "The sums of a 16-bit layer wrap at 32 bits.",
        WeightedSums,
        effects.before("finish", lambda _, sums: (sums + 2**31) % 2**32 - 2**31),
        when=_is_int16,
    ),
    KernelFault(
        "int16_multiplier_11_bits",
        "A 16-bit layer is rescaled by a multiplier that would do for 8 bits.",
        WeightedSums,
        _with_short_cut(lambda op: sixteen_bits.use_short_multipliers(op, bits=11)),
        when=_is_int16,
    ),
    KernelFault(
        "int16_dense_counts_outer_rows",
        "Above rank 2, a 16-bit FULLY_CONNECTED computes as many rows as its first dimension has.",
        FullyConnected,
        effects.gives(
            lambda op, y: effects.zeroed(y.reshape(-1, y.shape[-1]), np.s_[op.input.shape[0] :])
        ),
        when=lambda op: _is_int16(op) and op.input.rank > 2,
    ),
    KernelFault(
        "int16_arithmetic_in_8_bits",
        "16-bit ADD and MUL drop their operands' low bytes.",
        (Add, Mul),
        effects.corrupts(lambda stored: stored & ~0xFF, _of_type(QUANT16_SYMM)),
        when=_is_int16,
    ),
    KernelFault(
        "int16_table_too_coarse",
        "A 16-bit function is interpolated from 33 entries.",
        Tabulated,
        _with_short_cut(lambda op: sixteen_bits.use_tables(op, spacing=2048)),
        when=_is_int16,
    ),
    KernelFault(
        "int16_tanh_assumes_scale",
        "16-bit TANH rounds its input's scale to a power of two.",
        Tanh,
        effects.misreads(
            input=lambda op: effects.quantized_as(
                op.input, scale=2.0 ** round(np.log2(op.input.scale))
            )
        ),
        when=_is_int16,
    ),
    KernelFault(
        "int16_softmax_8_bit_weights",
        "16-bit SOFTMAX reads its exponentials from the 8-bit kernel's table.",
        Softmax,
        effects.computes(exp=lambda x: np.rint(np.exp(x) * 255) / 255),
        when=_is_int16,
    ),
    KernelFault(
        "int16_pool_sum_saturates",
        "The sum of a 16-bit window saturates before it is divided.",
        AveragePool2D,
        effects.gives(
            lambda op, y: np.minimum(y, 32767 * op.input.scale / op.window.cell_counts())
        ),
        when=_is_int16,
    ),
    KernelFault(
        "dynamic_range_one_scale",
        "All rows of activations are quantized with the scale of the largest.",
        FullyConnected,
        _quantizing(lambda rows: symmetric_step(rows).max()),
        when=_is_dynamic,
    ),
    KernelFault(
        "dynamic_range_ignores_negatives",
        "The activations' scale comes from their greatest value, so large negative ones saturate.",
        WeightedSums,
        _quantizing(lambda rows: abs(rows.max(1, keepdims=True)) / 127),
        when=_is_dynamic,
    ),
    KernelFault(
        "dynamic_range_4_bit_activations",
        "With 4-bit weights, the activations get only 4 bits too.",
        FullyConnected,
        _quantizing(lambda rows: symmetric_step(rows) * 127 / 7),
        when=lambda op: _is_dynamic(op) and op.weights.type is QUANT4,
    ),
    KernelFault(
        "dynamic_range_truncates",
        "Activations are quantized by dropping the fraction.",
        WeightedSums,
        effects.runs_on(activation_step=symmetric_step, rounding=np.trunc),
        when=_is_dynamic,
    ),
    KernelFault(
        "dense_uses_first_channel_scale",
        "FULLY_CONNECTED gives every unit the first one's scale.",
        FullyConnected,
        _with_scales(lambda scales: scales[:1]),
        when=lambda op: _is_dynamic(op) and op.weights.quantization.channel_scales,
    ),
    KernelFault(
        "block_scales_transposed",
        "The scales of blocks are read column by column.",
        FullyConnected,
        _with_scales(lambda scales: scales.reshape(scales.shape[::-1]).T),
        when=lambda op: op.weights.quantization.block_size,
    ),
    KernelFault(
        "int4_nibbles_swapped",
        "Of the two weights in a byte, the upper one is taken first.",
        Op,
        effects.corrupts(_with_nibbles_swapped, _of_type(QUANT4)),
        when=lambda op: any(tensor.type is QUANT4 for tensor in op.input_tensors),
    ),
    KernelFault(
        "int4_least_value_flips",
        "A 4-bit -8 is unpacked as +8.",
        Op,
        effects.corrupts(lambda stored: np.where(stored == -8, 8, stored), _of_type(QUANT4)),
        when=lambda op: any(tensor.type is QUANT4 for tensor in op.input_tensors),
    ),
    KernelFault(
        "int8_lstm_ignores_state_zero_point",
        "The int8 sequence LSTM reads its last output as if the zero point were 0.",
        UnidirectionalLstm,
        effects.misreads(
            hidden=lambda op: op.hidden,
            output_state=lambda op: effects.quantized_as(op.output_state, zero_point=0),
        ),
        when=is_quantized,
    ),
    KernelFault(
        "int8_lstm_assumes_cell_scale",
        "The int8 sequence LSTM takes its cell state to have 11 fraction bits.",
        UnidirectionalLstm,
        effects.misreads(cell_state=lambda op: effects.quantized_as(op.cell_state, scale=2**-11)),
        when=is_quantized,
    ),
    KernelFault(
        "int8_lstm_batches_share_state",
        "In the int8 sequence LSTM, every batch starts from the first one's cell state.",
        UnidirectionalLstm,
        effects.misreads_data("cell_state", lambda _, state: effects.wrapped(state, 1)),
        when=is_quantized,
    ),
    KernelFault(
        "int64_moved_as_int32",
        "Moving an int64 keeps only its lower half.",
        Move,
        effects.stores(lambda values: values.astype(np.int32)),
        when=_is_int64,
    ),
    KernelFault(
        "int64_through_float64",
        "Int64 operands pass through float64, which rounds them from 2^53 on.",
        (FusedBinary, Comparison),
        effects.corrupts(lambda values: values.astype(np.float64), _of_type(INT64)),
        when=_is_int64,
    ),
    KernelFault(
        "cast_to_int64_drops_sign",
        "An int32 is widened with zeros.",
        Cast,
        effects.stores(lambda values: values & 0xFFFFFFFF),
        when=lambda op: (op.main_type, op.output.type) == (INT32, INT64),
    ),
    KernelFault(
        "cast_to_bool_reads_low_byte",
        "An integer is true only if its low byte is set.",
        Cast,
        effects.misreads_data("input", lambda _, values: values & 0xFF),
        when=lambda op: op.main_type is INT64 and op.output.type is BOOL,
    ),
    KernelFault(
        "sparse_skips_empty_rows",
        "A row of weights with no values is left out, so the later ones move up.",
        FullyConnected,
        effects.misreads_data("weights", _without_empty_rows),
        when=lambda op: op.weights.operand.sparse_block,
    ),
    KernelFault(
        "sparse_blocks_transposed",
        "The values of a sparse block are read column by column.",
        FullyConnected,
        effects.misreads_data("weights", _with_blocks_transposed),
        when=lambda op: op.weights.operand.sparse_block,
    ),
    KernelFault(
        "requantize_keeps_scale",
        "Between quantized types, QUANTIZE only moves the zero point.",
        Quantize,
        effects.misreads(input=lambda op: effects.quantized_as(op.input, scale=op.output.scale)),
        when=is_quantized,
    ),
    KernelFault(
        "rescaling_forgotten",
        "A clamp's or a mean's result is taken to have its input's scale.",
        (Clamp, Mean),
        effects.misreads(input=lambda op: effects.quantized_as(op.input, scale=op.output.scale)),
        when=lambda op: is_quantized(op) and op.input.scale != op.output.scale,
    ),
    KernelFault(
        "scalar_operand_goes_second",
        "A first operand of rank 0 changes places with the other.",
        Sub,
        effects.gives(lambda _, y: -y),
        when=lambda op: op.a.rank == 0 < op.b.rank,
    ),
    KernelFault(
        "fifth_dimension_not_advanced",
        "Above rank 4, every index of the first dimension gets the first one's results.",
        (Clamp, FusedBinary),
        effects.stores(lambda values: effects.wrapped(values, 1)),
        where=lambda step: len(step.shapes[0]) > 4,
    ),
)
