"""Where a job's tensors lie in the phone's memory, and the guards around them."""

from dataclasses import dataclass
from typing import NamedTuple

from conformance.choices import Mode
from conformance.model import Array, Operand, Storage
from conformance.targets.protocol import Job, OutputBuffer, Repeat

GUARD_BYTES = 4096  # A page: more than any vector or tile, and it keeps what follows aligned.
_PACKED_GUARD_BYTES = 64
_PREFERRED_ALIGNMENT = 64  # The most that NNAPI asks for by default.
_MAX_BYTES_COPIED_AT_ONCE = 128  # NNAPI keeps only a pointer to a larger constant.


class Region(NamedTuple):
    pool: int
    offset: int
    size: int


@dataclass
class Pool:
    """One piece of memory. The shim watches all of a guarded one that is no tensor."""

    index: int
    is_shared: bool
    is_guarded: bool
    used: int = 0

    @property
    def size(self) -> int:
        return max(self.used + GUARD_BYTES * self.is_guarded, 1)


def executions_of(job: Job) -> list[Repeat]:
    return [Repeat(job.inputs, job.outputs), *job.repeats]


def buffer_size(buffer: OutputBuffer) -> int:
    """NNAPI takes a length of 0 for an omitted output, so an empty one gets a byte."""
    return buffer.size or 1


class Layout:
    """The same for all of a job's executions, so an output has room for its largest buffer.

    Each input and each output has a pool to itself, except in the mode OFFSETS.
    """

    def __init__(self, job: Job) -> None:
        self._mode = job.mode
        self._common: dict[tuple[bool, bool], Pool] = {}
        self.pools: list[Pool] = []
        main = job.model.main
        self.inputs = [
            None if value is None else self._tensor(operand, _size(operand, value), guard=0)
            for operand, value in zip(main.input_operands, job.inputs, strict=True)
        ]
        buffers = zip(*(execution.outputs for execution in executions_of(job)), strict=True)
        rooms = list(zip(main.output_operands, map(_largest, buffers), strict=True))
        self.outputs = [self._tensor(*room, guard=GUARD_BYTES) for room in rooms]
        # For the outputs of the execution that a fenced one waits for.
        spare_rooms = rooms if job.mode is Mode.FENCED else []
        self.spares = [self._tensor(*room, guard=GUARD_BYTES) for room in spare_rooms]
        # By graph and operand. Those that NNAPI copies at once need no place.
        self.constants = {
            (graph, index): region
            for graph in job.model.graphs
            for index, operand in enumerate(graph.operands)
            if (region := self._constant(operand))
        }

    def _tensor(self, operand: Operand, size: int, guard: int) -> Region:
        if self._mode is Mode.OFFSETS:
            pool = self._common_pool(is_shared=True, is_guarded=True)
            return self._place(
                pool, operand, size, _PACKED_GUARD_BYTES if pool.used else GUARD_BYTES
            )
        pool = self._new_pool(is_shared=self._mode is not Mode.POINTERS, is_guarded=True)
        return self._place(pool, operand, size, guard)

    def _constant(self, operand: Operand) -> Region | None:
        if operand.value is None or operand.subgraph:
            return None
        size, is_shared = _size(operand, operand.value), operand.storage == Storage.SHARED
        if size <= _MAX_BYTES_COPIED_AT_ONCE and not is_shared:
            return None
        return self._place(self._common_pool(is_shared=is_shared, is_guarded=False), operand, size)

    def _place(self, pool: Pool, operand: Operand, size: int, gap: int = 0) -> Region:
        offset = pool.used + gap
        offset += -offset % _PREFERRED_ALIGNMENT
        if self._mode is Mode.OFFSETS:  # NNAPI demands an element's alignment, and no more.
            offset += operand.type.dtype.itemsize
        pool.used = offset + size
        return Region(pool.index, offset, size)

    def _new_pool(self, *, is_shared: bool, is_guarded: bool) -> Pool:
        self.pools.append(Pool(len(self.pools), is_shared, is_guarded))
        return self.pools[-1]

    def _common_pool(self, *, is_shared: bool, is_guarded: bool) -> Pool:
        key = is_shared, is_guarded
        if key not in self._common:
            self._common[key] = self._new_pool(is_shared=is_shared, is_guarded=is_guarded)
        return self._common[key]


def _size(operand: Operand, value: Array) -> int:
    return value.size * operand.type.dtype.itemsize


def _largest(buffers: tuple[OutputBuffer, ...]) -> int:
    return max(map(buffer_size, buffers))
