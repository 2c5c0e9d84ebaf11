"""From what happened to a case to its verdict, and so to whom the blame goes."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.evaluate.expected import OUT_OF_MEMORY, Expected, compare_outputs
from conformance.judge import Difference, Verdict
from conformance.model import Array, Model
from conformance.results import Evidence, Result
from conformance.runner.spool import CaseRef
from conformance.targets.protocol import (
    NEWEST_FEATURE_LEVEL,
    Identity,
    Kind,
    Mode,
    Outcome,
    Stage,
    Status,
)

REFERENCE = Identity(
    "reference", Kind.REFERENCE, device="reference", runtime_level=NEWEST_FEATURE_LEVEL
)
NO_REFUSALS = ("OUT_OF_MEMORY", "RESOURCE_EXHAUSTED", "UNAVAILABLE_DEVICE")
"""Errors that say nothing about a model."""
CONTROL_FLOW = {"IF", "WHILE"}
CONTROL_FLOW_HINT = (
    "declined. Apps then get IF and WHILE from Android's CPU; "
    "test that with --accelerator nnapi-reference"
)


class ResultWithEvidence(NamedTuple):
    result: Result
    evidence: Evidence | None


def judge_reference(answer: Expected) -> ResultWithEvidence:
    """Checks the reference against the case's `expect` and `expect_error`."""
    case, outcome = answer.case, answer.outcome
    if outcome.status is Status.LOST:
        return _judged(case, REFERENCE, Verdict.NOT_RUN, outcome.message)
    if case.expect_error:
        return _judge_refusal(case, REFERENCE, outcome)
    if outcome.status is not Status.COMPUTED:
        return _judged(case, REFERENCE, Verdict.ERROR, outcome.message)
    try:
        return _judge_outputs(answer, REFERENCE, outcome)
    except MemoryError:
        return out_of_memory(case, REFERENCE)


def out_of_memory(case: Case, target: Identity) -> ResultWithEvidence:
    return _judged(case, target, Verdict.NOT_RUN, OUT_OF_MEMORY)


def judge_unsent(
    answer: Expected, reference: Result, target: Identity, obstacle: str = ""
) -> ResultWithEvidence | None:
    """The verdict on a case that isn't worth sending to this target."""
    case = answer.case
    if reference.verdict is Verdict.NOT_RUN:
        return _judged(case, target, Verdict.NOT_RUN, reference.message)
    if reference.verdict.fails:
        message = f"it fails on the reference, so mend the case: {reference.message}"
        return _judged(case, target, Verdict.NOT_RUN, message)
    if case.feature_level > target.runtime_level:
        message = f"needs feature level {case.feature_level}; this NNAPI has {target.runtime_level}"
        return _judged(case, target, Verdict.SKIPPED, message)
    return _judged(case, target, Verdict.SKIPPED, obstacle) if obstacle else None


def skipped(case: CaseRef, target: Identity, mode: Mode, rule: str) -> Result:
    """By this line of a baseline."""
    verdict, message = Verdict.SKIPPED, f"the baseline says: {rule}"
    return Result(
        case.id, target.name, mode.value, verdict, verdict, case.ops, case.type, message=message
    )


def judge_outcome(answer: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    result, evidence = _judge_outcome(answer, target, outcome)
    features, size = answer.features, answer.case.byte_size
    return ResultWithEvidence(
        replace(result, features=features, size=size, times=outcome.times), evidence
    )


def with_verdict(
    judged: ResultWithEvidence,
    answer: Expected,
    outcome: Outcome,
    verdict: Verdict,
    message: str,
    differences: tuple[Difference, ...] | None = None,
) -> ResultWithEvidence:
    """By a fault that the first execution's values don't show, and so neither does CTS."""
    result = replace(
        judged.result,
        verdict=verdict,
        message=message,
        description=answer.case.description,
        differences=judged.result.differences if differences is None else differences,
        refused_at=None,
        log=outcome.log,
    )
    expected = answer.outcome.outputs if outcome.outputs else ()
    limits = _limits(answer, verdict) if outcome.outputs else {}
    return ResultWithEvidence(result, Evidence(answer.case, expected, outcome.outputs, limits))


def _judge_outcome(answer: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    case, status = answer.case, outcome.status
    message = outcome.message or outcome.error
    if status is Status.LOST:
        return _judged(case, target, Verdict.NOT_RUN, message, log=outcome.log)
    if status is Status.UNAVAILABLE:
        return _judged(case, target, Verdict.SKIPPED, message)
    if status in (Status.CRASHED, Status.TIMED_OUT):
        return _judge_death(case, target, outcome)
    if case.expect_error:
        return _judge_refusal(case, target, outcome)
    if status is Status.COMPUTED:
        return _judge_outputs(answer, target, outcome)
    if status is Status.DECLINED:
        has_control_flow = not CONTROL_FLOW.isdisjoint(case.model.operation_names)
        hint = has_control_flow and target.kind is Kind.ACCELERATOR
        return _judged(case, target, Verdict.UNSUPPORTED, CONTROL_FLOW_HINT if hint else message)
    return _judge_failure(case, target, outcome)


def _judge_death(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    verdict = Verdict.CRASH if outcome.status is Status.CRASHED else Verdict.TIMEOUT
    message = f"at {outcome.stage}: {outcome.message}"
    if outcome.stage is Stage.BUILD:
        message = f"in the NNAPI runtime, before the driver was asked: {outcome.message}"
        verdict = Verdict.NOT_RUN if case.expect_error else verdict
        return _judged(case, target, verdict, message, log=outcome.log)
    return _judged(case, target, verdict, message, log=outcome.log, executed=not case.expect_error)


def _judge_refusal(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    # An execution with times succeeded, even if its outputs then couldn't be read.
    if outcome.status is Status.COMPUTED or outcome.times:
        message = "accepted an invalid model"
        if target is REFERENCE:
            message = "the case says expect_error, but the reference finds the model valid"
        return _judged(case, target, Verdict.ERROR, message, log=outcome.log)
    if outcome.error.startswith(NO_REFUSALS):
        return _judged(case, target, Verdict.NOT_RUN, outcome.message, log=outcome.log)
    message = f"refused at {outcome.stage}: {outcome.message or outcome.error or 'declined'}"
    return _judged(case, target, Verdict.PASS, message, refused_at=outcome.stage)


def _judge_failure(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    cause = outcome.message or outcome.error
    failure = f"{outcome.error} at {outcome.stage}"
    if target.kind is Kind.ACCELERATOR and _has_open_control_flow(case.model):
        message = (
            f"{failure}: Android gives no driver an IF or a WHILE with operands of unknown size"
        )
        return _judged(case, target, Verdict.UNSUPPORTED, message)
    if outcome.stage is Stage.BUILD:
        message = f"the NNAPI runtime refused this valid model before any driver saw it: {cause}"
        return _judged(case, target, Verdict.NOT_RUN, message, log=outcome.log)
    if outcome.stage is Stage.SUPPORT:
        return _judged(case, target, Verdict.UNSUPPORTED, f"the support query failed: {cause}")
    if is_excused(case, target, outcome):
        message = f"{failure}, on results of unknown shape, as NNAPI allows a driver to fail"
        return _judged(case, target, Verdict.UNSUPPORTED, message)
    verdict, message = Verdict.ERROR, f"claimed support, then failed to {outcome.stage}: {cause}"
    if outcome.error == "OUTPUT_INSUFFICIENT_SIZE":
        verdict, message = Verdict.MISMATCH, f"gave a larger output than is right: {cause}"
    return _judged(case, target, verdict, message, log=outcome.log, executed=True)


def is_excused(case: Case, target: Identity, outcome: Outcome) -> bool:
    """Whether this is the failure that NNAPI allows a driver on results of unknown shape."""
    is_late = outcome.status is Status.FAILED and outcome.stage in (Stage.COMPILE, Stage.EXECUTE)
    is_allowed = outcome.error == "OP_FAILED" and target.kind is not Kind.LITERT
    return is_late and is_allowed and has_open_results(case.model)


def has_open_results(model: Model) -> bool:
    return any(
        not graph.operands[index].is_fully_specified
        for graph in model.graphs
        for operation in graph.operations
        for index in operation.outputs
    )


def _has_open_control_flow(model: Model) -> bool:
    passed = [
        graph.operands[index]
        for graph in model.graphs
        for name, inputs, outputs in graph.operations
        if name in CONTROL_FLOW
        for index in inputs + outputs
    ]
    passed += [each for g in model.graphs[:-1] for each in g.input_operands + g.output_operands]
    return not all(operand.is_fully_specified for operand in passed)


def _judge_outputs(answer: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    ours, by_cts, expected = compare_outputs(answer, outcome.outputs, on_host=target is REFERENCE)
    return _judged(
        answer.case,
        target,
        ours.verdict,
        ours.message,
        Evidence(answer.case, expected, outcome.outputs, _limits(answer, ours.verdict)),
        cts_verdict=Verdict.MISMATCH if by_cts.differences else Verdict.PASS,
        executed=True,
        differences=ours.differences,
        log=outcome.log if ours.verdict.fails else "",
    )


def _limits(answer: Expected, verdict: Verdict) -> dict[int, tuple[Array, Array]]:
    if not (verdict.fails and answer.bounds):
        return {}
    with np.errstate(all="ignore"):
        limits = [expectation.limits() for expectation in answer.expectations()]
    return dict(zip(answer.compared, limits, strict=True))


def _judged(
    case: Case,
    target: Identity,
    verdict: Verdict,
    message: str,
    evidence: Evidence | None = None,
    cts_verdict: Verdict | None = None,
    **details: Any,
) -> ResultWithEvidence:
    result = Result(
        id=case.id,
        target=target.name,
        mode=Mode.SYNC.value,
        verdict=verdict,
        cts_verdict=cts_verdict or verdict,
        ops=tuple(case.model.operation_names),
        type=case.type_name,
        expect_error=case.expect_error,
        message=message,
        description=case.description if verdict.fails else "",
        **details,
    )
    return ResultWithEvidence(result, (evidence or Evidence(case)) if verdict.fails else None)
