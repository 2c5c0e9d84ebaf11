"""What every target takes and gives. A target reports what happened, and never judges it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from conformance.model import Array, Model

NEWEST_FEATURE_LEVEL = 8


class OutputBuffer(NamedTuple):
    """Room for one output, filled with the byte `poison` first so that no answer looks right."""

    size: int
    poison: int


@dataclass(frozen=True)
class Job:
    """A model, which may be invalid, with its inputs. None is an omitted input.

    An input's array has its real shape, which the model may leave unknown.
    """

    model: Model
    inputs: Sequence[Array | None]
    outputs: Sequence[OutputBuffer]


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
    UNAVAILABLE = auto()  # This Android lacks a function that the job needs.
    LOST = auto()  # Our side or the cable failed, which says nothing about the driver.


@dataclass(frozen=True)
class Outcome:
    """How far a job got. `outputs` have the shapes that the driver reported.

    `error` is the name of NNAPI's result code where the status is FAILED, such as OP_FAILED.
    """

    status: Status
    stage: Stage
    outputs: Sequence[Array] = ()
    error: str = ""
    message: str = ""
    log: str = ""


class Kind(StrEnum):
    REFERENCE = "reference"  # Our own, on the host.
    SIMULATED = "simulated"
    ACCELERATOR = "accelerator"
    ANDROID_CPU = "android_cpu"  # nnapi-reference
    UNPINNED = "unpinned"  # Below API 29, where the CPU may answer for the driver.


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
