"""Defines a Finding, which is one thing that is wrong with one target."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic_core import to_json

from conformance.judge import Verdict


@dataclass(frozen=True)
class Finding:
    """A Finding is a group of failures that seem to share a cause, and the condition they meet.

    `case` is the id of the smallest case that failed, and `mode` and `message` are that result's. A
    failure that no baseline expects is chosen before any that a baseline does.
    """

    target: str
    ops: tuple[str, ...]
    subject: str
    """The operations in a few words, such as "CONV_2D" or "12 operations"."""
    condition: str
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
    members: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The id and the mode of each failure, the smallest first."""
    passes: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The id and the mode of each result that meets the condition and passed all the same."""

    @property
    def title(self) -> str:
        return f"{self.subject}, {self.condition}: {self.count:,} of {self.total:,}"


def findings_json(found: Iterable[Finding]) -> bytes:
    """Returns the contents of findings.json."""
    entries = [{"title": finding.title, **vars(finding)} for finding in found]
    for entry in entries:
        del entry["members"], entry["passes"]
    return to_json(entries, indent=2) + b"\n"
