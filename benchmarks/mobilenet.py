"""Times MobileNetV1 on the reference and on LiteRT's reference kernels, each on one thread.

    python -m benchmarks.mobilenet

It needs the `litert` extra. The model takes a 224x224 image, has random weights and ends at the
logits, since a softmax would hide a disagreement. The exit code is 1 if a target is missed.
docs/benchmarks.md has the results.
"""

import os

# BLAS reads these once, when numpy is imported.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.formats.tflite import model_bytes
from conformance.graphs.builder import DeclaredOutput, GraphBuilder
from conformance.model import UNQUANTIZED, Array, Model, Operand, OperandType, Quantization
from conformance.ops import Arithmetic
from conformance.ops.framework.types import FLOAT32, INT32, PER_CHANNEL, QUANT8_SIGNED
from conformance.reference import Executor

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


class MobileNet:
    """Builds MobileNetV1 in one type, as `case`."""

    def __init__(self, type_: OperandType) -> None:
        self.type = type_
        self.random = np.random.default_rng(0)
        self.builder = GraphBuilder()
        self.latest = self.builder.input("image", type_, (1, 224, 224, 3), self.quantized(IMAGE))
        image = Arithmetic().store(self.random.uniform(-1, 1, self.features.shape), self.features)
        self.convolve("CONV_2D", (32, 3, 3, 3), stride=2)
        for stride, depth in BLOCKS:
            self.convolve("DEPTHWISE_CONV_2D", (1, 3, 3, self.depth), stride)
            self.convolve("CONV_2D", (depth, 1, 1, self.depth))
        (self.latest,) = self.builder.add(
            "AVERAGE_POOL_2D", [self.latest], ["pooled"], {"filter": 7}
        )
        self.convolve("CONV_2D", (CLASSES, 1, 1, 1024), activation="none")
        self.case = case_of("mobilenet", Model(self.builder.graph([self.latest])), [image])

    @property
    def features(self) -> Operand:
        """The latest layer's output."""
        return self.builder.operands[self.latest]

    @property
    def depth(self) -> int:
        return (self.features.shape or ())[3]

    def quantized(self, quantization: Quantization) -> Quantization:
        return quantization if self.type.is_quantized else UNQUANTIZED

    def constant(self, operand: Operand, values: Array) -> int:
        return self.builder.operand(operand._replace(value=Arithmetic().store(values, operand)))

    def convolve(
        self, op: str, shape: tuple[int, ...], stride: int = 1, activation: str = "relu6"
    ) -> None:
        name = f"layer_{len(self.builder.operations)}"
        channel_dim = 0 if op == "CONV_2D" else 3
        depth = shape[channel_dim]
        # He's variance keeps the signal alive to the last layer.
        weights = self.random.normal(0, np.sqrt(2 * depth / np.prod(shape)), shape)
        biases = self.random.normal(0, 0.1, depth)
        filter = Operand(f"{name}.filter", FLOAT32, shape)
        bias = Operand(f"{name}.bias", FLOAT32, (depth,))
        if self.type.is_quantized:
            peaks = abs(np.moveaxis(weights, channel_dim, 0)).reshape(depth, -1).max(axis=1)
            scales = (peaks / 127).astype(np.float32)
            by_channel = Quantization(0, 0, tuple(scales.tolist()), channel_dim)
            filter = filter._replace(type=PER_CHANNEL, quantization=by_channel)
            bias = bias._replace(type=INT32)
            biases = np.rint(biases / (scales * self.features.quantization.scale))
        inputs = [self.latest, self.constant(filter, weights), self.constant(bias, biases)]
        output = DeclaredOutput(
            name, self.type, self.quantized(LOGITS if activation == "none" else FEATURES)
        )
        params = {"padding": "same", "stride": stride, "activation": activation}
        (self.latest,) = self.builder.add(op, inputs, [output], params)


def on_reference(case: Case) -> Callable[[], Array]:
    return lambda: Executor().execute(case.model, case.inputs)[0]


def on_litert(case: Case) -> Callable[[], Array]:
    interpreter = Interpreter(
        model_content=model_bytes(case),
        num_threads=1,
        experimental_op_resolver_type=OpResolverType.BUILTIN_REF,
    )
    interpreter.allocate_tensors()
    (image,), (logits,) = interpreter.get_input_details(), interpreter.get_output_details()

    def run() -> Array:
        interpreter.set_tensor(image["index"], case.inputs[0])
        interpreter.invoke()
        return np.asarray(interpreter.get_tensor(logits["index"]))

    return run


def milliseconds(run: Callable[[], Array]) -> float:
    """Returns a call's CPU time, which other work on the machine disturbs less than the clock."""
    start = time.process_time()
    run()
    return (time.process_time() - start) * 1000


def meets_target(label: str, type_: OperandType) -> bool:
    case = MobileNet(type_).case
    runs = on_reference(case), on_litert(case)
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
