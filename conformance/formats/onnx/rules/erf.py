"""Converts the error function, which neither runtime has, and GELU, which is made with it."""

from collections.abc import Sequence
from math import pi, sqrt

from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.rules.registry import converts
from conformance.formats.onnx.values import UnsupportedError, Value
from conformance.ops.litert.unary import GELU_CUBIC, GELU_SATURATES

ERF_SATURATES = 4
ERF_SERIES = (4.5135188, 6.5769908, -0.18880893, -10.251789, 23.517613, -25.105796, 10.66763)
"""With these coefficients of u, u³, u⁵..., tanh of their sum is within 1e-7 of erf(4u).

They are a minimax fit for u from -1 to 1. Beyond that, erf is ±1 in float32.
"""
GELU_SERIES = (sqrt(2 / pi) * GELU_SATURATES, sqrt(2 / pi) * GELU_CUBIC * GELU_SATURATES**3)


def _odd_series(g: NodeBuilder, x: Value, limit: float, coefficients: Sequence[float]) -> Value:
    """Sums odd powers of x / limit, which is clamped to ±1 so that no power overflows."""
    if not x.is_float:
        raise UnsupportedError(f"NNAPI computes it in floats, not in {x.dtype}")
    u = g.elementwise("MUL", x, x.like(1 / limit), activation="relu1")
    square, total = g.elementwise("MUL", u, u), x.like(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total = g.elementwise("ADD", g.elementwise("MUL", square, total), x.like(coefficient))
    return g.elementwise("MUL", u, total)


@converts("Erf")
def erf(g: NodeBuilder, x: Value) -> Value:
    return g.elementwise("TANH", _odd_series(g, x, ERF_SATURATES, ERF_SERIES))


@converts("Gelu", "com.microsoft.Gelu")
def gelu(g: NodeBuilder, x: Value, approximate: str = "none") -> Value:
    """On NNAPI, computes x * sigmoid(2s), which is x * (1 + tanh(s)) / 2 in fewer steps."""
    if approximate not in ("none", "tanh"):
        raise UnsupportedError(f"approximate must be none or tanh, not {approximate}")
    if g.is_for_litert:
        return g.elementwise("GELU", x, approximate=approximate == "tanh")
    exact, by_tanh = (ERF_SATURATES * sqrt(2), ERF_SERIES), (GELU_SATURATES, GELU_SERIES)
    limit, series = by_tanh if approximate == "tanh" else exact
    doubled = _odd_series(g, x, limit, [2 * each for each in series])
    return g.elementwise("MUL", x, g.elementwise("LOGISTIC", doubled))
