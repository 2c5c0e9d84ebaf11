"""Some of a model's layers, to be run as a model of their own."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.naming import Names
from conformance.formats.network import Network, join_graphs
from conformance.model import Array
from conformance.ops.random.rng import stream_key, unit_uniform

KEPT_SHARE = 1 / 64
"""Of sparse activations. A sum of 1,024 products then has 16 terms, which float16 can decide."""
SHORT = 8
"""Up to this many layers, each is left out in turn."""


class View(StrEnum):
    """The last two tighten the bounds. A value completes "with ..."."""

    PLAIN = ""
    SPARSE = "most activations set to 0"
    TAPPED = "every result an output"


class Segment(NamedTuple):
    """`layers` are positions in the network, in order."""

    layers: tuple[int, ...]
    view: View = View.PLAIN

    @property
    def last(self) -> int:
        return self.layers[-1]

    def shorter(self) -> list["Segment"]:
        """By half, a quarter and so on from either end, or by any one layer."""
        layers, count = self.layers, len(self.layers)
        cuts = [count >> power for power in range(1, count.bit_length())]
        found = [part for cut in cuts for part in (layers[:-cut], layers[cut:])]
        if count <= SHORT:
            found += [layers[:gap] + layers[gap + 1 :] for gap in range(1, count - 1)]
        return [self._replace(layers=part) for part in dict.fromkeys(found)]


class LayerGraph:
    """Of the layers that apps offer to the accelerator."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.graphs = {
            position: layer.graph
            for position, layer in enumerate(network.layers)
            if layer.graph and not layer.not_delegated_reason
        }
        names = Names()
        self.names = [names.unique(layer.name) for layer in network.layers]
        self._reads = {
            at: {each.name for each in g.input_operands} for at, g in self.graphs.items()
        }
        self._writers = {
            each.name: at for at, g in self.graphs.items() for each in g.output_operands
        }

    def leading_to(self, last: int, depth: int, among: Collection[int]) -> Segment:
        """A layer, with those that feed it over at most `depth` steps."""
        layers = {last}
        for _ in range(depth):
            writers = {self._writers.get(name, -1) for at in layers for name in self._reads[at]}
            layers |= {writer for writer in writers if writer in among}
        return Segment(tuple(sorted(layers)))

    def parts(self, among: Collection[int]) -> Iterator[Segment]:
        """What an app would compile as one: a part ends where it must wait for the CPU."""
        part: list[int] = []
        at_hand: set[str] = set()
        has_cpu_run = False
        for position in range(len(self.network.layers)):
            if position not in among:
                has_cpu_run = bool(part)
                continue
            if has_cpu_run and not self._reads[position] <= at_hand:
                yield Segment(tuple(part))
                part, at_hand, has_cpu_run = [], set(), False
            part.append(position)
            at_hand |= self._reads[position]
            at_hand |= {each.name for each in self.graphs[position].output_operands}
        if part:
            yield Segment(tuple(part))

    def reads_floats(self, stretch: Segment) -> bool:
        return any(each.type.is_float for each in self.graphs[stretch.layers[0]].input_operands)

    def name(self, stretch: Segment) -> str:
        """In the model's own names. No two stretches share one."""
        layers = stretch.layers
        names = [self.names[position] for position in layers]
        if len(layers) > 2 and layers[-1] - layers[0] == len(layers) - 1:
            name = f"{names[0]} .. {names[-1]}"
        else:
            name = " + ".join(names)
        return f"{name}, with {stretch.view}" if stretch.view else name

    def case(self, stretch: Segment, *, relaxed: bool) -> Case:
        """Raises InvalidModelError or LimitError."""
        kept = self._writers if stretch.view is View.TAPPED else self.network.outputs
        graph = join_graphs([self.graphs[position] for position in stretch.layers], kept)
        # Not the layer's name: CTS's tolerance is wider for a case whose name holds "mobilenet".
        case = self.network.case(f"layer_{stretch.last}", graph, relaxed=relaxed)
        if stretch.view is View.SPARSE:
            inputs = tuple(each if each is None else _sparse(each) for each in case.inputs)
            case = replace(case, inputs=inputs, expected=(None,) * len(case.expected))
        name = self.name(stretch)
        return replace(case, id=name, description=f"From a model: {name}")


def _sparse(values: Array) -> Array:
    """A sum's bound grows with the number of its terms that aren't zero."""
    if values.dtype.kind != "f":
        return values
    draws = unit_uniform(stream_key("sparse"), np.arange(values.size)).reshape(values.shape)
    return np.where(draws < KEPT_SHARE, values, values.dtype.type(0))
