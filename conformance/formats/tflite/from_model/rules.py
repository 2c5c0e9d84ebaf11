"""Holds the export rules for the operations that the table of builtins doesn't cover alone.

A rewrite adds nodes around a builtin so that together they compute exactly what the operation does.
"""

import math
from collections.abc import Callable

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import (
    BUILTINS,
    GATES,
    POOLS,
    RECURRENT,
    REDUCTIONS,
    WEIGHTS,
)
from conformance.formats.tflite.flatbuffer import OMITTED, Scales, Tensor, type_code
from conformance.formats.tflite.from_model.builder import BuiltinBuilder
from conformance.model import Shape
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Integers
from conformance.ops.framework.slots import NCHW_TO_NHWC
from conformance.ops.framework.types import (
    INT32,
    QUANT8_SIGNED,
    usual_bias,
)
from conformance.ops.framework.window import PaddingCode, Pads
from conformance.ops.moving import resized
from conformance.runtimes.litert_differences import implicit_padding

Rewrite = Callable[[BuiltinBuilder], None]

REWRITES: dict[str, list[Rewrite]] = {}
"""The rewrites of each operation. A later one adds its nodes closer to the builtin."""

CONVOLUTIONS = ("CONV_2D", "DEPTHWISE_CONV_2D", "GROUPED_CONV_2D")
TAKE_INT64_LISTS = {
    "BROADCAST_TO",
    "FILL",
    "MIRROR_PAD",
    "PAD",
    "PAD_V2",
    "SLICE",
    "SPLIT_V",
    "TILE",
}
SIDE_RESULTS = ("new_", "scratch")
"""A recurrent operation's outputs that the builtin lacks have names that start so."""


def rewrites(*names: str) -> Callable[[Rewrite], None]:
    def register(function: Rewrite) -> None:
        for name in names:
            REWRITES.setdefault(name, []).append(function)

    return register


def _wrap_in_transposes(b: BuiltinBuilder, order: Shape) -> None:
    """Makes the builtin see the input and the output with their dimensions in this order."""
    read, written = (tuple(b.shape(role)[axis] for axis in order) for role in ("input", "output"))
    b.before("input", "TRANSPOSE", b.integers(order), shape=read)
    b.after("output", "TRANSPOSE", b.integers(np.argsort(order).tolist()), shape=written)


def _wrap_in_reshapes(b: BuiltinBuilder, read: Shape, written: Shape) -> None:
    b.before("input", "RESHAPE", b.integers(read), shape=read)
    b.after("output", "RESHAPE", b.integers(b.shape("output")), shape=written)


@rewrites(*(name for name, op in OPERATIONS.items() if hasattr(op, "layout")))
def _channels_last(b: BuiltinBuilder) -> None:
    if b.op.is_nchw:
        _wrap_in_transposes(b, NCHW_TO_NHWC)


@rewrites("SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION", "LOCAL_RESPONSE_NORMALIZATION")
def _axis_last(b: BuiltinBuilder) -> None:
    others = resized(tuple(range(b.op.input.rank)), b.op.axis)
    if b.op.axis != len(others):
        _wrap_in_transposes(b, (*others, b.op.axis))


@rewrites("LOCAL_RESPONSE_NORMALIZATION")
def _rank_4(b: BuiltinBuilder) -> None:
    if b.op.input.rank != 4:
        shape = (1, 1, 1, *b.shape("input"))[-4:]
        _wrap_in_reshapes(b, shape, shape)


@rewrites("CHANNEL_SHUFFLE")
def _shuffle(b: BuiltinBuilder) -> None:
    shape, axis, groups = b.shape("input"), b.op.axis, b.op.groups
    outer, inner = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
    members = shape[axis] // groups
    _wrap_in_reshapes(b, (outer, groups, members, inner), (outer, members, groups, inner))
    b.name, b["perm"] = "TRANSPOSE", b.integers([0, 2, 1, 3])


@rewrites(*CONVOLUTIONS)
def _zeros_for_no_bias(b: BuiltinBuilder) -> None:
    """Gives a convolution a bias, as TFLite's converter does: LiteRT's kernels count on one."""
    if b["bias"] == OMITTED:
        type_, is_depthwise = usual_bias(b.op.main_type)[0].dtype.name, b.name.startswith("DEPTH")
        b["bias"] = b.constant(
            Tensor("bias", type_, ()), np.zeros(b.shape("filter")[3 * is_depthwise])
        )


@rewrites(*WEIGHTS)
def _scaled_bias(b: BuiltinBuilder) -> None:
    """States the bias's scales, which NNAPI leaves implied."""
    if b.op.main_type.is_quantized and b["bias"] != OMITTED:
        scales = tuple(np.atleast_1d(b.op.products.scales(b.op)).tolist())
        quantization = Scales(scales, (0,) * len(scales))
        b.tensors[b["bias"]] = b.tensor("bias")._replace(quantization=quantization)


@rewrites("DEPTHWISE_CONV_2D")
def _scale_for_each_channel(b: BuiltinBuilder) -> None:
    """Repeats the one scale of dynamic-range weights, as the kernel reads one for each channel."""
    filter = b.tensor("filter")
    if b.op.is_dynamic_range and len(filter.quantization.scales) == 1:
        channels = filter.shape[3]
        quantization = Scales(filter.quantization.scales * channels, (0,) * channels, 3)
        b.tensors[b["filter"]] = filter._replace(quantization=quantization)


@rewrites(*(BUILTINS.keys() - TAKE_INT64_LISTS))
def _int32_lists(b: BuiltinBuilder) -> None:
    for slot in b.op.given_inputs:
        if isinstance(slot, Integers) and b[slot.name] != OMITTED:
            if (tensor := b.tensor(slot.name)).type == "int64" and tensor.value is None:
                raise FormatError(f"TFLite's {slot.name} is int32")
            if tensor.type == "int64":
                b[slot.name] = b.integers(getattr(b.op, slot.name))


def _paddings(pads: Pads) -> list[tuple[int, int]]:
    return [(0, 0), (pads.top, pads.bottom), (pads.left, pads.right), (0, 0)]


def _padded_shape(shape: Shape, pads: Pads) -> Shape:
    return tuple(size + sum(pair) for size, pair in zip(shape, _paddings(pads), strict=True))


@rewrites(*CONVOLUTIONS, *POOLS)
def _pad_first(b: BuiltinBuilder) -> None:
    scheme = implicit_padding(b.op)
    b.params["padding"] = scheme or PaddingCode.VALID
    if scheme:
        return
    paddings = b.integers(_paddings(b.op.padding))
    shape = _padded_shape(b.shape("input"), b.op.padding)
    if b.name in CONVOLUTIONS:
        b.before("input", "PAD", paddings, shape=shape)
    else:
        type_ = b.op.main_type
        lowest = np.finfo(type_.dtype).min if type_.is_float else type_.integer_range[0]
        b.before("input", "PADV2", paddings, b.constant(b.tensor("input"), lowest), shape=shape)


@rewrites("GROUPED_CONV_2D")
def _grouped(b: BuiltinBuilder) -> None:
    """Writes a CONV_2D, which works out the number of groups from its filter's depth."""
    b.name = "CONV_2D"


@rewrites("TRANSPOSE_CONV_2D")
def _slice_off_padding(b: BuiltinBuilder) -> None:
    if isinstance(pads := b.op.padding, Pads):
        shape = b.shape("output")
        b.params["padding"] = PaddingCode.VALID
        if any(pads):
            begin = b.integers([0, pads.top, pads.left, 0])
            b.after("output", "SLICE", begin, b.integers(shape), shape=_padded_shape(shape, pads))
    if isinstance(pads, Pads) or b.op.is_nchw:
        b["output_shape"] = b.integers(b.shape("output"))


@rewrites("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
def _to_size(b: BuiltinBuilder) -> None:
    b["size"] = b.integers(b.op.shapes()[1:3])


@rewrites("BATCH_TO_SPACE_ND")
def _no_crops(b: BuiltinBuilder) -> None:
    if not b.op.has("crops"):
        b["crops"] = b.integers([[0, 0]] * len(b.op.block))


@rewrites("TRANSPOSE")
def _reversed_by_default(b: BuiltinBuilder) -> None:
    if b["perm"] == OMITTED:
        b["perm"] = b.integers(range(b.op.input.rank)[::-1])


@rewrites("PAD_V2")
def _stored_value(b: BuiltinBuilder) -> None:
    if b.op.main_type.is_quantized and b.tensor("value").type == "int32":
        b["value"] = b.constant(b.tensor("input"), b.op.value)


@rewrites("PACK")
def _values_count(b: BuiltinBuilder) -> None:
    b.options["valuesCount"] = len(b.op.inputs)


@rewrites("SHAPE")
def _type_of_sizes(b: BuiltinBuilder) -> None:
    b.options["outType"] = type_code(b.tensor("output"))


@rewrites("ARGMAX", "ARGMIN")
def _type_of_indices(b: BuiltinBuilder) -> None:
    b.options["outputType"] = type_code(b.tensor("output"))
    _never_scalar(b, b.op.input.rank == 1)


@rewrites(*REDUCTIONS, "REDUCE_SUM")
def _reduced(b: BuiltinBuilder) -> None:
    if b.tensor("output").shape in ((), (1,)):  # Otherwise the axes need not be known yet.
        _never_scalar(b, not b.op.keep_dims and len(b.op.axes) == b.op.input.rank)


@rewrites("SQUEEZE")
def _squeezed(b: BuiltinBuilder) -> None:
    rank = b.op.input.rank
    axes = {axis % rank for axis in b.op.axes or range(rank)}
    _never_scalar(b, len(axes) == rank and b.op.input.size == 1)


@rewrites("STRIDED_SLICE")
def _shrunk(b: BuiltinBuilder) -> None:
    removed = all(b.op.shrink_axis_mask >> axis & 1 for axis in range(b.op.input.rank))
    _never_scalar(b, removed and not (b.op.new_axis_mask or b.op.ellipsis_mask))


def _never_scalar(b: BuiltinBuilder, is_scalar: bool) -> None:
    """Reshapes a result of rank 0 to [1], which is what NNAPI gives, unless it is declared so."""
    if is_scalar and b.tensor("output").signature != ():
        b.after("output", "RESHAPE", b.integers([1]), shape=())


@rewrites("RESHAPE")
def _to_scalar(b: BuiltinBuilder) -> None:
    if b.tensor("output").signature == ():
        b["shape"] = b.integers([])


@rewrites("DIV")
def _rounded_down(b: BuiltinBuilder) -> None:
    if b.op.main_type is INT32:
        b.kind = "FLOOR_DIV"


@rewrites("LSH_PROJECTION")
def _no_weights(b: BuiltinBuilder) -> None:
    if b["weights"] == OMITTED:
        b.roles["weights"] = []


def _states(b: BuiltinBuilder) -> list[str]:
    return [slot.name for slot in b.op.input_slots if slot.name.endswith("state")]


def _starts_afresh(b: BuiltinBuilder) -> bool:
    """Whether a layer's states are constants that stand for zero, and nothing reads the new ones.

    That is how a .tflite file has them: as variable tensors, which LiteRT resets.
    """
    states = [getattr(b.op, role) for role in _states(b)]
    are_zero = all(it.operand.is_constant and np.all(it.data == it.zero_point) for it in states)
    side_results = (b[role] for role in b.results if role.startswith(SIDE_RESULTS))
    return are_zero and not any(index in b.used for index in side_results)


@rewrites("UNIDIRECTIONAL_SEQUENCE_LSTM")
def _scales_in_intermediates(b: BuiltinBuilder) -> None:
    """Writes the int8 LSTM's scales as empty tensors: one for each gate, and the hidden one."""
    if b.op.main_type is QUANT8_SIGNED:
        gates = [("int16", Scales((b.op.gate_scales[gate],), (0,))) for gate in GATES]
        hidden = "int8", Scales((b.op.hidden.scale,), (b.op.hidden.zero_point,))
        for type_, scales in (*gates, hidden):
            b.intermediates.append(b.new(Tensor("intermediate", type_, (0,), scales)))


@rewrites("SVDF")
def _shifted_memory(b: BuiltinBuilder) -> None:
    """Converts the state, which TFLite shifts before a step and NNAPI after it.

    NNAPI also clears the newest slot.
    """
    if _starts_afresh(b):
        return
    slots, memory_size = np.arange(b.shape("state")[1]), b.shape("time_weights")[1]
    b.before("state", "GATHER", b.integers(np.roll(slots, 1).tolist()))
    b.after("new_state", "MUL", b.constant(b.tensor("state"), (slots + 1) % memory_size > 0))
    b.after("new_state", "GATHER", b.integers(np.roll(slots, -1).tolist()))
    b.used = {*b.used, b["new_state"]}  # Those nodes read the builtin's new state.


@rewrites(*RECURRENT)
def _states_in_variables(b: BuiltinBuilder) -> None:
    """Copies the states in and out, because the builtin changes them in place.

    MAXIMUM(x, x) is the copy, since LiteRT may let ADD or RESHAPE share their input's memory.
    """
    if _starts_afresh(b):
        for role in _states(b):
            b[role] = b.new(b.tensor(role), is_variable=True)
        b.results = [role for role in b.results if not role.startswith(SIDE_RESULTS)]
        return
    for role in _states(b):
        b.before(role, "MAXIMUM", b[role])
        b.tensors[b[role]] = b.tensor(role)._replace(is_variable=True)
        if b.op.has(new := f"new_{role}"):
            b.follow("MAXIMUM", (b[role], b[role]), b[new])
            b.results.remove(new)
    if b.op.has("scratch"):
        blank = b.constant(b.tensor("input"), np.zeros(b.shape("scratch")))
        b.follow("MAXIMUM", (blank, blank), b["scratch"])
        b.results.remove("scratch")
