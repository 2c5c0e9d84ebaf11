"""Learns what an accelerator takes, so that few cases are spent on what it declines."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from conformance.generator import GeneratorConfig, OpType
from conformance.judge import Verdict
from conformance.results import Result
from conformance.targets.protocol import Identity

CASES_PER_STEP = 600
"""At first every second case is a probe. After this many it is every fourth, and so on."""
RAREST_PROBE = 16


class Configs(NamedTuple):
    """Configs tell the generator what to use: everything, what has been taken, or probes.

    A probe is an operation that the target hasn't taken yet. It may do so with other parameters.
    """

    full: GeneratorConfig
    taken: GeneratorConfig
    probes: GeneratorConfig

    def at(self, index: int) -> GeneratorConfig:
        is_probe = index % min(2 + 2 * index // CASES_PER_STEP, RAREST_PROBE) == 0
        return self.probes if is_probe else self.taken


class SupportTracker:
    """A SupportTracker counts how often one target took or declined each operation and type."""

    def __init__(self, target: Identity, operations: tuple[str, ...]) -> None:
        self._full = GeneratorConfig(operations, target.feature_level)
        self._taken = Counter[OpType]()
        self._declined = Counter[OpType]()

    def add(self, op_types: Collection[OpType], result: Result) -> None:
        """Counts a result. A declined graph counts against its operations that have never run."""
        if result.executed:
            self._taken.update(op_types)
        elif result.verdict is Verdict.UNSUPPORTED:
            doubted = [each for each in op_types if each not in self._taken]
            self._declined.update(doubted or (op_types if len(op_types) == 1 else ()))

    def configs(self) -> Configs:
        full, taken, declined = self._full, self._taken, self._declined
        untaken = frozenset(full.offered.keys() - taken.keys())
        if untaken.isdisjoint(declined):
            return Configs(full, full, full)
        reliable = frozenset(each for each in taken if taken[each] > declined[each])
        usual = replace(full, avoided=untaken, favoured=reliable)
        tries = sorted(declined[each] for each in untaken)
        due = {each for each in untaken if declined[each] <= tries[len(tries) // 2]}
        probes = replace(full, most_operations=1, avoided=frozenset(full.offered.keys() - due))
        if due.isdisjoint(full.wanted):  # What is left to learn is which partners it takes.
            probes = replace(full, fewest_operations=2, most_operations=2)
        return Configs(full, usual if taken else probes, probes)
