"""Turns a run's results into findings, such as "CONV_2D, only when stride > 1: 12 of 12".

An *observation* is one result that passed or failed. Its case is a *lone operation* or a *graph* of
several, and each operation in it is a *use*. The uses of one operation are the rows of a *table*. A
*term*, such as "stride > 1", holds of some rows, and a *condition* is a few terms that all hold. A
*group* is a set of failures that may have one cause. Its *bits* are the length of its shortest
description: the cost of its condition, plus the cost of saying which of the cases that meet the
condition failed. The diagnosis looks for the groups with the fewest bits.

This module decides which observations may be compared, and puts each group into words. clusterer.py
forms the groups, with regroup.py to split and merge them, and groups.py finds a group's condition.
table.py, terms.py and quantities.py supply the terms.

These invariants hold:

- Every failure is in exactly one finding.
- Only observations of one target are compared, and valid models never with invalid ones.
- Wrong answers, crashes, timeouts and errors are grouped separately.
- Every failure that shapes a condition meets it. A graph that is only filed under an operation
  which also fails alone has no say in the condition.
- A case that fails in its first mode counts against its operations. One that fails only in a later
  mode counts against that mode.
- Only stored results are read. No case is loaded or run.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from conformance.choices import Mode
from conformance.diagnosis.clusterer import FailureClusterer
from conformance.diagnosis.finding import Finding
from conformance.diagnosis.groups import Group
from conformance.diagnosis.observations import Observation, observe
from conformance.diagnosis.patterns import shared_pattern
from conformance.diagnosis.table import ANY_OPERATION
from conformance.judge import Verdict
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Param
from conformance.phrases import one_of
from conformance.results import Symptom
from conformance.results.records import Result

QUANTIZATION_WORDS = ("scale", "zero point", "multiplier")
MAX_NAMED = 5
OVERLAP = 0.5
"""Two modes share a fault if more of their failures than this are of the same cases."""


def diagnose(results: Iterable[Result]) -> list[Finding]:
    """Returns the findings, the largest first; then those of invalid models, then known ones."""
    found = _all_findings(results)
    return sorted(found, key=lambda f: (f.known, f.expect_error, -f.count, f.target, f.title))


def _all_findings(results: Iterable[Result]) -> Iterator[Finding]:
    for (_, expect_error), observations in observe(results).items():
        if expect_error:
            yield from _of_invalid_models(observations)
        elif any(each.failure for each in observations):
            yield from _of_valid_models(observations)


def _of_valid_models(observations: Sequence[Observation]) -> Iterator[Finding]:
    """Groups the cases that fail in their first mode (sync, if it ran), and then the rest."""
    firsts: dict[str, Observation] = {}
    others: dict[Observation, list[Observation]] = defaultdict(list)
    for observation in sorted(observations, key=lambda each: each.mode != Mode.SYNC):
        first = firsts.setdefault(observation.id, observation)
        if first is not observation:
            others[first].append(observation)
    clusterer = FailureClusterer(list(firsts.values()))
    for failures in _by_symptom(firsts.values()):
        for group in clusterer.groups(failures):
            failed, passed = _evidence(group)
            again = [each for first in failed for each in others.get(first, ())]
            if repeated := [each for each in again if each.failure]:
                failed += repeated
            modes = [] if repeated or len(again) < 2 else sorted({each.mode for each in failed})
            if not modes:
                passed += [each for each in again if not each.failure]
                later = (each for first in passed for each in others.get(first, ()))
                passed += [each for each in later if not each.failure]
            yield _describe(group, failed, passed, modes)
    yield from _of_modes([o for first, rest in others.items() if not first.failure for o in rest])


def _of_modes(observations: Sequence[Observation]) -> Iterator[Finding]:
    """Groups the failures of cases that passed in their first mode."""
    for failures in _by_symptom(observations):
        for modes in _modes_failing_together(failures):
            clusterer = FailureClusterer([each for each in observations if each.mode in modes])
            for group in clusterer.across_operations([o for o in failures if o.mode in modes]):
                failed, passed = _evidence(group)
                seen = sorted({each.mode for each in failed})
                passed = [each for each in passed if each.mode in seen]
                yield _describe(group, failed, passed, seen)


def _modes_failing_together(failures: Iterable[Observation]) -> list[list[str]]:
    """Returns sets of modes that mostly fail on the same cases."""
    cases = defaultdict(set)
    for observation in failures:
        cases[observation.mode].add(observation.id)
    together: dict[str, list[str]] = {}
    for mode, own in cases.items():
        alike = (m for m in together if len(own & cases[m]) > OVERLAP * len(own | cases[m]))
        together.setdefault(next(alike, mode), []).append(mode)
    return list(together.values())


def _by_symptom(observations: Iterable[Observation]) -> list[list[Observation]]:
    """Sorts failures by verdict. Wrong answers of all kinds go together, as one fault gives any."""
    kinds = defaultdict(list)
    for observation in observations:
        if result := observation.failure:
            is_wrong = result.verdict is Verdict.IMPRECISE or result.symptom is Symptom.UNWRITTEN
            kinds[Verdict.MISMATCH if is_wrong else result.verdict].append(observation)
    return list(kinds.values())


def _evidence(group: Group) -> tuple[list[Observation], list[Observation]]:
    """Returns the group's failures, and the passes that meet its condition."""
    rows = group.meeting(group.condition)
    passed = {o: None for part, each in rows for o in part.table.members(each & part.table.passes)}
    return group.members + group.explained_graphs, list(passed)


def _describe(
    group: Group, failed: Sequence[Observation], passed: Sequence[Observation], modes: Sequence[str]
) -> Finding:
    """Puts a group into words. `modes` are named if the failures are limited to them."""
    in_modes = [f"only in mode {one_of(modes)}"] if modes else []
    if failed[0].is_graph and len({each.id for each in failed}) == 1:
        # Any single graph has some term to itself, which would blame an innocent operation.
        own = failed[0].result.ops
        condition = ", ".join(["in one graph", *in_modes])
        return _finding(failed, [], own, _list_operations(own), condition)
    ops = sorted(part.table.op for part in group.parts)
    by_failures = sorted(group.parts, key=lambda part: (-part.failures.bit_count(), part.table.op))
    subject = _list_operations([part.table.op for part in by_failures])
    if ANY_OPERATION in ops:
        ops = sorted({op for each in failed for op in each.result.ops})
        subject = "any operation"
    terms = sorted(group.condition)
    clauses = [term.text for term in terms if term.is_type]
    if not clauses and any(word in term.text for term in terms for word in QUANTIZATION_WORDS):
        clauses += [term.text for term in group.shared if term.text == "quantized"]
    clauses += in_modes
    if rest := " and ".join(term.text for term in terms if not term.is_type):
        clauses.append(f"only when {rest}")
    condition = ", ".join(clauses) or _frequency(len(failed), len(passed))
    return _finding(failed, passed, tuple(ops), subject, condition)


def _frequency(failed: int, passed: int) -> str:
    if failed > passed:
        return "in most cases" if passed else "always"
    return "with no condition found"


def _list_operations(ops: Sequence[str]) -> str:
    """Lists operations in words, or only the first few where there are many."""
    if len(ops) > MAX_NAMED:
        return f"{', '.join(ops[:3])} and {len(ops) - 3} more operations"
    ops = sorted(ops)
    return " and ".join(filter(None, [", ".join(ops[:-1]), ops[-1]]))


def _of_invalid_models(observations: Iterable[Observation]) -> Iterator[Finding]:
    """Groups by the kind of invalid operand, because a driver checks each kind in one place."""
    kinds = defaultdict(list)
    for observation in observations:
        slot = getattr(OPERATIONS.get(observation.op), _invalid_slot(observation), None)
        kinds[type(slot) if isinstance(slot, Param) else None].append(observation)
    for kind, alike in kinds.items():
        for failed in _by_symptom(alike):
            ops = sorted({each.op for each in failed})
            slots = sorted({_invalid_slot(each) for each in failed})
            passed = [each for each in alike if not each.failure and each.op in ops]
            condition = "an invalid model"
            if all(slots) and (kind or len(slots) == 1):
                passed = [each for each in passed if _invalid_slot(each) in slots]
                condition = f"an invalid {one_of(slots)}"
            yield _finding(failed, passed, tuple(ops), _list_operations(ops), condition)


def _invalid_slot(observation: Observation) -> str:
    return str(dict(observation.uses[0][1]).get("invalid", ""))


def _finding(
    failed: Sequence[Observation],
    passed: Sequence[Observation],
    ops: tuple[str, ...],
    subject: str,
    condition: str,
) -> Finding:
    def order(observation: Observation) -> tuple[object, ...]:
        result = observation.result
        is_atypical = result.verdict != verdict, result.mode != Mode.SYNC, observation.is_graph
        return bool(result.known), is_atypical, result.size

    verdict = Counter(each.result.verdict for each in failed).most_common(1)[0][0]
    failed = sorted(failed, key=lambda each: (order(each), each.id, each.mode))
    smallest = failed[0].result
    return Finding(
        target=smallest.target,
        ops=ops,
        subject=subject,
        condition=condition,
        count=len(failed),
        total=len(failed) + len(passed),
        verdict=verdict,
        case=smallest.id,
        mode=smallest.mode,
        message=smallest.message,
        evidence=smallest.evidence,
        pattern=shared_pattern(failed),
        known=all(each.result.known for each in failed),
        expect_error=smallest.expect_error,
        members=tuple((each.id, each.mode) for each in failed),
        passes=tuple((each.id, each.mode) for each in passed),
    )
