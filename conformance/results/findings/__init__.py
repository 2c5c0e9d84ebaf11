"""Groups failures by the simplest condition that separates them from the cases that passed."""

from conformance.results.findings.diagnosis import diagnose, findings
from conformance.results.findings.finding import Finding, findings_json

__all__ = ["Finding", "diagnose", "findings", "findings_json"]
