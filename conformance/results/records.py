"""The records of a run folder. Users store these, so every later release must read them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from conformance.cases.load.loader import RUN_FILE
from conformance.judge import Difference, Verdict
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Times

FORMAT_VERSION = 1

HEADER_FILE = RUN_FILE
RESULTS_FILE = "results.jsonl"
FINDINGS_FILE = "findings.json"
REPORT_FILE = "index.html"
FAILURES_FOLDER = "failures"
REDUCED_FOLDER = "reduced"

Feature: TypeAlias = bool | int | float | str


@dataclass(frozen=True)
class Header:
    """run.json."""

    format_version: int
    tool_version: str
    started: str
    seed: int
    options: dict[str, Any]
    targets: tuple[Identity, ...]
    cases: int
    results: dict[str, int] = field(default_factory=dict)
    """How many each target has once the run is complete, where that isn't one for each case."""
    digest: str = ""
    """Of the selected cases' contents, which must not change before a run is resumed."""
    ids_digest: str = ""
    """Of the cases' ids before sharding, by which the shards of one run know each other."""
    missing_shards: tuple[int, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)
    """By serial, why a phone that `--device all` found could not be used."""
    omissions: tuple[str, ...] = ()
    """Sentences about cases that the run should have had, and was known to lack when it began."""
    doubts: dict[str, str] = field(default_factory=dict)
    """By target, a sentence on why its passes don't show that it is right."""
    unmatched_baseline: tuple[str, ...] = ()
    """The baseline's lines and sections that match nothing in this run."""
    is_unfinished: bool = False
    """Marks a run whose number of results isn't known in advance, until it has ended."""

    def planned(self, target: str) -> int:
        return self.results.get(target, self.cases)


class Symptom(StrEnum):
    """A Symptom says how a failure showed. Code reads it, as a result's `message` is for people."""

    WRONG_OUTPUT = "wrong_output"  # In the first execution.
    UNWRITTEN = "unwritten"
    MEMORY = "memory"  # It wrote outside its outputs.
    REPEAT = "repeat"  # Only a later execution went wrong.
    SMALL_BUFFER = "small_buffer"
    FAILED = "failed"  # It returned an error.
    ACCEPTED = "accepted"  # It ran an invalid model.
    DIED = "died"  # It crashed or hung.


@dataclass(frozen=True)
class Result:
    """One case on one target in one mode: a line of results.jsonl."""

    id: str
    target: str
    mode: str
    verdict: Verdict
    cts_verdict: Verdict
    ops: tuple[str, ...]
    type: str = ""
    """The tensor type that the case is about."""
    executed: bool = False
    """Whether the target took on a valid model. Refusing an invalid one doesn't count."""
    expect_error: bool = False
    refused_at: Stage | None = None
    message: str = ""
    description: str = ""
    differences: tuple[Difference, ...] = ()
    log: str = ""
    evidence: str = ""
    """For a failure, its folder below the run's, with the case and the tensors."""
    known: str = ""
    """The baseline's line that expects this to fail. Such a failure doesn't fail the run."""
    times: Times | None = None
    features: dict[str, Feature] = field(default_factory=dict)
    """What findings are stated in: the case's parameters, types and shapes."""
    size: int = 0
    """The bytes of the case's tensors."""
    stage: Stage | None = None
    """The stage at which the case stopped, if it gave no outputs."""
    symptom: Symptom | None = None
    """Every failure has one."""
