"""Turns a failure's folder into what its page shows: its graph, its YAML and its errors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conformance.cases import Case, load_cases
from conformance.cases.dump.writer import readable_text
from conformance.graphs.params import named_parameters
from conformance.judge import EXACT, Difference, Tolerance, Verdict, cts_tolerances
from conformance.judge.difference import within_limits
from conformance.model import Array, Graph
from conformance.ops import OPERATIONS
from conformance.report.page.elements import difference_of
from conformance.report.page.error_map import error_map
from conformance.report.page.executions import executions_of
from conformance.report.page.packing import clipped
from conformance.report.page.spreads import spreads_of
from conformance.results import Result
from conformance.results.evidence import load_extra, load_output, load_tensor
from conformance.results.outlines import outline_of
from conformance.results.records import CASE_FILE

MOST_PICTURES = 8
MOST_OUTPUTS = 64
MOST_ELEMENTS = 2**22
FEWEST_CHARACTERS, MOST_CHARACTERS = 10_000, 60_000
IMAGE_AXES = {
    "nhwc": ("batch", "height", "width", "channel"),
    "nchw": ("batch", "channel", "height", "width"),
}


def evidence_of(result: Result, folder: Path | None, room: int) -> dict[str, object]:
    """Returns what the folder still has, in about `room` bytes. `trouble` says what is missing.

    numpy raises errors of many kinds on a damaged file, and none may cost a run its report.
    """
    longest = min(max(room, FEWEST_CHARACTERS), MOST_CHARACTERS)
    differences = [difference_of(each, result) for each in result.differences[:MOST_OUTPUTS]]
    shown: dict[str, object] = {
        "log": clipped(result.log, longest),
        "description": clipped(result.description, longest),
        "differences": differences,
    }
    if folder is None:
        return shown
    try:
        shown["saved_yaml"] = clipped((folder / CASE_FILE).read_text("utf-8-sig"), longest)
        (case,) = load_cases([folder / CASE_FILE])
        shown["yaml"] = clipped(readable_text(case), longest)
        shown["graphs"] = outline_of(case, [each.output for each in result.differences])["graphs"]
    except Exception:
        return shown | {"trouble": "The saved case is damaged, so it has no YAML or heat map."}
    pictures: list[object] = []
    drawn = result.differences[:MOST_PICTURES]
    try:
        for number, difference in enumerate(drawn):
            differences[number], picture = _output(result, case, difference, folder, room)
            pictures.append(picture)
        shown["executions"] = executions_of(result, case, folder)
    except Exception:
        shown["trouble"] = "The saved tensors are missing or damaged, so a picture is left out."
    return shown | {"pictures": pictures}


def _output(
    result: Result, case: Case, difference: Difference, folder: Path, room: int
) -> tuple[dict[str, object], dict[str, object] | None]:
    """Returns the table of an output that the judge names, and its picture if it can have one."""
    outputs = case.model.main.output_operands
    position = next((n for n, each in enumerate(outputs) if each.name == difference.output), None)
    if position is None or not difference.worst:  # It is about samples' frequencies, or a shape.
        return difference_of(difference, result), None
    type_name = str(outputs[position].type)
    is_small = load_tensor(folder / f"expected_{position}.npy").size <= MOST_ELEMENTS
    if not (tensors := is_small and load_output(folder, position)):
        return difference_of(difference, result, type_name=type_name), None
    expected, actual, stored = tensors
    limits = stored or _tolerated(case, position, expected)
    picture: dict[str, object] | None
    if result.verdict is Verdict.IMPRECISE or not difference.worst.wrong:
        low, high = limits
        difference = within_limits(difference, expected, lambda at: (low.flat[at], high.flat[at]))
        unrounded = load_extra(folder, "unrounded", position)
        picture = {"spreads": spreads_of(outputs[position], expected, actual, unrounded)}
    else:
        share = room // min(len(result.differences), MOST_PICTURES)
        picture = error_map(expected, actual, limits, difference.wrong, share)
        axes = _axis_names(case.model.main, position) if actual.ndim == 4 else ()
        picture = picture and picture | {"axes": axes}
    return difference_of(difference, result, type_name=type_name), picture


def _tolerated(case: Case, position: int, expected: Array) -> tuple[Array, Array]:
    """Returns the lowest and highest right values of an output that a tolerance judged."""
    tolerance = case.tolerance
    if not isinstance(tolerance, Tolerance):
        is_exact = tolerance == "bounds" and case.is_exact
        tolerance = EXACT if is_exact else cts_tolerances(case.model, case.name)[position]
    values = expected.astype(np.float64)
    allowed = tolerance.atol + tolerance.rtol * abs(np.where(np.isfinite(values), values, 0))
    return values - allowed, values + allowed


def _axis_names(graph: Graph, output: int) -> Sequence[str]:
    """Returns the names of an output's axes, if its operation says that it is an image."""
    for operation in graph.operations:
        kind = OPERATIONS.get(operation.name)
        if kind and kind.output_slots[0].image and graph.outputs[output] in operation.outputs[:1]:
            return IMAGE_AXES.get(str(named_parameters(graph, operation).get("layout", "nhwc")), ())
    return ()
