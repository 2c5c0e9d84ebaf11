"""One output's error: a heat map with a letter for each cell, and a histogram."""

import math

import numpy as np

from conformance.model import Array

MOST_ELEMENTS = 2**22
MOST_BINS = 60

LETTERS = np.frombuffer(b".aAbBcCdDeEfFgGhH!", np.uint8)
"""From right to worst. Small letters are too low, capitals too high, and "!" is not a number."""
LEVELS = 8


def error_map(
    expected: Array,
    actual: Array,
    limits: tuple[Array, Array],
    wrong: int | None,
    most_cells: int,
    most_values: int,
) -> dict[str, object] | None:
    """`wrong` is the judge's count. None where the tensors are equal.

    Ties and statistics judge by more than limits. Where the limits don't give the judge's count,
    the map marks every difference, and says so.
    """
    shape = expected.shape or (1,)
    expected, actual, low, high = (each.ravel() for each in (expected, actual, *limits))
    with np.errstate(all="ignore"):
        differs = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
        error = np.where(differs, actual.astype(np.float64) - expected, 0)
        marked = differs & ~((actual >= low) & (actual <= high) | np.isnan(low) | np.isnan(high))
    by_bounds = bool(marked.any()) and wrong in (None, np.count_nonzero(marked))
    marked = marked if by_bounds else differs
    if not marked.any():
        return None
    is_finite = np.isfinite(error)
    error[~is_finite] = 0
    largest = float(abs(error[marked]).max())
    level = np.ceil(abs(error) / (largest or 1) * LEVELS).clip(1, LEVELS).astype(np.uint8)
    ranks = np.where(is_finite, 2 * level - (error < 0), len(LETTERS) - 1) * marked
    cells, steps = _shrunk(ranks.reshape(shape), most_cells)
    sizes = np.where(is_finite, abs(error), np.inf)
    worst = np.unravel_index(np.argmax(np.where(marked, sizes, 0)), shape)
    has_values = expected.size <= min(most_values, most_cells)
    return {
        "shape": shape,
        "steps": steps,
        "cells": LETTERS[cells].tobytes().decode(),
        "worst": int(np.ravel_multi_index(tuple(worst // np.array(steps)), cells.shape)),
        "largest": largest,
        "by_bounds": by_bounds,
        "not_finite": int(np.count_nonzero(~is_finite)),
        "histogram": _histogram(error[is_finite], marked[is_finite], expected.dtype.kind != "f"),
        "values": [each.astype(str).tolist() for each in (expected, actual)]
        if has_values
        else None,
    }


def _shrunk(ranks: Array, most: int) -> tuple[Array, list[int]]:
    """The longest axis is halved until it fits. A cell keeps the worst of its elements."""
    steps = [1] * ranks.ndim
    while ranks.size > most:
        axis = int(np.argmax(ranks.shape))
        ranks = np.maximum.reduceat(ranks, np.arange(0, ranks.shape[axis], 2), axis)
        steps[axis] *= 2
    return ranks, steps


def _histogram(error: Array, marked: Array, is_whole: bool) -> dict[str, object]:
    """Bin i is centred on (first + i) * width, so that one is centred on zero."""
    low, high = float(error.min(initial=0)), float(error.max(initial=0))
    least = max((high - low) / (MOST_BINS - 2), float(is_whole)) or 1
    decade = 10.0 ** math.floor(math.log10(least))
    width = next(decade * step for step in (1, 2, 5, 10, 20) if decade * step >= least)
    first = round(low / width)
    bins = np.rint(error / width).astype(np.intp) - first
    size = round(high / width) - first + 1
    return {
        "first": first,
        "width": width,
        "unmarked": np.bincount(bins[~marked], minlength=size).tolist(),
        "marked": np.bincount(bins[marked], minlength=size).tolist(),
    }
