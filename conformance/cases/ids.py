"""Relates a case's id to its file, since an id starts below whichever folder was given."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

SUFFIXES = (".yaml", ".yml")
PYTEST_SEPARATOR = re.compile(r"\.ya?ml::", re.IGNORECASE)


class CaseFile(NamedTuple):
    """A CaseFile has a `prefix` for its cases' ids: its path below a given folder, or its stem."""

    path: Path
    prefix: str
    keeps_ids: bool = False
    """Whether an entry's `id` counts. Among other files it might not be unique."""

    @classmethod
    def of(cls, case_id: str, path: str) -> Self:
        """Returns the file that a loaded case came from."""
        endings = reversed(_path_endings(path))
        return cls(Path(path), next((e for e in endings if case_id.startswith(f"{e}/")), ""))

    @property
    def folders(self) -> tuple[str, ...]:
        """What its ids would start with, had a higher folder been given: "b/", "a/b/" and so on."""
        longer = (e for e in _path_endings(str(self.path)) if e.endswith(f"/{self.prefix}"))
        return tuple(each.removesuffix(self.prefix) for each in longer)


@lru_cache(maxsize=1024)
def _path_endings(path: str) -> tuple[str, ...]:
    """Returns a file's stem, and then that with one more of its folders each time."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its name.
    parts = *whole.parent.parts[1:], whole.stem
    return tuple("/".join(parts[start:]) for start in reversed(range(len(parts))))


def file_part(case_id: str) -> str:
    """Returns the part of an id that names its file, where only the id is known."""
    return re.sub(r"\[[^/]*?(=.*)?\]$", "", case_id).rpartition("/")[0]
