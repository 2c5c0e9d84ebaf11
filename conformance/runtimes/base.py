"""Defines the `Runtime` interface, and the stages and errors that all runtimes have in common."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from conformance.choices import Mode
from conformance.model import Model


class Stage(StrEnum):
    """A Stage is one step of running a model. The driver sees the model from SUPPORT on."""

    BUILD = "build"
    SUPPORT = "support"
    COMPILE = "compile"
    EXECUTE = "execute"


class ErrorKind(Enum):
    """An ErrorKind is what a runtime's error means, whatever that runtime calls it."""

    FAILED = auto()
    INVALID_MODEL = auto()
    BUFFER_TOO_SMALL = auto()
    OUT_OF_RESOURCES = auto()
    BUSY = auto()  # Resources are short for the moment.
    MISSED_DEADLINE = auto()  # It took too long this time.
    DEVICE_UNAVAILABLE = auto()
    OTHER = auto()

    @property
    def is_transient(self) -> bool:
        """Whether the same call may work if it is made again."""
        return self in (ErrorKind.BUSY, ErrorKind.MISSED_DEADLINE)


class Error(NamedTuple):
    """An Error is what a runtime returned. Code reads its `kind`, and people read its `name`."""

    kind: ErrorKind
    name: str

    def __str__(self) -> str:
        return self.name


class CaseFacts(Protocol):
    """CaseFacts are what a runtime needs to know of a case."""

    @property
    def model(self) -> Model: ...
    @property
    def feature_level(self) -> int: ...
    @property
    def nnapi_gap(self) -> str: ...
    @property
    def expect_error(self) -> bool: ...


class Runtime(Protocol):
    """A Runtime is the API through which a target's driver is reached, with that API's rules."""

    name: str
    modes: tuple[Mode, ...]
    refuses_unspecified: bool = False
    """Whether an execution may fail where a result is unspecified, as for the root of -1."""

    def error(self, kind: ErrorKind) -> Error:
        """Returns this runtime's usual error of a kind."""

    def why_not(self, case: CaseFacts, mode: Mode, level: int | None) -> str:
        """Returns why the runtime, at this feature level, can't take a case, or "" if it can."""

    def excuses(self, model: Model, stage: Stage, error: Error, *, is_pinned: bool) -> str:
        """Returns why the runtime's rules allow this failure on a valid model, or "" if not."""

    def hides_failures(self, level: int | None) -> bool:
        """Whether the runtime, at this feature level, reports success for a failed execution."""

    def decline_advice(self, model: Model, *, is_pinned: bool) -> str:
        """Returns what a user should know when an accelerator declines this model, if anything."""
