"""Says what became of each result between two runs, and whether that is a regression."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from conformance.choices import Mode
from conformance.diagnosis import Finding, findings_of
from conformance.diagnosis.finding import ANY_OPERATION
from conformance.diagnosis.kinds import kind_of
from conformance.diff.pairing import Pairing
from conformance.judge import Verdict
from conformance.results import Result
from conformance.targets.protocol import Identity, Kind

NOT_TESTED = (Verdict.NOT_RUN, Verdict.SKIPPED)
_GRAVITY = {Verdict.IMPRECISE: 0, Verdict.UNSAFE: 2, Verdict.CRASH: 3, Verdict.TIMEOUT: 3}
"""A failure that moves up this scale is a regression. The other failures stand at 1."""


class ChangeKind(StrEnum):
    """A ChangeKind is a way in which a result can change. The first four are regressions."""

    NEW_FAULT = "new_fault"
    WIDER_FAULT = "wider_fault"  # A case that didn't fail now has a fault of the old run's.
    NEW_CASE_FAILS = "new_case_fails"  # It has a fault of the old run's.
    LOST_SUPPORT = "lost_support"
    FIXED = "fixed"
    PARTLY_FIXED = "partly_fixed"
    FAILURE_DECLINED = "failure_declined"
    GAINED_SUPPORT = "gained_support"
    KNOWN_FAULT = "known_fault"  # It fails for the first time, but nothing got worse.
    OTHER = "other"
    VANISHED = "vanished"
    ADDED = "added"

    @property
    def is_regression(self) -> bool:
        return self in ("new_fault", "wider_fault", "new_case_fails", "lost_support")


class Change(NamedTuple):
    """A Change is a result that differs between the runs. A run that lacks it has no verdict.

    `target` and `id` are the new run's names, unless only the old run has them.
    """

    kind: ChangeKind
    target: str
    id: str
    mode: str
    old: Verdict | None
    new: Verdict | None


def changes(pairing: Pairing) -> Iterator[Change]:
    """Yields every change. groups.py later tells wider faults from new, and partly fixed ones."""
    on_target = {each.name: _TargetChanges(pairing, each) for each in pairing.new.header.targets}
    for new in pairing.new.results():
        earlier = pairing.earlier(new)
        if kind := on_target[new.target].kind(earlier, new):
            was = earlier[new.mode].verdict if new.mode in earlier else None
            yield Change(kind, new.target, new.id, new.mode, was, new.verdict)
    for name, target in pairing.targets.items():
        for old in pairing.old_results(target):
            if pairing.new_id(old.id) not in pairing.new_ids[name]:
                yield Change(ChangeKind.VANISHED, name, old.id, old.mode, old.verdict, None)
    asked = set().union(*pairing.new_ids.values())
    for target in filter(pairing.is_gone, pairing.unpaired_old_targets):
        for old in pairing.old_results(target):
            if _is_accelerated(old) and (case_id := pairing.new_id(old.id)) in asked:
                kind = ChangeKind.LOST_SUPPORT
                yield Change(kind, target.name, case_id, old.mode, old.verdict, None)


def _is_accelerated(result: Result) -> bool:
    return result.executed and not result.verdict.fails


class _TargetChanges:
    """Decides the kind of each change on one target of the new run."""

    def __init__(self, pairing: Pairing, target: Identity) -> None:
        self._target, self._old_target = target, pairing.targets.get(target.name)
        old_name = self._old_target and self._old_target.name
        self._crosses_runtimes = (self._old_target or target).runtime is not target.runtime
        self._old_findings = [each for each in findings_of(pairing.old) if each.target == old_name]
        self._findings = [each for each in findings_of(pairing.new) if each.target == target.name]
        self._finding_of = {key: each for each in self._findings for key in each.members}
        olds = pairing.old_results(self._old_target) if self._old_target else ()
        failed = {(pairing.new_id(r.id), r.mode): kind_of(r) for r in olds if r.verdict.fails}
        sentences = pairing.shared_sentences(target.name)
        self._lasting = {
            id(finding)
            for finding in self._findings
            if finding.sentence in sentences or any(key in failed for key in finding.members)
        }
        self._failed = failed
        self._faults_of_modes = {
            (mode, kind)
            for (case_id, mode), kind in failed.items()
            if (case_id, Mode.SYNC) not in failed
        }

    def kind(self, earlier: Mapping[str, Result], new: Result) -> ChangeKind | None:
        """Returns how a result changed, given its case's old results by mode."""
        old = earlier.get(new.mode)
        if old and old.verdict is new.verdict:
            return None
        if new.verdict.fails:
            if old and old.verdict not in NOT_TESTED:
                return self._of_tested_failure(old, new)
            return self._of_untested_failure(new, is_new_case=not earlier)
        if not old:
            return ChangeKind.ADDED if self._old_target and not earlier else None
        if self._crosses_runtimes and Verdict.SKIPPED in (old.verdict, new.verdict):
            return None  # One of the runtimes can't express it.
        if old.verdict.fails and new.verdict is Verdict.PASS:
            is_luck = _has_unstable(self._findings, new)
            return ChangeKind.OTHER if is_luck else ChangeKind.FIXED
        if self._is_declined(new) and old.verdict.fails:
            return ChangeKind.FAILURE_DECLINED
        if self._is_declined(new) and _is_accelerated(old):
            return ChangeKind.LOST_SUPPORT
        if old.verdict is Verdict.UNSUPPORTED and _is_accelerated(new):
            return ChangeKind.GAINED_SUPPORT
        return ChangeKind.OTHER

    def _of_tested_failure(self, old: Result, new: Result) -> ChangeKind:
        if _is_unstable(self._finding_of[new.id, new.mode]) and (
            new.known or _has_unstable(self._old_findings, new)
        ):
            return ChangeKind.KNOWN_FAULT  # Such a fault strikes other cases each night.
        is_graver = _GRAVITY.get(new.verdict, 1) > _GRAVITY.get(old.verdict, 1)
        if not old.verdict.fails or (is_graver and old.verdict is not Verdict.UNSTABLE):
            return ChangeKind.NEW_FAULT
        return ChangeKind.OTHER

    def _of_untested_failure(self, new: Result, *, is_new_case: bool) -> ChangeKind:
        if new.known:
            return ChangeKind.KNOWN_FAULT
        is_old_fault = (
            id(self._finding_of[new.id, new.mode]) in self._lasting
            or self._failed.get((new.id, Mode.SYNC)) is kind_of(new)
            or (new.mode, kind_of(new)) in self._faults_of_modes
        )
        if not is_old_fault:
            return ChangeKind.NEW_FAULT
        return ChangeKind.NEW_CASE_FAILS if is_new_case else ChangeKind.KNOWN_FAULT

    def _is_declined(self, new: Result) -> bool:
        """Whether the target turned down what its predecessor, if it is a driver, was offered."""
        before, now = self._old_target, self._target
        if not before or before.kind is Kind.REFERENCE:
            return False
        if new.verdict is Verdict.SKIPPED:
            # A skip that has a stage came from the target, and not from a baseline or the case.
            return bool(new.stage) or now.feature_level < before.feature_level
        return new.verdict is Verdict.UNSUPPORTED


def _is_unstable(finding: Finding) -> bool:
    return finding.verdict is Verdict.UNSTABLE


def _has_unstable(findings: list[Finding], result: Result) -> bool:
    """Whether one of these findings says that a result's operations fail now and then."""
    return any(
        each.subject == ANY_OPERATION or not {*each.ops}.isdisjoint(result.ops)
        for each in filter(_is_unstable, findings)
    )
