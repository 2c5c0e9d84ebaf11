"""Encodes a job for the shim's NNAPI backend. device/README.md describes the layout."""

import struct

import numpy as np

from conformance.choices import Mode, Preference
from conformance.model import Array, Graph, Operand, Shape
from conformance.ops import OPERATIONS
from conformance.targets.android.backend import Pieces
from conformance.targets.android.nnapi.memory import Layout
from conformance.targets.android.shim.encoding import SharedPart, blob, counted_words, listed, words
from conformance.targets.android.shim.memory import Region, executions_of
from conformance.targets.protocol import Job, Repeat

# device/src/nnapi/model.h has the same numbers.
_MODES = {mode: number for number, mode in enumerate(Mode)}
_PREFERENCES = {None: 2**32 - 1} | {each: number for number, each in enumerate(Preference)}
_VARIABLE, _OMITTED, _COPY, _POOL, _GRAPH = range(5)  # Where an operand's value comes from.


def encode_job(job: Job) -> Pieces:
    """Returns a job's bytes. Raises ValueError if a number in it doesn't fit NNAPI's C types."""
    try:
        return _JobEncoder(job).encode()
    except (struct.error, OverflowError) as error:
        raise ValueError(f"a number in the model doesn't fit NNAPI's types: {error}") from None


class _JobEncoder:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._layout = Layout(job)
        self._shared = SharedPart(job.extra_executions)

    def encode(self) -> Pieces:
        job, layout, main = self._job, self._layout, self._job.model.main
        has_open_outputs = not all(each.is_fully_specified for each in main.output_operands)
        graphs = [self._graph(graph) for graph in job.model.graphs]
        for execution in executions_of(job):
            self._add_run(execution)
        return [
            *self._shared.encode(layout.pools, layout.inputs, layout.outputs, layout.spares),
            words(_MODES[job.mode], _PREFERENCES[job.preference], has_open_outputs),
            listed(graphs),
            listed(list(map(_input_type, main.input_operands, job.inputs))),
        ]

    def _add_run(self, execution: Repeat) -> None:
        inputs = zip(self._job.model.main.input_operands, execution.inputs, strict=True)
        values = [None if value is None else _typed(operand, value) for operand, value in inputs]
        self._shared.add_run(values, execution.outputs)

    def _graph(self, graph: Graph) -> bytes:
        operations = [
            words(_code(operation.name))
            + counted_words(operation.inputs)
            + counted_words(operation.outputs)
            for operation in graph.operations
        ]
        operands = [
            self._operand(operand, self._layout.constants.get((graph, index)))
            for index, operand in enumerate(graph.operands)
        ]
        return (
            listed(operands)
            + listed(operations)
            + counted_words(graph.inputs)
            + counted_words(graph.outputs)
            + words(self._job.model.relaxed and graph is self._job.model.main)
        )

    def _operand(self, operand: Operand, region: Region | None) -> bytes:
        dimension, scales = operand.quantization.channel_dim, operand.quantization.channel_scales
        channels = struct.pack(f"<II{len(scales)}f", dimension, len(scales), *scales)
        return _type(operand, operand.shape or ()) + channels + self._source(operand, region)

    def _source(self, operand: Operand, region: Region | None) -> bytes:
        if operand.subgraph:
            return words(_GRAPH, self._job.model.graphs.index(operand.subgraph))
        if operand.value is None:
            return words(_OMITTED if operand.omitted else _VARIABLE)
        if region:
            return words(_POOL, self._shared.add_constant(region, _typed(operand, operand.value)))
        return words(_COPY) + blob(_typed(operand, operand.value).tobytes())


def _input_type(operand: Operand, value: Array | None) -> bytes:
    """Encodes an input's real type, which NNAPI needs if the model leaves its shape open."""
    if value is None or operand.is_fully_specified:
        return words(False)
    return words(True) + _type(operand, value.shape)


def _typed(operand: Operand, value: Array) -> Array:
    return np.asarray(value, operand.type.dtype)


def _type(operand: Operand, shape: Shape) -> bytes:
    scale, zero_point = operand.quantization.scale, operand.quantization.zero_point
    return struct.pack("<ifi", operand.type, scale, zero_point) + counted_words(shape)


def _code(operation: str) -> int:
    code = OPERATIONS[operation].code
    assert code is not None, "a case that NNAPI can't express is skipped before it is encoded"
    return code
