"""Holds a case as an editable Candidate, and defines what makes one simpler than another."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.cases.naming import Names
from conformance.graphs.edit import pruned, reads, writes
from conformance.graphs.params import named_parameters, spans_of
from conformance.graphs.values import shortest
from conformance.model import Array, Graph, Model, Operand, Operation, Shape, Storage
from conformance.ops import OPERATIONS, InvalidModelError, Tensor
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import Slot
from conformance.reference import Executor, check_model
from conformance.reference.inference import infer_graph, inferred_tensor, initial_tensors

ParamPath: TypeAlias = tuple[str | int, ...]

SETTING_COST = 100
"""Having a setting at all costs this much, which outweighs the digits of its value."""
MOST_EDITED_OPERATIONS, MOST_EDITED_TENSORS = 64, 8


class Edit(NamedTuple):
    """An Edit is one simplification. `apply` raises InvalidModelError where it can't be made.

    Edits of one `group` are alternatives, so only edits of different groups are combined. An edit
    with no group is always tried alone. `detail` tells an edit from the others of its group, where
    their positions in it change as the candidate shrinks.
    """

    group: Hashable | None
    apply: Callable[["Candidate"], "Candidate"]
    detail: Hashable = None


@dataclass(frozen=True, eq=False)
class Candidate:
    """A Candidate is a case that edits can change. The smaller of two is the simpler one.

    No edit renumbers an operand, so edits that were found separately can be applied together.
    `values` holds the data of the inputs and also of every result, so that a result can become an
    input when its operation is removed. `ignored` holds the outputs that aren't judged.
    """

    graph: Graph
    values: Mapping[int, Array | None]
    relaxed: bool
    ignored: frozenset[int] = frozenset()

    @classmethod
    def of(cls, case: Case) -> Self:
        main = case.model.main
        ignored = frozenset(main.outputs[position] for position in case.ignored)
        values = dict(zip(main.inputs, case.inputs, strict=True))
        return cls(main, values, case.model.relaxed, ignored).with_results()

    def with_results(self) -> Self:
        """Runs it on the reference, and returns a copy that has the values of all its results."""
        graph = self.with_inferred_shapes().graph
        inputs = tuple(i for i in self.leaves if not graph.operands[i].is_constant)
        exposed = replace(graph, inputs=inputs, outputs=tuple(writes(graph)))
        results = Executor().execute(
            Model(pruned(exposed)), [self.values[index] for index in inputs]
        )
        computed = dict(zip(exposed.outputs, results, strict=True))
        return replace(self, graph=graph, values={**self.values, **computed})

    def __lt__(self, other: Self) -> bool:
        if self.size != other.size:
            return self.size < other.size
        return self.complexity < other.complexity

    @cached_property
    def size(self) -> tuple[int, int, int]:
        """The numbers of operations, of elements and of dimensions, which are compared first."""
        operations = sum(len(graph.operations) for graph in Model(self.graph).graphs)
        tensors = self.tensors.values()
        return operations, sum(t.size for t in tensors), sum(t.ndim for t in tensors)

    @cached_property
    def complexity(self) -> tuple[int, int]:
        """Scores for how intricate the settings and the data are. They break ties of `size`."""
        settings = sum(map(_graph_complexity, Model(self.graph).graphs)) + self.relaxed
        operands = self.graph.operands
        return settings, sum(_data_complexity(t, operands[i]) for i, t in self.tensors.items())

    @property
    def is_long(self) -> bool:
        """Says that it has too many operations to try an edit for each of them."""
        return len(self.graph.operations) > MOST_EDITED_OPERATIONS

    @property
    def edited_tensors(self) -> dict[int, Array]:
        """The tensors that get edits of their own: all, or the largest few of a long graph."""
        if not self.is_long:
            return self.tensors
        return dict(nlargest(MOST_EDITED_TENSORS, self.tensors.items(), lambda each: each[1].size))

    @cached_property
    def leaves(self) -> list[int]:
        """The operands that are read but not written: the inputs and the constants."""
        written = set(writes(self.graph))
        return [index for index in reads(self.graph) if index not in written]

    @cached_property
    def tensors(self) -> dict[int, Array]:
        """The values of the leaves that hold data, rather than parameters."""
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

    def with_graph(self, **changes: Any) -> Self:
        """Returns a copy in which these fields of the graph are replaced."""
        return replace(self, graph=replace(self.graph, **changes))

    def with_operands(self, changed: Mapping[int, Operand]) -> Self:
        operands = enumerate(self.graph.operands)
        return self.with_graph(operands=tuple(changed.get(index, old) for index, old in operands))

    def with_shapes(self, shapes: Mapping[int, Shape]) -> Self:
        operands = self.graph.operands
        return self.with_operands({i: operands[i]._replace(shape=shapes[i]) for i in shapes})

    def with_values(self, index: int, values: Array) -> Self:
        """Returns a copy in which a leaf has these values, and their shape."""
        operand = _with_shape(self.graph.operands[index], values.shape)
        if operand.is_constant:
            return self.with_operands({index: operand._replace(value=values)})
        return replace(self, values={**self.values, index: values}).with_operands({index: operand})

    def with_inferred_shapes(self) -> Self:
        """Returns a copy whose results' shapes follow from the leaves, or raises if invalid."""
        operands = list(self.graph.operands)
        tensors = initial_tensors(self.graph)
        for index in self.leaves:
            if not operands[index].is_constant:
                tensors[index] = Tensor.holding(operands[index], self.values[index])
        for position, _, shapes in infer_graph(self.graph, tensors, check=False):
            outputs = self.graph.operations[position].outputs
            for index, shape in zip(outputs, shapes or (), strict=False):
                operands[index] = _with_shape(operands[index], shape)
                tensors[index] = inferred_tensor(operands[index], shape)
        return self.with_graph(operands=tuple(operands))

    def case(self, like: Case) -> Case:
        """Returns it as a case with the name and tolerance of `like`, or raises if invalid."""
        graph = _named_by_role(self.with_inferred_shapes()).graph
        variables = dict.fromkeys(i for i in self.leaves if not graph.operands[i].is_constant)
        inputs = dict.fromkeys(i for i in (*graph.inputs, *variables) if i in variables)
        if not inputs:
            raise InvalidModelError("Android 13's runtime can't build a model with no input")
        ignored = frozenset(n for n, index in enumerate(graph.outputs) if index in self.ignored)
        main = pruned(replace(graph, inputs=tuple(inputs)))
        arguments = [self.values[index] for index in inputs]
        model = Model(main, self.relaxed)
        if any(each is None for each in arguments):
            check_model(model)  # A driver compiles it before it learns what is omitted.
        return case_of(like.name, model, arguments, tolerance=like.tolerance, ignored=ignored)


def _with_shape(operand: Operand, shape: Shape) -> Operand:
    """Returns the operand with this shape, except that an unknown dimension stays unknown."""
    declared = operand.shape
    if declared is None:
        return operand
    if len(declared) != len(shape):
        declared = (operand.is_fully_specified,) * len(shape)
    sizes = zip(declared, shape, strict=True)
    return operand._replace(shape=tuple(max(size, 0) if known else 0 for known, size in sizes))


def _named_by_role(candidate: Candidate) -> Candidate:
    operands = candidate.graph.operands
    names = roles_of(candidate).items()
    return candidate.with_operands({i: operands[i]._replace(name=name) for i, name in names})


def roles_of(candidate: Candidate) -> dict[int, str]:
    """Names each operand after its slot. In a graph, the operation's name comes first."""
    operations, roles, taken = candidate.graph.operations, dict[int, str](), Names()
    every_leaf = set(candidate.leaves)
    for operation in operations:
        signatures, count = OPERATIONS[operation.name].signatures, len(operation.outputs)
        results = [(signatures.output_slot(at, count), i) for at, i in enumerate(operation.outputs)]
        leaves = [pair for pair in candidate.slots(operation) if pair[1] in every_leaf]
        for slot, index in (*leaves, *results):
            if index not in roles and slot.takes_tensor:
                prefix = f"{operation.name.lower()}_" * (len(operations) > 1)
                roles[index] = taken.unique(prefix + slot.name)
    return roles


def numbers_in(value: object, path: ParamPath = ()) -> Iterator[tuple[ParamPath, float]]:
    """Yields each number in an operation's named parameters, with the keys that lead to it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield path, value


def _graph_complexity(graph: Graph) -> int:
    total = SETTING_COST * len(graph.outputs)
    for operation in graph.operations:
        params = named_parameters(graph, operation)
        total += SETTING_COST * len(params) + len(operation.inputs)
        total += sum(_number_complexity(number) for _, number in numbers_in(params))
        for slot, _, start, stop in spans_of(graph, operation):
            for operand in map(graph.operands.__getitem__, operation.inputs[start:stop]):
                is_runtime_parameter = isinstance(slot, Param) and not operand.is_constant
                total += SETTING_COST**3 * is_runtime_parameter + _declaration_complexity(operand)
        total += sum(_declaration_complexity(graph.operands[index]) for index in operation.outputs)
    return total


def _data_complexity(values: Array, operand: Operand) -> int:
    """Ranks zeros as the simplest, then ones, small integers, any integers, and quarters."""
    with np.errstate(all="ignore"):
        steps = abs(values.astype(np.float64) - operand.quantization.zero_point)
        penalties = steps != 0, steps != 1, ~(steps < 10), steps % 1 != 0, steps % 0.25 != 0
    is_varied = bool((values.ravel() != values.flat[:1]).any())
    return sum(int((each & penalties[0]).sum()) for each in penalties) + is_varied * values.size


def _number_complexity(number: float) -> int:
    if isinstance(number, int):
        return 2 * abs(number) + (number < 0)
    return len(str(number)) + (number != 1)


def _declaration_complexity(operand: Operand) -> int:
    scale, zero_point, channel_scales, *_ = operand.quantization
    scales = sum(map(_number_complexity, shortest([scale, *channel_scales])))
    has_unknown_shape = not (operand.omitted or operand.is_fully_specified)
    storage = (operand.storage is Storage.SHARED) + bool(operand.sparse_block)
    return scales + bool(zero_point) + has_unknown_shape + storage
