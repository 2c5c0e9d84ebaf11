"""Implements the test runtime's memories and models, with NNAPI's rules for each.

A method that NNAPI also has bears NNAPI's name. `needs` is what must outlive an object.
"""

import mmap
from typing import NamedTuple

import numpy as np

from conformance.model import (
    Graph,
    Model,
    Operand,
    OperandType,
    Operation,
    Quantization,
)
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.reference import check_model
from tests.phone.rules import RefusalError, demand, require

MAX_BYTES_COPIED_AT_ONCE = 128
OPERATION_NAMES = {operation.code: name for name, operation in OPERATIONS.items()}


def read_array(caller, kind, count, address):
    require((count == 0) == (address == 0), "a list must be NULL exactly when it is empty")
    return caller.unpack(f"{count}{kind}", address)


def read_type(caller, address, name=""):
    code, rank, dimensions, scale, zero_point = caller.unpack("iIPfi", address)
    require(code in list(OperandType), "no such operand type")
    kind, shape = OperandType(code), read_array(caller, "I", rank, dimensions)
    require(kind.is_tensor or not shape, "a scalar has no dimensions")
    return Operand(
        name, kind, shape or (None if kind.is_tensor else ()), Quantization(scale, zero_point)
    )


def as_array(operand, data):
    return np.frombuffer(data, operand.type.dtype).reshape(operand.shape)


def require_exact_size(operand, size):
    require(operand.is_fully_specified, "the operand's shape is not fully specified")
    require(size == operand.byte_size(operand.shape), "the length disagrees with the shape")


class Region(NamedTuple):
    """A Region is part of a pool. A driver can reach all of that pool."""

    pool: object
    offset: int
    size: int

    @property
    def view(self):
        return memoryview(self.pool)[self.offset : self.offset + self.size]


class Memory:
    needs = ()

    def __init__(self, path, size, offset):
        demand(offset + size <= path.stat().st_size, "memory is mapped past the end of its file")
        require(size > 0, "memory of no size")
        with path.open("r+b") as file:
            self._mapped = mmap.mmap(file.fileno(), size, offset=offset)

    def region(self, operand, offset, size):
        require(size > 0 and offset + size <= len(self._mapped), "the region is out of bounds")
        demand(offset % operand.type.dtype.itemsize == 0, "the region is not aligned")
        return Region(self._mapped, offset, size)


class ModelBuilder:
    """Android 8.1 checks no operation, so with `is_checked` false an invalid one fails later."""

    def __init__(self, caller, is_checked):
        self._caller, self._is_checked = caller, is_checked
        self._operands, self._operations, self._inputs, self._outputs = [], [], (), ()
        self._relaxed = False
        self._borrowed = {}  # For each large constant, its address and size.
        self._shared = []
        self.needs = []
        self.model = None

    def addOperand(self, address):
        self._require_unfinished()
        self._operands.append(read_type(self._caller, address, f"operand{len(self._operands)}"))

    def setOperandSymmPerChannelQuantParams(self, index, address):
        dimension, count, scales = self._caller.unpack("IIP", address)
        quantization = self._operand(index).quantization._replace(
            channel_scales=read_array(self._caller, "f", count, scales), channel_dim=dimension
        )
        self._change(index, quantization=quantization)

    def setOperandValue(self, index, address, size):
        operand = self._operand(index)
        require((address == 0) == (size == 0), "a value must be NULL exactly when it is empty")
        if not address:
            self._change(index, omitted=True)
            return
        require_exact_size(operand, size)
        if size > MAX_BYTES_COPIED_AT_ONCE:
            self._borrowed[index] = (address, size)
        else:
            self._change(index, value=as_array(operand, self._caller.read(address, size)))

    def setOperandValueFromMemory(self, index, memory, offset, size):
        operand = self._operand(index)
        require_exact_size(operand, size)
        self._shared.append(memory.region(operand, offset, size))
        self._change(index, value=as_array(operand, bytes(self._shared[-1].view)))
        self.needs.append(memory)

    def setOperandValueFromModel(self, index, other):
        self._change(index, subgraph=other.finished().main)
        self.needs.append(other)

    def addOperation(self, code, *lists):
        require(code in OPERATION_NAMES, "no such operation")
        self._operations.append(Operation(OPERATION_NAMES[code], *self._indexes(*lists)))

    def identifyInputsAndOutputs(self, *lists):
        self._inputs, self._outputs = self._indexes(*lists)
        both = self._inputs + self._outputs
        require(len(set(both)) == len(both), "an operand is an input or an output twice")

    def relaxComputationFloat32toFloat16(self, relaxed):
        self._require_unfinished()
        self._relaxed = relaxed

    def finish(self):
        self._require_unfinished()
        for index, place in self._borrowed.items():
            self._change(index, value=as_array(self._operand(index), self._caller.read(*place)))
        operands, operations = tuple(self._operands), tuple(self._operations)
        model = Model(
            Graph("graph", operands, operations, self._inputs, self._outputs), self._relaxed
        )
        try:
            if self._is_checked:
                check_model(model)
        except InvalidModelError as error:
            raise RefusalError("BAD_DATA", str(error)) from None
        self.model = model

    def finished(self):
        require(self.model, "the model is not finished", "BAD_STATE")
        for index, place in self._borrowed.items():
            unchanged = self._caller.read(*place) == self._operands[index].value.tobytes()
            demand(unchanged, "a large constant changed while its model lived")
        return self.model

    def spoil_constants(self):
        """Zeroes the first byte of all that the caller still holds, or sets it if it was zero."""
        for region in self._shared:
            region.view[0] = not region.view[0]
        for address, _ in self._borrowed.values():
            self._caller.pack("?", address, self._caller.read(address, 1) == b"\0")
        self._borrowed = {}

    def _require_unfinished(self):
        require(not self.model, "the model is finished", "BAD_STATE")

    def _operand(self, index):
        self._require_unfinished()
        require(index < len(self._operands), "no such operand")
        return self._operands[index]

    def _change(self, index, **changes):
        self._operands[index] = self._operand(index)._replace(**changes)

    def _indexes(self, input_count, inputs, output_count, outputs):
        self._require_unfinished()
        inputs = read_array(self._caller, "I", input_count, inputs)
        outputs = read_array(self._caller, "I", output_count, outputs)
        require(all(index < len(self._operands) for index in inputs + outputs), "no such operand")
        return inputs, outputs
