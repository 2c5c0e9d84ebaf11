"""Defines faults around the kernels: in memory, in one mode, or between executions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from conformance.choices import Mode
from conformance.model import Array
from conformance.ops import Op
from conformance.ops.binary import Add, Mul, Sub
from conformance.ops.matrix import FullyConnected
from conformance.ops.normalization import Softmax
from conformance.runtimes.base import ErrorKind, Stage
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.protocol import (
    Job,
    Outcome,
    OutputBuffer,
    RepeatOutcome,
    Status,
    StrayWrite,
    in_role,
)
from conformance.targets.simulated.faults.fault import ExecutionFault

VECTOR_BYTES = 16
NOISE_PERIOD = 3


def _each_execution(
    change: Callable[[int, Array, OutputBuffer], Array],
) -> Callable[[Job, Outcome], Outcome]:
    """Makes an effect of `change`, which takes an execution's number, an output and its buffer."""

    def changed(
        number: int, outputs: Sequence[Array], buffers: Sequence[OutputBuffer]
    ) -> list[Array]:
        return [change(number, *pair) for pair in zip(outputs, buffers, strict=False)]

    def effect(job: Job, outcome: Outcome) -> Outcome:
        pairs = enumerate(zip(job.repeats, outcome.repeats, strict=True), 1)
        repeats = [
            given._replace(outputs=changed(number, given.outputs, asked.outputs))
            for number, (asked, given) in pairs
        ]
        return replace(outcome, outputs=changed(0, outcome.outputs, job.outputs), repeats=repeats)

    return effect


def _stores_whole_vectors(job: Job, outcome: Outcome) -> Outcome:
    for operand, values in zip(job.model.main.output_operands, outcome.outputs, strict=True):
        name, size = in_role("output", operand.name), values.nbytes
        if spilled := -size % VECTOR_BYTES:
            write = StrayWrite(name, size, size, size + spilled - 1, spilled)
            return replace(outcome, stray_writes=(write,))
    return outcome


def _works_in_place(job: Job, outcome: Outcome) -> Outcome:
    """Reports that an input was overwritten by a result, where that would fit in it.

    It tries the first input with the first output, and then the two ends of each SOFTMAX.
    """
    main = job.model.main
    inputs = dict(zip(main.inputs, job.inputs, strict=True))
    outputs = dict(zip(main.outputs, outcome.outputs, strict=True))
    ends = [(each.inputs[0], each.outputs[0]) for each in main.operations if each.name == "SOFTMAX"]
    for source, target in [*zip(main.inputs[:1], main.outputs, strict=False), *ends]:
        operand, values = main.operands[source], inputs.get(source)
        result = outputs[target].tobytes() if target in outputs else b""
        if values is not None and values.nbytes == len(result) and values.tobytes() != result:
            before, after = (np.frombuffer(each, np.uint8) for each in (values.tobytes(), result))
            changed, name = np.flatnonzero(before != after), in_role("input", operand.name)
            write = StrayWrite(name, len(result), int(changed[0]), int(changed[-1]), changed.size)
            return replace(outcome, stray_writes=(write,))
    return outcome


def _skips_odd_element(_number: int, values: Array, buffer: OutputBuffer) -> Array:
    """Returns the values with the buffer's poison in place of an odd last element."""
    written = values.tobytes()[: values.size // 2 * 2 * values.itemsize]
    octets = bytearray(written.ljust(values.nbytes, bytes([buffer.poison])))
    return np.frombuffer(octets, values.dtype).reshape(values.shape)


def _noisy(number: int, values: Array, _buffer: OutputBuffer) -> Array:
    """Spoils some elements of every execution but the first, as a race might."""
    noisy = values.copy()
    if number:
        noisy.reshape(-1)[number % NOISE_PERIOD :: NOISE_PERIOD] = number
    return noisy


def _keeps_first_answer(_job: Job, outcome: Outcome) -> Outcome:
    repeats = [each if each.error else RepeatOutcome(outcome.outputs) for each in outcome.repeats]
    return replace(outcome, repeats=repeats)


def _lags(_job: Job, outcome: Outcome) -> Outcome:
    answers = [RepeatOutcome(outcome.outputs), *outcome.repeats]
    return replace(outcome, repeats=answers[:-1])


def _misplaced(_number: int, values: Array, _buffer: OutputBuffer) -> Array:
    return np.roll(values, 1) if values.size > 1 else np.zeros_like(values)


def _shape_reversed(_number: int, values: Array, _buffer: OutputBuffer) -> Array:
    """Reverses an output's dimensions. A shape of rank 1 gets a second dimension instead."""
    return values.reshape(values.shape[::-1] if values.ndim > 1 else (1, *values.shape))


def _ignores_buffer_size(_job: Job, outcome: Outcome) -> Outcome:
    return replace(outcome, repeats=[each._replace(error=None) for each in outcome.repeats])


def _fails_to_compile(_job: Job, _outcome: Outcome) -> Outcome:
    return Outcome(Status.FAILED, Stage.COMPILE, error=NNAPI.error(ErrorKind.FAILED))


FAULTS = (
    ExecutionFault(
        "output_overrun",
        "ADD and MUL store whole vectors, past the end of an output.",
        (Add, Mul),
        _stores_whole_vectors,
    ),
    ExecutionFault(
        "input_overwritten",
        "SOFTMAX works in place, in the caller's input.",
        Softmax,
        _works_in_place,
    ),
    ExecutionFault(
        "output_tail_unwritten",
        "SUB works on pairs, and never writes an odd last element.",
        Sub,
        _each_execution(_skips_odd_element),
    ),
    ExecutionFault(
        "stale_repeat",
        "A compilation gives its first answer to every later input.",
        Op,
        _keeps_first_answer,
    ),
    ExecutionFault(
        "noise",
        "A race in FULLY_CONNECTED spoils some elements of later executions.",
        FullyConnected,
        _each_execution(_noisy),
    ),
    ExecutionFault(
        "burst_lags",
        "A burst gives each execution the answer of the one before.",
        Op,
        _lags,
        Mode.BURST,
    ),
    ExecutionFault(
        "memory_offset_ignored",
        "Tensors that share a pool are read from the wrong place.",
        Op,
        _each_execution(_misplaced),
        Mode.OFFSETS,
    ),
    ExecutionFault(
        "dynamic_shape_wrong",
        "An output of unknown shape is reported with its dimensions in the driver's own order.",
        Op,
        _each_execution(_shape_reversed),
        Mode.DYNAMIC,
    ),
    ExecutionFault(
        "small_buffer_accepted",
        "An output buffer that is too small is reported as a success.",
        Op,
        _ignores_buffer_size,
        Mode.DYNAMIC,
    ),
    ExecutionFault(
        "cache_fails_to_load",
        "It claims support, and then can't compile from its own cache.",
        Op,
        _fails_to_compile,
        Mode.CACHED,
    ),
)
