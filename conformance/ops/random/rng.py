"""Makes random choices that favor edge cases, and are the same on every machine."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isqrt
from typing import TypeVar

import numpy as np

from conformance.model import Array

T = TypeVar("T")

SMALL_SIZES = (1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12)
LARGE_POWERS = (16, 16, 16, 16, 32, 32, 32, 64, 64, 128, 256, 256, 512, 1024)


class Rng:
    """Makes every choice from `unit`, which gives numbers in [0, 1).

    Of Python's generator, only `random()` is promised never to change.
    """

    def __init__(self, unit: Callable[[], float]) -> None:
        self.unit = unit

    def chance(self, probability: float) -> bool:
        return self.unit() < probability

    def between(self, low: int, high: int) -> int:
        """Returns a whole number from `low` to `high`, both included."""
        return low + int(self.unit() * (high - low + 1))

    def biased_to_ends(self, low: int, high: int) -> int:
        """Returns `low`, `high` or any number of that range, each a third of the time."""
        return self.pick((low, high, self.between(low, high)))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.unit() * len(options))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        left = self.unit() * sum(weights.values())
        for option, weight in weights.items():
            if (left := left - weight) < 0:
                return option
        return option

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.unit())

    def small(self) -> int:
        """Returns a small count, as for a stride, a block's side or a number of groups."""
        return (
            self.pick((1, 1, 1, 1, 2, 2, 2, 3, 3, 4)) if self.chance(0.95) else self.between(5, 9)
        )

    def size(self, most: int = 2**11) -> int:
        """Returns a dimension: mostly a small one, and otherwise one near a power of two."""
        if self.chance(0.85):
            size = self.pick(SMALL_SIZES)
        else:
            size = self.pick(LARGE_POWERS) + self.pick((-1, 0, 1, 1, 3))
        return size if size <= most else self.between(1, max(most, 1))

    def divisor(self, number: int) -> int:
        lesser = [each for each in range(1, isqrt(number) + 1) if number % each == 0] or [1]
        divisor = self.pick(lesser)
        return divisor if self.chance(0.5) else max(number // divisor, 1)


def stream_key(*names: object) -> int:
    """Hashes names into the 64-bit key of a random stream."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:8], "little")


def unit_uniform(key: int, positions: Array) -> Array:
    """Returns the numbers in [0, 1) at these positions of the key's SplitMix64 stream."""
    state = (positions.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
    numbers: Array = ((state ^ (state >> 31)) >> 11) * 2.0**-53
    return numbers
