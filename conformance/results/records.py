"""Defines the records of a run folder. Users store these, so every later release must read them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

from conformance.cases.load.loader import RUN_FILE
from conformance.judge import Difference, Verdict
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, StrayWrite, Times

FORMAT_VERSION = 2

HEADER_FILE = RUN_FILE
RESULTS_FILE = "results.jsonl"
FINDINGS_FILE = "findings.json"
EXPLANATIONS_FILE = "explanations.jsonl"
OUTLINES_FILE = "cases.jsonl.gz"
REPORT_FILE = "index.html"
FAILURES_FOLDER = "failures"
CASE_FILE = "case.yaml"
REDUCED_FOLDER = "reduced"
TWINS_FOLDER = "twins"
BASELINE_SAYS = "the baseline says: "

Feature: TypeAlias = bool | int | float | str


@dataclass(frozen=True)
class Header:
    """A Header says what a run tests and how many results it must have. It is run.json."""

    format_version: int
    tool_version: str
    started: str
    seed: int
    options: dict[str, Any]
    targets: tuple[Identity, ...]
    cases: int
    results: dict[str, int] = field(default_factory=dict)
    """The number of results that are due from each target, if that isn't one for each case."""
    digest: str = ""
    """The digest of the selected cases, which must not change before a run is resumed."""
    ids_digest: str = ""
    """The digest of the cases' ids before sharding, which all shards of one run share."""
    missing_shards: tuple[int, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason why each phone that `--device all` found, by serial, could not be used."""
    omissions: tuple[str, ...] = ()
    """Sentences about cases that the run should have had, and was known to lack when it began."""
    doubts: dict[str, str] = field(default_factory=dict)
    """A sentence for each target whose passes don't show that it is right, saying why."""
    unmatched_baseline: tuple[str, ...] = ()
    """The baseline's lines and sections that match nothing in this run."""
    is_unfinished: bool = False
    """Marks a run whose number of results isn't known in advance, until it has ended."""

    def planned(self, target: str) -> int:
        """Returns the number of results that a target has once the run is complete."""
        return self.results.get(target, self.cases)

    def is_named(self, target: Identity) -> bool:
        """Whether the user asked for this target by `--accelerator`."""
        return target.accelerator in self.options.get("accelerators", ())


class Symptom(StrEnum):
    """A Symptom says how a failure showed. Code reads it, as a result's `message` is for people."""

    WRONG_OUTPUT = "wrong_output"  # The first execution gave it.
    UNWRITTEN = "unwritten"
    MEMORY = "memory"  # It wrote outside its outputs.
    REPEAT = "repeat"  # Only a later execution went wrong.
    SMALL_BUFFER = "small_buffer"
    FAILED = "failed"  # It returned an error.
    ACCEPTED = "accepted"  # It ran an invalid model.
    DIED = "died"  # It crashed or hung.


class Turn(StrEnum):
    """A Turn names one execution of a compiled model. They run in this order."""

    FIRST = "first"
    OTHER = "other"  # It has other inputs than the case's.
    LAST = "last"  # It has the case's inputs again.


@dataclass(frozen=True)
class Result:
    """A Result records one case on one target in one mode. It is a line of results.jsonl."""

    id: str
    target: str
    mode: str
    verdict: Verdict
    cts_verdict: Verdict | None
    """The verdict by CTS's rules, or None for a case that NNAPI can't express."""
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
    """The folder, below the run's, that holds a failure's case and tensors. It may be packed."""
    known: str = ""
    """The baseline's line that expects this to fail. Such a failure doesn't fail the run."""
    demanded: str = ""
    """The baseline's line that wants this accelerated, if it wasn't. That fails the run."""
    times: Times | None = None
    features: dict[str, Feature] = field(default_factory=dict)
    """The case's parameters, types and shapes, in terms of which findings are stated."""
    size: int = 0
    """The bytes of the case's tensors."""
    stage: Stage | None = None
    """The stage at which the case stopped, if it gave no outputs."""
    symptom: Symptom | None = None
    """How a failure showed. Every failure has a symptom, and no other result has."""
    turn: Turn = Turn.FIRST
    """The execution whose outputs `differences` and the evidence's `actual` describe."""
    stray_writes: tuple[StrayWrite, ...] = ()
    gtest_filters: dict[str, str] = field(default_factory=dict)
    """For a failure of one of AOSP's cases, what selects its test in "CTS" and in "VTS"."""
