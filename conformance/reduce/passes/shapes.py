"""Proposes edits that make tensors smaller."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from conformance.judge import Difference
from conformance.model import Operand
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit
from conformance.reduce.resize import SMALL_SIZES, Cut, repaired, smaller_numbers


def smaller_shapes(candidate: Candidate, differences: Sequence[Difference]) -> Iterator[Edit]:
    """Yields cuts that keep a tensor's start, its end, its middle, or its worst wrong element."""
    worst = [
        pair
        for each in differences
        if each.worst
        for pair in zip(each.expected_shape, each.worst.index, strict=False)
    ]

    def cuts(size: int) -> Iterator[Cut]:
        starts = dict.fromkeys([0, size, *(place for length, place in worst if length == size)])
        yield from (Cut(size, new, start) for new in smaller_numbers(size) for start in starts)
        if size > 2 * SMALL_SIZES:
            yield Cut(size, size // 2, size // 4)

    tensors = candidate.tensors
    for index, values in tensors.items():
        for axis, size in enumerate(values.shape):
            yield from (Edit((index, axis), partial(_shrunk, index, axis, c)) for c in cuts(size))
    for size in sorted({size for values in tensors.values() for size in values.shape}):
        yield from (Edit(("all", size), partial(_shrunk_everywhere, cut)) for cut in cuts(size))
    for rank in sorted({values.ndim for values in tensors.values()} - {0, 1}):
        yield from (Edit("rank", partial(_squeezed, rank, axis)) for axis in range(rank))


def _shrunk(index: int, axis: int, cut: Cut, candidate: Candidate) -> Candidate:
    values = candidate.value(index)
    if values is None or values.ndim <= axis or values.shape[axis] <= cut.new:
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


def _shrunk_everywhere(cut: Cut, candidate: Candidate) -> Candidate:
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


def _squeezed(rank: int, axis: int, candidate: Candidate) -> Candidate:
    for index, values in candidate.tensors.items():
        if values.ndim == rank and values.shape[axis] == 1:
            candidate = candidate.with_values(index, values.squeeze(axis))
    return candidate
