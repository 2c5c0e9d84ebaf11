"""Lets runs share a phone: each has a folder there, and they take turns.

Taking turns keeps a service that one run kills from spoiling another's verdicts. A run that wants
its turn writes a ticket, the phone's time, in its own folder. The earliest ticket goes first. One
that is still being written counts as the earliest, so two runs never both go.
"""

import logging
import re
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from conformance.targets.android.adb.connection import Connection

PARENT = "/data/local/tmp"  # The one place where adb's user may run a program of its own.
_PREFIX = "nnapi-conformance-"
_NAME_PATTERN = f"{_PREFIX}[0-9a-f]{{16}}"
_STALE_SECONDS = 2 * 3600
_IDLE_SECONDS = 30.0  # A run that launches nothing for so long is dead or suspended.
_LIST_RUNS = (
    f"cd {PARENT}; for run in nnapi-conformance-*; do ticket=none pid= since= busy=0; "
    "read ticket <$run/turn; read pid since <$run/pid; "
    "grep -q $run/shi[m] /proc/$pid/cmdline && busy=1; "
    'echo "$run,$ticket,$since,$busy"; done 2>/dev/null'
)

_logger = logging.getLogger(__name__)


class Folder:
    """A Folder is one run's on the phone. The run locks a file of the same name on the host."""

    def __init__(self, name: str = "") -> None:
        self.name = name or _PREFIX + secrets.token_hex(8)
        self.path = f"{PARENT}/{self.name}"
        # The shim may be dead already, and its id another program's: this very shell's, even,
        # whose command line the brackets keep from matching.
        self._is_busy = (
            f"read pid since <{self.path}/pid && grep -q {self.path}/shi[m] /proc/$pid/cmdline"
        )
        self.kill_command = f"{self._is_busy} && kill -9 $pid; true"  # The worker dies with it.
        self.remove_command = f"{self.kill_command}; rm -rf {self.path}"
        self._lock: BaseFileLock | None = None

    def claim(self) -> bool:
        """Takes the lock, and returns whether it could."""
        with suppress(OSError):  # A living run holds it, or there is no temporary folder.
            self._lock = FileLock(self._lock_file, timeout=0, thread_local=False).acquire().lock
        return bool(self._lock)

    def release(self, *, is_removed: bool) -> None:
        """Releases the lock. Its file stays for as long as the folder is on the phone."""
        if self._lock:
            with suppress(OSError):
                self._lock.release()  # On some hosts this deletes the file.
                self._lock_file.touch()
                if is_removed:
                    self._lock_file.unlink()

    def sweep(self, connection: Connection, idle_seconds: int) -> None:
        """Removes the folder if its run has died. For another computer's, only age can tell."""
        if not self._began_here():
            if idle_seconds > _STALE_SECONDS:
                connection.run(f"{self._is_busy} || rm -rf {self.path}; true")
        elif self.claim():
            self.release(is_removed=False)
            connection.run(self.remove_command)
            self.release(is_removed=True)

    def _began_here(self) -> bool:
        with suppress(OSError):
            return self._lock_file.exists()
        return False

    @property
    def _lock_file(self) -> Path:
        # Earlier versions lock NAME.lock in a way that we can't see, so they would look dead.
        return Path(tempfile.gettempdir(), f"{self.name}.flock")


def sweep(connection: Connection) -> bool:
    """Removes dead runs' folders, and tells whether any other run had one.

    A folder's time is that of its last push or launch.
    """
    reply = connection.run(f"date +now=%s; stat -c '%Y %n' {PARENT}/{_PREFIX}*; true")
    now = re.search(r"^now=(\d{1,20})$", reply, re.MULTILINE)
    listed = re.findall(rf"^(\d{{1,20}}) {PARENT}/({_NAME_PATTERN})$", reply, re.MULTILINE)
    for changed, name in listed:
        Folder(name).sweep(connection, int(now[1]) - int(changed) if now else 0)
    return bool(listed)


class _Run(NamedTuple):
    ticket: str
    name: str
    last_launch: str
    is_busy: bool


class Turn:
    """A Turn is one run's place in the queue for a phone."""

    def __init__(self, connection: Connection, folder: Folder) -> None:
        self._connection, self._name = connection, folder.name
        self._others: list[_Run] = []
        self._has_warned = False
        self.ticket_path = f"{folder.path}/turn"
        self.is_held = False

    def take(self) -> bool:
        """Waits for the turn, and tells whether another run has used the phone since the last."""
        was_used, changed_at = False, time.monotonic()
        while not self.is_held:
            others, first = self._queue()
            was_used |= others != self._others
            if others != self._others or (first and first.is_busy):
                self._others, changed_at = others, time.monotonic()
            if not first:
                self.is_held = True
            elif time.monotonic() - changed_at > _IDLE_SECONDS:
                self._connection.run(f"rm -f {PARENT}/{first.name}/turn")
            else:
                self._wait_for(first)
        return was_used

    def release(self) -> None:
        self.is_held = False
        self._connection.run(f"rm -f {self.ticket_path}")

    def _queue(self) -> tuple[list[_Run], _Run | None]:
        """Joins the queue. Gives the other runs, and the one whose turn it is, unless it's ours."""
        # The braces make the file before the clock is read.
        join = f"[ -s {self.ticket_path} ] || {{ echo $EPOCHREALTIME; }} >{self.ticket_path}"
        reply = self._connection.run(f"{join}; {_LIST_RUNS}")
        lines = re.findall(rf"^({_NAME_PATTERN}),([\d.]*|none),(.*),([01])$", reply, re.MULTILINE)
        runs = [_Run(ticket, name, since, busy == "1") for name, ticket, since, busy in lines]
        first = min((run for run in runs if run.ticket != "none"), default=None)
        others = [run for run in runs if run.name != self._name]
        return others, first if first in others else None

    def _wait_for(self, run: _Run) -> None:
        if not self._has_warned:
            self._has_warned = True
            _logger.warning("Another run is using %s. Taking turns.", self._connection.serial)
        Folder(run.name).sweep(self._connection, idle_seconds=0)  # It may have been killed.
        self._connection.pause(0.2)
