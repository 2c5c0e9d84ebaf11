"""One job's records, read into its Outcome."""

import struct
from dataclasses import replace

from conformance.choices import Mode
from conformance.runtimes.base import Error, ErrorKind, Stage
from conformance.runtimes.nnapi import error_of
from conformance.targets.android.ending import Ending
from conformance.targets.android.received import TOO_SMALL, MisfitError, Received
from conformance.targets.android.records import (
    STAGES,
    GarbledError,
    Record,
    RecordKind,
    RecordReader,
)
from conformance.targets.android.trespass import Trespass, describe
from conformance.targets.protocol import Job, Outcome, RepeatOutcome, Status, Times

# By their numbers in device/src/protocol.h.
_STATUSES = dict(
    enumerate([Status.COMPUTED, Status.DECLINED, Status.FAILED, Status.UNAVAILABLE, Status.LOST])
)
# These prepare a compilation or an execution, and no driver can make them fail.
_RUNTIME_ONLY = (
    "ANeuralNetworksBurst_create",
    "ANeuralNetworksCompilation_set",
    "ANeuralNetworksExecution_create",
    "ANeuralNetworksExecution_set",
)
_HIDDEN_FAILURE = "no output was written, which is how Android 8.1 shows a failed execution"
_TIMES = struct.Struct("<4Q")
_UNKNOWN_TIME = 2**64 - 1
_MAX_TRESPASSES = 3


class OutcomeReader:
    """Reads what follows a JOB record. `read` raises LinkError where that makes no sense."""

    def __init__(self, job: Job, timeout: float) -> None:
        self._job = job
        self._timeout = timeout
        self._stage: Stage | None = None  # None while the shim prepares, before NNAPI has the job.
        self._executions = [Received(job.model.main.output_operands, job.outputs)]
        self._trespasses: list[str] = []
        self._trespasser: int | None = None
        self._times: Times | None = None
        self._log = ""

    def read(self, records: RecordReader) -> Outcome:
        while True:
            record = records.read()
            match record.kind:
                case RecordKind.STAGE if record.words(1)[0] in STAGES:
                    self._stage = STAGES[record.words(1)[0]]
                case RecordKind.OUTPUT:
                    self._executions[-1].begin_output(record)
                case RecordKind.DATA:
                    self._executions[-1].add(record.payload)
                case RecordKind.SAME:
                    self._executions[-1].add_same_as(self._executions[0])
                case RecordKind.REPEAT if len(self._executions) <= len(self._job.repeats):
                    self._begin_repeat(*record.words(1))
                case RecordKind.TRESPASS:
                    self._note(Trespass(*record.words(5)))
                case RecordKind.TIMES if len(record.payload) == _TIMES.size:
                    self._times = Times(*map(_milliseconds, _TIMES.unpack(record.payload)))
                case RecordKind.LOG:
                    self._log = record.text()
                case RecordKind.DONE if record.words(1)[0] in _STATUSES:
                    return self._done(record)
                case RecordKind.END:
                    return self._died(Ending(*record.words(2)))
                case _:
                    raise GarbledError("a record is out of place")

    def lost(self, message: str) -> Outcome:
        return self._outcome(Status.LOST, message)

    def _begin_repeat(self, code: int) -> None:
        buffers = self._job.repeats[len(self._executions) - 1].outputs
        error = error_of(code) if code else None
        self._executions.append(Received(self._job.model.main.output_operands, buffers, error))

    def _note(self, trespass: Trespass) -> None:
        """Only the first execution that trespassed is told of: the others mostly do the same."""
        if self._trespasser is None:
            self._trespasser = trespass.execution
        if trespass.execution == self._trespasser and len(self._trespasses) < _MAX_TRESPASSES:
            self._trespasses.append(describe(trespass, self._job))

    def _done(self, record: Record) -> Outcome:
        (number, code), text = record.words(2), record.text(after_words=2)
        match _STATUSES[number]:
            case Status.COMPUTED:
                return self._computed()
            case Status.DECLINED:
                return self._declined(code)
            case Status.FAILED:
                return self._failed(error_of(code), text)
            case Status.UNAVAILABLE:
                return self._outcome(Status.UNAVAILABLE, text)
            case _:
                return self.lost(text)

    def _computed(self) -> Outcome:
        first, *later = self._executions
        if self._stage != Stage.EXECUTE or len(later) != len(self._job.repeats):
            raise GarbledError("an execution is missing")
        try:
            outputs = first.arrays()
        except MisfitError as misfit:
            return self._outcome(Status.FAILED, str(misfit), TOO_SMALL)
        repeats = list(map(_repeated, later))
        return replace(self._outcome(Status.COMPUTED), outputs=outputs, repeats=repeats)

    def _declined(self, index: int) -> Outcome:
        operations = self._job.model.main.operations
        if index >= len(operations):
            raise GarbledError("there is no such operation")
        return self._outcome(Status.DECLINED, f"the accelerator declined {operations[index].name}")

    def _failed(self, error: Error, function: str) -> Outcome:
        message = f"{function} returned {error}" if function else _HIDDEN_FAILURE
        if (function, error.name) == ("ANeuralNetworksModel_setOperandValue", "UNEXPECTED_NULL"):
            return self._outcome(Status.UNAVAILABLE, "an omitted operand needs Android 9")
        if error.name == "DEAD_OBJECT":
            return self._outcome(Status.CRASHED, f"the driver's process died: {message}")
        if error.name in ("OUT_OF_MEMORY", "UNMAPPABLE") and self._stage == Stage.BUILD:
            return self.lost(f"the shim ran out of memory: {message}")
        if function.startswith(_RUNTIME_ONLY):
            return replace(self._outcome(Status.FAILED, message, error), stage=Stage.BUILD)
        if (self._job.mode, self._stage, error.name) == (Mode.FENCED, Stage.EXECUTE, "OP_FAILED"):
            return self._outcome(Status.DECLINED, f"refused fenced execution, as it may: {message}")
        return self._outcome(Status.FAILED, message, error)

    def _died(self, ending: Ending) -> Outcome:
        if self._stage is None:
            return self.lost(f"{ending} before NNAPI had the model")
        if ending.came_from_outside:
            return self.lost(f"{ending}; the phone may be short of memory")
        if ending.timed_out:
            return self._outcome(Status.TIMED_OUT, f"no answer within {self._timeout:g} seconds")
        return self._outcome(Status.CRASHED, str(ending))

    def _outcome(self, status: Status, message: str = "", error: Error | None = None) -> Outcome:
        return Outcome(
            status,
            self._stage or Stage.BUILD,
            error=error,
            message=message,
            log=self._log,
            memory_violation="; ".join(self._trespasses),
            times=self._times,
        )


def _repeated(execution: Received) -> RepeatOutcome:
    if execution.error:
        return RepeatOutcome(error=execution.error, shapes=execution.shapes)
    try:
        return RepeatOutcome(execution.arrays())
    except MisfitError:  # There is no output to give, and it must not pass for a right refusal.
        return RepeatOutcome(error=Error(ErrorKind.OTHER, "NO_ERROR"), shapes=execution.shapes)


def _milliseconds(nanoseconds: int) -> float | None:
    return None if nanoseconds == _UNKNOWN_TIME else nanoseconds / 1e6
