"""Defines `Shim`: the shim's files and its process, wherever it runs."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar

from conformance.errors import DeviceError
from conformance.resources import SHIMS
from conformance.targets.android.adb.connection import WAIT_SECONDS
from conformance.targets.android.adb.link import DisconnectedError, LinkError
from conformance.targets.android.backend import Backend
from conformance.targets.android.shim.records import RecordReader

ATTEMPTS = 5  # A step is tried so many times, if the link drops each time.
LIBRARIES = "lib"  # The user's libraries lie in this folder, within the shim's.

_T = TypeVar("_T")


class Shim(ABC):
    """A Shim runs one process at a time, of any backend. `retry` restores a dropped link.

    The methods that aren't abstract suit a machine that no other run shares and no cable joins.
    """

    def __init__(self, serial: str) -> None:
        self.serial = serial
        self.contents: dict[str, object] = {}
        """Holds the caller's note of each file's contents, while the file is surely there."""
        self._running: RecordReader | None = None
        self._interrupted_until = 0.0

    @abstractmethod
    def install(self, abi: str, libraries: Mapping[str, Path]) -> None:
        """Puts the shim for this ABI in a new folder, and the libraries in LIBRARIES there."""

    @abstractmethod
    def path_of(self, name: str) -> str: ...

    @abstractmethod
    def push(self, local: Path, name: str) -> None: ...

    @abstractmethod
    def launch(
        self, backend: Backend, *arguments: str | bytes, in_turn: bool = True
    ) -> AbstractContextManager[RecordReader]:
        """Starts the shim, and yields its records. If they are abandoned, it is killed."""

    @abstractmethod
    def close(self) -> None:
        """Removes the folder, or leaves that to a later run. Any thread may call it."""

    @property
    @abstractmethod
    def gone(self) -> str:
        """Why every call fails from now on, or ""."""

    @abstractmethod
    def pause(self, seconds: float) -> None:
        """Waits, but no longer than until the shim is closed."""

    @abstractmethod
    def restore(self) -> None:
        """Makes the shim usable again after a DisconnectedError."""

    @property
    def reboots(self) -> int:
        return 0

    @property
    def has_turn(self) -> bool:
        return True

    def take_turn(self) -> bool:
        """Waits for this run's turn, and tells whether another run has had the phone meanwhile."""
        return False

    def end_turn(self) -> None:
        return

    def tombstones(self, backend: Backend) -> dict[str, str]:
        """Returns, by program, Android's last crash report since the last launch."""
        return {}

    def note_interruption(self) -> None:
        """Notes that a service may have lost a client in the middle of a job."""
        self._interrupted_until = time.monotonic() + WAIT_SECONDS.value

    def take_interruption(self) -> bool:
        """Whether there was a recent interruption. Each explains only one death of a service."""
        until, self._interrupted_until = self._interrupted_until, 0.0
        return time.monotonic() < until

    def retry(self, step: Callable[[], _T]) -> _T:
        """Does a step, and does it again on a restored link each time that the link drops."""
        for _ in range(ATTEMPTS - 1):
            try:
                return step()
            except DisconnectedError:
                self.restore()
        return step()

    def _command(self, backend: Backend) -> list[str]:
        return [self.path_of("shim"), backend.name, self.path_of("log"), backend.library]

    def _records(self, chunks: Iterator[bytes]) -> Iterator[RecordReader]:
        self._running = records = RecordReader(chunks)
        records.read_greeting()
        yield records
        with suppress(LinkError):
            records.finish()


def program_for(abi: str) -> Path:
    program = SHIMS / abi / "shim"
    if not program.is_file():
        raise DeviceError(f"{program} is missing. Install nnapi-conformance again to build it.")
    return program
