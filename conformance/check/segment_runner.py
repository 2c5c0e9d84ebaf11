"""Puts stretches of a model to one target, each once, and records what comes of them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conformance.check.ledger import Ledger
from conformance.check.segments import LayerGraph, Segment
from conformance.evaluate.batch import Execution, run_batch
from conformance.evaluate.preparation import PreparedCase, prepare
from conformance.evaluate.verdict import ResultWithEvidence
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.model import Array, Model, Operand, OperandType
from conformance.ops import InvalidModelError
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Result
from conformance.runner import RunOptions
from conformance.targets.protocol import Mode, Outcome, Target

FAR_IN_FLOAT32, FAR_OTHERWISE = 0.01, 0.25


class Distance(NamedTuple):
    """`share` is the worst output's error, over its norm. Rounding alone rarely takes it far."""

    share: float = 0.0
    is_far: bool = False


def distance(attempt: Execution) -> Distance:
    if not isinstance(attempt.outcome, Outcome):
        return Distance()
    answer = attempt.exercise.answer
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
        self, wiring: LayerGraph, target: Target, options: CheckOptions, ledger: Ledger
    ) -> None:
        self.done: dict[Segment, SegmentResult] = {}
        self._wiring = wiring
        self._target = target
        self._options = options
        self._ledger = ledger
        self._unrecorded: dict[Segment, ResultWithEvidence] = {}

    def run(
        self, stretches: Iterable[Segment], *, recorded: bool = True
    ) -> Iterator[tuple[Segment, SegmentResult]]:
        """Gives each as soon as it is known."""
        wanted = dict.fromkeys(stretches)
        new = [stretch for stretch in wanted if stretch not in self.done]
        yield from [(each, self.done[each]) for each in wanted if each in self.done]
        self._ledger.expect(self._target.identity.name, len(new) * recorded)
        for stretch, judged, how_far in self._tried(new):
            if not recorded:
                self._unrecorded[stretch] = judged
            self.done[stretch] = SegmentResult(
                self._ledger.add(judged) if recorded else judged.result, how_far
            )
            yield stretch, self.done[stretch]

    def record(self, stretch: Segment) -> None:
        """One that ran unrecorded, and has turned out to matter."""
        if judged := self._unrecorded.pop(stretch, None):
            self._ledger.expect(self._target.identity.name, 1)
            self.done[stretch] = self.done[stretch]._replace(result=self._ledger.add(judged))

    def record_unoffered(self) -> None:
        """The layers that never reach the accelerator."""
        layers, names = self._wiring.network.layers, self._wiring.names
        positions = [at for at in range(len(layers)) if at not in self._wiring.graphs]
        self._ledger.expect(self._target.identity.name, len(positions))
        for position in positions:
            layer = layers[position]
            verdict = Verdict.SKIPPED if layer.is_reached else Verdict.NOT_RUN
            judged = self._unsent(
                names[position], verdict, layer.unsupported_reason or layer.not_delegated_reason
            )
            self.done[Segment((position,))] = SegmentResult(self._ledger.add(judged), Distance())

    def timeout(self, stretch: Segment) -> float:
        return self._options.run.timeout * math.ceil(len(stretch.layers) / LAYERS_PER_TIMEOUT)

    def _tried(
        self, stretches: Sequence[Segment]
    ) -> Iterator[tuple[Segment, ResultWithEvidence, Distance]]:
        # Android 8.1 has no relaxed mode, and apps go on without it.
        relaxed = self._options.relaxed and self._target.identity.runtime_level >= RELAXED_LEVEL
        batch: dict[Segment, PreparedCase] = {}
        size = 0
        for stretch in stretches:
            try:
                case = self._wiring.case(stretch, relaxed=relaxed)
            except (InvalidModelError, LimitError) as error:
                name = self._wiring.name(stretch)
                yield stretch, self._unsent(name, Verdict.NOT_RUN, str(error)), Distance()
                continue
            if batch and size + case.byte_size > BATCH_BYTES:
                yield from self._sent(batch)
                batch, size = {}, 0
            timeout = max(self.timeout(stretch), self._options.run.reference_timeout)
            batch[stretch], size = prepare(case, timeout), size + case.byte_size
        if batch:
            yield from self._sent(batch)

    def _sent(
        self, batch: dict[Segment, PreparedCase]
    ) -> Iterator[tuple[Segment, ResultWithEvidence, Distance]]:
        work = [(exercise, self._options.mode) for exercise in batch.values()]
        made = run_batch(
            work, self._target, max(map(self.timeout, batch)), self._options.run.preference
        )
        for stretch, attempt in zip(batch, made, strict=True):
            yield stretch, attempt.judged(), distance(attempt)

    def _unsent(self, name: str, verdict: Verdict, message: str) -> ResultWithEvidence:
        target, mode = self._target.identity.name, self._options.mode.value
        return ResultWithEvidence(
            Result(name, target, mode, verdict, verdict, (), message=message), None
        )
