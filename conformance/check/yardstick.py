"""Says whether an error is of the size that correct implementations have on the same inputs.

Bounds hold for every correct driver, and are therefore wide after a long sum or many layers. The
yardstick is what the correct simulated drivers really lose. docs/benchmarks.md has its calibration.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from conformance.check.distance import ENDLESS, Distance, Gauge, gauges_of
from conformance.evaluate import Expected
from conformance.limits import LimitError
from conformance.model import Array, Model
from conformance.ops import InvalidModelError
from conformance.targets.simulated.arithmetic import Half, Hardware
from conformance.targets.simulated.correct import CORRECT_DRIVERS, CorrectDriver

NEAR_FACTOR, FAR_FACTOR = 4, 20
GROSS = 0.25
"""An error that isn't near is far from this size on, since a wide yardstick would hide anything."""
GROSS_FACTOR = 2
"""An error of that size is near only within this factor."""
FEW_VALUES = 4
"""Both factors double for a tensor with this many nonzero values, whose error is mostly luck."""
FEW_OPERATIONS = 3
FORMS = tuple(sorted(CORRECT_DRIVERS.values(), key=lambda each: each.half is not Half.EVERYTHING))
"""These are the correct drivers. Those that lose most come first, since they settle most doubts."""


class Nearness(IntEnum):
    NEAR = 0
    ODD = 1  # That is worth a closer look, but shows no fault.
    FAR = 2


class Band(NamedTuple):
    """A Band has the worst errors of the correct drivers in one tensor, of the finite ones."""

    relative: float = 0.0
    largest: float = 0.0
    may_overflow: bool = False

    def including(self, distance: Distance) -> "Band":
        if math.isinf(distance.relative):
            return self._replace(may_overflow=True)
        relative, largest = (
            max(self.relative, distance.relative),
            max(self.largest, distance.largest),
        )
        return Band(relative, largest, self.may_overflow)


class Grade(NamedTuple):
    """A Grade places one tensor's error against its band."""

    nearness: Nearness = Nearness.NEAR
    distance: Distance = Distance()
    band: Band = Band()
    name: str = ""

    def __str__(self) -> str:
        if math.isinf(self.distance.relative):
            return "has a NaN, an infinity or a wrong shape"
        band = f"within {percent(self.band.relative)}" if self.band.relative else "exact"
        return f"is {percent(self.distance.relative)} off, where correct implementations are {band}"


def percent(share: float) -> str:
    """Writes a share with two significant digits, and without an exponent."""
    if math.isinf(share):
        return "infinitely far"
    digits = np.format_float_positional(100 * share, 2, fractional=False, trim="-")
    return f"{digits}%" if share < 1e4 else f"{share:.0e} times its size"


def graded(name: str, gauge: Gauge, expected: Array, distance: Distance, band: Band) -> Grade:
    """Grades a distance. What a decision or an overflow may have caused is never far."""
    ratio = distance.excess / max(band.relative, gauge.floor)
    if ratio > NEAR_FACTOR:
        ratio /= 1 + FEW_VALUES / (np.count_nonzero(expected != gauge.zero_point) or 1)
    is_gross = distance.excess > GROSS
    if ratio <= NEAR_FACTOR:  # Four times a wide band would take in even a result of zeros.
        nearness = Nearness.ODD if is_gross and ratio > GROSS_FACTOR else Nearness.NEAR
    elif gauge.follows_decision or (band.may_overflow and is_gross):
        nearness = Nearness.ODD
    else:
        nearness = Nearness.FAR if is_gross or ratio > FAR_FACTOR else Nearness.ODD
    return Grade(nearness, distance, band, name)


def worst(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=lambda each: each[:2], default=Grade())


def grade_outputs(expected: Expected, actual: Sequence[Array], *, is_final: bool) -> Grade:
    """Grades the worst output of a case.

    The correct drivers run only until one is as far off, and not at all if the verdict `is_final`.
    """
    model, right = expected.case.model, expected.outcome.outputs
    gauges = gauges_of(model.main, {}, relaxed=model.relaxed)
    names = [operand.name for operand in model.main.output_operands]
    specified = [at for at in expected.compared if not expected.nondeterminism[at]]
    distances = {at: gauges[names[at]].distance(right[at], actual[at]) for at in specified}
    # Through many operations, bounds grow past float16's range although no value does.
    is_short = len(model.main.operations) <= FEW_OPERATIONS
    bands = {
        at: Band(may_overflow=bool(expected.overflows[at]) and (is_short or distance == ENDLESS))
        for at, distance in distances.items()
    }

    def grade() -> Grade:
        return worst(
            graded(names[at], gauges[names[at]], right[at], distances[at], band)
            for at, band in bands.items()
        )

    forms, found = _on_each_form(model, expected.case.inputs), grade()
    while found.nearness and not is_final and (outputs := next(forms, None)):
        for at, band in bands.items():
            bands[at] = band.including(gauges[names[at]].distance(right[at], outputs[at]))
        found = grade()
    return found


def on_form(form: Hardware, model: Model, inputs: Sequence[Array | None]) -> list[Array]:
    """Runs a model on a correct driver. Raises InvalidModelError or LimitError."""
    return CorrectDriver(form, model, math.inf).execute(model, inputs)


def _on_each_form(model: Model, inputs: Sequence[Array | None]) -> Iterator[list[Array]]:
    for form in FORMS:
        with suppress(InvalidModelError, LimitError):
            yield on_form(form, model, inputs)
