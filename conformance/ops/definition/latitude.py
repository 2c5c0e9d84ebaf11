"""Outputs that NNAPI's documentation doesn't fix value by value."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from conformance.model import Array


class Unspecified(NamedTuple):
    """These elements may hold anything. `where` broadcasts over the output."""

    where: Array | bool = True
    inherited: bool = False
    """It was only computed from something unspecified, so much of it may be fixed after all."""


class Samples(NamedTuple):
    """Each row holds class numbers, drawn with that row's probabilities."""

    probabilities: Array


Latitude: TypeAlias = Unspecified | Samples


def unspecified(where: Array) -> Mapping[int, Latitude]:
    """The latitudes of an operation whose only output has no right value at these elements."""
    return {0: Unspecified(where)} if where.any() else {}
