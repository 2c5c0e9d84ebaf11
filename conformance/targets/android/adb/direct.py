"""Implements the `direct` transport, which speaks adb's protocol over TCP or USB with adb-shell.

adb-shell is slow to import, so this module is imported only when it is chosen. libusb is loaded
later still, when a phone on USB is looked for.
"""

import socket
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from adb_shell.auth.keygen import keygen, write_public_keyfile
from adb_shell.auth.sign_pythonrsa import PythonRSASigner
from adb_shell.transport.base_transport import BaseTransport

from conformance.errors import DeviceError
from conformance.targets.android.adb.link import (
    INSTALL_ADB,
    SILENCE_SECONDS,
    Attached,
    LinkError,
    decode,
    network_address,
    unknown_serial,
)

_CONNECT_SECONDS = 10.0  # The phone shows its "Allow USB debugging?" dialog so long.
_MAX_PACKET_BYTES = 2**20  # adb's own limit. A packet's length comes from the phone.
_UNREADABLE_SERIAL = "????????????"  # adb shows it so.
# These are matched by name, since importing libusb's errors would load libusb.
_STATE_BY_ERROR = {
    "UnreachableError": "unreachable",
    "USBErrorAccess": "no permissions",
    "USBErrorBusy": "busy",
}


class DirectAdb:
    """A DirectAdb finds phones by connecting to each, since no server keeps a list."""

    def attached(self, address: str | None) -> list[Attached]:
        try:
            links = [DirectLink(serial, transport) for serial, transport in _usb_phones()]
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
    """Returns the adb-shell transport for the phone of this serial."""
    if address := network_address(serial):
        return TcpTransport(*address)
    found = dict(_usb_phones())
    if serial in found:
        return found[serial]
    if _UNREADABLE_SERIAL in found:
        raise Attached("A phone on USB", "no permissions").refusal()
    raise unknown_serial(serial, list(found))


class DirectLink:
    """A DirectLink catches every Exception, as adb-shell raises many types, even a KeyError."""

    def __init__(self, serial: str, transport: Any) -> None:
        self.serial = serial
        self._device = _adb_device_class()(transport)
        self._key = _load_key()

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
        with closing(self):
            return self.connect()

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
        self._device = _adb_device_class()(_find(self.serial))  # USB gives it a new address.
        self.connect().require_usable()

    def close(self) -> None:
        with suppress(Exception):
            self._device.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        """Yields the device, reconnected if need be: a command that fails spoils the connection."""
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
    if "STLS" in str(error):  # Wireless debugging opens with this, which adb-shell doesn't know.
        return "unreachable"
    return _STATE_BY_ERROR.get(type(error).__name__, "offline")


class UnreachableError(OSError):
    """Nothing accepts a connection at this address."""


class TcpTransport(BaseTransport):  # type: ignore[misc]
    """Replaces adb-shell's socket, which drops short writes, leaves Nagle on and spins at EOF."""

    def __init__(self, host: str, port: int) -> None:
        self._address = (host, port)
        self._socket: socket.socket | None = None

    def connect(self, transport_timeout_s: float) -> None:
        try:
            self._socket = socket.create_connection(self._address, transport_timeout_s)
        except (OSError, UnicodeError) as error:
            raise UnreachableError(error) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def bulk_read(self, numbytes: int, transport_timeout_s: float) -> bytes:
        if numbytes > _MAX_PACKET_BYTES:
            raise ConnectionError("the phone sent a packet that is too long")
        data = self._waiting(transport_timeout_s).recv(numbytes)
        if not data:
            raise ConnectionError("the phone closed the connection")
        return data

    def bulk_write(self, data: bytes, transport_timeout_s: float) -> int:
        self._waiting(transport_timeout_s).sendall(data)
        return len(data)

    def _waiting(self, seconds: float) -> socket.socket:
        assert self._socket
        self._socket.settimeout(seconds)
        return self._socket


@cache
def _adb_device_class() -> Any:
    """Imports adb-shell's device class without starting libusb, which can fail in a container."""
    name = "adb_shell.transport.usb_transport"
    usb_module = sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    from adb_shell.adb_device import AdbDevice

    if usb_module is None:
        del sys.modules[name]
    return AdbDevice


def _usb_phones() -> list[tuple[str, Any]]:
    """Returns the serial and the adb-shell transport of each phone on USB."""
    try:
        from adb_shell.transport.usb_transport import UsbTransport  # This loads libusb.

        transports = list(UsbTransport.find_all_adb_devices())
    except Exception as error:
        raise DeviceError(
            f"Phones on USB need the adb program or libusb, and libusb failed: {error}. "
            f"{INSTALL_ADB}, or install libusb 1.0."
        ) from None
    return [(_serial(transport), _with_zero_length_packets(transport)) for transport in transports]


def _with_zero_length_packets(transport: Any) -> Any:
    """Makes a transport end each write as adb does, which adb-shell leaves out.

    adbd's read ends only at a short packet. So a write that fills its last packet needs an empty
    one after it, or adbd waits for more.
    """
    import usb1

    write = transport.bulk_write
    packet_sizes = [
        endpoint.getMaxPacketSize()
        for endpoint in transport._setting.iterEndpoints()
        if not endpoint.getAddress() & usb1.ENDPOINT_DIR_MASK
    ]

    def bulk_write(data: bytes, transport_timeout_s: float) -> int:
        if write(data, transport_timeout_s) != len(data):
            raise ConnectionError("the phone took only part of a write")
        if len(data) % packet_sizes[0] == 0:
            write(b"", transport_timeout_s)
        return len(data)

    transport.bulk_write = bulk_write
    return transport


def _serial(transport: Any) -> str:
    import usb1

    try:
        return decode((transport.serial_number or _UNREADABLE_SERIAL).encode())
    except usb1.USBError:
        return _UNREADABLE_SERIAL


def _load_key() -> Any:
    """Loads the key that the adb program uses too, so that a phone asks for permission once."""
    private = Path.home() / ".android" / "adbkey"
    public = private.with_suffix(".pub")
    try:
        if not (private.exists() and public.exists()):
            _make_key(private, public)
        return PythonRSASigner.FromRSAKeyPath(str(private))
    except Exception as error:  # Three libraries parse the key, each with its own errors.
        raise DeviceError(
            f"The adb key {private} can't be used: {error}. "
            "Make it readable, or move it away so that a new one is made."
        ) from None


def _make_key(private: Path, public: Path) -> None:
    """Makes whichever half is missing. Each appears whole, since another run may be starting."""
    private.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=private.parent) as folder:
        draft = Path(folder, private.name)
        if not private.exists():
            draft.touch(mode=0o600)
            keygen(str(draft))
            with suppress(FileExistsError):
                private.hardlink_to(draft)
        write_public_keyfile(str(private), f"{draft}.pub")
        Path(f"{draft}.pub").replace(public)
