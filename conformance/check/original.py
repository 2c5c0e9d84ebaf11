"""Runs the user's own .tflite file on a LiteRT target as an app does, with its CPU parts."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile

from conformance.check.calls import Call
from conformance.check.model_file import ModelFile
from conformance.evaluate.expected import poisoned_buffer
from conformance.formats.signature import Port
from conformance.model import LITERT_ONLY, Array, Graph, Model, Operand, OperandType
from conformance.runtimes.base import Stage
from conformance.targets.protocol import (
    Job,
    Kind,
    Outcome,
    OutputBuffer,
    Repeat,
    RepeatOutcome,
    Status,
    Target,
)

FAILURES = Status.FAILED, Status.CRASHED, Status.TIMED_OUT
CALLS_PER_TIMEOUT = 10
LONGEST_REASON = 300
SPARE_ROOM = 2
"""An output whose size may depend on the data gets so many times the reference's bytes."""
RANDOM = "RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL", "MULTINOMIAL"
"""With one of these, the file's outputs aren't those that the reference's draws led to."""
TYPES = {each.dtype: each for each in OperandType if each.is_tensor and not each.is_quantized}


def original_job(model: ModelFile, call: Call, target: Target) -> Job | None:
    """Returns the job that makes a call on the user's file, or None if nothing would judge it."""
    if model.format != "tflite" or target.identity.kind not in (Kind.LITERT, Kind.LITERT_ON_DEVICE):
        return None
    network, signature = model.network(call, LITERT_ONLY), model.signature(call)
    ports = [*signature.inputs, *signature.outputs]
    outputs = [each for each in network.results if each is not None]
    is_known = not any(each.is_guessed or each.kind in RANDOM for each in network.layers)
    if not (is_known and outputs and all(port.dtype in TYPES for port in ports)):
        return None
    pairs = zip(ports, [*network.arguments, *outputs], strict=True)
    operands = tuple(Operand(port.name, TYPES[port.dtype], value.shape) for port, value in pairs)
    places, inputs = tuple(range(len(ports))), len(signature.inputs)
    declared = Model(Graph("main", operands, (), places[:inputs], places[inputs:]), model.relaxed)
    buffers = list(map(_buffer, signature.outputs, outputs))
    return Job(declared, network.arguments, buffers, file=model.file_for(call), as_app=True)


def _buffer(port: Port, expected: Array) -> OutputBuffer:
    buffer = poisoned_buffer(expected)
    is_open = not port.dimensions or any(isinstance(each, str) for each in port.dimensions)
    return buffer._replace(size=buffer.size * SPARE_ROOM) if is_open else buffer


class OriginalRuns:
    """OriginalRuns gives what a target makes of each call.

    The calls of a signature with state run on one interpreter, so the target itself carries it.
    """

    def __init__(self, model: ModelFile, target: Target) -> None:
        self._model, self._target = model, target
        self._outcomes: dict[Call, Outcome] = {}
        self._calls: Sequence[Call] = ()
        """Those that last ran together."""

    def outcome(self, call: Call, timeout: float) -> Outcome | None:
        """Returns None where the target isn't given the file.

        Outputs have the shapes of `Network.values`. A failure is one that the CPU doesn't share.
        A file that nothing there loads is DECLINED, and any other without an answer is LOST.
        """
        model = self._model
        if call.is_replayable and call not in self._calls:
            stream = [
                it for it in model.calls if it.signature == call.signature and it.is_replayable
            ]
            self._calls = stream if model.signature(call).is_stateful else [call]
            self._outcomes = dict(zip(self._calls, self._run(self._calls, timeout), strict=False))
        if not (outcome := self._outcomes.get(call)):
            return None
        network = model.network(call, LITERT_ONLY)
        pairs = zip((network.values[it] for it in network.outputs), outcome.outputs, strict=False)
        outputs = [
            it.reshape(right.shape) if it.size == right.size == 1 else it for right, it in pairs
        ]
        return replace(outcome, outputs=outputs)

    def on_cpu(self, call: Call, timeout: float) -> Outcome | None:
        """Returns the outcome without the target, if the device has another CPU to run it."""
        return self._control.outcome(call, timeout) if self._control else None

    @cached_property
    def _control(self) -> "OriginalRuns | None":
        cpu = self._target.cpu()
        return OriginalRuns(self._model, cpu) if cpu else None

    def _run(self, calls: Sequence[Call], timeout: float) -> list[Outcome]:
        jobs = (original_job(self._model, call, self._target) for call in calls)
        if not (first := next(jobs)):
            return []
        later = takewhile(partial(_is_alike, first), jobs)
        repeats = [Repeat(each.inputs, each.outputs) for each in later if each]
        timeout *= math.ceil((1 + len(repeats)) / CALLS_PER_TIMEOUT)
        job = replace(first, repeats=repeats)
        outcomes = _outcomes(self._target, job, timeout)
        if (last := outcomes[-1]).status in (*FAILURES, Status.DECLINED):
            cpu = self._target.cpu()
            works = bool(cpu and _outcomes(cpu, job, timeout)[-1].status is Status.COMPUTED)
            if works != (last.status in FAILURES):
                who = "the target refuses it" if works else f"it fails to {last.stage} on the CPU"
                outcomes[-1] = replace(last, status=Status.LOST, message=f"{who}: {last.message}")
        message = textwrap.shorten(outcomes[-1].message, LONGEST_REASON).rstrip(".")
        return [*outcomes[:-1], replace(outcomes[-1], message=message)]


def _is_alike(first: Job, job: Job | None) -> bool:
    return job is not None and job.model.main.operands == first.model.main.operands


def _outcomes(target: Target, job: Job, timeout: float) -> list[Outcome]:
    """Returns an outcome for each execution, up to the first that fails."""
    (first,) = target.run([job], timeout)
    outcomes = [replace(first, repeats=())]
    for repeat in first.repeats:
        outcomes.append(_of_repeat(outcomes[0], repeat))
        if repeat.error:
            break
    return outcomes


def _of_repeat(first: Outcome, repeat: RepeatOutcome) -> Outcome:
    if repeat.error:
        message = f"it returned {repeat.error}"
        return Outcome(Status.FAILED, Stage.EXECUTE, error=repeat.error, message=message)
    return replace(first, outputs=repeat.outputs)
