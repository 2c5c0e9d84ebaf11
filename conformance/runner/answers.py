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
from conformance.results.features import features_of
from conformance.results.records import Feature
from conformance.targets.protocol import Job, Outcome, OutputBuffer, Stage, Status

OUT_OF_MEMORY = "this computer ran out of memory; free some, or try --jobs 1"
SPARE_OUTPUT_BYTES = 2**20
"""For an invalid model's output of unknown size. Too small a buffer would pass for a refusal."""


class Answer(NamedTuple):
    case: Case
    outcome: Outcome
    latitudes: Sequence[Latitude | None] = ()
    bounds: Sequence[Bounds] = ()
    features: dict[str, Feature] = {}
    overflows: Sequence[str] = ()

    @property
    def has_certain_shapes(self) -> bool:
        """Whether every right answer has the reference's shapes."""
        if self.bounds:
            return not any(each.any_shape for each in self.bounds)
        return all(each.is_fully_specified for each in self.case.model.main.output_operands)

    @property
    def compared(self) -> list[int]:
        """The positions of the outputs that aren't ignored."""
        return [i for i in range(len(self.outcome.outputs)) if i not in self.case.ignored]

    def expectations(self) -> list[Expectation]:
        """For the compared outputs, where bounds were derived."""
        model = self.case.model
        parts = model.main.output_operands, self.outcome.outputs, self.bounds
        tolerances = cts_tolerances(model, self.case.name)
        every = list(map(Expectation, *parts, tolerances, self.latitudes))
        return [every[position] for position in self.compared]

    def buffers(self) -> list[OutputBuffer]:
        if self.case.expect_error:
            return list(map(_spare_buffer, self.case.model.main.output_operands))
        return list(map(_buffer, self.outcome.outputs))

    def job(self) -> Job:
        """One synchronous execution."""
        return Job(self.case.model, self.case.inputs, self.buffers())


def answer(case: Case, timeout: float, *, for_target: bool = True) -> Answer:
    """Bounds and features are derived only where they will judge a target."""
    with_bounds = for_target and not case.expect_error and case.tolerance == "bounds"
    try:
        computed = _computed(case, timeout, with_bounds=with_bounds)
        features = features_of(case, computed.outcome.outputs) if for_target else {}
    except MemoryError:
        return unanswered(case)
    return computed._replace(features=features)


def unanswered(case: Case) -> Answer:
    """Returns the answer to a case for which this computer has too little memory."""
    return Answer(case, Outcome(Status.LOST, Stage.EXECUTE, message=OUT_OF_MEMORY))


def _computed(case: Case, timeout: float, *, with_bounds: bool) -> Answer:
    stage = Stage.BUILD
    try:
        if case.expect_error:  # Loading has checked every other model.
            check_model(case.model, case.inputs)
        stage = Stage.EXECUTE
        executor = BoundingExecutor(case.model, timeout) if with_bounds else Executor(None, timeout)
        outputs = executor.execute(case.model, case.inputs)
    except InvalidModelError as error:
        return Answer(case, Outcome(Status.FAILED, stage, message=str(error)))
    except LimitError as error:
        return Answer(case, Outcome(Status.LOST, stage, message=str(error)))
    latitudes = list(map(executor.latitude, outputs))
    computed = Answer(case, Outcome(Status.COMPUTED, stage, outputs), latitudes)
    if not isinstance(executor, BoundingExecutor):
        return computed
    bounds, overflows = list(map(executor.bounds, outputs)), list(map(executor.overflow, outputs))
    return computed._replace(bounds=bounds, overflows=overflows)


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
