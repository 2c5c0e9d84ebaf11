"""NNAPI's broadcasting rule, which is numpy's."""

from itertools import zip_longest

from conformance.model import Shape, format_shape
from conformance.ops.definition.op import Op
from conformance.ops.definition.sketch import Sketch


def broadcast(op: Op, slot: str, first: Shape, second: Shape) -> Shape:
    """The shape of both together. `slot` holds the second, and is blamed if there is none."""
    if first == second:
        return first
    pairs = list(zip_longest(reversed(first), reversed(second), fillvalue=1))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        op.refuse(slot, f"must broadcast with {format_shape(first)}", format_shape(second))
    return tuple(b if a == 1 else a for a, b in reversed(pairs))


def sketch_broadcast(s: Sketch, *slots: str) -> None:
    """Either of the two slots may lead, and either may be stretched."""
    s.lead, other = slots if s.chance(0.7) else slots[::-1]
    sizes = list(s.shape)
    if 0 in sizes or s.chance(0.6):
        sizes = [s.small() if size == 1 else s.pick((1, size or 1)) for size in sizes]
        if s.chance(0.6):  # The ranks differ too.
            sizes = [s.small(), *sizes] if s.chance(0.15) else sizes[s.edgy(0, len(sizes) - 1) :]
    s.need(other, *sizes)
