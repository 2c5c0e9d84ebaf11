"""Builds graphs in code, from tensors by role and parameters by name, as case files do."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from conformance.graphs.params import encode_params, roles_by_name, roles_in_order
from conformance.model import (
    UNQUANTIZED,
    Array,
    Graph,
    Operand,
    OperandType,
    Operation,
    Quantization,
    Shape,
)
from conformance.ops import OPERATIONS, NotKnownYet
from conformance.reference.inference import declared_tensor, infer_outputs


class DeclaredOutput(NamedTuple):
    """Declares one output of a new operation. Whatever is None is inferred."""

    name: str
    type: OperandType | None = None
    quantization: Quantization | None = None
    shape: Shape | None = None


class GraphBuilder:
    """Builds a graph one operation at a time, in running order. Operands are known by index."""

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
        outputs: Sequence[DeclaredOutput | str],
        params: Mapping[str, object] | None = None,
    ) -> tuple[int, ...]:
        """Adds an operation and returns its outputs' indexes. If it raises, nothing is added."""
        declared = [DeclaredOutput(each) if isinstance(each, str) else each for each in outputs]
        op, params, before = OPERATIONS[name], params or {}, len(self.operands)
        if isinstance(inputs, Mapping):
            roles = roles_by_name(op, inputs)
        else:
            roles = roles_in_order(op, inputs, params)
        results = tuple(
            self.operand(Operand(each.name, each.type or OperandType.TENSOR_FLOAT32, each.shape))
            for each in declared
        )
        try:
            operation = encode_params(op, roles, params, self.operands, results)
            self._infer(operation, declared)
        except Exception:
            del self.operands[before:]
            raise
        self.operations.append(operation)
        return results

    def graph(self, outputs: Sequence[int], name: str = "main") -> Graph:
        return Graph(name, (*self.operands,), (*self.operations,), (*self.inputs,), (*outputs,))

    def _infer(self, operation: Operation, declared: Sequence[DeclaredOutput]) -> None:
        kind = OPERATIONS[operation.name]
        inputs = [declared_tensor(self.operands[i]) for i in operation.inputs]
        without_outputs = kind(inputs)
        for position, (index, each) in enumerate(zip(operation.outputs, declared, strict=True)):
            type_, required = without_outputs.usual_output(position, len(declared), each.type)
            quantization = each.quantization or required or UNQUANTIZED
            shape = each.shape if type_.is_tensor else ()
            self.operands[index] = Operand(each.name, type_, shape, quantization)
        op = kind(inputs, [declared_tensor(self.operands[i]) for i in operation.outputs])
        op.check_quantization()
        with suppress(NotKnownYet):
            for index, (operand, _) in zip(operation.outputs, infer_outputs(op), strict=True):
                self.operands[index] = operand
