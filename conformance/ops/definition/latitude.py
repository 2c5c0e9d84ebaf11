"""Outputs that NNAPI's documentation doesn't fix value by value."""

from typing import NamedTuple, TypeAlias

from conformance.model import Array


class Unspecified(NamedTuple):
    """These elements may hold anything. `where` broadcasts over the output."""

    where: Array | bool = True


class Samples(NamedTuple):
    """Each row holds class numbers, drawn with that row's probabilities."""

    probabilities: Array


Latitude: TypeAlias = Unspecified | Samples
