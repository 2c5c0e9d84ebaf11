"""Cuts a user's model into segments, and makes a case of each."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.cases.naming import Names
from conformance.check.distance import APPROXIMATED, Gauge, is_half, network_gauges
from conformance.formats.network import Network, join_graphs
from conformance.model import Array, Graph, Model, Operand, Operation
from conformance.ops import OPERATIONS
from conformance.ops.random.rng import stream_key, unit_uniform

KEPT_SHARE = 1 / 64
"""A sparse input keeps this share of its values: a sum of 1,024 then has tight float16 bounds."""
WINDOW = 4
"""Two tilings with windows this deep hold every chain of three layers."""

Values: TypeAlias = Mapping[str, Array]


class Segment(NamedTuple):
    """A Segment is some layers of a model, by their positions, run as a model of their own.

    If it `is_exposed`, every result is an output. If it `is_sparse`, most inputs are set to 0.
    """

    layers: tuple[int, ...]
    is_exposed: bool = False
    is_sparse: bool = False

    @property
    def last(self) -> int:
        return self.layers[-1]

    @property
    def condition(self) -> str:
        """Says how it was run, as in ", with every result an output", or is "" if plainly."""
        ways = ["every result an output"] * self.is_exposed
        ways += ["most activations set to 0"] * self.is_sparse
        return f", with {' and '.join(ways)}" if ways else ""


def alone(position: int) -> Segment:
    return Segment((position,))


class Step(NamedTuple):
    """A Step is a run of layers that an app gives to the target, or to the CPU."""

    layers: tuple[int, ...]
    is_on_target: bool


class LayerGraph:
    """A LayerGraph knows which layers feed which, and how an app would split them.

    The target gets the layers at the positions in `sent`. A partition ends before each in `cuts`.
    """

    def __init__(
        self, network: Network, sent: Collection[int], cuts: Collection[int] = (), *, relaxed: bool
    ) -> None:
        self.network, self.relaxed, self.layers = network, relaxed, network.layers
        self.graphs = {at: layer.graph for at, layer in enumerate(self.layers) if layer.graph}
        self.sent, self.cuts = frozenset(sent), frozenset(cuts)
        names = Names()
        self.names = [names.unique(layer.name) for layer in self.layers]
        parts = {at: each for at, each in enumerate(self.layers) if not each.is_whole_composite}
        self.writers = {name: at for at, layer in parts.items() for name in layer.writes}
        self.feeders = {
            at: {self.writers[name] for name in layer.reads if self.writers.get(name, at) < at}
            for at, layer in parts.items()
        }
        self.steps = self._steps()
        self.partitions = [Segment(step.layers) for step in self.steps if step.is_on_target]
        places = {at: number for number, step in enumerate(self.steps) for at in step.layers}
        self._handed_on = {
            name
            for at, layer in parts.items()
            for name in layer.reads
            if places[self.writers.get(name, at)] != places[at]
        }.union(network.outputs)

    def _steps(self) -> list[Step]:
        """Takes turns between the target and the CPU, as TFLite does. Each runs all that it can."""
        turns: dict[int, int] = {}
        steps, least = defaultdict(list), 0
        first = next(iter(self.feeders), 0) in self.sent
        for at, feeders in self.feeders.items():
            if at in self.cuts:
                least = max(turns.values(), default=0) + 1
            turn = max([least, *(turns[each] for each in feeders)])
            turns[at] = turn + (turn + ((at in self.sent) != first)) % 2
            steps[turns[at]].append(at)
        return [Step(tuple(steps[turn]), steps[turn][0] in self.sent) for turn in sorted(steps)]

    @cached_property
    def gauges(self) -> Mapping[str, Gauge]:
        return defaultdict(Gauge, network_gauges(self.network, relaxed=self.relaxed))

    @cached_property
    def uses_float16(self) -> bool:
        """Whether the target may compute any layer in float16."""
        operands = (each for at in self.sent for each in self.graphs[at].operands)
        return any(is_half(it, relaxed=self.relaxed) for it in operands if it.type.is_tensor)

    def hides_nothing(self, segment: Segment) -> bool:
        """Whether every result of a segment is one of its outputs."""
        results = sum(len(self.graphs[position].outputs) for position in segment.layers)
        return len(self.graph(segment).outputs) == results

    def partition_of(self, position: int) -> Segment:
        return next(each for each in self.partitions if position in each.layers)

    def leading_to(self, last: int, depth: int) -> Segment:
        """Returns a layer with those of its partition that feed it over at most `depth` steps."""
        layers, among = {last}, set(self.partition_of(last).layers)
        for _ in range(depth):
            layers |= {feeder for at in layers for feeder in self.feeders[at]} & among
        return Segment(tuple(sorted(layers)))

    def trunk(self, partition: Segment) -> Segment | None:
        """Returns a partition up to its last sums of products, if what follows can hide an error.

        A saturated softmax does, and so does an ARGMAX. Windows cover a short trunk already.
        """
        needed, can_hide = set[int](), False
        for at in reversed(partition.layers):
            names = {each.name for each in self.graphs[at].operations}
            if at in needed or any(OPERATIONS[name].is_dot_product for name in names):
                needed |= {at, *self.feeders[at]}
            else:
                decides = any(self.gauges[name].follows_decision for name in self.layers[at].writes)
                can_hide |= decides or not APPROXIMATED.isdisjoint(names)
        layers = tuple(at for at in partition.layers if at in needed)
        return Segment(layers) if can_hide and len(layers) >= WINDOW else None

    def one_of_each_kind(self) -> list[Segment]:
        """Returns the first layer of each kind and type, among those that have company."""
        first: dict[object, Segment] = {}
        for at in (at for each in self.partitions if each.layers[1:] for at in each.layers):
            kind = self.layers[at].kind, self.graphs[at].output_operands[0].type
            first.setdefault(kind, alone(at))
        return list(first.values())

    def windows(self, offset: int) -> list[Segment]:
        """Tiles each partition that is deeper than one layer with segments of a few layers."""
        tiles = defaultdict(list)
        for number, partition in enumerate(self.partitions):
            depths: dict[int, int] = {}
            for at in partition.layers:
                depths[at] = 1 + max(
                    (depths.get(each, -1) for each in self.feeders[at]), default=-1
                )
                tiles[number, (depths[at] + offset) // WINDOW].append(at)
        joined = (each for each in tiles.values() if any(self.feeders[at] & {*each} for at in each))
        return [Segment(tuple(each)) for each in joined]

    def name(self, segment: Segment) -> str:
        """Returns a segment's id, which is made of the model's own names."""
        layers = segment.layers
        names = [self.names[position] for position in layers]
        if len(layers) > 2 and layers[-1] - layers[0] == len(layers) - 1:
            name = f"{names[0]} .. {names[-1]}"
        elif len(layers) > WINDOW:
            name = f"{len(layers)} layers of {names[0]} .. {names[-1]}"
        else:
            name = " + ".join(names)
        return name + segment.condition

    def label(self, name: str) -> str:
        """Returns the name by which an app knows a tensor."""
        labels = dict(zip(self.network.outputs, self.network.output_names, strict=False))
        return labels.get(name, name)

    def graph(self, segment: Segment) -> Graph:
        kept = self.writers if segment.is_exposed else self._handed_on
        return join_graphs([self.graphs[position] for position in segment.layers], kept)

    def case(self, segment: Segment, values: Values) -> Case:
        """Returns the case that runs a segment, or raises InvalidModelError or LimitError."""
        graph, name = self.graph(segment), self.name(segment)
        inputs = [values[operand.name] for operand in graph.input_operands]
        inputs = list(map(_sparse, inputs)) if segment.is_sparse else inputs
        # Not the layer's name: CTS's tolerance is wider for a case whose name holds "mobilenet".
        case = case_of(f"layer_{segment.last}", Model(graph, self.relaxed), inputs)
        return replace(case, id=name, description=f"From a model: {name}")


def side_by_side(cases: Sequence[Case]) -> Case:
    """Makes one case that computes all of these, each from its own inputs, in one compilation."""
    operands: list[Operand] = []
    operations: list[Operation] = []
    inputs: list[int] = []
    outputs: list[int] = []
    for number, case in enumerate(cases):
        graph, start = case.model.main, len(operands)
        operands += [each._replace(name=f"{number}/{each.name}") for each in graph.operands]
        operations += [
            each._replace(inputs=_moved(each.inputs, start), outputs=_moved(each.outputs, start))
            for each in graph.operations
        ]
        inputs += _moved(graph.inputs, start)
        outputs += _moved(graph.outputs, start)
    graph = Graph("main", tuple(operands), tuple(operations), tuple(inputs), tuple(outputs))
    values = [value for case in cases for value in case.inputs]
    return case_of("layers", Model(graph, cases[0].model.relaxed), values)


def _moved(indexes: Sequence[int], by: int) -> tuple[int, ...]:
    return tuple(index + by for index in indexes)


def _sparse(values: Array) -> Array:
    """Sets most floats to 0, since a sum's bound grows with its number of nonzero terms."""
    if values.dtype.kind != "f":
        return values
    draws = unit_uniform(stream_key("sparse"), np.arange(values.size)).reshape(values.shape)
    return np.where(draws < KEPT_SHARE, values, values.dtype.type(0))
