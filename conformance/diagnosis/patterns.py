"""Finds what the wrong elements of a finding have in common, in their values and their place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from conformance.diagnosis.quantities import IMAGE_AXES
from conformance.diagnosis.slim import SlimResult
from conformance.judge import Difference
from conformance.judge.patterns import Part
from conformance.results import Symptom

NEVER_WRITTEN = "never written"
FEWEST_ELEMENTS = 16
"""A smaller output can't show that its values have no pattern."""
HOLDING_SHARE, SURE_SHARE = 0.75, 0.25
"""A region must hold the errors of over 75% of the failures, and beyond chance in over 25%."""
PLACES = {  # The narrowest first.
    (Part.TAIL, ""): "only the last elements",
    (Part.LATER, "batches"): "only batches after the first",
    (Part.LAST, "channels"): "only the last channels",
    (Part.LAST, "width"): "only the last columns",
    (Part.LAST, "height"): "only the last rows",
    (Part.BORDER, "height"): "only the border",
}


def shared_pattern(failures: Sequence[SlimResult]) -> str:
    """Returns what most failures share, leaving out anything untrue of `failures[0]`.

    That failure's message is printed beside the pattern. Cases of a single operation are preferred,
    as a graph of several blurs an error.
    """
    counted = [each for each in failures if not each.is_graph] or failures
    shown = set(_patterns(failures[0]))
    shared = _shared_values(counted), _shared_place(counted)
    return ", ".join(name for name in shared if name and name in shown)


def _patterns(failure: SlimResult) -> Iterator[str]:
    """Yields the patterns of value and of place that are true of one failure's message."""
    if failure.result.symptom is Symptom.UNWRITTEN:
        yield NEVER_WRITTEN
    for difference in failure.result.differences[:1]:
        yield difference.pattern
        yield from (name for name, _ in _places(failure, difference))


def _shared_values(failures: Sequence[SlimResult]) -> str:
    """Returns the pattern of wrong values that more than half of the failures show."""
    votes = Counter[str]()
    for failure in failures:
        if failure.result.symptom is Symptom.UNWRITTEN:
            votes[NEVER_WRITTEN] += 1
            continue
        for difference in failure.result.differences:
            # A large output with no pattern votes for "", and so against all the patterns.
            if difference.pattern or prod(difference.expected_shape) >= FEWEST_ELEMENTS:
                votes[difference.pattern] += 1
    return next((name for name, count in votes.items() if count > votes.total() / 2), "")


def _shared_place(failures: Sequence[SlimResult]) -> str:
    """Returns the narrowest region that holds the errors of most failures, and not by chance."""
    outputs = [dict(_places(o, d)) for o in failures for d in o.result.differences]
    holding = Counter(name for places in outputs for name in places)
    sure = Counter(name for places in outputs for name, is_sure in places.items() if is_sure)
    shared = (name for name in PLACES.values() if holding[name] > HOLDING_SHARE * len(outputs))
    return next((name for name in shared if sure[name] > SURE_SHARE * len(outputs)), "")


def _places(failure: SlimResult, difference: Difference) -> Iterator[tuple[str, bool]]:
    """Yields each region that holds all the wrong elements, and whether that is beyond chance."""
    rank = len(difference.expected_shape)
    axes: dict[int, str] = {rank - 1: "channels", 0: "batches"} if rank > 1 else {}
    if rank == 4:
        layouts = [value for key, value in failure.facts if key.endswith("layout")]
        axes = dict(enumerate(IMAGE_AXES["nchw" if layouts[-1:] == ["nchw"] else "nhwc"]))
    for part, axis, is_sure in difference.regions:
        if name := PLACES.get((part, "" if part is Part.TAIL else axes.get(axis, ""))):
            yield name, is_sure
