"""Builds one graph from its spec."""

import weakref
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Protocol

from conformance.cases.data import DataSource
from conformance.cases.inference import add_unnamed_outputs, infer, is_fully_declared
from conformance.cases.lowering import Lowering, Roles, encode_param, roles_by_name, roles_in_order
from conformance.cases.mistakes import KeyPath, Problem, Problems, unknown
from conformance.cases.schema import TENSOR_SECTIONS, GraphSpec, OperationSpec, TemporarySpec
from conformance.cases.tensor_table import TensorTable
from conformance.model import Graph, Operand, OperandType, Operation
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.reference.schedule import full_order


class Scope(Protocol):
    """The case that a graph belongs to."""

    problems: Problems
    source: DataSource
    expect_error: bool

    @property
    def subgraph_names(self) -> Collection[str]: ...

    def subgraph(self, name: str) -> Graph | None:
        """None where it has problems of its own."""


class _Step(NamedTuple):
    """An operation with its names looked up. `roles` is None in the exact form."""

    operation: Operation
    path: KeyPath
    roles: Roles | None
    params: dict[str, list[Any]]

    def path_to(self, error: InvalidModelError) -> KeyPath:
        return ("params", error.slot) if error.slot in self.params else ("op",)


class GraphBuilder:
    def __init__(self, scope: Scope, name: str, spec: GraphSpec, path: KeyPath) -> None:
        self._scope: Scope = weakref.proxy(scope)  # A cycle would keep the case's data alive.
        self._name = name
        self._spec = spec
        self._path = path
        self._steps: list[_Step] = []
        self._lacks_subgraph = False
        self.table = TensorTable(name, scope.source, expect_error=scope.expect_error)

    def build(self) -> Graph | None:
        """None where problems were found."""
        problems, found_before = self._scope.problems, len(self._scope.problems)
        self._declare_tensors()
        with problems.under(*self._path):
            self._look_up_operations()
        if len(problems) > found_before or self._lacks_subgraph:
            return None
        operations = self._completed_operations()
        if len(problems) > found_before:
            return None
        inputs, outputs = (
            tuple(self.table.indexes[name] for name in names)
            for names in (self._spec.inputs, self._spec.outputs)
        )
        if not outputs:
            read = {index for operation in operations for index in operation.inputs}
            outputs = tuple(i for each in operations for i in each.outputs if i not in read)
        return Graph(self._name, tuple(self.table.operands), tuple(operations), inputs, outputs)

    def path_to(self, error: InvalidModelError) -> KeyPath:
        """Where in the case to point for a rule that this graph breaks."""
        if error.operation is None:
            return self.table.paths.get(error.operand, self._path)
        step = self._steps[error.operation]
        return step.path + step.path_to(error)

    def _declare_tensors(self) -> None:
        for section in TENSOR_SECTIONS:
            tensors: Mapping[str, TemporarySpec] = getattr(self._spec, section)
            for name, tensor in tensors.items():
                path = (*self._path, section, name)
                with self._scope.problems.under(*path):
                    self.table.declare(name, tensor, path)
                    if name in self._scope.subgraph_names:
                        raise Problem(f"{name} names a subgraph too; rename one", at_key=True)

    def _look_up_operations(self) -> None:
        operations = self._operation_specs()
        for spec, _ in operations:
            for name in spec.outputs:
                if name not in self.table.indexes:
                    self.table.add_undeclared(name)
        for spec, path in operations:
            with self._scope.problems.under(*path):
                self._steps.append(self._step(spec, path))

    def _operation_specs(self) -> list[tuple[OperationSpec, KeyPath]]:
        spec = self._spec
        if spec.op is None:
            if spec.operations is None:
                raise Problem("give `op` for one operation, or a list of `operations`")
            if spec.params or spec.by_name:
                raise Problem("`params` and `by_name` go beside `op`", "params", at_key=True)
            return [(op, (*self._path, "operations", i)) for i, op in enumerate(spec.operations)]
        if spec.operations is not None:
            raise Problem("give either `op` or `operations`; not both", "op", at_key=True)
        names = list(spec.inputs | spec.constants)
        inputs = dict(zip(names, names, strict=True)) if spec.by_name else names
        short = OperationSpec.model_construct(
            op=spec.op, inputs=inputs, params=spec.params, outputs=list(spec.outputs)
        )
        return [(short, self._path)]

    def _step(self, spec: OperationSpec, path: KeyPath) -> _Step:
        op, is_exact = OPERATIONS[spec.op], spec.operands is not None
        key, names = ("operands", spec.operands or []) if is_exact else ("inputs", spec.inputs)
        places = names.items() if isinstance(names, dict) else enumerate(names)
        found = {place: self._index(name, (*path, key, place)) for place, name in places}
        reads = tuple(index for index in found.values() if index is not None)
        operation = Operation(op.name, reads, tuple(self.table.indexes[n] for n in spec.outputs))
        if is_exact:
            return _Step(operation, path, None, {})
        params = {}
        for name, value in (spec.params or {}).items():
            with self._scope.problems.under(*path, "params", name):
                params[name] = encode_param(op, name, value)
        if isinstance(names, dict):
            roles = roles_by_name(op, {role: found[role] for role in names})
        else:
            roles = roles_in_order(op, list(found.values()), spec.params or {})
        return _Step(operation, path, roles, params)

    def _index(self, name: str | None, path: KeyPath) -> int | None:
        if name is None:
            return None
        if name not in self.table.indexes:
            with self._scope.problems.under(*path):
                if name not in self._scope.subgraph_names:
                    options = [*self.table.indexes, *self._scope.subgraph_names]
                    raise Problem(unknown("tensor", name, options))
                graph = self._scope.subgraph(name)
                self._lacks_subgraph |= graph is None
                self.table.add(Operand(name, OperandType.MODEL, (), subgraph=graph))
        return self.table.indexes.get(name)

    def _completed_operations(self) -> list[Operation]:
        """In running order, so that each sees its inputs' types and shapes."""
        problems, operations = self._scope.problems, [step.operation for step in self._steps]
        if all(step.roles is None for step in self._steps) and all(
            is_fully_declared(self.table, i) for each in operations for i in each.outputs
        ):
            return operations
        spoiled: set[int] = set()
        for position in full_order(operations):
            step, found_before = self._steps[position], len(problems)
            is_spoiled = not spoiled.isdisjoint(step.operation.inputs)
            if not is_spoiled:
                with problems.under(*step.path):
                    operations[position] = self._completed(step)
            if is_spoiled or len(problems) > found_before:
                spoiled.update(step.operation.outputs)
        return operations

    def _completed(self, step: _Step) -> Operation:
        operation, operands = step.operation, self.table.operands
        if step.roles is not None:
            op = OPERATIONS[operation.name]
            lowering = Lowering(op, step.roles, step.params, operands, operation.outputs)
            operation = operation._replace(inputs=lowering.inputs())
        if self._spec.op and not operation.outputs:
            operation = operation._replace(outputs=add_unnamed_outputs(self.table, operation))
        try:
            infer(self.table, operation, step.roles)
        except InvalidModelError as error:
            raise Problem(str(error), *step.path_to(error)) from None
        return operation
