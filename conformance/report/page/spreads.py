"""Makes the pictures of an imprecise output: its rounding's bias, or the bits that it has right."""

import math

import numpy as np

from conformance.judge.statistics import usable_roundings
from conformance.model import Array, Operand

MOST_BINS = 60
SIGNIFICANT_BITS = {"bfloat16": 8, "float16": 11, "float32": 24}
MOST_BITS = 28


def spreads_of(
    output: Operand, expected: Array, actual: Array, unrounded: Array | None
) -> list[dict[str, object]]:
    """Returns histograms whose bin i starts at (first + i) * width."""
    if expected.dtype.kind == "f":
        return [_correct_bits(expected, actual)]
    if unrounded is None:  # It isn't stored for a large tensor, or by release 0.1.0.
        errors = actual.ravel() - expected.ravel().astype(np.float64)
        return [_bias("The bias", "the reference's result", errors)]
    band = {"band": (-0.5, 0.5, "correct rounding")}
    remark = " Those that are clamped or near a tie are left out."
    sides = ((side, actual[at] - unrounded[at]) for side, at in usable_roundings(unrounded, output))
    return [
        _bias(f"The bias {side} zero", "the exact result", errors, remark) | band
        for side, errors in sides
    ]


def _bias(title: str, reference: str, errors: Array, remark: str = "") -> dict[str, object]:
    low, high, mean = min(errors.min(), -1), max(errors.max(), 1), float(errors.mean())
    width = math.ceil(10 * (high - low) / MOST_BINS) / 10
    first = math.floor(low / width) - 1
    bins = np.floor(errors / width).astype(np.intp) - first
    caption = f"{errors.size:,} elements are {mean:+.2f} steps off on average, not 0.{remark}"
    return {
        "title": title,
        "axis": f"steps from {reference}",
        "first": first,
        "width": width,
        "counts": np.bincount(bins, minlength=math.ceil(high / width) - first + 1).tolist(),
        "marks": [(mean, f"mean {mean:+.2f}")],
        "caption": caption,
    }


def _correct_bits(expected: Array, actual: Array) -> dict[str, object]:
    with np.errstate(all="ignore"):
        bits = -np.log2(abs(actual / expected.astype(np.float64) - 1)).ravel()
    bits = bits[np.isfinite(bits)].clip(0, MOST_BITS - 1)
    median = f", and half of them have over {np.median(bits):.1f} bits right" if bits.size else ""
    return {
        "title": "The precision",
        "axis": "significant bits that are right",
        "first": 0,
        "width": 1,
        "counts": np.bincount(bits.astype(np.intp), minlength=MOST_BITS).tolist(),
        "marks": [(size, name) for name, size in SIGNIFICANT_BITS.items()],
        "caption": f"{bits.size:,} elements differ from a nonzero right value{median}.",
    }
