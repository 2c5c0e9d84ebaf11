"""Runs segments of a model on one target: for their outputs alone, or as cases that are judged."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conformance.check.distance import holds_reals
from conformance.check.judgement import Judgement, with_yardstick
from conformance.check.segments import LayerGraph, Segment, Values, side_by_side
from conformance.evaluate import Expected, PreparedCase, batched, judge_outcome, prepare, run_batch
from conformance.evaluate.preparation import OtherInputs, other_inputs, rotated, scaled
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.model import Array
from conformance.ops import InvalidModelError
from conformance.results import Result, ResultWithEvidence
from conformance.runner import RunOptions
from conformance.runtimes.base import ErrorKind, Stage
from conformance.targets.protocol import Outcome, Status, Target

BATCH_BYTES = 64 * 2**20
"""The layers of a MobileNet in float32 fit in one batch of this size."""
LAYERS_PER_TIMEOUT = 30
"""A long segment gets several timeouts, because a slow compilation is not a hang."""


class Answer(NamedTuple):
    """An Answer is what a target made of a case, before its values are judged.

    Without `outputs`, the `verdict` and the `message` say why. With them, a `message` says what
    seemed amiss in a later execution, and `rerun` is what the same inputs gave the second time.
    """

    outputs: Sequence[Array] = ()
    verdict: Verdict = Verdict.PASS
    message: str = ""
    rerun: Sequence[Array] = ()

    @property
    def is_refusal(self) -> bool:
        return not (self.outputs or self.verdict.fails)


class SegmentRunner:
    """A SegmentRunner runs segments in the options' one mode."""

    def __init__(self, target: Target, options: RunOptions) -> None:
        self.target, self.options = target, options
        (self.mode,) = options.modes

    def timeout(self, layers: int) -> float:
        return self.options.timeout * math.ceil(layers / LAYERS_PER_TIMEOUT)

    def answer(self, graph: LayerGraph, segments: Sequence[Segment], values: Values) -> Answer:
        """Runs segments side by side in one compilation. Their outputs follow one another."""
        try:
            cases = [graph.case(segment, values) for segment in segments]
            case = side_by_side(cases) if cases[1:] else cases[0]
        except (InvalidModelError, LimitError) as error:
            return Answer(verdict=Verdict.NOT_RUN, message=str(error))
        identity = self.target.identity
        if reason := identity.runtime.why_not(case, self.mode, identity.runtime_level):
            return Answer(verdict=Verdict.SKIPPED, message=reason)
        names = (operand.name for each in cases for operand in each.model.main.output_operands)
        like = Outcome(Status.COMPUTED, Stage.EXECUTE, [graph.network.values[it] for it in names])
        expected = Expected(case, like, [None] * len(like.outputs))
        shows_all = not segments[1:] and graph.hides_nothing(segments[0])
        other = _other_inputs(expected) if shows_all else None  # Saturated ones would seem stale.
        prepared = PreparedCase(expected, self.result("", Verdict.PASS, "").result, other)
        job = prepared.job(self.mode, self.options.settings.preference)
        (outcome,) = self.target.run([job], self.timeout(sum(len(it.layers) for it in segments)))
        if outcome.status is not Status.COMPUTED:
            result = judge_outcome(prepared.in_mode(self.mode), identity, outcome).result
            return Answer(verdict=result.verdict, message=result.message)
        verdict, message = _irregularity(outcome, has_other=other is not None)
        return Answer(outcome.outputs, verdict, message, outcome.repeats[-1].outputs)

    def outputs(
        self, graph: LayerGraph, segments: Sequence[Segment], values: Values
    ) -> dict[Segment, Sequence[Array]]:
        """Returns each segment's outputs from one compilation of all, or nothing if that fails."""
        answer = self.answer(graph, segments, values) if segments else Answer()
        if not answer.outputs or answer.verdict.fails:
            return {}
        given = iter(answer.outputs)
        return {each: [next(given) for _ in graph.graph(each).outputs] for each in segments}

    def trials(
        self, graph: LayerGraph, segments: Sequence[Segment], values: Values
    ) -> Iterator[tuple[Segment, Judgement]]:
        """Runs each segment as a case of its own, with every check that `run` makes."""
        settings, invalid = self.options.settings, {}

        def prepared() -> Iterator[tuple[Segment, PreparedCase]]:
            for segment in segments:
                try:
                    case = graph.case(segment, values)
                except (InvalidModelError, LimitError) as error:
                    invalid[segment] = str(error)
                else:
                    timeout = self.timeout(len(segment.layers))
                    yield segment, prepare(case, settings._replace(timeout=timeout))

        for batch in batched(prepared(), lambda each: (1, each[1].case.byte_size), BATCH_BYTES):
            work = [(case, self.mode) for _, case in batch]
            timeout = self.timeout(max(len(segment.layers) for segment, _ in batch))
            executions = run_batch(work, self.target, settings._replace(timeout=timeout))
            for (segment, case), execution in zip(batch, executions, strict=True):
                judged, outcome = execution.judge(), execution.outcome
                if isinstance(outcome, Outcome):
                    yield segment, with_yardstick(judged, case.expected, execution.target, outcome)
                else:
                    yield segment, Judgement(judged)
        for segment, reason in invalid.items():
            yield segment, Judgement(self.result(graph.name(segment), Verdict.NOT_RUN, reason))

    def result(self, name: str, verdict: Verdict, message: str) -> ResultWithEvidence:
        """Returns a result that no case stands behind."""
        key = name, self.target.identity.name, self.mode.value
        return ResultWithEvidence(Result(*key, verdict, verdict, (), message=message), None)


def _other_inputs(expected: Expected) -> OtherInputs | None:
    """Rotates or scales the real numbers, to which a stale answer is the same as before."""
    case = expected.case
    pairs = list(zip(case.model.main.input_operands, case.inputs, strict=True))
    if not any(holds_reals(each) for each, _ in pairs):  # Only the reference knows valid indices.
        return other_inputs(expected, math.inf)
    for change in (rotated, scaled):
        new = [change(it, of) if it is not None and holds_reals(of) else it for of, it in pairs]
        if not all(map(np.array_equal, case.inputs, new)):  # type: ignore[arg-type]
            return OtherInputs(tuple(new), (), set())
    return None


def _irregularity(outcome: Outcome, *, has_other: bool) -> tuple[Verdict, str]:
    """Says what was amiss beside the first outputs. Without a failure, it is only a hint."""
    *earlier, rerun = outcome.repeats
    other = earlier.pop(0) if has_other else None
    if outcome.memory_violation:
        return Verdict.UNSAFE, outcome.memory_violation
    if outcome.first_try:
        return Verdict.UNSTABLE, f"{outcome.first_try}. A second try worked"
    if rerun.error and not (
        rerun.error.kind.is_transient or rerun.error.kind is ErrorKind.OUT_OF_RESOURCES
    ):
        return Verdict.UNSTABLE, f"the same inputs worked once, and then gave {rerun.error}"
    if other and (other.error or all(map(np.array_equal, other.outputs, outcome.outputs))):
        return Verdict.PASS, "other inputs gave an error, or the same answer"
    if any(not undersized.error for undersized in earlier):
        return Verdict.PASS, "too small a buffer was accepted"
    return Verdict.PASS, ""
