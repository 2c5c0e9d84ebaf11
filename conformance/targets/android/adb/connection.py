"""Wraps a Link, so that it is restored after a drop or a reboot, and any thread can close it."""

import itertools
import logging
import re
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from conformance.errors import DeviceError
from conformance.limits import Limit
from conformance.targets.android.adb.link import (
    DeviceLostError,
    DisconnectedError,
    Link,
    LinkError,
    shell,
)

WAIT_SECONDS = Limit("CONFORMANCE_MAX_WAIT_SECONDS", 90, "seconds")
"""Limits each wait: for a phone to answer again, for Android to boot, for a driver to restart."""

FINGERPRINT = "ro.build.fingerprint"
_BOOTED, _BOOT_ID = "sys.boot_completed", "boot_id"
_DESCRIBE = f'getprop && echo "[{_BOOT_ID}]: [$(cat /proc/sys/kernel/random/boot_id)]"'
_CLOSING_SECONDS = 8.0

_logger = logging.getLogger(__name__)


class Connection:
    """A Connection serves one command at a time: a new one ends the stream of the last."""

    def __init__(self, link: Link) -> None:
        self._link, self.serial = link, link.serial
        self._lock = threading.RLock()  # The garbage collector can close a stream at any time.
        self._closing = threading.Event()
        self._chunks: Generator[bytes, None, None] | None = None
        self.properties: dict[str, str] = {}
        self.reboots = 0
        self.gone = ""  # Once set, this says why every call fails at once.

    def run(self, command: str) -> str:
        with self._exclusively():
            self._end_stream()
            return shell(self._link, command)

    def push(self, local: Path, remote: str) -> None:
        with self._exclusively():
            self._end_stream()
            self._link.push(local, remote)

    def stream(self, command: str) -> Generator[bytes, None, None]:
        with self._exclusively():
            self._end_stream()
            self._chunks = chunks = self._link.stream(command)
        try:
            while True:
                with self._exclusively():
                    chunk = next(chunks, None)
                if chunk is None:
                    return
                yield chunk
        finally:
            with self._lock:
                chunks.close()

    def read_properties(self) -> dict[str, str]:
        return dict(re.findall(r"^\[([\w.]+)\]: \[(.{0,500})\]$", self.run(_DESCRIBE), re.M))

    def pause(self, seconds: float) -> None:
        self._closing.wait(seconds)

    def restore(self) -> None:
        """Waits until the same phone answers, with Android running. Or it gives the phone up."""
        before, now = self.properties, self._await_properties(must_have_booted=False)
        if before.get(_BOOTED) == "1" and now.get(_BOOTED) != "1":
            now = self._await_properties(must_have_booted=True)
        if now.get(FINGERPRINT) != before.get(FINGERPRINT):
            raise self._give_up(
                f"the phone came back with another build, {now.get(FINGERPRINT)}. "
                "Start a new run to test that one."
            )
        self.reboots += now.get(_BOOT_ID) != before.get(_BOOT_ID)
        self.properties = now

    def close(self, last_command: str) -> bool:
        """Tries a last command, and returns whether it ran. It ends soon, even if all is stuck."""
        self.gone = self.gone or "the run has ended"
        self._closing.set()
        ran = threading.Event()

        def finish() -> None:
            with self._lock:
                self._end_stream()
                with suppress(LinkError):
                    shell(self._link, last_command)
                    ran.set()
                self._link.close()

        thread = threading.Thread(target=finish, daemon=True)
        thread.start()
        thread.join(_CLOSING_SECONDS)
        return ran.is_set()

    def _await_properties(self, *, must_have_booted: bool) -> dict[str, str]:
        """Reconnects until the phone gives its properties, or gives it up when time runs out."""
        seconds = WAIT_SECONDS.value
        deadline = time.monotonic() + seconds
        for attempt in itertools.count():
            try:
                if attempt:
                    with self._exclusively():
                        self._link.reconnect()
                properties = self.read_properties()
                if properties.get(_BOOTED) == "1" or not must_have_booted:
                    return properties
                reason = "Android is still booting"
            except DisconnectedError as error:
                reason = str(error).rstrip(".")
            if attempt and time.monotonic() > deadline:
                break
            if attempt == 5:  # Most drops are over by now.
                _logger.warning("Waiting up to %d seconds for %s", seconds, self.serial)
            self.pause(min(0.05 * attempt, 1))
        raise self._give_up(
            f"lost the connection to the phone, which stayed away for {seconds} seconds "
            f"({reason}). Attach it again, or raise {WAIT_SECONDS.variable}."
        )

    def _give_up(self, reason: str) -> DeviceLostError:
        self.gone = reason
        return DeviceLostError(reason)

    def _end_stream(self) -> None:
        if self._chunks:
            self._chunks.close()

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        with self._lock:
            if self.gone:
                raise DeviceLostError(self.gone)
            try:
                yield
            except DeviceError as error:
                raise DisconnectedError(str(error)) from None
