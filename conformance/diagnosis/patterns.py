"""Finds what the wrong elements of a finding have in common, in their values and their place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from conformance.diagnosis.observations import Observation
from conformance.diagnosis.quantities import IMAGE_AXES
from conformance.judge import Difference
from conformance.judge.patterns import Part
from conformance.results import Symptom

NEVER_WRITTEN = "never written"
FEWEST_ELEMENTS = 16
"""A smaller output can't show that its values have no pattern."""
MOST_SHARE, MANY_SHARE = 0.75, 0.25
PLACES = {  # The narrowest first.
    (Part.TAIL, ""): "only the last elements",
    (Part.LATER, "batches"): "only batches after the first",
    (Part.LAST, "channels"): "only the last channels",
    (Part.LAST, "width"): "only the last columns",
    (Part.LAST, "height"): "only the last rows",
    (Part.BORDER, "height"): "only the border",
}


def shared_pattern(failures: Sequence[Observation]) -> str:
    """Describes the errors of most failures, as far as that is true of the first of them.

    The first failure must be the one whose message is shown beside the pattern. Only the lone
    operations are counted if there are any, as a graph blurs an error.
    """
    counted = [each for each in failures if not each.is_graph] or failures
    shown = set(_patterns(failures[0]))
    shared = _shared_values(counted), _shared_place(counted)
    return ", ".join(name for name in shared if name and name in shown)


def _patterns(failure: Observation) -> Iterator[str]:
    """Yields the patterns of value and of place that are true of one failure's message."""
    if failure.result.symptom is Symptom.UNWRITTEN:
        yield NEVER_WRITTEN
    for difference in failure.result.differences[:1]:
        yield difference.pattern
        yield from (name for name, _ in _places(failure, difference))


def _shared_values(failures: Sequence[Observation]) -> str:
    """Returns the pattern of wrong values that more than half of the failures show."""
    votes = Counter[str]()
    for observation in failures:
        if observation.result.symptom is Symptom.UNWRITTEN:
            votes[NEVER_WRITTEN] += 1
            continue
        for difference in observation.result.differences:
            if difference.pattern or prod(difference.expected_shape) >= FEWEST_ELEMENTS:
                votes[difference.pattern] += 1
    return next((name for name, count in votes.items() if count > votes.total() / 2), "")


def _shared_place(failures: Sequence[Observation]) -> str:
    """Returns the narrowest region that holds the errors of most failures, and not by chance."""
    each = [dict(_places(o, d)) for o in failures for d in o.result.differences]
    holding = Counter(name for places in each for name in places)
    sure = Counter(name for places in each for name, is_sure in places.items() if is_sure)
    shared = (name for name in PLACES.values() if holding[name] > MOST_SHARE * len(each))
    return next((name for name in shared if sure[name] > MANY_SHARE * len(each)), "")


def _places(observation: Observation, difference: Difference) -> Iterator[tuple[str, bool]]:
    """Yields each region that holds all the wrong elements, and whether that is beyond chance."""
    rank = len(difference.expected_shape)
    axes: dict[int, str] = {rank - 1: "channels", 0: "batches"} if rank > 1 else {}
    if rank == 4:
        layouts = [value for _, step in observation.uses for key, value in step if key == "layout"]
        axes = dict(enumerate(IMAGE_AXES["nchw" if layouts[-1:] == ["nchw"] else "nhwc"]))
    for part, axis, is_sure in difference.regions:
        if name := PLACES.get((part, "" if part is Part.TAIL else axes.get(axis, ""))):
            yield name, is_sure
