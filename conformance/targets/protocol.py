"""Defines what every target takes and gives: a `Job` goes in, and an `Outcome` comes out.

A target is anything that runs models: one accelerator of a phone, a LiteRT back end or a simulated
driver. It reports what happened, and never judges it.
"""

import statistics
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol, Self

from conformance.choices import Mode, Preference
from conformance.model import LITERT_ONLY, Array, Model, Shape
from conformance.phrases import counted
from conformance.runtimes.base import Error, Runtime, Stage
from conformance.runtimes.litert import LITERT
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL, NNAPI

WARM_UPS = 3
"""So many executions come before the timed ones, and their times are dropped."""
WHILE_TIMED = "in the executions that --time adds"
"""This ends the message of a failure that a run without timed executions may not show."""


class OutputBuffer(NamedTuple):
    """An OutputBuffer is filled with the byte `poison` first, so that no answer looks right."""

    size: int
    poison: int


class Repeat(NamedTuple):
    """A Repeat is one more execution of a job's compilation, with inputs of the same shapes.

    Only in the mode DYNAMIC can its buffers differ in size from the first execution's.
    """

    inputs: Sequence[Array | None]
    outputs: Sequence[OutputBuffer]


@dataclass(frozen=True)
class Job:
    """A Job is a model, which may be invalid, with its inputs. None is an omitted input.

    An input's array has its real shape, which the model may leave unknown.
    """

    model: Model
    inputs: Sequence[Array | None]
    outputs: Sequence[OutputBuffer]
    mode: Mode = Mode.SYNC
    repeats: Sequence[Repeat] = ()
    preference: Preference | None = None
    file: bytes = b""
    """If set, LiteRT runs this .tflite file, and the model only declares its inputs and outputs."""
    as_app: bool = False
    """If set, LiteRT may leave nodes to its CPU, and `file`'s variables outlast an execution."""
    timed: int = 0
    """After the repeats and a warm-up, so many more executions are timed, each with the whole time
    limit. They have the first one's inputs, and their outputs aren't read."""

    @property
    def extra_executions(self) -> int:
        """The number of executions that follow the repeats: the warm-up and the timed ones."""
        return self.timed and WARM_UPS + self.timed


class Status(Enum):
    """A Status says how a job ended."""

    COMPUTED = auto()
    DECLINED = auto()  # The accelerator doesn't support every operation.
    FAILED = auto()  # The runtime returned an error.
    CRASHED = auto()
    TIMED_OUT = auto()
    UNAVAILABLE = auto()  # This Android, or this driver, lacks something that the job needs.
    LOST = auto()  # Our side or the cable failed, which says nothing about the driver.


class Crash(Enum):
    """A Crash says what died, where that was not the process that called the runtime."""

    SERVICE = auto()  # A call found that the driver's own process had died.
    QUIET = auto()  # That process died after the job, in each of several tries, and no call failed.
    REBOOT = auto()  # The phone rebooted, twice.


class RepeatOutcome(NamedTuple):
    """A RepeatOutcome holds outputs or an error. With too small a buffer, it holds `shapes`."""

    outputs: Sequence[Array] = ()
    error: Error | None = None
    shapes: Sequence[Shape] = ()


class Duration(NamedTuple):
    """A Duration is a call's time, and how much of it the caller was ready to run but had no core.

    That wait shows a busy machine, unless the driver's own threads were what had the cores.
    """

    milliseconds: float
    wait: float = 0


@dataclass(frozen=True)
class Times:
    """Times are in milliseconds. `execute` and the driver's own two are the first execution's."""

    compile: float | None = None
    execute: float | None = None
    in_driver: float | None = None
    on_hardware: float | None = None
    compile_wait: float | None = None
    execute_wait: float | None = None
    """Each wait is the part of a time that its Duration spent waiting for a core."""
    median: float | None = None
    """The median of the timed executions."""
    spread: float | None = None
    """The distance between their lower and upper quartiles, if there were several."""
    median_wait: float | None = None
    """The median would be this much less without the waits."""

    @classmethod
    def of(cls, compiling: Duration, executing: Duration) -> Self:
        return cls(
            compiling[0], executing[0], compile_wait=compiling.wait, execute_wait=executing.wait
        )

    def with_timed(self, extra_executions: Sequence[Duration]) -> Self:
        """Returns these times with what the times of a job's extra executions come to."""
        if not (timed := extra_executions[WARM_UPS:]):
            return self
        whole, spread = [each.milliseconds for each in timed], None
        if len(whole) > 1:
            lower, _, upper = statistics.quantiles(whole, method="inclusive")
            spread = round(upper - lower, 6)
        median = statistics.median(whole)
        wait = median - statistics.median(each.milliseconds - each.wait for each in timed)
        return replace(self, median=round(median, 6), spread=spread, median_wait=round(wait, 6))


@dataclass(frozen=True)
class StrayWrite:
    """A StrayWrite says that an execution changed bytes that weren't its to change.

    `tensor` is the nearest one, with its role, and has `size` bytes. `first` and `last` count from
    its start, and `changed` bytes between them differ.
    """

    tensor: str
    size: int
    first: int
    last: int
    changed: int

    def __str__(self) -> str:
        amount, name, gap = counted(self.changed, "byte"), self.tensor, self.first - self.size
        if self.first < 0:
            distance = counted(-self.first, "byte")
            return f"wrote {amount} outside {name}, from {distance} before its start"
        if gap >= 0:
            further = f", {counted(gap, 'byte')} on" * bool(gap)
            return f"wrote {amount} past the end of {name}{further}"
        if name.startswith("output"):
            return f"wrote {amount} of {name} after the execution had ended"
        return f"changed {amount} of {name}"


@dataclass(frozen=True)
class Outcome:
    """An Outcome says how far a job got. `outputs` have the shapes that the driver reported.

    A FAILED one has an `error`. A COMPUTED one has an entry in `repeats` for each of the job's.
    """

    status: Status
    stage: Stage
    outputs: Sequence[Array] = ()
    error: Error | None = None
    message: str = ""
    log: str = ""
    repeats: Sequence[RepeatOutcome] = ()
    stray_writes: tuple[StrayWrite, ...] = ()
    first_try: str = ""
    """Says how the job died among others, where this outcome is of a second try on its own."""
    times: Times | None = None
    crash: Crash | None = None
    nodes_left: Collection[int] | None = None
    """The positions of the nodes that a job run `as_app` left to the CPU, if the target tells."""
    timed_error: Error | None = None
    """The error that ended the extra executions of a COMPUTED job, which then has no median."""

    @property
    def memory_violation(self) -> str:
        """Says where an execution wrote outside its outputs, as in "changed 4 bytes of input x"."""
        return "; ".join(map(str, self.stray_writes))


def in_role(role: str, name: str) -> str:
    """Names a tensor for a message: "output z", but not "output output"."""
    return name if name.startswith(role) else f"{role} {name}"


class Kind(StrEnum):
    """A Kind says what sort of thing answers for a target."""

    REFERENCE = "reference"  # Our own, on the host.
    SIMULATED = "simulated"
    LITERT = "litert"  # On the host.
    LITERT_ON_DEVICE = "litert_on_device"  # The user's own libraries, through the shim.
    ACCELERATOR = "accelerator"
    ANDROID_CPU = "android_cpu"  # nnapi-reference
    UNPINNED = "unpinned"  # Below API 29, where the CPU may answer for the driver.

    @property
    def is_on_phone(self) -> bool:
        """Whether the shim runs it: on a phone, or with `--device local`."""
        return self not in (Kind.REFERENCE, Kind.SIMULATED, Kind.LITERT)


@dataclass(frozen=True)
class Identity:
    """An Identity says who answered. `name` is SERIAL/ACCELERATOR, or a host's `--device` value.

    The levels are NNAPI's feature levels, which count from 1; LiteRT has none. `runtime_level`
    limits the models that can be built at all.
    """

    name: str
    kind: Kind
    device: str
    runtime_level: int | None = None
    accelerator: str = ""
    accelerator_version: str = ""
    accelerator_level: int | None = None
    model: str = ""
    android_version: str = ""
    fingerprint: str = ""
    abi: str = ""
    libraries: tuple[str, ...] = ()
    """Each has the name and the hash of one of the user's LiteRT libraries."""

    @property
    def runtime(self) -> Runtime:
        is_simulated_litert = self.kind is Kind.SIMULATED and self.runtime_level is None
        is_litert = self.kind in (Kind.LITERT, Kind.LITERT_ON_DEVICE)
        return LITERT if is_litert or is_simulated_litert else NNAPI

    @property
    def feature_level(self) -> int:
        """The newest level whose models both the runtime and the accelerator can take."""
        if self.runtime is LITERT:
            return LITERT_ONLY
        return min(filter(None, (self.runtime_level, self.accelerator_level, NEWEST_FEATURE_LEVEL)))


class Target(Protocol):
    """A Target runs jobs on one driver."""

    identity: Identity

    @property
    def gone(self) -> str:
        """Why every job is LOST from now on, as when a phone stays away, or "" while it works."""
        return ""

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        """Yields an outcome for each job, in order, as it arrives. Each has `timeout` seconds."""

    def cpu(self) -> "Target | None":
        """Returns the target on the same device and runtime that an app would fall back to."""
        return None

    def nodes_left(
        self, content: bytes, shapes: Sequence[Shape], timeout: float
    ) -> set[int] | None:
        """Returns the positions of the nodes that it leaves to the CPU in a whole .tflite file.

        `shapes` are the inputs'. Returns None if the target doesn't tell, and raises FormatError if
        it can't load the file.
        """
        return None
