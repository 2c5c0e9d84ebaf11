"""Collects the mistakes in case files, so that a user sees all of them at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from conformance.cases.case import Location
from conformance.errors import UsageError
from conformance.graphs.errors import FieldError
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

    @contextmanager
    def under(self, *path: str | int) -> Iterator[None]:
        """Collects what a `with` block raises, and puts `path` in front of its own path."""
        try:
            yield
        except LimitError as error:
            self.append(FieldError(str(error), *path))
        except FieldError as error:
            error.path = path + error.path
            self.append(error)
