"""Builds small TFLite models, and runs them on LiteRT itself."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from conformance.formats.tflite.flatbuffer import (
    Node,
    Scales,
    Subgraph,
    Tensor,
    encode_model,
    make_table,
)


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

    def node(self, kind, inputs, outputs, options="", custom="", **fields):
        stated = make_table(f"{options}Options", **fields) if options else None
        self.nodes.append(Node(kind, tuple(inputs), tuple(outputs), stated, custom=custom))
        return outputs[0]

    def subgraph(self, outputs=None):
        outputs = self.nodes[-1].outputs if outputs is None else tuple(outputs)
        return Subgraph("graph", self.tensors, self.nodes, tuple(self.inputs), outputs)

    def save(self, folder, *others, outputs=None):
        path = folder / "model.tflite"
        path.write_bytes(encode_model([self.subgraph(outputs), *others]))
        return path


def on_litert(content, inputs):
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    for details, value in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(details["index"], value.reshape(details["shape"]))
    interpreter.invoke()
    return [interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()]
