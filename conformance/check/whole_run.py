"""Runs a whole model as an app does: partitions on a driver, and the layers between on the CPU."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from conformance.check.distance import Distance
from conformance.check.segments import LayerGraph, Segment, Values, alone
from conformance.check.yardstick import FORMS, Band, Grade, graded, on_form
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.limits import LimitError
from conformance.model import Array, Model
from conformance.ops import InvalidModelError
from conformance.targets.simulated.arithmetic import Half, Hardware

Compute = Callable[[Segment, Values], Values]
"""A Compute function returns a segment's outputs by name, or nothing if it can't."""


class WholeRun(NamedTuple):
    """A WholeRun has the `results` that were computed, by name.

    In `values`, the reference's stand in for any that are missing or have another shape. Those of
    the layers in `replaced` had to.
    """

    results: Values
    values: Values
    replaced: Collection[int] = ()


def run_whole(graph: LayerGraph, on_target: Compute, on_cpu: Compute | None = None) -> WholeRun:
    """Runs each step on the results of those before. The CPU is the reference by default."""
    reference = graph.network.values
    results: dict[str, Array] = {}
    usable: dict[str, Array] = {}
    values: Values = ChainMap(usable, reference)  # type: ignore[arg-type]
    replaced: set[int] = set()
    for layers, is_on_target in graph.steps:
        for segment in [Segment(layers)] if is_on_target else map(alone, layers):
            if is_on_target:
                found = on_target(segment, values)
            elif on_cpu and segment.last in graph.graphs:
                found = on_cpu(segment, values)
            else:
                found = _on_host(graph, segment.last, values)
            results |= found
            fitting = {n: it for n, it in found.items() if it.shape == reference.get(n, it).shape}
            usable |= fitting
            if len(fitting) < (len(found) or len(graph.layers[segment.last].writes)):
                replaced.update(segment.layers)
    return WholeRun(results, values, replaced)


def _on_host(graph: LayerGraph, position: int, values: Values) -> Values:
    layer, reference = graph.layers[position], graph.network.values
    reads = reference.keys() & layer.reads
    if layer.is_guessed or all(np.array_equal(values[name], reference[name]) for name in reads):
        return {name: reference[name] for name in layer.writes if name in reference}
    with suppress(FormatError):
        return graph.network.on_host(layer, values)
    return {}


def simulated(graph: LayerGraph, form: Hardware, *, relaxed: bool) -> Compute:
    """Returns what computes a segment on a correct driver, and gives all of its results."""

    def compute(segment: Segment, values: Values) -> Values:
        joined = graph.graph(segment._replace(is_exposed=True))
        inputs = [values[operand.name] for operand in joined.input_operands]
        with suppress(InvalidModelError, LimitError):
            outputs = on_form(form, Model(joined, relaxed), inputs)
            return dict(zip((each.name for each in joined.output_operands), outputs, strict=True))
        return {}

    return compute


class Yardstick:
    """A Yardstick has each tensor's band, when correct drivers run the model from its start."""

    def __init__(self, graph: LayerGraph) -> None:
        self._graph, self._reference, self._gauges = graph, graph.network.values, graph.gauges
        self.bands = _bands(graph, FORMS)

    @cached_property
    def without_float16(self) -> Mapping[str, Band]:
        """The bands of the same drivers, if none computes in float16."""
        if not self._graph.uses_float16:
            return self.bands
        return _bands(self._graph, tuple(replace(each, half=Half.NOTHING) for each in FORMS))

    def grade(self, name: str, actual: Array, expected: Array | None = None) -> Grade:
        """Grades a tensor's distance from the reference's values, or from those `expected`."""
        gauge, right = self._gauges[name], self._reference[name]
        distance = gauge.distance(right if expected is None else expected, actual)
        return graded(name, gauge, right, distance, self.bands[name])

    def allowing(self, grade: Grade, earlier: Distance) -> Grade:
        """Grades a tensor again, where it follows from a state that was already so far off."""
        name, band = grade.name, grade.band.including(earlier)
        return graded(name, self._gauges[name], self._reference[name], grade.distance, band)

    def grades(self, results: Values) -> Mapping[str, Grade]:
        return {n: self.grade(n, each) for n, each in results.items() if n in self._reference}


_MEASURED: WeakKeyDictionary[Network, dict[object, Mapping[str, Band]]] = WeakKeyDictionary()
"""Targets that split a network in the same way share its bands."""


def _bands(graph: LayerGraph, forms: tuple[Hardware, ...]) -> Mapping[str, Band]:
    known, key = _MEASURED.setdefault(graph.network, {}), (*graph.steps, graph.relaxed, forms)
    if key not in known:
        reference, bands = graph.network.values, defaultdict[str, Band](Band)
        for form in forms:
            on_target = simulated(graph, form, relaxed=graph.relaxed)
            run = run_whole(graph, on_target, simulated(graph, form, relaxed=False))
            for name in run.results.keys() & reference.keys():
                distance = graph.gauges[name].distance(reference[name], run.results[name])
                bands[name] = bands[name].including(distance)
        known[key] = bands
    return known[key]
