"""Joins the bounds of a large operation's parts into those of its whole result."""

from dataclasses import replace

import numpy as np

from conformance.model import Array
from conformance.model.chunks import sample_positions
from conformance.ops import Op
from conformance.ops.intervals.arithmetic import RANDOM_HEAD, looks_random
from conformance.ops.intervals.bounds import Bounds, DotErrors
from conformance.reference.parts import Part

SAMPLE_SIZE = 2**19
"""The statistics judge about this many results of a large tensor. More would tell nothing new."""


class JoinedBounds:
    """JoinedBounds collects the Bounds of each part, and a sample of what the statistics need."""

    def __init__(self, op: Op, result: Array) -> None:
        self._op, self._result = op, result
        self._low, self._high = (np.empty(result.shape, result.dtype) for _ in range(2))
        self._step = max(result.size // SAMPLE_SIZE, 1)
        self._positions: list[Array] = []
        self._samples: list[Bounds] = []

    def add(self, part: Part, bounds: Bounds) -> None:
        self._low[part.region], self._high[part.region] = bounds.low, bounds.high
        inside = sample_positions(bounds.low.size, self._step)
        starts = (each.start or 0 for each in part.region)
        index = tuple(map(np.add, np.unravel_index(inside, part.shape), starts))
        self._positions.append(np.ravel_multi_index(index, self._result.shape))
        errors, unrounded, nothing = bounds.dot_errors, bounds.unrounded, np.empty(0)
        units = errors.units.flat[inside] if errors else np.zeros(inside.size)
        self._samples.append(
            replace(
                bounds,
                low=nothing,
                high=nothing,
                unrounded=None if unrounded is None else unrounded.flat[inside],
                dot_errors=DotErrors(units, errors.terms if errors else 0),
            )
        )

    def bounds(self) -> Bounds:
        if any(each.any_shape for each in self._samples):
            return Bounds.anything(self._result, any_shape=True)
        low, high = self._low, self._high
        if np.array_equal(low, self._result) and np.array_equal(high, self._result):
            low = high = self._result  # That saves two copies.
        unrounded = [each.unrounded for each in self._samples if each.unrounded is not None]
        units, terms = zip(*(e.dot_errors for e in self._samples if e.dot_errors), strict=True)
        has_errors = any(terms) and self._has_random_factors()
        return Bounds(
            low,
            high,
            is_rounded=self._samples[0].is_rounded,
            unrounded=np.concatenate(unrounded) if len(unrounded) == len(units) else None,
            dot_errors=DotErrors(np.concatenate(units), max(terms)) if has_errors else None,
            sampled=np.concatenate(self._positions),
        )

    def _has_random_factors(self) -> bool:
        """Asks it of the whole, since one part's few weights may look random by chance."""
        factors = (getattr(self._op, slot.name).data for slot in self._op.input_slots[:2])
        return all(looks_random(each.flat[:RANDOM_HEAD].astype(np.float64)) for each in factors)
