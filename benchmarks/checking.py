"""Measures whether `check` clears correct drivers, and names the layer that a fault changes.

    python -m benchmarks.checking MODEL...

Float models are also checked with --relaxed. The truth uses no bounds and none of the search: the
faulty driver's results are compared with the same driver's without the fault, for each layer alone
and for the model cut after each layer. The exit code is 1 on a false alarm or a wrong answer.
docs/benchmarks.md has the results.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from conformance.check import ModelFile, check_model_file
from conformance.choices import Mode
from conformance.evaluate import PreparedCase, Settings, prepare
from conformance.formats.network import join_graphs
from conformance.judge import compare, cts_tolerances
from conformance.runner import RunOptions
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL
from conformance.targets.protocol import Outcome
from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import ExecutionFault, KernelFault, Step

TIMEOUT = 60
CLEAN, FALSE_ALARM = "correct: clean", "correct: FALSE ALARM"
RIGHT, MISSED = "beyond CTS's tolerance: the first layer", "beyond CTS's tolerance: MISSED"
SLIGHT_RIGHT, SLIGHT_UNSEEN = "within it: a changed layer", "within it: none"
MISNAMED = "NAMED AN UNCHANGED LAYER"
FAILURES = {FALSE_ALARM, MISNAMED, MISSED, f"{FALSE_ALARM}, relaxed", f"{MISNAMED}, relaxed"}
"""A relaxed fault may hide: correct float16 sums are beyond CTS's tolerance too."""


class Change(IntEnum):
    NONE = 0
    SLIGHT = 1
    BEYOND_TOLERANCE = 2


def named_layer(model: ModelFile, driver: str, mode: Mode = Mode.SYNC) -> int | None:
    """Returns the position of the first layer that `check` blames on this simulated driver."""
    with tempfile.TemporaryDirectory() as folder:
        targets, options = [SimulatedTarget(driver)], RunOptions(modes=[mode])
        check = check_model_file(model, targets, options, Path(folder))
        first = check.searches[0].first_fault
        if check.run.exit_code != int(first is not None):
            sys.exit(f"{model.name} on {driver}: exit code {check.run.exit_code}")
    return None if first is None else first.last


class Truth:
    """Truth finds the layers that a fault changes, by comparing with the correct driver."""

    def __init__(self, model: ModelFile) -> None:
        network = model.network(NEWEST_FEATURE_LEVEL)
        graphs = [
            layer.graph
            for layer in network.layers
            if layer.graph and not layer.not_delegated_reason
        ]
        if len(graphs) < len(network.layers):
            sys.exit(f"{model.name}: this benchmark needs a model that NNAPI takes whole")

        def prepare_layers(start: int, last: int) -> PreparedCase:
            graph = join_graphs(graphs[start : last + 1])
            return prepare(network.case("cut", graph, relaxed=model.relaxed), Settings(TIMEOUT))

        self._alone = [prepare_layers(last, last) for last in range(len(graphs))]
        self._cuts = [prepare_layers(0, last) for last in range(len(graphs))]
        self._correct: dict[tuple[int, Mode], Outcome] = {}

    @property
    def has_floats(self) -> bool:
        return any(each.case.type_name == "float32" for each in self._alone)

    def candidates(self) -> Iterator[tuple[str, Mode]]:
        """Yields the faults that fire anywhere in the model, each with the mode that it needs."""
        whole, fired = self._cuts[-1].expected, set[str]()

        def watch(step: Step) -> None:
            fired.update(
                n for n, f in FAULTS.items() if isinstance(f, KernelFault) and f.fires(step)
            )

        SimulatedTarget().run_one(whole.job(), TIMEOUT, watch)
        for name, fault in FAULTS.items():
            if isinstance(fault, ExecutionFault) and fault.fires(whole.case.model):
                yield name, fault.mode or Mode.SYNC
            elif name in fired:
                yield name, Mode.SYNC

    def changes(self, driver: str, mode: Mode) -> dict[int, Change]:
        """Returns each layer's change. Only the first changed cut counts: later ones inherit it."""
        changes = {at: self._change(each, driver, mode) for at, each in enumerate(self._alone)}
        for position, cut in enumerate(self._cuts):
            if change := max(changes[position], self._change(cut, driver, mode)):
                changes[position] = change
                break
        return {position: change for position, change in changes.items() if change}

    def _change(self, prepared: PreparedCase, driver: str, mode: Mode) -> Change:
        job = prepared.job(mode)
        if (key := (id(prepared), mode)) not in self._correct:
            self._correct[key] = next(SimulatedTarget().run([job], TIMEOUT))
        right, given = self._correct[key], next(SimulatedTarget(driver).run([job], TIMEOUT))
        if _behaviour(right) != _behaviour(given):
            return Change.BEYOND_TOLERANCE
        tolerances = cts_tolerances(job.model, "")
        if any(
            compare("", *each)
            for a, b in zip((right, *right.repeats), (given, *given.repeats), strict=True)
            for each in zip(a.outputs, b.outputs, tolerances, strict=False)  # type: ignore[attr-defined]
        ):
            return Change.BEYOND_TOLERANCE
        pairs = zip(right.outputs, given.outputs, strict=True)
        return Change.SLIGHT if any((a != b).any() for a, b in pairs) else Change.NONE


def _behaviour(outcome: Outcome) -> object:
    return outcome.status, outcome.memory_violation, [repeat.error for repeat in outcome.repeats]


def grade(named: int | None, changes: dict[int, Change]) -> str:
    """Grades the named layer: it must be changed, and no later than the first gross change."""
    gross = [at for at, change in changes.items() if change is Change.BEYOND_TOLERANCE]
    if named is None:
        return MISSED if gross else SLIGHT_UNSEEN
    if named not in changes:
        return MISNAMED
    return (RIGHT if named <= min(gross) else MISSED) if gross else SLIGHT_RIGHT


def grades(model: ModelFile, truth: Truth) -> Iterator[tuple[str, str]]:
    for driver in CORRECT_DRIVERS:
        named = named_layer(model, driver)
        yield CLEAN if named is None else FALSE_ALARM, f"{driver}: named {named}"
    for driver, mode in truth.candidates():
        if changes := truth.changes(driver, mode):
            named = named_layer(model, driver, mode)
            listed = {position: change.name.lower() for position, change in changes.items()}
            yield grade(named, changes), f"{driver}: named {named}, changed {listed}"


def main(paths: Sequence[Path]) -> bool:
    totals = Counter[str]()
    for path in paths:
        for relaxed in (False, True):
            truth = Truth(model := ModelFile(path, {}, seed=0, relaxed=relaxed))
            for graded, details in grades(model, truth):
                totals[graded + ", relaxed" * relaxed] += 1
                if graded not in (CLEAN, RIGHT, SLIGHT_RIGHT):
                    print(f"{path.name}{' --relaxed' * relaxed}: {graded}: {details}", flush=True)
            if not truth.has_floats:
                break
    for graded, count in sorted(totals.items()):
        print(f"{count:5}  {graded}")
    return FAILURES.isdisjoint(totals)


if __name__ == "__main__":
    sys.exit(not main(list(map(Path, sys.argv[1:]))) if sys.argv[1:] else __doc__)
