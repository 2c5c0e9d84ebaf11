"""The choice between the official adb program and speaking adb ourselves."""

import os
import shutil
from typing import Protocol

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets.android.advice import INSTALL_ADB
from conformance.targets.android.link import Attached, Link, network_address
from conformance.targets.android.server import AdbServer, remote_server


class _Adb(Protocol):
    def attached(self, address: str | None) -> list[Attached]:
        """Every phone in sight, and the one at this HOST:PORT."""

    def connect(self, serial: str) -> Link: ...


def attached(transport: Transport) -> list[Attached]:
    serial = os.environ.get("ANDROID_SERIAL", "")
    return _choose(transport, serial).attached(serial if network_address(serial) else None)


def connect(serial: str, transport: Transport) -> Link:
    return _choose(transport, serial).connect(serial)


def _choose(transport: Transport, serial: str) -> _Adb:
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
    from conformance.targets.android.direct import DirectAdb  # adb-shell is slow to import.

    return DirectAdb()
