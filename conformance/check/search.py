"""Decides which segments of a model to run on an accelerator, and which layers to blame.

Layers run alone, then with the layers that feed them, and then all together, because bounds widen
with every layer. A segment that fails is shortened, and its last layer is blamed.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from conformance.check.segment_runner import ON_CPU, SegmentRunner
from conformance.check.segments import LayerGraph, Segment, View
from conformance.judge import Verdict
from conformance.results import Result

DEPTHS = (1, 2)
"""A layer also runs with its feeders over this many steps. Bounds mostly stay tight that far."""


class LayerSearch:
    """A LayerSearch looks for one target's wrong layers. It can be read wherever `run` stops.

    `faults` maps the position of each blamed layer to the failing segment that ends in it.
    `partitions` are the segments that an app would compile without the wrong and the CPU's layers.
    `suspects` are segments that end far from the reference, but within their bounds.
    """

    def __init__(self, graph: LayerGraph, runner: SegmentRunner) -> None:
        self.graph, self.runner = graph, runner
        self.faults: dict[int, Segment] = {}
        self.partitions: list[Segment] = []
        self.suspects: list[Segment] = []
        self._is_finished = False

    def run(self) -> None:
        self.runner.record_unsent_layers()
        self._run_short([Segment((position,)) for position in self.graph.graphs])
        for segment in self.runner.run_own_nodes():
            if self.result(segment).verdict.fails:
                self.faults[segment.last] = segment
        for depth in DEPTHS:
            usable = self._usable_layers()
            self._run_short([self.graph.leading_to(last, depth, usable) for last in sorted(usable)])
        partitions = [p for p in self.graph.partitions(self._usable_layers()) if len(p.layers) > 1]
        self._run_and_blame(partitions)
        self.partitions = partitions
        self._investigate_partitions()
        self._is_finished = True

    @property
    def first_fault(self) -> Segment | None:
        return self.faults[min(self.faults)] if self.faults else None

    @property
    def is_right(self) -> bool:
        """Whether every layer that the target takes has passed, alone and in its partition."""
        verdicts = {result.verdict for result in self.layer_results().values()} - ON_CPU
        verdicts |= {self.result(partition).verdict for partition in self.partitions}
        verdicts |= {self.result(each).verdict for each in self.runner.results} & {Verdict.NOT_RUN}
        return (
            self._is_finished and verdicts == {Verdict.PASS} and not (self.faults or self.suspects)
        )

    def result(self, segment: Segment) -> Result:
        return self.runner.results[segment].result

    def layer_results(self) -> dict[int, Result]:
        """Returns the result of each layer that has run alone, by its position."""
        layers = (Segment((position,)) for position in range(len(self.graph.names)))
        return {each.last: self.result(each) for each in layers if each in self.runner.results}

    def _usable_layers(self) -> set[int]:
        """Returns the layers that the target takes, and that nothing has shown to be wrong."""
        executed = {at for at, result in self.layer_results().items() if result.executed}
        return (executed & self.graph.graphs.keys()) - self.faults.keys()

    def _is_blameless(self, segment: Segment) -> bool:
        return self.faults.keys().isdisjoint(segment.layers)

    def _fails_cts(self, segment: Segment) -> bool:
        """Whether a result is beyond CTS's tolerance or, where CTS has none, undecided."""
        result = self.result(segment)
        if result.cts_verdict is None:
            return result.verdict is Verdict.INCONCLUSIVE
        return result.cts_verdict is Verdict.MISMATCH

    def _run_short(self, segments: Sequence[Segment]) -> None:
        """Runs segments, and again on sparse inputs where a long float sum may hide a fault."""
        self._run_and_blame(segments)
        self._run_and_blame(
            each._replace(view=View.SPARSE)
            for each in segments
            if self._is_blameless(each) and self._fails_cts(each) and self.graph.reads_floats(each)
        )

    def _investigate_partitions(self) -> None:
        """Tries to prove doubtful partitions wrong, by shortening them or by seeing every result.

        Both help because a result has tighter bounds the fewer layers lead to it.
        """
        far_off = [each for each in self.partitions if self.runner.results[each].is_suspect]
        suspects = self._shortened(far_off)
        for suspect in suspects:
            self.runner.record(suspect)
        self._run_and_blame(suspects)
        doubtful = filter(self._fails_cts, self.partitions)
        starts = (tuple(takewhile(lambda at: at not in self.faults, p.layers)) for p in doubtful)
        self._run_and_blame(Segment(each, View.ALL_OUTPUTS) for each in starts if len(each) > 1)
        pairs = zip(far_off, suspects, strict=True)
        self.suspects = [suspect for partition, suspect in pairs if self._is_blameless(partition)]

    def _run_and_blame(self, segments: Iterable[Segment]) -> None:
        """Runs segments, shortens those that fail, and adds them to `faults`."""
        faults, failing = dict(self.faults), []
        for segment in self.runner.run(segments):
            if self.result(segment).verdict.fails:
                self.faults.setdefault(segment.last, segment)  # This stands if Ctrl-C comes.
                failing.append(segment)
        for segment in sorted(self._shortened(failing), key=_first_and_shortest):
            if faults.setdefault(segment.last, segment) == segment:
                self.runner.record(segment)
        self.faults = faults

    def _shortened(self, segments: list[Segment]) -> list[Segment]:
        """Shortens segments as far as they stay wrong, all in step so that a round is one batch."""
        while True:
            candidates = (each for segment in segments for each in segment.shorter())
            list(self.runner.run(candidates, recorded=False))
            shorter = list(map(self._best_shorter, segments))
            if shorter == segments:
                return segments
            segments = shorter

    def _best_shorter(self, segment: Segment) -> Segment:
        """Picks a shorter segment that fails, or for a suspect one that is at least a suspect."""
        results = self.runner.results
        as_bad = (
            each
            for each in segment.shorter()
            if results[each].result.verdict.fails
            or (results[each].is_suspect and results[segment].is_suspect)
        )
        return min(as_bad, key=_first_and_shortest, default=segment)


def _first_and_shortest(segment: Segment) -> tuple[int, int]:
    return segment.last, len(segment.layers)
