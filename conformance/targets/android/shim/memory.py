"""Defines the pools in which a job's tensors lie, and says where a driver wrote outside them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from conformance.targets.android.backend import GuardViolation
from conformance.targets.android.shim.records import ProtocolError
from conformance.targets.protocol import Job, Repeat, StrayWrite

GUARD_BYTES = 4096  # A page: more than any vector or tile, and it keeps what follows aligned.


class Region(NamedTuple):
    pool: int
    offset: int
    size: int


@dataclass
class Pool:
    """A Pool is one piece of memory. In a guarded one, the shim checks all but the tensors."""

    index: int
    is_shared: bool
    is_guarded: bool
    used: int = 0

    @property
    def size(self) -> int:
        return max(self.used + GUARD_BYTES * self.is_guarded, 1)


def executions_of(job: Job) -> list[Repeat]:
    return [Repeat(job.inputs, job.outputs), *job.repeats]


def describe_near(tensors: Iterable[tuple[str, Region]], violation: GuardViolation) -> StrayWrite:
    """Places a guard violation by the nearest of these tensors."""
    nearby = [each for each in tensors if each[1].pool == violation.pool]
    if not nearby:
        raise ProtocolError("there is no such pool")
    name, region = min(nearby, key=lambda tensor: _distance(violation, tensor[1]))
    first, last = violation.first - region.offset, violation.last - region.offset
    return StrayWrite(name, region.size, first, last, violation.changed)


def _distance(violation: GuardViolation, region: Region) -> int:
    """Returns how far the nearer end of the changes is from a region: 0 inside, 1 beside it."""
    last = region.offset + region.size - 1
    return min(max(0, end - last, region.offset - end) for end in (violation.first, violation.last))
