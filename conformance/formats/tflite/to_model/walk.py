"""Lists a TFLite model's nodes in the order in which they run, through branches and loops."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import count, groupby
from typing import NamedTuple, TypeAlias

from conformance import limits
from conformance.formats.network import LoopBudget
from conformance.formats.tflite.builtins import CONTROL_FLOW
from conformance.formats.tflite.flatbuffer import DamagedModelError, Node, Subgraph, add_tensor
from conformance.formats.tflite.to_model.composites import Origin, decomposed
from conformance.formats.tflite.to_model.steps import Role, Step
from conformance.formats.tflite.to_model.variables import Variables, reached
from conformance.formats.tflite.variables import CALL_ONCE, KINDS
from conformance.model import Array


class _Place(NamedTuple):
    """A Place says where a subgraph runs: under which node, as which part, and in which turns."""

    prefix: str = ""
    position: int | None = None
    turns: tuple[int, ...] = ()
    callers: tuple[int, ...] = (0,)


Steps: TypeAlias = Generator[Step, None, list[int]]
"""Yields steps, and returns the indexes of the tensors that hold their results."""


class Walk:
    """A Walk yields the first subgraph's nodes, with variables as dataflow.

    It appends a subgraph's tensors to `tensors` each time that it enters one. The caller puts each
    step's results in `activations` before it asks for the next, since they decide the way.
    """

    def __init__(
        self,
        subgraphs: Sequence[Subgraph],
        state: Mapping[str, Array] | None,
        seed: int,
        *,
        follows_control: bool,
        decomposes: bool,
    ) -> None:
        self.tensors = list(subgraphs[0].tensors)
        self.activations: dict[int, Array] = {}
        self.outputs = list(subgraphs[0].outputs)
        self.variables = Variables(subgraphs, self.tensors, state, seed)
        self._subgraphs, self._is_first_call = subgraphs, not state
        self._follows_control, self._decomposes = follows_control, decomposes
        self._has_dataflow = follows_control or self.variables.are_plain
        self._decomposed = cache(partial(decomposed, subgraphs))
        self._budget, self._turns = LoopBudget(), count(1)

    def value(self, index: int) -> Array | None:
        return self.activations.get(index, self.tensors[index].value)

    def steps(self) -> Iterator[Step]:
        main = self._subgraphs[0]
        origins = list(map(Origin, range(len(main.nodes))))
        body, origins = self._decomposed(0) if self._decomposes else (main, origins)
        self.tensors += body.tensors[len(self.tensors) :]
        places = {index: index for index in range(len(self.tensors))}
        self.outputs = yield from self._nodes(main, body, origins, places, _Place())

    def _nodes(
        self,
        stored: Subgraph,
        body: Subgraph,
        origins: Sequence[Origin],
        places: dict[int, int],
        place: _Place,
    ) -> Steps:
        """Walks `body`, which is `stored` decomposed. `places` has each tensor's index here."""

        def step_of(node: Node, origin: Origin, part: str = "") -> Step:
            number = f"{place.prefix}{origin.position}{part}"
            name = body.tensors[node.outputs[0]].name if node.outputs else node.kind
            turns = "".join(f", turn {turn}" for turn in place.turns)
            position = origin.position if place.position is None else place.position
            where = f"{name} #{place.prefix}{origin.position}{turns}", number, position
            return Step(node.renumbered(places), *where, origin.composite, (0, *place.turns)[-1])

        for origin, pairs in groupby(zip(origins, body.nodes, strict=True), lambda pair: pair[0]):
            for at, (_, node) in enumerate(pairs):
                step = step_of(node, origin, f".{at}" if origin.composite else "")
                results = yield from self._node(step, place)
                places.update(zip(node.outputs, results, strict=True))
            if origin.composite and self._follows_control:
                whole = step_of(stored.nodes[origin.position], origin)
                yield whole._replace(name=f"{whole.name}, as one node", role=Role.WHOLE_COMPOSITE)
        return [places[index] for index in body.outputs]

    def _node(self, step: Step, place: _Place) -> Steps:
        node = step.node
        if node.unknown:
            yield step
        elif node.kind in CONTROL_FLOW and self._follows_control:
            yield step._replace(node=Node(node.kind, (), ()), role=Role.CONTROL)
            results = yield from (self._branch if node.kind == "IF" else self._loop)(step, place)
            return (yield from self._passed(step, results, node.outputs))
        elif node.kind == CALL_ONCE and self._has_dataflow:
            yield step._replace(role=Role.SETUP)
            if self._is_first_call and not self.variables.has_constant_start:
                yield from self._called(step, "init", node.subgraphs[0], (), place)
        elif node.kind in KINDS and self._has_dataflow:
            yield from self.variables.as_dataflow(step)
        else:
            yield step
        return list(node.outputs)

    def _branch(self, step: Step, place: _Place) -> Steps:
        options, inputs = step.node.options_as("If"), step.node.given
        part = "then" if self._holds(step, inputs[:1]) else "else"
        return self._called(step, part, getattr(options, f"{part}SubgraphIndex"), inputs[1:], place)

    def _loop(self, step: Step, place: _Place) -> Steps:
        options, values = step.node.options_as("While"), step.node.given
        test, body = options.condSubgraphIndex, options.bodySubgraphIndex
        inner = [node for each in reached(self._subgraphs, step.node) for node in each.nodes]
        can_run_whole = not any(node.kind in KINDS for node in inner)
        for turn in count(1):
            limits.LOOP_ITERATIONS.check(next(self._turns), f"the loop {step.name}")
            here = place._replace(turns=(*place.turns, turn))
            if not self._holds(step, (yield from self._called(step, "cond", test, values, here))):
                break
            if can_run_whole and self._budget.is_spent(turn):
                rest = step.node._replace(inputs=tuple(values))
                name = f"{step.name}, from turn {turn}"
                yield step._replace(node=rest, name=name, role=Role.REST_OF_LOOP)
                return list(rest.outputs)
            values = yield from self._called(step, "body", body, values, here)
        return values

    def _holds(self, step: Step, conditions: Sequence[int]) -> bool:
        value = self.value(conditions[0]) if len(conditions) == 1 else None
        if value is None or value.size != 1:
            raise DamagedModelError(f"the condition of {step.name} isn't one value")
        return bool(value.item())

    def _called(
        self, step: Step, part: str, number: int, arguments: Sequence[int], place: _Place
    ) -> Steps:
        if number in place.callers or not 0 < number < len(self._subgraphs):
            raise DamagedModelError(f"subgraph {number} is missing, or runs itself")
        limits.NESTING.check(len(place.callers), "the nesting of subgraphs")
        body, origins = self._decomposed(number)
        if place.turns:
            weights = (each.value.nbytes for each in body.tensors if each.value is not None)
            self._budget.spend(len(body.nodes), sum(weights))
        places = {
            index: add_tensor(self.tensors, body.tensors[index]._replace(origin=(number, index)))
            for index in dict.fromkeys(body.used_tensors)
        }
        inputs = [places[index] for index in body.inputs]
        passed = yield from self._passed(step, arguments, inputs)
        places.update(zip(body.inputs, passed, strict=True))
        inner = _Place(
            f"{step.number}.{part}.", step.position, place.turns, (*place.callers, number)
        )
        return (yield from self._nodes(self._subgraphs[number], body, origins, places, inner))

    def _passed(self, step: Step, sources: Sequence[int], targets: Sequence[int]) -> Steps:
        """Returns the tensors that hold values which go into a subgraph, or come out of one.

        That is the source itself, unless it is a constant, which a back end wouldn't see as one, or
        the target is quantized in another way.
        """
        if len(sources) != len(targets):
            raise DamagedModelError(f"{step.name} doesn't fit the subgraph that it runs")
        places = []
        for source, target in zip(sources, targets, strict=True):
            given, wanted = self.tensors[source], self.tensors[target]
            if given.type != wanted.type:
                raise DamagedModelError(f"{step.name} passes {given.type} as {wanted.type}")
            if given.value is not None and given.value.shape == given.shape:
                self.activations[target] = given.value
            elif source != target and given.quantization != wanted.quantization:
                copy = Node(step.node.kind, (source,), (target,))
                name = f"{step.name}, passing {wanted.name}"
                yield step._replace(node=copy, name=name, role=Role.CONTROL)
            else:
                target = source
            places.append(target)
        return places
