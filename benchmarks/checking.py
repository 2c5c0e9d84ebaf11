"""Whether `check` is clean on the honest drivers, and names the layer that a planted fault changes.

    python -m benchmarks.checking MODEL...

Float models are also checked with --relaxed. The truth uses no bounds and none of the search: the
faulty driver's results are compared with the same driver's without the fault, for each layer alone
and for the model cut after each layer. The exit code is 1 on a false alarm or a wrong answer.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from conformance.check import CheckOptions, ModelFile, check_network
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
CLEAN, FALSE_ALARM = "honest: clean", "honest: FALSE ALARM"
RIGHT, MISSED = "beyond CTS's tolerance: the first layer", "beyond CTS's tolerance: MISSED"
SLIGHT_RIGHT, SLIGHT_UNSEEN = "within it: a changed layer", "within it: none"
MISNAMED = "NAMED AN UNCHANGED LAYER"
FAILURES = {FALSE_ALARM, MISNAMED, MISSED, f"{FALSE_ALARM}, relaxed", f"{MISNAMED}, relaxed"}
"""A relaxed fault may hide: honest float16 sums are beyond CTS's tolerance too."""


class Change(IntEnum):
    NONE = 0
    SLIGHT = 1
    BEYOND_TOLERANCE = 2


class Subject(NamedTuple):
    model: ModelFile
    relaxed: bool

    def named_layer(self, form: str, mode: Mode = Mode.SYNC) -> int | None:
        options = CheckOptions(RunOptions(modes=[mode]), self.relaxed)
        with tempfile.TemporaryDirectory() as folder:
            check = check_network(self.model, [SimulatedTarget(form)], options, Path(folder))
            (first,) = (each.first for each in check.examinations.values())
            if check.run.exit_code != int(first is not None):
                sys.exit(f"{self.model.name} on {form}: exit code {check.run.exit_code}")
        return None if first is None else first.last


class Truth:
    def __init__(self, subject: Subject) -> None:
        network = subject.model.lowered(NEWEST_FEATURE_LEVEL)
        graphs = [
            layer.graph
            for layer in network.layers
            if layer.graph and not layer.not_delegated_reason
        ]
        if len(graphs) < len(network.layers):
            sys.exit(f"{subject.model.name}: this benchmark needs a model that NNAPI takes whole")

        def exercise(start: int, last: int) -> PreparedCase:
            graph = join_graphs(graphs[start : last + 1])
            return prepare(network.case("cut", graph, relaxed=subject.relaxed), Settings(TIMEOUT))

        self._alone = [exercise(last, last) for last in range(len(graphs))]
        self._cuts = [exercise(0, last) for last in range(len(graphs))]
        self._honest: dict[tuple[int, Mode], Outcome] = {}

    @property
    def has_floats(self) -> bool:
        return any(each.case.type_name == "float32" for each in self._alone)

    def candidates(self) -> Iterator[tuple[str, Mode]]:
        """The faults that fire anywhere in the model."""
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

    def changes(self, form: str, mode: Mode) -> dict[int, Change]:
        """By layer. Of the cuts only the first counts, since later ones inherit its error."""
        changes = {at: self._change(each, form, mode) for at, each in enumerate(self._alone)}
        for position, cut in enumerate(self._cuts):
            if change := max(changes[position], self._change(cut, form, mode)):
                changes[position] = change
                break
        return {position: change for position, change in changes.items() if change}

    def _change(self, exercise: PreparedCase, form: str, mode: Mode) -> Change:
        job = exercise.job(mode)
        if (key := (id(exercise), mode)) not in self._honest:
            self._honest[key] = next(SimulatedTarget().run([job], TIMEOUT))
        right, given = self._honest[key], next(SimulatedTarget(form).run([job], TIMEOUT))
        if _conduct(right) != _conduct(given):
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


def _conduct(outcome: Outcome) -> object:
    return outcome.status, outcome.memory_violation, [repeat.error for repeat in outcome.repeats]


def grade(named: int | None, changes: dict[int, Change]) -> str:
    """The layer must be a changed one, and no later than the first that is beyond tolerance."""
    gross = [at for at, change in changes.items() if change is Change.BEYOND_TOLERANCE]
    if named is None:
        return MISSED if gross else SLIGHT_UNSEEN
    if named not in changes:
        return MISNAMED
    return (RIGHT if named <= min(gross) else MISSED) if gross else SLIGHT_RIGHT


def grades(subject: Subject, truth: Truth) -> Iterator[tuple[str, str]]:
    for form in CORRECT_DRIVERS:
        named = subject.named_layer(form)
        yield CLEAN if named is None else FALSE_ALARM, f"{form}: named {named}"
    for form, mode in truth.candidates():
        if changes := truth.changes(form, mode):
            named = subject.named_layer(form, mode)
            listed = {position: change.name.lower() for position, change in changes.items()}
            yield grade(named, changes), f"{form}: named {named}, changed {listed}"


def main(paths: Sequence[Path]) -> bool:
    totals = Counter[str]()
    for path in paths:
        for relaxed in (False, True):
            truth = Truth(subject := Subject(ModelFile(path, {}, seed=0), relaxed))
            for graded, details in grades(subject, truth):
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
