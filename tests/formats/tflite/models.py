"""Builds small TFLite models, and runs them on LiteRT itself."""

import re

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from conformance.formats.tflite.flatbuffer import (
    Node,
    Scales,
    Subgraph,
    Tensor,
    make_table,
)
from conformance.formats.tflite.writing import encode_model

NAMES = re.compile("SubgraphIndex|container|sharedName|depthMultiplier")


class ModelBuilder:
    """Builds a subgraph. Unless told otherwise, its outputs are the last node's."""

    def __init__(self):
        self.tensors, self.nodes, self.inputs = [], [], []

    def tensor(self, shape, type_="float32", scale=None, zero_point=0, name=None, **more):
        scales = () if scale is None else tuple(np.atleast_1d(scale).tolist())
        quantization = Scales(scales, (zero_point,) * len(scales))
        name = f"t{len(self.tensors)}" if name is None else name
        self.tensors.append(Tensor(name, type_, tuple(shape), quantization, **more))
        return len(self.tensors) - 1

    def input(self, *arguments, **keywords):
        self.inputs.append(self.tensor(*arguments, **keywords))
        return self.inputs[-1]

    def constant(self, value, type_="int32", *arguments, **keywords):
        value = np.array(value, type_)
        return self.tensor(value.shape, type_, *arguments, value=value, **keywords)

    def weights(self, shape, type_="float32", *arguments):
        values = np.random.default_rng(0).uniform(-1, 1, shape)
        return self.constant(values * 127 if type_ == "int8" else values, type_, *arguments)

    def node(self, kind, inputs, outputs, options="", custom="", version=1, **fields):
        stated = make_table(f"{options}Options", **fields) if options else None
        self.nodes.append(Node(kind, tuple(inputs), tuple(outputs), stated, (), version, custom))
        return next(iter(outputs), None)

    def subgraph(self, outputs=None):
        outputs = self.nodes[-1].outputs if outputs is None else tuple(outputs)
        return Subgraph("graph", self.tensors, self.nodes, tuple(self.inputs), outputs)

    def save(self, folder, *others, outputs=None):
        path = folder / "model.tflite"
        path.write_bytes(encode_model([self.subgraph(outputs), *others]))
        return path


def nodes_in(content):
    """Lists a file's nodes as LiteRT's own classes read them, without names or constants' data."""
    model = schema.ModelT.InitFromPackedBuf(content)

    def described(tensor):
        has_data = model.buffers[tensor.buffer].data is not None
        facts = (
            tensor.type,
            has_data and np.ravel(() if tensor.shape is None else tensor.shape).tolist(),
            tensor.isVariable,
        )
        return *facts, bool(tensor.sparsity)

    def node(graph, operator):
        code, options = model.operatorCodes[operator.opcodeIndex], operator.builtinOptions
        fields = {k: np.ravel(v).tolist() for k, v in (vars(options) if options else {}).items()}
        defaults = vars(type(options)()) if options else {}
        return (
            (max(code.builtinCode, code.deprecatedBuiltinCode), code.customCode, code.version),
            {k: v for k, v in fields.items() if v != [defaults[k]] and not NAMES.search(k)},
            [i >= 0 and described(graph.tensors[i]) for i in (*operator.inputs, *operator.outputs)],
        )

    return sorted(repr(node(g, each)) for g in model.subgraphs for each in g.operators or ())


def assert_same_file(path, exported, inputs, resolver=OpResolverType.BUILTIN_REF):
    """Checks that an export has the file's nodes, and gives the same bits in three executions."""
    contents = path.read_bytes(), exported
    assert nodes_in(exported) == nodes_in(contents[0])
    ours, theirs = (
        [(y.shape, y.tobytes()) for y in on_litert(each, inputs, resolver, times=3)]
        for each in contents
    )
    assert ours == theirs


def on_litert(content, inputs, resolver=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES, times=1):
    interpreter = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    for _ in range(times):
        for details, value in zip(interpreter.get_input_details(), inputs, strict=True):
            interpreter.set_tensor(details["index"], value.reshape(details["shape"]))
        interpreter.invoke()
    return [interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()]
