"""Why a file can't be imported, or a case exported."""

from collections.abc import Iterator
from contextlib import contextmanager

from conformance.errors import UsageError


class FormatError(UsageError):
    """The message says what is wrong with one file or case. Whoever reports it names which."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of an optional library."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in the clone of nnapi-conformance, run: pip install ".[{extra}]"'
        raise UsageError(f"this needs {error.name}; {advice}") from None
