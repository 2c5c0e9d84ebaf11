"""Encodes the part of a job that all backends share. device/README.md describes the layout."""

import struct
from collections.abc import Sequence

import numpy as np

from conformance.model import Array
from conformance.targets.android.backend import Pieces, buffer_size
from conformance.targets.android.shim.memory import Pool, Region
from conformance.targets.protocol import OutputBuffer

MOST_COPIED_BYTES = 2**16


class SharedPart:
    """A SharedPart sends a value once, however many tensors and runs hold it."""

    def __init__(self, timed_count: int) -> None:
        self._timed_count = timed_count
        self._values: Pieces = []
        self._indices: dict[bytes | int, int] = {}  # By the bytes, or by a large array's `id`.
        self._large: list[Array] = []  # Holding an array keeps its `id` unique.
        self._constants: list[bytes] = []
        self._runs: list[bytes] = []

    def add_constant(self, region: Region, value: Array) -> int:
        self._constants.append(words(*region, self._index(value)))
        return len(self._constants) - 1

    def add_run(self, inputs: Sequence[Array | None], outputs: Sequence[OutputBuffer]) -> None:
        values = [0 if value is None else self._index(value) for value in inputs]
        poisons = [buffer.poison for buffer in outputs]
        self._runs.append(words(*values, *map(buffer_size, outputs), *poisons))

    def encode(
        self,
        pools: Sequence[Pool],
        inputs: Sequence[Region | None],
        outputs: Sequence[Region],
        spares: Sequence[Region] = (),
    ) -> Pieces:
        lists = [
            [words(pool.size, pool.is_shared, pool.is_guarded) for pool in pools],
            self._constants,
            [words(True, *region) if region else words(False) for region in inputs],
            [words(*region) for region in outputs],
            [words(*region) for region in spares],
            self._runs,
        ]
        rest = b"".join([*map(listed, lists), words(self._timed_count)])
        return [words(len(self._indices)), *self._values, rest]

    def _index(self, value: Array) -> int:
        key = id(value) if value.nbytes > MOST_COPIED_BYTES else value.tobytes()
        if key not in self._indices:
            self._indices[key] = len(self._indices)
            if isinstance(key, bytes):
                self._values.append(blob(key))
            else:
                self._large.append(value)
                octets = value.ravel().view(np.uint8).data
                self._values += words(len(octets)), octets, bytes(-len(octets) % 4)
        return self._indices[key]


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def counted_words(numbers: Sequence[int]) -> bytes:
    return words(len(numbers), *numbers)


def listed(items: Sequence[bytes]) -> bytes:
    return b"".join([words(len(items)), *items])


def blob(data: bytes) -> bytes:
    return b"".join([words(len(data)), data, bytes(-len(data) % 4)])
