"""Defines faults that lose precision or range."""

from functools import partial
from typing import Any

import numpy as np

from conformance.model import Array
from conformance.ops import Op
from conformance.ops.activation import Elu, Logistic, Tanh
from conformance.ops.binary import Div, FusedBinary
from conformance.ops.convolution import Conv2D
from conformance.ops.joining import Concatenation
from conformance.ops.matrix import BatchMatmul, FullyConnected, WeightedSums
from conformance.ops.normalization import InstanceNormalization, LogSoftmax, Softmax
from conformance.ops.shape import Transpose
from conformance.ops.unary import Exp, Rsqrt, Sin, Sqrt
from conformance.targets.simulated.arithmetic import polynomial_exp
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import needs_float32, output_shape, output_size
from conformance.targets.simulated.faults.fault import Effect, KernelFault


def _in_bits(bits: int) -> Effect:
    return effects.computes(widen=partial(effects.rounded_to_bits, bits=bits))


def _rational_tanh(x: Array) -> Array:
    x = x.clip(-3, 3)
    return np.asarray(x * (27 + x * x) / (27 + 9 * x * x))


def _one_pass_normalization(op: Any, y: Array) -> Array:
    x = op.input.data.astype(np.float16)
    mean, squares = (each.mean((1, 2), keepdims=True) for each in (x, x * x))
    right = op.input.data.var((1, 2), np.float64, keepdims=True) + op.epsilon
    wrong = (squares - mean * mean).astype(np.float64).clip(0) + op.epsilon
    return np.asarray((y - op.beta) * np.sqrt(right / wrong) + op.beta)


def _overflows(op: Any) -> Array:
    logits = op.beta * op.input.data.astype(np.float32)
    return np.asarray(np.isinf(np.exp(logits).sum(op.axis, keepdims=True)))


FAULTS = (
    KernelFault(
        "float16_when_not_relaxed",
        "Every float32 operation runs in float16.",
        Op,
        effects.runs_on(may_use_half=True),
        where=needs_float32,
    ),
    KernelFault(
        "deep_conv_in_float16",
        "With 32 channels or more, float32 convolutions take float16 factors.",
        Conv2D,
        _in_bits(11),
        when=lambda op: op.input.shape[3] >= 32,
        where=needs_float32,
    ),
    KernelFault(
        "matmul_in_tf32",
        "A float32 product of large matrices has factors of 11 bits.",
        (FullyConnected, BatchMatmul),
        _in_bits(11),
        where=lambda step: needs_float32(step) and output_size(step) >= 256,
    ),
    KernelFault(
        "relaxed_in_bfloat16",
        "Relaxed models run in bfloat16, which has 8 bits where float16 has 11.",
        (WeightedSums, FusedBinary),
        _in_bits(8),
        where=lambda step: step.driver.model.relaxed and step.op.main_type.is_float,
    ),
    KernelFault(
        "float32_in_half_range",
        "Float32 arithmetic saturates at float16's largest number.",
        FusedBinary,
        effects.stores(lambda y: y.clip(-65504, 65504)),
        where=needs_float32,
    ),
    KernelFault(
        "copies_through_float16",
        "Concatenation and transposition go through float16 textures.",
        (Concatenation, Transpose),
        effects.runs_on(may_use_half=True),
        where=lambda step: needs_float32(step) and len(output_shape(step)) == 4,
    ),
    KernelFault(
        "coarse_exp",
        "The exponential is a cubic, right to about 3 digits.",
        (Exp, Logistic, Softmax, Elu),
        effects.computes(exp=partial(polynomial_exp, degree=3)),
        where=needs_float32,
    ),
    KernelFault(
        "coarse_tanh",
        "tanh is a small rational function, up to 0.02 off.",
        Tanh,
        effects.computes(tanh=_rational_tanh),
    ),
    KernelFault(
        "tanh_overflows",
        "tanh is a quotient of exponentials, which is NaN past 44.",
        Tanh,
        effects.computes(tanh=lambda x: np.where(np.isinf(np.exp(2 * x)), np.nan, np.tanh(x))),
        where=needs_float32,
    ),
    KernelFault(
        "coarse_reciprocal",
        "Division and roots take the hardware's 12-bit estimate, unrefined.",
        (Div, Rsqrt, Sqrt),
        effects.gives(lambda _, y: effects.rounded_to_bits(y, 12)),
        where=needs_float32,
    ),
    KernelFault(
        "sin_without_range_reduction",
        "SIN is right only within 32 turns of zero.",
        Sin,
        effects.misreads_data("input", lambda _, x: x.clip(-64 * np.pi, 64 * np.pi)),
    ),
    KernelFault(
        "softmax_overflows",
        "The greatest logit isn't subtracted, so large ones give NaN.",
        (Softmax, LogSoftmax),
        effects.gives(lambda op, y: np.where(_overflows(op), np.nan, y)),
        where=needs_float32,
    ),
    KernelFault(
        "variance_in_float16",
        "Instance normalization takes its variance as E[x^2] - E[x]^2, in float16.",
        InstanceNormalization,
        effects.gives(_one_pass_normalization),
        where=needs_float32,
    ),
)
