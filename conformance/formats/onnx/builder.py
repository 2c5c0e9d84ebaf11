"""Builds the NNAPI graph for one ONNX node."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.onnx.values import (
    HIGHEST_RANK,
    PLAIN,
    Origin,
    UnsupportedError,
    Value,
    nnapi_shape,
    type_of,
)
from conformance.graphs.builder import DeclaredOutput, GraphBuilder
from conformance.graphs.edit import producers_of, pruned
from conformance.model import LITERT_ONLY, UNQUANTIZED, Graph, Model, Quantization
from conformance.reference import Executor

VALUE_PRESERVING = {
    *("RESHAPE", "TRANSPOSE", "CONCATENATION", "SPLIT", "SLICE", "STRIDED_SLICE", "GATHER"),
    *("TILE", "PAD", "PAD_V2", "MIRROR_PAD", "DEPTH_TO_SPACE", "SPACE_TO_DEPTH", "SELECT"),
    *("RESIZE_NEAREST_NEIGHBOR", "MAXIMUM", "MINIMUM", "MAX_POOL_2D", "REDUCE_MAX", "REDUCE_MIN"),
    "TOPK_V2",
}
"""These operations only select among stored values, so any quantization suits them."""
COMPARISONS = {"EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"}
INDEX_OUTPUTS = {"ARGMAX": 0, "ARGMIN": 0, "TOPK_V2": 1}


class ResultType(NamedTuple):
    """A ResultType gives the type of a result, where that doesn't follow from the inputs."""

    dtype: np.dtype[Any]
    quantization: Quantization | None = None


class NodeBuilder:
    """Adds NNAPI operations on `Value`s to one layer's graph.

    `known` has the tensors that the layer may read, by name.
    """

    def __init__(self, name: str, known: Mapping[str, Value], feature_level: int) -> None:
        self.feature_level = feature_level
        self.version = 0
        """The opset of the node that is being converted."""
        self.output_count = 0
        self._name = name
        self._known = known
        self._graph = GraphBuilder()
        self._inputs: dict[str, int] = {}

    @property
    def is_for_litert(self) -> bool:
        """Whether the layer goes to LiteRT, so that a rule may use a builtin that NNAPI lacks."""
        return self.feature_level == LITERT_ONLY

    def op(
        self, name: str, *inputs: Value, into: ResultType | None = None, **params: object
    ) -> Value:
        return self.multi_output_op(name, 1, *inputs, into=into, **params)[0]

    def elementwise(
        self, name: str, *inputs: Value, into: ResultType | None = None, **params: object
    ) -> Value:
        """Adds an element-wise operation on tensors of any rank."""
        shape = np.broadcast_shapes(*(value.shape for value in inputs))
        views = _merged(inputs, shape) if len(shape) > HIGHEST_RANK else inputs
        return self.op(name, *views, into=into, **params).reshaped(*shape)

    def multi_output_op(
        self, name: str, count: int, *inputs: Value, into: ResultType | None = None, **params: Any
    ) -> list[Value]:
        """Adds an operation with `count` outputs, or computes it now if it reads constants only."""
        if inputs and all(value.is_constant for value in inputs):
            scratch = NodeBuilder(self._name, {}, self.feature_level)
            results = scratch._add(name, count, inputs, into, params)
            graph = scratch._graph.graph([scratch._operand(each) for each in results])
            computed = Executor().execute(Model(graph), [])
            return [each.like(data) for each, data in zip(results, computed, strict=True)]
        return self._add(name, count, inputs, into, params)

    def from_bool(self, mask: Value, dtype: np.typing.DTypeLike = np.float32) -> Value:
        ones, zeros = (Value.of(np.full(mask.shape, each, dtype)) for each in (1, 0))
        return self.elementwise("SELECT", mask, ones, zeros)

    def to_bool(self, numbers: Value) -> Value:
        return self.elementwise("NOT_EQUAL", numbers, numbers.like(0))

    def finish(self, outputs: Mapping[str, Value]) -> Graph:
        """Returns the graph with these outputs. One that no operation writes is copied."""
        indexes: list[int] = []
        for value in outputs.values():
            index = self._operand(value.reshaped(*nnapi_shape(value.shape)))
            if index in (*indexes, *self._graph.inputs) or value.is_constant:
                index = self._operand(self._copy(self._result(index, value.dtype)))
            indexes.append(index)
        for name, index in zip(outputs, indexes, strict=True):
            self._graph.operands[index] = self._graph.operands[index]._replace(name=name)
        return without_unused(self._graph.graph(indexes))

    def _add(
        self,
        name: str,
        count: int,
        inputs: Sequence[Value],
        into: ResultType | None,
        params: Mapping[str, object],
    ) -> list[Value]:
        for empty in (each.name or "a tensor" for each in inputs if not each.size):
            raise UnsupportedError(f"{empty} is empty, and NNAPI takes no empty input")
        data = inputs[1:] if name == "SELECT" else inputs
        if name in VALUE_PRESERVING and data[0].dtype == bool:  # NNAPI can't move bool data.
            numbers = [self.from_bool(each) if each.dtype == bool else each for each in data]
            carried = [*inputs[: len(inputs) - len(data)], *numbers]
            return list(map(self.to_bool, self._add(name, count, carried, None, params)))
        if into is None and any(value.is_8_bit for value in inputs):
            inputs, into = self._with_shared_scale(name, inputs, data[0])
        stated = inferred = DeclaredOutput(f"{self._name}.{name.lower()}")
        if into:
            stated = DeclaredOutput(inferred.name, type_of(into.dtype), into.quantization)
        wanted = [inferred if at == INDEX_OUTPUTS.get(name) else stated for at in range(count)]
        indexes = self._graph.add(name, list(map(self._operand, inputs)), wanted, params)
        integer = into.dtype if into else data[0].dtype
        return [
            self._result(index, np.dtype(np.int64) if at == INDEX_OUTPUTS.get(name) else integer)
            for at, index in enumerate(indexes)
        ]

    def _with_shared_scale(
        self, name: str, inputs: Sequence[Value], first: Value
    ) -> tuple[list[Value], ResultType | None]:
        """Gives all 8-bit inputs one quantization. Any will do, since in ONNX they have none."""
        if name not in {*VALUE_PRESERVING, *COMPARISONS, *INDEX_OUTPUTS}:
            raise UnsupportedError("NNAPI has no plain arithmetic on 8-bit integers: it saturates")
        shared = next((each.quantization for each in inputs if each.quantization), PLAIN)
        alike = [replace(each, quantization=shared) if each.is_8_bit else each for each in inputs]
        return alike, ResultType(first.dtype, shared) if name in VALUE_PRESERVING else None

    def _result(self, index: int, integer: np.dtype[Any]) -> Value:
        """Returns an operand as a value. `integer` says whether its int32 stands for int64."""
        operand = self._graph.operands[index]
        assert operand.shape is not None
        is_wide = operand.type.dtype == np.int32 and integer == np.int64
        dtype = integer if is_wide else operand.type.dtype
        quantization = operand.quantization if operand.type.is_quantized else None
        return Value("", operand.shape, dtype, Origin.VARIABLE, None, quantization, index)

    def _operand(self, value: Value) -> int:
        """Returns a value's operand, after adding any CAST or RESHAPE that its view needs."""
        if value.rank > HIGHEST_RANK:
            raise UnsupportedError(f"NNAPI can't do this to a tensor of rank {value.rank}")
        if value.is_constant:
            name = value.name or f"{self._name}.constant"
            return self._graph.constant(name, value.type, value.nnapi_data(), _quantization(value))
        index = self._input(value) if value.index is None else value.index
        real = self._result(index, value.dtype)
        if value.is_8_bit and value.quantization not in (None, real.quantization):
            real = self.op("CAST", real, into=ResultType(value.dtype, value.quantization))
        if real.shape != nnapi_shape(value.shape):
            real = self.op("RESHAPE", real, shape=list(nnapi_shape(value.shape)))
        assert real.index is not None
        return real.index

    def _input(self, view: Value) -> int:
        """Returns a graph input. An 8-bit one without a scale takes that of its first reader."""
        if view.name not in self._inputs:
            whole = self._known[view.name]
            quantization = whole.quantization or _quantization(view)
            shape = whole.nnapi_data().shape
            self._inputs[view.name] = self._graph.input(view.name, whole.type, shape, quantization)
        return self._inputs[view.name]

    def _copy(self, value: Value) -> Value:
        """Copies a value with the oldest operation that takes its type."""
        if value.dtype == bool:
            return self.op("LOGICAL_OR", value, value)
        if value.is_float or value.is_8_bit:
            return self.op("RESHAPE", value, shape=list(value.shape))
        return self.op("CAST", value)


def _quantization(value: Value) -> Quantization:
    return value.quantization or (PLAIN if value.is_8_bit else UNQUANTIZED)


def _merged(values: Sequence[Value], shape: Sequence[int]) -> list[Value]:
    """Lowers the rank by merging neighbouring dimensions that broadcast alike."""
    shapes = [(1,) * (len(shape) - value.rank) + value.shape for value in values]
    axes = [axis for axis, size in enumerate(shape) if size != 1]
    runs = [list(run) for _, run in groupby(axes, lambda a: [each[a] == 1 for each in shapes])]
    return [
        value.reshaped(*(prod(full[axis] for axis in run) for run in runs))
        for value, full in zip(values, shapes, strict=True)
    ]


def without_unused(graph: Graph) -> Graph:
    """Removes the operations and operands that the outputs don't need, and even such inputs."""
    read = {index for each in producers_of(graph, graph.outputs) for index in each.inputs}
    return pruned(replace(graph, inputs=tuple(index for index in graph.inputs if index in read)))
