"""Describes the outputs that NNAPI's documentation doesn't fix value by value."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from conformance.model import Array


class Unspecified(NamedTuple):
    """Marks the elements that may hold anything. `where` broadcasts over the output."""

    where: Array | bool = True
    inherited: bool = False
    """Says that it was only computed from something unspecified, and may be mostly fixed."""


class Samples(NamedTuple):
    """Marks an output whose rows hold class numbers, drawn with each row's probabilities."""

    probabilities: Array


Nondeterminism: TypeAlias = Unspecified | Samples


def unspecified(where: Array) -> Mapping[int, Nondeterminism]:
    """Marks the elements at which an operation's only output has no right value."""
    return {0: Unspecified(where)} if where.any() else {}
