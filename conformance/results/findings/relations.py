"""What follows from several features together: a stride above the window, say."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from conformance.model import Array
from conformance.results.findings.quantities import (
    MOST_POSITIONS,
    ODD,
    PLAIN,
    SIZE,
    USUAL,
    Quantity,
)

Columns: TypeAlias = Iterator[tuple[Quantity, Array]]

COMPARED = {
    "scale": ODD,
    "zero point": USUAL,
    "size": ODD + 1,
    "rank": USUAL,
    "height": USUAL + 1,
    "width": USUAL + 1,
    "channels": USUAL + 1,
}


class _Numbers(dict[str, Array]):
    """Where an operation lacks a quantity it is NaN, of which no comparison holds."""

    def __missing__(self, _name: str) -> Array:
        return np.array([np.nan])


def relations(
    numbers: Mapping[str, Array], inputs: Sequence[str], output: str, *, broadcasts: bool
) -> Columns:
    """`inputs` and `output` name an operation's first tensors."""
    known = _Numbers(numbers)
    for left, right in combinations([*inputs, output], 2):
        for what, cost in COMPARED.items():
            cost -= 3 * (broadcasts and what == "size")
            yield from _compared(known, f"{left} {what}", f"{right} {what}", cost)
        scales = known[f"{left} scale"] / known[f"{right} scale"]
        yield Quantity(f"{left} scale / {right} scale", ODD, "><"), scales
        zero_points = known[f"{left} zero point"] - known[f"{right} zero point"]
        differs = abs(scales - 1) + abs(zero_points) > 0
        yield Quantity(f"{left} and {right} differ in quantization", PLAIN), differs
    if len(inputs) > 1:
        a, b = (f"{name} scale" for name in inputs[:2])
        multiplier = known[a] * known[b] / known[f"{output} scale"]
        yield Quantity("the output multiplier", USUAL, "><"), multiplier
    if broadcasts and len(inputs) > 1:
        each = [known[f"{name} size"] < known[f"{output} size"] for name in inputs]
        for name, is_broadcast in zip(inputs, each, strict=True):
            yield Quantity(f"{name} is broadcast", PLAIN + 0.5), is_broadcast
        yield Quantity("an operand is broadcast", PLAIN), sum(each) > np.zeros(1)
        yield Quantity("both operands are broadcast", PLAIN + 1), sum(each) > np.ones(1)
    for name in (inputs[0], output):
        in_bytes = known[f"{name} size"] * known["element bytes"]
        yield Quantity(f"{name} size in bytes", USUAL + 1.5, ">%"), in_bytes
    yield from _of_windows(known)
    steps = np.where(
        known["time_major"] > 0, known["input dimension 0"], known["input dimension 1"]
    )
    yield Quantity("the number of time steps", PLAIN, ">"), steps + 0 * known["time_major"]
    dimensions = [known[f"input dimension {axis}"] for axis in range(MOST_POSITIONS)]
    chosen = [known["axis from the front"] == axis for axis in range(MOST_POSITIONS)]
    yield Quantity("the length of the axis", USUAL - 1, SIZE), np.select(chosen, dimensions, np.nan)


def _compared(known: _Numbers, left: str, right: str, cost: float) -> Columns:
    difference = known[left] - known[right]
    yield Quantity(f"{left} ≠ {right}", cost), abs(difference) > 0
    yield Quantity(f"{left} > {right}", cost + 0.5), difference > 0
    yield Quantity(f"{left} < {right}", cost + 0.5), difference < 0
    yield Quantity(f"{left} = {right}", cost + 1), difference == 0


def _of_windows(known: _Numbers) -> Columns:
    def sides(name: str) -> Array:
        return np.stack([known[f"{name} height"], known[f"{name} width"]])

    window, stride, image = sides("window"), sides("stride"), sides("input")
    reach = (window - 1) * np.nan_to_num(sides("dilation"), nan=1) + 1
    before = np.stack([known["top padding"], known["left padding"]])
    yield Quantity("the window's area", USUAL + 1, ">"), window.prod(axis=0)
    yield Quantity("stride > window", USUAL - 1), np.logical_or(*(stride > window))
    yield Quantity("windows overlap", USUAL + 1), np.logical_or(*(stride < window))
    yield Quantity("padding ≥ window", USUAL - 1), np.logical_or(*(before >= reach))
    yield Quantity("window > input", USUAL), np.logical_or(*(reach > image))
    yield Quantity("the window is the whole input", USUAL), np.logical_and(*(window == image))
    for side in ("height", "width"):
        yield from _compared(known, f"window {side}", f"input {side}", ODD - 1)
