"""Each run's folder on the phone, and sweeping away those of runs that died."""

import re
import secrets
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from conformance.locks import try_lock
from conformance.targets.android.connection import Connection

PARENT = "/data/local/tmp"  # The one place where adb's user may run a program of its own.
_PREFIX = "nnapi-conformance-"
NAME_PATTERN = f"{_PREFIX}[0-9a-f]{{16}}"
_STALE_SECONDS = 2 * 3600


class Folder:
    """While its run lives, that run holds a lock on a file of the same name on the host."""

    def __init__(self, name: str = "") -> None:
        self.name = name or _PREFIX + secrets.token_hex(8)
        self._lock: sqlite3.Connection | None = None
        self.path = f"{PARENT}/{self.name}"
        # The shim may be dead already, and its id another program's: this very shell's, even,
        # whose command line the brackets keep from matching.
        self._is_busy = (
            f"read pid since <{self.path}/pid && grep -q {self.path}/shi[m] /proc/$pid/cmdline"
        )

    @property
    def kill_command(self) -> str:
        """The shim's worker dies with it."""
        return f"{self._is_busy} && kill -9 $pid; true"

    @property
    def remove_command(self) -> str:
        return f"{self.kill_command}; rm -rf {self.path}"

    def claim(self) -> bool:
        with suppress(OSError):  # There may be no temporary folder.
            self._lock = try_lock(self._lock_file)
        return bool(self._lock)

    def close(self) -> None:
        if self._lock:
            self._lock.close()

    def forget(self) -> None:
        """Call it once the phone is rid of the folder."""
        with suppress(OSError):
            self._lock_file.unlink()

    def sweep(self, connection: Connection, idle_seconds: int) -> None:
        """Only age tells that the run of another computer has died."""
        if self._began_here():
            with closing(self):
                if not self.claim():
                    return
            connection.run(self.remove_command)
            self.forget()
        elif idle_seconds > _STALE_SECONDS:
            connection.run(f"{self._is_busy} || rm -rf {self.path}; true")

    def _began_here(self) -> bool:
        with suppress(OSError):
            return self._lock_file.exists()
        return False

    @property
    def _lock_file(self) -> Path:
        return Path(tempfile.gettempdir(), f"{self.name}.lock")


def sweep(connection: Connection) -> bool:
    """Removes dead runs' folders, and tells whether any other run had one.

    A folder's time is that of its last push or launch.
    """
    reply = connection.run(f"date +now=%s; stat -c '%Y %n' {PARENT}/{_PREFIX}*; true")
    now = re.search(r"^now=(\d{1,20})$", reply, re.MULTILINE)
    listed = re.findall(rf"^(\d{{1,20}}) {PARENT}/({NAME_PATTERN})$", reply, re.MULTILINE)
    for changed, name in listed:
        Folder(name).sweep(connection, int(now[1]) - int(changed) if now else 0)
    return bool(listed)
