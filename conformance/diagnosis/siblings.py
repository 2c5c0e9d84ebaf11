"""Says which operations are likely to share a fault."""

import re
from collections.abc import Collection
from functools import cache

from conformance.diagnosis.condition import Condition, Term
from conformance.ops import OPERATIONS, Op
from conformance.ops.framework.params import Param

FEWEST_FAMILIES, MANY_FAMILIES = 4, 8
"""A fault is of any operation if it shows in this few families and nearly all that were tried, or
in this many and most. The others may have had no case that could show it."""


@cache
def family(op: str) -> str:
    """Names an operation's family, which is the module or the package of `ops` that defines it."""
    path = OPERATIONS[op].__module__.split(".") if op in OPERATIONS else [op]
    return path[-2] if path[-2:-1] in (["recurrent"], ["detection"]) else path[-1]


@cache
def _bases(op: str) -> set[type[Op]]:
    """Returns the base classes that give an operation its operands, such as Binary."""
    bases = OPERATIONS[op].__mro__ if op in OPERATIONS else ()
    return {base for base in bases if getattr(base, "input_slots", None)}


def are_related(a: str, b: str) -> bool:
    return family(a) == family(b) or not _bases(a).isdisjoint(_bases(b))


def is_about_parameter(term: Term, op: str) -> bool:
    """Whether a term names one of an operation's parameters."""
    words = re.findall(r"\w+", term.quantity)
    slots = OPERATIONS[op].input_slots if op in OPERATIONS else ()
    return any(isinstance(slot, Param) and slot.name in words for slot in slots)


def lacks_operand(op: str, quantity: str) -> bool:
    """Whether a quantity says if an operand is given, for which the operation has no place."""
    return quantity.endswith(" is given") and not hasattr(OPERATIONS.get(op), quantity.split()[0])


def may_share(op: str, condition: Condition) -> bool:
    """Whether it means anything that an operation fails under another's condition.

    Operations that are each always wrong, or wrong in one type, agree by chance, unless they are
    so alike that they take the same operands. So does one that has no place for an operand that the
    condition names.
    """
    if any(lacks_operand(op, term.quantity) for term in condition.terms):
        return False
    return bool(condition.clause) or any(_bases(op) & _bases(other) for other in condition.ops)


def is_general(failing: Collection[str], passing: Collection[str]) -> bool:
    """Whether a fault is of any operation, given those that did and didn't fail under its terms."""
    failed, passed = set(map(family, failing)), set(map(family, passing))
    spared = len(passed - failed)
    return len(failed) >= min(max(FEWEST_FAMILIES, 3 * spared), max(MANY_FAMILIES, spared))
