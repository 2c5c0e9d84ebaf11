"""Manages the shim on one phone: its files, its process, and the tombstones of its crashes."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from conformance.targets.android.adb.connection import Connection
from conformance.targets.android.adb.link import DisconnectedError, Link
from conformance.targets.android.backend import Backend
from conformance.targets.android.shim.base import LIBRARIES, Shim, program_for
from conformance.targets.android.shim.folders import PARENT, Folder, Turn, sweep
from conformance.targets.android.shim.records import RecordReader

ABIS = ("arm64-v8a", "armeabi-v7a", "x86_64", "x86")
FIRST_API_LEVEL = 27  # The shim is built for this one.
# $since is in seconds. `timeout` is for a phone whose logd is down.
_READ_CRASHES = (
    "timeout 10 logcat -b crash -v threadtime -t $since -s libc:F DEBUG:F 2>&1 | tail -c 200000"
)
_MAX_TOMBSTONES, _MAX_CHARACTERS = 5, 8192  # The signal and the backtrace come first.
_STARS = "*** *** ***"
_VENDORS = ("/vendor/", "/odm/")


class PhoneShim(Shim):
    """A PhoneShim is reached over adb, and takes turns with other runs on its phone."""

    def __init__(self, link: Link) -> None:
        super().__init__(link.serial)
        self.connection = Connection(link)
        self._folder = Folder()
        self._turn = Turn(self.connection, self._folder)
        self._files: dict[str, Path] = {}
        self._needs_push = False

    def install(self, abi: str, libraries: Mapping[str, Path]) -> None:
        self._files = {f"{LIBRARIES}/{name}": path for name, path in libraries.items()}
        self._files["shim"] = program_for(abi)
        if self.retry(lambda: sweep(self.connection)):
            self.note_interruption()
        self._folder.claim()
        self._needs_push = True
        self.retry(self._make_ready)

    @property
    def gone(self) -> str:
        return self.connection.gone

    @property
    def reboots(self) -> int:
        return self.connection.reboots

    @property
    def has_turn(self) -> bool:
        return self._turn.is_held

    def pause(self, seconds: float) -> None:
        self.connection.pause(seconds)

    def path_of(self, name: str) -> str:
        return f"{self._folder.path}/{name}"

    def push(self, local: Path, name: str) -> None:
        self._make_ready()
        self._copy(local, name)

    def take_turn(self) -> bool:
        self._make_ready()
        if was_used := self._turn.take():
            self.note_interruption()
        return was_used

    def end_turn(self) -> None:
        self._turn.release()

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
        check = f"[ -e {self._turn.ticket_path} ] || exit; " if in_turn else ""
        # A file has the process id even if we are interrupted before any reply.
        note = f"echo $$ $EPOCHREALTIME >{self.path_of('pid')}"
        folder = self.path_of(LIBRARIES)
        paths = "".join(
            f"export {name}={folder}${{{name}:+:${name}}}; " for name in backend.search_paths
        )
        command = " ".join(map(_quoted, [*self._command(backend), *arguments]))
        with closing(self.connection.stream(f"{check}{note}; {paths}exec {command}")) as chunks:
            yield from self._records(chunks)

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
        self._needs_push, self._turn.is_held = True, False
        self.connection.restore()

    def close(self) -> None:
        self._folder.release(is_removed=self.connection.close(self._folder.remove_command))

    def _make_ready(self) -> None:
        """Kills a process that was abandoned, and pushes the shim if the phone may lack it."""
        if self._running and not self._running.ended:
            self.note_interruption()
            self.connection.run(self._folder.kill_command)
        self._running = None
        if self._needs_push and self._files:
            self.connection.run(f"mkdir -p {self.path_of(LIBRARIES)}")
            for name, path in self._files.items():
                self._copy(path, name)
            # Windows has no executable bit for the push to carry over.
            self.connection.run(f"chmod 700 {self.path_of('shim')}")
        self._needs_push = False

    def _copy(self, local: Path, name: str) -> None:
        self.contents.pop(name, None)
        try:
            self.connection.push(local, self.path_of(name))
        except DisconnectedError as error:
            advice = f"Free some space in {PARENT}."
            raise DisconnectedError(f"can't copy to the phone ({error}). {advice}") from None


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
