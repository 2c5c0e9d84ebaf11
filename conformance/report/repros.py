"""Reads a run's reduced cases and their twins, for the report to show."""

from collections import defaultdict
from pathlib import Path

from conformance.diagnosis.explanation import Explanation
from conformance.results import Result
from conformance.results.evidence import failure_digest
from conformance.results.records import REDUCED_FOLDER, TWINS_FOLDER

MOST_CHARACTERS = 20_000


class Repros:
    """Finds the reduced cases in a run's folder. Each file's name ends in its failure's hash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        paths = sorted(folder.glob(f"{REDUCED_FOLDER}/*.yaml"))
        self._by_hash = {_hash_in(path.stem): path.name for path in paths}

    def of_failure(self, failure: Result) -> dict[str, object] | None:
        """Returns the failure's reduced case, or that of the failure whose folder it shares."""
        hashes = failure_digest(failure), _hash_in(failure.evidence)
        name = next(filter(None, map(self._by_hash.get, hashes)), "")
        return self._case(REDUCED_FOLDER, name)

    def of_explanation(self, explanation: Explanation | None) -> dict[str, object] | None:
        if not explanation:
            return None
        by_subject = defaultdict(list)
        for subject, new in explanation.irrelevant:
            by_subject[subject].append(new)
        return vars(explanation) | {
            "condition": None,
            "has_condition": bool(explanation.condition),
            "irrelevant": [(subject, "; ".join(news)) for subject, news in by_subject.items()],
            "reduced": self._case(REDUCED_FOLDER, next(iter(explanation.reduced), "")),
            "twin": self._case(TWINS_FOLDER, explanation.passing_twin),
        }

    def _case(self, folder: str, stored: str) -> dict[str, object] | None:
        """Reads a case file by its name alone, so that a stored path can't lead out of the run."""
        path = self._folder / folder / Path(stored).name
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MOST_CHARACTERS + 1)
        except (OSError, ValueError):
            return None
        programs = (path.with_suffix(suffix) for suffix in (".c", ".py"))
        return {
            "text": text[:MOST_CHARACTERS],
            "is_cut": len(text) > MOST_CHARACTERS,
            "yaml": f"{folder}/{path.name}",
            "program": next((f"{folder}/{each.name}" for each in programs if each.is_file()), None),
        }


def _hash_in(name: str) -> str:
    return name.rpartition("-")[2]
