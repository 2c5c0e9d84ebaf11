"""Ways of adding, rounding and approximating that correct hardware has."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from conformance.model import Array

Order: TypeAlias = Callable[[Array], Array]
"""Adds along the first axis, rounding each step to the terms' type."""
Rounding: TypeAlias = Callable[[Array], Array]

LANES = 8
MOST_PRODUCTS = 2**19
"""In one matrix product. Past it, runs of them are added as by a dot-product instruction."""
EXP_DEGREE = 6


def sequential(terms: Array) -> Array:
    return np.asarray(np.add.accumulate(terms)[-1])


def backwards(terms: Array) -> Array:
    return sequential(terms[::-1])


def pairwise(terms: Array) -> Array:
    while len(terms) > 1:
        pairs = runs(terms, 2)
        terms = pairs[:, 0] + pairs[:, 1]
    return np.asarray(terms[0])


def in_lanes(terms: Array) -> Array:
    return pairwise(sequential(runs(terms, LANES)) if len(terms) > LANES else terms)


def runs(terms: Array, length: int) -> Array:
    """Cut the first axis into runs, the last of which zeros fill."""
    filler = np.zeros((-len(terms) % length, *terms.shape[1:]), terms.dtype)
    return np.concatenate([terms, filler]).reshape(-1, length, *terms.shape[1:])


def matmul(left: Array, right: Array, order: Order) -> Array:
    """Both have the same rank, of at least 2."""
    columns, rows = np.moveaxis(left, -1, 0), np.moveaxis(right, -2, 0)
    run = min(math.ceil(left.size * right.shape[-1] / MOST_PRODUCTS), len(rows))
    if run == 1:
        return order(columns[..., np.newaxis] * rows[..., np.newaxis, :])
    columns, rows = (runs(each.astype(np.float32), run) for each in (columns, rows))
    return order((np.moveaxis(columns, 1, -1) @ np.moveaxis(rows, 1, -2)).astype(left.dtype))


def ties_away(steps: Array) -> Array:
    return np.asarray(np.trunc(steps + np.copysign(0.5, steps)))


def ties_up(steps: Array) -> Array:
    return np.asarray(np.floor(steps + 0.5))


def ties_to_zero(steps: Array) -> Array:
    return np.asarray(np.copysign(np.ceil(abs(steps) - 0.5), steps))


def twice(steps: Array) -> Array:
    """A rounding multiply, then a rounding shift. A shift by one bit is the worst."""
    return ties_away(ties_up(steps * 2) / 2)


def polynomial_exp(x: Array, degree: int = EXP_DEGREE) -> Array:
    """A power of two times a Taylor series in float32."""
    reduced = np.clip(x.astype(np.float64), -750, 750)
    powers = np.nan_to_num(np.rint(reduced / math.log(2)))
    rest = (reduced - powers * math.log(2)).astype(np.float32)
    series = np.ones_like(rest)
    for term in range(degree, 0, -1):
        series = 1 + series * rest / term
    return np.asarray(np.ldexp(series.astype(np.float64), powers.astype(np.int32)), x.dtype)


def flushed(floats: Array) -> Array:
    return np.where(abs(floats) < np.finfo(floats.dtype).smallest_normal, 0, floats)
