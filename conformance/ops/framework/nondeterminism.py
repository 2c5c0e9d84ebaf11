"""Describes the outputs that NNAPI's documentation doesn't fix value by value."""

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
