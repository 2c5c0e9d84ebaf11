"""How the shim's worker process ended, as its END record tells."""

from typing import NamedTuple

_EXITED, _SIGNALLED, _TIMED_OUT = range(3)

# Android's numbers, which the host's own may not match.
_CRASH_SIGNALS = {
    4: "SIGILL",
    5: "SIGTRAP",
    6: "SIGABRT",
    7: "SIGBUS",
    8: "SIGFPE",
    11: "SIGSEGV",
    31: "SIGSYS",
}
_OUTSIDE_SIGNALS = {1: "SIGHUP", 2: "SIGINT", 9: "SIGKILL", 15: "SIGTERM"}


class Ending(NamedTuple):
    how: int
    number: int

    @property
    def is_clean(self) -> bool:
        return self == (_EXITED, 0)

    @property
    def timed_out(self) -> bool:
        return self.how == _TIMED_OUT

    @property
    def came_from_outside(self) -> bool:
        """Such as from the low-memory killer, or adbd hanging up."""
        return self.how == _SIGNALLED and self.number in _OUTSIDE_SIGNALS

    def __str__(self) -> str:
        if self.timed_out:
            return "the process hung"
        if self.how == _EXITED:
            return f"the process exited with status {self.number}"
        name = (_CRASH_SIGNALS | _OUTSIDE_SIGNALS).get(self.number, f"signal {self.number}")
        return f"the process was killed by {name}"
