"""Turns a stored Difference into the table of elements that a case's page shows."""

import math
import re
from collections.abc import Sequence

import numpy as np

from conformance.judge import Difference, Verdict
from conformance.judge.difference import Element
from conformance.results import Result

_DISTANCE = re.compile(r"\d[\d.]*(?:e[-+]\d+)?")


def difference_of(
    difference: Difference, result: Result, most: int | None = None, type_name: str = ""
) -> dict[str, object]:
    """Returns a difference for the viewer. Above `most` elements, the worst are kept.

    `type_name` is the output's. Without it, the case's type is taken if it fits the values.
    """
    worst, elements = difference.worst, list(difference.elements)
    is_within = bool(worst and not worst.wrong) or result.verdict is Verdict.IMPRECISE
    if is_within:  # Release 0.1.0 stored these as wrong, and without their limits.
        elements = [e._replace(allowed="", wrong=False) if e.wrong else e for e in elements]
    errors = _errors(elements, type_name or result.type)
    rows = list(zip(elements, errors, strict=True))
    if worst and most and len(rows) > most:
        rows = [(each, error) for each, error in rows if each.wrong or (is_within and error)]
        rows.sort(key=lambda row: (row[0].index != worst.index, -_excess(*row)))
    return {
        "output": difference.output,
        "expected_shape": difference.expected_shape,
        "actual_shape": difference.actual_shape,
        "wrong": difference.wrong,
        "pattern": difference.pattern,
        "worst": worst and worst.index,
        "is_within": is_within,
        "elements": [
            (each.index, each.expected, each.actual, _short(error), each.allowed, each.wrong)
            for each, error in rows[:most]
        ],
    }


def _errors(elements: Sequence[Element], type_name: str) -> list[float]:
    """Subtracts the values as they were computed. Their shortest decimals are a little off."""
    texts = [text for each in elements for text in (each.expected, each.actual)]
    if all(text.lstrip("-").isdecimal() for text in texts):
        return [int(each.actual) - int(each.expected) for each in elements]
    with np.errstate(all="ignore"):
        try:
            values = np.array(texts, np.float64)
        except ValueError:  # They are booleans.
            return [math.nan] * len(elements)
        for dtype in (np.float16, np.float32) if type_name == "float16" else (np.float32,):
            if list(map(str, values.astype(dtype))) == texts:
                values = values.astype(dtype).astype(np.float64)
                break
        return list(map(float, values[1::2] - values[::2]))


def _excess(element: Element, error: float) -> float:
    """Returns how far an element is past its limits, or if it is within them, how far off."""
    if not math.isfinite(error):
        return math.inf
    distances = _DISTANCE.findall(element.allowed) if element.wrong else ()
    return abs(error) - (float(distances[0 if error < 0 else -1]) if distances else 0)


def _short(error: float) -> float | None:
    if isinstance(error, int):
        return error
    return float(f"{error:.3g}") if math.isfinite(error) else None
