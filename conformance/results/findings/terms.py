"""The terms that conditions are made of, such as "stride > 1", and the rows where each holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.model import Array
from conformance.phrases import one_of
from conformance.results.findings.quantities import TYPE, Quantity


class Term(NamedTuple):
    """`cost` is in bits. Of terms that select the same rows, the narrowest costs the least."""

    cost: float
    text: str
    is_type: bool = False


Terms: TypeAlias = Iterator[tuple[Term, Array]]

WHOLE_STEPS = sorted({*range(-2, 9), *(2**n - less for n in range(4, 32) for less in (0, 1))})
REAL_STEPS = [0, *(2.0**n for n in range(-32, 32))]
LANES = (2, 4, 8, 16, 32, 64)
MOST_VALUES = 24
SMALL = 16
TIE = 1e-3
BITS_PER_ALTERNATIVE = 2
NONE_BITS = 5
"""A fault seldom needs a feature to be off. More often the few cases with it on hide the error."""
STARTS = {"layout": "", "follows": "it reads the result of "}

DENIALS = (
    ("^one of ", "none of ", 5),
    ("^(an?|one) ", "no ", 5),
    ("^it is ", "it is not ", 5),
    (" is not ", " is ", 1),
    (r" is (all|partly) ", r" is not \1 ", 5),
    (" (is|are) ", r" \1 not ", 1),
)
"""How a statement is denied, and the bits that this adds. The first that fits counts."""
TYPE_FAMILIES = {"quantized": "quant", "quant8": "quant8", "float": "float"}


def of_flag(quantity: Quantity, holds: Array) -> Terms:
    name = quantity.name
    is_sentence = " " in name
    yield Term(quantity.cost, name if is_sentence else f"{name} is set"), holds
    if not is_sentence:
        yield Term(quantity.cost + 1, f"{name} is not set"), ~holds
        return
    for pattern, denial, surcharge in DENIALS:
        if (opposite := re.sub(pattern, denial, name, count=1)) != name:
            yield Term(quantity.cost + surcharge, opposite), ~holds
            return


def one_of_term(quantity: Quantity, values: Sequence[str]) -> Term:
    """Such as "activation = relu1 or relu6"."""
    start = STARTS.get(quantity.name, f"{quantity.name} = ")
    text = start + one_of(sorted(values))
    cost = quantity.cost + BITS_PER_ALTERNATIVE * (len(values) - 1) + NONE_BITS * ("none" in values)
    return Term(cost, text if start else text.upper())


def of_choice(quantity: Quantity, values: dict[str, Array]) -> Terms:
    name, cost = quantity.name, quantity.cost
    given = np.any(list(values.values()), axis=0)
    for value, holds in values.items():
        yield one_of_term(quantity, [value]), holds
        if name in STARTS:
            continue
        if value in ("none", "1x1") or (2 < len(values) <= 6 and quantity.tests):
            yield Term(cost + 2 * (value != "none") - TIE, f"{name} ≠ {value}"), given & ~holds


def of_type(types: dict[str, Array], relaxed: Array) -> Terms:
    nowhere = np.zeros_like(relaxed)
    for name, holds in types.items():
        yield Term(TYPE, name, is_type=True), holds
    for rank, (name, prefix) in enumerate(TYPE_FAMILIES.items()):
        members = [holds for each, holds in types.items() if each.startswith(prefix)]
        yield Term(TYPE + (3 - rank) * TIE, name, is_type=True), np.any([nowhere, *members], axis=0)
    float32, float16 = types.get("float32", nowhere), types.get("float16", nowhere)
    yield Term(TYPE + TIE, "float32 that is not relaxed", is_type=True), float32 & ~relaxed
    yield Term(TYPE + TIE, "relaxed float32", is_type=True), float32 & relaxed
    yield Term(TYPE + 1, "float16 or relaxed", is_type=True), float16 | (float32 & relaxed)


def of_number(quantity: Quantity, values: Array) -> Terms:
    """`values` is NaN where a row lacks the quantity."""
    name, cost, tests = quantity
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if not distinct.size:
        return
    least, greatest = distinct[0], distinct[-1]
    is_whole = bool((distinct % 1 == 0).all()) and (tests != "><" or least > 2**10)
    # A threshold below every value tells nothing here, but may beside another operation.
    for rank, step in enumerate(WHOLE_STEPS if is_whole else REAL_STEPS):
        if ">" in tests and step < greatest and (step >= 0 if is_whole else step > least / SMALL):
            is_round = is_whole and step > 8 and step % 2
            text = f"{name} ≥ {_number(step + 1)}" if is_round else f"{name} > {_number(step)}"
            yield Term(cost + (step not in (0, 1)) - rank * TIE, text), values > step
        if "<" in tests and least < step <= (SMALL if is_whole else greatest):
            yield (
                Term(cost + 2 * (step > 0) + rank * TIE, f"{name} < {_number(step)}"),
                values < step,
            )
    if "=" in tests:
        for value in distinct[np.argsort(-counts, kind="stable")[:MOST_VALUES]]:
            surcharge = 0.5 if value in (0, 1) else 6 if "%" in tests or value > SMALL else 1.5
            yield Term(cost + surcharge, f"{name} = {_number(value)}"), values == value
        for value in {0, 1, distinct[counts.argmax()]} if "%" not in tests else ():
            surcharge = 0.1 if value in (0, 1) else 2
            yield Term(cost + surcharge, f"{name} ≠ {_number(value)}"), abs(values - value) > 0
    if "%" in tests:
        for lanes in LANES:
            yield from _of_remainder(name, cost + 1 + (lanes == 2) + lanes * TIE, values, lanes)


def _of_remainder(name: str, cost: float, values: Array, lanes: int) -> Terms:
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
