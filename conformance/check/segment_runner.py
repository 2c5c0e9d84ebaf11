"""Runs segments of a model on one target, each only once, and records their results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conformance.check.segments import LayerGraph, Segment
from conformance.evaluate import Execution, PreparedCase, batched, prepare, run_batch
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.model import Array, Model, Operand, OperandType
from conformance.ops import InvalidModelError
from conformance.results import Result, ResultWithEvidence
from conformance.runner import Recorder, RunOptions
from conformance.targets.protocol import Outcome, Target

FAR_IN_FLOAT32, FAR_OTHERWISE = 0.01, 0.25
"""Rounding alone rarely gives a relative error above these."""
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
                yield segment, execution.judge(), *_distance(execution)
        for segment, reason in invalid.items():
            yield segment, self._unsent(segment, Verdict.NOT_RUN, reason), 0.0, False

    def _unsent(self, segment: Segment, verdict: Verdict, reason: str) -> ResultWithEvidence:
        key = self._graph.name(segment), self.target.identity.name, self._mode.value
        return ResultWithEvidence(Result(*key, verdict, verdict, (), message=reason), None)


def _distance(execution: Execution) -> tuple[float, bool]:
    """Returns the worst output's relative error, and whether that is more than rounding gives."""
    model, expected = execution.prepared.case.model, execution.prepared.expected.outcome.outputs
    actual = execution.outcome.outputs if isinstance(execution.outcome, Outcome) else ()
    error = max(map(_relative_error, model.main.output_operands, expected, actual), default=0)
    return error, error > (FAR_OTHERWISE if _has_low_precision(model) else FAR_IN_FLOAT32)


def _relative_error(operand: Operand, expected: Array, actual: Array) -> float:
    if expected.shape != actual.shape:
        return math.inf
    is_finite = np.isfinite(expected)
    wanted = expected[is_finite].astype(np.float64)
    with np.errstate(all="ignore"):
        error = np.linalg.norm(actual[is_finite] - wanted)
        share = error / np.linalg.norm(wanted - operand.quantization.zero_point) if error else 0
    return math.inf if np.isnan(share) else float(share)


def _has_low_precision(model: Model) -> bool:
    types = {each.type for each in model.main.operands if not each.is_constant}
    return model.relaxed or any(t.is_quantized or t is OperandType.TENSOR_FLOAT16 for t in types)
