"""Random real numbers for tensors, in the patterns that bring out faults."""

import math
from enum import Enum, auto

import numpy as np

from conformance.cases.randomness import unit_uniform
from conformance.model import Array, OperandType, Shape
from conformance.ops.definition.dice import Dice
from conformance.ops.definition.sketch import Domain


class Pattern(Enum):
    UNIFORM = auto()
    GRID = auto()
    """Sums are exact on it, and there are ties."""
    SPARSE = auto()
    ENDS = auto()
    HIGHEST = auto()
    LOWEST = auto()
    PEAKED = auto()
    """The extremes lie among the last elements, which a short index or a lost tail misses."""


PATTERNS = dict(zip(Pattern, (12, 5, 1.5, 1, 0.7, 0.3, 2.5), strict=True))
PEAK_REACH = 8
SIDES = {(-1, 1): 14, (0, 1): 2, (-1, 0): 1.5, (-0.25, 1): 1.5, (0.75, 1): 1}
HABITS = {
    (None, None): 14,
    (Pattern.UNIFORM, (-1, 1)): 4,  # What the judge's statistics need.
    (Pattern.GRID, None): 1,
    (Pattern.HIGHEST, (0, 1)): 1,  # The greatest sums.
}

MAGNITUDES = {2**-4: 0.7, 1: 3, 4: 5, 8: 4, 30: 2, 200: 1.5, 3000: 0.6}
FAR_MAGNITUDES = {2**-24: 0.3, 2**-12: 0.8, 1e5: 0.8, 1e10: 0.4, 1e17: 0.2}
"""Not for float16."""
SCALED_MAGNITUDES = MAGNITUDES | {2**-24: 0.1, 2**-12: 0.8, 1e5: 0.3, 1e10: 0.05}
"""For quantized types, where a far one changes little but the scale."""
INTEGER_MAGNITUDES = {4: 3, 100: 5, 30_000: 2, 2**30: 1.5, 2**31 - 1: 0.5}
LANDMARK_BITS = (-30, -14, -1, 0, 1, 4, 7, 8, 11, 15, 16, 23, 24, 30, 31, 32, 40, 63)
"""Where narrower types end, or stop being exact."""
MOST_LANDMARKS = 16


class Numbers:
    """For one case, which may keep to one pattern or to one side of zero throughout."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._pattern, self._sides = dice.weighted(HABITS)

    def magnitude(self, type_: OperandType, *, is_half: bool) -> float:
        if type_.is_quantized and not is_half:
            return self._dice.weighted(SCALED_MAGNITUDES)
        if not (type_.is_float or type_.is_quantized):
            return self._dice.weighted(INTEGER_MAGNITUDES)
        return self._dice.weighted(MAGNITUDES if is_half else MAGNITUDES | FAR_MAGNITUDES)

    def up_to(self, magnitude: float, shape: Shape, domain: Domain | None = None) -> Array:
        if domain:
            low, high = domain
            return self._between(low, high if high < math.inf else low + magnitude, shape)
        low, high = self._sides or self._dice.weighted(SIDES)
        return self._between(low * magnitude, high * magnitude, shape)

    def truths(self, shape: Shape) -> Array:
        return self._shares(shape) < self._dice.pick((0.5, 0.5, 0.5, 0.1, 0.9))

    def weights(self, shape: Shape, fan_in: int, terms: int) -> Array:
        """About `terms` of each sum aren't zero, and the sum is about as large as its inputs."""
        magnitude = math.ldexp(self._dice.pick((1, 2, 2, 4)), -(terms.bit_length() // 2))
        values = self.up_to(magnitude, shape)
        if terms < fan_in:
            values[self._shares(shape) * fan_in > terms] = 0
        return values

    def with_landmarks(self, values: Array, most_bits: int) -> Array:
        """A few become zeros of either sign, or lie at or beside a power of two."""
        dice, values = self._dice, values.copy()
        for _ in range(min(1 + values.size // 4, MOST_LANDMARKS)):
            bits = dice.pick([each for each in LANDMARK_BITS if abs(each) <= most_bits])
            size = dice.pick((0.0, 2.0**bits, 2.0**bits, 2.0**bits + dice.pick((-1, -0.5, 0.5, 1))))
            values.flat[dice.between(0, values.size - 1)] = size * dice.pick((-1, 1))
        return values

    def _shares(self, shape: Shape) -> Array:
        key = int(self._dice.unit() * 2**53)
        return unit_uniform(key, np.arange(math.prod(shape))).reshape(shape)

    def _between(self, low: float, high: float, shape: Shape) -> Array:
        dice, shares = self._dice, self._shares(shape)
        pattern = self._pattern or dice.weighted(PATTERNS)
        if pattern is Pattern.ENDS:
            shares = shares.round()
        elif pattern in (Pattern.HIGHEST, Pattern.LOWEST):
            shares *= dice.pick((0, 0.05))
            shares = 1 - shares if pattern is Pattern.HIGHEST else shares
        elif pattern is Pattern.PEAKED:
            shares = 0.1 + 0.8 * shares
            for extreme in (0, 1):
                shares.flat[-dice.between(1, min(shares.size, PEAK_REACH))] = extreme
        values = low + (high - low) * shares
        if pattern is Pattern.GRID:
            grain = math.ldexp(1, math.frexp(high - low)[1] - dice.between(3, 6))
            values = (np.rint(values / grain) * grain).clip(low, high)
        elif pattern is Pattern.SPARSE and low <= 0 <= high:
            values[self._shares(shape) < 0.7] = 0
        return values
