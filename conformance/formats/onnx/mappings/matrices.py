"""Matrix products."""

import numpy as np

from conformance.formats.onnx.form import Form, Into
from conformance.formats.onnx.mappings.arranging import spread, transposed
from conformance.formats.onnx.mappings.table import maps
from conformance.formats.onnx.values import HIGHEST_RANK, Obstacle, Value


def dense(
    form: Form, a: Value, weights: Value, bias: Value | None, into: Into | None = None
) -> Value:
    """`weights` has a row for each column of the result."""
    units, length = weights.shape
    if a.shape[-1] != length:
        raise Obstacle(f"it multiplies rows of {a.shape[-1]} by columns of {length}")
    rows = a if 2 <= a.rank <= HIGHEST_RANK else a.reshaped(-1, length)
    bias = bias or a.like(np.zeros(units))
    return form.op("FULLY_CONNECTED", rows, weights, bias, into=into).reshaped(*a.shape[:-1], units)


def _swapped(form: Form, x: Value) -> Value:
    return transposed(form, x, *range(x.rank - 2), x.rank - 1, x.rank - 2) if x.rank > 1 else x


@maps("Gemm")
def gemm(
    form: Form,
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
    a, weights = _swapped(form, a) if transA else a, b if transB else _swapped(form, b)
    c = c if beta else None
    if c and beta != 1:
        c = form.each("MUL", c, c.like(beta))
    if c and alpha == 1 and c.shape[-1:] == (c.size,) == weights.shape[:1]:
        return dense(form, a, weights, c.reshaped(-1))
    y = dense(form, a, weights, None)
    y = y if alpha == 1 else form.each("MUL", y, y.like(alpha))
    return form.each("ADD", y, c) if c else y


@maps("MatMul")
def matmul(
    form: Form, a: Value, b: Value, into: Into | None = None, bias: Value | None = None
) -> Value:
    """A vector is a row on the left and a column on the right, as in numpy."""
    rows, columns = a.shape[-2:-1], b.shape[-1:] if b.rank > 1 else ()
    b = b.reshaped(-1, 1) if b.rank == 1 else b
    if b.rank == 2 and (b.is_float or b.is_8_bit):
        return dense(form, a, _swapped(form, b), bias, into).reshaped(*a.shape[:-1], *columns)
    a = a.reshaped(1, -1) if a.rank == 1 else a
    batches = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    factors = [spread(form, each, (*batches, *each.shape[-2:])) for each in (a, b)]
    if len(batches) + 2 > HIGHEST_RANK:
        factors = [each.reshaped(-1, *each.shape[-2:]) for each in factors]
    return form.op("BATCH_MATMUL", *factors, into=into).reshaped(*batches, *rows, *columns)
