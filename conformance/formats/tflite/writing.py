"""Writes .tflite files."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import (
    IDENTIFIER,
    OMITTED,
    VERSION,
    Node,
    Subgraph,
    Tensor,
    TfliteFile,
    generated,
    kind_of,
    make_table,
    new_builder,
    type_code,
)
from conformance.formats.tflite.sparsity import with_densify
from conformance.formats.tflite.variables import as_resources
from conformance.model import Array

ALIGNMENT = 16


class _Buffer(NamedTuple):
    """Packs a constant's data aligned, as the schema requires and its Python classes don't."""

    value: Array

    def Pack(self, builder: Any) -> Any:
        builder.Prep(ALIGNMENT, self.value.nbytes)
        data = np.frombuffer(self.value.tobytes(), np.uint8)
        return make_table("Buffer", data=data).Pack(builder)


def encode_model(subgraphs: Sequence[Subgraph]) -> bytes:
    """Returns the content of a .tflite file with these subgraphs."""
    buffers = [make_table("Buffer")]  # Buffer 0 means that a tensor has no data.
    codes: dict[tuple[str, str, int], int] = {}

    def tensor_tables(tensors: list[Tensor]) -> list[Any]:
        tables = []
        for tensor in tensors:  # The loop goes on to the tensors of scales that it appends.
            buffer = 0
            if tensor.value is not None and tensor.value.size:
                buffer = len(buffers)
                buffers.append(_Buffer(tensor.value))
            tables.append(_tensor(tensor, buffer, _quantization(tensor, tensors)))
        return tables

    def node_table(node: Node) -> Any:
        return _operator(node, codes.setdefault((node.kind, node.custom, node.version), len(codes)))

    tables = [
        make_table(
            "SubGraph",
            name=subgraph.name,
            tensors=tensor_tables(list(subgraph.tensors)),
            operators=list(map(node_table, subgraph.nodes)),
            inputs=subgraph.inputs,
            outputs=subgraph.outputs,
        )
        for subgraph in subgraphs
    ]
    model = make_table("Model", version=VERSION, subgraphs=tables, buffers=buffers)
    model.operatorCodes = [_code(*code) for code in codes]
    builder = new_builder()
    builder.Finish(model.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


def file_of(subgraphs: Sequence[Subgraph]) -> TfliteFile:
    """Encodes subgraphs whose variables are dataflow, and whose DENSIFY nodes are folded."""
    subgraphs = [with_densify(each).pruned() for each in as_resources(subgraphs)]
    is_stateful = False
    for each in subgraphs:  # A variable tensor that a node writes first carries nothing over.
        written = {*each.inputs, *(index for node in each.nodes for index in node.outputs)}
        states = {index for index, tensor in enumerate(each.tensors) if tensor.is_variable}
        is_stateful |= bool(states - written) or any(t.type == "resource" for t in each.tensors)
    return TfliteFile(encode_model(subgraphs), is_stateful)


def _code(kind: str, custom: str, version: int) -> Any:
    builtins = generated.BuiltinOperator
    number = getattr(builtins, kind, builtins.CUSTOM)
    return make_table(
        "OperatorCode",
        builtinCode=number,
        deprecatedBuiltinCode=min(number, builtins.PLACEHOLDER_FOR_GREATER_OP_CODES),
        customCode=(custom or kind) if number == builtins.CUSTOM else None,
        version=version,
    )


def _quantization(tensor: Tensor, tensors: list[Tensor]) -> Any:
    """Returns a tensor's quantization. Scales by block are a tensor, which this appends."""
    scales, zero_points, dimension, block_size = tensor.quantization
    table = make_table("QuantizationParameters", quantizedDimension=dimension)
    if block_size:
        value = np.array(scales, np.float16).reshape(*tensor.shape[:-1], -1)
        table.detailsType = generated.QuantizationDetails.BlockwiseQuantization
        table.details = make_table(
            "BlockwiseQuantization", scales=len(tensors), zeroPoints=OMITTED, blockSize=block_size
        )
        tensors.append(Tensor(f"{tensor.name}.scales", "float16", value.shape, value=value))
    elif max(scales, default=0) > float(np.finfo(np.float32).max):
        raise FormatError(f"the scale of {tensor.name} is too large for TFLite's float32")
    else:
        table.scale, table.zeroPoint = scales, zero_points
    return table if scales else None


def _tensor(tensor: Tensor, buffer: int, quantization: Any) -> Any:
    return make_table(
        "Tensor",
        name=tensor.name,
        type=type_code(tensor),
        shape=tensor.shape,
        shapeSignature=None if tensor.signature == tensor.shape else tensor.signature,
        hasRank=True,
        buffer=buffer,
        quantization=quantization,
        isVariable=tensor.is_variable,
        sparsity=tensor.sparsity,
    )


def _operator(node: Node, code: int) -> Any:
    operator = make_table("Operator", opcodeIndex=code, inputs=node.inputs, outputs=node.outputs)
    operator.intermediates = node.intermediates or None
    operator.customOptions = node.custom_options or None
    if number := getattr(generated.BuiltinOptions, kind_of(node.options), 0):
        operator.builtinOptionsType, operator.builtinOptions = number, node.options
    elif number := getattr(generated.BuiltinOptions2, kind_of(node.options), 0):
        operator.builtinOptions2Type, operator.builtinOptions2 = number, node.options
    return operator
