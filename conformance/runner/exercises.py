"""A case made ready for targets: the executions that it asks of a driver in each mode."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.variations.rewriting import with_main
from conformance.model import Array
from conformance.results import Result
from conformance.runner.answers import Answer, answer, unanswered
from conformance.runner.other_inputs import OtherInputs, other_inputs
from conformance.runner.verdicts import judge_reference
from conformance.targets.protocol import Job, Mode, OutputBuffer, Repeat, Status


class Executions(NamedTuple):
    """What follows the first execution on one compilation, in order. Any may be absent."""

    other: Repeat | None = None
    cramped: Repeat | None = None
    again: Repeat | None = None


class Exercise(NamedTuple):
    """`reference` is the case's own result on the reference."""

    answer: Answer
    reference: Result
    other: OtherInputs | None

    def obstacle(self, mode: Mode) -> str:
        """Why no driver could run it in this mode."""
        case = self.answer.case
        outputs = case.model.main.output_operands
        if mode is Mode.DYNAMIC and case.expect_error:
            return "with its output shapes hidden, an invalid model may be valid"
        if mode is Mode.DYNAMIC and not any(each.type.is_tensor for each in outputs):
            return "it has no output with a shape"
        if mode is Mode.FENCED and not all(each.is_fully_specified for each in outputs):
            return "fenced execution takes no output of unknown shape"
        return ""

    def in_mode(self, mode: Mode) -> Answer:
        """With the model as that mode builds it."""
        if mode is not Mode.DYNAMIC:
            return self.answer
        main = self.answer.case.model.main
        operands = list(main.operands)
        for index in main.outputs:
            if shape := operands[index].shape:
                operands[index] = operands[index]._replace(shape=(0,) * len(shape))
        return self.answer._replace(case=with_main(self.answer.case, operands=tuple(operands)))

    def executions(self, mode: Mode) -> Executions:
        case, outputs = self.answer.case, self.answer.outcome.outputs
        if case.expect_error:
            return Executions()
        buffers = self.answer.buffers()
        return Executions(
            other=self.other and Repeat(self.other.inputs, buffers),
            cramped=self._cramped(buffers) if mode is Mode.DYNAMIC else None,
            again=Repeat(case.inputs, list(map(_repoisoned, buffers, outputs))),
        )

    def job(self, mode: Mode) -> Job:
        repeats = tuple(filter(None, self.executions(mode)))
        return replace(self.in_mode(mode).job(), mode=mode, repeats=repeats)

    def _cramped(self, buffers: Sequence[OutputBuffer]) -> Repeat | None:
        """With room for one element too few."""
        if not self.answer.has_certain_shapes:
            return None
        for position, output in enumerate(self.answer.outcome.outputs):
            if output.size > 1:
                short = buffers[position]._replace(size=output.nbytes - output.itemsize)
                cramped = [*buffers[:position], short, *buffers[position + 1 :]]
                return Repeat(self.answer.case.inputs, cramped)
        return None


def prepare(case: Case, timeout: float) -> Exercise:
    answered = answer(case, timeout)
    is_computed = answered.outcome.status is Status.COMPUTED and not case.expect_error
    try:
        other = other_inputs(answered, timeout) if is_computed else None
    except MemoryError:
        answered, other = unanswered(case), None
    return Exercise(answered, judge_reference(answered).result, other)


def _repoisoned(buffer: OutputBuffer, output: Array) -> OutputBuffer:
    """An element that holds each poison in turn was never written, whatever its right value."""
    return buffer._replace(poison=buffer.poison ^ (1 if output.dtype.kind == "b" else 0x55))
