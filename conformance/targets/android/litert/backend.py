"""Implements the LiteRT backend, for either C API: it encodes jobs and says what failures mean."""

from collections.abc import Callable
from dataclasses import replace

from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import BUILTIN_NAMES
from conformance.limits import LimitError
from conformance.litert_process.client import NO_MEMORY
from conformance.model import OperandType
from conformance.runtimes.base import Error, ErrorKind, Stage
from conformance.runtimes.litert import LITERT
from conformance.targets import litert_refusals as refusals
from conformance.targets.android.backend import Backend, GuardViolation, Pieces
from conformance.targets.android.litert.encoding import (
    CLASSIC_API,
    Hardware,
    Layout,
    Setup,
    encode_job,
)
from conformance.targets.android.shim.memory import describe_near
from conformance.targets.litert_jobs import file_job
from conformance.targets.protocol import Identity, Job, Outcome, Status, StrayWrite

_NAMES = {
    Hardware.CPU: "LiteRT's own kernels",
    Hardware.XNNPACK: "XNNPACK",
    Hardware.GPU: "the GPU back end",
    Hardware.NPU: "the NPU",
    Hardware.PLUGIN: "the delegate",
}
_LONGEST_MESSAGE = 1000
_CANT_BIND_OUTPUT = "tensor->allocation_type == kTfLiteCustom"
_NODES_WERE_LEFT = "status 504"
_ONLY_FLOAT16 = "this LiteRT's GPU computes in float16 even when it is asked for float32"


class LiteRtBackend(Backend):
    """Runs jobs on one accelerator of the LiteRT library at a path on the device."""

    runtime = LITERT
    has_services = False
    search_paths = ("LD_LIBRARY_PATH", "ADSP_LIBRARY_PATH")  # Qualcomm's NPU needs the second.

    def __init__(self, library: str, setup: Setup, *, has_float32: bool = True) -> None:
        self.name, self.library, self.setup = f"litert-{setup.api}", library, setup
        self.has_float32 = has_float32

    def encode(self, job: Job, target: Identity) -> Pieces | Outcome:
        types = {operand.type for operand in job.model.main.output_operands}
        if not (self.has_float32 or job.model.relaxed or types == {OperandType.TENSOR_FLOAT16}):
            return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=_ONLY_FLOAT16)
        try:
            return encode_job(job, file_job(job), self.setup)
        except (LimitError, FormatError) as error:
            return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=str(error))

    def error_of(self, code: int) -> Error:
        return Error(ErrorKind.FAILED, f"status {code}")

    def explain_decline(self, job: Job, declined: Outcome, code: int, text: str) -> Outcome:
        who = _NAMES[self.setup.hardware]
        if self._was_never_asked(declined):
            return replace(declined, status=Status.UNAVAILABLE, message=_reason(declined.log))
        if text:  # That function failed before the delegate had claimed anything.
            message = _reason(declined.log) or f"{text} failed"
        elif self.setup.hardware is Hardware.CPU:
            message = "this LiteRT can't turn XNNPACK off"
            return replace(declined, status=Status.UNAVAILABLE, message=message)
        else:
            message = f"{who} left {BUILTIN_NAMES.get(code, 'a node')} to the CPU"
            if self.setup.hardware is Hardware.GPU:
                message = refusals.reason(message, declined.log)
        return replace(declined, stage=Stage.SUPPORT, message=message)

    def explain_failure(self, job: Job, failed: Outcome, error: Error, function: str) -> Outcome:
        if _CANT_BIND_OUTPUT in failed.log and self.setup.api != CLASSIC_API:
            message = "CompiledModel can't return an output whose shape is found only as it runs"
            return replace(failed, status=Status.UNAVAILABLE, message=message)
        message = _reason(failed.log) or f"{function} returned {error}"
        if self._was_never_asked(failed):
            return replace(failed, status=Status.UNAVAILABLE, message=message)
        if self.setup.hardware is Hardware.CPU:
            has_failed = refusals.is_kernels_failure(failed.stage, failed.log)
        else:  # By the classic API, the shim itself has seen the claim.
            is_claimed = self.setup.api == CLASSIC_API or refusals.had_claimed(failed.log)
            has_failed = failed.stage is Stage.EXECUTE or is_claimed
        if has_failed:
            return replace(failed, error=error, message=message)
        if error.name == _NODES_WERE_LEFT:
            left = f"{_NAMES[self.setup.hardware]} left a node to the CPU"
            message = refusals.reason(left, failed.log)
        return replace(failed, status=Status.DECLINED, stage=Stage.SUPPORT, message=message)

    def _was_never_asked(self, outcome: Outcome) -> bool:
        """Whether LiteRT lacks an operator, and so gave up before it asked the accelerator."""
        lacks = refusals.lacks_version(outcome.log) or "unresolved custom op" in outcome.log
        return lacks and self.setup.hardware is not Hardware.CPU

    def needs_review(self, outcome: Outcome) -> bool:
        is_at_compile = outcome.status is Status.FAILED and outcome.stage is Stage.COMPILE
        return is_at_compile or _lacks_memory(outcome)

    def review(self, job: Job, outcome: Outcome, run: Callable[[Pieces], Outcome]) -> Outcome:
        """Blames no back end for a lack of memory, or for a model that LiteRT finds invalid."""
        if _lacks_memory(outcome):
            return replace(outcome, status=Status.LOST, message="the device ran out of memory")
        on_cpu = self.setup._replace(hardware=Hardware.CPU, options=())
        control = run(encode_job(job, file_job(job), on_cpu, last_stage=Stage.COMPILE))
        if control.status is Status.LOST:
            return control
        if control.status is Status.UNAVAILABLE:  # It compiled.
            return outcome
        is_dead = control.status in (Status.CRASHED, Status.TIMED_OUT)
        if is_dead or refusals.is_invalid("\n".join(refusals.errors_in(control.log))):
            return replace(outcome, status=Status.DECLINED, stage=Stage.SUPPORT, error=None)
        return outcome

    def describe_violation(self, job: Job, violation: GuardViolation) -> StrayWrite:
        return describe_near(Layout(job, file_job(job)).tensors(), violation)

    def may_miss_deadline(self, job: Job) -> bool:
        return False

    def is_service(self, program: str) -> bool:
        return False


def _reason(log: str) -> str:
    return refusals.reason("", log)[:_LONGEST_MESSAGE]


def _lacks_memory(outcome: Outcome) -> bool:
    has_failed = outcome.status in (Status.FAILED, Status.CRASHED, Status.DECLINED)
    return has_failed and bool(NO_MEMORY.search(outcome.log))
