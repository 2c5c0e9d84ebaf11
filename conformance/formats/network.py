"""Describes a user's model as a list of layers, whatever format it came in."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.formats.errors import as_format_error
from conformance.limits import LimitError
from conformance.model import Array, Graph, Model, Operand, Operation, Shape, format_shape
from conformance.ops import InvalidModelError
from conformance.ops.framework.types import INT32
from conformance.reference import Executor

SHORT_NAME = 40


class LoopBudget:
    """A LoopBudget says how many turns of a model's loops become layers. The host runs the rest.

    Each turn has its own copy of the body's weights, so those count too.
    """

    LAYERS, BYTES, LEAST_TURNS = 500, 32 * 2**20, 2

    def __init__(self) -> None:
        self._layers = self._bytes = 0

    def spend(self, layers: int, weight_bytes: int) -> None:
        self._layers += layers
        self._bytes += weight_bytes

    def is_spent(self, turn: int) -> bool:
        """Whether this turn, counted from 1, is left to the host."""
        return turn > self.LEAST_TURNS and (self._layers > self.LAYERS or self._bytes > self.BYTES)


class OwnNode(NamedTuple):
    """An OwnNode is a node of a TFLite model as a file of its own, with its results on the CPU.

    `graph` has no operation, and only declares the inputs and outputs. `back_end` is the one that
    computed the outputs. A node `is_random` if two executions disagree.
    """

    content: bytes
    graph: Graph
    inputs: Sequence[Array]
    outputs: Sequence[Array]
    back_end: str
    is_random: bool


class HostNode(NamedTuple):
    """A HostNode computes a layer that has no graph, on any values that it is given.

    Names and values are as in `Network.values`. `run` raises FormatError if it can't compute them.
    """

    reads: Sequence[str]
    writes: Sequence[str]
    run: Callable[[Mapping[str, Array]], dict[str, Array]]


class Layer(NamedTuple):
    """A Layer is one node of a model, with the model's own name and kind, such as Conv.

    `graph` computes it, with inputs and outputs named as in `Network.values`. If it has none on
    this runtime, `unsupported_reason` says why. `not_delegated_reason` says why an app's runtime
    would keep the layer on the CPU although NNAPI can express it.
    """

    name: str
    kind: str
    graph: Graph | None
    unsupported_reason: str = ""
    not_delegated_reason: str = ""
    is_reached: bool = True
    """Whether its inputs could be computed, and its node read. If not, nothing is known of it."""
    position: int = 0
    """The index of the node in a TFLite model, where nodes have no names of their own."""
    lacks_type: bool = False
    """Whether it has no graph because of a tensor's type."""
    is_setup: bool = False
    """Whether it only prepares constants or variables, which its readers then bring with them."""
    composite: str = ""
    """The name of the composite at `position`, if the layer is part of that one's decomposition."""
    own_node: OwnNode | None = None
    """What LiteRT can be given in place of a graph."""
    on_host: HostNode | None = None
    """What computes it in place of a graph. With neither, its results are random stand-ins."""
    stand_ins: Sequence[str] = ()
    """The names of those stand-ins."""
    number: str = ""
    """The node's index in the file. "12.body.3" is node 3 of the body that node 12 runs."""
    iteration: int = 0
    """The turn of the innermost loop around it, from 1, or 0 outside loops."""
    is_custom: bool = False
    """Whether its operator is not one of the format's own."""
    is_control: bool = False
    """Whether it is an IF or a loop itself. The nodes that it runs are layers of their own."""

    @property
    def is_inner(self) -> bool:
        """Whether it is part of a composite, a branch or a loop's body."""
        return "." in self.number

    @property
    def is_guessed(self) -> bool:
        """Whether nothing here can compute it, so that later layers read random stand-ins."""
        return not (self.graph or self.on_host or self.is_setup or self.is_whole_composite)

    @property
    def short_name(self) -> str:
        """The end of its name, without what a converter adds for the nodes that it has fused."""
        path = re.sub(r" #[\w.]+(,.*)?$", "", self.name).partition(";")[0].strip("/")
        if path == self.kind:  # A node without results is named after its operator.
            return ""
        while len(path) > SHORT_NAME and "/" in path:
            path = path.partition("/")[2]
        return path if len(path) <= SHORT_NAME else f"...{path[3 - SHORT_NAME :]}"

    @property
    def reads(self) -> Sequence[str]:
        if self.graph:
            return [operand.name for operand in self.graph.input_operands]
        return self.on_host.reads if self.on_host else ()

    @property
    def writes(self) -> Sequence[str]:
        if self.graph:
            return [operand.name for operand in self.graph.output_operands]
        return self.on_host.writes if self.on_host else ()

    @property
    def is_whole_composite(self) -> bool:
        """Whether it repeats the layers before it, as the composite that they are part of."""
        return bool(self.composite and self.composite == self.kind)

    @property
    def problem(self) -> str:
        """A message that names a layer without a graph and gives the reason."""
        return f"{self.name} ({self.kind}): {self.unsupported_reason}"


@dataclass(frozen=True, eq=False)
class Network:
    """A Network has a model's layers in execution order, and the values that they read and write.

    A layer has no graph if it depends on a value that nothing on the host can compute.
    """

    layers: Sequence[Layer]
    outputs: Sequence[str]
    values: Mapping[str, Array]
    inputs: Sequence[str] = field(default=(), kw_only=True)
    output_names: Sequence[str] = field(default=(), kw_only=True)
    """The name by which an app knows each of the `outputs`."""
    arguments: Sequence[Array] = field(default=(), kw_only=True)
    """The values of the `inputs`, in the file's own types and shapes."""
    results: Sequence[Array | None] = field(default=(), kw_only=True)
    """The values of the `outputs` likewise, where they could be computed."""
    state: Mapping[str, Array] = field(default_factory=dict, kw_only=True)
    """What the model's variables hold afterwards, for the next call."""
    assumed: Mapping[str, Shape] = field(default_factory=dict, kw_only=True)
    """The shapes of random inputs that have open dimensions besides the batch."""
    folded: Collection[str] = field(default=(), kw_only=True)
    """The outputs that follow from constants and shapes alone. Cases expect their values."""

    @property
    def input_shapes(self) -> list[Shape]:
        return [value.shape for value in self.arguments]

    def on_host(self, layer: Layer, values: Mapping[str, Array]) -> dict[str, Array]:
        """Computes a layer that isn't guessed from these values, or raises FormatError."""
        host = on_reference(layer.graph) if layer.graph else layer.on_host
        return host.run(values) if host else {}

    def case(self, name: str, graph: Graph, *, relaxed: bool = False) -> Case:
        """Returns a case that runs one layer's graph, or several joined, on their real inputs."""
        inputs = [self.values[operand.name] for operand in graph.input_operands]
        outputs = [operand.name for operand in graph.output_operands]
        expected = [self.values[each] if each in self.folded else None for each in outputs]
        return case_of(name, Model(graph, relaxed), inputs, expected)

    def described(self, case: Case, description: str = "") -> Case:
        """Gives an imported case its description, followed by the shapes that were assumed."""
        shapes = ", ".join(f"{name} {format_shape(shape)}" for name, shape in self.assumed.items())
        warning = shapes and f"The model leaves input sizes open. This case assumes {shapes}."
        return replace(case, description=f"{description} {warning}".strip())

    def with_weights(self) -> "Network":
        """Moves each setup layer's graph into the graphs of the layers that read its result."""
        setups = (layer.graph for layer in self.layers if layer.is_setup and layer.graph)
        writers = {graph.output_operands[0].name: graph for graph in setups}

        def moved(layer: Layer) -> Layer:
            if layer.is_setup or not layer.graph:
                return layer._replace(graph=None)
            before = [writers[it.name] for it in layer.graph.input_operands if it.name in writers]
            return layer._replace(graph=join_graphs([*before, layer.graph])) if before else layer

        return replace(self, layers=list(map(moved, self.layers)))

    def distinct_layers(self) -> Iterator[Layer]:
        """Yields the layers, except those that differ from an earlier one only in weights."""
        seen = set()
        for layer in self.layers:
            key = layer.graph and (layer.graph.operations, *map(_traits, layer.graph.operands))
            if key is None or key not in seen:
                seen.add(key)
                yield layer

    def whole_graph(self) -> Graph:
        """Joins all layers, with the model's inputs and outputs in order. Other inputs follow."""
        graph = join_graphs([layer.graph for layer in self.layers if layer.graph], self.outputs)
        reads = {graph.operands[index].name: index for index in graph.inputs}
        writes = {graph.operands[index].name: index for index in graph.outputs}
        inputs = (reads[name] for name in dict.fromkeys([*self.inputs, *reads]) if name in reads)
        outputs = (writes[name] for name in dict.fromkeys(self.outputs) if name in writes)
        return replace(graph, inputs=tuple(inputs), outputs=tuple(outputs))


def on_reference(graph: Graph) -> HostNode:
    """Returns what computes a graph on the reference."""
    reads = [operand.name for operand in graph.input_operands]
    writes = [operand.name for operand in graph.output_operands]

    def run(values: Mapping[str, Array]) -> dict[str, Array]:
        with as_format_error(InvalidModelError, LimitError):
            results = Executor().execute(Model(graph), [values[name] for name in reads])
        return dict(zip(writes, results, strict=True))

    return HostNode(reads, writes, run)


def _traits(operand: Operand) -> object:
    """Returns all that tells an operand from another, apart from its name and any weights."""
    value = operand.value
    is_index = operand.type is INT32 and not any(operand.quantization)
    parameter = value is not None and (is_index or value.size == 1) and value.tobytes()
    return operand._replace(name="", value=None), operand.is_constant, parameter


def join_graphs(graphs: Sequence[Graph], kept: Collection[str] = ()) -> Graph:
    """Connects graphs by their operands' names. The outputs are `kept` and any unread results."""
    operands: list[Operand] = []
    operations: list[Operation] = []
    shared: dict[str, int] = {}
    for graph in graphs:
        places: list[int] = []
        for index, operand in enumerate(graph.operands):
            is_end = index in graph.inputs or index in graph.outputs
            place = shared.setdefault(operand.name, len(operands)) if is_end else len(operands)
            if place == len(operands):
                operands.append(operand)
            places.append(place)
        operations += [
            Operation(
                name, tuple(places[i] for i in inputs), tuple(places[i] for i in outputs), form
            )
            for name, inputs, outputs, form in graph.operations
        ]
    read = dict.fromkeys(operand.name for graph in graphs for operand in graph.input_operands)
    written = dict.fromkeys(operand.name for graph in graphs for operand in graph.output_operands)
    inputs = tuple(shared[name] for name in read if name not in written)
    outputs = tuple(shared[name] for name in written if name in kept or name not in read)
    return Graph("main", tuple(operands), tuple(operations), inputs, outputs)
