"""Writes the files for one source or case into the --out folder, once they are all complete."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from conformance.errors import ConformanceError
from conformance.formats.errors import FormatError


class WriteResult(NamedTuple):
    """A WriteResult counts the cases written to `path`, and says what was left out."""

    path: Path
    cases: int
    problems: list[str]
    remarks: Sequence[str] = ()


@contextmanager
def atomic_write(path: Path, out: Path, *, force: bool) -> Iterator[Path]:
    """Yields a temporary path in the folder `out`, for a file that is to end up at `path`.

    On success that file, and any written beside it, move to `path`'s folder, which is `out` or lies
    below it. They move one at a time, the main file last, so it never appears without the others.
    """
    _require_free(path, force=force)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as folder:
        yield Path(folder, path.name)
        files = sorted(Path(folder).iterdir(), key=lambda file: file.name == path.name)
        for file in files:
            _require_free(path.with_name(file.name), force=force)
        for file in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            file.replace(path.with_name(file.name))


@contextmanager
def collect_errors(subject: object, problems: list[str]) -> Iterator[None]:
    """Adds an error to `problems` instead of raising it, so that one bad file stops no other."""
    try:
        yield
    except ConformanceError as error:
        problems.append(prefixed(subject, error))
    except OSError as error:
        where = "" if error.filename in (None, str(subject)) else f": {error.filename}"
        problems.append(prefixed(subject, f"{error.strerror or error}{where}"))
    except MemoryError:
        problems.append(prefixed(subject, "out of memory"))


def prefixed(subject: object, problem: object) -> str:
    """Returns "subject: problem", or "subject:line: problem", as editors expect it."""
    line = getattr(problem, "line", None)
    return f"{subject}:{line}: {problem}" if line else f"{subject}: {problem}"


def _require_free(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise FormatError(f"{path} is a folder; choose another --out")
    if os.path.lexists(path) and not force:
        raise FormatError(f"{path} already exists; give --force to overwrite it")
