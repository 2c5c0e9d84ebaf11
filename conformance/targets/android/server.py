"""The transport that runs the official adb program, which talks to its server."""

import re
import subprocess
import tempfile
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from conformance.targets.android.link import (
    SILENCE_SECONDS,
    Attached,
    LinkError,
    decode,
    network_address,
    unknown_serial,
)

_COMMAND_SECONDS = 60.0  # Enough to start the server, too.
_SLOWEST_PUSH = 100_000  # Bytes a second, over poor Wi-Fi.


@dataclass(frozen=True)
class AdbServer:
    program: str

    def attached(self, address: str | None) -> list[Attached]:
        states = self._states()
        if address and states.get(address) != "device":
            _run([self.program, "connect", address])  # It exits with 0 even when it fails.
            states = {address: "unreachable"} | self._states()
        return [Attached(serial, state) for serial, state in states.items()]

    def connect(self, serial: str) -> "ServerLink":
        phones = self.attached(serial if network_address(serial) else None)
        phone = next((phone for phone in phones if phone.serial == serial), None)
        if phone is None:
            raise unknown_serial(serial, [phone.serial for phone in phones])
        if phone.advice:
            raise phone.refusal()
        return ServerLink([self.program, "-s", serial])

    def _states(self) -> dict[str, str]:
        listing = _run([self.program, "devices"])
        return dict(re.findall(r"^(.+)\t(no permissions|\w+)", listing, re.MULTILINE))


@dataclass(frozen=True)
class ServerLink:
    adb: list[str]

    def stream(self, command: str) -> Generator[bytes, None, None]:
        # `adb shell` would rewrite newlines on Windows.
        arguments = [*self.adb, "exec-out", command]
        try:
            yield from _stream(arguments)
        except TimeoutError:
            raise LinkError(f"the phone said nothing for {SILENCE_SECONDS:g} seconds") from None
        except OSError as error:
            raise LinkError(f"can't run {self.adb[0]}: {error}") from None

    def push(self, local: Path, remote: str) -> None:
        seconds = _COMMAND_SECONDS + local.stat().st_size / _SLOWEST_PUSH
        _run([*self.adb, "push", str(local), remote], seconds)

    def close(self) -> None:
        """The connection is the server's, and other programs may be using it."""


def _stream(arguments: list[str]) -> Generator[bytes, None, None]:
    # Windows can't wait on a pipe with a timeout, so a thread does the reading.
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            arguments, bufsize=0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        ) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        assert process.stdout
        try:
            while chunk := reader.submit(process.stdout.read, 2**16).result(SILENCE_SECONDS):
                yield chunk
            if process.wait():
                errors.seek(0)
                raise LinkError(f"adb failed: {decode(errors.read(1000))}")
        finally:
            process.kill()


def _run(arguments: list[str], seconds: float = _COMMAND_SECONDS) -> str:
    try:
        done = subprocess.run(
            arguments, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LinkError(f"can't run adb: {error}. Try `adb kill-server`.") from None
    if done.returncode:
        said = decode(done.stdout + done.stderr)[-1000:]
        raise LinkError(f"`{' '.join(arguments)}` failed: {said}")
    return decode(done.stdout)
