"""Defines the errors of importing and exporting."""

from collections.abc import Iterator
from contextlib import contextmanager

from conformance.errors import UsageError


class FormatError(UsageError):
    """A file can't be imported, or a case exported. Whoever reports the error names which one."""


@contextmanager
def as_format_error(*kinds: type[Exception], prefix: str = "") -> Iterator[None]:
    """Turns an error of one of these kinds into a FormatError, with `prefix` before its message."""
    try:
        yield
    except kinds as error:
        raise FormatError(f"{prefix}{error}") from None


@contextmanager
def requires_extra(extra: str) -> Iterator[None]:
    """Turns a failed import of an optional library into advice on installing its extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in the clone of nnapi-conformance, run: pip install ".[{extra}]"'
        raise UsageError(f"this needs {error.name}; {advice}") from None


class Remark(FormatError):
    """A Remark is something that a user should know of an import that left nothing out."""
