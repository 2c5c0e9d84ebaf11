"""One job's records, read into its Outcome."""

import math
from dataclasses import dataclass, field

import numpy as np

from conformance.model import Array, Operand, Shape
from conformance.targets.android.batch import buffer_size
from conformance.targets.android.ending import Ending
from conformance.targets.android.link import LinkError
from conformance.targets.android.records import GarbledError, Record, RecordKind, RecordReader
from conformance.targets.protocol import Job, Outcome, Stage, Status

# By their numbers in device/src/protocol.h.
_STAGES = dict(enumerate([Stage.BUILD, Stage.SUPPORT, Stage.COMPILE, Stage.EXECUTE]))
_STATUSES = dict(
    enumerate([Status.COMPUTED, Status.DECLINED, Status.FAILED, Status.UNAVAILABLE, Status.LOST])
)
# These prepare an execution, and never reach a driver.
_RUNTIME_ONLY = ("ANeuralNetworksExecution_create", "ANeuralNetworksExecution_set")
_RESULT_CODES = {
    1: "OUT_OF_MEMORY",
    2: "INCOMPLETE",
    3: "UNEXPECTED_NULL",
    4: "BAD_DATA",
    5: "OP_FAILED",
    6: "BAD_STATE",
    7: "UNMAPPABLE",
    8: "OUTPUT_INSUFFICIENT_SIZE",
    9: "UNAVAILABLE_DEVICE",
    10: "MISSED_DEADLINE_TRANSIENT",
    11: "MISSED_DEADLINE_PERSISTENT",
    12: "RESOURCE_EXHAUSTED_TRANSIENT",
    13: "RESOURCE_EXHAUSTED_PERSISTENT",
    14: "DEAD_OBJECT",
}


@dataclass
class _Output:
    operand: Operand
    shape: Shape
    buffer_size: int
    data: bytearray = field(default_factory=bytearray)

    def array(self) -> Array:
        if len(self.data) != self.buffer_size:
            raise GarbledError("an output is cut off")
        dtype, count = self.operand.type.dtype, math.prod(self.shape)
        try:
            flat = np.frombuffer(self.data, np.uint8 if dtype.kind == "b" else dtype, count)
            return flat.astype(dtype, copy=False).reshape(self.shape)
        except (ValueError, OverflowError):
            raise LinkError(
                f"NNAPI gave output {self.operand.name} the shape {list(self.shape)}, "
                f"which its {self.buffer_size} bytes can't hold"
            ) from None


class OutcomeReader:
    """Reads what follows a JOB record. `read` raises LinkError where that makes no sense."""

    def __init__(self, job: Job, timeout: float) -> None:
        self._job = job
        self._timeout = timeout
        self._stage: Stage | None = None  # None while the shim prepares, before NNAPI has the job.
        self._outputs: list[_Output] = []
        self._log = ""

    def read(self, records: RecordReader) -> Outcome:
        while True:
            record = records.read()
            match record.kind:
                case RecordKind.STAGE if record.words(1)[0] in _STAGES:
                    self._stage = _STAGES[record.words(1)[0]]
                case RecordKind.OUTPUT if len(self._outputs) < len(self._job.outputs):
                    self._begin_output(record)
                case RecordKind.DATA if self._has_room_for(record.payload):
                    self._outputs[-1].data += record.payload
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

    def _begin_output(self, record: Record) -> None:
        index = len(self._outputs)
        operand = self._job.model.main.output_operands[index]
        shape = record.words(1 + record.words(1)[0])[1:] if record.payload else operand.shape or ()
        self._outputs.append(
            _Output(operand, shape, buffer_size(operand, self._job.outputs[index]))
        )

    def _has_room_for(self, data: bytes) -> bool:
        return any(len(last.data) + len(data) <= last.buffer_size for last in self._outputs[-1:])

    def _done(self, record: Record) -> Outcome:
        (number, code), text = record.words(2), record.text(after_words=2)
        match _STATUSES[number]:
            case Status.COMPUTED:
                return self._computed()
            case Status.DECLINED:
                return self._declined(code)
            case Status.FAILED:
                return self._failed(_RESULT_CODES.get(code, f"result code {code}"), text)
            case Status.UNAVAILABLE:
                return self._outcome(Status.UNAVAILABLE, f"this NNAPI lacks {text}")
            case _:
                return self.lost(text)

    def _computed(self) -> Outcome:
        if self._stage != Stage.EXECUTE or len(self._outputs) != len(self._job.outputs):
            raise GarbledError("an output is missing")
        return Outcome(Status.COMPUTED, Stage.EXECUTE, [output.array() for output in self._outputs])

    def _declined(self, index: int) -> Outcome:
        operations = self._job.model.main.operations
        if index >= len(operations):
            raise GarbledError("there is no such operation")
        return self._outcome(Status.DECLINED, f"the accelerator declined {operations[index].name}")

    def _failed(self, error: str, function: str) -> Outcome:
        message = f"{function} returned {error}"
        if error == "DEAD_OBJECT":
            return self._outcome(Status.CRASHED, f"the driver's process died: {message}")
        if error in ("OUT_OF_MEMORY", "UNMAPPABLE") and self._stage == Stage.BUILD:
            return self.lost(f"the shim ran out of memory: {message}")
        if function.startswith(_RUNTIME_ONLY):
            return Outcome(Status.FAILED, Stage.BUILD, (), error, message, self._log)
        return self._outcome(Status.FAILED, message, error)

    def _died(self, ending: Ending) -> Outcome:
        if self._stage is None:
            return self.lost(f"{ending} before NNAPI had the model")
        if ending.came_from_outside:
            return self.lost(f"{ending}; the phone may be short of memory")
        if ending.timed_out:
            return self._outcome(Status.TIMED_OUT, f"no answer within {self._timeout:g} seconds")
        return self._outcome(Status.CRASHED, str(ending))

    def _outcome(self, status: Status, message: str, error: str = "") -> Outcome:
        return Outcome(status, self._stage or Stage.BUILD, (), error, message, self._log)
