"""Computes sigmoid, tanh and normalization in 16-bit fixed point, as gemmlowp and TFLite do.

They stray from the true functions by up to 0.0004, and CTS's QUANTIZED_LSTM vectors hold those
errors. Numbers here are real, and lie on a grid with some number of fraction bits.
"""

import numpy as np

from conformance.model import Array

ALMOST_ONE = 1 - 2**-15
"""This is the largest number with 15 fraction bits, which is used for 1."""

NORMALIZED_BITS = 10

SIGMOID_ERROR, TANH_ERROR = 2**-12, 2**-11
"""Any 16-bit sigmoid and tanh may stray by this much. The two here stay within it."""


def sigmoid(x: Array) -> Array:
    upper = np.minimum(_two_over_one_plus(_exp_of_minus(abs(x))) / 2, ALMOST_ONE)
    return np.select([x > 0, x < 0], [upper, ALMOST_ONE - upper], 0.5)


def tanh(x: Array) -> Array:
    upper = np.minimum(_two_over_one_plus(_exp_of_minus(2 * abs(x))) - 1, ALMOST_ONE)
    return np.asarray(np.sign(x) * upper)


def normalize(steps: Array) -> Array:
    """Normalizes each row of whole numbers by a whole variance. The result is rounded twice."""
    variance = np.maximum(np.floor(steps.var(axis=1, keepdims=True)), 1)
    normalized = (steps - steps.mean(axis=1, keepdims=True)) / np.sqrt(variance)
    # The inverse root is kept as a multiplier and a shift, which grows with the variance's bits.
    shift = np.maximum(np.frexp(variance)[1] // 2 - 3, 0)
    return _shifted(_rounded(normalized, NORMALIZED_BITS + shift), NORMALIZED_BITS)


def _rounded(x: Array | float, bits: Array | int = 15) -> Array:
    """Rounds as a fixed-point product does: ties go up."""
    return np.asarray(np.floor(x * 2**bits + 0.5) / 2**bits)


def _shifted(x: Array, bits: int = 15) -> Array:
    """Rounds as a division by a power of two does: ties go away from zero."""
    return np.asarray(np.sign(x) * _rounded(abs(x), bits))


def _exp_of_minus(x: Array) -> Array:
    """Uses Taylor's series around -1/8 for what whole quarters leave, then a factor per bit."""
    x = np.clip(_rounded(x), 2**-15, 32)
    quarters = np.ceil(4 * x).astype(np.int64) - 1
    d = quarters / 4 - x + 1 / 8
    d2 = _rounded(d * d)
    d3, d4 = _rounded(d2 * d), _rounded(d2 * d2)
    series = d + _shifted((_rounded((_shifted(d4 / 4) + d3) * _rounded(1 / 3)) + d2) / 2)
    center = _rounded(np.exp(-1 / 8))
    result = np.minimum(center + _rounded(center * series), ALMOST_ONE)
    for bit in range(7):
        factor = _rounded(np.exp(-(2**bit) / 4))
        result = np.where(quarters >> bit & 1, _rounded(result * factor), result)
    return np.asarray(result)


def _two_over_one_plus(x: Array) -> Array:
    """Takes three Newton steps from the best straight line, for x from 0 to 1."""
    half = _rounded((x + ALMOST_ONE) / 2)
    guess = _rounded(48 / 17, 13) + _rounded(half * _rounded(-32 / 17, 13), 13)
    for _ in range(3):
        guess = guess + _rounded(guess * (1 - _rounded(half * guess, 13)), 11)
    return np.asarray(guess)
