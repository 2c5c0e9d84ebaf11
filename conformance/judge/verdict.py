"""What can be said of one case on one target."""

from enum import StrEnum


class Verdict(StrEnum):
    PASS = "pass"
    MISMATCH = "mismatch"
    IMPRECISE = "imprecise"
    UNSAFE = "unsafe"
    UNSTABLE = "unstable"
    ERROR = "error"
    CRASH = "crash"
    TIMEOUT = "timeout"
    INCONCLUSIVE = "inconclusive"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"
    NOT_RUN = "not_run"

    @property
    def fails(self) -> bool:
        return self in ("mismatch", "imprecise", "unsafe", "unstable", "error", "crash", "timeout")
