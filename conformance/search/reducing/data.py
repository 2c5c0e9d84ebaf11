"""Moves toward values that a reader can work through by hand."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from conformance.model import Array
from conformance.ops import InvalidModelError
from conformance.search.reducing.specimen import Move, Specimen

Change: TypeAlias = Callable[[Array], Array]
"""Of real values, or of a quantized tensor's steps from its zero point."""

MOST_ONE_BY_ONE = 12

WHOLE: tuple[Change, ...] = (
    np.zeros_like,
    np.ones_like,
    np.sign,
    lambda steps: (np.arange(steps.size) % 9 + 1).reshape(steps.shape),
    lambda steps: np.full_like(steps, np.ceil(steps.max())),
    lambda steps: np.full_like(steps, np.floor(steps.min())),
    np.round,
    lambda steps: np.round(steps * 4) / 4,
)


def plainer_data(specimen: Specimen) -> Iterator[Move]:
    for index, values in specimen.tensors.items():
        yield from (Move((index, "data"), partial(_changed, index, each)) for each in WHOLE)
        for position in range(values.size) if 1 < values.size <= MOST_ONE_BY_ONE else ():
            for each in (np.zeros_like, np.ones_like, np.round):
                change = partial(_at, position, each)
                yield Move((index, "data", position), partial(_changed, index, change))


def _at(position: int, change: Change, steps: Array) -> Array:
    return np.where(np.arange(steps.size).reshape(steps.shape) == position, change(steps), steps)


def _changed(index: int, change: Change, specimen: Specimen) -> Specimen:
    if (values := specimen.tensors.get(index)) is None:
        raise InvalidModelError("another move has dropped this tensor")
    zero = specimen.graph.operands[index].quantization.zero_point
    with np.errstate(all="ignore"):
        changed = change(values.astype(np.float64) - zero) + zero
        if values.dtype.kind in "iu":
            changed = changed.clip(np.iinfo(values.dtype).min, np.iinfo(values.dtype).max)
        return specimen.holding(index, np.asarray(changed).astype(values.dtype))
