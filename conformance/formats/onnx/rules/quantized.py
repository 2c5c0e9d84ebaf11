"""Converts the quantized operators. Their scales are inputs in ONNX, and types in NNAPI."""

from dataclasses import replace
from typing import Any

import numpy as np
from onnx import helper

from conformance.formats.onnx.builder import NodeBuilder, ResultType
from conformance.formats.onnx.rules.elementwise import converted, rounded
from conformance.formats.onnx.rules.matrices import dense, matmul
from conformance.formats.onnx.rules.movement import selected
from conformance.formats.onnx.rules.reductions import reduced
from conformance.formats.onnx.rules.registry import converts, converts_each
from conformance.formats.onnx.rules.windows import Sizes, conv, global_pool
from conformance.formats.onnx.values import FLOAT32, INT32, PLAIN, UnsupportedError, Value, value_of
from conformance.model import Quantization


def _quantization(scale: Value, zero_point: Value | None) -> Quantization:
    if scale.size != 1:
        raise UnsupportedError(f"NNAPI takes one scale here, not {scale.size}")
    offset = int(value_of(zero_point).item()) if zero_point else 0
    return Quantization(float(value_of(scale).item()), offset)


def _scaled(x: Value, scale: Value, zero_point: Value | None) -> Value:
    _require_8_bits(x.dtype)
    return replace(x, quantization=_quantization(scale, zero_point))


def _result_type(scale: Value, zero_point: Value | None, otherwise: np.dtype[Any]) -> ResultType:
    dtype = zero_point.dtype if zero_point else otherwise
    _require_8_bits(dtype)
    return ResultType(dtype, _quantization(scale, zero_point))


def _require_8_bits(dtype: np.dtype[Any]) -> None:
    if dtype not in (np.uint8, np.int8):
        raise UnsupportedError(f"NNAPI quantizes to uint8 and int8, not {dtype}")


def _along(parameter: Value, x: Value, axis: int) -> Value:
    if parameter.size == 1:
        return parameter.reshaped()
    return parameter.reshaped(x.shape[axis], *[1] * (x.rank - x.axis(axis) - 1))


@converts("QuantizeLinear")
def quantize(
    g: NodeBuilder,
    x: Value,
    scale: Value,
    zero_point: Value | None = None,
    axis: int = 1,
    output_dtype: int = 0,
    saturate: int = 1,
) -> Value:
    otherwise = helper.tensor_dtype_to_np_dtype(output_dtype) if output_dtype else np.dtype("u1")
    return g.elementwise("QUANTIZE", x, into=_result_type(scale, zero_point, otherwise))


@converts("DequantizeLinear")
def dequantize(
    g: NodeBuilder,
    x: Value,
    scale: Value,
    zero_point: Value | None = None,
    axis: int = 1,
    output_dtype: int = 0,
) -> Value:
    dtype = helper.tensor_dtype_to_np_dtype(output_dtype) if output_dtype else scale.dtype
    if x.is_8_bit and scale.size == 1 and not x.is_constant:
        return g.elementwise("DEQUANTIZE", _scaled(x, scale, zero_point), into=ResultType(dtype))
    steps = converted(g, x, FLOAT32)
    if zero_point:
        steps = g.elementwise("SUB", steps, converted(g, _along(zero_point, x, axis), FLOAT32))
    scales = converted(g, _along(scale, x, axis), FLOAT32)
    return converted(g, g.elementwise("MUL", steps, scales), dtype)


@converts("DynamicQuantizeLinear")
def dynamic_quantize(g: NodeBuilder, x: Value) -> list[Value]:
    """Computes the scale and the zero point in the graph. The bytes stand for themselves."""
    zero, as_bytes = x.like(0), ResultType(np.dtype(np.uint8), PLAIN)
    least, most = (
        g.elementwise(with_zero, reduced(g, name, x, range(x.rank), keep=False), zero)
        for name, with_zero in (("REDUCE_MIN", "MINIMUM"), ("REDUCE_MAX", "MAXIMUM"))
    )
    step = g.elementwise("DIV", g.elementwise("SUB", most, least), x.like(255))
    scale = selected(g, g.elementwise("GREATER", most, least), step, x.like(1))
    zero_point = rounded(g, g.elementwise("DIV", g.elementwise("SUB", zero, least), scale))
    steps = g.elementwise("ADD", rounded(g, g.elementwise("DIV", x, scale)), zero_point)
    y, stored_zero = (g.elementwise("QUANTIZE", it, into=as_bytes) for it in (steps, zero_point))
    return [y, scale, stored_zero]


@converts("MatMulInteger")
def integer_matmul(
    g: NodeBuilder, a: Value, b: Value, a_zero: Value | None = None, b_zero: Value | None = None
) -> Value:
    """Multiplies in int32, since a quantized product would round its sums to 8 bits."""
    if a_zero and a_zero.rank == 1 and a.rank > 1:  # It has one for each row.
        a_zero = a_zero.reshaped(-1, 1)
    a, b = _steps(g, a, a_zero), _steps(g, b, b_zero)
    if b.rank > 2:
        return matmul(g, a, b)
    return matmul(g, a.reshaped(-1, a.shape[-1]), b).reshaped(*a.shape[:-1], *b.shape[1:])


def _steps(g: NodeBuilder, x: Value, zero_point: Value | None) -> Value:
    """Returns 8-bit integers less their zero point, in int32."""
    _require_8_bits(x.dtype)
    steps = converted(g, x, INT32)
    if not zero_point:
        return steps
    return g.elementwise("SUB", steps, converted(g, zero_point, INT32)).reshaped(*x.shape)


def _weights(w: Value, scale: Value, zero_point: Value | None, x: Value) -> Value:
    """Returns weights in the input's type, or symmetric with a scale for each output channel."""
    if scale.size == 1 and w.dtype == x.dtype:
        return _scaled(w, scale, zero_point)
    _require_8_bits(w.dtype)
    zero_points = value_of(zero_point).astype(np.int16) if zero_point else np.zeros(1, np.int16)
    if scale.size == 1:
        shift = int(np.iinfo(x.dtype).min) - int(np.iinfo(w.dtype).min)
        stored = (value_of(w).astype(np.int16) + shift).astype(x.dtype)
        return _scaled(Value.of(stored, w.name), scale, Value.of(zero_points + shift))
    steps = value_of(w) - zero_points.reshape(-1, *[1] * (w.rank - 1))
    if not np.array_equal(stored := steps.astype(np.int8), steps):
        raise UnsupportedError("NNAPI's weights with a scale for each channel have no zero point")
    scales = tuple(value_of(scale).astype(np.float32).ravel().tolist())
    return replace(Value.of(stored, w.name), quantization=Quantization(channel_scales=scales))


def _bias(bias: Value | None, units: int, x: Value, w: Value) -> Value:
    scale = (x.quantization or PLAIN).scale * (w.quantization or PLAIN).scale
    stored = np.broadcast_to(value_of(bias).ravel() if bias else np.int32(0), units)
    quantization = Quantization(float(np.float32(scale)))
    return replace(Value.of(stored, bias.name if bias else ""), quantization=quantization)


@converts("QLinearConv")
def qlinear_conv(
    g: NodeBuilder,
    x: Value,
    x_scale: Value,
    x_zero_point: Value,
    w: Value,
    w_scale: Value,
    w_zero_point: Value,
    y_scale: Value,
    y_zero_point: Value,
    bias: Value | None = None,
    *,
    auto_pad: str,
    group: int,
    kernel_shape: Sizes = None,
    strides: Sizes = None,
    dilations: Sizes = None,
    pads: Sizes = None,
) -> Value:
    x, w = _scaled(x, x_scale, x_zero_point), _weights(w, w_scale, w_zero_point, x)
    bias, into = _bias(bias, w.shape[0], x, w), _result_type(y_scale, y_zero_point, x.dtype)
    window = {"strides": strides, "dilations": dilations, "pads": pads}
    return conv(g, x, w, bias, into, auto_pad=auto_pad, group=group, **window)


def _dense(g: NodeBuilder, a: Value, rows: Value, bias: Value | None, into: ResultType) -> Value:
    """Adds a FULLY_CONNECTED, or a CONV_2D if each row of weights has a scale of its own."""
    units, length = rows.shape
    bias = _bias(bias, units, a, rows)
    if not (rows.quantization and rows.quantization.channel_scales):
        return dense(g, a, rows, bias, into)
    image, filter = a.reshaped(-1, 1, 1, a.shape[-1]), rows.reshaped(units, 1, 1, length)
    return g.op("CONV_2D", image, filter, bias, into=into).reshaped(*a.shape[:-1], units)


@converts("QLinearMatMul")
def qlinear_matmul(g: NodeBuilder, *inputs: Value) -> Value:
    a, b = _scaled(*inputs[:3]), inputs[3]
    into = _result_type(inputs[6], inputs[7], a.dtype)
    if b.rank == 2 and b.is_constant:
        weights = _weights(Value.of(b.data.T, b.name), inputs[4], inputs[5], a)
        return _dense(g, a, weights, None, into)
    b = _scaled(*inputs[3:6])
    return matmul(g, a, b, into, _bias(None, b.shape[-1] if b.rank > 1 else 1, a, b))


@converts("com.microsoft.QGemm")
def qgemm(
    g: NodeBuilder, *inputs: Any, transB: int = 0, transA: int = 0, alpha: float = 1
) -> Value:
    a, b = _scaled(*inputs[:3]), inputs[3]
    bias, scale, zero_point = (*inputs, None, None, None)[6:9]
    if transA or alpha != 1 or not scale:
        raise UnsupportedError(
            "NNAPI has it only with a quantized result, no transA and an alpha of 1"
        )
    rows = Value.of(value_of(b) if transB else value_of(b).T, b.name)
    weights = _weights(rows, inputs[4], inputs[5], a)
    return _dense(g, a, weights, bias, _result_type(scale, zero_point, a.dtype))


@converts_each({"com.microsoft.QLinearAdd": "ADD", "com.microsoft.QLinearMul": "MUL"})
def qlinear_binary(name: str, g: NodeBuilder, *inputs: Any) -> Value:
    a, b, zero_point = _scaled(*inputs[:3]), _scaled(*inputs[3:6]), (*inputs, None)[7]
    return g.elementwise(name, a, b, into=_result_type(inputs[6], zero_point, a.dtype))


@converts("com.microsoft.QLinearGlobalAveragePool")
def qlinear_global_pool(g: NodeBuilder, *inputs: Any, channels_last: int = 0) -> Value:
    """Pools in floats, since NNAPI's quantized pools can't change the scale."""
    if channels_last:
        raise UnsupportedError("NNAPI has nothing for channels_last=1")
    means = global_pool(("AVERAGE_POOL_2D", "MEAN"), g, dequantize(g, *inputs[:3]))
    return quantize(g, means, *inputs[3:])
