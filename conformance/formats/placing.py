"""Puts what was made of one file or case into the --out folder: all of it, or none."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from conformance.errors import ConformanceError
from conformance.formats.errors import FormatError


class Report(NamedTuple):
    """How many cases went into `path`, and a message for each thing that was left out."""

    path: Path
    cases: int
    problems: list[str]


@contextmanager
def staged(path: Path, out: Path, *, force: bool) -> Iterator[Path]:
    """Gives a path to write to. That file, and any beside it, then move to where `path` is."""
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
def noting(subject: object, problems: list[str]) -> Iterator[None]:
    """What goes wrong with one file or case stops no other."""
    try:
        yield
    except ConformanceError as error:
        problems.append(about(subject, error))
    except OSError as error:
        where = "" if error.filename in (None, str(subject)) else f": {error.filename}"
        problems.append(about(subject, f"{error.strerror or error}{where}"))
    except MemoryError:
        problems.append(about(subject, "out of memory"))


def about(subject: object, problem: object) -> str:
    """A message that starts with a line number joins the file's name, as editors expect."""
    line = getattr(problem, "line", None)
    return f"{subject}:{line}: {problem}" if line else f"{subject}: {problem}"


def _require_free(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise FormatError(f"{path} is a folder; choose another --out")
    if os.path.lexists(path) and not force:
        raise FormatError(f"{path} already exists; give --force to overwrite it")
