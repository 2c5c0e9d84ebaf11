"""Holds the small jobs that show whether an accelerator is there, and how precise it is."""

import numpy as np

from conformance.graphs.builder import DeclaredOutput, GraphBuilder
from conformance.model import Model, OperandType, Quantization
from conformance.targets.protocol import Job, Outcome, OutputBuffer

_SHAPE = (1, 1, 1, 4)
_ODD = 2049  # The first whole number that float16 can't hold.


def float_addition() -> Job:
    builder = GraphBuilder()
    inputs = [builder.input(name, OperandType.TENSOR_FLOAT32, _SHAPE) for name in "xy"]
    graph = builder.graph(builder.add("ADD", inputs, ["sum"]))
    values = [np.full(_SHAPE, each, np.float32) for each in (_ODD - 1, 1)]
    return Job(Model(graph), values, [OutputBuffer(values[0].nbytes, poison=0xFF)])


def was_in_float16(addition: Outcome) -> bool:
    """Whether that addition was rounded as float16 rounds. Another wrong answer is a fault."""
    return bool(np.isin(addition.outputs[0], (_ODD - 1, _ODD + 1)).all())


def int8_convolution() -> Job:
    """Returns a job for an NPU that has no floats."""
    builder, int8, one = GraphBuilder(), OperandType.TENSOR_QUANT8_ASYMM_SIGNED, Quantization(1.0)
    tensors = [
        builder.input("x", int8, _SHAPE, one),
        builder.constant("filter", int8, np.ones((4, 1, 1, 4), np.int8), one),
        builder.constant("bias", OperandType.TENSOR_INT32, np.zeros(4, np.int32), one),
    ]
    result = DeclaredOutput("y", int8, one)
    outputs = builder.add("CONV_2D", tensors, [result], {"padding": "valid"})
    values = np.ones(_SHAPE, np.int8)
    return Job(Model(builder.graph(outputs)), [values], [OutputBuffer(values.nbytes, poison=0xFF)])
