"""Arithmetic, logic, activations and casts."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
from onnx import helper

from conformance.formats.onnx.form import Form, Into
from conformance.formats.onnx.mappings.arranging import selected
from conformance.formats.onnx.mappings.table import maps, maps_each
from conformance.formats.onnx.values import FLOAT32, PLAIN, Obstacle, Value, type_of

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


@maps_each(UNARY)
def unary(name: str, form: Form, x: Value) -> Value:
    return form.each(name, x)


@maps_each(BINARY)
def binary(
    name: str, form: Form, a: Value, b: Value, broadcast: int = 0, axis: int | None = None
) -> Value:
    if broadcast and axis is not None:
        b = b.reshaped(*b.shape, *(1,) * (a.rank - a.axis(axis) - b.rank))
    if name == "POW":
        b = converted(form, b, a.dtype)
    if name == "DIV" and not a.is_float:
        return _truncated_quotient(form, a, b)
    return form.each(name, a, b)


def _truncated_quotient(form: Form, a: Value, b: Value) -> Value:
    """ONNX rounds it toward zero, and NNAPI down."""
    size = form.each("DIV", form.each("ABS", a), form.each("ABS", b))
    signs = [form.each("LESS", each, each.like(0)) for each in (a, b)]
    return selected(form, form.each("NOT_EQUAL", *signs), form.each("NEG", size), size)


@maps("Mod")
def mod(form: Form, a: Value, b: Value, fmod: int) -> Value:
    if a.is_float:
        raise Obstacle("NNAPI has no remainder, and a quotient of floats rounds")
    quotient = _truncated_quotient(form, a, b) if fmod else form.each("DIV", a, b)
    return form.each("SUB", a, form.each("MUL", quotient, b))


@maps_each(VARIADIC)
def variadic(name: str, form: Form, *terms: Value) -> Value:
    return reduce(partial(form.each, name), terms)


@maps("Mean")
def mean(form: Form, *terms: Value) -> Value:
    return form.each("DIV", variadic("ADD", form, *terms), terms[0].like(len(terms)))


@maps("Where")
def where(form: Form, condition: Value, a: Value, b: Value) -> Value:
    return selected(form, condition, a, b)


@maps("Ceil")
def ceil(form: Form, x: Value) -> Value:
    return form.each("NEG", form.each("FLOOR", form.each("NEG", x)))


@maps("Reciprocal")
def reciprocal(form: Form, x: Value) -> Value:
    return form.each("DIV", x.like(1), x)


@maps("Sign")
def sign(form: Form, x: Value) -> Value:
    sides = (form.numbers(form.each(name, x, x.like(0)), x.dtype) for name in ("GREATER", "LESS"))
    return form.each("SUB", *sides)


@maps("Cos")
def cos(form: Form, x: Value) -> Value:
    """1 - 2 sin²(x / 2). Adding π / 2 to a large angle would round it."""
    sine = form.each("SIN", form.each("MUL", x, x.like(0.5)))
    return form.each("SUB", x.like(1), form.each("MUL", form.each("ADD", sine, sine), sine))


@maps("Relu")
def relu(form: Form, x: Value) -> Value:
    return clip(form, x, 0)


@maps("Clip")
def clip(
    form: Form, x: Value, min: Value | float | None = None, max: Value | float | None = None
) -> Value:
    low, high = (it if it is None or isinstance(it, Value) else x.like(it) for it in (min, max))
    if x.is_float and all(each.is_constant for each in (low, high) if each):
        ends = low.data.item() if low else -np.inf, high.data.item() if high else np.inf
        if ends in CLAMPS:
            return form.each(CLAMPS[ends], x)
    for name, end in (("MAXIMUM", low), ("MINIMUM", high)):
        if end and not (
            end.is_constant and end.data.item() == (np.inf if end is high else -np.inf)
        ):
            x = form.each(name, x, end.reshaped())
    return x


@maps("PRelu")
def prelu(form: Form, x: Value, slope: Value) -> Value:
    if form.version < NUMPY_BROADCASTS and slope.rank == 1:  # One for each channel.
        slope = slope.reshaped(-1, *(1,) * (x.rank - 2))
    return form.each("PRELU", x, slope)


@maps("LeakyRelu")
def leaky_relu(form: Form, x: Value, alpha: float) -> Value:
    return form.each("PRELU", x, x.like(alpha))


@maps("Elu")
def elu(form: Form, x: Value, alpha: float) -> Value:
    if alpha >= 0:
        return form.each("ELU", x, alpha=alpha)
    # With a negative alpha, NNAPI's formula is another function.
    return form.each("PRELU", form.each("ELU", x), x.like(alpha))


@maps("Selu")
def selu(form: Form, x: Value, alpha: float, gamma: float) -> Value:
    return form.each("MUL", elu(form, x, alpha), x.like(gamma))


@maps("HardSigmoid")
def hard_sigmoid(form: Form, x: Value, alpha: float, beta: float) -> Value:
    line = form.each("MUL", x, x.like(alpha))
    return form.each("RELU", form.each("ADD", line, x.like(beta), activation="relu1"))


@maps("HardSwish")
def hard_swish(form: Form, x: Value) -> Value:
    if form.feature_level >= 4:
        return form.each("HARD_SWISH", x)
    return form.each("MUL", x, hard_sigmoid(form, x, 1 / 6, 0.5))


@maps("Softplus")
def softplus(form: Form, x: Value) -> Value:
    """max(x, 0) + log(1 + exp(-|x|)), which can't overflow."""
    small = form.each("EXP", form.each("NEG", form.each("ABS", x)))
    return form.each("ADD", relu(form, x), form.each("LOG", form.each("ADD", small, x.like(1))))


@maps("Cast")
def cast(form: Form, x: Value, to: int, saturate: int = 1, round_mode: str = "") -> Value:
    """The last two attributes matter only to types that NNAPI lacks."""
    return converted(form, x, helper.tensor_dtype_to_np_dtype(to))


@maps("CastLike")
def cast_like(form: Form, x: Value, like: Value, saturate: int = 1, round_mode: str = "") -> Value:
    return converted(form, x, like.dtype)


def converted(form: Form, x: Value, dtype: np.dtype[np.generic]) -> Value:
    if x.is_constant:
        return Value.of(x.data.astype(dtype), x.name)
    if x.dtype == dtype:
        return x
    if dtype.kind == "b":
        return form.truths(x)
    if x.dtype == bool:
        return form.numbers(x, dtype)
    if type_of(dtype).is_quantized and not (x.type.is_float and dtype == np.uint8):
        raise Obstacle(f"NNAPI doesn't cast {x.dtype} to {dtype} as ONNX does")
    if x.dtype == np.int8:
        plain = replace(x, quantization=PLAIN)
        return converted(form, form.each("DEQUANTIZE", plain, into=Into(FLOAT32)), dtype)
    return form.each("CAST", x, into=Into(dtype))
