"""States conditions, learns them from passes and failures, and groups a run's failures by them."""

from dataclasses import replace
from functools import lru_cache

from conformance.diagnosis.analysis import diagnose
from conformance.diagnosis.explanation import Explanation, read_explanations
from conformance.diagnosis.finding import Finding, findings_json
from conformance.results import Result, Run

__all__ = ["Finding", "diagnose", "findings_json", "findings_of"]


def findings_of(run: Run) -> list[Finding]:
    """Returns a run's findings, in the report's order. Every failure is in exactly one.

    Those of a `check` begin with the model's first wrong layer, which is its finding's example.
    """
    return _findings(run, tuple(read_explanations(run.folder)))


@lru_cache(maxsize=4)  # The report and the summary both ask about one run.
def _findings(run: Run, explanations: tuple[Explanation, ...]) -> list[Finding]:
    failing = {name for name, tally in run.tallies.items() if tally.failed}
    results = (result for result in run.results() if result.target in failing)
    found = diagnose(results, explanations) if failing else []
    layers = ((name, each.layer(each.first_wrong_layer)) for name, each in run.models.items())
    first = {(name, layer.result) for name, layer in layers if layer}
    for result in (it for it in run.failures() if (it.target, it.id) in first) if first else ():
        found = [_shown_by(result, each) for each in found]
    return sorted(found, key=lambda it: (it.target, it.case) not in first)


def _shown_by(result: Result, finding: Finding) -> Finding:
    """Makes a result the example of a finding, if it is one of its failures."""
    if result.target != finding.target or (result.id, result.mode) not in finding.members:
        return finding
    return replace(finding, case=result.id, message=result.message, evidence=result.evidence)
