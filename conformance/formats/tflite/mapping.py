"""The builtin of TFLite that stands for each of NNAPI's operations, for both directions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from conformance.formats.tflite.schema import kind_of, table
from conformance.formats.tflite.subgraph import Node
from conformance.ops import OPERATIONS


class Builtin(NamedTuple):
    """`inputs` has NNAPI's slot for each of the builtin's inputs.

    `options` names its table in the schema, and `fields` has NNAPI's parameter for each field.
    """

    kind: str
    inputs: Sequence[str]
    options: str = ""
    fields: Mapping[str, str] = {}


def _slots(name: str) -> list[str]:
    """Most builtins take their tensors in NNAPI's order."""
    return [slot.name for slot in OPERATIONS[name].input_slots if slot.takes_tensor]


def _same(name: str, kind: str = "", options: str = "", **fields: str) -> tuple[str, Builtin]:
    return name, Builtin(kind or name, _slots(name), options and f"{options}Options", fields)


def _taking(
    name: str, inputs: str, kind: str = "", options: str = "", **fields: str
) -> tuple[str, Builtin]:
    return name, _same(name, kind, options, **fields)[1]._replace(inputs=inputs.split())


FUSED = {"fusedActivationFunction": "activation"}
STRIDED = FUSED | {"padding": "padding", "strideW": "stride.width", "strideH": "stride.height"}
DILATED = STRIDED | {"dilationWFactor": "dilation.width", "dilationHFactor": "dilation.height"}
POOLED = STRIDED | {"filterWidth": "filter.width", "filterHeight": "filter.height"}
RESIZED = {"alignCorners": "align_corners", "halfPixelCenters": "half_pixel_centers"}
MASKED = {"beginMask": "begin_mask", "endMask": "end_mask", "shrinkAxisMask": "shrink_axis_mask"}
CLIPPED = FUSED | {"cellClip": "cell_clip", "projClip": "projection_clip"}
TIMED = {"timeMajor": "time_major"}
MERGED = TIMED | {"mergeOutputs": "merge_outputs"}

WITHOUT_OPTIONS = """
    ABS DEQUANTIZE EMBEDDING_LOOKUP EQUAL EXP FILL FLOOR GREATER GREATER_EQUAL HARD_SWISH
    HASHTABLE_LOOKUP LESS LESS_EQUAL LOG LOGICAL_AND LOGICAL_NOT LOGICAL_OR LOGISTIC MAXIMUM MINIMUM
    NEG NOT_EQUAL PAD POW PRELU QUANTIZE RANK RELU RELU6 RSQRT SELECT SIN SLICE SQRT TANH TILE
    TRANSPOSE CAST ELU LOG_SOFTMAX SPACE_TO_BATCH_ND
"""
REDUCTIONS = ("MEAN", "REDUCE_ALL", "REDUCE_ANY", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD")
POOLS = ("AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D")
BI_LSTM, BI_RNN = "BIDIRECTIONAL_SEQUENCE_LSTM", "BIDIRECTIONAL_SEQUENCE_RNN"

BUILTINS: dict[str, Builtin] = dict(
    [
        *map(_same, WITHOUT_OPTIONS.split()),
        *(_same(name, "", name.title(), **FUSED) for name in ("ADD", "SUB", "MUL", "DIV")),
        *(_same(name, "", "Reducer", keepDims="keep_dims") for name in REDUCTIONS),
        *(_same(name, "", "Pool2D", **POOLED) for name in POOLS),
        _same("REDUCE_SUM", "SUM", "Reducer", keepDims="keep_dims"),
        _same("RELU1", "RELU_N1_TO_1"),
        _same("PAD_V2", "PADV2"),
        _same("REVERSE", "REVERSE_V2"),
        _same("RESHAPE", "", "Reshape"),
        _same("MIRROR_PAD", "", "MirrorPad", mode="mode"),
        _same("CONV_2D", "", "Conv2D", **DILATED),
        _same("DEPTHWISE_CONV_2D", "", "DepthwiseConv2D", depthMultiplier="multiplier", **DILATED),
        _same("FULLY_CONNECTED", "", "FullyConnected", **FUSED),
        _same("BATCH_MATMUL", "", "BatchMatMul", adjX="transpose_a", adjY="transpose_b"),
        _same("CONCATENATION", "", "Concatenation", axis="axis"),
        _same("PACK", "", "Pack", axis="axis"),
        _same("GATHER", "", "Gather", axis="axis"),
        _same("DEPTH_TO_SPACE", "", "DepthToSpace", blockSize="block_size"),
        _same("SPACE_TO_DEPTH", "", "SpaceToDepth", blockSize="block_size"),
        _same("STRIDED_SLICE", "", "StridedSlice", **MASKED),
        _same("SOFTMAX", "", "Softmax", beta="beta"),
        _same("L2_NORMALIZATION", "", "L2Norm"),
        _same(
            "LOCAL_RESPONSE_NORMALIZATION",
            options="LocalResponseNormalization",
            **{name: name for name in ("radius", "bias", "alpha", "beta")},
        ),
        _same("LSH_PROJECTION", "", "LSHProjection", type="projection"),
        _same("RNN", "", "RNN", **FUSED),
        _same("SVDF", "", "SVDF", rank="rank", **FUSED),
        _same("LSTM", "", "LSTM", **CLIPPED),
        _same("UNIDIRECTIONAL_SEQUENCE_RNN", "", "SequenceRNN", **FUSED, **TIMED),
        _same("UNIDIRECTIONAL_SEQUENCE_LSTM", "", "UnidirectionalSequenceLSTM", **CLIPPED, **TIMED),
        _same(BI_RNN, "", "BidirectionalSequenceRNN", **FUSED, **MERGED),
        _taking(
            BI_LSTM,
            " ".join(slot for slot in _slots(BI_LSTM) if not slot.endswith("_norm")),
            options="BidirectionalSequenceLSTM",
            **CLIPPED | MERGED,
        ),
        _taking("ARGMAX", "input axis", "ARG_MAX", "ArgMax"),
        _taking("ARGMIN", "input axis", "ARG_MIN", "ArgMin"),
        _taking("BATCH_TO_SPACE_ND", "input block_shape crops"),
        _taking("TOPK_V2", "input k"),
        _taking("EXPAND_DIMS", "input axis"),
        _taking("SQUEEZE", "input", "", "Squeeze", squeezeDims="axes"),
        _taking("SPLIT", "axis input", "", "Split", numSplits="splits"),
        _taking("RESIZE_BILINEAR", "input size", "", "ResizeBilinear", **RESIZED),
        _taking("RESIZE_NEAREST_NEIGHBOR", "input size", "", "ResizeNearestNeighbor", **RESIZED),
        _taking(
            "TRANSPOSE_CONV_2D",
            "output_shape filter input bias",
            "TRANSPOSE_CONV",
            "TransposeConv",
            **STRIDED,
        ),
    ]
)
"""By NNAPI's name."""

NNAPI_NAMES = {builtin.kind: name for name, builtin in BUILTINS.items()}

CONTROL_FLOW = {
    "IF": ("If", ("thenSubgraphIndex", "elseSubgraphIndex")),
    "WHILE": ("While", ("condSubgraphIndex", "bodySubgraphIndex")),
}
"""The options of each, and their fields that name its two subgraphs."""

CODES: Mapping[str, Mapping[str, int]] = {
    "padding": {"same": 0, "valid": 1},
    "activation": {"none": 0, "relu": 1, "relu1": 2, "relu6": 3, "tanh": 4},
    "mode": {"reflect": 0, "symmetric": 1},
    "projection": {"sparse": 1, "dense": 2},
}
"""TFLite's code for each choice of a parameter."""

WEIGHTS = {
    "CONV_2D": "filter",
    "DEPTHWISE_CONV_2D": "filter",
    "GROUPED_CONV_2D": "filter",
    "TRANSPOSE_CONV_2D": "filter",
    "FULLY_CONNECTED": "weights",
}
"""The operations that have a bias, and the slot whose scale goes into the bias's."""


def options_of(node: Node, kind: str) -> Any:
    """As in LiteRT, a node without this table has the defaults."""
    return node.options if kind_of(node.options) == kind else table(kind)
