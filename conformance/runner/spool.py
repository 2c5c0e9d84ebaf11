"""The temporary folder in which a run's cases wait. The next run removes that of a killed one."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from conformance.locks import try_lock

_PREFIX = "conformance-spool-"


@contextmanager
def spool_folder() -> Iterator[Path]:
    """Its lock comes first, so a folder whose lock is free belongs to no living run."""
    parent = Path(tempfile.gettempdir())
    for old in parent.glob(_PREFIX + "[0-9a-f]" * 16):
        if held := try_lock(_lock_of(old)):
            _remove(old, held)
    folder = parent / (_PREFIX + secrets.token_hex(8))
    held = try_lock(_lock_of(folder))
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        _remove(folder, held)


def _lock_of(folder: Path) -> Path:
    return folder.with_suffix(".lock")


def _remove(folder: Path, held: Connection | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if held:
        held.close()
    with suppress(OSError):
        _lock_of(folder).unlink()
