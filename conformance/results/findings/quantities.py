"""What follows from one stored feature: "nhwc 2 5 5 3" has 2 batches, 3 channels, and so on."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple, TypeAlias

from conformance.results.records import Feature

# What a term costs, in bits: the less likely a fault is to depend on it, the more.
TYPE, PLAIN, USUAL, ODD, FARFETCHED = 2, 5, 7, 9, 12


class Quantity(NamedTuple):
    """`tests` are those worth making of a number: above, below, equal, and a remainder."""

    name: str
    cost: float
    tests: str = "><="


Derived: TypeAlias = Iterator[tuple[Quantity, Feature]]
SIZE = "><=%"
IMAGE_AXES = {
    "nhwc": ("batches", "height", "width", "channels"),
    "nchw": ("batches", "channels", "height", "width"),
}
MOST_POSITIONS = 6
_COUNTS = {
    "operands": Quantity("the number of operands", FARFETCHED),
    "operations": Quantity("the number of operations", ODD, ">"),
    "model inputs": Quantity("the number of model inputs", FARFETCHED, ">"),
    "model outputs": Quantity("the number of model outputs", ODD, ">"),
}


def derive(key: str, value: Feature) -> Derived:
    if isinstance(value, str):
        kind, *words = value.split() or [""]
        if kind in _KINDS and (words or kind == "shape"):
            try:
                return iter(list(_KINDS[kind](key, list(map(float, words)))))
            except (ValueError, ZeroDivisionError):  # From another release, or damaged.
                return iter(())
    # What isn't given isn't constant either, but that says less.
    cost = PLAIN - 0.1 * key.endswith(" is given")
    return iter([(_COUNTS.get(key) or Quantity(key, cost), value)])


def _shape(name: str, shape: Sequence[float]) -> Derived:
    yield Quantity(f"{name} rank", USUAL - 1), len(shape)
    yield Quantity(f"{name} size", USUAL, SIZE), prod(shape)
    if 0 in shape:
        yield Quantity("a tensor is empty", PLAIN), True
    if shape:
        yield Quantity(f"the last dimension of {name}", USUAL + 0.5, SIZE), shape[-1]
        yield Quantity(f"the longest dimension of {name}", ODD, ">"), max(shape)
        ones = ", ".join("1" if size == 1 else "n" for size in shape)
        yield Quantity(f"{name} shape", USUAL + 1), f"[{ones}]"
    for axis, size in enumerate(shape[:MOST_POSITIONS]):
        yield Quantity(f"{name} dimension {axis}", ODD if axis else USUAL, SIZE), size


def _image(layout: str) -> Callable[[str, Sequence[float]], Derived]:
    def derived(name: str, shape: Sequence[float]) -> Derived:
        sizes = dict(zip(IMAGE_AXES[layout], shape, strict=True))
        yield from (each for each in _shape(name, shape) if " dimension " not in each[0].name[4:])
        yield Quantity(f"the last dimension of {name}", ODD, SIZE), shape[-1]
        for axis, size in sizes.items():
            yield Quantity(f"{name} {axis}", USUAL - (axis == "batches"), SIZE), size
        yield from _sides(name, sizes["height"], sizes["width"])

    return derived


def _sides(name: str, height: float, width: float) -> Derived:
    yield Quantity(f"{name} height ≠ width", USUAL - 1), height != width
    yield Quantity(f"{name} height > width", ODD), height > width
    yield Quantity(f"{name} height < width", ODD), height < width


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
    yield Quantity("the padding differs between height and width", ODD), pads[:2] != pads[2:]
    yield Quantity("padding at the top or left", USUAL, ">"), max(top, left)
    yield Quantity("padding at the bottom or right", USUAL, ">"), max(bottom, right)
    for side, pad in zip(("left", "right", "top", "bottom"), pads, strict=True):
        yield Quantity(f"{side} padding", ODD), pad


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
    for position, item in enumerate(items[:MOST_POSITIONS]):
        yield Quantity(f"{name}[{position}]", USUAL + 1), item


def _rows(name: str, items: Sequence[float]) -> Derived:
    yield Quantity(f"one of {name}", USUAL - 1, ">"), max(items)
    yield Quantity(f"{name} are uneven", USUAL), items[::2] != items[1::2]
    for position, item in enumerate(items):
        yield Quantity(f"{name}[{position // 2}][{position % 2}]", USUAL + 1), item


def _affine(key: str, numbers: Sequence[float]) -> Derived:
    name, (scale, zero_point) = key.removesuffix(".quantization"), numbers
    yield Quantity(f"{name} scale", ODD + 1, "><"), scale
    yield Quantity(f"{name} zero point", USUAL, "><="), zero_point


def _range(key: str, ends: Sequence[float]) -> Derived:
    name, (least, greatest) = key.removesuffix(".values"), ends
    effect = 3 * name.startswith("output")  # A cause lies in the inputs, more often.
    yield Quantity(f"the largest magnitude in {name}", ODD + effect, "><"), max(-least, greatest)
    yield Quantity(f"{name} is partly negative", USUAL + effect), least < 0
    yield Quantity(f"{name} is all negative", USUAL + effect), greatest < 0


_KINDS = {
    "range": _range,
    "shape": _shape,
    "nhwc": _image("nhwc"),
    "nchw": _image("nchw"),
    "pair": _pair,
    "pads": _pads,
    "axis": _axis,
    "list": _list,
    "rows": _rows,
    "affine": _affine,
}
