"""Runs one node of a model, as the file has it, on LiteRT's CPU."""

from collections.abc import Sequence

from conformance.formats.network import OwnNode
from conformance.formats.tflite.flatbuffer import NUMBER_TYPES, Subgraph, Tensor
from conformance.formats.tflite.operands import PLAIN_TYPES, QUANTIZED_TYPES
from conformance.formats.tflite.writing import file_of
from conformance.litert_process.client import LiteRtProcess, RefusedError
from conformance.model import Array, Graph, Operand, OperandType, Quantization


def run_alone(
    alone: Subgraph,
    subgraphs: Sequence[Subgraph],
    inputs: Sequence[Array],
    worker: LiteRtProcess,
    timeout: float,
) -> OwnNode:
    """Runs `alone` as the first of these subgraphs. Raises RefusedError or ProcessDiedError."""
    tensors = list(alone.tensors)
    ends = [tensors[index] for index in (*alone.inputs, *alone.outputs)]
    if not alone.outputs or any(each.type not in NUMBER_TYPES for each in ends):
        raise RefusedError("only numbers pass from one node to the next")
    for index, value in zip(alone.inputs, inputs, strict=True):
        tensors[index] = tensors[index]._replace(shape=value.shape, signature=None)
    content = file_of([alone._replace(tensors=tensors), *_callees(alone, subgraphs)]).content

    def run(back_end: str) -> list[Array]:
        worker.load(content, back_end, timeout)
        return worker.run(inputs, timeout)

    try:
        outputs = run(back_end := "optimized")
    except RefusedError:  # Only XNNPACK has MediaPipe's custom operators.
        outputs = run(back_end := "xnnpack")
    if [each.dtype.name for each in outputs] != [tensors[i].type for i in alone.outputs]:
        raise RefusedError("its results aren't of the declared types")
    is_random = [each.tobytes() for each in outputs] != [each.tobytes() for each in run(back_end)]
    operands = tuple(map(_declared, ends, (*inputs, *outputs)))
    indexes = tuple(range(len(operands)))
    graph = Graph("main", operands, (), indexes[: len(inputs)], indexes[len(inputs) :])
    return OwnNode(content, graph, inputs, outputs, back_end, is_random)


def _callees(main: Subgraph, subgraphs: Sequence[Subgraph]) -> list[Subgraph]:
    """Returns the subgraphs after the first. One that `main` never runs is emptied or left off."""
    called = {0: main}
    waiting = [main]
    while waiting:
        for number in (each for node in waiting.pop().nodes for each in node.subgraphs):
            if number not in called and 0 < number < len(subgraphs):
                called[number] = subgraphs[number]
                waiting.append(subgraphs[number])
    return [called.get(it, Subgraph("", [], [], (), ())) for it in range(1, max(called) + 1)]


def _declared(tensor: Tensor, value: Array) -> Operand:
    """Declares an input or an output. One of a type that no operand has is declared as bytes."""
    scales, zero_points, *_ = tensor.quantization
    if any(scales) and tensor.type in QUANTIZED_TYPES:
        quantization = Quantization(scales[0], zero_points[0])
        return Operand(tensor.name, QUANTIZED_TYPES[tensor.type], value.shape, quantization)
    if tensor.type in PLAIN_TYPES:
        return Operand(tensor.name, PLAIN_TYPES[tensor.type], value.shape)
    return Operand(tensor.name, OperandType.TENSOR_UINT8, (*value.shape, value.itemsize))
