"""Measures how far, and in how many compilations, a failing graph reduces for each planted fault.

    python -m benchmarks.reducing [FAULT...]

The start is the first random graph of 20 operations that the fault fails. Such graphs have small
tensors, so for the faults that none of them shows, it is the bundled case that does, joined to a
random graph. The result is then checked apart from the reducer's search: no operation can go, and
no dimension of an input or a constant can be halved, alone or with all others of its size.
docs/benchmarks.md has the results.
"""

import math
import statistics
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from conformance.cases import Case, load_cases
from conformance.cases.case import case_of
from conformance.choices import Mode
from conformance.diagnosis.condition import Condition
from conformance.evaluate import Settings, evaluate_cases
from conformance.formats.network import join_graphs
from conformance.generator import GeneratorConfig, generate
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Experiment, Experiments, Trial
from conformance.investigate.reduction import Reduction
from conformance.investigate.trials import TrialMaker
from conformance.model import Graph, Model
from conformance.ops import InvalidModelError
from conformance.reduce import DATA, STRUCTURE_AND_SIZES
from conformance.reduce.candidate import Candidate
from conformance.reduce.passes.structure import without_operations
from conformance.reduce.resize import Cut
from conformance.strength.score import FaultProbe
from conformance.targets.simulated import FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import ValidationFault

OPERATIONS, GRAPHS, TIMEOUT = 20, 500, 60


class Reduced(NamedTuple):
    best: Experiment
    compilations: int

    @property
    def case(self) -> Case:
        return self.best.trial.case


def reduce_case(case: Case, target, mode: Mode = Mode.SYNC) -> Reduced:
    """Reduces a failing case as an investigation does, but looks for no condition."""
    experiments, sent = Experiments(target, Settings(), math.inf), []

    def ask(trials):
        sent.extend(trials)
        return experiments.run(trials)

    (seed,) = ask([Trial.of(case, mode)])
    reduction = Reduction(Evidence(ask, TrialMaker(experiments), seed.kind, ()), seed)
    reduction.reduce(STRUCTURE_AND_SIZES)
    reduction.reduce(DATA, within=Condition(()))
    return Reduced(reduction.best, len(sent))


def first_failures(cases, wanted: set[str]) -> Iterator[tuple[str, Case]]:
    for case in cases:
        for fault in FaultProbe(case, set(wanted), TIMEOUT).caught():
            wanted.remove(fault)
            yield fault, case
        if not wanted:
            return


def lengthened(case: Case) -> Case:
    missing = OPERATIONS - len(case.model.main.operations)
    if missing < 1:
        return case
    other = generate(1, missing, GeneratorConfig.exactly(missing))
    renamed = [each._replace(name=f"other_{each.name}") for each in other.model.main.operands]
    parts = case.model.main, replace(other.model.main, operands=tuple(renamed))
    outputs = [each.name for part in parts for each in part.output_operands]
    graph: Graph = join_graphs(parts, outputs)
    given = {
        operand.name: values
        for part, inputs in zip(parts, (case.inputs, other.inputs), strict=True)
        for operand, values in zip(part.input_operands, inputs, strict=True)
    }
    inputs = [given[operand.name] for operand in graph.input_operands]
    return case_of(case.name, Model(graph, case.model.relaxed), inputs)


def starts(wanted: set[str]) -> Iterator[tuple[str, Case]]:
    graphs = (generate(0, index, GeneratorConfig.exactly(OPERATIONS)) for index in range(GRAPHS))
    yield from first_failures(graphs, wanted)
    print(f"{len(wanted)} faults start from a bundled case")
    if wanted:
        bundled = (case for case in load_cases() if not case.expect_error)
        yield from ((fault, lengthened(case)) for fault, case in first_failures(bundled, wanted))


def with_fewer_operations(candidate: Candidate) -> Iterator[Candidate]:
    results = [each.outputs[0] for each in candidate.graph.operations]
    for count in range(1, min(len(results), 4)):
        yield from (
            without_operations(dropped, candidate) for dropped in combinations(results, count)
        )


def with_a_halved_dimension(candidate: Candidate) -> Iterator[Candidate]:
    sizes = {
        (i, a): n for i, t in candidate.tensors.items() for a, n in enumerate(t.shape) if n > 1
    }
    alike = [[place for place in sizes if sizes[place] == size] for size in set(sizes.values())]
    for places in (*([place] for place in sizes), *alike):
        halved, size = candidate, sizes[places[0]]
        for place in places:
            halved = Cut(size, math.ceil(size / 2), 0).along(halved, *place)
        yield halved


def any_fails(candidates: Iterator[Candidate], like: Case, fault: str, verdict) -> bool:
    cases = []
    for candidate in candidates:
        with suppress(InvalidModelError):
            cases.append(candidate.case(like))
    tried = evaluate_cases(cases, SimulatedTarget(fault), mode=mode_of(fault))
    return any(each.result.verdict is verdict for each in tried)


def mode_of(fault: str) -> Mode:
    return getattr(FAULTS[fault], "mode", None) or Mode.SYNC


def shortcomings(fault: str, case: Case) -> tuple[int, list[str]]:
    reduction = reduce_case(case, SimulatedTarget(fault), mode=mode_of(fault))
    small, verdict = reduction.case, reduction.best.result.verdict
    candidate = Candidate.of(small)
    checks = {
        "an operation can go": any_fails(with_fewer_operations(candidate), small, fault, verdict),
        "a dimension halves": any_fails(with_a_halved_dimension(candidate), small, fault, verdict),
    }
    found = [name for name, holds in checks.items() if holds]
    names = "+".join(each.name for each in small.model.main.operations)
    shapes = " ".join(str(list(each.shape)) for each in candidate.tensors.values())
    print(
        f"{fault:42}{reduction.compilations:3}  {names} {shapes}  {', '.join(found).upper()}",
        flush=True,
    )
    return reduction.compilations, found


def main() -> None:
    valid = [name for name, fault in FAULTS.items() if not isinstance(fault, ValidationFault)]
    wanted = set(sys.argv[1:] or valid)
    total, measured = len(wanted), [shortcomings(*start) for start in starts(wanted)]
    compilations = [count for count, _ in measured]
    print(f"{sum(not found for _, found in measured)} of {total} faults reduce fully")
    print(f"compilations: median {statistics.median(compilations):g}, most {max(compilations)}")


if __name__ == "__main__":
    main()
