"""What a .tflite file holds, as plain data."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.errors import FormatError
from conformance.model import Array, Shape

OMITTED = -1
"""Stands among a node's inputs for an optional one."""

NUMBER_TYPES = (
    *("bool", "float16", "float32", "float64", "complex64", "complex128"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


class Scales(NamedTuple):
    """One scale and zero point, or one of each for every index along `dimension`."""

    scales: tuple[float, ...] = ()
    zero_points: tuple[int, ...] = ()
    dimension: int = 0


class Tensor(NamedTuple):
    """`type` is TFLite's in lower case, which is numpy's name for it where numpy has one.

    `signature` is the shape with -1 for each dimension that may change. A constant that is sparse,
    or of a type that numpy lacks, has its bytes as its `value`.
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
    """`kind` is a builtin's name, such as CONV_2D, and `options` an object of the schema.

    A custom operator's kind is CUSTOM, and `custom` is its name.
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
        return [index for index in self.inputs if index != OMITTED]


class Subgraph(NamedTuple):
    name: str
    tensors: Sequence[Tensor]
    nodes: Sequence[Node]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]

    def pruned(self) -> "Subgraph":
        """Without the tensors that nothing names."""
        named = (
            i for node in self.nodes for i in (*node.given, *node.outputs, *node.intermediates)
        )
        kept = dict.fromkeys([*self.inputs, *named, *self.outputs])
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
