"""Checks that repeated executions of one compiled model agree, and that each wrote its outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.choices import Mode
from conformance.evaluate.expected import Expected, run_reference
from conformance.evaluate.preparation import OtherInputs, PreparedCase
from conformance.judge import Verdict
from conformance.judge.bounds import Comparison
from conformance.judge.difference import errors, is_within_tolerance
from conformance.judge.large_answer import AnswerChecker
from conformance.limits import LimitError
from conformance.model import Array, format_shape, shapes_agree
from conformance.model.chunks import digest_of, same_bits
from conformance.ops.framework.nondeterminism import Samples, Unspecified
from conformance.reference.parts import LARGE
from conformance.results import Symptom
from conformance.results.records import Turn
from conformance.runtimes.base import ErrorKind, Runtime
from conformance.targets.protocol import (
    WHILE_TIMED,
    Outcome,
    OutputBuffer,
    Repeat,
    RepeatOutcome,
    Status,
)


class RepeatFailure(NamedTuple):
    """A RepeatFailure has the outputs that show it, and what is expected of the same inputs."""

    comparison: Comparison
    symptom: Symptom
    expected: Expected
    actual: Sequence[Array]
    turn: Turn


class RepeatChecker:
    """Compares the repeats of a computed outcome with its first execution and the reference."""

    def __init__(self, prepared: PreparedCase, mode: Mode, outcome: Outcome) -> None:
        self._prepared, self._expected, self._outputs = prepared, prepared.expected, outcome.outputs
        self._asked = prepared.repeats(mode)
        self._timed = RepeatOutcome(error=outcome.timed_error)
        given = iter(outcome.repeats)
        self._other, self._undersized, self._rerun = (each and next(given) for each in self._asked)

    def failures(self, first: Verdict, runtime: Runtime) -> Iterator[RepeatFailure]:
        """Yields the failures, gravest first. `first` is the verdict on the first execution."""
        rerun, asked = self._rerun, self._asked.rerun
        changed = rerun.outputs if rerun and not rerun.error and not self._is_first(rerun) else ()
        on_other = None if first.fails else self.failure_on_other_inputs()
        if changed and asked:
            yield from self._unwritten(changed, asked)
        if on_other and self._other and self._is_first(self._other):
            yield on_other
        if changed:
            yield from self._inconsistent(changed, first)
        if rerun and rerun.error and not _is_shortage(rerun):
            message = f"the same inputs worked once, and then gave {rerun.error}"
            yield self._failure(Verdict.UNSTABLE, message)
        if on_other:
            yield on_other
        if self._undersized and not first.fails:
            yield from self._wrong_when_undersized(self._undersized, runtime)
        if self._timed.error and not (first.fails or _is_shortage(self._timed)):
            message = f"the same inputs worked once, and then gave {self._timed.error}"
            yield self._failure(Verdict.UNSTABLE, f"{message}, {WHILE_TIMED}")

    @property
    def answers(self) -> dict[Turn, Sequence[Array]]:
        """The outputs of each execution that gave any."""
        later = {Turn.OTHER: self._other, Turn.LAST: self._rerun}
        given = {turn: each.outputs for turn, each in later.items() if each and not each.error}
        return {Turn.FIRST: self._outputs} | given

    def is_doubtful_on_other_inputs(self) -> bool:
        """Whether the other inputs gave an error, a stale answer or one beyond CTS's tolerance."""
        other, given = self._prepared.other, self._other
        if not (other and given) or _is_shortage(given):
            return False
        if given.error or self._is_first(given):
            return True
        right, actual, tolerances = other.outputs, given.outputs, self._expected.cts_tolerances
        compared = self._expected.compared
        if self._same(right, actual) or all(
            is_within_tolerance(right[i], actual[i], tolerances[i]) for i in compared
        ):
            return False
        return not self._is_large_and_right(other, actual)

    def _is_large_and_right(self, other: OtherInputs, actual: Sequence[Array]) -> bool:
        """Clears a large answer without holding its bounds, and only once for all modes."""
        if len(actual) > 1 or actual[0].size <= LARGE:
            return False
        if (digest := digest_of(actual[0])) not in other.right_answers:
            model, cts = self._expected.case.model, self._expected.cts_tolerances[0]
            checker = AnswerChecker(model, self._prepared.timeout, other.outputs[0], actual[0], cts)
            checker.execute(model, other.inputs)
            if checker.is_within_limits:
                other.right_answers.add(digest)
        return digest in other.right_answers

    def failure_on_other_inputs(self) -> RepeatFailure | None:
        """Judges the other inputs' repeat. Bounds are costly, so only a doubtful one gets them."""
        other, given, case = self._prepared.other, self._other, self._expected.case
        if not (other and given and self.is_doubtful_on_other_inputs()):
            return None
        case = replace(case, inputs=other.inputs, expected=(None,) * len(case.expected))
        bounded = run_reference(replace(case, tolerance="bounds"), self._prepared.timeout)
        if bounded.outcome.status is Status.LOST:  # A doubt that isn't settled is no pass.
            raise LimitError(bounded.outcome.message)
        if bounded.outcome.status is not Status.COMPUTED or not bounded.has_certain_shapes:
            return None
        if given.error:
            message = f"it worked once, and then gave {given.error} on other inputs"
            comparison = Comparison(Verdict.ERROR, message)
            return RepeatFailure(comparison, Symptom.REPEAT, bounded, (), Turn.OTHER)
        # A case's own tolerance was made for other data: it may waive a fault, but not show one.
        strict = bounded.compare(given.outputs).ours
        own = bounded._replace(case=case).compare(given.outputs).ours
        if not strict.verdict is own.verdict is Verdict.MISMATCH:
            return None
        is_stale = self._is_first(given)
        cause = "a stale answer to new inputs" if is_stale else "wrong on a second set of inputs"
        comparison = strict._replace(message=f"{cause}: {strict.message}")
        return RepeatFailure(comparison, Symptom.REPEAT, bounded, given.outputs, Turn.OTHER)

    def _is_first(self, later: RepeatOutcome) -> bool:
        """Whether a repeat gave exactly the first execution's outputs."""
        return not later.error and self._same(later.outputs, self._outputs)

    def _same(self, a: Sequence[Array], b: Sequence[Array]) -> bool:
        return all(same_bits(a[i], b[i]) for i in self._expected.compared)

    def _failure(
        self,
        verdict: Verdict,
        message: str,
        actual: Sequence[Array] = (),
        symptom: Symptom = Symptom.REPEAT,
    ) -> RepeatFailure:
        """Returns a failure on the case's own inputs. It shows the first outputs by default."""
        actual, turn = (actual, Turn.LAST) if actual else (self._outputs, Turn.FIRST)
        differences = self._expected.compare(actual).ours.differences
        return RepeatFailure(
            Comparison(verdict, message, differences), symptom, self._expected, actual, turn
        )

    def _comparable(self, rerun: Sequence[Array]) -> Iterator[tuple[int, str, Array]]:
        """Yields the outputs that have the right shape both times, and where each is specified."""
        expected = self._expected
        for i in expected.compared:
            right, freedom = expected.outcome.outputs[i], expected.nondeterminism[i]
            if right.shape == self._outputs[i].shape == rerun[i].shape:
                is_free = np.zeros(right.shape, bool)
                is_free |= isinstance(freedom, Unspecified) and freedom.where
                yield i, expected.case.model.main.output_operands[i].name, ~is_free

    def _unwritten(self, rerun: Sequence[Array], asked: Repeat) -> Iterator[RepeatFailure]:
        buffers = self._expected.buffers()
        for i, name, is_specified in self._comparable(rerun):
            first = _is_poison(self._outputs[i], buffers[i]) & is_specified
            last = _is_poison(rerun[i], asked.outputs[i]) & is_specified
            if count := int((first & last).sum()):
                message = f"{name}: {count:,} of {first.size:,} values were never written"
                yield self._failure(Verdict.UNSAFE, message, symptom=Symptom.UNWRITTEN)
            elif is_specified.any() and (last == is_specified).all():
                message = f"{name} was never written when the model was executed again"
                failure = self._failure(Verdict.UNSAFE, message, rerun, Symptom.UNWRITTEN)
                if failure.comparison.differences:
                    yield failure

    def _inconsistent(self, rerun: Sequence[Array], first: Verdict) -> Iterator[RepeatFailure]:
        last = self._expected.compare(rerun).ours
        other = self._other.outputs if self._other else ()
        if last.verdict.fails and other and self._same(rerun, other):
            message = f"a stale answer, which belongs to the inputs before: {last.message}"
            yield self._failure(Verdict.MISMATCH, message, rerun)
        elif last.verdict.fails != first.fails:
            message = f"the same inputs gave {first}, and then {last.verdict}"
            yield self._failure(Verdict.UNSTABLE, message, rerun if last.verdict.fails else ())
        elif last.verdict.fails and (name := self._beyond_rounding(rerun)):
            message = f"the same inputs gave two different wrong answers for {name}"
            yield self._failure(Verdict.UNSTABLE, message)

    def _beyond_rounding(self, rerun: Sequence[Array]) -> str:
        """Returns the name of an output whose two values differ more than two right ones can."""
        expected, tolerances = self._expected, self._expected.cts_tolerances
        for i, name, is_specified in self._comparable(rerun):
            if isinstance(expected.nondeterminism[i], Samples):
                continue
            with np.errstate(all="ignore"):
                first = self._outputs[i]
                width = 2 * (tolerances[i].atol + tolerances[i].rtol * abs(first.astype(float)))
                if expected.bounds:
                    width += expected.bounds[i].high.astype(np.float64) - expected.bounds[i].low
                if ((abs(errors(first, rerun[i])) > width) & is_specified).any():
                    return name
        return ""

    def _wrong_when_undersized(
        self, given: RepeatOutcome, runtime: Runtime
    ) -> Iterator[RepeatFailure]:
        """Checks the error and the shapes. A driver may just fail, and may leave sizes untold."""
        kind, wanted = given.error and given.error.kind, runtime.error(ErrorKind.BUFFER_TOO_SMALL)
        if kind not in (wanted.kind, ErrorKind.FAILED) and not _is_shortage(given):
            message = f"too small a buffer gave {given.error or 'success'}, not {wanted}"
            yield self._failure(Verdict.ERROR, message, symptom=Symptom.SMALL_BUFFER)
        operands = self._expected.case.model.main.output_operands
        for operand, output, told in zip(operands, self._outputs, given.shapes, strict=False):
            if kind is wanted.kind and not shapes_agree(told or None, output.shape):
                shapes = f"expected shape {format_shape(output.shape)}, got {format_shape(told)}"
                message = f"with too small a buffer, {operand.name}: {shapes}"
                yield self._failure(Verdict.MISMATCH, message, symptom=Symptom.SMALL_BUFFER)


def _is_shortage(repeat: RepeatOutcome) -> bool:
    """Whether a repeat failed for lack of memory or time, which says nothing about the driver."""
    kind = repeat.error.kind if repeat.error else ErrorKind.OTHER
    return kind.is_transient or kind is ErrorKind.OUT_OF_RESOURCES


def _is_poison(values: Array, buffer: OutputBuffer) -> Array:
    octets = np.frombuffer(values.tobytes(), np.uint8).reshape(*values.shape, values.itemsize)
    return np.asarray((octets == buffer.poison).all(axis=-1))
