"""From results to findings: which failures may be compared, and what is said of each group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from conformance.judge import Verdict
from conformance.ops import OPERATIONS
from conformance.ops.definition.params import Param
from conformance.phrases import one_of
from conformance.results.findings.blame import Inquiry
from conformance.results.findings.finding import Finding
from conformance.results.findings.groups import Group, Part
from conformance.results.findings.patterns import NEVER_WRITTEN, shared_pattern
from conformance.results.findings.table import ANY
from conformance.results.findings.trials import Trial, records_by_target
from conformance.results.records import Result
from conformance.targets.protocol import Mode

OF_QUANTIZATION = ("scale", "zero point", "multiplier")
MOST_NAMED = 5
OVERLAP = 0.5
"""Two modes share a fault if more of their failures than this are of the same cases."""


def all_findings(results: Iterable[Result]) -> Iterator[Finding]:
    for record in records_by_target(results).values():
        if any(trial.failure for trial in record.valid):
            yield from _of_valid_models(record.valid)
        yield from _of_invalid_models(record.invalid)


def _of_valid_models(trials: Sequence[Trial]) -> Iterator[Finding]:
    """A case's first mode, which is sync if that ran, tells whether the case itself fails."""
    firsts: dict[str, Trial] = {}
    others: dict[Trial, list[Trial]] = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: trial.mode != Mode.SYNC):
        first = firsts.setdefault(trial.id, trial)
        if first is not trial:
            others[first].append(trial)
    inquiry = Inquiry(list(firsts.values()))
    for failures in _by_symptom(firsts.values()):
        for group in inquiry.groups(failures):
            failed, passed = _evidence(group)
            again = [each for trial in failed for each in others.get(trial, ())]
            if repeated := [each for each in again if each.failure]:
                failed += repeated
            modes = [] if repeated or len(again) < 2 else sorted({each.mode for each in failed})
            if not modes:
                passed += [each for each in again if not each.failure]
                passed += [e for trial in passed for e in others.get(trial, ()) if not e.failure]
            yield _described(group, failed, passed, modes)
    yield from _of_modes([t for first, rest in others.items() if not first.failure for t in rest])


def _of_modes(trials: Sequence[Trial]) -> Iterator[Finding]:
    """Of cases that passed in their first mode."""
    for failures in _by_symptom(trials):
        for modes in _failing_together(failures):
            inquiry = Inquiry([trial for trial in trials if trial.mode in modes])
            for group in inquiry.across_operations([t for t in failures if t.mode in modes]):
                failed, passed = _evidence(group)
                seen = sorted({trial.mode for trial in failed})
                passed = [trial for trial in passed if trial.mode in seen]
                yield _described(group, failed, passed, seen)


def _failing_together(failures: Iterable[Trial]) -> list[list[str]]:
    cases = defaultdict(set)
    for trial in failures:
        cases[trial.mode].add(trial.id)
    together: dict[str, list[str]] = {}
    for mode, own in cases.items():
        alike = (m for m in together if len(own & cases[m]) > OVERLAP * len(own | cases[m]))
        together.setdefault(next(alike, mode), []).append(mode)
    return list(together.values())


def _by_symptom(trials: Iterable[Trial]) -> list[list[Trial]]:
    """The failures. One fault may give any kind of wrong answer, but seldom a crash as well."""
    kinds = defaultdict(list)
    for trial in trials:
        if result := trial.failure:
            is_wrong = result.verdict is Verdict.IMPRECISE or NEVER_WRITTEN in result.message
            kinds[Verdict.MISMATCH if is_wrong else result.verdict].append(trial)
    return list(kinds.values())


def _evidence(group: Group) -> tuple[list[Trial], list[Trial]]:
    """The group's failures, and the passes that meet its condition."""
    rows = zip(group.parts, group.meeting(group.condition), strict=True)
    passed = {t: None for (table, _, _), each in rows for t in table.members(each & table.passes)}
    return group.members + group.followers, list(passed)


def _described(
    group: Group, failed: Sequence[Trial], passed: Sequence[Trial], modes: Sequence[str]
) -> Finding:
    in_modes = [f"only in mode {one_of(modes)}"] if modes else []
    if failed[0].is_graph and len({trial.id for trial in failed}) == 1:
        # Some term is true of any one graph alone, and would blame a bystander.
        own = failed[0].result.ops
        return _finding(failed, [], own, _named(own), ", ".join(["in one graph", *in_modes]))
    ops = sorted(part.table.op for part in group.parts)
    subject = _named([part.table.op for part in sorted(group.parts, key=_fewest_last)])
    if ANY in ops:
        ops = sorted({op for trial in failed for op in trial.result.ops})
        subject = "any operation"
    terms = sorted(group.condition)
    clauses = [term.text for term in terms if term.is_type]
    if not clauses and any(word in term.text for term in terms for word in OF_QUANTIZATION):
        clauses += [term.text for term in group.shared if term.text == "quantized"]
    clauses += in_modes
    if rest := " and ".join(term.text for term in terms if not term.is_type):
        clauses.append(f"only when {rest}")
    condition = ", ".join(clauses) or _frequency(len(failed), len(passed))
    return _finding(failed, passed, tuple(ops), subject, condition)


def _fewest_last(part: Part) -> tuple[int, str]:
    return -part.failures.bit_count(), part.table.op


def _frequency(failed: int, passed: int) -> str:
    if failed > passed:
        return "in most cases" if passed else "always"
    return "with no condition found"


def _named(ops: Sequence[str]) -> str:
    """Of many, the first few."""
    if len(ops) > MOST_NAMED:
        return f"{', '.join(ops[:3])} and {len(ops) - 3} more operations"
    ops = sorted(ops)
    return " and ".join(filter(None, [", ".join(ops[:-1]), ops[-1]]))


def _of_invalid_models(trials: Iterable[Trial]) -> Iterator[Finding]:
    """By the kind of operand that is invalid, because a driver checks each kind in one place."""
    kinds = defaultdict(list)
    for trial in trials:
        slot = getattr(OPERATIONS.get(trial.steps[0][0]), _invalid_slot(trial), None)
        kinds[type(slot) if isinstance(slot, Param) else None].append(trial)
    for kind, alike in kinds.items():
        for failed in _by_symptom(alike):
            ops = sorted({trial.steps[0][0] for trial in failed})
            slots = sorted({_invalid_slot(trial) for trial in failed})
            passed = [trial for trial in alike if not trial.failure and trial.steps[0][0] in ops]
            condition = "an invalid model"
            if all(slots) and (kind or len(slots) == 1):
                passed = [trial for trial in passed if _invalid_slot(trial) in slots]
                condition = f"an invalid {one_of(slots)}"
            yield _finding(failed, passed, tuple(ops), _named(ops), condition)


def _invalid_slot(trial: Trial) -> str:
    return str(dict(trial.steps[0][1]).get("invalid", ""))


def _finding(
    failed: Sequence[Trial],
    passed: Sequence[Trial],
    ops: tuple[str, ...],
    subject: str,
    condition: str,
) -> Finding:
    def order(trial: Trial) -> tuple[object, ...]:
        result = trial.result
        is_atypical = result.verdict != verdict, result.mode != Mode.SYNC, trial.is_graph
        return bool(result.known), is_atypical, result.size

    verdict = Counter(trial.result.verdict for trial in failed).most_common(1)[0][0]
    failed = sorted(failed, key=lambda trial: (order(trial), trial.id, trial.mode))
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
        known=all(trial.result.known for trial in failed),
        expect_error=smallest.expect_error,
        members=tuple((trial.id, trial.mode) for trial in failed),
        passes=tuple((trial.id, trial.mode) for trial in passed),
    )
