"""Groups failures by the simplest condition that separates them from the cases that passed."""

from functools import lru_cache

from conformance.diagnosis.finding import Finding, findings_json
from conformance.results import Run

__all__ = ["Finding", "findings_json", "findings_of"]


@lru_cache(maxsize=4)  # The report, the summary and the reducer all ask about one run.
def findings_of(run: Run) -> list[Finding]:
    """Returns a run's findings, in the report's order. Every failure is in exactly one."""
    failing = {name for name, tally in run.tallies.items() if tally.failed}
    if not failing:  # Most runs have no failure, and start sooner without this import.
        return []
    from conformance.diagnosis.analysis import diagnose

    return diagnose(result for result in run.results() if result.target in failing)
