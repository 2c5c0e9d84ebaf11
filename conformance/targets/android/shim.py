"""The shim on one phone: its files and its process."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from conformance.errors import DeviceError
from conformance.resources import SHIMS
from conformance.targets.android import tombstones
from conformance.targets.android.connection import WAIT_SECONDS, Connection
from conformance.targets.android.folders import PARENT, Folder, sweep
from conformance.targets.android.link import CutError, Link, LinkError
from conformance.targets.android.reply import Reply
from conformance.targets.android.turns import Turn

ABIS = ("arm64-v8a", "armeabi-v7a", "x86_64", "x86")
ATTEMPTS = 5
"""For one step, where the link drops each time."""

_T = TypeVar("_T")


class Shim:
    """Runs one process at a time. After a CutError, call `restore`."""

    def __init__(self, link: Link, library: str) -> None:
        self.connection = Connection(link)
        self._library = library
        self._folder = Folder()
        self.turn = Turn(self.connection, self._folder)
        self._interrupted_until = 0.0
        self._program: Path | None = None
        self._is_stale = False
        self._running: Reply | None = None
        self.contents: dict[str, object] = {}
        """What the caller noted about each file, for as long as that file is surely there."""

    def install(self, abi: str) -> None:
        self._program = SHIMS / abi / "shim"
        if not self._program.is_file():
            raise DeviceError(
                f"{self._program} is missing. Install nnapi-conformance again to build it."
            )
        if self.persist(lambda: sweep(self.connection)):
            self.note_interruption()
        self._folder.claim()
        self._is_stale = True
        self.persist(self._make_ready)

    def path_of(self, name: str) -> str:
        return f"{self._folder.path}/{name}"

    def push(self, local: Path, name: str) -> str:
        """The file's path on the phone."""
        self._make_ready()
        return self._copy(local, name)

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

    def launch_in_turn(self, *arguments: str | bytes) -> AbstractContextManager[Reply]:
        """Raises CutError if another run has taken this one for dead, and ended its turn."""
        self.take_turn()
        return self.launch(*arguments, check=f"[ -e {self.turn.ticket_path} ] || exit; ")

    @contextmanager
    def launch(self, *arguments: str | bytes, check: str = "") -> Iterator[Reply]:
        """Leaving before the END record hangs up on the process, and the next call kills it."""
        self._make_ready()
        command = [self.path_of("shim"), self.path_of("log"), self._library, *arguments]
        # A file has the process id even if we are interrupted before any reply.
        note = f"echo $$ $EPOCHREALTIME >{self.path_of('pid')}"
        chunks = self.connection.stream(f"{check}{note}; exec {' '.join(map(_quoted, command))}")
        self._running = reply = Reply(chunks)
        with closing(chunks):
            reply.read_greeting()
            yield reply
            if reply.ended:
                with suppress(LinkError):
                    reply.finish()

    def tombstones(self) -> list[tombstones.Tombstone]:
        """Those since the last launch began."""
        command = f"read pid since <{self.path_of('pid')} && {tombstones.COMMAND}; true"
        log = self.persist(lambda: self.connection.run(command))
        return tombstones.read_tombstones(log, self._folder.path)

    def restore(self) -> None:
        """A reboot can lose or truncate files, so all are pushed again."""
        self.contents.clear()
        self._is_stale, self.turn.is_held = True, False
        self.connection.restore()

    def persist(self, step: Callable[[], _T]) -> _T:
        for _ in range(ATTEMPTS - 1):
            try:
                return step()
            except CutError:
                self.restore()
        return step()

    def close(self) -> None:
        """Any thread may call it. What it can't remove, a later run sweeps away."""
        with closing(self._folder):
            is_removed = self.connection.close(self._folder.remove_command)
        if is_removed:
            self._folder.forget()

    def _make_ready(self) -> None:
        if self._running and not self._running.ended:
            self.note_interruption()
            self.connection.run(self._folder.kill_command)
        self._running = None
        if self._is_stale and self._program:
            self.connection.run(f"mkdir -p {self._folder.path}")
            # Windows has no executable bit for the push to carry over.
            self.connection.run(f"chmod 700 {self._copy(self._program, 'shim')}")
        self._is_stale = False

    def _copy(self, local: Path, name: str) -> str:
        self.contents.pop(name, None)
        try:
            self.connection.push(local, self.path_of(name))
        except CutError as error:
            advice = f"Free some space in {PARENT}."
            raise CutError(f"can't copy to the phone ({error}). {advice}") from None
        return self.path_of(name)


def _quoted(argument: str | bytes) -> str:
    """In ASCII, which every host passes on unchanged. An accelerator's name may not be UTF-8."""
    data = argument.encode(errors="surrogateescape") if isinstance(argument, str) else argument
    if data.isascii():
        return shlex.quote(data.decode())
    return "$'" + "".join(f"\\{byte:03o}" for byte in data) + "'"
