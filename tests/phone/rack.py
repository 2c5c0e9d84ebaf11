"""Describes a stand-in's phones apart from their NNAPI, and lets a test disturb one of them."""

import json
import socket
from dataclasses import dataclass
from pathlib import Path

from tests.phone.config import SERIAL


@dataclass(frozen=True)
class Rack:
    """A Rack's phones are alike and share one NNAPI service. Each has its own adbd and files."""

    count: int = 1
    has_logcat: bool = True
    on_unplug: str = "kill_adbd"  # What the plant "unplug" does to each: a method of Controls.

    @property
    def serials(self):
        host, port = SERIAL.split(":")
        return [f"{host}:{int(port) + index}" for index in range(self.count)]


@dataclass(frozen=True)
class Controls:
    """Controls one phone, from a test or inside `StandIn.call`. Each method waits until done."""

    address: Path
    serial: str

    def kill_adbd(self):
        self._ask("kill_adbd")

    def restart_adbd(self):
        """Starts adbd, after killing it if it is running."""
        self._ask("restart_adbd")

    def reboot(self, **options):
        """Reboots the phone, with the options of `Handset.reboot`."""
        self._ask("reboot", **options)

    def _ask(self, action, **options):
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
            connection.connect(str(self.address))
            connection.send(json.dumps([self.serial, action, options]).encode())
            assert connection.recv(16) == b"done", f"{action} failed; see boot.log"
