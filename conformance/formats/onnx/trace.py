"""Runs an ONNX model node by node, to find each layer's NNAPI graph and its activations."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from pathlib import Path

import numpy as np
from onnx import FunctionProto, ModelProto, NodeProto

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import HostNode, Layer, Network, on_reference
from conformance.formats.onnx import nodes
from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.converter import NodeConverter, may_be_convertible, no_counterpart
from conformance.formats.onnx.evaluator import evaluate
from conformance.formats.onnx.files import load_model, reading
from conformance.formats.onnx.inputs import (
    assumed_shapes,
    input_values,
    open_inputs,
    random_results,
)
from conformance.formats.onnx.nodes import Opsets
from conformance.formats.onnx.values import Origin, UnsupportedError, Value, nnapi_shape
from conformance.formats.onnx.walk import Step, Walk
from conformance.model import LITERT_ONLY, Array, Graph, Model
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.reference import Executor, check_model

RANDOM_RESULTS_NOTE = "; ONNX's evaluator can't run it either, so later layers see random values"


def read_network(
    path: Path, inputs: Mapping[str, Array], *, feature_level: int, seed: int
) -> Network:
    """Reads one call of a model as the layers that run. Inputs that aren't given are random."""
    return network_of(load_model(path), inputs, feature_level, seed, for_import=False)


def network_of(
    model: ModelProto, inputs: Mapping[str, Array], level: int, seed: int, *, for_import: bool
) -> Network:
    """With `for_import`, each node is one layer, and a layer writes each output."""
    with reading("the model"):
        known = nodes.constants_of(model.graph) | input_values(model.graph, inputs, seed)
    try:
        with as_format_error(limits.LimitError):
            network = _Trace(model, known, level, seed, for_import=for_import).network()
    except MemoryError:
        raise FormatError("the model's tensors don't fit in memory") from None
    return replace(network, assumed=assumed_shapes(model.graph, inputs, known))


class _Trace:
    """Runs each node on our reference or, if NNAPI can't express it, on ONNX's evaluator."""

    def __init__(
        self, model: ModelProto, known: dict[str, Value], level: int, seed: int, *, for_import: bool
    ) -> None:
        self._model, self._known, self._for_import = model, known, for_import
        self._feature_level, self._seed = level, seed
        self._outputs = list(dict.fromkeys(nodes.output_names(model.graph)))
        self._walk = Walk(model, known, follows_control=not for_import)
        self._layers: list[Layer] = []
        self._nnapi_values: dict[str, Array] = {}
        self._read: set[str] = set()
        """The tensors that a layer reads."""
        self._bytes = 0

    def network(self) -> Network:
        graph, known = self._model.graph, self._known
        inputs = [each.name for each in open_inputs(graph)]
        for step in self._walk.steps():
            with as_format_error(limits.LimitError, prefix=f"{step.name} ({step.kind}): "):
                self._step(step)
        folded = {it for it in self._outputs if it in known and known[it].is_constant}
        results = [known[name].data if name in known else None for name in self._outputs]
        arguments = [known[name].data for name in inputs]
        if self._for_import:
            writers = {name: node for node in graph.node for name in node.output}
            outputs = [self._output(name, writers.get(name)) for name in self._outputs]
        else:
            outputs = [known[name].name if name in known else name for name in self._outputs]
            self._keep_values([*inputs, *outputs])
            self._read.update(outputs)
            self._layers = list(filterfalse(self._is_fused_away, self._layers))
        return Network(
            self._layers,
            outputs,
            self._nnapi_values,
            inputs=inputs,
            output_names=self._outputs,
            arguments=arguments,
            results=results,
            folded=folded,
        )

    def _is_fused_away(self, layer: Layer) -> bool:
        """Whether it only dequantizes for QDQ groups, which read its input instead."""
        is_unread = not layer.is_guessed and self._read.isdisjoint(layer.writes)
        return layer.kind == "DequantizeLinear" and is_unread

    def _step(self, step: Step) -> None:
        node, uncomputable = step.node, self._walk.uncomputable
        layer = Layer(step.name, step.kind, None, number=step.number, iteration=step.iteration)
        layer = layer._replace(is_custom=bool(nodes.domain_of(node)))
        if culprit := next(filter(None, map(uncomputable.get, nodes.reads(node))), None):
            if step.is_control or may_be_convertible(node, step.opsets, self._model.functions):
                reason = f"it depends on {culprit}, which nothing on the host can compute"
                self._layers.append(layer._replace(unsupported_reason=reason, is_reached=False))
            else:
                reason = no_counterpart(for_litert=self._feature_level == LITERT_ONLY)
                self._layers.append(layer._replace(unsupported_reason=reason))
            uncomputable |= dict.fromkeys(node.output, culprit)
            return
        if step.is_control:
            reason = f"a runtime runs {step.kind} itself, and delegates only the nodes inside"
            self._on_host(layer._replace(unsupported_reason=reason, is_control=True), step)
            return
        if step.fused:
            with suppress(UnsupportedError):  # Then the group runs in floats, as it is written.
                self._convert(layer, step.fused, step.opsets)
                return
        try:
            self._convert(layer, node, step.opsets)
        except UnsupportedError as reason:
            self._on_host(layer._replace(unsupported_reason=str(reason)), step)

    def _convert(self, layer: Layer, node: NodeProto, opsets: Opsets) -> None:
        builder = NodeBuilder(next(filter(None, node.output)), self._known, self._feature_level)
        converter = NodeConverter(builder, self._model.functions)
        results = converter.results(node, self._known, opsets, self._walk.needed)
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
        self._read.update(inputs)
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
            self._layers.append(
                layer._replace(unsupported_reason=reason, on_host=on_reference(graph))
            )
        else:
            self._layers.append(layer._replace(graph=graph))

    def _on_host(self, layer: Layer, step: Step) -> None:
        """Adds a layer that has no graph, with its computed results, or else random ones."""
        node = step.node
        read = {name: self._known[name] for name in nodes.reads(node)}
        reads = list(dict.fromkeys(each.name for each in read.values() if not each.is_constant))
        writes = list(filter(None, node.output))
        compute = partial(_computed_on_host, step, self._model.functions)

        def run(values: Mapping[str, Array]) -> dict[str, Array]:
            given = {
                name: each if each.is_constant else each.restored(values[each.name])
                for name, each in read.items()
            }
            with as_format_error(limits.LimitError):
                return {each.name: each.stored() for each in compute(given)}

        try:
            results = compute(read)
            layer = layer._replace(on_host=HostNode(reads, writes, run))
        except UnsupportedError:
            results = self._stand_ins(writes, list(read.values()) if layer.is_custom else ())
            lacking = {*writes} - {each.name for each in results}
            self._walk.uncomputable |= dict.fromkeys(lacking, step.name)
            note = RANDOM_RESULTS_NOTE if results else ""
            layer = layer._replace(
                unsupported_reason=layer.unsupported_reason + note, stand_ins=writes
            )
        for value in results:
            self._store(value)
        self._read.update(reads)
        self._keep_values([*reads, *writes])
        self._layers.append(layer)

    def _stand_ins(self, names: Sequence[str], read: Sequence[Value]) -> list[Value]:
        """Returns random results of the declared shapes.

        So that the later layers can be checked, one with no declared shape is like one of `read`.
        """
        wanted = [name for name in names if name not in self._outputs]
        like = next((it for it in read if it.is_float and not it.is_constant), None)
        like = None if self._for_import else like
        return list(
            random_results(self._model.graph, wanted, self._known, self._seed, like).values()
        )

    def _keep_values(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self._known and name not in self._nnapi_values:
                self._nnapi_values[name] = self._known[name].stored()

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


def _computed_on_host(
    step: Step, functions: Sequence[FunctionProto], read: Mapping[str, Value]
) -> list[Value]:
    if step.function:
        try:
            results = step.function(*(read[name].data for name in step.node.input))
        except ValueError as error:
            raise UnsupportedError(str(error)) from None
    else:
        results = evaluate(step.node, read, step.opsets, functions)
    pairs = zip(step.node.output, results, strict=False)
    return [Value.of(data, name, Origin.VARIABLE) for name, data in pairs if name]


def _computed(graph: Graph, inputs: list[Array]) -> list[Array]:
    executor = Executor()
    outputs = executor.execute(Model(graph), inputs)
    for output in outputs:
        nondeterminism = executor.nondeterminism_of(output)
        if output.dtype == np.int32 and isinstance(nondeterminism, Unspecified):
            raise UnsupportedError("its result overflows int32, or is undefined, on these data")
    return outputs
