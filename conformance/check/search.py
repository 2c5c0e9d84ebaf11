"""Narrows a segment that fails down to the fewest layers that do, and blames the last of them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from conformance.check.judgement import Judgement
from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import LayerGraph, Segment, Values
from conformance.judge import Verdict
from conformance.results import Result, ResultWithEvidence

SHORT = 8
"""A segment of up to this many layers is also shortened by leaving out each one in turn."""

Record = Callable[[ResultWithEvidence], Result]


class Fault(NamedTuple):
    """A Fault is a failure with the segment that shows it. Experiments need it to be repeatable."""

    segment: Segment
    result: Result
    is_repeatable: bool = True


class FaultSearch:
    """A FaultSearch has the `faults` by the position of the layer to blame.

    `lost` has the results of the segments that it should have run, and couldn't.
    """

    def __init__(self, graph: LayerGraph, runner: SegmentRunner, record: Record) -> None:
        self.graph, self.runner, self.record = graph, runner, record
        self.faults: dict[int, Fault] = {}
        self.lost: list[Result] = []

    def is_blameless(self, segment: Segment) -> bool:
        return self.faults.keys().isdisjoint(segment.layers)

    def try_segments(self, segments: Iterable[Segment], values: Values) -> None:
        """Runs segments as cases, and blames a layer of each one that fails."""
        blameless = list(filter(self.is_blameless, dict.fromkeys(segments)))
        for segment, judgement in list(self.runner.trials(self.graph, blameless, values)):
            if judgement.fails and self.is_blameless(segment):
                self.blame(segment, judgement, values)
            elif judgement.result.verdict is Verdict.NOT_RUN:
                self.lost.append(self.record(judgement.judged))

    def blame(self, segment: Segment, judgement: Judgement, values: Values) -> None:
        """Shortens a failing segment, and tries to prove by bounds what the yardstick shows."""
        tried = {segment: judgement}

        def fails(other: Segment) -> bool:
            if other not in tried:
                tried.update(self.runner.trials(self.graph, [other], values))
            return tried[other].fails

        try:
            segment = _shortest(segment, fails)
            if tried[segment].is_by_yardstick:
                proofs = (
                    it for it in _tighter(segment) if fails(it) and not tried[it].is_by_yardstick
                )
                segment = next(proofs, segment)
        finally:  # What is known stands if Ctrl-C comes.
            self.faults.setdefault(segment.last, Fault(segment, self.record(tried[segment].judged)))


def _shortest(segment: Segment, fails: Callable[[Segment], bool]) -> Segment:
    def still_fails(layers: tuple[int, ...]) -> bool:
        return fails(segment._replace(layers=layers))

    start = segment.layers[: _least(len(segment.layers), lambda n: still_fails(segment.layers[:n]))]
    layers = start[-_least(len(start), lambda count: still_fails(start[-count:])) :]
    for inner in layers[1:-1] if len(layers) <= SHORT else ():
        if still_fails(fewer := tuple(at for at in layers if at != inner)):
            layers = fewer
    return segment._replace(layers=layers)


def _least(most: int, holds: Callable[[int], bool]) -> int:
    """Returns a count up to `most` that holds, where one less doesn't. Small ones come first."""
    high = 1
    while high < most and not holds(high):
        high *= 2
    return bisect_left(range(most), True, high // 2 + 1, min(high, most), key=holds)


def _tighter(segment: Segment) -> list[Segment]:
    """Returns ways to run a segment in which its first results have tight bounds."""
    exposed = segment._replace(is_exposed=len(segment.layers) > 1)
    return [each for each in (exposed, exposed._replace(is_sparse=True)) if each != segment]
