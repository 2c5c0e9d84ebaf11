"""Measures how often `smoke` and its experiments prove a planted fault's condition.

    python -m benchmarks.diagnosis [--unseen | --mixtures] [--jobs N] [FAULT...]

docs/benchmarks.md says what counts as right, and has the results.
"""

import argparse
import gc
import multiprocessing
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks import unseen_faults
from benchmarks.planted import FreshCases, Smoke
from conformance.diagnosis import Finding
from conformance.ops import Op
from conformance.targets.simulated import faults, target
from conformance.targets.simulated.faults.fault import ExecutionFault, ValidationFault

TOGETHER, MIXTURES = 5, 20
MOSTLY = 0.8
SHARED = {}
"""This holds the smoke run and the fresh cases. It is global so that forked processes share it."""


class Score(NamedTuple):
    """A Score says how a fault's confirmed findings, taken together, agree with the fault."""

    is_tripped: bool
    is_right: bool
    found: list[Finding]


def score_fault(fault: str) -> Score:
    found = SHARED["smoke"].findings([fault])
    conditions = [each.explanation.condition for each in found if each.confirmed]
    agreement = SHARED["fresh"].agreement(fault, conditions)
    is_right = bool(conditions) and agreement.is_good
    standing = "right" if is_right else "WRONG" if found else "not tripped"
    counts = "{} of {} inside, {} of {} outside".format(*agreement)
    print(
        f"{fault}: {standing}; {counts}", *(f"    {f.title}" for f in found), sep="\n", flush=True
    )
    return Score(bool(found), is_right, found)


def score_mixture(mixture: Sequence[str]) -> bool:
    """Says whether each fault has most of its failures in findings that are mostly its own."""
    failures = {fault: SHARED["smoke"].failures(fault) for fault in mixture}
    shown = Counter(key for keys in failures.values() for key in keys)
    # A case that two faults fail says nothing of either.
    found = SHARED["smoke"].findings(mixture)
    groups = [{key for key in each.members if shown[key] == 1} for each in found]

    def is_apart(fault: str) -> bool:
        own = {key for key in failures[fault] if shown[key] == 1}
        homes = (each & own for each in groups if len(each & own) > MOSTLY * len(each))
        return bool(own) and sum(map(len, homes)) > len(own) / 2

    joined = [fault for fault in mixture if not is_apart(fault)]
    standing = f"NOT APART: {', '.join(joined)}" if joined else "apart"
    print(
        f"{'+'.join(mixture)}: {standing}", *(f"    {f.title}" for f in found), sep="\n", flush=True
    )
    return not joined


def print_scores(scores: Sequence[Score]) -> None:
    tripped = [each for each in scores if each.is_tripped]
    right = [each for each in tripped if each.is_right]
    single = sum(len(each.found) == 1 for each in right)
    costs = [f.explanation.experiments for each in scores for f in each.found if f.explanation]
    print(f"`smoke` trips {len(tripped)} of {len(scores)} faults.")
    print(f"{len(right)} are right ({len(right) / len(tripped):.0%}), {single} by one finding.")
    print(f"Compilations for a finding: median {statistics.median(costs):g}, most {max(costs)}.")


def fires_everywhere(fault: object) -> bool:
    """Whether a fault fails every case, and so leaves none by which to tell another."""
    return isinstance(fault, ExecutionFault) and fault.kinds is Op and not fault.mode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*")
    parser.add_argument("--unseen", action="store_true", help="score unseen_faults.py")
    parser.add_argument("--mixtures", action="store_true", help="score five faults at once")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    names = [name for name, each in faults.FAULTS.items() if not isinstance(each, ValidationFault)]
    if arguments.unseen:
        unseen = {each.name: each for each in unseen_faults.FAULTS}
        faults.FAULTS.update(unseen)
        faults.ALL_FAULTS.update(unseen)
        target.DRIVER_NAMES, names = (*target.DRIVER_NAMES, *unseen), list(unseen)
    names = arguments.faults or names
    gc.set_threshold(50_000)
    SHARED.update(smoke=Smoke(), fresh=None if arguments.mixtures else FreshCases(names))
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(arguments.jobs) as pool:
        if not arguments.mixtures:
            print_scores(pool.map(score_fault, names, chunksize=1))
            return
        chance = random.Random(0)
        choice = sorted(name for name in names if not fires_everywhere(faults.FAULTS[name]))
        mixtures = [chance.sample(choice, TOGETHER) for _ in range(MIXTURES)]
        apart = sum(pool.map(score_mixture, mixtures, chunksize=1))
    print(f"{TOGETHER} faults together come apart in {apart} of {MIXTURES} draws.")


if __name__ == "__main__":
    main()
