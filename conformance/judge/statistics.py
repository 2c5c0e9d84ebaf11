"""Finds faults that only many elements together show: lost precision and biased rounding.

The thresholds are effect sizes, not significance tests. `docs/judging.md` gives the reasons.
"""

import math
from collections.abc import Iterator

import numpy as np

from conformance.model import Array, Operand
from conformance.ops.intervals.bounds import DotErrors

FEWEST_SUMS = 64  # Correct drivers stay as far below the limit with so few as with thousands.
TOSA_VARIANCE_PER_TERM = 1.6
TOSA_LIMIT_FACTOR = 10  # Winograd's method alone passes TOSA's own limit 1.7 times.
FORMATS_BY_BITS = {8: "bfloat16", 11: "float16"}

FEWEST_ROUNDINGS = 500
NEAR_TIE = 0.05
LARGEST_BIAS = 0.35  # Double rounding reaches 0.33; truncation gives 0.5.
# On clustered fractions it can reach more, but it is never over 0.75 off. Truncation often is.
BEYOND_DOUBLE_ROUNDING, LEAST_FAR_SHARE = 0.76, 0.05
FRACTION_BINS, FEWEST_BINS_USED = 8, 6


def lost_precision(expected: Array, actual: Array, errors: DotErrors, specified: Array) -> str:
    """Says how many significant bits the sums kept if they kept too few, and otherwise ""."""
    used = usable_sums(expected, errors, specified)
    if not used.any():
        return ""
    wanted = expected[used].astype(np.float64)
    error = actual[used] - wanted
    if np.mean((error / errors.units[used]) ** 2) <= largest_variance(errors):
        return ""
    bits = math.floor(math.log2(np.linalg.norm(wanted) / np.linalg.norm(error)))
    known = [name for size, name in FORMATS_BY_BITS.items() if abs(bits - size) <= 1]
    return f"about {bits} significant bits" + "".join(f": looks like {name}" for name in known)


def usable_sums(expected: Array, errors: DotErrors, specified: Array) -> Array:
    """Marks the results that show a driver's precision, or none if there are too few of them."""
    used = specified & _is_unclamped(expected) & (errors.units > 0)
    return np.asarray(used & (np.count_nonzero(used) >= FEWEST_SUMS))


def largest_variance(errors: DotErrors) -> float:
    """Returns the greatest mean squared error, in units, that a correct driver may have."""
    return TOSA_LIMIT_FACTOR * TOSA_VARIANCE_PER_TERM * (errors.terms + 1)


def rounding_bias(unrounded: Array, actual: Array, output: Operand) -> str:
    """Describes the bias of quantized results that are truncated, not rounded, or returns ""."""
    for side, chosen in usable_roundings(unrounded, output):
        errors = actual[chosen] - unrounded[chosen]
        bias = errors.mean()
        far_share = np.mean(errors * np.sign(bias) > BEYOND_DOUBLE_ROUNDING)
        if abs(bias) > LARGEST_BIAS and far_share > LEAST_FAR_SHARE:
            return f"{side} zero, results are {bias:+.2f} steps off on average: not rounded"
    return ""


def usable_roundings(unrounded: Array, output: Operand) -> Iterator[tuple[str, Array]]:
    """Yields each side of zero that has enough results to show the rounding, with their mask."""
    if unrounded.size < FEWEST_ROUNDINGS:
        return
    least, most = output.type.integer_range
    fractions = unrounded % 1
    used = (unrounded > least) & (unrounded < most) & (abs(fractions - 0.5) > NEAR_TIE)
    used &= _is_unclamped(unrounded)
    zero = output.quantization.zero_point
    for side, is_there in (("above", unrounded > zero), ("below", unrounded < zero)):
        chosen = used & is_there
        if np.count_nonzero(chosen) >= FEWEST_ROUNDINGS and _is_spread(fractions[chosen]):
            yield side, chosen


def _is_unclamped(values: Array) -> Array:
    """Marks all but the least and greatest values, where an activation leaves many results."""
    return np.asarray(
        (values > np.fmin.reduce(values, None)) & (values < np.fmax.reduce(values, None))
    )


def _is_spread(fractions: Array) -> bool:
    """Says whether the fractions vary. If they are all alike, even correct rounding is biased."""
    shares = np.histogram(fractions, FRACTION_BINS, (0, 1))[0] / fractions.size
    return bool(np.count_nonzero(shares > 0.02) >= FEWEST_BINS_USED and shares.max() < 0.3)
