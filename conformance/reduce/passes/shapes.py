"""Proposes edits that make tensors smaller."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from conformance.judge import Difference
from conformance.model import Operand
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit
from conformance.reduce.resize import Cut, repaired, smaller_numbers


def smaller_shapes(candidate: Candidate, differences: Sequence[Difference]) -> Iterator[Edit]:
    """Yields cuts that keep a tensor's start, its end, or its worst wrong element."""
    worst = [
        pair
        for each in differences
        if each.worst
        for pair in zip(each.expected_shape, each.worst.index, strict=False)
    ]

    def cuts(size: int) -> Iterator[Cut]:
        start = next((place for length, place in worst if length == size), 0)
        yield from (Cut(size, new, start) for new in smaller_numbers(size))
        if size > 1:  # The fault may need one value, wherever that lies.
            half = -(-size // 2)
            yield from (Cut(size, half, each) for each in (0, size))

    def edits(group: object, size: int, shrink: Callable[..., Candidate]) -> Iterator[Edit]:
        return (Edit(group, partial(shrink, c), (c.new, c.start == size)) for c in cuts(size))

    tensors = candidate.tensors
    sizes = [size for values in tensors.values() for size in values.shape]
    for index, values in candidate.edited_tensors.items():
        for axis, size in enumerate(values.shape):
            yield from edits((index, axis), size, partial(resized, index, axis))
    for size in sorted(set(sizes)):
        yield from edits(("all", size), size, resized_everywhere)
    for rank in sorted({values.ndim for values in tensors.values()} - {0, 1}):
        yield from (Edit(("rank", rank), partial(squeezed, rank, axis)) for axis in range(rank))


def resized(index: int, axis: int, cut: Cut, candidate: Candidate) -> Candidate:
    """Applies a cut to one dimension of a tensor, and to whatever must follow it."""
    values = candidate.value(index)
    if values is None or values.ndim <= axis or values.shape[axis] != cut.old:
        raise InvalidModelError("another edit has changed this tensor")
    shrunk = _with_indices_inside(cut.along(candidate, index, axis), cut, index)
    return repaired(shrunk, cut, {(index, axis)})


def _with_indices_inside(candidate: Candidate, cut: Cut, table: int) -> Candidate:
    """Clips whatever looks like indices into the cut tensor, as no rule checks those in advance."""
    for index, values in candidate.tensors.items():
        is_index = index != table and values.dtype in (np.int32, np.int64) and values.size
        if is_index and values.min() >= 0 and cut.new <= values.max() < cut.old:
            candidate = candidate.with_values(index, values.clip(0, cut.new - 1))
    return candidate


def resized_everywhere(cut: Cut, candidate: Candidate) -> Candidate:
    """Cuts every dimension of the old size at once, because equal sizes must mostly stay equal.

    This is the only edit that resizes a subgraph's operands or an omitted input.
    """
    places = {
        (index, axis)
        for index, values in candidate.tensors.items()
        for axis, size in enumerate(values.shape)
        if size == cut.old
    }
    for place in places:
        candidate = cut.along(candidate, *place)
    operands = enumerate(candidate.graph.operands)
    omitted = candidate.omitted_inputs
    inner = {i: _shrunk_operand(cut, o) for i, o in operands if o.subgraph or i in omitted}
    return repaired(candidate.with_operands(inner), cut, places)


def _shrunk_operand(cut: Cut, operand: Operand) -> Operand:
    if operand.subgraph:
        operands = tuple(_shrunk_operand(cut, each) for each in operand.subgraph.operands)
        return operand._replace(subgraph=replace(operand.subgraph, operands=operands))
    for axis, size in enumerate(operand.shape or ()):
        if size == cut.old:
            operand = cut.of_operand(operand, axis, size)
    return operand


def squeezed(rank: int, axis: int, candidate: Candidate) -> Candidate:
    """Removes an axis of size 1 from the tensors of this rank."""
    for index, values in candidate.tensors.items():
        if values.ndim == rank and values.shape[axis] == 1:
            candidate = candidate.with_values(index, values.squeeze(axis))
    return candidate
