"""Compares a model's outputs with the reference's, and says whether an app could use them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conformance.check.distance import Distance, Gauge
from conformance.check.segments import LayerGraph, Values
from conformance.check.whole_run import Yardstick
from conformance.check.yardstick import NEAR_FACTOR, Grade, percent
from conformance.errors import UsageError
from conformance.model import Array
from conformance.results.model_records import OutputResult

BROKEN = 0.1
"""Rounding breaks a model if it takes an output this far off."""
TOP_K = 5


class MaxError(NamedTuple):
    """A MaxError is the user's limit on each output's largest error, or on its relative one."""

    amount: float = math.inf
    is_relative: bool = False

    @classmethod
    def parse(cls, text: str) -> "MaxError":
        number = text.strip().removesuffix("%")
        try:
            amount = float(number)
        except ValueError:
            amount = math.nan
        if not amount >= 0:
            examples = "as in 0.01 for the largest error, or 1% for the relative error"
            raise UsageError(f"--max-error takes a number from 0 up, {examples}, not {text!r}")
        return cls(amount) if number == text.strip() else cls(amount / 100, is_relative=True)

    def is_passed_by(self, distance: Distance) -> bool:
        return (distance.relative if self.is_relative else distance.largest) > self.amount

    def __str__(self) -> str:
        return percent(self.amount) if self.is_relative else f"{self.amount:g}"


def output_grades(graph: LayerGraph, yardstick: Yardstick, results: Values) -> list[Grade]:
    """Grades those of the model's outputs that are among these results."""
    names = dict.fromkeys(graph.network.outputs)
    return list(yardstick.grades({n: results[n] for n in names if n in results}).values())


def is_broken(grade: Grade, yardstick: Yardstick, limit: float = BROKEN) -> bool:
    """Whether an output is far more off than the model's own types and decisions make it."""
    excess = grade.distance.excess
    if excess <= limit or math.isinf(excess):
        return excess > limit
    return excess > NEAR_FACTOR * yardstick.without_float16[grade.name].relative


def output_results(
    graph: LayerGraph, grades: list[Grade], results: Values, signature: str, call: str
) -> Iterator[OutputResult]:
    network, unknown = graph.network, set[str]()
    for layer in network.layers:  # What follows from random stand-ins is no output of the model's.
        unknown.update(layer.stand_ins if unknown.isdisjoint(layer.reads) else layer.writes)
    for nearness, distance, band, name in (each for each in grades if each.name not in unknown):
        gauge, right, given = graph.gauges[name], network.values[name], results[name]
        is_alike = right.shape == given.shape and right.dtype.kind in "fiubc"
        wanted, actual = (
            gauge.real(it).ravel() if is_alike else np.zeros(0) for it in (right, given)
        )
        is_number = np.isfinite(wanted)
        top_1, top_k = (
            _top(wanted, actual) if is_alike and _holds_scores(gauge, right) else (None, None)
        )
        yield OutputResult(
            name=graph.label(name),
            signature=signature,
            call=call,
            shape=right.shape,
            largest_error=distance.largest,
            relative_error=distance.relative,
            cosine=_cosine(wanted[is_number], actual[is_number]),
            non_finite=int(np.count_nonzero(is_number & ~np.isfinite(actual))),
            band_largest_error=band.largest,
            band=band.relative,
            is_near=not nearness,
            top_1=top_1,
            top_k=top_k,
        )


def _holds_scores(gauge: Gauge, values: Array) -> bool:
    """Whether a tensor is a single row of real numbers, as a classifier gives."""
    is_real = values.dtype.kind == "f" or bool(gauge.slack)
    return (
        is_real
        and values.size > 1
        and values.size == max(values.shape)
        and bool(np.isfinite(values).all())
    )


def _top(wanted: Array, actual: Array) -> tuple[bool, tuple[int, int]]:
    """Compares the highest scores. Any of those that tie in the reference's may come first."""
    count = min(TOP_K, wanted.size // 2)
    picks = [at for at in np.argsort(-actual, kind="stable")[:count] if np.isfinite(actual[at])]
    among = np.count_nonzero(wanted[picks] >= np.sort(wanted)[-count])
    return bool(picks and wanted[picks[0]] == wanted.max()), (int(among), count)


def _cosine(wanted: Array, actual: Array) -> float | None:
    with np.errstate(all="ignore"):
        cosine = wanted @ actual / (np.linalg.norm(wanted) * np.linalg.norm(actual))
    return float(np.clip(cosine, -1, 1)) if np.isfinite(cosine) else None
