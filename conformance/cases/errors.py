"""Collects the mistakes in case files, so that a user sees all of them at once."""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.cases.case import Location
from conformance.errors import UsageError
from conformance.graphs.errors import FieldError, KeyPath
from conformance.limits import LimitError


class Mistake(NamedTuple):
    """A Mistake is one thing that is wrong in a case file, with its position and its case."""

    location: Location
    case: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (str(self.location), self.case, self.message)))


class CaseError(UsageError):
    """Raised when case files hold mistakes. `mistakes` lists them all."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__("\n".join(map(str, mistakes)))
        self.mistakes = list(mistakes)


class ErrorCollector(list[FieldError]):
    """Gathers the FieldErrors of one case, so that loading can go on after the first."""

    def under(self, *path: str | int) -> "_Collecting":
        """Collects what a `with` block raises, and puts `path` in front of its own path."""
        return _Collecting(self, path)


class _Collecting:
    """Is entered for every tensor, so it is a class: `contextmanager` is several times slower."""

    def __init__(self, errors: ErrorCollector, path: KeyPath) -> None:
        self._errors, self._path = errors, path

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, LimitError):
            error = FieldError(str(error))
        if not isinstance(error, FieldError):
            return False
        error.path = self._path + error.path
        self._errors.append(error)
        return True
