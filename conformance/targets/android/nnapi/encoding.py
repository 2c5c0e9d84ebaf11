"""Encodes a job for the shim's NNAPI backend. device/README.md describes the layout."""

import struct
from collections.abc import Sequence

import numpy as np

from conformance.choices import Mode, Preference
from conformance.model import Array, Graph, Operand, Shape
from conformance.ops import OPERATIONS
from conformance.targets.android.backend import buffer_size
from conformance.targets.android.nnapi.memory import Layout, Region, executions_of
from conformance.targets.protocol import Job, Repeat

# device/src/nnapi/model.h has the same numbers.
_MODES = {mode: number for number, mode in enumerate(Mode)}
_PREFERENCES = {None: 2**32 - 1} | {each: number for number, each in enumerate(Preference)}
_VARIABLE, _OMITTED, _COPY, _POOL, _GRAPH = range(5)  # Where an operand's value comes from.


def encode_job(job: Job) -> bytes:
    """Returns a job's bytes. Raises ValueError if a number in it doesn't fit NNAPI's C types."""
    try:
        return _JobEncoder(job).encode()
    except (struct.error, OverflowError) as error:
        raise ValueError(f"a number in the model doesn't fit NNAPI's types: {error}") from None


class _JobEncoder:
    """Encodes one job. Equal values are sent once, however many tensors and runs hold them."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._layout = Layout(job)
        self._values: dict[bytes, int] = {}
        self._constants: list[bytes] = []

    def encode(self) -> bytes:
        job, layout, main = self._job, self._layout, self._job.model.main
        has_open_outputs = not all(each.is_fully_specified for each in main.output_operands)
        graphs = [self._graph(graph) for graph in job.model.graphs]
        runs = [self._execution(execution) for execution in executions_of(job)]
        parts = [
            _list([_blob(value) for value in self._values]),
            _list([_words(pool.size, pool.is_shared, pool.is_guarded) for pool in layout.pools]),
            _list(self._constants),
            _list([_words(True, *region) if region else _words(False) for region in layout.inputs]),
            _list([_words(*region) for region in layout.outputs]),
            _list([_words(*region) for region in layout.spares]),
            _list(runs),
            _words(_MODES[job.mode], _PREFERENCES[job.preference], has_open_outputs),
            _list(graphs),
            _list(list(map(_input_type, main.input_operands, job.inputs))),
        ]
        return b"".join(parts)

    def _value(self, operand: Operand, value: Array) -> int:
        return self._values.setdefault(_raw(operand, value), len(self._values))

    def _execution(self, execution: Repeat) -> bytes:
        inputs = zip(self._job.model.main.input_operands, execution.inputs, strict=True)
        return _words(
            *(0 if value is None else self._value(operand, value) for operand, value in inputs),
            *map(buffer_size, execution.outputs),
            *(buffer.poison for buffer in execution.outputs),
        )

    def _graph(self, graph: Graph) -> bytes:
        operations = [
            _words(_code(operation.name)) + _counted(operation.inputs) + _counted(operation.outputs)
            for operation in graph.operations
        ]
        operands = [
            self._operand(operand, self._layout.constants.get((graph, index)))
            for index, operand in enumerate(graph.operands)
        ]
        return (
            _list(operands)
            + _list(operations)
            + _counted(graph.inputs)
            + _counted(graph.outputs)
            + _words(self._job.model.relaxed and graph is self._job.model.main)
        )

    def _operand(self, operand: Operand, region: Region | None) -> bytes:
        dimension, scales = operand.quantization.channel_dim, operand.quantization.channel_scales
        channels = struct.pack(f"<II{len(scales)}f", dimension, len(scales), *scales)
        return _type(operand, operand.shape or ()) + channels + self._source(operand, region)

    def _source(self, operand: Operand, region: Region | None) -> bytes:
        if operand.subgraph:
            return _words(_GRAPH, self._job.model.graphs.index(operand.subgraph))
        if operand.value is None:
            return _words(_OMITTED if operand.omitted else _VARIABLE)
        if region:
            self._constants.append(_words(*region, self._value(operand, operand.value)))
            return _words(_POOL, len(self._constants) - 1)
        return _words(_COPY) + _blob(_raw(operand, operand.value))


def _input_type(operand: Operand, value: Array | None) -> bytes:
    """Encodes an input's real type, which NNAPI needs if the model leaves its shape open."""
    if value is None or operand.is_fully_specified:
        return _words(False)
    return _words(True) + _type(operand, value.shape)


def _raw(operand: Operand, value: Array) -> bytes:
    return np.asarray(value, operand.type.dtype).tobytes()


def _type(operand: Operand, shape: Shape) -> bytes:
    scale, zero_point = operand.quantization.scale, operand.quantization.zero_point
    return struct.pack("<ifi", operand.type, scale, zero_point) + _counted(shape)


def _code(operation: str) -> int:
    code = OPERATIONS[operation].code
    assert code is not None, "a case that NNAPI can't express is skipped before it is encoded"
    return code


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def _counted(words: Sequence[int]) -> bytes:
    return _words(len(words), *words)


def _list(items: Sequence[bytes]) -> bytes:
    return b"".join([_words(len(items)), *items])


def _blob(data: bytes) -> bytes:
    return b"".join([_words(len(data)), data, bytes(-len(data) % 4)])
