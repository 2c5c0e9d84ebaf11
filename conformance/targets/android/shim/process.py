"""Manages the shim on one phone: its files, its process, and the tombstones of its crashes."""

import re
import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from conformance.errors import DeviceError
from conformance.resources import SHIMS
from conformance.targets.android.adb.connection import WAIT_SECONDS, Connection
from conformance.targets.android.adb.link import DisconnectedError, Link, LinkError
from conformance.targets.android.backend import Backend
from conformance.targets.android.shim.folders import PARENT, Folder, Turn, sweep
from conformance.targets.android.shim.records import RecordReader

ABIS = ("arm64-v8a", "armeabi-v7a", "x86_64", "x86")
FIRST_API_LEVEL = 27  # The shim is built for this one.
ATTEMPTS = 5  # A step is tried so many times, if the link drops each time.
# $since is in seconds. `timeout` is for a phone whose logd is down.
_READ_CRASHES = (
    "timeout 10 logcat -b crash -v threadtime -t $since -s libc:F DEBUG:F 2>&1 | tail -c 200000"
)
_MAX_TOMBSTONES, _MAX_CHARACTERS = 5, 8192  # The signal and the backtrace come first.
_STARS = "*** *** ***"
_VENDORS = ("/vendor/", "/odm/")

_T = TypeVar("_T")


class Shim:
    """A Shim runs one process at a time, of any backend. `retry` restores a dropped link."""

    def __init__(self, link: Link) -> None:
        self.connection = Connection(link)
        self._folder = Folder()
        self.turn = Turn(self.connection, self._folder)
        self._interrupted_until = 0.0
        self._program: Path | None = None
        self._needs_push = False
        self._running: RecordReader | None = None
        self.contents: dict[str, object] = {}
        """Holds the caller's note of each file's contents, while the file is surely there."""

    def install(self, abi: str) -> None:
        """Sweeps up after dead runs, and copies the shim for this ABI into a new folder."""
        self._program = SHIMS / abi / "shim"
        if not self._program.is_file():
            raise DeviceError(
                f"{self._program} is missing. Install nnapi-conformance again to build it."
            )
        if self.retry(lambda: sweep(self.connection)):
            self.note_interruption()
        self._folder.claim()
        self._needs_push = True
        self.retry(self._make_ready)

    def path_of(self, name: str) -> str:
        return f"{self._folder.path}/{name}"

    def push(self, local: Path, name: str) -> None:
        self._make_ready()
        self._copy(local, name)

    def take_turn(self) -> bool:
        """Waits for this run's turn, and tells whether another run has had the phone meanwhile."""
        self._make_ready()
        if was_used := self.turn.take():
            self.note_interruption()
        return was_used

    def note_interruption(self) -> None:
        """Notes that a service may have lost a client in the middle of a job."""
        self._interrupted_until = time.monotonic() + WAIT_SECONDS.value

    def take_interruption(self) -> bool:
        """Whether there was a recent interruption. Each explains only one death of a service."""
        until, self._interrupted_until = self._interrupted_until, 0.0
        return time.monotonic() < until

    @contextmanager
    def launch(
        self, backend: Backend, *arguments: str | bytes, in_turn: bool = True
    ) -> Iterator[RecordReader]:
        """Starts the shim, and yields its records. If they are abandoned, the next call kills it.

        Raises DisconnectedError if another run has taken this one for dead, and ended its turn.
        """
        self._make_ready()
        if in_turn:
            self.take_turn()
        check = f"[ -e {self.turn.ticket_path} ] || exit; " if in_turn else ""
        # A file has the process id even if we are interrupted before any reply.
        note = f"echo $$ $EPOCHREALTIME >{self.path_of('pid')}"
        words = [self.path_of("shim"), backend.name, self.path_of("log"), backend.library]
        command = " ".join(map(_quoted, [*words, *arguments]))
        with closing(self.connection.stream(f"{check}{note}; exec {command}")) as chunks:
            self._running = records = RecordReader(chunks)
            records.read_greeting()
            yield records
            with suppress(LinkError):
                records.finish()

    def tombstones(self, backend: Backend) -> dict[str, str]:
        """Returns, by program, the last crash report that logcat has had since the last launch.

        Apps are left out, as they are private, and so are the shims of other runs.
        """
        command = f"read pid since <{self.path_of('pid')} && {_READ_CRASHES}; true"
        prefixes = (self._folder.path, *_VENDORS)
        reports = {
            found[1]: text.strip()[:_MAX_CHARACTERS]
            for text in _split_reports(self.retry(lambda: self.connection.run(command)))
            if (found := re.search(r">>> (.{1,500}?) <<<", text))
            and (found[1].startswith(prefixes) or backend.is_service(found[1]))
        }
        return dict(list(reports.items())[-_MAX_TOMBSTONES:])

    def restore(self) -> None:
        """Reconnects. All files are then pushed again, as a reboot can lose or truncate them."""
        self.contents.clear()
        self._needs_push, self.turn.is_held = True, False
        self.connection.restore()

    def retry(self, step: Callable[[], _T]) -> _T:
        """Does a step, and does it again on a restored link each time that the link drops."""
        for _ in range(ATTEMPTS - 1):
            try:
                return step()
            except DisconnectedError:
                self.restore()
        return step()

    def close(self) -> None:
        """Removes the folder, or leaves that to a later run. Any thread may call it."""
        self._folder.release(is_removed=self.connection.close(self._folder.remove_command))

    def _make_ready(self) -> None:
        """Kills a process that was abandoned, and pushes the shim if the phone may lack it."""
        if self._running and not self._running.ended:
            self.note_interruption()
            self.connection.run(self._folder.kill_command)
        self._running = None
        if self._needs_push and self._program:
            self.connection.run(f"mkdir -p {self._folder.path}")
            # Windows has no executable bit for the push to carry over.
            self.connection.run(f"chmod 700 {self._copy(self._program, 'shim')}")
        self._needs_push = False

    def _copy(self, local: Path, name: str) -> str:
        self.contents.pop(name, None)
        try:
            self.connection.push(local, self.path_of(name))
        except DisconnectedError as error:
            advice = f"Free some space in {PARENT}."
            raise DisconnectedError(f"can't copy to the phone ({error}). {advice}") from None
        return self.path_of(name)


def _quoted(argument: str | bytes) -> str:
    """Quotes for the phone's shell in ASCII, which all hosts pass on. A name may not be UTF-8."""
    data = argument.encode(errors="surrogateescape") if isinstance(argument, str) else argument
    if data.isascii():
        return shlex.quote(data.decode())
    return "$'" + "".join(f"\\{byte:03o}" for byte in data) + "'"


def _split_reports(log: str) -> list[str]:
    """Splits logcat into crashes. Each begins with "Fatal signal", or else with a row of stars."""
    reports = [""]
    for line in log.splitlines():
        if ": Fatal signal " in line or (_STARS in line and _STARS in reports[-1]):
            reports.append("")
        reports[-1] += f"{line}\n"
    return reports
