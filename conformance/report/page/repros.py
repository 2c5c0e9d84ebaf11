"""Reads a run's reduced cases and their twins, and marks where the two differ."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from conformance.diagnosis import Finding
from conformance.results import Result
from conformance.results.evidence import failure_digest
from conformance.results.records import REDUCED_FOLDER, TWINS_FOLDER

MOST_CHARACTERS = 20_000
MOST_COMPARED_WORDS = 1000
_REMARKS = re.compile(r"\A(#.*\n)+|^    description: .*\n(      .*\n)*", re.MULTILINE)
"""These lines of a case file say what the page says beside it."""


class CaseFiles(NamedTuple):
    """CaseFiles are a case file's text, and the paths below the run's folder of all its files."""

    text: str
    files: Sequence[str]

    def shown(self, parts: Sequence[str] = ()) -> dict[str, object]:
        """Returns it for the viewer. `parts` are in turn plain and marked."""
        return {
            "text": self.text[:MOST_CHARACTERS],
            "parts": parts or [self.text[:MOST_CHARACTERS]],
            "is_cut": len(self.text) > MOST_CHARACTERS,
            "needs_files": any(each.endswith(".npy") for each in self.files),
            "files": self.files,
        }


class Repro(NamedTuple):
    """A Repro is a finding's reduced case, which gave `message` in `mode`, and perhaps its twin."""

    reduced: CaseFiles
    mode: str
    message: str = ""
    twin: CaseFiles | None = None
    difference: str = ""

    def shown(self) -> dict[str, object]:
        sides = [each for each in (self.reduced, self.twin) if each]
        texts = [_REMARKS.sub("", each.text[:MOST_CHARACTERS]) for each in sides]
        parts = _marked(*texts) if self.twin else [texts * bool(self.message)]
        shown = dict(zip(("reduced", "twin"), map(CaseFiles.shown, sides, parts), strict=False))
        return self._asdict() | shown


class Repros:
    """Finds the reduced cases in a run's folder. Each file's name ends in its failure's hash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files = {
            name: sorted(each.name for each in folder.glob(f"{name}/*") if is_plain_file(each))
            for name in (REDUCED_FOLDER, TWINS_FOLDER)
        }
        cases = (Path(name) for name in self._files[REDUCED_FOLDER] if name.endswith(".yaml"))
        self._by_hash = {_hash_in(path.stem): path.name for path in cases}

    def of_failure(self, failure: Result) -> dict[str, object] | None:
        reduced = self._reduced(failure)
        return reduced.shown() if reduced else None

    def of_finding(self, finding: Finding, reduced_failure: Result | None) -> Repro | None:
        """Returns the case that its experiments reduced, or else that of one of its failures."""
        explanation = finding.explanation
        if explanation and (own := self._case(REDUCED_FOLDER, "".join(explanation.reduced[:1]))):
            twin = self._case(TWINS_FOLDER, explanation.passing_twin)
            return Repro(own, explanation.mode, explanation.message, twin, explanation.difference)
        if reduced_failure and (reduced := self._reduced(reduced_failure)):
            return Repro(reduced, reduced_failure.mode)
        return None

    def _reduced(self, failure: Result) -> CaseFiles | None:
        """Returns the failure's reduced case, or that of the failure whose folder it shares."""
        hashes = (failure_digest(failure), _hash_in(failure.evidence)) if self._by_hash else ()
        return self._case(REDUCED_FOLDER, next(filter(None, map(self._by_hash.get, hashes)), ""))

    def _case(self, folder: str, stored: str) -> CaseFiles | None:
        """Reads a case file by its name alone, so that a stored path can't lead out of the run."""
        path = self._folder / folder / Path(stored).name
        if not stored or path.name not in self._files[folder]:
            return None
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MOST_CHARACTERS + 1)
        except OSError:
            return None
        beside = (name for name in self._files[folder] if name.startswith(f"{path.stem}."))
        return CaseFiles(text, [f"{folder}/{name}" for name in dict.fromkeys([path.name, *beside])])


def is_plain_file(path: Path) -> bool:
    """A link is never followed, as it could bring any file of this computer into the report."""
    return path.is_file() and not path.is_symlink() and not path.parent.is_symlink()


def _hash_in(name: str) -> str:
    return name.rpartition("-")[2]


def _marked(first: str, second: str) -> list[list[str]]:
    """Cuts each of two texts into parts, which are in turn common to both and its own."""
    sides: list[list[str]] = [[""], [""]]
    lines = (text.splitlines(keepends=True) for text in (first, second))
    for is_equal, stretches in _compared(*lines):
        words = [re.findall(r"[\w.-]+|\s+|.", each) for each in stretches]
        is_short = not is_equal and max(map(len, words)) <= MOST_COMPARED_WORDS
        for is_same, texts in _compared(*words) if is_short else [(is_equal, stretches)]:
            for parts, text in zip(sides, texts, strict=True):
                if is_same or parts[-1].endswith("- name: "):  # The names always differ.
                    parts[-1] += text
                elif text:
                    parts.extend([text, ""])
    return sides


def _compared(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[bool, list[str]]]:
    for tag, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        yield tag == "equal", ["".join(first[a:b]), "".join(second[c:d])]
