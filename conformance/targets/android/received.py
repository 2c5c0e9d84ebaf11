"""What one execution gave, put together from its records."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conformance.model import Array, Operand, Shape
from conformance.runtimes.base import Error, ErrorKind
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.android.layout import buffer_size
from conformance.targets.android.records import GarbledError, Record
from conformance.targets.protocol import OutputBuffer

TOO_SMALL = NNAPI.error(ErrorKind.BUFFER_TOO_SMALL)


class MisfitError(Exception):
    """The driver reported success, and a shape that its output's buffer can't hold."""


@dataclass
class _Output:
    operand: Operand
    shape: Shape
    buffer_size: int
    data: bytearray = field(default_factory=bytearray)

    def array(self) -> Array:
        dtype, count = self.operand.type.dtype, math.prod(self.shape)
        try:
            flat = np.frombuffer(self.data, np.uint8 if dtype.kind == "b" else dtype, count)
            return flat.astype(dtype, copy=False).reshape(self.shape)
        except (ValueError, OverflowError):
            raise MisfitError(
                f"reported success and the shape {list(self.shape)} for output "
                f"{self.operand.name}, which its {self.buffer_size} bytes can't hold"
            ) from None


class Received:
    """Holds no more than the buffers that the execution was given. `error` is how it failed."""

    def __init__(
        self,
        operands: Sequence[Operand],
        buffers: Sequence[OutputBuffer],
        error: Error | None = None,
    ) -> None:
        self._operands, self._buffers, self.error = operands, buffers, error
        self._outputs: list[_Output] = []

    @property
    def shapes(self) -> list[Shape]:
        return [output.shape for output in self._outputs]

    def begin_output(self, record: Record) -> None:
        index = len(self._outputs)
        if index == len(self._buffers):
            raise GarbledError("there is no such output")
        operand = self._operands[index]
        shape = record.words(1 + record.words(1)[0])[1:] if record.payload else operand.shape or ()
        self._outputs.append(_Output(operand, shape, buffer_size(self._buffers[index])))

    def add(self, data: bytes | bytearray) -> None:
        if not any(len(last.data) + len(data) <= last.buffer_size for last in self._outputs[-1:]):
            raise GarbledError("an output has too much data")
        self._outputs[-1].data += data

    def add_same_as(self, first: "Received") -> None:
        if first is self or not 0 < len(self._outputs) <= len(first._outputs):
            raise GarbledError("there is no such output")
        self.add(first._outputs[len(self._outputs) - 1].data)

    def arrays(self) -> list[Array]:
        if len(self._outputs) != len(self._buffers):
            raise GarbledError("an output is missing")
        if any(len(output.data) != output.buffer_size for output in self._outputs):
            raise GarbledError("an output is cut off")
        return [output.array() for output in self._outputs]
