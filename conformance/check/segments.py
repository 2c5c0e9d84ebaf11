"""Cuts a user's model into segments, and makes a case of each."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.naming import Names
from conformance.check.placement import Placement
from conformance.formats.network import join_graphs
from conformance.model import Array
from conformance.ops.random.rng import stream_key, unit_uniform

KEPT_SHARE = 1 / 64
"""A sparse input keeps this share of its values: a sum of 1,024 then has tight float16 bounds."""
SHORT = 8
"""A segment of up to this many layers is also shortened by leaving out each one in turn."""


class View(StrEnum):
    """A View is a way to run a segment for tighter bounds. Its value follows "with" in an id."""

    PLAIN = ""
    SPARSE = "most activations set to 0"
    ALL_OUTPUTS = "every result an output"


class Segment(NamedTuple):
    """A Segment is some layers of a model, by their positions, run as a model of their own."""

    layers: tuple[int, ...]
    view: View = View.PLAIN

    @property
    def last(self) -> int:
        return self.layers[-1]

    def shorter(self) -> list["Segment"]:
        """Returns this segment less a half, a quarter and so on at either end, or one layer."""
        layers, count = self.layers, len(self.layers)
        cuts = [count >> power for power in range(1, count.bit_length())]
        found = [part for cut in cuts for part in (layers[:-cut], layers[cut:])]
        if count <= SHORT:
            found += [layers[:gap] + layers[gap + 1 :] for gap in range(1, count - 1)]
        return [self._replace(layers=part) for part in dict.fromkeys(found)]


class LayerGraph:
    """A LayerGraph knows which layers feed which, among those that are sent to one target.

    By position, `graphs` has those layers, and `unsent` has a verdict and a reason for each other.
    The layers in `own_nodes` are sent too, but have no graph, so they only run alone.
    """

    def __init__(self, placement: Placement, *, relaxed: bool) -> None:
        network, self.unsent, self.taken, self.refusal = placement
        self.network, self.relaxed = network, relaxed
        sent = {at: layer for at, layer in enumerate(network.layers) if at not in self.unsent}
        self.graphs = {at: layer.graph for at, layer in sent.items() if layer.graph}
        self.own_nodes = {at: layer.own_node for at, layer in sent.items() if layer.own_node}
        names = Names()
        self.names = [names.unique(layer.name) for layer in network.layers]
        self.titles = [f"{self.names[at]} ({each.kind})" for at, each in enumerate(network.layers)]
        self._reads = {
            at: {each.name for each in g.input_operands} for at, g in self.graphs.items()
        }
        self._writers = {
            each.name: at for at, g in self.graphs.items() for each in g.output_operands
        }

    def leading_to(self, last: int, depth: int, among: Collection[int]) -> Segment:
        """Returns a layer together with those that feed it over at most `depth` steps."""
        layers = {last}
        for _ in range(depth):
            writers = {self._writers.get(name, -1) for at in layers for name in self._reads[at]}
            layers |= {writer for writer in writers if writer in among}
        return Segment(tuple(sorted(layers)))

    def partitions(self, among: Collection[int]) -> Iterator[Segment]:
        """Yields the segments that an app would compile. Each ends where it waits for the CPU."""
        part: list[int] = []
        available: set[str] = set()
        has_cpu_run = False
        for position in range(len(self.network.layers)):
            if self.network.layers[position].is_whole_composite:
                continue
            if position not in among:
                has_cpu_run = bool(part)
                continue
            if has_cpu_run and not self._reads[position] <= available:
                yield Segment(tuple(part))
                part, available, has_cpu_run = [], set(), False
            part.append(position)
            available |= self._reads[position]
            available |= {each.name for each in self.graphs[position].output_operands}
        if part:
            yield Segment(tuple(part))

    def reads_floats(self, segment: Segment) -> bool:
        return any(each.type.is_float for each in self.graphs[segment.layers[0]].input_operands)

    def name(self, segment: Segment) -> str:
        """Returns a segment's id, which is unique and is made of the model's own names."""
        layers = segment.layers
        names = [self.names[position] for position in layers]
        if len(layers) > 2 and layers[-1] - layers[0] == len(layers) - 1:
            name = f"{names[0]} .. {names[-1]}"
        else:
            name = " + ".join(names)
        return f"{name}, with {segment.view}" if segment.view else name

    def case(self, segment: Segment) -> Case:
        """Returns the case that runs a segment, or raises InvalidModelError or LimitError."""
        kept = self._writers if segment.view is View.ALL_OUTPUTS else self.network.outputs
        graph = join_graphs([self.graphs[position] for position in segment.layers], kept)
        # Not the layer's name: CTS's tolerance is wider for a case whose name holds "mobilenet".
        case = self.network.case(f"layer_{segment.last}", graph, relaxed=self.relaxed)
        if segment.view is View.SPARSE:
            inputs = tuple(each if each is None else _sparse(each) for each in case.inputs)
            case = replace(case, inputs=inputs, expected=(None,) * len(case.expected))
        name = self.name(segment)
        return replace(case, id=name, description=f"From a model: {name}")


def _sparse(values: Array) -> Array:
    """Sets most floats to 0, since a sum's bound grows with its number of nonzero terms."""
    if values.dtype.kind != "f":
        return values
    draws = unit_uniform(stream_key("sparse"), np.arange(values.size)).reshape(values.shape)
    return np.where(draws < KEPT_SHARE, values, values.dtype.type(0))
