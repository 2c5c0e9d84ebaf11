"""A user's model, layer by layer, whatever format it came in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.drafting import case_of
from conformance.model import Array, Graph, Model, Operand, Operation, Shape


class Layer(NamedTuple):
    """One node, by the model's own name for it and for its kind, such as Conv.

    `graph` is its NNAPI form, whose inputs and outputs are named as in `Network.values`.
    Where it has none, `obstacle` says why. `bypass` says why apps don't use the one that it has.
    """

    name: str
    kind: str
    graph: Graph | None
    obstacle: str = ""
    bypass: str = ""
    is_reached: bool = True
    """Whether its inputs are known. If not, neither is whether it has a form."""

    @property
    def problem(self) -> str:
        """A message that names a layer without a graph and gives the reason."""
        return f"{self.name} ({self.kind}): {self.obstacle}"


@dataclass(frozen=True)
class Network:
    """Layers stand in running order. `values` has what each one reads and writes.

    Those are as the NNAPI forms hold them. Layers after a value that nothing on the host can
    compute have no form, for that reason.
    """

    layers: Sequence[Layer]
    outputs: Sequence[str]
    values: Mapping[str, Array]
    assumed: Mapping[str, Shape] = field(default_factory=dict, kw_only=True)
    """The shapes of random inputs that have open dimensions besides the batch."""

    def case(self, name: str, graph: Graph, *, relaxed: bool = False) -> Case:
        """A layer's graph, or several joined, on the activations that it really sees."""
        inputs = [self.values[operand.name] for operand in graph.input_operands]
        return case_of(name, Model(graph, relaxed), inputs)


def joined(graphs: Sequence[Graph], kept: Collection[str] = ()) -> Graph:
    """Wired by name. Its outputs are the results that none of them reads, and those in `kept`."""
    operands: list[Operand] = []
    operations: list[Operation] = []
    shared: dict[str, int] = {}

    def placed(graph: Graph) -> Iterator[int]:
        ends = {*graph.inputs, *graph.outputs}
        for index, operand in enumerate(graph.operands):
            place = shared.setdefault(operand.name, len(operands)) if index in ends else None
            if place in (None, len(operands)):
                operands.append(operand)
            yield len(operands) - 1 if place is None else place

    for graph in graphs:
        moved = list(placed(graph)).__getitem__
        operations += [
            Operation(name, tuple(map(moved, inputs)), tuple(map(moved, outputs)))
            for name, inputs, outputs in graph.operations
        ]
    read = dict.fromkeys(operand.name for graph in graphs for operand in graph.input_operands)
    written = dict.fromkeys(operand.name for graph in graphs for operand in graph.output_operands)
    inputs = tuple(shared[name] for name in read if name not in written)
    outputs = tuple(shared[name] for name in written if name in kept or name not in read)
    return Graph("main", tuple(operands), tuple(operations), inputs, outputs)
