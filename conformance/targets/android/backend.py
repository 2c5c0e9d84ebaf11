"""Defines the `Backend` protocol: all that the Android code needs to know of one runtime.

The adb connection, the shim's process and records, and the recovery are shared by all backends.
"""

from typing import NamedTuple, Protocol

from conformance.runtimes.base import Error, Runtime
from conformance.targets.android.shim.records import RecordReader
from conformance.targets.protocol import Identity, Job, Outcome, OutputBuffer


class Accelerator(NamedTuple):
    """An Accelerator's `key` is its name for the shim, which is empty if jobs are unpinned."""

    identity: Identity
    key: bytes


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

    def advice(self, abi: str) -> str:
        """Returns what the user can do if the runtime doesn't start."""

    def discover(self, records: RecordReader, phone: Identity, api_level: int) -> list[Accelerator]:
        """Reads the reply to the shim's `list`, and completes `phone` for each accelerator."""

    def encode(self, job: Job, target: Identity) -> bytes | Outcome:
        """Returns a job as the shim reads it, or the outcome of one that can't be sent."""

    def error_of(self, code: int) -> Error:
        """Returns the error that a code in a DONE or a REPEAT record stands for."""

    def explain_failure(self, job: Job, failed: Outcome, error: Error, function: str) -> Outcome:
        """Completes the outcome of a job in which a function failed. It may change the status."""

    def describe_violation(self, job: Job, violation: GuardViolation) -> str:
        """Returns what the driver wrote that it shouldn't have, and names the tensor."""

    def may_miss_deadline(self, job: Job) -> bool:
        """Whether a correct driver could miss the runtime's deadline on this job every time."""

    def is_service(self, program: str) -> bool:
        """Whether a program on the phone is the service of one of this runtime's drivers."""
