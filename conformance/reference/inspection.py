"""Finds how large each tensor of a model is and how long it lives, for `conformance inspect`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conformance.model import Array, Graph, Model, Operand, Operation, Shape
from conformance.ops import Op
from conformance.reference.execution import Executor
from conformance.reference.schedule import full_order


class Lifetime(NamedTuple):
    """Holds a tensor's shape, if known, and the first and last step that use it, from 0."""

    operand: Operand
    role: str
    shape: Shape | None
    first_use: int | None
    last_use: int | None

    @property
    def byte_size(self) -> int | None:
        if self.role == "omitted":
            return 0
        return None if self.shape is None else self.operand.byte_size(self.shape)


class Inspection(Executor):
    """Lists a graph's tensors. If it has executed the model, it knows dynamic shapes too."""

    def __init__(self) -> None:
        super().__init__()
        self._shapes: dict[int, Shape] = {}

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        results = super().evaluate(op, shapes)
        for tensor in op.input_tensors:
            if tensor.known_shape is not None:
                self._shapes[id(tensor.operand)] = tensor.known_shape
        for (_, output), values in zip(op.results, results, strict=True):
            self._shapes[id(output.operand)] = values.shape
        return results

    def lifetimes(self, graph: Graph, inputs: Sequence[Array | None] = ()) -> Iterator[Lifetime]:
        uses: dict[int, list[int]] = {}
        for step, operation in enumerate(steps(graph)):
            for index in operation.inputs + operation.outputs:
                uses.setdefault(index, []).append(step)
        roles = dict.fromkeys(graph.inputs, "input") | dict.fromkeys(graph.outputs, "output")
        roles |= {i: "omitted" for i, v in zip(graph.inputs, inputs, strict=False) if v is None}
        for index, operand in enumerate(graph.operands):
            if operand.subgraph:
                continue
            role = "constant" if operand.is_constant else roles.get(index, "temporary")
            declared = operand.shape if operand.is_fully_specified else None
            shape = self._shapes.get(id(operand), declared)
            first, last = (uses[index][0], uses[index][-1]) if index in uses else (None, None)
            yield Lifetime(operand, "omitted" if operand.omitted else role, shape, first, last)


def steps(graph: Graph) -> list[Operation]:
    """Returns the graph's operations in running order."""
    return [graph.operations[position] for position in full_order(graph.operations)]


def given_bytes(model: Model, inputs: Sequence[Array | None]) -> int:
    """Adds up the bytes of the inputs and constants, which are held throughout."""
    constants = (operand.value for graph in model.graphs for operand in graph.operands)
    return sum(value.nbytes for value in (*inputs, *constants) if value is not None)
