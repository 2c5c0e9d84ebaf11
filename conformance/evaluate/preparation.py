"""Prepares a case for targets: runs the reference, and plans the executions of each mode."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.edit import with_main
from conformance.choices import DEFAULT_TIMEOUT, Mode, Preference
from conformance.evaluate.expected import OUT_OF_HOST_MEMORY, Expected, run_reference
from conformance.evaluate.verdict import judge_reference
from conformance.judge.bounds import too_wide
from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.model.chunks import by_chunks, chunks, same_bits
from conformance.ops import InvalidModelError
from conformance.read_ahead import read_ahead
from conformance.reference import Executor
from conformance.results import Result, ResultWithEvidence
from conformance.runtimes.nnapi import may_hit_loop_timeout
from conformance.targets.protocol import Job, OutputBuffer, Repeat, Status

LEAST_TIMEOUT = 2
"""The reference is slower than a driver, so it gets these seconds however short `--timeout` is."""


class Settings(NamedTuple):
    """Settings are the options that bear on evaluating a case. `tolerance` overrides its own."""

    timeout: float = DEFAULT_TIMEOUT
    preference: Preference | None = None
    tolerance: Literal["bounds", "cts"] | None = None
    timed: int = 0
    """The number of timed executions of each valid case."""

    def with_tolerance(self, case: Case) -> Case:
        return replace(case, tolerance=self.tolerance) if self.tolerance else case


class OtherInputs(NamedTuple):
    """OtherInputs are valid inputs with another answer than a case's own, to show a stale one."""

    inputs: tuple[Array | None, ...]
    outputs: Sequence[Array]
    right_answers: set[bytes]
    """The digests of the large answers to them that were found to be right."""


class Repeats(NamedTuple):
    """Repeats are the executions that follow the first on one compilation. Any may be absent."""

    other: Repeat | None = None
    undersized: Repeat | None = None
    rerun: Repeat | None = None


class PreparedCase(NamedTuple):
    """A PreparedCase is ready for any target. `reference` is its own result on the reference."""

    expected: Expected
    reference: Result
    other: OtherInputs | None = None
    timeout: float = DEFAULT_TIMEOUT
    """The seconds that the reference may take for it, if judging needs the reference again."""

    @property
    def case(self) -> Case:
        return self.expected.case

    def in_mode(self, mode: Mode) -> Expected:
        """Returns what is expected, with the model as this mode builds it."""
        if mode is not Mode.DYNAMIC:
            return self.expected
        operands = list(self.case.model.main.operands)
        for index in self.case.model.main.outputs:
            if shape := operands[index].shape:
                operands[index] = operands[index]._replace(shape=(0,) * len(shape))
        return self.expected._replace(case=with_main(self.case, operands=tuple(operands)))

    def repeats(self, mode: Mode) -> Repeats:
        if self.case.expect_error:
            return Repeats()
        buffers, outputs = self.expected.buffers(), self.expected.outcome.outputs
        return Repeats(
            other=self.other and Repeat(self.other.inputs, buffers),
            undersized=self._undersized(buffers) if mode is Mode.DYNAMIC else None,
            rerun=Repeat(self.case.inputs, list(map(_repoisoned, buffers, outputs))),
        )

    def job(self, mode: Mode, preference: Preference | None = None, timed: int = 0) -> Job:
        repeats = tuple(filter(None, self.repeats(mode)))
        job = replace(self.in_mode(mode).job(), mode=mode, repeats=repeats, preference=preference)
        return replace(job, timed=timed) if timed and not self.case.expect_error else job

    def _undersized(self, buffers: Sequence[OutputBuffer]) -> Repeat | None:
        """Returns a repeat in which one output has room for one element too few."""
        if not self.expected.has_certain_shapes:
            return None
        for position, output in enumerate(self.expected.outcome.outputs):
            if output.size > 1:
                short = buffers[position]._replace(size=output.nbytes - output.itemsize)
                return Repeat(
                    self.case.inputs, [*buffers[:position], short, *buffers[position + 1 :]]
                )
        return None


def evaluate_on_reference(case: Case, settings: Settings) -> ResultWithEvidence:
    """Checks a case against its own `expect`, as a run with no device does."""
    return next(evaluate_each_on_reference([case], settings))


def evaluate_each_on_reference(
    cases: Iterable[Case], settings: Settings
) -> Iterator[ResultWithEvidence]:
    run = partial(run_reference, timeout=settings.timeout, for_target=False)
    return map(judge_reference, read_ahead(map(run, map(settings.with_tolerance, cases))))


def prepare(case: Case, settings: Settings) -> PreparedCase:
    """Runs a case on the reference, and finds other inputs for its repeats."""
    timeout = max(settings.timeout, LEAST_TIMEOUT)
    expected = run_reference(settings.with_tolerance(case), timeout)
    is_computed = expected.outcome.status is Status.COMPUTED and not case.expect_error
    try:
        other = other_inputs(expected, timeout) if is_computed else None
        if expected.bounds:
            expected = expected._replace(width=too_wide(expected.bounded_outputs()))
    except MemoryError:
        expected, other = Expected(case, OUT_OF_HOST_MEMORY), None
    return PreparedCase(expected, judge_reference(expected).result, other, timeout)


def _repoisoned(buffer: OutputBuffer, output: Array) -> OutputBuffer:
    """Changes the poison: an element that holds each in turn was never written."""
    return buffer._replace(poison=buffer.poison ^ (1 if output.dtype.kind == "b" else 0x55))


def other_inputs(expected: Expected, timeout: float) -> OtherInputs | None:
    """Rotates or scales the inputs, within their range, until the reference's answer changes."""
    case, own = expected.case, expected.outcome.outputs
    if may_hit_loop_timeout(case.model):
        return None
    operands = case.model.main.input_operands
    tensors = [each for each in operands if each.type.is_tensor]
    numbers = [each for each in tensors if each.type.is_float or each.type.is_quantized]
    changed = set(map(id, numbers or tensors))  # Beside numbers, integers are indices or shapes.
    for change in (rotated, scaled) if changed else ():
        inputs = tuple(
            change(values, operand) if values is not None and id(operand) in changed else values
            for values, operand in zip(case.inputs, operands, strict=True)
        )
        try:
            outputs = Executor(None, timeout).execute(case.model, inputs)
        except (InvalidModelError, LimitError):
            continue
        has_same_shapes = [each.shape for each in outputs] == [each.shape for each in own]
        if has_same_shapes and not all(_is_near(outputs[i], own[i]) for i in expected.compared):
            return OtherInputs(inputs, outputs, set())
    return None


def _is_near(a: Array, b: Array) -> bool:
    """Whether two results are as close as sums of the same numbers in two orders are."""
    if a.dtype.kind != "f":
        return same_bits(a, b)
    with np.errstate(all="ignore"):
        return not any((abs(x - y) > abs(y) / 16).any() for x, y in chunks(a, b))


def rotated(values: Array, operand: Operand) -> Array:
    flat = values.ravel()
    return np.concatenate([flat[-1:], flat[:-1]]).reshape(values.shape)


def scaled(values: Array, operand: Operand) -> Array:
    """Scales by 11/16. Halving would put round values exactly on round thresholds."""
    if values.dtype.kind == "b":
        return ~values
    zero = operand.quantization.zero_point
    return by_chunks(values.dtype, lambda x: zero + (x.astype(np.float64) - zero) * 11 / 16, values)
