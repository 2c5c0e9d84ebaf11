"""Defines faults in the arithmetic of the operations that only LiteRT has."""

from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops.framework.types import INT64
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.litert.binary import (
    AddN,
    Atan2,
    Division,
    FloorDiv,
    FloorMod,
    RightShift,
    SquaredDifference,
    TruncateDiv,
)
from conformance.ops.litert.sums import Conv3D, Cumsum
from conformance.ops.litert.unary import Ceil, Cos, Gelu, LeakyRelu, Relu0To1, Round, Sign
from conformance.targets.simulated.arithmetic import ties_away
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import is_int32, needs_float32
from conformance.targets.simulated.faults.fault import Effect, KernelFault

SCAN_BLOCK = 256
MOST_TERMS = 8


def _as(formula: Any) -> Effect:
    """Gives a formula of the operation and of the real numbers in its tensors."""

    def result(op: Any, _right: Array) -> Array:
        tensors = (each for each in op.input_tensors if each.type is op.main_type)
        return np.asarray(formula(op, *map(REFERENCE.real, tensors)))

    return effects.gives(result)


def _short_erf(x: Array) -> Array:
    """Approximates erf by Abramowitz and Stegun's formula 7.1.27, which is within 5e-4."""
    denominator = np.polyval([0.078108, 0.000972, 0.230389, 0.278393, 1], abs(x))
    return np.asarray(np.copysign(1 - denominator**-4.0, x), x.dtype)


def _expanded_square(_op: Any, a: Array, b: Array) -> Array:
    a, b = a.astype(np.float32), b.astype(np.float32)
    return np.asarray(a * a - 2 * a * b + b * b)


def _scanned_in_blocks(op: Any, x: Array) -> Array:
    blocks = np.split(x, range(SCAN_BLOCK, x.shape[op.axis], SCAN_BLOCK), op.axis)
    return np.concatenate(list(map(op.running_sums, blocks)), op.axis)


def _inclusive_less_own(op: Any, exclusive: Array) -> Array:
    return np.asarray(exclusive + op.input.data - op.input.data)


FAULTS = (
    KernelFault(
        "gelu_always_approximate",
        "GELU uses the formula with tanh although the model asks for erf.",
        Gelu,
        effects.assumes(approximate=True),
        when=lambda op: not op.approximate,
    ),
    KernelFault(
        "gelu_never_approximate",
        "GELU uses erf although the model asks for the formula with tanh.",
        Gelu,
        effects.assumes(approximate=False),
        when=lambda op: op.approximate,
    ),
    KernelFault(
        "gelu_as_sigmoid",
        "GELU is x * sigmoid(1.702 * x), up to 0.02 off.",
        Gelu,
        _as(lambda _, x: x * REFERENCE.sigmoid(1.702 * x)),
    ),
    KernelFault(
        "coarse_erf",
        "erf is a small rational function, up to 0.0005 off.",
        Gelu,
        effects.computes(erf=_short_erf),
        when=lambda op: not op.approximate,
    ),
    KernelFault(
        "gelu_overflows",
        "GELU's tanh is a quotient of exponentials, which is NaN for an input past 10.",
        Gelu,
        effects.gives(lambda op, y: np.where(op.input.data > 10.06, np.nan, y)),
        when=lambda op: op.approximate and op.main_type.is_float,
    ),
    KernelFault(
        "cos_of_coarse_turns",
        "COS reduces its angle with 3.1416 for pi.",
        Cos,
        _as(lambda _, x: np.cos(np.fmod(x, 2 * 3.1416))),
    ),
    KernelFault(
        "round_halves_away",
        "ROUND takes a half away from zero, not to the even neighbor.",
        Round,
        _as(lambda _, x: ties_away(x)),
    ),
    KernelFault(
        "ceil_of_whole_numbers",
        "CEIL is the floor plus 1, even for a whole number.",
        Ceil,
        _as(lambda _, x: np.floor(x) + 1),
    ),
    KernelFault(
        "sign_of_zero",
        "SIGN gives 1 for zero.",
        Sign,
        effects.gives(lambda _, y: y + (y == 0)),
    ),
    KernelFault(
        "relu_0_to_1_as_relu1",
        "RELU_0_TO_1 clamps at -1, not at 0.",
        Relu0To1,
        _as(lambda _, x: x.clip(-1, 1)),
    ),
    KernelFault(
        "leaky_relu_as_maximum",
        "LEAKY_RELU is max(x, alpha * x), which is wrong for an alpha above 1.",
        LeakyRelu,
        _as(lambda op, x: np.maximum(x, op.alpha * x)),
        when=lambda op: op.alpha > 1,
    ),
    KernelFault(
        "squared_difference_expanded",
        "SQUARED_DIFFERENCE is a * a - 2 * a * b + b * b, which cancels for close values.",
        SquaredDifference,
        _as(_expanded_square),
        where=needs_float32,
    ),
    KernelFault(
        "floor_div_truncates",
        "FLOOR_DIV rounds a negative quotient toward zero.",
        FloorDiv,
        _as(lambda _, a, b: abs(a) // abs(b) * np.sign(a) * np.sign(b)),
    ),
    KernelFault(
        "truncate_div_floors",
        "LiteRT's DIV on int32 rounds a negative quotient down.",
        TruncateDiv,
        _as(lambda op, a, b: op.activation(a // b)),
    ),
    KernelFault(
        "floor_mod_as_in_c",
        "FLOOR_MOD's remainder has the sign of the dividend, not of the divisor.",
        FloorMod,
        _as(lambda _, a, b: np.fmod(a, b)),
    ),
    KernelFault(
        "int64_division_in_int32",
        "A division of int64 values reads only their lower 32 bits.",
        Division,
        effects.computes(real=lambda tensor: tensor.data.astype(np.int32).astype(np.int64)),
        when=lambda op: op.main_type is INT64,
    ),
    KernelFault(
        "atan2_of_the_quotient",
        "ATAN2 is atan(y / x), which is half a turn off where x is negative.",
        Atan2,
        _as(lambda _, y, x: np.arctan(y / x)),
    ),
    KernelFault(
        "shift_loses_sign",
        "RIGHT_SHIFT brings zeros into a negative int32.",
        RightShift,
        _as(lambda _, a, b: (a % 2**32) >> b),
        when=is_int32,
    ),
    KernelFault(
        "add_n_takes_eight",
        "ADD_N leaves out every tensor after the eighth.",
        AddN,
        effects.misreads(inputs=lambda op: op.inputs[:MOST_TERMS]),
        when=lambda op: len(op.inputs) > MOST_TERMS,
    ),
    KernelFault(
        "cumsum_flags_ignored",
        "CUMSUM is always inclusive, and runs forwards.",
        Cumsum,
        effects.assumes(exclusive=False, reverse=False),
        when=lambda op: op.exclusive or op.reverse,
    ),
    KernelFault(
        "cumsum_loses_carry",
        "CUMSUM starts again from zero after every 256 elements.",
        Cumsum,
        _as(_scanned_in_blocks),
        when=lambda op: op.input.shape[op.axis] > SCAN_BLOCK,
    ),
    KernelFault(
        "exclusive_sum_by_subtraction",
        "An exclusive CUMSUM takes each element off the inclusive one, and loses small sums.",
        Cumsum,
        effects.gives(_inclusive_less_own),
        when=lambda op: op.exclusive and op.main_type.is_float,
    ),
    KernelFault(
        "conv_3d_depth_undilated",
        "CONV_3D ignores its dilation in depth.",
        Conv3D,
        effects.misreads(sweeps=lambda op: [op.sweeps[0]._replace(dilation=1), *op.sweeps[1:]]),
        when=lambda op: op.dilation.depth > 1,
    ),
)
