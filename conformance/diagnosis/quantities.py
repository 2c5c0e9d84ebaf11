"""Derives the quantities that terms can test from a case's stored features.

Some follow from one feature: "nhwc 2 5 5 3" has 2 batches and 3 channels. Others relate several, as
"stride > window" does.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.model import Array
from conformance.results.records import Feature

# What a term costs, in bits: the less likely a fault is to depend on it, the more.
TYPE, PLAIN, USUAL, RARE, UNLIKELY = 2, 5, 7, 9, 12


class Quantity(NamedTuple):
    """A Quantity is something that is known of a use, with the base `cost` of a term about it.

    `tests` lists the tests worth making of a number: ">", "<", "=", and "%" for a remainder.
    """

    name: str
    cost: float
    tests: str = "><="


Derived: TypeAlias = Iterator[tuple[Quantity, Feature]]
Columns: TypeAlias = Iterator[tuple[Quantity, Array]]
SIZE_TESTS = "><=%"
IMAGE_AXES = {
    "nhwc": ("batches", "height", "width", "channels"),
    "nchw": ("batches", "channels", "height", "width"),
}
MAX_POSITIONS = 6
COMPARED = {
    "scale": RARE,
    "zero point": USUAL,
    "size": RARE + 1,
    "rank": USUAL,
    "height": USUAL + 1,
    "width": USUAL + 1,
    "channels": USUAL + 1,
}
"""These quantities are compared between tensors, at this cost."""
_COUNTS = {
    "operands": Quantity("the number of operands", UNLIKELY),
    "operations": Quantity("the number of operations", RARE, ">"),
    "model inputs": Quantity("the number of model inputs", UNLIKELY, ">"),
    "model outputs": Quantity("the number of model outputs", RARE, ">"),
}


def derive(key: str, value: Feature) -> list[tuple[Quantity, Feature]]:
    """Returns each quantity that follows from one stored feature, with its value."""
    if isinstance(value, str):
        kind, *words = value.split() or [""]
        if kind in _KINDS and (words or kind == "shape"):
            try:
                return list(_KINDS[kind](key, list(map(float, words))))
            except (ValueError, ZeroDivisionError):  # From another release, or damaged.
                return []
    # Prefer "is not given" to "is not constant", which is also true of an omitted tensor.
    cost = PLAIN - 0.1 * key.endswith(" is given")
    return [(_COUNTS.get(key) or Quantity(key, cost), value)]


def _shape(name: str, shape: Sequence[float]) -> Derived:
    yield Quantity(f"{name} rank", USUAL - 1), len(shape)
    yield Quantity(f"{name} size", USUAL, SIZE_TESTS), prod(shape)
    if 0 in shape:
        yield Quantity("a tensor is empty", PLAIN), True
    if shape:
        yield Quantity(f"the last dimension of {name}", USUAL + 0.5, SIZE_TESTS), shape[-1]
        yield Quantity(f"the longest dimension of {name}", RARE, ">"), max(shape)
        ones = ", ".join("1" if size == 1 else "n" for size in shape)
        yield Quantity(f"{name} shape", USUAL + 1), f"[{ones}]"
    for axis, size in enumerate(shape[:MAX_POSITIONS]):
        yield Quantity(f"{name} dimension {axis}", RARE if axis else USUAL, SIZE_TESTS), size


def _image(layout: str, name: str, shape: Sequence[float]) -> Derived:
    sizes = dict(zip(IMAGE_AXES[layout], shape, strict=True))
    yield from (each for each in _shape(name, shape) if " dimension " not in each[0].name[4:])
    yield Quantity(f"the last dimension of {name}", RARE, SIZE_TESTS), shape[-1]
    for axis, size in sizes.items():
        yield Quantity(f"{name} {axis}", USUAL - (axis == "batches"), SIZE_TESTS), size
    yield from _sides(name, sizes["height"], sizes["width"])


def _sides(name: str, height: float, width: float) -> Derived:
    yield Quantity(f"{name} height ≠ width", USUAL - 1), height != width
    yield Quantity(f"{name} height > width", RARE), height > width
    yield Quantity(f"{name} height < width", RARE), height < width


def _pair(name: str, pair: Sequence[float]) -> Derived:
    height, width = pair
    yield Quantity(name, PLAIN, ">"), max(pair)
    yield Quantity(f"{name} in both directions", USUAL, ">"), min(pair)
    yield Quantity(name, USUAL, ""), f"{height:g}x{width:g}"
    yield Quantity(f"{name} height", USUAL + 1), height
    yield Quantity(f"{name} width", USUAL + 1), width
    yield from _sides(name, height, width)


def _pads(_: str, pads: Sequence[float]) -> Derived:
    left, right, top, bottom = pads
    yield Quantity("padding", PLAIN, ">"), max(pads)
    yield Quantity("the padding is uneven", PLAIN + 1), left != right or top != bottom
    yield Quantity("the padding differs between height and width", RARE), pads[:2] != pads[2:]
    yield Quantity("padding at the top or left", USUAL, ">"), max(top, left)
    yield Quantity("padding at the bottom or right", USUAL, ">"), max(bottom, right)
    for side, pad in zip(("left", "right", "top", "bottom"), pads, strict=True):
        yield Quantity(f"{side} padding", RARE), pad


def _axis(name: str, numbers: Sequence[float]) -> Derived:
    written, rank = numbers
    yield Quantity(name, USUAL - 1), written
    yield Quantity(f"{name} is not the last", PLAIN), written % rank != rank - 1
    yield Quantity(f"{name} from the front", USUAL), written % rank


def _list(name: str, items: Sequence[float]) -> Derived:
    yield Quantity(f"the length of {name}", USUAL + 1), len(items)
    yield Quantity(f"one of {name}", USUAL - 1, ">"), max(items)
    yield Quantity(f"one of {name} is negative", PLAIN), min(items) < 0
    yield Quantity(f"{name} is out of order", USUAL + 1), sorted(items) != list(items)
    yield Quantity(f"{name} holds different values", USUAL + 1), len(set(items)) > 1
    yield Quantity(f"{name} repeats a value", USUAL), len(set(items)) < len(items)
    yield Quantity(f"the last of {name}", USUAL + 1), items[-1]
    for position, item in enumerate(items[:MAX_POSITIONS]):
        yield Quantity(f"{name}[{position}]", USUAL + 1), item


def _rows(name: str, items: Sequence[float]) -> Derived:
    yield Quantity(f"one of {name}", USUAL - 1, ">"), max(items)
    yield Quantity(f"{name} are uneven", USUAL), items[::2] != items[1::2]
    for position, item in enumerate(items):
        yield Quantity(f"{name}[{position // 2}][{position % 2}]", USUAL + 1), item


def _affine(key: str, numbers: Sequence[float]) -> Derived:
    name, (scale, zero_point) = key.removesuffix(".quantization"), numbers
    yield Quantity(f"{name} scale", RARE + 1, "><"), scale
    yield Quantity(f"{name} zero point", USUAL, "><="), zero_point


def _range(key: str, ends: Sequence[float]) -> Derived:
    name, (least, greatest) = key.removesuffix(".values"), ends
    extra = 3 * name.startswith("output")  # A cause more often lies in the inputs.
    yield Quantity(f"the largest magnitude in {name}", RARE + extra, "><"), max(-least, greatest)
    yield Quantity(f"{name} is partly negative", USUAL + extra), least < 0
    yield Quantity(f"{name} is all negative", USUAL + extra), greatest < 0


_KINDS: dict[str, Callable[[str, Sequence[float]], Derived]] = {
    "range": _range,
    "shape": _shape,
    "nhwc": partial(_image, "nhwc"),
    "nchw": partial(_image, "nchw"),
    "pair": _pair,
    "pads": _pads,
    "axis": _axis,
    "list": _list,
    "rows": _rows,
    "affine": _affine,
}


class _Numbers(dict[str, Array]):
    """Gives NaN for a quantity that an operation lacks, so that no comparison with it holds."""

    def __missing__(self, _name: str) -> Array:
        return np.array([np.nan])


def relations(
    numbers: Mapping[str, Array], inputs: Sequence[str], output: str, *, broadcasts: bool
) -> Columns:
    """Yields columns that relate others. `inputs` and `output` name the main tensors."""
    known = _Numbers(numbers)
    for left, right in combinations([*inputs, output], 2):
        for what, cost in COMPARED.items():
            cost -= 3 * (broadcasts and what == "size")
            yield from _compared(known, f"{left} {what}", f"{right} {what}", cost)
        scales = known[f"{left} scale"] / known[f"{right} scale"]
        yield Quantity(f"{left} scale / {right} scale", RARE, "><"), scales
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
    dimensions = [known[f"input dimension {axis}"] for axis in range(MAX_POSITIONS)]
    steps = np.where(known["time_major"] > 0, dimensions[0], dimensions[1])
    yield Quantity("the number of time steps", PLAIN, ">"), steps + 0 * known["time_major"]
    chosen = [known["axis from the front"] == axis for axis in range(MAX_POSITIONS)]
    length = np.select(chosen, dimensions, np.nan)
    yield Quantity("the length of the axis", USUAL - 1, SIZE_TESTS), length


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
        yield from _compared(known, f"window {side}", f"input {side}", RARE - 1)
