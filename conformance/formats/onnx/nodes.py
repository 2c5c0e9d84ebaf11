"""Reads ONNX's protobuf messages: a node's inputs, attributes and defining function."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from google.protobuf.message import Message  # type: ignore[import-untyped]
from onnx import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    NodeProto,
    OperatorSetIdProto,
    TensorProto,
    TypeProto,
    ValueInfoProto,
    defs,
    helper,
    numpy_helper,
)

from conformance.formats.onnx.values import Value
from conformance.model import Array

Opsets: TypeAlias = Mapping[str, int]
Part = TypeVar("Part", bound=Message)

SOFTMAX_BY_AXIS = 13
"""Before this opset, Softmax and its kin took all the dimensions from `axis` on as one."""


def find_all(message: Message, kind: type[Part]) -> Iterator[Part]:
    """Yields every message of this kind inside a message, at any depth."""
    if isinstance(message, kind):
        yield message
    if isinstance(message, TensorProto):  # Listing its fields would copy its data.
        return
    for field, content in message.ListFields():
        if field.message_type:
            for each in [content] if isinstance(content, Message) else content:
                yield from find_all(each, kind)


def domain_of(message: NodeProto | OperatorSetIdProto | FunctionProto) -> str:
    return "" if message.domain == "ai.onnx" else message.domain


def opsets_of(imports: Iterable[OperatorSetIdProto]) -> dict[str, int]:
    return {domain_of(each): each.version for each in imports}


def kind_of(node: NodeProto) -> str:
    """Returns a node's operator, with its domain unless that is ONNX's own."""
    return f"{node.domain}.{node.op_type}" if domain_of(node) else node.op_type


def name_of(node: NodeProto) -> str:
    """Returns a node's name, or that of its first output if it has none."""
    return node.name or next(filter(None, node.output), node.op_type)


def reads(node: NodeProto) -> list[str]:
    """Returns the names of a node's inputs, and of the outer tensors that its subgraphs use."""
    names = [*node.input]
    for graph in (each.g for each in node.attribute if each.HasField("g")):
        own = set(defined_in(graph))
        used = [name for inner in graph.node for name in reads(inner)]
        names += [name for name in (*used, *output_names(graph)) if name not in own]
    return list(dict.fromkeys(filter(None, names)))


def output_names(graph: GraphProto) -> list[str]:
    return [each.name for each in graph.output]


def needed_for(
    nodes: Sequence[NodeProto], outputs: Collection[str]
) -> tuple[list[NodeProto], set[str]]:
    """Returns the nodes and the tensors that these outputs depend on."""
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if not needed.isdisjoint(node.output):
            needed.update(reads(node))
            kept.append(node)
    return kept[::-1], needed


def defined_in(graph: GraphProto) -> list[str]:
    """Returns the names of a graph's own inputs, constants and results."""
    given = [each.name for each in graph.input] + [each.name for each in graph.initializer]
    results = (name for node in graph.node for name in node.output)
    return list(dict.fromkeys(filter(None, (*given, *results))))


def renamed(graph: GraphProto, names: Mapping[str, str]) -> GraphProto:
    """Returns a copy of a graph in which tensors have other names, also in its subgraphs."""
    copy = GraphProto()
    copy.CopyFrom(graph)
    waiting = [copy]
    while waiting:
        inner = waiting.pop()
        for group in (inner.input, inner.output, inner.initializer):
            for each in group:
                each.name = names.get(each.name, each.name)
        for node in inner.node:
            node.input[:] = [names.get(name, name) for name in node.input]
            node.output[:] = [names.get(name, name) for name in node.output]
            waiting += [each.g for each in node.attribute if each.HasField("g")]
    return copy


def no_rows(declared: ValueInfoProto) -> Array:
    """Returns what a loop that never turns gives for one of its body's outputs."""
    tensor = declared.type.tensor_type
    dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type or TensorProto.FLOAT)
    return np.empty([0, *(each.dim_value for each in tensor.shape.dim)], dtype)


def own_function(node: NodeProto, functions: Sequence[FunctionProto]) -> FunctionProto | None:
    """Returns the model's own function that a node calls, if it calls one."""
    key = node.domain, node.op_type, node.overload
    return next((it for it in functions if (it.domain, it.name, it.overload) == key), None)


def constants_of(graph: GraphProto) -> dict[str, Value]:
    return {
        each.name: Value.of(numpy_helper.to_array(each), each.name) for each in graph.initializer
    }


def schema_of(node: NodeProto, opsets: Opsets) -> defs.OpSchema | None:
    try:
        return defs.get_schema(node.op_type, opsets.get(domain_of(node), 0), domain_of(node))
    except defs.SchemaError:
        return None


def default_attributes(schema: defs.OpSchema | None) -> dict[str, AttributeProto]:
    attributes = schema.attributes if schema else {}
    return {name: it.default_value for name, it in attributes.items() if it.default_value.type}


def attribute_value(attribute: AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute)
    if isinstance(value, TensorProto):
        return numpy_helper.to_array(value)
    return value.decode() if isinstance(value, bytes) else value


def integer_attribute(node: NodeProto, name: str, default: int) -> int:
    return next((each.i for each in node.attribute if each.name == name), default)


def type_message(value: Value | None) -> TypeProto:
    if value is None or value.dtype == object:
        return TypeProto()
    code = helper.np_dtype_to_tensor_dtype(np.dtype(value.dtype))
    return helper.make_tensor_type_proto(code, value.shape)


def standard_function(
    node: NodeProto, schema: defs.OpSchema, version: int, inputs: Sequence[Value | None]
) -> FunctionProto | None:
    """Returns ONNX's own definition of an operator in terms of others, if it has one."""
    plain: list[int] = schema.function_opset_versions  # type: ignore[attr-defined]
    by_context: list[int] = schema.context_dependent_function_opset_versions  # type: ignore[attr-defined]
    if not (versions := plain or by_context):
        return None
    version = max((each for each in versions if each <= version), default=min(versions))
    if plain:
        body = schema.get_function_with_opset_version(version)  # type: ignore[attr-defined]
    else:
        types = [type_message(value).SerializeToString() for value in inputs]
        body = schema.get_context_dependent_function_with_opset_version(  # type: ignore[attr-defined]
            version, node.SerializeToString(), types
        )
    return FunctionProto.FromString(body) if body else None


def with_attributes(
    function: FunctionProto, given: Mapping[str, AttributeProto]
) -> list[NodeProto]:
    """Returns a function's body, with the caller's attributes in place of references to them."""
    given = {each.name: each for each in function.attribute_proto} | dict(given)
    body = FunctionProto(node=function.node)
    for node in list(find_all(body, NodeProto)):
        for attribute in [each for each in node.attribute if each.ref_attr_name]:
            if attribute.ref_attr_name in given:
                name = attribute.name
                attribute.CopyFrom(given[attribute.ref_attr_name])
                attribute.name = name
            else:
                node.attribute.remove(attribute)
    return list(body.node)
