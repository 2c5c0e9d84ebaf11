"""File locks that die with their process. SQLite's is the one that Python has on every host."""

import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path


def lock(path: Path) -> sqlite3.Connection:
    """Held until any thread closes it. Raises sqlite3.Error: SQLITE_BUSY, if another holds it."""
    with ExitStack() as stack:
        held = sqlite3.connect(path, timeout=0, check_same_thread=False)
        stack.enter_context(closing(held))
        held.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        stack.pop_all()
    return held


def try_lock(path: Path) -> sqlite3.Connection | None:
    with suppress(sqlite3.Error):
        return lock(path)
    return None
