"""Describes each of a run's cases in an outline, so that its report can show those that passed too.

An outline has a case's words, operations, parameters and tensors, but only its shortest data. A run
keeps them in one gzip file, as a line of JSON each.
"""

import gzip
import json
import os
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from conformance import resources
from conformance.cases import Case
from conformance.cases.ids import SUFFIXES
from conformance.graphs.params import named_parameters, spans_of
from conformance.model import Array, Graph, Operation, format_shape

MOST_OPERATIONS = 300
MOST_QUOTED_VALUES = 16
LONGEST_LINE = 2**22
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def outline_of(case: Case, wrong: Collection[str] = ()) -> dict[str, Any]:
    """Returns a case's outline. Of a long graph it keeps what leads to the `wrong` outputs."""
    *subgraphs, main = case.model.graphs
    values = dict(zip((*main.inputs, *main.outputs), (*case.inputs, *case.expected), strict=False))
    graphs = [_graph(main, values, wrong), *(_graph(each, {}, ()) for each in reversed(subgraphs))]
    return {"id": case.id, "description": case.description, "tags": case.tags, "graphs": graphs}


def outline_line(case: Case) -> bytes:
    """Returns the outline as it is stored, with the case's file unless that is a bundled one."""
    outline = outline_of(case) | {"file": _own_file(os.getcwd(), case.location.file)}  # noqa: PTH109
    return _ENCODER.encode(outline).encode() + b"\n"


@lru_cache
def _own_file(folder: str, file: str) -> str:
    path = Path(folder, file)
    is_own = path.suffix.lower() in SUFFIXES and not path.is_relative_to(resources.SUITES)
    return str(path) if is_own else ""


def read_outline_lines(path: Path) -> Iterator[bytes]:
    """Yields the lines of a run's outlines, as far as the file is there and whole."""
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as file:
        yield from iter(lambda: file.readline(LONGEST_LINE), b"")


def _graph(graph: Graph, values: dict[int, Array | None], wrong: Collection[str]) -> dict[str, Any]:
    """Describes a graph's operations and tensors. The graph may be invalid."""
    operations, used = [], {*graph.inputs, *graph.outputs}
    for operation in _nearest_the_outputs(graph, wrong):
        inputs, params = _arguments(graph, operation)
        used.update(operation.outputs, (index for _, index in inputs))
        operations.append(
            {"op": operation.name, "inputs": inputs, "params": params, "outputs": operation.outputs}
        )
    return {
        "name": graph.name,
        "operations": operations,
        "left_out": len(graph.operations) - len(operations),
        "tensors": {index: _operand(graph, index, values.get(index)) for index in sorted(used)},
    }


def _nearest_the_outputs(graph: Graph, wrong: Collection[str]) -> list[Operation]:
    """Returns up to MOST_OPERATIONS, found by going back from the wrong outputs or else all."""
    if len(graph.operations) <= MOST_OPERATIONS:
        return list(graph.operations)
    writers = {index: n for n, each in enumerate(graph.operations) for index in each.outputs}
    tensors = [i for i in graph.outputs if graph.operands[i].name in wrong] or list(graph.outputs)
    found: set[int] = set()
    for index in tensors:  # The list grows as it is read.
        if index in writers and writers[index] not in found and len(found) < MOST_OPERATIONS:
            found.add(writers[index])
            tensors.extend(graph.operations[writers[index]].inputs)
    return [graph.operations[number] for number in sorted(found)]


def _arguments(
    graph: Graph, operation: Operation
) -> tuple[list[tuple[str, int]], list[tuple[str, str]]]:
    """Returns the input tensors by role, and the parameters. An invalid model's go by position."""
    params = named_parameters(graph, operation, defaults=True)
    roles = [slot.name for slot, form, _, _ in spans_of(graph, operation) for _ in form]
    roles = roles or [f"operand {position}" for position in range(len(operation.inputs))]
    inputs = [pair for pair in zip(roles, operation.inputs, strict=True) if pair[0] not in params]
    return inputs, [(name, _as_text(value)) for name, value in params.items()]


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{side} {size}" for side, size in value.items())
    return str(value).replace("'", "").lower()


def _role(graph: Graph, index: int) -> str:
    if (operand := graph.operands[index]).is_constant:
        return "subgraph" if operand.subgraph else "omitted" if operand.omitted else "constant"
    return "input" if index in graph.inputs else "output" if index in graph.outputs else "temporary"


def _operand(graph: Graph, index: int, given: Array | None) -> dict[str, str]:
    """Describes an operand. `given` is an input's data, or an output's stated answer."""
    operand = graph.operands[index]
    described = {
        "name": operand.subgraph.name if operand.subgraph else operand.name,
        "role": _role(graph, index),
        "type": str(operand.type),
        "shape": format_shape(operand.shape) if operand.type.is_tensor else "",
    }
    if operand.type.is_quantized or operand.quantization.scale:
        described["quantization"] = str(operand.quantization)
    value = given if operand.value is None else operand.value
    if value is not None and value.size <= MOST_QUOTED_VALUES:
        digits = np.asarray(value).astype(str) if value.dtype.kind == "f" else value
        described["value"] = _as_text(digits.tolist())
    return described
