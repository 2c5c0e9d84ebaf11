"""Lists an ONNX model's nodes in the order in which they run, through branches and loops."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, ValueInfoProto, helper

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.network import LoopBudget
from conformance.formats.onnx import nodes
from conformance.formats.onnx.nodes import Opsets
from conformance.formats.onnx.qdq import QdqGroups
from conformance.formats.onnx.values import Value
from conformance.model import Array

UNBATCHED_SCAN = 9
"""Before this opset, Scan had a batch dimension and other inputs."""


class Step(NamedTuple):
    """A Step is a node that runs. `name`, `kind`, `number` and `iteration` are its `Layer`'s."""

    node: NodeProto
    name: str
    kind: str
    number: str
    iteration: int
    opsets: Opsets
    fused: NodeProto | None = None
    """The quantized node that replaces its QDQ group."""
    is_control: bool = False
    """Whether it is work that an If, a Loop or a Scan does itself."""
    function: Callable[..., Sequence[Array]] | None = None
    """What computes its outputs from its inputs, where the node only names those."""


class _Place(NamedTuple):
    """A Place says where a graph runs: under which node, and in which turns of the loops."""

    opsets: Opsets
    prefix: str = ""
    turns: tuple[int, ...] = ()
    depth: int = 0


Steps: TypeAlias = Generator[Step, None, list[str]]
"""Yields steps, and returns the names of their results."""


class Walk:
    """A Walk yields the nodes that a model's outputs need. Each tensor has a name of its own.

    The caller puts each step's results in `known` before it asks for the next, since they decide
    the way. Unless it `follows_control`, a node with a subgraph or a function is one step.
    """

    def __init__(
        self, model: ModelProto, known: dict[str, Value], *, follows_control: bool
    ) -> None:
        self.needed: set[str] = set()
        self.uncomputable: dict[str, str] = {}
        """For each tensor that nothing can compute, the name of the node that is the cause."""
        self._model, self._known, self._follows_control = model, known, follows_control
        self._taken = {*known, *(name for node in model.graph.node for name in node.output)}
        self._budget, self._runs = LoopBudget(), count(1)

    def steps(self) -> Iterator[Step]:
        graph = self._model.graph
        return self._nodes(graph, graph, _Place(nodes.opsets_of(self._model.opset_import)))

    def _nodes(self, stored: GraphProto, graph: GraphProto, place: _Place) -> Iterator[Step]:
        """Walks `graph`, which is `stored` with other names for its tensors."""
        outputs, listed = nodes.output_names(graph), list(graph.node)
        wanted, needed = nodes.needed_for(listed, outputs)
        self.needed |= needed
        groups = QdqGroups(wanted, outputs, self._known)
        turns, iteration = "".join(f", turn {turn}" for turn in place.turns), (0, *place.turns)[-1]
        for at, node in enumerate(listed):
            # A known result was part of a QDQ group.
            if needed.isdisjoint(node.output) or not self._known.keys().isdisjoint(node.output):
                continue
            number, name = f"{place.prefix}{at}", nodes.name_of(stored.node[at])
            name = f"{name} #{number}{turns}" if place.prefix else name
            step = Step(node, name, nodes.kind_of(node), number, iteration, place.opsets)
            if follow := self._follower(step):
                for output, result in zip(node.output, (yield from follow(place)), strict=False):
                    self._alias(output, result)
            else:
                yield step._replace(fused=groups.fused(node))

    def _follower(self, step: Step) -> Callable[[_Place], Steps] | None:
        """Returns what walks the nodes inside a node, unless it is to stay one step."""
        is_function = nodes.own_function(step.node, self._model.functions)
        ways = {"If": self._branch, "Loop": self._loop}
        ways |= {"Scan": self._scan} if step.opsets.get("", 0) >= UNBATCHED_SCAN else {}
        way = self._function if is_function else ways.get(step.kind)
        if not (way and self._follows_control):
            return None
        read = [self._known.get(name) for name in nodes.reads(step.node)]
        is_open = all(read) and not all(each and each.is_constant for each in read)
        return partial(way, step) if is_open else None

    def _function(self, step: Step, place: _Place) -> Steps:
        function = nodes.own_function(step.node, self._model.functions)
        assert function
        body = nodes.with_attributes(function, {each.name: each for each in step.node.attribute})
        given = [
            name
            for name, argument in zip(function.input, step.node.input, strict=False)
            if argument
        ]
        for inner in body:  # What the caller omits is omitted inside too.
            inner.input[:] = [
                "" if it in function.input and it not in given else it for it in inner.input
            ]
        graph = helper.make_graph(body, "function", _declared(given), _declared(function.output))
        place = place._replace(opsets={**place.opsets, **nodes.opsets_of(function.opset_import)})
        return self._called(step, "", graph, list(filter(None, step.node.input)), place)

    def _branch(self, step: Step, place: _Place) -> Steps:
        part = "then" if self._scalar(step, "".join(step.node.input)) else "else"
        if not self._known[step.node.input[0]].is_constant:
            yield _control(step)
        return (
            yield from self._called(step, f"{part}.", _graph(step, f"{part}_branch"), [], place)
        )

    def _loop(self, step: Step, place: _Place) -> Steps:
        yield _control(step)
        trips, condition = [*step.node.input, "", ""][:2]
        values: list[str] = step.node.input[2:]
        last = self._scalar(step, trips) if trips else np.inf
        has_condition, condition = bool(condition), condition or self._constant(np.True_)
        scanned: list[list[str]] = []
        while len(scanned) < last and (not has_condition or self._scalar(step, condition)):
            arguments = [self._constant(np.int64(len(scanned))), condition, *values]
            results = yield from self._turn(step, arguments, place, len(scanned) + 1)
            condition, values = results[0], results[1 : 1 + len(values)]
            scanned.append(results[1 + len(values) :])
            if condition in self.uncomputable:
                return [condition] * len(step.node.output)
        return values + (yield from self._stacked(step, scanned, len(values)))

    def _scan(self, step: Step, place: _Place) -> Steps:
        yield _control(step)
        split = len(step.node.input) - nodes.integer_attribute(step.node, "num_scan_inputs", 1)
        values, columns = step.node.input[:split], []
        for at, name in enumerate(step.node.input[split:]):
            axis, direction = _axis_and_direction(step, "input", at)
            length = self._known[name].shape[self._known[name].axis(axis)]
            limits.LOOP_ITERATIONS.check(length, f"the loop {step.name}")
            parts = [self._fresh(name) for _ in range(length)]
            unstack = partial(np.moveaxis, source=axis, destination=0)
            yield _control(step, f"splitting {name}", [name], parts, unstack)
            columns.append(parts[::direction])
        scanned = []
        for turn, parts in enumerate(map(list, zip(*columns, strict=False)), 1):
            results = yield from self._turn(step, [*values, *parts], place, turn)
            values = results[:split]
            scanned.append(results[split:])
        return [*values, *(yield from self._stacked(step, scanned, split))]

    def _stacked(self, step: Step, scanned: Sequence[Sequence[str]], first: int) -> Steps:
        """Joins what each turn gave into the node's outputs from `first` on."""
        results = []
        for at, declared in enumerate(_graph(step, "body").output[first + (step.kind == "Loop") :]):
            axis, direction = _axis_and_direction(step, "output", at)
            if parts := [each[at] for each in scanned][::direction]:
                results.append(self._fresh(declared.name))
                stack = partial(_stack, axis)
                yield _control(step, f"joining {declared.name}", parts, results[-1:], stack)
            else:
                results.append(self._constant(nodes.no_rows(declared)))
        return results

    def _turn(self, step: Step, arguments: Sequence[str], place: _Place, turn: int) -> Steps:
        body = _graph(step, "body")
        if not self._budget.is_spent(turn):
            read = (self._known[name] for name in nodes.reads(step.node))
            weights = sum(each.size * each.dtype.itemsize for each in read if each.is_constant)
            self._budget.spend(len(body.node), weights + body.ByteSize())
            here = place._replace(turns=(*place.turns, turn))
            return (yield from self._called(step, "body.", body, arguments, here))
        graph = self._entered(step, body, arguments)
        del graph.input[:]
        results = list(map(self._fresh, nodes.output_names(body)))
        branches = {"then_branch": graph, "else_branch": graph}
        node = helper.make_node("If", [self._constant(np.True_)], results, **branches)
        yield step._replace(node=node, name=f"{step.name}, turn {turn}", is_control=True)
        return results

    def _called(
        self, step: Step, part: str, body: GraphProto, arguments: Sequence[str], place: _Place
    ) -> Steps:
        limits.NESTING.check(place.depth + 1, "the nesting of subgraphs and functions")
        graph = self._entered(step, body, arguments)
        self._known |= nodes.constants_of(graph)
        inner = place._replace(prefix=f"{step.number}.{part}", depth=place.depth + 1)
        yield from self._nodes(body, graph, inner)
        return nodes.output_names(graph)

    def _entered(self, step: Step, body: GraphProto, arguments: Sequence[str]) -> GraphProto:
        """Returns a copy of a subgraph with names that are new, and gives its inputs values."""
        limits.LOOP_ITERATIONS.check(next(self._runs), f"the number of runs inside {step.name}")
        if len(arguments) != len(body.input) or len(body.output) < len(step.node.output):
            raise FormatError(f"the model is damaged: {step.name} doesn't fit what it runs")
        graph = nodes.renamed(body, {name: self._fresh(name) for name in nodes.defined_in(body)})
        for declared, argument in zip(graph.input, arguments, strict=True):
            self._alias(declared.name, argument)
        return graph

    def _alias(self, name: str, source: str) -> None:
        """Gives a value a second name. Layers go on reading it by its first."""
        if source in self._known:
            self._known[name] = self._known[source]
        else:
            self.uncomputable[name] = self.uncomputable.get(source, source)

    def _fresh(self, name: str) -> str:
        while name in self._taken:
            name += f"@{len(self._taken)}"
        self._taken.add(name)
        return name

    def _constant(self, value: object) -> str:
        name = self._fresh("constant")
        self._known[name] = replace(Value.of(value), name=name)
        return name

    def _scalar(self, step: Step, name: str) -> int:
        value = self._known.get(name)
        if not value or value.size != 1 or value.dtype.kind not in "biu":
            raise FormatError(f"the model is damaged: {step.name} needs one value to decide by")
        return int(value.data.item())


def _declared(names: Sequence[str]) -> list[ValueInfoProto]:
    return [ValueInfoProto(name=name) for name in names]


def _graph(step: Step, attribute: str) -> GraphProto:
    return next((each.g for each in step.node.attribute if each.name == attribute), GraphProto())


def _axis_and_direction(step: Step, side: str, at: int) -> tuple[int, int]:
    """Returns the axis of one of a Scan's inputs or outputs, and 1 or -1 for the way along it."""
    lists: Mapping[str, Sequence[int]] = {each.name: each.ints for each in step.node.attribute}
    axis, is_reversed = (
        sum(lists.get(f"scan_{side}_{name}", ())[at : at + 1]) for name in ("axes", "directions")
    )
    return axis, -1 if is_reversed else 1


def _stack(axis: int, *parts: Array) -> list[Array]:
    return [np.stack(parts, axis)]


def _control(
    step: Step,
    work: str = "",
    reads: Sequence[str] = (),
    writes: Sequence[str] = (),
    function: Callable[..., Sequence[Array]] = tuple,
) -> Step:
    node, name = (
        helper.make_node(step.kind, reads, writes),
        ", ".join(filter(None, (step.name, work))),
    )
    return step._replace(node=node, name=name, is_control=True, function=function)
