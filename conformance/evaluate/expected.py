"""What the reference makes of a case, and the job that puts the same case to a target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.judge import EXACT, Tolerance, Verdict, compare, cts_tolerances
from conformance.judge.bounds import (
    NOTHING_TO_COMPARE,
    Comparison,
    ExpectedOutput,
    compare_with_bounds,
)
from conformance.judge.bounds_executor import BoundsExecutor
from conformance.limits import LimitError
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Nondeterminism, Unspecified
from conformance.ops.intervals.bounds import Bounds
from conformance.reference import Executor, check_model
from conformance.results.features import features_of
from conformance.results.records import Feature
from conformance.targets.protocol import Job, Outcome, OutputBuffer, Stage, Status

OUT_OF_MEMORY = "this computer ran out of memory; free some, or try --jobs 1"
SPARE_OUTPUT_BYTES = 2**20
"""For an invalid model's output of unknown size. Too small a buffer would pass for a refusal."""


class Expected(NamedTuple):
    case: Case
    outcome: Outcome
    nondeterminism: Sequence[Nondeterminism | None] = ()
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

    def expectations(self) -> list[ExpectedOutput]:
        """For the compared outputs, where bounds were derived."""
        model = self.case.model
        parts = model.main.output_operands, self.outcome.outputs, self.bounds
        tolerances = cts_tolerances(model, self.case.name)
        every = list(map(ExpectedOutput, *parts, tolerances, self.nondeterminism))
        return [every[position] for position in self.compared]

    def buffers(self) -> list[OutputBuffer]:
        if self.case.expect_error:
            return list(map(_spare_buffer, self.case.model.main.output_operands))
        return list(map(_buffer, self.outcome.outputs))

    def job(self) -> Job:
        """One synchronous execution."""
        return Job(self.case.model, self.case.inputs, self.buffers())


def run_reference(case: Case, timeout: float, *, for_target: bool = True) -> Expected:
    """Bounds and features are derived only where they will judge a target."""
    with_bounds = for_target and not case.expect_error and case.tolerance == "bounds"
    try:
        computed = _computed(case, timeout, with_bounds=with_bounds)
        features = features_of(case, computed.outcome.outputs) if for_target else {}
    except MemoryError:
        return unanswered(case)
    return computed._replace(features=features)


def unanswered(case: Case) -> Expected:
    """Returns the answer to a case for which this computer has too little memory."""
    return Expected(case, Outcome(Status.LOST, Stage.EXECUTE, message=OUT_OF_MEMORY))


def _computed(case: Case, timeout: float, *, with_bounds: bool) -> Expected:
    stage = Stage.BUILD
    try:
        if case.expect_error:  # Loading has checked every other model.
            check_model(case.model, case.inputs)
        stage = Stage.EXECUTE
        executor = BoundsExecutor(case.model, timeout) if with_bounds else Executor(None, timeout)
        outputs = executor.execute(case.model, case.inputs)
    except InvalidModelError as error:
        return Expected(case, Outcome(Status.FAILED, stage, message=str(error)))
    except LimitError as error:
        return Expected(case, Outcome(Status.LOST, stage, message=str(error)))
    nondeterminism = list(map(executor.nondeterminism_of, outputs))
    computed = Expected(case, Outcome(Status.COMPUTED, stage, outputs), nondeterminism)
    if not isinstance(executor, BoundsExecutor):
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


class ComparisonPair(NamedTuple):
    ours: Comparison
    by_cts: Comparison
    expected: Sequence[Array]


def compare_outputs(answer: Expected, actual: Sequence[Array], *, on_host: bool) -> ComparisonPair:
    """On the host the outputs are the reference's own, and only `expect` judges them."""
    case, computed = answer.case, answer.outcome.outputs
    expected = list(map(_expectation, case.expected, computed))
    compared = [i for i in answer.compared if not on_host or case.expected[i] is not None]
    nondeterminism = (
        list(map(_on_host, answer.nondeterminism, computed)) if on_host else answer.nondeterminism
    )

    def within(tolerances: Sequence[Tolerance]) -> Comparison:
        outputs = case.model.main.output_operands
        found = (
            compare(outputs[i].name, expected[i], actual[i], tolerances[i], nondeterminism[i])
            for i in compared
        )
        if differences := tuple(filter(None, found)):
            return Comparison(Verdict.MISMATCH, str(differences[0]), differences)
        free = [each for i in compared if isinstance(each := nondeterminism[i], Unspecified)]
        if on_host:
            return Comparison(Verdict.PASS, "unspecified values weren't compared" if free else "")
        is_all_free = sum(np.all(each.where) for each in free) == len(compared)
        if is_all_free or any(each.inherited for each in free):
            return Comparison(Verdict.INCONCLUSIVE, NOTHING_TO_COMPARE)
        return Comparison(Verdict.PASS)

    ours = by_cts = within(cts_tolerances(case.model, case.name))
    if isinstance(case.tolerance, Tolerance):
        ours = within([case.tolerance] * len(expected))
    elif case.tolerance == "bounds" and not on_host:
        overflows = [answer.overflows[i] for i in compared]
        ours = compare_with_bounds(answer.expectations(), [actual[i] for i in compared], overflows)
        return ComparisonPair(ours, by_cts, computed)
    elif case.tolerance == "bounds" and case.is_exact:
        ours = within([EXACT] * len(expected))
    return ComparisonPair(ours, by_cts, expected)


def _expectation(written: Array | None, computed: Array) -> Array:
    if written is None:
        return computed
    is_flat = written.ndim <= 1 and written.size == computed.size
    return written.reshape(computed.shape) if is_flat else written


def _on_host(nondeterminism: Nondeterminism | None, computed: Array) -> Nondeterminism | None:
    """An `expect` may not claim a number where there is none, nor hide behind an earlier NaN."""
    if not isinstance(nondeterminism, Unspecified):
        return nondeterminism
    return (
        None
        if nondeterminism.inherited
        else Unspecified(np.isfinite(computed) & nondeterminism.where)
    )
