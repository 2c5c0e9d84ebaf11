"""Measures how far a tensor is from the reference's, where bounds don't decide."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from conformance.formats.network import Network
from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.model import Array, Graph, Operand, OperandType
from conformance.ops import OPERATIONS
from conformance.ops.moving import Exact

SINGLE_FLOOR, HALF_FLOOR, QUANTIZED_FLOOR = 5e-6, 2.0**-10, 2.0**-8
"""No yardstick is shorter than these relative errors, however near the simulated drivers land."""
APPROXIMATED = frozenset(
    {"LOGISTIC", "TANH", "SOFTMAX", "LOG_SOFTMAX", "GELU", "ELU", "LOG", "SIN", "COS"}
)
"""Hardware gives these an absolute error, which is a large share of a result near zero."""
KEEPING = frozenset({"DEQUANTIZE", "QUANTIZE", "CAST", "CONCATENATION", "RESIZE_BILINEAR"})
"""Like the operations that only move values, these hand their inputs' errors on as they are."""
STEPS = frozenset({"FLOOR", "CEIL", "ROUND", "SIGN", "FLOOR_DIV", "FLOOR_MOD", "TRUNCATE_DIV"})


class Distance(NamedTuple):
    """A Distance has norms of a difference, over the norm of the expected values.

    `excess` leaves out each value's slack. `largest` is the greatest difference in real numbers.
    All are infinite for a wrong shape, or for a NaN or an infinity in place of a number.
    """

    relative: float = 0.0
    excess: float = 0.0
    largest: float = 0.0


ENDLESS = Distance(math.inf, math.inf, math.inf)


class Gauge(NamedTuple):
    """A Gauge measures one tensor. `slack` is the error in real numbers that doesn't count.

    That is a step of a quantized tensor, in which a heat map's zeros may all be off by one.
    """

    step: float = 1.0
    zero_point: int = 0
    slack: float = 0.0
    floor: float = SINGLE_FLOOR
    follows_decision: bool = False
    """Whether the least rounding error may change it at a jump, as at a tie in an ARGMAX."""

    def real(self, values: Array) -> Array:
        if values.dtype.kind == "c":
            values = np.stack([values.real, values.imag], -1)
        return np.asarray(np.subtract(values, self.zero_point, dtype=np.float64) * self.step)

    def distance(self, expected: Array, actual: Array) -> Distance:
        """Compares the values where the reference has a number. Zeros count as having size 1."""
        if expected.shape != actual.shape:
            return ENDLESS
        if np.array_equal(expected, actual):
            return Distance()
        if expected.dtype.kind not in "fiubc":
            return ENDLESS
        with np.errstate(all="ignore"):
            wanted = self.real(expected).ravel()
            errors = abs(self.real(actual).ravel() - wanted)
            if not (is_finite := np.isfinite(wanted)).all():
                wanted, errors = wanted[is_finite], errors[is_finite]
            if not math.isfinite(largest := float(errors.max(initial=0))):
                return ENDLESS
        size = _norm(wanted) or math.sqrt(wanted.size or 1)
        excess = np.maximum(errors - self.slack * (1 + 2**-20), 0) if self.slack else errors
        return Distance(_norm(errors) / size, _norm(excess) / size, largest)


def _norm(values: Array) -> float:
    return math.sqrt(values @ values)


def gauges_of(graph: Graph, known: Mapping[str, Gauge], *, relaxed: bool) -> dict[str, Gauge]:
    """Returns a gauge for each input and output of a graph. Some inputs' gauges may be `known`."""
    operands = graph.operands
    own = {
        at: known.get(operands[at].name) or _gauge(operands[at], relaxed=relaxed)
        for at in graph.inputs
    }
    for name, inputs, outputs, _ in graph.operations:
        sources = [(operands[at], own[at]) for at in inputs if at in own]
        for at in outputs:
            own[at] = _after(name, sources, operands[at], relaxed=relaxed)
    return {operands[at].name: own[at] for at in (*graph.inputs, *graph.outputs)}


def network_gauges(network: Network, *, relaxed: bool) -> dict[str, Gauge]:
    """Returns a gauge for each tensor that a layer reads or writes."""
    operands = {
        operand.name: operand
        for layer in network.layers
        for operand in (layer.graph.input_operands if layer.graph else ())
    }
    gauges: dict[str, Gauge] = {}
    for layer in network.layers:
        if layer.graph:
            gauges |= gauges_of(layer.graph, gauges, relaxed=relaxed)
            continue
        sources = [gauges[name] for name in layer.reads if name in gauges]
        for name in network.values.keys() & layer.writes:
            own = _gauge(operands[name], relaxed=False) if name in operands else Gauge()
            is_real = network.values[name].dtype.kind in "fc" or bool(own.slack)
            # A node with several results may sort or select, as the end of a detector does.
            gauges[name] = _inheriting(own, sources, decides=not is_real or len(layer.writes) > 1)
    return gauges


def holds_reals(operand: Operand) -> bool:
    return operand.type.is_float or operand.type.is_quantized


def is_half(operand: Operand, *, relaxed: bool) -> bool:
    return operand.type.is_float and (relaxed or operand.type is OperandType.TENSOR_FLOAT16)


def _gauge(operand: Operand, *, relaxed: bool) -> Gauge:
    if operand.type.is_quantized:
        step, zero_point, *_ = operand.quantization
        return Gauge(step or 1.0, zero_point, slack=step or 1.0, floor=QUANTIZED_FLOOR)
    return Gauge(floor=HALF_FLOOR if is_half(operand, relaxed=relaxed) else SINGLE_FLOOR)


def _after(
    name: str, sources: list[tuple[Operand, Gauge]], result: Operand, *, relaxed: bool
) -> Gauge:
    """Returns the gauge of an operation's result, which is no finer than those of its inputs."""
    own = _gauge(result, relaxed=relaxed)
    slacks = [own.slack]
    if name in APPROXIMATED and result.type.is_float:
        slacks.append((CTS_FLOAT16 if own.floor == HALF_FLOOR else CTS_FLOAT32).atol)
    elif name in KEEPING or issubclass(OPERATIONS[name], Exact):
        slacks += [gauge.slack for _, gauge in sources if holds_reals(result)]
    reads_reals = any(holds_reals(operand) for operand, _ in sources)
    decides = (
        reads_reals and name not in ("SHAPE", "RANK") and (name in STEPS or not holds_reals(result))
    )
    own = own._replace(slack=max(slacks))
    return _inheriting(own, [gauge for _, gauge in sources], decides=decides)


def _inheriting(own: Gauge, sources: Sequence[Gauge], *, decides: bool) -> Gauge:
    return own._replace(
        floor=max(each.floor for each in (own, *sources)),
        follows_decision=decides or any(each.follows_decision for each in sources),
    )
