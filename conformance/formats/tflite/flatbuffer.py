"""Defines `Subgraph`, the plain form in which reading.py and writing.py hold a .tflite file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.errors import FormatError, requires_extra
from conformance.model import Array, Shape

with requires_extra("litert"):
    import flatbuffers
    from ai_edge_litert import schema_py_generated

generated: Any = schema_py_generated
new_builder: Any = flatbuffers.Builder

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
    """Scales hold a tensor's one scale and zero point, or one of each along `dimension`.

    With a `block_size`, there is one of each for every block of the last dimension.
    """

    scales: tuple[float, ...] = ()
    zero_points: tuple[int, ...] = ()
    dimension: int = 0
    block_size: int = 0


class Tensor(NamedTuple):
    """A Tensor belongs to a subgraph. It has a `value` if it is a constant.

    `type` is TFLite's name in lower case, which is also numpy's where numpy has the type.
    `signature` is the shape with -1 for each dimension that may change. The value of a constant
    that is sparse, or of a type that numpy lacks, is its raw bytes. `unknown` completes the
    sentence "The tensor ..." if the file says something of it that can't be read. A sparse
    constant that `is_densified` reaches its readers through a DENSIFY; see sparsity.py.
    """

    name: str
    type: str
    shape: Shape
    quantization: Scales = Scales()
    value: Array | None = None
    signature: Shape | None = None
    is_variable: bool = False
    sparsity: Any = None
    is_densified: bool = False
    unknown: str = ""
    state: Array | None = None
    """What a tensor that `is_variable` holds, once a node has changed it."""
    origin: tuple[int, int] | None = None
    """For a copy that one run of a subgraph uses, the indexes of that subgraph and the tensor."""

    @property
    def dtype(self) -> np.dtype[Any]:
        if self.type not in NUMBER_TYPES:
            raise LackingTypeError(self)
        return np.dtype(self.type)

    def holding(self, value: Array) -> "Tensor":
        """Returns it as a constant with this value."""
        return self._replace(value=value, shape=value.shape)


def type_code(tensor: Tensor) -> int:
    """Returns the number of a tensor's type in the schema."""
    return int(getattr(generated.TensorType, tensor.type.upper(), -1))


class LackingTypeError(FormatError):
    """A tensor has a type that no operand has."""

    def __init__(self, tensor: Tensor) -> None:
        super().__init__(f"{tensor.name} is of type {tensor.type}, which the reference lacks")


class Node(NamedTuple):
    """A Node is an operator of a subgraph, which refers to tensors by their indexes.

    `kind` is a builtin's name, such as CONV_2D, and `options` is a table of the schema. A custom
    operator's kind is CUSTOM, and `custom` is its name. `unknown` says what can't be read of it.
    """

    kind: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    options: Any = None
    intermediates: tuple[int, ...] = ()
    version: int = 1
    custom: str = ""
    custom_options: bytes = b""
    unknown: str = ""

    @property
    def given(self) -> list[int]:
        """The inputs that aren't omitted."""
        return [index for index in self.inputs if index != OMITTED]

    @property
    def subgraphs(self) -> list[int]:
        """The indexes of the subgraphs that it runs."""
        fields = vars(self.options) if self.options else {}
        return [value for field, value in fields.items() if "subgraph" in field.lower()]

    def renumbered(self, places: Mapping[int, int]) -> "Node":
        """Returns a copy with other indexes for the tensors that are in `places`."""

        def moved(indexes: Iterable[int]) -> tuple[int, ...]:
            return tuple(places.get(index, index) for index in indexes)

        return self._replace(
            inputs=moved(self.inputs),
            outputs=moved(self.outputs),
            intermediates=moved(self.intermediates),
        )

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
        places = {old: new for new, old in enumerate(kept)}
        nodes = [node.renumbered(places) for node in self.nodes]
        inputs, outputs = (tuple(places[i] for i in each) for each in (self.inputs, self.outputs))
        return Subgraph(self.name, [self.tensors[index] for index in kept], nodes, inputs, outputs)


def add_tensor(tensors: list[Tensor], tensor: Tensor) -> int:
    """Appends a tensor, with its index in its name to keep that unique, and returns the index."""
    tensors.append(tensor._replace(name=f"{tensor.name}.{len(tensors)}"))
    return len(tensors) - 1


class SignatureDef(NamedTuple):
    """A SignatureDef names a subgraph, and its inputs and outputs by their tensors' indexes."""

    name: str
    subgraph: int
    inputs: Mapping[int, str]
    outputs: Mapping[int, str]


class DamagedModelError(FormatError):
    def __str__(self) -> str:
        return f"this TFLite model is cut off or damaged: {self.args[0]}"


class TfliteFile(NamedTuple):
    """A TfliteFile that `is_stateful` has variables, so each execution must load it anew."""

    content: bytes
    is_stateful: bool
