"""Jobs as the shim reads them. device/README.md has the layout."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import BinaryIO

import numpy as np

from conformance.model import Array, Graph, Operand, Shape, Storage
from conformance.ops import OPERATIONS
from conformance.targets.protocol import Job, OutputBuffer

PROTOCOL_VERSION = 1  # Also in device/src/protocol.h.
_CONSTANT_ALIGNMENT = 64  # The most that NNAPI asks for by default.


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


def buffer_size(operand: Operand, buffer: OutputBuffer) -> int:
    """NNAPI takes a length of 0 for an omitted output, so an empty one gets one element."""
    return buffer.size or operand.type.dtype.itemsize


class _JobEncoder:
    """Shared constants lie in one pool. Each input and output has a pool to itself."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._constants = bytearray()
        self._pools: list[bytes] = []
        self._has_shared_constants = False

    def encode(self) -> bytes:
        job, main = self._job, self._job.model.main
        inputs = [self._input(*pair) for pair in zip(main.input_operands, job.inputs, strict=True)]
        outputs = [
            self._whole_pool(buffer_size(operand, buffer), fill=buffer.poison)
            for operand, buffer in zip(main.output_operands, job.outputs, strict=True)
        ]
        graphs = [self._graph(graph) for graph in job.model.graphs]
        if self._has_shared_constants:
            self._whole_pool(len(self._constants) or 1, bytes(self._constants))
        return b"".join(map(_list, (self._pools, graphs, inputs, outputs)))

    def _input(self, operand: Operand, value: Array | None) -> bytes:
        if value is None:
            return _words(_InputKind.OMITTED)
        contents = _raw(operand, value)
        region = self._whole_pool(len(contents), contents)
        if operand.is_fully_specified:
            return _words(_InputKind.AS_DECLARED) + region
        return _words(_InputKind.WITH_TYPE) + _type(operand, value.shape) + region

    def _whole_pool(self, size: int, contents: bytes = b"", fill: int = 0) -> bytes:
        """Adds a pool, and gives the region that covers it."""
        self._pools.append(_words(size, fill) + _blob(contents))
        return _words(len(self._pools) - 1, 0, size)

    def _graph(self, graph: Graph) -> bytes:
        operations = [
            _words(OPERATIONS[operation.name].code)
            + _counted(operation.inputs)
            + _counted(operation.outputs)
            for operation in graph.operations
        ]
        return (
            _list([self._operand(operand) for operand in graph.operands])
            + _list(operations)
            + _counted(graph.inputs)
            + _counted(graph.outputs)
            + _words(self._job.model.relaxed and graph is self._job.model.main)
        )

    def _operand(self, operand: Operand) -> bytes:
        dimension, scales = operand.quantization.channel_dim, operand.quantization.channel_scales
        channels = struct.pack(f"<II{len(scales)}f", dimension, len(scales), *scales)
        return _type(operand, operand.shape or ()) + channels + self._source(operand)

    def _source(self, operand: Operand) -> bytes:
        if operand.subgraph:
            return _words(_Source.GRAPH, self._job.model.graphs.index(operand.subgraph))
        if operand.value is None:
            return _words(_Source.OMITTED if operand.omitted else _Source.VARIABLE)
        contents = _raw(operand, operand.value)
        if operand.storage == Storage.COPY:
            return _words(_Source.COPY) + _blob(contents)
        self._has_shared_constants = True
        self._constants += bytes(-len(self._constants) % _CONSTANT_ALIGNMENT)
        offset = len(self._constants)
        self._constants += contents
        # Their pool is added next, after those of the inputs and outputs.
        return _words(_Source.POOL, len(self._pools), offset, len(contents))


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
