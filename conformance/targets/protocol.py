"""What every target takes and gives. A target reports what happened, and never judges it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from conformance.model import Array, Model, Shape

NEWEST_FEATURE_LEVEL = 8


class Mode(StrEnum):
    """How a model is compiled and executed. docs/modes.md describes each."""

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
    """NNAPI's PreferenceCode, in its order."""

    LOW_POWER = "low_power"
    FAST_SINGLE_ANSWER = "fast_single_answer"
    SUSTAINED_SPEED = "sustained_speed"


class OutputBuffer(NamedTuple):
    """Room for one output, filled with the byte `poison` first so that no answer looks right."""

    size: int
    poison: int


class Repeat(NamedTuple):
    """One more execution of a job's compilation. Its inputs have the shapes of the first's.

    Only in the mode DYNAMIC can its buffers differ in size from the first's.
    """

    inputs: Sequence[Array | None]
    outputs: Sequence[OutputBuffer]


@dataclass(frozen=True)
class Job:
    """A model, which may be invalid, with its inputs. None is an omitted input.

    An input's array has its real shape, which the model may leave unknown.
    """

    model: Model
    inputs: Sequence[Array | None]
    outputs: Sequence[OutputBuffer]
    mode: Mode = Mode.SYNC
    repeats: Sequence[Repeat] = ()
    preference: Preference | None = None


class Stage(StrEnum):
    """The steps of a job, in order. The driver sees the model from SUPPORT on."""

    BUILD = "build"
    SUPPORT = "support"
    COMPILE = "compile"
    EXECUTE = "execute"


class Status(Enum):
    COMPUTED = auto()
    DECLINED = auto()  # The accelerator doesn't support every operation.
    FAILED = auto()  # An NNAPI call returned an error.
    CRASHED = auto()
    TIMED_OUT = auto()
    UNAVAILABLE = auto()  # This Android, or this driver, lacks something that the job needs.
    LOST = auto()  # Our side or the cable failed, which says nothing about the driver.


class Repeated(NamedTuple):
    """What a repeat gave: outputs, or an error. `shapes` are told with too small a buffer."""

    outputs: Sequence[Array] = ()
    error: str = ""
    shapes: Sequence[Shape] = ()


@dataclass(frozen=True)
class Times:
    """In milliseconds, of the first execution. The driver itself tells the last two, if it will."""

    compile: float | None = None
    execute: float | None = None
    in_driver: float | None = None
    on_hardware: float | None = None


@dataclass(frozen=True)
class Outcome:
    """How far a job got. `outputs` have the shapes that the driver reported.

    `error` is the name of NNAPI's result code where the status is FAILED, such as OP_FAILED.
    Where it is COMPUTED, `repeats` answers the job's one for one.
    """

    status: Status
    stage: Stage
    outputs: Sequence[Array] = ()
    error: str = ""
    message: str = ""
    log: str = ""
    repeats: Sequence[Repeated] = ()
    trespass: str = ""
    """Where any execution wrote outside its outputs, such as "changed 4 bytes of input x"."""
    first_try: str = ""
    """How the job died among others, where this outcome is of a second try on its own."""
    times: Times | None = None


def in_role(role: str, name: str) -> str:
    """A tensor as a trespass names it: "output z", but not "output output"."""
    return name if name.startswith(role) else f"{role} {name}"


class Kind(StrEnum):
    REFERENCE = "reference"  # Our own, on the host.
    SIMULATED = "simulated"
    LITERT = "litert"
    ACCELERATOR = "accelerator"
    ANDROID_CPU = "android_cpu"  # nnapi-reference
    UNPINNED = "unpinned"  # Below API 29, where the CPU may answer for the driver.

    @property
    def is_on_phone(self) -> bool:
        return self in (Kind.ACCELERATOR, Kind.ANDROID_CPU, Kind.UNPINNED)


@dataclass(frozen=True)
class Identity:
    """Who answered. `name` is SERIAL/ACCELERATOR, or the `--device` value on the host.

    Feature levels count from 1, as NNAPI names them. `runtime_level` bounds the models that can
    be built at all.
    """

    name: str
    kind: Kind
    device: str
    runtime_level: int
    accelerator: str = ""
    accelerator_version: str = ""
    accelerator_level: int | None = None
    model: str = ""
    android_version: str = ""
    fingerprint: str = ""
    abi: str = ""


class Target(Protocol):
    @property
    def identity(self) -> Identity: ...

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        """One outcome for each job, in order, as they arrive. `timeout` is seconds for each."""
