"""Reads the inputs and outputs of an ONNX model, which an app can call in only one way."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import GraphProto, ValueInfoProto, numpy_helper

from conformance.formats.onnx.files import load_model, reading
from conformance.formats.onnx.inputs import dimensions_of, dtype_of, open_inputs, random_range
from conformance.formats.onnx.nodes import attribute_value
from conformance.formats.signature import Port, Signature
from conformance.model import Shape


def read_signatures(path: Path) -> list[Signature]:
    graph = load_model(path).graph
    with reading("the model"):
        shapes = _weight_shapes(graph)
        inputs = [_input(graph, each, shapes) for each in open_inputs(graph)]
        outputs = {each.name: _port(each) for each in graph.output}
    return [Signature("", inputs, list(outputs.values()))]


def _port(declared: ValueInfoProto) -> Port:
    dtype = dtype_of(declared) if declared.type.tensor_type.elem_type else np.dtype(object)
    dimensions = dimensions_of(declared)
    shape = None if dimensions is None else tuple(dimensions)
    return Port(declared.name, declared.name, dtype, shape)


def _input(graph: GraphProto, declared: ValueInfoProto, shapes: Mapping[str, Shape]) -> Port:
    port, dtype = _port(declared), dtype_of(declared)
    is_setting = dtype.kind in "iu" and port.dimensions in ((), (1,))
    if is_setting and (expected := _compared_with(graph, port.name)) is not None:
        return port._replace(usable=(expected, expected + 1))
    return port._replace(usable=random_range(graph, port.name, dtype, shapes))


def _weight_shapes(graph: GraphProto) -> dict[str, Shape]:
    shapes = {each.name: tuple(each.dims) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute and node.output:
            shapes[node.output[0]] = tuple(node.attribute[0].t.dims)
        elif node.op_type == "DequantizeLinear" and node.output and shapes.keys() & node.input[:1]:
            shapes[node.output[0]] = shapes[node.input[0]]
    return shapes


def _compared_with(graph: GraphProto, name: str) -> int | None:
    """Returns the number that the model tests an input for, as it may a sample rate."""
    tests = (node for node in graph.node if node.op_type == "Equal" and name in node.input)
    others = {each for node in tests for each in node.input}
    found = [numpy_helper.to_array(each) for each in graph.initializer if each.name in others]
    for node in graph.node:
        if node.op_type == "Constant" and others.intersection(node.output):
            found += [np.asarray(attribute_value(each)) for each in node.attribute]
    return next((int(each.item()) for each in found if each.size == 1), None)
