"""From subgraphs to the bytes of a .tflite file."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.errors import needing
from conformance.formats.tflite.schema import IDENTIFIER, VERSION, generated, kind_of, table
from conformance.formats.tflite.subgraph import Node, Subgraph, Tensor
from conformance.model import Array

with needing("litert"):
    import flatbuffers

ALIGNMENT = 16


class _Buffer(NamedTuple):
    """The schema asks for aligned data, which its Python classes don't give."""

    value: Array

    def Pack(self, builder: Any) -> Any:
        builder.Prep(ALIGNMENT, self.value.nbytes)
        return table("Buffer", data=np.frombuffer(self.value.tobytes(), np.uint8)).Pack(builder)


def encoded(subgraphs: Sequence[Subgraph]) -> bytes:
    buffers = [table("Buffer")]  # The first stands for no data.
    codes: dict[tuple[str, str, int], int] = {}

    def tensor_table(tensor: Tensor) -> Any:
        if tensor.value is not None:
            buffers.append(_Buffer(tensor.value))
        return _tensor(tensor, 0 if tensor.value is None else len(buffers) - 1)

    def node_table(node: Node) -> Any:
        return _operator(node, codes.setdefault((node.kind, node.custom, node.version), len(codes)))

    tables = [
        table(
            "SubGraph",
            name=subgraph.name,
            tensors=list(map(tensor_table, subgraph.tensors)),
            operators=list(map(node_table, subgraph.nodes)),
            inputs=subgraph.inputs,
            outputs=subgraph.outputs,
        )
        for subgraph in subgraphs
    ]
    model = table("Model", version=VERSION, subgraphs=tables, buffers=buffers)
    model.operatorCodes = [_code(*code) for code in codes]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


def _code(kind: str, custom: str, version: int) -> Any:
    builtins = generated.BuiltinOperator
    number = getattr(builtins, kind, builtins.CUSTOM)
    return table(
        "OperatorCode",
        builtinCode=number,
        deprecatedBuiltinCode=min(number, builtins.PLACEHOLDER_FOR_GREATER_OP_CODES),
        customCode=(custom or kind) if number == builtins.CUSTOM else None,
        version=version,
    )


def _tensor(tensor: Tensor, buffer: int) -> Any:
    scales, zero_points, dimension = tensor.quantization
    quantization = table(
        "QuantizationParameters", scale=scales, zeroPoint=zero_points, quantizedDimension=dimension
    )
    return table(
        "Tensor",
        name=tensor.name,
        type=getattr(generated.TensorType, tensor.type.upper(), -1),
        shape=tensor.shape,
        shapeSignature=None if tensor.signature == tensor.shape else tensor.signature,
        hasRank=True,
        buffer=buffer,
        quantization=quantization if scales else None,
        isVariable=tensor.is_variable,
        sparsity=tensor.sparsity,
    )


def _operator(node: Node, code: int) -> Any:
    operator = table("Operator", opcodeIndex=code, inputs=node.inputs, outputs=node.outputs)
    operator.intermediates = node.intermediates or None
    operator.customOptions = node.custom_options or None
    if number := getattr(generated.BuiltinOptions, kind_of(node.options), 0):
        operator.builtinOptionsType, operator.builtinOptions = number, node.options
    elif number := getattr(generated.BuiltinOptions2, kind_of(node.options), 0):
        operator.builtinOptions2Type, operator.builtinOptions2 = number, node.options
    return operator
