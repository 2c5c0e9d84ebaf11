"""A case in a form that can be edited, and what makes one simpler than another."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from conformance.cases import Case
from conformance.cases.drafting import case_of
from conformance.cases.lifting import spans_of
from conformance.model import Array, Graph, Model, Operand, Operation, Shape
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet, Tensor
from conformance.ops.definition.params import Param
from conformance.ops.definition.slots import Slot
from conformance.reference import Executor
from conformance.reference.schedule import run_order
from conformance.reference.validation import as_result, before_computing, check_model
from conformance.search.reducing.intricacy import data_intricacy, graph_intricacy
from conformance.search.reducing.pruning import pruned, reads, writes


class Move(NamedTuple):
    """One simplification, which raises InvalidModelError where it can't be made.

    Moves of different `group`s may be tried together. One of no group stands alone.
    """

    group: Hashable | None
    apply: Callable[["Specimen"], "Specimen"]


@dataclass(frozen=True, eq=False)
class Specimen:
    """Edits never renumber an operand, so moves that were found apart can be made together.

    Whatever is read and not written is a leaf. `values` has the inputs', and the results' too, so
    that a result becomes an input when its operation goes.
    """

    graph: Graph
    values: Mapping[int, Array | None]
    relaxed: bool
    ignored: frozenset[int] = frozenset()

    @classmethod
    def of(cls, case: Case, timeout: float) -> Self:
        main = case.model.main
        exposed = replace(main, outputs=tuple(writes(main)))
        results = Executor(None, timeout).execute(Model(exposed), case.inputs)
        values = dict(zip(main.inputs + exposed.outputs, (*case.inputs, *results), strict=True))
        ignored = frozenset(main.outputs[position] for position in case.ignored)
        return cls(main, values, case.model.relaxed, ignored)

    def __lt__(self, other: Self) -> bool:
        if self.size != other.size:
            return self.size < other.size
        return self.intricacy < other.intricacy

    @cached_property
    def size(self) -> tuple[int, int, int]:
        operations = sum(len(graph.operations) for graph in Model(self.graph).graphs)
        tensors = self.tensors.values()
        return operations, sum(t.size for t in tensors), sum(t.ndim for t in tensors)

    @cached_property
    def intricacy(self) -> tuple[int, int]:
        settings = sum(map(graph_intricacy, Model(self.graph).graphs)) + self.relaxed
        operands = self.graph.operands
        return settings, sum(data_intricacy(t, operands[i]) for i, t in self.tensors.items())

    @cached_property
    def leaves(self) -> list[int]:
        written = set(writes(self.graph))
        return [index for index in reads(self.graph) if index not in written]

    @cached_property
    def tensors(self) -> dict[int, Array]:
        """The leaves that hold data, and not parameters."""
        held = {
            index: self.value(index)
            for operation in self.graph.operations
            for slot, index in self.slots(operation)
            if not isinstance(slot, Param)
        }
        return {i: values for i in self.leaves if (values := held.get(i)) is not None}

    @property
    def omitted_inputs(self) -> list[int]:
        variables = (i for i in self.leaves if not self.graph.operands[i].is_constant)
        return [index for index in variables if self.values[index] is None]

    def slots(self, operation: Operation) -> Iterator[tuple[Slot[Any], int]]:
        for slot, _, start, stop in spans_of(self.graph, operation):
            yield from ((slot, index) for index in operation.inputs[start:stop])

    def value(self, index: int) -> Array | None:
        operand = self.graph.operands[index]
        return operand.value if operand.is_constant else self.values.get(index)

    def edited(self, **changes: Any) -> Self:
        """With these fields of its graph."""
        return replace(self, graph=replace(self.graph, **changes))

    def declaring(self, changed: Mapping[int, Operand]) -> Self:
        operands = enumerate(self.graph.operands)
        return self.edited(operands=tuple(changed.get(index, old) for index, old in operands))

    def holding(self, index: int, values: Array) -> Self:
        operand = told(self.graph.operands[index], values.shape)
        if operand.is_constant:
            return self.declaring({index: operand._replace(value=values)})
        return replace(self, values={**self.values, index: values}).declaring({index: operand})

    def inferred(self) -> Self:
        """With its results' shapes following its leaves'. Raises InvalidModelError."""
        operands = list(self.graph.operands)
        tensors = {index: self._leaf(index) for index in self.leaves}
        for position in run_order(self.graph.operations):
            name, inputs, outputs = self.graph.operations[position]
            results = [before_computing(_untold(operands[index])) for index in outputs]
            try:
                shapes = OPERATIONS[name]([tensors[i] for i in inputs], results).infer()
            except NotKnownYet:
                tensors |= {index: before_computing(operands[index]) for index in outputs}
                continue
            except InvalidModelError as error:
                error.operation = position
                raise
            for index, shape in zip(outputs, shapes, strict=True):
                operands[index] = told(operands[index], shape)
                tensors[index] = as_result(operands[index], shape)
        return self.edited(operands=tuple(operands))

    def case(self, like: Case) -> Case:
        """Named and judged like that one. Raises InvalidModelError."""
        graph = self.inferred().graph
        variables = [i for i in self.leaves if not graph.operands[i].is_constant]
        inputs = dict.fromkeys(i for i in (*graph.inputs, *variables) if i in variables)
        if not inputs:
            raise InvalidModelError("Android 13's runtime can't build a model with no input")
        ignored = frozenset(n for n, index in enumerate(graph.outputs) if index in self.ignored)
        main = pruned(replace(_named_by_role(self, graph), inputs=tuple(inputs)))
        arguments = [self.values[index] for index in inputs]
        model = Model(main, self.relaxed)
        if any(each is None for each in arguments):
            check_model(model)  # A driver compiles it before it learns what is omitted.
        return case_of(like.name, model, arguments, tolerance=like.tolerance, ignored=ignored)

    def _leaf(self, index: int) -> Tensor:
        operand = self.graph.operands[index]
        if operand.is_constant:
            return before_computing(operand)
        return Tensor.holding(operand, self.values[index])


def told(operand: Operand, shape: Shape) -> Operand:
    """With this shape, of which what was left unknown stays so."""
    declared = operand.shape
    if declared is None:
        return operand
    if len(declared) != len(shape):
        declared = (operand.is_fully_specified,) * len(shape)
    sizes = zip(declared, shape, strict=True)
    return operand._replace(shape=tuple(max(size, 0) if known else 0 for known, size in sizes))


def _untold(operand: Operand) -> Operand:
    return operand._replace(shape=None) if operand.type.is_tensor else operand


def _named_by_role(specimen: Specimen, graph: Graph) -> Graph:
    """Where one operation is left, its tensors' old names mean nothing."""
    operation, *others = graph.operations
    if others:
        return graph
    signatures, count = OPERATIONS[operation.name].signatures, len(operation.outputs)
    names = {i: slot.name for slot, i in specimen.slots(operation) if not slot.variadic}
    for position, index in enumerate(operation.outputs):
        if not (slot := signatures.output_slot(position, count)).variadic:
            names[index] = slot.name
    operands = (
        each._replace(name=names.get(i, each.name)) for i, each in enumerate(graph.operands)
    )
    return replace(graph, operands=tuple(operands))
