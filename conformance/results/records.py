"""The records of a run folder. Users store these, so every later release must read them."""

from dataclasses import dataclass
from typing import Any

from conformance.cases.files import RUN_FILE
from conformance.judge import Difference, Verdict
from conformance.targets.protocol import Identity, Stage

FORMAT_VERSION = 1

HEADER_FILE = RUN_FILE
RESULTS_FILE = "results.jsonl"
FINDINGS_FILE = "findings.json"
REPORT_FILE = "index.html"
FAILURES_FOLDER = "failures"


@dataclass(frozen=True)
class Header:
    """run.json. `cases` is how many results each target has once the run is complete."""

    format_version: int
    tool_version: str
    started: str
    seed: int
    options: dict[str, Any]
    targets: tuple[Identity, ...]
    cases: int


@dataclass(frozen=True)
class Result:
    """One case on one target: a line of results.jsonl."""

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
