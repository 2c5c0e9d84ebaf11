"""Reads the shim's reply as checked records. device/README.md describes their layouts."""

import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from conformance.targets.android.adb.link import DisconnectedError, LinkError, decode

PROTOCOL_VERSION = 6  # device/src/core/protocol.h has this too, and all the numbers below.
_GREETING = b"NNAPI-CONFORMANCE-SHIM\n"
_MAX_PREAMBLE = 2**16  # The shell and the dynamic loader can print before the shim starts.
_MAX_PAYLOAD = 2**16
_EXITED, _SIGNALLED, _TIMED_OUT = range(3)

# These are Android's numbers, which the host's own may not match.
_CRASH_SIGNALS = {
    4: "SIGILL",
    5: "SIGTRAP",
    6: "SIGABRT",
    7: "SIGBUS",
    8: "SIGFPE",
    11: "SIGSEGV",
    31: "SIGSYS",
}
_OUTSIDE_SIGNALS = {1: "SIGHUP", 2: "SIGINT", 9: "SIGKILL", 15: "SIGTERM"}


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
    GUARD_VIOLATION = 13
    TIMES = 14
    TIMED = 15
    TIMED_ERROR = 16
    NODES_LEFT = 17


class ProtocolError(LinkError):
    """The reply is damaged, or its records make no sense."""

    def __init__(self, detail: str) -> None:
        super().__init__(f"the phone's reply is garbled: {detail}")


class ExitStatus(NamedTuple):
    """An ExitStatus is an END record, which says how the shim's worker process ended."""

    how: int
    number: int

    @property
    def is_clean(self) -> bool:
        return self == (_EXITED, 0)

    @property
    def timed_out(self) -> bool:
        return self.how == _TIMED_OUT

    @property
    def came_from_outside(self) -> bool:
        """Whether something else killed it, such as the low-memory killer or adbd."""
        return self.how == _SIGNALLED and self.number in _OUTSIDE_SIGNALS

    def __str__(self) -> str:
        if self.timed_out:
            return "the process hung"
        if self.how == _EXITED:
            return f"the process exited with status {self.number}"
        name = (_CRASH_SIGNALS | _OUTSIDE_SIGNALS).get(self.number, f"signal {self.number}")
        return f"the process was killed by {name}"


class Record(NamedTuple):
    kind: int
    payload: bytes

    def words(self, count: int) -> tuple[int, ...]:
        if len(self.payload) < 4 * count:
            raise ProtocolError("a record is too short")
        return struct.unpack_from(f"<{count}I", self.payload)

    def text(self, after_words: int = 0) -> str:
        return decode(self.payload[4 * after_words :])

    def exit_status(self) -> ExitStatus:
        return ExitStatus(*self.words(2))


class RecordReader:
    """Reads whole, intact records, or raises LinkError: DisconnectedError if the reply stops."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()
        self.ended = False
        self.log = ""  # What was last reported as printed since the current job began.

    def read_greeting(self) -> None:
        while (start := self._buffer.find(_GREETING)) < 0:
            if len(self._buffer) > _MAX_PREAMBLE or not self._fill():
                said = decode(self._buffer[-1000:]) or "no reply"
                error = LinkError if len(self._buffer) > _MAX_PREAMBLE else DisconnectedError
                raise error(f"the shim didn't start: {said}")
        self._take(start + len(_GREETING))
        (version,) = struct.unpack("<I", self._take(4))
        if version != PROTOCOL_VERSION:
            raise LinkError(
                f"the shim speaks protocol version {version}, but this program speaks version "
                f"{PROTOCOL_VERSION}. Install nnapi-conformance again to rebuild the shim."
            )

    def read(self) -> Record:
        """Returns the next record, passing over ALIVE and LOG. FATAL is raised as a LinkError."""
        while (record := self._read_any()).kind in (RecordKind.ALIVE, RecordKind.LOG):
            if record.kind == RecordKind.LOG:
                self.log = record.text()
        if record.kind == RecordKind.FATAL:
            raise LinkError(record.text())
        if record.kind == RecordKind.JOB:
            self.log = ""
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
            raise ProtocolError("a record is too long")
        payload = self._take(size)
        if self._take(4) != struct.pack("<I", zlib.crc32(payload, zlib.crc32(header))):
            raise ProtocolError("a checksum is wrong")
        return Record(kind, payload)

    def _take(self, size: int) -> bytes:
        while len(self._buffer) < size:
            if not self._fill():
                raise DisconnectedError("the phone's reply was cut off")
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken

    def _fill(self) -> bool:
        chunk = next(self._chunks, None)
        self._buffer += chunk or b""
        return chunk is not None
