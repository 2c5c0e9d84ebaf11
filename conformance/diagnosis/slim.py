"""Cuts results down to what the diagnosis needs, so that 100,000 of them take little memory."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from conformance.choices import Mode
from conformance.diagnosis.kinds import FailureKind, kind_of
from conformance.diagnosis.learner import Observation
from conformance.diagnosis.uses import Use, uses_in
from conformance.judge import Verdict
from conformance.results.records import Feature, Result

Fact: TypeAlias = tuple[str, Feature]

MOST_SAMPLED = 150
"""A condition is learned from at most so many failures, and twice as many passes."""


@dataclass(slots=True, eq=False)
class SlimResult:
    """A SlimResult is a result that passed or failed. Only a `failure` keeps its Result."""

    id: str
    mode: str
    ops: tuple[str, ...]
    facts: tuple[Fact, ...]
    failure: Result | None

    @property
    def uses(self) -> list[Use]:
        return uses_in(dict(self.facts), self.ops, self.mode)

    @property
    def is_graph(self) -> bool:
        """Whether the case has several operations, rather than a lone one."""
        return any(key == "operations" for key, _ in self.facts[:2])

    @property
    def kind(self) -> FailureKind | None:
        return kind_of(self.failure) if self.failure else None

    @property
    def result(self) -> Result:
        assert self.failure
        return self.failure

    @property
    def order(self) -> tuple[object, ...]:
        """Sorts failures: new before known, a lone operation before a graph, and then by size."""
        is_atypical = self.is_graph, self.mode != Mode.SYNC
        return bool(self.result.known), is_atypical, self.result.size, self.id, self.mode


def slim_results(results: Iterable[Result]) -> dict[tuple[str, bool], list[SlimResult]]:
    """Returns the results of each target, with valid and invalid models apart.

    Declined, skipped and inconclusive results are no evidence. Neither is an invalid model that the
    runtime refused before any driver saw it.
    """
    found = defaultdict(list)
    shared: dict[tuple[Fact, type], Fact] = {}  # Equal facts share one tuple, to save memory.
    for result in results:
        failure = None
        if result.verdict is not Verdict.PASS or result.refused_at == "build":
            if not result.verdict.fails:
                continue
            differences = [replace(each, elements=()) for each in result.differences[:1]]
            failure = replace(result, differences=tuple(differences), log="", features={})
        facts = tuple(shared.setdefault((f, type(f[1])), f) for f in _features(result).items())
        slim = SlimResult(result.id, result.mode, result.ops, facts, failure)
        found[result.target, result.expect_error].append(slim)
    return found


def _features(result: Result) -> Mapping[str, Feature]:
    """Returns a result's features. Those of the reference have none but their type."""
    if result.features:
        return result.features
    type_, _, relaxed = result.type.partition(", ")
    whole: dict[str, Feature] = {"operations": len(result.ops)} if result.ops[1:] else {}
    return whole | {"type": type_} | ({"relaxed": True} if relaxed else {})


def observations_of(results: Sequence[SlimResult], weight: float = 1) -> list[Observation]:
    """Returns a sample of results to learn from. The modes of a case share its weight."""
    failed, passed = ([r for r in results if bool(r.failure) is side] for side in (True, False))
    sample = _some(failed, MOST_SAMPLED) + _some(passed, 2 * MOST_SAMPLED)
    alike = Counter((each.id, bool(each.failure)) for each in sample)
    return [
        Observation(each.uses, bool(each.failure), weight / alike[each.id, bool(each.failure)])
        for each in sample
    ]


def _some(results: list[SlimResult], most: int) -> list[SlimResult]:
    return results if len(results) <= most else random.Random(0).sample(results, most)
