"""Runs a model node by node, to give each layer the activations that it really sees."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer
from conformance.formats.tflite.decoding import Damaged
from conformance.formats.tflite.delegate import refusal
from conformance.formats.tflite.encoding import encoded
from conformance.formats.tflite.inputs import at_rest, drawn, input_values
from conformance.formats.tflite.lowering import Lowering, label, widen_weights
from conformance.formats.tflite.operands import held_as, held_by
from conformance.formats.tflite.subgraph import NUMBER_TYPES, Node, Subgraph
from conformance.formats.tflite.worker import Died, Refused, Worker
from conformance.model import Array, Graph, Model, Shape, format_shape
from conformance.ops import InvalidModelError
from conformance.reference import Executor

TIMEOUT = 60
"""Seconds for one node."""
SMALL = 2**18
"""Up to this many elements, a result may outgrow the shape that the file declares for it."""

OF_SHAPES: Mapping[str, Callable[[Array], object]] = {"SHAPE": np.shape, "RANK": np.ndim}
NEVER_FOLDED = ("CUSTOM", "RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL", "MULTINOMIAL")
STANDING_IN = "; LiteRT can't run it either, so later layers see random stand-ins"
FOLDED = "its result follows from constants and shapes, so later layers take it as a constant"


class Step(NamedTuple):
    position: int
    layer: Layer


class Trace:
    """`values` has what the layers' NNAPI forms read and write, by name."""

    def __init__(
        self, subgraphs: Sequence[Subgraph], inputs: Mapping[str, Array], level: int, seed: int
    ) -> None:
        self.values: dict[str, Array] = {}
        self._subgraphs, self._main = subgraphs, subgraphs[0]
        self._tensors = list(self._main.tensors)
        self._lowering = Lowering(subgraphs, level)
        self._level, self._seed = level, seed
        self._live = input_values(self._main, inputs, seed)
        self._is_resized = any(v.shape != self._tensors[i].shape for i, v in self._live.items())
        self.assumed = {
            each.name: each.shape
            for each in map(self._tensors.__getitem__, self._live)
            if each.name not in inputs and -1 in (each.signature or ())[1:]
        }
        self._bytes = 0
        self._changed_states: set[int] = set()
        for index in self._live:
            self._tensors[index] = self._tensors[index]._replace(value=None)

    def steps(self, worker: Worker) -> Iterator[Step]:
        for position, node in enumerate(self._main.nodes):
            if {*node.outputs} & {*self._main.outputs} or not widen_weights(node, self._tensors):
                graph, obstacle = self._run(node, worker)
                name = label(node, position, self._tensors)
                bypass = refusal(node, self._tensors, self._level) if graph else ""
                # A builtin that nothing can run may only be too large for an assumed shape.
                is_reached = not (self.assumed and not node.custom and STANDING_IN in obstacle)
                kind = node.custom or node.kind
                yield Step(position, Layer(name, kind, graph, obstacle, bypass, is_reached))

    def _run(self, node: Node, worker: Worker) -> tuple[Graph | None, str]:
        inputs = {i: self._value(i) for i in node.given if self._tensors[i].value is None}
        is_fixed = bool(node.given) and (node.kind in OF_SHAPES or not inputs)
        is_fixed &= node.kind not in NEVER_FOLDED and not {*node.outputs} & {*self._main.outputs}
        graph, obstacle = None, ""
        try:
            graph, results = self._on_reference(node, inputs)
        except Damaged:
            raise
        except FormatError as error:
            obstacle = str(error)
            try:
                results = self._on_litert(node, inputs, worker)
            except (Refused, Died):
                obstacle += STANDING_IN
                results = [drawn(self._tensors[index], self._seed) for index in node.outputs]
                is_fixed = False
        for index, value in zip(node.outputs, results, strict=True):
            self._bytes += value.nbytes
            limits.CASE_BYTES.check(self._bytes, "the size of the model's activations")
            self._live[index] = value
            if is_fixed:
                self._tensors[index] = self._tensors[index]._replace(value=value, shape=value.shape)
        self._changed_states |= {index for index in inputs if self._tensors[index].is_variable}
        return (None, FOLDED) if is_fixed else (graph, obstacle)

    def _value(self, index: int) -> Array:
        if index not in self._live:
            tensor = self._tensors[index]
            self._live[index] = at_rest(tensor) if tensor.type in NUMBER_TYPES else np.zeros(0)
        return self._live[index]

    def _on_reference(self, node: Node, inputs: Mapping[int, Array]) -> tuple[Graph, list[Array]]:
        for index in self._changed_states.intersection(inputs):
            raise FormatError(
                f"it reads {self._tensors[index].name}, which an earlier layer changes"
            )
        graph, shapes = self._lowering.layer(
            node, self._tensors, {index: value.shape for index, value in inputs.items()}
        )
        arguments = list(map(held_by, graph.input_operands, inputs.values()))
        self._require_plausible(node, shapes)
        try:
            results = Executor(timeout=TIMEOUT).execute(Model(graph), arguments)
        except InvalidModelError as error:
            raise FormatError(f"NNAPI doesn't allow it on these inputs: {error}") from None
        names = (operand.name for operand in (*graph.input_operands, *graph.output_operands))
        self.values.update(zip(names, (*arguments, *results), strict=True))
        tensors = (self._tensors[index] for index in node.outputs)
        return graph, list(map(held_as, tensors, results, shapes))

    def _require_plausible(self, node: Node, shapes: Sequence[Shape]) -> None:
        """One damaged size could otherwise keep the reference busy for minutes."""
        for index, shape in zip(node.outputs, shapes, strict=True):
            name, declared = self._tensors[index].name, self._tensors[index].shape
            is_told = declared and -1 not in (self._tensors[index].signature or ())
            if (
                is_told
                and not self._is_resized
                and math.prod(shape) > max(SMALL, math.prod(declared))
            ):
                sizes = f"{format_shape(shape)}, but is declared as {format_shape(declared)}"
                raise Damaged(f"{name} comes out as {sizes}")

    def _on_litert(self, node: Node, inputs: Mapping[int, Array], worker: Worker) -> list[Array]:
        tensors = self._tensors.copy()
        if node.kind in OF_SHAPES and inputs and len(node.outputs) == 1:
            with suppress(FormatError):  # No process is needed for so little.
                answer = OF_SHAPES[node.kind](next(iter(inputs.values())))
                return [np.array(answer, tensors[node.outputs[0]].dtype)]
        if any(tensors[index].type not in NUMBER_TYPES for index in (*inputs, *node.outputs)):
            raise Refused("only numbers pass from one node to the next")
        for index, value in inputs.items():
            tensors[index] = tensors[index]._replace(shape=value.shape, signature=None)
        alone = Subgraph("main", tensors, [node], tuple(inputs), node.outputs).pruned()
        worker.load(encoded([alone, *self._subgraphs[1:]]), "optimized", TIMEOUT)
        results = worker.run(list(inputs.values()), TIMEOUT)
        if [value.dtype.name for value in results] != [tensors[i].type for i in node.outputs]:
            raise Refused("its results aren't of the declared types")
        return results
