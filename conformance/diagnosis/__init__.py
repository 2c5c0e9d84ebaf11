"""Groups failures by the simplest condition that separates them from the cases that passed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from conformance.diagnosis.finding import Finding, findings_json
from conformance.results.records import Result

if TYPE_CHECKING:
    from conformance.results.reader import Run

__all__ = ["Finding", "diagnose", "findings", "findings_json"]


def findings(run: "Run") -> list[Finding]:
    return run.findings


def diagnose(results: Iterable[Result]) -> list[Finding]:
    """Every failure is in exactly one finding.

    The largest come first; after them those about invalid models, and then the known ones.
    """
    # Most runs have no failure, and start sooner without it.
    from conformance.diagnosis.analysis import all_findings

    found = all_findings(results)
    return sorted(found, key=lambda f: (f.known, f.expect_error, -f.count, f.target, f.title))
