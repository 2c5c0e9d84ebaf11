"""Converts arithmetic, logic, activations and casts."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
from onnx import helper

from conformance.formats.onnx.builder import NodeBuilder, ResultType
from conformance.formats.onnx.rules.movement import selected
from conformance.formats.onnx.rules.registry import converts, converts_each
from conformance.formats.onnx.values import FLOAT32, PLAIN, UnsupportedError, Value, type_of

UNARY = {
    "Abs": "ABS",
    "Exp": "EXP",
    "Floor": "FLOOR",
    "Log": "LOG",
    "Neg": "NEG",
    "Not": "LOGICAL_NOT",
    "Sigmoid": "LOGISTIC",
    "Sin": "SIN",
    "Sqrt": "SQRT",
    "Tanh": "TANH",
}
BINARY = {
    "Add": "ADD",
    "And": "LOGICAL_AND",
    "Div": "DIV",
    "Equal": "EQUAL",
    "Greater": "GREATER",
    "GreaterOrEqual": "GREATER_EQUAL",
    "Less": "LESS",
    "LessOrEqual": "LESS_EQUAL",
    "Mul": "MUL",
    "Or": "LOGICAL_OR",
    "Pow": "POW",
    "Sub": "SUB",
    "Xor": "NOT_EQUAL",
}
VARIADIC = {"Max": "MAXIMUM", "Min": "MINIMUM", "Sum": "ADD"}
CLAMPS = {(0, np.inf): "RELU", (0, 6): "RELU6", (-1, 1): "RELU1"}
NUMPY_BROADCASTS = 7
"""The opset from which shapes line up at their ends."""


@converts_each(UNARY)
def unary(name: str, g: NodeBuilder, x: Value) -> Value:
    return g.elementwise(name, x)


@converts_each(BINARY)
def binary(
    name: str, g: NodeBuilder, a: Value, b: Value, broadcast: int = 0, axis: int | None = None
) -> Value:
    if broadcast and axis is not None:
        b = b.reshaped(*b.shape, *(1,) * (a.rank - a.axis(axis) - b.rank))
    if name == "POW":
        b = converted(g, b, a.dtype)
    if name == "DIV" and not a.is_float:
        return _truncated_quotient(g, a, b)
    return g.elementwise(name, a, b)


def _truncated_quotient(g: NodeBuilder, a: Value, b: Value) -> Value:
    """Divides integers and rounds toward zero, as ONNX does. NNAPI's DIV rounds down."""
    size = g.elementwise("DIV", g.elementwise("ABS", a), g.elementwise("ABS", b))
    signs = [g.elementwise("LESS", each, each.like(0)) for each in (a, b)]
    return selected(g, g.elementwise("NOT_EQUAL", *signs), g.elementwise("NEG", size), size)


@converts("Mod")
def mod(g: NodeBuilder, a: Value, b: Value, fmod: int) -> Value:
    if a.is_float:
        raise UnsupportedError("NNAPI has no remainder, and a quotient of floats rounds")
    quotient = _truncated_quotient(g, a, b) if fmod else g.elementwise("DIV", a, b)
    return g.elementwise("SUB", a, g.elementwise("MUL", quotient, b))


@converts_each(VARIADIC)
def variadic(name: str, g: NodeBuilder, *terms: Value) -> Value:
    return reduce(partial(g.elementwise, name), terms)


@converts("Mean")
def mean(g: NodeBuilder, *terms: Value) -> Value:
    return g.elementwise("DIV", variadic("ADD", g, *terms), terms[0].like(len(terms)))


@converts("Ceil")
def ceil(g: NodeBuilder, x: Value) -> Value:
    if g.is_for_litert:
        return g.elementwise("CEIL", x)
    return g.elementwise("NEG", g.elementwise("FLOOR", g.elementwise("NEG", x)))


def rounded(g: NodeBuilder, x: Value) -> Value:
    """Rounds halves to even, which QUANTIZE doesn't promise. It is exact for small numbers."""
    if g.is_for_litert:
        return g.elementwise("ROUND", x)
    half, quarter = g.elementwise("MUL", x, x.like(0.5)), x.like(0.25)
    floors = (g.elementwise("FLOOR", g.elementwise(it, quarter, half)) for it in ("ADD", "SUB"))
    return g.elementwise("SUB", *floors)


@converts("Round")
def round_(g: NodeBuilder, x: Value) -> Value:
    """Leaves alone the numbers that are too large to have a fraction."""
    if g.is_for_litert:
        return rounded(g, x)
    is_small = g.elementwise("LESS", g.elementwise("ABS", x), x.like(2 ** np.finfo(x.dtype).nmant))
    return selected(g, is_small, rounded(g, x), x)


@converts("Reciprocal")
def reciprocal(g: NodeBuilder, x: Value) -> Value:
    return g.elementwise("DIV", x.like(1), x)


@converts("Sign")
def sign(g: NodeBuilder, x: Value) -> Value:
    if g.is_for_litert:
        return g.elementwise("SIGN", x)
    sides = (g.elementwise(name, x, x.like(0)) for name in ("GREATER", "LESS"))
    return g.elementwise("SUB", *(g.from_bool(side, x.dtype) for side in sides))


@converts("Cos")
def cos(g: NodeBuilder, x: Value) -> Value:
    """On NNAPI, computes 1 - 2 sin²(x / 2), since adding π / 2 to a large angle would round it."""
    if g.is_for_litert:
        return g.elementwise("COS", x)
    sine = g.elementwise("SIN", g.elementwise("MUL", x, x.like(0.5)))
    twice = g.elementwise("ADD", sine, sine)
    return g.elementwise("SUB", x.like(1), g.elementwise("MUL", twice, sine))


@converts("Relu")
def relu(g: NodeBuilder, x: Value) -> Value:
    return clip(g, x, 0)


@converts("Clip")
def clip(
    g: NodeBuilder, x: Value, min: Value | float | None = None, max: Value | float | None = None
) -> Value:
    low, high = (it if it is None or isinstance(it, Value) else x.like(it) for it in (min, max))
    if x.is_float and all(each.is_constant for each in (low, high) if each):
        ends = low.data.item() if low else -np.inf, high.data.item() if high else np.inf
        if ends in CLAMPS:
            return g.elementwise(CLAMPS[ends], x)
    for name, end, no_limit in (("MAXIMUM", low, -np.inf), ("MINIMUM", high, np.inf)):
        if end and not (end.is_constant and end.data.item() == no_limit):
            x = g.elementwise(name, x, end.reshaped())
    return x


@converts("PRelu")
def prelu(g: NodeBuilder, x: Value, slope: Value) -> Value:
    if g.version < NUMPY_BROADCASTS and slope.rank == 1:  # One for each channel.
        slope = slope.reshaped(-1, *(1,) * (x.rank - 2))
    return g.elementwise("PRELU", x, slope)


@converts("LeakyRelu")
def leaky_relu(g: NodeBuilder, x: Value, alpha: float) -> Value:
    if g.is_for_litert:
        return g.elementwise("LEAKY_RELU", x, alpha=alpha)
    return g.elementwise("PRELU", x, x.like(alpha))


@converts("Elu")
def elu(g: NodeBuilder, x: Value, alpha: float) -> Value:
    if alpha >= 0:
        return g.elementwise("ELU", x, alpha=alpha)
    # With a negative alpha, NNAPI's formula is another function.
    return g.elementwise("PRELU", g.elementwise("ELU", x), x.like(alpha))


@converts("Selu")
def selu(g: NodeBuilder, x: Value, alpha: float, gamma: float) -> Value:
    return g.elementwise("MUL", elu(g, x, alpha), x.like(gamma))


@converts("HardSigmoid")
def hard_sigmoid(g: NodeBuilder, x: Value, alpha: float, beta: float) -> Value:
    line = g.elementwise("MUL", x, x.like(alpha))
    return g.elementwise("RELU", g.elementwise("ADD", line, x.like(beta), activation="relu1"))


@converts("HardSwish")
def hard_swish(g: NodeBuilder, x: Value) -> Value:
    if g.feature_level >= 4:
        return g.elementwise("HARD_SWISH", x)
    return g.elementwise("MUL", x, hard_sigmoid(g, x, 1 / 6, 0.5))


@converts("Softplus")
def softplus(g: NodeBuilder, x: Value) -> Value:
    """Computes max(x, 0) + log(1 + exp(-|x|)), which can't overflow."""
    small = g.elementwise("EXP", g.elementwise("NEG", g.elementwise("ABS", x)))
    positive, rest = relu(g, x), g.elementwise("LOG", g.elementwise("ADD", small, x.like(1)))
    return g.elementwise("ADD", positive, rest)


@converts("Cast")
def cast(g: NodeBuilder, x: Value, to: int, saturate: int = 1, round_mode: str = "") -> Value:
    """Converts a Cast. Its last two attributes matter only to types that NNAPI lacks."""
    return converted(g, x, helper.tensor_dtype_to_np_dtype(to))


@converts("CastLike")
def cast_like(
    g: NodeBuilder, x: Value, like: Value, saturate: int = 1, round_mode: str = ""
) -> Value:
    return converted(g, x, like.dtype)


def converted(g: NodeBuilder, x: Value, dtype: np.dtype[np.generic]) -> Value:
    if x.is_constant:
        return Value.of(x.data.astype(dtype), x.name)
    if x.dtype == dtype:
        return x
    if dtype.kind == "b":
        return g.to_bool(x)
    if x.dtype == bool:
        return g.from_bool(x, dtype)
    if type_of(dtype).is_quantized and not (x.type.is_float and dtype == np.uint8):
        raise UnsupportedError(f"NNAPI doesn't cast {x.dtype} to {dtype} as ONNX does")
    if x.dtype == np.int8:
        plain = replace(x, quantization=PLAIN)
        return converted(g, g.elementwise("DEQUANTIZE", plain, into=ResultType(FLOAT32)), dtype)
    return g.elementwise("CAST", x, into=ResultType(dtype))
