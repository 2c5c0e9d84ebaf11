"""Sums up a timed run: how long each operation takes on each target, and on the CPU beside it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple, TypeAlias

from conformance.choices import Mode
from conformance.results.reader import Run
from conformance.targets.protocol import Identity, Kind

LITERT_CPUS = ("litert-xnnpack", "xnnpack", "litert-cpu", "reference")
"""These are LiteRT's back ends on the CPU, on a phone and on the host. Apps get the first ones."""

_Medians: TypeAlias = Mapping[str, float]
"""_Medians are the milliseconds of one operation's cases on one target, by id."""


class Latency(NamedTuple):
    """A Latency is the median time of an operation's cases on a target.

    Where `cpu` names a target, the cases are those that both ran, so that the times compare.
    """

    target: str
    op: str
    cases: int
    milliseconds: float
    cpu: str = ""
    cpu_milliseconds: float | None = None


def is_cpu(target: Identity) -> bool:
    is_litert = target.kind in (Kind.LITERT, Kind.LITERT_ON_DEVICE)
    return target.kind is Kind.ANDROID_CPU or (is_litert and target.accelerator in LITERT_CPUS)


def computes_on_one_core(target: Identity) -> bool:
    """Whether all of a target's work is done by the thread that calls it."""
    return target.kind is Kind.SIMULATED or (is_cpu(target) and target.kind is not Kind.ANDROID_CPU)


def latency_by_operation(run: Run) -> list[Latency]:
    """Returns the latencies of the cases of one operation, by target and then slowest first.

    They are those of the mode `sync` if the run has it. A failure's time doesn't count.
    """
    if not run.header.options.get("time"):
        return []
    modes = run.header.options.get("modes") or [Mode.SYNC]
    mode = Mode.SYNC if Mode.SYNC in modes else modes[0]
    times: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for result in run.results():
        counts = len(result.ops) == 1 and result.mode == mode and not result.verdict.fails
        if counts and result.times and result.times.median is not None:
            times[result.target][result.ops[0]][result.id] = result.times.median
    latencies = []
    for target in run.header.targets:
        cpus = [cpu.name for cpu in _cpus_beside(target, run.header.targets)]
        found = (
            _latency(target.name, op, own, {cpu: times[cpu].get(op, {}) for cpu in cpus})
            for op, own in times[target.name].items()
        )
        latencies += sorted(found, key=lambda each: -each.milliseconds)
    return latencies


def _cpus_beside(target: Identity, targets: Sequence[Identity]) -> list[Identity]:
    """Returns the other CPU targets of the same phone or computer, the fairest peer first."""

    def is_beside(other: Identity) -> bool:
        return other.device == target.device or other.kind is target.kind is Kind.LITERT

    def rank(cpu: Identity) -> tuple[bool, int]:
        order = (*LITERT_CPUS, cpu.accelerator)
        return cpu.runtime is not target.runtime, order.index(cpu.accelerator)

    return sorted((t for t in targets if t != target and is_cpu(t) and is_beside(t)), key=rank)


def _latency(target: str, op: str, own: _Medians, cpus: Mapping[str, _Medians]) -> Latency:
    for cpu, theirs in cpus.items():
        if both := own.keys() & theirs.keys():
            ours, cpus_time = (median(each[case] for case in both) for each in (own, theirs))
            return Latency(target, op, len(both), ours, cpu, cpus_time)
    return Latency(target, op, len(own), median(own.values()))
