"""Measures whether `check` clears correct drivers, names a fault's layer, and how long it takes.

    python -m benchmarks.checking correct [--relaxed] [--device DEVICE]... MODEL...
    python -m benchmarks.checking faults [--relaxed] MODEL...
    python -m benchmarks.checking time CHECKOUT MODEL

`correct` also says how far each target lands from the yardstick. `time` compares with the tree in
CHECKOUT. The exit code is 1 if a target is missed. docs/benchmarks.md has the results.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import argparse
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path

from conformance.check import ModelFile, check_model_file
from conformance.check.calls import Call
from conformance.check.distance import SINGLE_FLOOR
from conformance.check.placement import Placement
from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import Segment, alone
from conformance.choices import Mode
from conformance.evaluate import PreparedCase, Settings, prepare, run_batch
from conformance.results.model_records import ModelResult, ModelVerdict
from conformance.runner import RunOptions
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL
from conformance.targets.protocol import Job, Outcome, Target
from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS, SimulatedTarget
from conformance.targets.simulated.faults.fault import ExecutionFault, KernelFault, Step

TIMEOUT, LONGEST_START = 60, 12
LEAST_FOUND, MOST_TIME = 0.95, 0.5
FOUND, MISSED = "beyond its bounds: the right layer", "beyond its bounds: MISSED"
SLIGHT_FOUND, SLIGHT_UNSEEN = "within them: a changed layer", "within them: no fault"
MISNAMED = "NAMED AN UNCHANGED LAYER"


class Change(IntEnum):
    NONE = 0
    SLIGHT = 1
    BEYOND_BOUNDS = 2


def checked(model: ModelFile, target: Target, mode: Mode = Mode.SYNC) -> ModelResult:
    with tempfile.TemporaryDirectory() as folder:
        check = check_model_file(model, [target], RunOptions(modes=[mode]), Path(folder))
        (result,) = check.run.models.values()
    return result


def clears_correct_drivers(models: Iterator[ModelFile], devices: Sequence[str]) -> bool:
    """Prints each verdict, with the worst output's and layer's errors as multiples of the band."""
    verdicts = Counter[str]()
    with RunOptions(devices=devices).open_targets() as targets:
        for model in models:
            for result in (checked(model, target) for target in targets):
                verdict = "takes no layer" if result.takes_nothing else result.verdict.value
                verdicts[verdict] += 1
                outputs = [(each.relative_error, each.band) for each in result.outputs]
                layers = [(each.error or 0, each.band or 0) for each in result.layers]
                output, layer = (
                    max((error / max(band, SINGLE_FLOOR) for error, band in pairs), default=0)
                    for pairs in (outputs, layers)
                )
                reason = "" if verdict in ("right", "takes no layer") else result.message
                ratios = f"output {output:.2g}, layer {layer:.2g}"
                print(f"{model.name} on {result.target}: {verdict}; {ratios} {reason}", flush=True)
    print(dict(verdicts))
    return not verdicts[ModelVerdict.DRIVER_FAULT] and not verdicts[ModelVerdict.NOT_CHECKED]


class Truth:
    """Truth finds the layers of a call that a fault changes, without the search or the yardstick.

    It compares a driver's results with and without the fault, on the reference's activations: for
    each layer alone, with its feeders over two steps, and as the end of the partition's start.
    """

    def __init__(self, model: ModelFile, call: Call) -> None:
        network = model.network(call, NEWEST_FEATURE_LEVEL)
        runner = SegmentRunner(SimulatedTarget(), RunOptions(modes=[Mode.SYNC]))
        self.graph = graph = Placement(network, runner, None, relaxed=model.relaxed).graph()
        self._prepared: dict[Segment, PreparedCase] = {}
        self._correct: dict[tuple[Segment, Mode], Outcome] = {}
        self.fires_in: dict[str, list[Segment]] = defaultdict(list)
        for at in sorted(graph.sent):
            start = Segment(tuple(each for each in graph.partition_of(at).layers if each <= at))
            starts = [start] * (len(start.layers) <= LONGEST_START)
            for segment in dict.fromkeys([alone(at), graph.leading_to(at, 2), *starts]):
                for name in self._firing(segment):
                    self.fires_in[name].append(segment)

    def _firing(self, segment: Segment) -> set[str]:
        case = self.graph.case(segment, self.graph.network.values)
        kernels = {name: each for name, each in FAULTS.items() if isinstance(each, KernelFault)}
        fired = {
            name
            for name, each in FAULTS.items()
            if isinstance(each, ExecutionFault) and each.fires(case.model)
        }

        def watch(step: Step) -> None:
            fired.update(name for name, each in kernels.items() if each.fires(step))

        SimulatedTarget().run_one(Job(case.model, case.inputs, ()), TIMEOUT, watch)
        return fired

    def changes(self, driver: str, mode: Mode, named: str | None) -> dict[str, Change]:
        """Returns the changes by layer, up to the first that passes its bounds."""
        graph, changes = self.graph, dict[str, Change]()
        for segment in self.fires_in[driver]:
            name = graph.names[segment.last]
            change = self._change(segment, driver, mode)
            changes[name] = max(change, changes.get(name, Change.NONE))
            if change is Change.BEYOND_BOUNDS:
                return changes
        if named in graph.names and not changes.get(named):  # The fault may need a long model.
            at = graph.names.index(named)
            start = Segment(tuple(each for each in graph.partition_of(at).layers if each <= at))
            changes[named] = min(self._change(start, driver, mode), Change.SLIGHT)
        return changes

    def _change(self, segment: Segment, driver: str, mode: Mode) -> Change:
        if segment not in self._prepared:
            case = self.graph.case(segment, self.graph.network.values)
            self._prepared[segment] = prepare(case, Settings(TIMEOUT))
        prepared = self._prepared[segment]
        if (segment, mode) not in self._correct:
            (self._correct[segment, mode],) = SimulatedTarget().run([prepared.job(mode)], TIMEOUT)
        (execution,) = run_batch([(prepared, mode)], SimulatedTarget(driver), Settings(TIMEOUT))
        if execution.judge().result.verdict.fails:
            return Change.BEYOND_BOUNDS
        given = execution.outcome.outputs if isinstance(execution.outcome, Outcome) else ()
        pairs = zip(self._correct[segment, mode].outputs, given, strict=False)
        return Change.SLIGHT if any(a.tobytes() != b.tobytes() for a, b in pairs) else Change.NONE


def grade(result: ModelResult, calls: Sequence[dict[str, Change]]) -> str | None:
    """Grades the named layer: it must be changed, and no later than the first beyond its bounds."""
    worst = max((change for each in calls for change in each.values()), default=Change.NONE)
    is_fault = result.verdict is ModelVerdict.DRIVER_FAULT
    is_named = is_fault and any(each.get(result.first_wrong_layer or "") for each in calls)
    if worst is Change.BEYOND_BOUNDS:
        return FOUND if is_named else MISSED
    if is_fault:
        return SLIGHT_FOUND if is_named else MISNAMED
    return SLIGHT_UNSEEN if worst else None


def names_faults(models: Iterator[ModelFile]) -> bool:
    totals = Counter[str]()
    for model in models:
        truths = [Truth(model, call) for call in model.calls]
        for driver in sorted({name for truth in truths for name in truth.fires_in}):
            mode = getattr(FAULTS[driver], "mode", None) or Mode.SYNC
            result = checked(model, SimulatedTarget(driver), mode)
            calls = [truth.changes(driver, mode, result.first_wrong_layer) for truth in truths]
            if graded := grade(result, calls):
                totals[graded] += 1
            if graded in (MISSED, MISNAMED):
                changed = [{n: it.name for n, it in each.items() if it} for each in calls]
                print(f"{model.name} on {driver}: {graded}: {result.message} {changed}")
        print(f"After {model.name}: {dict(totals)}", flush=True)
    return not totals[MISNAMED] and totals[FOUND] >= LEAST_FOUND * (totals[FOUND] + totals[MISSED])


def seconds_of(checkout: Path, model: Path, device: str) -> float:
    """Returns the processor time of the whole command, which other work disturbs least."""
    command = [sys.executable, "-m", "conformance", "check", model.resolve(), "--device", device]
    with tempfile.TemporaryDirectory() as folder:
        before, path = os.times(), {"PYTHONPATH": str(checkout.resolve())}
        subprocess.run(command, cwd=folder, env=os.environ | path, capture_output=True, check=True)
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def is_faster(checkout: Path, model: Path, devices: Sequence[str]) -> bool:
    ratios, trees = [], (Path(__file__).parent.parent, checkout)
    for device in devices:
        ours, theirs = (seconds_of(tree, model, device) for tree in trees)
        ratios.append(ours / theirs)
        print(f"{device}: {ours:.1f} s against {theirs:.1f} s, or {ratios[-1]:.2f}", flush=True)
    return max(ratios) <= MOST_TIME


def main() -> bool:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=["correct", "faults", "time"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--device", action="append")
    parser.add_argument("--relaxed", action="store_true")
    given = parser.parse_intermixed_args()
    if given.what == "time":
        checkout, model = given.paths
        return is_faster(checkout, model, given.device or ["simulated"])
    models = (ModelFile(path, (), seed=0, relaxed=given.relaxed) for path in given.paths)
    if given.what == "faults":
        return names_faults(models)
    forms = [f"simulated:{name}" for name in CORRECT_DRIVERS]
    return clears_correct_drivers(models, given.device or [*forms, "litert:xnnpack"])


if __name__ == "__main__":
    sys.exit(not main())
