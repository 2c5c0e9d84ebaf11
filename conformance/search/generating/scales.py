"""A quantization for real numbers: snug, loose or saturating, with any zero point."""

import math

import numpy as np

from conformance.model import Array, OperandType, Quantization
from conformance.ops.definition.dice import Dice
from conformance.reference.operands import ASYMMETRIC

SLACKS = {1: 12, 0.4: 1.5, 0.7: 1.5, 1.5: 2, 3: 1}
SCALE_BITS = 10
"""Far fewer than a result has, so that no machine's last digit decides a scale."""


def covering(dice: Dice, type_: OperandType, values: Array, above: float = 0) -> Quantization:
    """The scale is greater than `above`."""
    least, most = type_.integer_range
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    if low == high:
        low, high = -1, 1
    zero = 0
    if type_ in ASYMMETRIC:
        zero = least + round((most - least) * -low / (high - low))
        if dice.chance(0.25):
            zero = dice.pick((least, most, (least + most + 1) // 2, dice.between(least, most)))
    # A side with next to no steps saturates.
    sides = [(high, most - zero), (-low, zero - least)]
    scale = max(reach / steps for reach, steps in sides if steps > 16) or (high - low) / most
    fraction, exponent = math.frexp(max(scale * dice.weighted(SLACKS), above * 1.01, 2**-60))
    bits = 0 if dice.chance(0.2) else SCALE_BITS
    return Quantization(math.ldexp(math.ceil(fraction * 2**bits), exponent - bits), zero)


def akin(dice: Dice, type_: OperandType, other: Quantization) -> Quantization:
    """The same, or the same in just one of the two, which a driver may take for the same."""
    if dice.chance(0.6):
        return other
    if type_ in ASYMMETRIC and dice.chance(0.6):
        least, most = type_.integer_range
        zero = other.zero_point + dice.pick((-1, 1)) * dice.pick((3, 17, 64))
        return other._replace(zero_point=min(max(zero, least), most))
    return other._replace(scale=other.scale * dice.pick((0.5, 2)))


def by_channel(dice: Dice, type_: OperandType, values: Array, dim: int) -> Quantization:
    """Scales up to eight times apart."""
    scale = covering(dice, type_, values).scale
    factors = [dice.pick((0.25, 0.375, 0.5, 1, 1, 1.25, 2)) for _ in range(values.shape[dim])]
    return Quantization(0, 0, tuple(np.multiply(factors, scale).tolist()), dim)
