"""Where a builtin isn't defined as its NNAPI namesake is, so that neither can judge the other.

Each rule reads the operation, never its result.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from conformance.formats.errors import FormatError
from conformance.formats.tflite.mapping import BI_LSTM, WEIGHTS
from conformance.ops import Op
from conformance.ops.definition.types import FLOAT16, PER_CHANNEL, QUANT8, QUANT8_SIGNED


class Difference(NamedTuple):
    names: Collection[str]
    applies: Callable[[Any], object]
    reason: str


def _weights(op: Op) -> Any:
    return getattr(op, WEIGHTS[op.name])


def _has_several_scales(op: Op) -> bool:
    tensors = (tensor for bound in op.bound.values() for tensor in bound)
    return len({tensor.quantization for tensor in tensors if tensor.type.is_quantized}) > 1


DIFFERENCES = [
    Difference(
        WEIGHTS,
        lambda op: op.main_type is QUANT8_SIGNED and _weights(op).zero_point,
        "TFLite's int8 weights have no zero point",
    ),
    Difference(
        WEIGHTS,
        lambda op: op.main_type is QUANT8 and _weights(op).type is PER_CHANNEL,
        "TFLite's per-channel weights go with int8 activations only",
    ),
    Difference(
        ("MAXIMUM", "MINIMUM", "SELECT"),
        _has_several_scales,
        "TFLite picks stored values, and so needs one scale and zero point throughout",
    ),
    Difference(
        ("CAST",),
        lambda op: op.output.type is QUANT8 and op.main_type is not QUANT8,
        "TFLite's cast to uint8 doesn't saturate",
    ),
    Difference(
        ("DEQUANTIZE",), lambda op: op.output.type is FLOAT16, "TFLite dequantizes to float32 only"
    ),
    Difference(
        ("LSH_PROJECTION",), lambda op: op.main_type is FLOAT16, "TFLite's seeds are float32"
    ),
    Difference(("ELU",), lambda op: op.alpha != 1, "TFLite's has no alpha"),
    Difference(("LOG_SOFTMAX",), lambda op: op.beta != 1, "TFLite's has no beta"),
    Difference(
        (BI_LSTM,),
        lambda op: op.fw_forget_norm or op.bw_forget_norm,
        "TFLite's has no layer normalization",
    ),
    Difference(
        (BI_LSTM,),
        lambda op: op.fw_recurrent_to_output.shape != op.bw_recurrent_to_output.shape,
        "TFLite's two cells are of one size",
    ),
]


def require_same_definition(op: Op) -> None:
    for names, applies, reason in DIFFERENCES:
        if op.name in names and applies(op):
            raise FormatError(reason)
