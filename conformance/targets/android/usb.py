"""Phones on USB, as adb-shell finds them through libusb."""

import sys
from functools import cache
from typing import Any

from conformance.errors import DeviceError
from conformance.targets.android.advice import INSTALL_ADB
from conformance.targets.android.link import Attached, decode, unknown_serial

_UNREADABLE_SERIAL = "????????????"  # As adb shows it.
_STATES = {"USBErrorAccess": "no permissions", "USBErrorBusy": "busy"}


@cache
def import_adb_device() -> Any:
    """adb-shell's device class, whose import would start libusb, which can fail in a container."""
    name = "adb_shell.transport.usb_transport"
    usb_module = sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    from adb_shell.adb_device import AdbDevice

    if usb_module is None:
        del sys.modules[name]
    return AdbDevice


def phones() -> list[tuple[str, Any]]:
    """Each phone's serial, and its adb-shell transport."""
    try:
        from adb_shell.transport.usb_transport import UsbTransport  # This loads libusb.

        transports = list(UsbTransport.find_all_adb_devices())
    except Exception as error:
        raise DeviceError(
            f"Phones on USB need the adb program or libusb, and libusb failed: {error}. "
            f"{INSTALL_ADB}, or install libusb 1.0."
        ) from None
    return [(_serial(transport), _with_zero_length_packets(transport)) for transport in transports]


def find(serial: str) -> Any:
    found = dict(phones())
    if serial in found:
        return found[serial]
    if _UNREADABLE_SERIAL in found:
        raise Attached("A phone on USB", "no permissions").refusal()
    raise unknown_serial(serial, list(found))


def state_after(error: Exception) -> str | None:
    """The phone's state, if this is an error of libusb's that tells it."""
    return _STATES.get(type(error).__name__)  # By name, since importing them needs libusb.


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
