"""Jobs as the shim reads them. device/README.md has the layout."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import BinaryIO

import numpy as np

from conformance.choices import Mode, Preference
from conformance.model import Array, Graph, Operand, Shape
from conformance.ops import OPERATIONS
from conformance.targets.android.layout import Layout, Region, buffer_size, executions_of
from conformance.targets.protocol import Job, Repeat

PROTOCOL_VERSION = 2  # Also in device/src/protocol.h.
_MODES = {mode: number for number, mode in enumerate(Mode)}  # So are these, in the same order.
_PREFERENCES = {None: 2**32 - 1} | {each: number for number, each in enumerate(Preference)}


class _Source(IntEnum):
    VARIABLE = 0
    OMITTED = 1
    COPY = 2
    POOL = 3
    GRAPH = 4


class _InputKind(IntEnum):
    OMITTED = 0
    AS_DECLARED = 1
    WITH_TYPE = 2


def write_batch(file: BinaryIO, accelerator: bytes, jobs: Sequence[bytes]) -> None:
    """An empty `accelerator` leaves the jobs unpinned."""
    file.write(_words(PROTOCOL_VERSION, len(accelerator)) + accelerator + _words(len(jobs)))
    for job in jobs:
        file.write(_words(len(job)))
        file.write(job)


def encode_job(job: Job) -> bytes:
    """Raises ValueError if the job holds a number that NNAPI's C types can't."""
    try:
        return _JobEncoder(job).encode()
    except (struct.error, OverflowError) as error:
        raise ValueError(f"a number in the model doesn't fit NNAPI's types: {error}") from None


class _JobEncoder:
    """Equal values are sent once, however many inputs, executions and constants hold them."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._layout = Layout(job)
        self._values: dict[bytes, int] = {}

    def encode(self) -> bytes:
        job, layout, main = self._job, self._layout, self._job.model.main
        has_open_outputs = not all(each.is_fully_specified for each in main.output_operands)
        lists = [
            [_words(pool.size, pool.is_shared, pool.is_guarded) for pool in layout.pools],
            [self._graph(graph) for graph in job.model.graphs],
            list(map(_input, main.input_operands, job.inputs, layout.inputs)),
            [_words(*region) for region in layout.outputs],
            [_words(*region) for region in layout.spares],
            [self._execution(execution) for execution in executions_of(job)],
        ]
        header = _words(_MODES[job.mode], _PREFERENCES[job.preference], has_open_outputs)
        return b"".join([header, *map(_list, [list(map(_blob, self._values)), *lists])])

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
            _words(OPERATIONS[operation.name].code)
            + _counted(operation.inputs)
            + _counted(operation.outputs)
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
            return _words(_Source.GRAPH, self._job.model.graphs.index(operand.subgraph))
        if operand.value is None:
            return _words(_Source.OMITTED if operand.omitted else _Source.VARIABLE)
        if region:
            return _words(_Source.POOL, *region, self._value(operand, operand.value))
        return _words(_Source.COPY) + _blob(_raw(operand, operand.value))


def _input(operand: Operand, value: Array | None, region: Region | None) -> bytes:
    if value is None or region is None:
        return _words(_InputKind.OMITTED)
    if operand.is_fully_specified:
        return _words(_InputKind.AS_DECLARED, *region)
    return _words(_InputKind.WITH_TYPE) + _type(operand, value.shape) + _words(*region)


def _raw(operand: Operand, value: Array) -> bytes:
    return np.asarray(value, operand.type.dtype).tobytes()


def _type(operand: Operand, shape: Shape) -> bytes:
    scale, zero_point = operand.quantization.scale, operand.quantization.zero_point
    return struct.pack("<ifi", operand.type, scale, zero_point) + _counted(shape)


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def _counted(words: Sequence[int]) -> bytes:
    return _words(len(words), *words)


def _list(items: Sequence[bytes]) -> bytes:
    return b"".join([_words(len(items)), *items])


def _blob(data: bytes) -> bytes:
    return b"".join([_words(len(data)), data, bytes(-len(data) % 4)])
