"""Judges a driver's conduct over several executions: its safety, staleness and stability."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.evaluate.expected import Expected, compare_outputs, run_reference
from conformance.evaluate.preparation import PreparedCase
from conformance.judge import Verdict, compare, cts_tolerances
from conformance.judge.bounds import Comparison
from conformance.model import Array, format_shape, shapes_agree
from conformance.ops.framework.nondeterminism import Samples, Unspecified
from conformance.runner.options import DEFAULT_TIMEOUT
from conformance.targets.protocol import Mode, Outcome, OutputBuffer, Repeat, Repeated, Status

TOO_SMALL = "OUTPUT_INSUFFICIENT_SIZE"
SHORTAGES = ("OUT_OF_MEMORY", "RESOURCE_EXHAUSTED", "MISSED_DEADLINE_TRANSIENT")
"""Errors that say nothing about a repeat."""


class RepeatFailure(NamedTuple):
    """`actual` is the execution that shows it, and `answer` is the reference's for its inputs."""

    judgement: Comparison
    answer: Expected
    actual: Sequence[Array]


class Conduct:
    """Of an outcome that was computed. `first` is the verdict on its first execution alone."""

    def __init__(
        self, exercise: PreparedCase, mode: Mode, outcome: Outcome, first: Verdict
    ) -> None:
        self._exercise = exercise
        self._answer = exercise.answer
        self._outputs = outcome.outputs
        self._first = first
        self._asked = exercise.executions(mode)
        given = iter(outcome.repeats)
        self._other, self._cramped, self._again = (r and next(given) for r in self._asked)

    def faults(self) -> Iterator[RepeatFailure]:
        """The gravest first."""
        again, asked = self._again, self._asked.again
        changed = again.outputs if again and not again.error and not self._is_first(again) else ()
        if changed and asked:
            yield from self._unwritten(changed, asked)
        if self._other and self._is_first(self._other):
            yield from self._wrong_on_other_inputs(self._other)
        if changed:
            yield from self._inconsistent(changed)
        if again and again.error and not again.error.startswith(SHORTAGES):
            message = f"the same inputs worked once, and then gave {again.error}"
            yield self._own(Verdict.UNSTABLE, message, self._outputs)
        if self._other and not self._is_first(self._other):
            yield from self._wrong_on_other_inputs(self._other)
        if self._cramped and not self._first.fails:
            yield from self._wrong_when_cramped(self._cramped)

    def _is_first(self, later: Repeated) -> bool:
        return not later.error and self._same(later.outputs, self._outputs)

    def _same(self, a: Sequence[Array], b: Sequence[Array]) -> bool:
        return all(
            a[i].shape == b[i].shape and a[i].tobytes() == b[i].tobytes()
            for i in self._answer.compared
        )

    def _own(self, verdict: Verdict, message: str, actual: Sequence[Array]) -> RepeatFailure:
        differences = compare_outputs(self._answer, actual, on_host=False).ours.differences
        return RepeatFailure(Comparison(verdict, message, differences), self._answer, actual)

    def _comparable(self, again: Sequence[Array]) -> Iterator[tuple[int, str, Array]]:
        """The outputs that have the right shape both times, with their specified elements."""
        answer = self._answer
        for i in answer.compared:
            right, nondeterminism = answer.outcome.outputs[i], answer.nondeterminism[i]
            if right.shape == self._outputs[i].shape == again[i].shape:
                is_free = np.zeros(right.shape, bool)
                is_free |= isinstance(nondeterminism, Unspecified) and nondeterminism.where
                yield i, answer.case.model.main.output_operands[i].name, ~is_free

    def _unwritten(self, again: Sequence[Array], asked: Repeat) -> Iterator[RepeatFailure]:
        buffers = self._answer.buffers()
        for i, name, is_specified in self._comparable(again):
            first = _is_poison(self._outputs[i], buffers[i]) & is_specified
            last = _is_poison(again[i], asked.outputs[i]) & is_specified
            if count := int((first & last).sum()):
                message = f"{name}: {count:,} of {first.size:,} values were never written"
                yield self._own(Verdict.UNSAFE, message, self._outputs)
            elif is_specified.any() and (last == is_specified).all():
                message = f"{name} was never written when the model was executed again"
                found = self._own(Verdict.UNSAFE, message, again)
                yield from [found] if found.judgement.differences else []

    def _inconsistent(self, again: Sequence[Array]) -> Iterator[RepeatFailure]:
        last = compare_outputs(self._answer, again, on_host=False).ours
        other = self._other.outputs if self._other else ()
        if last.verdict.fails and other and self._same(again, other):
            message = f"a stale answer, which belongs to the inputs before: {last.message}"
            yield self._own(Verdict.MISMATCH, message, again)
        elif last.verdict.fails != self._first.fails:
            message = f"the same inputs gave {self._first}, and then {last.verdict}"
            yield self._own(
                Verdict.UNSTABLE, message, again if last.verdict.fails else self._outputs
            )
        elif last.verdict.fails and (name := self._beyond_rounding(again)):
            message = f"the same inputs gave two different wrong answers for {name}"
            yield self._own(Verdict.UNSTABLE, message, self._outputs)

    def _beyond_rounding(self, again: Sequence[Array]) -> str:
        """The name of an output whose two values lie further apart than two right ones can."""
        answer = self._answer
        tolerances = cts_tolerances(answer.case.model, answer.case.name)
        for i, name, is_specified in self._comparable(again):
            if isinstance(answer.nondeterminism[i], Samples):
                continue
            with np.errstate(all="ignore"):
                a, b = self._outputs[i].astype(np.float64), again[i].astype(np.float64)
                width = 2 * (tolerances[i].atol + tolerances[i].rtol * abs(a))
                if answer.bounds:
                    width += answer.bounds[i].high.astype(np.float64) - answer.bounds[i].low
                if ((abs(a - b) > width) & is_specified).any():
                    return name
        return ""

    def _wrong_on_other_inputs(self, given: Repeated) -> Iterator[RepeatFailure]:
        """Bounds cost more than the rest of the case, so only a doubtful answer gets them."""
        other, case = self._exercise.other, self._answer.case
        if not other or self._first.fails or not self._is_other_doubtful():
            return
        is_stale = self._is_first(given)
        case = replace(case, inputs=other.inputs, expected=(None,) * len(case.expected))
        bounded = run_reference(replace(case, tolerance="bounds"), DEFAULT_TIMEOUT)
        if bounded.outcome.status is not Status.COMPUTED or not bounded.has_certain_shapes:
            return
        if given.error:
            message = f"it worked once, and then gave {given.error} on other inputs"
            yield RepeatFailure(Comparison(Verdict.ERROR, message), bounded, ())
            return
        # A case's own tolerance was made for other data: it may waive a fault, but not show one.
        strict, own = (
            compare_outputs(each, given.outputs, on_host=False).ours
            for each in (bounded, bounded._replace(case=case))
        )
        if strict.verdict is own.verdict is Verdict.MISMATCH:
            cause = (
                "a stale answer to new inputs" if is_stale else "wrong on a second set of inputs"
            )
            judgement = strict._replace(message=f"{cause}: {strict.message}")
            yield RepeatFailure(judgement, bounded, given.outputs)

    def failed_other_inputs(self) -> Expected | None:
        """Returns the reference's answer to the other inputs, if the driver fails on those only."""
        if not self._other or not self._is_other_doubtful():
            return None
        if compare_outputs(self._answer, self._outputs, on_host=False).ours.verdict.fails:
            return None
        return next((fault.answer for fault in self._wrong_on_other_inputs(self._other)), None)

    def _is_other_doubtful(self) -> bool:
        other, given = self._exercise.other, self._other
        if not (other and given) or given.error.startswith(SHORTAGES):
            return False
        if given.error or self._is_first(given):
            return True
        right, actual = other.outputs, given.outputs
        tolerances = cts_tolerances(self._answer.case.model, self._answer.case.name)
        return not self._same(right, actual) and any(
            compare("", right[i], actual[i], tolerances[i]) for i in self._answer.compared
        )

    def _wrong_when_cramped(self, given: Repeated) -> Iterator[RepeatFailure]:
        """A driver may fail on any unknown shape, and may leave dimensions untold."""
        if not given.error.startswith((TOO_SMALL, "OP_FAILED", *SHORTAGES)):
            message = f"too small a buffer gave {given.error or 'success'}, not {TOO_SMALL}"
            yield self._own(Verdict.ERROR, message, self._outputs)
        operands, outputs = self._answer.case.model.main.output_operands, self._outputs
        for operand, output, told in zip(operands, outputs, given.shapes, strict=False):
            if given.error == TOO_SMALL and not shapes_agree(told or None, output.shape):
                shapes = map(format_shape, (output.shape, told))
                message = "{}: expected shape {}, got {}".format(operand.name, *shapes)
                yield self._own(Verdict.MISMATCH, f"with too small a buffer, {message}", outputs)


def _is_poison(values: Array, buffer: OutputBuffer) -> Array:
    octets = np.frombuffer(values.tobytes(), np.uint8).reshape(*values.shape, values.itemsize)
    return np.asarray((octets == buffer.poison).all(axis=-1))
