"""NNAPI's broadcasting rule, which is numpy's."""

from itertools import zip_longest

from conformance.model import Shape, format_shape
from conformance.ops.definition.op import Op


def broadcast(op: Op, slot: str, first: Shape, second: Shape) -> Shape:
    """The shape of both together. `slot` holds the second, and is blamed if there is none."""
    if first == second:
        return first
    pairs = list(zip_longest(reversed(first), reversed(second), fillvalue=1))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        op.refuse(slot, f"must broadcast with {format_shape(first)}", format_shape(second))
    return tuple(b if a == 1 else a for a, b in reversed(pairs))
