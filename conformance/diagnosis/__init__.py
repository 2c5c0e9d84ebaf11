"""States conditions, learns them from passes and failures, and groups a run's failures by them."""

from functools import lru_cache

from conformance.diagnosis.analysis import diagnose
from conformance.diagnosis.explanation import Explanation, read_explanations
from conformance.diagnosis.finding import Finding, findings_json
from conformance.results import Run

__all__ = ["Finding", "diagnose", "findings_json", "findings_of"]


def findings_of(run: Run) -> list[Finding]:
    """Returns a run's findings, in the report's order. Every failure is in exactly one.

    Those of a `check` begin with the model's first wrong layer.
    """
    return _findings(run, tuple(read_explanations(run.folder)))


@lru_cache(maxsize=4)  # The report and the summary both ask about one run.
def _findings(run: Run, explanations: tuple[Explanation, ...]) -> list[Finding]:
    failing = {name for name, tally in run.tallies.items() if tally.failed}
    results = (result for result in run.results() if result.target in failing)
    found = diagnose(results, explanations) if failing else []
    layers = ((name, each.layer(each.first_wrong_layer)) for name, each in run.models.items())
    first = {(name, layer.result) for name, layer in layers if layer}
    return sorted(found, key=lambda f: first.isdisjoint((f.target, id_) for id_, _ in f.members))
