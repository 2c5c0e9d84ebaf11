"""How much a reader must take in, where two cases are of one size. Only the order matters."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from conformance.cases.lifting import named_parameters, spans_of
from conformance.cases.writing import shortest
from conformance.model import Array, Graph, Operand, Storage
from conformance.ops.definition.params import Param

Path: TypeAlias = tuple[str | int, ...]

SETTING = 100
"""Having one at all, against the digits or the magnitude of its value."""


def numbers_in(value: object, path: Path = ()) -> Iterator[tuple[Path, float]]:
    """Of parameters, as a case spells them."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield path, value


def graph_intricacy(graph: Graph) -> int:
    total = SETTING * len(graph.outputs)
    for operation in graph.operations:
        params = named_parameters(graph, operation)
        total += SETTING * len(params) + len(operation.inputs)
        total += sum(_of_number(number) for _, number in numbers_in(params))
        for slot, _, start, stop in spans_of(graph, operation):
            for operand in map(graph.operands.__getitem__, operation.inputs[start:stop]):
                is_late = isinstance(slot, Param) and not operand.is_constant
                total += SETTING**3 * is_late + _of_declaration(operand)
        total += sum(_of_declaration(graph.operands[index]) for index in operation.outputs)
    return total


def data_intricacy(values: Array, operand: Operand) -> int:
    """Zeros are plainest, then ones, small integers, any integers, and quarters."""
    with np.errstate(all="ignore"):
        steps = abs(values.astype(np.float64) - operand.quantization.zero_point)
        oddities = steps != 0, steps != 1, ~(steps < 10), steps % 1 != 0, steps % 0.25 != 0
    is_varied = bool((values.ravel() != values.flat[:1]).any())
    return sum(int((each & oddities[0]).sum()) for each in oddities) + is_varied * values.size


def _of_number(number: float) -> int:
    if isinstance(number, int):
        return 2 * abs(number) + (number < 0)
    return len(str(number)) + (number != 1)


def _of_declaration(operand: Operand) -> int:
    scale, zero_point, channel_scales, _ = operand.quantization
    scales = sum(map(_of_number, shortest([scale, *channel_scales])))
    is_vague = not (operand.omitted or operand.is_fully_specified)
    return scales + bool(zero_point) + is_vague + (operand.storage is Storage.SHARED)
