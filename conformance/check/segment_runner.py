"""Puts stretches of a model to one target, each once, and records what comes of them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conformance.check.segments import LayerGraph, Segment
from conformance.choices import Mode
from conformance.evaluate import Execution, PreparedCase, Settings, batched, prepare, run_batch
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.model import Array, Model, Operand, OperandType
from conformance.ops import InvalidModelError
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Result, ResultWithEvidence
from conformance.runner import Recorder, RunOptions
from conformance.targets.protocol import Outcome, Target

FAR_IN_FLOAT32, FAR_OTHERWISE = 0.01, 0.25


class Distance(NamedTuple):
    """`share` is the worst output's error, over its norm. Rounding alone rarely takes it far."""

    share: float = 0.0
    is_far: bool = False


def distance(attempt: Execution) -> Distance:
    if not isinstance(attempt.outcome, Outcome):
        return Distance()
    answer = attempt.prepared.expected
    model = answer.case.model
    operands = model.main.output_operands
    share = max(map(_share, operands, answer.outcome.outputs, attempt.outcome.outputs), default=0)
    return Distance(share, share > (FAR_OTHERWISE if _is_coarse(model) else FAR_IN_FLOAT32))


def _share(operand: Operand, right: Array, actual: Array) -> float:
    if right.shape != actual.shape:
        return math.inf
    is_finite = np.isfinite(right)
    wanted = right[is_finite].astype(np.float64)
    with np.errstate(all="ignore"):
        error = np.linalg.norm(actual[is_finite] - wanted)
        share = error / np.linalg.norm(wanted - operand.quantization.zero_point) if error else 0
    return math.inf if np.isnan(share) else float(share)


def _is_coarse(model: Model) -> bool:
    types = {each.type for each in model.main.operands if not each.is_constant}
    return model.relaxed or any(t.is_quantized or t is OperandType.TENSOR_FLOAT16 for t in types)


@dataclass(frozen=True)
class CheckOptions:
    """`run` names the devices, the mode, the preference and the timeout."""

    run: RunOptions
    relaxed: bool = False

    @property
    def mode(self) -> Mode:
        return self.run.modes[0] if self.run.modes else Mode.SYNC


BATCH_BYTES = 64 * 2**20
"""The layers of a MobileNet in float32 fit in one batch."""
LAYERS_PER_TIMEOUT = 30
"""Compiling a long stretch takes long, and that is no hang."""


class SegmentResult(NamedTuple):
    result: Result
    distance: Distance

    @property
    def is_suspect(self) -> bool:
        return self.distance.is_far and not self.result.verdict.fails


class SegmentRunner:
    def __init__(
        self, wiring: LayerGraph, target: Target, options: CheckOptions, recorder: Recorder
    ) -> None:
        self.done: dict[Segment, SegmentResult] = {}
        self._wiring = wiring
        self._target = target
        self._options = options
        self._recorder = recorder
        self._unrecorded: dict[Segment, ResultWithEvidence] = {}

    def run(
        self, stretches: Iterable[Segment], *, recorded: bool = True
    ) -> Iterator[tuple[Segment, SegmentResult]]:
        """Gives each as soon as it is known."""
        wanted = dict.fromkeys(stretches)
        new = [stretch for stretch in wanted if stretch not in self.done]
        yield from [(each, self.done[each]) for each in wanted if each in self.done]
        self._recorder.expected += len(new) * recorded
        for stretch, judged, how_far in self._tried(new):
            if not recorded:
                self._unrecorded[stretch] = judged
            self.done[stretch] = SegmentResult(
                self._recorder.add(judged) if recorded else judged.result, how_far
            )
            yield stretch, self.done[stretch]

    def record(self, stretch: Segment) -> None:
        """One that ran unrecorded, and has turned out to matter."""
        if judged := self._unrecorded.pop(stretch, None):
            self._recorder.expected += 1
            self.done[stretch] = self.done[stretch]._replace(result=self._recorder.add(judged))

    def record_unoffered(self) -> None:
        """The layers that never reach the accelerator."""
        layers, names = self._wiring.network.layers, self._wiring.names
        positions = [at for at in range(len(layers)) if at not in self._wiring.graphs]
        self._recorder.expected += len(positions)
        for position in positions:
            layer = layers[position]
            verdict = Verdict.SKIPPED if layer.is_reached else Verdict.NOT_RUN
            judged = self._unsent(
                names[position], verdict, layer.unsupported_reason or layer.not_delegated_reason
            )
            self.done[Segment((position,))] = SegmentResult(self._recorder.add(judged), Distance())

    def timeout(self, stretch: Segment) -> float:
        return self._options.run.timeout * math.ceil(len(stretch.layers) / LAYERS_PER_TIMEOUT)

    def _tried(
        self, segments: Sequence[Segment]
    ) -> Iterator[tuple[Segment, ResultWithEvidence, Distance]]:
        # Android 8.1 has no relaxed mode, and apps go on without it.
        level = self._target.identity.runtime_level or RELAXED_LEVEL
        relaxed, unbuilt = self._options.relaxed and level >= RELAXED_LEVEL, {}

        def prepared() -> Iterator[tuple[Segment, PreparedCase]]:
            for segment in segments:
                try:
                    case = self._wiring.case(segment, relaxed=relaxed)
                except (InvalidModelError, LimitError) as error:
                    unbuilt[segment] = str(error)
                else:
                    yield segment, prepare(case, self._settings([segment]))

        for batch in batched(prepared(), lambda each: (1, each[1].case.byte_size), BATCH_BYTES):
            sent = [segment for segment, _ in batch]
            work = [(case, self._options.mode) for _, case in batch]
            executions = run_batch(work, self._target, self._settings(sent))
            for segment, execution in zip(sent, executions, strict=True):
                yield segment, execution.judge(), distance(execution)
        for segment, reason in unbuilt.items():
            yield (
                segment,
                self._unsent(self._wiring.name(segment), Verdict.NOT_RUN, reason),
                Distance(),
            )

    def _settings(self, segments: Sequence[Segment]) -> Settings:
        return self._options.run.settings._replace(timeout=max(map(self.timeout, segments)))

    def _unsent(self, name: str, verdict: Verdict, message: str) -> ResultWithEvidence:
        target, mode = self._target.identity.name, self._options.mode.value
        return ResultWithEvidence(
            Result(name, target, mode, verdict, verdict, (), message=message), None
        )
