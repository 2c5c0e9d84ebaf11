"""Lists the values of the options that many layers share. It needs no numpy, for a quick start."""

from enum import StrEnum

DEFAULT_TIMEOUT = 60
"""The seconds that one case may take, compiling included."""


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
