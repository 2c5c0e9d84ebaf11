"""Derives the quantities that a condition can test from the stored features of one operation.

Some follow from one feature: "nhwc 2 5 5 3" has 2 batches and 3 channels. Others relate several, as
"stride > window" does. Run folders store conditions by the quantities' names, so a name must not
change. In a name, "{}" stands for a count, as in "the window has {} cells".
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from conformance.results.records import Feature

# What a term costs, in bits: the less likely a fault is to depend on it, the more.
TYPE, PLAIN, USUAL, RARE, UNLIKELY = 3, 5, 7, 9, 12


class Quantity(NamedTuple):
    """A Quantity is one thing that is known of a use, with the base `cost` of a term about it.

    `tests` lists the tests worth making of a number: ">", "<", "=", and "%" for a remainder.
    """

    name: str
    value: Feature
    cost: float
    tests: str = "><="


Quantities: TypeAlias = Iterator[Quantity]
SIZE_TESTS = "><=%"
IMAGE_AXES = {
    "nhwc": ("batches", "height", "width", "channels"),
    "nchw": ("batches", "channels", "height", "width"),
}
MODE = "execution mode"
OF_VALUES = "the largest magnitude in ", "the greatest value in ", "the least value in "
"""The names of the quantities that describe a tensor's data start so."""
MAX_POSITIONS = 6
COMPARED = {
    "scale": RARE,
    "zero point": USUAL + 1,
    "size": RARE + 1,
    "rank": USUAL,
    "height": USUAL + 1,
    "width": USUAL + 1,
    "channels": USUAL + 1,
}
"""These quantities are compared between tensors, at this cost."""
COUNTS = {
    "operands": ("the operation has {} operands", UNLIKELY, "><="),
    "operations": ("the model has {} operations", RARE, ">"),
    "model inputs": ("the model has {} inputs", UNLIKELY, ">"),
    "model outputs": ("the model has {} outputs", RARE, ">"),
    "readers of the result": ("the result has {} readers", RARE, ">"),
    "iterations": ("the number of loop iterations", PLAIN, "><="),
    "constant bytes": ("a constant has {} bytes", USUAL + 1, ">"),
}


@lru_cache(maxsize=2**14, typed=True)
def derived(key: str, value: Feature) -> Mapping[str, Quantity]:
    """Returns, by name, the quantities that follow from one stored feature."""
    found = [
        Quantity(
            key, value, USUAL if key.endswith(" type") else PLAIN - 0.1 * key.endswith(" is given")
        )
    ]
    kind, *words = str(value).split() or [""]
    if key in COUNTS:
        name, cost, tests = COUNTS[key]
        found = [Quantity(name, value, cost, tests)]
    elif kind == "limits":
        found = list(_limits(key.removesuffix(".limits"), words))
    elif key == "follows":
        found.append(Quantity("an input is another operation's result", True, PLAIN))
    elif kind in _KINDS and (words or kind == "shape"):
        parse = float if kind in ("range", "affine") else _number
        try:
            found = list(_KINDS[kind](key, list(map(parse, words))))
        except (ValueError, ArithmeticError):  # From another release, or damaged.
            found = []
    return {each.name: each for each in found}


def _number(word: str) -> float:
    return int(word) if word.lstrip("-").isdigit() else float(word)


def _sizes(name: str, shape: Sequence[float]) -> Quantities:
    yield Quantity(f"{name} rank", len(shape), USUAL - 1)
    # Every operation has an output, so a term about it holds for more siblings.
    yield Quantity(f"{name} size", math.prod(shape), USUAL - 0.1 * (name == "output"), SIZE_TESTS)
    if 0 in shape:
        yield Quantity("a tensor is empty", True, PLAIN)
    if shape:
        yield Quantity(f"the longest dimension of {name}", max(shape), RARE, ">")
        ones = ", ".join("1" if size == 1 else "n" for size in shape)
        yield Quantity(f"{name} shape", f"[{ones}]", RARE)


def _shape(name: str, shape: Sequence[float]) -> Quantities:
    yield from _sizes(name, shape)
    if shape:
        yield Quantity(f"the last dimension of {name}", shape[-1], USUAL + 0.5, SIZE_TESTS)
    for axis, size in enumerate(shape[:MAX_POSITIONS]):
        yield Quantity(f"{name} dimension {axis}", size, RARE if axis else USUAL + 0.6, SIZE_TESTS)


def _image(layout: str, name: str, shape: Sequence[float]) -> Quantities:
    sizes = dict(zip(IMAGE_AXES[layout], shape, strict=True))
    yield from _sizes(name, shape)
    yield Quantity(f"the last dimension of {name}", shape[-1], RARE, SIZE_TESTS)
    for axis, size in sizes.items():
        yield Quantity(f"{name} {axis}", size, USUAL - (axis == "batches"), SIZE_TESTS)
    yield from _sides(name, sizes["height"], sizes["width"], USUAL)


def _sides(name: str, height: float, width: float, cost: float) -> Quantities:
    yield Quantity(f"{name} height ≠ width", height != width, cost)
    yield Quantity(f"{name} height > width", height > width, RARE)
    yield Quantity(f"{name} height < width", height < width, RARE)


def _pair(name: str, pair: Sequence[float]) -> Quantities:
    height, width = pair
    yield Quantity(name, max(pair), PLAIN, ">")
    yield Quantity(f"{name} in both directions", min(pair), USUAL, ">")
    yield Quantity(f"the {name}", f"{height:g}x{width:g}", USUAL)
    yield Quantity(f"{name} height", height, USUAL + 1)
    yield Quantity(f"{name} width", width, USUAL + 1)
    yield from _sides(name, height, width, USUAL - 1)


def _pads(_: str, pads: Sequence[float]) -> Quantities:
    left, right, top, bottom = pads
    yield Quantity("the input is padded", max(pads) > 0, PLAIN)
    yield Quantity("the widest padding", max(pads), USUAL, ">")
    yield Quantity("the padding is uneven", left != right or top != bottom, PLAIN + 1)
    yield Quantity("the padding differs between height and width", pads[:2] != pads[2:], RARE)
    yield Quantity("padding at the top or left", max(top, left), USUAL, ">")
    yield Quantity("padding at the bottom or right", max(bottom, right), USUAL, ">")
    for side, pad in zip(("left", "right", "top", "bottom"), pads, strict=True):
        yield Quantity(f"{side} padding", pad, RARE)


def _axis(name: str, numbers: Sequence[float]) -> Quantities:
    written, rank = numbers
    yield Quantity(name, written, USUAL - 1)
    yield Quantity(f"{name} is not the last", written % rank != rank - 1, PLAIN)
    yield Quantity(f"{name} from the front", written % rank, USUAL)


def _list(name: str, items: Sequence[float]) -> Quantities:
    yield Quantity(f"the length of {name}", len(items), USUAL + 1)
    yield Quantity(f"one of {name}", max(items), USUAL - 1, ">")
    yield Quantity(f"one of {name} is negative", min(items) < 0, PLAIN)
    yield Quantity(f"{name} is out of order", sorted(items) != list(items), USUAL + 1)
    yield Quantity(f"{name} holds different values", len(set(items)) > 1, USUAL + 1)
    yield Quantity(f"{name} repeats a value", len(set(items)) < len(items), USUAL)
    yield Quantity(f"the last of {name}", items[-1], USUAL + 1)
    for position, item in enumerate(items[:MAX_POSITIONS]):
        yield Quantity(f"{name}[{position}]", item, USUAL + 1)


def _rows(name: str, items: Sequence[float]) -> Quantities:
    yield Quantity(f"one of {name}", max(items), USUAL - 1, ">")
    yield Quantity(f"{name} are uneven", items[::2] != items[1::2], USUAL)
    for position, item in enumerate(items):
        yield Quantity(f"{name}[{position // 2}][{position % 2}]", item, USUAL + 1)


def _affine(key: str, numbers: Sequence[float]) -> Quantities:
    name, (scale, zero_point) = key.removesuffix(".quantization"), numbers
    yield Quantity(f"{name} scale", scale, RARE + 1, "><")
    yield Quantity(f"{name} zero point", int(zero_point), USUAL)


def _range(key: str, ends: Sequence[float]) -> Quantities:
    name, (least, greatest) = key.removesuffix(".values"), ends
    cost = RARE + 2 * name.startswith("output")  # A cause more often lies in the inputs.
    magnitude, top, bottom = (start + name for start in OF_VALUES)
    yield Quantity(magnitude, max(-least, greatest), cost, "><")
    yield Quantity(top, greatest, cost + 0.5, "><")
    yield Quantity(bottom, least, cost + 0.5, "<")


def _limits(name: str, sides: Sequence[str]) -> Quantities:
    if name.startswith("output"):
        yield Quantity(f"{name} is at its type's limit", True, PLAIN)
    else:
        yield from (Quantity(f"{name} is partly its type's {s} value", True, USUAL) for s in sides)


_KINDS: dict[str, Callable[[str, Sequence[float]], Quantities]] = {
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


def of_type(name: str, *, relaxed: bool) -> Quantities:
    """Yields the main type, and whether it is in each family of types."""
    is_float32, is_relaxed = name == "float32", name == "float32" and relaxed
    exact = "relaxed float32" if is_relaxed else f"{name} that is not relaxed" * is_float32
    yield Quantity("type", exact or name, TYPE + 0.5)
    families = name.startswith("quant"), name.startswith("float"), is_float32
    for family, holds in zip(TYPE_FAMILIES, families, strict=True):
        yield Quantity(family, holds, TYPE + 0.2 * (family == "float32"))


TYPE_FAMILIES = "quantized", "float", "float32"


class _Numbers:
    """Reads quantities as numbers. One that a use lacks is NaN, so that no comparison holds."""

    def __init__(self, known: Mapping[str, Quantity]) -> None:
        self._known = known

    def __getitem__(self, name: str) -> Any:
        quantity = self._known.get(name)
        return math.nan if quantity is None or isinstance(quantity.value, str) else quantity.value


def relations(
    own: Mapping[str, Quantity],
    inputs: Sequence[str],
    output: str,
    element_bytes: int,
    *,
    broadcasts: bool,
) -> Quantities:
    """Yields the quantities that relate others. `inputs` and `output` name the main tensors."""
    known = _Numbers(own)
    found = [
        *_between_tensors(known, [*inputs, output], broadcasts=broadcasts),
        *(_of_two_inputs(known, inputs, output, broadcasts=broadcasts) if inputs[1:] else ()),
        *(_of_windows(known) if "window" in own else ()),
        *(_of_axes(known) if "input rank" in own else ()),
    ]
    found += (
        Quantity(f"{n} is not constant", f"{n} is constant" not in own, PLAIN) for n in inputs
    )
    for name in (*inputs[:1], output):
        in_bytes = known[f"{name} size"] * element_bytes
        found.append(Quantity(f"{name} size in bytes", in_bytes, USUAL + 1.5, ">%"))
    return (each for each in found if each.value == each.value)


def between_parameters(own: Mapping[str, Quantity], names: Sequence[str]) -> Quantities:
    """Compares the parameters that a driver may mix up: those whose names share a word."""
    known = _Numbers(own)
    for left, right in combinations(names, 2):
        if not set(left.split("_")).isdisjoint(right.split("_")):
            yield from _compared(known, left, right, USUAL)


def _ratio(a: float, b: float) -> float:
    return a / b if b else math.nan


def _between_tensors(known: _Numbers, names: Sequence[str], *, broadcasts: bool) -> Quantities:
    for left, right in combinations(names, 2):
        for what, cost in COMPARED.items():
            cost -= 3 * (broadcasts and what == "size")
            yield from _compared(known, f"{left} {what}", f"{right} {what}", cost)
        if (scales := _ratio(known[f"{left} scale"], known[f"{right} scale"])) > 0:
            yield Quantity(f"{left} scale / {right} scale", scales, RARE, "><")
            differs = scales != 1 or known[f"{left} zero point"] != known[f"{right} zero point"]
            yield Quantity(f"{left} and {right} differ in quantization", differs, PLAIN)


def _of_two_inputs(
    known: _Numbers, inputs: Sequence[str], output: str, *, broadcasts: bool
) -> Quantities:
    step = known[f"{inputs[0]} scale"] * known[f"{inputs[1]} scale"]
    yield Quantity("the output multiplier", _ratio(step, known[f"{output} scale"]), USUAL, "><")
    if broadcasts:
        each = [known[f"{name} size"] < known[f"{output} size"] for name in inputs]
        for name, is_broadcast in zip(inputs, each, strict=True):
            yield Quantity(f"{name} is broadcast", is_broadcast, PLAIN + 0.5)
        yield Quantity("an operand is broadcast", any(each), PLAIN)
        yield Quantity("both operands are broadcast", sum(each) > 1, PLAIN + 1)


def _compared(known: _Numbers, left: str, right: str, cost: float) -> Quantities:
    if not math.isnan(difference := known[left] - known[right]):
        yield Quantity(f"{left} ≠ {right}", difference != 0, cost)
        yield Quantity(f"{left} > {right}", difference > 0, cost + 0.5)
        yield Quantity(f"{left} < {right}", difference < 0, cost + 0.5)
        yield Quantity(f"{left} = {right}", difference == 0, cost + 1)


def _of_windows(known: _Numbers) -> Quantities:
    cells = known["window height"] * known["window width"]
    yield Quantity("the window has {} cells", cells, USUAL, ">")
    sides = []
    for side, ends in (("height", ("top", "bottom")), ("width", ("left", "right"))):
        window, stride, size = (known[f"{name} {side}"] for name in ("window", "stride", "input"))
        reach = (window - 1) * max(1, known[f"dilation {side}"]) + 1
        before, after = (known[f"{end} padding"] >= reach for end in ends)
        sides.append(
            (stride > window, stride < window, before, after, reach > size, window != size)
        )
        yield from _compared(known, f"window {side}", f"input {side}", RARE - 1)
    skips, overlaps, before, after, is_larger, is_part = map(any, zip(*sides, strict=True))
    yield Quantity("stride > window", skips, USUAL - 1)
    yield Quantity("windows overlap", overlaps, USUAL + 1)
    yield Quantity("padding ≥ window", before or after, USUAL - 1)
    yield Quantity("padding at the top or left ≥ window", before, USUAL)
    yield Quantity("window > input", is_larger, USUAL)
    yield Quantity("the window is the whole input", not is_part, USUAL)


def _of_axes(known: _Numbers) -> Quantities:
    rank = known["input rank"]
    length = known[f"input dimension {known['axis from the front']}"]
    yield Quantity("the length of the axis", length, USUAL - 1, SIZE_TESTS)
    if not math.isnan(time_major := known["time_major"]):
        steps = known[f"input dimension {int(not time_major)}"]
        yield Quantity("the sequence has {} steps", steps, PLAIN, ">")
    written = (known[f"axes[{position}]"] for position in range(MAX_POSITIONS))
    if rank and (axes := [axis % rank for axis in written if not math.isnan(axis)]):
        yield Quantity("an axis is named twice", len(set(axes)) < len(axes), USUAL - 1)
        yield Quantity("the last axis is among axes", rank - 1 in axes, USUAL - 1)
        yield Quantity("the first axis is among axes", 0 in axes, USUAL)
        terms = known["input size"] // max(known["output size"], 1)
        yield Quantity("a result has {} terms", terms, USUAL, ">%")
