"""Runs segments of a model on one target, each only once, and records their results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.check.distance import distance
from conformance.check.own_nodes import check_own_node
from conformance.check.segments import LayerGraph, Segment
from conformance.evaluate import Execution, PreparedCase, batched, prepare, run_batch
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.results import Result, ResultWithEvidence
from conformance.runner import Recorder, RunOptions
from conformance.runtimes.litert import LITERT
from conformance.targets.protocol import Outcome, Target

ON_CPU = {Verdict.SKIPPED, Verdict.UNSUPPORTED}
BATCH_BYTES = 64 * 2**20
"""The layers of a MobileNet in float32 fit in one batch of this size."""
LAYERS_PER_TIMEOUT = 30
"""A long segment gets several timeouts, because a slow compilation is not a hang."""


class SegmentResult(NamedTuple):
    """A SegmentResult is a segment's result, with the relative error of its worst output."""

    result: Result
    error: float = 0.0
    is_far: bool = False

    @property
    def is_suspect(self) -> bool:
        """Whether it is far from the reference's result, although the bounds allow that."""
        return self.is_far and not self.result.verdict.fails


class SegmentRunner:
    """A SegmentRunner runs segments in the options' one mode, and keeps their `results`."""

    def __init__(
        self, graph: LayerGraph, target: Target, options: RunOptions, recorder: Recorder
    ) -> None:
        self.results: dict[Segment, SegmentResult] = {}
        self.target = target
        self._graph, self._options, self._recorder = graph, options, recorder
        (self._mode,) = options.modes
        self._unrecorded: dict[Segment, ResultWithEvidence] = {}

    def run(self, segments: Iterable[Segment], *, recorded: bool = True) -> Iterator[Segment]:
        """Yields each segment once its result is known. Only `recorded` ones enter the report."""
        wanted = dict.fromkeys(segments)
        new = [segment for segment in wanted if segment not in self.results]
        yield from [segment for segment in wanted if segment in self.results]
        self._recorder.expected += len(new) * recorded
        for segment, judged, error, is_far in self._execute(new):
            if not recorded:
                self._unrecorded[segment] = judged
            result = self._recorder.add(judged) if recorded else judged.result
            self.results[segment] = SegmentResult(result, error, is_far)
            yield segment

    def record(self, segment: Segment) -> None:
        """Adds a segment to the report, if it ran unrecorded and has turned out to matter."""
        if judged := self._unrecorded.pop(segment, None):
            self._recorder.expected += 1
            result = self._recorder.add(judged)
            self.results[segment] = self.results[segment]._replace(result=result)

    def record_unsent_layers(self) -> None:
        """Records a result for each layer that never reaches the target."""
        self._recorder.expected += len(self._graph.unsent)
        for position, (verdict, reason) in self._graph.unsent.items():
            segment = Segment((position,))
            result = self._recorder.add(self._unsent(segment, verdict, reason))
            self.results[segment] = SegmentResult(result)

    def run_own_nodes(self) -> Iterator[Segment]:
        """Runs each layer that has no graph as the file's own node, and yields it.

        A composite that the target doesn't take whole gets no result: an app runs its parts.
        """
        graph = self._graph
        for position, node in graph.own_nodes.items():
            segment, layer = Segment((position,)), graph.network.layers[position]
            where = self.target, self._options.timeout, self._mode
            judged = check_own_node(
                node, graph.name(segment), layer.kind, *where, relaxed=graph.relaxed
            )
            if layer.is_whole_composite and judged.result.verdict in ON_CPU:
                continue
            self._recorder.expected += 1
            self.results[segment] = SegmentResult(self._recorder.add(self._placed(segment, judged)))
            yield segment

    def timeout(self, segment: Segment) -> float:
        return self._options.timeout * math.ceil(len(segment.layers) / LAYERS_PER_TIMEOUT)

    def _execute(
        self, segments: Sequence[Segment]
    ) -> Iterator[tuple[Segment, ResultWithEvidence, float, bool]]:
        """Yields each segment with its result, its relative error and whether that is large."""
        settings, invalid = self._options.settings, {}

        def prepared() -> Iterator[tuple[Segment, PreparedCase]]:
            for segment in segments:
                try:
                    case = self._graph.case(segment)
                except (InvalidModelError, LimitError) as error:
                    invalid[segment] = str(error)
                else:
                    yield segment, prepare(case, settings._replace(timeout=self.timeout(segment)))

        for batch in batched(prepared(), lambda each: (1, each[1].case.byte_size), BATCH_BYTES):
            work = [(case, self._mode) for _, case in batch]
            timeout = max(self.timeout(segment) for segment, _ in batch)
            executions = run_batch(work, self.target, settings._replace(timeout=timeout))
            for (segment, _), execution in zip(batch, executions, strict=True):
                yield segment, self._placed(segment, execution.judge()), *_distance(execution)
        for segment, reason in invalid.items():
            yield segment, self._unsent(segment, Verdict.NOT_RUN, reason), 0.0, False

    def _placed(self, segment: Segment, judged: ResultWithEvidence) -> ResultWithEvidence:
        """Marks a layer as not run if it only seems to stay on the CPU."""
        verdict, message = judged.result.verdict, judged.result.message
        is_layer = segment == Segment((segment.last,))
        if is_layer and verdict is Verdict.UNSUPPORTED and segment.last in self._graph.taken:
            message = f"the back end takes it in the whole model, but not alone: {message}"
        elif not (
            is_layer and verdict is Verdict.SKIPPED and self.target.identity.runtime is LITERT
        ):
            return judged
        cts_verdict = judged.result.cts_verdict and Verdict.NOT_RUN
        return judged.changed(verdict=Verdict.NOT_RUN, cts_verdict=cts_verdict, message=message)

    def _unsent(self, segment: Segment, verdict: Verdict, reason: str) -> ResultWithEvidence:
        key = self._graph.name(segment), self.target.identity.name, self._mode.value
        return ResultWithEvidence(Result(*key, verdict, verdict, (), message=reason), None)


def _distance(execution: Execution) -> tuple[float, bool]:
    prepared, outcome = execution.prepared, execution.outcome
    actual = outcome.outputs if isinstance(outcome, Outcome) else ()
    return distance(prepared.case.model, prepared.expected.outcome.outputs, actual)
