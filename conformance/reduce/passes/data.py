"""Proposes edits towards values that a reader can work through by hand."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from conformance.model import Array
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit

Change: TypeAlias = Callable[[Array], Array]
"""A Change maps real values, or a quantized tensor's steps from its zero point, to simpler ones."""

SMALL_TENSOR = 4
"""In a tensor of up to this size, single elements are changed too."""


def _one_to_nine(values: Array) -> Array:
    """Counts from 1 to 9 over and over, so that neighbours differ but stay easy to read."""
    return (np.arange(values.size) % 9 + 1).reshape(values.shape)


WHOLE_TENSOR_CHANGES: tuple[Change, ...] = (
    np.zeros_like,
    np.ones_like,
    np.sign,
    _one_to_nine,
    lambda values: np.full_like(values, np.ceil(values.max())),
    lambda values: np.full_like(values, np.floor(values.min())),
    np.round,
    lambda values: np.round(values * 4) / 4,
)


def simpler_data(candidate: Candidate) -> Iterator[Edit]:
    """Yields edits that change each tensor's data as a whole, and a small tensor's by element.

    The changes to one whole tensor are alternatives, so they share a group. So do one element's.
    """
    for index, values in candidate.edited_tensors.items():
        for change in WHOLE_TENSOR_CHANGES:
            yield Edit((index, "data"), partial(with_changed_data, index, change))
        for position in range(values.size) if 1 < values.size <= SMALL_TENSOR else ():
            for each in (np.zeros_like, np.ones_like, np.round):
                change = partial(_at, position, each)
                yield Edit((index, "data", position), partial(with_changed_data, index, change))


def _at(position: int, change: Change, values: Array) -> Array:
    return np.where(
        np.arange(values.size).reshape(values.shape) == position, change(values), values
    )


def with_changed_data(index: int, change: Change, candidate: Candidate) -> Candidate:
    """Changes one tensor's values, and keeps them within its type."""
    if (values := candidate.tensors.get(index)) is None:
        raise InvalidModelError("another edit has dropped this tensor")
    operand = candidate.graph.operands[index]
    zero = operand.quantization.zero_point
    with np.errstate(all="ignore"):
        numbers = values.astype(np.float64)
        changed = change(numbers - zero) + zero
        if values.dtype.kind in "iu":
            changed = np.rint(changed).clip(*operand.type.integer_range)
        stored = np.asarray(changed).astype(values.dtype)
        if values.dtype == np.int64:  # Float64 has rounded even those that were to stay.
            stored = np.where(changed == numbers, values, stored)
        return candidate.with_values(index, stored)
