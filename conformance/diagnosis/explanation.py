"""Defines an Explanation, which is what experiments showed of one failure, and stores it."""

from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import to_json

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.kinds import FailureKind
from conformance.errors import IncompleteError
from conformance.results.records import EXPLANATIONS_FILE


@dataclass(frozen=True)
class Explanation:
    """An Explanation is a line of explanations.jsonl. It is about the failure `id` in `mode`.

    Its `condition` also takes the target's other failures of this kind. It has none if the failure
    is of an invalid model, if it didn't come back every time, or if time ran out early.
    """

    target: str
    id: str
    mode: str
    kind: FailureKind
    condition: Condition | None = None
    confirmed: bool = False
    is_finished: bool = False
    """Is false where time, Ctrl-C or a lost phone ended the experiments."""
    is_unstable: bool = False
    reruns: tuple[int, int] = (0, 0)
    """How often the same case failed again, and how often it was run."""
    inside: tuple[int, int] = (0, 0)
    """How many experiments failed under the condition, and how many were run under it."""
    outside: int = 0
    """How many experiments passed outside the condition."""
    experiments: int = 0
    irrelevant: tuple[tuple[str, str], ...] = ()
    """The single changes to the reduced case after which it still failed: what, and how."""
    decisive: tuple[tuple[str, str], ...] = ()
    """Those after which it passed."""
    reduced: tuple[str, ...] = ()
    """The reduced case's files, below the run's folder. The case file is the first."""
    message: str = ""
    """What the reduced case gave."""
    passing_twin: str = ""
    difference: str = ""
    """The one change that makes the reduced case its twin."""

    @property
    def seed(self) -> tuple[str, str, str]:
        return self.target, self.id, self.mode


def read_explanations(folder: Path) -> list[Explanation]:
    """Returns a run's explanations, but for unfinished ones that were taken up again.

    A line that is cut off or damaged is left out. `reduce` then makes its experiments again.
    """
    path, found = folder / EXPLANATIONS_FILE, list[Explanation]()
    for line in path.read_bytes().removeprefix(BOM_UTF8).splitlines() if path.is_file() else ():
        with suppress(ValueError):
            new = _adapter().validate_json(line)
            found = [old for old in found if old.is_finished or old.seed != new.seed] + [new]
    return found


@cache
def _adapter() -> TypeAdapter[Explanation]:
    return TypeAdapter(Explanation)


def add_explanation(folder: Path, explanation: Explanation) -> None:
    try:
        with (folder / EXPLANATIONS_FILE).open("ab") as file:
            file.write(to_json(explanation) + b"\n")
    except OSError as error:
        raise IncompleteError(
            f"can't write {folder / EXPLANATIONS_FILE}: {error.strerror}"
        ) from None
