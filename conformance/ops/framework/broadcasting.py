"""Implements NNAPI's broadcasting rule, which is numpy's."""

from itertools import zip_longest

from conformance.model import Shape, format_shape
from conformance.ops.framework.op import Op
from conformance.ops.random.plan import RandomPlan


def broadcast(op: Op, slot: str, first: Shape, second: Shape) -> Shape:
    """Returns the broadcast of two shapes, or refuses `slot`, which holds the second."""
    if first == second:
        return first
    pairs = list(zip_longest(reversed(first), reversed(second), fillvalue=1))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        op.refuse(slot, f"must broadcast with {format_shape(first)}", format_shape(second))
    return tuple(b if a == 1 else a for a, b in reversed(pairs))


def randomize_broadcast(p: RandomPlan, *slots: str) -> None:
    """Draws shapes for two slots that broadcast. Either may be the lead, or be stretched."""
    p.lead, other = slots if p.chance(0.7) else slots[::-1]
    sizes = list(p.shape)
    if not sizes or p.beyond_nnapi(0.06):
        sizes = [p.size()] if not sizes and p.chance(0.5) else []
    elif 0 in sizes or p.chance(0.6):
        sizes = [p.small() if size == 1 else p.pick((1, size or 1)) for size in sizes]
        if p.chance(0.6):  # The ranks differ too.
            sizes = (
                [p.small(), *sizes]
                if p.chance(0.15)
                else sizes[p.biased_to_ends(0, len(sizes) - 1) :]
            )
    p.need(other, *sizes)
