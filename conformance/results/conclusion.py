"""Decides how a run ended. The exit code, the terminal, the reports and pytest all show this."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results.model_records import ModelResult, ModelVerdict
from conformance.results.records import Header, Result
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Kind


class Ending(Enum):
    """An Ending is the conclusion about a run or a target. An earlier one outranks a later."""

    INCOMPLETE = "No verdict: the run is incomplete", 3
    INCONCLUSIVE = "Inconclusive", 3
    NOTHING_EXECUTED = "Nothing was executed", 3
    NOT_CHECKED = "The model could not be checked in full", 3
    DRIVER_FAULT = "The driver gets the model wrong", 1
    PRECISION = "The precision is too low for the model", 1
    DOES_NOT_CONFORM = "Does not conform", 1
    CASES_FAIL = "Cases fail on the reference", 1
    LOST_ACCELERATION = "Cases are no longer accelerated", 1
    KNOWN_FAILURES = "Only known failures", 0
    CONFORMS = "Conforms", 0
    RIGHT = "The model is right", 0
    CASES_PASS = "Every case passes on the reference", 0
    EMPTY_SHARD = "This shard has no case", 0

    def __init__(self, headline: str, exit_code: int) -> None:
        self.headline = headline
        self.exit_code = exit_code


@dataclass
class Tally:
    """A Tally counts one target's results."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    executed: int = 0
    """The valid models that the target took on."""
    right: int = 0
    """The valid models that passed."""
    refused_by_runtime: int = 0
    """The invalid models that passed without reaching the driver."""
    known: int = 0
    """The failures that a baseline expects."""
    now_passing: int = 0
    """The passes where a baseline expects a failure."""
    not_accelerated: int = 0
    """The results that miss a baseline's demand to be accelerated."""

    def add(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.executed += result.executed
        self.right += result.verdict is Verdict.PASS and not result.expect_error
        self.refused_by_runtime += result.refused_at is Stage.BUILD
        self.known += bool(result.known) and result.verdict.fails
        self.now_passing += bool(result.known) and not result.verdict.fails
        self.not_accelerated += bool(result.demanded)

    @property
    def failed(self) -> int:
        """The number of failures, known ones included."""
        return sum(count for verdict, count in self.verdicts.items() if verdict.fails)


class Conclusion(NamedTuple):
    """A Conclusion says how a run ended, as a whole and on each target."""

    ending: Ending
    targets: dict[str, Ending]
    gaps: list[str]
    """What the run failed to show, in sentences. There are some exactly where it exits with 3."""


def conclude(
    header: Header, tallies: Mapping[str, Tally], models: Mapping[str, ModelResult] | None = None
) -> Conclusion:
    """Decides how a run ended, from what it had to do and from each target's results.

    An accelerator that declines every case doesn't spoil the run, provided that the user didn't
    name it and that another one of its phone took some. The verdicts of `check` are in `models`.
    """
    if models:
        return _conclude_check(header, models)
    targets = {each.name: _ending_of(each, tallies[each.name], header) for each in header.targets}
    missing = [
        *_missing_from_run(header),
        *(f"{serial} was left out. {why}" for serial, why in header.left_out.items()),
        *(gap for name in targets for gap in _missing_from_target(name, tallies[name], header)),
    ]
    undecided = [
        f"{name}: {header.doubts.get(name, 'nothing failed, but no answer was shown to be right.')}"
        for name, ending in targets.items()
        if ending is Ending.INCONCLUSIVE
    ]
    by_request: dict[str, set[Ending]] = {}
    for target in header.targets:
        request = target.name if header.is_named(target) else target.device
        by_request.setdefault(request, set()).add(targets[target.name])
    idle = [
        f"{request}: nothing was executed."
        for request, endings in by_request.items()
        if endings == {Ending.NOTHING_EXECUTED}
    ]
    endings = set(targets.values())
    if missing or not targets:
        endings.add(Ending.INCOMPLETE)
    if not idle:
        endings.discard(Ending.NOTHING_EXECUTED)
    ending = min(endings, key=list(Ending).index)
    return Conclusion(ending, targets, missing + undecided + idle)


def _conclude_check(header: Header, models: Mapping[str, ModelResult]) -> Conclusion:
    """Ends a `check` by its verdicts. A target without one was not reached."""
    targets = dict.fromkeys((each.name for each in header.targets), Ending.INCOMPLETE)
    targets |= {name: Ending[each.verdict.name] for name, each in models.items()}
    missing = [
        *_missing_from_run(header),
        *(f"{serial} was left out. {why}" for serial, why in header.left_out.items()),
        *(f"{name}: the run stopped before it." for name in targets if name not in models),
    ]
    idle = {name for name, each in models.items() if each.takes_nothing}
    busy = {each.device for each in header.targets if each.name not in idle}
    spared = {t.name for t in header.targets if t.device in busy and not header.is_named(t)} & idle
    deciding = [each for name, each in models.items() if name not in spared]
    unchecked = [each for each in deciding if each.verdict is ModelVerdict.NOT_CHECKED]
    endings = [targets[each.target] for each in deciding] + [Ending.INCOMPLETE] * bool(missing)
    gaps = missing + [f"{each.target}: {each.message}" for each in unchecked]
    return Conclusion(min(endings, key=list(Ending).index), targets, gaps)


def _ending_of(target: Identity, tally: Tally, header: Header) -> Ending:
    is_reference = target.kind is Kind.REFERENCE
    if tally.failed > tally.known:
        return Ending.CASES_FAIL if is_reference else Ending.DOES_NOT_CONFORM
    if tally.not_accelerated:
        return Ending.LOST_ACCELERATION
    if _missing_from_run(header) or any(_missing_from_target(target.name, tally, header)):
        return Ending.INCOMPLETE
    if header.options.get("shard") and not header.cases:
        return Ending.EMPTY_SHARD
    if tally.known and (tally.executed or tally.known == tally.verdicts.total()):
        return Ending.KNOWN_FAILURES
    if is_reference:
        return Ending.CASES_PASS if tally.verdicts[Verdict.PASS] else Ending.NOTHING_EXECUTED
    if tally.right and target.name not in header.doubts:
        return Ending.CONFORMS
    return Ending.INCONCLUSIVE if tally.executed else Ending.NOTHING_EXECUTED


def _missing_from_run(header: Header) -> list[str]:
    """Returns what every target of the run lacks."""
    shards = [f"shard {number} is missing." for number in header.missing_shards]
    return [*shards, *header.omissions, *["the run was cut off."] * header.is_unfinished]


def _missing_from_target(target: str, tally: Tally, header: Header) -> Iterator[str]:
    if (due := header.planned(target) - tally.verdicts.total()) > 0:
        yield f"{target}: the run stopped with {counted(due, 'case')} to go."
    if not_run := tally.verdicts[Verdict.NOT_RUN]:
        yield f"{target}: {counted(not_run, 'case')} could not be run."
