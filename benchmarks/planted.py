"""Runs `smoke` on planted faults, explains the failures, and scores the conditions on fresh cases.

A faulty driver behaves like the correct one until a fault fires, so it is run only on the cases
where one does. diagnosis.py uses this for the scores in docs/benchmarks.md.
"""

import math
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case, Selection, find_case_files, load_cases
from conformance.choices import Mode
from conformance.diagnosis import Finding, diagnose
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.slim import slim_results
from conformance.diagnosis.uses import Use, uses_in
from conformance.evaluate import PreparedCase, Settings, prepare, run_batch
from conformance.generator import GeneratorConfig, generate
from conformance.investigate.experiments import Experiments, Trial
from conformance.investigate.investigator import Investigator
from conformance.ops import OPERATIONS, Op
from conformance.results import Result
from conformance.runner import RunOptions, Workers, modes_on, read_cases, spool_files
from conformance.strength.score import kernel_faults_of
from conformance.targets.protocol import Job
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import ExecutionFault, Step

FRESH_SEED = 20261230
"""No experiment draws its cases from this seed."""
FRESH_ALONE, FRESH_GRAPHS, BUNDLED_SHARE = 150, 2000, 4
MOST_FIRING, MOST_UNAFFECTED = 120, 1000
CONTROL_FLOW = {"IF", "WHILE"}
"""A fault may not fire in such a case only because its branch isn't taken."""
SETTINGS = Settings()


def firing(case: Case, mode: Mode) -> set[str]:
    """Returns the faults that fire on a case, whether or not it shows them."""
    model, names = case.model, set()

    def watch(step: Step) -> None:
        names.update(each.name for each in kernel_faults_of(step.op.name) if each.fires(step))

    SimulatedTarget().run_one(Job(model, case.inputs, ()), SETTINGS.timeout, watch)
    around = (each for each in FAULTS.values() if isinstance(each, ExecutionFault))
    return names | {each.name for each in around if each.mode in (None, mode) and each.fires(model)}


def results_on(driver: str, work: Sequence[tuple[PreparedCase, Mode]]) -> list[Result]:
    return [each.judge().result for each in run_batch(work, SimulatedTarget(driver), SETTINGS)]


class Smoke:
    """Holds the valid cases of `smoke` in the modes of a default run, with the correct results."""

    def __init__(self) -> None:
        options = RunOptions(selection=Selection(tags=("smoke",)))
        with tempfile.TemporaryDirectory() as spool, Workers(1) as workers:
            refs = spool_files(find_case_files([]), options, workers, Path(spool)).refs
            cases, sampled = list(read_cases(refs)), {ref.id for ref in refs if ref.is_sampled}
        valid = [case for case in cases if not (case.expect_error or case.nnapi_gap)]
        self.cases = {case.id: case for case in valid}
        target = SimulatedTarget().identity
        self.work = [
            (prepared, mode)
            for prepared in (prepare(case, SETTINGS) for case in valid)
            for mode in modes_on(target, (), is_sampled=prepared.case.id in sampled)
        ]
        self.correct = results_on("float32", self.work)
        self.fired = [firing(prepared.case, mode) for prepared, mode in self.work]

    def failures(self, fault: str) -> set[tuple[str, str]]:
        return {(each.id, each.mode) for each in self.results([fault]) if each.verdict.fails}

    def results(self, faults: Sequence[str]) -> list[Result]:
        hit = [n for n, fired in enumerate(self.fired) if not fired.isdisjoint(faults)]
        faulty = results_on("+".join(faults), [self.work[n] for n in hit])
        changed = dict(zip(hit, faulty, strict=True))
        return [changed.get(n, each) for n, each in enumerate(self.correct)]

    def findings(self, faults: Sequence[str]) -> list[Finding]:
        """Returns the findings of a run with these faults, with no limit on the experiments."""
        results, explanations = self.results(faults), []
        experiments = Experiments(SimulatedTarget("+".join(faults)), SETTINGS, math.inf)
        (slim,) = slim_results(results).values()
        investigator = Investigator(
            experiments,
            slim,
            lambda failure: self.cases[failure.id],
            lambda investigation: explanations.append(investigation.explanation),
        )
        investigator.explain_all()
        return diagnose(results, explanations)


class Agreement(NamedTuple):
    """Of the cases that fail, `inside` meet a condition. Of the unaffected, `outside` don't."""

    inside: int
    failing: int
    outside: int
    unaffected: int

    @property
    def is_good(self) -> bool:
        return self.inside >= 0.95 * self.failing and self.outside >= 0.95 * self.unaffected


class FreshCases:
    """Holds the features of random and bundled cases that no experiment has seen."""

    def __init__(self, faults: Sequence[str]) -> None:
        self._failing = defaultdict(list)
        self._cases = []
        tried = Counter[str]()
        in_modes = {name for name in faults if getattr(FAULTS[name], "mode", None)}
        for case in _fresh_cases():
            if not (trial := Trial.of(case, Mode.SYNC, is_made=False)):
                continue
            fired, prepared = firing(case, Mode.SYNC), cache(partial(prepare, case, SETTINGS))
            self._cases.append((trial.uses, fired))
            for name in (fired | in_modes).intersection(faults):
                # Such a fault spoils a model's outputs, which in a graph aren't its own.
                if (
                    trial.is_graph
                    and isinstance(FAULTS[name], ExecutionFault)
                    and FAULTS[name].kinds is not Op
                ):
                    continue
                tried[name] += 1
                if tried[name] <= MOST_FIRING:
                    mode = getattr(FAULTS[name], "mode", None) or Mode.SYNC
                    (result,) = results_on(name, [(prepared(), mode)])
                    uses = uses_in(result.features, result.ops, result.mode)
                    self._failing[name] += [uses] * result.verdict.fails

    def agreement(self, fault: str, conditions: Sequence[Condition]) -> Agreement:
        """Unaffected cases have an operation of the fault or of a condition, but don't fire it."""
        ops = {name for name, op in OPERATIONS.items() if issubclass(op, FAULTS[fault].kinds)}
        unaffected = [
            [Use(use.op, use.features, use.mode) for use in uses]
            for uses, fired in self._cases
            if fault not in fired
            and (ops <= CONTROL_FLOW or CONTROL_FLOW.isdisjoint(use.op for use in uses))
            and any(use.op in ops or any(c.covers(use.op) for c in conditions) for use in uses)
        ][:MOST_UNAFFECTED]
        inside = sum(any(c.may_hold(uses) for c in conditions) for uses in self._failing[fault])
        outside = sum(not any(c.holds(uses) for c in conditions) for uses in unaffected)
        return Agreement(inside, len(self._failing[fault]), outside, len(unaffected))


def _fresh_cases() -> Iterator[Case]:
    """Yields random cases of each operation and bundled ones beyond `smoke`, shuffled."""
    bundled = [c for c in load_cases() if not (c.expect_error or c.nnapi_gap or "smoke" in c.tags)]
    ops = {name for name, _ in GeneratorConfig().offered}
    configs = [GeneratorConfig((op,), most_operations=1) for op in sorted(ops)] * FRESH_ALONE
    configs += [GeneratorConfig(fewest_operations=2)] * FRESH_GRAPHS
    sources = [*bundled[::BUNDLED_SHARE], *configs]
    random.Random(0).shuffle(sources)
    for index, source in enumerate(sources):
        yield source if isinstance(source, Case) else generate(FRESH_SEED, index, source)
