"""Decides where a job's tensors lie in the phone's memory, and names those a driver overran."""

from collections.abc import Iterator

from conformance.choices import Mode
from conformance.model import Array, Operand, Storage
from conformance.targets.android.backend import GuardViolation, buffer_size
from conformance.targets.android.shim.memory import (
    GUARD_BYTES,
    Pool,
    Region,
    describe_near,
    executions_of,
)
from conformance.targets.android.shim.records import ProtocolError
from conformance.targets.protocol import Job, StrayWrite, in_role

_PACKED_GUARD_BYTES = 64
_PREFERRED_ALIGNMENT = 64  # The most that NNAPI asks for by default.
_MAX_BYTES_COPIED_AT_ONCE = 128  # NNAPI keeps only a pointer to a larger constant.


class Layout:
    """A Layout gives each of a job's tensors a region, which is the same in all its executions.

    Each input and each output has a pool to itself, except in the mode OFFSETS.
    """

    def __init__(self, job: Job) -> None:
        self._mode = job.mode
        self.pools: list[Pool] = []
        main = job.model.main
        self.inputs = [
            None if value is None else self._tensor(operand, _size(operand, value), guard=0)
            for operand, value in zip(main.input_operands, job.inputs, strict=True)
        ]
        buffers = zip(*(execution.outputs for execution in executions_of(job)), strict=True)
        largest = [max(map(buffer_size, each)) for each in buffers]
        rooms = list(zip(main.output_operands, largest, strict=True))
        self.outputs = [self._tensor(*room, guard=GUARD_BYTES) for room in rooms]
        # The spares take the outputs of the execution that a fenced one waits for.
        spare_rooms = rooms if job.mode is Mode.FENCED else []
        self.spares = [self._tensor(*room, guard=GUARD_BYTES) for room in spare_rooms]
        # These are keyed by graph and operand. Those that NNAPI copies at once need no place.
        self.constants = {
            (graph, index): region
            for graph in job.model.graphs
            for index, operand in enumerate(graph.operands)
            if (region := self._constant(operand))
        }

    def _tensor(self, operand: Operand, size: int, guard: int) -> Region:
        pool = self._pool(is_shared=self._mode is not Mode.POINTERS, is_guarded=True)
        if self._mode is Mode.OFFSETS:
            guard = _PACKED_GUARD_BYTES if pool.used else GUARD_BYTES
        return self._place(pool, operand, size, guard)

    def _constant(self, operand: Operand) -> Region | None:
        if operand.value is None or operand.subgraph:
            return None
        size, is_shared = _size(operand, operand.value), operand.storage == Storage.SHARED
        if size <= _MAX_BYTES_COPIED_AT_ONCE and not is_shared:
            return None
        return self._place(self._pool(is_shared=is_shared, is_guarded=False), operand, size)

    def _place(self, pool: Pool, operand: Operand, size: int, gap: int = 0) -> Region:
        offset = pool.used + gap
        offset += -offset % _PREFERRED_ALIGNMENT
        if self._mode is Mode.OFFSETS:  # NNAPI demands an element's alignment, and no more.
            offset += operand.type.dtype.itemsize
        pool.used = offset + size
        return Region(pool.index, offset, size)

    def _pool(self, *, is_shared: bool, is_guarded: bool) -> Pool:
        """Returns a pool of this kind. Only a guarded one is new each time, unless in OFFSETS."""
        if not is_guarded or self._mode is Mode.OFFSETS:
            for pool in self.pools:
                if (pool.is_shared, pool.is_guarded) == (is_shared, is_guarded):
                    return pool
        self.pools.append(Pool(len(self.pools), is_shared, is_guarded))
        return self.pools[-1]


def _size(operand: Operand, value: Array) -> int:
    return value.size * operand.type.dtype.itemsize


def describe_violation(job: Job, violation: GuardViolation) -> StrayWrite:
    """Places a guard violation by the nearest tensor."""
    if violation.execution > len(job.repeats):
        raise ProtocolError("there is no such execution")
    return describe_near(_tensors(job, violation.execution), violation)


def _tensors(job: Job, execution: int) -> Iterator[tuple[str, Region]]:
    layout, main = Layout(job), job.model.main
    buffers = executions_of(job)[execution].outputs
    for operand, room, buffer in zip(main.output_operands, layout.outputs, buffers, strict=True):
        yield in_role("output", operand.name), room._replace(size=buffer_size(buffer))
    for operand, spare in zip(main.output_operands, layout.spares, strict=False):
        yield in_role("output", operand.name), spare
    for operand, region in zip(main.input_operands, layout.inputs, strict=True):
        if region:
            yield in_role("input", operand.name), region
    for (graph, index), region in layout.constants.items():
        yield in_role("constant", graph.operands[index].name), region
