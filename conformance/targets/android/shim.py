"""The shim on one phone: its folder, its files and its process."""

import secrets
import shlex
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from conformance.errors import DeviceError
from conformance.resources import SHIMS
from conformance.targets.android.link import Link, LinkError, shell
from conformance.targets.android.records import RecordReader

ABIS = ("arm64-v8a", "armeabi-v7a", "x86_64", "x86")
_PARENT = "/data/local/tmp"  # The one place where adb's user may run a program of its own.


class Shim:
    """Runs one process at a time. Once the phone is gone, every call fails at once."""

    def __init__(self, link: Link, library: str) -> None:
        self._link = link
        self._library = library
        self._folder = f"{_PARENT}/nnapi-conformance-{secrets.token_hex(8)}"
        self._running: Generator[bytes, None, None] | None = None
        self.pushes = 0
        self._gone = ""

    def install(self, abi: str) -> None:
        program = SHIMS / abi / "shim"
        if not program.is_file():
            raise DeviceError(f"{program} is missing. Install nnapi-conformance again to build it.")
        self._check(f"mkdir -p {self._folder}")
        # Windows has no executable bit for the push to carry over.
        self._check(f"chmod 700 {self.push(program, 'shim')}")

    def push(self, local: Path, name: str) -> str:
        """The file's path on the phone."""
        self._make_ready()
        self.pushes += 1
        remote = f"{self._folder}/{name}"
        try:
            self._link.push(local, remote)
        except LinkError as error:
            self._probe()
            raise LinkError(
                self._gone or f"can't copy to the phone ({error}). Free some space in {_PARENT}."
            ) from None
        return remote

    @contextmanager
    def launch(self, *arguments: str) -> Iterator[RecordReader]:
        """Leaving before the END record kills the process."""
        self._make_ready()
        command = [f"{self._folder}/shim", f"{self._folder}/log", self._library, *arguments]
        # A file has the process id even if we are interrupted before any reply.
        stream = self._link.stream(f"echo $$ >{self._folder}/pid; exec {shlex.join(command)}")
        self._running = stream
        records = RecordReader(stream)
        try:
            records.read_greeting()
            yield records
        finally:
            if self._running is stream:  # An abandoned iterator can get here after a later launch.
                if records.ended:
                    with suppress(LinkError):
                        records.finish()
                    self._running = None
                stream.close()
                self._stop()

    def remove(self) -> None:
        self._stop()
        with suppress(LinkError):  # Nothing can be done for a phone that is gone.
            shell(self._link, f"rm -rf {self._folder}")

    def _stop(self) -> None:
        stream, self._running = self._running, None
        if stream:
            stream.close()
            # The shim may be dead already, and its id another program's. Its worker dies with it.
            self._probe(
                f"read pid <{self._folder}/pid && grep -q {self._folder} /proc/$pid/cmdline"
                " && kill -9 $pid; true"
            )

    def _make_ready(self) -> None:
        self._stop()
        if self._gone:
            raise LinkError(self._gone)

    def _probe(self, command: str = "true") -> None:
        """Runs a command that can fail only if the phone is gone."""
        try:
            self._check(command)
        except LinkError as error:
            self._gone = f"lost the connection to the phone: {error}"

    def _check(self, command: str) -> None:
        reply = shell(self._link, f"{command} && echo succeeded")
        if not reply.endswith("succeeded"):
            raise LinkError(reply[-1000:] or "the phone didn't reply")
