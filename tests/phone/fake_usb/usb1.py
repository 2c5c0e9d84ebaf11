"""Takes libusb's place on PYTHONPATH.

FAKE_USB is "missing", "empty", "busy", "forbidden", or "working": a cable to the stand-in's adbd,
which adds a line to ~/usb_connections each time that it is opened.
"""

import os
import socket
from pathlib import Path
from unittest.mock import Mock

STATE = os.environ["FAKE_USB"]
CLASS_VENDOR_SPEC, ENDPOINT_DIR_MASK = 0xFF, 0x80
PACKET_BYTES = 8  # The least that USB allows, so that many writes fill their last packet.

if STATE == "missing":
    raise OSError("libusb-1.0.so: cannot open shared object file")


class USBError(Exception):
    pass


USBErrorAccess, USBErrorBusy, USBErrorNotFound = (
    type(f"USBError{name}", (USBError,), {}) for name in ("Access", "Busy", "NotFound")
)


class _Cable:
    """As on a phone, adbd's read ends only at a short packet, or when its buffer is full."""

    def __init__(self):
        self._socket = socket.create_connection(("127.0.0.1", 5555))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._unread = b""
        self.close = self._socket.close
        self.kernelDriverActive = self.claimInterface = self.releaseInterface = lambda _: False
        with (Path.home() / "usb_connections").open("a") as file:
            print("opened", file=file)

    def bulkWrite(self, _endpoint, data, timeout):
        self._unread += data
        is_short = not data or len(data) % PACKET_BYTES
        count = len(self._unread) if is_short else len(self._unread) // 2**14 * 2**14
        self._socket.settimeout(timeout / 1000)
        self._socket.sendall(self._unread[:count])
        self._unread = self._unread[count:]
        return len(data)

    def bulkRead(self, _endpoint, size, timeout):
        self._socket.settimeout(timeout / 1000)
        return self._socket.recv(size)


def _phone():
    interface, phone = Mock(), Mock()
    interface.getClass.return_value = CLASS_VENDOR_SPEC
    interface.getSubClass.return_value, interface.getProtocol.return_value = 0x42, 1
    interface.iterEndpoints.return_value = [
        Mock(getAddress=lambda n=n: n, getMaxPacketSize=lambda: PACKET_BYTES) for n in (0x81, 0x01)
    ]
    phone.iterSettings.return_value = [interface]
    phone.getSerialNumber.return_value = "USB123"
    phone.open.return_value.claimInterface.side_effect = USBErrorBusy
    if STATE == "working":
        phone.open.side_effect = _Cable
    if STATE == "forbidden":
        phone.open.side_effect = phone.getSerialNumber.side_effect = USBErrorAccess
    return phone


def USBContext():
    return Mock(getDeviceIterator=lambda **_: [] if STATE == "empty" else [_phone()])
