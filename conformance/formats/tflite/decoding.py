"""From a file, which may be damaged, to subgraphs whose indexes and sizes all hold."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.tflite.schema import BUILTIN_NAMES, IDENTIFIER, TYPE_NAMES, generated
from conformance.formats.tflite.subgraph import (
    NUMBER_TYPES,
    OMITTED,
    Node,
    Scales,
    Subgraph,
    Tensor,
)
from conformance.model import HIGHEST_RANK, Array, format_shape

TABLE_BYTES = 8
"""The least that a table in a list takes in a file."""


class Damaged(FormatError):
    def __str__(self) -> str:
        return f"this TFLite model is cut off or damaged: {self.args[0]}"


def read_subgraphs(path: Path) -> list[Subgraph]:
    """The main one is first."""
    try:
        limits.CASE_BYTES.check(path.stat().st_size, "the file")
        content = path.read_bytes()
    except OSError as error:
        raise FormatError(f"can't be read: {error.strerror}") from None
    if content[4:8] != IDENTIFIER:
        raise FormatError(f"this isn't a TFLite model, which has {IDENTIFIER.decode()} at byte 4")
    try:
        subgraphs = _Decoder(content).subgraphs()
    except (struct.error, IndexError, TypeError, ValueError, OverflowError):
        raise Damaged("it points outside itself") from None
    if not (subgraphs and subgraphs[0].nodes and subgraphs[0].outputs):
        raise FormatError("this TFLite model has no operator, or no output")
    for subgraph in subgraphs:
        _check_wiring(subgraph)
    return subgraphs


class _Decoder:
    def __init__(self, content: bytes) -> None:
        self._content = content
        # Lists may share their entries, so a small file could unfold without end.
        self._bytes_left = 4 * len(content)
        self._model = generated.Model.GetRootAs(content)
        self._buffers = list(map(self._buffer, self._tables(self._model, "Buffers")))
        self._codes = list(map(self._code, self._tables(self._model, "OperatorCodes")))

    def subgraphs(self) -> list[Subgraph]:
        return [
            Subgraph(
                self._text(each.Name()),
                _named_apart(list(map(self._tensor, self._tables(each, "Tensors")))),
                list(map(self._node, self._tables(each, "Operators"))),
                self._numbers(each, "Inputs"),
                self._numbers(each, "Outputs"),
            )
            for each in self._tables(self._model, "Subgraphs")
        ]

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise Damaged("its lists are longer than the file")

    def _tables(self, owner: Any, field: str) -> Iterator[Any]:
        count = getattr(owner, f"{field}Length")()
        self._spend(count * TABLE_BYTES)
        return map(getattr(owner, field), range(count))

    def _numbers(self, owner: Any, field: str) -> tuple[Any, ...]:
        count = getattr(owner, f"{field}Length")()
        self._spend(count)
        return tuple(getattr(owner, f"{field}AsNumpy")().tolist()) if count else ()

    def _text(self, text: bytes | None) -> str:
        self._spend(len(text or b""))
        return (text or b"").decode(errors="replace")

    def _buffer(self, buffer: Any) -> Array | None:
        if buffer.Offset() > 1:  # A large model keeps its weights after the flatbuffer.
            return np.frombuffer(self._content, np.uint8, buffer.Size(), buffer.Offset())
        return buffer.DataAsNumpy() if buffer.DataLength() else None

    def _code(self, code: Any) -> Node:
        number = max(code.BuiltinCode(), code.DeprecatedBuiltinCode())
        kind, custom = BUILTIN_NAMES.get(number, f"builtin {number}"), self._text(code.CustomCode())
        return Node(kind, (), (), version=code.Version(), custom=custom if kind == "CUSTOM" else "")

    def _node(self, operator: Any) -> Node:
        options = generated.BuiltinOptionsCreator(
            operator.BuiltinOptionsType(), operator.BuiltinOptions()
        ) or generated.BuiltinOptions2Creator(
            operator.BuiltinOptions2Type(), operator.BuiltinOptions2()
        )
        return self._codes[int(operator.OpcodeIndex())]._replace(
            inputs=self._numbers(operator, "Inputs"),
            outputs=self._numbers(operator, "Outputs"),
            options=options,
            intermediates=self._numbers(operator, "Intermediates"),
            custom_options=bytes(self._numbers(operator, "CustomOptions")),
        )

    def _tensor(self, stored: Any) -> Tensor:
        name, shape = self._text(stored.Name()), self._numbers(stored, "Shape")
        signature = self._numbers(stored, "ShapeSignature")
        if len(signature) != len(shape):
            signature = shape
        if len(shape) > HIGHEST_RANK or min(shape, default=0) < -1:
            raise Damaged(f"the shape of {name} is impossible")
        sparsity = stored.Sparsity()
        tensor = Tensor(
            name,
            TYPE_NAMES.get(stored.Type(), "unknown").lower(),
            tuple(map(abs, shape)),  # Old converters wrote -1 here.
            self._scales(stored.Quantization(), len(shape)),
            self._buffers[stored.Buffer()] if stored.Buffer() else None,
            signature,
            bool(stored.IsVariable()),
            sparsity and generated.SparsityParametersT.InitFromObj(sparsity),
        )
        if tensor.value is None or tensor.sparsity or tensor.type not in NUMBER_TYPES:
            return tensor
        if len(tensor.value) != math.prod(tensor.shape) * tensor.dtype.itemsize:
            declared = f"{tensor.type} {format_shape(shape)}"
            raise Damaged(f"{name} is {declared}, but holds {len(tensor.value)} bytes")
        return tensor._replace(value=tensor.value.view(tensor.dtype).reshape(tensor.shape))

    def _scales(self, stored: Any, rank: int) -> Scales:
        if not (stored and stored.ScaleLength()):
            return Scales()
        scales = self._numbers(stored, "Scale")
        zero_points = self._numbers(stored, "ZeroPoint") or (0,) * len(scales)
        # Some converters give a depthwise bias the filter's dimension, 3.
        dimension = stored.QuantizedDimension() if rank > 1 and len(scales) > 1 else 0
        if not 0 <= dimension < max(rank, 1):
            raise Damaged(f"a tensor of rank {rank} has its scales along dimension {dimension}")
        return Scales(scales, zero_points, dimension)


def _named_apart(tensors: list[Tensor]) -> list[Tensor]:
    """Layers are wired by name, but a file's names may be missing or repeated."""
    named: dict[str, Tensor] = {}
    for index, tensor in enumerate(tensors):
        name = tensor.name or f"tensor_{index}"
        while name in named:
            name += f"_{index}"
        named[name] = tensor._replace(name=name)
    return list(named.values())


def _check_wiring(subgraph: Subgraph) -> None:
    tensors, nodes = subgraph.tensors, subgraph.nodes
    named = [index for node in nodes for index in (*node.given, *node.outputs, *node.intermediates)]
    if not all(0 <= i < len(tensors) for i in (*subgraph.inputs, *named, *subgraph.outputs)):
        raise Damaged("it names a tensor that it doesn't have")
    written = {i for i, tensor in enumerate(tensors) if tensor.value is not None}
    written |= {*subgraph.inputs, OMITTED}

    def require_written(indexes: tuple[int, ...]) -> None:
        for index in set(indexes) - written:
            if not tensors[index].is_variable and 0 not in tensors[index].shape:
                raise Damaged(f"{tensors[index].name} is read before anything writes it")

    for node in nodes:
        require_written(node.inputs)
        for index in node.outputs:
            if index in written:
                raise Damaged(f"{tensors[index].name} is written twice")
            written.add(index)
    require_written(subgraph.outputs)
