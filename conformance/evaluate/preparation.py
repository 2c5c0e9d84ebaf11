"""A case made ready for targets: the executions that it asks of a driver in each mode."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.edit import with_main
from conformance.evaluate.expected import Expected, run_reference, unanswered
from conformance.evaluate.verdict import judge_reference
from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.reference import Executor
from conformance.results import Result
from conformance.targets.protocol import Job, Mode, OutputBuffer, Repeat, Status


class OtherInputs(NamedTuple):
    inputs: tuple[Array | None, ...]
    outputs: Sequence[Array]


def other_inputs(answer: Expected, timeout: float) -> OtherInputs | None:
    """Both changes keep values in their range, and the reference vouches for the result."""
    case, own = answer.case, answer.outcome.outputs
    if "WHILE" in case.model.operation_names:  # Its loop could outlast NNAPI's limit.
        return None
    operands = case.model.main.input_operands
    tensors = [each for each in operands if each.type.is_tensor]
    numbers = [each for each in tensors if each.type.is_float or each.type.is_quantized]
    changed = set(map(id, numbers or tensors))  # Beside numbers, integers are indices or shapes.
    for change in _CHANGES if changed else ():
        inputs = tuple(
            change(values, operand) if values is not None and id(operand) in changed else values
            for values, operand in zip(case.inputs, operands, strict=True)
        )
        try:
            outputs = Executor(None, timeout).execute(case.model, inputs)
        except (InvalidModelError, LimitError):
            continue
        has_same_shapes = [each.shape for each in outputs] == [each.shape for each in own]
        if has_same_shapes and not all(_is_near(outputs[i], own[i]) for i in answer.compared):
            return OtherInputs(inputs, outputs)
    return None


def _is_near(a: Array, b: Array) -> bool:
    """As the sums of the same numbers in two orders are."""
    if a.dtype.kind != "f":
        return a.tobytes() == b.tobytes()
    with np.errstate(all="ignore"):
        return not (abs(a - b) > abs(b) / 16).any()


def _rolled(values: Array, _operand: Operand) -> Array:
    flat = values.ravel()
    return np.concatenate([flat[-1:], flat[:-1]]).reshape(values.shape)


def _shrunk(values: Array, operand: Operand) -> Array:
    """Not by half, which would put round values exactly on round thresholds."""
    if values.dtype.kind == "b":
        return ~values
    zero = operand.quantization.zero_point
    return np.asarray(zero + (values.astype(np.float64) - zero) * 11 / 16).astype(values.dtype)


_CHANGES: Sequence[Callable[[Array, Operand], Array]] = _rolled, _shrunk


class Executions(NamedTuple):
    """What follows the first execution on one compilation, in order. Any may be absent."""

    other: Repeat | None = None
    cramped: Repeat | None = None
    again: Repeat | None = None


class PreparedCase(NamedTuple):
    """`reference` is the case's own result on the reference."""

    answer: Expected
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

    def in_mode(self, mode: Mode) -> Expected:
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


def prepare(case: Case, timeout: float) -> PreparedCase:
    answered = run_reference(case, timeout)
    is_computed = answered.outcome.status is Status.COMPUTED and not case.expect_error
    try:
        other = other_inputs(answered, timeout) if is_computed else None
    except MemoryError:
        answered, other = unanswered(case), None
    return PreparedCase(answered, judge_reference(answered).result, other)


def _repoisoned(buffer: OutputBuffer, output: Array) -> OutputBuffer:
    """An element that holds each poison in turn was never written, whatever its right value."""
    return buffer._replace(poison=buffer.poison ^ (1 if output.dtype.kind == "b" else 0x55))
