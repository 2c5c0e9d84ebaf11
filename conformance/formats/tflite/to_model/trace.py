"""Runs a TFLite model node by node, to find the activations that each layer really sees."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Layer, Network
from conformance.formats.tflite.builtins import to_nnapi_data, to_tflite_data
from conformance.formats.tflite.flatbuffer import (
    NUMBER_TYPES,
    DamagedModelError,
    Node,
    Subgraph,
    Tensor,
    encode_model,
)
from conformance.formats.tflite.nnapi_delegate import refusal
from conformance.formats.tflite.to_model.converter import NodeConverter, layer_name, widen_weights
from conformance.litert_process.client import LiteRtProcess, ProcessDiedError, RefusedError
from conformance.model import Array, Graph, Model, Shape, format_shape
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.random.rng import stream_key, unit_uniform
from conformance.reference import Executor

TIMEOUT = 60
"""The seconds that one node may take."""
UNCHECKED_SIZE = 2**18
"""Up to this many elements, a result may outgrow the shape that the file declares for it."""

SHAPE_QUERIES: Mapping[str, Callable[[Array], object]] = {"SHAPE": np.shape, "RANK": np.ndim}
NEVER_FOLDED = ("CUSTOM", "RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL", "MULTINOMIAL")
RANDOM_RESULTS_NOTE = "; LiteRT can't run it either, so later layers see random values"
FOLDED = "its result follows from constants and shapes, so later layers take it as a constant"


class Trace:
    """Runs each node on our reference or, if NNAPI can't express it, on LiteRT."""

    def __init__(
        self, subgraphs: Sequence[Subgraph], inputs: Mapping[str, Array], level: int, seed: int
    ) -> None:
        self._nnapi_values: dict[str, Array] = {}
        self._subgraphs, self._main = subgraphs, subgraphs[0]
        self._tensors = list(self._main.tensors)
        self._converter = NodeConverter(subgraphs, level)
        self._level, self._seed = level, seed
        self._activations = input_values(self._main, inputs, seed)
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
        with LiteRtProcess() as worker:
            layers = list(self._layers(worker))
        inputs = [self._tensors[index].name for index in self._main.inputs]
        outputs = [self._tensors[index].name for index in self._main.outputs]
        return Network(layers, outputs, self._nnapi_values, inputs=inputs, assumed=self._assumed)

    def _layers(self, worker: LiteRtProcess) -> Iterator[Layer]:
        for position, node in enumerate(self._main.nodes):
            if {*node.outputs} & {*self._main.outputs} or not widen_weights(node, self._tensors):
                graph, reason = self._run(node, worker)
                name, kind = layer_name(node, position, self._tensors), node.custom or node.kind
                not_delegated = refusal(node, self._tensors, self._level) if graph else ""
                # A builtin may have failed only because an assumed input shape is too small.
                is_in_doubt = self._assumed and not node.custom and RANDOM_RESULTS_NOTE in reason
                yield Layer(name, kind, graph, reason, not_delegated, not is_in_doubt, position)

    def _run(self, node: Node, worker: LiteRtProcess) -> tuple[Graph | None, str]:
        """Computes a node's outputs, and returns its graph or else the reason that it has none."""
        inputs = {i: self._value(i) for i in node.given if self._tensors[i].value is None}
        is_constant = bool(node.given) and (node.kind in SHAPE_QUERIES or not inputs)
        is_constant &= node.kind not in NEVER_FOLDED and not {*node.outputs} & {*self._main.outputs}
        graph, reason = None, ""
        try:
            graph, results = self._on_reference(node, inputs)
        except DamagedModelError:
            raise
        except FormatError as error:
            reason = str(error)
            try:
                results = self._on_litert(node, inputs, worker)
            except (RefusedError, ProcessDiedError):
                reason += RANDOM_RESULTS_NOTE
                results = [random_value(self._tensors[index], self._seed) for index in node.outputs]
                is_constant = False
        for index, value in zip(node.outputs, results, strict=True):
            self._bytes += value.nbytes
            limits.CASE_BYTES.check(self._bytes, "the size of the model's activations")
            self._activations[index] = value
            if is_constant:
                self._tensors[index] = self._tensors[index]._replace(value=value, shape=value.shape)
        self._changed_states |= {index for index in inputs if self._tensors[index].is_variable}
        return (None, FOLDED) if is_constant else (graph, reason)

    def _value(self, index: int) -> Array:
        if index not in self._activations:
            self._activations[index] = initial_state(self._tensors[index])
        return self._activations[index]

    def _on_reference(self, node: Node, inputs: Mapping[int, Array]) -> tuple[Graph, list[Array]]:
        for index in self._changed_states.intersection(inputs):
            name = self._tensors[index].name
            raise FormatError(f"it reads {name}, which an earlier layer changes")
        input_shapes = {index: value.shape for index, value in inputs.items()}
        graph, shapes = self._converter.layer(node, self._tensors, input_shapes)
        arguments = list(map(to_nnapi_data, graph.input_operands, inputs.values()))
        self._require_plausible(node, shapes)
        executor = Executor(timeout=TIMEOUT)
        with as_format_error(InvalidModelError, prefix="NNAPI doesn't allow it on these inputs: "):
            results = executor.execute(Model(graph), arguments)
        tensors = [self._tensors[index] for index in node.outputs]
        for tensor, result in zip(tensors, results, strict=True):
            is_unspecified = isinstance(executor.nondeterminism_of(result), Unspecified)
            if tensor.type == "int64" and is_unspecified:
                raise FormatError("its int64 result overflows NNAPI's int32 on these data")
        names = (operand.name for operand in (*graph.input_operands, *graph.output_operands))
        self._nnapi_values.update(zip(names, (*arguments, *results), strict=True))
        return graph, list(map(to_tflite_data, tensors, results, shapes))

    def _require_plausible(self, node: Node, shapes: Sequence[Shape]) -> None:
        """Refuses a result far larger than declared, which would take minutes to compute."""
        for index, shape in zip(node.outputs, shapes, strict=True):
            tensor = self._tensors[index]
            is_static = tensor.shape and -1 not in (tensor.signature or ()) and not self._is_resized
            if is_static and math.prod(shape) > max(UNCHECKED_SIZE, math.prod(tensor.shape)):
                sizes = f"{format_shape(shape)}, but is declared as {format_shape(tensor.shape)}"
                raise DamagedModelError(f"{tensor.name} comes out as {sizes}")

    def _on_litert(
        self, node: Node, inputs: Mapping[int, Array], worker: LiteRtProcess
    ) -> list[Array]:
        tensors = self._tensors.copy()
        if node.kind in SHAPE_QUERIES and inputs and len(node.outputs) == 1:
            with suppress(FormatError):  # This spares starting LiteRT.
                answer = SHAPE_QUERIES[node.kind](next(iter(inputs.values())))
                return [np.array(answer, tensors[node.outputs[0]].dtype)]
        if any(tensors[index].type not in NUMBER_TYPES for index in (*inputs, *node.outputs)):
            raise RefusedError("only numbers pass from one node to the next")
        for index, value in inputs.items():
            tensors[index] = tensors[index]._replace(shape=value.shape, signature=None)
        alone = Subgraph("main", tensors, [node], tuple(inputs), node.outputs).pruned()
        worker.load(encode_model([alone, *self._subgraphs[1:]]), "optimized", TIMEOUT)
        results = worker.run(list(inputs.values()), TIMEOUT)
        if [value.dtype.name for value in results] != [tensors[i].type for i in node.outputs]:
            raise RefusedError("its results aren't of the declared types")
        return results


WORKING_BYTES = 32
"""The memory that one element needs while it is generated and while the reference uses it."""


def input_values(main: Subgraph, given: Mapping[str, Array], seed: int) -> dict[int, Array]:
    """Returns the given or a random value for each input of the model, by its tensor's index."""
    tensors = {index: main.tensors[index] for index in main.inputs}
    names = [tensor.name for tensor in tensors.values()]
    for name in given.keys() - names:
        raise FormatError(f"the model has no input called {name}; it has {', '.join(names)}")
    return {
        index: _checked_input(tensor, given[tensor.name])
        if tensor.name in given
        else random_value(tensor, seed)
        for index, tensor in tensors.items()
    }


def _checked_input(tensor: Tensor, value: Array) -> Array:
    signature = tensor.signature or tensor.shape
    fits = value.ndim == len(signature) and all(
        size == declared or (declared == -1 and size)
        for size, declared in zip(value.shape, signature, strict=True)
    )
    if not fits or value.dtype.name != tensor.type:
        wanted, got = f"{tensor.type} {format_shape(signature)}", format_shape(value.shape)
        raise FormatError(f"the input {tensor.name} must be {wanted}, not {value.dtype.name} {got}")
    return value.astype(tensor.dtype)


def random_value(tensor: Tensor, seed: int) -> Array:
    """Returns floats from -1 to 1, any quantized values, or 0s and 1s for what may be indices."""
    if tensor.type not in NUMBER_TYPES:
        return np.zeros(0, np.uint8)  # NNAPI has no such type, so no layer's graph reads it.
    numbers = unit_uniform(stream_key(tensor.name, seed), np.arange(_size(tensor)))
    if tensor.dtype.kind in "fc":
        numbers = 2 * numbers - 1
    elif tensor.dtype.kind in "iu" and tensor.dtype.itemsize <= 2:
        numbers = np.floor(numbers * 256**tensor.dtype.itemsize) + np.iinfo(tensor.dtype).min
    else:
        numbers = numbers.round()
    return numbers.astype(tensor.dtype).reshape(tensor.shape)


def initial_state(tensor: Tensor) -> Array:
    """Returns the value that a variable tensor has before the first run, which stands for zero."""
    if tensor.type not in NUMBER_TYPES:
        return np.zeros(0)
    zero_point = np.array(tensor.quantization.zero_points[:1] or 0).astype(tensor.dtype)
    return np.resize(zero_point, _size(tensor)).reshape(tensor.shape)


def _size(tensor: Tensor) -> int:
    subject = f"the memory for {tensor.name}, of shape {format_shape(tensor.shape)},"
    limits.CASE_BYTES.check(math.prod(filter(None, tensor.shape)) * WORKING_BYTES, subject)
    return math.prod(tensor.shape)
