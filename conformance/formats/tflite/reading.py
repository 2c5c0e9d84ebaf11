"""Reads .tflite files.

A file may be damaged, so reading checks every index and size. Other modules can rely on them.
"""

import math
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import (
    BUILTIN_NAMES,
    IDENTIFIER,
    NUMBER_TYPES,
    OMITTED,
    TYPE_NAMES,
    VERSION,
    DamagedModelError,
    Node,
    Scales,
    SignatureDef,
    Subgraph,
    Tensor,
    generated,
    kind_of,
)
from conformance.model import HIGHEST_RANK, Array, format_shape

NEWER = "which is newer than the installed ai-edge-litert"
NEW_FIELDS = 32
"""So many places are searched for a field that a newer schema has added to an options table."""
TABLE_BYTES = 8
"""The fewest bytes that a table in a list can take in a file."""


def read_subgraphs(path: Path) -> list[Subgraph]:
    """Returns the subgraphs of a file, with the main one first."""
    return read_model(path)[0]


def read_model(path: Path) -> tuple[list[Subgraph], list[SignatureDef]]:
    try:
        limits.CASE_BYTES.check(path.stat().st_size, "the file")
        content = path.read_bytes()
    except OSError as error:
        raise FormatError(f"can't be read: {error.strerror}") from None
    if content[4:8] != IDENTIFIER:
        raise FormatError(f"this isn't a TFLite model, which has {IDENTIFIER.decode()} at byte 4")
    try:
        decoder = _Decoder(content)
        subgraphs, signatures = decoder.subgraphs(), decoder.signatures()
    except (struct.error, IndexError, TypeError, ValueError, OverflowError):
        raise DamagedModelError("it points outside itself") from None
    if not (subgraphs and subgraphs[0].nodes and subgraphs[0].outputs):
        raise FormatError("this TFLite model has no operator, or no output")
    for subgraph in subgraphs:
        _check_dataflow(subgraph)
    for each in signatures:
        if each.subgraph >= len(subgraphs):
            raise DamagedModelError(f"the signature {each.name} has no subgraph")
    return list(map(_with_empty_constants, subgraphs)), signatures


class _Decoder:
    """Reads a file's tables, and charges each list that it reads to a budget of bytes."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        # Lists may share their entries, so without a budget a small file could decode to any size.
        self._bytes_left = 4 * len(content)
        self._model = generated.Model.GetRootAs(content)
        if (version := self._model.Version()) > VERSION:
            raise FormatError(f"this model has version {version} of TFLite's schema, {NEWER}")
        self._buffers = list(map(self._buffer, self._tables(self._model, "Buffers")))
        self._codes = list(map(self._code, self._tables(self._model, "OperatorCodes")))

    def subgraphs(self) -> list[Subgraph]:
        return [
            Subgraph(
                self._text(each.Name()),
                _with_unique_names(self._tensors(list(self._tables(each, "Tensors")))),
                list(map(self._node, self._tables(each, "Operators"))),
                self._numbers(each, "Inputs"),
                self._numbers(each, "Outputs"),
            )
            for each in self._tables(self._model, "Subgraphs")
        ]

    def signatures(self) -> list[SignatureDef]:
        def names(signature: Any, field: str) -> dict[int, str]:
            return {
                it.TensorIndex(): self._text(it.Name()) for it in self._tables(signature, field)
            }

        return [
            SignatureDef(
                self._text(each.SignatureKey()),
                each.SubgraphIndex(),
                names(each, "Inputs"),
                names(each, "Outputs"),
            )
            for each in self._tables(self._model, "SignatureDefs")
        ]

    def _charge(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise DamagedModelError("its lists are longer than the file")

    def _tables(self, owner: Any, field: str) -> Iterator[Any]:
        count = getattr(owner, f"{field}Length")()
        self._charge(count * TABLE_BYTES)
        return map(getattr(owner, field), range(count))

    def _numbers(self, owner: Any, field: str) -> tuple[Any, ...]:
        count = getattr(owner, f"{field}Length")()
        self._charge(count)
        return tuple(getattr(owner, f"{field}AsNumpy")().tolist()) if count else ()

    def _text(self, text: bytes | None) -> str:
        self._charge(len(text or b""))
        return (text or b"").decode(errors="replace")

    def _buffer(self, buffer: Any) -> Array | None:
        if buffer.Offset() > 1:  # A large model keeps its weights after the flatbuffer.
            return np.frombuffer(self._content, np.uint8, buffer.Size(), buffer.Offset())
        return buffer.DataAsNumpy() if buffer.DataLength() else None

    def _code(self, code: Any) -> Node:
        number = max(code.BuiltinCode(), code.DeprecatedBuiltinCode())
        kind, custom = BUILTIN_NAMES.get(number, f"builtin {number}"), self._text(code.CustomCode())
        node = Node(kind, (), (), version=code.Version(), custom=custom if kind == "CUSTOM" else "")
        return node if number in BUILTIN_NAMES else node._replace(unknown=f"it is {kind}, {NEWER}")

    def _node(self, operator: Any) -> Node:
        options = generated.BuiltinOptionsCreator(
            operator.BuiltinOptionsType(), operator.BuiltinOptions()
        ) or generated.BuiltinOptions2Creator(
            operator.BuiltinOptions2Type(), operator.BuiltinOptions2()
        )
        code, unknown = self._codes[int(operator.OpcodeIndex())], ""
        if stored := operator.BuiltinOptions() or operator.BuiltinOptions2():
            is_stated = operator.BuiltinOptionsType() or operator.BuiltinOptions2Type()
            if _has_newer_fields(stored, kind_of(options)) if options else is_stated:
                unknown = f"it has an option {NEWER}"
        if operator.LargeCustomOptionsOffset() > 1:
            unknown = "its options lie outside the flatbuffer, where they aren't read"
        return code._replace(
            unknown=code.unknown or unknown,
            inputs=self._numbers(operator, "Inputs"),
            outputs=self._numbers(operator, "Outputs"),
            options=options,
            intermediates=self._numbers(operator, "Intermediates"),
            custom_options=bytes(self._numbers(operator, "CustomOptions")),
        )

    def _tensors(self, stored: list[Any]) -> list[Tensor]:
        tensors = list(map(self._tensor, stored))
        for index, each in enumerate(stored):
            if (quantization := each.Quantization()) and quantization.DetailsType():
                tensors[index] = self._with_blocks(tensors[index], quantization, tensors)
        return tensors

    def _with_blocks(self, tensor: Tensor, stored: Any, tensors: list[Tensor]) -> Tensor:
        """Reads scales by block, if they are float16 values along the last dimension."""
        blocks = generated.QuantizationDetailsCreator(stored.DetailsType(), stored.Details())
        if kind_of(blocks) == "BlockwiseQuantization" and blocks.blockShape is None:
            scales, size = tensors[blocks.scales], blocks.blockSize
            offsets = None if blocks.zeroPoints == OMITTED else tensors[blocks.zeroPoints].value
            is_read = scales.type == "float16" and not np.any(offsets) and tensor.shape
            if is_read and scales.value is not None and size > 0:
                if tensor.shape[-1] % size or scales.value.size * size != math.prod(tensor.shape):
                    raise DamagedModelError(f"the scales of {tensor.name} don't fit its blocks")
                self._charge(scales.value.size)
                values = tuple(scales.value.ravel().tolist())
                return tensor._replace(quantization=Scales(values, (0,) * len(values), 0, size))
        return tensor._replace(unknown="is quantized in a way that this tool can't read")

    def _tensor(self, stored: Any) -> Tensor:
        name, shape = self._text(stored.Name()), self._numbers(stored, "Shape")
        signature = self._numbers(stored, "ShapeSignature")
        if len(signature) != len(shape):
            signature = shape
        if len(shape) > HIGHEST_RANK or min(shape, default=0) < -1:
            raise DamagedModelError(f"the shape of {name} is impossible")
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
        if stored.Type() not in TYPE_NAMES:
            return tensor._replace(unknown=f"is of type {stored.Type()}, {NEWER}")
        if stored.ExternalBuffer():  # Zeros stand for its data, so that it counts as a constant.
            return tensor._replace(
                value=np.zeros(1, np.uint8), unknown="has its data in another file"
            )
        if tensor.value is None or tensor.sparsity or tensor.type not in NUMBER_TYPES:
            return tensor
        if len(tensor.value) != math.prod(tensor.shape) * tensor.dtype.itemsize:
            declared = f"{tensor.type} {format_shape(shape)}"
            raise DamagedModelError(f"{name} is {declared}, but holds {len(tensor.value)} bytes")
        return tensor._replace(value=tensor.value.view(tensor.dtype).reshape(tensor.shape))

    def _scales(self, stored: Any, rank: int) -> Scales:
        if not (stored and stored.ScaleLength()):
            return Scales()
        scales = self._numbers(stored, "Scale")
        zero_points = self._numbers(stored, "ZeroPoint") or (0,) * len(scales)
        # Some converters give a depthwise bias the filter's dimension, 3.
        dimension = stored.QuantizedDimension() if rank > 1 and len(scales) > 1 else 0
        if not 0 <= dimension < max(rank, 1):
            raise DamagedModelError(
                f"a tensor of rank {rank} has its scales along dimension {dimension}"
            )
        return Scales(scales, zero_points, dimension)


@cache
def _field_count(kind: str) -> int:
    """Returns the number of fields that the schema gives a table."""
    counts: list[int] = []
    getattr(generated, f"{kind}Start")(SimpleNamespace(StartObject=counts.append))
    return counts[0]


def _has_newer_fields(table: Any, kind: str) -> bool:
    """Whether a stored table sets a field that the schema lacks."""
    first = 4 + 2 * _field_count(kind)
    return any(table.Offset(slot) for slot in range(first, first + 2 * NEW_FIELDS, 2))


def _with_empty_constants(subgraph: Subgraph) -> Subgraph:
    """Gives a value to each empty tensor that is only read, such as the shape of a scalar."""
    tensors = list(subgraph.tensors)
    written = {*subgraph.inputs, *(index for node in subgraph.nodes for index in node.outputs)}
    for index in {index for node in subgraph.nodes for index in node.given} - written:
        if 0 in (tensor := tensors[index]).shape and tensor.type in NUMBER_TYPES:
            tensors[index] = tensor._replace(value=np.zeros(tensor.shape, tensor.dtype))
    return subgraph._replace(tensors=tensors)


def _with_unique_names(tensors: list[Tensor]) -> list[Tensor]:
    """Renames tensors whose names are missing or repeated, since layers are joined by name."""
    named: dict[str, Tensor] = {}
    for index, tensor in enumerate(tensors):
        name = tensor.name or f"tensor_{index}"
        while name in named:
            name += f"_{index}"
        named[name] = tensor._replace(name=name)
    return list(named.values())


def _check_dataflow(subgraph: Subgraph) -> None:
    """Checks that each tensor exists, is written once, and is written before it is read."""
    tensors = subgraph.tensors
    if not all(0 <= index < len(tensors) for index in subgraph.used_tensors):
        raise DamagedModelError("it names a tensor that it doesn't have")
    written = {i for i, tensor in enumerate(tensors) if tensor.value is not None}
    written |= {*subgraph.inputs, OMITTED}

    def require_written(indexes: tuple[int, ...]) -> None:
        for index in set(indexes) - written:
            if not tensors[index].is_variable and 0 not in tensors[index].shape:
                raise DamagedModelError(f"{tensors[index].name} is read before anything writes it")

    for node in subgraph.nodes:
        require_written(node.inputs)
        for index in node.outputs:
            if index in written:
                raise DamagedModelError(f"{tensors[index].name} is written twice")
            written.add(index)
    require_written(subgraph.outputs)
