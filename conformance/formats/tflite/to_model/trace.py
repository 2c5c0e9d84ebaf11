"""Runs a TFLite model node by node, to find the activations that each layer really sees."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Layer, Network, OwnNode
from conformance.formats.tflite import variables
from conformance.formats.tflite.builtins import RECURRENT
from conformance.formats.tflite.flatbuffer import (
    DamagedModelError,
    LackingTypeError,
    Node,
    Subgraph,
)
from conformance.formats.tflite.nnapi_delegate import refusal
from conformance.formats.tflite.operands import to_operand_data, to_tflite_data
from conformance.formats.tflite.sparsity import fold_densify
from conformance.formats.tflite.to_model.composites import Origin, decomposed
from conformance.formats.tflite.to_model.converter import (
    NodeConverter,
    layer_name,
    unknown_part,
    widen_weights,
)
from conformance.formats.tflite.to_model.inputs import (
    initial_state,
    input_values,
    random_value,
    with_random_states,
)
from conformance.formats.tflite.to_model.own_node import run_alone
from conformance.litert_process.client import LiteRtProcess, ProcessDiedError, RefusedError
from conformance.model import LITERT_ONLY, Array, Graph, Model, Shape, format_shape
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.reference import Executor

TIMEOUT = 60
"""The seconds that one node may take."""
UNCHECKED_SIZE = 2**18
"""Up to this many elements, a result may outgrow the shape that the file declares for it."""

SHAPE_QUERIES: Mapping[str, Callable[[Array], object]] = {"SHAPE": np.shape, "RANK": np.ndim}
NEVER_FOLDED = (
    *("CUSTOM", "RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL", "MULTINOMIAL"),
    *variables.KINDS,
)
RANDOM_RESULTS_NOTE = "; LiteRT can't run it either, so later layers see random values"
RANDOM_STATE_NOTE = "; later layers see random values in the model's variables"
FOLDED = "its result follows from constants and shapes, so later layers take it as a constant"


class Trace:
    """Runs each node on our reference or, if that can't be done, on LiteRT's CPU."""

    def __init__(
        self, subgraphs: Sequence[Subgraph], inputs: Mapping[str, Array], level: int, seed: int
    ) -> None:
        self._subgraphs, self._main = subgraphs, subgraphs[0]
        self._tensors = list(self._main.tensors)
        self._converter = NodeConverter(subgraphs, level)
        self._level, self._seed = level, seed
        self._activations = input_values(self._main, inputs, seed)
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
        self._weight_nodes: dict[int, Node] = {}
        """The DEQUANTIZE that gives each tensor of weights, which goes wherever its reader goes."""
        for index in self._activations:
            self._tensors[index] = self._tensors[index]._replace(value=None)

    def network(self) -> Network:
        with LiteRtProcess() as worker:
            layers = list(self._layers(worker))
        inputs = [self._tensors[index].name for index in self._main.inputs]
        outputs = [self._tensors[index].name for index in self._main.outputs]
        given = [self._activations[index] for index in self._main.inputs]
        values, assumed = self._operand_values, self._assumed
        return Network(layers, outputs, values, inputs=inputs, arguments=given, assumed=assumed)

    def _layers(self, worker: LiteRtProcess) -> Iterator[Layer]:
        raise NotImplementedError

    def _layer(self, node: Node, position: int) -> Layer:
        name = layer_name(node, position, self._tensors)
        return Layer(name, node.custom or node.kind, None, position=position)

    def _run(self, node: Node, layer: Layer, worker: LiteRtProcess) -> Layer:
        """Computes a node's outputs, and gives its layer a graph or the reason that it has none."""
        try:
            graph, results = self._convert_and_run(node)
            layer = layer._replace(graph=graph)
        except DamagedModelError:
            raise
        except FormatError as error:
            reason, own = str(error), None
            try:
                results, own = self._on_litert(node, worker)
            except (RefusedError, ProcessDiedError):
                is_variable = node.kind in (*variables.KINDS, variables.CALL_ONCE)
                reason += RANDOM_STATE_NOTE if is_variable else RANDOM_RESULTS_NOTE
                results = [random_value(self._tensors[index], self._seed) for index in node.outputs]
            # A builtin may have failed only because an assumed input shape is too small.
            is_in_doubt = self._assumed and not node.custom and RANDOM_RESULTS_NOTE in reason
            layer = layer._replace(
                unsupported_reason=reason,
                is_reached=not (is_in_doubt or unknown_part(node, self._tensors)),
                lacks_type=isinstance(error, LackingTypeError),
                own_node=own,
            )
        for index, value in zip(node.outputs, results, strict=True):
            self._bytes += value.nbytes
            limits.CASE_BYTES.check(self._bytes, "the size of the model's activations")
            self._activations[index] = value
        if node.kind in RECURRENT or not layer.graph:
            self._changed_states |= {i for i in node.given if self._tensors[i].is_variable}
        return layer

    def _is_output(self, node: Node) -> bool:
        return not {*node.outputs}.isdisjoint(self._main.outputs)

    def _inputs(self, node: Node) -> dict[int, Array]:
        """Returns the values that a node reads, apart from constants and variable tensors."""
        computed = (index for index in node.given if self._tensors[index].value is None)
        return {index: self._activations[index] for index in computed if index in self._activations}

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        return self._on_reference(node, self._inputs(node))

    def _on_reference(self, node: Node, inputs: Mapping[int, Array]) -> tuple[Graph, list[Array]]:
        for index in self._changed_states.intersection(node.given):
            name = self._tensors[index].name
            raise FormatError(f"it reads {name}, which an earlier layer changes")
        graph, shapes = self._converter.layer(node, self._tensors, inputs)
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

    def _require_plausible(self, node: Node, shapes: Sequence[Shape]) -> None:
        """Refuses a result far larger than declared, which would take minutes to compute."""
        for index, shape in zip(node.outputs, shapes, strict=True):
            tensor = self._tensors[index]
            is_static = tensor.shape and -1 not in (tensor.signature or ()) and not self._is_resized
            if is_static and math.prod(shape) > max(UNCHECKED_SIZE, math.prod(tensor.shape)):
                sizes = f"{format_shape(shape)}, but is declared as {format_shape(tensor.shape)}"
                raise DamagedModelError(f"{tensor.name} comes out as {sizes}")

    def _on_litert(self, node: Node, worker: LiteRtProcess) -> tuple[list[Array], OwnNode | None]:
        if unknown := unknown_part(node, self._tensors):
            raise RefusedError(unknown)
        before = [
            self._weight_nodes[i] for i in dict.fromkeys(node.given) if i in self._weight_nodes
        ]
        inputs = {i: it for i, it in self._inputs(node).items() if i not in self._weight_nodes}
        alone = Subgraph("main", self._tensors, [*before, node], tuple(inputs), node.outputs)
        own = run_alone(alone, self._subgraphs, list(inputs.values()), worker, TIMEOUT)
        return list(own.outputs), own


class NnapiTrace(Trace):
    """Converts each node as TFLite's NNAPI delegate does."""

    def _layers(self, worker: LiteRtProcess) -> Iterator[Layer]:
        for position, node in enumerate(self._main.nodes):
            if self._is_output(node) or not widen_weights(node, self._tensors):
                is_constant = self._is_constant(node)
                layer = self._run(node, self._layer(node, position), worker)
                if is_constant and RANDOM_RESULTS_NOTE not in layer.unsupported_reason:
                    for index in node.outputs:
                        self._tensors[index] = self._tensors[index].holding(
                            self._activations[index]
                        )
                    layer = layer._replace(graph=None, unsupported_reason=FOLDED, lacks_type=False)
                not_delegated = refusal(node, self._tensors, self._level) if layer.graph else ""
                yield layer._replace(not_delegated_reason=not_delegated, own_node=None)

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
            index: inputs[index] if index in inputs else initial_state(tensors[index])
            for index in node.given
            if tensors[index].value is None
        }

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        return self._on_reference(node, self._with_states(node))

    def _on_litert(self, node: Node, worker: LiteRtProcess) -> tuple[list[Array], OwnNode | None]:
        if node.kind in SHAPE_QUERIES and (inputs := self._inputs(node)) and len(node.outputs) == 1:
            with suppress(FormatError):  # This spares starting LiteRT.
                answer = SHAPE_QUERIES[node.kind](next(iter(inputs.values())))
                return [np.array(answer, self._tensors[node.outputs[0]].dtype)], None
        return super()._on_litert(node, worker)


class LiteRtTrace(Trace):
    """Converts each node to the one operation that is exported as that node again.

    With `for_import`, a node that would otherwise have no graph may be changed in two ways. A
    parameter that follows from constants and shapes becomes a constant, and MediaPipe's custom
    transposed convolution is taken to mean what its name says. Without it, a stream's blank
    variables start with random values.
    """

    def __init__(
        self,
        subgraphs: Sequence[Subgraph],
        inputs: Mapping[str, Array],
        seed: int,
        *,
        for_import: bool,
    ) -> None:
        dataflow = variables.as_dataflow(subgraphs)
        if dataflow and not for_import:
            dataflow = with_random_states(dataflow, seed)
        main, self._origins = decomposed([dataflow or subgraphs[0], *subgraphs[1:]], 0)
        super().__init__([main, *subgraphs[1:]], inputs, LITERT_ONLY, seed)
        self._file_nodes = subgraphs[0].nodes
        self._has_dataflow, self._for_import = dataflow is not None, for_import
        self._static: set[int] = set()
        """The results that follow from constants and shapes."""

    def _layers(self, worker: LiteRtProcess) -> Iterator[Layer]:
        pairs = zip(self._origins, self._main.nodes, strict=True)
        for origin, parts in groupby(pairs, key=lambda pair: pair[0]):
            yield from (self._step(node, origin, worker) for _, node in parts)
            if origin.composite and not self._for_import:
                yield from self._whole_composite(origin, worker)

    def _whole_composite(self, origin: Origin, worker: LiteRtProcess) -> Iterator[Layer]:
        """Yields a composite as one node, since a back end may have a kernel of its own for it."""
        node = self._file_nodes[origin.position]
        with suppress(RefusedError, ProcessDiedError):
            _, own = self._on_litert(node, worker)
            name = f"{layer_name(node, origin.position, self._tensors)}, as one node"
            kind, position = origin.composite, origin.position
            yield Layer(name, kind, None, position=position, composite=kind, own_node=own)

    def _step(self, node: Node, origin: Origin, worker: LiteRtProcess) -> Layer:
        layer = self._layer(node, origin.position)._replace(composite=origin.composite)
        is_inner, inputs = not self._is_output(node), self._inputs(node)
        if (node.kind == variables.CALL_ONCE and self._has_dataflow) or (
            is_inner and fold_densify(node, self._tensors)
        ):
            return layer._replace(is_setup=True)
        layer = self._run(node, layer, worker)
        is_static = node.kind in SHAPE_QUERIES or inputs.keys() <= self._static
        if is_static and node.kind not in NEVER_FOLDED and (layer.graph or layer.own_node):
            self._static.update(node.outputs)
        if node.kind == "DEQUANTIZE" and is_inner and layer.graph and not inputs:
            self._weight_nodes[node.outputs[0]] = node
            return layer._replace(is_setup=True)
        return layer

    def _convert_and_run(self, node: Node) -> tuple[Graph, list[Array]]:
        if node.kind in (*variables.KINDS, variables.CALL_ONCE) and not self._has_dataflow:
            raise FormatError(variables.TOO_INTRICATE)
        if node.custom and not self._for_import:  # An app may register anything under its name.
            raise FormatError("the reference lacks custom operators")
        try:
            return super()._convert_and_run(node)
        except FormatError:
            static = self._static.intersection(node.given) - self._weight_nodes.keys()
            if not (static and self._for_import):
                raise
        computed = self._tensors
        self._tensors = computed.copy()
        for index in static:
            self._tensors[index] = computed[index].holding(self._activations[index])
        try:
            return super()._convert_and_run(node)
        finally:
            self._tensors = computed
