"""Defines Bounds, which describe every value that a correct driver may hold in one tensor."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from conformance.model import Array


class Picks(NamedTuple):
    """Describes the right indices of the greatest scores, where ties leave a choice.

    An index is right for a place if its score can equal the score that belongs there, and no other
    place of its row has it. Scores are [..., candidates], and what is wanted is [..., places].
    """

    low: Array
    high: Array
    wanted_low: Array
    wanted_high: Array


@dataclass(frozen=True, eq=False)
class Shuffle:
    """Lets rows of one group come in any order, the same in each tensor that shares this object.

    `groups` has the shape of those tensors' leading dimensions.
    """

    groups: Array


class DotErrors(NamedTuple):
    """Holds each element's unit of error and the sums' length, for dot products' statistics."""

    units: Array
    terms: int


@dataclass(frozen=True, eq=False)
class Bounds:
    """Holds each element's least and greatest value in the tensor's own type and layout.

    In a float tensor, NaN marks an element that is unspecified.
    """

    low: Array
    high: Array
    picks: Picks | None = None
    shuffle: Shuffle | None = None
    any_shape: bool = False
    is_rounded: bool = False
    """Says whether any arithmetic led here. If not, not even CTS's tolerance is granted."""
    unrounded: Array | None = None
    """Holds a quantized result before rounding, in stored units, if its inputs were certain."""
    dot_errors: DotErrors | None = None
    sampled: Array | None = None
    """Holds the flat positions to which `unrounded` and `dot_errors` are kept in a large tensor."""

    @classmethod
    def exactly(cls, values: Array) -> Self:
        return cls(values, values)

    @classmethod
    def anything(cls, like: Array, *, any_shape: bool = False) -> Self:
        low, high = (np.full_like(like, end) for end in whole_range(like))
        return cls(low, high, any_shape=any_shape)

    def sample_of(self, values: Array) -> Array:
        """Returns the elements of a tensor that `unrounded` and `dot_errors` describe."""
        return values if self.sampled is None else np.asarray(values.flat[self.sampled])

    def unsampled(self) -> Self:
        """Returns them with their statistics in the tensor's shape, and blank outside a sample."""
        if (positions := self.sampled) is None:
            return self

        def spread(sample: Array, blank: float) -> Array:
            whole = np.full(self.low.shape, blank)
            whole.flat[positions] = sample
            return whole

        errors = self.dot_errors
        errors = errors and errors._replace(units=spread(errors.units, 0))
        unrounded = None if self.unrounded is None else spread(self.unrounded, np.nan)
        return replace(self, unrounded=unrounded, dot_errors=errors, sampled=None)

    @property
    def is_certain(self) -> bool:
        return not self.any_shape and np.array_equal(self.low, self.high)

    @property
    def is_unspecified(self) -> Array:
        if self.low.dtype.kind == "f":
            return np.asarray(np.isnan(self.low) | np.isnan(self.high))
        least, most = whole_range(self.low)
        return np.asarray((self.low == least) & (self.high == most))


def whole_range(like: Array) -> tuple[float, float]:
    """Returns the ends that mark an unspecified element of this array's type."""
    if like.dtype.kind in "iu":
        return np.iinfo(like.dtype).min, np.iinfo(like.dtype).max
    return (np.nan, np.nan) if like.dtype.kind == "f" else (False, True)
