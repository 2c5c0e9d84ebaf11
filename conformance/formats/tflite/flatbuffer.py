"""Reads and writes .tflite files, whose content it holds as plain `Subgraph`s.

A file may be damaged, so reading checks every index and size. Other modules can rely on them.
"""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError, requires_extra
from conformance.model import HIGHEST_RANK, Array, Shape, format_shape

with requires_extra("litert"):
    import flatbuffers
    from ai_edge_litert import schema_py_generated

generated: Any = schema_py_generated

IDENTIFIER = b"TFL3"
VERSION = 3


def _names(enumeration: type) -> dict[int, str]:
    return {code: name for name, code in vars(enumeration).items() if not name.startswith("_")}


BUILTIN_NAMES = _names(generated.BuiltinOperator)
TYPE_NAMES = _names(generated.TensorType)


def make_table(kind: str, /, **fields: object) -> Any:
    """Returns a table of TFLite's schema, such as Conv2DOptions, with these fields set."""
    return getattr(generated, f"{kind}T")(**fields)


def kind_of(instance: object) -> str:
    """Returns a table's name in the schema."""
    return type(instance).__name__.removesuffix("T")


OMITTED = -1
"""The index that a node has in place of an optional input that isn't given."""

NUMBER_TYPES = (
    *("bool", "float16", "float32", "float64", "complex64", "complex128"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


class Scales(NamedTuple):
    """Scales hold a tensor's one scale and zero point, or one of each along `dimension`."""

    scales: tuple[float, ...] = ()
    zero_points: tuple[int, ...] = ()
    dimension: int = 0


class Tensor(NamedTuple):
    """A Tensor belongs to a subgraph. It has a `value` if it is a constant.

    `type` is TFLite's name in lower case, which is also numpy's where numpy has the type.
    `signature` is the shape with -1 for each dimension that may change. The value of a constant
    that is sparse, or of a type that numpy lacks, is its raw bytes.
    """

    name: str
    type: str
    shape: Shape
    quantization: Scales = Scales()
    value: Array | None = None
    signature: Shape | None = None
    is_variable: bool = False
    sparsity: Any = None

    @property
    def dtype(self) -> np.dtype[Any]:
        if self.type not in NUMBER_TYPES:
            raise FormatError(f"{self.name} is of type {self.type}, which NNAPI lacks")
        return np.dtype(self.type)


class Node(NamedTuple):
    """A Node is an operator of a subgraph, which refers to tensors by their indexes.

    `kind` is a builtin's name, such as CONV_2D, and `options` is a table of the schema. A custom
    operator's kind is CUSTOM, and `custom` is its name.
    """

    kind: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    options: Any = None
    intermediates: tuple[int, ...] = ()
    version: int = 1
    custom: str = ""
    custom_options: bytes = b""

    @property
    def given(self) -> list[int]:
        """The inputs that aren't omitted."""
        return [index for index in self.inputs if index != OMITTED]

    def options_as(self, kind: str) -> Any:
        """Returns its options, such as Conv2D's. As in LiteRT, without them it has the defaults."""
        table = f"{kind}Options"
        return self.options if kind_of(self.options) == table else make_table(table)


class Subgraph(NamedTuple):
    name: str
    tensors: Sequence[Tensor]
    nodes: Sequence[Node]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]

    @property
    def used_tensors(self) -> list[int]:
        by_nodes = (i for it in self.nodes for i in (*it.given, *it.outputs, *it.intermediates))
        return [*self.inputs, *by_nodes, *self.outputs]

    def pruned(self) -> "Subgraph":
        """Returns a copy without the tensors that nothing refers to."""
        kept = dict.fromkeys(self.used_tensors)
        places = {old: new for new, old in enumerate(kept)} | {OMITTED: OMITTED}

        def moved(indexes: Iterable[int]) -> tuple[int, ...]:
            return tuple(places[index] for index in indexes)

        nodes = [
            node._replace(
                inputs=moved(node.inputs),
                outputs=moved(node.outputs),
                intermediates=moved(node.intermediates),
            )
            for node in self.nodes
        ]
        tensors = [self.tensors[index] for index in kept]
        return Subgraph(self.name, tensors, nodes, moved(self.inputs), moved(self.outputs))


TABLE_BYTES = 8
"""The fewest bytes that a table in a list can take in a file."""


class DamagedModelError(FormatError):
    def __str__(self) -> str:
        return f"this TFLite model is cut off or damaged: {self.args[0]}"


def read_subgraphs(path: Path) -> list[Subgraph]:
    """Returns the subgraphs of a file, with the main one first."""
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
        raise DamagedModelError("it points outside itself") from None
    if not (subgraphs and subgraphs[0].nodes and subgraphs[0].outputs):
        raise FormatError("this TFLite model has no operator, or no output")
    for subgraph in subgraphs:
        _check_dataflow(subgraph)
    return subgraphs


class _Decoder:
    """Reads a file's tables, and charges each list that it reads to a budget of bytes."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        # Lists may share their entries, so without a budget a small file could decode to any size.
        self._bytes_left = 4 * len(content)
        self._model = generated.Model.GetRootAs(content)
        self._buffers = list(map(self._buffer, self._tables(self._model, "Buffers")))
        self._codes = list(map(self._code, self._tables(self._model, "OperatorCodes")))

    def subgraphs(self) -> list[Subgraph]:
        return [
            Subgraph(
                self._text(each.Name()),
                _with_unique_names(list(map(self._tensor, self._tables(each, "Tensors")))),
                list(map(self._node, self._tables(each, "Operators"))),
                self._numbers(each, "Inputs"),
                self._numbers(each, "Outputs"),
            )
            for each in self._tables(self._model, "Subgraphs")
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


ALIGNMENT = 16


class _Buffer(NamedTuple):
    """Packs a constant's data aligned, as the schema requires and its Python classes don't."""

    value: Array

    def Pack(self, builder: Any) -> Any:
        builder.Prep(ALIGNMENT, self.value.nbytes)
        data = np.frombuffer(self.value.tobytes(), np.uint8)
        return make_table("Buffer", data=data).Pack(builder)


def encode_model(subgraphs: Sequence[Subgraph]) -> bytes:
    """Returns the content of a .tflite file with these subgraphs."""
    buffers = [make_table("Buffer")]  # Buffer 0 means that a tensor has no data.
    codes: dict[tuple[str, str, int], int] = {}

    def tensor_table(tensor: Tensor) -> Any:
        if tensor.value is not None:
            buffers.append(_Buffer(tensor.value))
        return _tensor(tensor, 0 if tensor.value is None else len(buffers) - 1)

    def node_table(node: Node) -> Any:
        return _operator(node, codes.setdefault((node.kind, node.custom, node.version), len(codes)))

    tables = [
        make_table(
            "SubGraph",
            name=subgraph.name,
            tensors=list(map(tensor_table, subgraph.tensors)),
            operators=list(map(node_table, subgraph.nodes)),
            inputs=subgraph.inputs,
            outputs=subgraph.outputs,
        )
        for subgraph in subgraphs
    ]
    model = make_table("Model", version=VERSION, subgraphs=tables, buffers=buffers)
    model.operatorCodes = [_code(*code) for code in codes]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


class TfliteFile(NamedTuple):
    """A TfliteFile that `is_stateful` has variables, so each execution must load it anew."""

    content: bytes
    is_stateful: bool

    @classmethod
    def of(cls, subgraphs: Sequence[Subgraph]) -> "TfliteFile":
        """Encodes subgraphs. A variable tensor that a node writes first carries nothing over."""
        is_stateful = False
        for each in subgraphs:
            written = {*each.inputs, *(index for node in each.nodes for index in node.outputs)}
            states = {index for index, tensor in enumerate(each.tensors) if tensor.is_variable}
            is_stateful |= bool(states - written) or any(t.type == "resource" for t in each.tensors)
        return cls(encode_model(subgraphs), is_stateful)


def _code(kind: str, custom: str, version: int) -> Any:
    builtins = generated.BuiltinOperator
    number = getattr(builtins, kind, builtins.CUSTOM)
    return make_table(
        "OperatorCode",
        builtinCode=number,
        deprecatedBuiltinCode=min(number, builtins.PLACEHOLDER_FOR_GREATER_OP_CODES),
        customCode=(custom or kind) if number == builtins.CUSTOM else None,
        version=version,
    )


def _tensor(tensor: Tensor, buffer: int) -> Any:
    scales, zero_points, dimension = tensor.quantization
    quantization = make_table(
        "QuantizationParameters", scale=scales, zeroPoint=zero_points, quantizedDimension=dimension
    )
    return make_table(
        "Tensor",
        name=tensor.name,
        type=getattr(generated.TensorType, tensor.type.upper(), -1),
        shape=tensor.shape,
        shapeSignature=None if tensor.signature == tensor.shape else tensor.signature,
        hasRank=True,
        buffer=buffer,
        quantization=quantization if scales else None,
        isVariable=tensor.is_variable,
        sparsity=tensor.sparsity,
    )


def _operator(node: Node, code: int) -> Any:
    operator = make_table("Operator", opcodeIndex=code, inputs=node.inputs, outputs=node.outputs)
    operator.intermediates = node.intermediates or None
    operator.customOptions = node.custom_options or None
    if number := getattr(generated.BuiltinOptions, kind_of(node.options), 0):
        operator.builtinOptionsType, operator.builtinOptions = number, node.options
    elif number := getattr(generated.BuiltinOptions2, kind_of(node.options), 0):
        operator.builtinOptions2Type, operator.builtinOptions2 = number, node.options
    return operator
