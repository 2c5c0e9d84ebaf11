"""Judges results that are right in more than one way: tied indices, and rows in any order."""

from collections.abc import Callable, Sequence

import numpy as np

from conformance.model import Array
from conformance.ops.intervals.bounds import Bounds, Picks


def right_picks(picks: Picks, indices: Array) -> Array:
    """Marks the indices that exist, can tie for their place, and aren't repeats in their row."""
    rows = indices.reshape(picks.wanted_low.shape).astype(np.int64)
    exists = (rows >= 0) & (rows < picks.low.shape[-1])
    low, high = (np.take_along_axis(end, rows * exists, -1) for end in (picks.low, picks.high))
    can_tie = ~((low > picks.wanted_high) | (high < picks.wanted_low))
    order = rows.argsort(kind="stable")
    is_repeat = np.zeros(rows.shape, bool)
    repeats = np.diff(np.take_along_axis(rows, order, -1)) == 0
    np.put_along_axis(is_repeat, order[..., 1:], repeats, -1)
    return np.reshape(exists & can_tie & ~is_repeat, indices.shape)


def in_expected_order(
    bounds: Sequence[Bounds],
    limits_of: Callable[[int], tuple[Array, Array]],
    outputs: Sequence[Array],
) -> list[Array]:
    """Returns the outputs, with each row that may be shuffled moved to where it fits best."""
    ordered = list(outputs)
    for shuffle in {each.shuffle for each in bounds if each.shuffle}:
        members = [i for i, each in enumerate(bounds) if each.shuffle is shuffle]
        groups = shuffle.groups.ravel()
        if not groups.size or any(outputs[i].shape != bounds[i].low.shape for i in members):
            continue
        actual, low, high = (
            np.hstack([each.reshape(groups.size, -1) for each in arrays], dtype=np.float64)
            for arrays in zip(*((outputs[i], *limits_of(i)) for i in members), strict=True)
        )
        order = _matching(groups, actual, low, high)
        for i in members:
            ordered[i] = outputs[i].reshape(groups.size, -1)[order].reshape(outputs[i].shape)
    return ordered


def _matching(groups: Array, actual: Array, low: Array, high: Array) -> Array:
    """Picks for each place the unused row of its group with the fewest values out of limits.

    Among equally good rows it takes the one nearest to the middle of the limits.
    """
    order = np.arange(groups.size)
    is_free = np.ones(groups.size, bool)
    for place, group in enumerate(groups):
        rows = np.flatnonzero(is_free & (groups == group))
        misses = ((actual[rows] < low[place]) | (actual[rows] > high[place])).sum(axis=1)
        distances = np.nansum(abs(actual[rows] - (low[place] + high[place]) / 2), axis=1)
        order[place] = rows[np.lexsort([distances, misses])[0]]
        is_free[order[place]] = False
    return order
