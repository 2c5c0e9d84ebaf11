"""A spec's model with one example's data, in a form that variations change by copying."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from conformance import limits
from conformance.formats.aosp import language
from conformance.formats.aosp.language import Step
from conformance.formats.aosp.operands import Operand, Role, Type
from conformance.formats.aosp.running import SpecError
from conformance.model import Array


class Tensor(NamedTuple):
    """`values` are flat and in float64. None is no value at all."""

    role: Role
    type: Type
    values: Array | None = None
    subgraph: "Sketch | None" = None

    @property
    def array(self) -> Array | None:
        """In its shape, unless it holds nothing."""
        shape = self.type.dimensions
        if self.values is None or not self.values.size or 0 in shape:
            return None
        if self.values.size != math.prod(shape):
            raise ValueError(f"shape {list(shape)} doesn't take {self.values.size} values")
        return self.values.reshape(shape)

    def holding(self, values: Any) -> "Tensor":
        return self._replace(values=np.ravel(values).astype(np.float64))


@dataclass(frozen=True, eq=False)
class Sketch:
    name: str
    tensors: Mapping[Operand, Tensor]
    steps: Sequence[Step]
    is_relaxed: bool


def sketch_of(model: language.Model, feed: Sequence[Mapping[Operand, Any]]) -> Sketch:
    """`feed` starts with the inputs' values and ends with the outputs'. One part may hold both."""
    sketch = _unfed(model, {}, 0)
    tensors = dict(sketch.tensors)
    for operand, tensor in tensors.items():
        given = feed[0] if tensor.role is Role.INPUT else feed[-1]
        if tensor.role in (Role.INPUT, Role.OUTPUT) and not operand.is_ignored:
            if operand not in given:
                raise ValueError(f"the example gives no value for {operand}")
            tensors[operand] = tensor._replace(values=_numbers(operand, given[operand]))
    return Sketch(sketch.name, tensors, sketch.steps, sketch.is_relaxed)


def _unfed(model: language.Model, done: dict[language.Model, Sketch], depth: int) -> Sketch:
    limits.NESTING.check(depth, "the nesting of subgraphs")

    def tensor(operand: Operand) -> Tensor:
        role, type_, value = operand.role, operand.type, operand.value
        if isinstance(value, language.Model):
            return Tensor(role, type_, subgraph=_unfed(value, done, depth + 1))
        return Tensor(role, type_, _numbers(operand, value) if role is Role.CONSTANT else None)

    if model not in done:
        tensors = {operand: tensor(operand) for operand in model.operands}
        done[model] = Sketch(str(model.name or ""), tensors, model.steps, model.is_relaxed)
    return done[model]


def _numbers(operand: Operand, value: Any) -> Array | None:
    try:
        return None if value is None else np.array(value, np.float64).ravel()
    except (TypeError, ValueError, OverflowError) as error:
        raise SpecError(f"{operand} must hold numbers: {error}", operand.line) from None
