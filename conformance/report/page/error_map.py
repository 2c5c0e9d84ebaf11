"""Makes the heat map and the histogram of one wrong output, which the viewer draws."""

import math

import numpy as np

from conformance.judge.difference import allowed_error, errors
from conformance.model import Array

MOST_CELLS, FEWEST_MARKS = 2**17, 512
FEWEST_VALUES, MOST_VALUES = 256, 4096
"""A tensor of up to the first size always has its values in the map, and the second if they fit."""
BYTES_PER_MARK, BYTES_PER_VALUE = 5, 24
MOST_BINS = 60


def error_map(
    expected: Array, actual: Array, limits: tuple[Array, Array], wrong: int, room: int
) -> dict[str, object] | None:
    """Returns an output's error map in about `room` bytes, or None if the tensors are equal.

    Each cell has its error if it is wrong, None if that isn't finite, and otherwise 0. Ties are
    judged by more than limits. Where the limits don't give `wrong`, the judge's count of wrong
    elements, the map marks every difference, and says so.
    """
    shape = expected.shape or (1,)
    expected, actual, low, high = (each.ravel() for each in (expected, actual, *limits))
    with np.errstate(all="ignore"):
        differs = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
        error = np.where(differs, errors(expected, actual), 0)
        marked = differs & ~((actual >= low) & (actual <= high) | np.isnan(low) | np.isnan(high))
    by_bounds = wrong == np.count_nonzero(marked)
    marked = marked if by_bounds else differs
    if not marked.any():
        return None
    is_finite = np.isfinite(error)
    has_values = expected.size <= min(max(room // BYTES_PER_VALUE, FEWEST_VALUES), MOST_VALUES)
    cells = np.where(marked, np.where(is_finite, error, np.inf), 0).reshape(shape)
    cells, steps = _shrunk(cells, max(room // BYTES_PER_MARK, FEWEST_MARKS))
    return {
        "shape": shape,
        "steps": steps,
        "errors": _rounded(cells.ravel(), 8 if has_values else 4),
        "largest": float(abs(error[marked & is_finite]).max(initial=0)),
        "by_bounds": bool(by_bounds),
        "not_finite": int(np.count_nonzero(~is_finite)),
        "histogram": _histogram(error[is_finite], marked[is_finite], expected.dtype.kind != "f"),
        "values": _values(expected, actual, low, high) if has_values else None,
    }


def _shrunk(cells: Array, most_marks: int) -> tuple[Array, list[int]]:
    """Halves the longest axis until the map fits. A cell keeps the largest of its errors."""
    steps = [1] * cells.ndim
    while cells.size > MOST_CELLS or np.count_nonzero(cells) > most_marks:
        axis = int(np.argmax(cells.shape))
        starts = np.arange(0, cells.shape[axis], 2)
        least, most = (end.reduceat(cells, starts, axis) for end in (np.minimum, np.maximum))
        cells = np.where(most >= -least, most, least)
        steps[axis] *= 2
    return cells, steps


def _rounded(cells: Array, digits: int) -> list[float | None]:
    rounded: list[float | None] = [0] * cells.size
    marked = np.flatnonzero(cells)
    for position, error in zip(marked.tolist(), cells[marked].tolist(), strict=True):
        short = int(error) if error.is_integer() and abs(error) < 1e6 else None
        rounded[position] = None if math.isinf(error) else short or float(f"{error:.{digits}g}")
    return rounded


def _values(expected: Array, actual: Array, low: Array, high: Array) -> list[list[str]]:
    """Returns the expected values, the actual ones and the allowed errors, as text."""
    ends = (each.astype(np.float64).tolist() for each in (expected, low, high))
    return [list(map(str, expected)), list(map(str, actual)), list(map(allowed_error, *ends))]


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
