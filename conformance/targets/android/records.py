"""The shim's output, cut into checked records. device/README.md has the layout."""

import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from conformance.runtimes.base import Stage
from conformance.targets.android import batch
from conformance.targets.android.link import LinkError, decode

STAGES = dict(enumerate(Stage))  # By their numbers in device/src/protocol.h.
_GREETING = b"NNAPI-CONFORMANCE-SHIM\n"
_MAX_PREAMBLE = 2**16  # The shell and the dynamic loader can print before the shim starts.
_MAX_PAYLOAD = 2**16


class RecordKind(IntEnum):
    ALIVE = 0
    RUNTIME = 1
    DEVICE = 2
    JOB = 3
    STAGE = 4
    OUTPUT = 5
    DATA = 6
    LOG = 7
    DONE = 8
    FATAL = 9
    END = 10
    SAME = 11
    REPEAT = 12
    TRESPASS = 13
    TIMES = 14


class GarbledError(LinkError):
    def __init__(self, detail: str) -> None:
        super().__init__(f"the phone's reply is garbled: {detail}")


class Record(NamedTuple):
    kind: int
    payload: bytes

    def words(self, count: int) -> tuple[int, ...]:
        if len(self.payload) < 4 * count:
            raise GarbledError("a record is too short")
        return struct.unpack_from(f"<{count}I", self.payload)

    def text(self, after_words: int = 0) -> str:
        return decode(self.payload[4 * after_words :])


class RecordReader:
    """Raises LinkError for anything but a whole, intact record."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()
        self.ended = False

    def read_greeting(self) -> None:
        while (start := self._buffer.find(_GREETING)) < 0:
            if len(self._buffer) > _MAX_PREAMBLE or not self._fill():
                said = decode(self._buffer[-1000:]) or "no reply"
                raise LinkError(f"the shim didn't start: {said}")
        self._take(start + len(_GREETING))
        (version,) = struct.unpack("<I", self._take(4))
        if version != batch.PROTOCOL_VERSION:
            raise LinkError(
                f"the shim speaks protocol version {version}, but this program speaks version "
                f"{batch.PROTOCOL_VERSION}. Install nnapi-conformance again to rebuild the shim."
            )

    def read(self) -> Record:
        while (record := self._read_any()).kind == RecordKind.ALIVE:
            pass
        if record.kind == RecordKind.FATAL:
            raise LinkError(record.text())
        self.ended = record.kind == RecordKind.END
        return record

    def finish(self) -> None:
        """Reads on to the end of the stream, which leaves the link ready for another command."""
        while not self.ended:
            self.read()
        while len(self._buffer) < _MAX_PREAMBLE and self._fill():
            pass

    def _read_any(self) -> Record:
        header = self._take(8)
        kind, size = struct.unpack("<II", header)
        if size > _MAX_PAYLOAD:
            raise GarbledError("a record is too long")
        payload = self._take(size)
        if self._take(4) != struct.pack("<I", zlib.crc32(payload, zlib.crc32(header))):
            raise GarbledError("a checksum is wrong")
        return Record(kind, payload)

    def _take(self, size: int) -> bytes:
        while len(self._buffer) < size:
            if not self._fill():
                raise LinkError("the phone's reply was cut off")
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken

    def _fill(self) -> bool:
        chunk = next(self._chunks, None)
        self._buffer += chunk or b""
        return chunk is not None
