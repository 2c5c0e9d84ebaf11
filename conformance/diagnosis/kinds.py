"""Sorts failures into kinds. Two failures of different kinds never share a finding."""

from enum import StrEnum

from conformance.judge import Verdict
from conformance.results import Result, Symptom
from conformance.runtimes.base import Stage


class FailureKind(StrEnum):
    """A FailureKind is a way to fail. They are listed in the order in which they are explained."""

    WRONG = "wrong"
    MEMORY = "memory"
    REPEAT = "repeat"
    SMALL_BUFFER = "small_buffer"
    COMPILE_ERROR = "compile_error"
    ERROR = "error"
    ACCEPTED = "accepted"
    CRASH = "crash"
    HANG = "hang"

    @property
    def is_fatal(self) -> bool:
        """Whether each such failure costs a new process, and often a wait for the driver."""
        return self in (FailureKind.CRASH, FailureKind.HANG)

    @property
    def may_hide(self) -> bool:
        """Whether a case can meet such a fault and still pass, as its data don't show the error."""
        return self in (FailureKind.WRONG, FailureKind.REPEAT, FailureKind.MEMORY)

    def predicate(self, *, plural: bool) -> str:
        """Says what an operation does that fails so, such as "crashes"."""
        return _PREDICATES[self][plural]


_PREDICATES = {
    FailureKind.WRONG: ("is wrong", "are wrong"),
    FailureKind.MEMORY: ("writes outside its outputs", "write outside their outputs"),
    FailureKind.REPEAT: ("goes wrong in a later execution", "go wrong in a later execution"),
    FailureKind.SMALL_BUFFER: ("mishandles too small a buffer", "mishandle too small a buffer"),
    FailureKind.COMPILE_ERROR: ("fails to compile", "fail to compile"),
    FailureKind.ERROR: ("fails to execute", "fail to execute"),
    FailureKind.ACCEPTED: ("accepts", "accept"),
    FailureKind.CRASH: ("crashes", "crash"),
    FailureKind.HANG: ("hangs", "hang"),
}
_BY_SYMPTOM = {
    Symptom.MEMORY: FailureKind.MEMORY,
    Symptom.REPEAT: FailureKind.REPEAT,
    Symptom.SMALL_BUFFER: FailureKind.SMALL_BUFFER,
    Symptom.ACCEPTED: FailureKind.ACCEPTED,
    Symptom.DIED: FailureKind.CRASH,
}


def kind_of(result: Result) -> FailureKind | None:
    """Returns how a result failed, or None if it didn't."""
    if not result.verdict.fails:
        return None
    if result.verdict is Verdict.TIMEOUT:
        return FailureKind.HANG
    if result.symptom in _BY_SYMPTOM:
        return _BY_SYMPTOM[result.symptom]
    if result.verdict is Verdict.ERROR:
        return FailureKind.COMPILE_ERROR if result.stage is Stage.COMPILE else FailureKind.ERROR
    return FailureKind.WRONG
