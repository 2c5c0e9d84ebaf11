"""Learns what an accelerator takes, so that few cases are spent on what it declines."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from conformance.fuzz.generator import GeneratorConfig, OpType
from conformance.judge import Verdict
from conformance.results import Result
from conformance.targets.protocol import Identity

SURVEYED = 600
"""Cases, after which every fourth is still a probe. At first every second is."""
RAREST_PROBE = 16


class Menus(NamedTuple):
    """Probes are single operations that haven't been taken yet, as only some forms may be."""

    whole: GeneratorConfig
    taken: GeneratorConfig
    probes: GeneratorConfig

    def at(self, index: int) -> GeneratorConfig:
        is_probe = index % min(2 + 2 * index // SURVEYED, RAREST_PROBE) == 0
        return self.probes if is_probe else self.taken


def too_new_for(target: Identity, operations: Collection[str]) -> list[str]:
    offered = {name for name, _ in GeneratorConfig((), target.feature_level).offered}
    return [name for name in operations if name not in offered]


class SupportTracker:
    def __init__(self, target: Identity, operations: tuple[str, ...]) -> None:
        self._whole = GeneratorConfig(operations, target.feature_level)
        self._taken = Counter[OpType]()
        self._declined = Counter[OpType]()

    def note(self, pairs: Collection[OpType], result: Result) -> None:
        """A graph that is declined counts against those of its operations that never ran."""
        if result.executed:
            self._taken.update(pairs)
        elif result.verdict is Verdict.UNSUPPORTED:
            doubted = [pair for pair in pairs if pair not in self._taken]
            self._declined.update(doubted or (pairs if len(pairs) == 1 else ()))

    def menus(self) -> Menus:
        whole, taken, declined = self._whole, self._taken, self._declined
        untaken = frozenset(whole.offered.keys() - taken.keys())
        if untaken.isdisjoint(declined):
            return Menus(whole, whole, whole)
        reliable = frozenset(pair for pair in taken if taken[pair] > declined[pair])
        usual = replace(whole, avoided=untaken, favoured=reliable)
        tries = sorted(declined[pair] for pair in untaken)
        due = {pair for pair in untaken if declined[pair] <= tries[len(tries) // 2]}
        probes = replace(whole, most_operations=1, avoided=frozenset(whole.offered.keys() - due))
        if due.isdisjoint(whole.wanted):  # What is left to learn is which partners it takes.
            probes = replace(whole, fewest_operations=2, most_operations=2)
        return Menus(whole, usual if taken else probes, probes)
