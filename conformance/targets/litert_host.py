"""Provides the `litert` targets, which export each job as a .tflite file and run it on the host."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from conformance.errors import NO_MEMORY, DeviceError, UsageError
from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import TfliteFile
from conformance.graphs.builder import GraphBuilder
from conformance.limits import LimitError
from conformance.litert_process.client import (
    LiteRtProcess,
    ProcessDiedError,
    ProcessHungError,
    RefusedError,
)
from conformance.model import Array, Model, OperandType, Shape
from conformance.phrases import one_of
from conformance.runtimes.base import ErrorKind, Stage
from conformance.runtimes.litert import LITERT
from conformance.targets import litert_refusals as refusals
from conformance.targets.litert_jobs import file_job
from conformance.targets.protocol import (
    WHILE_TIMED,
    Duration,
    Identity,
    Job,
    Kind,
    Outcome,
    RepeatOutcome,
    Status,
    Target,
    Times,
)

BACK_ENDS = ("reference", "xnnpack", "gpu", "gpu-float16")
"""The first is the default. The last leaves the GPU at LiteRT's own default precision."""

DELEGATES = BACK_ENDS[1:]

FAILED = LITERT.error(ErrorKind.FAILED)
PROBE_SECONDS = 120
LONGEST_REASON = 300
NO_SUCH_BUFFER = "Unsupported dtype"
NO_GPU = (
    "LiteRT finds no GPU that it can use. On a machine without one, install Mesa's lavapipe and "
    "the Vulkan loader, and set VK_ICD_FILENAMES, as docs/litert.md shows. LiteRT said:"
)


@contextmanager
def open_litert(back_end: str, name: str) -> Iterator["LiteRtTarget"]:
    """Opens a back end as a target. A GPU back end must first run a small model."""
    back_end = back_end or BACK_ENDS[0]
    if back_end not in BACK_ENDS:
        choices = one_of(f"litert:{each}" for each in BACK_ENDS)
        raise UsageError(f"LiteRT has no back end called {back_end!r}; use {choices}")
    with LiteRtProcess() as worker:
        target = LiteRtTarget(worker, back_end, name)
        if back_end.startswith("gpu"):
            probe = next(target.run([_smallest_job()], PROBE_SECONDS))
            if probe.status is not Status.COMPUTED:
                errors = re.findall(r"(?m)^(?:Warning|ERROR): .*", probe.log)
                raise DeviceError("\n".join([NO_GPU, *(errors or [probe.message])]))
        yield target


def _smallest_job() -> Job:
    builder = GraphBuilder()
    x = builder.input("x", OperandType.TENSOR_FLOAT32, (1, 1, 1, 4))
    graph = builder.graph(builder.add("RELU", [x], ["y"]))
    return Job(Model(graph), [np.ones((1, 1, 1, 4), np.float32)], ())


def _status_of(death: ProcessDiedError) -> Status:
    return Status.TIMED_OUT if isinstance(death, ProcessHungError) else Status.CRASHED


class LiteRtTarget(Target):
    """Runs jobs on one of LiteRT's back ends. They are valid, and in the mode `sync`."""

    def __init__(self, worker: LiteRtProcess, back_end: str, name: str) -> None:
        self._worker = worker
        self._back_end = back_end
        self.identity = Identity(
            name=name,
            kind=Kind.LITERT,
            device=name,
            accelerator=back_end,
            accelerator_version=version("ai-edge-litert"),
        )

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        return (self._outcome(job, timeout) for job in jobs)

    def _outcome(self, job: Job, timeout: float) -> Outcome:
        try:
            file, inputs, _ = file_job(job)
        except (LimitError, FormatError) as error:
            return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=str(error))
        in_float16 = self._back_end == "gpu" and job.model.relaxed
        back_end = "gpu-float16" if in_float16 else self._back_end
        back_end += "+cpu" * (job.as_app and back_end in DELEGATES)
        has_run_others = self._worker.is_running
        outcome = self._execute(file, back_end, inputs, timeout, job.extra_executions)
        if outcome.status is Status.CRASHED and has_run_others:  # One may have damaged its memory.
            again = self._execute(file, back_end, inputs, timeout, job.extra_executions)
            outcome = replace(again, first_try=outcome.message)
        for operand, value in zip(job.model.main.output_operands, outcome.outputs, strict=False):
            if value.dtype != operand.type.dtype and not job.file:
                message = f"LiteRT defines {operand.name} as {value.dtype}, not {operand.type}"
                return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=message)
        return outcome

    def cpu(self) -> Target | None:
        back_end = {"reference": "", "xnnpack": "optimized"}.get(self._back_end, "xnnpack")
        return LiteRtTarget(self._worker, back_end, f"litert:{back_end}") if back_end else None

    def nodes_left(
        self, content: bytes, shapes: Sequence[Shape], timeout: float
    ) -> set[int] | None:
        if self._back_end != "xnnpack":
            return None
        try:
            return self._worker.left_by_xnnpack(content, shapes, timeout)
        except (RefusedError, ProcessDiedError, MemoryError) as error:
            reason = refusals.reason(str(error) or NO_MEMORY, self._worker.log)
            raise FormatError(textwrap.shorten(reason, LONGEST_REASON)) from None

    def _execute(
        self,
        file: TfliteFile,
        back_end: str,
        inputs: Sequence[Sequence[Array]],
        timeout: float,
        extra_executions: int,
    ) -> Outcome:
        worker, stage = self._worker, Stage.COMPILE
        try:
            worker.load(file.content, back_end, timeout)
            stage, compiling = Stage.EXECUTE, Duration(*worker.duration)
            outputs = worker.run(inputs[0], timeout - compiling.milliseconds / 1000)
            times = Times.of(compiling, Duration(*worker.duration))
            repeats = [self._repeat(file, back_end, each, timeout) for each in inputs[1:]]
        except ProcessDiedError as death:
            return Outcome(_status_of(death), stage, message=str(death), log=worker.log)
        except RefusedError as refusal:
            message, log = refusals.reason(str(refusal), worker.log), worker.log
            if NO_SUCH_BUFFER in str(refusal):
                message = f"LiteRT's Python API can't pass such a tensor to the GPU: {message}"
                return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=message)
            if refusals.lacks_version(f"{refusal}{log}") and back_end != "reference":
                return Outcome(Status.UNAVAILABLE, Stage.BUILD, message=message)
            if self._had_claimed(file, stage, f"{refusal}\n{log}", timeout):
                return Outcome(Status.FAILED, stage, error=FAILED, message=message, log=log)
            return Outcome(Status.DECLINED, Stage.SUPPORT, message=message, log=log)
        computed = Outcome(Status.COMPUTED, stage, outputs, repeats=repeats, times=times)
        try:
            timed = [*map(Duration._make, worker.time(inputs[0], extra_executions, timeout))]
        except ProcessDiedError as death:
            message = f"{death}, {WHILE_TIMED}"
            return Outcome(_status_of(death), stage, message=message, log=worker.log)
        except RefusedError:
            # Variables go on from one timed execution to the next, and may come to be invalid.
            error = None if file.is_stateful else FAILED
            return replace(computed, log=worker.log, timed_error=error)
        return replace(computed, log=worker.log, times=times.with_timed(timed))

    def _had_claimed(self, file: TfliteFile, stage: Stage, error_text: str, timeout: float) -> bool:
        """Whether a refusal is the failure of a back end that had taken the model on.

        A delegate isn't blamed for a model that LiteRT's own kernels find invalid.
        """
        if self._back_end == "reference":
            return refusals.is_kernels_failure(stage, error_text)
        if stage is Stage.EXECUTE or not refusals.had_claimed(error_text):
            return stage is Stage.EXECUTE
        try:
            self._worker.load(file.content, "reference", timeout)
        except RefusedError as refusal:
            return not refusals.is_invalid(str(refusal))
        except ProcessDiedError:
            return False
        return True

    def _repeat(
        self, file: TfliteFile, back_end: str, inputs: Sequence[Array], timeout: float
    ) -> RepeatOutcome:
        try:
            if file.is_stateful:
                self._worker.load(file.content, back_end, timeout)
            return RepeatOutcome(self._worker.run(inputs, timeout))
        except RefusedError:
            return RepeatOutcome(error=FAILED)
