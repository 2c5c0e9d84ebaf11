"""Decides the verdict on a case's first execution, and with it who is to blame.

The driver is blamed only for what it did. A failure of the host, the cable, the case or Android's
own runtime is `not_run`, and one that the runtime's rules allow is `unsupported`.
"""

from dataclasses import replace
from typing import Any

from conformance.cases import Case
from conformance.choices import Mode
from conformance.errors import NO_MEMORY
from conformance.evaluate.expected import Expected
from conformance.judge import Verdict
from conformance.judge.bounds import Comparison, Limits
from conformance.model import Model
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.results import Evidence, Result, ResultWithEvidence, Symptom
from conformance.runtimes.base import ErrorKind, Stage
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL
from conformance.targets.protocol import Identity, Kind, Outcome, Status

REFERENCE = Identity("reference", Kind.REFERENCE, "reference", NEWEST_FEATURE_LEVEL)
NO_REFUSALS = ErrorKind.OUT_OF_RESOURCES, ErrorKind.BUSY, ErrorKind.DEVICE_UNAVAILABLE
"""These errors say nothing about a model, so they don't count as refusing an invalid one."""


def judge_reference(expected: Expected) -> ResultWithEvidence:
    """Checks the reference's outcome against the case's `expect` and `expect_error`."""
    case, outcome = expected.case, expected.outcome
    if outcome.status is Status.LOST:
        return not_run(case, REFERENCE, outcome.message)
    if case.expect_error:
        return _judge_refusal(case, REFERENCE, outcome)
    if outcome.status is not Status.COMPUTED:
        return _result(case, REFERENCE, Verdict.ERROR, outcome.message, symptom=Symptom.FAILED)
    try:
        return _judge_outputs(expected, REFERENCE, outcome)
    except MemoryError:
        return not_run(case, REFERENCE, NO_MEMORY)


def judge_unsent(
    case: Case, reference: Result, target: Identity, mode: Mode = Mode.SYNC
) -> ResultWithEvidence | None:
    """Returns the result of a case that can't be sent to this target, or None if it can."""
    if reference.verdict is Verdict.NOT_RUN:
        return not_run(case, target, reference.message)
    if reference.verdict.fails:
        message = f"it fails on the reference, so mend the case: {reference.message}"
        return not_run(case, target, message)
    reason = target.runtime.why_not(case, mode, target.runtime_level)
    return skipped(case, target, reason) if reason else None


def judge_outcome(expected: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    """Judges a target's first execution of a case. repeats.py judges the later ones."""
    judged = _judge_outcome(expected, target, outcome)
    stage = None if outcome.status is Status.COMPUTED else outcome.stage
    size = expected.case.byte_size
    return judged.changed(stage=stage, features=expected.features, size=size, times=outcome.times)


def with_verdict(
    result: Result, expected: Expected, outcome: Outcome, failure: Comparison, symptom: Symptom
) -> ResultWithEvidence:
    """Replaces a result's verdict with a failure that its first outputs don't show.

    `cts_verdict` is kept, since CTS looks at those outputs only.
    """
    result = replace(
        result,
        **failure._asdict(),
        symptom=symptom,
        description=expected.case.description,
        refused_at=None,
        log=outcome.log,
    )
    if not outcome.outputs:
        return ResultWithEvidence(result, Evidence(expected.case))
    evidence = Evidence(expected.case, expected.outcome.outputs, outcome.outputs, _limits(expected))
    return ResultWithEvidence(result, evidence)


def not_run(case: Case, target: Identity, message: str, log: str = "") -> ResultWithEvidence:
    return _result(case, target, Verdict.NOT_RUN, message, log=log)


def skipped(case: Case, target: Identity, reason: str) -> ResultWithEvidence:
    return _result(case, target, Verdict.SKIPPED, reason)


def excuse(model: Model, target: Identity, outcome: Outcome) -> str:
    """Returns why the runtime's rules allow this outcome's error, or "" if they don't."""
    if outcome.status is not Status.FAILED or outcome.error is None:
        return ""
    is_pinned = target.kind is Kind.ACCELERATOR
    return target.runtime.excuses(model, outcome.stage, outcome.error, is_pinned=is_pinned)


def _judge_outcome(expected: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    case, status = expected.case, outcome.status
    if status is Status.LOST:
        return not_run(case, target, outcome.message, outcome.log)
    if status is Status.UNAVAILABLE:
        return _result(case, target, Verdict.SKIPPED, outcome.message)
    if status in (Status.CRASHED, Status.TIMED_OUT):
        return _judge_death(case, target, outcome)
    if case.expect_error:
        return _judge_refusal(case, target, outcome)
    if status is Status.COMPUTED:
        return _judge_outputs(expected, target, outcome)
    if status is Status.DECLINED:
        advice = target.runtime.decline_advice(
            case.model, is_pinned=target.kind is Kind.ACCELERATOR
        )
        return _result(case, target, Verdict.UNSUPPORTED, advice or outcome.message)
    is_unspecified = any(isinstance(each, Unspecified) for each in expected.nondeterminism)
    is_unspecified |= any(each.any_shape for each in expected.bounds)
    if is_unspecified and outcome.stage is Stage.EXECUTE and target.runtime.refuses_unspecified:
        message = f"it refused inputs for which a result is unspecified: {outcome.message}"
        return _result(case, target, Verdict.INCONCLUSIVE, message, executed=True)
    return _judge_error(case, target, outcome)


def _judge_death(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    verdict = Verdict.CRASH if outcome.status is Status.CRASHED else Verdict.TIMEOUT
    is_drivers = outcome.stage is not Stage.BUILD
    in_runtime = f"in the {target.runtime.name} runtime, before the driver was asked"
    message = f"{f'at {outcome.stage}' if is_drivers else in_runtime}: {outcome.message}"
    if case.expect_error and not is_drivers:
        return not_run(case, target, message, outcome.log)
    executed = is_drivers and not case.expect_error
    return _result(case, target, verdict, message, Symptom.DIED, log=outcome.log, executed=executed)


def _judge_refusal(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    """Judges the outcome of an invalid model, which must be refused."""
    # An invalid model's buffers start as zeros, so a last element of zero may be unwritten.
    may_have_stopped = any(not each.flat[-1:].any() for each in outcome.outputs)
    if may_have_stopped and target.runtime.hides_failures(target.runtime_level):
        message = "this runtime reports no failed execution, and the driver may have refused midway"
        return _result(case, target, Verdict.SKIPPED, message)
    # An execution with times succeeded, even if its outputs then couldn't be read.
    if outcome.status is Status.COMPUTED or outcome.times:
        message = "accepted an invalid model"
        if target is REFERENCE:
            message = "the case says expect_error, but the reference finds the model valid"
        return _result(case, target, Verdict.ERROR, message, Symptom.ACCEPTED, log=outcome.log)
    if outcome.error and outcome.error.kind in NO_REFUSALS:
        return not_run(case, target, outcome.message, outcome.log)
    message = f"refused at {outcome.stage}: {outcome.message or outcome.error or 'declined'}"
    return _result(case, target, Verdict.PASS, message, refused_at=outcome.stage)


def _judge_error(case: Case, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    """Judges the error that a runtime returned for a valid model."""
    cause, stage = outcome.message or outcome.error, outcome.stage
    if reason := excuse(case.model, target, outcome):
        return _result(case, target, Verdict.UNSUPPORTED, f"{outcome.error} at {stage}: {reason}")
    if stage is Stage.BUILD:
        refusal = f"the {target.runtime.name} runtime refused this valid model"
        return not_run(case, target, f"{refusal} before any driver saw it: {cause}", outcome.log)
    if stage is Stage.SUPPORT:
        return _result(case, target, Verdict.UNSUPPORTED, f"the support query failed: {cause}")
    claim = "claimed support, then " * (target.kind is not Kind.UNPINNED)
    verdict, message = Verdict.ERROR, f"{claim}failed to {stage}: {cause}"
    if outcome.error and outcome.error.kind is ErrorKind.BUFFER_TOO_SMALL:
        verdict, message = Verdict.MISMATCH, f"gave a larger output than is right: {cause}"
    return _result(case, target, verdict, message, Symptom.FAILED, log=outcome.log, executed=True)


def _judge_outputs(expected: Expected, target: Identity, outcome: Outcome) -> ResultWithEvidence:
    ours, by_cts, right = expected.compare(outcome.outputs, on_host=target is REFERENCE)
    judged = _result(expected.case, target, ours.verdict, ours.message, executed=True).changed(
        cts_verdict=_for_cts(
            expected.case, Verdict.MISMATCH if by_cts.differences else Verdict.PASS
        ),
        differences=ours.differences,
    )
    if not ours.verdict.fails:
        return judged
    result = replace(judged.result, symptom=Symptom.WRONG_OUTPUT, log=outcome.log)
    evidence = Evidence(expected.case, right, outcome.outputs, _limits(expected))
    if ours.verdict is Verdict.IMPRECISE:
        bounds = ((n, each) for n, each in enumerate(expected.bounds) if each.sampled is None)
        unrounded = {n: each.unrounded for n, each in bounds if each.unrounded is not None}
        evidence = evidence._replace(unrounded=unrounded)
    return ResultWithEvidence(result, evidence)


def _for_cts(case: Case, verdict: Verdict) -> Verdict | None:
    """Returns no verdict for a case that CTS couldn't have, as NNAPI can't express it."""
    return None if case.nnapi_gap else verdict


def _limits(expected: Expected) -> dict[int, Limits]:
    if not expected.bounds:
        return {}
    limits = [output.compact_limits for output in expected.bounded_outputs()]
    return dict(zip(expected.compared, limits, strict=True))


def _result(
    case: Case,
    target: Identity,
    verdict: Verdict,
    message: str,
    symptom: Symptom | None = None,
    **details: Any,
) -> ResultWithEvidence:
    result = Result(
        id=case.id,
        target=target.name,
        mode=Mode.SYNC.value,
        verdict=verdict,
        cts_verdict=_for_cts(case, verdict),
        ops=tuple(case.model.operation_names),
        type=case.type_name,
        expect_error=case.expect_error,
        message=message,
        symptom=symptom,
        description=case.description if verdict.fails else "",
        **details,
    )
    return ResultWithEvidence(result, Evidence(case) if verdict.fails else None)
