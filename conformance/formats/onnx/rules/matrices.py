"""Converts the matrix products."""

import numpy as np

from conformance.formats.onnx.builder import NodeBuilder, ResultType
from conformance.formats.onnx.rules.movement import broadcast_to, transposed
from conformance.formats.onnx.rules.registry import converts
from conformance.formats.onnx.values import HIGHEST_RANK, UnsupportedError, Value


def dense(
    g: NodeBuilder, a: Value, weights: Value, bias: Value | None, into: ResultType | None = None
) -> Value:
    """Adds a FULLY_CONNECTED, whose `weights` have a row for each column of the result."""
    units, length = weights.shape
    if a.shape[-1] != length:
        raise UnsupportedError(f"it multiplies rows of {a.shape[-1]} by columns of {length}")
    rows = a if 2 <= a.rank <= HIGHEST_RANK else a.reshaped(-1, length)
    bias = bias or a.like(np.zeros(units))
    return g.op("FULLY_CONNECTED", rows, weights, bias, into=into).reshaped(*a.shape[:-1], units)


def _swapped(g: NodeBuilder, x: Value) -> Value:
    return transposed(g, x, *range(x.rank - 2), x.rank - 1, x.rank - 2) if x.rank > 1 else x


@converts("Gemm")
def gemm(
    g: NodeBuilder,
    a: Value,
    b: Value,
    c: Value | None = None,
    *,
    alpha: float,
    beta: float,
    transA: int,
    transB: int,
    broadcast: int = 1,
) -> Value:
    a, weights = _swapped(g, a) if transA else a, b if transB else _swapped(g, b)
    c = c if beta else None
    if c and beta != 1:
        c = g.elementwise("MUL", c, c.like(beta))
    if c and alpha == 1 and c.shape[-1:] == (c.size,) == weights.shape[:1]:
        return dense(g, a, weights, c.reshaped(-1))
    y = dense(g, a, weights, None)
    y = y if alpha == 1 else g.elementwise("MUL", y, y.like(alpha))
    return g.elementwise("ADD", y, c) if c else y


@converts("MatMul")
def matmul(
    g: NodeBuilder, a: Value, b: Value, into: ResultType | None = None, bias: Value | None = None
) -> Value:
    """Multiplies as numpy does: a vector is a row on the left and a column on the right."""
    rows, columns = a.shape[-2:-1], b.shape[-1:] if b.rank > 1 else ()
    b = b.reshaped(-1, 1) if b.rank == 1 else b
    if b.rank == 2 and (b.is_float or b.is_8_bit):
        return dense(g, a, _swapped(g, b), bias, into).reshaped(*a.shape[:-1], *columns)
    a = a.reshaped(1, -1) if a.rank == 1 else a
    batches = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    factors = [broadcast_to(g, each, (*batches, *each.shape[-2:])) for each in (a, b)]
    if len(batches) + 2 > HIGHEST_RANK:
        factors = [each.reshaped(-1, *each.shape[-2:]) for each in factors]
    return g.op("BATCH_MATMUL", *factors, into=into).reshaped(*batches, *rows, *columns)
