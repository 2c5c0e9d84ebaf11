"""Defines a Condition, such as "CONV_2D, quantized, when stride > 1", and puts it into words."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from conformance.diagnosis.quantities import MODE, OF_VALUES, TYPE_FAMILIES
from conformance.diagnosis.uses import Use
from conformance.phrases import one_of

PREFIXES = {
    "layout": "the layout is ",
    "follows": "it reads the result of ",
    "type": "",
    MODE: "",
}
NEGATIONS = (
    ("^one of ", "none of "),
    ("^(an?|one) (?!is |and )", "no "),
    (" is not ", " is "),
    (" (is|are) ", r" \1 not "),
    (" differ$", " don't differ"),
)
"""Each row says how to negate a statement. The first that matches is used."""


class Test(StrEnum):
    """A Test is what a term asks of its quantity. The last four ask for a remainder."""

    __test__ = False  # This is for pytest.

    IS = "is"
    IS_NOT = "is_not"
    ONE_OF = "one_of"
    NONE_OF = "none_of"
    ABOVE = "above"
    BELOW = "below"
    MULTIPLE = "multiple"
    NO_MULTIPLE = "no_multiple"
    TAIL = "tail"  # Above the number, and no multiple of it.
    ONE_PAST = "one_past"  # One more than a multiple.


def passes(test: Test, value: Any, number: float) -> Any:
    """Tests a number against a threshold or a divisor. `value` may be an array, with NaNs."""
    if test in (Test.ABOVE, Test.BELOW):
        return value > number if test is Test.ABOVE else value < number
    remainder = value % number
    if test in (Test.MULTIPLE, Test.NO_MULTIPLE):
        return remainder == 0 if test is Test.MULTIPLE else remainder > 0
    return (value > number) & (remainder > 0 if test is Test.TAIL else remainder == 1)


def options_in(quantity: str, value: object) -> list[Any]:
    """Returns the options that a quantity has. Only an operation's writers can be several."""
    return str(value).split() if quantity == "follows" else [value]


@dataclass(frozen=True)
class Term:
    """A Term is one statement about a use: a test of a quantity, by a number or by options."""

    quantity: str
    test: Test
    number: float = 0
    options: tuple[int | float | str, ...] = ()

    def holds(self, use: Use) -> bool:
        value = use.value(self.quantity)
        if self.test in (Test.IS, Test.IS_NOT):
            return bool(value) == (self.test is Test.IS)
        if value is None:
            return False
        if self.options:
            is_listed = any(each in self.options for each in options_in(self.quantity, value))
            return is_listed == (self.test is Test.ONE_OF)
        return not isinstance(value, str) and bool(passes(self.test, value, self.number))

    @property
    def is_threshold(self) -> bool:
        return self.test in (Test.ABOVE, Test.BELOW)

    @property
    def is_type(self) -> bool:
        return self.quantity in ("type", *TYPE_FAMILIES)

    def is_unknown_for(self, use: Use) -> bool:
        """Whether it is about the data of a graph's temporary, which no feature describes."""
        is_about_data = use.is_in_graph and self.quantity.startswith(OF_VALUES)
        return is_about_data and use.value(self.quantity) is None

    def __str__(self) -> str:
        name, number = self.quantity, _number(self.number)
        if self.test in (Test.IS, Test.IS_NOT):
            statement = name if " " in name or self.is_type else f"{name} is set"
            return statement if self.test is Test.IS else negation(statement)
        if self.options:
            listed = one_of(e if isinstance(e, str) else _number(e) for e in self.options)
            if name in PREFIXES:
                return PREFIXES[name] + (listed.upper() if name == "layout" else listed)
            if self.test is Test.ONE_OF:
                return _stated(name, "=", listed, listed)
            return _stated(name, "≠", listed, f"other than {listed}")
        if self.test is Test.ABOVE and self.number > 8 and math.log2(self.number + 1) % 1 == 0:
            return _stated(name, "≥", least := _number(self.number + 1), f"at least {least}")
        return _stated(name, *(each.format(number) for each in _WORDS[self.test]))


_WORDS = {
    Test.ABOVE: (">", "{}", "over {}"),
    Test.BELOW: ("<", "{}", "under {}"),
    Test.MULTIPLE: ("is", "a multiple of {}", "a multiple of {}"),
    Test.NO_MULTIPLE: ("is", "not a multiple of {}", "no multiple of {}"),
    Test.TAIL: (">", "{0} and not a multiple of {0}", "over {0} and no multiple of {0}"),
    Test.ONE_PAST: ("=", "{}n + 1", "{}n + 1"),
}
"""Each test has its sign and its right side, and what it says in place of a count."""


def _stated(name: str, sign: str, right: str, count: str) -> str:
    return name.replace("{}", count) if "{}" in name else f"{name} {sign} {right}"


def negation(statement: str) -> str:
    """Returns the opposite of a statement, or "" if there is no plain way to say it."""
    for pattern, replacement in NEGATIONS:
        if (opposite := re.sub(pattern, replacement, statement, count=1)) != statement:
            return opposite
    return ""


def _number(value: float) -> str:
    if value > 0 and (exponent := math.log2(value)) % 1 == 0 and not -3 <= exponent <= 16:
        return f"2^{exponent:g}"
    return f"{int(value):,}" if value % 1 == 0 and abs(value) < 2**32 else f"{value:g}"


@dataclass(frozen=True)
class Condition:
    """A Condition holds of a use of one of `ops` that meets every term. No `ops` means any."""

    ops: tuple[str, ...]
    terms: tuple[Term, ...] = ()

    def covers(self, op: str) -> bool:
        return not self.ops or op in self.ops

    def holds(self, uses: Iterable[Use]) -> bool:
        """Whether some operation of a case meets it."""
        return any(self.covers(u.op) and all(t.holds(u) for t in self.terms) for u in uses)

    def may_hold(self, uses: Iterable[Use]) -> bool:
        """Whether some operation of a case meets it, but for terms that can't be told."""
        return any(
            self.covers(use.op) and all(t.holds(use) or t.is_unknown_for(use) for t in self.terms)
            for use in uses
        )

    def nearest(self, uses: Iterable[Use]) -> Use | None:
        """Returns the use of one of these operations that meets the most terms, if there is any."""
        own = [use for use in uses if self.covers(use.op)]
        if len(own) > 1:
            return max(own, key=lambda use: sum(term.holds(use) for term in self.terms))
        return own[0] if own else None

    def missed(self, uses: Iterable[Use]) -> list[Term] | None:
        """Returns the terms that the nearest use misses, or None if there is no such use."""
        use = self.nearest(uses)
        return [term for term in self.terms if not term.holds(use)] if use else None

    def without(self, term: Term) -> "Condition":
        return Condition(self.ops, tuple(each for each in self.terms if each != term))

    @property
    def types(self) -> str:
        """The types that it is limited to, in words."""
        return " and ".join(str(term) for term in self.terms if term.is_type)

    @property
    def clause(self) -> str:
        """The rest in words, such as "in mode burst when stride > 1"."""
        modes = [f"in mode {term}" for term in self.terms if term.quantity == MODE]
        rest = [str(t) for t in self.terms if not t.is_type and t.quantity != MODE]
        return " ".join(modes + ["when " + " and ".join(rest)] * bool(rest))
