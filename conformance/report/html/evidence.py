"""A failure's folder, as the report shows it: the graph, the YAML, and where the error lies."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance.cases import Case, load_cases
from conformance.cases.dump.writer import readable_text
from conformance.judge import EXACT, Tolerance, cts_tolerances
from conformance.model import Array
from conformance.report.html.error_map import MOST_ELEMENTS, error_map
from conformance.report.html.graphs import axis_names, graphs_of
from conformance.report.html.packing import clipped, difference_of
from conformance.results.records import Result

MOST_MAPS = 8
MOST_OUTPUTS = 64


class Resolution(NamedTuple):
    """The most that is kept: a heat map's cells, those that have their values, and text."""

    cells: int
    values: int
    characters: int


FINE = Resolution(cells=2**17, values=4096, characters=60_000)
COARSE = Resolution(cells=2**12, values=256, characters=10_000)


def evidence(result: Result, folder: Path | None, resolution: Resolution) -> dict[str, object]:
    """As much as the folder still has. `trouble` says what it lacks.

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
        shown["graphs"] = graphs_of(case.model)
    except Exception:
        return shown | {"trouble": "The saved case is damaged, so it has no graph or heat map."}
    maps: list[object] = []
    shown["maps"] = maps
    try:
        maps.extend(_maps(result, case, folder, resolution))
    except Exception:
        shown["trouble"] = "The saved tensors are missing or damaged, so a heat map is left out."
    return shown


def _maps(result: Result, case: Case, folder: Path, resolution: Resolution) -> Iterator[object]:
    """For the outputs that the judge names. Where it names none, for those that differ."""
    judged = {each.output: each for each in result.differences}
    drawn = 0
    for position, output in enumerate(case.model.main.output_operands):
        difference, path = judged.get(output.name), folder / f"expected_{position}.npy"
        is_suspect = difference or (not judged and position not in case.ignored and path.exists())
        if not is_suspect or drawn == MOST_MAPS:
            continue
        expected, actual = _tensor(path), _tensor(folder / f"actual_{position}.npy")
        if expected.shape != actual.shape or not 0 < actual.size <= MOST_ELEMENTS:
            continue
        limits = _limits(case, position, expected, folder)
        wrong = difference.wrong if difference else None
        if found := error_map(expected, actual, limits, wrong, resolution.cells, resolution.values):
            drawn += 1
            yield found | {"output": output.name, "axes": axis_names(case.model.main, position)}


def _limits(case: Case, position: int, expected: Array, folder: Path) -> tuple[Array, Array]:
    if (path := folder / f"limits_{position}.npy").exists():
        low, high = np.reshape(_tensor(path), (2, *expected.shape))
        return low, high
    tolerance = case.tolerance
    if not isinstance(tolerance, Tolerance):
        is_exact = tolerance == "bounds" and case.is_exact
        tolerance = EXACT if is_exact else cts_tolerances(case.model, case.name)[position]
    values = expected.astype(np.float64)
    allowed = tolerance.atol + tolerance.rtol * abs(np.where(np.isfinite(values), values, 0))
    return values - allowed, values + allowed


def _tensor(path: Path) -> Array:
    """Mapped, so that one too large to draw is never read."""
    return np.asarray(np.lib.format.open_memmap(path, mode="r"))
