"""Which stretches to try on an accelerator, in what order, and which of them to blame."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import LayerGraph, Segment, View
from conformance.judge import Verdict
from conformance.results import Result

DEPTHS = (1, 2)
"""Bounds stay tight over two layers, and often over three."""
ON_CPU = {Verdict.SKIPPED, Verdict.UNSUPPORTED}


class LayerSearch:
    """What has been found stays readable wherever `run` stops.

    `faults` are the stretches that fail, by their last layers, which take the blame. `parts` are
    what remains of the model without those and the CPU's layers. `suspects` are stretches that end
    far from the reference, but within their bounds.
    """

    def __init__(self, wiring: LayerGraph, trials: SegmentRunner) -> None:
        self.wiring = wiring
        self.trials = trials
        self.faults: dict[int, Segment] = {}
        self.parts: list[Segment] = []
        self.suspects: list[Segment] = []
        self._is_finished = False

    def run(self) -> None:
        self.trials.record_unoffered()
        self._examine(Segment((position,)) for position in self.wiring.graphs)
        for depth in DEPTHS:
            sound = self._sound()
            self._examine(self.wiring.leading_to(last, depth, sound) for last in sorted(sound))
        parts = [part for part in self.wiring.parts(self._sound()) if len(part.layers) > 1]
        self._blame(parts)
        self.parts = parts
        self._pursue(parts)
        self._is_finished = True

    @property
    def first(self) -> Segment | None:
        return self.faults[min(self.faults)] if self.faults else None

    @property
    def is_right(self) -> bool:
        """Whether all that it takes has passed, alone and as an app would run it."""
        verdicts = {result.verdict for result in self.alone().values()} - ON_CPU
        verdicts |= {self.result(part).verdict for part in self.parts}
        verdicts |= {each.result.verdict for each in self.trials.done.values()} & {Verdict.NOT_RUN}
        return (
            self._is_finished and verdicts == {Verdict.PASS} and not (self.faults or self.suspects)
        )

    def result(self, stretch: Segment) -> Result:
        return self.trials.done[stretch].result

    def alone(self) -> dict[int, Result]:
        """Each layer's own result, by its position."""
        layers = (Segment((position,)) for position in range(len(self.wiring.names)))
        return {each.last: self.result(each) for each in layers if each in self.trials.done}

    def _sound(self) -> set[int]:
        """The layers that the accelerator takes, and that nothing has shown to be wrong."""
        return {at for at, result in self.alone().items() if result.executed} - self.faults.keys()

    def _is_blameless(self, stretch: Segment) -> bool:
        return self.faults.keys().isdisjoint(stretch.layers)

    def _examine(self, candidates: Iterable[Segment]) -> None:
        stretches = list(candidates)
        self._blame(stretches)
        doubtful = filter(self._is_doubtful, stretches)
        self._blame(stretch._replace(view=View.SPARSE) for stretch in doubtful)

    def _is_doubtful(self, stretch: Segment) -> bool:
        """Inside the bounds, but further off than CTS allows: long sums may hide a fault."""
        return (
            self._is_blameless(stretch)
            and self.result(stretch).cts_verdict is Verdict.MISMATCH
            and self.wiring.reads_floats(stretch)
        )

    def _pursue(self, parts: Sequence[Segment]) -> None:
        """Seeks a proof: fewer layers have tighter bounds, as have a long stretch's first."""
        far_off = [part for part in parts if self.trials.done[part].is_suspect]
        suspects = self._narrowed(far_off)
        for suspect in suspects:
            self.trials.record(suspect)
        self._blame(suspects)
        off = (part for part in parts if self.result(part).cts_verdict is Verdict.MISMATCH)
        starts = (takewhile(lambda at: at not in self.faults, part.layers) for part in off)
        self._blame(Segment(each, View.TAPPED) for each in map(tuple, starts) if len(each) > 1)
        pairs = zip(far_off, suspects, strict=True)
        self.suspects = [suspect for part, suspect in pairs if self._is_blameless(part)]

    def _blame(self, stretches: Iterable[Segment]) -> None:
        earlier, failing = dict(self.faults), []
        for stretch, trial in self.trials.run(stretches):
            if trial.result.verdict.fails:
                self.faults.setdefault(stretch.last, stretch)
                failing.append(stretch)
        for stretch in sorted(self._narrowed(failing), key=_first_and_shortest):
            if earlier.setdefault(stretch.last, stretch) == stretch:
                self.trials.record(stretch)
        self.faults = earlier

    def _narrowed(self, stretches: Sequence[Segment]) -> Sequence[Segment]:
        """All in step, so that each round is one batch."""
        while True:
            shorter = (each for stretch in stretches for each in stretch.shorter())
            list(self.trials.run(shorter, recorded=False))
            narrower = list(map(self._narrower, stretches))
            if narrower == list(stretches):
                return stretches
            stretches = narrower

    def _narrower(self, stretch: Segment) -> Segment:
        """A suspect may become a failure, but no failure a mere suspect."""
        trials = self.trials.done
        as_bad = (
            each
            for each in stretch.shorter()
            if trials[each].result.verdict.fails
            or (trials[each].is_suspect and trials[stretch].is_suspect)
        )
        return min(as_bad, key=_first_and_shortest, default=stretch)


def _first_and_shortest(stretch: Segment) -> tuple[int, int]:
    return stretch.last, len(stretch.layers)
