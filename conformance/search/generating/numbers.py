"""Random real numbers for a tensor, in the patterns that bring out faults."""

import math

import numpy as np

from conformance.cases.randomness import unit_uniform
from conformance.model import Array, OperandType, Shape
from conformance.ops.definition.dice import Dice
from conformance.ops.definition.sketch import Domain

MAGNITUDES = {2**-4: 0.5, 1: 3, 4: 5, 8: 4, 30: 2, 200: 1.5, 3000: 0.4}
SINGLE_MAGNITUDES = MAGNITUDES | {2**-10: 0.2, 1e6: 0.4}
INTEGER_MAGNITUDES = {4: 3, 100: 5, 30_000: 2, 2**30: 1.5, 2**31 - 1: 0.5}
SIDES = {(-1, 1): 14, (0, 1): 2, (-1, 0): 1.5, (-0.25, 1): 1.5, (0.75, 1): 1}
PATTERNS = {"uniform": 12, "grid": 5, "sparse": 1.5, "ends": 1, "highest": 0.5, "lowest": 0.2}


def any_magnitude(dice: Dice, type_: OperandType, *, is_half: bool) -> float:
    if not (type_.is_float or type_.is_quantized):
        return dice.weighted(INTEGER_MAGNITUDES)
    return dice.weighted(MAGNITUDES if is_half else SINGLE_MAGNITUDES)


def span(dice: Dice, magnitude: float, domain: Domain | None) -> Domain:
    if domain and math.isfinite(domain[1]):
        return domain
    if domain:
        return domain[0], domain[0] + magnitude
    low, high = dice.weighted(SIDES)
    return low * magnitude, high * magnitude


def units(dice: Dice, shape: Shape) -> Array:
    return unit_uniform(int(dice.unit() * 2**53), np.arange(math.prod(shape))).reshape(shape)


def numbers(dice: Dice, shape: Shape, low: float, high: float) -> Array:
    """On a grid, sums are exact, and there are ties."""
    pattern = dice.weighted(PATTERNS)
    if pattern in ("highest", "lowest"):
        return np.full(shape, high if pattern == "highest" else low, np.float64)
    shares = units(dice, shape)
    values = low + (high - low) * (shares.round() if pattern == "ends" else shares)
    if pattern == "grid":
        grain = math.ldexp(1, math.frexp(high - low)[1] - dice.between(3, 6))
        return np.asarray((np.rint(values / grain) * grain).clip(low, high))
    if pattern == "sparse" and low <= 0 <= high:
        values[units(dice, shape) < 0.7] = 0
    return values


def truths(dice: Dice, shape: Shape) -> Array:
    return units(dice, shape) < dice.pick((0.5, 0.5, 0.5, 0.1, 0.9))


def weights(dice: Dice, shape: Shape, fan_in: int, terms: int) -> Array:
    """About `terms` in each sum aren't zero, and the sums are about as large as what they weigh."""
    magnitude = math.ldexp(dice.pick((1, 2, 2, 4)), -(terms.bit_length() // 2))
    values = numbers(dice, shape, *span(dice, magnitude, None))
    if terms < fan_in:
        values[units(dice, shape) * fan_in > terms] = 0
    return values
