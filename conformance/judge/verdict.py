"""Defines Verdict, the one word that sums up how a case went on a target."""

from enum import StrEnum


class Verdict(StrEnum):
    """A Verdict is stored in results by its value. Those that count against a driver `fail`."""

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
