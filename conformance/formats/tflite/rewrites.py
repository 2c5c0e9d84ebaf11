"""Exact rewrites, for the operations that the table of builtins can't write alone."""

import math
from collections.abc import Callable

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.mapping import BI_LSTM, BI_RNN, POOLS, REDUCTIONS, WEIGHTS
from conformance.formats.tflite.schema import generated
from conformance.formats.tflite.subgraph import OMITTED, Scales
from conformance.formats.tflite.translation import Translation
from conformance.model import Shape
from conformance.ops import OPERATIONS
from conformance.ops.definition import types
from conformance.ops.definition.slots import NCHW_TO_NHWC
from conformance.ops.definition.window import PaddingCode, Pads, Sweep
from conformance.ops.moving import resized

Rewrite = Callable[[Translation], None]

REWRITES: dict[str, list[Rewrite]] = {}
"""By NNAPI's name. Each one works inside the nodes that those above it have added."""

CONVOLUTIONS = ("CONV_2D", "DEPTHWISE_CONV_2D", "GROUPED_CONV_2D")
SEQUENCES = ("UNIDIRECTIONAL_SEQUENCE_RNN", "UNIDIRECTIONAL_SEQUENCE_LSTM", BI_RNN, BI_LSTM)
RECURRENT = ("RNN", "SVDF", "LSTM", *SEQUENCES)


def rewrites(*names: str) -> Callable[[Rewrite], None]:
    def register(function: Rewrite) -> None:
        for name in names:
            REWRITES.setdefault(name, []).append(function)

    return register


def _in_order(t: Translation, order: Shape) -> None:
    """The builtin sees the input and the output with their dimensions in this order."""
    read, written = (tuple(t.shape(role)[axis] for axis in order) for role in ("input", "output"))
    t.before("input", "TRANSPOSE", t.integers(order), shape=read)
    t.after("output", "TRANSPOSE", t.integers(np.argsort(order).tolist()), shape=written)


def _in_shapes(t: Translation, read: Shape, written: Shape) -> None:
    t.before("input", "RESHAPE", t.integers(read), shape=read)
    t.after("output", "RESHAPE", t.integers(t.shape("output")), shape=written)


@rewrites(*(name for name, op in OPERATIONS.items() if hasattr(op, "layout")))
def _channels_last(t: Translation) -> None:
    if t.op.is_nchw:
        _in_order(t, NCHW_TO_NHWC)


@rewrites("SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION", "LOCAL_RESPONSE_NORMALIZATION")
def _axis_last(t: Translation) -> None:
    others = resized(tuple(range(t.op.input.rank)), t.op.axis)
    if t.op.axis != len(others):
        _in_order(t, (*others, t.op.axis))


@rewrites("LOCAL_RESPONSE_NORMALIZATION")
def _rank_4(t: Translation) -> None:
    if t.op.input.rank != 4:
        shape = (1, 1, 1, *t.shape("input"))[-4:]
        _in_shapes(t, shape, shape)


@rewrites("CHANNEL_SHUFFLE")
def _shuffle(t: Translation) -> None:
    shape, axis, groups = t.shape("input"), t.op.axis, t.op.groups
    outer, members, inner = (
        math.prod(shape[:axis]),
        shape[axis] // groups,
        math.prod(shape[axis + 1 :]),
    )
    _in_shapes(t, (outer, groups, members, inner), (outer, members, groups, inner))
    t.name, t["perm"] = "TRANSPOSE", t.integers([0, 2, 1, 3])


@rewrites(*WEIGHTS)
def _scaled_bias(t: Translation) -> None:
    """TFLite states the scales that NNAPI leaves implied."""
    if t.op.main_type.is_quantized:
        scales = tuple(np.atleast_1d(t.op.products.scales(t.op)).tolist())
        t.tensors[t["bias"]] = t.tensor("bias")._replace(
            quantization=Scales(scales, (0,) * len(scales))
        )


def _implicit_padding(t: Translation) -> PaddingCode | None:
    """The scheme that puts the windows where the operation's padding does."""
    if not isinstance(t.op.padding, Pads):
        return PaddingCode(t.op.padding)

    def is_alike(scheme: Callable[[Sweep], Sweep]) -> bool:
        return all((s.before, s.steps) == (scheme(s).before, scheme(s).steps) for s in t.op.window)

    if is_alike(lambda sweep: sweep._replace(before=0, after=0)):
        return PaddingCode.VALID
    return PaddingCode.SAME if is_alike(Sweep.padded_same) else None


def _paddings(pads: Pads) -> list[tuple[int, int]]:
    return [(0, 0), (pads.top, pads.bottom), (pads.left, pads.right), (0, 0)]


def _grown(shape: Shape, pads: Pads) -> Shape:
    return tuple(size + sum(pair) for size, pair in zip(shape, _paddings(pads), strict=True))


@rewrites(*CONVOLUTIONS, *POOLS)
def _pad_first(t: Translation) -> None:
    scheme = _implicit_padding(t)
    t.params["padding"] = scheme or PaddingCode.VALID
    if scheme:
        return
    paddings, shape = t.integers(_paddings(t.op.padding)), _grown(t.shape("input"), t.op.padding)
    if t.name in CONVOLUTIONS:
        t.before("input", "PAD", paddings, shape=shape)
    elif t.name == "MAX_POOL_2D":
        type_ = t.op.main_type
        lowest = np.finfo(type_.dtype).min if type_.is_float else type_.integer_range[0]
        t.before("input", "PADV2", paddings, t.constant(t.tensor("input"), lowest), shape=shape)
    else:
        raise FormatError(
            "TFLite's pools have no explicit padding, and a PAD would count in the mean"
        )


@rewrites("GROUPED_CONV_2D")
def _grouped(t: Translation) -> None:
    """CONV_2D tells the groups from the filter's depth."""
    t.name = "CONV_2D"
    t.params |= {"dilation.width": 1, "dilation.height": 1}


@rewrites("TRANSPOSE_CONV_2D")
def _cut_afterwards(t: Translation) -> None:
    shape, pads = t.shape("output"), t.op.padding
    if isinstance(pads, Pads):
        t.params["padding"] = PaddingCode.VALID
        if any(pads):
            begin = t.integers([0, pads.top, pads.left, 0])
            t.after("output", "SLICE", begin, t.integers(shape), shape=_grown(shape, pads))
    t["output_shape"] = t.integers(t.shape("output"))


@rewrites("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
def _to_size(t: Translation) -> None:
    t["size"] = t.integers(t.op.shapes()[1:3])


@rewrites("BATCH_TO_SPACE_ND")
def _uncropped(t: Translation) -> None:
    t["crops"] = t.integers([[0, 0], [0, 0]])


@rewrites("TRANSPOSE")
def _reversed_by_default(t: Translation) -> None:
    if t["perm"] == OMITTED:
        t["perm"] = t.integers(range(t.op.input.rank)[::-1])


@rewrites("PAD_V2")
def _stored_value(t: Translation) -> None:
    if t.op.main_type.is_quantized:
        t["value"] = t.constant(t.tensor("input"), t.op.value)


@rewrites("PACK")
def _counted(t: Translation) -> None:
    t.options["valuesCount"] = len(t.op.inputs)


@rewrites("ARGMAX", "ARGMIN")
def _int32_indices(t: Translation) -> None:
    t.options["outputType"] = generated.TensorType.INT32
    _never_scalar(t, t.op.input.rank == 1)


@rewrites(*REDUCTIONS, "REDUCE_SUM")
def _reduced(t: Translation) -> None:
    _never_scalar(t, not t.op.keep_dims and len(t.op.axes) == t.op.input.rank)


@rewrites("SQUEEZE")
def _squeezed(t: Translation) -> None:
    rank = t.op.input.rank
    axes = {axis % rank for axis in t.op.axes or range(rank)}
    _never_scalar(t, len(axes) == rank and t.op.input.size == 1)


@rewrites("STRIDED_SLICE")
def _shrunk(t: Translation) -> None:
    _never_scalar(t, all(t.op.shrink_axis_mask >> axis & 1 for axis in range(t.op.input.rank)))


def _never_scalar(t: Translation, is_scalar: bool) -> None:
    """NNAPI gives [1] where TFLite gives rank 0."""
    if is_scalar:
        t.after("output", "RESHAPE", t.integers([1]), shape=())


@rewrites("DIV")
def _rounded_down(t: Translation) -> None:
    if t.op.main_type is types.INT32:
        t.kind = "FLOOR_DIV"


@rewrites("LSH_PROJECTION")
def _unweighted(t: Translation) -> None:
    if t["weights"] == OMITTED:
        t.roles["weights"] = []


@rewrites("SVDF")
def _shifted_memory(t: Translation) -> None:
    """TFLite shifts the memory before a step, and NNAPI after it, clearing the newest slot."""
    slots, memory_size = np.arange(t.shape("state")[1]), t.shape("time_weights")[1]
    t.before("state", "GATHER", t.integers(np.roll(slots, 1).tolist()))
    t.after("new_state", "MUL", t.constant(t.tensor("state"), (slots + 1) % memory_size > 0))
    t.after("new_state", "GATHER", t.integers(np.roll(slots, -1).tolist()))


@rewrites(*RECURRENT)
def _states_in_variables(t: Translation) -> None:
    """The builtin changes its states in place, so they are copied in and out.

    MAXIMUM(x, x) is the copy, since LiteRT may let ADD or RESHAPE share their input's memory.
    """
    for role in [slot.name for slot in t.op.input_slots if slot.name.endswith("state")]:
        t.before(role, "MAXIMUM", t[role])
        t.tensors[t[role]] = t.tensor(role)._replace(is_variable=True)
        if t.op.has(new := f"new_{role}"):
            t.follow("MAXIMUM", (t[role], t[role]), t[new])
            t.results.remove(new)
    if t.op.has("scratch"):
        blank = t.constant(t.tensor("input"), np.zeros(t.shape("scratch")))
        t.follow("MAXIMUM", (blank, blank), t["scratch"])
        t.results.remove("scratch")
