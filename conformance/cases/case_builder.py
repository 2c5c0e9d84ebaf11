"""Builds one case from its spec: its graphs, the checks on its model, and what it expects."""

from collections.abc import Collection

from conformance import limits
from conformance.cases.case import Case
from conformance.cases.data import DataSource
from conformance.cases.graph_builder import GraphBuilder
from conformance.cases.mistakes import KeyPath, Location, Problem, Problems
from conformance.cases.schema import CaseSpec, GraphSpec
from conformance.cases.tensor_table import MAIN, TensorTable
from conformance.model import Array, Graph, Model
from conformance.ops import InvalidModelError
from conformance.reference import Analysis, check_model


class CaseBuilder:
    def __init__(self, spec: CaseSpec, source: DataSource, problems: Problems) -> None:
        self._spec = spec
        self._subgraph_specs: dict[str, tuple[GraphSpec, KeyPath]] = {}
        self._builders: dict[str, GraphBuilder] = {}
        self._graphs: dict[str, Graph | None] = {}
        self._depths: dict[str, int] = {}
        self.source = source
        self.problems = problems
        self.expect_error = spec.expect_error

    def build(self, case_id: str, location: Location) -> Case | None:
        """None where problems were found."""
        spec = self._spec
        self._collect_subgraphs(spec, ())
        main = self._graph(MAIN, spec, ())
        for name, (_, path) in self._subgraph_specs.items():
            with self.problems.under(*path):
                self.subgraph(name)
        if main is None or self.problems:
            return None
        model, table = Model(main, spec.relaxed), self._builders[MAIN].table
        analysis = self._checked(model, table.input_values)
        for graph in filter(None, self._graphs.values()):
            if graph not in model.graphs:
                self._checked(Model(graph), None)
        expected = self._expectations(main, table)
        ignored = frozenset(i for i, output in enumerate(spec.outputs.values()) if output.ignore)
        if self.problems:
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
            feature_level=analysis.feature_level,
            is_exact=analysis.is_exact,
        )

    @property
    def subgraph_names(self) -> Collection[str]:
        return self._subgraph_specs

    def subgraph(self, name: str) -> Graph | None:
        if name in self._graphs:
            return self._graphs[name]
        if name in self._builders:
            raise Problem(f"subgraph {name} runs itself, and NNAPI has no recursion")
        limits.NESTING.check(len(self._builders) - len(self._graphs), "the nesting of subgraphs")
        return self._graph(name, *self._subgraph_specs[name])

    def _collect_subgraphs(self, spec: GraphSpec, path: KeyPath) -> None:
        for name, subgraph in spec.subgraphs.items():
            inner = (*path, "subgraphs", name)
            if name == MAIN or name in self._subgraph_specs:
                self.problems.append(Problem("each subgraph needs a name of its own", *inner))
                continue
            if subgraph.expect is not None:
                self.problems.append(Problem("a subgraph has no `expect`", *inner, "expect"))
            self._subgraph_specs[name] = subgraph, inner
            self._collect_subgraphs(subgraph, inner)

    def _graph(self, name: str, spec: GraphSpec, path: KeyPath) -> Graph | None:
        self._builders[name] = builder = GraphBuilder(self, name, spec, path)
        self._graphs[name] = graph = builder.build()
        named = (
            [operand.subgraph for operand in graph.operands if operand.subgraph] if graph else []
        )
        self._depths[name] = max((1 + self._depths[each.name] for each in named), default=0)
        limits.NESTING.check(self._depths[name], "the nesting of subgraphs")
        return graph

    def _checked(self, model: Model, inputs: list[Array | None] | None) -> Analysis:
        try:
            return check_model(model, inputs)
        except InvalidModelError as error:
            if self.expect_error:
                return Analysis(feature_level=1, is_exact=False)
            raise Problem(str(error), *self._builders[error.graph or MAIN].path_to(error)) from None

    def _expectations(self, main: Graph, table: TensorTable) -> list[Array | None]:
        written: dict[int, tuple[object, KeyPath]] = {
            position: (output.expect, ("outputs", name, "expect"))
            for position, (name, output) in enumerate(self._spec.outputs.items())
            if output.expect is not None
        }
        if self._spec.expect is not None:
            if written or len(main.outputs) != 1:
                message = "this `expect` is for an only output; put one under each of `outputs`"
                raise Problem(message, "expect", at_key=True)
            written = {0: (self._spec.expect, ("expect",))}
        expected: list[Array | None] = [None] * len(main.outputs)
        outputs = table.tensors(main.outputs)
        for position, (value, path) in written.items():
            with self.problems.under(*path):
                output = outputs[position]
                shape = None if self.expect_error else output.known_shape
                expected[position] = self.source.expectation(value, output.operand, shape)
        return expected
