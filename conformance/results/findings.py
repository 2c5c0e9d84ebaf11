"""Failures, grouped by target, operations, type and verdict."""

from dataclasses import dataclass

from conformance.judge import Verdict
from conformance.results.run import Run


@dataclass
class Finding:
    """`case` is the first that failed in this way."""

    target: str
    ops: tuple[str, ...]
    condition: str
    verdict: Verdict
    case: str
    message: str
    count: int = 0


def findings(run: Run) -> list[Finding]:
    """The largest first."""
    groups: dict[tuple[str, tuple[str, ...], str, Verdict], Finding] = {}
    for result in run.failures():
        condition = "an invalid model" if result.expect_error else result.type
        key = result.target, result.ops, condition, result.verdict
        groups.setdefault(key, Finding(*key, result.id, result.message)).count += 1
    return sorted(groups.values(), key=lambda finding: -finding.count)
