"""Finds the case files under the paths that a user gives."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from conformance import resources
from conformance.errors import UsageError

SUFFIXES = (".yaml", ".yml")
RUN_FILE = "run.json"
"""Marks a run folder, whose saved failures are cases only when they are asked for."""


class CaseFile(NamedTuple):
    """`prefix` starts its cases' ids: its path below the folder given, or its stem."""

    path: Path
    prefix: str


def find_case_files(paths: Iterable[Path | str]) -> list[CaseFile]:
    """With no paths, the bundled suites. A file that is reached twice counts once."""
    files: dict[str, CaseFile] = {}
    for path in [*map(Path, paths)] or [resources.SUITES]:
        if path.is_dir():
            found = [
                CaseFile(file, _text(file.relative_to(path).with_suffix("").as_posix()))
                for file in _below(path)
            ]
        elif path.exists():
            found = [CaseFile(path, _text(path.stem))]
        else:
            raise UsageError(f"{path}: no such file or folder")
        if not found:
            raise UsageError(f"{path} holds no case file; those end in .yaml or .yml")
        for file in found:
            files.setdefault(os.path.realpath(file.path), file)
    return list(files.values())


def is_run_folder(folder: Path) -> bool:
    """Whether this program wrote the folder. Another program may have a run.json too."""
    try:
        header = json.loads((folder / RUN_FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(header, dict) and {"format_version", "tool_version", "cases"} <= header.keys()


def _text(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if not path.is_symlink() and not is_run_folder(path):
                yield from _below(path)
        elif path.suffix.lower() in SUFFIXES:
            yield path
