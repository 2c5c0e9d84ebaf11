"""Turns a run's results and its stored explanations into findings.

An *explanation* is what the experiments of `investigate/` showed of one failure, its *seed*. Most
have a *condition*, which is a few *terms* on some operations. Failures are given out in this order:

1. Each explanation takes its seed, and then the failures of its kind that meet its condition.
   Confirmed conditions go first, and of those the ones that name their operations.
2. Seeds that didn't fail every time make an unstable finding, with the rest of their operations'.
3. guesses.py groups the remaining failures by the results alone. Those findings are unconfirmed.

Invalid models are grouped apart from all this, by the kind of operand that is invalid.

These invariants hold:

- Every failure is in exactly one finding, and all failures of a finding are of one target.
- Experiments are never counted among a finding's results.
- Only stored files are read. No case is loaded or run.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.finding import MOST_NAMED, Finding, frequency, sentence_of, subject_of
from conformance.diagnosis.guesses import guess_groups, is_member
from conformance.diagnosis.kinds import FailureKind
from conformance.diagnosis.patterns import shared_pattern
from conformance.diagnosis.slim import SlimResult, slim_results
from conformance.judge import Verdict
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Param
from conformance.phrases import one_of
from conformance.results.records import Result


def diagnose(results: Iterable[Result], explanations: Sequence[Explanation] = ()) -> list[Finding]:
    """Returns the findings, the largest first; then those of invalid models, then known ones."""
    found: list[Finding] = []
    for (target, is_invalid), own in slim_results(results).items():
        its = [each for each in explanations if each.target == target]
        found += invalid_model_findings(own, its) if is_invalid else _of_valid_models(own, its)
    return sorted(found, key=_urgency)


def _urgency(finding: Finding) -> tuple[object, ...]:
    """Puts new findings on valid models first, and among those the crashes and hangs."""
    survives = finding.verdict not in (Verdict.CRASH, Verdict.TIMEOUT)
    size = -finding.count, finding.target, finding.title
    return finding.known, finding.expect_error, survives, *size


def _of_valid_models(
    results: Sequence[SlimResult], explanations: Sequence[Explanation]
) -> Iterator[Finding]:
    passes = [each for each in results if not each.failure]
    left = {(each.id, each.mode): each for each in results if each.failure}
    telling = (each for each in reversed(explanations) if each.is_unstable or each.condition)
    seeds = {each: left.pop((each.id, each.mode), None) for each in telling}
    members: dict[tuple[Condition, FailureKind], tuple[Explanation, list[SlimResult]]] = {}
    for each in sorted(seeds, key=lambda each: (*_precedence(each), bool(seeds[each]))):
        if each.condition:
            _, taken = members.setdefault((each.condition, each.kind), (each, []))
            taken += filter(None, [seeds[each]])
            keys = [
                k for k, f in left.items() if f.kind is each.kind and is_member(f, each.condition)
            ]
            taken += map(left.pop, keys)
    for (condition, kind), (explanation, failed) in members.items():
        if failed:
            yield _with_condition(condition, kind, failed, passes, explanation)
    for is_fatal in (False, True):
        unstable = {e: s for e, s in seeds.items() if e.is_unstable and e.kind.is_fatal is is_fatal}
        if any(unstable.values()):
            yield _unstable(unstable, left, passes)
    for kind, failures in _by_kind(left.values()).items():
        for condition, failed in guess_groups(failures, passes):
            begun = _explanation_of(failed, explanations)  # It has at most a reduced case.
            if failed[0].is_graph and len({each.id for each in failed}) == 1:
                yield _of_one_graph(kind, failed, begun)
            else:
                yield _with_condition(condition, kind, failed, passes, begun)


def _explanation_of(
    failed: Iterable[SlimResult], explanations: Sequence[Explanation]
) -> Explanation | None:
    seeds = {(each.id, each.mode) for each in failed}
    return next((each for each in explanations if (each.id, each.mode) in seeds), None)


def _precedence(explanation: Explanation) -> tuple[bool, bool]:
    return not explanation.confirmed, not (explanation.condition and explanation.condition.ops)


def _by_kind(results: Iterable[SlimResult]) -> dict[FailureKind, list[SlimResult]]:
    kinds = defaultdict(list)
    for result in results:
        if kind := result.kind:
            kinds[kind].append(result)
    return kinds


def _with_condition(
    condition: Condition,
    kind: FailureKind,
    failed: Sequence[SlimResult],
    passes: Sequence[SlimResult],
    explanation: Explanation | None = None,
) -> Finding:
    covered = (each for each in passes if any(map(condition.covers, each.ops)))
    passing = [each.id for each in covered if condition.holds(each.uses)]
    failing = len({each.id for each in failed})  # A case counts once, in however many modes it ran.
    tried = failing + len(set(passing))
    if explanation and explanation.inside[1]:  # It counts no case that couldn't show the error.
        of_experiments = explanation.inside
        # Experiments that were cut off may all lie close to the failing case.
        if explanation.confirmed or of_experiments[0] * tried < failing * of_experiments[1]:
            failing, tried = of_experiments
    ending = frequency(condition, failing, tried - failing)
    return _finding(
        failed,
        len(passing),
        explanation,
        ops=tuple(sorted(condition.ops or {op for each in failed for op in each.ops})),
        subject=subject_of(condition.ops),
        condition=", ".join(filter(None, [condition.types, condition.clause, ending])),
        sentence=sentence_of(condition, kind, ending),
    )


def _of_one_graph(
    kind: FailureKind, failed: Sequence[SlimResult], explanation: Explanation | None
) -> Finding:
    """Names no condition, as any single graph has some term to itself that blames an innocent."""
    ops, words = failed[0].ops, "in one graph"
    sentence = sentence_of(Condition(ops), kind, words)
    return _finding(
        failed, 0, explanation, ops=ops, subject=subject_of(ops), condition=words, sentence=sentence
    )


def _unstable(
    seeds: dict[Explanation, SlimResult | None],
    left: dict[tuple[str, str], SlimResult],
    passes: Sequence[SlimResult],
) -> Finding:
    """Joins the seeds that fail at random, and takes from `left` what is likely to do so too."""
    failed, first = list(filter(None, seeds.values())), next(iter(seeds))
    ops = tuple(sorted({op for each in failed for op in each.ops}))
    scope = Condition(() if len(ops) > MOST_NAMED else ops)
    alike = [key for key, f in left.items() if f.kind and f.kind.is_fatal is first.kind.is_fatal]
    failed += [left.pop(key) for key in alike if is_member(left[key], scope)]
    again, reruns = (sum(each.reruns[side] for each in seeds) for side in (0, 1))
    subject, what = subject_of(scope.ops), "a crash or hang" if first.kind.is_fatal else "a failure"
    rate = f"{what} came back in {again / reruns:.0%} of {reruns:,} reruns"
    return _finding(
        failed,
        sum(any(map(scope.covers, each.ops)) for each in passes),
        next((each for each in seeds if each.reduced), first),
        ops=ops,
        subject=subject,
        condition="unstable",
        sentence=f"{subject} {'are' if scope.ops[1:] else 'is'} unstable, and {rate}",
        verdict=Verdict.UNSTABLE,
        rate=round(again / reruns, 3),
    )


def invalid_model_findings(
    results: Iterable[SlimResult], explanations: Sequence[Explanation] = ()
) -> Iterator[Finding]:
    """Groups by the kind of invalid operand, because a driver checks each kind in one place."""
    by_slot = defaultdict(list)
    for result in results:
        slot = getattr(OPERATIONS.get(result.uses[0].op), _invalid_slot(result), None)
        by_slot[type(slot) if isinstance(slot, Param) else None].append(result)
    for slot_type, alike in by_slot.items():
        for kind, failed in _by_kind(alike).items():
            ops = tuple(sorted({each.uses[0].op for each in failed}))
            slots = sorted({_invalid_slot(each) for each in failed})
            passed = [each for each in alike if not each.failure and each.uses[0].op in ops]
            condition = "an invalid model"
            if all(slots) and (slot_type or len(slots) == 1):
                passed = [each for each in passed if _invalid_slot(each) in slots]
                condition = f"an invalid {one_of(slots)}"
            ending = "on " * (kind is not FailureKind.ACCEPTED) + condition
            yield _finding(
                failed,
                len(passed),
                _explanation_of(failed, explanations),
                ops=ops,
                subject=subject_of(ops),
                condition=condition,
                sentence=sentence_of(Condition(ops), kind, ending),
            )


def _invalid_slot(result: SlimResult) -> str:
    return str(dict(result.facts).get("invalid", ""))


def _finding(
    failed: Sequence[SlimResult], passed: int, explanation: Explanation | None = None, **words: Any
) -> Finding:
    verdict = Counter(each.result.verdict for each in failed).most_common(1)[0][0]
    failed = sorted(failed, key=lambda f: (f.order[0], f.result.verdict != verdict, f.order))
    smallest = failed[0].result
    finding = Finding(
        target=smallest.target,
        count=len(failed),
        total=len(failed) + passed,
        case=smallest.id,
        mode=smallest.mode,
        message=smallest.message,
        evidence=smallest.evidence,
        gtest_filters=smallest.gtest_filters,
        pattern=shared_pattern(failed),
        known=all(each.result.known for each in failed),
        expect_error=smallest.expect_error,
        members=tuple((each.id, each.mode) for each in failed),
        verdict=words.pop("verdict", verdict),
        **words,
    )
    if not explanation:
        return finding
    return replace(
        finding,
        confirmed=explanation.confirmed,
        reduced=next(iter(explanation.reduced), None),
        passing_twin=explanation.passing_twin or None,
        explanation=explanation,
    )
