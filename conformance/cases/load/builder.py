"""Builds a Case from a validated spec, by resolving its names and inferring what it omits.

The builders add each error to a collector and go on, so that one mistake doesn't hide another.
"""

import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple

from conformance import limits
from conformance.cases.case import Case, Location
from conformance.cases.errors import ErrorCollector
from conformance.cases.load.data import DataSource
from conformance.cases.load.tensors import MAIN, TensorTable
from conformance.cases.mends.operands import mended_rule
from conformance.cases.syntax.schema import (
    TENSOR_SECTIONS,
    CaseSpec,
    GraphSpec,
    OperationSpec,
    TemporarySpec,
)
from conformance.graphs.errors import FieldError, KeyPath, unknown
from conformance.graphs.params import (
    OperandEncoder,
    Roles,
    encode_param,
    roles_by_name,
    roles_in_order,
)
from conformance.model import Array, Graph, Model, Operand, OperandType, Operation, TfliteForm
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.reference import Analysis, check_invalid_model, check_model
from conformance.reference.schedule import full_order


class CaseBuilder:
    """Builds the graphs of one case, checks its model, and reads its expected outputs."""

    def __init__(self, spec: CaseSpec, source: DataSource, errors: ErrorCollector) -> None:
        self._spec = spec
        self.subgraph_specs: dict[str, tuple[GraphSpec, KeyPath]] = {}
        self._builders: dict[str, _GraphLoader] = {}
        self._graphs: dict[str, Graph | None] = {}
        self._depths: dict[str, int] = {}
        self.source = source
        self.errors = errors
        self.expect_error = spec.expect_error

    def build(self, case_id: str, location: Location) -> Case | None:
        """Returns the case, or None if errors were collected."""
        spec = self._spec
        self._collect_subgraphs(spec, ())
        main = self._graph(MAIN, spec, ())
        for name, (_, path) in self.subgraph_specs.items():
            with self.errors.under(*path):
                self.subgraph(name)
        if main is None or self.errors:
            return None
        model, table = Model(main, spec.relaxed), self._builders[MAIN].table
        analysis = self._checked(model, table.input_values)
        for graph in filter(None, self._graphs.values()):
            if graph not in model.graphs:
                self._checked(Model(graph), None)
        expected = self._expectations(main, table)
        ignored = frozenset(i for i, output in enumerate(spec.outputs.values()) if output.ignore)
        if self.errors:
            return None
        return Case(
            id=case_id,
            name=spec.name,
            location=location,
            model=model,
            inputs=tuple(table.input_values),
            expected=tuple(expected),
            ignored=ignored,
            description=(spec.description or "").strip(),
            expect_error=spec.expect_error,
            tolerance=spec.tolerance,
            seed=self.source.seed,
            **analysis._asdict(),
        )

    def subgraph(self, name: str) -> Graph | None:
        """Returns a subgraph, which is built on first use, or None if it has errors."""
        if name in self._graphs:
            return self._graphs[name]
        if name in self._builders:
            raise FieldError(f"subgraph {name} runs itself, and NNAPI has no recursion")
        limits.NESTING.check(len(self._builders) - len(self._graphs), "the nesting of subgraphs")
        return self._graph(name, *self.subgraph_specs[name])

    def _collect_subgraphs(self, spec: GraphSpec, path: KeyPath) -> None:
        for name, subgraph in spec.subgraphs.items():
            inner = (*path, "subgraphs", name)
            if name == MAIN or name in self.subgraph_specs:
                self.errors.append(FieldError("each subgraph needs a name of its own", *inner))
                continue
            if subgraph.expect is not None:
                self.errors.append(FieldError("a subgraph has no `expect`", *inner, "expect"))
            self.subgraph_specs[name] = subgraph, inner
            self._collect_subgraphs(subgraph, inner)

    def _graph(self, name: str, spec: GraphSpec, path: KeyPath) -> Graph | None:
        self._builders[name] = builder = _GraphLoader(self, name, spec, path)
        self._graphs[name] = graph = builder.build()
        inner = [each.subgraph.name for each in graph.operands if each.subgraph] if graph else []
        self._depths[name] = max((1 + self._depths[each] for each in inner), default=0)
        limits.NESTING.check(self._depths[name], "the nesting of subgraphs")
        return graph

    def _checked(self, model: Model, inputs: list[Array | None] | None) -> Analysis:
        if self.expect_error:
            return check_invalid_model(model, inputs)
        try:
            return check_model(model, inputs)
        except InvalidModelError as error:
            raise self._builders[error.graph or MAIN].located(error) from None

    def _expectations(self, main: Graph, table: TensorTable) -> list[Array | None]:
        written: dict[int, tuple[object, KeyPath]] = {
            position: (output.expect, ("outputs", name, "expect"))
            for position, (name, output) in enumerate(self._spec.outputs.items())
            if output.expect is not None
        }
        if self._spec.expect is not None:
            if written or len(main.outputs) != 1:
                message = "this `expect` is for an only output; put one under each of `outputs`"
                raise FieldError(message, "expect", at_key=True)
            written = {0: (self._spec.expect, ("expect",))}
        expected: list[Array | None] = [None] * len(main.outputs)
        outputs = table.tensors(main.outputs)
        for position, (value, path) in written.items():
            with self.errors.under(*path):
                output = outputs[position]
                shape = None if self.expect_error else output.known_shape
                expected[position] = self.source.expectation(value, output.operand, shape)
        return expected


class _Step(NamedTuple):
    """A _Step is an operation with its names resolved. `roles` is None in the exact form."""

    operation: Operation
    path: KeyPath
    roles: Roles | None
    params: dict[str, list[Any]]

    def path_to(self, error: InvalidModelError) -> KeyPath:
        return ("params", error.slot) if error.slot in self.params else ("op",)


class _GraphLoader:
    """Builds one graph of a case: the main one or a subgraph."""

    def __init__(self, case: CaseBuilder, name: str, spec: GraphSpec, path: KeyPath) -> None:
        self._case: CaseBuilder = weakref.proxy(case)  # A cycle would keep the data alive.
        self._name = name
        self._spec = spec
        self._path = path
        self._steps: list[_Step] = []
        self._lacks_subgraph = False
        self.table = TensorTable(name, case.source, expect_error=case.expect_error)

    def build(self) -> Graph | None:
        """Returns the graph, or None if errors were collected."""
        errors, found_before = self._case.errors, len(self._case.errors)
        self._declare_tensors()
        with errors.under(*self._path):
            self._look_up_operations()
        if len(errors) > found_before or self._lacks_subgraph:
            return None
        operations = self._completed_operations()
        if len(errors) > found_before:
            return None
        inputs, outputs = (
            tuple(self.table.indexes[name] for name in names)
            for names in (self._spec.inputs, self._spec.outputs)
        )
        if not outputs:
            read = {index for operation in operations for index in operation.inputs}
            outputs = tuple(i for each in operations for i in each.outputs if i not in read)
        return Graph(self._name, tuple(self.table.operands), tuple(operations), inputs, outputs)

    def located(self, error: InvalidModelError) -> FieldError:
        """Returns the error for a rule that this graph breaks, at the key of the case to blame."""
        if error.operation is None:
            return FieldError(str(error), *self.table.paths.get(error.operand, self._path))
        step, message = self._steps[error.operation], str(error)
        if step.roles is None:  # The other steps were checked as they were completed.
            message = mended_rule(error, step.operation, None, self.table)
        return FieldError(message, *step.path, *step.path_to(error))

    def _declare_tensors(self) -> None:
        for section in TENSOR_SECTIONS:
            tensors: Mapping[str, TemporarySpec] = getattr(self._spec, section)
            for name, tensor in tensors.items():
                path = (*self._path, section, name)
                with self._case.errors.under(*path):
                    self.table.declare(name, tensor, path)
                    if name in self._case.subgraph_specs:
                        raise FieldError(f"{name} names a subgraph too; rename one", at_key=True)

    def _look_up_operations(self) -> None:
        operations = self._operation_specs()
        for spec, _ in operations:
            for name in spec.outputs:
                if name not in self.table.indexes:
                    self.table.add_undeclared(name)
        for spec, path in operations:
            with self._case.errors.under(*path):
                self._steps.append(self._step(spec, path))

    def _operation_specs(self) -> list[tuple[OperationSpec, KeyPath]]:
        spec = self._spec
        if spec.op is None:
            if spec.operations is None:
                raise FieldError("give `op` for one operation, or a list of `operations`")
            if spec.params or spec.by_name:
                raise FieldError("`params` and `by_name` go beside `op`", "params", at_key=True)
            return [(op, (*self._path, "operations", i)) for i, op in enumerate(spec.operations)]
        if spec.operations is not None:
            raise FieldError("give either `op` or `operations`; not both", "op", at_key=True)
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
        if form := spec.tflite:
            operation = operation._replace(tflite=TfliteForm(form.version, (*form.traits,)))
        if is_exact:
            return _Step(operation, path, None, {})
        params = {}
        for name, value in (spec.params or {}).items():
            with self._case.errors.under(*path, "params", name):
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
            with self._case.errors.under(*path):
                if name not in self._case.subgraph_specs:
                    options = [*self.table.indexes, *self._case.subgraph_specs]
                    raise FieldError(unknown("tensor", name, options))
                graph = self._case.subgraph(name)
                self._lacks_subgraph |= graph is None
                self.table.add(Operand(name, OperandType.MODEL, (), subgraph=graph))
        return self.table.indexes.get(name)

    def _completed_operations(self) -> list[Operation]:
        """Encodes parameters and infers outputs in running order, so that inputs are known."""
        errors, operations = self._case.errors, [step.operation for step in self._steps]
        if all(step.roles is None for step in self._steps) and all(
            self.table.is_fully_declared(i) for each in operations for i in each.outputs
        ):
            return operations
        failed: set[int] = set()
        for position in full_order(operations):
            step, found_before = self._steps[position], len(errors)
            is_skipped = not failed.isdisjoint(step.operation.inputs)
            if not is_skipped:
                with errors.under(*step.path):
                    operations[position] = self._completed(step)
            if is_skipped or len(errors) > found_before:
                failed.update(step.operation.outputs)
        return operations

    def _completed(self, step: _Step) -> Operation:
        operation, operands = step.operation, self.table.operands
        if step.roles is not None:
            op = OPERATIONS[operation.name]
            encoder = OperandEncoder(op, step.roles, step.params, operands, operation.outputs)
            operation = operation._replace(inputs=encoder.inputs())
        if self._spec.op and not operation.outputs:
            operation = operation._replace(outputs=self.table.add_unnamed_outputs(operation))
        try:
            self.table.infer_operation(operation, step.roles or {})
        except FieldError:  # The file itself is wrong, even if it expects an invalid model.
            raise
        except InvalidModelError as error:
            if not self._case.expect_error:
                message = mended_rule(error, operation, step.roles, self.table)
                raise FieldError(message, *step.path_to(error)) from None
            self.table.copy_first_input_type(operation)
        return operation
