"""Converts convolutions and pools. A one-dimensional input becomes an image of one row."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from conformance.formats.onnx.builder import NodeBuilder, ResultType
from conformance.formats.onnx.rules.movement import on_image, padded, transposed
from conformance.formats.onnx.rules.reductions import reduced
from conformance.formats.onnx.rules.registry import converts, converts_each
from conformance.formats.onnx.values import UnsupportedError, Value
from conformance.ops.framework.window import Sweep

Sizes = Sequence[int] | None
GLOBAL_POOLS = {
    "GlobalAveragePool": ("AVERAGE_POOL_2D", "MEAN"),
    "GlobalMaxPool": ("MAX_POOL_2D", "REDUCE_MAX"),
}


def _with_total_padding(sweep: Sweep, total: int, auto_pad: str) -> Sweep:
    """Divides the padding between the two ends. An odd cell goes after only for SAME_UPPER."""
    before = (max(total, 0) + (auto_pad != "SAME_UPPER")) // 2
    return sweep._replace(before=before, after=total - before)


def _padded(sweeps: Sequence[Sweep], auto_pad: str) -> list[Sweep]:
    if not auto_pad.startswith("SAME"):
        return list(sweeps)
    return [
        _with_total_padding(it, it.padded_same().padded_size - it.size, auto_pad) for it in sweeps
    ]


def _rounded_up(sweep: Sweep) -> Sweep:
    """Pads for `ceil_mode`'s last, partial window, unless that would start past the input."""
    last_start = -((sweep.reach - sweep.padded_size) // sweep.stride) * sweep.stride
    if last_start >= sweep.before + sweep.size:
        last_start -= sweep.stride
    return sweep._replace(after=max(0, last_start + sweep.reach - sweep.before - sweep.size))


def _sweeps(
    x: Value, kernel: Sequence[int], strides: Sizes, dilations: Sizes, pads: Sizes, auto_pad: str
) -> list[Sweep]:
    count = x.rank - 2
    if count not in (1, 2):
        raise UnsupportedError(f"NNAPI's windows have two dimensions, not {count}")
    if auto_pad not in ("NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER"):
        raise UnsupportedError(f"NNAPI has nothing for auto_pad={auto_pad}")
    ones, pads = [1] * count, pads if pads and auto_pad != "VALID" else [0] * 2 * count
    columns = x.shape[2:], kernel, strides or ones, dilations or ones, pads[:count], pads[count:]
    return [Sweep(1, 1, 1, 1)] * (2 - count) + [Sweep(*each) for each in zip(*columns, strict=True)]


def _pair(sweeps: Sequence[Sweep], field: str) -> dict[str, int]:
    return {"height": getattr(sweeps[0], field), "width": getattr(sweeps[1], field)}


def _image(x: Value) -> Value:
    return x.reshaped(*x.shape[:2], -1, x.shape[-1])


def _windowed(
    g: NodeBuilder, name: str, x: Value, sweeps: Sequence[Sweep], *others: Value, **params: Any
) -> Value:
    rows, columns = sweeps
    padding = {"top": rows.before, "bottom": rows.after}
    padding |= {"left": columns.before, "right": columns.after}
    params["padding"] = padding if any(padding.values()) or name == "TRANSPOSE_CONV_2D" else "valid"
    y = on_image(g, name, _image(x), *others, stride=_pair(sweeps, "stride"), **params)
    return y if x.rank == 4 else y.reshaped(*y.shape[:2], -1)


def _require_undilated(sweeps: Sequence[Sweep], name: str) -> None:
    if any(sweep.reach != sweep.filter for sweep in sweeps):
        raise UnsupportedError(f"NNAPI's {name} has no dilation")


@converts("Conv")
def conv(
    g: NodeBuilder,
    x: Value,
    w: Value,
    bias: Value | None = None,
    into: ResultType | None = None,
    *,
    auto_pad: str,
    group: int,
    kernel_shape: Sizes = None,
    strides: Sizes = None,
    dilations: Sizes = None,
    pads: Sizes = None,
) -> Value:
    sweeps = _padded(_sweeps(x, w.shape[2:], strides, dilations, pads, auto_pad), auto_pad)
    name, perm = "CONV_2D", (0, 2, 3, 1)
    params: dict[str, Any] = {"dilation": _pair(sweeps, "dilation")}
    if group == x.shape[1] > 1:
        name, perm = "DEPTHWISE_CONV_2D", (1, 2, 3, 0)
        params["multiplier"] = w.shape[0] // group
    elif group != 1:
        name, params = "GROUPED_CONV_2D", {"groups": group}
        _require_undilated(sweeps, name)
    if w.quantization and w.quantization.channel_scales:
        w = replace(w, quantization=w.quantization._replace(channel_dim=perm.index(0)))
    filter = transposed(g, _image(w), *perm)
    bias = bias or x.like(np.zeros(w.shape[0]))
    return _windowed(g, name, x, sweeps, filter, bias, into=into, **params)


@converts("ConvTranspose")
def conv_transpose(
    g: NodeBuilder,
    x: Value,
    w: Value,
    bias: Value | None = None,
    *,
    auto_pad: str,
    kernel_shape: Sizes = None,
    strides: Sizes = None,
    dilations: Sizes = None,
    pads: Sizes = None,
    output_padding: Sizes = None,
    output_shape: Sizes = None,
) -> Value:
    sweeps = _sweeps(x, w.shape[2:], strides, dilations, pads, auto_pad)
    _require_undilated(sweeps, "TRANSPOSE_CONV_2D")
    for axis in range(2 - x.rank, 0):
        sweep, extra = sweeps[axis], output_padding[axis] if output_padding else 0
        if output_shape or auto_pad.startswith("SAME"):
            wanted = output_shape[axis] if output_shape else sweep.size * sweep.stride
            full = (sweep.size - 1) * sweep.stride + sweep.filter + extra
            if full < wanted and not output_shape:
                raise UnsupportedError(
                    f"runtimes disagree on {auto_pad} with a stride beyond the kernel"
                )
            sweep = _with_total_padding(sweep, full - wanted, auto_pad)
        sweeps[axis] = sweep._replace(after=sweep.after - extra)
    # NNAPI only cuts the output. Zeros at the filter's end make it longer.
    zeros = [[0, max(0, -sweep.after)] for sweep in sweeps]
    filter = padded(g, transposed(g, _image(w), 1, 2, 3, 0), [[0, 0], *zeros, [0, 0]])
    sweeps = [sweep._replace(after=max(0, sweep.after)) for sweep in sweeps]
    bias = bias or x.like(np.zeros(w.shape[1]))
    return _windowed(g, "TRANSPOSE_CONV_2D", x, sweeps, filter, bias)


@converts_each({"MaxPool": "MAX_POOL_2D", "AveragePool": "AVERAGE_POOL_2D", "LpPool": "L2_POOL_2D"})
def pool(
    name: str,
    g: NodeBuilder,
    x: Value,
    *,
    auto_pad: str,
    kernel_shape: Sequence[int],
    strides: Sizes = None,
    dilations: Sizes = None,
    pads: Sizes = None,
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    storage_order: int = 0,
) -> Value:
    """Pads explicitly where the zeros must count, since NNAPI leaves padding out of its means."""
    stated = _padded(_sweeps(x, kernel_shape, strides, dilations, pads, auto_pad), auto_pad)
    _require_undilated(stated, name)
    sweeps = [_rounded_up(it) if ceil_mode and auto_pad == "NOTSET" else it for it in stated]
    if count_include_pad or name == "L2_POOL_2D":
        counted = sweeps if name == "L2_POOL_2D" else stated
        zeros = [
            it._replace(after=min(it.after, used.after))
            for it, used in zip(counted, sweeps, strict=True)
        ]
        x = padded(g, x, [[0, 0], [0, 0], *([it.before, it.after] for it in zeros[2 - x.rank :])])
        sweeps = [
            it._replace(before=0, after=it.after - own.after)
            for it, own in zip(sweeps, zeros, strict=True)
        ]
    y = _windowed(g, name, x, sweeps, filter=_pair(sweeps, "filter"))
    return g.elementwise("MUL", y, y.like(prod(kernel_shape) ** 0.5)) if name == "L2_POOL_2D" else y


@converts_each(GLOBAL_POOLS)
def global_pool(names: tuple[str, str], g: NodeBuilder, x: Value) -> Value:
    if x.rank == 4:
        return pool(names[0], g, x, auto_pad="VALID", kernel_shape=x.shape[2:])
    return reduced(g, names[1], x, range(2, x.rank))
