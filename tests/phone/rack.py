"""What a stand-in is besides its NNAPI, and the handle by which a test upsets one of its phones."""

import json
import socket
from dataclasses import dataclass
from pathlib import Path

from tests.phone.config import SERIAL


@dataclass(frozen=True)
class Rack:
    """The phones are alike, and share one NNAPI service. Each has its own adbd and files."""

    count: int = 1
    has_logcat: bool = True
    on_unplug: str = "kill_adbd"  # What the plant "unplug" does to each: a method of Controls.

    @property
    def serials(self):
        host, port = SERIAL.split(":")
        return [f"{host}:{int(port) + index}" for index in range(self.count)]


@dataclass(frozen=True)
class Controls:
    """Works from the test, and as an argument of `StandIn.call`. Each method waits until done."""

    address: Path
    serial: str

    def kill_adbd(self):
        self._ask("kill_adbd")

    def restart_adbd(self):
        """Kills it first, if it runs."""
        self._ask("restart_adbd")

    def reboot(self, **options):
        """`Handset.reboot` has the options."""
        self._ask("reboot", **options)

    def _ask(self, action, **options):
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
            connection.connect(str(self.address))
            connection.send(json.dumps([self.serial, action, options]).encode())
            assert connection.recv(16) == b"done", f"{action} failed; see boot.log"
