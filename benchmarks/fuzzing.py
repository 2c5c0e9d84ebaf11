"""Measures what random cases cost, whether they blame a correct driver, and the faults they find.

usage: python -m benchmarks.fuzzing [cost|correct|faults] [--seed N] [--first INDEX] [--cases N]
                                    [--litert]

docs/benchmarks.md has the results.
"""

import argparse
import statistics
import sys
import time
from collections import Counter

from conformance.choices import DEFAULT_TIMEOUT
from conformance.evaluate import Expected, judge_outcome, judge_reference, run_reference
from conformance.generator import GeneratorConfig, generate
from conformance.judge import Verdict
from conformance.model import LITERT_ONLY
from conformance.ops import InvalidModelError
from conformance.results import Result
from conformance.runtimes.base import Stage
from conformance.strength.score import FaultProbe
from conformance.targets.protocol import Job, Outcome, Status
from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS, LITERT_FAULTS, SimulatedTarget
from conformance.targets.simulated.correct import CorrectDriver

SIMULATED = SimulatedTarget().identity


def cost(seed: int, config: GeneratorConfig, indexes: range) -> None:
    """Prints the CPU time of generating, and of judging the reference's own answer."""
    generating = judging = 0.0
    for index in indexes:
        started = time.process_time()
        case = generate(seed, index, config)
        generated = time.process_time()
        expected = run_reference(case, DEFAULT_TIMEOUT)
        judge_outcome(expected, SIMULATED, expected.outcome)
        generating += generated - started
        judging += time.process_time() - generated
    print(f"the reference and the judge  {1000 * judging / len(indexes):.2f} ms a case")
    print(
        f"generating                   {1000 * generating / len(indexes):.2f} ms a case  "
        f"{generating / judging:.2f} times as long"
    )


def on_correct_drivers(expected: Expected) -> dict[str, Result]:
    """Judges each correct driver. Those that give the same bytes appear once, by the first name."""
    case, results, seen = expected.case, {}, set()
    for name, hardware in CORRECT_DRIVERS.items():
        driver = CorrectDriver(hardware, case.model, DEFAULT_TIMEOUT)
        try:
            outputs = driver.execute(case.model, case.inputs)
        except InvalidModelError:  # Its rounding has led to a value that an operation refuses.
            target = SimulatedTarget(name + "+litert" * bool(case.nnapi_gap))
            outcome = target.run_one(Job(case.model, case.inputs, outputs=()), DEFAULT_TIMEOUT)
            results[name] = judge_outcome(expected, target.identity, outcome).result
            continue
        if (content := tuple((each.shape, each.tobytes()) for each in outputs)) not in seen:
            seen.add(content)
            outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, outputs)
            results[name] = judge_outcome(expected, SIMULATED, outcome).result
    return results


def correct(seed: int, config: GeneratorConfig, indexes: range) -> None:
    uses, too_wide, failures = Counter[str](), 0, 0
    for index in indexes:
        expected = run_reference(generate(seed, index, config), DEFAULT_TIMEOUT)
        uses.update(expected.case.model.operation_names)
        results = {"reference": judge_reference(expected).result}
        if not results["reference"].verdict.fails:
            results |= on_correct_drivers(expected)
        too_wide += any(each.verdict is Verdict.INCONCLUSIVE for each in results.values())
        for name, result in results.items():
            if result.verdict not in (Verdict.PASS, Verdict.INCONCLUSIVE):
                failures += 1
                print(f"{result.id} on {name}: {result.verdict}: {result.message}", flush=True)
    offered = len({name for name, _ in config.offered})
    rarest, fewest = uses.most_common()[-1]
    print(f"{len(indexes):,} cases, {failures} failures on the reference and correct drivers")
    print(f"too wide: {too_wide:,} ({too_wide / len(indexes):.1%})")
    print(f"{len(uses)} of {offered} operations; the rarest is {rarest}, in {fewest} cases")
    sys.exit(bool(failures))


def faults(seed: int, config: GeneratorConfig, indexes: range) -> None:
    """Prints how many cases it takes to catch each fault for the first time."""
    needed: dict[str, int] = {}
    planted = FAULTS if config.for_nnapi else LITERT_FAULTS
    for number, index in enumerate(indexes, 1):
        probe = FaultProbe(
            generate(seed, index, config), planted.keys() - needed.keys(), DEFAULT_TIMEOUT
        )
        needed |= dict.fromkeys(probe.caught(), number)
    print(f"found {len(needed)} of {len(planted)} faults ({len(needed) / len(planted):.0%})")
    print(f"half of them within {statistics.median(needed.values()):,.0f} cases")
    print("last:", ", ".join(f"{name} ({n:,})" for name, n in Counter(needed).most_common(20)))
    print("missed:", ", ".join(fault for fault in planted if fault not in needed))


MEASURES = {"cost": (cost, 5000), "correct": (correct, 5000), "faults": (faults, 20_000)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", nargs="?", choices=MEASURES, default="cost")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int)
    parser.add_argument("--litert", action="store_true", help="draw LiteRT's cases, not NNAPI's")
    options = parser.parse_args()
    measure, usual = MEASURES[options.measure]
    config = GeneratorConfig(feature_level=LITERT_ONLY) if options.litert else GeneratorConfig()
    measure(options.seed, config, range(options.first, options.first + (options.cases or usual)))
