"""Draws the data and the quantization of tensors, in the patterns that bring out faults.

Each table here maps a choice to the weight with which it is drawn.
"""

import math
from enum import Enum, auto

import numpy as np

from conformance.model import Array, OperandType, Quantization, Shape
from conformance.ops.random.plan import Domain, RejectedDraw
from conformance.ops.random.rng import Rng, unit_uniform
from conformance.reference.validation import ASYMMETRIC


class Pattern(Enum):
    UNIFORM = auto()
    GRID = auto()
    """Values are multiples of a power of two, so sums are exact and there are ties."""
    SPARSE = auto()
    ENDS = auto()
    HIGHEST = auto()
    LOWEST = auto()
    PEAKED = auto()
    """The extremes lie among the last elements, which a short index or a lost tail misses."""


PATTERNS = dict(zip(Pattern, (12, 5, 1.5, 1, 0.7, 0.3, 2.5), strict=True))
PEAK_WINDOW = 8
RANGES = {(-1, 1): 14, (0, 1): 2, (-1, 0): 1.5, (-0.25, 1): 1.5, (0.75, 1): 1}
CASE_WIDE_CHOICES = {
    (None, None): 14,
    (Pattern.UNIFORM, (-1, 1)): 4,  # The judge's statistics need such data.
    (Pattern.GRID, None): 1,
    (Pattern.HIGHEST, (0, 1)): 1,  # This gives the greatest sums.
}

MAGNITUDES = {2**-4: 0.7, 1: 3, 4: 5, 8: 4, 30: 2, 200: 1.5, 3000: 0.6}
EXTREME_MAGNITUDES = {2**-24: 0.3, 2**-12: 0.8, 1e5: 0.8, 1e10: 0.4, 1e17: 0.2}
"""These are added to MAGNITUDES for float32. They would not fit float16."""
QUANTIZED_MAGNITUDES = MAGNITUDES | {2**-24: 0.1, 2**-12: 0.8, 1e5: 0.3, 1e10: 0.05}
"""Extreme magnitudes are rarer here, because they change little but the scale."""
INTEGER_MAGNITUDES = {4: 3, 100: 5, 30_000: 2, 2**30: 1.5, 2**31 - 1: 0.5}
LONG_MAGNITUDES = {2**40: 3, 2**61: 3}
BOUNDARY_EXPONENTS = (-30, -14, -1, 0, 1, 4, 7, 8, 11, 15, 16, 23, 24, 30, 31, 32, 40, 63)
"""At these powers of two, narrower types overflow or stop being exact."""
MAX_BOUNDARY_VALUES = 16
RANGE_FACTORS = {1: 12, 0.4: 1.5, 0.7: 1.5, 1.5: 2, 3: 1}
SCALE_BITS = 10
"""Scales are rounded to so few bits that no machine's last digit can change a case."""


class DataGenerator:
    """Draws the real numbers of one case, which may keep to one pattern or one sign throughout."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._pattern, self._range = rng.weighted(CASE_WIDE_CHOICES)

    def magnitude(self, type_: OperandType, *, is_half: bool) -> float:
        if type_.is_quantized and not is_half:
            return self._rng.weighted(QUANTIZED_MAGNITUDES)
        if not (type_.is_float or type_.is_quantized):
            magnitudes = INTEGER_MAGNITUDES | (LONG_MAGNITUDES if type_.bits == 64 else {})
            return min(self._rng.weighted(magnitudes), type_.integer_range[1])
        return self._rng.weighted(MAGNITUDES if is_half else MAGNITUDES | EXTREME_MAGNITUDES)

    def up_to(self, magnitude: float, shape: Shape, domain: Domain | None = None) -> Array:
        """Returns values no larger than `magnitude`, or else within `domain` if there is one."""
        if domain:
            low, high = domain
            return self._between(low, high if high < math.inf else low + magnitude, shape)
        low, high = self._range or self._rng.weighted(RANGES)
        return self._between(low * magnitude, high * magnitude, shape)

    def as_integers(self, reals: Array, type_: OperandType, *, is_free: bool) -> Array:
        """Fits numbers to a plain integer type. Huge ones get the low bits that a float lacks."""
        least, most = type_.integer_range
        reals = abs(reals) if is_free and not least else reals
        integers = np.asarray(np.clip(reals, max(least, -(2**62)), min(most, 2**62)), np.int64)
        low_bits = (self._uniform(integers.shape) * 1024).astype(np.int64)
        return np.asarray(integers + low_bits * (abs(integers) > 2**53))

    def booleans(self, shape: Shape) -> Array:
        return self._uniform(shape) < self._rng.pick((0.5, 0.5, 0.5, 0.1, 0.9))

    def weights(self, shape: Shape, fan_in: int, terms: int) -> Array:
        """Returns weights that keep a sum as large as its inputs. About `terms` aren't zero."""
        magnitude = math.ldexp(self._rng.pick((1, 2, 2, 4)), -(terms.bit_length() // 2))
        values = self.up_to(magnitude, shape)
        if terms < fan_in:
            values[self._uniform(shape) * fan_in > terms] = 0
        return values

    def with_boundary_values(self, values: Array, max_exponent: int) -> Array:
        """Returns a copy in which a few values are signed zeros, or at or near a power of two."""
        rng, values = self._rng, values.copy()
        for _ in range(min(1 + values.size // 4, MAX_BOUNDARY_VALUES)):
            bits = rng.pick([each for each in BOUNDARY_EXPONENTS if abs(each) <= max_exponent])
            size = rng.pick((0.0, 2.0**bits, 2.0**bits, 2.0**bits + rng.pick((-1, -0.5, 0.5, 1))))
            values.flat[rng.between(0, values.size - 1)] = size * rng.pick((-1, 1))
        return values

    def _uniform(self, shape: Shape) -> Array:
        key = int(self._rng.unit() * 2**53)
        return unit_uniform(key, np.arange(math.prod(shape))).reshape(shape)

    def _between(self, low: float, high: float, shape: Shape) -> Array:
        rng, fractions = self._rng, self._uniform(shape or (1,))
        pattern = self._pattern or rng.weighted(PATTERNS)
        if pattern is Pattern.ENDS:
            fractions = fractions.round()
        elif pattern in (Pattern.HIGHEST, Pattern.LOWEST):
            fractions *= rng.pick((0, 0.05))
            fractions = 1 - fractions if pattern is Pattern.HIGHEST else fractions
        elif pattern is Pattern.PEAKED:
            fractions = 0.1 + 0.8 * fractions
            for extreme in (0, 1):
                fractions.flat[-rng.between(1, min(fractions.size, PEAK_WINDOW))] = extreme
        values = low + (high - low) * fractions
        if pattern is Pattern.GRID:
            grain = math.ldexp(1, math.frexp(high - low)[1] - rng.between(3, 6))
            values = (np.rint(values / grain) * grain).clip(low, high)
        elif pattern is Pattern.SPARSE and low <= 0 <= high:
            values[self._uniform(values.shape) < 0.7] = 0
        return values.reshape(shape)


def quantization_for(rng: Rng, type_: OperandType, values: Array, above: float = 0) -> Quantization:
    """Returns a tight, loose or saturating quantization for values, with a scale over `above`."""
    least, most = type_.integer_range
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    if low == high:
        low, high = -1, 1
    zero = 0
    if type_ in ASYMMETRIC:
        zero = least + round((most - least) * -low / (high - low))
        if rng.chance(0.25):
            zero = rng.pick((least, most, (least + most + 1) // 2, rng.between(least, most)))
    # A side of the zero point that has hardly any steps is left to saturate.
    sides = [(high, most - zero), (-low, zero - least)]
    scale = (
        max(reach / steps for reach, steps in sides if steps > min(16, most // 2))
        or (high - low) / most
    )
    fraction, exponent = math.frexp(max(scale * rng.weighted(RANGE_FACTORS), above * 1.01, 2**-60))
    bits = 0 if rng.chance(0.2) else SCALE_BITS
    return Quantization(math.ldexp(math.ceil(fraction * 2**bits), exponent - bits), zero)


def similar_quantization(rng: Rng, type_: OperandType, other: Quantization) -> Quantization:
    """Returns `other`, perhaps with its scale or zero point changed, which a driver may miss."""
    if rng.chance(0.6):
        return other
    if type_ in ASYMMETRIC and rng.chance(0.6):
        least, most = type_.integer_range
        zero = other.zero_point + rng.pick((-1, 1)) * rng.pick((3, 17, 64))
        return other._replace(zero_point=min(max(zero, least), most))
    return other._replace(scale=other.scale * rng.pick((0.5, 2)))


def per_block_quantization(rng: Rng, type_: OperandType, values: Array) -> Quantization:
    """Returns a scale for each block of each row, which float16 holds, or rejects the draw."""
    length = values.shape[-1]
    size = 32 if length % 32 == 0 and rng.chance(0.8) else rng.divisor(length)
    scales = per_channel_quantization(rng, type_, values.reshape(-1, size), 0).channel_scales
    halves = np.array(scales, np.float16)
    if not (np.isfinite(halves) & (halves >= np.finfo(np.float16).smallest_normal)).all():
        raise RejectedDraw
    return Quantization(channel_scales=tuple(halves.tolist()), block_size=size)


def per_channel_quantization(rng: Rng, type_: OperandType, values: Array, dim: int) -> Quantization:
    """Returns a scale for each channel. They are up to eight times apart."""
    scale = quantization_for(rng, type_, values).scale
    factors = [rng.pick((0.25, 0.375, 0.5, 1, 1, 1.25, 2)) for _ in range(values.shape[dim])]
    return Quantization(0, 0, tuple(np.multiply(factors, scale).tolist()), dim)
