"""Makes the terms of conditions, such as "stride > 1", each with the rows where it holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.diagnosis.quantities import TYPE, Quantity
from conformance.model import Array
from conformance.phrases import one_of


class Term(NamedTuple):
    """A Term is one statement about a use, and its `cost` in bits.

    Of the terms that select the same rows, the narrowest is given the lowest cost.
    """

    cost: float
    text: str
    is_type: bool = False


Terms: TypeAlias = Iterator[tuple[Term, Array]]

INTEGER_THRESHOLDS = sorted(
    {*range(-2, 9), *(2**n - less for n in range(4, 32) for less in (0, 1))}
)
REAL_THRESHOLDS = [0, *(2.0**n for n in range(-32, 32))]
LANES = (2, 4, 8, 16, 32, 64)
MAX_VALUES = 24
SMALL = 16
TIE_BREAK = 1e-3
BITS_PER_ALTERNATIVE = 2
NONE_BITS = 5
"""A fault seldom needs a feature to be off. More often the few cases with it on hide the error."""
PREFIXES = {"layout": "", "follows": "it reads the result of "}

NEGATIONS = (
    ("^one of ", "none of ", 5),
    ("^(an?|one) ", "no ", 5),
    ("^it is ", "it is not ", 5),
    (" is not ", " is ", 1),
    (r" is (all|partly) ", r" is not \1 ", 5),
    (" (is|are) ", r" \1 not ", 1),
)
"""Each row says how to negate a statement, and the bits that this adds. The first match is used."""
TYPE_FAMILIES = {"quantized": "quant", "quant8": "quant8", "float": "float"}


def of_flag(quantity: Quantity, holds: Array) -> Terms:
    name = quantity.name
    is_sentence = " " in name
    yield Term(quantity.cost, name if is_sentence else f"{name} is set"), holds
    if not is_sentence:
        yield Term(quantity.cost + 1, f"{name} is not set"), ~holds
        return
    for pattern, negation, extra in NEGATIONS:
        if (opposite := re.sub(pattern, negation, name, count=1)) != name:
            yield Term(quantity.cost + extra, opposite), ~holds
            return


def one_of_term(quantity: Quantity, values: Sequence[str]) -> Term:
    """Returns a term such as "activation = relu1 or relu6"."""
    prefix = PREFIXES.get(quantity.name, f"{quantity.name} = ")
    text = prefix + one_of(sorted(values))
    cost = quantity.cost + BITS_PER_ALTERNATIVE * (len(values) - 1) + NONE_BITS * ("none" in values)
    return Term(cost, text if prefix else text.upper())


def of_choice(quantity: Quantity, values: dict[str, Array]) -> Terms:
    name, cost = quantity.name, quantity.cost
    given = np.any(list(values.values()), axis=0)
    for value, holds in values.items():
        yield one_of_term(quantity, [value]), holds
        if name in PREFIXES:
            continue
        if value in ("none", "1x1") or (2 < len(values) <= 6 and quantity.tests):
            extra = 2 * (value != "none")
            yield Term(cost + extra - TIE_BREAK, f"{name} ≠ {value}"), given & ~holds


def of_type(types: dict[str, Array], relaxed: Array) -> Terms:
    nowhere = np.zeros_like(relaxed)
    for name, holds in types.items():
        yield Term(TYPE, name, is_type=True), holds
    for rank, (name, prefix) in enumerate(TYPE_FAMILIES.items()):
        members = [holds for each, holds in types.items() if each.startswith(prefix)]
        cost = TYPE + (3 - rank) * TIE_BREAK
        yield Term(cost, name, is_type=True), np.any([nowhere, *members], axis=0)
    float32, float16 = types.get("float32", nowhere), types.get("float16", nowhere)
    yield Term(TYPE + TIE_BREAK, "float32 that is not relaxed", is_type=True), float32 & ~relaxed
    yield Term(TYPE + TIE_BREAK, "relaxed float32", is_type=True), float32 & relaxed
    yield Term(TYPE + 1, "float16 or relaxed", is_type=True), float16 | (float32 & relaxed)


def of_number(quantity: Quantity, values: Array) -> Terms:
    """Yields thresholds, equalities and remainders. `values` is NaN in rows that lack it."""
    name, cost, tests = quantity
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if not distinct.size:
        return
    least, greatest = distinct[0], distinct[-1]
    is_integer = bool((distinct % 1 == 0).all()) and (tests != "><" or least > 2**10)
    # A threshold below every value is kept, as it may help in a merge with another operation.
    for rank, step in enumerate(INTEGER_THRESHOLDS if is_integer else REAL_THRESHOLDS):
        if ">" in tests and step < greatest and (step >= 0 if is_integer else step > least / SMALL):
            is_round = is_integer and step > 8 and step % 2
            text = f"{name} ≥ {_number(step + 1)}" if is_round else f"{name} > {_number(step)}"
            yield Term(cost + (step not in (0, 1)) - rank * TIE_BREAK, text), values > step
        if "<" in tests and least < step <= (SMALL if is_integer else greatest):
            text = f"{name} < {_number(step)}"
            yield Term(cost + 2 * (step > 0) + rank * TIE_BREAK, text), values < step
    if "=" in tests:
        for value in distinct[np.argsort(-counts, kind="stable")[:MAX_VALUES]]:
            extra = 0.5 if value in (0, 1) else 6 if "%" in tests or value > SMALL else 1.5
            yield Term(cost + extra, f"{name} = {_number(value)}"), values == value
        for value in {0, 1, distinct[counts.argmax()]} if "%" not in tests else ():
            extra = 0.1 if value in (0, 1) else 2
            yield Term(cost + extra, f"{name} ≠ {_number(value)}"), abs(values - value) > 0
    if "%" in tests:
        for lanes in LANES:
            yield from _of_remainder(quantity, values, lanes)


def _of_remainder(quantity: Quantity, values: Array, lanes: int) -> Terms:
    name, cost = quantity.name, quantity.cost + 1 + (lanes == 2) + lanes * TIE_BREAK
    remainders = values % lanes
    is_past = values > lanes
    yield Term(cost, f"{name} % {lanes} ≠ 0"), remainders > 0
    yield Term(cost + 4, f"{name} % {lanes} = 0"), remainders == 0
    if lanes > 2:
        has_tail = is_past & (remainders > 0)
        yield Term(cost + 1, f"{name} > {lanes} and not a multiple of {lanes}"), has_tail
        yield Term(cost + 3, f"{name} = {lanes}n + 1"), is_past & (remainders == 1)


def _number(value: float) -> str:
    if value > 0 and (exponent := np.log2(value)) % 1 == 0 and not -3 <= exponent <= 16:
        return f"2^{exponent:g}"
    return f"{int(value):,}" if value % 1 == 0 else f"{value:g}"
