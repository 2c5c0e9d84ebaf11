"""Encodes the part of a job that all backends share. device/README.md describes the layout."""

import struct
from collections.abc import Sequence

from conformance.targets.android.backend import buffer_size
from conformance.targets.android.shim.memory import Pool, Region
from conformance.targets.protocol import OutputBuffer


class SharedPart:
    """A SharedPart sends equal values once, however many tensors and runs hold them."""

    def __init__(self, timed_count: int) -> None:
        self._timed_count = timed_count
        self._values: dict[bytes, int] = {}
        self._constants: list[bytes] = []
        self._runs: list[bytes] = []

    def add_constant(self, region: Region, value: bytes) -> int:
        self._constants.append(words(*region, self._index(value)))
        return len(self._constants) - 1

    def add_run(self, inputs: Sequence[bytes | None], outputs: Sequence[OutputBuffer]) -> None:
        values = [0 if value is None else self._index(value) for value in inputs]
        poisons = [buffer.poison for buffer in outputs]
        self._runs.append(words(*values, *map(buffer_size, outputs), *poisons))

    def encode(
        self,
        pools: Sequence[Pool],
        inputs: Sequence[Region | None],
        outputs: Sequence[Region],
        spares: Sequence[Region] = (),
    ) -> bytes:
        lists = [
            [blob(value) for value in self._values],
            [words(pool.size, pool.is_shared, pool.is_guarded) for pool in pools],
            self._constants,
            [words(True, *region) if region else words(False) for region in inputs],
            [words(*region) for region in outputs],
            [words(*region) for region in spares],
            self._runs,
        ]
        return b"".join([*map(listed, lists), words(self._timed_count)])

    def _index(self, value: bytes) -> int:
        return self._values.setdefault(value, len(self._values))


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def counted_words(numbers: Sequence[int]) -> bytes:
    return words(len(numbers), *numbers)


def listed(items: Sequence[bytes]) -> bytes:
    return b"".join([words(len(items)), *items])


def blob(data: bytes) -> bytes:
    return b"".join([words(len(data)), data, bytes(-len(data) % 4)])
