"""A graph while it grows, with the reference's values for each of its tensors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from conformance.cases.drafting import Draft
from conformance.model import Array, Operand, Operation, Shape
from conformance.ops import Tensor
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.dice import Dice
from conformance.search.generating.menu import Menu
from conformance.search.generating.numbers import Numbers

DEEPEST = 2
"""Of subgraphs within subgraphs."""


class Style(NamedTuple):
    """What holds throughout one case. `room` is about how many elements a tensor may have."""

    menu: Menu
    numbers: Numbers
    room: int
    relaxed: bool
    input_share: float
    """Of the tensors that would usually be constants."""
    landmark_share: float
    """Of the tensors that could hold a few far values."""
    shares_constants: bool
    """Whether equal constants are one operand."""

    @property
    def most_elements(self) -> int:
        return max(3 * self.room, 2**13)


class Value(Tensor):
    """`noise` guesses how wide its bounds are, as a share of a typical element."""

    def __init__(self, operand: Operand, shape: Shape | None, data: Array | None = None) -> None:
        super().__init__(operand, shape, data, omitted=operand.omitted)
        self.index: int | None = None
        self.noise = 0.0
        self.writer = ""

    @classmethod
    def constant(cls, operand: Operand, data: Array) -> "Value":
        return cls(operand._replace(shape=data.shape, value=data), data.shape, data)

    def hold(self, operand: Operand, data: Array) -> None:
        self.operand, self.quantization = operand, operand.quantization
        self.known_shape, self.known_data = data.shape, data

    def as_variable(self) -> None:
        self.operand = self.operand._replace(value=None)

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest real number."""
        reals = REFERENCE.real(self)
        return (float(reals.min()), float(reals.max())) if reals.size else (0, 0)


class Bench(Draft):
    """A subgraph, which has a `depth`, gets no inputs but those that it starts with."""

    def __init__(self, dice: Dice, style: Style, name: str = "main", depth: int = 0) -> None:
        super().__init__()
        self.dice = dice
        self.style = style
        self.name = name
        self.depth = depth
        self.may_nest = depth < DEEPEST
        self.arguments: list[Array] = []
        self.usable: list[Value] = []
        """The tensors that another operation may read."""
        self._constants: dict[object, int] = {}

    def enter(self, value: Value, name: str) -> int:
        """A variable that nothing writes becomes an input."""
        if value.index is not None:
            return value.index
        operand = value.operand = value.operand._replace(name=name)
        value.index = len(self.operands)
        if self.style.shares_constants and operand.value is not None:
            key = operand.type, operand.shape, operand.quantization, operand.value.tobytes()
            value.index = self._constants.setdefault(key, value.index)
        if value.index == len(self.operands):
            self.operand(operand)
        if not (operand.is_constant or value.writer):
            self.inputs.append(value.index)
            self.arguments.append(value.data)
        return value.index

    def record(self, name: str, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        """Operands are named after the operation and their slots."""
        if not self.depth:
            self._vary_constants(inputs)
        step = f"{name.lower()}_{len(self.operations)}"
        for value in outputs:
            value.writer = name
        reads, writes = (
            tuple(self.enter(value, self._name_of(value, step)) for value in values)
            for values in (inputs, outputs)
        )
        self.operations.append(Operation(name, reads, writes))

    def _vary_constants(self, inputs: Sequence[Value]) -> None:
        """Even a shape or a list of axes may come as an input."""
        for value in inputs:
            is_tensor = value.operand.value is not None and value.type.is_tensor
            if is_tensor and self.dice.chance(self.style.input_share / 4):
                value.as_variable()
        if not self.inputs and all(value.operand.is_constant for value in inputs):
            inputs[-1].as_variable()  # Android builds no model without an input.

    @staticmethod
    def _name_of(value: Value, step: str) -> str:
        name = value.operand.name
        return name if value.operand.subgraph else step if name == "output" else f"{step}.{name}"
