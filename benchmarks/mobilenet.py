"""MobileNetV1 on the reference and on LiteRT's reference kernels, side by side on one thread.

    python -m benchmarks.mobilenet

It needs the `litert` extra. The model takes a 224x224 image, has random weights and ends at the
logits, since a softmax would hide a disagreement. The exit code is 1 if a target is missed.
"""

import os

# BLAS reads these once, when numpy is imported.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from conformance.cases.lowering import Lowering, encode_param
from conformance.model import Array, Graph, Model, Operand, OperandType, Operation, Quantization
from conformance.ops import OPERATIONS, Arithmetic
from conformance.ops.definition.types import FLOAT32, INT32, PER_CHANNEL, QUANT8_SIGNED
from conformance.reference import Executor, check_model

ROUNDS = 21
LEAST_SPEEDUP = {"float32": 3.0, "int8": 1.2}

# As a share of the greatest logit. LiteRT rounds twice in int8, and that adds up over 29 layers.
MOST_DISAGREEMENT = {"float32": 1e-4, "int8": 0.05}

# The stride and the output depth of each depthwise-separable block.
BLOCKS = [(1, 64), (2, 128), (1, 128), (2, 256), (1, 256), (2, 512), *[(1, 512)] * 5]
BLOCKS += [(2, 1024), (1, 1024)]
CLASSES = 1001

IMAGE = Quantization(2**-7)
FEATURES = Quantization(float(np.float32(6 / 255)), -128)
LOGITS = Quantization(2**-4)

LITERT_TYPES = {
    FLOAT32: schema.TensorType.FLOAT32,
    INT32: schema.TensorType.INT32,
    QUANT8_SIGNED: schema.TensorType.INT8,
    PER_CHANNEL: schema.TensorType.INT8,
}
LITERT_OPTIONS = {
    "CONV_2D": "Conv2DOptions",
    "DEPTHWISE_CONV_2D": "DepthwiseConv2DOptions",
    "AVERAGE_POOL_2D": "Pool2DOptions",
}


class Layer(NamedTuple):
    op: str
    inputs: list[int]
    output: int
    params: dict[str, Any]


class MobileNet:
    """Tensors and layers, from which both forms of the model are made."""

    def __init__(self, type_: OperandType) -> None:
        self.type = type_
        self.random = np.random.default_rng(0)
        self.tensors: list[Operand] = []
        self.layers: list[Layer] = []
        self.add_features((1, 224, 224, 3), IMAGE)
        self.image = Arithmetic().store(self.random.uniform(-1, 1, self.shape), self.tensors[0])
        self.convolve("CONV_2D", (32, 3, 3, 3), stride=2)
        for stride, depth in BLOCKS:
            self.convolve("DEPTHWISE_CONV_2D", (1, 3, 3, self.shape[3]), stride)
            self.convolve("CONV_2D", (depth, 1, 1, self.shape[3]))
        params = {"padding": "valid", "stride": 1, "filter": 7, "activation": "none"}
        inputs, pooled = [len(self.tensors) - 1], self.add_features((1, 1, 1, 1024), FEATURES)
        self.layers.append(Layer("AVERAGE_POOL_2D", inputs, pooled, params))
        self.convolve("CONV_2D", (CLASSES, 1, 1, 1024), activation="none")

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the latest layer's output."""
        return self.tensors[-1].shape or ()

    def add(self, operand: Operand) -> int:
        self.tensors.append(operand._replace(name=f"{operand.name}_{len(self.tensors)}"))
        return len(self.tensors) - 1

    def add_features(self, shape: tuple[int, ...], quantization: Quantization) -> int:
        quantization = quantization if self.type.is_quantized else Quantization()
        return self.add(Operand("features", self.type, shape, quantization))

    def add_constant(self, operand: Operand, values: Array) -> int:
        return self.add(operand._replace(value=Arithmetic().store(values, operand)))

    def convolve(
        self, op: str, shape: tuple[int, ...], stride: int = 1, activation: str = "relu6"
    ) -> None:
        source, size = len(self.tensors) - 1, self.shape[1] // stride
        channel_dim = 0 if op == "CONV_2D" else 3
        depth = shape[channel_dim]
        # He's variance keeps the signal alive to the last layer.
        weights = self.random.normal(0, np.sqrt(2 * depth / np.prod(shape)), shape)
        biases = self.random.normal(0, 0.1, depth)
        filter, bias = Operand("filter", FLOAT32, shape), Operand("bias", FLOAT32, (depth,))
        if self.type.is_quantized:
            peaks = abs(np.moveaxis(weights, channel_dim, 0)).reshape(depth, -1).max(axis=1)
            scales = (peaks / 127).astype(np.float32)
            by_channel = Quantization(0, 0, tuple(scales.tolist()), channel_dim)
            filter = filter._replace(type=PER_CHANNEL, quantization=by_channel)
            bias = bias._replace(type=INT32)
            biases = np.rint(biases / (scales * self.tensors[source].quantization.scale))
        inputs = [source, self.add_constant(filter, weights), self.add_constant(bias, biases)]
        quantization = LOGITS if activation == "none" else FEATURES
        output = self.add_features((1, size, size, depth), quantization)
        params = {"padding": "same", "stride": stride, "activation": activation}
        self.layers.append(Layer(op, inputs, output, params))


def on_reference(net: MobileNet) -> Callable[[], Array]:
    operands, operations = list(net.tensors), []
    for name, inputs, output, params in net.layers:
        op = OPERATIONS[name]
        roles = {slot.name: [index] for slot, index in zip(op.input_slots, inputs, strict=False)}
        encoded = {key: encode_param(op, key, value) for key, value in params.items()}
        lowering = Lowering(op, roles, encoded, operands, [output])
        operations.append(Operation(name, lowering.inputs(), (output,)))
    outputs = (net.layers[-1].output,)
    model = Model(Graph("mobilenet", tuple(operands), tuple(operations), (0,), outputs))
    check_model(model, [net.image])
    return lambda: Executor().execute(model, [net.image])[0]


def table(kind: str, **fields: Any) -> Any:
    """An object of LiteRT's schema."""
    result = getattr(schema, f"{kind}T")()
    vars(result).update(fields)
    return result


def litert_tensor(operand: Operand, buffer: int) -> Any:
    scale, zero_point, channel_scales, channel_dim = operand.quantization
    tensor = table("Tensor", shape=operand.shape, type=LITERT_TYPES[operand.type], buffer=buffer)
    if operand.type.is_quantized:
        scales = channel_scales or [scale]
        tensor.quantization = table(
            "QuantizationParameters",
            scale=scales,
            zeroPoint=[zero_point] * len(scales),
            quantizedDimension=channel_dim,
        )
    return tensor


def litert_operator(layer: Layer) -> Any:
    kind, params = LITERT_OPTIONS[layer.op], layer.params
    options = table(
        kind,
        padding=getattr(schema.Padding, params["padding"].upper()),
        strideW=params["stride"],
        strideH=params["stride"],
        filterWidth=params.get("filter"),
        filterHeight=params.get("filter"),
        depthMultiplier=1,
        fusedActivationFunction=getattr(
            schema.ActivationFunctionType, params["activation"].upper()
        ),
    )
    return table(
        "Operator",
        opcodeIndex=list(LITERT_OPTIONS).index(layer.op),
        inputs=layer.inputs,
        outputs=[layer.output],
        builtinOptionsType=getattr(schema.BuiltinOptions, kind),
        builtinOptions=options,
    )


def on_litert(net: MobileNet) -> Callable[[], Array]:
    output = net.layers[-1].output
    graph = table(
        "SubGraph",
        # Buffer 0 is reserved.
        tensors=[litert_tensor(operand, buffer) for buffer, operand in enumerate(net.tensors, 1)],
        operators=list(map(litert_operator, net.layers)),
        inputs=[0],
        outputs=[output],
    )
    values = [None, *(operand.value for operand in net.tensors)]
    codes = [getattr(schema.BuiltinOperator, name) for name in LITERT_OPTIONS]
    model = table(
        "Model",
        version=3,
        operatorCodes=[table("OperatorCode", builtinCode=code) for code in codes],
        subgraphs=[graph],
        buffers=[table("Buffer", data=v if v is None else v.ravel().view("u1")) for v in values],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    interpreter = Interpreter(
        model_content=bytes(builder.Output()),
        num_threads=1,
        experimental_op_resolver_type=OpResolverType.BUILTIN_REF,
    )
    interpreter.allocate_tensors()

    def run() -> Array:
        interpreter.set_tensor(0, net.image)
        interpreter.invoke()
        return np.asarray(interpreter.get_tensor(output))

    return run


def milliseconds(run: Callable[[], Array]) -> float:
    """Of CPU time, which other work on the machine disturbs less than it does the clock."""
    start = time.process_time()
    run()
    return (time.process_time() - start) * 1000


def meets_target(label: str, type_: OperandType) -> bool:
    net = MobileNet(type_)
    runs = on_reference(net), on_litert(net)
    ours, theirs = (run().astype(float) for run in runs)
    disagreement = abs(ours - theirs).max() / abs(theirs).max()
    if not disagreement <= MOST_DISAGREEMENT[label]:
        sys.exit(f"{label}: the results differ by {disagreement:.2g} of the greatest logit")
    rounds = [list(map(milliseconds, runs)) for _ in range(ROUNDS)]
    reference, litert = map(statistics.median, zip(*rounds, strict=True))
    speedup, target = litert / reference, LEAST_SPEEDUP[label]
    print(
        f"{label:8} reference {reference:5.1f} ms   LiteRT {litert:5.1f} ms   "
        f"{speedup:.2f} times as fast (target {target})   disagreement {disagreement:.1e}"
    )
    return speedup >= target


if __name__ == "__main__":
    met = [meets_target("float32", FLOAT32), meets_target("int8", QUANT8_SIGNED)]
    sys.exit(not all(met))
