"""Tells whether a model's inputs leave its layers idle or saturated, where a fault can't show."""

import numpy as np

from conformance.check.distance import holds_reals
from conformance.check.segments import LayerGraph

FEWEST_VALUES = 8
MARGIN, STUCK_SHARE = 1e-3, 0.9
"""A tensor is stuck if this share of its values is within this margin of its range's ends."""


def idle_layers(graph: LayerGraph) -> tuple[int, int]:
    """Counts the layers whose results are stuck or only follow from constant ones, and all layers.

    Only results of several real numbers count.
    """
    constant: set[int] = set()
    idle = counted = 0
    for position, own in graph.graphs.items():
        feeders, result = graph.feeders[position], own.output_operands[0]
        reads_input = any(name not in graph.writers for name in graph.layers[position].reads)
        if feeders and feeders <= constant and not reads_input:
            constant.add(position)
        values = graph.network.values[result.name]
        if values.size < FEWEST_VALUES or not holds_reals(result):
            continue
        with np.errstate(all="ignore"):
            values = values.astype(np.float64)
            low, high = values.min(), values.max()
            stuck = np.minimum(values - low, high - values) <= MARGIN * (high - low)
        if high - low <= MARGIN * abs(high):
            constant.add(position)
        counted += 1
        idle += position in constant or stuck.mean() >= STUCK_SHARE
    return int(idle), counted


def is_saturated(graph: LayerGraph, name: str) -> bool:
    """Whether a tensor of real numbers has only -1, 0 and 1, as a softmax has at its ends."""
    values, gauge = graph.network.values.get(name), graph.gauges[name]
    if values is None or not (values.dtype.kind == "f" or gauge.slack):
        return False
    sizes = abs(gauge.real(values))
    is_end = np.minimum(sizes, abs(sizes - 1)) <= max(MARGIN, gauge.slack)
    is_only_small = 0 < sizes.max(initial=0) < 1 / 2
    return bool(is_end.all()) and not is_only_small
