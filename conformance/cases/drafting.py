"""Builds graphs and cases in code, from tensors by role and parameters by name, as files do."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from conformance.cases.case import Case
from conformance.cases.lowering import Lowering, encode_param, roles_by_name, roles_in_order
from conformance.cases.mistakes import Location, Problem
from conformance.model import (
    UNQUANTIZED,
    Array,
    Graph,
    Model,
    Operand,
    OperandType,
    Operation,
    Quantization,
    Shape,
)
from conformance.ops import OPERATIONS, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.reference import check_model
from conformance.reference.validation import before_computing


class Wanted(NamedTuple):
    """A result. What is left out is inferred."""

    name: str
    type: OperandType | None = None
    quantization: Quantization | None = None
    shape: Shape | None = None


class Draft:
    """A graph, in running order. An operand is known by its index."""

    def __init__(self) -> None:
        self.operands: list[Operand] = []
        self.operations: list[Operation] = []
        self.inputs: list[int] = []

    def operand(self, operand: Operand) -> int:
        self.operands.append(operand)
        return len(self.operands) - 1

    def input(
        self, name: str, type_: OperandType, shape: Shape, quantization: Quantization = UNQUANTIZED
    ) -> int:
        self.inputs.append(self.operand(Operand(name, type_, shape, quantization)))
        return self.inputs[-1]

    def constant(
        self, name: str, type_: OperandType, value: Array, quantization: Quantization = UNQUANTIZED
    ) -> int:
        stored = np.asarray(value, type_.dtype)
        return self.operand(Operand(name, type_, stored.shape, quantization, stored))

    def add(
        self,
        name: str,
        inputs: Sequence[int | None] | Mapping[str, int | None],
        outputs: Sequence[Wanted | str],
        params: Mapping[str, object] | None = None,
    ) -> tuple[int, ...]:
        """The results' indexes. Raises InvalidModelError or LimitError, and then adds nothing."""
        wanted = [Wanted(each) if isinstance(each, str) else each for each in outputs]
        before = len(self.operands)
        results = tuple(
            self.operand(Operand(each.name, each.type or OperandType.TENSOR_FLOAT32, each.shape))
            for each in wanted
        )
        try:
            operation = self._lowered(OPERATIONS[name], inputs, params or {}, results)
            self._infer(operation, wanted)
        except Exception:
            del self.operands[before:]
            raise
        self.operations.append(operation)
        return results

    def graph(self, outputs: Sequence[int], name: str = "main") -> Graph:
        parts = self.operands, self.operations, self.inputs, outputs
        return Graph(name, *map(tuple, parts))  # type: ignore[arg-type]

    def _lowered(
        self,
        op: type[Op],
        inputs: Sequence[int | None] | Mapping[str, int | None],
        params: Mapping[str, object],
        results: tuple[int, ...],
    ) -> Operation:
        try:
            if isinstance(inputs, Mapping):
                roles = roles_by_name(op, inputs)
            else:
                roles = roles_in_order(op, inputs, params)
            encoded = {key: encode_param(op, key, value) for key, value in params.items()}
            lowering = Lowering(op, roles, encoded, self.operands, results)
            return Operation(op.name, lowering.inputs(), results)
        except Problem as problem:
            raise InvalidModelError(str(problem)) from None

    def _infer(self, operation: Operation, wanted: Sequence[Wanted]) -> None:
        kind, inputs = OPERATIONS[operation.name], self._tensors(operation.inputs)
        unfinished = kind(inputs)
        for position, (index, each) in enumerate(zip(operation.outputs, wanted, strict=True)):
            type_, required = unfinished.usual_output(position, len(wanted), each.type)
            quantization = each.quantization or required or UNQUANTIZED
            shape = each.shape if type_.is_tensor else ()
            self.operands[index] = Operand(each.name, type_, shape, quantization)
        op = kind(inputs, self._tensors(operation.outputs))
        op.check_quantization()
        with suppress(NotKnownYet):
            for index, shape in zip(operation.outputs, op.infer(), strict=True):
                if self.operands[index].shape is None:
                    told = tuple(max(size, 0) for size in shape)
                    self.operands[index] = self.operands[index]._replace(shape=told)

    def _tensors(self, indexes: Sequence[int]) -> list[Tensor]:
        return [before_computing(self.operands[index]) for index in indexes]


def case_of(
    name: str,
    model: Model,
    inputs: Sequence[Array | None],
    expected: Sequence[Array | None] | None = None,
    **details: Any,
) -> Case:
    """`details` are Case's other fields. Raises InvalidModelError, unless one is `expect_error`."""
    if not details.get("expect_error"):
        details |= check_model(model, inputs)._asdict()
    details = {"id": name, "location": Location(name)} | details
    answers = tuple(expected or [None] * len(model.main.outputs))
    return Case(name=name, model=model, inputs=tuple(inputs), expected=answers, **details)
