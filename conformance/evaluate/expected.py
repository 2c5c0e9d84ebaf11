"""Runs a case on the reference, and compares a target's outputs with the reference's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.errors import NO_MEMORY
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
from conformance.reference import Executor
from conformance.results.features import features_of
from conformance.results.records import Feature
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Job, Outcome, OutputBuffer, Status

SPARE_OUTPUT_BYTES = 2**20
"""An invalid model's output of unknown size gets this much: too little would look refused."""
OUT_OF_HOST_MEMORY = Outcome(Status.LOST, Stage.EXECUTE, message=NO_MEMORY)


class ComparisonPair(NamedTuple):
    """A ComparisonPair holds one execution's comparison by the case's tolerance, and by CTS's."""

    ours: Comparison
    by_cts: Comparison
    expected: Sequence[Array]


class Expected(NamedTuple):
    """Expected is all that the reference knows of a case. The sequences follow the outputs."""

    case: Case
    outcome: Outcome
    nondeterminism: Sequence[Nondeterminism | None] = ()
    bounds: Sequence[Bounds] = ()
    overflows: Sequence[str] = ()
    features: dict[str, Feature] = {}
    iterations: int = 0
    width: str | None = None
    """What `too_wide` says of the bounds, once `prepare` has asked it for all later answers."""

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

    @property
    def cts_tolerances(self) -> Sequence[Tolerance]:
        return cts_tolerances(self.case.model, self.case.name)

    def bounded_outputs(self) -> list[ExpectedOutput]:
        """Returns the compared outputs with their bounds, which must have been derived."""
        parts = self.case.model.main.output_operands, self.outcome.outputs, self.bounds
        every = list(map(ExpectedOutput, *parts, self.cts_tolerances, self.nondeterminism))
        return [every[position] for position in self.compared]

    def buffers(self) -> list[OutputBuffer]:
        if self.case.expect_error:
            return list(map(_spare_buffer, self.case.model.main.output_operands))
        return list(map(poisoned_buffer, self.outcome.outputs))

    def job(self) -> Job:
        """Returns the job that executes the case once, synchronously."""
        return Job(self.case.model, self.case.inputs, self.buffers())

    def compare(self, actual: Sequence[Array], *, on_host: bool = False) -> ComparisonPair:
        """Compares outputs with these. `on_host` they are the reference's, and `expect` decides."""
        case, computed = self.case, self.outcome.outputs
        expected = list(map(_stated_or_computed, case.expected, computed))
        compared = [i for i in self.compared if not on_host or case.expected[i] is not None]
        freedom = self.nondeterminism
        if on_host:
            freedom = list(map(_freedom_of_expect, freedom, computed))

        def within(tolerances: Sequence[Tolerance]) -> Comparison:
            outputs = case.model.main.output_operands
            found = (
                compare(outputs[i].name, expected[i], actual[i], tolerances[i], freedom[i])
                for i in compared
            )
            if differences := tuple(filter(None, found)):
                return Comparison(Verdict.MISMATCH, str(differences[0]), differences)
            free = [each for i in compared if isinstance(each := freedom[i], Unspecified)]
            if on_host:
                return Comparison(Verdict.PASS, "unspecified values weren't compared" * bool(free))
            is_all_free = sum(np.all(each.where) for each in free) == len(compared)
            if is_all_free or any(each.inherited for each in free):
                return Comparison(Verdict.INCONCLUSIVE, NOTHING_TO_COMPARE)
            return Comparison(Verdict.PASS)

        ours = by_cts = within(self.cts_tolerances)
        if isinstance(case.tolerance, Tolerance):
            ours = within([case.tolerance] * len(expected))
        elif case.tolerance == "bounds" and not on_host:
            overflows = [self.overflows[i] for i in compared]
            ours = compare_with_bounds(
                self.bounded_outputs(), [actual[i] for i in compared], overflows, self.width
            )
            return ComparisonPair(ours, by_cts, computed)
        elif case.tolerance == "bounds" and case.is_exact:
            ours = within([EXACT] * len(expected))
        return ComparisonPair(ours, by_cts, expected)


def run_reference(case: Case, timeout: float, *, for_target: bool = True) -> Expected:
    """Computes a case on the reference. Only `for_target` are its bounds and features derived."""
    with_bounds = for_target and not case.expect_error and case.tolerance == "bounds"
    try:
        expected = _compute(case, timeout, with_bounds=with_bounds)
        features = (
            features_of(case, expected.outcome.outputs, expected.iterations) if for_target else {}
        )
    except MemoryError:
        return Expected(case, OUT_OF_HOST_MEMORY)
    return expected._replace(features=features)


def _compute(case: Case, timeout: float, *, with_bounds: bool) -> Expected:
    stage = Stage.BUILD
    try:
        if case.expect_error:  # Loading has checked every other model.
            case.check()
        stage = Stage.EXECUTE
        executor = BoundsExecutor(case.model, timeout) if with_bounds else Executor(None, timeout)
        executor.for_nnapi = not case.nnapi_gap
        outputs = executor.execute(case.model, case.inputs)
    except (InvalidModelError, LimitError) as error:
        status = Status.LOST if isinstance(error, LimitError) else Status.FAILED
        return Expected(case, Outcome(status, stage, message=str(error)))
    nondeterminism = list(map(executor.nondeterminism_of, outputs))
    expected = Expected(
        case,
        Outcome(Status.COMPUTED, stage, outputs),
        nondeterminism,
        iterations=executor.iterations,
    )
    if not isinstance(executor, BoundsExecutor):
        return expected
    bounds, overflows = list(map(executor.bounds, outputs)), list(map(executor.overflow, outputs))
    return expected._replace(bounds=bounds, overflows=overflows)


def _spare_buffer(output: Operand) -> OutputBuffer:
    if output.shape is not None and output.is_fully_specified:
        return OutputBuffer(output.byte_size(output.shape), poison=0)
    return OutputBuffer(SPARE_OUTPUT_BYTES, poison=0)


def poisoned_buffer(expected: Array) -> OutputBuffer:
    """Returns a buffer that can't pass unless it is written: it holds NaNs, or a far integer."""
    if expected.dtype.kind == "f" or not expected.size:
        return OutputBuffer(expected.nbytes, poison=0xFF)
    if expected.dtype.kind == "b":
        return OutputBuffer(expected.nbytes, poison=int(not expected.flat[0]))
    highest_byte = expected.flat[:1].tobytes()[-1]
    return OutputBuffer(expected.nbytes, poison=highest_byte ^ 0x80)


def _stated_or_computed(stated: Array | None, computed: Array) -> Array:
    if stated is None:
        return computed
    is_flat = stated.ndim <= 1 and stated.size == computed.size
    return stated.reshape(computed.shape) if is_flat else stated


def _freedom_of_expect(freedom: Nondeterminism | None, computed: Array) -> Nondeterminism | None:
    """An `expect` may not claim a number where there is none, nor hide behind an earlier NaN."""
    if not isinstance(freedom, Unspecified):
        return freedom
    return None if freedom.inherited else Unspecified(np.isfinite(computed) & freedom.where)
