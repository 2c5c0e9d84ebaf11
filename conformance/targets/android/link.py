"""What both transports offer: a list of phones, and for one phone a shell and a way to push."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from conformance.errors import DeviceError
from conformance.targets.android.advice import NO_PHONE_ADVICE, advice_for

# The shim speaks every second, however slow the driver, so this much silence is a dead link.
SILENCE_SECONDS = 20.0
_MAX_REPLY_BYTES = 4 * 2**20  # The longest reply is getprop's, at some 100 KB.
_SUCCEEDED = "succeeded"


class LinkError(DeviceError):
    """The phone can't be heard, or makes no sense. That says nothing about its driver."""


class CutError(LinkError):
    """A command failed or stopped short, as when the link drops. It is worth another try."""


class GoneError(LinkError):
    """The phone or its driver has stayed away too long. Nothing is worth another try."""


@dataclass(frozen=True)
class Attached:
    """`state` is adb's word, or `unreachable` or `busy`, for which adb has none."""

    serial: str
    state: str

    @property
    def advice(self) -> str:
        return advice_for(self.state)

    def refusal(self) -> DeviceError:
        return DeviceError(f"{self.serial} can't be used: {self.state}. {self.advice}")

    def require_usable(self) -> None:
        if self.advice:
            raise self.refusal()


class Link(Protocol):
    """Serves one command at a time. Every failure is a LinkError."""

    @property
    def serial(self) -> str: ...

    def stream(self, command: str) -> Generator[bytes, None, None]:
        """The raw output of a shell command. It may end early with no error."""

    def push(self, local: Path, remote: str) -> None: ...

    def reconnect(self) -> None:
        """Looks for the phone anew. Raises DeviceError while it can't be used."""

    def close(self) -> None: ...


def shell(link: Link, command: str) -> str:
    """What a command printed. Raises LinkError unless it succeeded, and all of that arrived."""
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
    """Text from a phone, without what would drive a terminal."""
    lines = text.decode("utf-8", "replace").replace("\r\n", "\n")
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", lines).strip()


def network_address(serial: str) -> tuple[str, int] | None:
    """The host and port of a HOST:PORT serial. An IPv6 host stands in brackets."""
    match = re.fullmatch(r"(\w[\w.-]*|\[[\w:.%]+\]):(\d{1,5})", serial, re.ASCII)
    return (match[1].strip("[]"), int(match[2])) if match and int(match[2]) < 2**16 else None


def unknown_serial(serial: str, others: list[str]) -> DeviceError:
    advice = f"Use one of: {', '.join(others)}." if others else NO_PHONE_ADVICE
    return DeviceError(f"No attached phone has the serial {serial!r}. {advice}")
