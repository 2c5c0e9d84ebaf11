"""Moves that make tensors smaller."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from conformance.judge import Difference
from conformance.model import Graph, Operand
from conformance.ops import InvalidModelError
from conformance.search.reducing.cuts import COUNTED, Cut, lower_numbers
from conformance.search.reducing.repairing import repaired
from conformance.search.reducing.specimen import Move, Specimen


def smaller_shapes(specimen: Specimen, differences: Sequence[Difference]) -> Iterator[Move]:
    """A tensor keeps its first elements, its last, its middle, or those at the worst wrong one."""
    worst = [
        pair
        for each in differences
        if each.worst
        for pair in zip(each.expected_shape, each.worst.index, strict=False)
    ]

    def cuts(size: int) -> Iterator[Cut]:
        starts = dict.fromkeys([0, size, *(place for length, place in worst if length == size)])
        yield from (Cut(size, new, start) for new in lower_numbers(size) for start in starts)
        if size > 2 * COUNTED:
            yield Cut(size, size // 2, size // 4)

    tensors = specimen.tensors
    for index, values in tensors.items():
        for axis, size in enumerate(values.shape):
            yield from (Move((index, axis), partial(_shrunk, index, axis, c)) for c in cuts(size))
    for size in sorted({size for values in tensors.values() for size in values.shape}):
        yield from (Move(("all", size), partial(_shrunk_everywhere, cut)) for cut in cuts(size))
    for rank in sorted({values.ndim for values in tensors.values()} - {0, 1}):
        yield from (Move("rank", partial(_squeezed, rank, axis)) for axis in range(rank))


def _shrunk(index: int, axis: int, cut: Cut, specimen: Specimen) -> Specimen:
    values = specimen.value(index)
    if values is None or values.ndim <= axis or values.shape[axis] <= cut.new:
        raise InvalidModelError("another move has changed this tensor")
    shrunk = _with_indices_inside(cut.along(specimen, index, axis), cut, index)
    return repaired(shrunk, cut, {(index, axis)})


def _with_indices_inside(specimen: Specimen, cut: Cut, table: int) -> Specimen:
    """No rule complains of an index before computing, so whatever looks like one follows."""
    for index, values in specimen.tensors.items():
        is_index = index != table and values.dtype == np.int32 and values.size
        if is_index and values.min() >= 0 and cut.new <= values.max() < cut.old:
            specimen = specimen.holding(index, values.clip(0, cut.new - 1))
    return specimen


def _shrunk_everywhere(cut: Cut, specimen: Specimen) -> Specimen:
    """Equal sizes mostly have to be. Only so can a subgraph's change, or an omitted input's."""
    places = {
        (index, axis)
        for index, values in specimen.tensors.items()
        for axis, size in enumerate(values.shape)
        if size == cut.old
    }
    for place in places:
        specimen = cut.along(specimen, *place)
    operands = enumerate(specimen.graph.operands)
    omitted = specimen.omitted_inputs
    inner = {i: _shrunk_operand(cut, o) for i, o in operands if o.subgraph or i in omitted}
    return repaired(specimen.declaring(inner), cut, places)


def _shrunk_graph(cut: Cut, graph: Graph) -> Graph:
    return replace(graph, operands=tuple(_shrunk_operand(cut, each) for each in graph.operands))


def _shrunk_operand(cut: Cut, operand: Operand) -> Operand:
    if operand.subgraph:
        return operand._replace(subgraph=_shrunk_graph(cut, operand.subgraph))
    for axis, size in enumerate(operand.shape or ()):
        if size == cut.old:
            operand = cut.of_operand(operand, axis, size)
    return operand


def _squeezed(rank: int, axis: int, specimen: Specimen) -> Specimen:
    for index, values in specimen.tensors.items():
        if values.ndim == rank and values.shape[axis] == 1:
            specimen = specimen.holding(index, values.squeeze(axis))
    return specimen
