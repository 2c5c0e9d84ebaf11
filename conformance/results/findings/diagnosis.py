"""From results to findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from conformance.judge import Verdict
from conformance.results.findings.finding import Finding
from conformance.results.records import Result
from conformance.results.run import Run


def findings(run: Run) -> list[Finding]:
    return diagnose(run.results())


def diagnose(results: Iterable[Result]) -> list[Finding]:
    """Every failure is in exactly one finding. The largest come first, and known ones last."""
    failed = defaultdict(list)
    passed = Counter[object]()
    for result in results:
        condition = "an invalid model" if result.expect_error else result.type
        key = result.target, result.ops, condition
        if result.verdict.fails:
            failed[key].append(result)
        passed[key] += result.verdict is Verdict.PASS
    found = []
    for key, members in failed.items():
        members.sort(key=lambda result: result.size)
        first = members[0]
        found.append(
            Finding(
                target=first.target,
                ops=first.ops,
                subject=" and ".join(first.ops),
                condition=key[2],
                count=len(members),
                total=len(members) + passed[key],
                verdict=first.verdict,
                case=first.id,
                mode=first.mode,
                message=first.message,
                known=all(member.known for member in members),
                expect_error=first.expect_error,
                members=tuple((member.id, member.mode) for member in members),
            )
        )
    return sorted(found, key=lambda finding: (finding.known, -finding.count))
