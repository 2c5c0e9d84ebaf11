"""Puts a TRESPASS record into words, naming the tensor."""

from collections.abc import Iterator
from typing import NamedTuple

from conformance.targets.android.layout import Layout, Region, buffer_size, executions_of
from conformance.targets.android.records import GarbledError
from conformance.targets.protocol import Job, in_role


class Trespass(NamedTuple):
    """`changed` bytes of a pool, from offset `first` to `last`, after one of a job's executions."""

    execution: int
    pool: int
    first: int
    last: int
    changed: int


def describe(trespass: Trespass, job: Job) -> str:
    if trespass.execution > len(job.repeats):
        raise GarbledError("there is no such execution")
    nearby = [each for each in _tensors(job, trespass.execution) if each[1].pool == trespass.pool]
    if not nearby:
        raise GarbledError("there is no such pool")
    name, region = min(nearby, key=lambda tensor: _distance(trespass, tensor[1]))
    amount = _bytes(trespass.changed)
    before, after = region.offset - trespass.first, trespass.first - region.offset - region.size
    if before > 0:
        return f"wrote {amount} outside {name}, from {_bytes(before)} before its start"
    if after >= 0:
        return f"wrote {amount} past the end of {name}" + f", {_bytes(after)} on" * bool(after)
    if name.startswith("output"):
        return f"wrote {amount} of {name} after the execution had ended"
    return f"changed {amount} of {name}"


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


def _distance(trespass: Trespass, region: Region) -> int:
    """From the nearer end of the changes to the region: 0 inside it, and 1 just beside it."""
    last = region.offset + region.size - 1
    return min(max(0, end - last, region.offset - end) for end in (trespass.first, trespass.last))


def _bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count:,} bytes"
