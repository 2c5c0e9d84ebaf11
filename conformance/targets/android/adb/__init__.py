"""Reaches phones by one of two transports: the official adb program, or adb's protocol itself."""

import os
import shutil

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets.android.adb.link import INSTALL_ADB, Adb, Attached, Link, network_address
from conformance.targets.android.adb.server import AdbServer, remote_server


def attached(transport: Transport) -> list[Attached]:
    """Lists the attached phones, and the one whose address is in ANDROID_SERIAL."""
    serial = os.environ.get("ANDROID_SERIAL", "")
    return _choose(transport, serial).attached(serial if network_address(serial) else None)


def connect(serial: str, transport: Transport) -> Link:
    return _choose(transport, serial).connect(serial)


def _choose(transport: Transport, serial: str) -> Adb:
    # A running server holds the USB interface, and only it speaks wireless debugging's TLS.
    program = shutil.which("adb")
    if program and transport != Transport.DIRECT:
        return AdbServer(program)
    if transport == Transport.SERVER:
        raise DeviceError(
            f"`--transport server` needs the adb program. {INSTALL_ADB}, "
            "or use `--transport direct`."
        )
    if transport == Transport.AUTO and remote_server() and not network_address(serial):
        raise DeviceError(f"Only the adb program can reach {remote_server()}. {INSTALL_ADB}.")
    from conformance.targets.android.adb.direct import DirectAdb  # adb-shell is slow to import.

    return DirectAdb()
