"""Defines faults of operations that work element by element."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops import Op
from conformance.ops.activation import Elu
from conformance.ops.binary import Add, Binary, Div, FusedBinary, Mul, Pow, Prelu, Sub
from conformance.ops.comparison import Equal, NotEqual
from conformance.ops.conversion import Cast
from conformance.ops.framework.params import FuseCode
from conformance.ops.framework.types import QUANT8_SIGNED
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.logical import LogicalAnd, LogicalOr
from conformance.ops.matrix import FullyConnected
from conformance.ops.unary import Floor
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import is_int32, is_quantized, needs_float32
from conformance.targets.simulated.faults.fault import KernelFault


def _first_only(_op: Any, values: Array) -> Array:
    return np.resize(values.flat[:1], values.shape)


def _greater_of_both_slopes(op: Any, _right: Array) -> Array:
    x = REFERENCE.real(op.input)
    return np.asarray(np.maximum(x, x * REFERENCE.real(op.alpha)))


def _has_fused(op: Any, *codes: FuseCode) -> bool:
    return any(getattr(op, "activation", None) is code for code in codes)


FAULTS = (
    KernelFault(
        "activation_dropped",
        "The fused activation is never applied.",
        Op,
        effects.assumes(activation=FuseCode.NONE),
        when=lambda op: _has_fused(op, FuseCode.RELU, FuseCode.RELU1, FuseCode.RELU6),
    ),
    KernelFault(
        "quantized_relu1_as_relu",
        "On signed quantized tensors, a fused RELU1 has no upper limit.",
        (FusedBinary, FullyConnected),
        effects.assumes(activation=lambda x: x.clip(-1)),
        when=lambda op: op.main_type is QUANT8_SIGNED and _has_fused(op, FuseCode.RELU1),
    ),
    KernelFault(
        "broadcast_swaps_operands",
        "SUB takes its larger operand first, whichever that is.",
        Sub,
        effects.misreads(a=lambda op: op.b, b=lambda op: op.a),
        when=lambda op: op.a.size < op.b.size,
    ),
    KernelFault(
        "broadcast_one_way_only",
        "Where both operands must be broadcast, the second is taken for a scalar.",
        FusedBinary,
        effects.misreads_data("b", _first_only),
        when=lambda op: np.prod(op.shapes()) > max(op.a.size, op.b.size),
    ),
    KernelFault(
        "broadcast_skips_batches",
        "An operand of shape [N, 1, 1, C] gives every batch its first row.",
        (Add, Mul),
        effects.misreads_data("b", lambda _, b: effects.wrapped(b, 1)),
        when=lambda op: op.b.shape[1:3] == (1, 1) and op.b.rank == 4 and op.a.size > op.b.size > 0,
    ),
    KernelFault(
        "logical_broadcast_as_scalar",
        "A second operand of lower rank is taken for a scalar.",
        (LogicalAnd, LogicalOr),
        effects.misreads_data("b", _first_only),
        when=lambda op: op.b.rank < op.a.rank,
    ),
    KernelFault(
        "int32_through_float",
        "Integer arithmetic and comparisons run in float32, and are inexact past 2^24.",
        Binary,
        effects.computes(real=lambda tensor: tensor.data.astype(np.float32).astype(np.int64)),
        when=is_int32,
    ),
    KernelFault(
        "int32_division_truncates",
        "Negative quotients are rounded toward zero, not down.",
        Div,
        effects.gives(lambda op, y: y + ((y < 0) & (op.a.data % op.b.data != 0))),
        when=is_int32,
    ),
    KernelFault(
        "pow_of_negative_base",
        "POW is exp(y * log|x|), and loses a negative base's sign.",
        Pow,
        effects.gives(lambda _, y: abs(y)),
        when=lambda op: (op.base.data < 0).any(),
    ),
    KernelFault(
        "prelu_as_maximum",
        "PRELU is max(x, alpha * x), which is wrong for an alpha above 1.",
        Prelu,
        effects.gives(_greater_of_both_slopes),
        when=lambda op: (REFERENCE.real(op.alpha) > 1).any(),
    ),
    KernelFault(
        "elu_ignores_alpha",
        "ELU's alpha is always 1.",
        Elu,
        effects.assumes(alpha=1.0),
        when=lambda op: op.alpha != 1,
    ),
    KernelFault(
        "floor_through_int32",
        "FLOOR converts to int32 and back, and saturates past 2^31.",
        Floor,
        effects.gives(lambda _, y: y.clip(-(2.0**31), 2.0**31)),
        where=needs_float32,
    ),
    KernelFault(
        "equal_compares_bits",
        "Floats are compared as bits, so that -0 differs from +0.",
        (Equal, NotEqual),
        effects.computes(real=lambda tensor: tensor.data.view(f"i{tensor.data.itemsize}")),
        when=lambda op: op.main_type.is_float,
    ),
    KernelFault(
        "cast_wraps",
        "A cast to quant8 wraps where it should saturate.",
        Cast,
        effects.gives(lambda op, _: op.input.data.astype(np.int64)),
        when=lambda op: op.output.type.is_quantized and not is_quantized(op),
    ),
)
