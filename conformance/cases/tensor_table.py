"""One graph's operands while it is being built: by name, with what is declared and known."""

from collections.abc import Iterable

from conformance.cases.data import DataSource
from conformance.cases.declarations import declare
from conformance.cases.mistakes import KeyPath, Problem
from conformance.cases.schema import ConstantSpec, InputSpec, OutputSpec, TemporarySpec
from conformance.model import Array, Operand, OperandType
from conformance.ops import Tensor
from conformance.reference.validation import before_computing

MAIN = ""
"""The main graph's name, which no subgraph can have."""

_UNDECLARED = OutputSpec.model_construct()


class TensorTable:
    def __init__(self, graph: str, source: DataSource, *, expect_error: bool) -> None:
        self._graph = graph
        self._source = source
        self._specs: dict[int, TemporarySpec] = {}
        self.expect_error = expect_error
        self.operands: list[Operand] = []
        self.indexes: dict[str, int] = {}
        self.paths: dict[str, KeyPath] = {}
        self.known: dict[int, Tensor] = {}
        self.input_values: list[Array | None] = []

    def add(self, operand: Operand) -> int:
        self.indexes[operand.name] = len(self.operands)
        self.operands.append(operand)
        return len(self.operands) - 1

    def add_undeclared(self, name: str) -> int:
        return self.add(Operand(name, OperandType.TENSOR_FLOAT32, None))

    def spec(self, index: int) -> TemporarySpec:
        return self._specs.get(index, _UNDECLARED)

    def tensors(self, indexes: Iterable[int]) -> list[Tensor]:
        def tensor(operand: Operand, known: Tensor | None) -> Tensor:
            if known is None:
                return before_computing(operand)
            return Tensor(operand, known.known_shape, known.known_data, omitted=known.omitted)

        return [tensor(self.operands[index], self.known.get(index)) for index in indexes]

    def declare(self, name: str, spec: TemporarySpec, path: KeyPath) -> None:
        if name in self.indexes:
            if self.expect_error and isinstance(spec, OutputSpec):
                return  # NNAPI's C API can list one operand as both an input and an output.
            raise Problem(f"{name} is already declared under {self.paths[name][-2]}", at_key=True)
        index = self.add_undeclared(name)
        self._specs[index], self.paths[name] = spec, path
        value = spec.expect if isinstance(spec, OutputSpec) else getattr(spec, "data", None)
        self.operands[index] = declare(name, spec, value)
        if isinstance(spec, ConstantSpec) or (isinstance(spec, InputSpec) and self._graph == MAIN):
            self._give_value(index, spec)
        elif self._graph != MAIN and (value is not None or getattr(spec, "omitted", False)):
            raise Problem("a subgraph's inputs and outputs take their values from its caller")

    def _give_value(self, index: int, spec: InputSpec) -> None:
        operand = self.operands[index]
        if spec.omitted and spec.data is not None:
            raise Problem("an omitted operand has no `data`", "data", at_key=True)
        value = None if spec.omitted else self._data(operand, spec)
        if value is not None and spec.shape is None and operand.type.is_tensor:
            operand = operand._replace(shape=value.shape)
        if isinstance(spec, ConstantSpec):
            name, type_, shape, quantization = operand[:4]
            operand = Operand(name, type_, shape, quantization, value, spec.storage, spec.omitted)
        else:
            self.input_values.append(value)
            self.known[index] = Tensor.holding(operand, value)
        self.operands[index] = operand

    def _data(self, operand: Operand, spec: InputSpec) -> Array:
        if spec.data is None and not operand.is_fully_specified:
            raise Problem(f"{operand.name} needs `data`, or a full `shape` for random data")
        any_size = self.expect_error and isinstance(spec, ConstantSpec)
        try:
            return self._source.data(spec.data, operand, self._graph, any_size=any_size)
        except Problem as problem:
            problem.path = ("data", *problem.path)
            raise
