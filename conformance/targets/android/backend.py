"""Defines the `Backend` protocol: all that the Android code needs to know of one runtime.

The adb connection, the shim's process and records, and the recovery are shared by all backends.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeAlias

from conformance.runtimes.base import Error, Runtime
from conformance.targets.protocol import Identity, Job, Outcome, OutputBuffer, StrayWrite

Pieces: TypeAlias = list[bytes | memoryview]
"""An encoded job is the Pieces joined. They are kept apart, so that no large tensor is copied."""


class Accelerator(NamedTuple):
    """An Accelerator's `key` is its name for the shim, which is empty if jobs are unpinned."""

    identity: Identity
    key: bytes


class Absence(Enum):
    """An Absence says how much it matters that a device lacks an accelerator."""

    EXPECTED = auto()  # Nothing that the user gave promised it.
    UNEXPECTED = auto()  # The user gave its libraries, but they don't work on this device.
    CRASHED = auto()  # It crashed or hung, so a run without it is incomplete.


class AbsentError(Exception):
    """One accelerator can't be used, though the device's others may work."""

    def __init__(self, reason: str, absence: Absence = Absence.EXPECTED) -> None:
        super().__init__(reason)
        self.absence = absence


class GuardViolation(NamedTuple):
    """A GuardViolation says that an execution changed bytes of a pool, from `first` to `last`."""

    execution: int
    pool: int
    first: int
    last: int
    changed: int


def buffer_size(buffer: OutputBuffer) -> int:
    """Returns a buffer's size on the phone. An empty one gets a byte, as 0 can mean omitted."""
    return buffer.size or 1


class Backend(Protocol):
    """A Backend is the host's side of one of the shim's backends in `device/src/`."""

    name: str  # The shim's first argument.
    library: str  # The shim loads the runtime from here.
    runtime: Runtime
    has_services: bool = True  # A driver may be another process, which declines all once it dies.
    search_paths: tuple[str, ...] = ()  # These variables must name the folder of the libraries.

    def encode(self, job: Job, target: Identity) -> Pieces | Outcome:
        """Returns a job as the shim reads it, or the outcome of one that can't be sent."""

    def error_of(self, code: int) -> Error:
        """Returns the error that a code in a DONE or a REPEAT record stands for."""

    def explain_decline(self, job: Job, declined: Outcome, code: int, text: str) -> Outcome:
        """Completes the outcome of a job that was declined, from its DONE record."""

    def explain_failure(self, job: Job, failed: Outcome, error: Error, function: str) -> Outcome:
        """Completes the outcome of a job in which a function failed. It may change the status."""

    def needs_review(self, outcome: Outcome) -> bool:
        """Whether an outcome is final only after `review`."""
        return False

    def review(self, job: Job, outcome: Outcome, run: Callable[[Pieces], Outcome]) -> Outcome:
        """Returns a job's final outcome. `run` runs another encoding of it in a new process."""
        return outcome

    def describe_violation(self, job: Job, violation: GuardViolation) -> StrayWrite:
        """Returns what the driver wrote that it shouldn't have, and names the tensor."""

    def may_miss_deadline(self, job: Job) -> bool:
        """Whether a correct driver could miss the runtime's deadline on this job every time."""

    def is_service(self, program: str) -> bool:
        """Whether a program on the phone is the service of one of this runtime's drivers."""
