"""Holds a random graph while it grows, with the reference's values for each of its tensors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from conformance.generator.config import GeneratorConfig
from conformance.generator.tensor_data import DataGenerator
from conformance.graphs.builder import GraphBuilder
from conformance.model import Array, Operand, Operation, Shape
from conformance.ops import Tensor
from conformance.ops.framework.types import QUANT4
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.random.rng import Rng

MAX_DEPTH = 2
"""Subgraphs are nested no deeper than this."""


class CaseSettings(NamedTuple):
    """CaseSettings are the choices that are drawn once, and then hold throughout one case."""

    config: GeneratorConfig
    data: DataGenerator
    size_budget: int
    """A tensor has up to about this many elements."""
    relaxed: bool
    input_share: float
    """The chance that a tensor which is usually a constant, such as a filter, is a model input."""
    boundary_share: float
    """The chance that a tensor gets a few boundary values, where its operation can bear them."""
    shares_constants: bool
    """Whether equal constants are one operand."""

    @property
    def max_elements(self) -> int:
        return max(3 * self.size_budget, 2**13)


class Value(Tensor):
    """A Value is an operand of the growing graph, with the data that the reference gives it.

    `index` is its place among the operands once it is added, `writer` names the operation that
    computes it, and `error` is its estimated relative error (see error_estimate.py).
    """

    def __init__(self, operand: Operand, shape: Shape | None, data: Array | None = None) -> None:
        super().__init__(operand, shape, data, omitted=operand.omitted)
        self.index: int | None = None
        self.error = 0.0
        self.writer = ""

    @classmethod
    def constant(cls, operand: Operand, data: Array) -> "Value":
        return cls(operand._replace(shape=data.shape, value=data), data.shape, data)

    def set_data(self, operand: Operand, data: Array) -> None:
        self.operand, self.quantization = operand, operand.quantization
        self.known_shape, self.known_data = data.shape, data

    def make_variable(self) -> None:
        self.operand = self.operand._replace(value=None, sparse_block=None)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest of its elements, as real numbers."""
        reals = REFERENCE.real(self)
        return (float(reals.min()), float(reals.max())) if reals.size else (0, 0)


class RandomGraphBuilder(GraphBuilder):
    """Builds one graph. A subgraph (`depth` > 0) gets no inputs but those that it starts with."""

    def __init__(
        self, rng: Rng, settings: CaseSettings, name: str = "main", depth: int = 0
    ) -> None:
        super().__init__()
        self.rng = rng
        self.settings = settings
        self.name = name
        self.depth = depth
        self.may_nest = depth < MAX_DEPTH
        self.arguments: list[Array] = []
        self.readable: list[Value] = []
        """The tensors that another operation may read."""
        self._constants: dict[object, int] = {}

    def add_value(self, value: Value, name: str) -> int:
        """Adds an operand once, and returns its index. An unwritten variable becomes an input."""
        if value.index is not None:
            return value.index
        operand = value.operand = value.operand._replace(name=name)
        value.index = len(self.operands)
        if self.settings.shares_constants and operand.value is not None:
            key = operand.type, operand.shape, operand.quantization, operand.value.tobytes()
            value.index = self._constants.setdefault(key, value.index)
        if value.index == len(self.operands):
            self.operand(operand)
        if not (operand.is_constant or value.writer):
            self.inputs.append(value.index)
            self.arguments.append(value.data)
        return value.index

    def add_operation(self, name: str, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        """Appends an operation, and names its new operands after it and their slots."""
        if not self.depth:
            self._vary_constants(inputs)
        step = f"{name.lower()}_{len(self.operations)}"
        for value in outputs:
            value.writer = name
        reads, writes = (
            tuple(self.add_value(value, self._name_of(value, step)) for value in values)
            for values in (inputs, outputs)
        )
        self.operations.append(Operation(name, reads, writes))

    def _vary_constants(self, inputs: Sequence[Value]) -> None:
        """Turns some constant tensors into model inputs, even a shape or a list of axes."""
        for value in inputs:
            is_tensor = value.operand.value is not None and value.type.is_tensor
            if (
                is_tensor
                and value.type is not QUANT4
                and self.rng.chance(self.settings.input_share / 4)
            ):
                value.make_variable()
        if not self.inputs and all(value.operand.is_constant for value in inputs):
            inputs[-1].make_variable()  # Android builds no model without an input.

    @staticmethod
    def _name_of(value: Value, step: str) -> str:
        name = value.operand.name
        return name if value.operand.subgraph else step if name == "output" else f"{step}.{name}"
