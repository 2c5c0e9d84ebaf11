"""Runs a TFLite model node by node, to find the activations that each layer really sees."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Layer, Network
from conformance.formats.tflite import variables
from conformance.formats.tflite.builtins import RECURRENT
from conformance.formats.tflite.flatbuffer import (
    DamagedModelError,
    LackingTypeError,
    Node,
    Subgraph,
    Tensor,
)
from conformance.formats.tflite.nnapi_delegate import refusal
from conformance.formats.tflite.operands import as_stored, to_operand_data, to_tflite_data
from conformance.formats.tflite.sparsity import fold_densify
from conformance.formats.tflite.to_model.converter import NodeConverter, unknown_part, widen_weights
from conformance.formats.tflite.to_model.host import SHAPE_QUERIES, TIMEOUT, Computed, Host
from conformance.formats.tflite.to_model.inputs import current_state, input_values, random_value
from conformance.formats.tflite.to_model.steps import Role, Step
from conformance.formats.tflite.to_model.variables import TOO_INTRICATE, is_dataflow
from conformance.formats.tflite.to_model.walk import Walk
from conformance.litert_process.client import ProcessDiedError, RefusedError
from conformance.model import LITERT_ONLY, Array, Graph, Model, Shape, format_shape
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.reference import Executor

UNCHECKED_SIZE = 2**18
"""Up to this many elements, a result may outgrow the shape that the file declares for it."""
AGREEMENT = 1e-4
"""Two float32 results agree if they differ by at most this share of the greatest value."""

NEVER_FOLDED = (
    *("CUSTOM", "RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL", "MULTINOMIAL"),
    *variables.KINDS,
)
RANDOM_RESULTS_NOTE = "; LiteRT can't run it either, so later layers see random values"
RANDOM_STATE_NOTE = "; later layers see random values in the model's variables"
FOLDED = "its result follows from constants and shapes, so later layers take it as a constant"


class Trace:
    """Runs each node of the first subgraph on our reference or, failing that, on LiteRT's CPU.

    `state` is as `Variables` takes it. With `for_import`, an IF or a WHILE is one layer, and
    otherwise the nodes that it runs are layers.
    """

    def __init__(
        self,
        subgraphs: Sequence[Subgraph],
        inputs: Mapping[str, Array],
        level: int,
        seed: int,
        *,
        for_import: bool,
        state: Mapping[str, Array] | None = None,
    ) -> None:
        decomposes = level == LITERT_ONLY or not for_import
        walk = Walk(subgraphs, state, seed, follows_control=not for_import, decomposes=decomposes)
        self._walk, self._tensors, self._activations = walk, walk.tensors, walk.activations
        self._main, self._for_import, self._state = subgraphs[0], for_import, dict(state or {})
        self._converter = NodeConverter(subgraphs, level)
        self._host = Host(subgraphs, self._tensors, level)
        self._level, self._seed = level, seed
        self._activations |= input_values(self._main, inputs, seed)
        self._operand_values: dict[str, Array] = {}
        fed = [(self._tensors[index], value) for index, value in self._activations.items()]
        self._is_resized = any(tensor.shape != value.shape for tensor, value in fed)
        self._assumed = {
            tensor.name: tensor.shape
            for tensor, _ in fed
            if tensor.name not in inputs and -1 in (tensor.signature or ())[1:]
        }
        self._bytes = 0
        self._changed_states: set[int] = set()
        for index in self._activations:
            self._tensors[index] = self._tensors[index]._replace(value=None)

    def network(self) -> Network:
        walk, main, tensors = self._walk, self._main, self._tensors
        try:
            layers = [layer for step in walk.steps() for layer in self._layers(step)]
        finally:
            self._host.worker.stop()
        results = list(map(walk.value, walk.outputs))
        self._keep_values([*main.inputs, *walk.outputs])
        held = {name: self._activations[index] for name, index in walk.variables.latest.items()}
        return Network(
            layers,
            [tensors[index].name for index in walk.outputs],
            self._operand_values,
            inputs=[tensors[index].name for index in main.inputs],
            output_names=[tensors[index].name for index in main.outputs],
            arguments=[self._activations[index] for index in main.inputs],
            results=results,
            state=self._state | held,
            assumed=self._assumed,
        )

    def _layers(self, step: Step) -> Iterator[Layer]:
        node = step.node
        layer = Layer(step.name, node.custom or node.kind, None, position=step.position)
        layer = layer._replace(number=step.number, iteration=step.iteration)
        layer = layer._replace(composite=step.composite, is_custom=bool(node.custom))
        if step.role is Role.PLAIN:
            yield from self._converted(node, layer)
        elif step.role is Role.SETUP:
            yield layer._replace(is_setup=True)
        elif step.role is Role.WHOLE_COMPOSITE:
            yield from self._whole_composite(node, layer._replace(kind=step.composite))
        else:
            reason = f"LiteRT runs {node.kind} itself, and gives a delegate only the nodes inside"
            layer = layer._replace(unsupported_reason=reason, is_control=True)
            yield self._on_host(node, layer, is_copy=step.role is Role.CONTROL)._replace(
                own_node=None
            )

    def _converted(self, node: Node, layer: Layer) -> Iterator[Layer]:
        raise NotImplementedError

    def _whole_composite(self, node: Node, layer: Layer) -> Iterator[Layer]:
        return iter(())

    def _run(self, node: Node, layer: Layer) -> Layer:
        """Computes a node's outputs, and gives its layer a graph or the reason that it has none."""
        states = [index for index in node.given if self._tensors[index].is_variable]
        for index in states:
            tensor = self._tensors[index]
            self._tensors[index] = tensor._replace(state=self._state.get(_state_name(tensor)))
        try:
            graph, results = self._convert_and_run(node)
        except DamagedModelError:
            raise
        except FormatError as error:
            lacks_type = isinstance(error, LackingTypeError)
            layer = layer._replace(unsupported_reason=str(error), lacks_type=lacks_type)
            layer = self._on_host(node, layer, is_copy=is_dataflow(node))
        else:
            layer = layer._replace(graph=graph)
            self._store(node, results)
        if states and (node.kind in RECURRENT or not layer.graph):
            self._changed_states.update(states)
            self._keep_states(node)
        return layer

    def _on_host(self, node: Node, layer: Layer, *, is_copy: bool) -> Layer:
        """Computes the outputs of a node that has no graph. Failing that, they are random."""
        inputs = self._host_inputs(node)
        try:
            computed = self._host.copied(node, inputs) if is_copy else self._compute(node, inputs)
        except (RefusedError, ProcessDiedError):
            is_variable = node.kind in (*variables.KINDS, variables.CALL_ONCE)
            note = RANDOM_STATE_NOTE if is_variable else RANDOM_RESULTS_NOTE
            self._store(node, [random_value(self._tensors[i], self._seed) for i in node.outputs])
            # A builtin may have failed only because an assumed input shape is too small.
            is_in_doubt = self._assumed and not (node.custom or is_variable)
            layer = layer._replace(
                unsupported_reason=layer.unsupported_reason + note,
                stand_ins=[self._tensors[index].name for index in node.outputs],
                is_reached=not (is_in_doubt or unknown_part(node, self._tensors)),
            )
        else:
            self._store(node, computed.results)
            on_host = self._host.host_node(node, inputs, computed)
            layer = layer._replace(own_node=computed.own_node, on_host=on_host)
        self._keep_values([*inputs, *node.outputs])
        return layer

    def _compute(self, node: Node, inputs: Mapping[int, Array]) -> Computed:
        return self._host.on_litert(node, inputs)

    def _store(self, node: Node, results: Sequence[Array]) -> None:
        for index, value in zip(node.outputs, results, strict=True):
            self._bytes += value.nbytes
            limits.CASE_BYTES.check(self._bytes, "the size of the model's activations")
            self._activations[index] = value

    def _keep_values(self, indexes: Sequence[int]) -> None:
        for index in indexes:
            tensor, value = self._tensors[index], self._walk.value(index)
            if value is not None and tensor.name not in self._operand_values:
                self._operand_values[tensor.name] = as_stored(tensor, value, self._level)

    def _keep_states(self, node: Node) -> None:
        """Keeps what a recurrent node leaves in its variable tensors, which only LiteRT shows."""
        if not self._for_import:
            with suppress(RefusedError, ProcessDiedError):
                for index, value in self._host.states_after(node, self._host_inputs(node)).items():
                    self._state[_state_name(self._tensors[index])] = value

    def _is_output(self, node: Node) -> bool:
        return not {*node.outputs}.isdisjoint(self._main.outputs)

    def _inputs(self, node: Node) -> dict[int, Array]:
        """Returns the values that a node reads, apart from constants and variable tensors."""
        computed = (index for index in node.given if self._tensors[index].value is None)
        return {index: self._activations[index] for index in computed if index in self._activations}

    def _host_inputs(self, node: Node) -> dict[int, Array]:
        return {i: it for i, it in self._inputs(node).items() if i not in self._host.weight_nodes}

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        return self._on_reference(node, self._inputs(node))

    def _on_reference(self, node: Node, inputs: Mapping[int, Array]) -> tuple[Graph, list[Array]]:
        for index in self._changed_states.intersection(node.given):
            name = self._tensors[index].name
            raise FormatError(f"it reads {name}, which an earlier layer changes")
        graph, shapes = self._converter.layer(node, self._tensors, inputs)
        graph = self._with_carried_states(graph, node)
        arguments = list(map(to_operand_data, graph.input_operands, inputs.values()))
        self._require_plausible(node, shapes)
        executor = Executor(timeout=TIMEOUT)
        with as_format_error(InvalidModelError, prefix="it is invalid on these inputs: "):
            results = executor.execute(Model(graph), arguments)
        tensors = [self._tensors[index] for index in node.outputs]
        for tensor, result in zip(tensors, results, strict=True):
            is_unspecified = isinstance(executor.nondeterminism_of(result), Unspecified)
            if tensor.type == "int64" != result.dtype.name and is_unspecified:
                raise FormatError("its int64 result overflows NNAPI's int32 on these data")
        names = (operand.name for operand in (*graph.input_operands, *graph.output_operands))
        self._operand_values.update(zip(names, (*arguments, *results), strict=True))
        return graph, list(map(to_tflite_data, tensors, results, shapes))

    def _with_carried_states(self, graph: Graph, node: Node) -> Graph:
        """Puts what an earlier call left into the constants that stand for variable tensors."""
        tensors = (self._tensors[index] for index in node.given)
        states = {each.name: each.state for each in tensors if each.state is not None}
        operands = (
            it._replace(value=states[it.name]) if it.is_constant and it.name in states else it
            for it in graph.operands
        )
        return replace(graph, operands=tuple(operands)) if states else graph

    def _require_plausible(self, node: Node, shapes: Sequence[Shape]) -> None:
        """Refuses a result far larger than declared, which would take minutes to compute."""
        for index, shape in zip(node.outputs, shapes, strict=True):
            tensor = self._tensors[index]
            is_static = tensor.shape and -1 not in (tensor.signature or ()) and not self._is_resized
            if is_static and math.prod(shape) > max(UNCHECKED_SIZE, math.prod(tensor.shape)):
                sizes = f"{format_shape(shape)}, but is declared as {format_shape(tensor.shape)}"
                raise DamagedModelError(f"{tensor.name} comes out as {sizes}")


def _state_name(tensor: Tensor) -> str:
    return repr(tensor.origin or tensor.name)


class NnapiTrace(Trace):
    """Converts each node as TFLite's NNAPI delegate does."""

    def _converted(self, node: Node, layer: Layer) -> Iterator[Layer]:
        if not self._is_output(node) and widen_weights(node, self._tensors):
            return
        is_constant = self._is_constant(node)
        layer = self._run(node, layer)._replace(own_node=None)
        if is_constant and not layer.is_guessed:
            for index in node.outputs:
                self._tensors[index] = self._tensors[index].holding(self._activations[index])
            layer = layer._replace(graph=None, on_host=None, lacks_type=False)
            layer = layer._replace(unsupported_reason=FOLDED, is_setup=True)
        not_delegated = refusal(node, self._tensors, self._level) if layer.graph else ""
        yield layer._replace(not_delegated_reason=not_delegated)

    def _is_constant(self, node: Node) -> bool:
        is_fixed = node.kind in SHAPE_QUERIES or not self._with_states(node)
        return (
            bool(node.given)
            and is_fixed
            and node.kind not in NEVER_FOLDED
            and not self._is_output(node)
        )

    def _with_states(self, node: Node) -> dict[int, Array]:
        """Returns a node's inputs with its variable tensors, which are inputs in NNAPI."""
        inputs, tensors = self._inputs(node), self._tensors
        return {
            index: inputs[index] if index in inputs else current_state(tensors[index])
            for index in node.given
            if tensors[index].value is None
        }

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        return self._on_reference(node, self._with_states(node))

    def _compute(self, node: Node, inputs: Mapping[int, Array]) -> Computed:
        if node.kind in SHAPE_QUERIES and inputs and len(node.outputs) == 1:
            with suppress(FormatError):
                return self._host.shape_query(node, inputs)
        return super()._compute(node, inputs)


class LiteRtTrace(Trace):
    """Converts each node to the one operation that is exported as that node again.

    With `for_import`, a parameter that follows from constants and shapes becomes a constant, if its
    node would otherwise have no graph.
    """

    @cached_property
    def _static(self) -> set[int]:
        """The results so far that follow from constants and shapes."""
        return set()

    def _whole_composite(self, node: Node, layer: Layer) -> Iterator[Layer]:
        """Yields a composite as one node, since a back end may have a kernel of its own for it."""
        with suppress(RefusedError, ProcessDiedError):
            computed = self._host.on_litert(node, self._host_inputs(node))
            yield layer._replace(own_node=computed.own_node)

    def _converted(self, node: Node, layer: Layer) -> Iterator[Layer]:
        is_inner, inputs = not self._is_output(node), self._inputs(node)
        if is_inner and fold_densify(node, self._tensors):
            yield layer._replace(is_setup=True)
            return
        layer = self._run(node, layer)
        is_static = node.kind in SHAPE_QUERIES or inputs.keys() <= self._static
        if is_static and node.kind not in NEVER_FOLDED and (layer.graph or layer.own_node):
            self._static.update(node.outputs)
        if node.kind == "DEQUANTIZE" and is_inner and layer.graph and not inputs:
            self._host.weight_nodes[node.outputs[0]] = node
            layer = layer._replace(is_setup=True)
        yield layer

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        if node.kind in (*variables.KINDS, variables.CALL_ONCE) and not is_dataflow(node):
            raise FormatError(TOO_INTRICATE)
        if node.custom and not self._for_import:
            return self._confirmed(node)
        try:
            return super()._convert_and_run(node)
        except FormatError:
            static = self._static.intersection(node.given) - self._host.weight_nodes.keys()
            if not (static and self._for_import):
                raise
        computed = {index: self._tensors[index] for index in static}
        for index, tensor in computed.items():
            self._tensors[index] = tensor.holding(self._activations[index])
        try:
            return super()._convert_and_run(node)
        finally:
            for index, tensor in computed.items():
                self._tensors[index] = tensor

    def _confirmed(self, node: Node) -> tuple[Graph, list[Array]]:
        """Takes a custom operator to mean what its name says only if LiteRT's own agrees."""
        with suppress(FormatError, RefusedError, ProcessDiedError):
            graph, results = super()._convert_and_run(node)
            theirs = self._host.on_litert(node, self._host_inputs(node)).results
            if all(map(_agree, results, theirs)):
                return graph, results
        for index in node.outputs:
            self._operand_values.pop(self._tensors[index].name, None)
        raise FormatError("the reference lacks custom operators")


def _agree(ours: Array, theirs: Array) -> bool:
    allowed = AGREEMENT * float(abs(ours).max(initial=0))
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=allowed)
