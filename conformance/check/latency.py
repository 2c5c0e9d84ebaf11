"""Times one call of a model on a target, and on the CPU that an app would use in its place."""

from collections.abc import Sequence
from dataclasses import replace

from conformance.check.call_check import CallCheck
from conformance.check.calls import Call
from conformance.check.model_file import ModelFile
from conformance.check.original import original_job
from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import LayerGraph, Segment
from conformance.evaluate.expected import poisoned_buffer
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.phrases import counted
from conformance.results.model_records import Latency
from conformance.runtimes.litert import LITERT
from conformance.targets.protocol import Job, Kind, Status, Target

TIMED = 7
"""The median is of so many executions."""


class _NotTimedError(Exception):
    """A job gave no time. The message says why."""


def measure_latency(model: ModelFile, call: Call, check: CallCheck) -> Latency | None:
    """Times the user's own file where the target has run that, and otherwise the model's layers.

    Returns None for a target that is only a simulation, or that didn't compute the model.
    """
    graph, target = check.graph, check.runner.target
    if target.identity.kind in (Kind.SIMULATED, Kind.REFERENCE) or not check.can_be_timed:
        return None
    timer, cpu = _Timer(graph, check.runner), target.cpu()
    has_file = check.original and check.original.status is Status.COMPUTED
    file = original_job(model, call, target) if has_file else None
    notes = [] if file else _method(graph, target, cpu)
    times: list[float | None] = [None, None]
    for at, each in enumerate(filter(None, (target, cpu))):
        try:
            if file:
                times[at] = timer.median(each, file)
            elif at or target.identity.runtime is LITERT:
                times[at] = timer.layers(each, list(graph.graphs))
            else:
                times[at] = timer.steps(each, cpu)
        except _NotTimedError as error:
            notes.append(f"{each.identity.name} couldn't be timed: {str(error).rstrip('.')}.")
    return Latency(times[0], times[1], " ".join(notes), cpu.identity.accelerator if cpu else "")


def _method(graph: LayerGraph, target: Target, cpu: Target | None) -> list[str]:
    """Says how the times differ from an app's, where they aren't those of the user's file."""
    notes = []
    if target.identity.runtime is not LITERT and len(graph.steps) > 1:
        notes.append("The target's is the sum of its partitions' and of the CPU's between them.")
    if target.identity.runtime is not LITERT and cpu:
        notes.append("An app's own CPU kernels may be faster than Android's.")
    lacking = {
        layer.number
        for layer in graph.layers
        if not (layer.graph or layer.is_whole_composite) and layer.writes
    }
    if lacking:
        count = counted(len(lacking), "layer")
        notes.append(f"The times leave out {count} that can't be sent there.")
    return notes


class _Timer:
    def __init__(self, graph: LayerGraph, runner: SegmentRunner) -> None:
        self._graph, self._runner = graph, runner

    def steps(self, target: Target, cpu: Target | None) -> float:
        """Adds up the partitions and the layers between them, since NNAPI leaves none to a CPU."""
        graph = self._graph
        between = [at for at in graph.graphs if at not in graph.sent]
        if between and not cpu:
            raise _NotTimedError("this device has no CPU for the layers that stay off it")
        total = sum(self.layers(target, each.layers) for each in graph.partitions)
        return total + (self.layers(cpu, between) if cpu and between else 0)

    def layers(self, target: Target, positions: Sequence[int]) -> float:
        identity, values = target.identity, self._graph.network.values
        try:
            case = self._graph.case(Segment(tuple(positions)), values)
        except (InvalidModelError, LimitError) as error:
            raise _NotTimedError(error) from None
        if reason := identity.runtime.why_not(case, self._runner.mode, identity.runtime_level):
            raise _NotTimedError(reason)
        buffers = [poisoned_buffer(values[each.name]) for each in case.model.main.output_operands]
        preference = self._runner.options.settings.preference
        job = Job(case.model, case.inputs, buffers, self._runner.mode, preference=preference)
        return self.median(target, replace(job, as_app=identity.runtime is LITERT))

    def median(self, target: Target, job: Job) -> float:
        timeout = self._runner.timeout(len(self._graph.layers))
        (outcome,) = target.run([replace(job, timed=TIMED)], timeout)
        if not outcome.times or outcome.times.median is None:
            raise _NotTimedError(outcome.message or outcome.timed_error or "it gave no time")
        return outcome.times.median
