"""Implements the NNAPI backend: its devices, what old versions lack, and what failures mean."""

from dataclasses import replace

from conformance.choices import Mode
from conformance.runtimes.base import Error, ErrorKind, Stage
from conformance.runtimes.nnapi import NNAPI, error_of, may_hit_loop_timeout
from conformance.targets.android.adb.link import LinkError, decode
from conformance.targets.android.backend import Accelerator, Backend, Pieces
from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.android.nnapi.memory import describe_violation
from conformance.targets.android.shim.records import ProtocolError, Record, RecordKind, RecordReader
from conformance.targets.protocol import Crash, Identity, Job, Kind, Outcome, Status

_ANDROID_CPU = "nnapi-reference"
_FIRST_API_LEVEL = 27
_LAST_API_LEVEL_THAT_CANT_SAY = 30  # Later runtimes have getRuntimeFeatureLevel.
_DEVELOPMENT_API_LEVEL = 10_000
_MAX_DEVICES = 256
# These prepare a compilation or an execution, and no driver can make them fail.
_RUNTIME_ONLY = (
    "ANeuralNetworksBurst_create",
    "ANeuralNetworksCompilation_set",
    "ANeuralNetworksExecution_create",
    "ANeuralNetworksExecution_set",
)
_HIDDEN_FAILURE = "no output was written, which is how Android 8.1 shows a failed execution"


class NnapiBackend(Backend):
    """Runs jobs on Android's own NNAPI, or on the vendor's support library at a path."""

    name = "nnapi"
    runtime = NNAPI
    describe_violation = staticmethod(describe_violation)

    def __init__(self, support_library: str | None = None) -> None:
        self._support_library = support_library
        self.library = support_library or "libneuralnetworks.so"

    def advice(self, abi: str) -> str:
        """Returns what the user can do if the runtime doesn't start."""
        if self._support_library:
            return f"Give --nnapi-library the path on the device of an NNAPI library for {abi}."
        return "Test its LiteRT with --litert, or name a vendor's NNAPI with --nnapi-library."

    def discover(self, records: RecordReader, phone: Identity, api_level: int) -> list[Accelerator]:
        """Reads the reply to the shim's `list`, and completes `phone` for each accelerator."""
        devices: list[Record] = []
        level, can_pin = None, 0
        while (record := records.read()).kind != RecordKind.END:
            match record.kind:
                case RecordKind.RUNTIME:
                    code, can_pin = record.words(2)
                    level = _feature_level(code or min(api_level, _LAST_API_LEVEL_THAT_CANT_SAY))
                case RecordKind.DEVICE if len(devices) < _MAX_DEVICES:
                    devices.append(record)
                case _:
                    raise ProtocolError("a record is out of place")
        if not (end := record.exit_status()).is_clean:
            raise LinkError(f"{end} while NNAPI listed its devices. {records.log[-1000:]}".strip())
        if not level:
            raise ProtocolError("NNAPI has no feature level")
        if not can_pin:
            return [Accelerator(replace(phone, runtime_level=level), b"")]
        if not devices:
            raise LinkError("NNAPI lists no device")
        return [_accelerator(device, phone, level) for device in devices]

    def encode(self, job: Job, target: Identity) -> Pieces | Outcome:
        if reason := _why_unavailable(job, target.runtime_level or 1):
            return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=reason)
        try:
            return encode_job(job)
        except ValueError as error:
            return Outcome(Status.LOST, Stage.BUILD, message=str(error))

    def error_of(self, code: int) -> Error:
        return error_of(code) if code else Error(ErrorKind.OTHER, "NO_ERROR")

    def explain_decline(self, job: Job, declined: Outcome, code: int, text: str) -> Outcome:
        operations = job.model.main.operations
        if code >= len(operations):
            raise ProtocolError("there is no such status or operation")
        return replace(declined, message=f"the accelerator declined {operations[code].name}")

    def explain_failure(self, job: Job, failed: Outcome, error: Error, function: str) -> Outcome:
        message = f"{function} returned {error}" if function else _HIDDEN_FAILURE
        if (function, error.name) == ("ANeuralNetworksModel_setOperandValue", "UNEXPECTED_NULL"):
            message = "an omitted operand needs Android 9"
            return replace(failed, status=Status.UNAVAILABLE, message=message)
        if error.name == "DEAD_OBJECT":
            message = f"the driver's process died: {message}"
            return replace(failed, status=Status.CRASHED, crash=Crash.SERVICE, message=message)
        if error.name in ("OUT_OF_MEMORY", "UNMAPPABLE") and failed.stage is Stage.BUILD:
            message = f"the shim ran out of memory: {message}"
            return replace(failed, status=Status.LOST, message=message)
        if function.startswith(_RUNTIME_ONLY):
            return replace(failed, stage=Stage.BUILD, error=error, message=message)
        if (job.mode, failed.stage, error.name) == (Mode.FENCED, Stage.EXECUTE, "OP_FAILED"):
            message = f"refused fenced execution, as it may: {message}"
            return replace(failed, status=Status.DECLINED, message=message)
        return replace(failed, error=error, message=message)

    def may_miss_deadline(self, job: Job) -> bool:
        return may_hit_loop_timeout(job.model)

    def is_service(self, program: str) -> bool:
        return program.startswith("/") and "neuralnetworks" in program


def _accelerator(record: Record, phone: Identity, runtime_level: int) -> Accelerator:
    _type, code = record.words(2)
    key, _, version = record.payload[8:].partition(b"\0")
    if not key:
        raise ProtocolError("a device has no name")
    name, level = decode(key), _feature_level(code)
    identity = replace(
        phone,
        name=f"{phone.device}/{name}",
        kind=Kind.ANDROID_CPU if name == _ANDROID_CPU else Kind.ACCELERATOR,
        runtime_level=runtime_level,
        accelerator=name,
        accelerator_version=decode(version),
        # No app can use more than the runtime has, and from Android 12 on NNAPI itself caps it so.
        accelerator_level=level and min(level, runtime_level),
    )
    return Accelerator(identity, key)


def _feature_level(code: int) -> int | None:
    """Returns the level that a code stands for, or None for a code that is no level.

    NNAPI codes levels 1 to 5 as API levels 27 to 31, and later ones from 1000006 on. On Android 10
    and 11 nnapi-reference gives 10000, the API level of an Android that is still in development.
    """
    if _FIRST_API_LEVEL <= code <= _DEVELOPMENT_API_LEVEL:
        return min(code, 31) - _FIRST_API_LEVEL + 1
    return code - 1_000_000 if 1_000_006 <= code < 2_000_000 else None


def _why_unavailable(job: Job, level: int) -> str:
    """Returns why a runtime of this feature level can't take the job, or "" if it can."""
    main = job.model.main
    if any(value is not None and value.size == 0 for value in job.inputs):
        return "NNAPI has no way to pass an input with no elements"
    if level < 3 and not all(output.is_fully_specified for output in main.output_operands):
        return "an output of unknown shape needs Android 10"
    # Android 8.1 crashes when it is told an input's shape, before any driver has the input.
    inputs = zip(main.input_operands, job.inputs, strict=True)
    if level < 2 and not all(value is None or each.is_fully_specified for each, value in inputs):
        return "an input of unknown shape needs Android 9"
    # Android 8.1's CTS demands a state with one slot fewer, and has no rank but 1.
    if level < 2 and "SVDF" in job.model.operation_names:
        return "SVDF as it is defined today needs Android 9"
    return ""
