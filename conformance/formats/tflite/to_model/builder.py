"""Holds the builders with which the import rules write operations."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import BUILTINS, CODES, WEIGHTS
from conformance.formats.tflite.flatbuffer import OMITTED, Node, Tensor
from conformance.formats.tflite.operands import SIGNED_LEVEL, to_constant, to_operand
from conformance.graphs.builder import DeclaredOutput, GraphBuilder
from conformance.model import (
    LITERT_ONLY,
    UNQUANTIZED,
    Array,
    Operand,
    OperandType,
    Quantization,
    Shape,
)
from conformance.ops import OPERATIONS
from conformance.ops.framework import types
from conformance.ops.framework.params import Integers, Pair, Param
from conformance.ops.framework.slots import Slot

Inputs = Sequence[int | None] | Mapping[str, int | None]


class SubgraphBuilder(GraphBuilder):
    """Builds a graph, and keeps each tensor's operand and its shape in TFLite."""

    def __init__(self, tensors: list[Tensor], feature_level: int) -> None:
        super().__init__()
        self.tensors = tensors
        self.feature_level = feature_level
        self.operand_indexes: dict[int, int] = {}
        self.shapes: dict[int, Shape] = {}
        self.values: dict[int, Array] = {}
        """The value of each of the graph's inputs by its operand, where those are known."""
        self.unshared: Collection[int] = ()
        """The model's inputs that one node alone reads. It may choose their operands' types."""

    def declared(self, index: int, shape: Shape = ()) -> Operand:
        return to_operand(self.tensors[index], shape, self.feature_level)

    def add_input(self, index: int, shape: Shape) -> None:
        operand = self.declared(index, shape)
        if 0 in shape:
            raise FormatError(f"{operand.name} is empty, and a case has no empty input")
        self.inputs.append(self.operand(operand))
        self.operand_indexes[index], self.shapes[index] = self.inputs[-1], shape

    def operand_index(self, index: int) -> int:
        """Returns the index of a tensor's operand. A constant is added on its first use."""
        if index not in self.operand_indexes:
            tensor = self.tensors[index]
            if tensor.value is None:
                raise FormatError(f"{tensor.name} is empty, or a state inside control flow")
            constant = to_constant(tensor, tensor.value, self.feature_level)
            self.operand_indexes[index] = self.operand(constant)
        return self.operand_indexes[index]


class NodeBuilder:
    """Adds the NNAPI operations for one node to a graph.

    Its methods take an input's position in the node, and return operands as indexes.
    """

    def __init__(self, graph: SubgraphBuilder, node: Node) -> None:
        self.graph = graph
        self.node = node
        self.level = graph.feature_level
        self.output = graph.declared(node.outputs[0])

    def options(self, kind: str) -> Any:
        return self.node.options_as(kind)

    def has(self, position: int) -> bool:
        return position < len(self.node.inputs) and self.node.inputs[position] != OMITTED

    def tensor(self, position: int) -> Tensor:
        if not self.has(position):
            raise FormatError(f"it lacks its input {position}")
        return self.graph.tensors[self.node.inputs[position]]

    def shape(self, position: int) -> Shape:
        declared = self.tensor(position).shape
        return self.graph.shapes.get(self.node.inputs[position], declared)

    def value(self, position: int) -> Array:
        tensor = self.tensor(position)
        if tensor.value is None:
            raise FormatError(f"{tensor.name} must be a constant")
        return tensor.value

    def input(self, position: int) -> int:
        tensor = self.tensor(position)
        is_bytes = tensor.type in ("int8", "uint8") and tensor.value is not None
        is_bytes &= not (tensor.sparsity or tensor.quantization.block_size)
        if is_bytes and self.output.type.is_float and self.node.kind not in ("CAST", "DEQUANTIZE"):
            return self._dynamic_range_weights(tensor, self.value(position))
        return self.graph.operand_index(self.node.inputs[position])

    def computed_parameter(self, slot: Param[Any], position: int) -> int | None:
        """Returns the operand for a parameter that isn't a constant, if it can stay so."""
        return None

    def every_input(self) -> list[int]:
        return list(map(self.input, range(len(self.node.inputs))))

    def _dynamic_range_weights(self, tensor: Tensor, value: Array) -> int:
        """Dequantizes symmetric int8 weights, which old converters labelled uint8."""
        operand = to_operand(tensor._replace(type="int8"), tensor.shape, SIGNED_LEVEL)
        if operand.type is not types.PER_CHANNEL:
            scale = operand.quantization.scale
            operand = operand._replace(type=types.QUANT8_SYMM, quantization=Quantization(scale))
        stored = self.graph.operand(operand._replace(value=np.atleast_1d(value.view(np.int8))))
        return self.step("DEQUANTIZE", [stored], type_=self.output.type)

    def operand(self, place: int) -> Operand:
        return self.graph.operands[place]

    def fresh_name(self) -> str:
        return f"{self.output.name}.{len(self.graph.operands)}"

    def scalar(self, value: float) -> int:
        """Adds a constant of the output's type. A quantized one gets a scale that fits it."""
        type_, quantization, stored = self.output.type, UNQUANTIZED, value
        if type_.is_quantized:
            zero_point, stored = type_.integer_range[:: -1 if value < 0 else 1]
            quantization = Quantization(float(np.float32(abs(value) / 255)) or 1.0, zero_point)
            stored = stored if value else zero_point
        return self.graph.constant(self.fresh_name(), type_, np.array([stored]), quantization)

    def step(
        self,
        name: str,
        inputs: Inputs,
        params: Mapping[str, object] | None = None,
        *,
        type_: OperandType | None = None,
        quantization: Quantization | None = None,
    ) -> int:
        """Adds an operation that gives an intermediate result, and returns that result."""
        wanted = DeclaredOutput(self.fresh_name(), type_, quantization)
        return self.graph.add(name, inputs, [wanted], params)[0]

    def finish(
        self,
        name: str,
        inputs: Inputs,
        params: Mapping[str, object] | None = None,
        *,
        writes: Sequence[int] | None = None,
        after: int = 0,
    ) -> None:
        """Adds the operation that writes the node's outputs, or only the tensors in `writes`.

        `after` is the number of unused outputs that the operation has before those.
        """
        writes = self.node.outputs if writes is None else writes
        wanted = [DeclaredOutput(f"{self.fresh_name()}.{spare}") for spare in range(after)]
        for operand in map(self.graph.declared, writes):
            wanted.append(DeclaredOutput(operand.name, operand.type, operand.quantization))
        results = self.graph.add(name, inputs, wanted, params)[after:]
        for index, place in zip(writes, results, strict=True):
            shape = self.operand(place).shape
            if shape is None or 0 in shape:
                raise FormatError("its result is empty, or its shape is known only at run time")
            is_scalar = shape == (1,) and self.graph.tensors[index].shape == ()
            self.graph.operand_indexes[index] = place
            self.graph.shapes[index] = () if is_scalar else shape

    def arguments(self, name: str) -> tuple[dict[str, int], dict[str, Any]]:
        """Returns the operation's tensors and parameters by name, as `BUILTINS` maps them."""
        builtin = BUILTINS[name]
        roles: dict[str, int] = {}
        params = self._fields(name)
        for position, role in enumerate(builtin.inputs):
            if not (self.has(position) and (slot := self._slot(name, role))):
                continue
            if not isinstance(slot, Param):
                roles[role] = self.input(position)
            elif (place := self.computed_parameter(slot, position)) is not None:
                roles[role] = place
            else:
                params[role] = _parameter_value(slot, self.value(position))
        if name in WEIGHTS:
            roles["bias"] = self._bias(name, roles)
        return roles, params

    def _slot(self, name: str, role: str) -> Slot[Any] | None:
        """Returns an operation's slot, if it has one of this name on this runtime."""
        slot = getattr(OPERATIONS[name], role, None)
        is_usable = isinstance(slot, Slot) and (slot.is_in_nnapi or self.level == LITERT_ONLY)
        return slot if is_usable else None

    def _fields(self, name: str) -> dict[str, Any]:
        """Returns the parameters that come from the node's options table."""
        builtin, params = BUILTINS[name], dict[str, Any]()
        for field, path in builtin.fields.items():
            value = getattr(self.options(builtin.options), field)
            param, _, part = path.partition(".")
            if not self._slot(name, param) or value is None or not np.size(value):
                continue
            value = np.asarray(value).tolist()
            if param in CODES:
                choices = {code: choice for choice, code in CODES[param].items()}
                if value not in choices:
                    raise FormatError(
                        f"the reference has nothing for its {param}, whose code is {value}"
                    )
                value = choices[value]
            params[param] = params.get(param, {}) | {part: value} if part else value
        return params

    def _bias(self, name: str, roles: Mapping[str, int]) -> int:
        """Returns a bias with the scale that NNAPI requires. It is zero if the node has none."""
        source, weights = self.operand(roles["input"]), self.operand(roles[WEIGHTS[name]])
        scale = float(np.float32(source.quantization.scale * weights.quantization.scale))
        if "bias" in roles:
            bias = self.operand(roles["bias"])
            self.graph.operands[roles["bias"]] = bias._replace(quantization=Quantization(scale))
            return roles["bias"]
        zeros = np.zeros((weights.shape or ())[-1 if name == "DEPTHWISE_CONV_2D" else 0])
        type_ = types.usual_bias(source.type)[0]
        return self.graph.constant(f"{self.output.name}.bias", type_, zeros, Quantization(scale))


def _parameter_value(slot: Param[Any], value: Array) -> object:
    if isinstance(slot, Integers):
        return np.atleast_1d(value).tolist()
    if isinstance(slot, Pair):
        return dict(zip(("height", "width"), value.tolist(), strict=True))
    return value.item()
