"""Defines a Finding, which is one thing that is wrong with one target, and words its sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic_core import to_json

from conformance.diagnosis.condition import Condition
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.kinds import FailureKind
from conformance.judge import Verdict

ANY_OPERATION = "any operation"
NO_CONDITION = "in some cases, with no condition found"
MOST_NAMED = 5


@dataclass(frozen=True)
class Finding:
    """A Finding is a group of failures that share a cause, and the condition that they meet.

    `case` is the id of the smallest case that failed, and `mode` and `message` are that result's. A
    failure that no baseline expects is chosen before any that a baseline does.
    """

    target: str
    ops: tuple[str, ...]
    subject: str
    """The operations in a few words, such as "CONV_2D" or "any operation"."""
    condition: str
    sentence: str
    """It starts with the subject, as in "RNN crashes when activation = relu1"."""
    count: int
    total: int
    """The number of results that meet the condition, and that passed or are counted here."""
    verdict: Verdict
    case: str
    mode: str
    message: str
    pattern: str = ""
    """What the wrong elements of most members have in common."""
    known: bool = False
    """Whether a baseline expects every member."""
    expect_error: bool = False
    """Whether it is about invalid models, and not about wrong answers."""
    evidence: str = ""
    """The smallest case's folder, below the run's."""
    gtest_filters: dict[str, str] = field(default_factory=dict)
    """What selects that case's test in "CTS" and in "VTS", if it is one of AOSP's."""
    confirmed: bool = False
    """Whether experiments on the target bore the condition out."""
    rate: float | None = None
    """The share of reruns that failed, if the same case fails only now and then."""
    reduced: str | None = None
    passing_twin: str | None = None
    explanation: Explanation | None = field(default=None, repr=False)
    members: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The id and the mode of each failure, the smallest first."""

    @property
    def is_guess(self) -> bool:
        """Whether it states a condition that no experiment has confirmed."""
        return not (self.confirmed or self.expect_error or self.rate is not None)

    @property
    def title(self) -> str:
        return (
            f"{self.sentence}{' (unconfirmed)' * self.is_guess}: {self.count:,} of {self.total:,}"
        )


def findings_json(found: Iterable[Finding]) -> bytes:
    """Returns the contents of findings.json."""
    entries = [{"title": finding.title, **vars(finding)} for finding in found]
    for entry in entries:
        del entry["members"], entry["explanation"]
    return to_json(entries, indent=2) + b"\n"


def subject_of(ops: Sequence[str]) -> str:
    """Lists operations in words, or only the first few where there are many."""
    if len(ops) > MOST_NAMED:
        return f"{', '.join(ops[:3])} and {len(ops) - 3} more operations"
    ops = sorted(ops)
    return " and ".join(filter(None, [", ".join(ops[:-1]), ops[-1]])) if ops else ANY_OPERATION


def sentence_of(condition: Condition, kind: FailureKind, ending: str = "") -> str:
    """Says what goes wrong, as in "ADD, quantized, is wrong when an operand is broadcast"."""
    subject = subject_of(condition.ops) + f", {condition.types}," * bool(condition.types)
    predicate = kind.predicate(plural=len(condition.ops) > 1)
    return " ".join(filter(None, [subject, predicate, condition.clause, ending]))


def frequency(condition: Condition, failed: int, passed: int) -> str:
    """Returns the words that end a sentence which has no condition."""
    if condition.terms:
        return ""
    if failed > passed:
        return "in most cases" if passed else "in every case"
    return NO_CONDITION
