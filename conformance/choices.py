"""Lists the values of the options that many layers share. It needs no numpy, for a quick start."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

DEFAULT_TIMEOUT = 60
"""The seconds that one case may take, compiling included."""

LOCAL = "local"
"""This `--device` runs the shim on this computer."""


class Mode(StrEnum):
    """A Mode is a way to compile and execute a model. docs/modes.md describes each."""

    SYNC = "sync"
    ASYNC = "async"
    BURST = "burst"
    FENCED = "fenced"
    REUSABLE = "reusable"
    CACHED = "cached"
    OFFSETS = "offsets"
    POINTERS = "pointers"
    DYNAMIC = "dynamic"


class Preference(StrEnum):
    """A Preference says what to compile a model for. The members are in NNAPI's order."""

    LOW_POWER = "low_power"
    FAST_SINGLE_ANSWER = "fast_single_answer"
    SUSTAINED_SPEED = "sustained_speed"


class Transport(StrEnum):
    """A Transport is a way to reach a phone: through the adb program, or directly."""

    AUTO = "auto"  # SERVER if the adb program is installed, and DIRECT otherwise.
    SERVER = "server"  # Runs the adb program, which talks to its server.
    DIRECT = "direct"  # Speaks adb's protocol itself, over TCP or USB.


class LiteRtOptions(NamedTuple):
    """LiteRtOptions hold the values of `--litert`, `--delegate` and `--delegate-option`."""

    paths: Sequence[str] = ()
    delegates: Sequence[str] = ()
    delegate_options: Sequence[str] = ()

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Yields each option's key and value."""
        for option in self.delegate_options:
            key, _, value = option.partition("=")
            yield key.strip(), value.strip()


NO_LITERT = LiteRtOptions()
