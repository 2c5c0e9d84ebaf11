"""What the reference makes of a case, and the job that puts the same case to a target."""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.cases import Case
from conformance.judge import cts_tolerances
from conformance.judge.bounded import Expectation
from conformance.judge.bounding import BoundingExecutor
from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.bounding.bounds import Bounds
from conformance.ops.definition.latitude import Latitude
from conformance.reference import Executor, check_model
from conformance.targets.protocol import Job, Outcome, OutputBuffer, Stage, Status

SPARE_OUTPUT_BYTES = 2**20
"""For an invalid model's output of unknown size. Too small a buffer would pass for a refusal."""


class Answer(NamedTuple):
    case: Case
    outcome: Outcome
    latitudes: Sequence[Latitude | None] = ()
    bounds: Sequence[Bounds] = ()

    @property
    def compared(self) -> list[int]:
        """The positions of the outputs that aren't ignored."""
        return [i for i in range(len(self.outcome.outputs)) if i not in self.case.ignored]

    def expectations(self) -> list[Expectation]:
        """For the compared outputs, where bounds were derived."""
        model = self.case.model
        parts = model.main.output_operands, self.outcome.outputs, self.bounds
        every = list(
            map(Expectation, *parts, cts_tolerances(model, self.case.name), self.latitudes)
        )
        return [every[position] for position in self.compared]

    def job(self) -> Job:
        case = self.case
        if case.expect_error:
            buffers = list(map(_spare_buffer, case.model.main.output_operands))
        else:
            buffers = list(map(_buffer, self.outcome.outputs))
        return Job(case.model, case.inputs, buffers)


def answer(case: Case, timeout: float, *, for_target: bool = True) -> Answer:
    """Bounds are derived only where they will judge a target."""
    with_bounds = for_target and not case.expect_error and case.tolerance == "bounds"
    stage = Stage.BUILD
    try:
        if case.expect_error:  # Loading has checked every other model.
            check_model(case.model, case.inputs)
        stage = Stage.EXECUTE
        executor = BoundingExecutor(case.model, timeout) if with_bounds else Executor(None, timeout)
        outputs = executor.execute(case.model, case.inputs)
    except InvalidModelError as error:
        return Answer(case, Outcome(Status.FAILED, stage, message=str(error)))
    except (LimitError, MemoryError) as error:
        return Answer(case, Outcome(Status.LOST, stage, message=str(error) or "out of memory"))
    latitudes = list(map(executor.latitude, outputs))
    bounds = list(map(executor.bounds, outputs)) if isinstance(executor, BoundingExecutor) else ()
    return Answer(case, Outcome(Status.COMPUTED, stage, outputs), latitudes, bounds)


def _spare_buffer(output: Operand) -> OutputBuffer:
    if output.shape is not None and output.is_fully_specified:
        return OutputBuffer(output.byte_size(output.shape), poison=0)
    return OutputBuffer(SPARE_OUTPUT_BYTES, poison=0)


def _buffer(expected: Array) -> OutputBuffer:
    """Poisoned so that an output that is never written can't pass: NaNs, or a far integer."""
    if expected.dtype.kind == "f" or not expected.size:
        return OutputBuffer(expected.nbytes, poison=0xFF)
    if expected.dtype.kind == "b":
        return OutputBuffer(expected.nbytes, poison=int(not expected.flat[0]))
    highest_byte = expected.flat[:1].tobytes()[-1]
    return OutputBuffer(expected.nbytes, poison=highest_byte ^ 0x80)
