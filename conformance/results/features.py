"""Describes a case by its features, which are stored with its results for the diagnosis to read.

Features are few and raw to keep results small, and the diagnosis derives the rest. Those of an
operation are named after its slots. In a graph they are prefixed by the operation's number, as in
"2/stride". Several numbers are stored as one text that starts with their kind, as in "pair 2 1".
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from math import isfinite
from typing import Any, TypeAlias

import numpy as np

from conformance.cases import Case
from conformance.errors import ConformanceError
from conformance.model import Array, Graph, Storage
from conformance.ops import InvalidModelError, NotKnownYet, Op, Tensor
from conformance.ops.framework.params import Axis, HeightWidth, Param
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.framework.types import PER_CHANNEL
from conformance.ops.framework.window import Pads
from conformance.reference.inference import infer_graph, initial_tensors
from conformance.results.records import Feature

Features: TypeAlias = dict[str, Feature]

TEMPORARY_RESULT, UNKNOWN_SHAPE = "the result is a temporary", "a shape is left unknown"
DETAILED_INPUTS = 3
"""Only this many input tensors are described. Of the rest, features say only which are given."""
MAX_LIST_LENGTH = 12


def features_of(case: Case, outputs: Sequence[Array], iterations: int) -> Features:
    """Returns a case's features, given the reference's outputs and its loops' iterations."""
    if case.expect_error:
        return _broken_rule(case)
    model = case.model
    uses = [use for graph in model.graphs for use in _uses(case, graph, outputs)]
    uses = [
        (name, use | {"iterations": iterations} if name == "WHILE" else use) for name, use in uses
    ]
    features: Features = {"relaxed": True} if model.relaxed else {}
    if len(uses) == 1:
        return features | uses[0][1]
    features["operations"] = len(uses)
    features["model inputs"], features["model outputs"] = len(case.inputs), len(model.main.outputs)
    distinct = dict.fromkeys((("op", name), *use.items()) for name, use in uses)
    return features | {f"{n}/{key}": v for n, use in enumerate(distinct) for key, v in use}


def _broken_rule(case: Case) -> Features:
    """Names the operation and the slot that are invalid, where that shows without computing."""
    try:
        case.check()
    except InvalidModelError as error:
        for graph in case.model.graphs:
            if graph.name == error.graph and error.operation is not None:
                return {"op": graph.operations[error.operation].name, "invalid": error.slot}
    except ConformanceError:
        pass
    return {}


def _uses(case: Case, graph: Graph, outputs: Sequence[Array]) -> Iterator[tuple[str, Features]]:
    """Yields each operation's name and features, including how it is connected to the others."""
    tensors = initial_tensors(graph)
    is_main = graph is case.model.main
    if is_main:
        given = zip((*graph.inputs, *graph.outputs), (*case.inputs, *outputs), strict=False)
        for index, values in given:
            tensors[index] = Tensor.holding(graph.operands[index], values)
    readers = Counter(index for each in graph.operations for index in set(each.inputs))
    writers: dict[int, Op] = {}
    for position, declared, _ in infer_graph(graph, tensors):
        name, reads, writes, _ = graph.operations[position]
        op = type(declared)(declared.input_tensors, [tensors[i] for i in writes])
        variables = [i for i in reads if not graph.operands[i].is_constant]
        sources = [writers[i] for i in variables if i in writers]
        connections: Features = {
            "follows": " ".join(sorted({source.name for source in sources})),
            "it follows a fused activation": any(map(_has_activation, sources)),
            "it is inside IF or WHILE": not is_main,
            "one tensor is read twice": len(set(variables)) < len(variables),
            "an input has other readers": any(readers[i] > 1 for i in variables),
            "an input is an output of the model": any(i in graph.outputs for i in variables),
            TEMPORARY_RESULT: any(i not in graph.outputs for i in writes),
            "an output is read again": any(readers[i] and i in graph.outputs for i in writes),
            "readers of the result": max(readers[i] for i in writes),
            UNKNOWN_SHAPE: not all(
                tensors[i].operand.is_fully_specified for i in (*variables, *writes)
            ),
        }
        yield name, _operation(op) | {key: value for key, value in connections.items() if value}
        writers.update(dict.fromkeys(writes, op))


def _has_activation(op: Op) -> bool:
    with suppress(NotKnownYet, ConformanceError):
        return bool(getattr(op, "activation", False))
    return False


def _operation(op: Op) -> Features:
    features: Features = {"type": str(op.main_type), "operands": len(op.input_tensors)}
    inputs = [slot for slot in op.input_slots if isinstance(slot, TensorSlot)]
    for slot in op.input_slots:
        if isinstance(slot, Param):
            with suppress(NotKnownYet, ConformanceError):
                features.update(_parameter(op, slot))
    for slot in (*inputs[:DETAILED_INPUTS], *op.output_slots):
        with suppress(NotKnownYet, ConformanceError):
            features.update(_tensors(op, slot))
    for slot in inputs[DETAILED_INPUTS:]:
        if slot.omittable and any(not each.omitted for each in op.operands.get(slot.name, ())):
            features[f"{slot.name} is given"] = True
    features.update((name, value) for name, value in _all_inputs(op) if value)
    with suppress(NotKnownYet, ConformanceError):
        if window := getattr(op, "window", None):
            rows, columns = window
            features["window"] = _numbers("pair", (rows.filter, columns.filter))
            features["pad"] = _numbers("pads", (*columns[-2:], *rows[-2:]))
    return features


def _all_inputs(op: Op) -> Iterator[tuple[str, Feature]]:
    """Yields the features that any of the inputs may give an operation."""
    yield "the weights are dynamic-range", op.is_dynamic_range
    slots = (slot for slot in op.input_slots if isinstance(slot, TensorSlot))
    tensors = [tensor for slot in slots for tensor in op.operands.get(slot.name, ())]
    yield "a constant is in shared memory", any(map(_is_shared, tensors))
    yield "a tensor is empty", any(0 in (each.known_shape or ()) for each in tensors)
    constants = (each.operand.value for each in tensors)
    yield "constant bytes", max((each.nbytes for each in constants if each is not None), default=0)
    floats = [t.known_data for t in tensors if t.type.is_float and t.known_data is not None]
    biases = (t for name, each in op.operands.items() if name.endswith("bias") for t in each)
    yield "a bias is not zero", any(t.known_data is not None and t.data.any() for t in biases)
    yield "an input is partly -0", any(np.signbit(each[each == 0]).any() for each in floats)
    yield "an input is partly NaN or infinite", not all(np.isfinite(f).all() for f in floats)


def _is_shared(tensor: Tensor) -> bool:
    return tensor.operand.storage is Storage.SHARED


def _parameter(op: Op, slot: Param[Any]) -> Iterator[tuple[str, Feature]]:
    name, tensors = slot.name, op.operands.get(slot.name, ())
    if not all(tensor.operand.is_constant for tensor in tensors):
        yield "a parameter is not constant", True
    if any(map(_is_shared, tensors)):
        yield "a parameter is in shared memory", True
    if slot.omittable and tensors and not tensors[0].omitted:
        yield f"{name} is given", True
    if not tensors and slot.default is None:
        return
    value = getattr(op, name)
    if isinstance(slot, Axis):
        # The axis is kept as it was written, so that a negative one shows.
        written = tensors[0].data.item() if tensors else value
        yield name, _numbers("axis", (written, op.operands[slot.of][0].rank + slot.extra))
    elif isinstance(value, Enum):
        yield name, value.name.lower()
    elif isinstance(value, Pads):
        yield name, "explicit"
    elif isinstance(value, HeightWidth):
        yield name, _numbers("pair", value)
    elif isinstance(value, list | tuple) and tensors and not tensors[0].omitted:
        data = tensors[0].data
        kind = "list" if data.ndim < 2 else "rows"
        yield name, _numbers(kind, data.flat[:MAX_LIST_LENGTH].tolist())
    elif isinstance(value, float):
        yield name, float(f"{value:.4g}") if isfinite(value) else str(value)
    elif isinstance(value, int):
        yield name, value


def _tensors(op: Op, slot: TensorSlot[Any]) -> Iterator[tuple[str, Feature]]:
    name, tensors = slot.name, op.operands.get(slot.name, ())
    if not tensors or tensors[0].omitted:
        if tensors and slot.is_omittable_on_litert:
            yield f"{name} is omitted", True
        return
    tensor = tensors[0]
    if slot.omittable:
        yield f"{name} is given", True
    if slot.variadic:
        yield f"number of {name}", len(tensors)
        alike = [*tensors, *(output for _, output in op.results if output.type is tensor.type)]
        if len({each.scale for each in alike}) > 1:
            yield "the tensors' scales differ", True
        if len({each.zero_point for each in alike}) > 1:
            yield "the tensors' zero points differ", True
    if tensor.type is not op.main_type and slot.types(op.main_type) != (tensor.type,):
        yield f"{name} type", str(tensor.type)
    yield from _litert_forms(name, tensor)
    scale, zero_point, channel_scales, *_ = tensor.operand.quantization
    if tensor.type.is_quantized and (scale := max(channel_scales, default=scale)):
        yield f"{name}.quantization", _numbers("affine", (scale, zero_point))
    if tensor.operand.is_constant:
        yield f"{name} is constant", True
    kind = ("nchw" if op.is_nchw else "nhwc") if slot.image and tensor.rank == 4 else "shape"
    yield name, _numbers(kind, tensor.shape)
    if tensor.size and tensor.data.dtype.kind != "b":
        is_data = slot in op.input_slots or name.startswith("output")
        yield from _values(name, tensor, with_limits=is_data)


def _values(name: str, tensor: Tensor, *, with_limits: bool) -> Iterator[tuple[str, Feature]]:
    """Yields the range of a tensor's real numbers, and which limits of its type it reaches."""
    ends = [float(end.reduce(tensor.data, axis=None)) for end in (np.fmin, np.fmax)]
    if tensor.type.is_quantized:
        limits = zip(("lowest", "highest"), ends, tensor.type.integer_range, strict=True)
        if with_limits and (reached := [side for side, end, limit in limits if end == limit]):
            yield f"{name}.limits", " ".join(["limits", *reached])
        scale = max(tensor.quantization.channel_scales, default=tensor.scale)
        ends = [(end - tensor.zero_point) * scale for end in ends]
    yield f"{name}.values", _numbers("range", ends)


def _litert_forms(name: str, tensor: Tensor) -> Iterator[tuple[str, Feature]]:
    if block_size := tensor.quantization.block_size:
        yield f"{name} has scales by block", True
        yield f"{name} block size", block_size
    elif tensor.quantization.channel_scales and tensor.type is not PER_CHANNEL:
        yield f"{name} has scales by channel", True
    if tensor.operand.sparse_block:
        yield f"{name} is sparse", True
    if tensor.type.is_tensor and tensor.known_shape == ():
        yield f"{name} has rank 0", True


def _numbers(kind: str, numbers: Iterable[float]) -> str:
    """Writes whole numbers exactly, as they may be indices, and others to four digits."""
    words = (str(int(n)) if abs(n) < 2**32 and n % 1 == 0 else f"{n:.4g}" for n in numbers)
    return " ".join([kind, *words])
