"""Cuts results down to what the diagnosis needs, so that 100,000 of them take little memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from conformance.judge import Verdict
from conformance.results.records import Feature, Result

Fact: TypeAlias = tuple[str, Feature]
Use: TypeAlias = tuple[Fact, ...]
"""A Use is one operation of a case, as its features (see features.py)."""


@dataclass(slots=True, eq=False)
class Observation:
    """An Observation is a result that passed or failed. Only a `failure` keeps its Result."""

    id: str
    mode: str
    uses: tuple[tuple[str, Use], ...]
    """Each use in the case, with its operation's name."""
    failure: Result | None

    @property
    def op(self) -> str:
        """The name of the case's first operation."""
        return self.uses[0][0]

    @property
    def is_graph(self) -> bool:
        """Whether the case has several operations, rather than a lone one."""
        return any(key == "operations" for key, _ in self.uses[0][1][:1])

    @property
    def result(self) -> Result:
        assert self.failure
        return self.failure


def observe(results: Iterable[Result]) -> dict[tuple[str, bool], list[Observation]]:
    """Returns the observations for each target, with valid and invalid models apart.

    Declined, skipped and inconclusive results are no evidence. Neither is an invalid model that the
    runtime refused before any driver saw it.
    """
    observed = defaultdict(list)
    shared: dict[Fact, Fact] = {}  # Equal facts share one tuple, to save memory.
    for result in results:
        failure = None
        if result.verdict is not Verdict.PASS or result.refused_at == "build":
            if not result.verdict.fails:
                continue
            differences = [replace(each, elements=()) for each in result.differences[:1]]
            failure = replace(result, differences=tuple(differences), log="", features={})
        uses = tuple(
            (op, tuple(shared.setdefault(fact, fact) for fact in features.items()))
            for op, features in _uses(result)
        )
        observation = Observation(result.id, result.mode, uses, failure)
        observed[result.target, result.expect_error].append(observation)
    return observed


def _uses(result: Result) -> Iterator[tuple[str, Mapping[str, Feature]]]:
    """Splits a result's stored features into those of each operation."""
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
