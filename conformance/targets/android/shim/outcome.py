"""Reads the records of one job into its Outcome."""

import math
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from conformance.model import Array, Operand, Shape
from conformance.runtimes.base import ErrorKind, Stage
from conformance.targets.android.backend import Backend, GuardViolation, buffer_size
from conformance.targets.android.shim.records import ProtocolError, Record, RecordKind, RecordReader
from conformance.targets.protocol import (
    WHILE_TIMED,
    Duration,
    Job,
    Outcome,
    OutputBuffer,
    RepeatOutcome,
    Status,
    StrayWrite,
    Times,
)

# These two are keyed by their numbers in device/src/core/protocol.h.
_STAGES = dict(enumerate(Stage))
STATUSES = dict(
    enumerate([Status.COMPUTED, Status.DECLINED, Status.FAILED, Status.UNAVAILABLE, Status.LOST])
)
_TIMES = struct.Struct("<6Q")
_DURATION = struct.Struct("<2Q")
_UNKNOWN_TIME = 2**64 - 1
_MAX_VIOLATIONS = 3


class OutputSizeError(Exception):
    """The driver reported success, and a shape that its output's buffer can't hold."""


class OutputCollector:
    """Collects the outputs of one execution, and holds no more than its buffers can."""

    def __init__(
        self, operands: Sequence[Operand], buffers: Sequence[OutputBuffer], code: int = 0
    ) -> None:
        self._operands, self._sizes = operands, list(map(buffer_size, buffers))
        self._data: list[bytearray] = []
        self.shapes: list[Shape] = []
        self.code = code  # The runtime's error code, or 0 for success.

    def begin_output(self, record: Record) -> None:
        if len(self._data) == len(self._sizes):
            raise ProtocolError("there is no such output")
        declared = self._operands[len(self._data)].shape or ()
        self.shapes.append(record.words(1 + record.words(1)[0])[1:] if record.payload else declared)
        self._data.append(bytearray())

    def add(self, data: bytes) -> None:
        if not self._data or len(self._data[-1]) + len(data) > self._sizes[len(self._data) - 1]:
            raise ProtocolError("an output has too much data")
        self._data[-1] += data

    def add_same_as(self, first: "OutputCollector") -> None:
        if first is self or not 0 < len(self._data) <= len(first._data):
            raise ProtocolError("there is no such output")
        if self._data[-1]:
            raise ProtocolError("an output has too much data")
        self._data[-1] = first._data[len(self._data) - 1]

    def arrays(self) -> list[Array]:
        if list(map(len, self._data)) != self._sizes:
            raise ProtocolError("an output is missing or cut off")
        return list(map(_array, self._operands, self.shapes, self._data))


class OutcomeReader:
    """Reads the records that follow a JOB record. It raises LinkError if they make no sense."""

    def __init__(self, records: RecordReader, backend: Backend, job: Job, timeout: float) -> None:
        self._records, self._backend, self._job, self._timeout = records, backend, job, timeout
        self.stage: Stage | None = None  # It is None until the runtime has the model.
        self._executions = [OutputCollector(job.model.main.output_operands, job.outputs)]
        self._violations: list[tuple[int, StrayWrite]] = []  # Each is with its execution.
        self._times: Times | None = None
        self._timed: list[Duration] | None = None  # It is None until the extra executions begin.
        self._nodes_left: frozenset[int] | None = None
        self._timed_code: int | None = None  # That of the error that ended them.

    def read(self) -> Iterator[Outcome | None]:
        """Yields None if the driver gets as far as compiling the job, and then the outcome."""
        while (record := self._records.read()).kind not in (RecordKind.DONE, RecordKind.END):
            self._add(record)
            if record.kind == RecordKind.STAGE and self.stage is Stage.COMPILE:
                yield None
        outcome = self._died(record) if record.kind == RecordKind.END else self._done(record)
        if self._timed is not None and outcome.status in (Status.CRASHED, Status.TIMED_OUT):
            outcome = replace(outcome, message=f"{outcome.message}, {WHILE_TIMED}")
        yield outcome

    def outcome(self, status: Status, message: str = "") -> Outcome:
        """Returns an outcome with all that has been read so far."""
        return Outcome(
            status,
            self.stage or Stage.BUILD,
            message=message,
            log=self._records.log,
            stray_writes=tuple(write for _, write in self._violations),
            times=self._times,
            nodes_left=self._nodes_left,
        )

    def _add(self, record: Record) -> None:
        match record.kind:
            case RecordKind.STAGE if record.words(1)[0] in _STAGES:
                self.stage = _STAGES[record.words(1)[0]]
            case RecordKind.OUTPUT:
                self._executions[-1].begin_output(record)
            case RecordKind.DATA:
                self._executions[-1].add(record.payload)
            case RecordKind.SAME:
                self._executions[-1].add_same_as(self._executions[0])
            case RecordKind.REPEAT if len(self._executions) <= len(self._job.repeats):
                operands = self._job.model.main.output_operands
                buffers = self._job.repeats[len(self._executions) - 1].outputs
                self._executions.append(OutputCollector(operands, buffers, *record.words(1)))
            case RecordKind.GUARD_VIOLATION:
                self._add_violation(GuardViolation(*record.words(5)))
            case RecordKind.TIMES if len(record.payload) == _TIMES.size:
                self._times = Times(*map(_milliseconds, _TIMES.unpack(record.payload)))
            case RecordKind.TIMED if self._job.timed and len(record.payload) % _DURATION.size == 0:
                self._add_timed(record.payload)
            case RecordKind.TIMED_ERROR if self._timed is not None:
                (self._timed_code,) = record.words(1)
            case RecordKind.NODES_LEFT if self._job.as_app:
                self._nodes_left = frozenset(record.words(len(record.payload) // 4))
            case _:
                raise ProtocolError("a record is out of place")

    def _add_timed(self, payload: bytes) -> None:
        self._timed = self._timed or []
        self._timed += (
            Duration(all_ / 1e6, wait / 1e6) for all_, wait in _DURATION.iter_unpack(payload)
        )
        if len(self._timed) > self._job.extra_executions:
            raise ProtocolError("there is no such execution")

    def _add_violation(self, violation: GuardViolation) -> None:
        """Keeps those of the first execution that has any, since the others mostly do the same."""
        is_first = all(execution == violation.execution for execution, _ in self._violations)
        if is_first and len(self._violations) < _MAX_VIOLATIONS:
            write = self._backend.describe_violation(self._job, violation)
            self._violations.append((violation.execution, write))

    def _done(self, record: Record) -> Outcome:
        (number, code), text = record.words(2), record.text(after_words=2)
        match status := STATUSES.get(number):
            case Status.COMPUTED:
                return self._computed(text)
            case Status.DECLINED:
                return self._backend.explain_decline(self._job, self.outcome(status), code, text)
            case Status.FAILED:
                error = self._backend.error_of(code)
                return self._backend.explain_failure(self._job, self.outcome(status), error, text)
            case Status.UNAVAILABLE | Status.LOST:
                return self.outcome(status, text)
        raise ProtocolError("there is no such status or operation")

    def _computed(self, text: str) -> Outcome:
        first, *later = self._executions
        if self.stage != Stage.EXECUTE or len(later) != len(self._job.repeats):
            raise ProtocolError("an execution is missing")
        try:
            outputs = first.arrays()
        except OutputSizeError as error:
            too_small = self._backend.runtime.error(ErrorKind.BUFFER_TOO_SMALL)
            return replace(self.outcome(Status.FAILED, str(error)), error=too_small)
        repeats = list(map(self._repeated, later))
        computed = replace(self.outcome(Status.COMPUTED, text), outputs=outputs, repeats=repeats)
        return self._with_timed(computed) if self._job.timed else computed

    def _with_timed(self, computed: Outcome) -> Outcome:
        if (code := self._timed_code) is not None:
            return replace(computed, timed_error=self._backend.error_of(code) if code else None)
        if not (computed.times and self._timed and len(self._timed) == self._job.extra_executions):
            raise ProtocolError("an execution is missing")
        return replace(computed, times=computed.times.with_timed(self._timed))

    def _repeated(self, execution: OutputCollector) -> RepeatOutcome:
        if not execution.code:
            # Without an output to give, even success is an error, but not that of a right refusal.
            with suppress(OutputSizeError):
                return RepeatOutcome(execution.arrays())
        return RepeatOutcome(error=self._backend.error_of(execution.code), shapes=execution.shapes)

    def _died(self, record: Record) -> Outcome:
        end, runtime = record.exit_status(), self._backend.runtime
        if self.stage is None:
            return self.outcome(Status.LOST, f"{end} before {runtime.name} had the model")
        if end.came_from_outside:
            return self.outcome(Status.LOST, f"{end}; the phone may be short of memory")
        if end.timed_out:
            return self.outcome(Status.TIMED_OUT, f"no answer within {self._timeout:g} seconds")
        return self.outcome(Status.CRASHED, str(end))


def _array(operand: Operand, shape: Shape, data: bytearray) -> Array:
    dtype = operand.type.dtype
    try:
        flat = np.frombuffer(data, np.uint8 if dtype.kind == "b" else dtype, math.prod(shape))
        return flat.astype(dtype, copy=False).reshape(shape)
    except (ValueError, OverflowError):
        raise OutputSizeError(
            f"reported success and the shape {list(shape)} for output "
            f"{operand.name}, which its {len(data)} bytes can't hold"
        ) from None


def _milliseconds(nanoseconds: int) -> float | None:
    return None if nanoseconds == _UNKNOWN_TIME else nanoseconds / 1e6
