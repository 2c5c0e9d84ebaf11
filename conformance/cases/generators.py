"""Data that a case describes instead of listing, such as `{uniform: [-4, 4]}`."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.cases.literals import literal, stored
from conformance.cases.mistakes import Problem, quoted
from conformance.cases.randomness import unit_uniform
from conformance.model import Array, OperandType, Shape

CHUNK = 2**18
"""Elements made at a time, so that a large tensor never exists in float64."""


class Series(NamedTuple):
    """Values by flat position. `length` is the size that it has where no shape is given."""

    at: Callable[[Array], Array]
    length: int | None = None


Generator: TypeAlias = Callable[[object, OperandType, int], Series]
"""From its argument in the file, the tensor's type and the key of its random stream."""


def _numbers(argument: object, type_: OperandType, counts: tuple[int, ...], form: str) -> Array:
    numbers = literal(argument, type_)
    if numbers.ndim != 1 or not numbers.size or (counts and numbers.size not in counts):
        raise Problem(f"expected {form}, not {quoted(argument)}")
    if counts and not np.isfinite(numbers).all():
        raise Problem(f"expected finite numbers, not {quoted(argument)}")
    return numbers


def _interval(argument: object, type_: OperandType) -> Array:
    ends = _numbers(argument, type_, (2,), "[LOW, HIGH]")
    if ends[0] > ends[1]:
        raise Problem(f"LOW must not be above HIGH in {quoted(argument)}")
    stored(ends, type_)
    return ends


def fill(argument: object, type_: OperandType, _key: int) -> Series:
    value = literal(argument, type_)
    if value.ndim:
        raise Problem(f"expected one value, not {quoted(argument)}")
    return Series(lambda positions: np.full(positions.shape, value))


def range_(argument: object, type_: OperandType, _key: int) -> Series:
    form = "[START, STOP] or [START, STOP, STEP]"
    start, stop, step = (*_numbers(argument, type_, (2, 3), form).tolist(), 1)[:3]
    steps = (stop - start) / step if step else 0
    # (1.3 - 1) / 0.1 is a hair over 3, but STOP is left out.
    length = math.ceil(min(max(steps, 0), 2**62) - 1e-9)
    if length < 1:
        raise Problem(f"{quoted(argument)} holds no value; STEP must lead from START to STOP")
    return Series(lambda positions: start + positions % length * step, length)


def repeat(argument: object, type_: OperandType, _key: int) -> Series:
    values = _numbers(argument, type_, (), "a list of values")
    return Series(lambda positions: values[positions % values.size], values.size)


def uniform(argument: object, type_: OperandType, key: int) -> Series:
    if not type_.is_float:
        return integers(argument, type_, key)
    low, high = _interval(argument, type_)
    return Series(lambda positions: low + unit_uniform(key, positions) * (high - low))


def integers(argument: object, type_: OperandType, key: int) -> Series:
    low, high = _interval(argument, type_)
    if low % 1 or high % 1:
        raise Problem(f"expected whole numbers, not {quoted(argument)}")
    return Series(lambda positions: low + np.floor(unit_uniform(key, positions) * (high - low + 1)))


def choice(argument: object, type_: OperandType, key: int) -> Series:
    values = _numbers(argument, type_, (), "a list of values")
    stored(values, type_)
    return Series(lambda at: values[(unit_uniform(key, at) * values.size).astype(np.intp)])


GENERATORS: dict[str, Generator] = {
    "fill": fill,
    "range": range_,
    "repeat": repeat,
    "uniform": uniform,
    "integers": integers,
    "choice": choice,
}


def usual_interval(type_: OperandType) -> list[int]:
    """For data that is left out."""
    if type_.is_quantized:
        return list(type_.integer_range)
    return {"f": [-1, 1], "b": [0, 1], "i": [-100, 100], "u": [0, 100]}[type_.dtype.kind]


def generate(series: Series, type_: OperandType, shape: Shape) -> Array:
    values = np.empty(math.prod(shape), type_.dtype)
    for start in range(0, values.size, CHUNK):
        stop = min(start + CHUNK, values.size)
        values[start:stop] = stored(series.at(np.arange(start, stop)), type_)
    return values.reshape(shape)
