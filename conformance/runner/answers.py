"""What the reference makes of a case, and the job that puts the same case to a target."""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.cases import Case
from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.definition.latitude import Latitude
from conformance.reference import Executor, check_model
from conformance.targets.protocol import Job, Outcome, OutputBuffer, Stage, Status

SPARE_OUTPUT_BYTES = 2**20
"""For an invalid model's output of unknown size. Too small a buffer would pass for a refusal."""


class Answer(NamedTuple):
    case: Case
    outcome: Outcome
    latitudes: Sequence[Latitude | None] = ()

    def job(self) -> Job:
        case = self.case
        if case.expect_error:
            buffers = list(map(_spare_buffer, case.model.main.output_operands))
        else:
            buffers = list(map(_buffer, self.outcome.outputs))
        return Job(case.model, case.inputs, buffers)


def answer(case: Case, timeout: float) -> Answer:
    stage = Stage.BUILD
    try:
        if case.expect_error:  # Loading has checked every other model.
            check_model(case.model, case.inputs)
        stage = Stage.EXECUTE
        executor = Executor(timeout=timeout)
        outputs = executor.execute(case.model, case.inputs)
    except InvalidModelError as error:
        return Answer(case, Outcome(Status.FAILED, stage, message=str(error)))
    except (LimitError, MemoryError) as error:
        return Answer(case, Outcome(Status.LOST, stage, message=str(error) or "out of memory"))
    latitudes = list(map(executor.latitude, outputs))
    return Answer(case, Outcome(Status.COMPUTED, stage, outputs), latitudes)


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
