"""Measures how often the findings name a planted fault's operations and condition.

    python -m benchmarks.diagnosis [--titles] [--jobs N]

docs/benchmarks.md says what counts as right, and has the results.
"""

import argparse
import gc
import multiprocessing
import random
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.planted_runs import EVERYWHERE, Key, PlantedRuns, planted_runs
from conformance.diagnosis import Finding
from conformance.diagnosis.analysis import diagnose
from conformance.judge import Verdict
from conformance.ops import OPERATIONS
from conformance.results import Result
from conformance.targets.simulated import FAULTS
from conformance.targets.simulated.faults.fault import ValidationFault

MOST_FINDINGS = 3
NEARLY_ALL = 0.8
TOGETHER = 5
MIXTURES = 20
RUNS = PlantedRuns()
"""This is global so that forked processes share it."""


def is_held_out(fault: str) -> bool:
    """Whether a fault is in the second half, which shows if tuning on the first carries over."""
    return zlib.crc32(fault.encode()) % 6 in (0, 1, 3)


def objection(fault: str, ops: Sequence[str], selected: set[Key], runs: PlantedRuns) -> str:
    """Says why these operations and the results that a condition selects miss the fault, if so."""
    planted, failures = FAULTS[fault], runs.failures[fault].keys()
    kinds = object if isinstance(planted, ValidationFault) else planted.kinds
    if not ops or not all(issubclass(OPERATIONS[op], kinds) for op in ops):
        return "the wrong operation"
    if len(selected & failures) < NEARLY_ALL * len(failures):
        return "too narrow"
    return "too wide" if len(selected & runs.fired[fault]) < NEARLY_ALL * len(selected) else ""


def objection_to(found: Sequence[Finding], fault: str, runs: PlantedRuns) -> str:
    if not 0 < len(found) <= MOST_FINDINGS:
        return f"{len(found)} findings"
    return objection(fault, found[0].ops, {*found[0].members, *found[0].passes}, runs)


def baseline_is_right(fault: str, results: Sequence[Result], runs: PlantedRuns) -> bool:
    """Whether it would do to name only the operations, types and modes that fail."""
    failures = runs.failures[fault].values()
    alone = [each for each in failures if len(each.ops) == 1] or failures
    ops = {op for each in alone for op in each.ops}
    kinds = {(each.type, each.mode, each.expect_error) for each in failures}
    selected = {
        (each.id, each.mode)
        for each in results
        if not ops.isdisjoint(each.ops)
        and (each.type, each.mode, each.expect_error) in kinds
        and (each.verdict.fails or each.verdict is Verdict.PASS)
    }
    return not objection(fault, sorted(ops), selected, runs)


def separated(faults: Sequence[str], found: Sequence[Finding], runs: PlantedRuns) -> int:
    """Counts the faults that have most of their failures in a finding that is mostly theirs."""
    shown = Counter(key for fault in faults for key in runs.failures[fault])

    def is_apart(fault: str) -> bool:
        # A case that two faults fail says nothing of either.
        own = {key for key in runs.failures[fault] if shown[key] == 1}
        clear = [{key for key in each.members if shown[key] == 1} for each in found]
        home = max(clear, key=lambda members: len(members & own), default=set())
        return len(home & own) > max(len(own) / 2, NEARLY_ALL * len(home))

    return sum(map(is_apart, faults))


class Score(NamedTuple):
    objection: str
    baseline_is_right: bool
    seconds: float
    titles: list[str]


def score_fault(fault: str) -> Score:
    results, started = RUNS.results([fault]), time.process_time()
    found = diagnose(results)
    seconds = time.process_time() - started
    titles = [f"{each.title}; {each.pattern or 'no pattern'}" for each in found[:MOST_FINDINGS]]
    baseline = baseline_is_right(fault, results, RUNS)
    return Score(objection_to(found, fault, RUNS), baseline, seconds, titles)


def score_mixture(faults: Sequence[str]) -> int:
    return separated(faults, diagnose(RUNS.results(faults)), RUNS)


def print_scores(scores: dict[str, Score], *, titles: bool) -> None:
    for name, each in scores.items():
        if each.objection or titles:
            print(f"{name}: {each.objection or 'right'}. {FAULTS[name].description}")
            print(*(f"    {title}" for title in each.titles), sep="\n")
    halves = [[name for name in FAULTS if is_held_out(name) == half] for half in (False, True)]
    for label, names in zip(("All", "First half", "Second half"), [FAULTS, *halves], strict=True):
        right = sum(not scores[name].objection for name in names)
        baseline = sum(scores[name].baseline_is_right for name in names)
        score = f"{right} of {len(names)} faults named ({right / len(names):.0%})"
        print(f"{label}: {score}; by operation, type and mode alone, {baseline}")
    longest = max(each.seconds for each in scores.values())
    print(f"Diagnosing {len(RUNS.correct):,} results: at most {longest:.1f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", action="store_true", help="print every fault's findings")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    gc.set_threshold(50_000)
    RUNS.update(planted_runs(arguments.jobs))
    gc.freeze()
    chance, choice = random.Random(0), sorted(FAULTS.keys() - EVERYWHERE)
    mixtures = [chance.sample(choice, TOGETHER) for _ in range(MIXTURES)]
    with multiprocessing.get_context("fork").Pool(arguments.jobs) as pool:
        scores = dict(zip(FAULTS, pool.map(score_fault, FAULTS), strict=True))
        print_scores(scores, titles=arguments.titles)
        apart = pool.map(score_mixture, mixtures)
    print(f"{TOGETHER} faults together: all apart in {apart.count(TOGETHER)} of {MIXTURES} draws")
    print(f"    {sum(apart)} of their {TOGETHER * MIXTURES} faults stand apart")


if __name__ == "__main__":
    main()
