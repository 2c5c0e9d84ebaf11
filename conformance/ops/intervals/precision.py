"""Defines the precisions that a correct driver may compute in."""

from typing import NamedTuple

import numpy as np

from conformance.model import Array

_FLOAT64_FRACTION_BITS = 52


class Precision(NamedTuple):
    fraction_bits: int
    smallest_normal: float
    largest: float

    @property
    def unit(self) -> float:
        """Returns the relative error of one rounding to the nearest."""
        return 2.0 ** -(self.fraction_bits + 1)

    def outward(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Widens to numbers of this precision, so that any rounding, or none, lies between them.

        A subnormal may be flushed to zero. Both ends become NaN, which stands for "unspecified",
        where either can overflow.
        """
        if low is high and self.holds(low):
            return low, high
        low, high = -self._up(-low), self._up(high)
        is_finite = (low >= -self.largest) & (high <= self.largest)
        if is_finite.all():
            return low, high
        return np.where(is_finite, low, np.nan), np.where(is_finite, high, np.nan)

    def holds(self, values: Array) -> bool:
        """Says whether these are float64 values that are all normal in this precision, or zero."""
        if values.dtype != np.float64 or (values.view(np.uint64) & self._dropped_bits).any():
            return False
        return self.spans(values)

    def spans(self, values: Array) -> bool:
        """Says whether no value is subnormal, too large or NaN in this precision."""
        sizes = abs(values)
        tiny = np.count_nonzero(sizes < self.smallest_normal)
        is_normal = not tiny or tiny == sizes.size - np.count_nonzero(sizes)
        return is_normal and float(sizes.max(initial=0)) <= self.largest

    @property
    def _dropped_bits(self) -> np.uint64:
        return np.uint64(2 ** (_FLOAT64_FRACTION_BITS - self.fraction_bits) - 1)

    def _up(self, values: Array) -> Array:
        values = np.asarray(values, np.float64)
        dropped, is_positive = self._dropped_bits, values > 0
        rounded = ((values.view(np.uint64) + is_positive * dropped) & ~dropped).view(np.float64)
        return np.where(
            abs(values) < self.smallest_normal, is_positive * self.smallest_normal, rounded
        )


HALF = Precision(10, 2.0**-14, 65504.0)
SINGLE = Precision(23, 2.0**-126, float(np.finfo(np.float32).max))
INTEGER = Precision(_FLOAT64_FRACTION_BITS, 0.0, float(np.finfo(np.float64).max))
"""Integer and quantized operations use this, as they round only their result."""
