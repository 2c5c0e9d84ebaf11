"""Mistakes in case files: what is wrong, and where."""

import difflib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from conformance.errors import UsageError
from conformance.limits import LimitError
from conformance.phrases import one_of

KeyPath: TypeAlias = tuple[str | int, ...]
"""The keys and list positions that lead from a case to one of its values."""

LONGEST_QUOTE = 60
MOST_OPTIONS_LISTED = 20
MOST_OPTIONS_SEARCHED = 200


class Location(NamedTuple):
    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Mistake(NamedTuple):
    location: Location
    case: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (str(self.location), self.case, self.message)))


class CaseError(UsageError):
    """Case files hold mistakes. `mistakes` has them all."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__("\n".join(map(str, mistakes)))
        self.mistakes = list(mistakes)


class Problem(Exception):
    """A mistake inside one case, at a path that is relative until `Problems.under` extends it."""

    def __init__(self, message: str, *path: str | int, at_key: bool = False) -> None:
        super().__init__(message)
        self.path: KeyPath = path
        self.at_key = at_key


class Problems(list[Problem]):
    def under(self, *path: str | int) -> "_Collector":
        """For a `with` block: collect what it raises, and go on."""
        return _Collector(self, path)


class _Collector(NamedTuple):
    problems: Problems
    path: KeyPath

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, LimitError):
            error = Problem(str(error))
        if isinstance(error, Problem):
            error.path = self.path + error.path
            self.problems.append(error)
        return isinstance(error, Problem)


def quoted(value: object) -> str:
    """A user's value, short, and spelled as YAML would."""
    text = repr(value)
    text = {"True": "true", "False": "false", "None": "null"}.get(text, text)
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def unknown(noun: str, name: str, options: Iterable[str]) -> str:
    by_lower_case = {
        option.lower(): option for option in reversed(list(islice(options, MOST_OPTIONS_SEARCHED)))
    }
    for nearest in difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"unknown {noun} {name}; did you mean {by_lower_case[nearest]}?"
    if not 0 < len(by_lower_case) <= MOST_OPTIONS_LISTED:
        return f"unknown {noun} {name}"
    return f"unknown {noun} {name}; expected {one_of(reversed(by_lower_case.values()))}"
