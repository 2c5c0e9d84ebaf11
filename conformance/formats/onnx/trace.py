"""Runs an ONNX model node by node, to find each layer's NNAPI graph and its activations."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from onnx import ModelProto, NodeProto

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Layer, Network
from conformance.formats.onnx import nodes
from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.converter import NO_COUNTERPART, NodeConverter, may_be_convertible
from conformance.formats.onnx.evaluator import evaluate
from conformance.formats.onnx.files import load_model, reading
from conformance.formats.onnx.inputs import assumed_shapes, input_values, random_results
from conformance.formats.onnx.qdq import QdqGroups
from conformance.formats.onnx.values import Origin, UnsupportedError, Value, nnapi_shape
from conformance.model import Array, Graph, Model
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.reference import Executor, check_model

RANDOM_RESULTS_NOTE = "; ONNX's evaluator can't run it either, so later layers see random values"


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Reads a model as layers. Inputs that aren't given are random. Raises FormatError."""
    return network_of(load_model(path), inputs, feature_level, seed)


def network_of(model: ModelProto, inputs: Mapping[str, Array], level: int, seed: int) -> Network:
    with reading("the model"):
        known = nodes.constants_of(model.graph) | input_values(model.graph, inputs, seed)
    try:
        with as_format_error(limits.LimitError):
            network = _Trace(model, known, level, seed).network()
    except MemoryError:
        raise FormatError("the model's tensors don't fit in memory") from None
    return replace(network, assumed=assumed_shapes(model.graph, inputs, known))


class _Trace:
    """Runs each node on our reference or, if NNAPI can't express it, on ONNX's evaluator."""

    def __init__(self, model: ModelProto, known: dict[str, Value], level: int, seed: int) -> None:
        self._model = model
        self._seed = seed
        self._opsets = nodes.opsets_of(model.opset_import)
        self._feature_level = level
        self._outputs = list(dict.fromkeys(nodes.output_names(model.graph)))
        self._steps, self._needed = nodes.needed_for(model.graph.node, self._outputs)
        self._known = known
        self._uncomputable: dict[str, str] = {}
        """For each tensor that nothing can compute, the name of the node that is the cause."""
        self._layers: list[Layer] = []
        self._nnapi_values: dict[str, Array] = {}
        self._bytes = 0

    def network(self) -> Network:
        groups = QdqGroups(self._steps, self._outputs, self._known)
        for node in self._steps:
            if self._known.keys().isdisjoint(node.output):  # Else it was part of a QDQ group.
                prefix = f"{nodes.name_of(node)} ({node.op_type}): "
                with as_format_error(limits.LimitError, prefix=prefix):
                    self._step(node, groups.fused(node))
        folded = {it for it in self._outputs if it in self._known and self._known[it].is_constant}
        writers = {name: node for node in self._steps for name in node.output}
        outputs = [self._output(name, writers.get(name)) for name in self._outputs]
        inputs = [each.name for each in self._model.graph.input]
        return Network(self._layers, outputs, self._nnapi_values, inputs=inputs, folded=folded)

    def _step(self, node: NodeProto, fused: NodeProto | None) -> None:
        layer = Layer(nodes.name_of(node), nodes.kind_of(node), None)
        if culprit := next(filter(None, map(self._uncomputable.get, nodes.reads(node))), None):
            if may_be_convertible(node, self._opsets, self._model.functions):
                reason = f"it depends on {culprit}, which nothing on the host can compute"
                self._layers.append(layer._replace(unsupported_reason=reason, is_reached=False))
            else:
                self._layers.append(layer._replace(unsupported_reason=NO_COUNTERPART))
            self._uncomputable |= dict.fromkeys(node.output, culprit)
            return
        if fused:
            with suppress(UnsupportedError):  # Then the group runs in floats, as it is written.
                self._convert(layer, fused)
                return
        try:
            self._convert(layer, node)
        except UnsupportedError as reason:
            note = self._evaluate(node)
            self._layers.append(layer._replace(unsupported_reason=f"{reason}{note}"))

    def _convert(self, layer: Layer, node: NodeProto) -> None:
        builder = NodeBuilder(next(filter(None, node.output)), self._known, self._feature_level)
        converter = NodeConverter(builder, self._model.functions)
        results = converter.results(node, self._known, self._opsets, self._needed)
        if variables := {name: it for name, it in results.items() if not it.is_constant}:
            self._add(layer, builder, variables)
        for name in results.keys() - variables.keys():
            self._store(replace(results[name], name=name))

    def _add(self, layer: Layer, builder: NodeBuilder, results: Mapping[str, Value]) -> None:
        """Finishes a layer's graph, runs it on our reference, and stores the results."""
        try:
            graph = builder.finish(results)
            inputs = {it.name: self._known[it.name].nnapi_data() for it in graph.input_operands}
            for_nnapi = not builder.is_for_litert
            level = check_model(Model(graph), [*inputs.values()], for_nnapi=for_nnapi).feature_level
            outputs = _computed(graph, [*inputs.values()])
        except InvalidModelError as error:
            raise UnsupportedError(str(error)) from None
        self._nnapi_values |= inputs | dict(zip(results, outputs, strict=True))
        for (name, result), data in zip(results.items(), outputs, strict=True):
            wide = data.astype(result.dtype, copy=False).reshape(result.shape)
            self._store(Value.of(wide, name, Origin.VARIABLE))
        for operand in (*graph.input_operands, *graph.output_operands):
            if operand.type.is_quantized:  # Every later layer must give it the same scale.
                value = self._known[operand.name]
                self._known[operand.name] = replace(value, quantization=operand.quantization)
        if level > self._feature_level:
            names = ", ".join(Model(graph).operation_names)
            reason = f"as {names}, it needs feature level {level}, not {self._feature_level}"
            self._layers.append(layer._replace(unsupported_reason=reason))
        else:
            self._layers.append(layer._replace(graph=graph))

    def _evaluate(self, node: NodeProto) -> str:
        """Runs a node on ONNX's evaluator, and returns a note if its results had to be random."""
        read = {name: self._known[name] for name in nodes.reads(node)}
        try:
            computed = evaluate(node, read, self._opsets, self._model.functions)
        except UnsupportedError:
            wanted = [name for name in node.output if name not in self._outputs]
            random = random_results(self._model.graph, wanted, self._known, self._seed)
            self._uncomputable |= dict.fromkeys({*node.output} - {*random}, nodes.name_of(node))
            for value in random.values():
                self._store(value)
            return RANDOM_RESULTS_NOTE if random else ""
        for name, data in zip(node.output, computed, strict=True):
            if name:
                self._store(Value.of(data, name, Origin.VARIABLE))
        return ""

    def _store(self, value: Value) -> None:
        self._known[value.name] = value
        self._bytes += value.size * value.dtype.itemsize
        limits.CASE_BYTES.check(self._bytes, "the size of the model's tensors")

    def _output(self, name: str, writer: NodeProto | None) -> str:
        """Returns a model output's name, after adding a layer that copies it if none writes it."""
        value = self._known.get(name)
        if value is None or (writer and not value.is_constant):
            return name
        name_and_kind = (nodes.name_of(writer), writer.op_type) if writer else (name, "output")
        layer = Layer(*name_and_kind, None)
        other = f"{name}.folded" if value.is_constant else f"{name}.copy"
        while other in self._known:
            other += "_"
        source, name = (other, name) if value.is_constant else (name, other)
        builder = NodeBuilder(name, self._known, self._feature_level)
        try:
            read = [self._known[each] for each in nodes.reads(writer)] if writer else []
            if not value.size and not all(each.is_constant for each in read):
                raise UnsupportedError("its result is empty, so nothing is left to compute")
            self._add(layer, builder, {name: self._as_input(builder, value, source)})
        except (UnsupportedError, InvalidModelError) as reason:
            self._layers.append(layer._replace(unsupported_reason=str(reason)))
        return name

    def _as_input(self, builder: NodeBuilder, value: Value, name: str) -> Value:
        """Makes a value an input, so that a driver has work to do. SLICE makes an empty value."""
        if value.size:
            self._known[name] = replace(value, name=name, origin=Origin.VARIABLE)
            return self._known[name]
        sizes = nnapi_shape(value.shape)
        zeros = np.zeros([size or 1 for size in sizes], value.dtype)
        self._known[name] = Value.of(zeros, name, Origin.VARIABLE)
        return builder.op("SLICE", self._known[name], begin=[0] * len(sizes), size=list(sizes))


def _computed(graph: Graph, inputs: list[Array]) -> list[Array]:
    executor = Executor()
    outputs = executor.execute(Model(graph), inputs)
    for output in outputs:
        nondeterminism = executor.nondeterminism_of(output)
        if output.dtype == np.int32 and isinstance(nondeterminism, Unspecified):
            raise UnsupportedError("its result overflows int32, or is undefined, on these data")
    return outputs
