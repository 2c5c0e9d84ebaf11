"""Proposes the terms that a condition may have, each with its cost and the rows where it holds."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from conformance.diagnosis.condition import PREFIXES, Term, Test, negation, options_in, passes
from conformance.diagnosis.quantities import MODE, PLAIN, TYPE_FAMILIES, Quantity
from conformance.diagnosis.siblings import family
from conformance.model import Array

Terms: TypeAlias = Iterator[tuple[float, Term, Array]]

LANES = 2, 4, 8, 16, 32, 64
REMAINDER_BITS = {Test.NO_MULTIPLE: 1, Test.TAIL: 2, Test.ONE_PAST: 4, Test.MULTIPLE: 5}
BITS_PER_OPTION = 1.5
TWO_MODES_BITS = 16
"""Modes share little code, so failures in two of them are rather two faults than one."""
ABSENCE_BITS = 4
"""A fault seldom needs a feature to be off. More often the few cases with it on hide the error."""
TIGHT_BITS = 4
"""A threshold that isn't round costs this much, as it more often marks where errors get large."""
MOST_TYPES = 3
MOST_FAMILIES_OF_WRITERS = 2
"""A longer list of the operations that a faulty one follows only lists those that were tried."""
LOWEST_THRESHOLDS = 3
SMALL = 16


@dataclass
class Column:
    """A Column holds one quantity's value in each row, or None where a use lacks it."""

    quantity: Quantity
    values: list[Any]

    @cached_property
    def flags(self) -> Array:
        return np.array(self.values, bool)

    @cached_property
    def numbers(self) -> Array:
        return np.array([None if isinstance(v, str) else v for v in self.values], np.float64)

    @cached_property
    def options(self) -> dict[Any, Array]:
        """The rows that have each option."""
        rows: dict[Any, Array] = defaultdict(lambda: np.zeros(len(self.values), bool))
        for row, value in enumerate(self.values):
            for option in options_in(self.quantity.name, value) if isinstance(value, str) else ():
                rows[option][row] = True
        return dict(rows)


def terms_true_of(value: object, column: Column, fails: Array, passed: Array) -> Terms:
    """Yields the terms that hold where the quantity has this value. The arrays weigh each row."""
    if isinstance(column.quantity.value, bool):
        yield from _of_flag(bool(value), column)
    elif isinstance(value, str):
        yield from _of_choice(value, column, fails, passed)
    elif isinstance(value, int | float) and abs(value) < 2**200:
        with np.errstate(all="ignore"):
            yield from _of_number(value, column, fails > 0)


def _of_flag(value: bool, column: Column) -> Terms:
    name, _, cost, _ = column.quantity
    if value:
        yield cost, Term(name, Test.IS), column.flags
    elif name in TYPE_FAMILIES or name.endswith(" constant"):
        return  # Each has its own opposite, which is false where the tensor is absent.
    elif " " not in name or negation(name):
        is_plain = " " not in name or name.endswith((" is given", " the last"))
        yield cost + (1 if is_plain else ABSENCE_BITS), Term(name, Test.IS_NOT), ~column.flags


def _of_choice(value: str, column: Column, fails: Array, passed: Array) -> Terms:
    """Yields sets of options that grow from the seed's own, by how often each option fails."""
    (name, _, cost, _), rows = column.quantity, column.options
    rates = {
        key: (fails @ each) / (fails @ each + passed @ each + 0.5) for key, each in rows.items()
    }
    ranked = sorted((key for key in rows if rates[key]), key=lambda key: (-rates[key], key))
    bits_per_option = BITS_PER_OPTION if cost <= PLAIN else cost - 2  # Sizes have endless options.
    for own in (each for each in options_in(name, value) if each in rows):
        chosen = list(dict.fromkeys([own, *ranked]))
        for count in range(1, len(chosen[: MOST_TYPES if name == "type" else None]) + 1):
            options = tuple(sorted(chosen[:count]))
            if name == "follows" and len(set(map(family, options))) > MOST_FAMILIES_OF_WRITERS:
                break
            extra = bits_per_option * (count - 1) + ABSENCE_BITS * ("none" in options)
            extra += TWO_MODES_BITS * (name == MODE and count > 1)
            holds = np.any([rows[each] for each in options], axis=0)
            yield cost + extra, Term(name, Test.ONE_OF, options=options), holds
    for off in rows.keys() & {"none", "1x1"} - {value} if name not in PREFIXES else ():
        yield cost - 0.1, Term(name, Test.NONE_OF, options=(off,)), column.flags & ~rows[off]


def _of_number(value: float, column: Column, failing: Array) -> Terms:
    (name, _, cost, tests), numbers = column.quantity, column.numbers
    is_size = "%" in tests
    for sign, test in ((1, Test.ABOVE), (-1, Test.BELOW)):
        lowest = (
            _least_values(sign * numbers[failing], sign * value) if "><"[sign < 0] in tests else ()
        )
        thresholds = {
            each for least in lowest for each in _thresholds(sign * least, sign, type(value))
        }
        for number, extra in sorted(thresholds):
            is_upper_limit = test is Test.BELOW and number > 0
            extra += (sign < 0) + is_upper_limit * (4 if is_size else 1)
            yield cost + extra, Term(name, test, number), passes(test, numbers, number)
    if "=" in tests:
        extra = 0.5 if value in (0, 1) else 6 if is_size or value > SMALL else 2
        yield cost + extra, Term(name, Test.ONE_OF, options=(value,)), numbers == value
        for off in {0, 1} - {value} if not is_size else ():
            yield cost + 0.1, Term(name, Test.NONE_OF, options=(off,)), abs(numbers - off) > 0
    for lanes in LANES if is_size else ():
        for test, extra in REMAINDER_BITS.items():
            if passes(test, value, lanes) and (lanes, test) != (2, Test.ONE_PAST):
                bits = cost + extra + (lanes == 2) + lanes / 1000
                yield bits, Term(name, test, lanes), passes(test, numbers, lanes)


def _least_values(failing: Array, own: float) -> set[float]:
    """Returns the values at which the seed's fault may begin: the lowest, and a few more."""
    lower = np.unique(failing[(abs(failing) < 2**200) & (failing <= own)]).tolist()
    return {own, *lower[:LOWEST_THRESHOLDS], *lower[:: len(lower) // 4 + 1]}


def _thresholds(failing: float, sign: int, kind: type) -> Iterator[tuple[float, float]]:
    """Yields thresholds that a failing value passes, with their costs: round ones, and a tight."""
    exponent = math.log2(abs(failing) or 1)
    step = math.ceil(exponent) - 1 if sign * failing > 0 else math.floor(exponent) + 1
    power = math.copysign(2.0**step, failing)
    tight = _just_below(sign * failing, is_whole=kind is int) * sign
    for number, cost in (
        (0, 0),
        (1, 0.1),
        (power, 1),
        (tight, 1.5 if is_round(tight) else TIGHT_BITS),
    ):
        if sign * number < sign * failing and (kind is not int or number % 1 == 0):
            yield kind(number), cost


def is_round(threshold: float) -> bool:
    """Whether a threshold is 0, a power of two, or the last whole number before one."""
    near = threshold, threshold + isinstance(threshold, int)
    return not threshold or any(abs(n) > 2**-64 and abs(math.frexp(n)[0]) == 0.5 for n in near)


def _just_below(value: float, *, is_whole: bool) -> float:
    return int(value) - 1 if is_whole else math.nextafter(value, -math.inf)


def roundest_between(passing: float | None, failing: float, test: Test) -> float:
    """Returns a threshold that the failing value meets, and the passing one doesn't."""
    sign, is_whole = 1 if test is Test.ABOVE else -1, isinstance(failing, int)
    low, high = -math.inf if passing is None else sign * passing, sign * failing
    middle = sign * midway(sign * max(low, high - abs(high) - 1), failing)
    exponent = math.floor(math.log2(abs(middle) or 1))
    powers = [math.copysign(2.0**each, middle) for each in (exponent + 1, exponent)]
    rounded = [float(f"{middle:.{digits}g}") for digits in range(1, 10)]
    for number in (0, sign, *powers, powers[0] - is_whole, *rounded):
        if low <= number < high and not (is_whole and number % 1):
            return sign * (int(number) if is_whole else number) + 0
    return sign * _just_below(high, is_whole=is_whole)


def midway(a: float, b: float) -> float:
    """Returns the number between two others that bisection tries next."""
    return math.copysign(math.sqrt(a * b), a) if a * b > 0 else (a + b) / 2
