"""The transport that speaks adb itself, through adb-shell, over TCP or USB."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from conformance.errors import DeviceError
from conformance.targets.android import usb
from conformance.targets.android.adb_key import load_key
from conformance.targets.android.link import (
    SILENCE_SECONDS,
    Attached,
    LinkError,
    network_address,
)
from conformance.targets.android.tcp import TcpTransport, UnreachableError

_CONNECT_SECONDS = 10.0  # Also how long the phone shows its "Allow USB debugging?" dialog.


class DirectAdb:
    def attached(self, address: str | None) -> list[Attached]:
        try:
            links = [DirectLink(serial, transport) for serial, transport in usb.phones()]
        except DeviceError:
            if not address:
                raise
            links = []  # A phone on the network needs no libusb.
        if address:
            links.append(DirectLink(address, _find(address)))
        return [link.probe() for link in links]

    def connect(self, serial: str) -> "DirectLink":
        link = DirectLink(serial, _find(serial))
        link.connect().require_usable()
        return link


def _find(serial: str) -> Any:
    address = network_address(serial)
    return TcpTransport(*address) if address else usb.find(serial)


class DirectLink:
    """adb-shell raises many types, a bare KeyError among them, hence the broad catches."""

    def __init__(self, serial: str, transport: Any) -> None:
        self.serial = serial
        self._device = usb.import_adb_device()(transport)
        self._key = load_key()

    def connect(self) -> Attached:
        asked_the_user: list[object] = []
        try:
            self._device.connect(
                rsa_keys=[self._key],
                read_timeout_s=_CONNECT_SECONDS,
                auth_timeout_s=_CONNECT_SECONDS,
                auth_callback=asked_the_user.append,
            )
        except Exception as error:
            self.close()
            return Attached(self.serial, "unauthorized" if asked_the_user else _state_after(error))
        return Attached(self.serial, "device")

    def probe(self) -> Attached:
        phone = self.connect()
        self.close()
        return phone

    def stream(self, command: str) -> Generator[bytes, None, None]:
        # adb-shell's public calls can't end a command early, short of closing the connection.
        # A phone may ask for permission again at each new one.
        with self._connected() as device:
            stream = device._open(b"shell:" + command.encode(), None, SILENCE_SECONDS, None)
            try:
                yield from device._read_until_close(stream)
            except GeneratorExit:
                try:
                    device._clse(stream)
                except Exception:
                    self.close()

    def push(self, local: Path, remote: str) -> None:
        with self._connected() as device:
            device.push(str(local), remote, read_timeout_s=SILENCE_SECONDS)

    def reconnect(self) -> None:
        self.close()
        self._device = usb.import_adb_device()(_find(self.serial))  # USB gives it a new address.
        self.connect().require_usable()

    def close(self) -> None:
        with suppress(Exception):
            self._device.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        """A command that fails halfway spoils the connection, so the next one makes a new one."""
        if not self._device.available and (phone := self.connect()).advice:
            raise LinkError(f"the phone is {phone.state}")
        try:
            yield self._device
        except Exception as error:
            self.close()
            raise LinkError(f"adb failed: {type(error).__name__}: {error}") from None
        except BaseException:
            self.close()
            raise


def _state_after(error: Exception) -> str:
    # Wireless debugging opens with STLS, a command that adb-shell doesn't know.
    if isinstance(error, UnreachableError) or "STLS" in str(error):
        return "unreachable"
    return usb.state_after(error) or "offline"
