"""Results, cut down to what a diagnosis needs, so that 100,000 of them take little memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from conformance.judge import Verdict
from conformance.results.records import Feature, Result

Fact: TypeAlias = tuple[str, Feature]
Step: TypeAlias = tuple[Fact, ...]
"""The features of one operation of a case."""


@dataclass(slots=True, eq=False)
class Trial:
    """One result that is evidence. Only a failure keeps its record."""

    id: str
    mode: str
    steps: tuple[tuple[str, Step], ...]
    """Each under its operation's name."""
    failure: Result | None

    @property
    def is_graph(self) -> bool:
        return any(key == "operations" for key, _ in self.steps[0][1][:1])

    @property
    def result(self) -> Result:
        assert self.failure
        return self.failure


class Record:
    """All that one target did."""

    def __init__(self) -> None:
        self.valid: list[Trial] = []
        self.invalid: list[Trial] = []


class _Shared(dict[Fact, Fact]):
    """One copy of each fact."""

    def __missing__(self, fact: Fact) -> Fact:
        self[fact] = fact
        return fact


def records_by_target(results: Iterable[Result]) -> dict[str, Record]:
    """Declined, skipped and inconclusive results are no evidence, nor what no driver saw."""
    records: dict[str, Record] = defaultdict(Record)
    shared = _Shared()
    for result in results:
        failure = None
        if result.verdict is not Verdict.PASS or result.refused_at == "build":
            if not result.verdict.fails:
                continue
            differences = [replace(each, elements=()) for each in result.differences[:1]]
            failure = replace(result, differences=tuple(differences), log="", features={})
        steps = tuple(
            (op, tuple(map(shared.__getitem__, features.items())))
            for op, features in _steps(result)
        )
        record = records[result.target]
        trial = Trial(result.id, result.mode, steps, failure)
        (record.invalid if result.expect_error else record.valid).append(trial)
    return records


def _steps(result: Result) -> Iterator[tuple[str, Mapping[str, Feature]]]:
    features, ops = result.features, result.ops or ("",)
    if "type" in features or "op" in features:
        yield str(features.get("op", ops[0])), features
        return
    whole: dict[str, Feature] = {"operations": features.get("operations", len(ops))}
    parts: dict[str, dict[str, Feature]] = defaultdict(dict)
    for key, value in features.items():
        number, _, name = key.rpartition("/")
        (parts[number] if number else whole)[name] = value
    for part in parts.values():
        yield str(part.pop("op", ops[0])), whole | part
    if not parts:  # The reference's results and older run folders have only a type.
        type_, _, relaxed = result.type.partition(", ")
        if len(ops) == 1:
            del whole["operations"]
        whole.update(type=type_, relaxed=bool(relaxed))
        yield from ((op, whole) for op in ops)
