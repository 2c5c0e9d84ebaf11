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

SMALL_TENSOR = 12
"""In a tensor of up to this size, single elements are changed too."""

WHOLE_TENSOR_CHANGES: tuple[Change, ...] = (
    np.zeros_like,
    np.ones_like,
    np.sign,
    lambda steps: (np.arange(steps.size) % 9 + 1).reshape(steps.shape),
    lambda steps: np.full_like(steps, np.ceil(steps.max())),
    lambda steps: np.full_like(steps, np.floor(steps.min())),
    np.round,
    lambda steps: np.round(steps * 4) / 4,
)


def simpler_data(candidate: Candidate) -> Iterator[Edit]:
    for index, values in candidate.tensors.items():
        for change in WHOLE_TENSOR_CHANGES:
            yield Edit((index, "data"), partial(_changed, index, change))
        for position in range(values.size) if 1 < values.size <= SMALL_TENSOR else ():
            for each in (np.zeros_like, np.ones_like, np.round):
                change = partial(_at, position, each)
                yield Edit((index, "data", position), partial(_changed, index, change))


def _at(position: int, change: Change, steps: Array) -> Array:
    return np.where(np.arange(steps.size).reshape(steps.shape) == position, change(steps), steps)


def _changed(index: int, change: Change, candidate: Candidate) -> Candidate:
    if (values := candidate.tensors.get(index)) is None:
        raise InvalidModelError("another edit has dropped this tensor")
    zero = candidate.graph.operands[index].quantization.zero_point
    with np.errstate(all="ignore"):
        changed = change(values.astype(np.float64) - zero) + zero
        if values.dtype.kind in "iu":
            changed = changed.clip(np.iinfo(values.dtype).min, np.iinfo(values.dtype).max)
        return candidate.with_values(index, np.asarray(changed).astype(values.dtype))
