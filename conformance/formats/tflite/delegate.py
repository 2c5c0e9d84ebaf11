"""The nodes that TFLite's NNAPI delegate leaves to the CPU, though NNAPI has a form for them."""

from collections.abc import Sequence

from conformance.formats.tflite.builtins import SIGNED_LEVEL, options_of
from conformance.formats.tflite.flatbuffer import Node, Tensor

_BY_VERSION = {
    1: """
        ABS BIDIRECTIONAL_SEQUENCE_LSTM CAST COS DIV ELU EMBEDDING_LOOKUP EXP EXPAND_DIMS FILL FLOOR
        HASHTABLE_LOOKUP L2_POOL_2D LEAKY_RELU LOCAL_RESPONSE_NORMALIZATION LOG LOGICAL_AND
        LOGICAL_NOT LOGICAL_OR LOG_SOFTMAX LSH_PROJECTION POW PRELU REDUCE_PROD RESHAPE RNN SIN SQRT
        SQUEEZE SUM SVDF TILE UNIDIRECTIONAL_SEQUENCE_RNN
    """,
    2: """
        ADD ARG_MAX ARG_MIN AVERAGE_POOL_2D BATCH_MATMUL BATCH_TO_SPACE_ND CONCATENATION DEQUANTIZE
        EQUAL GATHER GREATER GREATER_EQUAL L2_NORMALIZATION LESS LESS_EQUAL LOGISTIC MAX_POOL_2D
        MEAN MIRROR_PAD NEG NOT_EQUAL PACK PAD PADV2 QUANTIZE REDUCE_ANY REDUCE_MAX REDUCE_MIN RELU
        RELU6 RELU_N1_TO_1 RSQRT SELECT SLICE SOFTMAX SPACE_TO_BATCH_ND SPACE_TO_DEPTH SPLIT_V
        SQUARED_DIFFERENCE STRIDED_SLICE TANH TOPK_V2 TRANSPOSE UNIDIRECTIONAL_SEQUENCE_LSTM UNPACK
    """,
    3: """
        DEPTHWISE_CONV_2D LSTM MAXIMUM MINIMUM MUL RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR
        REVERSE_V2 SPLIT SUB
    """,
    4: "TRANSPOSE_CONV",
    5: "CONV_2D FULLY_CONNECTED",
    2**31: "DEPTH_TO_SPACE HARD_SWISH",
}
NEWEST_VERSIONS = {kind: last for last, kinds in _BY_VERSION.items() for kind in kinds.split()}
"""Every builtin that the delegate takes, and up to which of its versions."""

WEIGHTED = ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED")
DEQUANTIZES_WEIGHTS = ("CONV_2D", "FULLY_CONNECTED", "LSTM")
PER_CHANNEL_LEVEL = 3


def refusal(node: Node, tensors: Sequence[Tensor], level: int) -> str:
    """Empty where the delegate offers the node to the accelerator. The node has an NNAPI form."""
    what = _refused(node, tensors, level)
    return what and f"TFLite's NNAPI delegate doesn't take {what}"


def _refused(node: Node, tensors: Sequence[Tensor], level: int) -> str:
    kind, result = node.kind, tensors[node.outputs[0]]
    inputs = [tensors[index] for index in node.given]
    if kind not in NEWEST_VERSIONS:
        return kind
    if kind == "DEQUANTIZE" and inputs[0].type == "float16":
        return "" if level >= SIGNED_LEVEL else f"float16 activations at feature level {level}"
    if node.version > NEWEST_VERSIONS[kind]:
        return f"version {node.version} of {kind}"
    if any(each.type == "int64" and each.value is None for each in (*inputs, result)):
        return "int64 tensors"
    has_byte_weights = any(each.type in ("int8", "uint8") for each in inputs[1:])
    if has_byte_weights and result.type == "float32" and kind not in DEQUANTIZES_WEIGHTS:
        return f"{kind} with dynamic-range weights"
    if _needs_later_level(node, inputs, result, level):
        return f"this form of {kind} at feature level {level}"
    if kind == "BATCH_TO_SPACE_ND" and (inputs[2].value is None or inputs[2].value.any()):
        return "crops"
    if kind == "GATHER" and not inputs[1].shape:
        return "a scalar index"
    if kind == "UNPACK" and options_of(node, "UnpackOptions").axis in (-1, len(result.shape)):
        return "UNPACK along the last axis"
    if kind in ("MEAN", "SUM", "REDUCE_PROD", "REDUCE_ANY") and not result.shape:
        return f"{kind} down to a scalar"
    return ""


def _needs_later_level(node: Node, inputs: Sequence[Tensor], result: Tensor, level: int) -> bool:
    """Than its form does: int8 becomes uint8 only for some builtins, and some rewrites wait."""
    if node.kind in WEIGHTED and result.type == "int8" and level < PER_CHANNEL_LEVEL:
        return True
    is_signed = "int8" in (inputs[0].type, result.type)
    waits = {
        "PACK": True,
        "UNPACK": True,
        "SPLIT_V": True,
        "SPLIT": is_signed,
        "SQUARED_DIFFERENCE": is_signed,
        "QUANTIZE": result.type == "int8",
        "DEQUANTIZE": is_signed and any(inputs[0].quantization.zero_points),
        "FULLY_CONNECTED": options_of(node, "FullyConnectedOptions").keepNumDims,
    }
    return level < SIGNED_LEVEL and bool(waits.get(node.kind))
