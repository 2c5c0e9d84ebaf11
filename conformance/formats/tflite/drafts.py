"""What a node's NNAPI form is written with."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.cases.drafting import Draft, Wanted
from conformance.formats.errors import FormatError
from conformance.formats.tflite.mapping import BUILTINS, CODES, WEIGHTS, options_of
from conformance.formats.tflite.operands import SIGNED_LEVEL, as_operand, held_by
from conformance.formats.tflite.subgraph import OMITTED, Node, Tensor
from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Quantization, Shape
from conformance.ops import OPERATIONS
from conformance.ops.definition import types
from conformance.ops.definition.params import Integers, Pair, Param

Inputs = Sequence[int | None] | Mapping[str, int | None]


class GraphDraft(Draft):
    """Knows which operand stands for each tensor, and the shape that the tensor has in TFLite."""

    def __init__(self, tensors: Sequence[Tensor], feature_level: int) -> None:
        super().__init__()
        self.tensors = tensors
        self.feature_level = feature_level
        self.places: dict[int, int] = {}
        self.shapes: dict[int, Shape] = {}

    def declared(self, index: int, shape: Shape = ()) -> Operand:
        return as_operand(self.tensors[index], shape, self.feature_level)

    def feed(self, index: int, shape: Shape) -> None:
        """Make this tensor an input of the graph."""
        if 0 in shape:
            raise FormatError(f"{self.tensors[index].name} is empty, as no input of NNAPI's may be")
        self.inputs.append(self.operand(self.declared(index, shape)))
        self.places[index], self.shapes[index] = self.inputs[-1], shape

    def place(self, index: int) -> int:
        if index not in self.places:
            tensor = self.tensors[index]
            if tensor.value is None:
                raise FormatError(f"{tensor.name} is empty, or a state inside control flow")
            operand = self.declared(index, tensor.shape)
            self.places[index] = self.operand(
                operand._replace(value=held_by(operand, tensor.value))
            )
        return self.places[index]


class NodeDraft:
    """Inputs are asked for by their position in the node, and come back as operands' indexes."""

    def __init__(self, graph: GraphDraft, node: Node) -> None:
        self.graph = graph
        self.node = node
        self.level = graph.feature_level
        self.output = graph.declared(node.outputs[0])

    def options(self, kind: str) -> Any:
        return options_of(self.node, f"{kind}Options")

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
        if is_bytes and self.output.type.is_float and self.node.kind not in ("CAST", "DEQUANTIZE"):
            return self._dynamic_range_weights(tensor, self.value(position))
        return self.graph.place(self.node.inputs[position])

    def _dynamic_range_weights(self, tensor: Tensor, value: Array) -> int:
        """They are symmetric int8, which old converters labelled uint8."""
        operand = as_operand(tensor._replace(type="int8"), tensor.shape, SIGNED_LEVEL)
        if operand.type is not types.PER_CHANNEL:
            scale = operand.quantization.scale
            operand = operand._replace(type=types.QUANT8_SYMM, quantization=Quantization(scale))
        stored = self.graph.operand(operand._replace(value=np.atleast_1d(value.view(np.int8))))
        return self.step("DEQUANTIZE", [stored], type_=self.output.type)

    def operand(self, place: int) -> Operand:
        return self.graph.operands[place]

    def fresh_name(self) -> str:
        return f"{self.output.name}.{len(self.graph.operands)}"

    def number(self, value: float) -> int:
        """A constant of the output's type. Quantized, it is 255 steps from its zero point."""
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
        """An operation on the way to the node's result."""
        wanted = Wanted(self.fresh_name(), type_, quantization)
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
        """The operation that writes the node's outputs, or just these, `after` some others."""
        writes = self.node.outputs if writes is None else writes
        wanted = [Wanted(f"{self.fresh_name()}.{spare}") for spare in range(after)]
        for operand in map(self.graph.declared, writes):
            wanted.append(Wanted(operand.name, operand.type, operand.quantization))
        results = self.graph.add(name, inputs, wanted, params)[after:]
        for index, place in zip(writes, results, strict=True):
            shape = self.operand(place).shape
            if shape is None or 0 in shape:
                raise FormatError("its result is empty, or of a shape that only running tells")
            is_scalar = shape == (1,) and self.graph.tensors[index].shape == ()
            self.graph.places[index], self.graph.shapes[index] = place, () if is_scalar else shape

    def arguments(self, name: str) -> tuple[dict[str, int], dict[str, Any]]:
        """The tensors by role and the parameters by name, as the table of builtins has them."""
        builtin, op = BUILTINS[name], OPERATIONS[name]
        roles: dict[str, int] = {}
        params = self.fields(name)
        for position, role in enumerate(builtin.inputs):
            if not (self.has(position) and hasattr(op, role)):
                continue
            if isinstance(slot := getattr(op, role), Param):
                params[role] = _spelled(slot, self.value(position))
            else:
                roles[role] = self.input(position)
        if name in WEIGHTS:
            roles["bias"] = self._bias(name, roles)
        return roles, params

    def fields(self, name: str) -> dict[str, Any]:
        builtin, params = BUILTINS[name], dict[str, Any]()
        for field, path in builtin.fields.items():
            value = getattr(options_of(self.node, builtin.options), field)
            param, _, part = path.partition(".")
            if param in CODES:
                choices = {code: choice for choice, code in CODES[param].items()}
                if value not in choices:
                    raise FormatError(f"NNAPI has nothing for its {param}, whose code is {value}")
                value = choices[value]
            params[param] = params.get(param, {}) | {part: value} if part else value
        return params

    def _bias(self, name: str, roles: Mapping[str, int]) -> int:
        """NNAPI needs one, and fixes its scale."""
        source, weights = self.operand(roles["input"]), self.operand(roles[WEIGHTS[name]])
        scale = float(np.float32(source.quantization.scale * weights.quantization.scale))
        if "bias" in roles:
            bias = self.operand(roles["bias"])
            self.graph.operands[roles["bias"]] = bias._replace(quantization=Quantization(scale))
            return roles["bias"]
        zeros = np.zeros((weights.shape or ())[-1 if name == "DEPTHWISE_CONV_2D" else 0])
        type_ = types.INT32 if source.type.is_quantized else source.type
        return self.graph.constant(f"{self.output.name}.bias", type_, zeros, Quantization(scale))


def _spelled(slot: Param[Any], value: Array) -> object:
    if isinstance(slot, Integers):
        return np.atleast_1d(value).tolist()
    if isinstance(slot, Pair):
        return dict(zip(("height", "width"), value.tolist(), strict=True))
    return value.item()
