"""Implements the `server` transport, which runs the official adb program for each command."""

import os
import re
import subprocess
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from conformance.targets.android.adb.link import (
    SILENCE_SECONDS,
    Attached,
    LinkError,
    decode,
    network_address,
    unknown_serial,
)

_COMMAND_SECONDS = 60.0  # This is enough to start the server, too.
_SLOWEST_PUSH = 100_000  # Bytes a second, over poor Wi-Fi.
_REMOTE_SERVER = {"ADB_SERVER_SOCKET": r"tcp:.+:\d+", "ANDROID_ADB_SERVER_ADDRESS": r".+"}


def remote_server() -> str:
    """Returns the setting that sends adb to a server on a named host, if there is one."""
    for variable, pattern in _REMOTE_SERVER.items():
        if re.fullmatch(pattern, os.environ.get(variable, "")):
            return f"{variable}={os.environ[variable]}"
    return ""


@dataclass(frozen=True)
class AdbServer:
    """An AdbServer finds phones by asking the server of the adb program at a path."""

    program: str

    def attached(self, address: str | None) -> list[Attached]:
        states = self._states()
        if address and states.get(address) == "offline":
            # The server calls such a phone connected, and tries it again only now and then.
            with suppress(LinkError):  # Another run was quicker.
                _run([self.program, "disconnect", address])
        if address and states.get(address) != "device":
            _run([self.program, "connect", address])  # It exits with 0 even when it fails.
            states = {address: "unreachable"} | self._states()
        return [Attached(serial, state) for serial, state in states.items()]

    def connect(self, serial: str) -> "ServerLink":
        phones = self.attached(serial if network_address(serial) else None)
        phone = next((phone for phone in phones if phone.serial == serial), None)
        if phone is None:
            raise unknown_serial(serial, [phone.serial for phone in phones])
        phone.require_usable()
        return ServerLink(self, serial)

    def _states(self) -> dict[str, str]:
        try:
            listing = _run([self.program, "devices"])
        except LinkError as error:
            if setting := remote_server():
                raise LinkError(f"{error}\nCheck the adb server at {setting}.") from None
            raise
        return dict(re.findall(r"^(.+)\t(no permissions|\w+)", listing, re.MULTILINE))


@dataclass(frozen=True)
class ServerLink:
    server: AdbServer
    serial: str

    @property
    def adb(self) -> list[str]:
        return [self.server.program, "-s", self.serial]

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

    def reconnect(self) -> None:
        self.server.connect(self.serial)

    def close(self) -> None:
        """Does nothing, as the connection is the server's and other programs may be using it."""


def _stream(arguments: list[str]) -> Generator[bytes, None, None]:
    # Windows can't wait on a pipe with a timeout, so a thread does the reading.
    with (
        subprocess.Popen(arguments, bufsize=0, stdin=DEVNULL, stdout=PIPE, stderr=PIPE) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        assert process.stdout
        assert process.stderr
        try:
            while chunk := reader.submit(process.stdout.read, 2**16).result(SILENCE_SECONDS):
                yield chunk
            if process.wait():
                raise LinkError(f"adb failed: {decode(process.stderr.read(1000))}")
        finally:
            process.kill()


def _run(arguments: list[str], seconds: float = _COMMAND_SECONDS) -> str:
    try:
        done = subprocess.run(
            arguments, stdin=DEVNULL, capture_output=True, timeout=seconds, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LinkError(f"can't run adb: {error}. Try `adb kill-server`.") from None
    if done.returncode:
        said = decode(done.stdout + done.stderr)[-1000:]
        raise LinkError(f"`{' '.join(arguments)}` failed: {said}")
    return decode(done.stdout)
