"""Says which nodes TFLite's NNAPI delegate leaves to the CPU, though NNAPI could run them.

The delegate takes a node only if it knows the builtin, its version and the type of its data, and no
rule below refuses it. The rules are those of the delegate's `Validate` function, for an app that
names its accelerator. NNAPI's own limits are left out, as a node past them doesn't convert at all.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from conformance.formats.tflite.flatbuffer import Node, Tensor
from conformance.formats.tflite.operands import SIGNED_LEVEL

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
_NEWEST_VERSIONS = {kind: last for last, kinds in _BY_VERSION.items() for kind in kinds.split()}
"""For every builtin that the delegate takes, the newest version of it that it takes."""

_BY_TYPES = {
    "float32": """
        ABS COS DIV ELU EMBEDDING_LOOKUP EXP HASHTABLE_LOOKUP L2_POOL_2D LOG LOG_SOFTMAX POW
        REDUCE_PROD SIN SQRT SUM
    """,
    "float32 int32": "NEG FILL",
    "float32 int32 int8": "BATCH_MATMUL",
    "float32 uint8 int8": """
        AVERAGE_POOL_2D DEPTH_TO_SPACE HARD_SWISH LEAKY_RELU LOGISTIC MAX_POOL_2D MEAN PAD PADV2
        PRELU QUANTIZE REDUCE_MAX REDUCE_MIN RELU RELU6 RELU_N1_TO_1 RESIZE_BILINEAR
        RESIZE_NEAREST_NEIGHBOR RSQRT SOFTMAX SPACE_TO_DEPTH STRIDED_SLICE TANH UNPACK
    """,
    "float32 uint8 int8 int32": """
        ADD CAST MAXIMUM MINIMUM MIRROR_PAD MUL PACK RESHAPE REVERSE_V2 SELECT SLICE SPLIT SPLIT_V
        SQUARED_DIFFERENCE SUB TILE TOPK_V2
    """,
    "float32 uint8 int8 int32 bool": "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL",
    "float32 uint8 int8 int32 float16": "ARG_MAX ARG_MIN EXPAND_DIMS GATHER",
    "float32 uint8 int8 float16": "CONCATENATION",
}
_TYPES = {kind: types.split() for types, kinds in _BY_TYPES.items() for kind in kinds.split()}
"""The types that the delegate takes for a builtin's data, where it limits them."""

_DATA_POSITIONS = {"EMBEDDING_LOOKUP": 1, "FILL": 1, "HASHTABLE_LOOKUP": 2, "SELECT": 1, "SPLIT": 1}
"""For the builtins whose data is not their first input, the position of that data."""
_TAKE_DYNAMIC_RANGE_WEIGHTS = ("CONV_2D", "FULLY_CONNECTED", "LSTM")


class _Call(NamedTuple):
    """A Call is a node with its tensors: the inputs that are given, and its first output."""

    node: Node
    inputs: Sequence[Tensor]
    result: Tensor

    @property
    def data(self) -> Tensor:
        """The input that the node works on, as opposed to its indices, axes and weights."""
        return self.inputs[_DATA_POSITIONS.get(self.node.kind, 0)]

    def options(self, kind: str) -> Any:
        return self.node.options_as(kind)

    def has_constant(self, position: int) -> bool:
        return position < len(self.inputs) and self.inputs[position].value is not None


class _Rule(NamedTuple):
    """A Rule refuses a node of one of these `kinds` if it `applies` to that node.

    `feature` completes the message "the delegate doesn't take". A `{}` in it stands for the kind.
    """

    kinds: str
    feature: str
    applies: Callable[[_Call], object]


def _has_crops(call: _Call) -> bool:
    crops = call.inputs[2].value
    return crops is None or bool(crops.any())


def _has_no_axes(call: _Call) -> bool:
    axes = call.options("Squeeze").squeezeDims
    return axes is None or not len(axes)


_RULES = [
    _Rule("BATCH_TO_SPACE_ND", "crops", _has_crops),
    _Rule("CAST", "CAST to float16", lambda c: c.result.type == "float16"),
    _Rule("CONV_2D", "CONV_2D with no bias", lambda c: len(c.node.inputs) != 3),
    _Rule(
        "EXPAND_DIMS GATHER SLICE SPLIT SPLIT_V TILE TOPK_V2",
        "{} with an int64 constant",
        lambda c: any(each.type == "int64" for each in c.inputs),
    ),
    _Rule("GATHER", "a scalar index", lambda c: not c.inputs[1].shape),
    _Rule(
        "LSH_PROJECTION",
        "a sparse projection with weights",
        lambda c: c.options("LSHProjection").type == 1 and len(c.node.inputs) != 2,
    ),
    _Rule(
        "MAXIMUM MINIMUM REDUCE_MAX REDUCE_MIN",
        "{} of a computed scalar",
        lambda c: any(not each.shape and each.value is None for each in c.inputs),
    ),
    _Rule("MEAN REDUCE_ANY REDUCE_PROD SUM", "{} down to a scalar", lambda c: not c.result.shape),
    _Rule(
        "QUANTIZE",
        "QUANTIZE with no scale",
        lambda c: any(
            t.type != "float32" and not any(t.quantization.scales) for t in (c.data, c.result)
        ),
    ),
    _Rule(
        "RESHAPE",
        "RESHAPE to a scalar with no shape tensor",
        lambda c: len(c.inputs) == 1 and not c.result.shape,
    ),
    _Rule("RESHAPE", "RESHAPE to a rank above 4", lambda c: len(c.result.shape) > 4),
    _Rule("TRANSPOSE", "TRANSPOSE with no constant perm", lambda c: not c.has_constant(1)),
    _Rule(
        "TRANSPOSE_CONV",
        "TRANSPOSE_CONV with a computed shape or weights",
        lambda c: not (c.has_constant(0) and c.has_constant(1)),
    ),
    _Rule(
        "UNPACK",
        "UNPACK along the last axis",
        lambda c: c.options("Unpack").axis in (-1, len(c.result.shape)),
    ),
]

_RULES_BELOW_LEVEL = {
    2: [_Rule("LSTM SVDF", "{}", lambda _: True)],
    3: [
        _Rule(
            "CONV_2D DEPTHWISE_CONV_2D DEQUANTIZE FULLY_CONNECTED",
            "int8",
            lambda c: c.data.type == "int8",
        ),
        _Rule("L2_POOL_2D", "an activation", lambda c: c.options("Pool2D").fusedActivationFunction),
        _Rule("LSTM", "the form with 24 inputs", lambda c: len(c.node.inputs) == 24),
        _Rule("MEAN PAD PADV2", "quantized data", lambda c: c.data.type != "float32"),
        _Rule(
            "RESIZE_BILINEAR",
            "a result that is not square",
            lambda c: len({*c.result.shape[1:3]}) > 1,
        ),
        _Rule("SQUEEZE", "leaving out the axes", _has_no_axes),
    ],
    SIGNED_LEVEL: [
        _Rule("PACK SPLIT_V UNPACK", "{}", lambda _: True),
        _Rule("CAST SPLIT SQUARED_DIFFERENCE", "int8", lambda c: c.data.type == "int8"),
        _Rule("DEQUANTIZE", "float16", lambda c: c.data.type == "float16"),
        _Rule(
            "DEQUANTIZE",
            "int8 with a zero point",
            lambda c: c.data.type == "int8" and any(c.data.quantization.zero_points),
        ),
        _Rule(
            "FULLY_CONNECTED", "keep_num_dims", lambda c: c.options("FullyConnected").keepNumDims
        ),
        _Rule("LSTM", "int8 in the weights", lambda c: c.inputs[1].type == "int8"),
        _Rule("QUANTIZE", "an int8 result", lambda c: c.result.type == "int8"),
    ],
    6: [
        _Rule(
            "PACK",
            "uint8, int32 or a scalar",
            lambda c: c.data.type in ("uint8", "int32") or not c.data.shape,
        )
    ],
}
"""These rules refuse a node only on a driver whose feature level is below their key."""


def refusal(node: Node, tensors: Sequence[Tensor], level: int) -> str:
    """Returns why the delegate keeps a node from the accelerator, or "" if it doesn't.

    The node must be one that converts to NNAPI at this feature level.
    """
    call = _Call(node, [tensors[index] for index in node.given], tensors[node.outputs[0]])
    feature = _refused_feature(call, level)
    return feature and f"TFLite's NNAPI delegate doesn't take {feature}"


def _refused_feature(call: _Call, level: int) -> str:
    """Returns the most general thing that the delegate refuses in this node, or ""."""
    (node, inputs, result), kind = call, call.node.kind
    if kind not in _NEWEST_VERSIONS:
        return kind
    widens_float16 = kind == "DEQUANTIZE" and call.data.type == "float16"  # Any version is taken.
    if node.version > _NEWEST_VERSIONS[kind] and not widens_float16:
        return f"version {node.version} of {kind}"
    if any(each.type == "int64" and each.value is None for each in (*inputs, result)):
        return "int64 tensors"
    has_byte_weights = any(each.type in ("int8", "uint8") for each in inputs[1:])
    if has_byte_weights and result.type == "float32" and kind not in _TAKE_DYNAMIC_RANGE_WEIGHTS:
        return f"{kind} with dynamic-range weights"
    if kind in _TYPES and call.data.type not in _TYPES[kind]:
        return f"{kind} on {call.data.type}"
    if feature := _refused_by(_RULES, call):
        return feature
    for needed, rules in _RULES_BELOW_LEVEL.items():
        if level < needed and (feature := _refused_by(rules, call)):
            return f"this form of {kind} at feature level {level} ({feature} needs {needed})"
    return ""


def _refused_by(rules: Sequence[_Rule], call: _Call) -> str:
    for kinds, feature, applies in rules:
        if call.node.kind in kinds.split() and applies(call):
            return feature.format(call.node.kind)
    return ""
