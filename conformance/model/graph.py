"""Defines a model's operands, operations and graphs. Only `reference` says whether it is valid."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from conformance.model.types import UNQUANTIZED, Array, OperandType, Quantization, Shape


class Storage(StrEnum):
    """How a constant reaches NNAPI."""

    COPY = "copy"
    SHARED = "shared"


class Operand(NamedTuple):
    """An Operand is a tensor or scalar of a graph, or a reference to a subgraph.

    A constant has a `value`, is `omitted` or names a `subgraph`. Anything else is a variable.
    `shape` is what the driver is told: 0 is an unknown dimension, None an unknown rank, () a
    scalar or a tensor of rank 0. A constant with a `sparse_block` reaches LiteRT without those
    blocks of that shape that hold only zeros; its `value` has them all.
    """

    name: str
    type: OperandType
    shape: Shape | None
    quantization: Quantization = UNQUANTIZED
    value: Array | None = None
    storage: Storage = Storage.COPY
    omitted: bool = False
    subgraph: Graph | None = None
    sparse_block: Shape | None = None

    @property
    def is_constant(self) -> bool:
        return self.value is not None or self.omitted or self.subgraph is not None

    @property
    def is_fully_specified(self) -> bool:
        return self.shape is not None and 0 not in self.shape

    def byte_size(self, shape: Shape) -> int:
        return math.prod(shape) * self.type.dtype.itemsize


class Trait(StrEnum):
    """A Trait is one of TFLite's other ways to write an operation. It has the same meaning."""

    INT64_PARAMETERS = auto()
    SCALAR_FOR_LIST = auto()
    LIST_FOR_SCALAR = auto()
    NEGATIVE_AXIS = auto()
    SHAPE_IN_OPTIONS = auto()
    NO_SHAPE_TENSOR = auto()
    NO_BIAS = auto()
    NO_TRAILING_OMISSIONS = auto()
    NO_POT_SCALE_INT16 = auto()
    ASYMMETRIC_QUANTIZE_INPUTS = auto()
    BIAS_TYPE_STATED = auto()
    CAST_TYPES_STATED = auto()
    DENSIFIED = auto()
    MEDIAPIPE_OPERATOR = auto()
    PASSED_THROUGH = auto()


class TfliteForm(NamedTuple):
    """A TfliteForm says how a .tflite file wrote an operation, so that it is exported alike.

    The version 0 stands for the first one that has the operation's options.
    """

    version: int = 0
    traits: tuple[Trait, ...] = ()


class Operation(NamedTuple):
    """An Operation has NNAPI's name, such as CONV_2D, and the indexes of its operands."""

    name: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    tflite: TfliteForm = TfliteForm()


@dataclass(frozen=True, eq=False)
class Graph:
    """A Graph has operations in any order. Its inputs and outputs index its operands."""

    name: str
    operands: tuple[Operand, ...]
    operations: tuple[Operation, ...]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]

    @property
    def input_operands(self) -> list[Operand]:
        return [self.operands[index] for index in self.inputs]

    @property
    def output_operands(self) -> list[Operand]:
        return [self.operands[index] for index in self.outputs]


@dataclass(frozen=True, eq=False)
class Model:
    """A Model is a main graph with its subgraphs. If `relaxed`, float32 may run as float16."""

    main: Graph
    relaxed: bool = False

    @cached_property
    def graphs(self) -> tuple[Graph, ...]:
        """Lists every graph once, each after its subgraphs, so that the main graph is last."""
        return tuple(_with_subgraphs(self.main, {}))

    @property
    def operation_names(self) -> list[str]:
        return sorted({operation.name for graph in self.graphs for operation in graph.operations})


def _with_subgraphs(graph: Graph, ordered: dict[Graph, None]) -> dict[Graph, None]:
    for operand in graph.operands:
        if operand.subgraph and operand.subgraph not in ordered:
            _with_subgraphs(operand.subgraph, ordered)
    ordered[graph] = None
    return ordered
