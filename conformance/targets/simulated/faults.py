"""Planted faults. Each tampers with a bound operation before its kernel runs."""

from collections.abc import Callable
from typing import TypeAlias

from conformance.ops import Op
from conformance.ops.binary import Sub
from conformance.ops.convolution import Conv2D
from conformance.ops.definition.params import FuseCode
from conformance.ops.definition.window import Window
from conformance.ops.pooling import Pool

Fault: TypeAlias = Callable[[Op], None]


def activation_dropped(op: Op) -> None:
    """The fused activation is never applied."""
    if op.has("activation"):
        vars(op)["activation"] = FuseCode.NONE


def padding_mirrored(op: Op) -> None:
    """Uneven padding has its larger half on the wrong side."""
    if isinstance(op, Conv2D | Pool):
        op.window = Window(*(s._replace(before=s.after, after=s.before) for s in op.window))


def broadcast_swaps_operands(op: Op) -> None:
    """SUB takes its larger operand first, whichever that is."""
    if isinstance(op, Sub) and op.a.size < op.b.size:
        vars(op).update(a=op.b, b=op.a)


FAULTS: dict[str, Fault] = {
    fault.__name__: fault
    for fault in (activation_dropped, padding_mirrored, broadcast_swaps_operands)
}
