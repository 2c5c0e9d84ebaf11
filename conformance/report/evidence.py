"""Turns a failure's folder into what the HTML report shows: its graph, its YAML and its errors.

An output's error map is a heat map, with one letter for each cell, and a histogram. The viewer
draws them, in reports/viewer/scripts/.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance.cases import Case, load_cases
from conformance.cases.dump.writer import readable_text
from conformance.graphs.params import named_parameters, spans_of
from conformance.judge import EXACT, Difference, Tolerance, cts_tolerances
from conformance.judge.difference import errors
from conformance.model import Array, Graph, Operation, format_shape
from conformance.ops import OPERATIONS
from conformance.results import Result
from conformance.results.evidence import load_output, load_tensor

MOST_MAPS = 8
MOST_OUTPUTS = 64
MOST_ELEMENTS = 2**22
MOST_BINS = 60
MOST_OPERATIONS = 300
MOST_QUOTED_VALUES = 16

LETTERS = np.frombuffer(b".aAbBcCdDeEfFgGhH!", np.uint8)
"""These go from right to worst. Small ones are too low, capitals too high, and "!" not finite."""
LEVELS = 8
IMAGE_AXES = {
    "nhwc": ("batch", "height", "width", "channel"),
    "nchw": ("batch", "channel", "height", "width"),
}


class Resolution(NamedTuple):
    """A Resolution limits a heat map's cells, the values that come with it, and each text."""

    cells: int
    values: int
    characters: int


FINE = Resolution(cells=2**17, values=4096, characters=60_000)
COARSE = Resolution(cells=2**12, values=256, characters=10_000)


def evidence_of(result: Result, folder: Path | None, resolution: Resolution) -> dict[str, object]:
    """Returns as much evidence as the folder still has. Its key `trouble` says what is missing.

    numpy raises errors of many kinds on a damaged file, and none may cost a run its report.
    """
    shown: dict[str, object] = {
        "log": clipped(result.log, resolution.characters),
        "description": clipped(result.description, resolution.characters),
        "differences": list(map(difference_of, result.differences[:MOST_OUTPUTS])),
        "wrong_outputs": len(result.differences),
    }
    if folder is None:
        return shown
    try:
        path = folder / "case.yaml"
        shown["saved_yaml"] = clipped(path.read_text("utf-8-sig"), resolution.characters)
        (case,) = load_cases([path])
        shown["yaml"] = clipped(readable_text(case), resolution.characters)
        shown["graphs"] = [_graph(graph) for graph in reversed(case.model.graphs)]  # Main first.
    except Exception:
        return shown | {"trouble": "The saved case is damaged, so it has no graph or heat map."}
    maps: list[object] = []
    try:
        maps.extend(_error_maps(result, case, folder, resolution))
    except Exception:
        shown["trouble"] = "The saved tensors are missing or damaged, so a heat map is left out."
    return shown | {"maps": maps}


def clipped(text: str, longest: int) -> str:
    """Shortens a text to its start and its end, where a log tells what happened."""
    if len(text) <= longest:
        return text
    cut = f"\n[… {len(text) - longest:,} characters left out …]\n"
    return text[: longest // 2] + cut + text[-longest // 2 :]


def difference_of(difference: Difference, most: int | None = None) -> dict[str, object]:
    """Returns a difference for the viewer. Above `most` elements, the worst wrong ones are kept."""
    elements, worst = difference.elements, difference.worst
    if worst and most and len(elements) > most:
        elements = (worst, *(each for each in elements if each.wrong and each != worst))[:most]
    return vars(difference) | {
        "worst": worst and worst.index,
        "elements": [(e.index, e.expected, e.actual, e.allowed, e.wrong) for e in elements],
    }


def _error_maps(result: Result, case: Case, folder: Path, most: Resolution) -> Iterator[object]:
    """Yields a map of each output that the judge names or, if it names none, that differs."""
    judged = {each.output: each for each in result.differences}
    drawn = 0
    for position, output in enumerate(case.model.main.output_operands):
        difference = judged.get(output.name)
        if not (difference or (not judged and position not in case.ignored)) or drawn == MOST_MAPS:
            continue
        path = folder / f"expected_{position}.npy"
        if not (difference or path.exists()) or not 0 < load_tensor(path).size <= MOST_ELEMENTS:
            continue
        tensors = load_output(folder, position)
        if not tensors or tensors.expected.shape != tensors.actual.shape:
            continue
        expected, actual, stored = tensors
        limits = stored or _tolerated(case, position, expected)
        wrong = difference.wrong if difference else None
        if found := _error_map(expected, actual, limits, wrong, most):
            drawn += 1
            axes = _axis_names(case.model.main, position) if actual.ndim == 4 else ()
            yield found | {"output": output.name, "axes": axes}


def _tolerated(case: Case, position: int, expected: Array) -> tuple[Array, Array]:
    """Returns the lowest and highest right values of an output that a tolerance judged."""
    tolerance = case.tolerance
    if not isinstance(tolerance, Tolerance):
        is_exact = tolerance == "bounds" and case.is_exact
        tolerance = EXACT if is_exact else cts_tolerances(case.model, case.name)[position]
    values = expected.astype(np.float64)
    allowed = tolerance.atol + tolerance.rtol * abs(np.where(np.isfinite(values), values, 0))
    return values - allowed, values + allowed


def _error_map(
    expected: Array, actual: Array, limits: tuple[Array, Array], wrong: int | None, most: Resolution
) -> dict[str, object] | None:
    """Returns one output's error map, or None if the tensors are equal.

    Ties and statistics judge by more than limits. Where the limits don't give `wrong`, the judge's
    count of wrong elements, the map marks every difference, and says so.
    """
    shape = expected.shape or (1,)
    expected, actual, low, high = (each.ravel() for each in (expected, actual, *limits))
    with np.errstate(all="ignore"):
        differs = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
        error = np.where(differs, errors(expected, actual), 0)
        marked = differs & ~((actual >= low) & (actual <= high) | np.isnan(low) | np.isnan(high))
    by_bounds = bool(marked.any()) and wrong in (None, np.count_nonzero(marked))
    marked = marked if by_bounds else differs
    if not marked.any():
        return None
    is_finite = np.isfinite(error)
    error[~is_finite] = 0
    largest = float(abs(error[marked]).max())
    level = np.ceil(abs(error) / (largest or 1) * LEVELS).clip(1, LEVELS).astype(np.uint8)
    ranks = np.where(is_finite, 2 * level - (error < 0), len(LETTERS) - 1) * marked
    cells, steps = _shrunk(ranks.reshape(shape), most.cells)
    sizes = np.where(is_finite, abs(error), np.inf)
    worst = np.unravel_index(np.argmax(np.where(marked, sizes, 0)), shape)
    quoted = (each.astype(str).tolist() for each in (expected, actual))
    return {
        "shape": shape,
        "steps": steps,
        "cells": LETTERS[cells].tobytes().decode(),
        "worst": int(np.ravel_multi_index(tuple(worst // np.array(steps)), cells.shape)),
        "largest": largest,
        "by_bounds": by_bounds,
        "not_finite": int(np.count_nonzero(~is_finite)),
        "histogram": _histogram(error[is_finite], marked[is_finite], expected.dtype.kind != "f"),
        "values": list(quoted) if expected.size <= most.values else None,
    }


def _shrunk(ranks: Array, most: int) -> tuple[Array, list[int]]:
    """Halves the longest axis until the map fits. A cell keeps the worst of its elements."""
    steps = [1] * ranks.ndim
    while ranks.size > most:
        axis = int(np.argmax(ranks.shape))
        ranks = np.maximum.reduceat(ranks, np.arange(0, ranks.shape[axis], 2), axis)
        steps[axis] *= 2
    return ranks, steps


def _histogram(error: Array, marked: Array, is_whole: bool) -> dict[str, object]:
    """Counts the errors in bins. Bin i is centred on (first + i) * width, so one is on zero."""
    low, high = float(error.min(initial=0)), float(error.max(initial=0))
    least = max((high - low) / (MOST_BINS - 2), float(is_whole)) or 1
    decade = 10.0 ** math.floor(math.log10(least))
    width = next(decade * step for step in (1, 2, 5, 10, 20) if decade * step >= least)
    first = round(low / width)
    bins = np.rint(error / width).astype(np.intp) - first
    size = round(high / width) - first + 1
    return {
        "first": first,
        "width": width,
        "unmarked": np.bincount(bins[~marked], minlength=size).tolist(),
        "marked": np.bincount(bins[marked], minlength=size).tolist(),
    }


def _axis_names(graph: Graph, output: int) -> Sequence[str]:
    """Returns the names of an output's axes, if its operation says that it is an image."""
    for operation in graph.operations:
        kind = OPERATIONS.get(operation.name)
        if kind and kind.output_slots[0].image and graph.outputs[output] in operation.outputs[:1]:
            return IMAGE_AXES.get(str(named_parameters(graph, operation).get("layout", "nhwc")), ())
    return ()


def _graph(graph: Graph) -> dict[str, object]:
    """Describes a graph's operations and tensors. The graph may be invalid."""
    operations, used = [], {*graph.inputs, *graph.outputs}
    for operation in graph.operations[:MOST_OPERATIONS]:
        inputs, params = _arguments(graph, operation)
        used.update(operation.outputs, (index for _, index in inputs))
        operations.append(
            {"op": operation.name, "inputs": inputs, "params": params, "outputs": operation.outputs}
        )
    return {
        "name": graph.name,
        "operations": operations,
        "left_out": len(graph.operations) - len(operations),
        "tensors": {index: _operand(graph, index) for index in sorted(used)},
    }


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


def _operand(graph: Graph, index: int) -> dict[str, object]:
    operand = graph.operands[index]
    roles = {
        "subgraph": operand.subgraph,
        "omitted": operand.omitted,
        "constant": operand.is_constant,
        "input": index in graph.inputs,
        "output": index in graph.outputs,
    }
    value = operand.value
    is_quoted = value is not None and value.size <= MOST_QUOTED_VALUES
    is_quantized = operand.type.is_quantized or operand.quantization.scale
    return {
        "name": operand.subgraph.name if operand.subgraph else operand.name,
        "role": next((role for role, holds in roles.items() if holds), "temporary"),
        "type": str(operand.type),
        "shape": format_shape(operand.shape) if operand.type.is_tensor else "",
        "quantization": str(operand.quantization) if is_quantized else "",
        "value": _as_text(np.asarray(value).astype(str).tolist()) if is_quoted else "",
    }
