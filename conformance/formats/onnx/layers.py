"""Walks a model node by node, and notes each layer's form and activations."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from onnx import ModelProto, NodeProto

from conformance import limits
from conformance.cases import Case
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network
from conformance.formats.onnx import nodes
from conformance.formats.onnx.evaluator import evaluate
from conformance.formats.onnx.files import load_model, reading
from conformance.formats.onnx.form import Form
from conformance.formats.onnx.fusing import Groups
from conformance.formats.onnx.inputs import assumed_shapes, input_values, stand_ins
from conformance.formats.onnx.lowering import NO_COUNTERPART, Lowering, may_have_form
from conformance.formats.onnx.values import Obstacle, Origin, Value, held_shape
from conformance.model import Array, Graph, Model
from conformance.ops import InvalidModelError
from conformance.ops.definition.latitude import Unspecified
from conformance.reference import Executor, check_model

STANDING_IN = "; ONNX's evaluator can't run it either, so later layers see random stand-ins"


@dataclass(frozen=True)
class FoldedNetwork(Network):
    folded: Collection[str]
    """The outputs whose values ONNX's evaluator gave, or the shapes alone."""

    def case(self, name: str, graph: Graph, *, relaxed: bool = False) -> Case:
        names = [operand.name for operand in graph.output_operands]
        expected = tuple(self.values[each] if each in self.folded else None for each in names)
        return replace(super().case(name, graph, relaxed=relaxed), expected=expected)


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Inputs that aren't given are random. Raises FormatError."""
    return network_of(load_model(path), inputs, feature_level, seed)


def network_of(
    model: ModelProto, inputs: Mapping[str, Array], feature_level: int, seed: int
) -> FoldedNetwork:
    with reading("the model"):
        known = nodes.constants_of(model.graph) | input_values(model.graph, inputs, seed)
    try:
        network = _Walk(model, known, feature_level, seed).network()
        return replace(network, assumed=assumed_shapes(model.graph, inputs, known))
    except limits.LimitError as error:
        raise FormatError(str(error)) from None
    except MemoryError:
        raise FormatError("the model's tensors don't fit in memory") from None


class _Walk:
    def __init__(
        self, model: ModelProto, known: dict[str, Value], feature_level: int, seed: int
    ) -> None:
        self._model = model
        self._seed = seed
        self._opsets = nodes.opsets_of(model.opset_import)
        self._feature_level = feature_level
        self._outputs = list(dict.fromkeys(nodes.output_names(model.graph)))
        self._steps, self._needed = nodes.live(model.graph.node, self._outputs)
        self._known = known
        self._lost: dict[str, str] = {}
        """For each tensor that nothing can compute, the node to blame."""
        self._layers: list[Layer] = []
        self._held: dict[str, Array] = {}
        self._bytes = 0

    def network(self) -> FoldedNetwork:
        groups = Groups(self._steps, self._outputs, self._known)
        for node in self._steps:
            if self._known.keys().isdisjoint(node.output):  # Or a quantized twin has written it.
                try:
                    self._step(node, groups.twin(node))
                except limits.LimitError as error:
                    raise FormatError(f"{nodes.name_of(node)} ({node.op_type}): {error}") from None
        folded = {
            name for name in self._outputs if name in self._known and self._known[name].is_constant
        }
        writers = {name: node for node in self._steps for name in node.output}
        names = [self._output(name, writers.get(name)) for name in self._outputs]
        return FoldedNetwork(self._layers, names, self._held, folded)

    def _step(self, node: NodeProto, twin: NodeProto | None) -> None:
        layer = Layer(nodes.name_of(node), nodes.kind_of(node), None)
        if culprit := next(filter(None, map(self._lost.get, nodes.reads(node))), None):
            if may_have_form(node, self._opsets, self._model.functions):
                obstacle = f"it depends on {culprit}, which nothing on the host can compute"
                self._layers.append(layer._replace(obstacle=obstacle, is_reached=False))
            else:
                self._layers.append(layer._replace(obstacle=NO_COUNTERPART))
            self._lost |= dict.fromkeys(node.output, culprit)
            return
        if twin:
            with suppress(Obstacle):  # Then the group runs in floats, as it is written.
                self._lower(layer, twin)
                return
        try:
            self._lower(layer, node)
        except Obstacle as obstacle:
            self._layers.append(layer._replace(obstacle=f"{obstacle}{self._evaluate(node)}"))

    def _lower(self, layer: Layer, node: NodeProto) -> None:
        form = Form(next(filter(None, node.output)), self._known, self._feature_level)
        lowering = Lowering(form, self._model.functions)
        results = lowering.results(node, self._known, self._opsets, self._needed)
        if variables := {name: it for name, it in results.items() if not it.is_constant}:
            self._add(layer, form, variables)
        for name in results.keys() - variables.keys():
            self._note(replace(results[name], name=name))

    def _add(self, layer: Layer, form: Form, results: Mapping[str, Value]) -> None:
        """Runs the form on our reference."""
        try:
            graph = form.finished(results)
            inputs = {it.name: self._known[it.name].held() for it in graph.input_operands}
            level = check_model(Model(graph), [*inputs.values()]).feature_level
            outputs = _computed(graph, [*inputs.values()])
        except InvalidModelError as error:
            raise Obstacle(str(error)) from None
        self._held |= inputs | dict(zip(results, outputs, strict=True))
        for (name, result), data in zip(results.items(), outputs, strict=True):
            wide = data.astype(result.dtype, copy=False).reshape(result.shape)
            self._note(Value.of(wide, name, Origin.VARIABLE))
        for operand in (*graph.input_operands, *graph.output_operands):
            if operand.type.is_quantized:  # Every later form must give it the same scale.
                value = self._known[operand.name]
                self._known[operand.name] = replace(value, quantization=operand.quantization)
        if level > self._feature_level:
            names = ", ".join(Model(graph).operation_names)
            obstacle = f"its form ({names}) needs feature level {level}, not {self._feature_level}"
            self._layers.append(layer._replace(obstacle=obstacle))
        else:
            self._layers.append(layer._replace(graph=graph))

    def _evaluate(self, node: NodeProto) -> str:
        """Gives what to add to the node's obstacle."""
        read = {name: self._known[name] for name in nodes.reads(node)}
        try:
            computed = evaluate(node, read, self._opsets, self._model.functions)
        except Obstacle:
            wanted = [name for name in node.output if name not in self._outputs]
            made_up = stand_ins(self._model.graph, wanted, self._known, self._seed)
            self._lost |= {name: nodes.name_of(node) for name in node.output if name not in made_up}
            for value in made_up.values():
                self._note(value)
            return STANDING_IN if made_up else ""
        for name, data in zip(node.output, computed, strict=True):
            if name:
                self._note(Value.of(data, name, Origin.VARIABLE))
        return ""

    def _note(self, value: Value) -> None:
        self._known[value.name] = value
        self._bytes += value.size * value.dtype.itemsize
        limits.CASE_BYTES.check(self._bytes, "the size of the model's tensors")

    def _output(self, name: str, writer: NodeProto | None) -> str:
        """An operation must write each of NNAPI's outputs, so a layer copies what none does."""
        value = self._known.get(name)
        if value is None or (writer and not value.is_constant):
            return name
        layer = (
            Layer(nodes.name_of(writer), writer.op_type, None)
            if writer
            else Layer(name, "output", None)
        )
        other = f"{name}.folded" if value.is_constant else f"{name}.copy"
        while other in self._known:
            other += "_"
        source, name = (other, name) if value.is_constant else (name, other)
        form = Form(name, self._known, self._feature_level)
        try:
            if not value.size and writer and not self._is_folded(writer):
                raise Obstacle("its result is empty, so nothing is left to compute")
            self._add(layer, form, {name: self._fed(form, value, source)})
        except (Obstacle, InvalidModelError) as obstacle:
            self._layers.append(layer._replace(obstacle=str(obstacle)))
        return name

    def _is_folded(self, node: NodeProto) -> bool:
        return all(self._known[name].is_constant for name in nodes.reads(node))

    def _fed(self, form: Form, value: Value, name: str) -> Value:
        """As an input, so that the driver has something to do. No input may be empty."""
        if value.size:
            self._known[name] = replace(value, name=name, origin=Origin.VARIABLE)
            return self._known[name]
        sizes = held_shape(value.shape)
        zeros = np.zeros([size or 1 for size in sizes], value.dtype)
        self._known[name] = Value.of(zeros, name, Origin.VARIABLE)
        return form.op("SLICE", self._known[name], begin=[0] * len(sizes), size=list(sizes))


def _computed(graph: Graph, inputs: list[Array]) -> list[Array]:
    executor = Executor()
    outputs = executor.execute(Model(graph), inputs)
    for output in outputs:
        latitude = executor.latitude(output)
        if output.dtype == np.int32 and isinstance(latitude, Unspecified):
            raise Obstacle("its result passes int32, or is undefined, on these data")
    return outputs
