"""Runs cases from YAML text on an open target."""

from conformance import load_cases
from conformance.evaluate import evaluate_cases
from tests.support import write_cases


def cases_of(folder, entries):
    return load_cases(write_cases(folder / "cases.yaml", entries))


def results_on(target, cases, **options):
    """Returns the results by each case's name and labels."""
    results = (judged.result for judged in evaluate_cases(cases, target, **options))
    return {result.id.rpartition("/")[2]: result for result in results}


def verdicts(results):
    return {name: result.verdict for name, result in results.items()}
