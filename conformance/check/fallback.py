"""Says how an app would split a model between a target and the CPU, and what causes that."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import groupby

from conformance.check.call_check import CallCheck
from conformance.check.calls import Call
from conformance.check.placement import ON_CPU
from conformance.check.segments import LayerGraph
from conformance.formats.network import Layer
from conformance.results.model_records import CpuReason, Fallback, Latency

SUBGRAPH = re.compile(r".*[a-z]|")
"""The part of a layer's number that names the branch or the body that it is in."""


def fallback_of(call: Call, check: CallCheck, latency: Latency | None) -> Fallback:
    """Describes a finished check's placement. The reason that splits the model most comes first."""
    graph, by_reason = check.graph, defaultdict(list)
    taken = graph.sent | {at for at, each in check.results.items() if each.executed}
    for position, result in sorted(check.results.items()):
        if result.verdict in ON_CPU:
            by_reason[result.message].append(position)
    reasons = [
        CpuReason(reason, _names(graph, each), len(_partitions(graph, {*taken, *each})))
        for reason, each in by_reason.items()
    ]
    reasons.sort(key=lambda each: (each.partitions_without, -len(each.layers)))
    return Fallback(call.signature, _partitions(graph, taken), tuple(reasons), latency)


def _names(graph: LayerGraph, positions: Collection[int]) -> tuple[str, ...]:
    """Names each node once, although a loop may run it many times."""
    names: dict[str, str] = {}
    for at in positions:
        names.setdefault(graph.layers[at].number, graph.names[at])
    return tuple(names.values())


def _partitions(graph: LayerGraph, taken: Collection[int]) -> tuple[tuple[str, ...], ...]:
    """Returns the parts that an app compiles. A runtime gives a delegate each subgraph apart."""
    layers, found = graph.layers, dict[tuple[str, ...], tuple[str, ...]]()
    sent = {at for at in taken if not layers[at].is_control}
    for partition in LayerGraph(graph.network, sent, graph.cuts, relaxed=graph.relaxed).partitions:
        for _, run in groupby(partition.layers, lambda at: _subgraph(layers[at])):
            positions = list(run)
            numbers = tuple(dict.fromkeys(layers[at].number for at in positions))
            found.setdefault(numbers, _names(graph, positions))
    return tuple(found.values())


def _subgraph(layer: Layer) -> tuple[str, int]:
    return SUBGRAPH.findall(layer.number)[0], layer.iteration
