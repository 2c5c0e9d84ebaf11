"""Defines what both transports offer: a list of phones, and a Link to run commands on one."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from conformance.errors import DeviceError

NO_PHONE_ADVICE = (
    "Attach a phone with a USB data cable and turn on Settings > Developer options > "
    "USB debugging, or give the HOST:PORT of one on the network."
)
INSTALL_ADB = "Install Android's platform-tools, and put its `adb` on the PATH"
_ALLOW = (
    'Unlock the phone, tick "Always allow from this computer" in its "Allow USB debugging?" '
    "dialog, accept that, and try again."
)

_ADVICE_BY_STATE = {
    "device": "",
    "unauthorized": _ALLOW,
    "authorizing": _ALLOW,
    "offline": "Plug the phone in again, or turn its USB debugging off and on.",
    "unreachable": (
        "Check the address, and that the phone listens there (`adb tcpip 5555`). "
        "Wireless debugging needs `adb pair` first, and the adb program."
    ),
    "no permissions": (
        "Let your user open the USB device. On Linux, install Android's udev rules, "
        "join the plugdev group, and plug the phone in again."
    ),
    "busy": (
        "Another program holds the phone's USB interface, usually an adb server. "
        "Use `--transport server`, or stop that server with `adb kill-server`."
    ),
}

# The shim sends a record every second, however slow the driver, so this silence is a dead link.
SILENCE_SECONDS = 20.0
_MAX_REPLY_BYTES = 4 * 2**20  # The longest reply is getprop's, at some 100 KB.
_SUCCEEDED = "succeeded"


class LinkError(DeviceError):
    """The phone can't be reached, or its reply makes no sense. The driver is not to blame."""


class DisconnectedError(LinkError):
    """A command failed or stopped short, as when the link drops. It is worth another try."""


class DeviceLostError(LinkError):
    """The phone or its driver has stayed away too long. Nothing is worth another try."""


@dataclass(frozen=True)
class Attached:
    """An Attached is a phone that was found. `state` is adb's word, `unreachable` or `busy`."""

    serial: str
    state: str

    @property
    def advice(self) -> str:
        """What to do about the state, or "" if it is usable. adb's other states are boot modes."""
        return _ADVICE_BY_STATE.get(
            self.state, "Boot the phone into Android, with USB debugging on."
        )

    def refusal(self) -> DeviceError:
        return DeviceError(f"{self.serial} can't be used: {self.state}. {self.advice}")

    def require_usable(self) -> None:
        if self.advice:
            raise self.refusal()


class Link(Protocol):
    """A Link reaches one phone, and serves one command at a time. Every failure is a LinkError."""

    @property
    def serial(self) -> str: ...

    def stream(self, command: str) -> Generator[bytes, None, None]:
        """Yields the raw output of a shell command. It may end early with no error."""

    def push(self, local: Path, remote: str) -> None: ...

    def reconnect(self) -> None:
        """Looks for the phone anew. Raises DeviceError while it can't be used."""

    def close(self) -> None: ...


class Adb(Protocol):
    """An Adb is a transport, which finds phones and links to them."""

    def attached(self, address: str | None) -> list[Attached]:
        """Lists the attached phones, and the one at this HOST:PORT."""

    def connect(self, serial: str) -> Link: ...


def shell(link: Link, command: str) -> str:
    """Returns what a command printed. Raises LinkError if it failed or its reply was cut short."""
    reply = bytearray()
    with closing(link.stream(f"{command} && echo {_SUCCEEDED}")) as chunks:
        for chunk in chunks:
            reply += chunk
            if len(reply) > _MAX_REPLY_BYTES:
                raise LinkError(f"the phone's reply to `{command}` doesn't end")
    text = decode(reply)
    if not text.endswith(_SUCCEEDED):
        raise LinkError(text[-1000:] or "the phone didn't reply")
    return text.removesuffix(_SUCCEEDED)


def decode(text: bytes | bytearray) -> str:
    """Decodes text from a phone, and replaces the characters that could control a terminal."""
    lines = text.decode("utf-8", "replace").replace("\r\n", "\n")
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", lines).strip()


def network_address(serial: str) -> tuple[str, int] | None:
    """Returns the host and port of a HOST:PORT serial. An IPv6 host stands in brackets."""
    match = re.fullmatch(r"(\w[\w.-]*|\[[\w:.%]+\]):(\d{1,5})", serial, re.ASCII)
    return (match[1].strip("[]"), int(match[2])) if match and int(match[2]) < 2**16 else None


def unknown_serial(serial: str, others: list[str]) -> DeviceError:
    advice = f"Use one of: {', '.join(others)}." if others else NO_PHONE_ADVICE
    return DeviceError(f"No attached phone has the serial {serial!r}. {advice}")
